//! The recipes in `examples`, beside the scripts that they replace.

pub(crate) mod megengine;
mod pytorch;
mod pytorch_abi;

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::Suite;
use super::params::ParamsOptions;
use crate::tools;

pub(super) fn run(suite: &Suite<'_>, options: &ParamsOptions) {
    pytorch::run(suite);
    pytorch_abi::run(suite);
    suite.check("recipes/megengine-flatc", megengine::flatc_accepts_the_sample);
    if let Some(checkout) = options.checkout() {
        suite.check("recipes/megengine-scripts", || megengine::compare_releases(&checkout));
    }
}

/// A scratch folder with a recipe at its root.
fn with_recipe(name: &str) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    tools::copy(&tools::repository().join("examples").join(name), folder.path())?;
    Ok(folder)
}

fn codegen(folder: &Path) -> Command {
    let mut command = tools::lockstep();
    command.arg("codegen").current_dir(folder);
    command
}

fn write(path: &Path, text: &str) -> Result<()> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(std::fs::write(path, text)?)
}

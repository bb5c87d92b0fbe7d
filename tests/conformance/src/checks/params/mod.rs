//! Conformance of `lockstep-params`.

pub(crate) mod megengine;
mod toolchains;
mod wire;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::Value;
use tempfile::TempDir;

use self::megengine::Checkout;
use super::Suite;
use crate::tools;

/// Where the parts of MegEngine are that the checks and benchmarks compare with.
#[derive(clap::Args)]
pub(crate) struct ParamsOptions {
    /// A clone of MegEngine with its tags, for its description files and its generator scripts.
    #[arg(long, value_name = "DIR")]
    megengine: Option<PathBuf>,
    /// A copy of `gen_op_defs.py`, instead of the one in that clone.
    #[arg(long, value_name = "FILE", requires = "megengine")]
    gen_op_defs: Option<PathBuf>,
}

impl ParamsOptions {
    pub(crate) fn checkout(&self) -> Option<Checkout<'_>> {
        Some(Checkout { folder: self.megengine.as_ref()?, script: self.gen_op_defs.as_deref() })
    }
}

pub(super) fn run(suite: &Suite<'_>, options: &ParamsOptions) {
    let example = || Project::new(vec![tools::repository().join("schemas/params/operators.py")]);
    let everything = || Project::new([example()?.inputs, cases(&["ok", "later", "awkward"])?].concat());
    let names = || toolchains::clashing_names(&example()?);
    suite.check("params/wire", || wire::check(&everything()?, None));
    suite.check("params/linters", || toolchains::lint(&everything()?));
    suite.check("params/api", || toolchains::api(&example()?));
    suite.check("params/pybind11", || toolchains::pybind11(&example()?));
    suite.check("params/opdef", || toolchains::opdef(&Project::new(cases(&["ok", "later"])?)?, suite.full));
    suite.check("params/expressions", || toolchains::compare("compare_expressions.py", &[]));
    suite.check("params/names", || toolchains::lint(&names()?));
    if suite.full {
        suite.check("params/nothing", || toolchains::lint(&Project::new(cases(&["nothing"])?)?));
        suite.check("params/nothing-pybind11", || toolchains::pybind11(&Project::new(cases(&["nothing"])?)?));
        suite.check("params/awkward-pybind11", || toolchains::pybind11(&everything()?));
        suite.check("params/names-pybind11", || toolchains::pybind11(&names()?));
    }

    let Some(checkout) = options.checkout() else { return };
    suite.check("params/megengine-script", || checkout.compare_with_script());
    suite.check("params/megengine-script-generated", || {
        let folder = tempfile::tempdir()?;
        toolchains::compare("compare_descriptions.py", &[&checkout.write_script(folder.path())?])
    });
    suite.check("params/megengine-history", || checkout.check_history());
    suite.check("params/megengine-wire", || wire::check(&checkout.newest()?, Some(&script("wire-defaults.txt"))));
    suite.check("params/megengine-linters", || toolchains::lint(&checkout.newest()?));
    suite.check("params/megengine-opdef", || toolchains::opdef(&checkout.newest()?, suite.full));
    if suite.full {
        suite.check("params/megengine-pybind11", || toolchains::pybind11(&checkout.newest()?));
    }
}

fn script(name: &str) -> PathBuf {
    tools::repository().join("tests/conformance/scripts/params").join(name)
}

/// The description files in folders of the test cases.
fn cases(folders: &[&str]) -> Result<Vec<PathBuf>> {
    let in_folder = |folder| tools::files(&tools::repository().join("tests/cases/params").join(folder), "py");
    Ok(folders.iter().map(in_folder).collect::<Result<Vec<_>>>()?.concat())
}

/// Description files, and a scratch folder for what is made of them.
struct Project {
    inputs: Vec<PathBuf>,
    folder: TempDir,
}

impl Project {
    fn new(inputs: Vec<PathBuf>) -> Result<Self> {
        Ok(Project { inputs, folder: tempfile::tempdir()? })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn lockstep(&self, command: &str) -> Command {
        let mut lockstep = tools::lockstep();
        lockstep.arg(command).args(&self.inputs).current_dir(&self.folder);
        lockstep
    }

    fn generate(&self, target: &str, name: &str, flags: &[&str]) -> Result<()> {
        tools::run(self.lockstep("params").args(["-t", target, "-o", name]).args(flags)).map(drop)
    }

    /// Writes `params.h`, `params.py` and `params.rs`.
    fn generate_structs(&self) -> Result<()> {
        self.generate("cpp-structs", "params.h", &[])?;
        self.generate("python-structs", "params.py", &[])?;
        self.generate("rust-structs", "params.rs", &[])
    }

    fn model(&self) -> Result<Value> {
        Ok(serde_json::from_str(&tools::run(self.lockstep("params").args(["-t", "json"]))?)?)
    }

    /// Copies one of our scripts in, so that it finds the generated files beside it.
    fn add(&self, name: &str) -> Result<()> {
        Ok(std::fs::copy(script(name), self.path(name)).map(drop)?)
    }

    /// Runs a program in the folder.
    fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Result<String> {
        tools::run(Command::new(program.as_ref()).args(arguments).current_dir(&self.folder))
    }

    /// Runs g++ or clang++ with every warning an error.
    fn compile(&self, compiler: &str, arguments: &[&str]) -> Result<()> {
        let mut command = tools::program(compiler, if compiler == "g++" { "g++" } else { "clang" })?;
        command.args(["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I."]);
        tools::run(command.args(arguments).current_dir(&self.folder)).map(drop)
    }
}

/// The elements of a JSON array.
fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}

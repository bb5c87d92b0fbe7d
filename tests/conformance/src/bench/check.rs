//! Benchmarks of `check` against a git revision, beside the same comparison between two folders.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::Bench;
use crate::tools;

const MANIFEST: &str = "jobs:
  models: {check-schema: {input: shop}}
  api: {check-header: {input: include/shop.h}}
";

pub(super) fn run(bench: &Bench<'_>) {
    bench.group("check/git", || {
        for (label, modules) in [("one module and one header", 1), ("20 modules", 20), ("500 modules", 500)] {
            let folder = tempfile::tempdir()?;
            let (old, new) = (folder.path().join("old"), folder.path().join("new"));
            write_project(&old, modules, "")?;
            write_project(&new, modules, "")?;
            let git = |line: &str| {
                let mut git = tools::program("git", "git")?;
                git.args(["-c", "user.name=bench", "-c", "user.email=bench@example.com"]);
                tools::run(git.args(line.split(' ')).current_dir(&new))
            };
            for line in ["init -b main", "add .", "commit -m First", "tag v1", "checkout -b topic"] {
                git(line)?;
            }
            write_project(&new, modules, "added")?;
            git("commit -am Second")?;
            git("gc")?;
            let against = |old: &str| {
                let mut command = bench.lockstep();
                command.args(["check", "--against", old]).current_dir(&new);
                Ok(command)
            };
            bench.compare(
                &format!("{label}, against a folder"),
                &|| against("../old"),
                &[
                    ("git:main", &|| against("git:main")),
                    ("git:main...HEAD", &|| against("git:main...HEAD")),
                    ("git:v*", &|| against("git:v*")),
                ],
            )?;
        }
        Ok(())
    });
}

/// Each module has five models, and gives the header five functions. The first model gains the field `added`.
fn write_project(folder: &Path, modules: usize, added: &str) -> Result<()> {
    fs::create_dir_all(folder.join("shop"))?;
    fs::create_dir_all(folder.join("include"))?;
    let mut header = String::new();
    for module in 0..modules {
        let mut text = String::from("from pydantic import BaseModel\n");
        for model in module * 5..module * 5 + 5 {
            text += &format!("class Order{model}(BaseModel):\n    id: int\n    lines: list[str] = []\n");
            if model == 0 && !added.is_empty() {
                text += &format!("    {added}: int = 0\n");
            }
            header += &format!("struct order{model} {{ int id; }};\nint open{model}(struct order{model} *order);\n");
        }
        fs::write(folder.join(format!("shop/orders{module}.py")), text)?;
    }
    fs::write(folder.join("include/shop.h"), header)?;
    Ok(fs::write(folder.join("codegen.yaml"), MANIFEST)?)
}

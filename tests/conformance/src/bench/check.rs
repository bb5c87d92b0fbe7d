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
            beside_a_folder(bench, label, &|folder, added| write_project(folder, modules, added))?;
        }
        Ok(())
    });
    bench.group("check/openai", || {
        let package = crate::checks::schema::packages::environment()?.1.join("openai");
        beside_a_folder(bench, "openai.types", &|folder, added| {
            tools::copy(&package, &folder.join("openai"))?;
            let model = format!("from pydantic import BaseModel\nclass Own{added}(BaseModel):\n    id: int\n");
            fs::write(folder.join(format!("openai/types/own{added}.py")), model)?;
            Ok(fs::write(folder.join("codegen.yaml"), "jobs:\n  types: {check-schema: {input: openai/types}}\n")?)
        })
    });
}

/// `write` fills a folder with a project, and with a compatible change if it is given a name for one.
fn beside_a_folder(bench: &Bench<'_>, label: &str, write: &dyn Fn(&Path, &str) -> Result<()>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (old, new) = (folder.path().join("old"), folder.path().join("new"));
    write(&old, "")?;
    write(&new, "")?;
    let git = |line: &str| {
        let mut git = tools::program("git", "git")?;
        git.args(["-c", "user.name=bench", "-c", "user.email=bench@example.com"]);
        tools::run(git.args(line.split(' ')).current_dir(&new))
    };
    for line in ["init -b main", "add .", "commit -m First", "tag v1", "checkout -b topic"] {
        git(line)?;
    }
    write(&new, "added")?;
    for line in ["add .", "commit -m Second", "gc"] {
        git(line)?;
    }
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
    )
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

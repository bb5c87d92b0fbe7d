//! Benchmarks of `lockstep-schema`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::Bench;
use crate::tools;

const TORCH: &str = "2.13.0";
/// What torch's `update_schema.py --dry-run` does.
const TORCH_CHECK: &str =
    "from torch._export.serde import schema_check as c; assert c.check(c.update_schema())[0] is None";

pub(super) fn run(bench: &Bench<'_>) {
    bench.group("schema/check", || {
        let environment =
            tools::conda(&format!("pytorch-{TORCH}"), &[&format!("pytorch-cpu={TORCH}"), "python=3.12", "pyyaml"])?;
        let python = |arguments: &[&Path]| {
            let mut command = Command::new(environment.join("bin/python"));
            command.args(arguments);
            Ok(command)
        };
        let (usual, folder) = (torch_schema()?, tempfile::tempdir()?);
        let large = tenfold(bench, &usual, folder.path())?;
        let check = |schema: &Path| Ok(lockstep(bench, "check-schema", schema, &[]));
        let peer = || python(&["-c".as_ref(), TORCH_CHECK.as_ref()]);
        bench.compare("torch's schema", &|| check(&usual), &[("torch's check", &peer)])?;
        let peer = || python(&[&tools::repository().join("tests/conformance/scripts/schema/torch_check.py"), &large]);
        bench.compare("ten times torch's schema", &|| check(&large), &[("torch's check", &peer)])
    });
    bench.group("schema/models", || {
        let (python, packages) = crate::checks::schema::packages::environment()?;
        let ours = || Ok(lockstep(bench, "schema", &packages.join("openai/types"), &["-t", "json"]));
        let peer = || {
            let mut command = Command::new(&python);
            command
                .arg(tools::repository().join("tests/conformance/scripts/schema/model_oracle.py"))
                .arg(&packages)
                .arg("openai.types");
            Ok(command)
        };
        bench.compare("openai.types", &ours, &[("importing it", &peer)])
    });
    bench.group("schema/scale", || {
        let (usual, folder) = (torch_schema()?, tempfile::tempdir()?);
        let large = tenfold(bench, &usual, folder.path())?;
        let against_lock = |schema: &Path| {
            let mut command = lockstep(bench, "check-schema", schema, &["--against"]);
            command.arg(schema.with_extension("yaml"));
            Ok(command)
        };
        bench.scale("check-schema --against", &|| against_lock(&usual), &|| against_lock(&large))?;
        for target in ["thrift", "rust", "cpp", "json-schema"] {
            let generate = |schema: &Path| Ok(lockstep(bench, "schema", schema, &["-t", target]));
            bench.scale(&format!("schema -t {target}"), &|| generate(&usual), &|| generate(&large))?;
        }
        Ok(())
    });
    bench.group("schema/many", || {
        let folder = tempfile::tempdir()?;
        let check = |count: usize| {
            let [old, new] = ["old", "new"].map(|side| folder.path().join(format!("{side}{count}/shop")));
            if !new.exists() {
                write_models(&old, count, "")?;
                write_models(&new, count, "    added: int = 0\n")?;
            }
            let mut command = lockstep(bench, "check-schema", &new, &["--against"]);
            command.arg(old);
            Ok(command)
        };
        bench.scale("check-schema --against, 2,000 models", &|| check(2000), &|| check(20_000))
    });
    bench.group("schema/unions", || {
        let folder = tempfile::tempdir()?;
        let replaced = |arms: usize| {
            let [old, new] = ["a", "b"].map(|key| folder.path().join(format!("{key}{arms}.py")));
            fs::write(&old, union_of("a", arms))?;
            fs::write(&new, union_of("b", arms))?;
            let mut command = lockstep(bench, "check-schema", &new, &["--rules", "arm-removed=none", "--against"]);
            command.arg(old);
            Ok(command)
        };
        bench.scale("check-schema, a union whose arms are all replaced", &|| replaced(200), &|| replaced(2000))
    });
}

/// A package with a hundred models in each module. Each holds an earlier one, and the first has the line `added` too.
fn write_models(package: &Path, count: usize, added: &str) -> Result<()> {
    fs::create_dir_all(package)?;
    fs::write(package.join("__init__.py"), "")?;
    for first in (0..count).step_by(100) {
        let mut text = String::from("from pydantic import BaseModel, Field\n");
        for own in first..first + 100 {
            text += &format!("class Order{own}(BaseModel):\n    id: int = Field(ge=0)\n    lines: list[str] = []\n");
            text += &format!("    parent: 'Order{} | None' = None\n", first + (own - first) / 2);
            text += if own == 0 { added } else { "" };
        }
        fs::write(package.join(format!("orders{first}.py")), text)?;
    }
    Ok(())
}

/// A model with a union of `arms` models, each with one field whose name starts with `key`.
fn union_of(key: &str, arms: usize) -> String {
    let classes = (0..arms).map(|arm| format!("class Has_{key}{arm}(BaseModel):\n    {key}{arm}: int\n"));
    let names = Vec::from_iter((0..arms).map(|arm| format!("Has_{key}{arm}"))).join(", ");
    let imports = "from typing import Union\nfrom pydantic import BaseModel\n";
    format!("{imports}{}class Top(BaseModel):\n    one: Union[{names}]\n", classes.collect::<String>())
}

fn torch_schema() -> Result<PathBuf> {
    Ok(tools::torch(TORCH)?.join("torch/_export/serde/schema.py"))
}

fn lockstep(bench: &Bench<'_>, command: &str, schema: &Path, flags: &[&str]) -> Command {
    let mut lockstep = bench.lockstep();
    // In this repository, a guard would read its manifest too.
    lockstep.arg(command).arg(schema).args(flags).current_dir(std::env::temp_dir());
    lockstep
}

/// Writes a schema with nine more copies of every class under new names, with its lock and its Thrift file.
fn tenfold(bench: &Bench<'_>, schema: &Path, folder: &Path) -> Result<PathBuf> {
    let mut text = fs::read_to_string(schema)?;
    let classes = text[text.find("\nclass ").context("the schema has no class")?..].to_owned();
    let is_break = |c: char| !c.is_alphanumeric() && c != '_';
    let names: Vec<_> = classes.split("\nclass ").filter_map(|rest| rest.split(is_break).next()).collect();
    for copy in 1..10 {
        for piece in classes.split_inclusive(is_break) {
            let (word, rest) = piece.split_at(piece.trim_end_matches(is_break).len());
            text += &if !word.is_empty() && names.contains(&word) {
                format!("{word}{copy}{rest}")
            } else {
                piece.to_owned()
            };
        }
    }
    let large = folder.join("tenfold.py");
    fs::write(&large, text)?;
    for (target, extension) in [("lock", "yaml"), ("thrift", "thrift")] {
        fs::write(
            large.with_extension(extension),
            tools::run(&mut lockstep(bench, "schema", &large, &["-t", target]))?,
        )?;
    }
    Ok(large)
}

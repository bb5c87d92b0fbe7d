//! Conformance of `lockstep-schema`.

mod guard;
pub(crate) mod packages;
mod readers;
mod releases;
mod samples;
mod written;

use std::cell::LazyCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, ensure};

use self::samples::Sample;
use super::Suite;
use crate::tools::{self, repository};

#[derive(clap::Args)]
pub(super) struct SchemaOptions {
    /// Also lock these schemas, such as ExecuTorch's, and compile the types generated from them.
    #[arg(long, value_name = "SCHEMA.py", num_args = 1..)]
    schemas: Vec<PathBuf>,
    /// Also replay a project's commits: its git folder, and each path that its models have had, the newest first.
    #[arg(long, value_name = "DIR PATH", num_args = 2..)]
    model_history: Vec<String>,
}

pub(super) fn run(suite: &Suite<'_>, options: &SchemaOptions) {
    releases::run(suite);
    packages::run(suite);
    guard::run(suite, &options.model_history);
    written::run(suite);
    suite.check("schema/thrift-compiler", thrift_compiler);
    suite.check("schema/random-modules", || {
        seeded(&python()?, "random_modules.py", if suite.full { 5000 } else { 500 })
    });
    let compilers: &[&str] = if suite.full { &["g++", "clang++"] } else { &["g++"] };
    for (name, load) in samples::ALL {
        let loaded = LazyCell::new(load);
        let sample = || loaded.as_ref().map_err(|error| anyhow!("{error:#}"));
        suite.check(&format!("schema/rust-{name}"), || readers::rust(sample()?));
        suite.check(&format!("schema/json-schema-{name}"), || readers::json_schema(sample()?));
        suite.check(&format!("schema/typescript-{name}"), || readers::typescript(sample()?));
        // C++ refuses patterns, and is slow to compile for a schema as large as mcp's.
        for compiler in compilers.iter().filter(|_| name != "patterns" && (name != "mcp" || suite.full)) {
            suite.check(&format!("schema/{compiler}-{name}"), || readers::cpp(sample()?, compiler));
        }
    }
    for schema in &options.schemas {
        suite.check(&format!("schema/other {}", schema.display()), || other(schema));
    }
}

/// `lockstep schema`, for a target and its flags.
fn generate(schema: &Path, target: &[&str]) -> Result<String> {
    tools::run(tools::lockstep().arg("schema").arg(schema).arg("-t").args(target))
}

fn script(name: &str) -> PathBuf {
    repository().join("tests/conformance/scripts/schema").join(name)
}

/// The interpreter for the scripts.
fn python() -> Result<PathBuf> {
    tools::virtualenv("3.13", &["jsonschema==4.26.0", "PyYAML==6.0.5"])
}

/// Runs a script that tries Lockstep on `count` seeded inputs.
fn seeded(python: &Path, name: &str, count: usize) -> Result<String> {
    let mut command = Command::new(python);
    command.arg("-B").arg(script(name)).arg(tools::lockstep().get_program()).arg(count.to_string());
    Ok(tools::run(&mut command)?.trim().to_owned())
}

fn thrift_compiler() -> Result<String> {
    let schemas = ["schemas/schema/graph.py", "tests/cases/schema-types/thrift_words.py"];
    let folder = tempfile::tempdir()?;
    for schema in schemas {
        let thrift = generate(&repository().join(schema), &["thrift", "--namespace", "cpp=runtime.graph"])?;
        fs::write(folder.path().join("types.thrift"), thrift)?;
        let mut compiler = tools::program("thrift", "thrift-compiler")?;
        tools::run(compiler.args(["--gen", "cpp", "--gen", "py", "types.thrift"]).current_dir(&folder))?;
        ensure!(folder.path().join("gen-cpp/types_types.h").exists(), "thrift wrote nothing");
    }
    Ok(format!("thrift accepts {} generated files", schemas.len()))
}

fn other(schema: &Path) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let lock = folder.path().join("lock.yaml");
    fs::write(&lock, generate(schema, &["lock"])?)?;
    let mut check = tools::lockstep();
    check.arg("check-schema").arg(schema).arg("--lock").arg(&lock);
    tools::run(check.arg("--against").arg(&lock).arg("--against").arg(schema))?;

    let model: serde_json::Value = serde_json::from_str(&generate(schema, &["json"])?)?;
    let types = model["types"].as_array().map_or(&[][..], Vec::as_slice);
    let root = types.last().and_then(|last| last["name"].as_str()).unwrap_or_default();
    let sample = Sample { schema: schema.to_owned(), root: root.to_owned(), documents: Vec::new() };
    readers::rust(&sample)?;
    readers::cpp(&sample, "g++")?;
    readers::json_schema(&sample)?;
    readers::typescript(&sample)?;
    Ok(format!(
        "{} types agree with their lock, and their Rust, C++, JSON Schema and TypeScript are valid",
        types.len()
    ))
}

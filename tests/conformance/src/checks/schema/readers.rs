//! Builds a reader from generated types, and gives it a sample's documents.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::samples::Sample;
use super::{generate, python, script};
use crate::tools::{self, repository};

const TYPESCRIPT: &str = "typescript@5.9.3";

/// A manifest with just the dependencies that the generated file asks for.
fn cargo_manifest(types: &str) -> String {
    let stated = types.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.strip_prefix("//   "));
    let dependencies = Vec::from_iter(stated).join("\n");
    let package = "[package]\nname = \"reader\"\nedition = \"2021\"";
    format!("{package}\n[dependencies]\n{dependencies}\n[profile.dev]\ndebug = false\n[workspace]\n")
}

pub(super) fn rust(sample: &Sample) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let types = format!("{}\npub type Root = {};\n", generate(&sample.schema, &["rust"])?, sample.root);
    fs::create_dir(folder.path().join("src"))?;
    fs::write(folder.path().join("src/types.rs"), &types)?;
    fs::copy(script("reader.rs"), folder.path().join("src/main.rs"))?;
    fs::write(folder.path().join("Cargo.toml"), cargo_manifest(&types))?;
    // The workspace's lock pins versions that are already downloaded.
    fs::copy(repository().join("Cargo.lock"), folder.path().join("Cargo.lock"))?;
    let mut reader = tools::cargo();
    reader.args(["run", "--quiet", "--manifest-path"]).arg(folder.path().join("Cargo.toml"));
    reader.arg("--target-dir").arg(tools::cache().join("schema-reader")).arg("--");
    read(sample, &mut reader, |_, whole| whole)
}

pub(super) fn cpp(sample: &Sample, compiler: &str) -> Result<String> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("types.hpp"), generate(&sample.schema, &["cpp", "--namespace", "cpp=sample.v1"])?)?;
    let mut compile = tools::program(compiler, compiler.replace("clang++", "clang").as_str())?;
    compile.args(["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-I.", "-o", "reader"]);
    tools::run(
        compile.arg(format!("-DROOT=sample::v1::{}", sample.root)).arg(script("reader.cpp")).current_dir(&folder),
    )?;
    read(sample, &mut Command::new(folder.path().join("reader")), |_, whole| whole)
}

pub(super) fn json_schema(sample: &Sample) -> Result<String> {
    let schema = tempfile::NamedTempFile::new()?;
    fs::write(&schema, generate(&sample.schema, &["json-schema"])?)?;
    let mut validator = Command::new(python()?);
    validator.arg(script("validate.py")).arg(schema.path());
    // A validator fills in no defaults.
    read(sample, &mut validator, |given, whole| if whole.is_null() { whole } else { given })
}

/// Every document that a reader writes must have the type, and a value that lacks its fields must not.
pub(super) fn typescript(sample: &Sample) -> Result<String> {
    let packages = tools::cached(TYPESCRIPT, |folder| {
        let mut npm = tools::program("npm", "npm")?;
        tools::run(npm.args(["install", "--silent", "--prefix"]).arg(folder).arg(TYPESCRIPT)).map(drop)
    })?;
    let written = Vec::from_iter(sample.documents.iter().map(|(_, whole)| whole).filter(|whole| !whole.is_null()));
    let mut uses = format!("import type {{ {} as Root }} from \"./types\";\n", sample.root);
    for (index, document) in written.iter().enumerate() {
        uses += &format!("export const written{index}: Root = {document};\n");
    }
    uses += "// @ts-expect-error\nexport const wrong: Root = 1;\n";
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("types.ts"), generate(&sample.schema, &["typescript"])?)?;
    fs::write(folder.path().join("uses.ts"), uses)?;
    let mut tsc = Command::new(packages.join("node_modules/.bin/tsc"));
    tools::run(tsc.args(["--strict", "--noEmit", "--lib", "es5", "--skipLibCheck", "uses.ts"]).current_dir(&folder))?;
    Ok(format!("`tsc --strict` takes the types, and {} documents as values of them", written.len()))
}

/// `expected` chooses what the reader should print, from a document as given and as it is written back.
fn read(
    sample: &Sample,
    reader: &mut Command,
    expected: for<'a> fn(&'a Value, &'a Value) -> &'a Value,
) -> Result<String> {
    let input = tempfile::NamedTempFile::new()?;
    fs::write(&input, sample.documents.iter().map(|(given, _)| format!("{given}\n")).collect::<String>())?;
    let output = tools::run(reader.arg(input.path()))?;
    ensure!(output.lines().count() == sample.documents.len(), "the reader printed:\n{output}");
    let mut wrong = Vec::new();
    for (index, (line, (given, whole))) in output.lines().zip(&sample.documents).enumerate() {
        if !is_same(&serde_json::from_str(line)?, expected(given, whole)) {
            wrong.push(format!(
                "document {index} gave {line:.3000}\nand not {:.3000}",
                expected(given, whole).to_string()
            ));
        }
    }
    ensure!(wrong.is_empty(), "{}", wrong[..wrong.len().min(10)].join("\n"));
    let refused = sample.documents.iter().filter(|(_, whole)| whole.is_null()).count();
    Ok(format!("{} documents read back equal, {refused} damaged ones refused", sample.documents.len() - refused))
}

/// Equality as Python has it: a `float` field may be given `2`, and is written as `2.0`.
fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(left, right)| is_same(left, right))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, left)| right.get(key).is_some_and(|right| is_same(left, right)))
        }
        _ => left == right || (left.is_f64() && left.as_f64() == right.as_f64()),
    }
}

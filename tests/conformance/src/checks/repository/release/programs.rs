//! The release's examples and READMEs, compiled against today's crates.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::Release;
use crate::tools;

/// Type-checks single files against the libraries that `cargo test` builds, so that nothing is built a second time.
pub(super) struct Compiler {
    libraries: BTreeMap<String, PathBuf>,
}

impl Compiler {
    pub(super) fn new() -> Result<Compiler> {
        let messages = tools::run(tools::cargo().args(["test", "--workspace", "--no-run", "--message-format=json"]))?;
        let library = |line: &str| {
            let message: Value = serde_json::from_str(line).ok()?;
            let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
            let path = files.find(|file| file.ends_with(".rlib"))?;
            Some((message["target"]["name"].as_str()?.replace('-', "_"), path.into()))
        };
        Ok(Compiler { libraries: messages.lines().filter_map(library).collect() })
    }

    /// `kind` is rustc's flag for what the file is. An `include!` of `OUT_DIR` looks in `out_dir`.
    pub(super) fn check(&self, file: &Path, kind: &str, out_dir: &Path) -> Result<()> {
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--emit=metadata", "--cap-lints=allow", "--crate-name=program", kind]);
        rustc.env("OUT_DIR", out_dir).arg("--out-dir").arg(out_dir).arg(file);
        // Each `--extern` would crowd out the errors if the command were shown.
        let externs: String =
            self.libraries.iter().map(|(name, path)| format!("--extern={name}={}\n", path.display())).collect();
        let folder =
            self.libraries.get("lockstep_core").and_then(|path| path.parent()).context("cargo built no libraries")?;
        fs::write(out_dir.join("arguments"), format!("{externs}-Ldependency={}\n", folder.display()))?;
        tools::run(rustc.arg(format!("@{}", out_dir.join("arguments").display()))).map(drop)
    }
}

pub(super) fn compile(release: &Release) -> Result<String> {
    let (release, compiler) = (release.checkout()?, Compiler::new()?);
    let (root, out_dir) = (release.path(), release.path().join("out"));
    // What the example's build script would do.
    let mut generate = tools::lockstep();
    tools::run(generate.current_dir(root.join("examples/build-script")).args(["codegen", "--out-dir"]).arg(&out_dir))?;

    let mut programs = vec![root.join("examples/build-script/build.rs")];
    let packages = [root.join("examples/build-script"), root.join("examples/own-xtask/xtask")];
    programs.extend(
        packages.into_iter().chain(folders(&root.join("examples/alone"))?).map(|package| package.join("src/main.rs")),
    );
    for package in folders(&root.join("crates"))? {
        programs.extend(readme_examples(&package)?);
    }
    for program in &programs {
        compiler.check(program, "--crate-type=bin", &out_dir)?;
    }
    Ok(format!("{} examples compile", programs.len()))
}

fn folders(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|path| path.is_dir()).collect())
}

/// Writes each Rust block of a crate's README as a program.
fn readme_examples(package: &Path) -> Result<Vec<PathBuf>> {
    let readme = fs::read_to_string(package.join("README.md"))?;
    let blocks = readme.split("\n```rust").skip(1).filter_map(|rest| rest.split("\n```").next()?.split_once('\n'));
    let write = |(index, (_, code)): (usize, (&str, &str))| {
        let lines: Vec<_> = code.lines().map(|line| line.strip_prefix("# ").unwrap_or(line)).collect();
        let path = package.join(format!("readme{index}.rs"));
        fs::write(&path, format!("fn main() {{ let _ = || {{\n{}\n}}; }}\n", lines.join("\n")))?;
        Ok(path)
    };
    blocks.enumerate().map(write).collect()
}

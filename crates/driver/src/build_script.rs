//! Running from Cargo's `build.rs`.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::Project;

/// Runs a manifest's jobs with every output below `OUT_DIR`, and tells Cargo when to run again.
///
/// Locks are checked, and the source tree is never written to. Warnings become Cargo warnings.
///
/// ```no_run
/// // In build.rs. The crate then has `include!(concat!(env!("OUT_DIR"), "/ops.rs"));`.
/// lockstep_codegen::build_script("codegen.yaml").unwrap();
/// ```
pub fn build_script(manifest: impl AsRef<Path>) -> Result<()> {
    let out_dir = std::env::var_os("OUT_DIR").context("`OUT_DIR` is not set: this is not a build script")?;
    let report = Project::load(manifest)?.out_dir(&out_dir).write()?;
    if !report.passed() {
        bail!("code generation failed\n\n{report}");
    }
    // Cargo scans a folder recursively, so one that holds `OUT_DIR` would make every build run this again.
    let out_dir = Path::new(&out_dir).canonicalize()?;
    for path in report.dependencies.existing().iter().filter(|path| !out_dir.starts_with(path)) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    for line in report
        .diagnostics
        .iter()
        .flat_map(|warning| report.render(warning).lines().map(String::from).collect::<Vec<_>>())
    {
        println!("cargo::warning={line}");
    }
    Ok(())
}

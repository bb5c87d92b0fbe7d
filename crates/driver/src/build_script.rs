//! Running from Cargo's `build.rs`.

use std::path::Path;

use anyhow::{Context, Result, bail};
use lockstep_core::Canonical;

use crate::Project;

/// Runs a manifest's jobs with every output below `OUT_DIR`, and tells Cargo when to run again.
///
/// Locks are checked, and the source tree is never written to. Warnings become Cargo warnings.
/// Bindings of a C header are for Cargo's `TARGET`, unless their job names a platform.
///
/// ```no_run
/// // In build.rs. The crate then has `include!(concat!(env!("OUT_DIR"), "/ops.rs"));`.
/// lockstep_codegen::build_script("codegen.yaml").unwrap();
/// ```
pub fn build_script(manifest: impl AsRef<Path>) -> Result<()> {
    let out_dir = std::env::var_os("OUT_DIR").context("`OUT_DIR` is not set: this is not a build script")?;
    let mut project = Project::load(&manifest)?.out_dir(&out_dir);
    if let Ok(triple) = std::env::var("TARGET") {
        project = project.target(triple);
    }
    let report = project.write()?;
    if !report.passed() {
        bail!("code generation failed\n\n{report}");
    }
    let own_folders = [std::env::current_dir()?, manifest.as_ref().with_file_name("")];
    let own_folders: Vec<_> = own_folders.into_iter().filter(|folder| folder.is_absolute()).collect();
    // Cargo scans a folder recursively, so one that holds `OUT_DIR` would make every build run this again.
    let out_dir = Path::new(&out_dir).canonical()?;
    let holds_outputs = |path: &Path| path.canonical().is_ok_and(|folder| out_dir.starts_with(folder));
    for path in report.dependencies.for_cargo(project.root(), &own_folders).iter().filter(|path| !holds_outputs(path)) {
        println!("cargo::rerun-if-changed={}", path.display());
    }
    for name in ["TARGET"].into_iter().chain(report.dependencies.variables.iter().map(String::as_str)) {
        println!("cargo::rerun-if-env-changed={name}");
    }
    for line in report.diagnostics.iter().flat_map(|warning| {
        report.render(warning, lockstep_core::Style::Plain).lines().map(String::from).collect::<Vec<_>>()
    }) {
        println!("cargo::warning={line}");
    }
    Ok(())
}

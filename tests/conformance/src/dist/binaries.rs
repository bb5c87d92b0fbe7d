//! A release's files for one platform: a wheel, an archive, and a checksum of each.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{build_folder, products, regenerate_example};
use crate::tools::{self, repository, run};

pub(super) const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

/// Builds once for both files, and tries the archive's binary. This machine must be able to run it.
pub(super) fn build(target: &str, profile: &str) -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let mut maturin = Command::new("maturin");
    maturin.current_dir(repository()).args(["build", "--target", target, "--profile", profile]);
    maturin.arg("--target-dir").arg(build_folder()).arg("--out").arg(scratch.path());
    // zig links to a glibc that is older than this machine's, and has musl.
    if target.contains("linux") {
        maturin.args([
            "--zig",
            "--compatibility",
            if target.ends_with("musl") { "musllinux_1_2" } else { "manylinux2014" },
        ]);
    }
    run(&mut maturin)?;
    let built = tools::files(scratch.path(), "whl")?.pop().context("maturin built no wheel")?;
    let wheel = products().join(built.file_name().context("a wheel has a name")?);
    fs::create_dir_all(products())?;
    fs::copy(&built, &wheel)?;
    write_checksum(&wheel)?;

    let (folder, name) = (if profile == "dev" { "debug" } else { profile }, format!("lockstep{EXE_SUFFIX}"));
    let archive = archive(&build_folder().join(target).join(folder).join(&name), target, &products())?;
    let file = archive.file_name().context("an archive has a name")?;
    fs::copy(&archive, scratch.path().join(file))?;
    run(Command::new("tar").arg("-xzf").arg(file).current_dir(&scratch))?;
    let tried = regenerate_example(&scratch.path().join(stem(target)).join(name), scratch.path())?;
    Ok(format!("{} and {}: {tried}", wheel.display(), archive.display()))
}

/// Packs `binary` with the licences, in `folder` and under the name that `action/install` asks for.
pub(crate) fn archive(binary: &Path, target: &str, folder: &Path) -> Result<PathBuf> {
    let (scratch, stem) = (tempfile::tempdir()?, stem(target));
    let (contents, name) = (scratch.path().join(&stem), format!("{stem}.tar.gz"));
    fs::create_dir(&contents)?;
    fs::copy(binary, contents.join(format!("lockstep{EXE_SUFFIX}")))?;
    for file in LICENCES.into_iter().chain(["README.md"]) {
        fs::copy(repository().join(file), contents.join(file))?;
    }
    // GNU tar takes a drive letter for the name of a host, so it gets relative paths.
    run(Command::new("tar").args(["-czf", &name, &stem]).current_dir(&scratch))?;
    let archive = folder.join(&name);
    fs::copy(scratch.path().join(name), &archive)?;
    write_checksum(&archive)?;
    Ok(archive)
}

fn stem(target: &str) -> String {
    format!("lockstep-{}-{target}", env!("CARGO_PKG_VERSION"))
}

/// In the form that `sha256sum --check` reads.
fn write_checksum(file: &Path) -> Result<()> {
    let (digest, name) = (lockstep_core::sha256_hex(fs::read(file)?), file.file_name().unwrap_or_default());
    Ok(fs::write(file.with_added_extension("sha256"), format!("{digest}  {}\n", name.display()))?)
}

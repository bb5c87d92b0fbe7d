//! Building Rust for other systems, and running Windows programs under wine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::tools;

/// The newest release of which conda-forge has both the compiler and the source of the standard library.
const RUST: &str = "1.93.1";
pub(crate) const WINDOWS: &str = "x86_64-pc-windows-gnu";

/// Rust's standard library takes its random numbers from a system library that wine 8 lacks.
const RANDOM_NUMBERS: &str = "#include <windows.h>
BOOLEAN NTAPI SystemFunction036(void *, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
";

/// A Cargo that takes `-Zbuild-std`, and so builds for any target.
pub(crate) fn cargo() -> Result<Command> {
    let packages = ["rust", "rust-src", "rust-std-x86_64-unknown-linux-gnu"].map(|name| format!("{name}={RUST}"));
    let arguments = Vec::from_iter(["--no-deps"].into_iter().chain(packages.iter().map(String::as_str)));
    let programs = tools::conda(&format!("rust-src-{RUST}"), &arguments)?.join("bin");
    let mut cargo = Command::new(programs.join("cargo"));
    cargo.env("RUSTC", programs.join("rustc")).env("RUSTC_BOOTSTRAP", "1");
    Ok(cargo)
}

/// The C compiler for [`WINDOWS`], which Cargo also links with.
pub(crate) fn mingw() -> Result<Command> {
    tools::program("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32")
}

/// wine, which takes a program and its arguments.
pub(crate) fn wine() -> Result<Command> {
    wine_in(&prefix()?)
}

fn wine_in(prefix: &Path) -> Result<Command> {
    // With random addresses, wine's heap at times lies where Windows has a fixed page, and the process does not start.
    let mut wine = tools::program("setarch", "util-linux")?;
    wine.arg("-R").arg(tools::program("wine", "wine and wine64")?.get_program());
    // Without the overrides, it asks to install .NET and a browser.
    wine.env("WINEPREFIX", prefix).env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree=;mshtml=");
    wine.env("LC_ALL", "C.UTF-8");
    Ok(wine)
}

fn prefix() -> Result<PathBuf> {
    tools::cached("wine", |folder| {
        tools::run(wine_in(folder)?.arg("wineboot"))?;
        fs::write(folder.join("random.c"), RANDOM_NUMBERS)?;
        let library = "drive_c/windows/system32/bcryptprimitives.dll";
        tools::run(mingw()?.args(["-shared", "random.c", "-ladvapi32", "-o", library]).current_dir(folder)).map(drop)
    })
}

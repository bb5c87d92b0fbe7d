//! The end-to-end tests, built for Windows and run under wine.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Suite;
use crate::foreign::{self, WINDOWS};
use crate::tools::{self, repository};

const GIT: &str = "2.39.5";
const GIT_SHA256: &str = "c58da92c378df4a986ca33266897a7397e86c22ee266a284d8c2432c39066b59";
#[rustfmt::skip]
const GIT_SETTINGS: &[&str] = &[
    "uname_S=MINGW", "MSYSTEM=MINGW64", "CC=x86_64-w64-mingw32-gcc", "AR=x86_64-w64-mingw32-ar",
    "RC=x86_64-w64-mingw32-windres -O coff", "CFLAGS=-O0 -w", "LDFLAGS=-static", "NO_CURL=1", "NO_EXPAT=1", "NO_GETTEXT=1",
    "NO_ICONV=1", "NO_OPENSSL=1", "NO_TCLTK=1", "USE_LIBPCRE=", "HAVE_LIBCHARSET_H=", "NEEDS_LIBICONV=",
];

pub(super) fn run(suite: &Suite<'_>) {
    if suite.full {
        suite.check("windows/tests", tests);
    }
}

/// No registry has git for Windows from its makers, so it is built from Debian's source. That takes about seven minutes.
fn git() -> Result<PathBuf> {
    tools::cached(&format!("git-for-windows-{GIT}"), |folder| {
        let (scratch, source) = (tempfile::tempdir()?, format!("git-{GIT}"));
        // The source lies beside the packages, whose address apt knows without a `deb-src` line.
        let package = tools::run(Command::new("apt-get").args(["download", "--print-uris", "git-man"]))?;
        let pool = package.split('\'').nth(1).and_then(|address| address.rsplit_once('/')).context("apt has no git")?.0;
        let archive = format!("{pool}/git_{GIT}.orig.tar.xz");
        tools::run(
            tools::program("curl", "curl")?.args(["-sSfL", "-o", "git.tar.xz", &archive]).current_dir(&scratch),
        )?;
        let digest = lockstep_core::sha256_hex(fs::read(scratch.path().join("git.tar.xz"))?);
        ensure!(digest == GIT_SHA256, "git's source has the wrong checksum {digest}");
        tools::run(Command::new("tar").args(["-xf", "git.tar.xz"]).current_dir(&scratch))?;
        let source = scratch.path().join(source);
        // MinGW's headers have small letters here, where that matters.
        for name in ["NTSecAPI.h", "Psapi.h", "tlHelp32.h"] {
            fs::write(source.join("compat").join(name), format!("#include <{}>\n", name.to_lowercase()))?;
        }
        let mut make = tools::program("make", "make")?;
        tools::run(make.args(["-j2", "git.exe"]).args(GIT_SETTINGS).current_dir(&source))
            .context("it needs Debian's libz-mingw-w64-dev")?;
        Ok(fs::copy(source.join("git.exe"), folder.join("git.exe")).map(drop)?)
    })
}

/// The tests hold their snapshots and the repository's own outputs to the bytes that Linux wrote.
fn tests() -> Result<String> {
    let wine = foreign::wine()?;
    foreign::mingw()?;
    let mut test = foreign::cargo()?;
    test.args(["test", "-Zbuild-std", "--locked", "--no-fail-fast", "--package=lockstep-tests", "--tests"]);
    test.args(["--target", WINDOWS, "--target-dir"]).arg(tools::cache().join("windows-target"));
    test.envs(wine.get_envs().filter_map(|(name, value)| Some((name, value?)))).env("WINEPATH", git()?);
    let runner = Vec::from_iter([wine.get_program()].into_iter().chain(wine.get_args())).join(" ".as_ref());
    test.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", runner).current_dir(repository());
    let output = test.output()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let failures = Vec::from_iter(printed.split("\nfailures:\n").skip(1).step_by(2));
    ensure!(failures.is_empty(), "some tests failed:\n{}", failures.concat());
    ensure!(output.status.success(), "Cargo failed:\n{}", String::from_utf8_lossy(&output.stderr));
    let passed = printed.lines().filter(|line| line.starts_with("test ") && line.ends_with("... ok")).count();
    ensure!(passed > 0, "no test ran:\n{printed}");
    Ok(format!("{passed} tests pass"))
}

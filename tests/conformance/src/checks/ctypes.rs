//! Generated ctypes modules, as Python and its type checkers see them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::headers::libraries;
use super::{Suite, stubs};
use crate::tools::{self, repository};

const EXPAT: &str = "/usr/include/expat.h";
const CALLERS: [&str; 2] = ["use_awkward.py", "use_libraries.py"];

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("ctypes/calls", calls);
    suite.check("ctypes/random-calls", || random_calls(if suite.full { "3000" } else { "300" }));
    suite.check("ctypes/other-platform", other_platform);
    suite.check("ctypes/mypy", || mypy(suite.full));
    if suite.full {
        suite.check("ctypes/pyright", pyright);
    }
}

fn case(name: &str) -> PathBuf {
    repository().join("tests/cases/ctypes").join(name)
}

fn script(name: &str) -> PathBuf {
    repository().join("tests/conformance/scripts/ctypes").join(name)
}

fn compile(source: &Path, library: &Path) -> Result<()> {
    tools::run(tools::program("gcc", "gcc")?.args(["-shared", "-fPIC", "-o"]).args([library, source])).map(drop)
}

fn generate(header: &Path, output: &Path, flags: &[&str]) -> Result<()> {
    tools::run(tools::lockstep().arg("header").arg(header).args(["-t", "ctypes", "-o"]).arg(output).args(flags))
        .map(drop)
}

/// The callers, and the modules of the awkward case, of expat and of the libraries that `is_wanted` picks.
fn project(is_wanted: impl Fn(&str) -> bool) -> Result<tempfile::TempDir> {
    ensure!(Path::new(EXPAT).is_file(), "`expat.h` is missing: install Debian's libexpat1-dev");
    let folder = tempfile::tempdir()?;
    generate(&case("awkward.h"), &folder.path().join("awkward_h.py"), &[])?;
    generate(Path::new(EXPAT), &folder.path().join("expat_h.py"), &[])?;
    for library in libraries::ALL.iter().filter(|library| is_wanted(library.name)) {
        let module = tools::run(&mut library.subject()?.generating("ctypes", tools::lockstep()))?;
        fs::write(folder.path().join(format!("{}_h.py", library.name)), module)?;
    }
    for caller in CALLERS {
        fs::copy(script(caller), folder.path().join(caller))?;
    }
    Ok(folder)
}

fn calls() -> Result<String> {
    let folder = project(|name| name == "sqlite")?;
    compile(&case("awkward.c"), &folder.path().join("libawkward.so"))?;
    for caller in CALLERS {
        tools::run(stubs::python()?.args(["-Werror", caller]).current_dir(&folder))?;
    }
    Ok("the awkward cases, an expat parse and a SQLite query work with no cast".to_owned())
}

fn random_calls(count: &str) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    let step = |name| {
        tools::run(stubs::python()?.arg(script("random_calls.py")).args([name, "1", count]).current_dir(&folder))
    };
    step("write")?;
    compile(&path("calls.c"), &path("libcalls.so"))?;
    generate(&path("calls.h"), &path("calls_h.py"), &[])?;
    Ok(step("check")?.trim().to_owned())
}

fn other_platform() -> Result<String> {
    let folder = tempfile::tempdir()?;
    for triple in ["aarch64-unknown-linux-gnu", "i686-unknown-linux-gnu", "x86_64-apple-darwin"] {
        generate(&case("awkward.h"), &folder.path().join("module.py"), &["--platform", triple])?;
        let output = stubs::python()?.arg("module.py").current_dir(&folder).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(said.contains("ImportError: __main__ was generated for"), "for {triple}, Python said: {said}");
    }
    Ok("a module for another processor, pointer size or system refuses to import".to_owned())
}

fn mypy(full: bool) -> Result<String> {
    let folder = project(|name| full || name == "sqlite")?;
    tools::run(stubs::python()?.args(["-m", "mypy", "--strict", "."]).current_dir(&folder)).map(|it| it.trim().into())
}

fn pyright() -> Result<String> {
    let (folder, python) = (project(|_| true)?, tools::virtualenv("3.12", &["pyright[nodejs]==1.1.414"])?);
    fs::write(folder.path().join("pyrightconfig.json"), r#"{"reportUnnecessaryTypeIgnoreComment": "warning"}"#)?;
    let report = tools::run(Command::new(python).args(["-m", "pyright"]).current_dir(&folder))?;
    ensure!(!report.contains("use_awkward.py"), "pyright lets a mistake pass:\n{report}");
    Ok("no errors, and each mistake of a caller is found".to_owned())
}

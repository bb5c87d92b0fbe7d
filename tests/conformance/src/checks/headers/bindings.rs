//! Generated bindings, as rustc, Python and real libraries see them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::{Subject, clang, libraries, script};
use crate::tools;

/// Writes `NAME.rs` and `NAME.py`.
pub(super) fn write(subject: &Subject, folder: &Path, name: &str) -> Result<()> {
    fs::write(folder.join(format!("{name}.rs")), subject.generate("rust")?)?;
    Ok(fs::write(folder.join(format!("{name}.py")), subject.generate("ctypes")?)?)
}

pub(super) fn rustc(folder: &Path) -> Command {
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "-Dwarnings"]).current_dir(folder);
    rustc
}

/// Both hold layout assertions, so this checks the layouts too.
pub(super) fn are_valid(subject: &Subject) -> Result<()> {
    let folder = tempfile::tempdir()?;
    write(subject, folder.path(), "bindings")?;
    tools::run(rustc(folder.path()).args(["--crate-type=lib", "--emit=metadata", "bindings.rs"]))?;
    tools::run(clang::python()?.args(["-Werror", "bindings.py"]).current_dir(&folder)).map(drop)
}

pub(super) fn calls() -> Result<String> {
    let folder = tempfile::tempdir()?;
    for library in libraries::ALL.iter().filter(|library| ["zlib", "sqlite"].contains(&library.name)) {
        write(&library.subject()?, folder.path(), &format!("{}_h", library.name))?;
    }
    for name in ["calls.rs", "calls.py"] {
        fs::copy(script(name), folder.path().join(name))?;
    }
    tools::run(rustc(folder.path()).args(["calls.rs", "-lz", "-lsqlite3"]))?;
    tools::run(&mut Command::new(folder.path().join("calls")))?;
    tools::run(clang::python()?.arg("calls.py").current_dir(&folder))?;
    Ok("a zlib round trip and a SQLite query with a callback work from Rust and from Python".to_owned())
}

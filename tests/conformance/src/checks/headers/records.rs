//! Seeded random records: their layouts, and their values as they cross into C and back.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{Subject, Toolchain, bindings, clang, script};
use crate::tools;

/// Writes `records.h`, and the programs that use it.
pub(super) fn generate(folder: &Path, seed: usize, count: usize) -> Result<Subject> {
    let mut generator = clang::python()?;
    generator.arg(script("random_records.py")).args([seed, count].map(|number| number.to_string()));
    tools::run(generator.current_dir(folder))?;
    Ok(Subject::new(&folder.join("records.h")))
}

pub(super) fn layouts(toolchain: &Toolchain, full: bool) -> Result<String> {
    let (folder, seeds, count) = (tempfile::tempdir()?, if full { 2 } else { 1 }, if full { 500 } else { 300 });
    for seed in 0..seeds {
        let subject = generate(folder.path(), seed, count)?.on(toolchain);
        clang::declarations(&subject, &subject.model()?).with_context(|| format!("seed {seed}"))?;
    }
    Ok(format!("{} records have clang's layout", seeds * count))
}

/// C, Rust and Python each set every member, and pass the record by value where the bindings allow it.
pub(super) fn through_bindings(full: bool) -> Result<String> {
    let (seeds, count) = (if full { 10 } else { 1 }, 200);
    let passed = (0..seeds).map(|seed| exchange(seed, count).with_context(|| format!("seed {seed}")));
    let passed: Vec<[usize; 2]> = passed.collect::<Result<_>>()?;
    let [rust, python] = [0, 1].map(|language| passed.iter().map(|counts| counts[language]).sum::<usize>());
    ensure!(rust > 0 && python > 0, "no record was passed by value");
    Ok(format!("{} records hold C's values; {rust} pass by value from Rust, and {python} from ctypes", seeds * count))
}

fn exchange(seed: usize, count: usize) -> Result<[usize; 2]> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let subject = generate(folder, seed, count)?;
    bindings::write(&subject, folder, "records")?;
    fs::write(folder.join("records.json"), subject.generate("json")?)?;
    fs::copy(script("use_records.py"), folder.join("use_records.py"))?;
    tools::run(clang::compiler()?.args(["-shared", "-fPIC", "records.c", "-o", "librecords.so"]).current_dir(folder))?;
    let python = tools::run(clang::python()?.arg("use_records.py").current_dir(folder))?;
    tools::run(bindings::rustc(folder).args(["use_records.rs", "-L.", "-lrecords"]))?;
    let rust = tools::run(Command::new(folder.join("use_records")).env("LD_LIBRARY_PATH", folder))?;
    Ok([rust.trim().parse()?, python.trim().parse()?])
}

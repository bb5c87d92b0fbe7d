//! `--cc` with GCC 15, whose default is C23.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Subject, clang, list, text};
use crate::tools;

pub(super) fn run() -> Result<String> {
    let gcc = tools::conda("gcc-15", &["gcc_impl_linux-64=15"])?.join("bin/x86_64-conda-linux-gnu-gcc");
    let headers = tools::files(&tools::repository().join("tests/cases/headers/c23"), "h")?;
    for header in &headers {
        agrees(&gcc, header).with_context(|| header.display().to_string())?;
    }
    Ok(format!("the constants and layouts of {} headers agree with GCC 15", headers.len()))
}

fn agrees(gcc: &Path, header: &Path) -> Result<()> {
    let json = tools::run(Subject::new(header).generating("json", tools::lockstep()).arg("--cc").env("CC", gcc))?;
    let model: Value = serde_json::from_str(&json)?;
    let (mut program, _) = clang::assertions(&model)?;
    for record in list(&model["records"]) {
        let name = format!("{} {}", text(&record["kind"]), text(&record["name"]));
        writeln!(
            program,
            "static_assert(sizeof({name}) == {} && alignof({name}) == {});",
            record["size"], record["align"]
        )?;
        for field in list(&record["fields"]) {
            writeln!(
                program,
                "static_assert(__builtin_offsetof({name}, {}) == {});",
                text(&field["name"]),
                field["offset"]
            )?;
        }
    }
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("assertions.c"), program)?;
    let mut check = Command::new(gcc);
    tools::run(check.args(["-w", "-fsyntax-only", "assertions.c", "-include"]).arg(header).current_dir(&folder))
        .map(drop)
}

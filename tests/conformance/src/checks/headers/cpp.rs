//! C APIs in C++ spelling, beside clang++.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Suite, bindings, list, script, text};
use crate::tools;

const SHIM: &str = "torch/csrc/inductor/aoti_torch/c/shim.h";

/// The opaque records that stand for torch's C++ types.
const TORCH_TYPES: [(&str, &str); 5] = [
    ("struct c10_complex_float", "c10::complex<float>"),
    ("struct c10_complex_double", "c10::complex<double>"),
    ("struct c10_Half", "c10::Half"),
    ("struct c10_BFloat16", "c10::BFloat16"),
    ("_Bool", "bool"),
];

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("headers/cpp-calls", calls);
    for release in if suite.full { &["2.6.0", "2.9.1", "2.13.0", "2.16.0"][..] } else { &["2.13.0"] } {
        suite.check(&format!("headers/cpp-shim-{release}"), || shim(&tools::torch(release)?.join("torch/include")));
    }
}

fn compiler() -> Result<Command> {
    let mut clang = tools::program("clang++", "clang")?;
    clang.args(["-w", "-std=gnu++17"]);
    Ok(clang)
}

/// C++ defines the functions of the case, and says what its constants and layouts are.
fn calls() -> Result<String> {
    let (folder, cases) = (tempfile::tempdir()?, tools::repository().join("tests/cases/headers/cpp"));
    let mut generate = tools::lockstep();
    generate.arg("header").arg(cases.join("spelling.h")).args(["--language", "c++", "-t", "rust"]);
    fs::write(folder.path().join("spelling.rs"), tools::run(&mut generate)?)?;
    fs::copy(script("use_spelling.rs"), folder.path().join("use_spelling.rs"))?;
    let mut clang = compiler()?;
    tools::run(clang.args(["-fPIC", "-c", "-I"]).arg(&cases).arg(script("spelling.cpp")).current_dir(&folder))?;
    tools::run(bindings::rustc(folder.path()).args(["use_spelling.rs", "-Clink-arg=spelling.o"]))?;
    tools::run(&mut Command::new(folder.path().join("use_spelling")))?;
    Ok("Rust calls the functions, and has clang++'s constants and layouts".to_owned())
}

/// Every function with C's linkage, with its type.
fn shim(include: &Path) -> Result<String> {
    let mut read = tools::lockstep();
    read.arg("header")
        .arg(include.join(SHIM))
        .args(["--language", "c++", "--allow", "aoti_torch_.*", "-I"])
        .arg(include);
    let model: Value = serde_json::from_str(&tools::run(&mut read)?)?;
    let mut assertions = format!("#include <{SHIM}>\n");
    for function in list(&model["functions"]) {
        let parameters: Vec<&str> = list(&function["params"]).iter().map(|it| text(&it["type"])).collect();
        let mut ty = format!("{}({})", text(&function["return_type"]), parameters.join(", "));
        for (ours, theirs) in TORCH_TYPES {
            ty = ty.replace(ours, theirs);
        }
        writeln!(assertions, "static_assert(__is_same(decltype({}), {ty}));", text(&function["name"]))?;
    }
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("types.cpp"), assertions)?;
    let mut clang = compiler()?;
    clang.args(["-fsyntax-only", "-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=aoti_torch_", "-I"]);
    let dump = tools::run(clang.arg(include).arg(folder.path().join("types.cpp")))?;

    // It prints one document for each declaration, some after a line that names it.
    let documents: String = dump.split_inclusive('\n').filter(|line| !line.starts_with("Dumping ")).collect();
    let mut theirs = BTreeSet::new();
    for node in serde_json::Deserializer::from_str(&documents).into_iter::<Value>() {
        let node = node?;
        if node["kind"] == "FunctionDecl" && node["mangledName"] == node["name"] {
            theirs.insert(text(&node["name"]).to_owned());
        }
    }
    let ours: BTreeSet<String> = list(&model["functions"]).iter().map(|it| text(&it["name"]).to_owned()).collect();
    ensure!(
        ours == theirs && !ours.is_empty(),
        "only one has {:?}",
        Vec::from_iter(ours.symmetric_difference(&theirs))
    );
    Ok(format!("all {} functions that clang++ sees, with its types", ours.len()))
}

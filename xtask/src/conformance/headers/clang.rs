//! What clang says of a header, beside what we say.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::{Subject, list, script, text};
use crate::tools;

const INTEGER_TYPES: [&str; 12] = [
    "_Bool",
    "char",
    "signed char",
    "unsigned char",
    "short",
    "unsigned short",
    "int",
    "unsigned int",
    "long",
    "unsigned long",
    "long long",
    "unsigned long long",
];

pub(super) fn compiler() -> Result<Command> {
    let mut clang = tools::program("clang", "clang")?;
    clang.args(["-w", "-xc"]);
    Ok(clang)
}

/// A version manager's shim is slow, so it is asked once.
pub(super) fn python() -> Result<Command> {
    static FOUND: OnceLock<std::path::PathBuf> = OnceLock::new();
    if FOUND.get().is_none() {
        _ = FOUND.set(tools::python("3.12")?);
    }
    Ok(Command::new(FOUND.wait()))
}

/// Compares the functions, records and enums, and says how many there are.
pub(super) fn declarations(subject: &Subject, ours: &Value) -> Result<String> {
    compiler()?;
    let mut oracle = python()?;
    oracle.arg(script("clang_oracle.py"));
    if let Some(also) = &subject.also {
        oracle.arg("--also").arg(also);
    }
    oracle.arg(&subject.path).args(subject.platform.map(|platform| format!("--target={platform}-gnu")));
    let theirs: Value = serde_json::from_str(&tools::run(&mut oracle)?)?;
    agree("", ours, &theirs)?;
    for (ours, theirs) in list(&ours["functions"]).iter().zip(list(&theirs["functions"])) {
        ensure!(ours["symbol"] == theirs["symbol"], "the symbol of {} is not {}", ours["name"], ours["symbol"]);
    }
    Ok(format!("{} functions, {} records", list(&theirs["functions"]).len(), list(&theirs["records"]).len()))
}

/// We may say more than clang does, and give a layout to a record that C cannot name.
fn agree(path: &str, ours: &Value, theirs: &Value) -> Result<()> {
    match theirs {
        Value::Object(keys) => {
            let mut given =
                keys.iter().filter(|(key, value)| !(value.is_null() && ["size", "align"].contains(&key.as_str())));
            given.try_for_each(|(key, value)| {
                agree(&format!("{path}{}.{key}", text(&theirs["name"])), &ours[key], value)
            })
        }
        Value::Array(items) => {
            list(ours).iter().zip(items).try_for_each(|(ours, theirs)| agree(&format!("{path}:"), ours, theirs))?;
            ensure!(list(ours).len() == items.len(), "{path}: we have {}, clang has {}", list(ours).len(), items.len());
            Ok(())
        }
        _ if ours == theirs => Ok(()),
        // clang's choice between the two depends on whether it has had a warning to give.
        Value::String(spelling) if spelling.replace("_Bool", "bool") == text(ours) => Ok(()),
        _ => bail!("{path}: we have {ours}, clang has {theirs}"),
    }
}

/// Runs a C program that prints each integer constant and whether it has the type that we gave it.
pub(super) fn constants(subject: &Subject, model: &Value) -> Result<usize> {
    let is_integer = |constant: &&Value| {
        (constant["value"].is_i64() || constant["value"].is_u64()) && !text(&constant["type"]).contains("(unnamed)")
    };
    let integers: Vec<&Value> = list(&model["constants"]).iter().filter(is_integer).collect();
    let mut program = String::from("int main(void) {\n");
    for (name, ty) in integers.iter().map(|constant| (text(&constant["name"]), text(&constant["type"]))) {
        let has_type = format!("__builtin_types_compatible_p(__typeof__({name}), {ty})");
        let format = format!("(__int128)({name}) < 0 ? \"%lld %d\\n\" : \"%llu %d\\n\"");
        writeln!(program, "__builtin_printf({format}, (unsigned long long)({name}), {has_type});")?;
    }
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("constants.c"), program + "}\n")?;
    let mut compile = compiler()?;
    compile.arg("-include").arg(&subject.path).args(["constants.c", "-o", "constants"]);
    // A header's own definitions may need its library.
    tools::run(compile.arg("-Wl,--unresolved-symbols=ignore-all,-z,lazy").arg("-static").current_dir(&folder))?;
    let printed = tools::run(&mut Command::new(folder.path().join("constants")))?;
    ensure!(printed.lines().count() == integers.len(), "the C program printed {printed}");
    for (ours, theirs) in integers.iter().zip(printed.lines()) {
        ensure!(theirs == format!("{} 1", ours["value"]), "C gives the value and type match `{theirs}` for {ours}");
    }
    none_is_missed(subject, model)?;
    Ok(integers.len())
}

/// No macro that we call "not a constant" may be an integer constant expression.
fn none_is_missed(subject: &Subject, model: &Value) -> Result<()> {
    let is_whole = |body: &str| {
        let balanced = |open, close| body.matches(open).count() == body.matches(close).count();
        balanced('(', ')') && balanced('[', ']') && !body.contains(['{', '}', ';'])
    };
    let others = list(&model["macros"]).iter().filter(|each| each["params"].is_null() && is_whole(text(&each["body"])));
    let names: Vec<&str> = others.map(|each| text(&each["name"])).collect();
    let associations: String = INTEGER_TYPES.iter().map(|ty| format!(", {ty}: 1")).collect();
    // Only an integer constant makes the assertion fail with our words. `__LINE__` and its kin differ between uses.
    let probe = |name: &&str| {
        let is_steady = format!("({name}) ==\n({name})");
        format!("_Static_assert(!(_Generic(({name}){associations}) && {is_steady}), \"missed:{name}:\");\n")
    };
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("probes.c"), names.iter().map(probe).collect::<String>())?;
    let mut check = compiler()?;
    check.args(["-fsyntax-only", "-ferror-limit=0", "-fno-caret-diagnostics", "-include"]).arg(&subject.path);
    let report = String::from_utf8(check.arg("probes.c").current_dir(&folder).output()?.stderr)?;
    let missed: BTreeSet<&str> = report.split("missed:").skip(1).filter_map(|rest| rest.split(':').next()).collect();
    ensure!(missed.is_empty(), "these macros are integer constants: {missed:?}");
    Ok(())
}

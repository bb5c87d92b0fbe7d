//! What clang says of a header, beside what we say.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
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

/// The clang that knows the subject's platform.
fn program_for(subject: &Subject) -> Result<OsString> {
    if subject.toolchain.as_ref().is_some_and(|toolchain| toolchain.platform.needs_newer_clang) {
        // From 20 on, enumerators have the types of C23 in every edition.
        return Ok(tools::conda("clang-19", &["clang=19"])?.join("bin/clang-19").into());
    }
    Ok(compiler()?.get_program().to_owned())
}

/// clang, checking what follows the subject.
fn after(subject: &Subject) -> Result<Command> {
    let mut clang = Command::new(program_for(subject)?);
    clang
        .args(["-w", "-xc"])
        .args(["-fsyntax-only", "-fno-caret-diagnostics"])
        .args(subject.clang_flags())
        .arg("-include")
        .arg(&subject.path);
    Ok(clang)
}

pub(super) fn accepts(subject: &Subject) -> Result<bool> {
    Ok(after(subject)?.arg("/dev/null").output()?.status.success())
}

/// A version manager's shim is slow, so it is asked once.
pub(super) fn python() -> Result<Command> {
    static FOUND: OnceLock<std::path::PathBuf> = OnceLock::new();
    if FOUND.get().is_none() {
        _ = FOUND.set(tools::python("3.12")?);
    }
    let mut python = Command::new(FOUND.wait());
    python.arg("-B");
    Ok(python)
}

/// Compares the functions, records and enums, and says how many there are.
pub(super) fn declarations(subject: &Subject, ours: &Value) -> Result<String> {
    let mut oracle = python()?;
    oracle.arg(script("clang_oracle.py")).env("CLANG", program_for(subject)?);
    if let Some(also) = &subject.also {
        oracle.arg("--also").arg(also);
    }
    oracle.arg(&subject.path).args(subject.clang_flags());
    let mut json = tools::run(&mut oracle)?;
    // clang spells out these conventions also where it ignores them.
    if !subject.toolchain.as_ref().is_some_and(|toolchain| toolchain.platform.triple.starts_with("i686")) {
        json = json.replace(" __attribute__((stdcall))", "").replace(" __attribute__((fastcall))", "");
    }
    let theirs: Value = serde_json::from_str(&json)?;
    let mut differences = Vec::new();
    compare("", ours, &theirs, &mut differences);
    for (ours, theirs) in list(&ours["functions"]).iter().zip(list(&theirs["functions"])) {
        if !ours["symbol"].is_null() && theirs["symbol"].is_null() {
            differences.push(format!("the symbol of {} is not {}", ours["name"], ours["symbol"]));
        }
    }
    let shown = &differences[..differences.len().min(8)];
    ensure!(shown.is_empty(), "{} differences:\n{}", differences.len(), shown.join("\n"));
    Ok(format!("{} functions, {} records", list(&theirs["functions"]).len(), list(&theirs["records"]).len()))
}

/// We may say more than clang does, and give a layout to a record that C cannot name.
fn compare(path: &str, ours: &Value, theirs: &Value, differences: &mut Vec<String>) {
    match theirs {
        _ if ours == theirs => {}
        Value::Object(keys) => {
            for (key, value) in keys {
                if !(value.is_null() && ["size", "align"].contains(&key.as_str())) {
                    compare(&format!("{path}{}.{key}", text(&theirs["name"])), &ours[key], value, differences);
                }
            }
        }
        Value::Array(items) => {
            if list(ours).len() != items.len() {
                differences.push(format!("{path}: we have {}, clang has {}", list(ours).len(), items.len()));
            }
            let path = format!("{path}:");
            list(ours).iter().zip(items).for_each(|(ours, theirs)| compare(&path, ours, theirs, differences));
        }
        Value::String(spelling) if path.ends_with("type") && essence(spelling) == essence(text(ours)) => {}
        _ => differences.push(format!("{path}: we have {ours}, clang has {theirs}")),
    }
}

/// A type's spelling without the words that clang prints and we do not, where they change nothing.
fn essence(spelling: &str) -> String {
    const IGNORED: &str = "_Nonnull _Nullable_result _Nullable _Null_unspecified __unaligned __ptr32 __ptr64 \
        __attribute__((cdecl)) __attribute__((noescape))";
    const LEADING: &str = "const volatile signed unsigned long struct union enum _Complex";
    // clang's choice between these two depends on whether it has had a warning to give.
    let plain = spelling.replace("_Bool", "bool").replace("* __attribute__((stdcall))", "*");
    // On PowerPC, clang has a typedef for it.
    let plain = plain.replace("struct __va_list_tag", "__va_list_tag");
    let plain = IGNORED.split(' ').fold(plain, |rest, word| rest.replace(word, ""));
    // A macro that gave the type an attribute is named before it.
    let is_macro = |(first, rest): &(&str, &str)| {
        !first.contains('(') && !LEADING.split(' ').any(|word| word == *first) && rest.starts_with(char::is_alphabetic)
    };
    plain.trim().split_once(' ').filter(is_macro).map_or(plain.as_str(), |(_, rest)| rest).replace(' ', "")
}

/// Has clang check the [`assertions`], and says how many constants there are.
pub(super) fn constants(subject: &Subject, model: &Value) -> Result<usize> {
    let ((program, count), folder) = (assertions(model)?, tempfile::tempdir()?);
    fs::write(folder.path().join("constants.c"), program)?;
    tools::run(after(subject)?.arg("constants.c").current_dir(&folder))?;
    none_is_missed(subject, model)?;
    Ok(count)
}

/// C that asserts the value and the type of each integer constant and the type of each enum, and how many constants.
pub(super) fn assertions(model: &Value) -> Result<(String, usize)> {
    let is_integer = |constant: &&Value| {
        (constant["value"].is_i64() || constant["value"].is_u64()) && !text(&constant["type"]).contains("(unnamed)")
    };
    let integers: Vec<&Value> = list(&model["constants"]).iter().filter(is_integer).collect();
    let mut program = String::new();
    for constant in &integers {
        let (name, ty, value) = (text(&constant["name"]), text(&constant["type"]), &constant["value"]);
        let has_type = format!("__builtin_types_compatible_p(__typeof__({name}), {ty})");
        let is_negative = u8::from(!value.is_u64());
        let has_value = format!("(unsigned long long)({name}) == {value}ULL && (({name}) < 0) == {is_negative}");
        // clang folds casts of addresses only within this form.
        let has_value = format!("(__builtin_constant_p({name}) ? {has_value} : 0)");
        writeln!(program, "_Static_assert({has_type} && {has_value}, \"{name} is not the {ty} {value}\");")?;
    }
    for found in list(&model["enums"]) {
        let tagged = found["name"].as_str().map(|tag| format!("enum {tag}"));
        if let (Some(name), ty) = (tagged.as_deref().or(found["typedef"].as_str()), text(&found["type"])) {
            writeln!(program, "_Static_assert(__builtin_types_compatible_p({name}, {ty}), \"{name} is no {ty}\");")?;
        }
    }
    Ok((program, integers.len()))
}

/// No macro that we call "not a constant" may be an integer constant expression.
fn none_is_missed(subject: &Subject, model: &Value) -> Result<()> {
    let is_whole = |body: &str| {
        let balanced = |open, close| body.matches(open).count() == body.matches(close).count();
        balanced('(', ')') && balanced('[', ']') && !body.contains(['{', '}', ';']) && !body.ends_with(',')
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
    let mut check = after(subject)?;
    check.arg("-ferror-limit=0");
    let report = String::from_utf8(check.arg("probes.c").current_dir(&folder).output()?.stderr)?;
    let missed: BTreeSet<&str> = report.split("missed:").skip(1).filter_map(|rest| rest.split(':').next()).collect();
    ensure!(missed.is_empty(), "these macros are integer constants: {missed:?}");
    Ok(())
}

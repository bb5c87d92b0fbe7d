//! The release's flags, manifest keys and JSON keys.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Release, script};
use crate::tools;

pub(super) fn flags() -> Result<String> {
    // Arguments are parsed in order, so an unknown flag or value fails before `--help` is reached.
    let accepts = |line: &str| tools::run(tools::lockstep().args(line.split(' ')).arg("--help")).is_ok();
    ensure!(!accepts("params --target fortran") && !accepts("params --colour"), "`--help` hides a mistake");
    let flags = fs::read_to_string(script("flags.txt"))?;
    let refused: Vec<_> = flags.lines().filter(|line| !accepts(line)).collect();
    ensure!(refused.is_empty(), "no longer accepted: {refused:?}");
    Ok(format!("{} flags and values are accepted", flags.lines().count()))
}

/// Loads a manifest for each key of each job in the release's JSON Schema, with each form of value that it allowed.
pub(super) fn manifest_keys(release: &Release) -> Result<String> {
    let release = release.checkout()?;
    let schema: Value = serde_json::from_str(&fs::read_to_string(release.path().join("docs/codegen.schema.json"))?)?;
    let jobs = samples(&schema["$defs"]["Kind"], &schema);
    ensure!(jobs.len() > 1, "the release's schema describes no jobs");
    let path = release.path().join("sample.yaml");
    for job in &jobs {
        fs::write(&path, format!("format: 1\njobs:\n  sample: {job}\n"))?;
        lockstep_codegen::Project::load(&path).with_context(|| format!("{job} is refused"))?;
    }
    Ok(format!("{} jobs, which use every key and fixed value, are accepted", jobs.len()))
}

/// Values that match a JSON Schema, and between them use each of its properties and alternatives.
fn samples(schema: &Value, root: &Value) -> Vec<Value> {
    let list = |key: &str| schema[key].as_array().cloned().unwrap_or_default();
    if let Some(target) = schema["$ref"].as_str().and_then(|name| root.pointer(name.trim_start_matches('#'))) {
        return samples(target, root);
    }
    let fixed: Vec<_> = schema.get("const").cloned().into_iter().chain(list("enum")).collect();
    let alternatives = [list("oneOf"), list("anyOf")].concat();
    if !fixed.is_empty() || !alternatives.is_empty() {
        return fixed.into_iter().chain(alternatives.iter().flat_map(|choice| samples(choice, root))).collect();
    }
    let types = schema["type"].as_str().map_or_else(|| list("type"), |name| vec![name.into()]);
    let of_type = |name: &Value| match name.as_str() {
        Some("object") => object_samples(schema, root),
        Some("array") => {
            let length = schema["minItems"].as_u64().unwrap_or(1) as usize;
            samples(&schema["items"], root).into_iter().map(|item| vec![item; length].into()).collect()
        }
        Some("string") => vec!["a=b".into()],
        Some("integer") => vec![1.into()],
        Some("boolean") => vec![true.into()],
        _ => vec![Value::Null],
    };
    types.iter().flat_map(of_type).collect()
}

fn object_samples(schema: &Value, root: &Value) -> Vec<Value> {
    let any_key = || [("a".to_owned(), schema["additionalProperties"].clone())].into_iter().collect();
    let properties = schema["properties"].as_object().cloned().unwrap_or_else(any_key);
    let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let least: serde_json::Map<_, _> =
        required.map(|key| (key.to_owned(), samples(&properties[key], root).remove(0))).collect();
    let mut objects = Vec::new();
    for (key, property) in &properties {
        objects.extend(
            samples(property, root)
                .into_iter()
                .map(|value| least.clone().into_iter().chain([(key.clone(), value)]).collect()),
        );
    }
    objects
}

pub(super) fn json_keys(release: &Release) -> Result<String> {
    let expected = fs::read_to_string(script(format!("json-keys-{}.txt", release.version)))?;
    let (release, mut count) = (release.checkout()?, 0);
    for (command, keys) in expected.split("\n\n").filter_map(|block| block.split_once('\n')) {
        let output = tools::lockstep().args(command.split(' ')).current_dir(&release).output()?;
        let printed: Value =
            serde_json::from_slice(&output.stdout).with_context(|| format!("`{command}` printed no JSON"))?;
        let lost: Vec<_> =
            keys.split_whitespace().filter(|path| !has(&printed, &Vec::from_iter(path.split('/')))).collect();
        ensure!(lost.is_empty(), "`{command}` no longer prints {lost:?}");
        count += keys.split_whitespace().count();
    }
    Ok(format!("{count} keys of reports and template models are still there"))
}

/// Whether `keys` lead anywhere in `value`, through any item of each list on the way.
fn has(value: &Value, keys: &[&str]) -> bool {
    match (value, keys) {
        (_, []) => true,
        (Value::Array(items), _) => items.iter().any(|item| has(item, keys)),
        (_, [key, rest @ ..]) => value.get(key).is_some_and(|inner| has(inner, rest)),
    }
}

//! `lockstep header`, end to end.

mod builds;
mod cases;
mod cpp;
mod language;
mod libraries;
mod shaping;
mod targets;

use std::fs;

use lockstep_tests::{Run, repository, sandbox};
use serde_json::Value;

/// Runs a case as it is and as a Windows editor would save it, which must give the same.
fn run(case: &str, flags: &[&str]) -> Run {
    let text = fs::read_to_string(repository().join("tests/cases/headers").join(case)).unwrap();
    let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n").replace("    ", "\t"));
    // With a sysroot that holds nothing, the result is the same on every machine.
    let arguments = [&["header", "a b.h", "--sysroot=empty"], flags].concat();
    let [clean, saved] = [text, windows].map(|text| sandbox!().write("a b.h", text).run(&arguments).exits(0));
    assert_eq!(clean.stdout, saved.stdout, "{case}");
    clean
}

fn list(items: &Value) -> &[Value] {
    items.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

type Show<'a> = &'a dyn Fn(&Value) -> String;

/// One line for each thing in a model that can differ between targets.
fn facts(model: &Value) -> Vec<String> {
    let name = |item: &Value| item["name"].as_str().unwrap_or(text(&item["typedef"])).to_owned();
    let joined = |items: &Value, show: Show<'_>| list(items).iter().map(show).collect::<Vec<_>>().join(", ");
    let place = |field: &Value| match &field["offset"] {
        Value::Null => format!("{} at bit {}", name(field), field["bit_offset"]),
        offset => format!("{} at {offset}", name(field)),
    };
    let record = |it: &Value| {
        format!("{}: size {}, align {}; {}", name(it), it["size"], it["align"], joined(&it["fields"], &place))
    };
    let function = |it: &Value| {
        let parameters = joined(&it["params"], &|parameter| text(&parameter["type"]).to_owned());
        let extras = [&it["convention"], &it["symbol"]].map(text).join(" ");
        format!("{}({parameters}) -> {} {}", name(it), text(&it["return_type"]), extras.trim())
    };
    let typed = |it: &Value| format!("{}: {}", name(it), text(&it["type"]));
    let constant = |it: &Value| format!("{} = {}", typed(it), it["value"]);
    let kinds: [(&str, Show<'_>); 5] = [
        ("records", &record),
        ("enums", &typed),
        ("variables", &typed),
        ("constants", &constant),
        ("functions", &function),
    ];
    kinds
        .iter()
        .flat_map(|(key, show)| list(&model[key]).iter().map(show))
        .map(|line| line.trim_end().to_owned())
        .collect()
}

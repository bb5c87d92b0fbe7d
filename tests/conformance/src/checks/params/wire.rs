//! Every language writes the same seeded values, reads what the others wrote, and refuses damaged bytes.
//!
//! Each language's probe is built with the samples. Without an argument it prints their bytes. Given a file of
//! `SAMPLE HEX` lines, it prints for each `same`, `differs` or `refused`.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Project, list, number, text};
use crate::tools;

const RANDOM_SAMPLES: usize = 3;

struct Sample<'a> {
    /// The param's position in the model.
    index: usize,
    param: &'a Value,
    /// Each field's stored number, or `None` for the defaults.
    values: Option<Vec<u64>>,
}

pub(super) fn check(project: &Project, known_defaults: Option<&Path>) -> Result<String> {
    let model = project.model()?;
    let samples = samples(&model);
    project.generate_structs()?;
    write_samples(project, &samples)?;
    ["probe.cpp", "probe.py", "probe.rs"].into_iter().try_for_each(|name| project.add(name))?;
    project.compile("g++", &["probe.cpp", "-o", "probe-cpp"])?;
    project.run("rustc", &["--edition", "2024", "probe.rs", "-o", "probe-rust"])?;
    let python = tools::python("3.11")?;
    let probe = |language: &str, arguments: &[&str]| match language {
        "python" => project.run(&python, &[&["probe.py"], arguments].concat()),
        _ => project.run(project.path(&format!("probe-{language}")), arguments),
    };

    let languages = ["cpp", "python", "rust"];
    let mut questions = Vec::new();
    for language in languages {
        let written = probe(language, &[])?;
        ensure!(written.lines().count() == samples.len(), "{language} wrote the wrong number of samples");
        for (position, (sample, line)) in samples.iter().zip(written.lines()).enumerate() {
            let expected = hex(&sample.bytes());
            ensure!(line == expected, "{language} wrote {} as {line}, not {expected}", sample.param["name"]);
            questions.push((format!("{position} {line}"), "same"));
        }
    }
    let mut defaults = String::new();
    for (position, sample) in samples.iter().enumerate().filter(|(_, sample)| sample.values.is_none()) {
        writeln!(defaults, "{} {}", text(&sample.param["name"]), hex(&sample.bytes()))?;
        let changed = variations(&model, sample).into_iter();
        questions.extend(changed.map(|(bytes, answer)| (format!("{position} {}", hex(&bytes)), answer)));
    }
    if let Some(path) = known_defaults {
        ensure!(fs::read_to_string(path)?.trim() == defaults.trim(), "the defaults differ from {}", path.display());
    }
    fs::write(project.path("questions"), questions.iter().map(|(line, _)| format!("{line}\n")).collect::<String>())?;
    for language in languages {
        let answers = probe(language, &["questions"])?;
        ensure!(answers.lines().count() == questions.len(), "{language} gave the wrong number of answers");
        for ((question, expected), answer) in questions.iter().zip(answers.lines()) {
            ensure!(answer == *expected, "{language} says `{answer}` of `{question}`, not `{expected}`");
        }
    }
    let refused = questions.iter().filter(|(_, answer)| *answer == "refused").count();
    let (params, samples) = (defaults.lines().count(), samples.len());
    Ok(format!("C++, Python and Rust agree on {samples} values of {params} params, and refuse {refused} damaged ones"))
}

fn samples(model: &Value) -> Vec<Sample<'_>> {
    let mut draws = 0u64;
    let mut random = || {
        draws += 1;
        u64::from_le_bytes(*lockstep_core::sha256(draws.to_le_bytes()).first_chunk().expect("a digest is longer"))
    };
    let mut samples = Vec::new();
    for (index, param) in list(&model["params"]).iter().enumerate() {
        samples.push(Sample { index, param, values: None });
        for _ in 0..RANDOM_SAMPLES {
            let value = |field: &Value| {
                let (bits, members) = (random(), members(model, field));
                match text(&field["type"]) {
                    "bool" => bits & 1,
                    "uint64" => bits,
                    // With the exponent's lowest bit clear, a float is finite.
                    "float64" => bits & !(1 << 52),
                    "float32" => bits >> 32 & !(1 << 23),
                    "enum" | "dtype" => members[bits as usize % members.len()],
                    "bits" => bits & members.iter().fold(0, |mask, member| mask | member),
                    _ => bits >> 32,
                }
            };
            samples.push(Sample { index, param, values: Some(list(&param["fields"]).iter().map(value).collect()) });
        }
    }
    samples
}

fn members(model: &Value, field: &Value) -> Vec<u64> {
    if field["type"] == "dtype" {
        return model["dtypes"].as_object().into_iter().flatten().map(|(_, value)| number(value)).collect();
    }
    list(&model["enums"][text(&field["enum"])]["members"]).iter().map(|member| number(&member["value"])).collect()
}

impl Sample<'_> {
    fn bytes(&self) -> Vec<u8> {
        let mut bytes = (number(&self.param["tag"]) as u32).to_le_bytes().to_vec();
        bytes.resize(4 + number(&self.param["size"]) as usize, 0);
        for (position, field) in list(&self.param["fields"]).iter().enumerate() {
            store(&mut bytes, field, self.values.as_ref().map_or_else(|| default(field), |values| values[position]));
        }
        bytes
    }
}

fn default(field: &Value) -> u64 {
    let value = &field["default"];
    let float = || value.as_f64().or_else(|| text(value).parse().ok()).unwrap_or(f64::NAN);
    match text(&field["type"]) {
        "bool" => u64::from(*value == true),
        "int32" => value.as_i64().unwrap_or_default() as u64,
        "float32" => (float() as f32).to_bits().into(),
        "float64" => float().to_bits(),
        _ => number(value),
    }
}

fn store(bytes: &mut [u8], field: &Value, raw: u64) {
    let (offset, size) = (4 + number(&field["offset"]) as usize, number(&field["size"]) as usize);
    bytes[offset..offset + size].copy_from_slice(&raw.to_le_bytes()[..size]);
}

/// Changed copies of a sample's bytes, and what a reader must say of each.
fn variations(model: &Value, sample: &Sample<'_>) -> Vec<(Vec<u8>, &'static str)> {
    let good = sample.bytes();
    let damaged =
        [&good[..3], &good[..good.len() - 1], &[&good[..], &[0]].concat(), &[&[1, 0, 0, 0], &good[4..]].concat()];
    let mut variations: Vec<_> = damaged.iter().map(|bytes| (bytes.to_vec(), "refused")).collect();
    for field in list(&sample.param["fields"]) {
        let members = members(model, field);
        let change = match text(&field["type"]) {
            "bool" => Some((2, "refused")),
            "enum" | "dtype" => (0..).find(|raw| !members.contains(raw)).map(|raw| (raw, "refused")),
            "bits" => (0..32).map(|bit| 1 << bit).find(|raw| !members.contains(raw)).map(|raw| (raw, "refused")),
            "float32" => Some((7.25f32.to_bits().into(), "differs")),
            _ => Some((default(field) ^ 1 << (8 * number(&field["size"]) - 2), "differs")),
        };
        variations.extend(change.map(|(raw, answer)| {
            let mut bytes = good.clone();
            store(&mut bytes, field, raw);
            (bytes, answer)
        }));
    }
    variations
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Writes the samples as source code, so that each language builds them from typed values.
fn write_samples(project: &Project, samples: &[Sample<'_>]) -> Result<()> {
    let rust_source = fs::read_to_string(project.path("params.rs"))?;
    let structs = rust_structs(&rust_source);
    let (mut cpp, mut python, mut rust) = (String::new(), String::from("["), String::from("vec!["));
    for Sample { index, param, values } in samples {
        let (name, rust_fields) = structs.get(*index).context("the Rust module lacks a struct")?;
        let (mut in_cpp, mut in_python, mut in_rust) = (Vec::new(), Vec::new(), Vec::new());
        for ((field, raw), (id, ty)) in list(&param["fields"]).iter().zip(values.iter().flatten()).zip(rust_fields) {
            let single = f32::from_bits(*raw as u32);
            let [cpp, python, rust] = match text(&field["type"]) {
                "bool" => [(); 3].map(|()| (*raw == 1).to_string()),
                "int32" => [(); 3].map(|()| (*raw as i32).to_string()),
                "float64" => [(); 3].map(|()| format!("{:?}", f64::from_bits(*raw))),
                "float32" => [format!("{single:?}f"), format!("{:?}", f64::from(single)), format!("{single:?}")],
                "uint32" | "uint64" => [format!("{raw}u"), raw.to_string(), raw.to_string()],
                _ => {
                    [format!("Number{{{raw}u}}"), raw.to_string(), format!("params::{ty}::from_value({raw}).unwrap()")]
                }
            };
            in_cpp.push(cpp);
            in_python.push(python);
            in_rust.push(format!("{id}: {rust}"));
        }
        let built = if values.is_some() { format!(" {{ {} }}", in_rust.join(", ")) } else { "::default()".into() };
        writeln!(cpp, "samples.emplace_back(Nth<{index}>{{{}}});", in_cpp.join(", "))?;
        writeln!(python, "{}[{}, [{}]]", if python == "[" { "" } else { "," }, param["tag"], in_python.join(", "))?;
        writeln!(rust, "params::AnyParam::{name}(params::{name}{built}),")?;
    }
    fs::write(project.path("samples.inc"), cpp)?;
    fs::write(project.path("samples.json"), python + "]")?;
    Ok(fs::write(project.path("samples.rs"), rust + "]")?)
}

/// Each param's struct with its fields and their types, as Rust spells them.
fn rust_structs(source: &str) -> Vec<(&str, Vec<(&str, &str)>)> {
    let declarations = source.split("\npub struct ").skip(1).filter_map(|rest| {
        let (name, body) = rest.split_once('\n')?;
        let fields = body.lines().take_while(|line| *line != "}");
        let fields = fields.filter_map(|line| line.strip_prefix("    pub ")?.strip_suffix(',')?.split_once(": "));
        Some((name.strip_suffix(" {")?, fields.collect()))
    });
    declarations.collect()
}

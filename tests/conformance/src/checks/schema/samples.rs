//! Schemas, with documents that their generated readers must take or refuse.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{generate, packages, python, releases, script};
use crate::tools::{self, repository};

type Load = fn() -> Result<Sample>;

pub(super) const ALL: [(&str, Load); 8] = [
    ("torch", torch),
    ("example", example),
    ("awkward", awkward),
    ("numbers", numbers),
    ("pydantic", || from_library(fixture("pydantic_models.py"), "pydantic", 20)),
    ("msgspec", || from_library(fixture("msgspec_models.py"), "msgspec", 20)),
    ("patterns", || from_library(fixture("pattern_models.py"), "pydantic", 20)),
    ("mcp", mcp),
];

pub(super) struct Sample {
    pub(super) schema: PathBuf,
    /// The type of a whole document.
    pub(super) root: String,
    /// Each document, and what a reader writes back: `null` if it must refuse it.
    pub(super) documents: Vec<(Value, Value)>,
}

impl Sample {
    /// Adds a copy of the first document for each JSON pointer, with the value there replaced.
    fn damaged(mut self, edits: Value) -> Result<Self> {
        for (pointer, wrong) in edits.as_object().into_iter().flatten() {
            let mut document = self.documents[0].0.clone();
            *document.pointer_mut(pointer).with_context(|| format!("the sample has no {pointer}"))? = wrong.clone();
            self.documents.push((document, Value::Null));
        }
        Ok(self)
    }
}

fn fixture(name: &str) -> PathBuf {
    repository().join("tests/cases/schema-types").join(name)
}

fn read_json(path: &Path) -> Result<Value> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

/// The documents are `models/model.json` from archives that this release wrote.
fn torch() -> Result<Sample> {
    let unchanged = |path: &PathBuf| read_json(path).map(|document| (document.clone(), document));
    let documents = tools::files(&fixture("torch"), "json")?.iter().map(unchanged).collect::<Result<_>>()?;
    Sample { schema: releases::schema_of("2.13.0")?, root: "ExportedProgram".to_owned(), documents }.damaged(json!({
        "/schema_version": { "major": 8 },
        "/schema_version/major": "8",
        "/schema_version/minor": 1.5,
        "/graph_module/graph/nodes": {},
        "/graph_module/graph/nodes/0/target": null,
        "/graph_module/graph/nodes/0/inputs/0/kind": 99,
        "/graph_module/graph/nodes/0/inputs/0/arg": { "as_float": "infinity" },
        "/graph_module/graph/nodes/0/inputs/1/arg": { "as_int": 1, "as_bool": true },
        "/graph_module/graph/inputs/0": {},
        "/graph_module/graph/outputs/0": { "as_nothing": 1 },
        "/graph_module/graph/outputs/1": "as_none",
        "/graph_module/graph/inputs/0/as_tensor": ["x"],
    }))
}

/// Floats that a parser which rounds twice would read wrongly, and the integers at the edge of 64 bits.
fn numbers() -> Result<Sample> {
    let floats = (1..2000).map(|step| f64::from(step).sqrt() * 10_f64.powi(step % 600 - 300));
    let document = json!({ "floats": Vec::from_iter(floats), "most": i64::MAX, "least": i64::MIN });
    let sample = Sample {
        schema: fixture("numbers_schema.py"),
        root: "Numbers".to_owned(),
        documents: vec![(document.clone(), document)],
    };
    sample.damaged(json!({ "/most": 1_u64 << 63, "/least": -1e19 }))
}

fn example() -> Result<Sample> {
    let sample = with_defaults(repository().join("schemas/schema/graph.py"), "SavedGraph", "example.json")?;
    sample.damaged(json!({ "/version": [1], "/graph/tensors/1/data": "not base64", "/graph/tensors/0/dtype": "0" }))
}

fn awkward() -> Result<Sample> {
    with_defaults(fixture("awkward.py"), "Document", "awkward.json")?.damaged(json!({
        "/floats/0": true,
        "/shapes/1": 1,
        "/exprs/3/new/pair": [{ "int": 1 }],
        "/exprs/4": { "none": null },
        "/link": { "head": null },
        "/by_int": { "one": "a" },
        "/by_level": { "7": true },
        "/by_color/red": 2,
        "/by_flag": { "True": null },
    }))
}

/// `mcp/types.py`, and after it a `Document` that has a key for each of its models.
fn mcp() -> Result<Sample> {
    let mut text = fs::read_to_string(tools::wheel("mcp", "1.10.0", &[])?.join("mcp/types.py"))?;
    let names = text.lines().filter_map(|line| Some(line.strip_prefix("class ")?.split_once('(')?.0));
    let is_generic = |name: &&str| ["Request", "PaginatedRequest", "Notification"].contains(name);
    let keys: String = names.filter(|name| !is_generic(name)).map(|name| format!("    a{name}: {name}\n")).collect();
    text += &format!("\nfrom typing_extensions import TypedDict\nclass Document(TypedDict, total=False):\n{keys}");
    let name = format!("mcp-documents-{}", &lockstep_core::sha256_hex(&text)[..8]);
    let folder = tools::cached(&name, |folder| Ok(fs::write(folder.join("mcp_types.py"), &text)?))?;
    from_library(folder.join("mcp_types.py"), "pydantic", 3)
}

/// Documents that `library` wrote, `count` for each key of the schema's `Document`, and edits that it takes or refuses.
fn from_library(schema: PathBuf, library: &str, count: usize) -> Result<Sample> {
    let mut python = Command::new(packages::environment()?.0);
    python.arg("-B").arg(script("documents.py")).arg(&schema).arg(library).arg(count.to_string());
    let documents = tools::run(&mut python)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    Ok(Sample { schema, root: "Document".to_owned(), documents })
}

/// A document that leaves its outermost defaults out. CPython says what they are, and checks the lock on the way.
fn with_defaults(schema: PathBuf, root: &str, document: &str) -> Result<Sample> {
    let lock = tempfile::NamedTempFile::new()?;
    fs::write(&lock, generate(&schema, &["lock"])?)?;
    let mut observe = Command::new(python()?);
    let defaults = tools::run(observe.arg("-B").arg(script("observe.py")).arg(&schema).arg(lock.path()))?;
    let (document, mut whole) =
        (read_json(&fixture(document))?, serde_json::from_str::<Value>(&defaults)?[root].take());
    document.as_object().into_iter().flatten().for_each(|(key, value)| whole[key] = value.clone());
    Ok(Sample { schema, root: root.to_owned(), documents: vec![(document, whole)] })
}

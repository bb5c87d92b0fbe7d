//! Generated types describe what the libraries write: for small cases, and for real packages.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::samples::Sample;
use super::{Suite, generate, readers};
use crate::tools::{self, repository};

/// A package, its version, the file of its models, and the stored forms that it needs stated.
type Package = (&'static str, &'static str, &'static str, &'static [&'static str]);

const PACKAGES: &[Package] = &[
    ("mcp", "1.26.0", "mcp/shared/auth.py", &[]),
    ("ollama", "0.6.2", "ollama/_types.py", &["Image=str", "ChatRequest=declared", "CreateRequest=Dict[str, Any]"]),
    ("a2a-sdk", "0.3.26", "a2a/types.py", &[]),
    ("marimo", "0.20.0", "marimo/_messaging/notification.py", &[]),
    ("docling-core", "2.50.0", "docling_core/types/doc/document.py", &["PIL.Image.Image=Any"]),
];

type Reader = fn(&Sample) -> Result<String>;

pub(super) fn run(suite: &Suite<'_>) {
    let readers: [(&str, Reader); 4] = [
        ("json-schema", readers::json_schema),
        ("rust", readers::rust),
        ("typescript", readers::typescript),
        ("cpp", |sample| readers::cpp(sample, "g++")),
    ];
    for (target, reader) in &readers[..if suite.full { 4 } else { 2 }] {
        suite.check(&format!("schema/written-{target}"), || cases(target, *reader));
    }
    for package in &PACKAGES[..if suite.full { PACKAGES.len() } else { 2 }] {
        suite.check(&format!("schema/generate-{}", package.0), || real(package));
    }
}

/// A comment in each case gives a document that its library wrote, and another may say how it is written back.
fn cases(target: &str, reader: Reader) -> Result<String> {
    let (mut read, mut refused) = (0, 0);
    for schema in tools::files(&repository().join("tests/cases/written"), "py")? {
        if let Err(error) = generate(&schema, &[target]) {
            let text = format!("{error:#}");
            ensure!(text.contains("error[not-known]") || text.contains("error[unsupported-"), "{text}");
            refused += 1;
            continue;
        }
        let text = fs::read_to_string(&schema)?;
        let written =
            text.lines().find_map(|line| line.strip_prefix("# The library writes: ")).context("no document")?;
        let document: serde_json::Value = serde_json::from_str(written)?;
        let written_back = text.lines().find_map(|line| line.strip_prefix("# Generated types write: "));
        let written_back = serde_json::from_str(written_back.unwrap_or(written))?;
        let sample = Sample { schema, root: "Doc".to_owned(), documents: vec![(document, written_back)] };
        reader(&sample).with_context(|| sample.schema.display().to_string())?;
        read += 1;
    }
    ensure!(read > 3 * refused, "{refused} cases are refused, and only {read} are read");
    Ok(format!("{read} cases give types that read what their library wrote, and {refused} are refused"))
}

fn real((name, version, path, forms): &Package) -> Result<String> {
    let schema = tools::wheel(name, version, &[])?.join(Path::new(path));
    let stated = Vec::from_iter(forms.iter().flat_map(|form| ["--stored-form", form]));
    let mut lines = 0;
    for target in ["typescript", "json-schema", "rust"] {
        lines += generate(&schema, &[&[target][..], &stated].concat())?.lines().count();
    }
    Ok(format!("{lines} lines of TypeScript, JSON Schema and Rust, with {} stated forms", forms.len()))
}

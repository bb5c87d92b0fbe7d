//! The model guard's verdicts: against the real libraries, on published releases, and on a project's history.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::packages::items;
use super::{Suite, script, seeded};
use crate::tools::{self, repository};

const LIBRARIES: [&str; 6] = [
    "attrs==26.1.0",
    "cattrs==26.2.1",
    "dataclasses-json==0.6.7",
    "mashumaro==3.23",
    "msgspec==0.23.0",
    "pydantic==2.14.4",
];
const REPLAYED_COMMITS: &str = "200";

/// Two releases of a package.
struct Releases {
    package: &'static str,
    versions: [&'static str; 2],
    path: &'static str,
    data: &'static str,
    /// The rule and the subject of a break that must be found. Without one, only unproven changes may fail.
    real_break: Option<[&'static str; 2]>,
}

const fn compatible(package: &'static str, versions: [&'static str; 2], path: &'static str) -> Releases {
    Releases { package, versions, path, data: "accepted", real_break: None }
}

impl Releases {
    const fn written(self) -> Releases {
        Releases { data: "written", ..self }
    }

    const fn but(self, rule: &'static str, subject: &'static str) -> Releases {
        Releases { real_break: Some([rule, subject]), ..self }
    }
}

/// The first four are small enough for CI.
const RELEASES: &[Releases] = &[
    compatible("mcp", ["1.22.0", "1.23.0"], "mcp/types.py"),
    compatible("mcp", ["1.15.0", "1.19.0"], "mcp/types.py").but("field-type-changed", "Icon.sizes"),
    compatible("a2a-sdk", ["0.2.15", "0.2.16"], "a2a/types.py"),
    compatible("docling-core", ["2.70.2", "2.71.0"], DOCLING).but("unproven", "DoclingDocument"),
    compatible("mcp", ["1.9.0", "1.9.4"], "mcp/types.py"),
    compatible("mcp", ["1.9.4", "1.10.0"], "mcp/types.py"),
    compatible("mcp", ["1.12.0", "1.13.0"], "mcp/types.py"),
    compatible("mcp", ["1.13.0", "1.14.0"], "mcp/types.py"),
    compatible("a2a-sdk", ["0.2.13", "0.2.15"], "a2a/types.py").written(),
    compatible("a2a-sdk", ["0.2.5", "0.2.8"], "a2a/types.py").but("field-type-changed", "CancelTaskRequest.id"),
    compatible("docling-core", ["2.40.0", "2.50.0"], DOCLING).written(),
    compatible("docling-core", ["2.19.0", "2.30.0"], DOCLING).but("required-field-added", "KeyValueItem.graph"),
    compatible("peft", ["0.13.2", "0.14.0"], "peft"),
    compatible("mlflow-skinny", ["2.22.0", "3.1.0"], "mlflow/entities").but("field-removed", "TraceInfo.request_id"),
    compatible("vllm", ["0.8.5", "0.9.2"], "vllm/v1/engine/__init__.py")
        .but("field-moved", "EngineCoreRequest.eos_token_id"),
];
const DOCLING: &str = "docling_core/types/doc";

pub(super) fn run(suite: &Suite<'_>, history: &[String]) {
    suite.check("schema/random-models", || seeded(&python()?, "random_models.py", if suite.full { 3000 } else { 300 }));
    suite
        .check("schema/witnesses", || run_script("load_witnesses.py", &[repository().join("tests/cases/model-edits")]));
    suite.check("schema/options", || run_script("flip_options.py", &[repository().join("docs/models.md")]));
    for releases in &RELEASES[..if suite.full { RELEASES.len() } else { 4 }] {
        suite.check(&format!("schema/releases-{}-{}", releases.package, releases.versions[1]), || changes(releases));
    }
    if let [folder, paths @ ..] = history {
        let arguments = [folder, REPLAYED_COMMITS].into_iter().chain(paths.iter().map(String::as_str));
        suite.check("schema/replay", || run_script("replay.py", &Vec::from_iter(arguments.clone().map(PathBuf::from))));
    }
}

fn python() -> Result<PathBuf> {
    tools::virtualenv("3.12", &LIBRARIES)
}

fn run_script(name: &str, arguments: &[PathBuf]) -> Result<String> {
    let mut command = Command::new(python()?);
    command.arg("-B").arg(script(name)).arg(tools::lockstep().get_program()).args(arguments);
    Ok(tools::run(&mut command)?.trim().to_owned())
}

fn changes(releases: &Releases) -> Result<String> {
    let [old, new] = releases.versions.map(|version| {
        tools::wheel(releases.package, version, &["--platform", "manylinux1_x86_64"]).map(|it| it.join(releases.path))
    });
    let mut check = tools::lockstep();
    check.args(["check-schema", "--format", "json", "--data", releases.data]).arg(new?).arg("--against").arg(old?);
    let report: Value = serde_json::from_slice(&check.output()?.stdout).context("the check printed no report")?;
    let findings = items(&report["findings"]);
    let failing =
        Vec::from_iter(findings.iter().filter(|found| found["bump"] == "major" || found["bump"] == "refused"));
    let proven = failing.iter().filter(|found| found["rule"] != "unproven").count();
    match releases.real_break {
        Some([rule, subject]) => {
            let is_about =
                |found: &Value| found["message"].as_str().is_some_and(|it| it.contains(&format!("`{subject}`")));
            ensure!(failing.iter().any(|found| found["rule"] == rule && is_about(found)), "no {rule} at {subject}");
        }
        None => ensure!(!findings.is_empty() && proven == 0, "expected changes and no proven break, got {failing:#?}"),
    }
    Ok(format!("{} findings: {proven} proven breaks, and {} unproven", findings.len(), failing.len() - proven))
}

//! The reader of serde types: against the real crates, on published releases, and beside schemars and Python twins.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Suite;
use crate::tools::{self, published_crate, repository};

/// The crates that derive `JsonSchema`, with the features that make them.
const WITH_SCHEMARS: [[&str; 3]; 3] = [
    ["rmcp", "3.17.0", RMCP_FEATURES],
    ["cargo-util-schemas", "0.14.1", "unstable-schema"],
    ["tauri-utils", "2.8.1", "schema"],
];
const RMCP_FEATURES: &str = "schemars,chrono,base64,server";

/// A crate with its features, and the wheel with its twins in a module.
const TWINS: [[&str; 6]; 2] = [
    ["rmcp", "3.17.0", RMCP_FEATURES, "mcp-types", "2.4.1", "mcp_types._types"],
    ["async-openai", "0.43.0", "chat-completion-types", "openai", "3.76.1", "openai.types.chat"],
];

/// The release that reads what rustdoc 1.95 writes.
const RUSTDOC_TYPES: &str = "0.57.4";

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("serde/random-edits", || {
        let (count, folder) = (if suite.full { "200" } else { "16" }, tools::cache().join("serde-oracle"));
        tools::run(script("random_serde.py", &[])?.arg(count).arg(folder))
    });
    suite.check("serde/releases", releases);
    suite.check("serde/rustdoc", rustdoc);
    if !suite.full {
        return;
    }
    let copies = tools::cache().join("serde-crates");
    for [package, version, features] in WITH_SCHEMARS {
        suite.check(&format!("serde/schemars-{package}"), || {
            let mut compare = script("compare_schemars.py", &[])?;
            tools::run(compare.arg(published_crate(package, version)?).arg(features).arg(&copies))
        });
    }
    for [package, version, features, wheel, wheel_version, module] in TWINS {
        suite.check(&format!("serde/twins-{package}"), || {
            let mut confirm = script("confirm_twins.py", &[&format!("{wheel}=={wheel_version}")])?;
            tools::run(confirm.arg(published_crate(package, version)?).arg(features).arg(&copies).arg(module))
        });
    }
}

fn python(more: &[&str]) -> Result<PathBuf> {
    tools::virtualenv(
        "3.12",
        &[&["mypy==2.5.0", "pydantic==2.14.4", "attrs==26.1.0", "msgspec==0.23.0"], more].concat(),
    )
}

fn script(name: &str, packages: &[&str]) -> Result<Command> {
    let mut command = Command::new(python(packages)?);
    command.arg("-B").arg(repository().join("tests/conformance/scripts/serde").join(name));
    command.arg(tools::lockstep().get_program());
    Ok(command)
}

fn releases() -> Result<String> {
    let table = fs::read_to_string(repository().join("tests/cases/serde-releases.tsv"))?;
    for row in table.lines().skip(1) {
        let [package, old, new, root, encoding, backward, forward, mention, _] = Vec::from_iter(row.split('\t'))[..]
        else {
            anyhow::bail!("this row has not nine columns: {row}")
        };
        for (direction, verdict) in [("backward", backward), ("forward", forward)] {
            let mut check = tools::lockstep();
            check
                .arg("check-schema")
                .arg(published_crate(package, new)?)
                .arg("--against")
                .arg(published_crate(package, old)?);
            check.args(["--only", root, "--encoding", encoding, "--compatibility", direction, "--format", "json"]);
            let output = check.output()?;
            let report: Value = serde_json::from_slice(&output.stdout)?;
            let findings = report["findings"].as_array().context("the check printed no findings")?.iter();
            let mut failing = findings.filter(|found| found["bump"] == "major" || found["bump"] == "refused");
            let holds = match verdict {
                "ok" => output.status.success() && failing.next().is_none(),
                _ => failing.any(|found| found["message"].as_str().is_some_and(|it| it.contains(mention))),
            };
            ensure!(holds, "{package} {new} is not {verdict} {direction}: {report:#}");
        }
    }
    Ok(format!("{} pairs of releases have their verdicts in both directions", table.lines().count() - 1))
}

/// Models from rustdoc-types read what rustdoc writes about one of our crates.
fn rustdoc() -> Result<String> {
    let folder = tempfile::tempdir()?;
    let mut generate = tools::lockstep();
    generate.arg("schema").arg(published_crate("rustdoc-types", RUSTDOC_TYPES)?).args(["-t", "pydantic"]);
    fs::write(folder.path().join("models.py"), tools::run(&mut generate)?)?;
    let mut document = Command::new("rustdoc");
    document.env("RUSTC_BOOTSTRAP", "1").args(["-Zunstable-options", "--output-format=json", "--edition=2024"]);
    document.args(["--crate-name=documented", "--document-private-items", "-o"]).arg(folder.path());
    tools::run(document.arg(repository().join("crates/core/src/budget.rs")))?;
    let python = |arguments: &[&str]| tools::run(Command::new(python(&[])?).args(arguments).current_dir(&folder));
    python(&["-m", "mypy", "--strict", "models.py"])?;
    let read = "import json, models; text = open('documented.json').read(); it = models.Crate.model_validate_json(text)
assert json.loads(it.model_dump_json()) == json.loads(text); print(len(it.index), end='')";
    Ok(format!("the models pass mypy --strict, and write back all {} items of a crate", python(&["-c", read])?))
}

//! Stubs of whole packages, as mypy and stubtest judge them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Suite, python, script};
use crate::tools;

/// Each is a requirement, and the package that it installs.
type Set = &'static [(&'static str, &'static str)];

/// The packages whose scores CI holds.
const FIRST: Set = &[
    ("rich==14.1.0", "rich"),
    ("click==8.2.1", "click"),
    ("httpx==0.28.1", "httpx"),
    ("packaging==25.0", "packaging"),
    ("attrs==25.3.0", "attr"),
];
/// Others, with and without annotations.
const OTHERS: Set = &[
    ("Jinja2==3.1.6", "jinja2"),
    ("requests==2.32.4", "requests"),
    ("urllib3==2.5.0", "urllib3"),
    ("Werkzeug==3.1.3", "werkzeug"),
    ("anyio==4.9.0", "anyio"),
    ("tomlkit==0.13.3", "tomlkit"),
    ("python-dateutil==2.9.0.post0", "dateutil"),
    ("Markdown==3.8.2", "markdown"),
    ("PyYAML==6.0.2", "yaml"),
    ("pyparsing==3.2.3", "pyparsing"),
];

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("stubs/scores", || {
        let ours = Score::of(FIRST, lockstep)?;
        let is_good = ours.mypy <= 25 && ours.stubtest <= 130 && ours.missing <= 5 && ours.typed > 5541;
        ensure!(is_good && ours.undefined == 0, "{ours}");
        Ok(ours.to_string())
    });
    suite.check("stubs/torch", || torch(if suite.full { "2.9.1" } else { "2.7.1" }));
    if suite.full {
        for (name, set) in [("first", FIRST), ("others", OTHERS)] {
            suite.check(&format!("stubs/peers-{name}"), || beside_peers(set));
        }
    }
}

fn beside_peers(set: Set) -> Result<String> {
    let (ours, peers) = (Score::of(set, lockstep)?, [Score::of(set, stubgen)?, Score::of(set, pyrefly)?]);
    let report = format!("\n  lockstep: {ours}\n  stubgen:  {}\n  pyrefly:  {}", peers[0], peers[1]);
    let leads = |peer: &Score| {
        ours.mypy < peer.mypy
            && ours.stubtest < peer.stubtest
            && ours.missing <= peer.missing
            && ours.typed > peer.typed
    };
    ensure!(ours.undefined == 0 && peers.iter().all(leads), "{report}");
    Ok(report)
}

fn torch(release: &str) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let mut generate = lockstep(&tools::torch(release)?.join("torch"), folder.path())?;
    tools::run(&mut generate)?;
    Ok(format!(
        "all {} stubs of torch {release} parse",
        tools::run(script("parse_stubs.py")?.arg(folder.path()))?.trim()
    ))
}

/// Makes the command that writes a package's stubs into a folder.
pub(super) type Generator = fn(&Path, &Path) -> Result<Command>;

pub(super) fn lockstep(package: &Path, output: &Path) -> Result<Command> {
    let mut command = tools::lockstep();
    command.arg("stubs").arg(package).arg("-o").arg(output);
    Ok(command)
}

pub(crate) fn stubgen(package: &Path, output: &Path) -> Result<Command> {
    let mut command = Command::new(Path::new(python()?.get_program()).with_file_name("stubgen"));
    command.args(["--parse-only", "--ignore-errors", "--quiet"]).arg(package).arg("-o").arg(output);
    Ok(command)
}

pub(super) fn pyrefly(package: &Path, output: &Path) -> Result<Command> {
    let mut command = Command::new(tools::virtualenv("3.12", &["pyrefly==1.5.3"])?.with_file_name("pyrefly"));
    let name = package.file_name().unwrap_or_default();
    command.arg("stubgen").arg(name).arg("-o").arg(output.join(name)).current_dir(package.with_file_name(""));
    Ok(command)
}

/// The packages with their dependencies, and without the stubs that some of them ship.
fn installed(set: Set) -> Result<PathBuf> {
    let requirements: Vec<&str> = set.iter().map(|(requirement, _)| *requirement).collect();
    tools::cached(&format!("packages-{}", &lockstep_core::sha256_hex(requirements.join(" "))[..8]), |folder| {
        tools::run(
            python()?
                .args(["-m", "pip", "install", "--quiet", "--no-compile", "--target"])
                .arg(folder)
                .args(&requirements),
        )?;
        for (_, package) in set {
            tools::files(&folder.join(package), "pyi")?.into_iter().try_for_each(fs::remove_file)?;
        }
        Ok(())
    })
}

#[derive(Default)]
struct Score {
    mypy: u64,
    undefined: usize,
    stubtest: u64,
    missing: u64,
    typed: u64,
}

impl Score {
    fn of(set: Set, generator: Generator) -> Result<Score> {
        let (runtime, mut sum) = (installed(set)?, Score::default());
        for (_, package) in set {
            let folder = tempfile::tempdir()?;
            tools::run(&mut generator(&runtime.join(package), folder.path())?)?;
            let mut score = script("score_stubs.py")?;
            let printed =
                tools::run(score.arg(&runtime).arg(folder.path()).args([package, "--details"]).arg(folder.path()))?;
            let scores: Value = serde_json::from_str(&printed)?;
            let count = |key: &str| scores[key].as_u64().with_context(|| format!("{package} has no {key}"));
            sum.mypy += count("mypy_errors")? + count("syntax_errors")?;
            sum.stubtest += count("stubtest_errors")?;
            sum.missing += count("missing_public")?;
            sum.typed += count("typed_slots")?;
            // With a dot, it is the source that asks another library for something that is not there.
            let is_undefined = |line: &&str| {
                line.ends_with("[name-defined]") && line.split('"').nth(1).is_some_and(|name| !name.contains('.'))
            };
            sum.undefined += fs::read_to_string(folder.path().join(format!("{package}.mypy.txt")))?
                .lines()
                .filter(is_undefined)
                .count();
        }
        Ok(sum)
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Score { mypy, undefined, stubtest, missing, typed } = self;
        write!(f, "{mypy} mypy errors ({undefined} undefined names), {stubtest} stubtest errors, ")?;
        write!(f, "{missing} public names missing, {typed} typed slots")
    }
}

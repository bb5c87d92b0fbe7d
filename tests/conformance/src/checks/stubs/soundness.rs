//! Whether inferred types reject correct programs, judged by typeshed's stubs and by the values that tests really use.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::packages::{Generator, lockstep, pyrefly, stubgen};
use super::{Suite, python, script};
use crate::tools;

/// A package without annotations, the requirement that installs it, and that of its stubs in typeshed.
type Covered = (&'static str, &'static str, &'static str);

const FIRST: [Covered; 4] = [
    ("networkx", "networkx==3.4.2", "types-networkx==3.4.2.20241227"),
    ("paramiko", "paramiko==3.5.0", "types-paramiko==3.5.0.20240928"),
    ("psutil", "psutil==6.1.0", "types-psutil==6.1.0.20241221"),
    ("docker", "docker==7.1.0", "types-docker==7.1.0.20241229"),
];
const OTHERS: [Covered; 26] = [
    ("bleach", "bleach==6.2.0", "types-bleach==6.2.0.20241123"),
    ("boltons", "boltons==24.1.0", "types-boltons==24.1.0.20241221"),
    ("cachetools", "cachetools==5.5.0", "types-cachetools==5.5.0.20240820"),
    ("croniter", "croniter==5.0.1", "types-croniter==5.0.1.20250322"),
    ("dateutil", "python-dateutil==2.9.0.post0", "types-python-dateutil==2.9.0.20241206"),
    ("docutils", "docutils==0.21.2", "types-docutils==0.21.0.20241128"),
    ("html5lib", "html5lib==1.1", "types-html5lib==1.1.11.20241018"),
    ("httplib2", "httplib2==0.22.0", "types-httplib2==0.22.0.20241221"),
    ("hvac", "hvac==2.3.0", "types-hvac==2.3.0.20240621"),
    ("jose", "python-jose==3.3.0", "types-python-jose==3.3.4.20240106"),
    ("ldap3", "ldap3==2.9.1", "types-ldap3==2.9.13.20240205"),
    ("netaddr", "netaddr==1.3.0", "types-netaddr==1.3.0.20240530"),
    ("oauthlib", "oauthlib==3.2.2", "types-oauthlib==3.2.0.20240806"),
    ("openpyxl", "openpyxl==3.1.5", "types-openpyxl==3.1.5.20241225"),
    ("passlib", "passlib==1.7.4", "types-passlib==1.7.7.20241221"),
    ("pexpect", "pexpect==4.9.0", "types-pexpect==4.9.0.20241208"),
    ("pyasn1", "pyasn1==0.6.1", "types-pyasn1==0.6.0.20240913"),
    ("pygments", "Pygments==2.18.0", "types-Pygments==2.18.0.20240506"),
    ("pymysql", "PyMySQL==1.1.1", "types-PyMySQL==1.1.0.20241103"),
    ("pytz", "pytz==2024.2", "types-pytz==2024.2.0.20241221"),
    ("reportlab", "reportlab==4.2.5", "types-reportlab==4.2.5.20241221"),
    ("requests", "requests==2.32.3", "types-requests==2.32.0.20250602"),
    ("serial", "pyserial==3.5", "types-pyserial==3.5.0.20241221"),
    ("simplejson", "simplejson==3.19.3", "types-simplejson==3.19.0.20241221"),
    ("tqdm", "tqdm==4.67.1", "types-tqdm==4.67.0.20241221"),
    ("yaml", "PyYAML==6.0.2", "types-PyYAML==6.0.12.20241230"),
];
/// Packages whose source distributions hold their tests, with their versions.
const TRACED: [(&str, &str); 3] = [("boltons", "24.1.0"), ("oauthlib", "3.2.2"), ("pyasn1", "0.6.1")];
const PEERS: [(&str, Generator); 2] = [("stubgen", stubgen), ("pyrefly", pyrefly)];

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("stubs/typeshed", || {
        let ours = beside_typeshed(if suite.full { &FIRST } else { &FIRST[1..] }, lockstep)?;
        ensure!(ours.narrow <= 7, "{ours}");
        Ok(ours.to_string())
    });
    if suite.full {
        suite.check("stubs/typeshed-peers-first", || typeshed_peers(&FIRST));
        suite.check("stubs/typeshed-peers-others", || typeshed_peers(&OTHERS));
        suite.check("stubs/docstrings", docstrings);
        suite.check("stubs/traced", traced);
    }
}

#[derive(Default)]
struct Slots {
    typed: u64,
    narrow: u64,
}

impl std::fmt::Display for Slots {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} typed slots, {} of them narrower than typeshed's", self.typed, self.narrow)
    }
}

/// Two counts from the JSON on the last line that `command` prints.
fn counts(command: &mut Command, keys: [&str; 2]) -> Result<[u64; 2]> {
    let printed: Value = serde_json::from_str(tools::run(command)?.lines().last().unwrap_or_default())?;
    let [first, second] = keys.map(|key| printed[key].as_u64().with_context(|| format!("there is no {key}")));
    Ok([first?, second?])
}

fn beside_typeshed(packages: &[Covered], generator: Generator) -> Result<Slots> {
    let mut sum = Slots::default();
    for (package, requirement, types) in packages {
        let installed = tools::cached(&format!("typeshed-{package}"), |folder| {
            let install = ["-m", "pip", "install", "--quiet", "--no-compile", "--no-deps", "--target"];
            tools::run(python()?.args(install).arg(folder).args([requirement, types])).map(drop)
        })?;
        let stubs = tempfile::tempdir()?;
        tools::run(&mut generator(&installed.join(package), stubs.path())?)?;
        let mut compare = script("compare_typeshed.py")?;
        compare.arg(stubs.path().join(package)).arg(installed.join(format!("{package}-stubs")));
        let [typed, narrow] = counts(&mut compare, ["typed", "narrow"])?;
        sum = Slots { typed: sum.typed + typed, narrow: sum.narrow + narrow };
    }
    Ok(sum)
}

fn typeshed_peers(packages: &[Covered]) -> Result<String> {
    let ours = beside_typeshed(packages, lockstep)?;
    let (stubgen, pyrefly) = (beside_typeshed(packages, stubgen)?, beside_typeshed(packages, pyrefly)?);
    let report = format!("\n  lockstep: {ours}\n  stubgen:  {stubgen}\n  pyrefly:  {pyrefly}");
    ensure!(10 * ours.narrow <= stubgen.narrow && ours.typed > stubgen.typed, "{report}");
    Ok(report)
}

fn docstrings() -> Result<String> {
    let with_docstrings: Generator = |package, output| {
        let mut command = lockstep(package, output)?;
        command.arg("--docstring-types");
        Ok(command)
    };
    let mut report = String::new();
    for package in FIRST[..2].chunks(1) {
        let (without, with) = (beside_typeshed(package, lockstep)?, beside_typeshed(package, with_docstrings)?);
        report += &format!("\n  {}: {} typed slots without docstrings; with them {with}", package[0].0, without.typed);
        ensure!(with.typed >= without.typed + 300, "{report}");
    }
    Ok(report)
}

/// The folder of a source distribution, with the `trace.json` of a run of its tests.
fn trace(package: &str, version: &str) -> Result<PathBuf> {
    let name = format!("{package}-{version}");
    let folder = tools::cached(&format!("traced-{name}"), |folder| {
        let python =
            tools::virtualenv("3.12", &["pytest==8.4.2", "blinker==1.9.0", "PyJWT==2.15.1", "cryptography==51.0.1"])?;
        let run = |arguments: &[&str]| tools::run(Command::new(&python).args(arguments).current_dir(folder));
        let requirement = format!("{package}=={version}");
        run(&["-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", package, &requirement])?;
        run(&["-m", "tarfile", "--extract", &format!("{name}.tar.gz")])?;
        let (mut tracer, script) =
            (Command::new(&python), tools::repository().join("tests/conformance/scripts/stubs/trace_values.py"));
        tracer.arg(script).args([package, "trace.json", "tests"]);
        tools::run(tracer.env("PYTHONPATH", folder.join(&name)).current_dir(folder.join(&name))).map(drop)
    })?;
    Ok(folder.join(name))
}

/// How many types the tests exercise, and how many of those do not fit some value.
fn misfits(generator: Generator) -> Result<[u64; 2]> {
    let mut sum = [0, 0];
    for (package, version) in TRACED {
        let (source, stubs) = (trace(package, version)?, tempfile::tempdir()?);
        tools::run(&mut generator(&source.join(package), stubs.path())?)?;
        let mut judge = script("judge_values.py")?;
        judge.args([stubs.path(), Path::new(package), &source.join("trace.json")]);
        let [exercised, wrong] = counts(&mut judge, ["exercised", "wrong"])?;
        sum = [sum[0] + exercised, sum[1] + wrong];
    }
    Ok(sum)
}

fn traced() -> Result<String> {
    let line =
        |name, [exercised, wrong]: [u64; 2]| format!("\n  {name}: {wrong} of {exercised} types do not fit a value");
    let ours @ [exercised, wrong] = misfits(lockstep)?;
    let mut report = line("lockstep", ours);
    for (name, peer) in PEERS {
        report += &line(name, misfits(peer)?);
    }
    ensure!(exercised > 500 && 200 * wrong <= exercised, "{report}");
    Ok(report)
}

//! Benchmarks of `check-header`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::Bench;
use crate::checks::abi::releases;
use crate::tools;

pub(super) fn run(bench: &Bench<'_>) {
    bench.group("abi/releases", || {
        let upgrades = releases::ALL.iter().filter(|it| ["git2-1.9", "lua", "zstd", "sqlite"].contains(&it.name));
        for upgrade in upgrades {
            let ([old, new], scratch) = (upgrade.headers()?, tempfile::tempdir()?);
            fs::write(scratch.path().join("old.xml"), descriptor("old", &old))?;
            fs::write(scratch.path().join("new.xml"), descriptor("new", &new))?;
            let in_scratch = |check: &Command| {
                let mut command = whatever_the_verdict(check);
                command.current_dir(&scratch);
                Ok(command)
            };
            let ours = || in_scratch(upgrade.reading(&new, bench.lockstep()).arg("--against").arg(&old));
            let peer = || {
                let mut checker = tools::program("abi-compliance-checker", "abi-compliance-checker")?;
                in_scratch(checker.args(["-headers-only", "-lib", upgrade.name, "-old", "old.xml", "-new", "new.xml"]))
            };
            bench.compare(upgrade.name, &ours, &[("abi-compliance-checker", &peer)])?;
        }
        Ok(())
    });
    bench.group("abi/scale", || scale(bench));
}

fn descriptor(version: &str, header: &Path) -> String {
    format!("<version>{version}</version>\n<headers>{}</headers>\n", header.display())
}

/// Both tools exit with 1 when they find a break. The shell's time counts for both.
fn whatever_the_verdict(check: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", "\"$@\"; test $? -le 1", "sh"]).arg(check.get_program()).args(check.get_args());
    shell
}

/// Every record grows, so that every part of the comparison runs.
fn scale(bench: &Bench<'_>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let on = |count: usize| {
        for (name, more) in [("old.h", ""), ("new.h", "int more; ")] {
            let piece = |n| format!("struct job{n} {{ int id; {more}}};\nint run{n}(struct job{n} *job);\n");
            fs::write(folder.path().join(name), (0..count).map(piece).collect::<String>())?;
        }
        let mut command = bench.lockstep();
        command.args(["check-header", "new.h", "--against", "old.h", "--grows", "job.*", "--format", "json"]);
        command.current_dir(&folder);
        Ok(command)
    };
    bench.scale("500 records that grow", &|| on(500), &|| on(5000))
}

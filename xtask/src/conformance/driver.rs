//! Checks of the driver that need more than Rust.

use std::fs;

use anyhow::{Result, ensure};

use super::Suite;
use crate::tools::{self, repository};

/// Generates, fills the disk, fails to generate a change, makes room, and generates it.
const FULL_DISK: &str = r#"
set -eu
mount -t tmpfs -o size=256k tmpfs disk
cp codegen.yaml pool.py disk
cd disk
"$0" codegen
sed -i 's/, 2)/, 3)/' pool.py
cp -r . ../before
cat /dev/zero > filler || true
"$0" codegen 2>&1 || echo "status $?"
rm filler
diff -r . ../before
"$0" codegen
"$0" codegen --check
! cmp -s pool.rs ../before/pool.rs
"#;

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("driver/full-disk", full_disk);
    suite.check("driver/manifest-schema", manifest_schema);
}

fn full_disk() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    tools::copy(&repository().join("examples/build-script"), scratch.path())?;
    fs::create_dir(scratch.path().join("disk"))?;
    // The small file system is mounted where only this shell sees it.
    let mut shell = tools::program("unshare", "util-linux")?;
    shell.args(["--map-root-user", "--mount", "bash", "-c", FULL_DISK]).arg(tools::lockstep().get_program());
    let printed = tools::run(shell.current_dir(scratch.path()))?;
    ensure!(printed.contains("No space left") && printed.contains("status 2"), "on a full disk it said:\n{printed}");
    Ok("a full disk changes nothing, and the next run converges".into())
}

fn manifest_schema() -> Result<String> {
    let checker = tools::virtualenv("3.12", &["check-jsonschema==0.35.0"])?.with_file_name("check-jsonschema");
    let validate = |manifests: &[std::path::PathBuf]| {
        let mut command = std::process::Command::new(&checker);
        tools::run(command.arg("--schemafile").arg(repository().join("docs/codegen.schema.json")).args(manifests))
    };
    let folders = ["", "examples/build-script", "examples/cmake", "examples/own-template", "examples/own-xtask"];
    let manifests = folders.map(|folder| repository().join(folder).join("codegen.yaml"));
    validate(&manifests)?;

    let scratch = tempfile::tempdir()?;
    let misspelt = scratch.path().join("codegen.yaml");
    fs::write(&misspelt, fs::read_to_string(&manifests[0])?.replacen("output:", "ouput:", 1))?;
    ensure!(validate(&[misspelt]).is_err(), "it accepts a misspelt key");
    Ok(format!("accepts {} manifests, and refuses a misspelt key", manifests.len()))
}

//! Checks of the driver that need more than Rust.

use std::fs;
use std::process::Command;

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

/// Builds with Make and with Ninja, from inside a folder named `$1`: at first, with no change, after an edit, and
/// after an input is deleted.
const REBUILDS: &str = r#"
set -eu
mkdir -p "$1/p" && cd "$1"
echo 'jobs: {s: {stubs: {inputs: [p], output: out}}}' > codegen.yaml
printf 'b/st:\n\t@echo ran; "$$LOCKSTEP" codegen --stamp b/st --depfile b/st.d\n-include b/st.d\n' > Makefile
printf 'builddir = b\nrule r\n command = echo ran; "$$LOCKSTEP" codegen --stamp b/st --depfile b/st.d\n' > build.ninja
printf ' description = r\n depfile = b/st.d\nbuild b/st: r\n' >> build.ninja
for tool in make ninja; do
    rm -rf b out; mkdir b; touch p/__init__.py p/gone.py; echo 'x = 1' > p/a.py
    $tool; $tool
    if $tool | grep -x ran; then echo "$tool ran with no change"; exit 1; fi
    sleep 0.02; echo 'y = 1' >> p/a.py; $tool; grep y out/p/a.pyi
    sleep 0.02; rm p/gone.py; $tool; test ! -e out/p/gone.pyi
done
"#;

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("driver/full-disk", full_disk);
    suite.check("driver/depfiles", depfiles);
    suite.check("driver/pre-commit", pre_commit);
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

fn depfiles() -> Result<String> {
    let folders = ["plain", "a b#c$d é(e)f", "a=b:c;d|e%f[g]*h'i\\j"];
    _ = (tools::program("make", "make")?, tools::program("ninja", "ninja-build")?);
    for folder in folders {
        let (scratch, mut shell) = (tempfile::tempdir()?, Command::new("bash"));
        shell.args(["-c", REBUILDS, "bash", folder]).env("LOCKSTEP", tools::lockstep().get_program());
        tools::run(shell.current_dir(scratch.path()))?;
    }
    Ok(format!("Make and Ninja rebuild exactly when they must, in {} kinds of folder", folders.len()))
}

/// Runs the published hooks with pre-commit itself. They call this binary, instead of building their own.
fn pre_commit() -> Result<String> {
    let program = tools::virtualenv("3.12", &["pre-commit==4.3.0"])?.with_file_name("pre-commit");
    let (scratch, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
    tools::copy(&repository().join("examples/build-script"), scratch.path())?;
    let hooks = fs::read_to_string(repository().join(".pre-commit-hooks.yaml"))?
        .replace("language: python", "language: system");
    let hooks =
        hooks.replace("entry: lockstep", &format!("entry: env '{}'", tools::lockstep().get_program().display()));
    let hooks: String = hooks.lines().map(|line| format!("  {line}\n")).collect();
    fs::write(scratch.path().join(".pre-commit-config.yaml"), format!("repos:\n- repo: local\n  hooks:\n{hooks}"))?;
    for arguments in [["init", "--quiet"], ["add", "."]] {
        tools::run(tools::program("git", "git")?.args(arguments).current_dir(&scratch))?;
    }
    let hook = |arguments: &[&str]| {
        tools::run(
            Command::new(&program)
                .arg("run")
                .args(arguments)
                .env("PRE_COMMIT_HOME", cache.path())
                .current_dir(&scratch),
        )
    };
    hook(&["--hook-stage", "post-checkout"])?;
    ensure!(!scratch.path().join("pool.rs").exists(), "a hook ran after a checkout");
    ensure!(hook(&["lockstep-check"]).is_err(), "the check passed with a missing output");
    ensure!(hook(&["lockstep-codegen"]).is_err(), "the hook passed though it created a file");
    hook(&[])?;
    Ok("the hooks run only at a commit, and fail until the outputs exist".into())
}

fn manifest_schema() -> Result<String> {
    let checker = tools::virtualenv("3.12", &["check-jsonschema==0.35.0"])?.with_file_name("check-jsonschema");
    let validate = |manifests: &[std::path::PathBuf]| {
        let mut command = Command::new(&checker);
        tools::run(command.arg("--schemafile").arg(repository().join("docs/codegen.schema.json")).args(manifests))
    };
    let mut manifests = vec![repository().join("codegen.yaml")];
    for example in fs::read_dir(repository().join("examples"))? {
        manifests.extend(Some(example?.path().join("codegen.yaml")).filter(|path| path.exists()));
    }
    validate(&manifests)?;

    let scratch = tempfile::tempdir()?;
    let misspelt = scratch.path().join("codegen.yaml");
    fs::write(&misspelt, fs::read_to_string(&manifests[0])?.replacen("output:", "ouput:", 1))?;
    ensure!(validate(&[misspelt]).is_err(), "it accepts a misspelt key");
    Ok(format!("accepts {} manifests, and refuses a misspelt key", manifests.len()))
}

//! Whatever goes wrong, each file is wholly old or wholly new, and the next run converges.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use lockstep_tests::{Run, Sandbox};

use crate::{changes_nothing, job, project, schema, snapshot};

const OUTPUTS: usize = 40;
const NOBODY: u32 = 65534;

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// A project whose outputs are all stale, and its files as the next run will leave them.
fn stale_project() -> (Sandbox, Files) {
    let jobs: String = (0..OUTPUTS).map(|index| job(&format!("j{index}"), &format!("gen/{index}.txt"))).collect();
    let sandbox = project(&[&job("first", "first.rs"), &jobs.replace("target: rust", "template: large.jinja")]);
    sandbox.write("large.jinja", "{{ types[0].name * 20000 }}\n");
    sandbox.write("model.py", schema("New")).run(&["codegen"]).exits(0);
    let fresh = snapshot(&sandbox);
    sandbox.write("model.py", schema("Old")).run(&["codegen"]).exits(0);
    sandbox.write("model.py", schema("New"));
    (sandbox, fresh)
}

#[track_caller]
fn converges(sandbox: &Sandbox, fresh: &Files) {
    sandbox.run(&["codegen"]).exits(0);
    let found = snapshot(sandbox);
    assert!(found == *fresh, "{:?}", found.keys());
}

fn start(sandbox: &Sandbox) -> Child {
    sandbox.command(&["codegen"]).stderr(Stdio::null()).spawn().unwrap()
}

/// `codegen`, after some shell commands.
fn codegen_after(sandbox: &Sandbox, setup: &str) -> Run {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("{setup}; exec \"$0\" codegen")).arg(sandbox.command(&[]).get_program());
    Run::of(shell.current_dir(sandbox.path("")))
}

#[test]
fn several_runs_at_once() {
    let (sandbox, fresh) = stale_project();
    for mut run in [start(&sandbox), start(&sandbox), start(&sandbox), start(&sandbox)] {
        assert!(run.wait().unwrap().success());
    }
    assert!(snapshot(&sandbox) == fresh);
}

#[test]
fn a_kill_in_the_middle_of_a_file() {
    let (sandbox, fresh) = stale_project();
    let old = snapshot(&sandbox);
    // The system kills a process that writes past this limit.
    assert_eq!(codegen_after(&sandbox, "ulimit -c 0; ulimit -f 40").status, None);
    let found = snapshot(&sandbox);
    assert!(found.len() > old.len(), "the run was not killed while it wrote");
    assert!(old.iter().all(|(path, bytes)| found[path] == *bytes));
    converges(&sandbox, &fresh);
}

#[test]
fn a_kill_at_any_moment() {
    let (sandbox, fresh) = stale_project();
    let old = snapshot(&sandbox);
    let staged = || fs::read_dir(sandbox.path("gen")).unwrap().count().saturating_sub(OUTPUTS);
    let is_renamed = |name: &str| sandbox.read(name).contains("New");
    let moments: [&dyn Fn() -> bool; 6] = [
        &|| true,
        &|| staged() > 0,
        &|| staged() > OUTPUTS / 2,
        &|| is_renamed("first.rs"),
        &|| is_renamed("gen/10.txt"),
        &|| is_renamed("gen/39.txt"),
    ];
    for has_come in moments {
        let mut run = start(&sandbox);
        while !has_come() && run.try_wait().unwrap().is_none() {}
        run.kill().unwrap();
        run.wait().unwrap();
        let found = snapshot(&sandbox);
        assert!(old.keys().all(|path| found[path] == old[path] || found[path] == fresh[path]));
        converges(&sandbox, &fresh);
        old.iter().for_each(|(path, bytes)| _ = sandbox.write(path, bytes));
    }
}

/// `cargo xtask conformance` also fills a real file system.
#[test]
fn a_write_that_finds_no_room() {
    let (sandbox, fresh) = stale_project();
    let run = changes_nothing(&sandbox, || codegen_after(&sandbox, "trap '' XFSZ; ulimit -f 40"));
    run.exits(2).says("cannot write `gen/0.txt`");
    converges(&sandbox, &fresh);
}

#[test]
fn a_read_only_folder() {
    let (sandbox, fresh) = stale_project();
    let set_mode = |name, mode| fs::set_permissions(sandbox.path(name), fs::Permissions::from_mode(mode)).unwrap();
    // Permissions do not bind root, so it runs as another user, with a copy that that user can reach.
    let reachable = lockstep_tests::sandbox!();
    let mut command = sandbox.command(&["codegen"]);
    if sandbox.path("gen").metadata().unwrap().uid() == 0 {
        fs::set_permissions(reachable.path(""), fs::Permissions::from_mode(0o755)).unwrap();
        // Another process copies it: a file that one of these threads has open for writing may not start.
        Run::of(Command::new("cp").arg(command.get_program()).arg(reachable.path("lockstep"))).exits(0);
        command = Command::new(reachable.path("lockstep"));
        command.arg("codegen").current_dir(sandbox.path("")).uid(NOBODY);
    }
    set_mode("", 0o777);
    set_mode("gen", 0o555);
    changes_nothing(&sandbox, || Run::of(&mut command)).exits(2).says("cannot write `gen/0.txt`").says("denied");
    set_mode("gen", 0o755);
    converges(&sandbox, &fresh);
}

#[test]
fn closed_pipes() {
    let (sandbox, fresh) = stale_project();
    let status = |arguments: &[&str]| {
        let closed = || std::io::pipe().unwrap().1;
        sandbox.command(arguments).stdout(closed()).stderr(closed()).status().unwrap().code()
    };
    assert_eq!(status(&["schema", "model.py", "--template", "large.jinja"]), Some(0));
    assert_eq!(status(&["--help"]), Some(0));
    assert_eq!(status(&["codegen", "--check", "--format", "json"]), Some(1));
    assert_eq!(status(&["codegen"]), Some(0));
    assert!(snapshot(&sandbox) == fresh);
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_that_is_full_is_an_error() {
    let sandbox = project(&[]);
    let mut command = sandbox.command(&["schema", "model.py", "-t", "rust"]);
    Run::of(command.stdout(fs::File::create("/dev/full").unwrap())).exits(2).says("cannot write to standard output");
}

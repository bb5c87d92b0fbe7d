use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::{GUARD, changes_nothing, job, manifest, project, schema};

#[test]
fn outputs_are_listed_without_being_written() {
    let sandbox = project(&[GUARD, &job("first", "a.rs"), &job("second", "gen/b c.rs")]);
    let run = changes_nothing(&sandbox, || sandbox.run(&["codegen", "--list-outputs"]).exits(0));
    assert_eq!(run.stdout, "a.rs\ngen/b c.rs\n");
}

#[test]
fn an_output_folder_leaves_the_sources_alone() {
    let sandbox = project(&[GUARD, &job("types", "gen/a.rs")]);
    let build = lockstep_tests::sandbox!();
    let folder = build.path("out");
    let arguments = ["codegen", "--out-dir", folder.to_str().unwrap()];
    changes_nothing(&sandbox, || sandbox.run(&arguments).exits(1).says("--update"));
    sandbox.run(&["check-schema", "--update"]).exits(0);
    changes_nothing(&sandbox, || sandbox.run(&arguments).exits(0));
    assert!(build.read("out/gen/a.rs").contains("struct Old") && build.read("out/codegen.ledger").contains("gen/a.rs"));

    sandbox.write("codegen.yaml", manifest(&[&job("types", "../a.rs")]));
    sandbox.run(&arguments).exits(2).says("outside the output folder");
}

#[test]
fn the_depfile_names_files_and_listed_folders() {
    let stubs = "  stubs:\n    stubs: {inputs: [my package/app], output: typed}\n";
    let sandbox = project(&[&job("types", "a.rs"), stubs]);
    sandbox.write("my package/app/__init__.py", "x = 1\n");
    sandbox.run(&["codegen", "--stamp", "build/done", "--depfile", "build/done.d"]).exits(0);
    let depfile = sandbox.read("build/done.d");
    assert!(depfile.starts_with("build/done: ") && sandbox.path("build/done").exists(), "{depfile}");
    for end in ["/codegen.yaml", "/model.py", "/my\\ package/app", "/my\\ package/app/__init__.py"] {
        assert!(depfile.lines().any(|line| line.trim_end_matches(" \\").ends_with(end)), "{end} in {depfile}");
    }
}

#[test]
fn a_failed_run_leaves_no_stamp() {
    let sandbox = project(&[&job("types", "a.rs")]);
    sandbox.write("model.py", "class (");
    changes_nothing(&sandbox, || sandbox.run(&["codegen", "--stamp", "done", "--depfile", "done.d"]).exits(2));
}

struct KilledOnDrop(Child);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn watch_follows_edits_mistakes_and_new_files() {
    let sandbox = project(&[&job("types", "a.rs")]);
    let mut watcher = KilledOnDrop(sandbox.command(&["codegen", "--watch"]).stderr(Stdio::piped()).spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let stderr = BufReader::new(watcher.0.stderr.take().unwrap());
    std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let wait_for = |text: &str| {
        for wanted in [text, "watching"] {
            while !lines.recv_timeout(Duration::from_secs(60)).expect(wanted).contains(wanted) {}
        }
    };
    wait_for("wrote a.rs");
    sandbox.write("model.py", "\n\nclass (");
    wait_for("model.py:3:");
    sandbox.write("codegen.yaml", "jbos:");
    wait_for("did you mean `jobs`");
    sandbox.write("codegen.yaml", manifest(&[&job("types", "b.rs").replace("model.py", "later.py")]));
    wait_for("cannot read `later.py`");
    sandbox.write("later.py", schema("Later"));
    wait_for("wrote b.rs");
    assert!(sandbox.read("b.rs").contains("struct Later"));
}

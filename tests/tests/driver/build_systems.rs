use lockstep_tests::Run;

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

#[test]
fn a_path_that_a_depfile_cannot_hold_is_made_relative_or_else_always_reruns() {
    let sandbox = lockstep_tests::sandbox!();
    for (input, snapshot) in [("model.py", "depfile_relative"), ("a=b.py", "depfile_always")] {
        sandbox.write(format!("x=y/{input}"), "x = 1");
        sandbox
            .write("x=y/codegen.yaml", format!("jobs: {{facts: {{inspect: {{input: {input}, output: facts.json}}}}}}"));
        let mut command = sandbox.command(&["codegen", "--stamp", "done", "--depfile", "done.d"]);
        let run = Run::of(command.current_dir(sandbox.path("x=y"))).exits(0);
        assert_eq!(run.stderr.contains("depfile-path"), input == "a=b.py");
        let depfile = sandbox.read("x=y/done.d");
        let rules = depfile.split_inclusive('\n').filter(|line| line.ends_with(":\n"));
        lockstep_tests::snapshot!(
            snapshot,
            rules.filter(|rule| !rule.starts_with('/') && !rule.contains("__")).collect::<String>()
        );
    }
}

#[test]
fn a_hook_fails_when_it_creates_a_file() {
    let sandbox = project(&[&job("types", "a.rs")]);
    sandbox.run(&["codegen", "--fail-on-change"]).exits(1).says("wrote a.rs");
    sandbox.run(&["codegen", "--fail-on-change"]).exits(0);
}

#[test]
fn watch_recovers_from_a_failure_that_no_input_shows() {
    let sandbox = project(&[&job("types", "a.rs")]);
    std::fs::create_dir(sandbox.write("codegen.ledger", "<<<<<<< HEAD").path("a.rs")).unwrap();
    let watcher = sandbox.watch();
    watcher.wait_for("restore the ledger");
    std::fs::remove_file(sandbox.path("codegen.ledger")).unwrap();
    watcher.wait_for("it is a folder");
    std::fs::remove_dir(sandbox.path("a.rs")).unwrap();
    watcher.wait_for("wrote a.rs");
}

#[test]
fn watch_follows_edits_mistakes_and_new_files() {
    let sandbox = project(&[&job("types", "a.rs")]);
    let watcher = sandbox.watch();
    let wait_for = |text| watcher.wait_for(text);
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

#[test]
fn outputs_are_listed_while_a_lock_is_stale() {
    let sandbox = project(&[GUARD, &job("types", "a.rs")]);
    sandbox.run(&["codegen"]).exits(0);
    sandbox.write("model.py", schema("Old") + "    y: int = 0\n");
    assert_eq!(sandbox.run(&["codegen", "--out-dir", "build", "--list-outputs"]).exits(0).stdout, "build/a.rs\n");
}

#[test]
fn the_depfile_names_no_folder_above_the_project_nor_ninja_s_own() {
    let sandbox = lockstep_tests::sandbox!();
    let model = "from dataclasses import dataclass\nfrom bson import Id\n@dataclass\nclass A:\n    x: Id\n";
    sandbox.write("repo/src/model.py", model).git("repo", &["init"]);
    sandbox.write("repo/codegen.yaml", manifest(&[&GUARD.replace("model.py", "src/model.py")]));
    let folders = || {
        let mut command = sandbox.command(&["codegen", "--stamp", "done", "--depfile", "done.d"]);
        Run::of(command.current_dir(sandbox.path("repo"))).exits(0);
        let depfile = sandbox.read("repo/done.d");
        let names = depfile.lines().filter_map(|line| line.strip_suffix(':')?.rsplit('/').next());
        Vec::from_iter(names.filter(|name| !name.contains('.')).map(String::from))
    };
    assert_eq!(folders(), ["repo", "src"]);
    sandbox.write("repo/build.ninja", "");
    assert_eq!(folders(), ["src"]);
}

#[cfg(target_os = "linux")]
#[test]
fn many_threads_under_a_memory_limit_work_or_end_with_an_error() {
    let sandbox = project(&[]);
    for (kibibytes, statuses) in [(3_000_000, [0, 0]), (900_000, [0, 2])] {
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", &format!("ulimit -v {kibibytes}; exec \"$0\" stubs model.py")])
            .arg(sandbox.command(&[]).get_program());
        let run = Run::of(shell.env("RAYON_NUM_THREADS", "64").current_dir(sandbox.path("")));
        assert!(statuses.map(Some).contains(&run.status), "{run:?}");
    }
}

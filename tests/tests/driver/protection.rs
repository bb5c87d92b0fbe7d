//! What a run must not replace or remove.

use std::fs;

use lockstep_tests::{Run, sandbox, snapshot};

use crate::{GUARD, changes_nothing, job, manifest, project, schema};

#[test]
fn a_stamp_or_depfile_cannot_be_a_file_of_the_project() {
    let sandbox = project(&[GUARD, &job("types", "a.rs")]);
    sandbox.run(&["codegen"]).exits(0);
    for name in ["a.rs", "./model.py", "model.yaml", "codegen.yaml", "codegen.ledger"] {
        for flags in [&["--stamp", name][..], &["--stamp", "done", "--depfile", name]] {
            changes_nothing(&sandbox, || sandbox.run(&[&["codegen"], flags].concat()).exits(2).says("error[output-"));
        }
    }
}

#[test]
fn a_stamp_is_touched_and_not_emptied() {
    let sandbox = project(&[&job("types", "a.rs")]);
    let notes = fs::File::options().write(true).open(sandbox.write("notes", "mine").path("notes")).unwrap();
    notes.set_modified(std::time::UNIX_EPOCH).unwrap();
    sandbox.run(&["codegen", "--stamp", "notes"]).exits(0);
    assert_eq!(sandbox.read("notes"), "mine");
    assert!(notes.metadata().unwrap().modified().unwrap() > std::time::UNIX_EPOCH);
}

#[test]
fn no_output_replaces_a_lock_even_if_no_job_names_it() {
    let sandbox = project(&[]);
    sandbox.write("ops.py", "pdef('P')").run(&["check-params", "ops.py", "--update"]).exits(0);
    sandbox.run(&["check-schema", "model.py", "--update"]).exits(0);
    for lock in ["model.yaml", "ops.yaml"] {
        changes_nothing(&sandbox, || {
            sandbox.run(&["schema", "model.py", "-t", "json", "-o", lock]).exits(2).says("is a lock")
        });
    }
}

#[test]
fn a_manifest_warns_when_it_replaces_text_that_it_did_not_write() {
    let sandbox = project(&[&job("types", "a.rs")]);
    snapshot!("foreign_text", sandbox.write("a.rs", "// mine").run(&["codegen"]).exits(0).stderr);
    assert_eq!(sandbox.write("model.py", schema("New")).run(&["codegen"]).stderr, "wrote a.rs\nwrote codegen.ledger\n");
    sandbox.write("a.rs", sandbox.read("a.rs") + "// my edit").run(&["codegen"]).exits(0).says("replaced-foreign-text");
}

#[test]
fn a_named_job_does_not_replace_the_input_of_one_that_is_not_run() {
    let sandbox = project(&[&job("first", "other.py"), &job("second", "b.rs").replace("model.py", "other.py")]);
    sandbox.write("other.py", schema("Other"));
    changes_nothing(&sandbox, || sandbox.run(&["codegen", "first"]).exits(2).says("both an input and an output"));
}

#[test]
fn an_output_can_turn_from_a_file_into_a_folder_and_back() {
    let sandbox = project(&[]);
    for output in ["gen", "gen/deep/mod.rs", "gen"] {
        sandbox.write("codegen.yaml", manifest(&[&job("types", output)])).run(&["codegen", "--check"]).exits(1);
        sandbox.run(&["codegen"]).exits(0);
        assert!(sandbox.read(output).contains("struct Old"));
    }
}

#[test]
fn manifests_that_share_an_output_folder_prune_only_their_own_files() {
    let sandbox = sandbox!();
    let generate = |folder: &str, output| {
        sandbox.write(format!("{folder}/model.py"), schema("Old"));
        sandbox.write(format!("{folder}/codegen.yaml"), manifest(&[&job("types", output)]));
        sandbox.run(&["codegen", "--manifest", &format!("{folder}/codegen.yaml"), "--out-dir", "build"]).exits(0);
        ["a.rs", "b.rs", "c.rs", "d.rs"].map(|name| sandbox.path("build").join(name).exists())
    };
    generate("one", "a.rs");
    assert_eq!(generate("two", "b.rs"), [true, true, false, false]);
    assert_eq!(generate("one", "c.rs"), [false, true, true, false]);
    assert_eq!(generate("two", "d.rs"), [false, false, true, true]);
}

#[test]
fn a_job_that_moves_to_another_manifest_keeps_its_output() {
    let sandbox = project(&[&job("types", "a.rs")]);
    sandbox.run(&["codegen"]).exits(0);
    sandbox.write("other.yaml", sandbox.read("codegen.yaml")).run(&["codegen", "--manifest", "other.yaml"]).exits(0);
    sandbox.write("codegen.yaml", "jobs: {}").run(&["codegen"]).exits(0);
    assert!(sandbox.path("a.rs").exists());
}

#[test]
fn pruning_stays_inside_the_repository() {
    let sandbox = sandbox!();
    sandbox.write("repo/tools/model.py", schema("Old")).git("repo", &["init"]);
    let generate = |jobs: &[&str]| {
        sandbox.write("repo/tools/codegen.yaml", manifest(jobs)).run(&[
            "codegen",
            "--manifest",
            "repo/tools/codegen.yaml",
        ])
    };
    generate(&[&job("inside", "../gen/a.rs"), &job("outside", "../../b.rs")]).exits(0);
    generate(&[]).exits(0).says("outside the project");
    assert!(!sandbox.path("repo/gen").exists() && sandbox.path("b.rs").exists());
}

/// A second name for one file stands in for a file system that ignores case.
#[test]
fn a_rename_that_changes_only_case_removes_nothing() {
    let sandbox = project(&[&job("types", "Types.rs")]);
    sandbox.run(&["codegen"]).exits(0);
    _ = fs::hard_link(sandbox.path("Types.rs"), sandbox.path("types.rs"));
    sandbox.write("codegen.yaml", manifest(&[&job("types", "types.rs")]));
    assert_eq!(sandbox.run(&["codegen"]).exits(0).stderr, "wrote codegen.ledger\n");
}

#[cfg(unix)]
#[test]
fn links_stay_links_and_keep_their_folders() {
    use std::os::unix::fs::symlink;
    let sandbox = project(&[&job("first", "link.rs"), &job("second", "gen/a.rs")]);
    fs::create_dir_all(sandbox.path("shared/gen")).unwrap();
    symlink("new/real.rs", sandbox.path("link.rs")).unwrap();
    symlink("shared/gen", sandbox.path("gen")).unwrap();
    sandbox.run(&["codegen"]).exits(0);
    assert!(sandbox.path("link.rs").is_symlink() && sandbox.read("new/real.rs").contains("struct Old"));
    sandbox.write("codegen.yaml", "jobs: {}").run(&["codegen"]).exits(0).says("removed gen/a.rs");
    assert!(sandbox.path("gen").is_dir() && sandbox.path("link.rs").is_file());

    symlink("circle.rs", sandbox.path("circle.rs")).unwrap();
    sandbox.run(&["schema", "model.py", "-t", "rust", "-o", "circle.rs"]).exits(2).says("circle.rs");
}

#[cfg(unix)]
#[test]
fn a_redirected_standard_output_is_written_to_and_not_replaced() {
    let sandbox = project(&[]);
    let log = fs::File::options().append(true).open(sandbox.write("log", "first\n").path("log")).unwrap();
    Run::of(sandbox.command(&["schema", "model.py", "-t", "rust", "-o", "/dev/stdout"]).stdout(log)).exits(0);
    assert_eq!(sandbox.read("log"), format!("first\n{}", sandbox.run(&["schema", "model.py", "-t", "rust"]).stdout));
}

use std::fs;
use std::time::SystemTime;

use lockstep_tests::sandbox;

use crate::{GUARD, changes_nothing, job, project, schema, snapshot, with_bom_and_crlf};

#[test]
fn only_what_changed_is_written() {
    let sandbox = project(&[&job("first", "a.rs"), &job("second", "b.rs")]);
    sandbox.run(&["codegen"]).exits(0).says("wrote a.rs").says("wrote b.rs");
    fs::File::options().write(true).open(sandbox.path("a.rs")).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    fs::remove_file(sandbox.path("b.rs")).unwrap();
    assert_eq!(sandbox.run(&["codegen"]).exits(0).stderr, "wrote b.rs\n");
    assert_eq!(sandbox.path("a.rs").metadata().unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
}

#[test]
fn nothing_is_written_if_any_job_fails_and_every_failure_is_shown() {
    let broken = |name: &str| job(name, &format!("{name}.rs")).replace("model.py", &format!("{name}.py"));
    let sandbox = project(&[&job("good", "a.rs"), &broken("b"), &broken("c")]);
    sandbox.write("b.py", "\nclass B(:\n").write("c.py", "\n\nx = = 1\n");
    changes_nothing(&sandbox, || sandbox.run(&["codegen"]).exits(2).says("b.py:2:").says("c.py:3:"));
}

#[test]
fn a_mistake_that_several_jobs_meet_is_shown_once() {
    let sandbox = project(&[&job("first", "a.rs"), &job("second", "b.rs")]);
    let run = sandbox.write("model.py", "x = = 1\n").run(&["codegen"]).exits(2);
    assert_eq!(run.stderr.matches("model.py:1:").count(), 1, "{}", run.stderr);
}

#[test]
fn a_broken_rule_stops_the_lock_and_every_output() {
    let sandbox = project(&[GUARD, &job("types", "a.rs")]);
    sandbox.run(&["codegen"]).exits(0).says("wrote model.yaml");
    let grown = schema("Old") + "    y: int\n";
    sandbox.write("model.py", &grown);
    for command in [&["codegen"][..], &["check-schema"], &["check-schema", "--update"]] {
        changes_nothing(&sandbox, || sandbox.run(command).exits(1).says("model.py:8:5"));
    }
    sandbox.write("model.py", grown.replace("(1, 1)", "(2, 1)"));
    changes_nothing(&sandbox, || sandbox.run(&["codegen", "--check"]).exits(1).says("`model.yaml` is out of date"));
    sandbox.run(&["codegen"]).exits(0).says("wrote model.yaml").says("wrote a.rs");
    sandbox.run(&["check-schema"]).exits(0);
}

#[test]
fn a_check_shows_the_diff_and_the_fix() {
    let sandbox = project(&[&job("types", "a.rs")]);
    changes_nothing(&sandbox, || sandbox.run(&["codegen", "--check"]).exits(1).says("`a.rs` has not been generated"));
    sandbox.run(&["codegen"]).exits(0);
    sandbox.write("model.py", schema("New"));
    let run = changes_nothing(&sandbox, || sandbox.run(&["codegen", "--check", "types"]).exits(1));
    let changed_lines =
        run.stderr.split_inclusive('\n').filter(|line| !line.starts_with([' ', '@']) && !line.contains(": '"));
    lockstep_tests::snapshot!("stale_output", changed_lines.collect::<String>());
}

#[test]
fn a_long_diff_is_capped() {
    let sandbox = project(&[&job("types", "a.rs")]);
    sandbox.run(&["codegen"]).exits(0);
    let run = sandbox.write("a.rs", "line\n".repeat(5000)).run(&["codegen", "--check"]).exits(1).says("more lines");
    assert!(run.stderr.lines().count() < 60, "{}", run.stderr);
}

#[test]
fn a_check_reports_to_programs() {
    let sandbox = project(&[&job("types", "a,b.rs")]);
    sandbox.run(&["codegen"]).exits(0);
    let edited = sandbox.read("a,b.rs").replacen('\n', "\nedited\n", 1);
    sandbox.write("a,b.rs", edited);
    let finding = &sandbox.run(&["codegen", "--check", "--format", "json"]).exits(1).json()["findings"][0];
    assert_eq!((&finding["rule"], &finding["file"]), (&"stale-output".into(), &"a,b.rs".into()));
    assert_eq!(finding["line"], 2);
    let annotations = sandbox.run(&["codegen", "--check", "--format", "github"]).exits(1).stdout;
    assert!(annotations.starts_with("::error file=a%2Cb.rs,line=2"), "{annotations}");
}

#[test]
fn an_annotation_has_its_path_from_the_top_of_the_repository() {
    let sandbox = sandbox!();
    sandbox.write("svc/model.py", "class (").write("svc/deep/codegen.yaml", "").git("", &["init"]);
    let mut command = sandbox.command(&["schema", "../model.py", "-t", "rust", "--format", "github"]);
    let run = lockstep_tests::Run::of(command.current_dir(sandbox.path("svc/deep"))).exits(2);
    assert!(run.stdout.starts_with("::error file=svc/model.py,line=1"), "{}", run.stdout);
}

#[test]
fn a_report_gives_its_diagnostics_as_data() {
    let sandbox = project(&[GUARD]);
    let project = lockstep_codegen::Project::load(sandbox.path("codegen.yaml")).unwrap();
    assert!(project.write().unwrap().passed());
    sandbox.write("model.py", schema("Old") + "    y: int\n");
    let report = project.check().unwrap();
    let found: Vec<_> = report.diagnostics().map(|found| (found.code(), found.line())).collect();
    assert_eq!(found, [("required-field-added", Some(8)), ("version-mismatch", Some(3))]);
    assert_eq!(report.verdicts().next().unwrap().1.bump(), lockstep_codegen::Bump::Major);
}

#[test]
fn clashing_outputs_are_refused_before_anything_is_written() {
    let cases = [
        ("./gen/../a.rs", "is an output of both `first` and `second`"),
        ("model.py", "both an input and an output"),
        ("codegen.yaml", "both an input and an output"),
        ("codegen.ledger", "is the ledger"),
        ("model.yaml", "model.yaml"),
        ("a.rs/b.rs", "is also the folder of"),
    ];
    for (output, cause) in cases {
        let sandbox = project(&[GUARD, &job("first", "a.rs"), &job("second", output)]);
        changes_nothing(&sandbox, || sandbox.run(&["codegen"]).exits(2).says(cause).says("codegen.yaml:"));
    }
    let sandbox = project(&[]);
    let command = ["schema", "model.py", "-t", "rust", "-o", "./model.py"];
    changes_nothing(&sandbox, || sandbox.run(&command).exits(2).says("both an input and an output"));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_a_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = project(&[&job("types", "link.rs")]);
    sandbox.write("real.rs", "// @generated by lockstep");
    fs::set_permissions(sandbox.path("real.rs"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink("real.rs", sandbox.path("link.rs")).unwrap();
    sandbox.run(&["codegen"]).exits(0);
    assert!(sandbox.path("link.rs").is_symlink() && sandbox.read("real.rs").contains("struct Old"));
    assert_eq!(sandbox.path("real.rs").metadata().unwrap().permissions().mode() & 0o777, 0o750);

    symlink("model.py", sandbox.path("alias.rs")).unwrap();
    sandbox.run(&["schema", "model.py", "-t", "rust", "-o", "alias.rs"]).exits(2).says("both an input and an output");
}

#[test]
fn a_crlf_checkout_is_up_to_date() {
    let sandbox = project(&[GUARD, &job("types", "a.rs")]);
    sandbox.run(&["codegen"]).exits(0);
    for path in snapshot(&sandbox).into_keys() {
        sandbox.write(&path, with_bom_and_crlf(&sandbox.read(&path)));
    }
    changes_nothing(&sandbox, || sandbox.run(&["codegen"]).exits(0));
}

#[test]
fn a_template_mistake_is_shown_at_its_line() {
    let sandbox = project(&[]);
    let render = |text: &str| sandbox.write("own.jinja", text).run(&["schema", "model.py", "--template", "own.jinja"]);
    assert_eq!(render("{% for type in types %}{{ type.name }}{% endfor %}").exits(0).stdout, "Old");
    render("fine\n\n{{ typos }}\n").exits(2).says("own.jinja:3:4").says("undefined");
    render("\n{% for x in %}\n").exits(2).says("own.jinja:2:");
    let endless = "{% for a in range(9999) %}{% for b in range(9999) %}.{% endfor %}{% endfor %}";
    render(endless).exits(2).says("own.jinja:1:").says("limit");
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let sandbox = sandbox!();
    fs::File::create(sandbox.path("huge.py")).unwrap().set_len(33 << 20).unwrap();
    sandbox.run(&["inspect", "huge.py"]).exits(2).says("huge.py").says("limit of 32 MiB");
}

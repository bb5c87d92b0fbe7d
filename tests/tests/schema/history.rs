//! `--against git:REV`.

use lockstep_tests::{Run, Sandbox, sandbox};

use crate::parcel;

fn release(sandbox: &Sandbox, tag: &str) {
    sandbox.commit("").git("", &["tag", tag]);
}

#[test]
fn a_name_that_comes_back_conflicts_with_the_release_that_had_it() {
    let sandbox = sandbox!();
    release(sandbox.write("my pkg/s.py", parcel("1, 1", &["a: int", "b: int"])), "v1");
    release(sandbox.write("my pkg/s.py", parcel("2, 1", &["a: int"])), "v2");
    sandbox.write("my pkg/s.py", parcel("2, 7", &["a: int", "b: str = ''"]));
    sandbox.run(&["check-schema", "my pkg/s.py", "--against", "git:v2"]).exits(0);
    let mut both = sandbox.command(&["check-schema", "s.py", "--against", "git:v2", "--against", "git:v1"]);
    Run::of(both.current_dir(sandbox.path("my pkg"))).exits(1).says("from `int` to `str` (against 1.1 in git:v1)");
}

#[test]
fn imports_come_from_the_same_revision_even_if_they_are_gone() {
    let sandbox = sandbox!();
    let schema = |module| format!("from {module} import Id\n{}", parcel("1, 1", &["a: Id"]));
    release(sandbox.write("pkg/s.py", schema("pkg.old.ids")).write("pkg/old/ids.py", "Id = int"), "v1");
    std::fs::remove_dir_all(sandbox.path("pkg/old")).unwrap();
    sandbox.write("pkg/s.py", schema(".ids")).write("pkg/ids.py", "Id = str");
    sandbox.run(&["check-schema", "pkg/s.py", "--against", "git:HEAD"]).exits(1).says("field-type-changed");
}

#[test]
fn a_revision_that_cannot_be_read_is_bad_input() {
    let sandbox = sandbox!();
    release(sandbox.write("other.py", ""), "v1");
    sandbox.write("s.py", parcel("1, 1", &["a: int"]));
    for (revision, why) in [("git:v9", "no such revision"), ("git:--help", "no such revision")] {
        sandbox.run(&["check-schema", "s.py", "--against", revision]).exits(2).says(why);
    }
}

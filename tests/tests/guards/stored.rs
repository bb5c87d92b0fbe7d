//! A project as the binary of release 0.2.0 left it, with a lock of each kind.

use lockstep_tests::{repository, sandbox};

use crate::{edit, run};

/// A file, text in it, and what breaks it there.
const BREAKS: &[[&str; 3]] = &[
    ["orders.py", "user_id: int", "user_id: str"],
    ["orders.py", "userId", "user"],
    ["orders.py", "ge=1", "ge=1, le=5"],
    ["orders.py", "\"paid\"", "\"settled\""],
    ["ops.py", "int32", "float32"],
    ["ops.py", "'SLOW', 'FAST'", "'FAST', 'SLOW'"],
    ["api.h", "JOB_LIMIT 8", "JOB_LIMIT 4"],
    // Only on Windows.
    ["api.h", "long size", "__INT64_TYPE__ size"],
];

#[test]
fn it_passes_and_stops_a_break_before_and_after_an_update() {
    let sandbox = sandbox!();
    sandbox.copy(repository().join("tests/cases/stored/0.2.0"), "");
    for _ in 0..2 {
        run(&sandbox, "check").exits(0);
        for [file, old, new] in BREAKS {
            let text = sandbox.read(file);
            edit(&sandbox, file, old, new);
            assert_eq!(run(&sandbox, "check --update --dry-run").status, Some(1), "{new}");
            sandbox.write(file, text);
        }
        run(&sandbox, "check --update").exits(0);
    }
    run(&sandbox, "codegen").exits(0);
    run(&sandbox, "codegen --check").exits(0);
}

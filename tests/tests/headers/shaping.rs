//! Patterns for one kind of name, and bindgen's style.

use std::fs;

use expect_test::expect_file;
use lockstep_tests::{repository, sandbox};

use crate::run;

#[test]
fn a_function_is_blocked_without_the_struct_of_its_name() {
    let rust = run("shaping/block_has_no_kind.h", &["-t", "rust", "--block-function", "info"]).stdout;
    expect_file!["snapshots/block_has_no_kind.rs.txt"].assert_eq(&rust);
}

#[test]
fn a_blocked_type_is_named_and_not_defined() {
    let header =
        fs::read_to_string(repository().join("tests/cases/headers/shaping/blocked_type_comes_back.h")).unwrap();
    let sandbox = sandbox!();
    sandbox.write("h.h", header).write("libc/stdio.h", "struct _IO_FILE { int flags; }; typedef struct _IO_FILE FILE;");
    for flag in ["--block", "--block-type"] {
        let rust = sandbox.run(&["header", "h.h", "-t", "rust", "-Ilibc", flag, "FILE"]).exits(0).stdout;
        expect_file!["snapshots/blocked_type.rs.txt"].assert_eq(&rust);
    }
}

#[test]
fn patterns_stand_for_callbacks_in_a_manifest() {
    let header = "#define GFX_MAX 4\n#define GFX_ERROR 1\n#define GFX_NAME \"gfx\"\nenum gfx_mode { GFX_FAST };
        struct gfx_size { int width; }; struct gfx_state { long secret; };
        int gfx_open(enum gfx_mode, struct gfx_size, struct gfx_state *); void other(void);";
    let manifest = "\
jobs:
  gfx:
    header:
      input: h.h
      target: rust
      output: h.rs
      style: bindgen
      allow-function: [gfx_.*]
      allow-var: [GFX_.*]
      enum-style: [gfx_mode=rust]
      macro-type: [.*ERROR=c_int]
      derive: [Eq, size=serde::Serialize]
      rename: ['gfx_(.*)=$1']
      opaque: [gfx_state]
      c-strings: true
      use-core: true
      no-layout-tests: true
";
    let sandbox = sandbox!();
    sandbox.write("h.h", header).write("codegen.yaml", manifest).run(&["codegen"]).exits(0);
    expect_file!["snapshots/bindgen_style.rs.txt"].assert_eq(&sandbox.read("h.rs"));
}

#[test]
fn no_shaping_option_is_ignored() {
    let sandbox = sandbox!();
    let refused = |flags: &[&str], words: &str| {
        let run = sandbox.write("h.h", "int f(void);").run(&[&["header", "h.h"], flags].concat());
        run.exits(2).says(words);
    };
    refused(&["-t", "rust", "--use-core"], "add `--style bindgen`");
    refused(&["--style", "bindgen"], "add `-t rust`");
    refused(&["-t", "rust", "--style=bindgen", "--platform=x86_64-linux", "--platform=i686-linux"], "for one platform");
    refused(&["-t", "rust", "--style", "bindgen", "--enum-style", "rusty"], "`rusty` is none of");
    refused(&["-t", "rust", "--style", "bindgen", "--rename", "f"], "REGEX=NAME");
}

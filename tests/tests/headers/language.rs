//! Attributes and the editions of C.

use lockstep_tests::{cases, sandbox, snapshot};

use crate::{facts, run};

#[test]
fn attributes_are_honoured_or_named() {
    for path in cases("headers/faults", ".h") {
        let name = path.file_stem().unwrap().display();
        let case = format!("faults/{name}.h");
        let (rust, model) = (run(&case, &["-t", "rust"]), run(&case, &[]).json());
        snapshot!(format!("faults-{name}"), format!("{}\n\n{}{}", facts(&model).join("\n"), rust.stderr, rust.stdout));
    }
}

#[test]
fn c23_is_read_when_it_is_asked_for() {
    let [model, rust] = ["json", "rust"].map(|target| run("c23/keywords.h", &["--std=c23", "-t", target]));
    snapshot!("c23", format!("{}\n\n{}{}", facts(&model.json()).join("\n"), rust.stderr, rust.stdout));
}

#[test]
fn a_keyword_of_another_edition_or_compiler_is_a_name() {
    let sandbox = sandbox!();
    sandbox.write("h.h", "typedef char bool;\nenum { false, true };\nint nullptr, constexpr, __int64, __declspec;\n#if true\n#error\n#endif");
    sandbox.run(&["header", "h.h"]).exits(0);
    sandbox.run(&["header", "h.h", "--std=gnu23"]).exits(2);
    sandbox.write(
        "h.h",
        "int asm, typeof, linux, inline, restrict;\n#if __STDC_VERSION__ || !__STRICT_ANSI__\n#error\n#endif",
    );
    assert_eq!(facts(&sandbox.run(&["header", "h.h", "--std=c89"]).exits(0).json()).len(), 5);
}

#[test]
fn c23_without_the_flag_is_an_error_that_names_the_flag() {
    let sandbox = sandbox!();
    sandbox.write("h.h", "bool ready(void);\nconstexpr int N = 1;\n");
    snapshot!("c23-without-flag", sandbox.run(&["header", "h.h"]).exits(2).stderr);
}

#[test]
fn many_declarations_that_are_left_out_make_one_warning() {
    let helpers: String = (0..11).map(|n| format!("static inline int helper{n}(void) {{ return 0; }}\n")).collect();
    let run =
        sandbox!().write("h.h", helpers + "long double wide(void);").run(&["header", "h.h", "-t", "rust"]).exits(0);
    snapshot!("left-out-summary", run.stderr);
}

#[test]
fn a_header_in_utf_16_is_named_as_such() {
    let bytes: Vec<u8> = "\u{feff}int f(void);".encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox!().write("h.h", bytes).run(&["header", "h.h"]).exits(2).says("it is UTF-16");
}

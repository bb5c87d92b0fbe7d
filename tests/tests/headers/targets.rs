//! What differs between platforms. `cargo xtask conformance` compares the same cases with clang.

use lockstep_tests::{cases, sandbox, snapshot};

use crate::{facts, run};

const SAMPLE: [&str; 10] = [
    "aarch64-apple-darwin",
    "aarch64-linux-android",
    "armv7-unknown-linux-gnueabihf",
    "i686-pc-windows-gnu",
    "i686-pc-windows-msvc",
    "i686-unknown-linux-gnu",
    "s390x-unknown-linux-gnu",
    "thumbv7em-none-eabihf",
    "wasm32-unknown-unknown",
    "x86_64-pc-windows-msvc",
];

#[test]
fn each_platform_has_its_own_layouts_values_and_symbols() {
    for path in cases("headers/targets", ".h") {
        let name = path.file_stem().unwrap().display();
        let on = |platform| facts(&run(&format!("targets/{name}.h"), &["--platform", platform]).json());
        let usual = on("x86_64-linux");
        let mut text = usual.join("\n") + "\n";
        for platform in SAMPLE {
            text += &format!("\n# What differs on {platform}\n");
            text.extend(on(platform).into_iter().filter(|fact| !usual.contains(fact)).map(|fact| fact + "\n"));
        }
        snapshot!(format!("targets-{name}"), text);
    }
}

#[test]
fn conventions_and_labels_become_abi_strings_and_link_names() {
    let flags = ["-t", "rust", "--platform=i686-pc-windows-msvc", "--platform=x86_64-apple-darwin"];
    snapshot!("portable-calls", run("targets/calls.h", &flags).stdout);
}

#[test]
fn one_file_for_several_platforms_has_cfg_only_where_they_differ() {
    let platforms = ["x86_64-linux", "s390x-unknown-linux-gnu", "x86_64-pc-windows-msvc", "x86_64-pc-windows-gnu"];
    let flags: Vec<&str> = platforms.into_iter().flat_map(|name| ["--platform", name]).chain(["-t", "rust"]).collect();
    let portable = run("targets/scalars.h", &flags);
    snapshot!("portable-scalars", portable.stderr + &portable.stdout);
}

#[test]
fn one_file_holds_every_platform() {
    let sandbox = sandbox!();
    let refusal = sandbox.write("h.h", "").run(&["header", "h.h", "--platform=mips-unknown-linux-gnu"]).exits(2).stderr;
    let known: Vec<&str> = refusal.lines().next().unwrap().split("one of ").nth(1).unwrap().split(", ").collect();
    let mut arguments = ["header", "h.h", "-t", "rust"].map(String::from).to_vec();
    // Platforms that are guarded by the same `cfg` have to agree.
    let guard = |triple: &str| {
        let rust = sandbox.write("link.h", "struct link { void *next; };").run(&[
            "header",
            "link.h",
            "-trust",
            "--platform",
            triple,
        ]);
        rust.stdout.lines().find(|line| line.contains("target_os")).unwrap().to_owned()
    };
    let guards: Vec<String> = known.iter().map(|triple| guard(triple)).collect();
    for (triple, own) in known.iter().zip(&guards) {
        let index = guards.iter().position(|other| other == own).unwrap();
        sandbox.write(format!("{index}/which.h"), format!("#define WHICH {index}"));
        arguments.extend([format!("--platform={triple}"), format!("--isystem={triple}={index}")]);
    }
    arguments.extend(["--pre-include=which.h", "--allow=WHICH"].map(String::from));
    snapshot!("portable-all", sandbox.run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).exits(0).stdout);
}

#[test]
fn platforms_that_differ_and_have_one_cfg_are_refused() {
    let sandbox = sandbox!();
    let both = ["header", "h.h", "-trust", "--platform=thumbv6m-none-eabi", "--platform=thumbv7m-none-eabi"];
    sandbox.write("h.h", "#define SIZE sizeof(long)").run(&both).exits(0);
    let run = sandbox.write("h.h", "#define VERSION __ARM_ARCH").run(&both);
    assert!(run.status != Some(0) && run.stderr.contains("no `cfg` tells the two apart"), "{}", run.stderr);
}

#[test]
fn triples_are_read_in_the_spellings_of_rust_clang_and_gcc() {
    let sandbox = sandbox!();
    sandbox.write("h.h", "#define ANDROID __ANDROID_API__\n#define IOS __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__");
    let names = "x86_64-linux x86_64-pc-linux-gnu aarch64-linux x86_64-linux-musl i586-unknown-linux-gnu riscv64-linux-gnu \
        arm64-apple-macos arm64-apple-macosx13.0 arm64-apple-ios15.2-simulator x86_64-w64-mingw32 i686-pc-win32 \
        x86_64-pc-windows-gnullvm armv7a-linux-androideabi24 thumbv7neon-linux-androideabi wasm32-wasi wasm32-wasip2 \
        x86_64-unknown-linux-gnux32 aarch64_be-unknown-linux-gnu armv7-unknown-linux-gnueabi x86_64-unknown-freebsd \
        aarch64-apple-ios-macabi wasm32-unknown-emscripten x86_64-unknown-freebsd14 riscv64a23-unknown-linux-gnu \
        powerpc64le-linux-gnu arm64-apple-tvos17 x86_64 linux -";
    let line = |name: &str| {
        let run = sandbox.run(&["header", "h.h", &format!("--platform={name}")]);
        match run.status {
            Some(0) => format!("{name}: {} {:?}\n", run.json()["platform"], facts(&run.json())),
            _ => format!("{name}: {}\n", run.exits(2).stderr.split(": use").next().unwrap()),
        }
    };
    snapshot!("triples", names.split(' ').map(line).collect::<String>());
}

#[test]
fn enums_are_short_when_asked() {
    let model = run("targets/numbers.h", &["--platform=thumbv7em-none-eabihf", "--short-enums"]).json();
    assert_eq!([&model["enums"][0]["type"], &model["enums"][1]["type"]], ["signed char", "unsigned long long"]);
}

#[test]
fn a_manifest_takes_one_platform_or_a_list() {
    let job = |keys: &str| format!("jobs:\n  h:\n    header: {{input: h.h, output: h.rs, {keys}}}\n");
    let sandbox = sandbox!();
    sandbox.write("h.h", "long f(void);");
    let first_line = |keys| {
        sandbox.write("codegen.yaml", job(keys)).run(&["codegen"]).exits(0);
        sandbox.read("h.rs").lines().next().unwrap().to_owned()
    };
    assert!(first_line("target: rust, platform: aarch64-linux, sysroot: .").contains("for aarch64-linux."));
    assert!(
        first_line("target: rust, platform: [wasm32-wasip1, x86_64-linux]")
            .contains("for wasm32-wasip1, x86_64-linux.")
    );
    sandbox
        .write("codegen.yaml", job("platform: [wasm32-wasip1, x86_64-linux]"))
        .run(&["codegen"])
        .exits(2)
        .says("only Rust");
}

#[test]
fn a_record_is_passed_by_value_only_where_rust_passes_it_as_c_does() {
    let records = [
        ("bits", "struct r { _Bool on : 1; short level : 9; char unit; }", [true, true, true]),
        ("packed", "struct __attribute__((packed)) r { char tag; long long value; }", [true, true, true]),
        ("wide bits", "struct r { long long level : 40; }", [false, true, true]),
        ("realigned", "struct __attribute__((packed, aligned(8))) r { double x; int y, z; }", [false, true, true]),
        ("one float", "struct r { double x[1]; }", [true, false, true]),
        ("pointer and float", "struct r { void *p; float x; }", [true, true, false]),
        ("no member", "struct r { int : 25; }", [false, false, false]),
    ];
    let platforms = ["armv7-unknown-linux-gnueabihf", "s390x-unknown-linux-gnu", "riscv64gc-unknown-linux-gnu"];
    for (name, record, expected) in records {
        let sandbox = sandbox!();
        sandbox.write("r.h", format!("{record};\nstruct r echo(struct r);\n"));
        let is_bound = |platform| {
            sandbox.run(&["header", "r.h", "-t", "rust", "--platform", platform]).exits(0).stdout.contains("fn echo")
        };
        assert_eq!(platforms.map(is_bound), expected, "{name}");
    }
}

#[test]
fn a_record_that_mingws_gcc_lays_out_otherwise_than_clang_is_opaque() {
    let sandbox = sandbox!();
    let header = "typedef int low __attribute__((aligned(2)));
        union by_bits { short a[3]; int b : 21; }; struct by_typedef { low a; }; union agreed { int a; int b : 3; };";
    let run = sandbox.write("r.h", header).run(&["header", "r.h", "-t", "rust", "--platform", "x86_64-pc-windows-gnu"]);
    assert!(!run.exits(0).says("`by_bits`").says("`by_typedef`").stderr.contains("of `agreed`"));
}

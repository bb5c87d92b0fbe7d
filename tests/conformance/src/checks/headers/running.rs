//! Calls of C from generated Rust on other processors and on Windows, with seeded random signatures.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::platforms::{Platform, unpacked};
use super::{Subject, Suite, clang, script};
use crate::{foreign, tools};

const SEEDS: usize = 2;
const FUNCTIONS: usize = 600;

#[derive(Clone, Copy)]
enum Machine {
    Here,
    /// Debian's name of the architecture, GCC's of the target, and qemu's of the processor.
    Qemu(&'static str, &'static str, &'static str),
    Wine,
}

const TARGETS: [(&str, Machine); 7] = [
    ("x86_64-unknown-linux-gnu", Machine::Here),
    ("aarch64-unknown-linux-gnu", Machine::Qemu("arm64", "aarch64-linux-gnu", "aarch64")),
    ("armv7-unknown-linux-gnueabihf", Machine::Qemu("armhf", "arm-linux-gnueabihf", "arm")),
    ("i686-unknown-linux-gnu", Machine::Qemu("i386", "i686-linux-gnu", "i386")),
    ("riscv64gc-unknown-linux-gnu", Machine::Qemu("riscv64", "riscv64-linux-gnu", "riscv64")),
    ("s390x-unknown-linux-gnu", Machine::Qemu("s390x", "s390x-linux-gnu", "s390x")),
    (foreign::WINDOWS, Machine::Wine),
];

/// With `core` alone to build, a target costs a fraction of what `std` does.
const MANIFEST: &str = r#"[package]
name = "calls"
edition = "2024"
[lib]
path = "lib.rs"
crate-type = ["staticlib"]
[profile.dev]
panic = "abort"
debug = false
incremental = false
[workspace]
"#;

const LIBRARY: &str = r#"#![no_std]
#![allow(nonstandard_style, unused, unsafe_op_in_unsafe_fn)]
mod default { include!("default.rs"); }
mod bindgen { include!("bindgen.rs"); }
fn is<T: PartialEq>(found: T, expected: T) -> core::ffi::c_int { (found == expected).into() }
unsafe extern "C" { safe fn abort() -> !; }
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! { abort() }
#[unsafe(no_mangle)]
unsafe extern "C" fn run() { default::run(); bindgen::run(); }
"#;

const STYLES: [(&str, &[&str]); 2] = [("default", &[]), ("bindgen", &["--style=bindgen", "--use-core"])];

pub(super) fn run(suite: &Suite<'_>) {
    for (triple, machine) in TARGETS {
        suite.check(&format!("headers/run-{triple}"), || {
            let mut called = [0; STYLES.len()];
            for seed in 0..SEEDS {
                let counts = call(triple, machine, seed).with_context(|| format!("seed {seed}"))?;
                called = [called[0] + counts[0], called[1] + counts[1]];
            }
            let (all, [default, bindgen]) = (SEEDS * FUNCTIONS, called);
            ensure!(2 * default.min(bindgen) > all, "only {default} and {bindgen} of {all} functions are bound");
            Ok(format!(
                "of {all} functions, the {default} that are bound get their values, as do {bindgen} in bindgen's style"
            ))
        });
    }
}

/// Gives how many functions were called in each style.
fn call(triple: &str, machine: Machine, seed: usize) -> Result<[usize; STYLES.len()]> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let mut generate = clang::python()?;
    generate.arg(script("random_calls.py")).args([seed, FUNCTIONS].map(|number| number.to_string()));
    tools::run(generate.current_dir(folder))?;
    let statements: BTreeMap<String, String> = serde_json::from_str(&fs::read_to_string(folder.join("calls.json"))?)?;
    let subject = Subject::new(&folder.join("calls.h")).on(&Platform::named(triple)?.without_library()?);

    let mut counts = [0; STYLES.len()];
    for ((style, flags), count) in STYLES.into_iter().zip(&mut counts) {
        let bindings = tools::run(subject.generating("rust", tools::lockstep()).args(flags))?;
        let bound = statements.iter().filter(|(name, _)| bindings.contains(&format!("pub fn {name}(")));
        let calls: Vec<&str> = bound.map(|(_, statement)| statement.as_str()).collect();
        let run = format!("pub unsafe fn run() {{\nuse crate::is;\n{}\n}}\n", calls.join("\n"));
        fs::write(folder.join(format!("{style}.rs")), bindings + &run)?;
        *count = calls.len();
    }
    fs::write(folder.join("Cargo.toml"), MANIFEST)?;
    fs::write(folder.join("lib.rs"), LIBRARY)?;
    let built = tools::cache().join("calls-target");
    let mut cargo = foreign::cargo()?;
    cargo.args(["build", "--quiet", "-Zbuild-std=core", "--target", triple, "--target-dir"]).arg(&built);
    tools::run(cargo.current_dir(folder))?;

    let program = folder.join("calls.exe");
    let mut compiler = machine.compiler()?;
    compiler.args(["-w", "-O1", "-fno-builtin", "calls.c"]).arg(built.join(triple).join("debug/libcalls.a"));
    tools::run(compiler.args(["-Wl,--gc-sections", "-o"]).arg(&program).current_dir(folder))?;
    tools::run(&mut machine.runner(&program)?)?;
    Ok(counts)
}

impl Machine {
    fn compiler(self) -> Result<Command> {
        let Machine::Qemu(debian, target, _) = self else {
            return if let Machine::Wine = self { foreign::mingw() } else { tools::program("gcc", "gcc") };
        };
        let packages =
            ["libgcc-12-dev", "libc6", "libc6-dev", "linux-libc-dev"].map(|it| format!("{it}-{debian}-cross"));
        let root = unpacked(&packages.each_ref().map(String::as_str))?.display().to_string();
        let mut clang = tools::program("clang", "clang")?;
        clang.args([format!("--target={target}"), format!("--sysroot={root}"), format!("--gcc-toolchain={root}/usr")]);
        clang.args(["-static", "-fuse-ld=lld", "-B"]).arg(folder_of_lld()?);
        Ok(clang)
    }

    fn runner(self, program: &Path) -> Result<Command> {
        let mut runner = match self {
            Machine::Here => return Ok(Command::new(program)),
            Machine::Qemu(.., processor) => tools::program(&format!("qemu-{processor}"), "qemu-user")?,
            Machine::Wine => foreign::wine()?,
        };
        runner.arg(program);
        Ok(runner)
    }
}

/// Rust ships a linker that knows every target.
fn folder_of_lld() -> Result<PathBuf> {
    let libraries = tools::run(Command::new("rustc").args(["--print", "target-libdir"]))?;
    Ok(Path::new(libraries.trim()).with_file_name("bin/gcc-ld"))
}

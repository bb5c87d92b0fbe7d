//! What a build script does with a header, and what it tells Cargo.

use std::process::Command;

use lockstep_tests::{Run, Sandbox, sandbox};

/// It prints, and reads its environment, so the tests below run it as a process of its own.
#[test]
#[ignore = "the other tests run it"]
fn build_script() {
    if std::env::var_os("OUT_DIR").is_some() {
        lockstep_codegen::build_script("codegen.yaml").unwrap();
    }
}

fn build(sandbox: &Sandbox, keys: &str, target: &str) -> Run {
    let job = format!("header: {{input: include/h.h, target: rust, output: h.rs, {keys}}}");
    sandbox.write("crate/codegen.yaml", format!("jobs:\n  h:\n    {job}\n"));
    let mut script = Command::new(std::env::current_exe().unwrap());
    script.args(["--exact", "builds::build_script", "--ignored", "--nocapture", "--quiet"]).env_remove("INCLUDE");
    Run::of(
        script
            .current_dir(sandbox.path("crate"))
            .env("OUT_DIR", sandbox.path("crate/target/out"))
            .env("TARGET", target),
    )
}

/// The lines for Cargo, with the sandbox's folder left out.
#[cfg(unix)]
fn instructions(sandbox: &Sandbox, run: Run) -> String {
    let root = sandbox.path("").canonicalize().unwrap().display().to_string();
    let printed = run.exits(0).stdout;
    printed.lines().filter(|line| line.starts_with("cargo::")).map(|line| line.replace(&root, "") + "\n").collect()
}

#[test]
fn it_follows_the_target_unless_the_job_names_a_platform() {
    let sandbox = sandbox!();
    sandbox.write("crate/include/h.h", "#define LONG_BYTES ((int)sizeof(long))\n");
    let bytes = |keys, target| {
        build(&sandbox, keys, target).exits(0);
        sandbox.read("crate/target/out/h.rs").split("c_int = ").nth(1).unwrap()[..1].to_owned()
    };
    assert_eq!(bytes("", "x86_64-pc-windows-msvc"), "4");
    assert_eq!(bytes("", "aarch64-apple-darwin"), "8");
    assert_eq!(bytes("platform: wasm32-wasip1", "mips-unknown-linux-gnu"), "4");
    build(&sandbox, "", "mips-unknown-linux-gnu").exits(101).says("the platform `mips-unknown-linux-gnu` is not known");
}

#[cfg(unix)]
#[test]
fn it_names_files_links_and_variables_and_no_folder_of_the_system() {
    let sandbox = sandbox!();
    let helpers: String = (0..7).map(|n| format!("static int helper{n};\n")).collect();
    sandbox.write("crate/include/h.h", format!("#include <current.h>\n#include <outside.h>\n{helpers}"));
    sandbox.write("crate/versions/2.h", "").write("system/include/outside.h", "");
    std::os::unix::fs::symlink("../versions/2.h", sandbox.path("crate/include/current.h")).unwrap();
    let keys = format!("include: [/usr/no-such-folder, include], isystem: [{:?}]", sandbox.path("system/include"));
    lockstep_tests::snapshot!("build-script", instructions(&sandbox, build(&sandbox, &keys, "x86_64-pc-windows-msvc")));
}

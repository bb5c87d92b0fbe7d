//! Finding a platform's C library, and never another's.

use lockstep_tests::{Run, Sandbox, sandbox, snapshot};

const VARIABLES: [&str; 5] = ["SDKROOT", "INCLUDE", "WASI_SYSROOT", "WASI_SDK_PATH", "ANDROID_NDK_HOME"];

/// Each of these folders has a `stdlib.h` that says where it is.
fn machine(folders: &[&str]) -> Sandbox {
    let sandbox = sandbox!();
    sandbox.write("h.h", "#include <stdlib.h>\n#define FOUND HERE\n");
    for folder in folders {
        sandbox.write(format!("{folder}/stdlib.h"), format!("#define HERE {folder:?}\n"));
    }
    sandbox
}

fn header(sandbox: &Sandbox, flags: &str, variables: &[(&str, &str)]) -> Run {
    let mut command = sandbox.command(&["header", "h.h"]);
    for name in VARIABLES {
        command.env_remove(name);
    }
    Run::of(command.args(flags.split(' ')).env("PATH", sandbox.path("bin")).envs(variables.iter().copied()))
}

#[track_caller]
fn found(run: Run) -> String {
    run.exits(0).json()["constants"][0]["value"].as_str().unwrap().to_owned()
}

#[test]
fn each_platform_has_its_own_folder_in_a_sysroot() {
    let expected = [
        ("aarch64-unknown-linux-gnu", "root/usr/aarch64-linux-gnu/include"),
        ("x86_64-unknown-linux-musl", "root/usr/include/x86_64-linux-musl"),
        ("x86_64-unknown-linux-gnu", "root/usr/include"),
        ("i686-pc-windows-gnu", "root/usr/i686-w64-mingw32/include"),
        ("x86_64-pc-windows-msvc", "root/sdk/include/ucrt"),
        ("wasm32-wasip1", "root/include/wasm32-wasi"),
    ];
    let sandbox = machine(&expected.map(|(_, folder)| folder));
    for (platform, folder) in expected {
        assert_eq!(found(header(&sandbox, &format!("--sysroot=root --platform={platform}"), &[])), folder);
    }
}

#[test]
fn the_environment_names_a_library_unless_a_flag_does() {
    let ndk = "ndk/toolchains/llvm/prebuilt/linux-x86_64/sysroot/usr/include";
    let sandbox = machine(&["MacOSX.sdk/usr/include", "ucrt", "wasi/share/wasi-sysroot/include", ndk, "mine"]);
    for (platform, variable, folder) in [
        ("aarch64-apple-darwin", ("SDKROOT", "MacOSX.sdk"), "MacOSX.sdk/usr/include"),
        ("x86_64-pc-windows-msvc", ("INCLUDE", "crt;ucrt;"), "ucrt"),
        ("wasm32-wasip1", ("WASI_SDK_PATH", "wasi"), "wasi/share/wasi-sysroot/include"),
        ("aarch64-linux-android", ("ANDROID_NDK_HOME", "ndk"), ndk),
    ] {
        assert_eq!(found(header(&sandbox, &format!("--platform={platform}"), &[variable])), folder);
        assert_eq!(found(header(&sandbox, &format!("--platform={platform} --isystem=mine"), &[variable])), "mine");
    }
}

#[cfg(unix)]
#[test]
fn xcrun_is_asked_when_sdkroot_is_for_another_platform() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = machine(&["MacOSX14.sdk/usr/include", "iphoneos/usr/include"]);
    sandbox.write("bin/xcrun", "#!/bin/sh\necho \"$2\"\n");
    std::fs::set_permissions(sandbox.path("bin/xcrun"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let run = header(&sandbox, "--platform=aarch64-apple-ios", &[("SDKROOT", "MacOSX14.sdk")]);
    assert_eq!(found(run), "iphoneos/usr/include");
}

#[test]
fn frameworks_are_found_in_the_sdk_and_in_their_umbrella() {
    let (sandbox, outer) = (machine(&[]), "sdk/System/Library/Frameworks/Outer.framework");
    sandbox.write("h.h", "#include <Outer/Outer.h>\n#define FOUND HERE\n");
    sandbox.write(format!("{outer}/Headers/Outer.h"), "#include <Inner/Inner.h>\n");
    sandbox.write(format!("{outer}/Frameworks/Inner.framework/Headers/Inner.h"), "#define HERE \"inner\"\n");
    assert_eq!(found(header(&sandbox, "--platform=aarch64-apple-darwin --sysroot=sdk", &[])), "inner");
}

#[test]
fn a_missing_or_foreign_library_is_an_error_that_says_what_was_tried() {
    let sandbox = machine(&["root/usr/include"]);
    sandbox.write("root/usr/include/gnu-versions.h", "").write("root/usr/include/stdlib.h", "#define __GLIBC__ 2\n");
    let flags = [
        "--platform=x86_64-unknown-linux-musl --sysroot=root",
        "--platform=x86_64-pc-windows-msvc",
        "--platform=aarch64-apple-ios",
        "--platform=wasm32-unknown-unknown -Iroot/usr/include",
        "--platform=wasm32-wasip1 --sysroot=nowhere",
    ];
    snapshot!("library-errors", flags.map(|flags| header(&sandbox, flags, &[]).exits(2).stderr).join("\n"));
}

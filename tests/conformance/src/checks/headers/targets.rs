//! Every platform beside `clang --target`, and its bindings beside that target's rustc.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::platforms::{self, Platform, Toolchain};
use super::{Subject, Suite, bindings, clang, libraries, records, script};
use crate::tools;

/// One for each set of layout rules, and the big-endian one.
const IN_CI: [&str; 7] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-apple-darwin",
    "armv7-unknown-linux-gnueabihf",
    "i686-pc-windows-msvc",
    "x86_64-pc-windows-gnu",
    "i686-unknown-linux-gnu",
    "s390x-unknown-linux-gnu",
];
/// Their C libraries are small downloads.
const LIBRARIES_IN_CI: [&str; 2] = ["x86_64-unknown-linux-musl", "i686-pc-windows-gnu"];

/// The targets for which conda-forge has Rust's library.
const COMPILED: [&str; 4] =
    ["aarch64-apple-darwin", "x86_64-pc-windows-msvc", "wasm32-unknown-unknown", "aarch64-linux-android"];
const RUST_RELEASE: &str = "1.93.1";

const FREESTANDING_HEADERS: &str = "float.h limits.h stdalign.h stdarg.h stdbool.h stddef.h stdint.h";
const MAIN_HEADERS: &str = "assert.h complex.h ctype.h dirent.h dlfcn.h errno.h fcntl.h fenv.h glob.h grp.h inttypes.h \
    locale.h math.h netdb.h poll.h pthread.h pwd.h regex.h sched.h semaphore.h setjmp.h signal.h spawn.h stdio.h stdlib.h \
    string.h termios.h time.h unistd.h wchar.h wctype.h arpa/inet.h net/if.h netinet/in.h netinet/tcp.h sys/ioctl.h \
    sys/mman.h sys/resource.h sys/select.h sys/socket.h sys/stat.h sys/time.h sys/types.h sys/un.h sys/wait.h \
    dispatch/dispatch.h mach/mach.h os/lock.h sys/event.h sys/epoll.h";
/// CI has no time for clang's dump of these.
const LARGE_HEADERS: &str = "winsock2.h windows.h";

pub(super) fn run(suite: &Suite<'_>, bionic: Option<&Path>) {
    for platform in platforms::ALL {
        let (triple, has_library) = (platform.triple, platform.has_library(bionic));
        if suite.full || IN_CI.contains(&triple) {
            suite.check(&format!("headers/target-cases-{triple}"), || cases(&platform.without_library()?));
            suite.check(&format!("headers/target-records-{triple}"), || {
                records::layouts(&platform.without_library()?, suite.full)
            });
        }
        if has_library && (suite.full || LIBRARIES_IN_CI.contains(&triple)) {
            suite.check(&format!("headers/target-libc-{triple}"), || {
                c_library(&platform.with_library(bionic)?, suite.full)
            });
        }
        if has_library && suite.full {
            suite.check(&format!("headers/target-libraries-{triple}"), || nine(&platform.with_library(bionic)?));
        }
    }
    suite.check("headers/target-cfg", rust_knows_each_by_its_cfg);
    suite.check("headers/target-big-endian", big_endian_bit_fields);
    if suite.full {
        suite.check("headers/target-rust", || rust_compiles(bionic));
        suite.check("headers/target-workspace", workspace_compiles);
    }
}

/// The predicate that bindings for a platform are guarded by holds of what rustc says of that target.
fn rust_knows_each_by_its_cfg() -> Result<String> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("h.h"), "struct link { struct link *next; };")?;
    for Platform { triple, .. } in platforms::ALL {
        let theirs = tools::run(Command::new("rustc").args(["--print=cfg", "--target", triple]))?;
        let ours =
            tools::run(tools::lockstep().args(["header", "h.h", "-trust", "--platform", triple]).current_dir(&folder))?;
        let predicate = ours.lines().find_map(|line| line.trim().strip_prefix("all(")?.strip_suffix("),"));
        for term in predicate.context("the bindings have no predicate")?.split(", ") {
            ensure!(theirs.lines().any(|line| line == term.replace(' ', "")), "{triple} does not have {term}");
        }
    }
    Ok(format!("rustc gives {} targets the values of `cfg` that bindings test", platforms::ALL.len()))
}

fn case_files() -> Result<Vec<PathBuf>> {
    tools::files(&tools::repository().join("tests/cases/headers/targets"), "h")
}

fn includes<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("#include <{name}>\n")).collect()
}

fn cases(toolchain: &Toolchain) -> Result<String> {
    let headers = case_files()?;
    for header in &headers {
        Subject::new(header).on(toolchain).agrees_with_clang().with_context(|| header.display().to_string())?;
    }
    Ok(format!("{} headers and {} built-in constants agree with clang", headers.len(), built_in_constants(toolchain)?))
}

/// The predefined macros, and those of the headers that a compiler brings.
fn built_in_constants(toolchain: &Toolchain) -> Result<usize> {
    // Without a C library, clang 14 has its own fast types and `MB_LEN_MAX`, and leaves small maxima unpromoted.
    // The rest are helpers, or are not in clang 14.
    const OURS_ALONE: &str = "U?INT_FAST(16|32)_M..|UINT(_LEAST|_FAST)?(8|16)_MAX|\
        MB_LEN_MAX|.*LIBRARY_FAST.*|__U?(INT_LEAST|INT_FAST|INT)[0-9]+_WIDTH__|\
        __CHAR(16|32)_.*|__GNUC_VA_LIST|.*_HAS_SUBNORM|WINT_M..|WCHAR_M..";
    const OF_CLANG_14: &str = "__clang_.*|__BITINT_MAXWIDTH__|__BOOL_WIDTH__|__FLT_EVAL_METHOD__|__ARM_ACLE";
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("built_in.h");
    fs::write(&path, includes(FREESTANDING_HEADERS.split(' ')))?;
    let subject = Subject::new(&path).on(toolchain);
    let mut generate = subject.generating("json", tools::lockstep());
    generate.args(["--allow=.*", "--block", OURS_ALONE]);
    if toolchain.platform.needs_newer_clang {
        generate.args(["--block", OF_CLANG_14]);
    }
    // clang makes these `long`, and OpenBSD's own headers do not.
    if toolchain.platform.triple.ends_with("openbsd") {
        generate.args(["--block", "__U?INT_(LEAST|FAST)64_MAX__"]);
    }
    let json = tools::run(&mut generate)?;
    clang::constants(&subject, &serde_json::from_str(&json)?)
}

/// Those of the usual headers that this library has, and that clang takes together.
fn c_library(toolchain: &Toolchain, full: bool) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let subject = Subject { also: toolchain.folders.last().cloned(), ..Subject::new(&folder.path().join("libc.h")) };
    let subject = subject.on(toolchain);
    let exists = |name: &&str| toolchain.folders.iter().any(|folder| folder.join(name).is_file());
    let large: Vec<&str> = LARGE_HEADERS.split(' ').filter(exists).collect();
    let mut names = if full { large.clone() } else { Vec::new() };
    for name in MAIN_HEADERS.split(' ').filter(exists) {
        fs::write(&subject.path, includes([name]))?;
        names.extend(clang::accepts(&subject)?.then_some(name));
    }
    ensure!(names.contains(&"stdio.h"), "clang does not take this library's `stdio.h`");
    fs::write(&subject.path, includes(names.iter().copied()))?;
    let agreement = subject.agrees_with_clang()?;
    fs::write(&subject.path, includes(large.iter().copied()))?;
    subject.generate("rust")?;
    Ok(format!("{} headers: {agreement}", names.len()))
}

fn nine(toolchain: &Toolchain) -> Result<String> {
    let (mut agreed, mut refused) = (0, Vec::new());
    for library in libraries::ALL {
        let subject = library.apart()?.on(toolchain);
        if clang::accepts(&subject)? {
            subject.agrees_with_clang().context(library.name)?;
            agreed += 1;
        } else {
            refused.push(library.name);
        }
    }
    ensure!(agreed > 0, "clang takes none of the libraries");
    Ok(format!("{agreed} libraries agree with clang; clang refuses {refused:?}"))
}

/// Bit-fields are plain bytes to the bindings, so a big-endian target's can be tried on this machine.
fn big_endian_bit_fields() -> Result<String> {
    let (scratch, toolchain) = (tempfile::tempdir()?, Platform::named("s390x-unknown-linux-gnu")?.without_library()?);
    let (folder, subject) = (scratch.path(), Subject::new(&script("big_endian.h")).on(&toolchain));
    bindings::write(&subject, folder, "bindings")?;
    let rust = fs::read_to_string(folder.join("bindings.rs"))?;
    let rust = rust.replace("target_arch = \"s390x\"", &format!("target_arch = {:?}", std::env::consts::ARCH));
    fs::write(folder.join("bindings.rs"), rust.replace("target_endian = \"big\"", "target_endian = \"little\""))?;
    for name in ["big_endian.rs", "big_endian.py"] {
        fs::copy(script(name), folder.join(name))?;
    }
    let mut compile = clang::compiler()?;
    compile.args(toolchain.clang_flags()).args(["-c", "-DSAMPLE", "-o", "sample.o"]).arg(&subject.path);
    tools::run(compile.current_dir(folder))?;
    let mut extract = tools::program("objcopy", "binutils")?;
    tools::run(extract.args(["-Ielf64-big", "-Obinary", "-j.data", "sample.o", "sample.bin"]).current_dir(folder))?;
    tools::run(bindings::rustc(folder).arg("big_endian.rs"))?;
    tools::run(&mut Command::new(folder.join("big_endian")))?;
    tools::run(clang::python()?.arg("big_endian.py").current_dir(folder))?;
    Ok("Rust and ctypes read and write the bytes that clang gives".to_owned())
}

/// The folder of a `cargo` and a `rustc` that know [`COMPILED`].
fn cross_rust() -> Result<PathBuf> {
    let libraries = COMPILED.map(|triple| format!("rust-std-{triple}={RUST_RELEASE}"));
    let compiler = format!("rust={RUST_RELEASE}");
    let packages: Vec<&str> = libraries.iter().chain([&compiler]).map(String::as_str).collect();
    Ok(tools::conda(&format!("rust-{RUST_RELEASE}"), &packages)?.join("bin"))
}

fn compile(bindings: &str, triple: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("bindings.rs"), bindings)?;
    let mut rustc = Command::new(cross_rust()?.join("rustc"));
    rustc.args([
        "--edition=2024",
        "-Dwarnings",
        "--crate-type=lib",
        "--emit=metadata",
        "bindings.rs",
        "--target",
        triple,
    ]);
    tools::run(rustc.current_dir(&folder)).map(drop)
}

/// The bindings hold layout assertions, so this compares Rust's layouts with ours.
fn rust_compiles(bionic: Option<&Path>) -> Result<String> {
    let toolchains = COMPILED.map(|triple| Platform::named(triple)?.with_library(bionic));
    let toolchains: Vec<Toolchain> = toolchains.into_iter().collect::<Result<_>>()?;
    let folder = tempfile::tempdir()?;
    let mut subjects: Vec<Subject> = case_files()?.iter().map(|path| Subject::new(path)).collect();
    subjects.push(records::generate(folder.path(), 0, 500)?);
    subjects.extend(libraries::ALL.iter().map(libraries::Library::apart).collect::<Result<Vec<_>>>()?);
    let (mut single, mut shared) = (0, 0);
    for subject in subjects {
        let mut accepted = Vec::new();
        for toolchain in &toolchains {
            let subject = subject.clone().on(toolchain);
            if clang::accepts(&subject)? {
                compile(&subject.generate("rust")?, toolchain.platform.triple)
                    .context(subject.path.display().to_string())?;
                accepted.push(toolchain);
            }
        }
        single += accepted.len();
        if accepted.len() > 1 {
            compile_together(&subject, &accepted).with_context(|| subject.path.display().to_string())?;
            shared += usize::from(accepted.len() == toolchains.len());
        }
    }
    ensure!(shared > 0, "no header is for all of the targets");
    Ok(format!("{single} files for one target compile, and {shared} for all {} at once", toolchains.len()))
}

fn compile_together(subject: &Subject, toolchains: &[&Toolchain]) -> Result<()> {
    let mut generate = subject.generating("rust", tools::lockstep());
    let bindings = tools::run(generate.args(toolchains.iter().flat_map(|toolchain| toolchain.our_flags())))?;
    toolchains.iter().try_for_each(|toolchain| compile(&bindings, toolchain.platform.triple))?;
    let refusal = compile(&bindings, "x86_64-unknown-linux-gnu").err().context("another target compiles it")?;
    ensure!(format!("{refusal:#}").contains("are only for"), "another target fails in another way: {refusal:#}");
    Ok(())
}

fn workspace_compiles() -> Result<String> {
    let rust = cross_rust()?;
    for triple in &COMPILED[..2] {
        let mut cargo = Command::new(rust.join("cargo"));
        cargo.args(["check", "--locked", "--workspace", "--target", triple]).current_dir(tools::repository());
        cargo.env("RUSTC", rust.join("rustc")).env("CARGO_TARGET_DIR", tools::cache().join("cross-check"));
        tools::run(&mut cargo)?;
    }
    Ok("the workspace passes `cargo check` for macOS and Windows".to_owned())
}

//! Asking a C compiler for its macros and folders.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use lockstep_core::Diagnostic;

use super::{Platform, Standard};
use crate::codes;

/// What a C compiler has said of itself. It is never shown the header.
#[derive(Clone, Debug)]
pub struct Compiler {
    pub(crate) platform: Platform,
    /// Every platform that its macros fit, since some differ only by the model of the processor.
    fitting: Vec<Platform>,
    pub(crate) standard: Standard,
    pub(crate) short_enums: bool,
    pub(crate) macros: String,
    pub(crate) folders: Vec<PathBuf>,
    pub(crate) frameworks: Vec<PathBuf>,
}

impl Compiler {
    /// Runs a command that takes GCC's options, such as `cc` or `clang --target=aarch64-linux-gnu`, on an empty file.
    pub fn ask(command: &str) -> Result<Compiler, Diagnostic> {
        let error = |what: String| Diagnostic::error(codes::C_COMPILER, format!("the compiler `{command}` {what}"));
        let mut words = command.split_whitespace();
        let mut run = Command::new(words.next().unwrap_or_default());
        run.args(words).args(["-x", "c", "-E", "-dM", "-v", "-"]).env("LC_ALL", "C").stdin(Stdio::null());
        let output = run.output().map_err(|cause| error(format!("cannot be started: {cause}")))?;
        let (macros, log) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        if !output.status.success() {
            let cause = log.lines().find(|line| line.contains("error")).or(log.lines().last());
            return Err(error(format!("failed: {}", cause.unwrap_or_default())));
        }
        let theirs = definitions(&macros);
        let fitting = identify(&theirs, &log);
        let Some(&platform) = fitting.first() else {
            return Err(error(
                "is for no known platform, or has an option that changes the platform's types".to_owned(),
            ));
        };
        if ["-fpack-struct", "ms-bitfields", "-malign-double", "-mregparm", "-mrtd"]
            .iter()
            .any(|it| command.contains(it))
        {
            return Err(error("has an option that changes the platform's types, which is not supported".to_owned()));
        }
        let standard = Standard {
            version: theirs.get("__STDC_VERSION__").and_then(|value| value.trim_end_matches('L').parse().ok()),
            strict: theirs.contains_key("__STRICT_ANSI__"),
            is_cpp: false,
        };
        let short_enums = command.contains("-fshort-enums") || theirs.get("__ARM_SIZEOF_MINIMAL_ENUM") == Some(&"1");
        let (mut folders, mut frameworks) = (Vec::new(), Vec::new());
        let list = log.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
        for line in list.map_while(|line| line.strip_prefix(' ')) {
            match line.strip_suffix(" (framework directory)") {
                Some(folder) => frameworks.push(folder.into()),
                None => folders.push(line.into()),
            }
        }
        Ok(Compiler { platform, fitting, standard, short_enums, macros: macros.into_owned(), folders, frameworks })
    }

    /// The platform that it compiles for.
    pub fn platform(&self) -> Platform {
        self.platform
    }

    /// Takes it to compile for `platform`, and says whether its macros allow that.
    pub fn assume(&mut self, platform: Platform) -> bool {
        let fits = self.fitting.contains(&platform);
        if fits {
            self.platform = platform;
        }
        fits
    }
}

/// Macros that between them tell the platforms apart, and that an option which changes types would change.
#[rustfmt::skip]
const DISTINGUISHING_MACROS: &[&str] = &[
    "__x86_64__", "__i386__", "__aarch64__", "__arm__", "__riscv", "__s390x__", "__wasm32__", "__linux__",
    "__ANDROID__", "__APPLE__", "__APPLE_EMBEDDED_SIMULATOR__", "__MINGW32__", "_WIN32", "__wasi__", "__ARM_PCS_VFP",
    "__riscv_float_abi_double", "__CHAR_UNSIGNED__", "__BYTE_ORDER__", "__SIZEOF_POINTER__", "__SIZEOF_LONG__",
    "__SIZEOF_WCHAR_T__", "__LDBL_MANT_DIG__", "__powerpc__", "_CALL_ELF", "__loongarch__", "__sparc__",
    "__riscv_float_abi_single",
];
/// Macros of systems, whose values do not matter.
const SYSTEM_MACROS: &[&str] =
    &["__FreeBSD__", "__NetBSD__", "__OpenBSD__", "__sun", "__Fuchsia__", "__EMSCRIPTEN__", "__OHOS__"];

fn definitions(text: &str) -> HashMap<&str, &str> {
    let lines = text.lines().filter_map(|line| line.strip_prefix("#define "));
    lines.map(|line| line.split_once(' ').unwrap_or((line, ""))).collect()
}

/// The platforms whose macros a compiler has, the closest first. No macro tells musl from glibc, but its triple or its folders do.
fn identify(theirs: &HashMap<&str, &str>, log: &str) -> Vec<Platform> {
    let is_musl = log.lines().any(|line| (line.starts_with("Target: ") || line.starts_with(" /")) && names_musl(line));
    let fits = |platform: &Platform| {
        let target = platform.target();
        let text = target.macros(Standard::default());
        let ours = definitions(&text);
        // A macro for the system's release tells macOS from iOS, whatever its value.
        let releases = target.release.iter().flat_map(|release| release.macros);
        DISTINGUISHING_MACROS.iter().all(|name| ours.get(name) == theirs.get(name))
            && releases.filter(|name| ours.contains_key(*name)).all(|name| theirs.contains_key(name))
            && SYSTEM_MACROS.iter().all(|name| ours.contains_key(name) == theirs.contains_key(name))
            && (target.cfg.os != "none" || !theirs.contains_key("__unix__"))
            && names_musl(target.triple) == is_musl
    };
    let missing = |platform: &Platform| {
        platform.target().telling_macros().split_ascii_whitespace().filter(|name| !theirs.contains_key(name)).count()
    };
    let mut fitting: Vec<Platform> = Platform::ALL.iter().copied().filter(fits).collect();
    fitting.sort_by_cached_key(missing);
    fitting
}

fn names_musl(text: &str) -> bool {
    text.contains("linux-musl") || text.contains("/musl/include")
}

//! Asking a C compiler for its macros and folders.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use lockstep_core::Diagnostic;

use super::Platform;

/// What a C compiler has said of itself. It is never shown the header.
#[derive(Clone, Debug)]
pub struct Compiler {
    pub(crate) platform: Platform,
    pub(crate) macros: String,
    pub(crate) folders: Vec<PathBuf>,
}

impl Compiler {
    /// Runs a command that takes GCC's options, such as `cc` or `clang --target=aarch64-linux-gnu`, on an empty file.
    pub fn ask(command: &str) -> Result<Compiler, Diagnostic> {
        let error = |what: String| Diagnostic::error("c-compiler", format!("the compiler `{command}` {what}"));
        let mut words = command.split_whitespace();
        let mut run = Command::new(words.next().unwrap_or_default());
        run.args(words).args(["-x", "c", "-E", "-dM", "-v", "-"]).env("LC_ALL", "C").stdin(Stdio::null());
        let output = run.output().map_err(|cause| error(format!("cannot be started: {cause}")))?;
        let (macros, log) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        if !output.status.success() {
            let cause = log.lines().find(|line| line.contains("error")).or(log.lines().last());
            return Err(error(format!("failed: {}", cause.unwrap_or_default())));
        }
        let defines = |names: &[&str]| names.iter().all(|name| macros.contains(&format!("#define {name} ")));
        let platform = if defines(&["__linux__", "__LP64__", "__x86_64__"]) {
            Platform::X86_64Linux
        } else if defines(&["__linux__", "__LP64__", "__AARCH64EL__"]) {
            Platform::Aarch64Linux
        } else {
            return Err(error("is for neither x86-64 nor AArch64 Linux, whose layouts are the ones known".to_owned()));
        };
        let option_changes_layouts = defines(&["__CHAR_UNSIGNED__"]) == platform.char_is_signed()
            || ["-fshort-enums", "-fshort-wchar", "-fpack-struct", "-mms-bitfields", "-mlong-double"]
                .iter()
                .any(|option| command.contains(option));
        if option_changes_layouts {
            return Err(error("has an option that changes the platform's types, which is not supported".to_owned()));
        }
        let list = log.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
        let folders = list.map_while(|line| line.strip_prefix(' ')).map(PathBuf::from).collect();
        Ok(Compiler { platform, macros: macros.into_owned(), folders })
    }
}

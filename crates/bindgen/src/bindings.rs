//! The generated text, and ways to write it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fmt, fs, thread};

use crate::RustEdition;

/// Generated Rust. `to_string` gives its text.
#[derive(Debug)]
pub struct Bindings {
    /// The first line and the raw lines, which no formatter touches.
    pub(crate) preamble: String,
    pub(crate) items: String,
    pub(crate) rustfmt: Option<Rustfmt>,
    pub(crate) formatted: OnceLock<Option<String>>,
}

#[derive(Debug)]
pub(crate) struct Rustfmt {
    pub(crate) program: Option<PathBuf>,
    pub(crate) configuration: Option<PathBuf>,
    pub(crate) edition: RustEdition,
}

impl Bindings {
    /// Writes the text to a file, in place of what that held.
    pub fn write_to_file<P: AsRef<Path>>(&self, path: P) -> io::Result<()> {
        fs::write(path, self.to_string())
    }

    /// Writes the text.
    pub fn write(&self, mut writer: impl Write) -> io::Result<()> {
        write!(writer, "{self}")
    }
}

impl fmt::Display for Bindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let formatted = self.formatted.get_or_init(|| self.rustfmt.as_ref()?.format_or_warn(&self.items));
        write!(f, "{}{}", self.preamble, formatted.as_ref().unwrap_or(&self.items))
    }
}

impl Rustfmt {
    fn format_or_warn(&self, text: &str) -> Option<String> {
        self.format(text)
            .inspect_err(|error| eprintln!("warning: the bindings are not formatted by rustfmt: {error}"))
            .ok()
    }

    fn format(&self, text: &str) -> io::Result<String> {
        let program = self.program.clone().or_else(|| env::var_os("RUSTFMT").map(PathBuf::from));
        let mut command = Command::new(program.unwrap_or_else(|| "rustfmt".into()));
        command.args(["--edition", &self.edition.to_string()]).stdin(Stdio::piped()).stdout(Stdio::piped());
        if let Some(path) = &self.configuration {
            command.arg("--config-path").arg(path);
        }
        let mut child = command.spawn()?;
        let input = child.stdin.take();
        // Both pipes can fill, so one thread feeds it while this one reads.
        let output = thread::scope(|scope| {
            scope.spawn(move || input.map(|mut input| input.write_all(text.as_bytes())));
            child.wait_with_output()
        })?;
        match output.status.success() {
            true => String::from_utf8(output.stdout).map_err(io::Error::other),
            false => Err(io::Error::other(output.status.to_string())),
        }
    }
}

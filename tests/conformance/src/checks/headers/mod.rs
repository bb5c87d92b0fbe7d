//! Conformance of `lockstep-headers`.

mod bindings;
mod c23;
mod clang;
mod cpp;
pub(crate) mod libraries;
mod platforms;
mod pytorch;
mod records;
mod running;
mod sweep;
mod targets;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use self::platforms::Toolchain;
use super::Suite;
use crate::tools;

#[derive(clap::Args)]
pub(super) struct HeadersOptions {
    /// Compare with clang on every C header under these folders, such as /usr/include.
    #[arg(long, value_name = "DIR", num_args = 1..)]
    sweep: Vec<PathBuf>,
    /// The platform of the sweep, with the C library that the other checks use for it.
    #[arg(long, value_name = "TRIPLE", requires = "sweep")]
    sweep_platform: Option<String>,
    /// A checkout of Android's C library, to check the Android targets with.
    #[arg(long, value_name = "DIR")]
    bionic: Option<PathBuf>,
    /// PyTorch's `common_with_cwrap.py`, to compare `cwrap` with on generated declarations.
    #[arg(long, value_name = "FILE")]
    cwrap_script: Option<PathBuf>,
    /// Real `.cwrap` files to compare on as well.
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "cwrap_script")]
    cwrap: Vec<PathBuf>,
}

pub(super) fn run(suite: &Suite<'_>, options: &HeadersOptions) {
    for library in libraries::ALL {
        suite.check(&format!("headers/library-{}", library.name), || library.subject()?.check_everything());
    }
    suite.check("headers/cases", cases);
    suite.check("headers/calls", bindings::calls);
    if suite.full {
        suite.check("headers/c23", c23::run);
        running::run(suite);
    }
    cpp::run(suite);
    targets::run(suite, options.bionic.as_deref());
    suite.check("headers/records-bindings", || records::through_bindings(suite.full));
    pytorch::run(suite, options.cwrap_script.as_deref(), &options.cwrap);
    if !options.sweep.is_empty() {
        suite.check("headers/sweep", || {
            let with_library = |triple| platforms::Platform::named(triple)?.with_library(options.bionic.as_deref());
            sweep::run(&options.sweep, options.sweep_platform.as_deref().map(with_library).transpose()?, suite.full)
        });
    }
}

fn cases() -> Result<String> {
    let folder = tools::repository().join("tests/cases/headers");
    let headers = [tools::files(&folder.join("c"), "h")?, tools::files(&folder.join("awkward"), "h")?].concat();
    for header in &headers {
        Subject::new(header).check_everything().map_err(|error| error.context(header.display().to_string()))?;
    }
    Ok(format!("{} headers agree with clang, and their bindings compile and import", headers.len()))
}

fn script(name: &str) -> PathBuf {
    tools::repository().join("tests/conformance/scripts/headers").join(name)
}

/// The elements of a JSON array.
fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A header, and how it is to be read.
#[derive(Clone)]
pub(crate) struct Subject {
    pub(crate) path: PathBuf,
    pub(crate) also: Option<PathBuf>,
    pub(crate) include: Option<PathBuf>,
    /// `None` is this machine's.
    toolchain: Option<Toolchain>,
}

impl Subject {
    fn new(path: &Path) -> Self {
        Subject { path: path.to_owned(), also: None, include: None, toolchain: None }
    }

    fn on(self, toolchain: &Toolchain) -> Self {
        Subject { toolchain: Some(toolchain.clone()), ..self }
    }

    fn include_flag(&self) -> Option<String> {
        self.include.as_ref().map(|folder| format!("-I{}", folder.display()))
    }

    fn clang_flags(&self) -> Vec<String> {
        self.toolchain.iter().flat_map(Toolchain::clang_flags).chain(self.include_flag()).collect()
    }

    /// Adds the arguments that generate `target`.
    pub(crate) fn generating(&self, target: &str, mut lockstep: Command) -> Command {
        lockstep.arg("header").arg(&self.path).args(["-t", target]);
        if let Some(also) = &self.also {
            lockstep.arg("--also").arg(also);
        }
        lockstep.args(self.include_flag()).args(self.toolchain.iter().flat_map(Toolchain::our_flags));
        lockstep
    }

    fn generate(&self, target: &str) -> Result<String> {
        tools::run(&mut self.generating(target, tools::lockstep()))
    }

    fn model(&self) -> Result<Value> {
        Ok(serde_json::from_str(&self.generate("json")?)?)
    }

    fn agrees_with_clang(&self) -> Result<String> {
        let model = self.model()?;
        let (declarations, constants) = (clang::declarations(self, &model)?, clang::constants(self, &model)?);
        Ok(format!("{declarations} and {constants} integers agree with clang"))
    }

    fn check_everything(&self) -> Result<String> {
        let agreement = self.agrees_with_clang()?;
        bindings::are_valid(self)?;
        Ok(format!("{agreement}; the Rust compiles; the ctypes imports"))
    }
}

//! The `check-params` command and job.

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, EntryKind, Loader, Result, Slashed};
use lockstep_params::{Definitions, ParamsGuard};

use super::Context;
use super::guard::{GuardJob, Side, guard_job};
use super::params::{Numbering, evaluate};
use crate::codes;

guard_job! {
    pub(crate) struct CheckParamsJob {
        /// The description files, which act as one. The lock is named after the first.
        #[cfg_attr(feature = "cli", arg(id = "input", required = true, value_name = "FILE"))]
        inputs: Vec<PathBuf>,
        /// The project's own dtypes and their numbers, instead of MegEngine's.
        #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=NUMBER,...", value_parser = super::params::parse_dtypes))]
        dtypes: Option<Numbering>,
    }
}

impl GuardJob for CheckParamsJob {
    type Guard = ParamsGuard;
    const SOURCE_EXTENSIONS: &[&str] = &["py"];

    fn guard(&self) -> ParamsGuard {
        ParamsGuard::default()
    }

    fn input(&self) -> &Path {
        self.inputs.first().map_or(Path::new(""), PathBuf::as_path)
    }

    fn inputs(&self) -> Vec<&Path> {
        self.inputs.iter().map(PathBuf::as_path).collect()
    }

    fn load(
        &self,
        _: &Context<'_>,
        loader: &dyn Loader,
        side: Side<'_>,
        warnings: &mut Diagnostics,
    ) -> Result<Definitions> {
        let files = match side {
            Side::Today => self.inputs.clone(),
            Side::Revision => self.inputs.iter().filter(|input| loader.kind(input).is_some()).cloned().collect(),
            Side::Copy(folder) if loader.kind(folder) == Some(EntryKind::Folder) => {
                let copies = self.inputs.iter().filter_map(|input| Some(folder.join(input.file_name()?)));
                those_that_existed(copies.collect(), loader, &folder.slashed(), warnings)
            }
            Side::Copy(file) => vec![file.to_owned()],
        };
        evaluate(loader, &files, self.dtypes.as_ref())
    }
}

/// A file may have been added since an older version. If none of them was there, all are kept, to fail when read.
fn those_that_existed(
    files: Vec<PathBuf>,
    loader: &dyn Loader,
    version: &str,
    warnings: &mut Diagnostics,
) -> Vec<PathBuf> {
    let (present, absent): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| loader.kind(file).is_some());
    if present.is_empty() {
        return absent;
    }
    warnings.extend(absent.iter().map(|file| {
        let message = format!("`{}` is not in `{version}`, so its params count as new", file.slashed());
        Diagnostic::warning(codes::OLD_INPUT_MISSING, message)
            .help("if it was renamed, compare with the old lock instead")
    }));
    present
}

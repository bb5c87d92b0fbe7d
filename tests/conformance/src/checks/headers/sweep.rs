//! Every header under a folder that clang takes as C without help.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, ensure};

use super::{Subject, Toolchain, clang};
use crate::tools;

/// With `full`, the constants are compared and this machine's bindings are compiled too.
pub(super) fn run(folders: &[PathBuf], toolchain: Option<Toolchain>, full: bool) -> Result<String> {
    let mut headers = Vec::new();
    folders.iter().try_for_each(|folder| gather(folder, &mut headers))?;
    let (next, checked, failed) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        while let Some(header) = headers.get(next.fetch_add(1, Ordering::Relaxed)) {
            let subject = Subject { toolchain: toolchain.clone(), ..Subject::new(header) };
            if !clang::accepts(&subject).unwrap_or(false) {
                continue;
            }
            checked.fetch_add(1, Ordering::Relaxed);
            let outcome = match full {
                true if toolchain.is_some() => subject.agrees_with_clang(),
                true => subject.check_everything(),
                false => subject.model().and_then(|model| clang::declarations(&subject, &model)),
            };
            if let Err(error) = outcome {
                failed.fetch_add(1, Ordering::Relaxed);
                println!("  {}: {:.700}", header.display(), format!("{error:#}"));
            }
        }
    };
    thread::scope(|scope| {
        (0..thread::available_parallelism().map_or(1, usize::from)).for_each(|_| _ = scope.spawn(work));
    });
    let (checked, failed) = (checked.into_inner(), failed.into_inner());
    ensure!(failed == 0 && checked > 0, "{failed} of {checked} headers differ");
    Ok(format!("{checked} of {} headers are C by themselves, and agree with clang", headers.len()))
}

fn gather(folder: &Path, headers: &mut Vec<PathBuf>) -> Result<()> {
    headers.extend(tools::files(folder, "h")?);
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            gather(&entry.path(), headers)?;
        }
    }
    Ok(())
}

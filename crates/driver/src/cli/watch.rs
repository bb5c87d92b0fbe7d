//! `codegen --watch`.
//!
//! It polls the paths that the last run looked at. That covers paths that do not exist yet, editors
//! that save by rename, and network and container mounts, none of which a change notification does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;

use super::arguments::Codegen;
use super::codegen;
use super::terminal::Terminal;
use crate::project::Caller;
use crate::{Report, manifest};

const INTERVAL: Duration = Duration::from_millis(200);
/// A run that failed is tried again after this long, or after ten times as long as it took. Its cause may be something
/// that no input shows, such as a full disk or a damaged ledger.
const RETRY: Duration = Duration::from_secs(1);

/// Returns only if there is no manifest to watch.
pub(super) fn run(options: &Codegen, caller: Caller<'_>, terminal: &Terminal) -> Result<Report> {
    let manifest = options.manifest.path.clone().map_or_else(manifest::find, Ok)?;
    let mut states = BTreeMap::from([(manifest.clone(), state(&manifest))]);
    let mut last_failure = None;
    loop {
        let start = Instant::now();
        let result = codegen::run(options, caller);
        let retry_at = Instant::now() + RETRY.max(start.elapsed() * 10);
        let looked_at: Vec<PathBuf> = result.iter().flat_map(|report| report.dependencies.all()).cloned().collect();
        let failure = match &result {
            Ok(report) => (!report.passed()).then(|| report.to_string()),
            Err(error) => Some(format!("{error:#}")),
        };
        let is_news = failure.is_none() || failure != last_failure;
        if is_news {
            terminal.show(result, true);
        }

        // A path keeps its state from before the run, so that an edit made meanwhile is seen. A path
        // that is new to the watch has none, and causes one more run.
        last_failure = None;
        if looked_at.iter().all(|path| states.contains_key(path)) {
            if is_news {
                terminal.status("watching for changes");
            }
            while states.iter().all(|(path, before)| state(path) == *before) {
                if failure.is_some() && Instant::now() >= retry_at {
                    last_failure = failure;
                    break;
                }
                std::thread::sleep(INTERVAL);
            }
        }
        let paths = states.into_keys().chain(looked_at);
        states = paths.map(|path| (path.clone(), state(&path))).collect();
    }
}

fn state(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

//! Named checks that report as they go.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Result, ensure};

/// Runs checks and counts their results.
pub(crate) struct Suite<'a> {
    filters: &'a [String],
    /// Whether to use every release and the largest inputs.
    pub(crate) full: bool,
    passed: AtomicUsize,
    failed: AtomicUsize,
}

impl<'a> Suite<'a> {
    pub(crate) fn new(filters: &'a [String], full: bool) -> Self {
        Suite { filters, full, passed: AtomicUsize::new(0), failed: AtomicUsize::new(0) }
    }

    /// Runs one check, named `area/what`. It sets up what it needs, and returns what it measured.
    pub(crate) fn check(&self, name: &str, check: impl FnOnce() -> Result<String>) {
        if !self.filters.is_empty() && !self.filters.iter().any(|filter| name.contains(filter)) {
            return;
        }
        let start = Instant::now();
        let (label, count, detail) = match check() {
            Ok(measured) => ("ok    ", &self.passed, measured),
            Err(error) => ("FAILED", &self.failed, format!("{error:#}")),
        };
        count.fetch_add(1, Ordering::Relaxed);
        println!("{label} {name} ({:.1} s): {}", start.elapsed().as_secs_f64(), detail.trim_end());
    }

    pub(crate) fn finish(self, title: &str) -> Result<()> {
        let (passed, failed) = (self.passed.into_inner(), self.failed.into_inner());
        println!("{title}: {passed} passed, {failed} failed");
        ensure!(failed == 0, "{failed} checks failed");
        ensure!(passed > 0, "no check has such a name");
        Ok(())
    }
}

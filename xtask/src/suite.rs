//! Named checks that report as they go.

use std::cell::Cell;
use std::time::Instant;

use anyhow::{Result, ensure};

/// Runs checks and counts their results.
pub(crate) struct Suite<'a> {
    filters: &'a [String],
    /// Whether to use every release and the largest inputs.
    pub(crate) full: bool,
    passed: Cell<usize>,
    failed: Cell<usize>,
}

impl<'a> Suite<'a> {
    pub(crate) fn new(filters: &'a [String], full: bool) -> Self {
        Suite { filters, full, passed: Cell::new(0), failed: Cell::new(0) }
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
        count.set(count.get() + 1);
        println!("{label} {name} ({:.1} s): {detail}", start.elapsed().as_secs_f64());
    }

    pub(crate) fn finish(self, title: &str) -> Result<()> {
        let (passed, failed) = (self.passed.get(), self.failed.get());
        println!("{title}: {passed} passed, {failed} failed");
        ensure!(failed == 0, "{failed} checks failed");
        ensure!(passed > 0, "no check has such a name");
        Ok(())
    }
}

//! `cargo xtask conformance`: the checks that need Python, compilers or downloads.

mod headers;
mod params;
mod python;
mod schema;
mod stubs;

use std::cell::Cell;
use std::time::Instant;

use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the checks whose names hold one of these words.
    filters: Vec<String>,
    /// Use every release and the largest inputs, and not the few that CI has time for.
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    python: python::PythonOptions,
    #[command(flatten)]
    schema: schema::SchemaOptions,
    #[command(flatten)]
    params: params::ParamsOptions,
    #[command(flatten)]
    stubs: stubs::StubsOptions,
    #[command(flatten)]
    headers: headers::HeadersOptions,
}

/// Runs checks and counts their results.
struct Suite<'a> {
    filters: &'a [String],
    full: bool,
    passed: Cell<usize>,
    failed: Cell<usize>,
}

impl Suite<'_> {
    /// Runs one check, named `area/what`. It sets up what it needs, and returns what it measured.
    fn check(&self, name: &str, check: impl FnOnce() -> Result<String>) {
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
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let suite = Suite { filters: &options.filters, full: options.full, passed: Cell::new(0), failed: Cell::new(0) };
    python::run(&suite, &options.python);
    schema::run(&suite, &options.schema);
    params::run(&suite, &options.params);
    stubs::run(&suite, &options.stubs);
    headers::run(&suite, &options.headers);
    let (passed, failed) = (suite.passed.get(), suite.failed.get());
    println!("conformance: {passed} passed, {failed} failed");
    ensure!(failed == 0, "{failed} checks failed");
    ensure!(passed > 0, "no check has such a name");
    Ok(())
}

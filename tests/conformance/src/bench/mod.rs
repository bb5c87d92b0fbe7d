//! `cargo xtask bench`: whole processes, each timed beside its peer in one run.

mod abi;
mod bindgen;
mod check;
mod headers;
mod measure;
mod params;
mod schema;
mod serde;
mod shapes;
mod stubs;

use std::cell::Cell;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use self::measure::{Prepare, measure};
use crate::tools;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the benchmarks whose names hold one of these words.
    filters: Vec<String>,
    #[command(flatten)]
    params: params::ParamsOptions,
}

/// Runs benchmarks and prints a line for each comparison.
struct Bench<'a> {
    filters: &'a [String],
    binary: PathBuf,
    failed: Cell<usize>,
}

impl Bench<'_> {
    /// The release build of `lockstep`.
    fn lockstep(&self) -> Command {
        Command::new(&self.binary)
    }

    /// Runs one group of comparisons, named `area/what`. It sets up what it needs.
    fn group(&self, name: &str, group: impl FnOnce() -> Result<()>) {
        if self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter)) {
            println!("{name}");
            if let Err(error) = group() {
                self.failed.set(self.failed.get() + 1);
                println!("  FAILED: {error:#}");
            }
        }
    }

    /// Times `ours` and each peer. Each closure is called before every run, untimed, and may clear old output.
    fn compare(&self, label: &str, ours: Prepare<'_>, peers: &[(&str, Prepare<'_>)]) -> Result<()> {
        let ours = measure(ours)?;
        println!("  {label}: lockstep {ours}");
        for (name, peer) in peers {
            let peer = measure(*peer)?;
            let (time, memory) = peer.over(&ours);
            println!("    {name} {peer}: {time:.2}x the time, {memory:.1}x the memory");
        }
        Ok(())
    }

    /// Times one job on an input, and on one ten times the size.
    fn scale(&self, label: &str, usual: Prepare<'_>, tenfold: Prepare<'_>) -> Result<()> {
        let (usual, tenfold) = (measure(usual)?, measure(tenfold)?);
        let (time, memory) = tenfold.over(&usual);
        println!("  {label}: {usual}; ten times the input {tenfold}: {time:.1}x the time, {memory:.1}x the memory");
        Ok(())
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let target = tools::repository().join("target");
    tools::run(
        tools::cargo().args(["build", "--release", "--package", "lockstep-codegen", "--target-dir"]).arg(&target),
    )?;
    let bench = Bench { filters: &options.filters, binary: target.join("release/lockstep"), failed: Cell::new(0) };
    schema::run(&bench);
    serde::run(&bench);
    params::run(&bench, &options.params);
    stubs::run(&bench);
    headers::run(&bench);
    bindgen::run(&bench);
    abi::run(&bench);
    check::run(&bench);
    shapes::run(&bench);
    bench.group("driver/start", || {
        let version = || {
            let mut command = bench.lockstep();
            command.arg("--version");
            Ok(command)
        };
        bench.compare("--version", &version, &[("true", &|| tools::program("true", "coreutils"))])
    });
    bench.group("driver/check", || own_manifest(&bench));
    ensure!(bench.failed.get() == 0, "{} benchmarks could not run", bench.failed.get());
    Ok(())
}

fn own_manifest(bench: &Bench<'_>) -> Result<()> {
    // The interpreter itself: a version manager's shim would flatter the ratio.
    let python = tools::run(tools::program("python3", "python3")?.args(["-c", "import sys; print(sys.executable)"]))?;
    let ours = || {
        let mut command = bench.lockstep();
        command.args(["codegen", "--check"]).current_dir(tools::repository());
        Ok(command)
    };
    let peer = || {
        let mut command = Command::new(python.trim());
        command.args(["-c", "pass"]);
        Ok(command)
    };
    bench.compare("codegen --check", &ours, &[("python3 -c pass", &peer)])
}

//! The wall time and peak memory of a command.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::tools;

/// Timed runs stop at the first of these, but there is always one. Fewer runs of a short command would all fall within one
/// busy moment of the machine.
const MAX_RUNS: usize = 501;
const MAX_TIME: Duration = Duration::from_secs(4);
const LONG: Duration = Duration::from_secs(20);

/// Readies one run, and returns its command.
pub(super) type Prepare<'a> = &'a dyn Fn() -> Result<Command>;

pub(super) struct Cost {
    median: Duration,
    peak_kib: u64,
}

impl Cost {
    /// Time and memory, as multiples of `other`'s.
    pub(super) fn over(&self, other: &Cost) -> (f64, f64) {
        (self.median.div_duration_f64(other.median), self.peak_kib as f64 / other.peak_kib as f64)
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} ms, {:.1} MB", self.median.as_secs_f64() * 1e3, self.peak_kib as f64 * 1024.0 / 1e6)
    }
}

/// The first run warms the caches and gives the memory. The rest are timed, with nothing wrapped around them. A command
/// that takes so long that neither matters runs only once.
pub(super) fn measure(prepare: Prepare<'_>) -> Result<Cost> {
    let (first, start) = (prepare()?, Instant::now());
    let peak_kib = peak_memory(&first)?;
    if start.elapsed() > LONG {
        return Ok(Cost { median: start.elapsed(), peak_kib });
    }
    let mut times = Vec::new();
    while times.len() < MAX_RUNS && times.iter().sum::<Duration>() < MAX_TIME {
        let mut command = prepare()?;
        let start = Instant::now();
        let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
        times.push(start.elapsed());
        ensure!(status.success(), "{command:?} failed ({status})");
    }
    times.sort();
    Ok(Cost { median: times[times.len() / 2], peak_kib })
}

fn peak_memory(command: &Command) -> Result<u64> {
    let record = tempfile::NamedTempFile::new()?;
    let mut timed = tools::program("time", "time")?;
    timed.args(["--format", "%M", "--output"]).arg(record.path()).arg(command.get_program()).args(command.get_args());
    timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    if let Some(folder) = command.get_current_dir() {
        timed.current_dir(folder);
    }
    tools::run(&mut timed)?;
    std::fs::read_to_string(record.path())?.trim().parse().context("`time` is not GNU time")
}

//! `cargo xtask`: Lockstep's own commands, and the chores of this repository.

use std::env;
use std::process::{Command, ExitCode};

/// They live in `tests/conformance`, which is compiled only when one of them is asked for.
const CHORES: [&str; 3] = ["conformance", "bench", "dist"];

const CHORES_HELP: &str = "Chores of this repository:
  conformance  Check the generators against real inputs, compilers and interpreters
  bench        Time each generator beside its peer
  dist         Build each way of installing Lockstep, and try it";

fn main() -> ExitCode {
    let is_chore = env::args_os().nth(1).is_some_and(|name| CHORES.iter().any(|chore| name == *chore));
    if is_chore {
        return run_chore();
    }
    lockstep_codegen::CommandLine::new("cargo xtask").more_help(CHORES_HELP).run(env::args_os().skip(1))
}

fn run_chore() -> ExitCode {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["run", "--quiet", "--package", "lockstep-conformance", "--"]).args(env::args_os().skip(1));
    match cargo.status() {
        Ok(status) if status.success() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: cannot start cargo: {error}");
            ExitCode::FAILURE
        }
    }
}

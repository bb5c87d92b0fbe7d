//! `cargo xtask`: Lockstep's own commands, and the chores of this repository.

mod bench;
mod conformance;
mod dist;
mod suite;
mod tools;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

const CHORES_HELP: &str = "Chores of this repository:
  conformance  Check the generators against real inputs, compilers and interpreters
  bench        Time each generator beside its peer
  dist         Build each way of installing Lockstep, and try it";

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Check the generators against real inputs, compilers and interpreters.
    Conformance(Box<conformance::Options>),
    /// Time each generator beside its peer.
    Bench(bench::Options),
    /// Build each way of installing Lockstep, and try it.
    Dist(dist::Options),
}

fn main() -> ExitCode {
    let is_chore = std::env::args_os().nth(1).is_some_and(|name| Chore::command().find_subcommand(name).is_some());
    if !is_chore {
        return lockstep_codegen::CommandLine::new("cargo xtask")
            .more_help(CHORES_HELP)
            .run(std::env::args_os().skip(1));
    }
    let result = match Chore::parse() {
        Chore::Conformance(options) => conformance::run(&options),
        Chore::Bench(options) => bench::run(&options),
        Chore::Dist(options) => dist::main(&options),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

//! The chores behind `cargo xtask conformance`, `bench` and `dist`.
//!
//! Given any other command, this program is `lockstep` itself, which is how the checks run today's code.

mod bench;
mod checks;
mod dist;
mod foreign;
mod suite;
mod tools;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Check the generators against real inputs, compilers and interpreters.
    Conformance(Box<checks::Options>),
    /// Time each generator beside its peer.
    Bench(bench::Options),
    /// Build each way of installing Lockstep, and try it.
    Dist(dist::Options),
}

fn main() -> ExitCode {
    let is_chore = std::env::args_os().nth(1).is_some_and(|name| Chore::command().find_subcommand(name).is_some());
    if !is_chore {
        return lockstep_codegen::CommandLine::new("cargo xtask").run(std::env::args_os().skip(1));
    }
    let result = match Chore::parse() {
        Chore::Conformance(options) => checks::run(&options),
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

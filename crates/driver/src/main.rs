//! The `lockstep` command.

fn main() -> std::process::ExitCode {
    lockstep_codegen::CommandLine::new("lockstep").run(std::env::args_os().skip(1))
}

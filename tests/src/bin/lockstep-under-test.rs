//! The `lockstep` command again, because Cargo gives a test only its own package's binaries.

fn main() -> std::process::ExitCode {
    lockstep_codegen::CommandLine::new("lockstep").run(std::env::args_os().skip(1))
}

//! The `lockstep` command.

/// A quarter of a run is otherwise spent in the system's allocator.
#[cfg(all(feature = "mimalloc", target_os = "linux"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lockstep_codegen::CommandLine::new("lockstep").run(std::env::args_os().skip(1))
}

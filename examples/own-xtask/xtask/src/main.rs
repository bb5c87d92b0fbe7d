fn main() -> std::process::ExitCode {
    lockstep_codegen::CommandLine::new("cargo xtask").run(std::env::args_os().skip(1))
}

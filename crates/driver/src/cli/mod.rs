//! The command line.

mod arguments;
mod check;
mod codegen;
mod depfile;
mod discover;
mod init;
mod terminal;
mod watch;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches};
use lockstep_core::on_large_stack;

use self::arguments::{Arguments, Command, Comparison};
use self::terminal::Terminal;
use crate::jobs::{Job, Request};
use crate::project::{Caller, run_alone};
use crate::{Report, manifest};

/// All of Lockstep's commands, for a binary of your own.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     lockstep_codegen::CommandLine::new("cargo xtask").run(std::env::args_os().skip(1))
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct CommandLine {
    program: &'static str,
    more_help: Option<&'static str>,
}

impl CommandLine {
    /// `program` is what users type to start the binary. Help and messages show it.
    pub fn new(program: &'static str) -> Self {
        CommandLine { program, more_help: None }
    }

    /// Adds text to the end of `--help`, such as the binary's own commands.
    #[must_use]
    pub fn more_help(self, text: &'static str) -> Self {
        CommandLine { more_help: Some(text), ..self }
    }

    /// Runs the command that `arguments` name. They do not include the program.
    pub fn run(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let parser = Arguments::command().bin_name(self.program).after_help(self.more_help.unwrap_or_default());
        let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
        let matches = parser.try_get_matches_from(&arguments);
        let Arguments { command, format, verbose, force } =
            match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
                Ok(arguments) => arguments,
                Err(usage) => {
                    _ = usage.print();
                    return ExitCode::from(if usage.use_stderr() { 2 } else { 0 });
                }
            };
        let terminal = Terminal::new(format, verbose);
        let caller = Caller {
            program: self.program,
            manifest_flag: "",
            progress: &|done, total| terminal.progress(done, total),
            is_forced: force,
        };
        let is_check = match &command {
            Command::Job(command) => !matches!(command.request(), Request::Generate(_)),
            other => matches!(other, Command::Codegen(_) | Command::Check(_) | Command::Approve(_)),
        };
        // One thread for all of a run: the allocator gives each thread pages of its own, which the system must clear.
        ExitCode::from(on_large_stack(|| terminal.show(dispatch(command, &arguments, caller, &terminal), is_check)))
    }
}

fn dispatch(command: Command, arguments: &[OsString], caller: Caller<'_>, terminal: &Terminal) -> Result<Report> {
    let generate = |job: &dyn Job| run_alone(job, None, caller);
    match command {
        Command::Check(options) => check::check(&options.jobs, &options.comparison, options.update.mode(), caller),
        Command::Approve(options) => check::approve(&options, caller),
        Command::Codegen(options) if options.watch => watch::run(&options, caller, terminal),
        Command::Codegen(options) => codegen::run(&options, caller),
        Command::Job(command) => match command.request() {
            Request::Generate(job) => generate(job),
            Request::Check(job, update) => check::check_input(job, update, arguments, caller),
            Request::CheckManifest(manifest, update) => {
                check::check(&[], &Comparison { against: Vec::new(), manifest: manifest.clone() }, update, caller)
            }
        },
        Command::Explain(job) => generate(&job),
        Command::Init => init::run(caller),
        Command::ManifestSchema => {
            Ok(printing(format!("{:#}\n", schemars::schema_for!(manifest::Contents).as_value())))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "lockstep", &mut script);
            Ok(printing(String::from_utf8(script)?))
        }
    }
}

fn printing(text: String) -> Report {
    let mut report = Report::new(Path::new(""));
    report.printed = text;
    report
}

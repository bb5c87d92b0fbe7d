//! Standard output and standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use indicatif::ProgressBar;
use lockstep_core::{Diagnostic, Diagnostics, Style};

use super::arguments::Format;
use crate::Report;
use crate::codes;
use crate::report::{github, json, markdown, sarif, text};

pub(super) struct Terminal {
    format: Format,
    is_verbose: bool,
    bar: Mutex<Option<ProgressBar>>,
}

impl Terminal {
    pub(super) fn new(format: Format, is_verbose: bool) -> Self {
        Terminal { format, is_verbose, bar: Mutex::new(None) }
    }

    /// The bar draws itself only on a terminal.
    pub(super) fn progress(&self, done: usize, total: usize) {
        let mut bar = self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = bar.get_or_insert_with(|| ProgressBar::new(total as u64));
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }

    pub(super) fn status(&self, line: &str) {
        // There is nowhere to report a failure of standard error.
        _ = writeln!(io::stderr(), "{line}");
    }

    /// Prints a run's result, and returns its exit status. A check's report is printed even when it is empty.
    pub(super) fn show(&self, result: Result<Report>, is_check: bool) -> u8 {
        if let Some(bar) = self.bar.lock().unwrap_or_else(PoisonError::into_inner).take() {
            bar.finish_and_clear();
        }
        let mut report = result.unwrap_or_else(failure);
        report.is_verbose = self.is_verbose;
        let rendered = match self.format {
            Format::Text => text::render(&report, style()),
            _ if !is_check && report.diagnostics.is_empty() => String::new(),
            Format::Json => json::render(&report),
            Format::Github => github::render(&report),
            Format::Markdown => markdown::render(&report),
            Format::Sarif => sarif::render(&report),
        };
        // A report for a program has standard output to itself, unless generated text is there.
        let is_aside = self.format == Format::Text || !report.printed.is_empty();
        if is_aside {
            _ = io::stderr().write_all(rendered.as_bytes());
        }
        let mut stdout = io::stdout().lock();
        let text = if is_aside { &report.printed } else { &rendered };
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            // A closed pipe means that the reader, such as `head`, has what it wants.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.status(&format!("error[io]: cannot write to standard output: {error}"));
                2
            }
            _ => report.exit_status(),
        }
    }
}

fn style() -> Style {
    let wants_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if wants_colour { Style::Coloured } else { Style::Plain }
}

fn failure(error: anyhow::Error) -> Report {
    let mut report = Report::new(Path::new(""));
    match error.downcast::<Diagnostics>() {
        Ok(diagnostics) => report.add(diagnostics),
        Err(error) => {
            report.add([error.downcast().unwrap_or_else(|error| Diagnostic::error(codes::IO, format!("{error:#}")))])
        }
    }
    report
}

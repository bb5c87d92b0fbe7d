//! What a run found, and one file for each way of showing it.

mod checkout;
pub(crate) mod github;
pub(crate) mod json;
mod listing;
pub(crate) mod markdown;
#[cfg(feature = "cli")]
pub(crate) mod sarif;
pub(crate) mod text;

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use lockstep_core::{Bump, Diagnostic, Span, Style, Verdict};

use crate::changes::{Change, Mode};
use crate::codes;
use crate::dependencies::Dependencies;
use crate::paths::displayed;

/// What a run found and did. It displays as the command line's text.
#[must_use = "a run that found mistakes has written nothing: see `passed`"]
pub struct Report {
    /// What the paths in diagnostics are relative to.
    root: PathBuf,
    pub(crate) mode: Mode,
    /// An error among these is bad input.
    pub(crate) diagnostics: Vec<Diagnostic>,
    seen: HashSet<(Option<PathBuf>, Option<Span>, String)>,
    /// Each checked file, with its verdict.
    pub(crate) checks: Vec<(PathBuf, Verdict)>,
    /// Made or only proposed, as `mode` says.
    pub(crate) changes: Vec<Change>,
    pub(crate) outputs: Vec<PathBuf>,
    pub(crate) printed: String,
    /// What the command says it did, besides writing files.
    pub(crate) lines: Vec<String>,
    pub(crate) dependencies: Dependencies,
    /// The command that brings stale files up to date.
    pub(crate) fix: String,
    /// Whether having written or removed a file fails the run.
    pub(crate) fails_on_change: bool,
    /// Whether every finding is shown in full.
    pub(crate) is_verbose: bool,
}

impl Report {
    pub(crate) fn new(root: &Path) -> Report {
        Report {
            root: root.to_owned(),
            mode: Mode::Write,
            diagnostics: Vec::new(),
            seen: HashSet::new(),
            checks: Vec::new(),
            changes: Vec::new(),
            outputs: Vec::new(),
            printed: String::new(),
            lines: Vec::new(),
            dependencies: Dependencies::default(),
            fix: "lockstep codegen".into(),
            fails_on_change: false,
            is_verbose: false,
        }
    }

    /// Whether every input was good, every rule held and, for a check, no file is stale.
    pub fn passed(&self) -> bool {
        self.exit_status() == 0
    }

    /// 0 if the run passed, 1 for a stale file or a broken rule, 2 for bad input.
    pub fn exit_status(&self) -> u8 {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            2
        } else {
            let has_changes = (self.mode == Mode::Check || self.fails_on_change) && !self.changes.is_empty();
            u8::from(has_changes || self.checks.iter().any(|(_, verdict)| !verdict.passed()))
        }
    }

    /// Every error, warning and note: those about inputs, and then those of each check.
    ///
    /// Their paths are relative to the manifest. Stale files are not among them: see [`changed`](Report::changed).
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().chain(self.verdicts().flat_map(|(_, verdict)| verdict.diagnostics()))
    }

    /// Each guarded input, with what its check concluded.
    pub fn verdicts(&self) -> impl Iterator<Item = (&Path, &Verdict)> {
        self.checks.iter().map(|(path, verdict)| (path.as_path(), verdict))
    }

    /// Every generated file, changed or not. Locks are not among them.
    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        self.outputs.iter().map(PathBuf::as_path)
    }

    /// The files that were written or removed or, for a check, would be.
    pub fn changed(&self) -> impl Iterator<Item = &Path> {
        self.changes.iter().map(|change| change.shown.as_path())
    }

    /// Adds one job's diagnostics. Several jobs often share an input, and its mistakes are shown once.
    pub(crate) fn add(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        let key = |diagnostic: &Diagnostic| {
            let span = diagnostic.location().map(|location| location.span);
            (diagnostic.file().map(Path::to_owned), span, diagnostic.message().to_owned())
        };
        for diagnostic in diagnostics {
            if self.seen.insert(key(&diagnostic)) {
                self.diagnostics.push(diagnostic);
            }
        }
    }

    pub(crate) fn render(&self, diagnostic: &Diagnostic, style: Style) -> String {
        diagnostic.render_with(&|path| self.shown(path), style)
    }

    fn stale(&self) -> &[Change] {
        if self.mode == Mode::Check { &self.changes } else { &[] }
    }

    fn bump(&self) -> Bump {
        self.checks.iter().map(|(_, verdict)| verdict.bump()).max().unwrap_or_default()
    }

    /// A job's path, as reached from the working directory.
    fn shown(&self, path: &Path) -> String {
        Some(displayed(&self.root.join(path))).filter(|name| !name.is_empty()).unwrap_or_else(|| ".".to_owned())
    }

    /// A diagnostic's `FILE:LINE`, or as much of that as it has.
    fn place(&self, diagnostic: &Diagnostic) -> Option<String> {
        let file = self.shown(diagnostic.file()?);
        Some(diagnostic.line().map_or(file.clone(), |line| format!("{file}:{line}")))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::render(self, Style::Plain))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The rule id and message for a file that a check found out of date.
fn staleness(change: &Change) -> (&'static str, String) {
    let path = displayed(&change.shown);
    match (&change.old, &change.new) {
        (None, _) => (codes::MISSING_OUTPUT, format!("`{path}` has not been generated")),
        (_, None) => (codes::ORPHANED_OUTPUT, format!("no job makes `{path}` any more")),
        _ => (codes::STALE_OUTPUT, format!("`{path}` is out of date")),
    }
}

/// A message with its notes and help, each on a line.
fn with_details(diagnostic: &Diagnostic) -> String {
    let mut message = diagnostic.message().to_owned();
    message.extend(diagnostic.notes().iter().map(|note| format!("\nnote: {note}")));
    message.extend(diagnostic.helps().iter().map(|help| format!("\nhelp: {help}")));
    message
}

/// The first line of a stale file that differs.
fn first_difference(change: &Change) -> usize {
    let (old, new) = (change.old.as_deref().unwrap_or_default(), change.new.as_deref().unwrap_or_default());
    old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count() + 1
}

fn dotted(version: &[u64]) -> String {
    version.iter().map(u64::to_string).collect::<Vec<_>>().join(".")
}

/// A verdict in a few words.
fn conclusion(verdict: &Verdict) -> String {
    let changes = match verdict.bump() {
        Bump::None => "no bump needed".to_owned(),
        Bump::Refused => "refused".to_owned(),
        bump => format!("{bump} change"),
    };
    let version = verdict.required_version.as_ref().map(|version| format!(", needs version {}", dotted(version)));
    let outcome = if verdict.passed() { "ok" } else { "failed" };
    let guarded = verdict.guarded.map(|guarded| format!(", {guarded} guarded"));
    let summary: String = verdict.summary.iter().map(|words| format!(", {words}")).collect();
    format!("{outcome} ({changes}{}){}{summary}", version.unwrap_or_default(), guarded.unwrap_or_default())
}

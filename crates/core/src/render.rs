//! Diagnostics as rustc-style text.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::{Diagnostic, Location, Severity, Slashed};

/// A span longer than this is shown by its first line: a whole class says less than its heading.
const MAX_SNIPPET_LINES: usize = 4;
/// A longer line is generated or damaged, and gets its position without an excerpt.
const MAX_SNIPPET_BYTES: usize = 4000;

/// Whether rendered text has terminal colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// No escape sequences.
    Plain,
    /// ANSI colours.
    Coloured,
}

impl Diagnostic {
    /// The text that rustc would print, with `base` put before every relative path.
    pub fn render(&self, base: &Path, style: Style) -> String {
        self.render_with(&|path| base.join(path).slashed(), style)
    }

    /// The text that rustc would print, with each path as `name` gives it.
    pub fn render_with(&self, name: &dyn Fn(&Path) -> String, style: Style) -> String {
        let level = match self.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut main = Group::with_title(level.primary_title(self.message()).id(self.code()));
        if let Some(location) = self.location() {
            main = show(main, location, name);
        } else if let Some(file) = self.file() {
            main = main.element(Origin::path(name(file)));
        }
        main = main.elements(self.notes().iter().map(|note| Level::NOTE.message(note)));
        main = main.elements(self.helps().iter().map(|help| Level::HELP.message(help)));

        let mut groups = vec![main];
        for (location, label) in self.related() {
            groups.push(show(Group::with_title(Level::NOTE.secondary_title(label)), location, name));
        }
        match style {
            Style::Plain => Renderer::plain().render(&groups),
            Style::Coloured => Renderer::styled().render(&groups),
        }
    }
}

fn show<'a>(group: Group<'a>, location: &'a Location, name: &dyn Fn(&Path) -> String) -> Group<'a> {
    let source = &location.source;
    let path = name(source.path());
    let Range { start, end } = source.clamp(location.span);
    let first = location.line();
    let last = source.line(location.span.end.saturating_sub(1)).max(first);
    let last = if last - first < MAX_SNIPPET_LINES { last } else { first };
    let shown = source.line_span(first).to(source.line_span(last)).range();
    if shown.is_empty() || shown.len() > MAX_SNIPPET_BYTES {
        return group.element(Origin::path(path).line(first).char_column(location.start().column));
    }
    let marked = start - shown.start..end.min(shown.end) - shown.start;
    let snippet: Snippet<'_, Annotation<'_>> = Snippet::source(&source.text()[shown]);
    group.element(snippet.path(path).line_start(first).fold(false).annotation(AnnotationKind::Primary.span(marked)))
}

//! minijinja, set up for generating code.

mod nesting;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior};
use serde::Serialize;

use crate::{Diagnostic, Source, Span, on_large_stack};

/// minijinja also charges a step for every 64 bytes that a template builds or writes, so this bounds memory too.
const MAX_STEPS: u64 = 5_000_000;

/// A Jinja template.
///
/// An undefined name is an error and nothing is escaped. A block tag takes its indentation and its
/// newline with it, and the file's last newline is kept.
#[derive(Clone, Debug)]
pub struct Template {
    source: Source,
    steps: Option<u64>,
}

impl Template {
    /// A user's template. It may run 5 million steps.
    pub fn new(source: Source) -> Self {
        Template { source, steps: Some(MAX_STEPS) }
    }

    /// One of Lockstep's own. Its work follows the size of the model, so its steps are not counted.
    pub fn built_in(name: &str, text: &str) -> Self {
        Template { source: Source::new(name, text), steps: None }
    }

    /// Renders the template with the fields of `model` as its variables.
    pub fn render(&self, model: &impl Serialize) -> Result<String, Diagnostic> {
        self.render_value(Serde(model).into())
    }

    fn render_value(&self, model: minijinja::Value) -> Result<String, Diagnostic> {
        if let Some((start, what)) = self.steps.and_then(|_| nesting::too_deep(self.source.text())) {
            let message = format!("the template has more than the limit of {} {what}", nesting::MAX_LINKS);
            return Err(Diagnostic::error("template", message).at(self.source.at(Span::new(start, start + 2))));
        }
        on_large_stack(|| {
            let mut syntax = SyntaxConfig::builder();
            syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
            let mut environment = Environment::new();
            environment.set_syntax(syntax.build()?);
            environment.set_undefined_behavior(UndefinedBehavior::Strict);
            environment.set_auto_escape_callback(|_| AutoEscape::None);
            environment.set_debug(true);
            environment.set_fuel(self.steps);
            environment.template_from_str(self.source.text())?.render(model)
        })
        .map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &minijinja::Error) -> Diagnostic {
        let message = match (error.kind(), error.detail()) {
            (ErrorKind::OutOfFuel, _) => format!("the template ran past the limit of {MAX_STEPS} steps"),
            (kind, Some(detail)) => format!("{kind}: {detail}"),
            (kind, None) => kind.to_string(),
        };
        let span = match error.range() {
            Some(range) => Span::new(range.start, range.end),
            None => self.source.line_span(error.line().unwrap_or(1)),
        };
        Diagnostic::error("template", message).at(self.source.at(span))
    }
}

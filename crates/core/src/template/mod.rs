//! minijinja, set up for generating code.

mod depth;
mod each;
mod errors;
mod files;
mod filters;
mod nesting;

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, context};
use serde::Serialize;

use self::files::Files;
use crate::{Diagnostic, Loader, MemoryLoader, Source, on_large_stack};

/// minijinja also charges a step for every 64 bytes that a template builds or writes, so this bounds memory too.
const MAX_STEPS: u64 = 5_000_000;

/// A Jinja template.
///
/// An undefined name is an error and nothing is escaped. A block tag takes its indentation and its
/// newline with it, and the file's last newline is kept. It is compiled once, however often it is rendered.
#[derive(Clone)]
pub struct Template(
    // Callers may hold a template across `catch_unwind`. A panic leaves nothing in it half changed.
    Arc<AssertUnwindSafe<Engine>>,
);

struct Engine {
    environment: Environment<'static>,
    files: Arc<Files>,
    variables: Value,
}

impl Template {
    /// A user's template that stands alone. It may run 5 million steps.
    pub fn new(source: Source) -> Self {
        Template::of(Files::of_user(source, MemoryLoader::new()), Some(MAX_STEPS))
    }

    /// A user's template that can include, import and extend others, by paths that start at its own folder.
    ///
    /// It reads them through `loader` as it needs them. So it does an input that its function `fail` points into.
    pub fn load(loader: impl Loader + Send + 'static, path: &Path) -> Result<Self, Diagnostic> {
        Ok(Template::of(Files::of_user(loader.read(path)?, loader), Some(MAX_STEPS)))
    }

    /// One of Lockstep's own. Its work follows the size of the model, so its steps are not counted.
    pub fn built_in(name: &str, text: &str) -> Self {
        Template::of(Files::built_in(Source::new(name, text)), None)
    }

    /// The same template, which sees `variables` as `vars`.
    #[must_use]
    pub fn with_variables(self, variables: &impl Serialize) -> Self {
        let (environment, files) = (self.0.environment.clone(), self.0.files.clone());
        Template(Arc::new(AssertUnwindSafe(Engine { environment, files, variables: Serde(variables).into() })))
    }

    /// Renders the template with the fields of `model` as its variables.
    pub fn render(&self, model: &impl Serialize) -> Result<String, Diagnostic> {
        self.render_scope(self.scope(Serde(model).into())).map(|(text, _)| text)
    }

    fn of(files: Files, steps: Option<u64>) -> Self {
        let mut syntax = SyntaxConfig::builder();
        syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true);
        let mut environment = Environment::new();
        environment.set_syntax(syntax.build().expect("the delimiters are the default ones"));
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_debug(true);
        environment.set_fuel(steps);
        environment.add_function("fail", errors::fail);
        environment.add_function(depth::FUNCTION, depth::check);
        // What templates that were written for Jinja2 expect, such as `name.upper()` and `joiner`.
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        minijinja_contrib::add_to_environment(&mut environment);
        filters::add_to(&mut environment);
        let files = Arc::new(files);
        files.clone().serve(&mut environment);
        Template(Arc::new(AssertUnwindSafe(Engine { environment, files, variables: context! {} })))
    }

    fn scope(&self, model: Value) -> Value {
        context! { ..model, ..context! { vars => self.0.variables.clone() } }
    }

    /// The text, and the steps that it took.
    fn render_scope(&self, scope: Value) -> Result<(String, u64), Diagnostic> {
        let Engine { environment, files, .. } = &self.0.0;
        on_large_stack(|| {
            let rendered = environment.get_template(files.root_name())?.render_captured(scope)?;
            let steps = rendered.state().fuel_levels().map_or(0, |(used, _)| used);
            Ok((rendered.into_output(), steps))
        })
        .map_err(|error| errors::explain(&error, files))
    }
}

impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Template({:?})", self.0.files.root_name())
    }
}

//! One output for each item of a list.

use std::path::{Component, Path, PathBuf};

use minijinja::value::{Serde, ValueKind};
use minijinja::{Error, Value, context};
use serde::Serialize;

use super::{MAX_STEPS, Template, errors, nesting};
use crate::{Diagnostic, Slashed, codes, on_large_stack};

const MAX_ITEMS: usize = 10_000;

impl Template {
    /// Renders the template once for each item of a list, which it sees as `item`. Returns each path and text.
    ///
    /// `items` is an expression over the model, such as `types`. `path` is a template too, such as
    /// `docs/{{ item.name }}.md`, and what it computes cannot lead out of the folder that it starts with.
    /// All the items share one limit of steps.
    pub fn render_each(
        &self,
        model: &impl Serialize,
        items: &str,
        path: &str,
    ) -> Result<Vec<(PathBuf, String)>, Diagnostic> {
        if nesting::too_deep(&format!("{{{{ {items} }}}}")).or(nesting::too_deep(path)).is_some() {
            let limit = nesting::MAX_LINKS;
            return Err(refusal(format!("the list or the path has more than the limit of {limit} operators")));
        }
        let scope = self.scope(Serde(model).into());
        on_large_stack(|| {
            let (mut outputs, mut steps) = (Vec::new(), 0);
            for item in self.items(items, &scope)? {
                let scope = context! { item, ..scope.clone() };
                let (path, path_steps) = self.path_of(path, &scope)?;
                let about = |error: Diagnostic| error.note(format!("while making `{}`", path.slashed()));
                let (text, text_steps) = self.render_scope(scope).map_err(about)?;
                steps += path_steps + text_steps;
                if steps > MAX_STEPS {
                    return Err(about(refusal(format!("the items together ran past the limit of {MAX_STEPS} steps"))));
                }
                outputs.push((path, text));
            }
            Ok(outputs)
        })
    }

    fn items(&self, expression: &str, scope: &Value) -> Result<Vec<Value>, Diagnostic> {
        let mistake = |error| mistake_in("list", expression, &error);
        let list = self.0.environment.compile_expression(expression).and_then(|it| it.eval(scope.clone()));
        let list = list.map_err(mistake)?;
        if !matches!(list.kind(), ValueKind::Seq | ValueKind::Iterable | ValueKind::Map) {
            let names: Vec<Value> = scope.try_iter().into_iter().flatten().collect();
            let error = refusal(format!("`{expression}` is not a list: it is {}", list.kind()));
            return Err(error.suggest(expression, names.iter().filter_map(Value::as_str)));
        }
        let items: Vec<Value> = list.try_iter().map_err(mistake)?.take(MAX_ITEMS + 1).collect();
        if items.len() > MAX_ITEMS {
            return Err(refusal(format!("`{expression}` has more than the limit of {MAX_ITEMS} items")));
        }
        Ok(items)
    }

    /// The path, and the steps that it took.
    fn path_of(&self, pattern: &str, scope: &Value) -> Result<(PathBuf, u64), Diagnostic> {
        let rendered = self.0.environment.template_from_str(pattern).and_then(|it| it.render_captured(scope.clone()));
        let rendered = rendered.map_err(|error| mistake_in("path", pattern, &error))?;
        let path = rendered.output();
        if !stays_below(pattern, path) {
            return Err(refusal(format!(
                "`{pattern}` gives {path:?}, which is not a file below the folder it starts with"
            )));
        }
        Ok((path.into(), rendered.state().fuel_levels().map_or(0, |(used, _)| used)))
    }
}

/// Items come from the input, which must not choose where a file is written.
fn stays_below(pattern: &str, path: &str) -> bool {
    let fixed = &pattern[..pattern.find('{').unwrap_or(pattern.len())];
    let folder = fixed.trim_end_matches(|c| !std::path::is_separator(c));
    path.strip_prefix(folder).is_some_and(|rest| {
        let mut parts = Path::new(rest).components();
        !rest.ends_with(std::path::is_separator)
            && !rest.contains(char::is_control)
            && matches!(parts.next_back(), Some(Component::Normal(_)))
            && parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    })
}

fn mistake_in(what: &str, text: &str, error: &Error) -> Diagnostic {
    let cause = std::error::Error::source(error).map_or_else(|| errors::message(error), ToString::to_string);
    refusal(format!("cannot work out the {what} `{text}`: {cause}"))
}

fn refusal(message: String) -> Diagnostic {
    Diagnostic::error(codes::TEMPLATE_ITEMS, message)
}

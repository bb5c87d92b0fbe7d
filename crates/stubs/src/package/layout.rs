//! A stub as text. It is recursive and runs for every line of a package, so it is Rust and not a template.

use std::fmt;

use super::model::{Class, Function, Statement, Stub, Variable};
use crate::imports::LINE_WIDTH;
use crate::{banner, docstring, signature};

const INDENT: &str = "    ";

impl fmt::Display for Stub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# {}", banner::text(super::COMMAND))?;
        if let Some(text) = &self.hand_written {
            return f.write_str(text);
        }
        let mut out = String::new();
        if let Some(text) = &self.docstring {
            docstring::push_indented(&mut out, &docstring::literal(text), "");
            out.push_str(if self.body.is_empty() { "" } else { "\n" });
        }
        block(&mut out, &self.body, "", true);
        f.write_str(&out)
    }
}

fn block(out: &mut String, statements: &[Statement], margin: &str, is_spaced: bool) {
    for (index, statement) in statements.iter().enumerate() {
        if is_spaced && index > 0 && !belong_together(&statements[index - 1], statement) {
            out.push('\n');
        }
        match statement {
            Statement::Import { text } | Statement::Other { text } => docstring::push_indented(out, text, margin),
            Statement::Variable(variable) => push_variable(out, variable, margin),
            Statement::Function(function) => push_function(out, function, margin),
            Statement::Class(class) => push_class(out, class, margin),
            Statement::If { arms } => {
                for (number, arm) in arms.iter().enumerate() {
                    match &arm.condition {
                        Some(test) => out.extend([margin, if number == 0 { "if " } else { "elif " }, test, ":"]),
                        None => out.extend([margin, "else:"]),
                    }
                    suite(out, None, &arm.body, "", margin);
                }
            }
        }
    }
}

fn belong_together(first: &Statement, second: &Statement) -> bool {
    match (first, second) {
        (Statement::Variable(first), Statement::Variable(_)) => first.name != "__all__",
        (Statement::Function(first), Statement::Function(_)) => first.docstring.is_none(),
        (Statement::Import { .. }, Statement::Import { .. }) | (Statement::Other { .. }, Statement::Other { .. }) => {
            true
        }
        _ => false,
    }
}

/// What follows a colon.
fn suite(out: &mut String, docstring: Option<&str>, body: &[Statement], comment: &str, margin: &str) {
    if docstring.is_none() && body.is_empty() {
        return out.extend([" ...", comment, "\n"]);
    }
    out.extend([comment, "\n"]);
    let margin = format!("{margin}{INDENT}");
    if let Some(text) = docstring {
        docstring::push_indented(out, &docstring::literal(text), &margin);
    }
    block(out, body, &margin, false);
}

fn push_variable(out: &mut String, variable: &Variable, margin: &str) {
    out.extend([margin, &variable.name]);
    for (sign, part) in [(": ", &variable.annotation), (" = ", &variable.value)] {
        out.extend(part.iter().flat_map(|part| [sign, part]));
    }
    out.extend([&variable.comment, "\n"]);
}

fn push_decorators(out: &mut String, decorators: &[String], margin: &str) {
    out.extend(decorators.iter().flat_map(|decorator| [margin, "@", decorator, "\n"]));
}

fn push_function(out: &mut String, function: &Function, margin: &str) {
    push_decorators(out, &function.decorators, margin);
    let start = out.len();
    out.extend([margin, if function.is_async { "async def " } else { "def " }, &function.name]);
    out.extend([&function.type_parameters, "("]);
    let items = signature::items(&function.parameters);
    let tail = function.returns.as_ref().map_or(0, |returns| " -> ".len() + returns.len()) + "): ...".len();
    let width = out.len() - start + items.iter().map(|item| item.len() + 2).sum::<usize>() + tail;
    // A `# type: ignore` covers one line, so it must have the whole signature.
    if width <= LINE_WIDTH + 2 || !function.comment.is_empty() || items.is_empty() {
        out.push_str(&items.join(", "));
    } else {
        out.extend(items.iter().flat_map(|item| ["\n", margin, INDENT, item, ","]));
        out.extend(["\n", margin]);
    }
    out.push(')');
    out.extend(function.returns.iter().flat_map(|returns| [" -> ", returns]));
    out.push(':');
    suite(out, function.docstring.as_deref(), &[], &function.comment, margin);
}

fn push_class(out: &mut String, class: &Class, margin: &str) {
    push_decorators(out, &class.decorators, margin);
    out.extend([margin, "class ", &class.name, &class.type_parameters]);
    if !class.bases.is_empty() {
        out.extend(["(", &class.bases.join(", "), ")"]);
    }
    out.push(':');
    suite(out, class.docstring.as_deref(), &class.body, &class.comment, margin);
}

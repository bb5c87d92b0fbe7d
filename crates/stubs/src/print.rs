//! Expressions as one line of Python, with each name spelled for the stub that holds it.

use lockstep_core::repr::{repr_bytes, repr_str};
use lockstep_python::{Call, Expr, ExprKind, Literal, Module, Operator, TypeParameter};

/// Knows what a stub calls things.
pub(crate) trait Namer {
    /// The stub's spelling of what `module` calls `dotted`, imported if need be. `None` if it has none.
    fn spell(&mut self, module: &Module, dotted: &str) -> Option<String>;

    /// The stub's spelling of `_typeshed.Incomplete`.
    fn incomplete(&mut self) -> String;
}

/// Prints the expressions of one module.
pub(crate) struct Printer<'a> {
    pub(crate) module: &'a Module,
    pub(crate) namer: &'a mut dyn Namer,
    /// Whether a forward reference stays in quotes.
    pub(crate) keeps_quotes: bool,
}

impl Printer<'_> {
    /// A type. Any part that is no type, or names nothing, becomes `Incomplete`.
    pub(crate) fn annotation(&mut self, expr: &Expr) -> String {
        self.try_annotation(expr).unwrap_or_else(|| self.namer.incomplete())
    }

    fn try_annotation(&mut self, expr: &Expr) -> Option<String> {
        Some(match &expr.kind {
            ExprKind::Name(name) => self.namer.spell(self.module, name)?,
            ExprKind::Attribute(..) => self.namer.spell(self.module, &expr.dotted_name()?)?,
            ExprKind::Literal(Literal::None | Literal::Ellipsis) => self.value(expr)?,
            ExprKind::Literal(Literal::Str(_)) => {
                let inner = self.try_annotation(&self.module.parse_quoted(expr).ok()?)?;
                if self.keeps_quotes { quoted(&inner) } else { inner }
            }
            ExprKind::Binary(left, Operator::BitOr, right) => {
                format!("{} | {}", self.annotation(left), self.annotation(right))
            }
            ExprKind::Starred(inner) => format!("*{}", self.annotation(inner)),
            ExprKind::Subscript(generic, index) => {
                let head = self.try_annotation(generic)?;
                format!("{head}[{}]", self.arguments(generic, index.items())?)
            }
            _ => return None,
        })
    }

    fn arguments(&mut self, generic: &Expr, arguments: &[Expr]) -> Option<String> {
        if arguments.is_empty() {
            return Some("()".to_owned());
        }
        let form = self.module.qualify(generic).or_else(|| generic.dotted_name()).unwrap_or_default();
        let mut printed = Vec::with_capacity(arguments.len());
        for (position, argument) in arguments.iter().enumerate() {
            printed.push(match (form.rsplit('.').next(), &argument.kind) {
                (Some("Literal"), _) => self.value(argument)?,
                (Some("Annotated"), _) if position > 0 => self.value(argument).unwrap_or_else(|| "...".to_owned()),
                (_, ExprKind::List(items)) => format!("[{}]", self.annotations(items)),
                _ => self.annotation(argument),
            });
        }
        Some(printed.join(", "))
    }

    /// Types with commas between them.
    pub(crate) fn annotations(&mut self, items: &[Expr]) -> String {
        items.iter().map(|item| self.annotation(item)).collect::<Vec<_>>().join(", ")
    }

    /// `[T: bound, *Ts]`, or nothing.
    pub(crate) fn type_parameters(&mut self, parameters: &[TypeParameter]) -> String {
        let mut printed = Vec::new();
        for parameter in parameters {
            let mut text = "*".repeat(parameter.stars.into()) + &parameter.name;
            for (sign, part) in [(": ", &parameter.bound), (" = ", &parameter.default)] {
                let Some(part) = part else { continue };
                text += sign;
                text += &match &part.kind {
                    ExprKind::Tuple(items) => format!("({})", self.annotations(items)),
                    ExprKind::List(items) => format!("[{}]", self.annotations(items)),
                    _ => self.annotation(part),
                };
            }
            printed.push(text);
        }
        if printed.is_empty() { String::new() } else { format!("[{}]", printed.join(", ")) }
    }

    /// A value. `None` if it holds a lambda, a comprehension or the like, or names nothing.
    pub(crate) fn value(&mut self, expr: &Expr) -> Option<String> {
        if let Some(dotted) = expr.dotted_name() {
            return self.namer.spell(self.module, &dotted);
        }
        Some(match &expr.kind {
            ExprKind::Literal(Literal::Str(text)) => quoted(text),
            ExprKind::Literal(Literal::Bytes(bytes)) => prefer_double_quotes(repr_bytes(bytes)),
            ExprKind::Literal(_) => self.module.text(expr.span).to_owned(),
            ExprKind::Attribute(value, name) => format!("{}.{name}", self.primary(value)?),
            ExprKind::Subscript(value, index) => match &index.kind {
                ExprKind::Tuple(items) if items.len() > 1 => {
                    format!("{}[{}]", self.primary(value)?, self.values(items)?)
                }
                _ => format!("{}[{}]", self.primary(value)?, self.value(index)?),
            },
            ExprKind::Tuple(items) if items.len() == 1 => format!("({},)", self.values(items)?),
            ExprKind::Tuple(items) => format!("({})", self.values(items)?),
            ExprKind::List(items) => format!("[{}]", self.values(items)?),
            ExprKind::Set(items) => format!("{{{}}}", self.values(items)?),
            ExprKind::Dict(entries) => {
                let entry = |(key, value): &(Option<Expr>, Expr)| match key {
                    Some(key) => Some(format!("{}: {}", self.value(key)?, self.value(value)?)),
                    None => Some(format!("**{}", self.primary(value)?)),
                };
                format!("{{{}}}", entries.iter().map(entry).collect::<Option<Vec<_>>>()?.join(", "))
            }
            ExprKind::Call(call) => self.call(call)?,
            ExprKind::Starred(value) => format!("*{}", self.primary(value)?),
            ExprKind::Unary(Operator::Not, value) => format!("not {}", self.primary(value)?),
            ExprKind::Unary(operator, value) => format!("{}{}", operator.symbol(), self.operand(value)?),
            ExprKind::Binary(left, operator, right) => {
                let chains =
                    matches!(left.kind, ExprKind::Binary(_, inner, _) if inner == *operator && inner != Operator::Pow);
                let left = if chains { self.value(left)? } else { self.operand(left)? };
                format!("{left} {} {}", operator.symbol(), self.operand(right)?)
            }
            _ => return None,
        })
    }

    fn call(&mut self, call: &Call) -> Option<String> {
        let function = self.primary(&call.function)?;
        let mut arguments = call.arguments.iter().map(|argument| self.value(argument)).collect::<Option<Vec<_>>>()?;
        for keyword in &call.keywords {
            let value = self.value(&keyword.value)?;
            arguments
                .push(keyword.name.as_ref().map_or_else(|| format!("**{value}"), |name| format!("{name}={value}")));
        }
        Some(format!("{function}({})", arguments.join(", ")))
    }

    fn values(&mut self, items: &[Expr]) -> Option<String> {
        Some(items.iter().map(|item| self.value(item)).collect::<Option<Vec<_>>>()?.join(", "))
    }

    /// A value beside an operator.
    fn operand(&mut self, expr: &Expr) -> Option<String> {
        let text = self.value(expr)?;
        Some(if matches!(expr.kind, ExprKind::Binary(..) | ExprKind::Unary(..)) { format!("({text})") } else { text })
    }

    /// A value before a dot or a bracket, where `1.real` would not do.
    fn primary(&mut self, expr: &Expr) -> Option<String> {
        let text = self.operand(expr)?;
        Some(if matches!(expr.as_literal(), Some(Literal::Int(_))) { format!("({text})") } else { text })
    }
}

/// A string literal.
pub(crate) fn quoted(text: &str) -> String {
    prefer_double_quotes(repr_str(text))
}

fn prefer_double_quotes(repr: String) -> String {
    // Without a double quote in it, `repr` has single quotes only at its ends.
    if repr.contains('"') { repr } else { repr.replace('\'', "\"") }
}

/// Whether `test` holds for `expr` or for any part of it.
pub(crate) fn any_part(expr: &Expr, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
    let mut found = test(expr);
    expr.for_each_child(|child| found = found || any_part(child, test));
    found
}

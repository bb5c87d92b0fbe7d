//! From a definition in the source to its statements in the stub.

mod class;
mod decorator;
mod field;
mod function;
mod inheritance;
mod overrides;
mod transform;
mod variable;

use lockstep_core::Span;
use lockstep_python::{Binding, ClassRef, Docstring, Expr, ExprKind, Literal, Module, Operator, Project};

use super::Options;
use super::infer::{Index, Place, Query, Type};
use super::model::{Statement, Variable};
use super::names::Names;
use super::scope::Definition;
use crate::print::{Namer, Printer};

/// A longer default says little, and is written `...`.
const MAX_VALUE_BYTES: usize = 80;

pub(super) struct Declarer<'a> {
    pub(super) project: &'a Project<'a>,
    pub(super) index: &'a Index,
    pub(super) options: &'a Options,
    pub(super) module: &'a Module,
    pub(super) names: Names<'a>,
}

impl<'a> Declarer<'a> {
    /// `owner` is the class whose body holds the definition.
    pub(super) fn definition(&mut self, definition: &Definition, owner: Option<&ClassRef>) -> Vec<Statement> {
        let mut statements = match &definition.bindings[0] {
            _ if definition.flags.is_ambiguous => {
                vec![Statement::Variable(Variable::annotated(&definition.name, self.names.incomplete()))]
            }
            Binding::Function(_) => self.functions(definition, owner),
            Binding::Class(class) => self.class(&ClassRef::new(self.module, class)),
            Binding::TypeAlias(alias) => {
                let text = self.with_type_parameters(&alias.type_parameters, |this, parameters| {
                    format!("type {}{parameters} = {}", alias.name, this.annotation(&alias.value))
                });
                vec![Statement::Other { text: text + &self.ignore_comment(alias.span) }]
            }
            _ => self.variable(definition, owner),
        };
        if definition.flags.is_for_checkers {
            for statement in &mut statements {
                match statement {
                    Statement::Class(class) => {
                        class.decorators.insert(0, self.names.external("typing.type_check_only"))
                    }
                    Statement::Function(function) if function.decorators.is_empty() && owner.is_none() => {
                        function.decorators.push(self.names.external("typing.type_check_only"));
                    }
                    _ => {}
                }
            }
        }
        statements
    }

    fn query(&self) -> Query<'a> {
        Query::new(self.project, self.index)
    }

    fn place<'p>(&self, owner: Option<&'p ClassRef>) -> Place<'p>
    where
        'a: 'p,
    {
        owner.map_or(Place::top(self.module), Place::body)
    }

    fn printer(&mut self) -> Printer<'_> {
        Printer { module: self.module, namer: &mut self.names, keeps_quotes: false }
    }

    fn annotation(&mut self, expr: &Expr) -> String {
        self.printer().annotation(expr)
    }

    fn value(&mut self, expr: &Expr) -> Option<String> {
        self.names.is_value = true;
        let text = self.printer().value(expr);
        self.names.is_value = false;
        text
    }

    /// A short literal, or else `...`.
    fn simple_value(&mut self, expr: &Expr) -> String {
        let text = is_literal(expr).then(|| self.value(expr)).flatten();
        text.filter(|text| text.len() <= MAX_VALUE_BYTES).unwrap_or_else(|| "...".to_owned())
    }

    /// `None` for an unknown type, where the annotation can be left out.
    fn known(&mut self, ty: &Type) -> Option<String> {
        (*ty != Type::Unknown).then(|| self.names.of_type(ty))
    }

    fn with_type_parameters<T>(
        &mut self,
        parameters: &[lockstep_python::TypeParameter],
        work: impl FnOnce(&mut Self, String) -> T,
    ) -> T {
        let outer = self.names.type_parameters.len();
        self.names.type_parameters.extend(parameters.iter().map(|parameter| parameter.name.clone()));
        let printed = self.printer().type_parameters(parameters);
        let result = work(self, printed);
        self.names.type_parameters.truncate(outer);
        result
    }

    pub(super) fn docstring(&self, docstring: Option<Docstring>) -> Option<String> {
        if !self.options.docstrings {
            return None;
        }
        Some(crate::docstring::text(self.module, docstring?))
    }

    /// One comment for all the `# type: ignore` on the lines of `span`.
    pub(super) fn ignore_comment(&self, span: Span) -> String {
        let mut comment = String::new();
        for written in self.module.type_ignores(span) {
            match self.module.text(*written).split_once('[') {
                Some((_, codes)) => {
                    for code in codes.trim_end_matches(']').split(',') {
                        ignore(&mut comment, code.trim());
                    }
                }
                None => return IGNORE.to_owned(),
            }
        }
        comment
    }
}

const IGNORE: &str = "  # type: ignore";

/// Adds an error code to a `# type: ignore` comment, which may be empty so far.
pub(super) fn ignore(comment: &mut String, code: &str) {
    if comment.is_empty() {
        *comment = format!("{IGNORE}[{code}]");
    } else if comment.ends_with(']') && !comment.split(['[', ']', ',', ' ']).any(|known| known == code) {
        comment.insert_str(comment.len() - 1, &format!(", {code}"));
    }
}

/// A constant, or a display of constants.
fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Literal(_) => true,
        ExprKind::Unary(Operator::USub, operand) => {
            matches!(operand.as_literal(), Some(Literal::Int(_) | Literal::Float(_)))
        }
        ExprKind::Tuple(items) | ExprKind::List(items) => items.iter().all(is_literal),
        ExprKind::Dict(entries) => entries.is_empty(),
        _ => false,
    }
}

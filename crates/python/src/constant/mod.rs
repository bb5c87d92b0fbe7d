//! The values of defaults, enum members and module constants. A value is the one that importing would give, or an error.

mod calls;
mod enums;
mod names;
mod value;

use lockstep_core::{Budget, Diagnostic, Exhausted, Span};
use rustc_hash::FxHashMap;

pub use self::calls::{Initial, Slot};
pub use self::enums::EnumMember;
use self::enums::Enumeration;
pub use self::value::{Float, Value};
use crate::arithmetic::{self, Number};
use crate::{ClassRef, Expr, ExprKind, Module, Operator, Project, codes};

const MAX_DEPTH: usize = 100;
/// How much constants may add to what is written out.
const MAX_EXTRA_STEPS: usize = 1_000_000;

/// Tells [`Constants`] of classes other than dataclasses whose instances are plain records.
pub trait Records {
    /// The fields that a call of `class` fills, or `None` if its instances are not known.
    fn slots(&self, class: &ClassRef) -> Option<Vec<Slot>>;

    /// Whether `class.method(arm=value)` makes a union that holds only that arm.
    fn makes_union(&self, class: &ClassRef, method: &str, arm: &str) -> bool;

    /// Whether the class with this full name, which is not read, leaves the members of an enum as they are.
    fn is_plain_mixin(&self, name: &str) -> bool;
}

/// Works out values within one budget.
///
/// An error's code is `not-constant` if the expression computes its value, `conditional-definition` or
/// `changed-constant` if it uses a variable whose value is in doubt, and `too-deep` or `schema-too-large` at a limit.
pub struct Constants<'p> {
    project: &'p Project<'p>,
    records: Option<&'p dyn Records>,
    enums: FxHashMap<ClassRef, Enumeration>,
    budget: Budget,
}

/// Where an expression is evaluated.
#[derive(Clone, Copy)]
struct Site<'m> {
    module: &'m Module,
    /// Whether it is the body of a lambda, which sees the module's final names and none of a class's.
    is_deferred: bool,
}

impl<'m> Site<'m> {
    fn of(module: &'m Module) -> Self {
        Site { module, is_deferred: false }
    }

    fn error(self, code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self.module.source().at(span))
    }

    fn past_limit(self, limit: Exhausted, span: Span) -> Diagnostic {
        match limit {
            Exhausted::Depth => {
                let message = format!("this refers to itself, or nests past the limit of {MAX_DEPTH} levels");
                self.error(codes::TOO_DEEP, span, message)
            }
            Exhausted::Steps => {
                let message = format!("constants expand past the limit of {MAX_EXTRA_STEPS} steps");
                self.error(codes::SCHEMA_TOO_LARGE, span, message)
            }
        }
    }

    fn not_constant(self, span: Span) -> Diagnostic {
        let text = self.module.text(span);
        let shown = if text.len() > 60 || text.contains('\n') { "this".to_owned() } else { format!("`{text}`") };
        self.error(
            codes::NOT_CONSTANT,
            span,
            format!("the value of {shown} cannot be worked out without running Python"),
        )
        .help("use a literal, a constant, an enum member or a dataclass of those")
    }
}

type Outcome<T = Value> = Result<T, Diagnostic>;

impl<'p> Constants<'p> {
    /// Values in `project`. Without `records`, only instances of dataclasses are known.
    pub fn new(project: &'p Project<'p>, records: Option<&'p dyn Records>) -> Self {
        Constants { project, records, enums: FxHashMap::default(), budget: Budget::new(MAX_DEPTH, MAX_EXTRA_STEPS) }
    }

    /// The value of an expression in the body of `module` or of one of its classes.
    pub fn of(&mut self, module: &Module, expr: &Expr) -> Result<Value, Diagnostic> {
        self.allow(expr.span);
        self.value(Site::of(module), expr)
    }

    /// The value of a module's variable once the module has run, or `None` if it binds no such name.
    pub fn named(&mut self, module: &Module, name: &str) -> Option<Result<Value, Diagnostic>> {
        let expr = Expr { span: module.bindings().get(name)?.span(), kind: ExprKind::Name(name.to_owned()) };
        self.allow(expr.span);
        Some(self.value(Site { module, is_deferred: true }, &expr))
    }

    /// A field's default, or what its factory returns.
    pub fn initial(&mut self, initial: &Initial) -> Result<Value, Diagnostic> {
        self.allow(initial.written().1.span);
        self.default(initial)
    }

    /// What is written out is never past the limit by itself.
    fn allow(&mut self, written: Span) {
        self.budget.grant(written.range().len());
    }

    fn spend(&mut self, steps: usize, site: Site<'_>, span: Span) -> Outcome<()> {
        self.budget.spend(steps).map_err(|limit| site.past_limit(limit, span))
    }

    fn nested<T>(&mut self, site: Site<'_>, span: Span, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.budget.enter().map_err(|limit| site.past_limit(limit, span))?;
        let result = work(self);
        self.budget.leave();
        result
    }

    fn value(&mut self, site: Site<'_>, expr: &Expr) -> Outcome {
        let value = self.nested(site, expr.span, |this| this.evaluate(site, expr))?;
        let value = value.ok_or_else(|| site.not_constant(expr.span))?;
        self.spend(value.size(), site, expr.span).map(|()| value)
    }

    fn values(&mut self, site: Site<'_>, exprs: &[Expr]) -> Outcome<Vec<Value>> {
        let mut values = Vec::new();
        for expr in exprs {
            match &expr.kind {
                ExprKind::Starred(inner) => {
                    values.extend(self.value(site, inner)?.iterated().ok_or_else(|| site.not_constant(expr.span))?);
                }
                _ => values.push(self.value(site, expr)?),
            }
        }
        Ok(values)
    }

    /// `None` if `expr` itself is not constant, and an error if a part of it is not.
    fn evaluate(&mut self, site: Site<'_>, expr: &Expr) -> Outcome<Option<Value>> {
        Ok(match &expr.kind {
            ExprKind::Literal(literal) => Value::of_literal(literal),
            ExprKind::List(items) => Some(Value::List(self.values(site, items)?)),
            ExprKind::Tuple(items) => Some(Value::Tuple(self.values(site, items)?)),
            ExprKind::Set(items) => Some(Value::set(self.values(site, items)?)),
            ExprKind::Dict(entries) => self.dict(site, entries)?,
            ExprKind::Unary(operator, operand) => unary(*operator, &self.value(site, operand)?),
            ExprKind::Binary(left, operator, right) => {
                binary(&self.value(site, left)?, *operator, &self.value(site, right)?)
            }
            ExprKind::Call(call) => self.call(site, expr.span, call)?,
            ExprKind::Name(_) | ExprKind::Attribute(..) => self.reference(site, expr)?,
            _ => None,
        })
    }

    fn dict(&mut self, site: Site<'_>, entries: &[(Option<Expr>, Expr)]) -> Outcome<Option<Value>> {
        let mut pairs = Vec::new();
        for (key, value) in entries {
            match (key, self.value(site, value)?) {
                (Some(key), value) => pairs.push((self.value(site, key)?, value)),
                (None, Value::Dict(more)) => pairs.extend(more),
                (None, _) => return Ok(None),
            }
        }
        Ok(Some(Value::dict(pairs)))
    }
}

fn number(value: &Value) -> Option<Number> {
    Some(match value.stored() {
        Value::Bool(value) => Number::Bool(*value),
        Value::Int(value) => Number::Int((*value).into()),
        Value::Float(value) => Number::Float(value.0),
        _ => return None,
    })
}

fn of_number(number: Number) -> Option<Value> {
    Some(match number {
        Number::Bool(value) => Value::Bool(value),
        Number::Int(value) => Value::Int(value.try_into().ok()?),
        Number::Float(value) => Value::Float(Float(value)),
    })
}

fn unary(operator: Operator, operand: &Value) -> Option<Value> {
    // The complement of a flag depends on its enum.
    if operator == Operator::Invert && operand.stored() != operand {
        return None;
    }
    of_number(arithmetic::unary(operator, &number(operand)?).ok()?)
}

fn binary(left: &Value, operator: Operator, right: &Value) -> Option<Value> {
    Some(match (left.stored(), operator, right.stored()) {
        (Value::Str(left), Operator::Add, Value::Str(right)) => Value::Str(format!("{left}{right}")),
        (Value::List(left), Operator::Add, Value::List(right)) => Value::List([&left[..], right].concat()),
        (Value::Tuple(left), Operator::Add, Value::Tuple(right)) => Value::Tuple([&left[..], right].concat()),
        _ => of_number(arithmetic::binary(&number(left)?, operator, &number(right)?).ok()?)?,
    })
}

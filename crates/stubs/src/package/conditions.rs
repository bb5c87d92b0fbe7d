//! Tests of the platform and the version, in the few forms that every type checker understands.

use lockstep_python::{Binding, Expr, ExprKind, Module, Operator, Project, Symbol};

use super::meaning::external;
use crate::print::quoted;

/// How many parts one test may have, counting those behind names such as `IS_WINDOWS`.
const MAX_PARTS: usize = 64;

#[derive(Clone, Debug)]
pub(super) enum Condition {
    Platform(String),
    PlatformPrefix(String),
    /// `sys.version_info >= (major, minor)`.
    AtLeast(u32, u32),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    /// `None` if the test depends on anything else.
    pub(super) fn of(project: &Project<'_>, module: &Module, test: &Expr) -> Option<Condition> {
        Reader { project, parts_left: MAX_PARTS }.test(module, test)
    }

    pub(super) fn negated(self) -> Condition {
        match self {
            Condition::Not(inner) => *inner,
            other => Condition::Not(Box::new(other)),
        }
    }

    /// `sys` is what the stub calls that module.
    pub(super) fn text(&self, sys: &str) -> String {
        let version = |operator, major, minor| match minor {
            0 => format!("{sys}.version_info {operator} ({major},)"),
            _ => format!("{sys}.version_info {operator} ({major}, {minor})"),
        };
        let operand = |part: &Condition| match part {
            Condition::All(_) | Condition::Any(_) => format!("({})", part.text(sys)),
            _ => part.text(sys),
        };
        match self {
            Condition::Platform(name) => format!("{sys}.platform == {}", quoted(name)),
            Condition::PlatformPrefix(prefix) => format!("{sys}.platform.startswith({})", quoted(prefix)),
            Condition::AtLeast(major, minor) => version(">=", major, *minor),
            Condition::All(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(" and "),
            Condition::Any(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(" or "),
            Condition::Not(inner) => match &**inner {
                Condition::Platform(name) => format!("{sys}.platform != {}", quoted(name)),
                Condition::AtLeast(major, minor) => version("<", major, *minor),
                other => format!("not {}", operand(other)),
            },
        }
    }
}

struct Reader<'a> {
    project: &'a Project<'a>,
    parts_left: usize,
}

impl Reader<'_> {
    fn test(&mut self, module: &Module, test: &Expr) -> Option<Condition> {
        self.parts_left = self.parts_left.checked_sub(1)?;
        match &test.kind {
            ExprKind::Unary(Operator::Not, inner) => Some(self.test(module, inner)?.negated()),
            ExprKind::Boolean(operator, parts) => {
                let parts = parts.iter().map(|part| self.test(module, part)).collect::<Option<_>>()?;
                Some(if *operator == Operator::And { Condition::All(parts) } else { Condition::Any(parts) })
            }
            ExprKind::Compare(left, rest) => match &rest[..] {
                [(operator, right)] => self
                    .platform(module, left, *operator, right)
                    .or_else(|| self.version(module, left, *operator, right)),
                _ => None,
            },
            ExprKind::Call(call) => {
                let ExprKind::Attribute(subject, method) = &call.function.kind else { return None };
                if method != "startswith" || self.subject(module, subject)? != "sys.platform" {
                    return None;
                }
                any(call.arguments.first()?, |prefix| Some(Condition::PlatformPrefix(prefix.to_owned())))
            }
            _ => {
                let Symbol::Variable(home, name, Binding::Assign(assign)) = self.project.resolve(module, test) else {
                    return None;
                };
                if home.bindings().all(&name).len() != 1 {
                    return None;
                }
                self.test(&home, assign.value.as_ref()?)
            }
        }
    }

    /// The full name of what is tested, such as `sys.platform`, also through a constant.
    fn subject(&mut self, module: &Module, expr: &Expr) -> Option<String> {
        self.parts_left = self.parts_left.checked_sub(1)?;
        if let Some(call) = expr.as_call() {
            return match &call.function.kind {
                // It is in lower case already.
                ExprKind::Attribute(text, method) if method == "lower" => {
                    self.subject(module, text).filter(|it| it == "sys.platform")
                }
                _ => external(self.project, module, &call.function),
            };
        }
        match self.project.resolve(module, expr) {
            Symbol::Variable(home, name, Binding::Assign(assign)) if home.bindings().all(&name).len() == 1 => {
                self.subject(&home, assign.value.as_ref()?)
            }
            _ => external(self.project, module, expr),
        }
    }

    fn platform(&mut self, module: &Module, left: &Expr, operator: Operator, right: &Expr) -> Option<Condition> {
        let (left, length) = match &left.kind {
            ExprKind::Subscript(whole, index) => (&**whole, Some(length_of_prefix(index)?)),
            _ => (left, None),
        };
        let subject = self.subject(module, left)?;
        let named = |name: &str| Some(Condition::Platform(name.to_owned()));
        let holds = any(right, |value| match (subject.as_str(), value) {
            ("sys.platform", prefix) if length == Some(prefix.len()) => {
                Some(Condition::PlatformPrefix(prefix.to_owned()))
            }
            _ if length.is_some() => None,
            ("sys.platform", name) => named(name),
            ("os.name", "nt") | ("platform.system", "Windows") => named("win32"),
            ("os.name", "posix") => named("win32").map(Condition::negated),
            ("platform.system", "Darwin") => named("darwin"),
            ("platform.system", "Linux") => named("linux"),
            _ => None,
        })?;
        match (operator, right.as_str()) {
            (Operator::Eq, Some(_)) | (Operator::In, None) => Some(holds),
            (Operator::NotEq, Some(_)) | (Operator::NotIn, None) => Some(holds.negated()),
            _ => None,
        }
    }

    /// Checkers know no micro version, so a test of one is taken as a test of its minor version.
    fn version(&self, module: &Module, left: &Expr, operator: Operator, right: &Expr) -> Option<Condition> {
        let number = |expr: &Expr| u16::try_from(expr.as_int()?).ok().map(u32::from);
        let compared_parts = match (external(self.project, module, left.head())?.as_str(), &left.kind) {
            ("sys.version_info", ExprKind::Subscript(_, index)) => match &index.kind {
                ExprKind::Slice(_) => length_of_prefix(index)?,
                _ => (number(index)? == 0).then_some(1)?,
            },
            ("sys.version_info", _) => usize::MAX,
            ("sys.version_info.major", _) => 1,
            _ => return None,
        };
        let (major, minor) = match right.items() {
            [major] => (number(major)?, None),
            [major, minor, ..] => (number(major)?, Some(number(minor)?)),
            [] => return None,
        };
        let from = Condition::AtLeast(major, minor.unwrap_or(0));
        let after = minor.map_or(Condition::AtLeast(major + 1, 0), |minor| Condition::AtLeast(major, minor + 1));
        // A longer tuple is greater than its own beginning.
        let may_be_equal = compared_parts == right.items().len() && compared_parts <= 2;
        match (operator, may_be_equal) {
            (Operator::GtE, _) | (Operator::Gt, false) => Some(from),
            (Operator::Lt, _) | (Operator::LtE, false) => Some(from.negated()),
            (Operator::Gt, true) => Some(after),
            (Operator::LtE, true) => Some(after.negated()),
            (Operator::Eq, true) => Some(Condition::All(vec![from, after.negated()])),
            (Operator::NotEq, true) => Some(Condition::Any(vec![from.negated(), after])),
            _ => None,
        }
    }
}

/// 3 for the index of `[:3]` or `[0:3]`.
fn length_of_prefix(index: &Expr) -> Option<usize> {
    let ExprKind::Slice(parts) = &index.kind else { return None };
    if parts[0].as_ref().is_some_and(|first| first.as_int() != Some(0.into())) || parts[2].is_some() {
        return None;
    }
    parts[1].as_ref()?.as_int()?.try_into().ok()
}

/// The condition for a string, or for any of several.
fn any(strings: &Expr, condition: impl Fn(&str) -> Option<Condition>) -> Option<Condition> {
    match &strings.kind {
        ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items)
            if (1..=MAX_PARTS).contains(&items.len()) =>
        {
            items.iter().map(|item| condition(item.as_str()?)).collect::<Option<_>>().map(Condition::Any)
        }
        _ => condition(strings.as_str()?),
    }
}

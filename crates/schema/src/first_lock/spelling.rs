//! Reads back the types and defaults that a lock holds as text.

use lockstep_core::Source;
use lockstep_model::{Constraint, Pick, Scalar, Type};
use lockstep_python::{Expr, ExprKind, Float, Literal, Module, Operator, StmtKind, Value};

use crate::values::stored;

/// What makes a statement of an expression.
const PREFIX: &str = "_ = ";

/// The type that displays as `text`, or that a user spells with `list`, `dict` and `|`.
///
/// `is_defined` tells a type of the schema that is named `Any` from `Any`.
pub(crate) fn parse_type(text: &str, is_defined: &dyn Fn(&str) -> bool) -> Option<Type> {
    let defined =
        |expr: &Expr| text.get(expr.span.start as usize - PREFIX.len()..expr.span.end as usize - PREFIX.len());
    to_type(&parse(text)?, &|expr| defined(expr).filter(|name| is_defined(name)).map(str::to_owned))
}

/// The value whose `str()` is `text`, unless it is a string. `member` looks up `Enum.NAME`.
pub(super) fn parse_default(text: &str, member: &dyn Fn(&str, &str) -> Option<Value>) -> Option<Value> {
    to_value(&parse(&without_member_brackets(text))?, member)
}

/// The value whose `repr()` is `text`.
pub(super) fn parse_value(text: &str) -> Option<lockstep_model::Value> {
    parse_default(text, &|_, _| None).as_ref().map(stored)
}

fn parse(text: &str) -> Option<Expr> {
    let module = Module::parse(&Source::new("", format!("{PREFIX}{text}"))).ok()?;
    match module.body() {
        [statement] => match &statement.kind {
            StmtKind::Assign(assign) => assign.value.clone(),
            _ => None,
        },
        _ => None,
    }
}

/// `defined` gives the name of the schema's type that an expression spells, if there is one.
fn to_type(expr: &Expr, defined: &dyn Fn(&Expr) -> Option<String>) -> Option<Type> {
    if let Some(name) = defined(expr) {
        return Some(Type::Named(name));
    }
    let one = |expr| to_type(expr, defined);
    let all = |exprs: &[Expr]| exprs.iter().map(|expr| to_type(expr, defined)).collect::<Option<Vec<_>>>();
    let ExprKind::Subscript(head, index) = &expr.kind else {
        if expr.as_literal() == Some(&Literal::None) {
            return Some(Type::Null);
        }
        if let ExprKind::Binary(left, Operator::BitOr, right) = &expr.kind {
            return Some(Type::union([one(left)?, one(right)?]));
        }
        let name = expr.dotted_name()?;
        let builtin = [Type::Bool, Type::Int, Type::Float, Type::Str, Type::Bytes, Type::Any];
        let builtin = builtin.into_iter().chain(Scalar::ALL.map(Type::Scalar)).find(|ty| ty.head() == name);
        return Some(builtin.unwrap_or(Type::Named(name)));
    };
    Some(match (head.as_name()?, index.items()) {
        ("List" | "list", [item]) => Type::List(Box::new(one(item)?)),
        ("Set" | "set", [item]) => Type::Set(Box::new(one(item)?)),
        ("Dict" | "dict", [key, value]) => Type::Map(Box::new([one(key)?, one(value)?])),
        ("Optional", [inner]) => Type::union([one(inner)?, Type::Null]),
        ("Opaque", [name]) => Type::Opaque(name.as_str()?.to_owned()),
        ("Annotated", [inner, call]) => {
            let mut ty = one(inner)?;
            let mut constraints = Vec::new();
            for keyword in &call.as_call()?.keywords {
                match (keyword.name.as_deref()?, stored(&to_value(&keyword.value, &|_, _| None)?)) {
                    ("discriminator", name) => ty = Type::union_picking([ty], Pick::Tag(name.bare_text())),
                    (name, value) => constraints.push(Constraint::named(name, value)),
                }
            }
            ty.constrained(&constraints.into())
        }
        ("Union", items) => Type::union(all(items)?),
        ("Tuple" | "tuple", [item, last]) if last.as_literal() == Some(&Literal::Ellipsis) => {
            Type::OpenTuple(Box::new(one(item)?))
        }
        ("Tuple" | "tuple", items) => Type::Tuple(all(items)?),
        ("Literal", items) => Type::Literal(
            items.iter().map(|item| to_value(item, &|_, _| None).as_ref().map(stored)).collect::<Option<_>>()?,
        ),
        _ => return None,
    })
}

fn to_value(expr: &Expr, member: &dyn Fn(&str, &str) -> Option<Value>) -> Option<Value> {
    let one = |expr| to_value(expr, member);
    let all = |exprs: &[Expr]| exprs.iter().map(|expr| to_value(expr, member)).collect::<Option<Vec<_>>>();
    Some(match &expr.kind {
        ExprKind::Literal(literal) => Value::of_literal(literal)?,
        ExprKind::Unary(Operator::USub, operand) => match one(operand)? {
            Value::Int(number) => Value::Int(-number),
            number => Value::Float(Float(-number.as_float()?)),
        },
        ExprKind::Name(name) => Value::Float(Float(name.parse().ok()?)),
        ExprKind::Attribute(owner, name) => member(owner.as_name()?, name)?,
        ExprKind::List(items) => Value::List(all(items)?),
        ExprKind::Tuple(items) => Value::Tuple(all(items)?),
        ExprKind::Set(items) => Value::set(all(items)?),
        ExprKind::Dict(entries) => {
            Value::Dict(entries.iter().map(|(key, value)| one(key.as_ref()?).zip(one(value))).collect::<Option<_>>()?)
        }
        ExprKind::Call(call) if call.function.as_name() == Some("set") => Value::Set(Vec::new()),
        ExprKind::Call(call) => {
            let fields = call.keywords.iter().map(|keyword| keyword.name.clone().zip(one(&keyword.value)));
            let owner = call.function.as_name()?.to_owned();
            Value::instance(owner, fields.collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

/// Turns each `<Color.RED: 1>`, which is not Python, into `1`.
fn without_member_brackets(text: &str) -> String {
    let (mut out, mut quote, mut chars) = (String::new(), None, text.chars());
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None, '<') => _ = chars.find(|&c| c == ' '),
            (None, '>') => {}
            (Some(_), '\\') => out.extend(std::iter::once(c).chain(chars.next())),
            _ => {
                out.push(c);
                if quote.unwrap_or(c) == c && matches!(c, '\'' | '"') {
                    quote = quote.xor(Some(c));
                }
            }
        }
    }
    out
}

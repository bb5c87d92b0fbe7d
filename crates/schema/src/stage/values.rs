//! From the expression of a default, an enum value or a version to a [`Value`].

use std::collections::BTreeMap;

use lockstep_core::{Diagnostic, Span};
use lockstep_python::{Binding, ClassRef, Expr, ExprKind, Keyword, Literal, Operator};

use super::classes::Kind;
use super::names::{Scope, Symbol};
use super::{END_OF_FILE, Stager, quote};
use crate::{Float, Value};

impl Stager<'_> {
    pub(super) fn value(&mut self, scope: &Scope, expr: &Expr) -> Result<Value, Diagnostic> {
        let value = self.nested(scope, expr.span, |stager| stager.evaluate(scope, expr))?;
        let value = value.ok_or_else(|| not_constant(scope, expr.span))?;
        if let Value::Str(_) | Value::Bytes(_) | Value::Member { .. } = value {
            self.spend(value.size(), scope, expr.span)?;
        }
        Ok(value)
    }

    /// The final value of a module's variable, which is bound at `span`.
    pub(super) fn value_named(&mut self, scope: &Scope, name: &str, span: Span) -> Result<Value, Diagnostic> {
        let symbol = self.names.resolve_dotted(scope, name, END_OF_FILE)?;
        self.symbol_value(symbol)?.ok_or_else(|| not_constant(scope, span))
    }

    fn values(&mut self, scope: &Scope, exprs: &[Expr]) -> Result<Vec<Value>, Diagnostic> {
        exprs.iter().map(|expr| self.value(scope, expr)).collect()
    }

    /// `None` if `expr` itself is not constant, and an error if a part of it is not.
    fn evaluate(&mut self, scope: &Scope, expr: &Expr) -> Result<Option<Value>, Diagnostic> {
        Ok(match &expr.kind {
            ExprKind::Literal(literal) => constant(literal),
            ExprKind::List(items) => Some(Value::List(self.values(scope, items)?)),
            ExprKind::Tuple(items) => Some(Value::Tuple(self.values(scope, items)?)),
            ExprKind::Set(items) => Some(Value::set(self.values(scope, items)?)),
            ExprKind::Dict(entries) => {
                let mut pairs = Vec::new();
                for (key, value) in entries {
                    let Some(key) = key else { return Ok(None) };
                    pairs.push((self.value(scope, key)?, self.value(scope, value)?));
                }
                Some(dict(pairs))
            }
            ExprKind::Unary(operator, operand) => unary(*operator, self.value(scope, operand)?.stored()),
            ExprKind::Binary(left, operator, right) => {
                binary(self.value(scope, left)?.stored(), *operator, self.value(scope, right)?.stored())
            }
            ExprKind::Call(call) => {
                Some(self.call(scope, expr.span, &call.function, &call.arguments, &call.keywords)?)
            }
            ExprKind::Attribute(owner, name) if expr.dotted_name().is_none() => {
                attribute_of(self.value(scope, owner)?, name)
            }
            _ => match self.earlier_member(scope, expr) {
                Some(value) => Some(value),
                None => {
                    let symbol = self.names.resolve(scope, expr)?;
                    self.symbol_value(symbol)?
                }
            },
        })
    }

    /// Inside an enum's body, the value of a member above.
    fn earlier_member(&self, scope: &Scope, expr: &Expr) -> Option<Value> {
        let members = self.members.get(&ClassRef::new(&scope.module, scope.class.as_ref()?))?;
        Some(members.named(expr.as_name()?)?.value.clone())
    }

    fn symbol_value(&mut self, symbol: Symbol) -> Result<Option<Value>, Diagnostic> {
        match symbol {
            Symbol::Variable(home, _, Binding::Assign(assign)) => {
                assign.value.as_ref().map(|expr| self.value(&home, expr)).transpose()
            }
            Symbol::Attribute(class, names) => self.attribute(&class, &names),
            Symbol::Standard(name) => Ok(match name.as_str() {
                "math.inf" => Some(float(f64::INFINITY)),
                "math.nan" => Some(float(f64::NAN)),
                "math.pi" => Some(float(std::f64::consts::PI)),
                "math.e" => Some(float(std::f64::consts::E)),
                "sys.maxsize" => Some(Value::Int(i64::MAX.into())),
                _ => None,
            }),
            _ => Ok(None),
        }
    }

    fn attribute(&mut self, class: &ClassRef, names: &[String]) -> Result<Option<Value>, Diagnostic> {
        if !matches!(self.lineage(class)?.kind, Kind::Enum { .. }) {
            return match (class.class.bindings.get(&names[0]), names) {
                (Some(binding), [name]) => {
                    self.symbol_value(Symbol::Variable(Scope::of_class(class), name.clone(), binding.clone()))
                }
                _ => Ok(None),
            };
        }
        let member = self.enum_member(class, Ok(&names[0]))?;
        Ok(member.and_then(|member| names[1..].iter().try_fold(member, |owner, name| attribute_of(owner, name))))
    }

    /// The result of a call that covers `span`.
    pub(super) fn call(
        &mut self,
        scope: &Scope,
        span: Span,
        function: &Expr,
        arguments: &[Expr],
        keywords: &[Keyword],
    ) -> Result<Value, Diagnostic> {
        let symbol = self.names.resolve(scope, function.head())?;
        if !matches!(symbol, Symbol::Standard(_) | Symbol::Class(_) | Symbol::Attribute(..)) {
            return Err(not_constant(scope, span));
        }
        let positional = self.values(scope, arguments)?;
        let mut named = Vec::new();
        for keyword in keywords {
            let name = keyword.name.clone().ok_or_else(|| not_constant(scope, keyword.value.span))?;
            named.push((name, self.value(scope, &keyword.value)?));
        }
        let value = match symbol {
            Symbol::Standard(name) => builtin(&name, &positional, named),
            Symbol::Class(class) => match (self.lineage(&class)?.kind, &positional[..]) {
                (Kind::Enum { is_flags: true }, [Value::Int(bits)]) => Some(Value::Int(*bits)),
                (Kind::Enum { .. }, [value]) => self.enum_member(&class, Err(value.stored()))?,
                (Kind::Struct, _) => self.nested(scope, span, |stager| stager.instance(&class, positional, named))?,
                _ => None,
            },
            Symbol::Attribute(class, names) if names == ["create"] && self.lineage(&class)?.kind == Kind::Union => {
                let arms = self.declarations(&class)?;
                let is_one_arm = positional.is_empty() && matches!(&named[..], [(arm, _)] if arms.contains_key(arm));
                is_one_arm.then(|| Value::Instance { owner: class.class.name.clone(), fields: named, is_union: true })
            }
            _ => None,
        };
        value.ok_or_else(|| not_constant(scope, span))
    }

    fn instance(
        &mut self,
        class: &ClassRef,
        positional: Vec<Value>,
        named: Vec<(String, Value)>,
    ) -> Result<Option<Value>, Diagnostic> {
        let (mut positional, mut named) = (positional.into_iter(), BTreeMap::from_iter(named));
        let mut fields = Vec::new();
        for (name, declaration) in self.declarations(class)?.iter() {
            let Some(declaration) = declaration else { continue };
            self.spend(1 + name.len() / 16, &Scope::of_class(class), class.class.name_span)?;
            let given = declaration.is_positional.then(|| positional.next()).flatten().or_else(|| named.remove(name));
            let Some(value) = (if given.is_some() { given } else { self.default(declaration)? }) else {
                return Ok(None);
            };
            fields.push((name.clone(), value));
        }
        let takes_all = positional.len() == 0 && named.is_empty();
        Ok(takes_all.then(|| Value::Instance { owner: class.class.name.clone(), fields, is_union: false }))
    }
}

fn not_constant(scope: &Scope, span: Span) -> Diagnostic {
    let message = format!("the value of {} cannot be worked out without running Python", quote(scope, span));
    scope.error("not-constant", span, message).help("use a literal, a constant, an enum member or a dataclass of those")
}

fn attribute_of(owner: Value, name: &str) -> Option<Value> {
    match (owner, name) {
        (Value::Member { value, .. }, "value") => Some(*value),
        (Value::Member { name, .. }, "name") => Some(Value::Str(name)),
        (Value::Instance { fields, .. }, _) => fields.into_iter().find(|(field, _)| field == name).map(|found| found.1),
        _ => None,
    }
}

fn float(value: f64) -> Value {
    Value::Float(Float(value))
}

pub(crate) fn constant(literal: &Literal) -> Option<Value> {
    Some(match literal {
        Literal::None => Value::None,
        Literal::Bool(value) => Value::Bool(*value),
        Literal::Int(value) => Value::Int(value.try_into().ok()?),
        Literal::Float(value) => float(*value),
        Literal::Str(text) => Value::Str(text.clone()),
        Literal::Bytes(bytes) => Value::Bytes(bytes.clone()),
        _ => return None,
    })
}

/// A repeated key keeps its first place and its last value.
fn dict(pairs: impl IntoIterator<Item = (Value, Value)>) -> Value {
    let (mut places, mut entries) = (BTreeMap::new(), Vec::<(Value, Value)>::new());
    for (key, value) in pairs {
        let place = *places.entry(key.clone()).or_insert(entries.len());
        match entries.get_mut(place) {
            Some(entry) => entry.1 = value,
            None => entries.push((key, value)),
        }
    }
    Value::Dict(entries)
}

fn builtin(name: &str, positional: &[Value], named: Vec<(String, Value)>) -> Option<Value> {
    let items = || positional.first().map_or(Some(Vec::new()), |value| value.items().map(<[_]>::to_vec));
    Some(match (name.strip_prefix("builtins.")?, positional) {
        ("dict", []) => dict(named.into_iter().map(|(key, value)| (Value::Str(key), value))),
        _ if !named.is_empty() => return None,
        ("list", [] | [_]) => Value::List(items()?),
        ("tuple", [] | [_]) => Value::Tuple(items()?),
        ("set" | "frozenset", [] | [_]) => Value::set(items()?),
        ("bool", []) => Value::Bool(false),
        ("int", []) => Value::Int(0),
        ("int", [value]) if matches!(value.stored(), Value::Int(_)) => value.stored().clone(),
        ("float", []) => float(0.0),
        ("float", [Value::Str(text)]) => float(text.trim().parse().ok()?),
        ("float", [number]) => float(number.as_float()?),
        ("str", []) => Value::Str(String::new()),
        ("bytes" | "bytearray", []) => Value::Bytes(Vec::new()),
        _ => return None,
    })
}

pub(crate) fn unary(operator: Operator, operand: &Value) -> Option<Value> {
    Some(match (operator, operand) {
        (Operator::UAdd, Value::Int(_) | Value::Float(_)) => operand.clone(),
        (Operator::USub, Value::Int(number)) => Value::Int(number.checked_neg()?),
        (Operator::USub, Value::Float(number)) => float(-number.0),
        (Operator::Invert, Value::Int(number)) => Value::Int(!number),
        _ => return None,
    })
}

fn binary(left: &Value, operator: Operator, right: &Value) -> Option<Value> {
    match (left, right) {
        (Value::Str(left), Value::Str(right)) if operator == Operator::Add => {
            Some(Value::Str(format!("{left}{right}")))
        }
        (&Value::Int(left), &Value::Int(right)) if operator != Operator::Div => Some(Value::Int(match operator {
            Operator::Add => left.checked_add(right)?,
            Operator::Sub => left.checked_sub(right)?,
            Operator::Mult => left.checked_mul(right)?,
            Operator::FloorDiv if right > 0 => left.div_euclid(right),
            Operator::Mod if right > 0 => left.rem_euclid(right),
            Operator::Pow => left.checked_pow(right.try_into().ok()?)?,
            Operator::LShift => left.checked_mul(2i128.checked_pow(right.try_into().ok()?)?)?,
            Operator::RShift => left.checked_shr(right.try_into().ok()?)?,
            Operator::BitOr => left | right,
            Operator::BitAnd => left & right,
            Operator::BitXor => left ^ right,
            _ => return None,
        })),
        _ => {
            let (left, right) = (left.as_float()?, right.as_float()?);
            Some(float(match operator {
                Operator::Add => left + right,
                Operator::Sub => left - right,
                Operator::Mult => left * right,
                Operator::Div if right != 0.0 => left / right,
                _ => return None,
            }))
        }
    }
}

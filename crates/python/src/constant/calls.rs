//! The calls whose results are known: builtin containers and numbers, enums, and records.

use std::collections::BTreeMap;

use lockstep_core::Span;

use super::{Constants, Float, Outcome, Site, Value};
use crate::{Call, ClassRef, Expr, ExprKind, Field, Module, Role, Symbol};

/// What gives a field its default, and the module that holds it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Initial {
    /// The default itself.
    Value(Module, Expr),
    /// Something to call without arguments.
    Factory(Module, Expr),
}

/// A field, as a call of its class fills it.
#[derive(Debug, Clone, PartialEq)]
pub struct Slot {
    name: String,
    is_positional: bool,
    initial: Option<Initial>,
}

impl Initial {
    /// The expression, and its module.
    pub fn written(&self) -> (&Module, &Expr) {
        let (Initial::Value(module, expr) | Initial::Factory(module, expr)) = self;
        (module, expr)
    }
}

impl Slot {
    /// A field that takes `initial` unless it is given by name, or by position if `is_positional`.
    pub fn new(name: String, is_positional: bool, initial: Option<Initial>) -> Self {
        Slot { name, is_positional, initial }
    }
}

impl Field {
    /// Its factory or its default, if it has one.
    pub fn initial(&self) -> Option<Initial> {
        let factory = self.default_factory.clone().map(|it| Initial::Factory(self.owner.module.clone(), it));
        factory.or_else(|| Some(Initial::Value(self.default_module.clone(), self.default.clone()?)))
    }
}

struct Arguments {
    positional: Vec<Value>,
    named: Vec<(String, Value)>,
}

impl Constants<'_> {
    pub(super) fn default(&mut self, initial: &Initial) -> Outcome {
        let (site, factory) = match initial {
            Initial::Value(module, value) => return self.value(Site::of(module), value),
            Initial::Factory(module, factory) => (Site::of(module), factory),
        };
        match &factory.kind {
            ExprKind::Lambda(parameters, body) if parameters.is_empty() => {
                self.value(Site { is_deferred: true, ..site }, body)
            }
            _ => {
                let call = Call { function: factory.clone(), arguments: Vec::new(), keywords: Vec::new() };
                let result = self.call(site, factory.span, &call);
                result.and_then(|value| value.ok_or_else(|| site.not_constant(factory.span)))
            }
        }
    }

    pub(super) fn call(&mut self, site: Site<'_>, span: Span, call: &Call) -> Outcome<Option<Value>> {
        let function = match &call.function.kind {
            ExprKind::Subscript(generic, _) => generic,
            _ => &call.function,
        };
        if let ExprKind::Attribute(receiver, method) = &function.kind {
            match (self.symbol(site, receiver)?.0, self.records, &call.keywords[..]) {
                (Symbol::Variable(..), _, []) if method == "copy" => return self.value(site, receiver).map(Some),
                (Symbol::Class(class), Some(records), [arm])
                    if arm.name.as_ref().is_some_and(|arm| records.makes_union(&class, method, arm)) =>
                {
                    let (owner, fields) = (class.class.name.clone(), self.arguments(site, call)?.named);
                    return Ok(Some(Value::Instance { owner, fields, is_union: true }));
                }
                _ => {}
            }
        }
        match self.symbol(site, function)?.0 {
            Symbol::External(name) if name.starts_with("builtins.") || name.starts_with("copy.") => {
                Ok(builtin(&name, self.arguments(site, call)?))
            }
            Symbol::Class(class) if self.project.is_enum(&class) => match &self.arguments(site, call)?.positional[..] {
                [value] => self.member_valued(&class, value),
                _ => Ok(None),
            },
            Symbol::Class(class) => {
                let Some(fields) = self.record_fields(&class) else { return Ok(None) };
                let arguments = self.arguments(site, call)?;
                self.spend(fields.len(), site, span)?;
                self.nested(site, span, |this| this.instance(&class, &fields, arguments))
            }
            _ => Ok(None),
        }
    }

    fn arguments(&mut self, site: Site<'_>, call: &Call) -> Outcome<Arguments> {
        let mut arguments = Arguments { positional: self.values(site, &call.arguments)?, named: Vec::new() };
        for keyword in &call.keywords {
            let name = keyword.name.clone().ok_or_else(|| site.not_constant(keyword.value.span))?;
            arguments.named.push((name, self.value(site, &keyword.value)?));
        }
        Ok(arguments)
    }

    /// `None` if the class has code of its own that may change what an instance holds.
    fn record_fields(&self, class: &ClassRef) -> Option<Vec<Slot>> {
        let has_code =
            ["__init__", "__new__", "__post_init__"].iter().any(|it| self.project.lookup(class, it).is_some());
        let table = self.project.dataclass_table(class);
        if has_code || table.is_some_and(|table| table.values().any(|field| field.role == Role::InitVar)) {
            return None;
        }
        let slot =
            |it: &Field| (!it.is_conditional).then(|| Slot::new(it.attribute(), it.init && !it.kw_only, it.initial()));
        match self.records {
            Some(records) => records.slots(class),
            None => self.project.dataclass_fields(class)?.iter().map(slot).collect(),
        }
    }

    fn instance(&mut self, class: &ClassRef, slots: &[Slot], arguments: Arguments) -> Outcome<Option<Value>> {
        let (mut positional, mut named) = (arguments.positional.into_iter(), BTreeMap::from_iter(arguments.named));
        let mut fields = Vec::new();
        for Slot { name, is_positional, initial } in slots {
            let given = is_positional.then(|| positional.next()).flatten().or_else(|| named.remove(name));
            let Some(value) = given.map(Ok).or_else(|| Some(self.default(initial.as_ref()?))) else { return Ok(None) };
            fields.push((name.clone(), value?));
        }
        let takes_all = positional.len() == 0 && named.is_empty();
        Ok(takes_all.then(|| Value::Instance { owner: class.class.name.clone(), fields, is_union: false }))
    }
}

fn builtin(name: &str, Arguments { positional, named }: Arguments) -> Option<Value> {
    let items = || positional.first().map_or(Some(Vec::new()), Value::iterated);
    let keywords = named.iter().map(|(key, value)| (Value::Str(key.clone()), value.clone()));
    Some(match (name.trim_start_matches("builtins."), &positional[..]) {
        ("dict", []) => Value::dict(keywords),
        ("dict", [Value::Dict(entries)]) => Value::dict(entries.iter().cloned().chain(keywords)),
        _ if !named.is_empty() => return None,
        ("copy.copy" | "copy.deepcopy", [value]) | ("set" | "frozenset", [value @ Value::Set(_)]) => value.clone(),
        ("list", [] | [_]) => Value::List(items()?),
        ("tuple", [] | [_]) => Value::Tuple(items()?),
        ("set" | "frozenset", [] | [_]) => Value::set(items()?),
        ("bool", []) => Value::Bool(false),
        ("int", []) => Value::Int(0),
        ("int", [value]) if matches!(value.stored(), Value::Int(_)) => value.stored().clone(),
        ("float", []) => Value::Float(Float(0.0)),
        ("float", [Value::Str(text)]) => Value::Float(Float(text.trim().parse().ok()?)),
        ("float", [number]) => Value::Float(Float(number.as_float()?)),
        ("str", []) => Value::Str(String::new()),
        ("bytes" | "bytearray", []) => Value::Bytes(Vec::new()),
        _ => return None,
    })
}

//! The members of an enum.

use std::collections::{BTreeMap, HashMap};

use lockstep_core::{Diagnostic, Span};
use lockstep_python::{Assign, ClassRef, Expr, ExprKind};

use super::Stager;
use super::classes::{Kind, Lineage};
use super::fields::assignments;
use super::names::Scope;
use crate::{Member, Value};

/// An enum's members. It grows as the body is read, so that a member can use those above it.
#[derive(Default)]
pub(super) struct Members {
    list: Vec<Member>,
    by_name: HashMap<String, usize>,
    by_value: BTreeMap<Value, usize>,
    error: Option<Diagnostic>,
}

impl Members {
    pub(super) fn named(&self, name: &str) -> Option<&Member> {
        self.by_name.get(name).map(|&index| &self.list[index])
    }

    fn add(&mut self, member: Member) {
        let index = *self.by_value.entry(member.value.clone()).or_insert(self.list.len());
        self.by_name.insert(member.name.clone(), index);
        match self.list.get_mut(index) {
            Some(first) => first.aliases.push(member.name),
            None => self.list.push(member),
        }
    }

    fn largest_integer(&self) -> i128 {
        match self.by_value.range(..=Value::Int(i128::MAX)).next_back() {
            Some((Value::Int(largest), _)) => *largest,
            _ => 0,
        }
    }
}

impl Stager<'_> {
    pub(super) fn enum_members(&mut self, class: &ClassRef) -> Result<&[Member], Diagnostic> {
        if !self.members.contains_key(class) {
            self.members.insert(class.clone(), Members::default());
            let error = self.read_members(class).err();
            self.members.entry(class.clone()).or_default().error = error;
        }
        let members = &self.members[class];
        members.error.clone().map_or(Ok(&members.list), Err)
    }

    /// The member that has this name or, without a name, this value.
    pub(super) fn enum_member(
        &mut self,
        class: &ClassRef,
        key: Result<&str, &Value>,
    ) -> Result<Option<Value>, Diagnostic> {
        let prints_value = self.lineage(class)?.has_base(&["IntEnum", "StrEnum", "IntFlag", "ReprEnum"]);
        self.enum_members(class)?;
        let members = &self.members[class];
        let member = match key {
            Ok(name) => members.named(name),
            Err(value) => members.by_value.get(value).map(|&index| &members.list[index]),
        };
        Ok(member.map(|member| Value::Member {
            owner: class.class.name.clone(),
            name: member.name.clone(),
            value: Box::new(member.value.clone()),
            prints_value,
        }))
    }

    fn read_members(&mut self, class: &ClassRef) -> Result<(), Diagnostic> {
        let (scope, lineage) = (Scope::of_class(class), self.lineage(class)?);
        if let Some(error) = &lineage.unknown_base {
            return Err(error.clone());
        }
        for (assign, doc) in assignments(class, defines_members)? {
            let Some(expr) = assign.value.as_ref().filter(|_| !self.has_given_up()) else { continue };
            if matches!(self.outermost_name(&scope, expr).as_deref(), Some("enum.nonmember" | "builtins.property")) {
                continue;
            }
            let value = self.member_value(class, &lineage, assign, expr);
            let Some(value) = self.errors.keep(value) else { continue };
            for target in &assign.targets {
                let (members, location) =
                    (self.members.entry(class.clone()).or_default(), scope.module.source().at(target.span));
                let name = target.as_name().unwrap_or_default().to_owned();
                if let Some(first) = members.named(&name) {
                    let error = scope.error("duplicate-member", target.span, format!("`{name}` is defined twice"));
                    self.errors.push(error.also(first.location.clone(), "first defined here"));
                    continue;
                }
                members.add(Member { name, doc: doc.clone(), value: value.clone(), aliases: Vec::new(), location });
            }
        }
        Ok(())
    }

    fn member_value(
        &mut self,
        class: &ClassRef,
        lineage: &Lineage,
        assign: &Assign,
        expr: &Expr,
    ) -> Result<Value, Diagnostic> {
        let scope = Scope::of_class(class);
        let refuse = |span: Span, message: &str| Err(scope.error("bad-enum-value", span, message));
        if let Some(target) = assign.targets.iter().find(|target| target.as_name().is_none()) {
            return refuse(target.span, "each member of an enum needs an assignment of its own");
        }
        let overrides = |method| {
            std::iter::once(class).chain(&lineage.ancestors).any(|owner| owner.class.bindings.get(method).is_some())
        };
        let is_flags = lineage.kind == Kind::Enum { is_flags: true };
        let value = if self.outermost_name(&scope, expr).as_deref() != Some("enum.auto") {
            self.value(&scope, expr)?.stored().clone()
        } else if overrides("_generate_next_value_") {
            return refuse(expr.span, "this `auto()` depends on `_generate_next_value_`, which is not run");
        } else if lineage.has_base(&["StrEnum"]) {
            Value::Str(assign.targets[0].as_name().unwrap_or_default().to_lowercase())
        } else {
            let largest = self.members[class].largest_integer();
            let next = if is_flags { 1 << largest.checked_ilog2().map_or(0, |bit| bit + 1) } else { largest + 1 };
            if lineage.has_base(&["str"]) { Value::Str(next.to_string()) } else { Value::Int(next) }
        };
        let needs_integer = is_flags || lineage.has_base(&["IntEnum", "int"]);
        let needs_string = lineage.has_base(&["StrEnum", "str"]);
        match value {
            Value::Int(number) if i64::try_from(number).is_err() => {
                refuse(expr.span, "this does not fit in 64 signed bits")
            }
            Value::Int(_) if !needs_string => Ok(value),
            Value::Str(_) if !needs_integer => Ok(value),
            _ if needs_integer => refuse(expr.span, "the values of this enum must be integers"),
            _ if needs_string => refuse(expr.span, "the values of this enum must be strings"),
            Value::Bool(_) => Ok(value),
            Value::Float(number) if number.0.is_finite() => Ok(value),
            _ => refuse(expr.span, "an enum is stored as its value, which must be a number, a string or a bool"),
        }
    }
}

fn defines_members(assign: &Assign) -> bool {
    let is_reserved = |name: &str| name.starts_with("__") || (name.starts_with('_') && name.ends_with('_'));
    let is_data = |value: &Expr| !matches!(value.kind, ExprKind::Lambda(..));
    !assign.name().is_some_and(is_reserved) && assign.value.as_ref().is_some_and(is_data)
}

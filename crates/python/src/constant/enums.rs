//! The values of an enum's members, as Python 3.11 and later give them.

use std::collections::BTreeMap;

use lockstep_core::Diagnostic;
use rustc_hash::FxHashMap;

use super::{Constants, Float, Outcome, Site, Value};
use crate::project::enum_base;
use crate::{Ancestor, Binding, ClassRef, EnumEntry, Expr, ExprKind, Stmt, StmtKind, Symbol, codes, standard};

/// A member of an enum.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EnumMember {
    /// Where it is first defined.
    pub entry: EnumEntry,
    /// Its `value`.
    pub value: Value,
    /// Later names for the same value.
    pub aliases: Vec<String>,
}

/// An enum's members. It grows as the body is read, so that a member can use those above it.
#[derive(Default)]
pub(super) struct Enumeration {
    members: Vec<EnumMember>,
    /// Each name's member, and its value before the enum's data type has converted it.
    by_name: FxHashMap<String, (usize, Value)>,
    by_value: BTreeMap<Value, usize>,
    /// The largest number so far, from which `auto()` counts on.
    largest: Option<Value>,
    has_others: bool,
    /// The last names of the ancestors that are outside the roots.
    bases: Vec<String>,
    is_open: bool,
    error: Option<Diagnostic>,
}

impl Enumeration {
    pub(super) fn bare_value(&self, name: &str) -> Option<&Value> {
        if !self.is_open {
            return None;
        }
        self.by_name.get(name).map(|(_, value)| value)
    }

    fn has_base(&self, names: &[&str]) -> bool {
        self.bases.iter().any(|base| names.contains(&base.as_str()))
    }

    fn add(&mut self, entry: EnumEntry, bare: Value, value: Value) {
        match bare.as_float() {
            Some(number) if self.largest.as_ref().and_then(Value::as_float).is_some_and(|it| it > number) => {}
            Some(_) => self.largest = Some(bare.clone()),
            None => self.has_others = true,
        }
        let index = *self.by_value.entry(value.key()).or_insert(self.members.len());
        self.by_name.insert(entry.name.clone(), (index, bare));
        match self.members.get_mut(index) {
            Some(first) => first.aliases.push(entry.name),
            None => self.members.push(EnumMember { entry, value, aliases: Vec::new() }),
        }
    }

    fn next(&self, name: &str) -> Option<Value> {
        match &self.largest {
            _ if self.has_base(&["StrEnum"]) => Some(Value::Str(name.to_lowercase())),
            Some(_) if self.has_others => None,
            None => Some(Value::Int(1)),
            Some(Value::Int(largest @ 0..)) if self.has_base(&["Flag", "IntFlag"]) => {
                2i128.checked_pow(largest.checked_ilog2().map_or(0, |bit| bit + 1)).map(Value::Int)
            }
            Some(_) if self.has_base(&["Flag", "IntFlag"]) => None,
            Some(largest) => super::binary(largest, crate::Operator::Add, &Value::Int(1)),
        }
    }

    /// What the data type makes of a value, as `str` makes `"1"` of `1`.
    fn convert(&self, bare: &Value) -> Option<Value> {
        match bare {
            Value::Str(_) | Value::Int(_) if self.has_base(&["str", "StrEnum"]) => Some(Value::Str(bare.str())),
            Value::Int(_) if !self.has_base(&["float", "bytes"]) => Some(bare.clone()),
            _ if self.has_base(&["float"]) => bare.as_float().map(|number| Value::Float(Float(number))),
            _ if self.has_base(&["str", "StrEnum", "int", "IntEnum", "Flag", "IntFlag", "bytes"]) => None,
            _ => Some(bare.clone()),
        }
    }

    fn member(&self, class: &ClassRef, index: usize) -> Value {
        Value::Member {
            owner: class.class.name.clone(),
            name: self.members[index].entry.name.clone(),
            value: Box::new(self.members[index].value.clone()),
            prints_value: self.has_base(&["IntEnum", "StrEnum", "IntFlag", "ReprEnum"]),
        }
    }
}

impl Constants<'_> {
    /// The members of an enum, or the first reason why they are not known.
    pub fn enum_members(&mut self, class: &ClassRef) -> Result<&[EnumMember], Diagnostic> {
        self.enumeration(class).map(|enumeration| &enumeration.members[..])
    }

    pub(super) fn member_named(&mut self, class: &ClassRef, name: &str) -> Outcome<Option<Value>> {
        let all = self.enumeration(class)?;
        Ok(all.by_name.get(name).map(|(index, _)| all.member(class, *index)))
    }

    pub(super) fn member_valued(&mut self, class: &ClassRef, value: &Value) -> Outcome<Option<Value>> {
        let all = self.enumeration(class)?;
        if all.has_base(&["Flag", "IntFlag"]) {
            return Ok(matches!(value, Value::Int(0..)).then(|| value.clone()));
        }
        Ok(all.by_value.get(&value.stored().key()).map(|index| all.member(class, *index)))
    }

    fn enumeration(&mut self, class: &ClassRef) -> Outcome<&Enumeration> {
        if !self.enums.contains_key(class) {
            self.allow(class.class.span);
            self.open(class).is_open = true;
            let error = self.read_members(class).err();
            (self.open(class).is_open, self.open(class).error) = (false, error);
        }
        let enumeration = &self.enums[class];
        enumeration.error.clone().map_or(Ok(enumeration), Err)
    }

    fn open(&mut self, class: &ClassRef) -> &mut Enumeration {
        self.enums.entry(class.clone()).or_default()
    }

    fn read_members(&mut self, class: &ClassRef) -> Outcome<()> {
        let (site, order) = (Site::of(&class.module), self.project.mro(class)?);
        self.refuse_own_machinery(class, &order)?;
        let outside = order.iter().filter(|ancestor| ancestor.as_class().is_none()).map(Ancestor::name);
        self.open(class).bases = outside.map(|name| name.rsplit('.').next().unwrap_or_default().to_owned()).collect();
        let mut last: Option<(Expr, Value)> = None;
        for entry in self.project.enum_entries(class) {
            let refuse = |code, message: &str| Err(site.error(code, entry.span, format!("`{}` {message}", entry.name)));
            let (Some(expr), false) = (&entry.value, entry.is_conditional) else {
                let code = if entry.is_conditional { codes::CONDITIONAL_DEFINITION } else { codes::BAD_ENUM_VALUE };
                return refuse(code, "needs an assignment of its own that always runs");
            };
            if self.open(class).by_name.contains_key(&entry.name) {
                return refuse(codes::DUPLICATE_MEMBER, "is defined twice");
            }
            let bare = match last {
                // In `A = B = auto()`, both names get one value.
                Some((previous, bare)) if previous.span == expr.span => bare,
                _ => self.bare_member(class, &order, &entry.name, expr)?,
            };
            let Some(value) = self.open(class).convert(&bare) else {
                return refuse(codes::BAD_ENUM_VALUE, "has a value that is not of its enum's data type");
            };
            last = Some((expr.clone(), bare.clone()));
            self.open(class).add(entry, bare, value);
        }
        Ok(())
    }

    fn bare_member(&mut self, class: &ClassRef, order: &[Ancestor], name: &str, expr: &Expr) -> Outcome {
        let site = Site::of(&class.module);
        let callee = expr.as_call().and_then(|call| self.project.resolve(site.module, &call.function).full_name());
        match (callee.as_deref(), expr.as_call().map(|call| &call.arguments[..])) {
            (Some("enum.auto"), Some([])) => {}
            (Some("enum.member"), Some([inner])) => return self.bare_member(class, order, name, inner),
            _ => return Ok(self.value(site, expr)?.stored().clone()),
        }
        let is_other = |it: &Ancestor| !["enum.", "builtins.", "backports."].iter().any(|at| it.name().starts_with(at));
        let is_custom = order.iter().any(|it| enum_base(it).is_some() && is_other(it))
            || self.project.lookup(class, "_generate_next_value_").is_some();
        let message = "this `auto()` depends on `_generate_next_value_`, which is not run";
        let next = if is_custom { None } else { self.open(class).next(name) };
        next.ok_or_else(|| site.error(codes::BAD_ENUM_VALUE, expr.span, message))
    }

    /// Fails if the enum has code, or a base that was not read, that may make members or change their values.
    fn refuse_own_machinery(&self, class: &ClassRef, order: &[Ancestor]) -> Outcome<()> {
        let site = Site::of(&class.module);
        for ancestor in order {
            let Some(owner) = ancestor.as_class() else {
                let name = ancestor.name();
                let is_plain = self.records.is_some_and(|records| records.is_plain_mixin(&name));
                if enum_base(ancestor).is_none() && standard::bases(&name).is_none() && !is_plain {
                    let message = format!("cannot find the base class `{name}`, which may change the members");
                    return Err(site.error(codes::UNRESOLVED_IMPORT, class.class.name_span, message));
                }
                continue;
            };
            if let Some(span) = self.machinery(owner) {
                let message = format!("the members of `{}` depend on this, which is not run", class.class.name);
                return Err(Site::of(&owner.module).error(codes::BAD_ENUM_VALUE, span, message));
            }
        }
        Ok(())
    }

    fn machinery(&self, owner: &ClassRef) -> Option<lockstep_core::Span> {
        let (module, class) = (&owner.module, &owner.class);
        let sets_value = |binding: &&Binding| module.text(binding.span()).contains("_value_");
        let constructor = class.bindings.get("__new__").or(class.bindings.get("__init__").filter(sets_value));
        let is_plain_metaclass = |expr: &Expr| match self.project.resolve(module, expr) {
            Symbol::Class(meta) => ["__new__", "__prepare__"].iter().all(|it| self.project.lookup(&meta, it).is_none()),
            other => other.full_name().is_some_and(|name| name.starts_with("enum.")),
        };
        let metaclass = class.keyword("metaclass").filter(|expr| !is_plain_metaclass(expr)).map(|expr| expr.span);
        let ignored = self.project.own_value(owner, "_ignore_").filter(|names| {
            let mut is_written_out = class.bindings.all("_ignore_").len() == 1
                && (names.as_str().is_some() || matches!(names.kind, ExprKind::List(_) | ExprKind::Tuple(_)));
            names.for_each_child(|item| is_written_out &= item.as_str().is_some());
            !is_written_out
        });
        // `vars()[name] = value` makes a member.
        let mut computed = None;
        Stmt::walk(&class.body, &mut |statement| match &statement.kind {
            StmtKind::Assign(assign) if matches!(assign.targets[0].kind, ExprKind::Subscript(..)) => {
                computed = Some(statement.span);
            }
            StmtKind::Expr(expr) if expr.as_call().is_some() => computed = Some(statement.span),
            _ => {}
        });
        let data_class = self.project.dataclass_decorator(owner).map(|decorator| decorator.span);
        constructor.map(Binding::span).or(metaclass).or(ignored.map(|names| names.span)).or(computed).or(data_class)
    }
}

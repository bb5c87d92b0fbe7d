//! What kind of type a class is, and its fields or members.

use lockstep_core::Diagnostic;
use lockstep_python::{self as python, Ancestor, ClassRef, Project, Records, Role};

use super::types::FIND_HELP;
use super::{STANDARD_MODULES, Stager, error};
use crate::{Field, Member, Value};

/// The base class that makes a union. It is known by name, wherever it comes from.
const UNION_BASE: &str = "_Union";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Struct,
    Union,
    Enum,
    /// Not part of a schema.
    Plain,
}

pub(super) struct Classes<'p>(pub(super) &'p Project<'p>);

impl Classes<'_> {
    /// Whether one of the class's ancestors has one of these last names.
    pub(super) fn has_base(&self, class: &ClassRef, names: &[&str]) -> bool {
        let is_named = |ancestor: &Ancestor| ancestor.name().rsplit('.').next().is_some_and(|it| names.contains(&it));
        self.0.mro(class).is_ok_and(|order| order[1..].iter().any(is_named))
    }

    pub(super) fn kind(&self, class: &ClassRef) -> Kind {
        match () {
            () if self.0.is_enum(class) => Kind::Enum,
            () if self.has_base(class, &[UNION_BASE]) => Kind::Union,
            () if self.0.dataclass_fields(class).is_some() => Kind::Struct,
            () => Kind::Plain,
        }
    }

    /// A union's arms are its annotations, whatever its decorator.
    fn declared(&self, class: &ClassRef) -> Vec<python::Field> {
        if self.kind(class) != Kind::Union || self.0.dataclass_decorator(class).is_some() {
            return self.0.dataclass_fields(class).unwrap_or_default();
        }
        let order = self.0.mro(class).unwrap_or_default();
        let unions = order.iter().rev().filter_map(Ancestor::as_class).filter(|it| self.kind(it) == Kind::Union);
        let arms = unions.flat_map(|union| self.0.annotated_attributes(union)).filter(|arm| arm.role == Role::Field);
        indexmap::IndexMap::<_, _>::from_iter(arms.map(|arm| (arm.attribute(), arm))).into_values().collect()
    }

    /// Whether the class annotates attributes as a record does, and they are not guarded as its fields.
    pub(super) fn has_unguarded_fields(&self, class: &ClassRef) -> bool {
        let is_wrapped = self.kind(class) == Kind::Struct && !self.0.decorators(class).is_empty();
        let is_behaviour = self.has_base(class, &["Protocol", "BaseException"])
            || (self.has_base(class, &["ABC"]) && self.0.decorators(class).is_empty())
            || class.class.bindings.get("__init__").is_some();
        let is_field = |it: &python::Field| it.role == Role::Field && it.annotation.head().last_name() != Some("Final");
        (self.kind(class) == Kind::Plain || is_wrapped)
            && !is_behaviour
            && self.0.dataclass_decorator(class).is_none()
            && self.0.annotated_attributes(class).iter().any(is_field)
    }
}

impl Records for Classes<'_> {
    fn fields(&self, class: &ClassRef) -> Option<Vec<python::Field>> {
        self.0.dataclass_fields(class).filter(|_| self.kind(class) == Kind::Struct)
    }

    fn makes_union(&self, class: &ClassRef, method: &str, arm: &str) -> bool {
        method == "create" && self.kind(class) == Kind::Union && self.declared(class).iter().any(|it| it.name == arm)
    }
}

impl Stager<'_> {
    /// The fields that could be staged. The errors of the others are kept.
    pub(super) fn fields(&mut self, class: &ClassRef) -> Result<Vec<Field>, Diagnostic> {
        self.refuse_unknown_base(class)?;
        let mut fields = Vec::new();
        for declared in self.classes.declared(class) {
            if self.has_given_up() {
                break;
            }
            let (module, name) = (&declared.owner.module, declared.attribute());
            self.spend(1 + (name.len() + declared.doc.as_ref().map_or(0, String::len)) / 32, module, declared.span)?;
            if declared.is_conditional {
                let message = format!("whether `{}` has this is decided only when Python runs", class.class.name);
                return Err(error(module, "conditional-definition", declared.span, message));
            }
            let annotated = self.annotation(module, &declared.annotation);
            let default = self.constants.default_of(&declared).transpose();
            if let (Some((ty, id)), Some(default)) = (self.errors.keep(annotated), self.errors.keep(default)) {
                let span =
                    lockstep_core::Span { end: declared.span.start + declared.name.len() as u32, ..declared.span };
                fields.push(Field { name, doc: declared.doc, ty, id, default, location: module.source().at(span) });
            }
        }
        Ok(fields)
    }

    fn refuse_unknown_base(&self, class: &ClassRef) -> Result<(), Diagnostic> {
        let is_known = |name: &str| {
            name.ends_with(UNION_BASE) || name.split('.').next().is_some_and(|top| STANDARD_MODULES.contains(&top))
        };
        let order = self.project.mro(class)?;
        let Some(base) = order.iter().find(|it| it.as_class().is_none() && !is_known(&it.name())) else {
            return Ok(());
        };
        let message = format!("cannot find the base class `{}`, which may have fields of its own", base.name());
        Err(error(&class.module, "unresolved-import", class.class.name_span, message).help(FIND_HELP))
    }

    pub(super) fn members(&mut self, class: &ClassRef) -> Result<Vec<Member>, Diagnostic> {
        let stage = |member: &python::EnumMember| {
            let python::EnumMember { entry, value, aliases, .. } = member.clone();
            let refuse = |message| Err(error(&class.module, "bad-enum-value", entry.span, message));
            match value {
                Value::Int(number) if i64::try_from(number).is_err() => {
                    return refuse("this does not fit in 64 signed bits");
                }
                Value::Int(_) | Value::Str(_) | Value::Bool(_) => {}
                Value::Float(number) if number.0.is_finite() => {}
                _ => return refuse("an enum is stored as its value, which must be a number, a string or a bool"),
            }
            let location = class.module.source().at(entry.span);
            Ok(Member { name: entry.name, doc: entry.doc, value, aliases, location })
        };
        self.constants.enum_members(class)?.iter().map(stage).collect()
    }
}

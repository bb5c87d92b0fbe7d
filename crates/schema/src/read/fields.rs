//! From a declared field to its types and its default.

use lockstep_core::Diagnostic;
use lockstep_model::{Absence, Code, Field, Origin, Type};
use lockstep_python::{self as python, Initial};

use super::hooks::Hook;
use super::reader::Written;
use super::record::{Declared, Fallback, Model, Record};
use super::{Builder, Side, is_fatal};
use crate::gap::GapKind;
use crate::schema::ClassFacts;
use crate::values;

impl Builder<'_> {
    /// `hooks` are the methods that concern this field alone.
    pub(super) fn field(
        &mut self,
        model: &Model,
        record: &Record,
        declared: &Declared,
        hooks: &[&(Code, Hook)],
        facts: &mut ClassFacts,
    ) -> Result<Field, Diagnostic> {
        let Declared { name, location, doc, keys, writing, is_read, .. } = declared.clone();
        self.spend(1 + (name.len() + doc.as_ref().map_or(0, String::len)) / 32, model.module(), model.location().span)?;
        let subject = format!("{}.{name}", declared.owner.as_ref().map_or(model.local_name(), |it| &it.class.qualname));
        let earlier_code = self.current.code.len();
        self.current.writes_otherwise = false;
        let (annotated, id) = match &declared.annotation {
            // What is only written need not be a type that can be read.
            Some(annotation) if keys.read.is_empty() && !is_read => (self.written_type(annotation)?, None),
            Some(Written { module, expr }) => self.annotation(module, expr)?,
            None => (Type::Any, None),
        };
        if record.exceeds_format_1 {
            facts.annotated.insert(name.clone(), annotated.clone());
        }
        if declared.exceeds_format_1 {
            facts.unrecorded_fields.push(name.clone());
        }
        let marked = self.marked(annotated, &declared.metadata)?;
        let ty = record.style.read(&marked);
        let written = self.written_side(record, declared, marked, hooks)?.filter(|written| *written != ty);

        let mut code = self.current.code.split_off(earlier_code);
        code.extend(declared.code.iter().chain(hooks.iter().map(|(code, _)| code)).cloned());
        let mut absence = self.absence(&subject, declared, &ty)?;
        if declared.source.as_ref().is_some_and(|source| source.is_conditional) {
            let message = format!("whether `{subject}` exists is decided only when Python runs");
            let cause = Diagnostic::error(python::codes::CONDITIONAL_DEFINITION, message).at(location.clone());
            self.cannot_guard(GapKind::Class, &subject, cause);
            if absence == Absence::Refused {
                absence = Absence::Omitted;
            }
        }
        let origin = Origin { location, doc };
        Ok(Field {
            name,
            ty,
            written,
            id,
            keys,
            absence,
            writing,
            is_read,
            is_flattened: false,
            arm: Default::default(),
            code,
            origin,
        })
    }

    /// The type that a field writes, if it may differ from `marked`, which is the one that it declares.
    fn written_side(
        &mut self,
        record: &Record,
        declared: &Declared,
        marked: Type,
        hooks: &[&(Code, Hook)],
    ) -> Result<Option<Type>, Diagnostic> {
        let serializer = hooks.iter().rev().find_map(|(_, hook)| Some((hook.writes.as_ref()?, hook.keeps_null)));
        let ty = match (serializer, &declared.annotation) {
            (Some((returned, keeps_null)), _) => self.serialized(&marked, returned, keeps_null)?,
            (None, Some(annotation)) if self.current.writes_otherwise => {
                let ty = self.written_type(annotation)?;
                self.quietly(Side::Written, |builder| builder.marked(ty, &declared.metadata))?
            }
            _ if record.style.written_as.is_empty() => return Ok(None),
            _ => marked,
        };
        Ok(Some(record.style.written(&ty)))
    }

    /// What a serializer that returns `returned` makes of `ty`.
    pub(super) fn serialized(&mut self, ty: &Type, returned: &Written, keeps_null: bool) -> Result<Type, Diagnostic> {
        let returned = self.written_type(returned)?;
        Ok(if keeps_null && matches!(ty, Type::Optional(_)) { Type::union([returned, Type::Null]) } else { returned })
    }

    fn absence(&mut self, subject: &str, declared: &Declared, ty: &Type) -> Result<Absence, Diagnostic> {
        let (absence, cause) = match &declared.fallback {
            Fallback::Required => return Ok(Absence::Refused),
            Fallback::Omitted => return Ok(Absence::Omitted),
            Fallback::Empty => return Ok(Absence::Empty),
            Fallback::Computed(digest) => {
                let message = format!("a method computes the default of `{subject}`");
                let cause = Diagnostic::error(python::codes::NOT_CONSTANT, message).at(declared.location.clone());
                (Absence::Computed(digest.clone()), cause)
            }
            Fallback::Initial(initial) => match self.constants.initial(initial) {
                Ok(value) => return Ok(values::default(&value, ty)),
                Err(cause) if is_fatal(&cause, initial.written().0) => return Err(cause),
                Err(cause) => (self.unknown_default(initial, &cause), cause),
            },
        };
        self.add_gap(GapKind::Default, subject, cause);
        Ok(absence)
    }

    /// A factory computes a default each time. Any other is one value, which could not be worked out.
    fn unknown_default(&self, initial: &Initial, cause: &Diagnostic) -> Absence {
        let (module, expr) = initial.written();
        let written = Written::new(module, expr);
        match (initial, self.reader.scalar_value(&written)) {
            (Initial::Value(..), Some(value)) => Absence::Unknown(value.bare_text()),
            (Initial::Value(..), None) => Absence::Unknown(self.reader.doubtful_digest(&written, cause)),
            _ => Absence::Computed(self.reader.doubtful_digest(&written, cause)),
        }
    }
}

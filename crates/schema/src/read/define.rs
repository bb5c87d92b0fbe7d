//! From a class or an alias to its [`Definition`].

use std::collections::HashMap;
use std::sync::Arc;

use lockstep_core::Diagnostic;
use lockstep_model::{Body, Code, Definition, Effect, Identity, Origin, Type};
use lockstep_python::{ClassRef, Piece};

use super::hooks::Hook;
use super::record::{Holder, Model, Record, Shape};
use super::{Builder, Current, Subject, unknown};
use crate::codes;
use crate::gap::GapKind;
use crate::schema::ClassFacts;

/// A definition whose name, and each name in it, is still the number of a claim.
pub(super) struct Defined {
    pub(super) definition: Definition,
    pub(super) facts: ClassFacts,
}

impl Builder<'_> {
    pub(super) fn define(&mut self, id: usize) -> Result<Defined, Diagnostic> {
        let claim = self.claims[id].clone();
        let (subject, needs_every_name) = (&claim.subject, !self.is_package);
        self.current =
            Current { id: id.to_string(), holder: claim.holder.clone(), needs_every_name, ..Current::default() };
        let mut definition = Definition::new(&id.to_string(), Body::Opaque, Origin::at(subject.location()));
        (definition.qualname, definition.order) = (subject.qualname(), id);
        definition.is_chosen = self.selection.chooses(&definition.qualname);
        let mut defined = Defined { definition, facts: ClassFacts::default() };
        match subject {
            Subject::Alias(alias) => {
                if let Some((_, adapter)) = self.adapter(alias) {
                    defined.definition.storage.reading = adapter.storage.reading;
                    self.current.code.extend(adapter.storage.code.iter().cloned());
                    self.current.holder = Some(Holder { record: Arc::new(adapter), label: alias.name.clone() });
                }
                let ty = self.aliased(alias, Vec::new())?.0.0;
                defined.definition.body =
                    Body::Alias(self.current.holder.as_ref().map_or(ty.clone(), |it| it.record.style.read(&ty)));
            }
            Subject::Model(model) => self.define_model(model, claim.arguments, &mut defined)?,
        }
        defined.definition.storage.code.append(&mut self.current.code);
        self.note_code(&defined.definition);
        Ok(defined)
    }

    fn define_model(&mut self, model: &Model, arguments: Vec<Type>, defined: &mut Defined) -> Result<(), Diagnostic> {
        let Defined { definition, facts } = defined;
        let class = model.as_class();
        definition.bases = class
            .map(|class| self.reader.lineage(class))
            .unwrap_or_default()
            .iter()
            .skip(1)
            .map(ClassRef::full_name)
            .collect();
        definition.origin.doc = model.doc();
        let path = self.reader.stores_objects.then(|| self.stored_path(model));
        if self.is_enum(model) {
            (definition.body, definition.storage.path) = (self.enumeration(model)?, path);
            return Ok(());
        }
        let Some(record) = self.reader.held(model, self.current.holder.as_ref()) else {
            definition.body = if class.is_some_and(|class| self.has_unreadable_base(class)) {
                Body::Unreadable
            } else {
                Body::Opaque
            };
            definition.storage.code.push(match model {
                Model::Class(class) => self.reader.declaration_code(class),
                Model::Built(built) => self.reader.code("call", &built.name, Effect::Unknown, &built.call),
            });
            return Ok(());
        };
        definition.storage = record.storage.clone();
        definition.storage.path = path.filter(|_| !record.is_plain_map);
        (facts.library, facts.is_strict, facts.exceeds_format_1) =
            (record.library, record.is_strict, record.exceeds_format_1);
        self.current.needs_every_name &= record.library.is_none();
        if record.style.reader.is_some() {
            self.current.holder = Some(Holder { record: record.clone(), label: model.local_name().to_owned() });
        }
        let (mut variables, mut hooks) = (HashMap::new(), Vec::new());
        if let Some(class) = class {
            definition.is_generic = arguments.is_empty() && self.has_type_parameters(class);
            definition.storage.code.extend(self.surrounding_code(class, &record));
            self.bind_variables(class, arguments, &mut variables)?;
            for hook in self.reader.hooks(class, record.style.reader) {
                hooks.push((self.reader.hook_code(&hook, class), hook));
            }
        }
        for (code, hook) in hooks.iter().filter(|(_, hook)| hook.fields.is_empty()) {
            self.current.code.push(code.clone());
            if let Some(written) = &hook.writes {
                facts.written = Some(self.written_type(written)?);
            }
        }
        let mut fields = Vec::new();
        for declared in &record.fields {
            let bound = declared.owner.as_ref().and_then(|owner| variables.get(owner)).cloned();
            let own_hooks: Vec<&(Code, Hook)> =
                hooks.iter().filter(|(_, hook)| hook.fields.contains(&declared.name)).collect();
            let field = self.within(bound.unwrap_or_default(), |builder| {
                builder.field(model, &record, declared, &own_hooks, facts)
            });
            fields.extend(self.errors.keep(field));
            if self.has_given_up() {
                break;
            }
        }
        // One number on a field of a model is more likely something else than a field id.
        let numbered = fields.iter().filter(|field| field.id.is_some()).count();
        if numbered > 0 && (numbered == fields.len() || record.style.reader.is_none()) {
            definition.identity = Identity::Declaration;
        }
        definition.body = match record.shape {
            Shape::Struct => Body::Struct(fields),
            Shape::Union => Body::Union(fields),
            Shape::Root => {
                definition.identity = Identity::Shape;
                let Some(mut root) = fields.pop() else { return Ok(()) };
                definition.storage.code.append(&mut root.code);
                facts.written = facts.written.take().or(root.written);
                Body::Alias(root.ty)
            }
        };
        Ok(())
    }

    /// The code around the fields of a class: bases that cannot be read, decorators, and fields that no library has.
    fn surrounding_code(&mut self, class: &ClassRef, record: &Record) -> Vec<Code> {
        let mut code = self.unread_bases(class);
        code.extend(self.unknown_decorators(class));
        if self.has_stray_fields(class, record) {
            code.push(self.reader.declaration_code(class));
        }
        if self.reader.stores_objects {
            let decorators = self.reader.project.decorators(class);
            let slots = decorators.iter().filter_map(|decorator| decorator.keyword("slots"));
            code.extend(slots.map(|(module, value)| {
                let digest = self.reader.digest(&[Piece::expr(module, value)], None);
                unknown::code(unknown::OPTION, "slots", Effect::Unknown, digest, module.source().at(value.span))
            }));
        }
        code
    }

    /// An old copy stores its classes under the name of the file that it is a copy of.
    fn stored_path(&self, model: &Model) -> String {
        let qualname = model.qualname();
        let Some((copy, original)) = &self.renamed_input else { return qualname };
        let mut parts: Vec<&str> = qualname.split('.').collect();
        if let Some(part) = parts.iter_mut().find(|part| *part == copy) {
            *part = original;
        }
        parts.join(".")
    }

    /// Counts each piece of code among the parts that are not understood. Bases and decorators have counted themselves.
    fn note_code(&mut self, definition: &Definition) {
        let is_noted =
            |code: &Code| matches!(code.kind.as_str(), unknown::BASE_CLASS | "decorator" | "class" | "call" | "code");
        for code in definition.all_code().filter(|code| !is_noted(code) && code.effect != Effect::Picks) {
            self.add_code_gap(code);
        }
    }

    pub(super) fn add_code_gap(&mut self, code: &Code) {
        let message =
            format!("the effect of the {} `{}` is not known, so only a change to it is noticed", code.kind, code.name);
        let cause = Diagnostic::error(codes::UNGUARDED_CODE, message).at(code.origin.location.clone());
        self.add_gap(GapKind::Code, &code.name, cause);
    }
}

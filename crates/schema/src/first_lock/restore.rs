//! From a lock back to the model, so that one comparison serves every format and an old source.

use std::collections::HashMap;

use lockstep_model::{Absence, Body, Definition, Field, Identity, Member, Model, Origin, Type, Value};
use lockstep_python as python;

use super::spelling::{parse_default, parse_type};
use super::{Entry, FirstLock, Locked, adopt, default_text, facts};
use crate::{Schema, values};

impl FirstLock {
    /// The model that the lock describes. What this format could not record is taken from `today`.
    pub(crate) fn restore(&self, today: &Schema) -> Model {
        let mut model = Model { version: self.version, code: today.model.code.clone(), ..Model::default() };
        // Many fields have the same type, and reading one costs a parse.
        let mut types = HashMap::new();
        let mut type_of = |text: &str| {
            let parse = || parse_type(text, &|name| self.types.contains_key(name)).unwrap_or(Type::Opaque(text.into()));
            types.entry(text.to_owned()).or_insert_with(parse).clone()
        };
        for (name, locked) in &self.types {
            let (now, recorded) = (today.model.types.get(name), facts::storage(&locked.facts).unwrap_or_default());
            let mut definition = Definition::new(name, self.body_of(locked, now, &mut type_of), Origin::default());
            definition.storage = recorded.storage.clone();
            if today.is_pytorchs() || matches!(definition.body, Body::Union(_)) {
                definition.identity = Identity::Declaration;
            }
            if let Some(now) = now {
                adopt::into_definition(&mut definition, &recorded, now, today.facts(name));
            }
            model.types.insert(name.clone(), definition);
        }
        adopt::unrecorded_types(&mut model, today);
        model
    }

    /// Whether it says all that this format can of `today`.
    pub(crate) fn describes(&self, today: &Schema) -> bool {
        self.restore(today).has_lock_of(&today.model)
    }

    fn body_of(&self, locked: &Locked, now: Option<&Definition>, type_of: &mut dyn FnMut(&str) -> Type) -> Body {
        let todays: HashMap<_, _> = now.iter().flat_map(|it| it.fields()).map(|field| (&field.name, field)).collect();
        let (mut fields, mut members) = (Vec::new(), Vec::new());
        for (name, entry) in &locked.fields {
            match entry {
                Entry::Member(value) => {
                    let (name, value) = (name.clone(), value.clone());
                    members.push(Member { name, value, aliases: Vec::new(), origin: Origin::default() });
                }
                Entry::Field { ty, default, facts } => {
                    let Some(mut field) = facts::field(facts, name) else { continue };
                    field.ty = type_of(ty);
                    if let Some(text) = default {
                        field.absence = self.default(text, &field.ty, todays.get(name).copied());
                    }
                    fields.push(field);
                }
            }
        }
        match locked.kind.as_str() {
            "struct" => Body::Struct(fields),
            "union" => Body::Union(fields),
            "enum" => Body::Enum(members),
            "flags" => Body::Flags(members),
            "alias" => Body::Alias(fields.pop().map_or(Type::Any, |only| only.ty)),
            _ => Body::Opaque,
        }
    }

    /// The default whose `str()` is `text`. That does not tell `1` from `"1"`, so today's default settles it if it can.
    fn default(&self, text: &str, ty: &Type, today: Option<&Field>) -> Absence {
        if let Some(today) = today.filter(|today| default_text(today).as_deref() == Some(text)) {
            return today.absence.clone();
        }
        let member = |owner: &str, name: &str| {
            let mut enums = self.types.iter().filter(|(own, _)| own.rsplit('.').next() == Some(owner));
            enums.find_map(|(_, locked)| match locked.fields.get(name)? {
                Entry::Member(value) => parse_default(&value.to_string(), &|_, _| None),
                Entry::Field { .. } => None,
            })
        };
        // The text of a string has no quotes of its own, and may read as another value.
        let is_string = text.starts_with(['\'', '"']) || today.and_then(Field::default) == Some(&Value::from(text));
        let value = parse_default(text, &member).filter(|_| !is_string).unwrap_or(python::Value::Str(text.to_owned()));
        match values::default(&value, ty) {
            Absence::Default { value, .. } => Absence::default_spelled(value, text.to_owned()),
            other => other,
        }
    }
}

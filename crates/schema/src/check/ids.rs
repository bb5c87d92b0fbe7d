//! Field ids, which Thrift stores in place of names.

use std::collections::HashMap;

use lockstep_core::{Diagnostic, Location, Source, Span};
use lockstep_guard::{Change, code};

use lockstep_model::{Definition, Identity, Model, rules};

use super::change;
use crate::{codes, thrift};

/// The numbered fields of each type of an older version.
#[derive(Debug)]
pub(super) struct Ids {
    types: HashMap<String, Vec<Numbered>>,
    /// Whether names and types are spelled as in Thrift, and not as in the lock.
    is_thrift: bool,
}

#[derive(Debug)]
struct Numbered {
    id: i128,
    name: String,
    ty: String,
    location: Option<Location>,
}

impl Ids {
    pub(super) fn of(model: &Model) -> Ids {
        let numbered = |definition: &Definition| {
            let fields = definition.fields().iter().filter_map(|field| {
                let (name, ty, location) = (field.name.clone(), field.ty.to_string(), field.origin.place().cloned());
                Some(Numbered { id: field.id?, name, ty, location })
            });
            (definition.name.clone(), fields.collect())
        };
        let types = model.types.values().filter(|definition| definition.identity == Identity::Declaration);
        Ids { types: types.map(numbered).collect(), is_thrift: false }
    }

    /// Reads a file in the layout of `-t thrift`, which has one field to a line.
    pub(super) fn read(source: &Source) -> Result<Ids, Diagnostic> {
        let (mut types, mut open, mut offset) = (HashMap::new(), None::<(&str, Vec<Numbered>)>, 0);
        let refuse = |location, message: &str| {
            let error = Diagnostic::error(codes::BAD_THRIFT, message).at(location);
            error.note("ids are read from a Thrift file as it was generated, with one field to a line")
        };
        let mut has_definitions = false;
        for whole in source.text().split_inclusive('\n') {
            let location =
                source.at(Span::new(offset + whole.len() - whole.trim_start().len(), offset + whole.trim_end().len()));
            offset += whole.len();
            let line = whole.split("//").next().unwrap_or_default().trim();
            match (&mut open, line.split_whitespace().collect::<Vec<_>>().as_slice()) {
                (_, []) => {}
                (None, ["struct" | "union", name, "{"]) => open = Some((*name, Vec::new())),
                (None, ["struct" | "union", ..]) => return Err(refuse(location, "expected a name and `{`")),
                (None, [first, ..]) => has_definitions |= *first == "enum",
                (Some(_), ["}"]) => types.extend(open.take().map(|(name, fields)| (name.to_owned(), fields))),
                (Some((_, fields)), _) => match read_field(line, &location) {
                    Some(field) => fields.push(field),
                    None => return Err(refuse(location, "expected a field such as `10: i64 size;`")),
                },
            }
        }
        let end = source.at(Span::new(offset, offset));
        match open {
            Some((name, _)) => Err(refuse(end, &format!("the file ends inside `{name}`"))),
            None if types.is_empty() && !has_definitions => Err(refuse(end, "the file defines no Thrift type")),
            None => Ok(Ids { types, is_thrift: true }),
        }
    }

    pub(super) fn compare(&self, model: &Model) -> Vec<Change> {
        let mut changes = Vec::new();
        let thrift = self.is_thrift.then(|| thrift::Spelling::new(model));
        for definition in model.types.values() {
            let owner = thrift.as_ref().map_or(&*definition.name, |thrift| thrift.type_name(&definition.name));
            let Some(old) = self.types.get(owner) else { continue };
            let by_name: HashMap<_, _> = old.iter().map(|field| (&field.name, field)).collect();
            let by_id: HashMap<_, _> = old.iter().map(|field| (field.id, field)).collect();
            let written = definition.fields().iter().map(|field| field.name.as_str());
            let names = if self.is_thrift { thrift::names(written) } else { written.map(str::to_owned).collect() };

            for (field, name) in definition.fields().iter().zip(&names) {
                let found = |rule, old: &Numbered, what: String| {
                    let found = change(rule, &definition.name, &field.name, &field.origin.location, &what);
                    found.was_at(old.location.clone())
                };
                let ty = || match &thrift {
                    Some(thrift) => thrift.field_type(field).ok(),
                    None => Some(field.ty.to_string()),
                };
                match (by_name.get(name), field.id) {
                    (Some(old), None) => changes
                        .push(found(&rules::FIELD_ID_CHANGED, old, format!("lost its id {}", old.id)).from(old.id)),
                    (Some(old), Some(id)) if id != old.id => {
                        let what = format!("changed id from {} to {id}", old.id);
                        changes.push(found(&rules::FIELD_ID_CHANGED, old, what).from(old.id).to(id));
                    }
                    (None, Some(id)) => {
                        if let Some(old) = by_id.get(&id).filter(|old| ty().as_ref() != Some(&old.ty)) {
                            let what = format!("takes id {id}, which was `{}` of type {}", old.name, code(&old.ty));
                            changes.push(found(&rules::FIELD_ID_REUSED, old, what).to(id));
                        }
                    }
                    _ => {}
                }
            }
        }
        changes
    }
}

fn read_field(line: &str, location: &Location) -> Option<Numbered> {
    let (id, rest) = line.trim_end_matches([';', ',']).split_once(':')?;
    let (ty, name) = rest.trim().rsplit_once(char::is_whitespace)?;
    let ty = ty.split_whitespace().collect::<Vec<_>>().join(" ");
    let id = id.trim().parse().ok().filter(|_| !rest.contains(['=', ':', '(']))?;
    Some(Numbered { id, name: name.to_owned(), ty, location: Some(location.clone()) })
}

//! Comparing with a lock that version 0.1 may have written. What such a lock could not hold is no change.

use lockstep_core::Diagnostic;

use crate::lock::Lock;
use crate::{Absence, Body, Definition, Field, Keys, Schema, Storage, Type, UnknownKeys, codes};

/// `new` as the first release would have locked it, where `old` is what it did lock.
pub(super) fn as_first_locked(new: &Schema, old: &Schema) -> Schema {
    let (mut plain, referenced) = (new.clone(), new.referenced());
    plain.types.retain(|name, it| it.was_always_locked || old.types.contains_key(name) || referenced.contains(&**name));
    for definition in plain.types.values_mut() {
        let Some(before) = old.types.get(&definition.name).filter(|_| definition.is_first_kind) else { continue };
        strip(definition, before);
    }
    plain
}

fn strip(definition: &mut Definition, before: &Definition) {
    definition.storage = Storage::default();
    definition.retype(|ty| ty.map(&without_constraints));
    let (Body::Struct(fields) | Body::Union(fields)) = &mut definition.body else { return };
    for field in fields {
        field.keys = Keys::only(&field.name);
        // That release locked a variable's first value, whatever changed it later.
        if let Absence::Unknown(_) = field.absence
            && let Some(old) = before.fields().iter().find(|old| old.name == field.name && !old.is_required())
        {
            (field.absence, field.default) = (Absence::Default, old.default.clone());
        }
    }
}

fn without_constraints(ty: Type) -> Type {
    match ty {
        Type::Constrained(_, constraints) if constraints.get("format").is_some_and(|it| it.str() == "binary") => {
            Type::Bytes
        }
        Type::Constrained(inner, _) => *inner,
        other => other,
    }
}

/// A warning at the first type whose new facts the lock cannot vouch for.
pub(super) fn unchecked_facts(new: &Schema, old: &Lock, label: &str) -> Option<Diagnostic> {
    let is_plain = |field: &Field| {
        let is_constrained = field.ty.parts().any(|part| matches!(part, Type::Constrained(..)));
        !is_constrained && !matches!(field.absence, Absence::Unknown(_)) && field.keys == Keys::only(&field.name)
    };
    let has_facts = |it: &&Definition| {
        let is_plain = it.storage.unknown_keys == UnknownKeys::Ignore && it.fields().iter().all(is_plain);
        it.is_first_kind && !is_plain && old.types.contains_key(&it.name)
    };
    let first = new.types.values().find(has_facts)?;
    let message = format!(
        "{label} holds no keys, constraints or computed defaults, so those of `{}` are not checked",
        first.name
    );
    let warning = Diagnostic::warning(codes::FACTS_UNCHECKED, message).at(first.location.clone());
    Some(warning.help("if they have just been added, compare with the old source too: `--against git:REV`"))
}

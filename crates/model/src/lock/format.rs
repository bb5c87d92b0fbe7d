//! What a lock holds. Whatever has its usual value is left out.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{FORMAT, is_default};
use crate::{
    Absence, Arm, Body, Code, Definition, Field, Identity, Keys, Member, Model, Origin, Reading, Scope, Storage, Tag,
    Tagging, Type, UnknownKeys, Value, Version, Writing,
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Lock {
    format: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    scope: Scope,
    #[serde(default, skip_serializing_if = "is_default")]
    version: Option<Version>,
    #[serde(default, skip_serializing_if = "is_default")]
    code: Vec<Code>,
    types: BTreeMap<String, LockedType>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    builds: BTreeMap<String, BTreeMap<String, LockedType>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LockedType {
    kind: Kind,
    #[serde(default, skip_serializing_if = "is_default")]
    chosen: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    generic: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    identity: Identity,
    #[serde(default, skip_serializing_if = "is_default")]
    bases: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    path: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    array: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    reads_array: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    tag: Option<Tag>,
    #[serde(default, skip_serializing_if = "is_default")]
    tagging: Tagging,
    #[serde(default, skip_serializing_if = "is_default")]
    native: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    unknown_keys: UnknownKeys,
    #[serde(default, skip_serializing_if = "is_default")]
    reading: Reading,
    #[serde(default, skip_serializing_if = "is_default")]
    code: Vec<Code>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    fields: IndexMap<String, LockedField>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    members: IndexMap<String, Value>,
    /// Each later name of a member, with its first.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    aliases: IndexMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    r#type: Option<Type>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Struct,
    Union,
    Enum,
    Flags,
    Alias,
    Opaque,
    Unreadable,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LockedField {
    r#type: Type,
    #[serde(default, skip_serializing_if = "is_default")]
    writes: Option<Type>,
    #[serde(default, skip_serializing_if = "is_default")]
    id: Option<i128>,
    /// By default, the field's name.
    #[serde(default, skip_serializing_if = "is_default")]
    key: Option<String>,
    /// By default, only `key`.
    #[serde(default, skip_serializing_if = "is_default")]
    stored: Option<Vec<String>>,
    /// By default, only `key`.
    #[serde(default, skip_serializing_if = "is_default")]
    reads: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "is_default")]
    paths: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    computed_keys: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    absent: Absence,
    #[serde(default, skip_serializing_if = "is_default")]
    written: Writing,
    #[serde(default, skip_serializing_if = "is_default")]
    unread: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    flattened: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    arm: Arm,
    #[serde(default, skip_serializing_if = "is_default")]
    code: Vec<Code>,
}

impl Lock {
    pub(super) fn of(model: &Model) -> Lock {
        let locked = |types: &BTreeMap<String, Definition>| {
            types.iter().map(|(name, definition)| (name.clone(), LockedType::of(definition))).collect()
        };
        let builds = model.builds.iter().map(|(build, types)| (build.clone(), locked(types))).collect();
        let types = locked(&model.types);
        Lock {
            format: FORMAT,
            scope: model.scope.clone(),
            version: model.version,
            code: model.code.clone(),
            types,
            builds,
        }
    }

    pub(super) fn into_model(self) -> Model {
        let defined = |types: BTreeMap<String, LockedType>| {
            types.into_iter().map(|(name, locked)| (name.clone(), locked.into_definition(&name))).collect()
        };
        let builds = self.builds.into_iter().map(|(build, types)| (build, defined(types))).collect();
        Model {
            types: defined(self.types),
            builds,
            code: self.code,
            scope: self.scope,
            version: self.version,
            ..Model::default()
        }
    }
}

impl LockedType {
    fn of(definition: &Definition) -> LockedType {
        let Storage { is_array, reads_array, tag, tagging, native, unknown_keys, reading, path, code } =
            definition.storage.clone();
        let mut aliases = IndexMap::new();
        for member in definition.members() {
            aliases.extend(member.aliases.iter().map(|alias| (alias.clone(), member.name.clone())));
        }
        LockedType {
            kind: match definition.body {
                Body::Struct(_) => Kind::Struct,
                Body::Union(_) => Kind::Union,
                Body::Enum(_) => Kind::Enum,
                Body::Flags(_) => Kind::Flags,
                Body::Alias(_) => Kind::Alias,
                Body::Opaque => Kind::Opaque,
                Body::Unreadable => Kind::Unreadable,
            },
            chosen: definition.is_chosen,
            generic: definition.is_generic,
            identity: definition.identity,
            bases: definition.bases.clone(),
            path,
            array: is_array,
            reads_array,
            tag,
            tagging,
            native,
            unknown_keys,
            reading,
            code,
            fields: definition.fields().iter().map(|field| (field.name.clone(), LockedField::of(field))).collect(),
            members: definition.members().iter().map(|member| (member.name.clone(), member.value.clone())).collect(),
            aliases,
            r#type: definition.aliased().cloned(),
        }
    }

    fn into_definition(self, name: &str) -> Definition {
        let fields = self.fields.into_iter().map(|(name, locked)| locked.into_field(name)).collect();
        let mut members = IndexMap::new();
        for (name, value) in self.members {
            members.insert(name.clone(), Member { name, value, aliases: Vec::new(), origin: Origin::default() });
        }
        for (alias, first) in self.aliases {
            members.entry(first).and_modify(|member: &mut Member| member.aliases.push(alias));
        }
        let body = match self.kind {
            Kind::Struct => Body::Struct(fields),
            Kind::Union => Body::Union(fields),
            Kind::Enum => Body::Enum(members.into_values().collect()),
            Kind::Flags => Body::Flags(members.into_values().collect()),
            Kind::Alias => Body::Alias(self.r#type.unwrap_or(Type::Any)),
            Kind::Opaque => Body::Opaque,
            Kind::Unreadable => Body::Unreadable,
        };
        let LockedType { array, tag, tagging, native, unknown_keys, reading, path, code, .. } = self;
        Definition {
            storage: Storage {
                is_array: array,
                reads_array: self.reads_array,
                tag,
                tagging,
                native,
                unknown_keys,
                reading,
                path,
                code,
            },
            identity: self.identity,
            bases: self.bases,
            is_chosen: self.chosen,
            is_generic: self.generic,
            ..Definition::new(name, body, Origin::default())
        }
    }
}

impl LockedField {
    fn of(field: &Field) -> LockedField {
        let Field { name, ty, written, id, keys, absence, writing, is_read, is_flattened, arm, code, origin: _ } =
            field;
        let Keys { written: key, stored, read, paths, are_known } = keys;
        let unless_only_key = |keys: &Vec<String>| (keys[..] != *std::slice::from_ref(key)).then(|| keys.clone());
        LockedField {
            r#type: ty.clone(),
            writes: written.clone(),
            id: *id,
            key: (key != name).then(|| key.clone()),
            stored: unless_only_key(stored),
            reads: unless_only_key(read),
            paths: paths.clone(),
            computed_keys: !are_known,
            absent: absence.clone(),
            written: *writing,
            unread: !is_read,
            flattened: *is_flattened,
            arm: *arm,
            code: code.clone(),
        }
    }

    fn into_field(self, name: String) -> Field {
        let key = self.key.unwrap_or_else(|| name.clone());
        let keys = Keys {
            stored: self.stored.unwrap_or_else(|| vec![key.clone()]),
            read: self.reads.unwrap_or_else(|| vec![key.clone()]),
            written: key,
            paths: self.paths,
            are_known: !self.computed_keys,
        };
        Field {
            name,
            ty: self.r#type,
            written: self.writes,
            id: self.id,
            keys,
            absence: self.absent,
            writing: self.written,
            is_read: !self.unread,
            is_flattened: self.flattened,
            arm: self.arm,
            code: self.code,
            origin: Origin::default(),
        }
    }
}

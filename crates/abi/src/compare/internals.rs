//! The names that a library's conventions make private. They are compared like any other, and their changes pass.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Comparison;
use crate::conventions::table;
use crate::conventions::usual::{self, PrivateMark};
use crate::interface::{Field, Interface};
use crate::types::{Kind, bare, has_tag};

/// Why callers leave a field alone.
#[derive(Clone, Copy)]
pub(super) enum Exemption {
    /// The project says so.
    Declared,
    /// A clause for a message.
    ByName(&'static str),
}

/// The names and keys of one version that say that they are private, and that nothing public depends on.
pub(super) fn private_names<'a>(side: &'a Interface, aliases: &FxHashMap<&str, Vec<&str>>) -> FxHashSet<&'a str> {
    let marked: Vec<(&str, PrivateMark<'_>)> =
        side.names().filter_map(|name| Some((&**name, usual::private_mark(bare(name))?))).collect();
    let mut private: FxHashSet<&str> = side.private_macros.iter().map(String::as_str).collect();
    if marked.is_empty() {
        return private;
    }
    // A mark means something only beside names that lack it. Functions tell best.
    let examples: Vec<&String> =
        if side.objects.is_empty() { side.names().collect() } else { side.objects.keys().collect() };
    let plain = examples.into_iter().map(|name| bare(name)).filter(|name| usual::private_mark(name).is_none());
    let prefixes: FxHashSet<String> = plain.map(first_word).collect();
    for (name, mark) in marked {
        let counts = match mark {
            // `struct _job` is only how many libraries name a tag.
            PrivateMark::LeadingUnderscore => !prefixes.is_empty() && !has_tag(name),
            PrivateMark::DoubleUnderscore(prefix) => prefixes.contains(&first_word(prefix)),
            PrivateMark::PrivateFields => side.macros.contains_key(name),
        };
        let has_public_alias =
            aliases.get(name).into_iter().flatten().any(|alias| usual::private_mark(alias).is_none());
        if counts && !has_public_alias && !side.used.contains(bare(name)) {
            private.insert(name);
        }
    }

    let objects = side.objects.iter().map(|(name, object)| (name, &object.ty));
    let declared = objects.chain(side.typedefs.iter().map(|(name, typedef)| (name, &typedef.target)));
    let mut pending: Vec<_> = declared.filter(|(name, _)| !private.contains(name.as_str())).map(|(_, ty)| ty).collect();
    while let Some(ty) = pending.pop() {
        for name in ty.parts().filter_map(|part| part.kind.name()) {
            if private.remove(name) {
                pending.extend(side.typedefs.get(name).map(|typedef| &typedef.target));
            }
        }
    }
    private
}

fn first_word(name: &str) -> String {
    name.split('_').next().unwrap_or(name).to_ascii_lowercase()
}

impl<'a> Comparison<'a> {
    /// Adds the records that have no name of their own, and are the type of a private field.
    pub(super) fn add_types_of_private_fields(&mut self) {
        let mut holders: Vec<_> = self.old.records.iter().collect();
        // Their keys start with their holders'.
        holders.sort_by_key(|(key, _)| bare(key).len());
        for (key, record) in holders {
            for field in &record.fields {
                let is_own_type = |inner: &&str| {
                    !has_tag(inner) && bare(inner).strip_prefix(bare(key)).is_some_and(|rest| rest.starts_with('.'))
                };
                if let Some(inner) = self.old.held(&field.ty).filter(is_own_type)
                    && (self.internals.contains(key.as_str()) || self.exemption(key, field, self.old).is_some())
                {
                    self.internals.insert(inner);
                }
            }
        }
    }

    /// Whether a name is private by convention alone.
    pub(super) fn is_internal(&self, name: &str) -> bool {
        self.internals.contains(name) && !self.is_used(bare(name)) && self.says(&self.names.private, name).is_none()
    }

    /// Whether the header's own code uses a name as a value, so that no convention exempts it.
    pub(super) fn is_used(&self, name: &str) -> bool {
        self.old.used.contains(name) || (self.is_first_format && self.new.used.contains(name))
    }

    /// Of a field of the record `key`, as one `side` has it.
    pub(super) fn exemption(&self, key: &str, field: &Field, side: &Interface) -> Option<Exemption> {
        let aliases = self.aliases.get(key).into_iter().flatten().copied();
        if let Some(is_declared) = self.names.says_reserved([key].into_iter().chain(aliases), &field.name) {
            return is_declared.then_some(Exemption::Declared);
        }
        let reason = match usual::private_mark(&field.name) {
            _ if field.is_private || self.is_private_today(key, field) => "the header declares it among private fields",
            _ if usual::is_reserve(&field.name) && can_be_filler(field, side) => "it is named as unused room",
            Some(PrivateMark::LeadingUnderscore) => "its name says that it is private",
            _ => return None,
        };
        (!self.is_used(&format!(".{}", field.name))).then_some(Exemption::ByName(reason))
    }

    /// The first format of locks does not say which fields are private, so what is in their place today must.
    fn is_private_today(&self, key: &str, old: &Field) -> bool {
        let Some(record) = self.new.records.get(key) else { return false };
        if !self.is_first_format || !record.fields.iter().any(|field| field.is_private) {
            return false;
        }
        let in_its_place = || record.fields.iter().find(|field| (field.offset..field.end()).contains(&old.offset));
        record.fields.iter().find(|field| field.name == old.name).or_else(in_its_place).is_some_and(|it| it.is_private)
    }
}

/// Room is kept with integers and pointers. A `padding` that is an enum, a record or a real number means something.
pub(super) fn can_be_filler(field: &Field, side: &Interface) -> bool {
    match side.layers(&field.ty).last().map(|ty| &ty.kind) {
        Some(Kind::Tag(key)) if side.enums.contains_key(key) => false,
        Some(Kind::Tag(_) | Kind::Real(_)) => {
            usual::has_word(&field.name, table::RESERVED) || field.name.starts_with('_')
        }
        _ => true,
    }
}

//! Which traits each type can derive.

use std::ops::BitAnd;

use super::Writer;
use super::catalog::{Role, all_items};
use super::types::LONGEST_DEFAULT_ARRAY;
use crate::bind::records::Content;
use crate::style::{AliasStyle, EnumStyle, Support, Trait, TypeKind, UnionStyle};
use lockstep_c::unit::{Field, Item, Length, RecordId, Shape, Type};

/// A function pointer with more parameters has no derives in bindgen, and a crate may have written its own.
const MOST_DERIVED_PARAMETERS: usize = 12;

/// Facts about a type that hold for a record if they hold for all its members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Traits(u16);

impl Traits {
    pub(super) const COPY: Traits = Traits(1);
    pub(super) const DEBUG: Traits = Traits(1 << 1);
    pub(super) const DEFAULT: Traits = Traits(1 << 2);
    const HASH: Traits = Traits(1 << 3);
    pub(super) const PARTIAL_EQ: Traits = Traits(1 << 4);
    /// `==` can be written out for it.
    pub(super) const COMPARABLE: Traits = Traits(1 << 5);
    /// It has `Debug`, derived or written out.
    pub(super) const PRINTABLE: Traits = Traits(1 << 6);
    const NO_FLOATS: Traits = Traits(1 << 7);
    /// Rust sees each float in it, and so picks the registers that C does.
    pub(super) const SHOWS_FLOATS: Traits = Traits(1 << 8);
    pub(super) const ALL: Traits = Traits(u16::MAX);

    pub(super) fn has(self, other: Traits) -> bool {
        self.0 & other.0 == other.0
    }

    fn without(self, others: &[Traits]) -> Traits {
        Traits(others.iter().fold(self.0, |all, other| all & !other.0))
    }

    fn with(self, other: Traits) -> Traits {
        Traits(self.0 | other.0)
    }

    /// What is left when no trait is.
    fn bare(self) -> Traits {
        Traits(self.0 & (Traits::NO_FLOATS.0 | Traits::SHOWS_FLOATS.0))
    }

    /// Those of the bytes that stand for a type with these traits.
    fn as_bytes(self) -> Traits {
        let floats = [Traits::NO_FLOATS, Traits::SHOWS_FLOATS];
        Traits::ALL.without(if self.has(Traits::NO_FLOATS) { &[] } else { &floats })
    }

    /// What deriving a trait takes.
    fn behind(name: Trait) -> Traits {
        match name {
            Trait::Debug => Traits::DEBUG.with(Traits::PRINTABLE),
            Trait::Default => Traits::DEFAULT,
            Trait::Copy => Traits::COPY,
            Trait::Hash => Traits::HASH,
            Trait::PartialEq | Trait::PartialOrd => Traits::PARTIAL_EQ.with(Traits::COMPARABLE),
            Trait::Eq | Trait::Ord => Traits::behind(Trait::PartialEq).with(Traits::NO_FLOATS),
        }
    }
}

impl BitAnd for Traits {
    type Output = Traits;

    fn bitand(self, other: Traits) -> Traits {
        Traits(self.0 & other.0)
    }
}

/// A type's own traits, and the record or enum that must have them too. A typedef may come before that is complete.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub(super) own: Traits,
    base: Option<Item>,
    /// Only bytes of the base are left.
    is_opaque: bool,
}

impl Known {
    fn of(own: Traits) -> Known {
        Known { own, base: None, is_opaque: false }
    }
}

/// How a union is declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnionForm {
    Plain,
    ManuallyDrop,
    Wrapper,
}

impl Writer<'_> {
    /// Fills in `known`. Each record follows what it contains.
    pub(super) fn find_traits(&mut self) {
        self.known = vec![Known::of(Traits::ALL); self.catalog.len()];
        let unit = self.unit;
        let incomplete = all_items(unit).filter(|&item| match item {
            Item::Record(id) => unit.records[id].layout.is_none(),
            Item::Enum(id) => unit.enums[id].underlying.is_none(),
            Item::Typedef(_) => false,
        });
        for item in incomplete.chain(unit.items.iter().copied()) {
            let number = self.catalog.number(item);
            self.known[number] = self.work_out(item);
        }
    }

    pub(super) fn traits_of(&self, ty: Type) -> Traits {
        self.complete(self.known_of(ty))
    }

    pub(super) fn traits_of_item(&self, item: Item) -> Traits {
        self.complete(self.known[self.catalog.number(item)])
    }

    fn complete(&self, known: Known) -> Traits {
        let base = known.base.map_or(Traits::ALL, |base| self.known[self.catalog.number(base)].own);
        known.own & if known.is_opaque { base.as_bytes() } else { base }
    }

    fn known_of(&self, mut ty: Type) -> Known {
        let (unit, mut own) = (self.unit, Traits::ALL);
        let incomparable = [Traits::PARTIAL_EQ, Traits::COMPARABLE];
        let float = Traits::ALL.without(&[Traits::HASH, Traits::NO_FLOATS]);
        loop {
            (own, ty) = match unit.shape(ty) {
                Shape::Array(element, Length::Fixed(1..=LONGEST_DEFAULT_ARRAY)) => (own, element),
                Shape::Array(element, Length::Fixed(1..)) => (own.without(&[Traits::DEFAULT]), element),
                Shape::Array(element, _) => {
                    (own.without(&[Traits::COPY, Traits::HASH]).without(&incomparable), element)
                }
                Shape::Vector(element, size) => {
                    let is_long = size / unit.size_of(element).unwrap_or(1) > LONGEST_DEFAULT_ARRAY;
                    (own.without(&incomparable).without(if is_long { &[Traits::DEFAULT] } else { &[] }), element)
                }
                Shape::Atomic(inner) => (own, inner),
                _ => break,
            };
        }
        let known = match unit.shape(ty) {
            Shape::Typedef(id) => self.known[self.catalog.number(Item::Typedef(id))],
            Shape::Record(id) => Known { base: Some(Item::Record(id)), ..Known::of(Traits::ALL) },
            Shape::Enum(id) => Known { base: Some(Item::Enum(id)), ..Known::of(Traits::ALL) },
            Shape::Integer(integer) => Known::of(self.less_withheld(Traits::ALL, integer.spelling(), &[])),
            Shape::Real(real) => Known::of(self.less_withheld(float, real.spelling(), &[])),
            Shape::Complex(_) => Known::of(float),
            Shape::Void => Known::of(Traits::ALL.bare()),
            Shape::Pointer(target) if unit.signature(target).is_some() => Known::of(self.function_traits(target)),
            Shape::Function(_) => Known::of(self.function_traits(ty)),
            Shape::Pointer(_) | Shape::Block(_) => Known::of(Traits::ALL.without(&[Traits::DEFAULT])),
            _ => Known::of(Traits::ALL),
        };
        Known { own: own & known.own, ..known }
    }

    fn function_traits(&self, ty: Type) -> Traits {
        let Some(signature) = self.unit.signature(ty) else { return Traits::ALL };
        let mut traits = Traits::ALL;
        if signature.parameters.len() > MOST_DERIVED_PARAMETERS || signature.convention.is_some() {
            traits = traits.without(&[Traits::DEBUG, Traits::HASH, Traits::PARTIAL_EQ, Traits::COMPARABLE]);
        }
        // One that Rust cannot call is a raw pointer.
        if self.abi(signature, "").is_err() { traits.without(&[Traits::DEFAULT]) } else { traits }
    }

    fn work_out(&self, item: Item) -> Known {
        let entry = &self.catalog[item];
        let mut known = match item {
            Item::Record(id) => Known::of(self.record_traits(id)),
            Item::Enum(_) => Known::of(Traits::ALL.without(&[Traits::DEFAULT])),
            Item::Typedef(id) => self.known_of(self.unit.typedefs[id].target),
        };
        match entry.role {
            Role::Primitive(_) => return Known::of(Traits::ALL),
            Role::Repeat => return known,
            Role::Supplied => return Known::of(self.supplied_traits(&entry.c_name, self.complete(known))),
            Role::Written if entry.is_opaque && matches!(item, Item::Typedef(_)) => {
                known = Known { own: known.own.as_bytes(), is_opaque: true, ..known };
            }
            Role::Written => {}
        }
        known.own = self.less_withheld(known.own, &entry.c_name, &entry.annotations.withheld);
        if let Item::Record(id) = item {
            known.own = self.within_record_rules(id, known.own);
        }
        if self.is_own_type(item) && !self.derives(Trait::Debug) && !self.is_incomplete(item) {
            known.own = known.own.without(&[Traits::PRINTABLE]);
        }
        known
    }

    fn less_withheld(&self, traits: Traits, type_name: &str, more: &[Trait]) -> Traits {
        let withheld = self.rules.withheld.all(type_name).chain(more);
        withheld.fold(traits, |left, &name| left.without(&[Traits::behind(name).without(&[Traits::NO_FLOATS])]))
    }

    /// Whether it is a type of its own in Rust, and not an alias.
    fn is_own_type(&self, item: Item) -> bool {
        match item {
            Item::Record(_) => true,
            Item::Enum(id) => !matches!(self.catalog.enum_styles[id], EnumStyle::Constants | EnumStyle::Module),
            Item::Typedef(id) => self.catalog.alias_styles[id] != AliasStyle::Plain,
        }
    }

    fn is_incomplete(&self, item: Item) -> bool {
        matches!(item, Item::Record(id) if self.unit.records[id].layout.is_none() && !self.catalog.has_address[id])
    }

    fn supplied_traits(&self, name: &str, in_c: Traits) -> Traits {
        let mut traits = in_c.bare().with(Traits::SHOWS_FLOATS);
        for asked in [Trait::Copy, Trait::Debug, Trait::Default, Trait::Hash, Trait::PartialEq] {
            traits = match self.rules.hooks.supplied_trait(name, asked) {
                Some(Support::Derived) => traits.with(Traits::behind(asked)),
                Some(Support::WrittenOut) => traits.with(Traits::behind(asked) & Traits::COMPARABLE),
                Some(Support::Absent) | None => traits,
            };
        }
        traits
    }

    fn member_traits(&self, id: RecordId) -> Traits {
        let members = self.unit.records[id].fields.iter().map(|field| self.traits_of(field.ty));
        members.fold(Traits::ALL, BitAnd::bitand)
    }

    fn record_traits(&self, id: RecordId) -> Traits {
        let Some(arrangement) = &self.plan.arrangements[id] else {
            let declared = Traits::ALL.bare().with(Traits::behind(Trait::Debug));
            return if self.catalog.has_address[id] { Traits::ALL } else { declared };
        };
        let (mut traits, is_union) = (self.member_traits(id), self.unit.records[id].is_union);
        if self.catalog[Item::Record(id)].is_opaque {
            traits = traits.as_bytes();
        } else if is_union && self.union_form(id) == UnionForm::Wrapper {
            let copy = if traits.has(Traits::COPY) { &[][..] } else { &[Traits::COPY] };
            traits = traits.as_bytes().without(copy);
        }
        let is_long = |size| size > LONGEST_DEFAULT_ARRAY;
        let has_long_bits =
            arrangement.slots.iter().any(|slot| matches!(slot.content, Content::Bits(_)) && is_long(slot.size));
        if has_long_bits || is_long(arrangement.layout.align) {
            traits = traits.without(&[Traits::DEFAULT]);
        }
        if is_union && self.style.rust_unions { traits & traits.bare().with(Traits::COPY) } else { traits }
    }

    /// A derive borrows each member, which in a packed record it may only do from a copy.
    fn within_record_rules(&self, id: RecordId, mut traits: Traits) -> Traits {
        if self.is_packed(id) && !(traits.has(Traits::COPY) && self.derives(Trait::Copy)) {
            traits = traits.bare();
        }
        let is_printable = traits.has(Traits::DEBUG) || self.writes_out(Item::Record(id), Trait::Debug);
        traits = if is_printable { traits.with(Traits::PRINTABLE) } else { traits.without(&[Traits::PRINTABLE]) };
        if traits.has(Traits::PARTIAL_EQ) || self.style.implement_partial_eq {
            return traits;
        }
        traits.without(&[Traits::COMPARABLE])
    }

    pub(super) fn union_form(&self, id: RecordId) -> UnionForm {
        let (record, name) = (&self.unit.records[id], &self.catalog[Item::Record(id)].name);
        let is_copy = |field: &Field| match self.catalog[Item::Record(id)].is_opaque {
            true => self.derives(Trait::Copy),
            false => field.width.is_some() || self.is_copy(field.ty),
        };
        let style = *self.rules.unions.first(&[name]).unwrap_or(&self.style.default_union);
        let is_empty = record.layout.is_none_or(|layout| layout.size == 0);
        match (record.fields.iter().all(is_copy), style) {
            _ if !self.style.rust_unions || record.fields.is_empty() => UnionForm::Wrapper,
            (is_copy, UnionStyle::Wrapper) if is_empty || !is_copy => UnionForm::Wrapper,
            (true, _) => UnionForm::Plain,
            (false, _) => UnionForm::ManuallyDrop,
        }
    }

    pub(super) fn is_copy(&self, ty: Type) -> bool {
        self.derives(Trait::Copy) && self.traits_of(ty).has(Traits::COPY)
    }

    /// Whether the style asks for a trait, and for those that it needs.
    pub(super) fn derives(&self, name: Trait) -> bool {
        let needs: &[Trait] = match name {
            Trait::Eq | Trait::PartialOrd => &[Trait::PartialEq],
            Trait::Ord => &[Trait::PartialEq, Trait::PartialOrd, Trait::Eq],
            _ => &[],
        };
        [name].iter().chain(needs).all(|name| self.style.derives.contains(name))
    }

    /// Whether a trait that the type cannot derive is written out for it.
    pub(super) fn writes_out(&self, item: Item, name: Trait) -> bool {
        let entry = &self.catalog[item];
        let is_on = match name {
            Trait::Debug => self.style.implement_debug,
            Trait::PartialEq => self.style.implement_partial_eq,
            _ => true,
        };
        let mut withheld = self.rules.withheld.all(&entry.c_name).chain(&entry.annotations.withheld);
        is_on && self.derives(name) && !withheld.any(|&other| other == name)
    }

    /// The names in a type's `derive`.
    pub(super) fn derive_list(&self, item: Item, kind: TypeKind) -> Vec<String> {
        use Trait::*;
        let (entry, traits) = (&self.catalog[item], self.traits_of_item(item));
        // An enum can always be cloned, hashed and compared.
        let is_enum = kind == TypeKind::Enum;
        let mut list: Vec<String> = Vec::new();
        for name in [Debug, Default, Copy, Hash, PartialOrd, Ord, PartialEq, Eq] {
            let is_asked = if is_enum { self.style.derives.contains(&name) } else { self.derives(name) };
            let is_derived = (is_asked && traits.has(Traits::behind(name).without(&[Traits::PRINTABLE])))
                || (is_enum && matches!(name, Hash | PartialEq | Eq))
                || (self.is_incomplete(item) && name == Debug && !entry.annotations.withheld.contains(&Debug));
            list.extend(is_derived.then(|| format!("{name:?}")));
            list.extend((name == Copy && (is_derived || is_enum)).then(|| "Clone".to_owned()));
        }
        let hooked = self.rules.hooks.derives(&entry.name, kind);
        for extra in entry.annotations.derives.iter().chain(&hooked).chain(self.rules.extra_derives.all(&entry.name)) {
            if !list.contains(extra) {
                list.push(extra.clone());
            }
        }
        list
    }
}

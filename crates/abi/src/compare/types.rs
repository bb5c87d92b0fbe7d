//! Whom it breaks when one type takes the place of another.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Comparison;
use crate::interface::Interface;
use crate::rules::Breaks;
use crate::types::{Kind, Signature, Type};
use lockstep_c::unit::{Integer, Real, VOLATILE};

/// Where a type is written, which decides what a compiler converts for the caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    Parameter,
    Result,
    /// A field, a variable or a typedef, which callers both read and write.
    Stored,
    /// Behind a pointer or in a callback, where nothing is converted.
    Exact,
}

/// What has been found for pairs of function types. Through typedefs, one type can hold exponentially many.
pub(super) type KnownCallbacks = RefCell<FxHashMap<(*const Signature, *const Signature), Breaks>>;

/// How the bits of a number are read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Number {
    Bool,
    Integer { size: u64, signed: bool },
    Enum { size: Option<u64> },
    Real(Real),
}

impl Comparison<'_> {
    pub(super) fn breaks(&self, old: &Type, new: &Type, position: Position) -> Breaks {
        if self.is_unchanged(old, new) {
            return Breaks::NOTHING;
        }
        // Old programs may keep in a register what now changes behind their backs.
        if position == Position::Stored && self.requalified(old, new).0 & VOLATILE != 0 {
            return Breaks::BOTH;
        }
        if self.shared_typedef(old, new).is_some() {
            return Breaks::NOTHING;
        }
        let unless_converted = Breaks::SOURCE.when(position == Position::Exact);
        match (self.old.resolve(old).0, self.new.resolve(new).0) {
            (Kind::Pointer(old), Kind::Pointer(new)) => self.pointee_breaks(old, new, position),
            (Kind::Array(old, old_length), Kind::Array(new, new_length)) => {
                let length = match (old_length, new_length) {
                    (Some(old), Some(new)) if old != new => Breaks::BINARY | unless_converted,
                    // `[0]` is the older way to write a flexible array.
                    (Some(1..), None) => Breaks::SOURCE,
                    _ => Breaks::NOTHING,
                };
                length | self.breaks(old, new, Position::Exact)
            }
            (Kind::Function(old), Kind::Function(new)) => self.callback_breaks(old, new),
            (Kind::Wrapped(a, old), Kind::Wrapped(b, new)) if a == b => self.breaks(old, new, Position::Exact),
            (Kind::Tag(old), Kind::Tag(new)) if self.pairs.are_one(old, new) => Breaks::NOTHING,
            (old @ (Kind::Void | Kind::Integer(_) | Kind::Real(_) | Kind::Typedef(_)), new) if old == new => {
                Breaks::NOTHING
            }
            (Kind::Void, _) if position == Position::Result => Breaks::BINARY,
            (old, new) => match self.number(self.old, old).zip(self.number(self.new, new)) {
                Some((old, new)) => Breaks::BINARY.when(!are_read_alike(old, new, position)) | unless_converted,
                None => Breaks::BOTH,
            },
        }
    }

    /// A typedef that both types stand for, and whose own change is reported once, at the typedef.
    fn shared_typedef<'t>(&'t self, old: &'t Type, new: &'t Type) -> Option<&'t str> {
        let is_reported = |name: &&str| {
            let is_own = |side: &Interface| side.typedefs.get(*name).is_some_and(|typedef| !typedef.is_external);
            is_own(self.old) && is_own(self.new) && !self.is_unstable(name)
        };
        let mut names = self.old.expansions(old).filter_map(|ty| ty.kind.name()).filter(is_reported);
        names.find(|&name| self.new.expansions(new).any(|ty| ty.kind.name() == Some(name)))
    }

    /// The qualifiers that were added, and those that were removed, other than within a shared typedef.
    pub(super) fn requalified(&self, old: &Type, new: &Type) -> (u8, u8) {
        if self.is_unchanged(old, new) {
            return (0, 0);
        }
        let shared = self.shared_typedef(old, new);
        let of = |side: &Interface, ty| {
            let mut qualifiers = 0;
            for layer in side.layers(ty) {
                qualifiers |= layer.qualifiers;
                if shared.is_some() && layer.kind.name() == shared {
                    break;
                }
            }
            qualifiers
        };
        let (before, after) = (of(self.old, old), of(self.new, new));
        let (old_whole, new_whole) = (self.old.resolve(old).1, self.new.resolve(new).1);
        (after & !before & !old_whole, before & !after & !new_whole)
    }

    fn pointee_breaks(&self, old: &Type, new: &Type, position: Position) -> Breaks {
        let (added, removed) = self.requalified(old, new);
        let qualifiers = Breaks::SOURCE.when(match position {
            Position::Parameter => removed != 0,
            Position::Result => added != 0,
            Position::Stored | Position::Exact => added | removed != 0,
        });
        if self.shared_typedef(old, new).is_some() {
            return qualifiers;
        }
        qualifiers
            | match (self.old.resolve(old).0, self.new.resolve(new).0) {
                (Kind::Void, Kind::Void) => Breaks::NOTHING,
                (_, Kind::Void) => Breaks::SOURCE.when(position != Position::Parameter),
                (Kind::Void, _) => Breaks::SOURCE,
                _ => self.breaks(old, new, Position::Exact),
            }
    }

    fn callback_breaks(&self, old: &Signature, new: &Signature) -> Breaks {
        let key = (std::ptr::from_ref(old), std::ptr::from_ref(new));
        if let Some(&known) = self.callbacks.borrow().get(&key) {
            return known;
        }
        let has_same_form = (old.parameters.len(), old.variadic, &old.convention)
            == (new.parameters.len(), new.variadic, &new.convention);
        let pairs = old.parameters.iter().zip(&new.parameters).chain([(&old.returns, &new.returns)]);
        let parts = pairs.map(|(old, new)| self.breaks(old, new, Position::Exact));
        let breaks = if has_same_form { parts.collect() } else { Breaks::BOTH };
        self.callbacks.borrow_mut().insert(key, breaks);
        breaks
    }

    fn number(&self, side: &Interface, kind: &Kind) -> Option<Number> {
        let unit = &self.header.unit;
        Some(match *kind {
            Kind::Integer(Integer::Bool) => Number::Bool,
            Kind::Integer(it) => Number::Integer { size: unit.integer_size(it), signed: unit.is_signed(it) },
            Kind::Real(real) => Number::Real(unit.plain_real(real)),
            Kind::Tag(ref key) => Number::Enum { size: side.enums.get(key)?.size },
            _ => return None,
        })
    }

    /// Two types for a message. If they are spelled alike, what each stands for is shown too.
    pub(super) fn contrast(&self, old: &Type, new: &Type) -> (String, String) {
        let spellings = (old.to_string(), new.to_string());
        if spellings.0 != spellings.1 {
            return spellings;
        }
        let meaning = |side: &Interface, ty: &Type| {
            let typedefs = ty.parts().filter(|part| matches!(part.kind, Kind::Typedef(_)));
            let meanings = typedefs.filter_map(|part| Some(format!("{part} = {}", side.expansions(part).last()?)));
            format!("{ty} ({})", meanings.collect::<Vec<_>>().join(", "))
        };
        (meaning(self.old, old), meaning(self.new, new))
    }
}

fn are_read_alike(old: Number, new: Number, position: Position) -> bool {
    match (old, new) {
        // Another enum gives the same numbers other meanings.
        (Number::Enum { .. }, Number::Enum { .. }) => false,
        (Number::Enum { size }, Number::Integer { size: other, .. })
        | (Number::Integer { size: other, .. }, Number::Enum { size }) => size == Some(other),
        // A buffer holds the same bytes, whichever kind of `char` points to it.
        (Number::Integer { size: 1, .. }, Number::Integer { size: 1, .. }) if position == Position::Exact => true,
        _ => old == new,
    }
}

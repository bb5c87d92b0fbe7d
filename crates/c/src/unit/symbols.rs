//! The names by which a linker knows functions: Windows' decorations, and the mangling of overloads.

use lockstep_core::Budget;

use super::{CONST, Integer, Length, RESTRICT, Real, Shape, Signature, Type, TypedefId, Unit, VOLATILE};
use crate::lex::{Interner, Symbol};
use crate::platform::Decoration;

impl Unit {
    /// What goes around the name of a function of this type, if anything does.
    pub(crate) fn decoration(&self, ty: Type) -> Option<Decoration> {
        if self.target.decorates_symbols { self.signature(ty)?.convention?.decoration } else { None }
    }

    /// The symbol of a name that has no `__asm__` label.
    pub(crate) fn decorated(&self, name: &str, ty: Type) -> String {
        let Some((before, after)) = self.decoration(ty) else { return [self.target.symbol_prefix, name].concat() };
        let parameters = self.signature(ty).into_iter().flat_map(|signature| &signature.parameters);
        let sizes = parameters.map(|each| self.size_of(each.ty).unwrap_or(0).next_multiple_of(self.target.pointer));
        format!("{before}{name}{after}{}", sizes.fold(0, u64::saturating_add))
    }

    /// The Itanium C++ name of an `overloadable` function, if its types are ones whose mangling is known here.
    pub(crate) fn mangled(&self, name: &str, signature: &Signature, names: &Interner) -> Option<String> {
        if self.target.is_msvc() {
            return None;
        }
        let budget = Budget::new(usize::MAX, MAX_MANGLING_STEPS);
        let parameters = Mangler { unit: self, names, seen: Vec::new(), budget }.parameters(signature)?;
        Some(format!("_Z{}{name}{}", name.len(), parameters.short))
    }
}

/// Typedefs can make a type exponentially large, or as deep as the header is long.
const MAX_MANGLING_STEPS: usize = 500;

struct Mangler<'a> {
    unit: &'a Unit,
    names: &'a Interner,
    /// The types that a later one may refer back to.
    seen: Vec<String>,
    budget: Budget,
}

/// A type written out in full, and with references back.
#[derive(Default)]
struct Mangled {
    full: String,
    short: String,
}

impl Mangled {
    fn plain(text: &str) -> Mangled {
        Mangled { full: text.to_owned(), short: text.to_owned() }
    }

    fn then(self, other: Mangled) -> Mangled {
        Mangled { full: self.full + &other.full, short: self.short + &other.short }
    }
}

impl Mangler<'_> {
    fn parameters(&mut self, signature: &Signature) -> Option<Mangled> {
        let mut all = Mangled::default();
        for parameter in &signature.parameters {
            all = all.then(self.mangle(self.unit.resolve(parameter.ty).unqualified())?);
        }
        let end = match (signature.variadic, signature.parameters.is_empty()) {
            (true, _) => "z",
            (false, true) => "v",
            (false, false) => "",
        };
        signature.convention.is_none().then(|| all.then(Mangled::plain(end)))
    }

    fn mangle(&mut self, ty: Type) -> Option<Mangled> {
        self.budget.spend(1).ok()?;
        let (unit, ty) = (self.unit, self.unit.resolve(ty));
        let mut after = |prefix: &str, inner: Type| Some(Mangled::plain(prefix).then(self.mangle(inner)?));
        let compound = match unit.shape(ty) {
            Shape::Array(element, Length::Fixed(length)) => after(&format!("A{length}_"), element.with(ty.qualifiers))?,
            _ if ty.qualifiers != 0 => {
                let letters = [(RESTRICT, 'r'), (VOLATILE, 'V'), (CONST, 'K')].into_iter();
                let letters: String = letters.filter(|(bit, _)| ty.qualifiers & bit != 0).map(|(_, it)| it).collect();
                after(&letters, ty.unqualified())?
            }
            Shape::Void => return Some(Mangled::plain("v")),
            Shape::Integer(integer) => return Some(Mangled::plain(integer_code(integer))),
            Shape::Real(Real::Float) => return Some(Mangled::plain("f")),
            Shape::Real(Real::Double) => return Some(Mangled::plain("d")),
            Shape::Pointer(target) => after("P", target)?,
            Shape::Complex(part) => after("C", part)?,
            Shape::Function(index) if unit.signatures[index].prototyped => {
                let returns = after("F", unit.signatures[index].returns)?;
                returns.then(self.parameters(&unit.signatures[index])?).then(Mangled::plain("E"))
            }
            Shape::Record(id) => self.named(unit.records[id].tag, unit.records[id].typedef)?,
            Shape::Enum(id) => self.named(unit.enums[id].tag, unit.enums[id].typedef)?,
            _ => return None,
        };
        Some(self.remember(compound))
    }

    fn named(&self, tag: Option<Symbol>, typedef: Option<TypedefId>) -> Option<Mangled> {
        let name = self.names.get(tag.or(typedef.map(|id| self.unit.typedefs[id].name))?);
        Some(Mangled::plain(&format!("{}{name}", name.len())))
    }

    /// Gives `S_`, `S0_`, `S1_` and so on for a type that has been written before.
    fn remember(&mut self, mut mangled: Mangled) -> Mangled {
        let Some(index) = self.seen.iter().position(|earlier| *earlier == mangled.full) else {
            self.seen.push(mangled.full.clone());
            return mangled;
        };
        mangled.short = String::from("S");
        if let Some(number) = index.checked_sub(1) {
            let digits = [number / 36, number % 36].into_iter().skip(usize::from(number < 36));
            mangled
                .short
                .extend(digits.filter_map(|it| char::from_digit(it as u32, 36)).map(|it| it.to_ascii_uppercase()));
        }
        mangled.short.push('_');
        mangled
    }
}

fn integer_code(integer: Integer) -> &'static str {
    match integer {
        Integer::Bool => "b",
        Integer::Char => "c",
        Integer::SignedChar => "a",
        Integer::UnsignedChar => "h",
        Integer::Short => "s",
        Integer::UnsignedShort => "t",
        Integer::Int => "i",
        Integer::UnsignedInt => "j",
        Integer::Long => "l",
        Integer::UnsignedLong => "m",
        Integer::LongLong => "x",
        Integer::UnsignedLongLong => "y",
        Integer::Int128 => "n",
        Integer::UnsignedInt128 => "o",
    }
}

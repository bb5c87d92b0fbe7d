//! Macros, and variables whose values are known.

use rustc_hash::FxHashSet;

use super::Writer;
use super::catalog::Role;
use super::file::Rank;
use super::rules::{identifier, since};
use crate::NameKind;
use crate::bind::bytes_literal;
use crate::bind::rust_words::{c_integer, real_literal};
use crate::literal_macros::{self, Literal};
use crate::style::{EnumStyle, FoundKind, MacroDefinition};
use lockstep_c::Macro;
use lockstep_c::lex::Kind;
use lockstep_c::unit::{Data, Integer, Item, Real, Shape, Site, Type, Value};

impl Writer<'_> {
    pub(super) fn write_macros(&mut self) {
        let (header, style, hooks) = (self.header, self.style, self.rules.hooks);
        let mut kept: Vec<Macro> = Vec::new();
        let literals = literal_macros::find(&header.parsed.macros, |definition| {
            let is_visible =
                style.predefined_macros || !(header.parsed.is_predefined(definition) || self.is_limit(definition));
            let keeps = is_visible && hooks.keeps_macro(&MacroDefinition { header, definition });
            kept.extend(keeps.then_some(definition));
            keeps
        });
        let mut done = FxHashSet::default();
        for definition in kept {
            let found = literals.get(&definition.name);
            if found.is_some_and(|(_, first)| first.pos != definition.pos) || !done.insert(definition.name) {
                continue;
            }
            match (found, header.macro_values.get(&definition.name).copied()) {
                (Some(&(literal, _)), Some(value)) => self.write_macro(definition, literal, value),
                (Some(&(literal, _)), None) => self.leave_macro_out(definition, literal),
                (None, Some(value)) if style.computed_macros && self.unit.integer(value.ty).is_some() => {
                    self.write_macro(definition, Literal::Number { negates: true }, value);
                }
                (None, _) => {}
            }
        }
    }

    fn wants_macro(&self, definition: Macro) -> bool {
        let (header, name) = (self.header, identifier(self.header.text(definition.name)));
        self.style.variables && header.parsed.filter.wants(&header.parsed.files, definition.pos, [&*name])
    }

    /// bindgen would have written it, so a user may look for it. One such as `#define PLUS +` is nobody's constant.
    fn leave_macro_out(&mut self, definition: Macro, literal: Literal) {
        let has_operand =
            self.header.parsed.macros.body(definition).iter().any(|token| token.kind != Kind::Punctuation);
        if has_operand && self.wants_macro(definition) {
            let reason = match literal {
                Literal::Text => "it is no string of `char` in C",
                _ => "C cannot compute it",
            };
            let site = Site::new(definition.pos, definition.extent);
            self.plan.leave_out(&format!("`{}`", self.header.text(definition.name)), site, reason);
        }
    }

    /// clang defines those of its `limits.h`, `float.h` and `stdatomic.h` by predefined ones.
    fn is_limit(&self, definition: Macro) -> bool {
        let path = self.header.parsed.files.file_of(definition.pos).source.path().as_os_str().as_encoded_bytes();
        path.starts_with(b"<built-in>")
            && ["limits.h", "float.h", "stdatomic.h"].iter().any(|it| path.ends_with(it.as_bytes()))
    }

    fn write_macro(&mut self, definition: Macro, literal: Literal, value: Value) {
        let name = self.header.text(definition.name);
        let (ty, text) = match (value.data, self.unit.integer(value.ty)) {
            (Data::Integer(code @ -128..=255), _) if literal == Literal::Character => {
                ("u8".to_owned(), (code as u8).to_string())
            }
            // bindgen skips one such as `'abcd'`, so a crate may have its own.
            _ if literal == Literal::Character => return,
            (Data::Integer(mut number), Some(integer)) => {
                // `1 << 31` overflows an `int`, and what it means is the bit.
                if literal == (Literal::Number { negates: false }) {
                    number = self.unit.wrap(number, integer.unsigned());
                }
                self.integer_macro(name, number)
            }
            (Data::Real(number), _) => {
                // The shortest digits of a `float`, which are usually the ones that were written.
                let is_single = self.unit.resolved(value.ty) == Shape::Real(Real::Float);
                let number = if is_single { (number as f32).to_string().parse().unwrap_or(number) } else { number };
                (self.real(Real::Double), real_literal(number, false))
            }
            (Data::Text(index), _) => {
                self.rules.hooks.text_macro(name, &self.unit.strings[index]);
                self.string(&self.unit.strings[index])
            }
            _ => return,
        };
        if self.wants_macro(definition) {
            let name = self.write_constant(name, Site::new(definition.pos, definition.extent), &ty, &text);
            self.macro_values.insert(name, text);
        }
    }

    fn integer_macro(&self, name: &str, number: i128) -> (String, String) {
        let asked =
            self.rules.hooks.macro_type(name, number).or_else(|| self.rules.macro_types.first(&[name]).cloned());
        let Some(ty) = asked else { return (self.default_macro_type(number), number.to_string()) };
        let text = match self.integer_called(&ty) {
            Some(Integer::Bool) => (number != 0).to_string(),
            Some(integer) => self.unit.wrap(number, integer).to_string(),
            None => number.to_string(),
        };
        (self.c_type(&ty), text)
    }

    /// The C type that has the range of a Rust type such as `c_int` or `u16`.
    fn integer_called(&self, name: &str) -> Option<Integer> {
        let is_it = |&integer: &Integer| {
            c_integer(integer) == name || (integer != Integer::Bool && self.sized_integer(integer) == name)
        };
        Integer::ALL.into_iter().find(is_it)
    }

    fn default_macro_type(&self, number: i128) -> String {
        let is_signed = number < 0 || (self.style.signed_macros && i64::try_from(number).is_ok());
        let magnitude = if number < 0 { !number } else { number };
        let needed = 128 - magnitude.leading_zeros() + u32::from(is_signed);
        let bits = needed.next_power_of_two().max(if self.style.smallest_macros { 8 } else { 32 });
        format!("{}{bits}", if is_signed { 'i' } else { 'u' })
    }

    /// The type and the value of a string.
    fn string(&self, bytes: &[u8]) -> (String, String) {
        let (style, terminated) = (self.style, bytes_literal(&[bytes, b"\0"].concat()));
        if !style.c_strings || style.rust_minor < since::CONST_C_STRINGS || bytes.contains(&0) {
            return (format!("&[u8; {}]", bytes.len() + 1), terminated);
        }
        let ty = format!("{}::ffi::CStr", self.rules.std);
        let value = match style.rust_minor >= since::C_STRING_LITERALS && style.edition >= 2021 {
            true => format!("c\"{}\"", bytes.escape_ascii()),
            false => format!("unsafe {{ {ty}::from_bytes_with_nul_unchecked({terminated}) }}"),
        };
        (format!("&{ty}"), value)
    }

    /// The type and the value of a variable, if a `const` can hold it.
    pub(super) fn known_value(&self, ty: Type, value: Value) -> Option<(String, String)> {
        let text = match (value.data, self.unit.resolved(ty)) {
            (Data::Text(index), _) => return Some(self.string(&self.unit.strings[index])),
            (Data::Integer(number), Shape::Integer(Integer::Bool)) => (number != 0).to_string(),
            (Data::Integer(number), Shape::Integer(Integer::UnsignedInt128)) => (number as u128).to_string(),
            (Data::Integer(number), Shape::Integer(_)) => number.to_string(),
            (Data::Integer(number), Shape::Enum(id)) if self.is_integer_alias(id) => number.to_string(),
            (Data::Real(number), Shape::Real(real)) => match self.unit.plain_real(real) {
                real @ (Real::Float | Real::Double) => real_literal(number, real == Real::Float),
                _ => return None,
            },
            _ => return None,
        };
        Some((self.spell(ty), self.wrap_in_newtypes(ty, &text)))
    }

    fn is_integer_alias(&self, id: usize) -> bool {
        self.catalog[Item::Enum(id)].role == Role::Written
            && matches!(self.catalog.enum_styles[id], EnumStyle::Constants | EnumStyle::Module)
    }

    /// Gives the name that it got.
    pub(super) fn write_constant(&mut self, c_name: &str, site: Site, ty: &str, value: &str) -> String {
        let name = self.plan.values.claim(self.rules.item_name(NameKind::Variable, c_name)).into_owned();
        let allow = if value.starts_with("unsafe") { "#[allow(unsafe_code)]\n" } else { "" };
        self.file.push(Rank::Constant, format!("{}{allow}pub const {name}: {ty} = {value};\n", self.doc(site, 0)));
        self.announce_value(FoundKind::Constant, c_name, &name, site);
        name
    }
}

//! Reads a type back from the way that [`Type`] displays it.

use crate::types::{Kind, Label, QUALIFIERS, Signature, Type};
use lockstep_c::limits;
use lockstep_c::unit::{Integer, Real};

pub(super) fn parse(text: &str) -> Result<Type, String> {
    let mut reader = Reader { rest: text };
    match reader.declaration(limits::NESTING) {
        Some((ty, None)) if reader.rest.is_empty() => Ok(ty),
        _ => Err(format!("expected a type, and cannot read it from {}", lockstep_guard::code(reader.rest))),
    }
}

/// One step from a type to another that is made of it.
enum Step {
    Pointer(u8),
    Array(Option<u64>),
    /// Its result is filled in later.
    Function(Signature),
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, text: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(text);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    fn eat_words(&mut self, words: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(words).filter(|rest| !rest.starts_with(is_in_name));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn name(&mut self) -> Option<&'a str> {
        let rest = self.rest.trim_start_matches(' ');
        let name;
        (name, self.rest) = rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()));
        (!name.is_empty()).then_some(name)
    }

    fn until(&mut self, end: &str) -> Option<&'a str> {
        let before;
        (before, self.rest) = self.rest.split_once(end)?;
        Some(before)
    }

    fn qualifiers(&mut self) -> u8 {
        QUALIFIERS.iter().filter(|(_, word)| self.eat_words(word)).map(|(bit, _)| bit).sum()
    }

    /// A type, and any name that it declares. `room` is how much deeper it may nest.
    fn declaration(&mut self, room: usize) -> Option<(Type, Option<&'a str>)> {
        let room = room.checked_sub(1)?;
        let base = Type { qualifiers: self.qualifiers(), kind: self.base(room)? };
        let (steps, name) = self.declarator(room).filter(|(steps, _)| steps.len() <= room)?;
        let ty = steps.into_iter().fold(base, |ty, step| match step {
            Step::Pointer(qualifiers) => Type { qualifiers, kind: Kind::Pointer(Box::new(ty)) },
            Step::Array(length) => Kind::Array(Box::new(ty), length).into(),
            Step::Function(signature) => Kind::Function(Signature { returns: ty, ..signature }.into()).into(),
        });
        Some((ty, name))
    }

    fn base(&mut self, room: usize) -> Option<Kind> {
        // In this order, `long double` and `long long` are tried before `long`.
        let reals = Real::ALL.into_iter().map(|real| (real.spelling(), Kind::Real(real)));
        let integers = Integer::ALL.into_iter().rev().map(|integer| (integer.spelling(), Kind::Integer(integer)));
        if let Some((_, kind)) = reals.chain(integers).chain([("void", Kind::Void)]).find(|it| self.eat_words(it.0)) {
            return Some(kind);
        }
        Some(match self.name()? {
            keyword @ ("struct" | "union" | "enum") if self.eat("<") => {
                Kind::Tag(format!("{keyword} <{}>", self.until(">")?))
            }
            keyword @ ("struct" | "union" | "enum") => Kind::Tag(format!("{keyword} {}", self.name()?)),
            // A function's parameters have a space before them.
            word if self.rest.starts_with('(') => {
                self.expect("(")?;
                let (inner, _) = self.declaration(room)?;
                self.expect(")")?;
                Kind::Wrapped(word.to_owned(), Box::new(inner))
            }
            name => Kind::Typedef(name.to_owned()),
        })
    }

    /// The steps in the order in which they apply to the base type.
    fn declarator(&mut self, room: usize) -> Option<(Vec<Step>, Option<&'a str>)> {
        let room = room.checked_sub(1)?;
        let mut steps = Vec::new();
        while self.eat("*") {
            steps.push(Step::Pointer(self.qualifiers()));
        }
        let (mut inner, mut name) = (Vec::new(), self.name());
        if self.rest.trim_start().starts_with("(*") && self.eat("(") {
            (inner, name) = self.declarator(room)?;
            self.expect(")")?;
        }
        let mut suffixes = Vec::new();
        loop {
            if self.eat("[") {
                let length = Some(self.until("]")?).filter(|length| !length.is_empty());
                suffixes.push(Step::Array(length.map(str::parse).transpose().ok()?));
            } else if self.eat("(") {
                suffixes.push(self.parameters(room)?);
            } else {
                return Some((steps.into_iter().chain(suffixes.into_iter().rev()).chain(inner).collect(), name));
            }
        }
    }

    fn parameters(&mut self, room: usize) -> Option<Step> {
        let (mut parameters, mut labels, mut variadic) = (Vec::new(), Vec::new(), false);
        if !self.eat("void)") {
            loop {
                variadic = self.eat("...");
                if !variadic {
                    let (ty, name) = self.declaration(room)?;
                    let (ty, length) = match ty.kind {
                        Kind::Array(element, length) => (Kind::Pointer(element).into(), length),
                        _ => (ty, None),
                    };
                    parameters.push(ty);
                    labels.push(Label { name: name.map(str::to_owned), length });
                }
                if variadic || !self.eat(",") {
                    break;
                }
            }
            self.expect(")")?;
        }
        let convention = if self.eat("[[") { Some(self.until("]]")?.to_owned()) } else { None };
        Some(Step::Function(Signature { returns: Kind::Void.into(), parameters, labels, variadic, convention }))
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '\\') || !c.is_ascii()
}

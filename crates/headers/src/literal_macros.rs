//! The macros that bindgen makes constants of: those built from literals, operators and earlier such macros.
//!
//! Crates define the other constants by hand, so binding those too would break them. The values are C's.

use lockstep_c::lex::{Kind, Symbol, Token, sym};
use lockstep_c::unit::Value;
use lockstep_c::{Macro, Macros, Reader};
use lockstep_core::Diagnostic;
use rustc_hash::FxHashMap;

use crate::style::RustStyle;

const ARITHMETIC: [Symbol; 11] = [
    sym::PLUS,
    sym::MINUS,
    sym::STAR,
    sym::SLASH,
    sym::PERCENT,
    sym::SHIFT_LEFT,
    sym::SHIFT_RIGHT,
    sym::AND,
    sym::OR,
    sym::XOR,
    sym::TILDE,
];

/// What a macro is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Literal {
    /// Arithmetic. Without `-` or `~`, only an overflow makes it negative.
    Number {
        negates: bool,
    },
    Character,
    Text,
}

/// What each such macro is made of, and its first definition of that kind.
pub(crate) type Literals = FxHashMap<Symbol, (Literal, Macro)>;

/// Goes through the definitions that `keeps` accepts, in order, whether or not they are still in force.
pub(crate) fn find(macros: &Macros, mut keeps: impl FnMut(Macro) -> bool) -> Literals {
    let mut found = Literals::default();
    for definition in macros.all().iter().copied().filter(|&definition| keeps(definition) && !definition.function_like)
    {
        if let Some(literal) = classify(macros.body(definition), &found) {
            found.entry(definition.name).or_insert((literal, definition)).0 = literal;
        }
    }
    found
}

fn classify(body: &[Token], known: &Literals) -> Option<Literal> {
    let mut whole = None;
    for token in body {
        let part = match token.kind {
            Kind::Punctuation if token.is(sym::OPEN) || token.is(sym::CLOSE) => continue,
            Kind::Punctuation if ARITHMETIC.contains(&token.symbol) => {
                Literal::Number { negates: token.is(sym::MINUS) || token.is(sym::TILDE) }
            }
            Kind::Number => Literal::Number { negates: false },
            Kind::Character => Literal::Character,
            Kind::String => Literal::Text,
            Kind::Name => known.get(&token.symbol)?.0,
            _ => return None,
        };
        whole = Some(match (whole, part) {
            (None, _) | (Some(Literal::Text), Literal::Text) => part,
            (Some(Literal::Number { negates: a }), Literal::Number { negates: b }) => {
                Literal::Number { negates: a || b }
            }
            _ => return None,
        });
    }
    whole
}

/// The value of each macro that `style` may ask for: the one that C sees after the header, or else the last it had.
pub(crate) fn evaluate(reader: &mut Reader<'_>, style: &RustStyle) -> Result<FxHashMap<Symbol, Value>, Diagnostic> {
    let literals = find(reader.macros(), |_| true);
    let mut wanted: Vec<Macro> = literals.values().map(|&(_, first)| first).collect();
    if style.computed_macros {
        wanted.extend(reader.macros().defined().filter(|found| !literals.contains_key(&found.name)));
    }
    wanted.retain(|&found| reader.is_wanted(found));
    wanted.sort_by_key(|found| found.pos);
    let names: Vec<Symbol> = wanted.iter().map(|found| found.name).collect();
    reader.last_values(&names, |name| literals.contains_key(&name))
}

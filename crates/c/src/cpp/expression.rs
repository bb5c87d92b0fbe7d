//! Constant expressions: their names, and C++'s casts.

use std::ops::Range;

use super::declaration::Place;
use super::respell::{NEEDS_CPP, Respeller};
use super::scopes::{Entity, Wanted};
use crate::lex::{Kind, sym};
use crate::parse::is_type_keyword;

impl Respeller<'_> {
    pub(super) fn expression(&mut self, range: Range<usize>) {
        let (text, mut at) = (self.text, range.start);
        while at < range.end {
            let token = text[at];
            at = match token.symbol {
                sym::STATIC_CAST | sym::CONST_CAST | sym::REINTERPRET_CAST => self.named_cast(at, range.end),
                // Nothing is defined in an expression, so the name that follows says it all.
                sym::STRUCT | sym::UNION | sym::CLASS | sym::ENUM => self.elaborated(at, range.end).0,
                sym::SIZEOF | sym::ALIGNOF | sym::GNU_ALIGNOF | sym::DECLTYPE | sym::TYPEOF => {
                    self.question_about_type(at, range.end)
                }
                sym::OPEN_BRACKET => {
                    // The type of an index or a length says nothing about the result's.
                    self.copy(at..at + 1);
                    self.is_retyped(text.inside(at));
                    self.copy(text.past(at) - 1..text.past(at));
                    text.past(at)
                }
                sym::DOT | sym::ARROW if text[at + 1].is_identifier() => {
                    self.copy(at..at + 2);
                    at + 2
                }
                _ if text.starts_path(at) => self.operand(at, range.end),
                symbol if is_type_keyword(symbol) && !matches!(symbol, sym::ATOMIC | sym::BIT_INT) => {
                    self.type_or_cast(at, at + 1, |this| this.copy(at..at + 1))
                }
                _ if token.kind == Kind::Character && self.is_one_char(at) => {
                    self.put(at, &[sym::OPEN, sym::OPEN, sym::CHAR, sym::CLOSE]);
                    self.copy(at..at + 1);
                    self.put(at, &[sym::CLOSE]);
                    at + 1
                }
                symbol => {
                    let gives_bool = (sym::LESS..=sym::NOT_EQUAL).contains(&symbol)
                        || matches!(symbol, sym::NOT | sym::AND_AND | sym::OR_OR | sym::QUESTION);
                    self.draft.has_retyped_operand |= gives_bool;
                    self.copy(at..at + 1);
                    at + 1
                }
            };
        }
    }

    /// Adds an expression, and says whether it has an operand whose type is not the same in C.
    fn is_retyped(&mut self, range: Range<usize>) -> bool {
        let outer = std::mem::take(&mut self.draft.has_retyped_operand);
        self.nested(|this| this.expression(range));
        std::mem::replace(&mut self.draft.has_retyped_operand, outer)
    }

    /// `sizeof` or the like, with its operand.
    fn question_about_type(&mut self, at: usize, end: usize) -> usize {
        let text = self.text;
        self.put(at, &[if text.is(at, sym::DECLTYPE) { sym::TYPEOF } else { text[at].symbol }]);
        let is_path = text.starts_path(at + 1);
        let after = if is_path { self.resolve(at + 1, end, Wanted::Any).end } else { text.past(at + 1) }.min(end);
        if self.is_retyped(at + 1..after) {
            self.refuse("it asks about a type that C would work out otherwise");
        }
        after
    }

    /// In C, `'a'` is an `int`.
    fn is_one_char(&self, at: usize) -> bool {
        match self.names.get(self.text[at].symbol).as_bytes() {
            [b'\'', _, b'\''] | [b'\'', b'\\', _, b'\''] => true,
            [b'\'', b'\\', b'x', digits @ .., b'\''] => digits.iter().all(u8::is_ascii_hexdigit),
            [b'\'', b'\\', digits @ .., b'\''] => digits.len() <= 3 && digits.iter().all(u8::is_ascii_digit),
            _ => false,
        }
    }

    fn operand(&mut self, at: usize, end: usize) -> usize {
        let resolved = self.resolve(at, end, Wanted::Any);
        match resolved.entity {
            Some(Entity::Value { name, is_enumerator }) => {
                self.draft.has_retyped_operand |= is_enumerator;
                self.put(at, &[name]);
            }
            Some(Entity::Tag { .. } | Entity::Typedef { .. }) => {
                return self.type_or_cast(at, resolved.end, |this| _ = this.type_name(at, resolved.end));
            }
            None if resolved.end == at + 1 => self.unknown_name(at),
            _ => self.refuse("its value needs more of C++ than its spelling"),
        }
        resolved.end
    }

    /// A type that ends at `end`, or the cast `T(x)` or `T{x}` that starts with it.
    fn type_or_cast(&mut self, start: usize, end: usize, add_type: impl FnOnce(&mut Self)) -> usize {
        let text = self.text;
        if text.is(end, sym::OPEN_BRACE) || (text.is(end, sym::OPEN) && !text.is(end + 1, sym::STAR)) {
            return self.cast(start, end, add_type);
        }
        add_type(self);
        end
    }

    fn named_cast(&mut self, start: usize, end: usize) -> usize {
        let operand = self.text.past_angles(start + 1, end);
        if !self.text.is(start + 1, sym::LESS) || operand >= end || !self.text.is(operand, sym::OPEN) {
            self.refuse(NEEDS_CPP);
            return end;
        }
        self.cast(start, operand, |this| this.nested(|this| _ = this.declaration(start + 2..operand - 1, Place::Type)))
    }

    /// `((T)(x))`, where `x` is in the brackets at `operand`.
    fn cast(&mut self, start: usize, operand: usize, add_type: impl FnOnce(&mut Self)) -> usize {
        let was_retyped = self.draft.has_retyped_operand;
        self.put(start, &[sym::OPEN, sym::OPEN]);
        add_type(self);
        self.put(operand, &[sym::CLOSE]);
        self.value_in(operand);
        self.put(self.text.past(operand) - 1, &[sym::CLOSE]);
        self.draft.has_retyped_operand = was_retyped;
        self.text.past(operand)
    }

    /// What the brackets at `at` hold, in parentheses. Empty ones hold zero.
    pub(super) fn value_in(&mut self, at: usize) {
        let inside = self.text.inside(at);
        self.put(at, if inside.is_empty() { &[sym::OPEN, sym::ZERO] } else { &[sym::OPEN] });
        self.nested(|this| this.expression(inside.clone()));
        self.put(inside.end, &[sym::CLOSE]);
    }
}

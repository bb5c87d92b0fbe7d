//! The grammar of `case` patterns.

use super::{Checked, Checker};
use crate::syntax::token::Kind;

impl Checker<'_> {
    pub(super) fn patterns(&mut self) -> Checked {
        let first = self.at;
        self.pattern_item()?;
        if self.kind_at(first) == Kind::Star && self.kind != Kind::Comma {
            return Err(self.expected("`,`"));
        }
        while self.eat(Kind::Comma) && !matches!(self.kind, Kind::Colon | Kind::If | Kind::Rpar) {
            self.pattern_item()?;
        }
        Ok(())
    }

    fn pattern_item(&mut self) -> Checked {
        if self.eat(Kind::Star) { self.capture() } else { self.pattern() }
    }

    fn capture(&mut self) -> Checked {
        if self.is_at_word("_") { self.name().map(drop) } else { self.name().map(|name| self.bind(name)) }
    }

    /// A capture where `_` would make no sense.
    fn named_capture(&mut self) -> Checked {
        if self.is_at_word("_") { Err(self.expected("a name to bind")) } else { self.capture() }
    }

    fn pattern(&mut self) -> Checked {
        // A sequence, alternatives and `as` are three levels.
        self.level += 3;
        self.reach(1)?;
        self.closed_pattern()?;
        while self.eat(Kind::Vbar) {
            self.closed_pattern()?;
        }
        self.level -= 3;
        if self.eat(Kind::As) { self.named_capture() } else { Ok(()) }
    }

    fn closed_pattern(&mut self) -> Checked {
        match self.kind {
            Kind::Name if !matches!(self.next_kind(), Kind::Dot | Kind::Lpar) => self.capture(),
            Kind::Name => {
                self.constant_pattern()?;
                if self.kind == Kind::Lpar { self.class_pattern() } else { Ok(()) }
            }
            Kind::Lpar => {
                self.advance();
                if self.kind != Kind::Rpar {
                    self.patterns()?;
                }
                self.expect(Kind::Rpar, "`,` or `)`")
            }
            Kind::Lsqb => self.pattern_list(Kind::Rsqb, Self::pattern_item),
            Kind::Lbrace => self.pattern_list(Kind::Rbrace, Self::mapping_entry),
            _ => self.constant_pattern(),
        }
    }

    fn pattern_list(&mut self, closer: Kind, item: impl FnMut(&mut Self) -> Checked) -> Checked {
        self.advance();
        if self.kind != closer {
            self.items(closer, item)?;
        }
        self.expect(closer, "`,` or a closing bracket")
    }

    fn class_pattern(&mut self) -> Checked {
        let mut has_keyword = false;
        self.pattern_list(Kind::Rpar, |checker| {
            has_keyword |= checker.next_kind() == Kind::Equal;
            if has_keyword {
                checker.name()?;
                checker.expect(Kind::Equal, "`=`")?;
            }
            checker.pattern()
        })
    }

    fn mapping_entry(&mut self) -> Checked {
        if self.eat(Kind::DoubleStar) {
            self.named_capture()?;
            self.eat(Kind::Comma);
            return if self.kind == Kind::Rbrace { Ok(()) } else { Err(self.expected("`}`")) };
        }
        if self.kind == Kind::Name && self.next_kind() != Kind::Dot {
            return Err(self.expected("a literal or a dotted name"));
        }
        self.constant_pattern()?;
        self.expect(Kind::Colon, "`:`")?;
        self.pattern()
    }

    fn constant_pattern(&mut self) -> Checked {
        match self.kind {
            Kind::Name => {
                let first = self.dotted_name()?;
                self.reach((self.at - first).div_ceil(2) as u32)
            }
            Kind::Str | Kind::Bytes => self.strings().map(drop),
            Kind::None | Kind::True | Kind::False => {
                self.advance();
                Ok(())
            }
            _ => {
                self.eat(Kind::Minus);
                if !self.eat(Kind::Int) && !self.eat(Kind::Float) {
                    return self.expect(Kind::Imaginary, "a pattern");
                }
                if self.eat(Kind::Plus) || self.eat(Kind::Minus) {
                    self.expect(Kind::Imaginary, "an imaginary number")?;
                }
                Ok(())
            }
        }
    }
}

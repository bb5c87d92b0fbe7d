//! The grammar of `def` and `class`.

use super::{Checked, Checker};
use crate::syntax::token::{Kind, Token};

impl Checker<'_> {
    /// `@decorator` lines, and the definition below them.
    pub(super) fn decorated(&mut self) -> Checked {
        while self.eat(Kind::At) {
            self.named()?;
            self.expect(Kind::Newline, "the end of the decorator")?;
        }
        if self.kind == Kind::Class {
            return self.class();
        }
        self.eat(Kind::Async);
        if self.kind == Kind::Def { self.function() } else { Err(self.expected("`def` or `class`")) }
    }

    /// `Name`, or `Name[T, *Ts]`
    pub(super) fn definition_name(&mut self) -> Checked {
        self.name().map(|name| self.bind(name))?;
        if self.eat(Kind::Lsqb) {
            self.items(Kind::Rsqb, Self::type_parameter)?;
            self.expect(Kind::Rsqb, "`,` or `]`")?;
        }
        Ok(())
    }

    /// `def name(parameters) [-> result]: ...`
    pub(super) fn function(&mut self) -> Checked {
        self.clause(|this| {
            this.definition_name()?;
            this.expect(Kind::Lpar, "`(`")?;
            this.parameters(Kind::Rpar)?;
            this.expression_after(Kind::Rarrow)
        })
    }

    /// `class Name[(bases)]: ...`
    pub(super) fn class(&mut self) -> Checked {
        self.clause(|this| {
            this.definition_name()?;
            if this.kind == Kind::Lpar { this.arguments().map(drop) } else { Ok(()) }
        })
    }

    /// Reads parameters and the `closer` after them, and returns the depth of the deepest default.
    pub(super) fn parameters(&mut self, closer: Kind) -> Checked<u32> {
        let first_name = self.names.len();
        let (mut has_default, mut has_slash, mut has_star, mut has_double_star) = (false, false, false, false);
        let mut deepest = 0;
        while self.kind != closer {
            let (first, marker) = (self.at, self.kind);
            if has_double_star {
                return Err(self.error_from(first, "nothing can follow a `**` parameter"));
            }
            if marker == Kind::Slash {
                if has_slash || has_star || self.names.len() == first_name {
                    return Err(self.error_from(first, "`/` must come once, after a parameter and before `*`"));
                }
                has_slash = true;
                self.advance();
            } else if self.eat(Kind::Star) {
                if std::mem::replace(&mut has_star, true) {
                    return Err(self.error_from(first, "`*` can come only once among parameters"));
                }
                if self.kind == Kind::Name {
                    self.parameter_name(closer, marker)?;
                } else if self.kind != Kind::Comma || self.next_kind() != Kind::Name {
                    return Err(self.error_from(first, "a named parameter must follow a bare `*`"));
                }
            } else {
                has_double_star = self.eat(Kind::DoubleStar);
                self.parameter_name(closer, marker)?;
                if !has_double_star && self.eat(Kind::Equal) {
                    deepest = deepest.max(self.expression()?.depth);
                    has_default = true;
                } else if has_default && !has_star && !has_double_star {
                    return Err(self.error_from(first, "a parameter without a default follows one with a default"));
                }
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.close(closer, if closer == Kind::Rpar { "`,` or `)`" } else { "`,` or `:`" })?;
        self.distinct_names(first_name, "parameter").map(|()| deepest)
    }

    fn parameter_name(&mut self, closer: Kind, marker: Kind) -> Checked {
        let name = self.name()?;
        self.names.push(self.tokens[name]);
        if closer == Kind::Rpar && self.eat(Kind::Colon) { self.type_after(marker) } else { Ok(()) }
    }

    /// An annotation or a default, which may be starred if its parameter is.
    fn type_after(&mut self, marker: Kind) -> Checked {
        if marker == Kind::Star { self.starred_or_expression() } else { self.expression() }.map(drop)
    }

    /// One with a default is rewritten as [`crate::syntax::newer`] describes.
    fn type_parameter(&mut self) -> Checked {
        let (first, marker) = (self.at, self.kind);
        let has_stars = self.eat(Kind::Star) || self.eat(Kind::DoubleStar);
        let name = self.name()?;
        if !has_stars && self.eat(Kind::Colon) {
            self.expression()?;
        }
        if self.kind == Kind::Equal {
            self.read_as(Kind::Comma);
            self.advance();
            self.type_after(marker)?;
            self.tokens[name + 1].kind = Kind::TypeParameterStart;
            self.tokens[self.at - 1].inserts |= Token::BRACKET_AFTER;
            if has_stars {
                self.tokens[first].kind = Kind::Hidden;
                self.tokens[name].start = self.tokens[first].start;
            }
        }
        Ok(())
    }
}

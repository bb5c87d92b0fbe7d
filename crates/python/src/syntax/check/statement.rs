//! The grammar of compound statements. Each returns whether the next statement may be reached.

use super::{Checked, Checker};
use crate::syntax::token::{Kind, Token};

impl Checker<'_> {
    pub(super) fn module(&mut self) -> Checked {
        let docstring = self.docstring_at(0);
        while self.kind != Kind::End {
            self.statement()?;
        }
        self.hide_docstring(docstring);
        Ok(())
    }

    fn statement(&mut self) -> Checked<bool> {
        match self.kind {
            Kind::If => self.if_statement(),
            Kind::While => self.while_statement(),
            Kind::For => self.for_statement(),
            Kind::Try => self.try_statement(),
            Kind::With => self.with_statement(),
            Kind::Def => self.function(),
            Kind::Class => self.class(),
            Kind::At => self.decorated(),
            Kind::Async => {
                self.advance();
                match self.kind {
                    Kind::Def | Kind::For | Kind::With => self.statement(),
                    _ => Err(self.expected("`def`, `for` or `with`")),
                }
            }
            Kind::Name if self.is_at_word("match") && self.line_ends_with_colon() => self.match_statement(),
            _ => self.simple_statements(),
        }
    }

    /// No simple statement does, so this tells `match` the keyword from `match` the name.
    fn line_ends_with_colon(&self) -> bool {
        let mut line = self.tokens[self.at..].iter().take_while(|token| token.kind != Kind::Newline);
        line.by_ref().last().is_some_and(|token| token.kind == Kind::Colon)
    }

    /// A colon and the statements after it.
    pub(super) fn block(&mut self) -> Checked<bool> {
        self.expect(Kind::Colon, "`:`")?;
        self.level += 1;
        self.reach(1)?;
        let mut goes_on = true;
        if self.eat(Kind::Newline) {
            self.expect(Kind::Indent, "an indented block")?;
            while !self.eat(Kind::Dedent) {
                goes_on &= self.statement()?;
            }
        } else {
            goes_on = self.simple_statements()?;
        }
        self.level -= 1;
        Ok(goes_on)
    }

    /// The block after `keyword`, if that comes next.
    fn optional_block(&mut self, keyword: Kind) -> Checked<bool> {
        if self.eat(keyword) { self.block() } else { Ok(true) }
    }

    fn if_statement(&mut self) -> Checked<bool> {
        let level = self.level;
        let mut goes_on = false;
        loop {
            self.advance();
            self.named()?;
            goes_on |= self.block()?;
            if self.kind != Kind::Elif {
                break;
            }
            self.level += 1;
        }
        goes_on |= self.optional_block(Kind::Else)?;
        self.level = level;
        Ok(goes_on)
    }

    fn loop_body(&mut self, is_endless: bool) -> Checked<bool> {
        let outer_breaks = std::mem::take(&mut self.loop_breaks);
        self.block()?;
        let breaks = std::mem::replace(&mut self.loop_breaks, outer_breaks);
        Ok((self.optional_block(Kind::Else)? && !is_endless) || breaks)
    }

    fn while_statement(&mut self) -> Checked<bool> {
        self.advance();
        let is_endless =
            self.next_kind() == Kind::Colon && matches!(self.tokens[self.at].text(self.text), "True" | "1");
        self.named()?;
        self.loop_body(is_endless)
    }

    fn for_statement(&mut self) -> Checked<bool> {
        self.advance();
        let first = self.at;
        self.loop_targets()?;
        self.bind_target(first..self.at, |store| store.is_conditional = true);
        self.expect(Kind::In, "`in`")?;
        self.expressions()?;
        self.loop_body(false)
    }

    fn try_statement(&mut self) -> Checked<bool> {
        self.advance();
        let mut goes_on = self.block()?;
        if self.kind == Kind::Except {
            let is_group = self.next_kind() == Kind::Star;
            let mut handler_goes_on = false;
            while self.kind == Kind::Except {
                handler_goes_on |= self.handler(is_group)?;
            }
            goes_on &= self.optional_block(Kind::Else)?;
            goes_on |= handler_goes_on;
        } else if self.kind != Kind::Finally {
            return Err(self.expected("`except` or `finally`"));
        }
        Ok(self.optional_block(Kind::Finally)? && goes_on)
    }

    fn handler(&mut self, is_group: bool) -> Checked<bool> {
        let keyword = self.at;
        self.advance();
        if self.eat(Kind::Star) != is_group {
            return Err(self.error_from(keyword, "one `try` cannot have both `except` and `except*`"));
        }
        if self.kind != Kind::Colon || is_group {
            let first = self.at;
            self.expression()?;
            if self.kind == Kind::Comma {
                while self.eat(Kind::Comma) && self.kind.starts_expression() {
                    self.expression()?;
                }
                if self.kind == Kind::As {
                    return Err(self.error_from(first, "several exception types need parentheses before `as`"));
                }
                self.tokens[first].inserts |= Token::PAREN_BEFORE;
                self.tokens[self.at - 1].inserts |= Token::PAREN_AFTER;
            } else if self.eat(Kind::As) {
                let name = self.name()?;
                self.bind(name);
            }
        }
        self.block()
    }

    /// Whether the parenthesis here holds `as` clauses, rather than starting an expression.
    fn is_at_parenthesised_items(&self) -> bool {
        let mut open = 0;
        let mut inside = self.tokens[self.at..].iter().take_while(|token| {
            open += token.kind.bracket_change();
            open > 0
        });
        self.kind == Kind::Lpar && inside.any(|token| token.kind == Kind::As)
    }

    fn with_statement(&mut self) -> Checked<bool> {
        self.advance();
        let has_parentheses = self.is_at_parenthesised_items() && self.eat(Kind::Lpar);
        loop {
            self.expression()?;
            if self.eat(Kind::As) {
                let first = self.at;
                let target = self.arithmetic()?;
                self.require_target(target, first)?;
                self.bind_target(first..self.at, |_| ());
            }
            if !self.eat(Kind::Comma) || self.kind == Kind::Rpar {
                break;
            }
        }
        if has_parentheses {
            self.close(Kind::Rpar, "`,` or `)`")?;
        }
        self.block()
    }

    fn match_statement(&mut self) -> Checked<bool> {
        self.advance_as(Kind::Match);
        self.sequence(Self::starred_or_named)?;
        self.expect(Kind::Colon, "`:`")?;
        self.expect(Kind::Newline, "the end of the line")?;
        self.expect(Kind::Indent, "an indented block")?;
        let (mut goes_on, mut is_exhaustive) = (false, false);
        while !self.eat(Kind::Dedent) {
            if !self.is_at_word("case") {
                return Err(self.expected("`case`"));
            }
            self.advance_as(Kind::Case);
            is_exhaustive |= self.kind == Kind::Name && self.next_kind() == Kind::Colon;
            self.patterns()?;
            if self.eat(Kind::If) {
                self.named()?;
            }
            goes_on |= self.block()?;
        }
        Ok(goes_on || !is_exhaustive)
    }
}

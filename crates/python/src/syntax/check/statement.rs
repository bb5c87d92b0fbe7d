//! The grammar of compound statements.

use super::{Block, Checked, Checker, Note};
use crate::Store;
use crate::syntax::token::{Kind, Token};

impl Checker<'_> {
    pub(super) fn statement(&mut self) -> Checked {
        match self.kind {
            Kind::If => self.if_statement(),
            Kind::While => self.while_statement(),
            Kind::For => self.for_statement(),
            Kind::Try => self.try_statement(),
            Kind::With => self.with_statement(),
            Kind::Def => self.function(),
            Kind::Class => self.class(),
            Kind::At => self.decorated(),
            Kind::Async => self.async_statement(),
            Kind::Name if self.is_at_word("match") && self.line_ends_with_colon() => self.match_statement(),
            _ => self.simple_statements(),
        }
    }

    fn async_statement(&mut self) -> Checked {
        self.advance();
        let is_known = matches!(self.kind, Kind::Def | Kind::For | Kind::With);
        if is_known { self.statement() } else { Err(self.expected("`def`, `for` or `with`")) }
    }

    /// No simple statement does, so this tells `match` the keyword from `match` the name.
    fn line_ends_with_colon(&self) -> bool {
        let mut line = self.tokens[self.at..].iter().take_while(|token| token.kind != Kind::Newline);
        line.by_ref().last().is_some_and(|token| token.kind == Kind::Colon)
    }

    /// A clause's keyword, its `header`, a colon, and what `body` reads.
    fn clause_with<T>(
        &mut self,
        header: impl FnOnce(&mut Self) -> Checked<T>,
        body: fn(&mut Self) -> Checked,
    ) -> Checked {
        let (kind, keyword) = (self.kind, self.at);
        self.advance();
        header(self)?;
        let (colon, outer) = (self.at, std::mem::take(&mut self.notes));
        self.expect(Kind::Colon, "`:`")?;
        body(self)?;
        let notes = std::mem::replace(&mut self.notes, outer);
        self.notes.push(Note::Block(Block { kind, keyword, colon, end: self.at, notes }));
        Ok(())
    }

    pub(super) fn clause<T>(&mut self, header: impl FnOnce(&mut Self) -> Checked<T>) -> Checked {
        self.clause_with(header, Self::suite)
    }

    /// An `else` or `finally` clause, if that comes next.
    fn optional_clause(&mut self, keyword: Kind) -> Checked {
        if self.kind == keyword { self.clause(|_| Ok(())) } else { Ok(()) }
    }

    fn suite(&mut self) -> Checked {
        self.level += 1;
        self.reach(1)?;
        if self.kind == Kind::Newline { self.indented(Self::statement) } else { self.simple_statements() }?;
        self.level -= 1;
        Ok(())
    }

    fn indented(&mut self, item: fn(&mut Self) -> Checked) -> Checked {
        self.expect(Kind::Newline, "the end of the line")?;
        self.expect(Kind::Indent, "an indented block")?;
        while !self.eat(Kind::Dedent) {
            item(self)?;
        }
        Ok(())
    }

    /// `if test: ... [elif test: ...]* [else: ...]`
    fn if_statement(&mut self) -> Checked {
        let level = self.level;
        self.clause(Self::named)?;
        while self.kind == Kind::Elif {
            self.level += 1;
            self.clause(Self::named)?;
        }
        self.optional_clause(Kind::Else).map(|()| self.level = level)
    }

    /// `while test: ... [else: ...]`
    fn while_statement(&mut self) -> Checked {
        self.clause(Self::named)?;
        self.optional_clause(Kind::Else)
    }

    /// `for targets in values: ... [else: ...]`
    fn for_statement(&mut self) -> Checked {
        self.clause(|this| {
            let first = this.at;
            this.loop_targets()?;
            this.notes.push(Note::Store(first..this.at, Store { is_conditional: true, ..Store::default() }));
            this.expect(Kind::In, "`in`")?;
            this.expressions()
        })?;
        self.optional_clause(Kind::Else)
    }

    /// `try: ... [except ...: ...]* [else: ...] [finally: ...]`
    fn try_statement(&mut self) -> Checked {
        self.optional_clause(Kind::Try)?;
        if !matches!(self.kind, Kind::Except | Kind::Finally) {
            return Err(self.expected("`except` or `finally`"));
        }
        let is_group = self.next_kind() == Kind::Star;
        while self.kind == Kind::Except {
            self.clause(|this| this.handled_types(is_group))?;
        }
        self.optional_clause(Kind::Else)?;
        self.optional_clause(Kind::Finally)
    }

    /// What follows `except`: `[*] [A [as name] | A, B]`
    fn handled_types(&mut self, is_group: bool) -> Checked {
        let keyword = self.at - 1;
        if self.eat(Kind::Star) != is_group {
            return Err(self.error_from(keyword, "one `try` cannot have both `except` and `except*`"));
        }
        if self.kind != Kind::Colon || is_group {
            let (first, node) = (self.at, self.expression()?);
            if self.kind == Kind::Comma {
                self.rest_of_sequence(node, Self::expression)?;
                if self.kind == Kind::As {
                    return Err(self.error_from(first, "several exception types need parentheses before `as`"));
                }
                self.tokens[first].inserts |= Token::PAREN_BEFORE;
                self.tokens[self.at - 1].inserts |= Token::PAREN_AFTER;
            } else if self.eat(Kind::As) {
                self.name().map(|name| self.bind(name))?;
            }
        }
        Ok(())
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

    /// `with a [as b], c: ...`, with or without parentheses around the items.
    fn with_statement(&mut self) -> Checked {
        self.clause(|this| {
            let has_parentheses = this.is_at_parenthesised_items() && this.eat(Kind::Lpar);
            this.items(Kind::Rpar, Self::with_item)?;
            if has_parentheses { this.close(Kind::Rpar, "`,` or `)`") } else { Ok(()) }
        })
    }

    fn with_item(&mut self) -> Checked {
        self.expression()?;
        if self.eat(Kind::As) {
            let (first, target) = (self.at, self.arithmetic()?);
            self.require_target(target, first)?;
            self.notes.push(Note::Store(first..self.at, Store::default()));
        }
        Ok(())
    }

    /// `match subject:`, and its cases.
    fn match_statement(&mut self) -> Checked {
        self.read_as(Kind::Match);
        self.clause_with(|this| this.sequence(Self::starred_or_named), |this| this.indented(Self::case))
    }

    /// `case patterns [if guard]: ...`
    fn case(&mut self) -> Checked {
        if !self.is_at_word("case") {
            return Err(self.expected("`case`"));
        }
        self.read_as(Kind::Case);
        self.clause(|this| {
            this.patterns()?;
            if this.eat(Kind::If) { this.named().map(drop) } else { Ok(()) }
        })
    }
}

//! The grammar of statements that fit on one line. Each returns whether the next statement may be reached.

use super::expression::Form;
use super::{Checked, Checker};
use crate::Deferred;
use crate::syntax::token::Kind;

impl Checker<'_> {
    pub(super) fn simple_statements(&mut self) -> Checked<bool> {
        let mut goes_on = self.simple_statement()?;
        while self.eat(Kind::Semi) && self.kind != Kind::Newline {
            goes_on &= self.simple_statement()?;
        }
        self.expect(Kind::Newline, "the end of the statement")?;
        Ok(goes_on)
    }

    fn simple_statement(&mut self) -> Checked<bool> {
        match self.kind {
            Kind::Pass => self.advance(),
            Kind::Break | Kind::Continue => {
                self.loop_breaks |= self.kind == Kind::Break;
                self.advance();
                return Ok(false);
            }
            Kind::Return => {
                let value = self.operand(|checker| checker.expressions().map(drop))?;
                if let Some(facts) = self.facts() {
                    facts.returns.push(value);
                }
                return Ok(false);
            }
            Kind::Raise => {
                let exception = self.operand(|checker| checker.expression().map(drop))?;
                if exception.is_some() && self.eat(Kind::From) {
                    self.expression()?;
                }
                if let Some(facts) = self.facts() {
                    facts.raises.push(exception);
                }
                return Ok(false);
            }
            Kind::Assert => {
                self.advance();
                let always_fails =
                    self.kind == Kind::False && matches!(self.next_kind(), Kind::Comma | Kind::Newline | Kind::Semi);
                self.expression()?;
                if self.eat(Kind::Comma) {
                    self.expression()?;
                }
                return Ok(!always_fails);
            }
            Kind::Del => {
                self.advance();
                let first = self.at;
                if self.expressions()?.form > Form::Unpacking {
                    return Err(self.error_from(first, "cannot delete this expression"));
                }
            }
            Kind::Global | Kind::Nonlocal => self.declared_names()?,
            Kind::Import => self.import()?,
            Kind::From => self.import_from()?,
            Kind::Name if self.next_kind() == Kind::Name && self.is_at_word("type") => self.type_alias()?,
            _ => self.assignment_or_expression()?,
        }
        Ok(true)
    }

    /// Reads a keyword and the expression after it, if there is one.
    fn operand(&mut self, read: impl Fn(&mut Self) -> Checked) -> Checked<Option<Deferred>> {
        self.advance();
        if !self.kind.starts_expression() {
            return Ok(None);
        }
        let first = self.at;
        read(self)?;
        Ok(Some(self.deferred_from(first)))
    }

    fn declared_names(&mut self) -> Checked {
        self.advance();
        loop {
            let name = self.name()?;
            let name = self.token_span(name);
            if let Some(facts) = self.facts() {
                facts.globals.push(name);
            }
            if !self.eat(Kind::Comma) {
                return Ok(());
            }
        }
    }

    /// Returns the index of the first part.
    pub(super) fn dotted_name(&mut self) -> Checked<usize> {
        let first = self.name()?;
        while self.eat(Kind::Dot) {
            self.name()?;
        }
        Ok(first)
    }

    fn bind_import(&mut self, name: usize) -> Checked {
        let bound = if self.eat(Kind::As) { self.name()? } else { name };
        self.bind(bound);
        Ok(())
    }

    fn import(&mut self) -> Checked {
        self.advance();
        loop {
            let name = self.dotted_name()?;
            self.bind_import(name)?;
            if !self.eat(Kind::Comma) {
                return Ok(());
            }
        }
    }

    fn import_from(&mut self) -> Checked {
        self.advance();
        let first = self.at;
        while self.eat(Kind::Dot) || self.eat(Kind::Ellipsis) {}
        if self.at == first || self.kind == Kind::Name {
            self.dotted_name()?;
        }
        self.expect(Kind::Import, "`import`")?;
        if self.eat(Kind::Star) {
            return Ok(());
        }
        let has_parentheses = self.eat(Kind::Lpar);
        loop {
            let name = self.name()?;
            self.bind_import(name)?;
            if !self.eat(Kind::Comma) || self.kind == Kind::Rpar {
                return if has_parentheses { self.expect(Kind::Rpar, "`,` or `)`") } else { Ok(()) };
            }
        }
    }

    fn type_alias(&mut self) -> Checked {
        self.advance_as(Kind::Type);
        let name = self.name()?;
        self.bind(name);
        self.type_parameters()?;
        self.expect(Kind::Equal, "`=`")?;
        self.expression().map(drop)
    }

    fn deferred_value(&mut self) -> Checked<Deferred> {
        let first = self.at;
        self.value()?;
        Ok(self.deferred_from(first))
    }

    fn assignment_or_expression(&mut self) -> Checked {
        let mut first = self.at;
        let mut node = self.value()?;
        let target = first..self.at;
        if self.kind == Kind::Equal {
            let mut other_targets = Vec::new();
            while self.kind == Kind::Equal {
                self.require_target(node, first)?;
                if first != target.start {
                    other_targets.push(first..self.at);
                }
                self.advance();
                first = self.at;
                node = self.value()?;
            }
            let value = Some(self.deferred_from(first));
            for target in [target].into_iter().chain(other_targets) {
                self.bind_target(target, |store| store.value = value);
            }
        } else if self.kind == Kind::Colon || self.kind.is_augmented_assignment() {
            if node.form != Form::Single {
                return Err(self.error_from(first, "this target must be one name, attribute or subscript"));
            }
            if self.eat(Kind::Colon) {
                let first = self.at;
                self.expression()?;
                let annotation = Some(self.deferred_from(first));
                let value = if self.eat(Kind::Equal) { Some(self.deferred_value()?) } else { None };
                self.bind_target(target, |store| (store.annotation, store.value) = (annotation, value));
            } else {
                self.advance();
                let value = Some(self.deferred_value()?);
                self.bind_target(target, |store| (store.is_augmented, store.value) = (true, value));
            }
        }
        Ok(())
    }
}

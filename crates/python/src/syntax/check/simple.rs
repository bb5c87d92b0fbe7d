//! The grammar of statements that fit on one line.

use super::expression::{Form, Node};
use super::{Checked, Checker, Note};
use crate::syntax::token::Kind;
use crate::{Deferred, Store};

impl Checker<'_> {
    /// `a; b; c`, and the end of the line.
    pub(super) fn simple_statements(&mut self) -> Checked {
        self.simple_statement()?;
        while self.eat(Kind::Semi) && self.kind != Kind::Newline {
            self.simple_statement()?;
        }
        self.expect(Kind::Newline, "the end of the statement")
    }

    fn simple_statement(&mut self) -> Checked {
        match self.kind {
            Kind::Pass => self.lone_keyword(None),
            Kind::Break => self.lone_keyword(Some(Note::Break)),
            Kind::Continue => self.lone_keyword(Some(Note::Stop)),
            Kind::Return => self.return_statement(),
            Kind::Raise => self.raise_statement(),
            Kind::Assert => self.assert_statement(),
            Kind::Del => self.del_statement(),
            Kind::Global | Kind::Nonlocal => self.global_statement(),
            Kind::Import => self.import(),
            Kind::From => self.import_from(),
            Kind::Name if self.next_kind() == Kind::Name && self.is_at_word("type") => self.type_alias(),
            _ => self.assignment_or_expression(),
        }
    }

    fn lone_keyword(&mut self, note: Option<Note>) -> Checked {
        self.advance();
        self.notes.extend(note);
        Ok(())
    }

    /// Reads a keyword and the expression after it, if there is one.
    fn operand<T>(&mut self, read: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<Option<Deferred>> {
        self.advance();
        if self.kind.starts_expression() { self.deferred(read) } else { Ok(None) }
    }

    /// `return [a, b]`
    fn return_statement(&mut self) -> Checked {
        self.operand(Self::expressions).map(|value| self.notes.push(Note::Return(value)))
    }

    /// `raise [exception [from cause]]`
    fn raise_statement(&mut self) -> Checked {
        let exception = self.operand(Self::expression)?;
        self.notes.push(Note::Raise(exception));
        if exception.is_some() { self.expression_after(Kind::From) } else { Ok(()) }
    }

    /// `assert test [, message]`
    fn assert_statement(&mut self) -> Checked {
        self.advance();
        if self.kind == Kind::False && matches!(self.next_kind(), Kind::Comma | Kind::Newline | Kind::Semi) {
            self.notes.push(Note::Stop);
        }
        self.expression()?;
        self.expression_after(Kind::Comma)
    }

    /// `del a, b.c`
    fn del_statement(&mut self) -> Checked {
        self.advance();
        let first = self.at;
        let is_target = self.expressions()?.form <= Form::Unpacking;
        if is_target { Ok(()) } else { Err(self.error_from(first, "cannot delete this expression")) }
    }

    /// `global a, b` or `nonlocal a, b`
    fn global_statement(&mut self) -> Checked {
        self.advance();
        self.items(Kind::End, |this| this.name().map(|name| this.notes.push(Note::Global(this.tokens[name].span()))))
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
        if self.eat(Kind::As) { self.name() } else { Ok(name) }.map(|bound| self.bind(bound))
    }

    /// `import a.b [as c], d`
    fn import(&mut self) -> Checked {
        self.advance();
        self.items(Kind::End, |this| this.dotted_name().and_then(|name| this.bind_import(name)))
    }

    /// `from .a import *`, or `from .a import (b [as c], d)` with or without the parentheses.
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
        self.items(Kind::Rpar, |this| this.name().and_then(|name| this.bind_import(name)))?;
        if has_parentheses { self.expect(Kind::Rpar, "`,` or `)`") } else { Ok(()) }
    }

    /// `type Name[T] = value`
    fn type_alias(&mut self) -> Checked {
        self.read_as(Kind::Type);
        self.advance();
        self.definition_name()?;
        self.expect(Kind::Equal, "`=`")?;
        self.expression().map(drop)
    }

    fn assignment_or_expression(&mut self) -> Checked {
        let (first, target) = (self.at, self.value()?);
        match self.kind {
            Kind::Equal => self.assignment(first, target),
            kind if kind != Kind::Colon && !kind.is_augmented_assignment() => Ok(()),
            _ if target.form == Form::Single => self.single_assignment(first),
            _ => Err(self.error_from(first, "this target must be one name, attribute or subscript")),
        }
    }

    /// The rest of `a = b = value`, after the first target.
    fn assignment(&mut self, first: usize, node: Node) -> Checked {
        self.require_target(node, first)?;
        let (mut target, mut earlier) = (first..self.at, Vec::new());
        loop {
            self.advance();
            let (first, node) = (self.at, self.value()?);
            if self.kind != Kind::Equal {
                let store = Store { value: Some(Deferred { span: self.span_from(first) }), ..Store::default() };
                self.notes.extend(earlier.into_iter().chain([target]).map(|target| Note::Store(target, store)));
                return Ok(());
            }
            self.require_target(node, first)?;
            earlier.push(std::mem::replace(&mut target, first..self.at));
        }
    }

    /// The rest of `a: T [= value]` or `a += value`, after the target.
    fn single_assignment(&mut self, first: usize) -> Checked {
        let (target, mut store) =
            (first..self.at, Store { is_augmented: self.kind != Kind::Colon, ..Store::default() });
        self.advance();
        if !store.is_augmented {
            store.annotation = self.deferred(Self::expression)?;
        }
        if store.is_augmented || self.eat(Kind::Equal) {
            store.value = self.deferred(Self::value)?;
        }
        self.notes.push(Note::Store(target, store));
        Ok(())
    }
}

//! `#if` and its kin.

use super::define::Meaning;
use super::search::BUILT_IN;
use super::{Fallible, Frame, Mode, Preprocessor};
use crate::lex::{Kind, Pos, Symbol, Token, sym};
use crate::{Dialect, codes, parse};

/// An `#if` whose `#endif` is still to come.
#[derive(Clone)]
pub(super) struct Group {
    pub(super) pos: Pos,
    taken: bool,
    had_else: bool,
    /// In a survey, the index of the branch at hand.
    branch: Option<usize>,
}

/// Progress in recognising a file that is wholly inside one `#ifndef`, and so need not be read twice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    Start,
    Open(Symbol),
    Closed(Symbol),
    Absent,
}

impl Frame {
    #[inline]
    pub(super) fn saw_content(&mut self) {
        if self.conditions.is_empty() {
            self.guard = Guard::Absent;
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn is_defined(&self, name: Symbol) -> bool {
        // A generic header declares its functions on the second pass, when this macro names it.
        let is_generic_switch =
            self.options.dialect == Dialect::Thnn && self.names.get(name).ends_with("_GENERIC_FILE");
        is_generic_switch || self.macros.meanings.get(name) != Meaning::Nothing
    }

    pub(super) fn open_group(&mut self, directive: Token) -> Fallible<()> {
        let branch = self.note_branch(directive, None);
        let taken = self.test(directive)?;
        self.note_outcome(branch, taken);
        self.frame().conditions.push(Group { pos: directive.pos, taken, had_else: false, branch });
        if taken { Ok(()) } else { self.skip_branches() }
    }

    /// Handles the directive that ends a branch which was read.
    pub(super) fn end_branch(&mut self, directive: Token) -> Fallible<()> {
        if self.frame().conditions.is_empty() {
            self.frame().lexer.rest_of_line();
            return self.report(
                codes::C_DIRECTIVE,
                format!("`#{}` has no `#if`", self.names.get(directive.symbol)),
                directive.pos,
            );
        }
        if self.resumes_after(directive)? { Ok(()) } else { self.skip_branches() }
    }

    /// Passes over text up to a branch that is taken, or the end of the group.
    fn skip_branches(&mut self) -> Fallible<()> {
        let mut depth = 0_usize;
        while self.frame().lexer.skip_to_directive().is_some() {
            let directive = self.lex(true)?;
            match directive.symbol {
                sym::IF | sym::IFDEF | sym::IFNDEF => depth += 1,
                sym::ENDIF if depth > 0 => depth -= 1,
                sym::ELIF | sym::ELIFDEF | sym::ELIFNDEF | sym::ELSE | sym::ENDIF
                    if depth == 0 && self.resumes_after(directive)? =>
                {
                    break;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the text after this `#elif`, `#else` or `#endif` of the innermost group is read.
    fn resumes_after(&mut self, directive: Token) -> Fallible<bool> {
        let frame = self.frame();
        let Some(mut group) = frame.conditions.pop() else { return Ok(true) };
        if frame.conditions.is_empty() {
            frame.guard = match (frame.guard, directive.symbol) {
                (Guard::Open(name), sym::ENDIF) => Guard::Closed(name),
                _ => Guard::Absent,
            };
        }
        group.branch = self.note_branch(directive, group.branch);
        if directive.symbol == sym::ENDIF {
            self.frame().lexer.rest_of_line();
            return Ok(true);
        }
        if group.had_else {
            self.report(
                codes::C_DIRECTIVE,
                format!("`#{}` comes after `#else`", self.names.get(directive.symbol)),
                directive.pos,
            )?;
        }
        group.had_else = directive.symbol == sym::ELSE;
        let taken = !group.taken && (group.had_else || self.test(directive)?);
        group.taken |= taken;
        self.note_outcome(group.branch, taken);
        self.frame().lexer.rest_of_line();
        self.frame().conditions.push(group);
        Ok(taken)
    }

    fn test(&mut self, directive: Token) -> Fallible<bool> {
        if matches!(directive.symbol, sym::IF | sym::ELIF) {
            return self.evaluate_condition(directive.pos);
        }
        let Some(name) = self.directive_name(directive)? else { return Ok(false) };
        self.refuse_uncertain(name, directive.pos)?;
        let frame = self.frame();
        if directive.symbol == sym::IFNDEF && frame.guard == Guard::Start {
            frame.guard = Guard::Open(name);
        } else {
            frame.saw_content();
        }
        Ok(self.is_defined(name) == matches!(directive.symbol, sym::IFDEF | sym::ELIFDEF))
    }

    fn evaluate_condition(&mut self, pos: Pos) -> Fallible<bool> {
        let written = self.directive_tokens()?;
        for token in &written {
            if self.is_defined(token.symbol) {
                self.refuse_uncertain(token.symbol, token.pos)?;
            }
        }
        let outer = std::mem::replace(&mut self.mode, Mode::Condition);
        let mut tokens = self.expand_all(&written, pos)?;
        self.mode = outer;
        if let Some(call) = tokens.windows(2).find(|pair| pair[0].kind == Kind::Name && pair[1].is(sym::OPEN)) {
            let message = format!("the function-like macro `{}` is not defined", self.names.get(call[0].symbol));
            return self.report(codes::C_MACRO, message, call[0].pos).map(|()| false);
        }
        for name in tokens.iter_mut().filter(|token| token.kind == Kind::Name) {
            self.refuse_uncertain(name.symbol, name.pos)?;
            *name = truth(self.keywords.for_parser(name.symbol) == sym::TRUE, name.pos);
        }
        tokens.push(Token::end(written.last().map_or(pos, |last| last.pos)));
        match parse::condition(&tokens, &self.names, &self.arithmetic) {
            Ok(holds) => Ok(holds),
            Err(error) => self.keep(self.place(error.diagnostic(&self.names), error.pos())).map(|()| false),
        }
    }

    pub(super) fn defined_operator(&mut self, operator: Token) -> Fallible<Token> {
        let mut name = self.next_raw()?;
        let parenthesised = name.is(sym::OPEN);
        if parenthesised {
            name = self.next_raw()?;
        }
        if name.kind != Kind::Name || (parenthesised && !self.next_raw()?.is(sym::CLOSE)) {
            return Err(self.error(codes::C_DIRECTIVE, "`defined` needs one name", operator.pos));
        }
        self.refuse_uncertain(name.symbol, name.pos)?;
        Ok(truth(self.is_defined(name.symbol), operator.pos))
    }

    /// Fails if a condition tests a macro that the real compiler may have otherwise.
    fn refuse_uncertain(&self, symbol: Symbol, pos: Pos) -> Fallible<()> {
        let options = self.options;
        for uncertain in &options.uncertain {
            let name = self.names.get(symbol);
            let is_given =
                || options.define.iter().chain(&options.undefine).any(|given| given.split('=').next() == Some(name));
            if uncertain.prefixes.iter().any(|prefix| name.starts_with(prefix))
                && (uncertain.overrides_defaults || !self.is_defined(symbol))
                && !is_given()
                && !self.files.file_of(pos).source.path().starts_with(BUILT_IN)
            {
                let message =
                    format!("this tests `{name}`, and it is not known what `{}` makes of that", uncertain.flag);
                return Err(self
                    .error(codes::C_OPTION, message, pos)
                    .help(format!("say so with `-D{name}` or `-U{name}`")));
            }
        }
        Ok(())
    }
}

pub(super) fn truth(holds: bool, pos: Pos) -> Token {
    Token::new(Kind::Number, if holds { sym::ONE } else { sym::ZERO }, pos)
}

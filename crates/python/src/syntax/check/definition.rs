//! The grammar of `def` and `class`.

use std::ops::Range;

use super::{Checked, Checker, Gathering, Outlined};
use crate::syntax::span;
use crate::syntax::token::{Kind, Token};
use crate::{Body, Docstring};

impl Checker<'_> {
    pub(super) fn decorated(&mut self) -> Checked<bool> {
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

    /// Reads the keyword, the name and any type parameters, and returns the name's index.
    fn definition_name(&mut self) -> Checked<usize> {
        self.advance();
        let name = self.name()?;
        self.bind(name);
        self.type_parameters()?;
        Ok(name)
    }

    pub(super) fn function(&mut self) -> Checked<bool> {
        let name = self.definition_name()?;
        self.expect(Kind::Lpar, "`(`")?;
        let first_parameter = (self.kind == Kind::Name).then(|| self.tokens[self.at].text(self.text));
        self.parameters(Kind::Rpar)?;
        if self.eat(Kind::Rarrow) {
            self.expression()?;
        }

        let colon = self.at;
        let was_outlining = std::mem::replace(&mut self.is_outlining, self.outlines_nested);
        let gathering = Gathering { body: Body::default(), first_parameter, level: self.level + 1 };
        let outer = std::mem::replace(&mut self.gathering, was_outlining.then_some(gathering));
        let falls_through = self.block()?;
        self.is_outlining = was_outlining;
        if let Some(gathering) = std::mem::replace(&mut self.gathering, outer) {
            self.outline(name, colon, Body { falls_through, ..gathering.body });
        }
        Ok(true)
    }

    fn outline(&mut self, name: usize, colon: usize, mut body: Body) {
        let first = self.first_of_block(colon);
        let docstring = self.docstring_at(first);
        let is_layout = |token: &&Token| matches!(token.kind, Kind::Newline | Kind::Dedent | Kind::Semi);
        let last = self.tokens[first..self.at].iter().rfind(|token| !is_layout(token));
        let after_docstring = &self.tokens[docstring.as_ref().map_or(first, |tokens| tokens.end)..self.at];
        body.is_empty =
            after_docstring.iter().all(|token| is_layout(&token) || matches!(token.kind, Kind::Pass | Kind::Ellipsis));
        body.shrink_to_fit();
        self.findings.functions.push(Outlined {
            body_tokens: colon + 1..self.at,
            body_span: span(self.tokens[first].start, last.map_or(self.tokens[first].end, |last| last.end)),
            header_end: self.tokens[colon].end,
            name: self.token_span(name),
            docstring: docstring.map(|tokens| Docstring {
                span: span(self.tokens[tokens.start].start, self.tokens[tokens.end - 1].end),
            }),
            body,
        });
    }

    pub(super) fn class(&mut self) -> Checked<bool> {
        let name = self.definition_name()?;
        if self.kind == Kind::Lpar {
            self.arguments()?;
        }
        let colon = self.at;
        if self.is_outlining {
            self.findings.classes.push((self.token_span(name), self.tokens[colon].end));
        }
        let outer = self.gathering.take();
        self.block()?;
        self.gathering = outer;
        self.hide_docstring(self.docstring_at(self.first_of_block(colon)));
        Ok(true)
    }

    fn first_of_block(&self, colon: usize) -> usize {
        if self.kind_at(colon + 1) == Kind::Newline { colon + 3 } else { colon + 1 }
    }

    /// The tokens of the statement that starts at `first`, if it is a string alone.
    pub(super) fn docstring_at(&self, first: usize) -> Option<Range<usize>> {
        let run_of = |kind, from: usize| self.tokens[from..].iter().take_while(|token| token.kind == kind).count();
        let parentheses = run_of(Kind::Lpar, first);
        let start = first + parentheses;
        let end = start + run_of(Kind::Str, start);
        let is_alone = run_of(Kind::Rpar, end) == parentheses
            && matches!(self.kind_at(end + parentheses), Kind::Newline | Kind::Semi);
        (end > start && is_alone).then_some(start..end)
    }

    pub(super) fn hide_docstring(&mut self, docstring: Option<Range<usize>>) {
        for token in &mut self.tokens[docstring.unwrap_or_default()] {
            token.kind = Kind::DocString;
        }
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
        self.distinct_names(first_name, "parameter")?;
        Ok(deepest)
    }

    fn parameter_name(&mut self, closer: Kind, marker: Kind) -> Checked {
        let name = self.name()?;
        self.names.push(self.tokens[name]);
        if closer == Kind::Rpar && self.eat(Kind::Colon) {
            if marker == Kind::Star {
                self.starred_or_expression()?
            } else {
                self.expression()?
            };
        }
        Ok(())
    }

    pub(super) fn type_parameters(&mut self) -> Checked {
        if self.eat(Kind::Lsqb) {
            self.type_parameter()?;
            while self.eat(Kind::Comma) && self.kind != Kind::Rsqb {
                self.type_parameter()?;
            }
            self.expect(Kind::Rsqb, "`,` or `]`")?;
        }
        Ok(())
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
            self.advance_as(Kind::Comma);
            if marker == Kind::Star {
                self.starred_or_expression()?
            } else {
                self.expression()?
            };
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

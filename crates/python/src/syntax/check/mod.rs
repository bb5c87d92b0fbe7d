//! One pass over the tokens, before any tree is built.
//!
//! It follows Python's grammar, so that it can refuse a syntax error in a function body that the parser will not
//! be shown, and nesting that would overflow the stack. On the way it tells soft keywords from names, marks newer
//! syntax for [`super::feed`], and notes the facts about each function body.

mod brackets;
mod definition;
mod expression;
mod pattern;
mod simple;
mod statement;

use lockstep_core::Span;

use super::token::{Kind, Token};
use super::{Detail, MAX_NESTING, Rank, SyntaxError, span};
use crate::{Body, Deferred, Docstring, Store};

type Checked<T = ()> = Result<T, Box<SyntaxError>>;

/// What is known of a function.
pub(crate) struct Outlined {
    /// The tokens after the header's colon.
    pub(super) body_tokens: std::ops::Range<usize>,
    /// From the first statement to the last.
    pub(super) body_span: Span,
    pub(crate) header_end: u32,
    pub(crate) name: Span,
    pub(crate) docstring: Option<Docstring>,
    pub(crate) body: Body,
}

/// What the pass found.
#[derive(Default)]
pub(crate) struct Findings {
    /// An upper bound on the depth of the tree.
    pub(super) depth: u32,
    /// In source order. Those inside functions are there only with [`Detail::Names`], as are classes.
    pub(crate) functions: Vec<Outlined>,
    /// The name and the header's end of each class, in source order.
    pub(crate) classes: Vec<(Span, u32)>,
}

pub(super) fn check_module(text: &str, tokens: &mut [Token], detail: Detail) -> Result<Findings, SyntaxError> {
    let mut checker = Checker::new(text, tokens);
    checker.outlines_nested = detail == Detail::Names;
    checker.module().map_err(|error| *error)?;
    if checker.outlines_nested {
        checker.findings.functions.sort_by_key(|function| function.name.start);
    }
    Ok(checker.findings)
}

/// Returns an upper bound on the depth of the tree.
pub(super) fn check_expression(text: &str, tokens: &mut [Token]) -> Result<u32, SyntaxError> {
    let mut checker = Checker::new(text, tokens);
    checker.value().and_then(|_| checker.expect(Kind::End, "the end of the expression")).map_err(|error| *error)?;
    Ok(checker.findings.depth)
}

/// The function whose facts are being gathered.
struct Gathering<'a> {
    body: Body,
    first_parameter: Option<&'a str>,
    /// [`Checker::level`] of its own statements.
    level: u32,
}

struct Checker<'a> {
    text: &'a str,
    /// Ends with [`Kind::End`], which is never passed.
    tokens: &'a mut [Token],
    at: usize,
    /// The kind of `tokens[at]`.
    kind: Kind,
    /// The depth of the present statement in the tree, where each `elif` is a level.
    level: u32,
    open_lambdas: usize,
    /// The tokens of the expression that was read last, after which a comma may be missing.
    last_operand: std::ops::Range<usize>,
    /// Whether definitions met here go into the findings.
    is_outlining: bool,
    outlines_nested: bool,
    /// Whether the innermost loop has a `break`.
    loop_breaks: bool,
    gathering: Option<Gathering<'a>>,
    /// The parameters or keywords of the lists being read, to find repeats.
    names: Vec<Token>,
    findings: Findings,
}

impl<'a> Checker<'a> {
    fn new(text: &'a str, tokens: &'a mut [Token]) -> Self {
        Self {
            text,
            kind: tokens[0].kind,
            tokens,
            at: 0,
            level: 0,
            open_lambdas: 0,
            last_operand: 0..0,
            is_outlining: true,
            outlines_nested: false,
            loop_breaks: false,
            gathering: None,
            names: Vec::new(),
            findings: Findings::default(),
        }
    }

    fn advance(&mut self) {
        self.at += 1;
        self.kind = self.kind_at(self.at);
    }

    fn kind_at(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    fn next_kind(&self) -> Kind {
        self.kind_at(self.at + 1)
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.kind == kind;
        if is_there {
            self.advance();
        }
        is_there
    }

    fn expect(&mut self, kind: Kind, description: &str) -> Checked {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(description)) }
    }

    /// Reads the bracket that ends a list of expressions.
    fn close(&mut self, bracket: Kind, description: &str) -> Checked {
        if self.eat(bracket) {
            return Ok(());
        }
        let operand = &self.last_operand;
        let may_be_prefix = operand.len() == 1 && self.kind_at(operand.start) == Kind::Name && self.kind == Kind::Str;
        if operand.end == self.at && self.kind.starts_expression() && !may_be_prefix {
            return Err(self.error_from(operand.start, &format!("expected {description} after this")));
        }
        Err(self.expected(description))
    }

    /// Reads a name, and returns its token's index.
    fn name(&mut self) -> Checked<usize> {
        self.expect(Kind::Name, "a name")?;
        Ok(self.at - 1)
    }

    fn is_at_word(&self, word: &str) -> bool {
        self.kind == Kind::Name && self.tokens[self.at].text(self.text) == word
    }

    /// Reads the present token as a `kind`.
    fn advance_as(&mut self, kind: Kind) {
        self.tokens[self.at].kind = kind;
        self.advance();
    }

    fn token_span(&self, index: usize) -> Span {
        span(self.tokens[index].start, self.tokens[index].end)
    }

    /// From token `first` to the last token read.
    fn span_from(&self, first: usize) -> Span {
        span(self.tokens[first].start, self.tokens[first.max(self.at.saturating_sub(1))].end)
    }

    fn deferred_from(&self, first: usize) -> Deferred {
        Deferred { span: self.span_from(first) }
    }

    #[cold]
    fn expected(&self, description: &str) -> Box<SyntaxError> {
        let token = self.tokens[self.at];
        let found = match self.kind {
            Kind::Indent => return Box::new(self.error_from(self.at, "unexpected indentation").ranked(Rank::Decisive)),
            Kind::End | Kind::Dedent if token.start as usize == self.text.len() => "the end of the file".to_owned(),
            Kind::End => "the end of the text".to_owned(),
            Kind::Dedent => "the end of the block".to_owned(),
            Kind::Newline => "the end of the line".to_owned(),
            Kind::FieldEnd => "the end of the field".to_owned(),
            Kind::Int | Kind::Float | Kind::Imaginary => "a number".to_owned(),
            kind if kind.starts_string() => "a string".to_owned(),
            _ => format!("`{}`", token.text(self.text)),
        };
        let end = if self.kind == Kind::Newline { token.start } else { token.end };
        Box::new(SyntaxError::new(token.start as usize..end as usize, format!("expected {description}, found {found}")))
    }

    #[cold]
    fn error_from(&self, first: usize, message: &str) -> Box<SyntaxError> {
        Box::new(SyntaxError::new(self.span_from(first).range(), message))
    }

    /// Records that the tree reaches `depth` levels below the present statement.
    fn reach(&mut self, depth: u32) -> Checked {
        let depth = self.level + depth;
        if depth > self.findings.depth {
            if depth > MAX_NESTING {
                let message = format!("operators, calls and `elif`s nest more than {MAX_NESTING} deep");
                return Err(Box::new(self.error_from(self.at - 1, &message).over_limit()));
            }
            self.findings.depth = depth;
        }
        Ok(())
    }

    /// Refuses a repeat among `self.names[first..]`, and removes them.
    fn distinct_names(&mut self, first: usize, what: &str) -> Checked {
        let text = self.text;
        let names = &mut self.names[first..];
        if names.len() > 1 {
            names.sort_by_key(|name| (name.end - name.start, name.text(text)));
            if let Some(&[_, repeat]) = names.windows(2).find(|pair| pair[0].text(text) == pair[1].text(text)) {
                let message = format!("the {what} `{}` is repeated", repeat.text(text));
                return Err(Box::new(SyntaxError::new(repeat.start as usize..repeat.end as usize, message)));
            }
        }
        self.names.truncate(first);
        Ok(())
    }

    fn facts(&mut self) -> Option<&mut Body> {
        self.gathering.as_mut().map(|gathering| &mut gathering.body)
    }

    /// A store to the name at `index`, of a value that is not known.
    fn store(&self, index: usize) -> Store {
        let is_conditional = self.gathering.as_ref().is_some_and(|gathering| self.level > gathering.level);
        Store { name: self.token_span(index), annotation: None, value: None, is_augmented: false, is_conditional }
    }

    fn bind(&mut self, index: usize) {
        let store = self.store(index);
        if let Some(facts) = self.facts() {
            facts.locals.push(store);
        }
    }

    /// Notes the names and attributes in the valid target that `tokens` spell. `fill` is for one that stands alone.
    fn bind_target(&mut self, tokens: std::ops::Range<usize>, fill: impl Fn(&mut Store)) {
        let Some(first_parameter) = self.gathering.as_ref().map(|gathering| gathering.first_parameter) else { return };
        // Brackets of a subscript or a call, whose contents are not targets.
        let mut open_trailers = 0;
        let mut starts_item = true;
        for index in tokens.clone() {
            let kind = self.tokens[index].kind;
            if open_trailers > 0 || !starts_item {
                open_trailers = (open_trailers + kind.bracket_change()).max(0);
            } else if kind == Kind::Name {
                let is_attribute =
                    self.kind_at(index + 1) == Kind::Dot && first_parameter == Some(self.tokens[index].text(self.text));
                let last = if is_attribute { index + 2 } else { index };
                if last + 1 == tokens.end || matches!(self.kind_at(last + 1), Kind::Comma | Kind::Rpar | Kind::Rsqb) {
                    let mut store = self.store(last);
                    if (index..last + 1) == tokens {
                        fill(&mut store);
                    }
                    if let Some(facts) = self.facts() {
                        if is_attribute { &mut facts.attributes } else { &mut facts.locals }.push(store);
                    }
                }
            }
            starts_item = open_trailers == 0 && matches!(kind, Kind::Comma | Kind::Star | Kind::Lpar | Kind::Lsqb);
        }
    }
}

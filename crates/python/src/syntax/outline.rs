//! Facts about functions and classes, from the notes that [`super::check`] leaves. The tokens are known to be valid.

use std::ops::Range;

use lockstep_core::Span;

use super::check::{Block, Note};
use super::token::{Kind, Token};
use super::{Detail, flow, span};
use crate::{Body, Docstring, Store};

/// What is known of a function.
pub(crate) struct Outlined {
    /// The tokens after the header's colon.
    pub(super) body_tokens: Range<usize>,
    /// From the first statement to the last.
    pub(super) body_span: Span,
    pub(crate) header_end: u32,
    pub(crate) name: Span,
    pub(crate) docstring: Option<Docstring>,
    pub(crate) body: Body,
}

/// A file's definitions, in source order. Those inside functions are there only with [`Detail::Names`].
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) functions: Vec<Outlined>,
    /// The name and the header's end of each class.
    pub(crate) classes: Vec<(Span, u32)>,
}

/// Also marks the docstrings of the module and its classes, so that the parser does not decode them.
pub(super) fn outline(text: &str, tokens: &mut [Token], notes: &[Note], detail: Detail) -> Findings {
    let mut outliner = Outliner { text, tokens, detail, findings: Findings::default() };
    outliner.mark_docstring(0);
    outliner.definitions(notes);
    outliner.findings
}

struct Outliner<'a> {
    text: &'a str,
    tokens: &'a mut [Token],
    detail: Detail,
    findings: Findings,
}

impl Outliner<'_> {
    fn definitions(&mut self, notes: &[Note]) {
        for block in notes.iter().filter_map(Note::as_block) {
            match block.kind {
                Kind::Def => self.function(block),
                Kind::Class => self.class(block),
                _ => {}
            }
            if block.kind != Kind::Def || self.detail == Detail::Names {
                self.definitions(&block.notes);
            }
        }
    }

    fn class(&mut self, block: &Block) {
        self.findings.classes.push((self.tokens[block.keyword + 1].span(), self.tokens[block.colon].end));
        self.mark_docstring(self.first_statement(block));
    }

    fn function(&mut self, block: &Block) {
        let (tokens, first) = (&self.tokens[..block.end], self.first_statement(block));
        let docstring = self.docstring_at(first);
        let is_code = |token: &&Token| !matches!(token.kind, Kind::Newline | Kind::Dedent | Kind::Semi);
        let mut code = tokens[docstring.as_ref().map_or(first, |it| it.end)..].iter().filter(is_code);
        let mut body = Body {
            is_empty: code.all(|token| matches!(token.kind, Kind::Pass | Kind::Ellipsis)),
            falls_through: flow::falls_through(self.text, tokens, &block.notes),
            ..Body::default()
        };
        self.gather(&mut body, &block.notes, self.first_parameter(block), false);
        self.findings.functions.push(Outlined {
            body_tokens: block.colon + 1..block.end,
            body_span: span(tokens[first].start, tokens.iter().rfind(is_code).unwrap_or(&tokens[first]).end),
            header_end: tokens[block.colon].end,
            name: tokens[block.keyword + 1].span(),
            docstring: docstring.map(|it| Docstring { span: span(tokens[it.start].start, tokens[it.end - 1].end) }),
            body,
        });
    }

    fn gather(&self, body: &mut Body, notes: &[Note], receiver: &str, is_nested: bool) {
        for note in notes {
            match note {
                Note::Return(value) => body.returns.push(*value),
                Note::Raise(exception) => body.raises.push(*exception),
                Note::Yield(yielded) => body.yields.push(*yielded),
                Note::Global(name) => body.globals.push(*name),
                Note::Store(target, store) => {
                    let store = Store { is_conditional: is_nested || store.is_conditional, ..*store };
                    self.stores(body, &self.tokens[target.clone()], store, receiver);
                }
                Note::Block(block) if !block.is_definition() => self.gather(body, &block.notes, receiver, true),
                _ => {}
            }
        }
    }

    /// Adds each name, and each attribute of `receiver`, in a target. Only one that stands alone has a known value.
    fn stores(&self, body: &mut Body, target: &[Token], store: Store, receiver: &str) {
        // Brackets of a subscript or a call, whose contents are not targets.
        let (mut open_trailers, mut starts_item) = (0, true);
        for (index, token) in target.iter().enumerate() {
            let kind_at = |index: usize| target.get(index).map_or(Kind::Comma, |token| token.kind);
            if open_trailers > 0 || !starts_item {
                open_trailers = (open_trailers + token.kind.bracket_change()).max(0);
            } else if token.kind == Kind::Name {
                let is_attribute = kind_at(index + 1) == Kind::Dot && token.text(self.text) == receiver;
                let (last, list) = if is_attribute { (2, &mut body.attributes) } else { (0, &mut body.locals) };
                if matches!(kind_at(index + last + 1), Kind::Comma | Kind::Rpar | Kind::Rsqb) {
                    let known = if target.len() == last + 1 { store } else { Store::default() };
                    list.push(Store {
                        name: target[index + last].span(),
                        is_conditional: store.is_conditional,
                        ..known
                    });
                }
            }
            starts_item =
                open_trailers == 0 && matches!(token.kind, Kind::Comma | Kind::Star | Kind::Lpar | Kind::Lsqb);
        }
    }

    /// The token after the parenthesis that opens the parameters. Type parameters may come before it.
    fn first_parameter(&self, function: &Block) -> &str {
        let mut open = 0;
        let opening = self.tokens[function.keyword..].windows(2).find(|pair| {
            open += pair[0].kind.bracket_change();
            open == 1 && pair[0].kind == Kind::Lpar
        });
        opening.map_or("", |pair| pair[1].text(self.text))
    }

    fn first_statement(&self, block: &Block) -> usize {
        block.colon + if self.tokens[block.colon + 1].kind == Kind::Newline { 3 } else { 1 }
    }

    /// The tokens of the statement that starts at `first`, if it is a string alone.
    fn docstring_at(&self, first: usize) -> Option<Range<usize>> {
        let run_of = |kind, from: usize| self.tokens[from..].iter().take_while(|token| token.kind == kind).count();
        let parentheses = run_of(Kind::Lpar, first);
        let start = first + parentheses;
        let end = start + run_of(Kind::Str, start);
        let is_alone = run_of(Kind::Rpar, end) == parentheses
            && matches!(self.tokens[end + parentheses].kind, Kind::Newline | Kind::Semi);
        (end > start && is_alone).then_some(start..end)
    }

    fn mark_docstring(&mut self, first: usize) {
        let docstring = self.docstring_at(first).unwrap_or_default();
        for token in self.tokens[docstring].iter_mut() {
            token.kind = Kind::DocString;
        }
    }
}

//! What the respelling of declarations, tags and expressions shares: its output, and the meaning of a path.

use std::ops::Range;

use lockstep_core::Budget;

use super::outline::Outline;
use super::scopes::{Entity, GLOBAL, ScopeId, Scopes, Wanted};
use crate::lex::{Interner, Kind, Pos, Symbol, Token, sym};
use crate::limits;

/// A clause that says why something cannot be respelled.
pub(super) type Obstacle = &'static str;

pub(super) const NEEDS_CPP: Obstacle = "it needs more of C++ than its spelling";
pub(super) const IS_TEMPLATE: Obstacle = "it is a C++ template";
pub(super) const IS_MANGLED: Obstacle = "it is not `extern \"C\"`, so its symbol is mangled";

/// One declaration in C.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) tokens: Vec<Token>,
    /// For each token, the index of the one in C++ that it stands for.
    pub(super) origins: Vec<u32>,
    /// The tokens in C++.
    pub(super) range: Range<usize>,
    /// The first, if it has any. It is still respelled to its end, so that all its names are known.
    pub(super) obstacle: Option<Obstacle>,
    /// The records and enums that it defines, and the names of its declarators.
    pub(super) declared: Vec<Declared>,
    /// The records in it whose content is left out, each with its tokens.
    pub(super) opaque: Vec<(Declared, Range<usize>, Obstacle)>,
    /// Where it has a plain name that nothing declares.
    pub(super) unknown: Vec<Pos>,
    /// It has an operand whose type is not the same in C.
    pub(super) has_retyped_operand: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Declared {
    pub(super) scope: ScopeId,
    pub(super) name: Token,
    pub(super) in_c: Symbol,
    /// An earlier declaration has given the name its meaning, which stays if this one is skipped.
    pub(super) is_known: bool,
}

pub(super) struct Respeller<'a> {
    pub(super) text: &'a Outline<'a>,
    pub(super) scopes: &'a mut Scopes,
    pub(super) names: &'a mut Interner,
    pub(super) scope: ScopeId,
    pub(super) draft: Draft,
    /// The types and constants that are members of its records, which C needs before it.
    pub(super) hoisted: Vec<Draft>,
    nesting: Budget,
}

/// A name, with any scopes and template arguments.
pub(super) struct Resolved {
    pub(super) end: usize,
    /// `None` if it is not declared, or has template arguments.
    pub(super) entity: Option<Entity>,
    /// The skipped thing or the record that the start of it names, and the index after that.
    origin: Option<(Symbol, usize)>,
}

impl<'a> Respeller<'a> {
    pub(super) fn new(text: &'a Outline<'a>, scopes: &'a mut Scopes, names: &'a mut Interner, scope: ScopeId) -> Self {
        let nesting = Budget::new(limits::NESTING, usize::MAX);
        Respeller { text, scopes, names, scope, draft: Draft::default(), hoisted: Vec::new(), nesting }
    }

    pub(super) fn copy(&mut self, range: Range<usize>) {
        for at in range {
            self.draft.tokens.push(self.text[at]);
            self.draft.origins.push(at as u32);
        }
    }

    /// Adds names, keywords or punctuation in the place of the token at `at`.
    pub(super) fn put(&mut self, at: usize, symbols: &[Symbol]) {
        for &symbol in symbols {
            let kind = match symbol {
                sym::ZERO => Kind::Number,
                _ if (sym::OPEN..=sym::PASTE).contains(&symbol) => Kind::Punctuation,
                _ => Kind::Name,
            };
            self.draft.tokens.push(Token::new(kind, symbol, self.text[at].pos));
            self.draft.origins.push(at as u32);
        }
    }

    /// Adds an attribute of our own in the place of the token at `at`. It hands the guard a part that C cannot say,
    /// whose text is its one argument.
    pub(super) fn mark(&mut self, at: usize, attribute: &str, part: Range<usize>) {
        let name = self.names.intern(attribute);
        self.put(at, &[sym::ATTRIBUTE, sym::OPEN, sym::OPEN, name]);
        if !part.is_empty() {
            let text = self.text.spelling(part, self.names);
            let text = self.names.intern(&text);
            self.put(at, &[sym::OPEN]);
            self.draft.tokens.push(Token::new(Kind::String, text, self.text[at].pos));
            self.draft.origins.push(at as u32);
            self.put(at, &[sym::CLOSE]);
        }
        self.put(at, &[sym::CLOSE, sym::CLOSE]);
    }

    pub(super) fn truncate(&mut self, length: usize) {
        self.draft.tokens.truncate(length);
        self.draft.origins.truncate(length);
    }

    pub(super) fn refuse(&mut self, obstacle: Obstacle) {
        self.draft.obstacle.get_or_insert(obstacle);
    }

    /// Runs a step through which the respelling recurses.
    pub(super) fn nested(&mut self, step: impl FnOnce(&mut Self)) {
        if self.nesting.enter().is_err() {
            return self.refuse("it nests past the limit");
        }
        step(self);
        self.nesting.leave();
    }

    /// The path that starts at `start`. In an expression, where anything is wanted, a `<` is taken for an operator.
    pub(super) fn resolve(&self, start: usize, end: usize, wanted: Wanted) -> Resolved {
        let text = self.text;
        let (mut at, mut within) =
            if text.is_scope_operator(start) { (start + 2, Some(GLOBAL)) } else { (start, None) };
        let (mut origin, mut is_lost) = (None, false);
        loop {
            at += usize::from(text.is(at, sym::TEMPLATE));
            if at >= end || !text[at].is_identifier() {
                return Resolved { end: at.clamp(start + 1, end.max(start + 1)), entity: None, origin };
            }
            let (name, is_last) = (text[at].symbol, !text.is_scope_operator(at + 1));
            let wanted_here = if is_last { wanted } else { Wanted::Type };
            let mut entity = match within {
                _ if is_lost => None,
                Some(scope) => self.scopes.within(scope, name, wanted_here),
                None => self.scopes.find(self.scope, name, wanted_here),
            };
            if name == sym::STD && !is_last {
                // The C++ library is not read. It has the C library's types, under their own names.
                let is_of_c = self.scopes.own(GLOBAL, text[at + 3].symbol, Wanted::Type);
                entity = matches!(is_of_c, Some(Entity::Typedef { .. } | Entity::Tag { .. }))
                    .then_some(Entity::Namespace(GLOBAL));
            }
            at += 1;
            if let Some(Entity::Skipped(name) | Entity::Tag { name, .. } | Entity::Typedef { name, .. }) = entity {
                origin = Some((name, at));
            }
            if text.is(at, sym::LESS) && wanted != Wanted::Any {
                (at, entity) = (text.past_angles(at, end), None);
            }
            if !text.is_scope_operator(at) || at >= end {
                return Resolved { end: at, entity, origin };
            }
            within = entity.and_then(Entity::members);
            (at, is_lost) = (at + 2, within.is_none());
        }
    }

    /// Adds the type that a path names, and gives its end and the scope of its members.
    pub(super) fn type_name(&mut self, start: usize, end: usize) -> (usize, Option<ScopeId>) {
        let resolved = self.resolve(start, end, Wanted::Type);
        match resolved.entity {
            Some(Entity::Tag { keyword, name, .. }) => self.put(start, &[keyword, name]),
            Some(Entity::Typedef { name, .. }) => self.put(start, &[name]),
            Some(Entity::Skipped(name)) => self.put(start, &[sym::STRUCT, name]),
            None if resolved.end == start + 1 => self.unknown_name(start),
            None => {
                let tag = self.opaque_tag(start, &resolved);
                self.put(start, &[sym::STRUCT, tag]);
            }
            Some(Entity::Namespace(_) | Entity::Value { .. } | Entity::Field) => self.refuse(NEEDS_CPP),
        }
        (resolved.end, resolved.entity.and_then(Entity::members))
    }

    /// It is one of the compiler's own, or a mistake that the C parser reports.
    pub(super) fn unknown_name(&mut self, at: usize) {
        self.draft.unknown.push(self.text[at].pos);
        self.copy(at..at + 1);
    }

    /// `c10_complex_float` for `c10::complex<float>`.
    pub(super) fn opaque_tag(&mut self, start: usize, path: &Resolved) -> Symbol {
        let mut words = Vec::from_iter(path.origin.map(|(name, _)| self.names.get(name)));
        for token in &self.text.tokens[path.origin.map_or(start, |(_, end)| end)..path.end] {
            match (token.kind, token.symbol) {
                (Kind::Name | Kind::Number, symbol) => words.push(self.names.get(symbol)),
                (_, sym::STAR) => words.push("ptr"),
                (_, sym::AND | sym::AND_AND) => words.push("ref"),
                (_, sym::MINUS) => words.push("minus"),
                _ => {}
            }
        }
        let words = words.join("_").replace(['.', '\'', '+', '-'], "_");
        self.scopes.opaque(words, path.origin.map(|(name, _)| name), self.names)
    }

    /// Copies an attribute, with its arguments respelled.
    pub(super) fn attribute(&mut self, range: Range<usize>) {
        // Unlike `_Alignas`, the attribute may stand wherever `alignas` does.
        if self.text.is(range.start, sym::ALIGNAS) {
            let aligned = self.names.intern("aligned");
            self.put(range.start, &[sym::ATTRIBUTE, sym::OPEN, sym::OPEN, aligned]);
            self.expression(range.start + 1..range.end);
            return self.put(range.end - 1, &[sym::CLOSE, sym::CLOSE]);
        }
        // How many parentheses are around the attributes' own names.
        let own = match self.text[range.start].symbol {
            sym::ATTRIBUTE => 2,
            sym::DECLSPEC => 1,
            _ => 0,
        };
        let (mut at, mut depth) = (range.start, 0);
        while at < range.end {
            // Other attributes take words, as in `format(printf, 1, 2)`, which must stay as they are.
            let takes_a_value = at > range.start && {
                let name = self.names.get(self.text[at - 1].symbol).trim_matches('_');
                matches!(name, "aligned" | "align" | "vector_size" | "ext_vector_type")
            };
            if self.text.is(at, sym::OPEN) && depth == own && takes_a_value {
                self.expression(at..self.text.past(at));
                at = self.text.past(at);
                continue;
            }
            depth += i32::from(self.text.is(at, sym::OPEN)) - i32::from(self.text.is(at, sym::CLOSE));
            self.copy(at..at + 1);
            at += 1;
        }
    }
}

/// The expansion of a macro as C spells it, if it can. Both end in `End`.
pub(crate) fn macro_in_c(tokens: &[Token], scopes: &mut Scopes, names: &mut Interner) -> Option<Vec<Token>> {
    let (text, end) = (Outline::new(tokens).ok()?, tokens.len() - 1);
    let mut respeller = Respeller::new(&text, scopes, names, GLOBAL);
    respeller.expression(0..end);
    respeller.copy(end..end + 1);
    respeller.draft.obstacle.is_none().then_some(respeller.draft.tokens)
}

//! The walk through namespaces and `extern "C"`, which hands each declaration to the C parser.

use std::cell::RefCell;
use std::ops::Range;

use lockstep_core::{Budget, Diagnostic};

use super::Skipped;
use super::declaration::Linkage;
use super::outline::Outline;
use super::respell::{Declared, Draft, IS_MANGLED, Respeller};
use super::scopes::{Entity, GLOBAL, ScopeId, Scopes, Wanted};
use crate::lex::{Kind, Pos, Token, sym};
use crate::preprocess::Preprocessor;
use crate::unit::Unit;
use crate::{codes, limits, parse};

/// A header in C++, once its declarations are in the unit.
pub(crate) struct Translation {
    /// What the C parser has read.
    pub(crate) tokens: Vec<Token>,
    pub(crate) scopes: Scopes,
    pub(crate) skipped: Vec<Skipped>,
}

struct Translator<'a, 's> {
    text: &'a Outline<'a>,
    source: &'a mut Preprocessor<'s>,
    unit: &'a RefCell<Unit>,
    parser: parse::OneByOne,
    out: Translation,
    /// See [`Draft::origins`].
    origins: Vec<u32>,
    /// The tokens of each outermost declaration that was read, in C++ and in C.
    kept: Vec<(Range<usize>, Range<usize>)>,
    /// The inline namespaces around the declaration at hand. They are in mangled symbols, and in no name.
    inline_namespaces: String,
    errors: Vec<Diagnostic>,
    nesting: Budget,
}

/// Enters what it can in `unit`, and leaves errors and warnings with the preprocessor.
pub(crate) fn translate(tokens: &[Token], source: &mut Preprocessor<'_>, unit: &RefCell<Unit>) -> Translation {
    let out = Translation { tokens: Vec::new(), scopes: Scopes::new(), skipped: Vec::new() };
    let text = match Outline::new(tokens) {
        Ok(text) => text,
        Err(pos) => {
            let error = source.place(Diagnostic::error(codes::C_SYNTAX, "this bracket has no partner"), pos);
            source.diagnostics.push(error);
            return out;
        }
    };
    let linkage = if unit.borrow().target.is_msvc() { Linkage::None } else { Linkage::Variables };
    let (parser, origins, kept, inline_namespaces, errors) = Default::default();
    let nesting = Budget::new(limits::NESTING, usize::MAX);
    let mut translator =
        Translator { text: &text, source, unit, parser, out, origins, kept, inline_namespaces, errors, nesting };
    translator.block(0..tokens.len() - 1, GLOBAL, [linkage; 2]);
    translator.finish()
}

impl Translator<'_, '_> {
    /// `linkage` is the one in force, and the one that `extern "C++"` brings back.
    fn block(&mut self, range: Range<usize>, scope: ScopeId, linkage: [Linkage; 2]) {
        if self.nesting.enter().is_err() {
            let message = format!("this nests past the limit of {} levels", limits::NESTING);
            return self.fail(Diagnostic::error(codes::C_LIMIT, message), self.text[range.start].pos);
        }
        let (text, mut start) = (self.text, range.start);
        while start < range.end && self.can_go_on() {
            let (mut at, mut own) = (start + usize::from(text.is(start, sym::EXTENSION)), linkage[0]);
            while text.is(at, sym::EXTERN) && text[at + 1].kind == Kind::String {
                own = if self.source.names.get(text[at + 1].symbol) == "\"C\"" { Linkage::All } else { linkage[1] };
                at += 2;
            }
            start = if text.is(at, sym::OPEN_BRACE) && at > start {
                self.block(text.inside(at), scope, [own, linkage[1]]);
                text.past(at)
            } else if text.is(at + usize::from(text.is(at, sym::INLINE)), sym::NAMESPACE) {
                self.namespace(at, range.end, scope, [own, linkage[1]])
            } else {
                let end = text.declaration_end(at, range.end);
                if at < end {
                    self.declaration(start, at..end, scope, own);
                }
                end.max(start + 1)
            };
        }
        self.nesting.leave();
    }

    fn can_go_on(&self) -> bool {
        self.errors.len() < limits::ERRORS && self.errors.last().is_none_or(|last| last.code() != codes::C_LIMIT)
    }

    fn fail(&mut self, error: Diagnostic, pos: Pos) {
        self.errors.push(self.source.place(error, pos));
    }

    /// `[inline] namespace [A[::B]] {...}` or `namespace A = B;`. Gives its end.
    fn namespace(&mut self, start: usize, end: usize, mut scope: ScopeId, mut linkage: [Linkage; 2]) -> usize {
        let (text, scopes, names) = (self.text, &mut self.out.scopes, &mut self.source.names);
        let mut is_inline = text.is(start, sym::INLINE);
        let mut at = text.past_attributes(start + 1 + usize::from(is_inline));
        if text.is(at + 1, sym::ASSIGN) {
            let end = text.declaration_end(at, end);
            if let Some(target) = Respeller::new(text, scopes, names, scope).resolve(at + 2, end, Wanted::Type).entity {
                scopes.declare(scope, text[at].symbol, target);
            }
            return end;
        }
        if text.is(at, sym::OPEN_BRACE) {
            linkage = linkage.map(|each| if each == Linkage::All { each } else { Linkage::None });
        }
        let (mut depth, outer) = (0, self.inline_namespaces.len());
        while text[at].is_identifier() && depth < limits::NESTING {
            if is_inline {
                // It changes the symbols of its variables, and nothing else here.
                scopes.declare(scope, text[at].symbol, Entity::Namespace(scope));
                self.inline_namespaces.extend([names.get(text[at].symbol), "::"]);
                linkage = linkage.map(|each| if each == Linkage::All { each } else { Linkage::None });
            } else {
                scope = scopes.namespace(scope, text[at].symbol, names);
            }
            (at, depth) = (text.past_attributes(at + 1), depth + 1);
            if text.is_scope_operator(at) {
                is_inline = text.is(at + 2, sym::INLINE);
                at += 2 + usize::from(is_inline);
            }
        }
        if !text.is(at, sym::OPEN_BRACE) {
            self.fail(Diagnostic::error(codes::C_SYNTAX, "expected the body of a namespace"), text[at].pos);
            return text.declaration_end(at, end).max(at);
        }
        self.block(text.inside(at), scope, linkage);
        self.inline_namespaces.truncate(outer);
        text.past(at)
    }

    /// `start` is before any `extern "C"`.
    fn declaration(&mut self, start: usize, range: Range<usize>, scope: ScopeId, linkage: Linkage) {
        let mut respeller = Respeller::new(self.text, &mut self.out.scopes, &mut self.source.names, scope);
        respeller.whole_declaration(range.clone(), linkage);
        let Respeller { draft, hoisted, .. } = respeller;
        for member in hoisted {
            self.submit(member, Linkage::None);
        }
        let first = self.out.tokens.len();
        self.submit(draft, linkage);
        if self.out.tokens.len() > first {
            self.kept.push((start..range.end, first..self.out.tokens.len()));
        }
    }

    fn submit(&mut self, draft: Draft, linkage: Linkage) {
        for (tag, range, obstacle) in &draft.opaque {
            self.skip(tag, range.clone(), obstacle);
        }
        let reason = match draft.obstacle {
            Some(obstacle) => Some(obstacle.to_owned()),
            None if draft.tokens.is_empty() => None,
            None => self.parse(&draft, linkage),
        };
        let Some(reason) = reason else { return };
        for declared in &draft.declared {
            if !declared.is_known {
                self.out.scopes.skip(declared.scope, declared.name.symbol, declared.in_c);
            }
        }
        let mut named = rustc_hash::FxHashSet::default();
        for declared in draft.declared.iter().filter(|declared| named.insert(declared.in_c)).take(MOST_NAMES) {
            self.skip(declared, draft.range.clone(), &reason);
        }
    }

    fn skip(&mut self, declared: &Declared, tokens: Range<usize>, reason: &str) {
        let (name, pos) = (declared.in_c, declared.name.pos);
        let pack = self.source.pragmas.pack_at(tokens.start).map(|pack| format!("pack({pack}) "));
        let text = pack.unwrap_or_default() + &self.inline_namespaces;
        self.out.skipped.push(Skipped { name, pos, reason: reason.to_owned(), text, tokens });
    }

    /// Gives the reason if the declaration is to be skipped after all.
    fn parse(&mut self, draft: &Draft, linkage: Linkage) -> Option<String> {
        let (start, mark) = (self.out.tokens.len(), self.unit.borrow().mark());
        let last = self.text[draft.range.end - 1].pos;
        self.out.tokens.extend(draft.tokens.iter().copied().chain([Token::end(last)]));
        self.origins.extend(draft.origins.iter().copied().chain([draft.range.end as u32]));
        let parsed = self.parser.parse(&self.out.tokens, start, &self.origins, self.source, self.unit);
        self.out.tokens.pop();
        self.origins.pop();

        let mut unit = self.unit.borrow_mut();
        let error = match parsed {
            Err(error) => error,
            // Only its type shows that `handler_t on_error;` declares a function.
            Ok(()) if linkage != Linkage::All && unit.has_function_since(mark) => {
                unit.forget_since(mark);
                return Some(IS_MANGLED.to_owned());
            }
            Ok(()) => return None,
        };
        unit.forget_since(mark);
        drop(unit);
        let diagnostic = error.diagnostic(&self.source.names);
        let is_own = !self.source.files.file_of(error.pos()).system;
        let is_mistake = match diagnostic.code() {
            codes::C_LIMIT | codes::C_STATIC_ASSERT => true,
            // The C++ library is not read, and may be what declares it.
            codes::C_UNKNOWN_TYPE | codes::C_UNDECLARED => {
                is_own && draft.unknown.contains(&error.pos()) && !self.source.has_met_cpp_library()
            }
            codes::C_SYNTAX => is_own && linkage == Linkage::All,
            _ => false,
        };
        let reason = format!("as C, {}", diagnostic.message());
        if is_mistake {
            self.fail(diagnostic, error.pos());
        }
        Some(reason)
    }

    fn finish(self) -> Translation {
        let Translator { text, source, parser, mut out, origins, kept, errors, .. } = self;
        out.tokens.push(text[text.tokens.len()]);
        let warnings = parser.warnings(source);
        source.diagnostics.extend(errors.into_iter().chain(warnings));
        let Some(surveyor) = &mut source.surveyor else { return out };
        for skipped in out.skipped.iter_mut().filter(|skipped| !source.files.file_of(skipped.pos).system) {
            skipped.text += &text.spelling(skipped.tokens.clone(), &source.names);
        }
        surveyor.renumber(|index| {
            let Some((written, in_c)) = kept.get(kept.partition_point(|(written, _)| written.end <= index)) else {
                return Err(origins.len());
            };
            let before = origins[in_c.clone()].partition_point(|&origin| (origin as usize) < index);
            if written.contains(&index) { Ok(in_c.start + before) } else { Err(in_c.start) }
        });
        surveyor.found.origins = origins;
        out
    }
}

/// How many of one skipped declaration's names are told. A survey keeps its text for each.
const MOST_NAMES: usize = 16;

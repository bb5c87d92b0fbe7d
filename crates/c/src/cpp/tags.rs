//! Records and enums.

use std::ops::Range;

use super::declaration::{Linkage, Member, Place};
use super::respell::{Declared, NEEDS_CPP, Obstacle, Respeller};
use super::scopes::{Entity, ScopeId, Wanted};
use crate::lex::{Symbol, sym};

const IS_CLASS: Obstacle = "it is a C++ class";

impl Respeller<'_> {
    /// From a keyword such as `struct`. Gives the end, and the scope of the type's members.
    pub(super) fn tag(&mut self, start: usize, end: usize) -> (usize, Option<ScopeId>) {
        let (text, name) = (self.text, self.name_after(start));
        let body = text.body_of_tag(start, end);
        let is_alone = text[name].is_identifier() && text.is(name + 1, sym::SEMICOLON);
        let has_base = text.is(start, sym::ENUM) && text.is(name + 1, sym::COLON) && !text.is_scope_operator(name + 1);
        let is_own = (start == self.draft.range.start && is_alone) || has_base;
        if body.is_none() && !is_own {
            return self.elaborated(start, end);
        }
        if text.is_scope_operator(name) || text.is_scope_operator(name + 1) || text.is(name + 1, sym::LESS) {
            self.refuse(NEEDS_CPP);
            return (body.map_or(end, |body| text.past(body)), None);
        }

        let (tag, members) = match text[name].is_identifier() {
            true => {
                let (in_c, members) = self.declare_tag(self.scope, self.keyword(start), text[name].symbol);
                (Some(Declared { scope: self.scope, name: text[name], in_c, is_known: true }), members)
            }
            false => (None, self.scopes.members(self.scope, None, self.names)),
        };
        let length = self.draft.tokens.len();
        self.put(start, &[self.keyword(start)]);
        self.attributes(start + 1 + usize::from(self.is_scoped(start)));
        if let Some(tag) = tag {
            self.put(name, &[tag.in_c]);
            self.draft.declared.extend(body.map(|_| tag));
        }
        let after_name = name + usize::from(tag.is_some());
        if text.is(start, sym::ENUM) {
            return (self.enumeration(start, after_name, body, end, members), Some(members));
        }
        let Some(body) = body else { return (after_name, Some(members)) };
        let outer = self.draft.obstacle.take();
        self.record(start, after_name..body, members);
        match (std::mem::replace(&mut self.draft.obstacle, outer), tag) {
            (None, _) => {}
            (Some(obstacle), None) => self.refuse(obstacle),
            (Some(obstacle), Some(tag)) => {
                self.truncate(length);
                self.put(name, &[self.keyword(start), tag.in_c]);
                self.draft.declared.retain(|declared| declared.in_c != tag.in_c);
                self.draft.opaque.push((tag, start..text.past(body), obstacle));
            }
        }
        (text.past(body), Some(members))
    }

    fn keyword(&self, at: usize) -> Symbol {
        if self.text.is(at, sym::CLASS) { sym::STRUCT } else { self.text[at].symbol }
    }

    fn is_scoped(&self, at: usize) -> bool {
        self.text.is(at, sym::ENUM) && matches!(self.text[at + 1].symbol, sym::CLASS | sym::STRUCT)
    }

    /// Where the name after the keyword at `at` is, if it has one.
    fn name_after(&self, at: usize) -> usize {
        self.text.past_attributes(at + 1 + usize::from(self.is_scoped(at)))
    }

    /// Gives its name in C and the scope of its members.
    fn declare_tag(&mut self, scope: ScopeId, keyword: Symbol, tag: Symbol) -> (Symbol, ScopeId) {
        if let Some(Entity::Tag { name, members, .. }) = self.scopes.own(scope, tag, Wanted::Tag) {
            return (name, members);
        }
        let (name, members) =
            (self.scopes.name_in_c(scope, tag, self.names), self.scopes.members(scope, Some(tag), self.names));
        self.scopes.declare(scope, tag, Entity::Tag { keyword, name, members });
        (name, members)
    }

    /// A use of a type with its keyword, as in `struct job *`. One that is new belongs to the nearest namespace.
    pub(super) fn elaborated(&mut self, start: usize, end: usize) -> (usize, Option<ScopeId>) {
        let at = self.name_after(start);
        if at >= end || !self.text.starts_path(at) {
            self.copy(start..start + 1);
            return (start + 1, None);
        }
        let resolved = self.resolve(at, end, Wanted::Tag);
        let (name, members) = match resolved.entity {
            Some(Entity::Tag { name, members, .. }) => (name, members),
            None if resolved.end == at + 1 => {
                self.declare_tag(self.scopes.nearest_namespace(self.scope), self.keyword(start), self.text[at].symbol)
            }
            _ => return self.type_name(at, end),
        };
        self.put(start, &[self.keyword(start)]);
        self.attributes(start + 1);
        self.put(at, &[name]);
        (resolved.end, Some(members))
    }

    /// `head` is what stands between its name and its body.
    fn record(&mut self, keyword: usize, head: Range<usize>, members: ScopeId) {
        let (text, body) = (self.text, head.end);
        // A name in its body may mean a member of the base.
        if text.has(head, sym::COLON) {
            return self.refuse("it has a C++ base class");
        }
        if text.is(keyword, sym::CLASS) {
            self.refuse(IS_CLASS);
        }
        let (outer, tag) = (std::mem::replace(&mut self.scope, members), text[self.name_after(keyword)].symbol);
        self.copy(body..body + 1);
        let (Range { mut start, end }, length) = (text.inside(body), self.draft.tokens.len());
        let mut functions = Vec::new();
        while start < end {
            let is_label = matches!(text[start].symbol, sym::PUBLIC | sym::PRIVATE | sym::PROTECTED);
            let next = if is_label { start + 2 } else { text.declaration_end(start, end) };
            match text[start].symbol {
                sym::PUBLIC | sym::SEMICOLON | sym::STATIC_ASSERT => {}
                sym::FRIEND => functions.push(start..next),
                sym::PRIVATE | sym::PROTECTED => self.refuse(IS_CLASS),
                _ => self.nested(|this| {
                    if this.member(start..next, tag) == Member::Function {
                        functions.push(start..next);
                    }
                }),
            }
            start = next;
        }
        if self.draft.tokens.len() == length {
            self.refuse("it is empty, so C++ gives it a byte that C does not");
        }
        self.copy(end..end + 1);
        // An opaque record is compared as a whole.
        if self.draft.obstacle.is_none() {
            for function in functions {
                self.mark(end, "cpp_member", function);
            }
        }
        self.scope = outer;
    }

    fn member(&mut self, range: Range<usize>, tag: Symbol) -> Member {
        let text = self.text;
        let is_head =
            |&at: &usize| !matches!(text[at].symbol, sym::ASSIGN | sym::COLON) || text.is(at - 1, sym::OPERATOR);
        let head: Vec<usize> = text.outermost(range.clone()).take_while(is_head).collect();
        let has = |symbols: &[Symbol]| head.iter().any(|&at| symbols.contains(&text[at].symbol));
        // These change how it is passed and returned, or its layout.
        let is_special = |&at: &usize| match text[at].symbol {
            sym::VIRTUAL | sym::TILDE | sym::TEMPLATE => true,
            sym::OPERATOR => text.is(at + 1, sym::ASSIGN),
            name => name == tag && text.is(at + 1, sym::OPEN) && !text.groups_declarator(at + 1),
        };
        if head.iter().any(is_special) {
            self.refuse(IS_CLASS);
            if !has(&[sym::TEMPLATE]) {
                return Member::Function;
            }
        }
        let is_function =
            || text.name_in(range.clone()).is_some_and(|at| text.is(at + 1, sym::OPEN) || text.is(at, sym::OPERATOR));
        if has(&[sym::STATIC, sym::TEMPLATE]) && is_function() {
            return Member::Function;
        }
        if has(&[sym::STATIC, sym::TEMPLATE, sym::TYPEDEF, sym::USING]) || self.only_declares_a_type(range.clone()) {
            let outer = std::mem::take(&mut self.draft);
            self.whole_declaration(range, Linkage::None);
            let inner = std::mem::replace(&mut self.draft, outer);
            self.hoisted.push(inner);
            return Member::Data;
        }
        let (length, obstacle) = (self.draft.tokens.len(), self.draft.obstacle);
        let member = self.declaration(range, Place::Record);
        if member == Member::Function {
            self.truncate(length);
            self.draft.obstacle = obstacle;
        }
        member
    }

    /// A record without a tag is an anonymous member instead.
    fn only_declares_a_type(&self, range: Range<usize>) -> bool {
        let (text, start) = (self.text, range.start);
        if !matches!(text[start].symbol, sym::STRUCT | sym::UNION | sym::CLASS | sym::ENUM) {
            return false;
        }
        let name = self.name_after(start);
        let is_alone = match text.body_of_tag(start, range.end) {
            Some(body) => text.is(text.past_attributes(text.past(body)), sym::SEMICOLON),
            None => {
                text.is(name + 1, sym::SEMICOLON)
                    || (text.is(name + 1, sym::COLON) && !text.is_scope_operator(name + 1))
            }
        };
        is_alone && (text.is(start, sym::ENUM) || text[name].is_identifier())
    }

    /// From after its name. Gives its end.
    fn enumeration(&mut self, keyword: usize, at: usize, body: Option<usize>, end: usize, members: ScopeId) -> usize {
        let (text, is_scoped) = (self.text, self.is_scoped(keyword));
        let head_end = body.or_else(|| text.outermost(at..end).find(|&at| text.is(at, sym::SEMICOLON))).unwrap_or(end);
        let has_enumerators = body.is_some_and(|body| !text.inside(body).is_empty());
        if text.is(at, sym::COLON) {
            self.copy(at..at + 1);
            self.nested(|this| _ = this.declaration(at + 1..head_end, Place::Type));
        } else if is_scoped {
            self.put(at, &[sym::COLON, sym::INT]);
        } else if !has_enumerators {
            self.refuse("it is an enum without enumerators");
        }
        let Some(body) = body.filter(|_| has_enumerators) else { return body.map_or(head_end, |body| text.past(body)) };

        let (outer, Range { mut start, end }) = (std::mem::replace(&mut self.scope, members), text.inside(body));
        self.copy(body..body + 1);
        while start < end {
            let (comma, name) = (self.past_element(start, end), text[start]);
            if !name.is_identifier() {
                self.copy(start..end);
                break;
            }
            let owner = if is_scoped { members } else { outer };
            let in_c = self.scopes.name_in_c(owner, name.symbol, self.names);
            self.put(start, &[in_c]);
            let value = self.attributes(start + 1);
            self.expression(value..end.min(comma + 1));
            for scope in [owner, members] {
                self.scopes.declare(scope, name.symbol, Entity::Value { name: in_c, is_enumerator: true });
            }
            if self.draft.declared.is_empty() && !text[self.name_after(keyword)].is_identifier() {
                // An enum without a name goes by its first enumerator.
                self.draft.declared.push(Declared { scope: owner, name, in_c, is_known: true });
            }
            start = comma + 1;
        }
        self.copy(end..end + 1);
        self.scope = outer;
        end + 1
    }
}

//! Specifiers and declarators.

use std::ops::Range;

use super::respell::{Declared, IS_MANGLED, IS_TEMPLATE, NEEDS_CPP, Respeller};
use super::scopes::{Entity, GLOBAL, ScopeId, Wanted};
use crate::lex::{Symbol, sym};
use crate::parse::is_type_keyword;

/// What a declaration is part of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Namespace(Linkage),
    /// The body of the record that has this scope.
    Record,
    Parameters,
    /// A cast or an alias, so it has no name.
    Type,
}

/// Which symbols are plain names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Linkage {
    All,
    /// Those of the global namespace's variables.
    Variables,
    None,
}

/// What a declaration in a record turns out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Member {
    Data,
    Function,
}

/// What has been read of a declaration.
#[derive(Default)]
struct Progress {
    is_typedef: bool,
    /// Callers have their own copy.
    is_static: bool,
    /// `constexpr` has made the pointer that it declares `const`, and not what that points to.
    is_const_pointer: bool,
    has_type: bool,
    /// The scope of that type's members.
    members: Option<ScopeId>,
    /// The declarator at hand is past the place of its name.
    has_name: bool,
    is_function: bool,
    declarators: usize,
    /// The [marks](Respeller::mark) of its declarators. Only at its start does C always allow an attribute.
    marks: Vec<(&'static str, Range<usize>)>,
}

impl Respeller<'_> {
    /// `[typedef | using] ...`, in a namespace or hoisted from a record.
    pub(super) fn whole_declaration(&mut self, range: Range<usize>, linkage: Linkage) {
        self.draft.range = range.clone();
        let (text, start) = (self.text, range.start);
        match text[start].symbol {
            sym::USING => self.using(range),
            sym::STATIC_ASSERT => self.expression(range),
            _ if text.outermost(range.clone()).take(3).any(|at| text.is(at, sym::TEMPLATE)) => {
                self.refuse(IS_TEMPLATE);
                self.declare_by_outline(range);
            }
            _ => _ = self.declaration(range, Place::Namespace(linkage)),
        }
    }

    /// Notes the name of a declaration that is skipped unread.
    fn declare_by_outline(&mut self, range: Range<usize>) {
        let Some(at) = self.text.name_in(range) else { return };
        let (scope, name) = (self.scope, self.text[at]);
        let is_member = at >= 2 && self.text.is_scope_operator(at - 2);
        let is_known = is_member || self.scopes.own(scope, name.symbol, Wanted::Any).is_some();
        let in_c = self.scopes.name_in_c(scope, name.symbol, self.names);
        self.draft.declared.push(Declared { scope, name, in_c, is_known });
    }

    fn using(&mut self, range: Range<usize>) {
        let (text, name) = (self.text, range.start + 1);
        let (equals, end) = (text.past_attributes(name + 1), range.end - 1);
        if text.is(name, sym::NAMESPACE) {
            if let Some(Entity::Namespace(used)) = self.resolve(name + 1, end, Wanted::Type).entity {
                self.scopes.use_namespace(self.scope, used);
            }
        } else if text[name].is_identifier() && text.is(equals, sym::ASSIGN) && equals < end {
            self.put(range.start, &[sym::TYPEDEF, sym::TYPEOF, sym::OPEN]);
            let members = self.read(equals + 1..end, Place::Type).1;
            self.put(end - 1, &[sym::CLOSE]);
            let in_c = self.declare(name, |name| Entity::Typedef { name, members });
            self.put(name, &[in_c]);
            self.attributes(name + 1);
            self.copy(end..end + 1);
        } else if text[end - 1].is_identifier() {
            let (start, own) = (name + usize::from(text.is(name, sym::TYPENAME)), text[end - 1].symbol);
            for wanted in [Wanted::Tag, Wanted::Any] {
                let resolved = self.resolve(start, end, wanted);
                let entity = match resolved.entity {
                    None if wanted == Wanted::Any => Some(Entity::Skipped(self.opaque_tag(start, &resolved))),
                    entity => entity,
                };
                if let Some(entity) = entity {
                    self.scopes.declare(self.scope, own, entity);
                }
            }
        }
    }

    /// Adds those that start at `at`, and gives their end.
    pub(super) fn attributes(&mut self, mut at: usize) -> usize {
        while let Some(end) = self.text.attribute_end(at) {
            self.attribute(at..end);
            at = end;
        }
        at
    }

    /// Enters the name at `at` in the scope at hand, and gives its name in C.
    fn declare(&mut self, at: usize, entity: impl FnOnce(Symbol) -> Entity) -> Symbol {
        let in_c = self.scopes.name_in_c(self.scope, self.text[at].symbol, self.names);
        self.declare_as(at, in_c, entity(in_c));
        in_c
    }

    fn declare_as(&mut self, at: usize, in_c: Symbol, entity: Entity) {
        let (scope, name) = (self.scope, self.text[at]);
        let is_known = !matches!(
            self.scopes.own(scope, name.symbol, Wanted::Any),
            None | Some(Entity::Tag { .. } | Entity::Skipped(_))
        );
        self.draft.declared.push(Declared { scope, name, in_c, is_known });
        self.scopes.declare(scope, name.symbol, entity);
    }

    pub(super) fn declaration(&mut self, range: Range<usize>, place: Place) -> Member {
        self.read(range, place).0
    }

    /// Also gives the scope of the members of its base type.
    fn read(&mut self, range: Range<usize>, place: Place) -> (Member, Option<ScopeId>) {
        let (text, end, mut at) = (self.text, range.end, range.start);
        let (first, mut so_far) = (self.draft.tokens.len(), self.start(range.clone(), place));
        while at < end {
            at = match text[at].symbol {
                _ if text.attribute_end(at).is_some() => self.attributes(at),
                sym::STRUCT | sym::UNION | sym::CLASS | sym::ENUM => {
                    let after;
                    ((after, so_far.members), so_far.has_type) = (self.tag(at, end), true);
                    after
                }
                sym::DECLTYPE | sym::TYPEOF | sym::ATOMIC | sym::BIT_INT if text.is(at + 1, sym::OPEN) => {
                    so_far.has_type = true;
                    self.nested(|this| this.expression(at..text.past(at + 1)));
                    text.past(at + 1)
                }
                sym::ASM => {
                    self.copy(at..text.past(at + 1));
                    text.past(at + 1)
                }
                sym::NOEXCEPT | sym::THROW => self.exceptions(at, &mut so_far),
                sym::MUTABLE | sym::TYPENAME | sym::CONSTEXPR | sym::CONSTINIT => at + 1,
                sym::STATIC | sym::INLINE if so_far.is_static && !self.declares_function(range.clone()) => at + 1,
                sym::OPERATOR if place == Place::Record => return (Member::Function, None),
                sym::OPERATOR | sym::TEMPLATE | sym::CONCEPT | sym::CONSTEVAL | sym::TILDE | sym::ARROW => {
                    self.refuse(if text.is(at, sym::OPERATOR) { IS_MANGLED } else { NEEDS_CPP });
                    if self.draft.declared.is_empty() && matches!(place, Place::Namespace(_)) {
                        self.declare_by_outline(range.clone());
                    }
                    break;
                }
                _ if text.starts_path(at) && !so_far.has_type => {
                    let after;
                    ((after, so_far.members), so_far.has_type) = (self.type_name(at, end), true);
                    after
                }
                _ if text.starts_path(at) => {
                    let is_function = self.is_called(at);
                    if is_function && place == Place::Record && so_far.declarators == 0 {
                        return (Member::Function, None);
                    }
                    (so_far.has_name, so_far.is_function) = (true, is_function);
                    self.name(at, end, place, &so_far)
                }
                sym::OPEN if !so_far.has_name && self.groups(at, end) => self.one(at),
                sym::OPEN => self.parameters(at),
                sym::OPEN_BRACKET => {
                    self.nested(|this| this.expression(at..text.past(at)));
                    text.past(at)
                }
                sym::OPEN_BRACE if so_far.is_function => {
                    self.copy(at..text.past(at));
                    text.past(at)
                }
                sym::ASSIGN | sym::OPEN_BRACE | sym::COLON => self.initializer(at, end, place),
                sym::AND | sym::AND_AND if place == Place::Parameters => {
                    so_far.marks.push(("cpp_reference", at..at + 1));
                    self.put(at, &[sym::STAR]);
                    at + 1
                }
                symbol => {
                    match symbol {
                        sym::AND | sym::AND_AND => self.refuse("it is a C++ reference"),
                        sym::CLOSE => so_far.has_name = true,
                        sym::COMMA => (so_far.has_name, so_far.declarators) = (false, so_far.declarators + 1),
                        _ => so_far.has_type |= is_type_keyword(symbol) || symbol == sym::AUTO,
                    }
                    self.one(at)
                }
            };
        }
        let unmarked = self.draft.tokens.len();
        for (attribute, part) in so_far.marks {
            self.mark(range.start, attribute, part);
        }
        let added = self.draft.tokens.len() - unmarked;
        self.draft.tokens[first..].rotate_right(added);
        self.draft.origins[first..].rotate_right(added);
        if self.draft.has_retyped_operand && text.has(range, sym::AUTO) {
            self.refuse("its type is `auto`, and C would work out another");
        }
        (Member::Data, so_far.members)
    }

    /// `noexcept` or `throw`. A function may gain that promise, but in a type it is also a demand on callers.
    fn exceptions(&self, at: usize, so_far: &mut Progress) -> usize {
        let text = self.text;
        let (list, end) =
            if text.is(at + 1, sym::OPEN) { (text.inside(at + 1), text.past(at + 1)) } else { (at..at, at + 1) };
        let condition = if text.spelling(list.clone(), self.names) == "true" { at..at } else { list };
        let is_of_function = so_far.is_function && !so_far.is_typedef;
        so_far.marks.push((if is_of_function { "cpp_noexcept" } else { "cpp_callback_noexcept" }, condition));
        end
    }

    fn one(&mut self, at: usize) -> usize {
        self.copy(at..at + 1);
        at + 1
    }

    fn declares_function(&self, range: Range<usize>) -> bool {
        self.text.name_in(range).is_some_and(|name| self.is_called(name))
    }

    /// Whether parameters follow the name at `at`, as in `f(void)` and `(f)(void)`.
    fn is_called(&self, at: usize) -> bool {
        let text = self.text;
        let is_wrapped = at > 0 && text.is(at - 1, sym::OPEN) && text.is(at + 1, sym::CLOSE);
        text.is(text.past_attributes(at + 1 + usize::from(is_wrapped)), sym::OPEN)
    }

    /// A constant has no symbol in C++, which C says with `static const`.
    fn start(&mut self, range: Range<usize>, place: Place) -> Progress {
        let mut so_far = Progress::default();
        if !matches!(place, Place::Namespace(_)) {
            return so_far;
        }
        let text = self.text;
        let value = text.outermost(range.clone()).find(|&at| text.is(at, sym::ASSIGN));
        let has = |symbol| text.has(range.start..value.unwrap_or(range.end), symbol);
        (so_far.is_typedef, so_far.is_static) = (has(sym::TYPEDEF), has(sym::STATIC));
        if self.declares_function(range.clone()) || so_far.is_typedef {
            if has(sym::CONSTEXPR) {
                self.put(range.start, &[sym::INLINE]);
            }
            return so_far;
        }
        let has_value =
            value.is_some() || text.name_in(range.clone()).is_some_and(|at| text.is(at + 1, sym::OPEN_BRACE));
        so_far.is_static |= has(sym::CONSTEXPR) || (has(sym::CONST) && has_value && !has(sym::EXTERN));
        // A record's `static` member has a symbol, unless its value is here.
        so_far.is_static &= has_value || self.scopes.nearest_namespace(self.scope) == self.scope;
        so_far.is_const_pointer = has(sym::CONSTEXPR) && has(sym::STAR);
        if so_far.is_static {
            self.put(range.start, &[sym::STATIC]);
        }
        if has(sym::CONSTEXPR) && !so_far.is_const_pointer {
            self.put(range.start, &[sym::CONST]);
        }
        so_far
    }

    /// The name of a declarator.
    fn name(&mut self, at: usize, end: usize, place: Place, so_far: &Progress) -> usize {
        let (text, symbol) = (self.text, self.text[at].symbol);
        if text.is_scope_operator(at) || text.is_scope_operator(at + 1) || text.is(at + 1, sym::LESS) {
            self.refuse(if matches!(place, Place::Namespace(_)) { IS_MANGLED } else { NEEDS_CPP });
            if matches!(place, Place::Namespace(_)) {
                self.declare_by_outline(at..end);
            }
            return end;
        }
        let Place::Namespace(linkage) = place else {
            if place == Place::Record {
                self.scopes.declare(self.scope, symbol, Entity::Field);
            }
            return self.one(at);
        };
        let has_plain_symbol = match linkage {
            Linkage::All => true,
            Linkage::Variables => self.scope == GLOBAL && !so_far.is_function,
            Linkage::None => false,
        };
        let value = |name| Entity::Value { name, is_enumerator: false };
        let in_c = if so_far.is_typedef {
            self.declare(at, |name| Entity::Typedef { name, members: so_far.members })
        } else if so_far.is_static && (has_plain_symbol || !so_far.is_function) {
            self.declare(at, value)
        } else if has_plain_symbol {
            self.scopes.note_symbol(self.scope, symbol, self.names);
            self.declare_as(at, symbol, value(symbol));
            symbol
        } else {
            self.refuse(IS_MANGLED);
            self.declare_by_outline(at..at + 1);
            return if so_far.is_function { end } else { at + 1 };
        };
        self.put(at, &[sym::CONST, in_c][usize::from(!so_far.is_const_pointer)..]);
        at + 1
    }

    /// Whether the `(` at `at`, before any name, groups a declarator rather than opening parameters.
    fn groups(&self, at: usize, end: usize) -> bool {
        let names_a_type = || self.resolve(at + 1, end, Wanted::Type).entity.is_some();
        self.text.groups_declarator(at)
            || (self.text[at + 1].is_identifier() && self.text.is(at + 2, sym::CLOSE) && !names_a_type())
            || self.text.is_scope_operator(at + 2) && self.text.is(at + 4, sym::STAR)
    }

    fn parameters(&mut self, open: usize) -> usize {
        let Range { mut start, end } = self.text.inside(open);
        self.one(open);
        while start < end {
            let comma = self.past_element(start, end);
            self.nested(|this| _ = this.declaration(start..comma, Place::Parameters));
            start = if comma < end { self.one(comma) } else { end };
        }
        self.one(end)
    }

    /// The next `,` or `;` that is in no brackets and in no template's arguments, or else `end`.
    pub(super) fn past_element(&self, mut at: usize, end: usize) -> usize {
        let (text, mut is_value) = (self.text, false);
        while at < end && !matches!(text[at].symbol, sym::COMMA | sym::SEMICOLON) {
            is_value |= text.is(at, sym::ASSIGN);
            at = if text.starts_path(at) {
                let path = self.resolve(at, end, Wanted::Any);
                let may_be_template = !is_value || matches!(path.entity, None | Some(Entity::Skipped(_)));
                if may_be_template && text.is(path.end, sym::LESS) { text.past_angles(path.end, end) } else { path.end }
            } else {
                text.past(at)
            };
        }
        at.min(end)
    }

    /// An initializer, a default, or the width of a bit-field.
    fn initializer(&mut self, at: usize, end: usize, place: Place) -> usize {
        let text = self.text;
        let after = self.past_element(at, end).max(at + 1);
        let value = at + usize::from(text.is(at, sym::ASSIGN));
        let is_one_in_braces = text.is(value, sym::OPEN_BRACE)
            && text.past(value) == after
            && !text.is(at - 1, sym::CLOSE_BRACKET)
            && ![sym::COMMA, sym::DOT, sym::OPEN_BRACE].iter().any(|&it| text.has(text.inside(value), it));
        match place {
            Place::Record if text.is(at, sym::COLON) => {
                let default =
                    text.outermost(at..after).find(|&at| matches!(text[at].symbol, sym::ASSIGN | sym::OPEN_BRACE));
                self.one(at);
                self.expression(at + 1..default.unwrap_or(after));
                if let Some(start) = default {
                    self.mark(start, "cpp_default", start + usize::from(text.is(start, sym::ASSIGN))..after);
                }
            }
            _ if text.is(at, sym::COLON) => self.refuse(NEEDS_CPP),
            Place::Namespace(_) => {
                self.put(at, &[sym::ASSIGN]);
                if is_one_in_braces { self.value_in(value) } else { self.expression(value..after) }
            }
            Place::Record | Place::Parameters => self.mark(at, "cpp_default", value..after),
            Place::Type => {}
        }
        after
    }
}

//! The bodies of macros and inline functions, and the initializers of `static` data.

use std::collections::BTreeMap;

use lockstep_c::lex::{Kind, Symbol};
use lockstep_c::survey::{CodeOwner, Expansion};
use lockstep_c::unit::{Binding, Data, Field, Item, Shape, Type, Value};
use lockstep_c::{Macro, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Extractor;
use super::private_fields::is_field_list;
use crate::code::{self, Meaning, Number};
use crate::conventions::usual;
use crate::interface::Code;
use crate::memo::Memo;

/// What stands for a public constant or typedef. See [`Code`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    ByValue,
    ByName,
}

/// The kind of list that some code may be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum List {
    Macro,
    Array,
    None,
}

/// By the code's text, and what each name in it stands for in each form.
pub(crate) type KnownCode = Memo<(String, Vec<[Meaning; 2]>, List), Code>;

impl<'a> Extractor<'a> {
    pub(super) fn add_code(&mut self) {
        let in_declarations = self.macros_reached_from(self.header.survey.macro_uses.iter().map(|used| used.name));
        // A private function has no name that must stay, so its code counts as that of its callers.
        let mut private = FxHashMap::<&str, Code>::default();
        for expansion in &self.header.survey.code {
            match expansion.of {
                CodeOwner::Object(index) => {
                    let object = &self.unit.objects[index];
                    let name = self.text(object.name);
                    let code = self.code(expansion, &private);
                    if self.found.objects.contains_key(name) && (object.is_static || object.is_inline) {
                        let key =
                            if self.found.macros.contains_key(name) { format!("{name}()") } else { name.to_owned() };
                        self.found.code.insert(key, code.clone());
                    }
                    if object.is_static && self.seems_private(name) {
                        private.insert(name, code);
                    }
                }
                CodeOwner::Macro(definition) => {
                    let name = self.text(definition.name);
                    let is_compared = match self.found.macros.get(name) {
                        // The fields that a record takes from a macro are compared in the record.
                        Some(_)
                            if in_declarations.contains(&definition.name) && is_field_list(definition, self.header) =>
                        {
                            false
                        }
                        // Only a build knows what a template's `@NAME@` stands for.
                        Some(found) => {
                            found.definition.is_some() && !expansion.tokens.iter().any(|it| self.text(it.symbol) == "@")
                        }
                        None => false,
                    };
                    if is_compared {
                        let code = self.code(expansion, &private);
                        self.found.code.insert(name.to_owned(), code);
                    }
                }
            }
        }
    }

    /// The project's macros among `names`, and those that their bodies name in turn.
    pub(super) fn macros_reached_from(&self, names: impl Iterator<Item = Symbol>) -> FxHashSet<Symbol> {
        let (mut pending, mut reached) = (Vec::from_iter(names), FxHashSet::default());
        while let Some(name) = pending.pop() {
            if let Some(&definition) = self.definitions.get(&name)
                && reached.insert(name)
            {
                pending.extend(self.names_in(definition));
            }
        }
        reached
    }

    pub(super) fn names_in(&self, definition: Macro) -> impl Iterator<Item = Symbol> + use<'a> {
        let names = self.header.macros.body(definition).iter().filter(|token| token.kind == Kind::Name);
        names.map(|token| token.symbol)
    }

    pub(super) fn seems_private(&self, name: &str) -> bool {
        self.is_private(&[name]) || usual::private_mark(name).is_some()
    }

    fn code(&self, expansion: &Expansion, private: &FxHashMap<&str, Code>) -> Code {
        let mut meanings = BTreeMap::new();
        for token in expansion.tokens.iter().filter(|token| token.is_identifier()) {
            let name = self.text(token.symbol);
            meanings.entry(name).or_insert_with(|| match private.get(name) {
                Some(code) => [&code.by_value, &code.by_name].map(|digest| Meaning::Spelled(format!("_{digest}"))),
                None => [Form::ByValue, Form::ByName].map(|form| self.meaning(token.symbol, form)),
            });
        }
        let mut words: Vec<&str> = expansion.tokens.iter().map(|token| self.text(token.symbol)).collect();
        let mut list = List::Macro;
        if let CodeOwner::Object(index) = expansion.of {
            let ty = self.unit.objects[index].ty;
            words = self.in_field_order(&words, ty, limits::NESTING);
            if let Shape::Function(signature) = self.unit.resolved(ty) {
                self.number_parameters(&mut words, signature);
            }
            list = if matches!(self.unit.resolved(ty), Shape::Array(..)) { List::Array } else { List::None };
        }
        let key = (words.join(" "), meanings.values().cloned().collect(), list);
        self.known_code.get_or(key, || {
            let meaning =
                |name: &str, form: Form| meanings.get(name).map_or(Meaning::Undeclared, |it| it[form as usize].clone());
            let by_name = |name: &str| meaning(name, Form::ByName);
            let entries = match list {
                List::Macro => code::list_entries(&words, &by_name),
                List::Array => code::array_entries(&words, &by_name),
                List::None => Vec::new(),
            };
            let digest = |form| code::digest(&code::canonical(&words, &|name| meaning(name, form)));
            let by_value = digest(Form::ByValue);
            let has_one_form = meanings.values().all(|[by_value, by_name]| by_value == by_name);
            Code { by_name: if has_one_form { by_value.clone() } else { digest(Form::ByName) }, by_value, entries }
        })
    }

    fn number_parameters<'w>(&'w self, words: &mut [&'w str], signature: usize) {
        let parameters = self.unit.signatures[signature].parameters.iter().zip(&self.numbered);
        let numbers: FxHashMap<&str, &str> =
            parameters.filter_map(|(it, number)| Some((self.text(it.name?), &**number))).collect();
        for index in 1..words.len() {
            if let Some(number) = numbers.get(words[index])
                && !matches!(words[index - 1], "." | "->" | "struct" | "union" | "enum")
            {
                words[index] = number;
            }
        }
    }

    /// An initializer of a struct without its designators, if each names one field.
    fn in_field_order<'w>(&self, words: &[&'w str], ty: Type, depth: usize) -> Vec<&'w str> {
        let (Shape::Record(id), Some(elements), 1..) = (self.unit.resolved(ty), code::elements(words), depth) else {
            return words.to_vec();
        };
        let record = &self.unit.records[id];
        let (mut values, mut next) = (vec![vec!["0"]; record.fields.len()], 0);
        for mut element in elements {
            if let [".", name, "=", value @ ..] = element {
                let is_named = |field: &Field| field.name.is_some_and(|own| self.text(own) == *name);
                (next, element) = (record.fields.iter().position(is_named).unwrap_or(usize::MAX), value);
            }
            match record.fields.get(next) {
                Some(field) if !record.is_union && field.name.is_some() && element.first() != Some(&".") => {
                    values[next] = self.in_field_order(element, field.ty, depth - 1);
                }
                _ => return words.to_vec(),
            }
            next += 1;
        }
        [vec!["{"], values.join(&","), vec!["}"]].concat()
    }

    fn meaning(&self, symbol: Symbol, form: Form) -> Meaning {
        let name = self.text(symbol);
        let is_public = |is_guarded: bool| is_guarded && !self.seems_private(name);
        match self.unit.bindings.get(symbol) {
            Binding::Constant(index) => {
                let (constant, found) = (&self.unit.constants[index as usize], self.found.constants.get(name));
                // The value of a version or a count changes with each release.
                let moves = found.is_some_and(|found| found.value.is_none()) || self.is_only_a_bound(name);
                if moves
                    || self.is_system(Some(constant.site.pos))
                    || (form == Form::ByName && is_public(found.is_some()))
                {
                    return Meaning::Itself;
                }
                self.spell_in_code(constant.value).map_or(Meaning::Itself, Meaning::Spelled)
            }
            Binding::Typedef(id) => {
                let typedef = &self.unit.typedefs[id as usize];
                let is_own = !self.is_system(typedef.site.map(|site| site.pos));
                let target = self.unit.resolve(typedef.ty);
                Meaning::Type(match self.unit.shape(target) {
                    _ if target.qualifiers != 0 || (form == Form::ByName && is_public(is_own)) => name.to_owned(),
                    Shape::Integer(integer) => integer.spelling().to_owned(),
                    Shape::Real(real) => real.spelling().to_owned(),
                    Shape::Record(id) if is_own => self.key(Item::Record(id)).replace(' ', ":"),
                    Shape::Enum(id) if is_own => self.key(Item::Enum(id)).replace(' ', ":"),
                    _ => name.to_owned(),
                })
            }
            Binding::Undeclared if self.header.macros.get(symbol).is_none() => Meaning::Undeclared,
            _ => Meaning::Itself,
        }
    }

    fn is_only_a_bound(&self, name: &str) -> bool {
        self.found.constants.contains_key(name) && usual::Count::of(name).is_some() && !self.found.used.contains(name)
    }

    fn spell_in_code(&self, value: Value) -> Option<String> {
        match (value.data, self.unit.integer(value.ty)) {
            (Data::Integer(value), Some(integer)) => {
                let size = self.unit.integer_size(integer);
                let is_unsigned = !self.unit.is_signed(integer) && size >= 4;
                Some(Number { value, is_unsigned, is_long: size > 4 }.to_string())
            }
            _ => self.spell(value),
        }
    }
}

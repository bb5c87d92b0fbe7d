//! From the words of a docstring to a type. Every word has to resolve.

use lockstep_python::{Binding, Docstring, Function, Module, Symbol};

use super::{Place, Query, Type, standard};
use crate::imports::split_head;
use crate::package::documented::{Documented, Phrase};

/// A type, how many arguments it takes, and the words for it.
const WORDS: &[(&str, usize, &[&str])] = &[
    ("bool", 0, &["bool", "boolean", "true", "false"]),
    ("int", 0, &["int", "integer", "long"]),
    ("float", 0, &["float", "double", "number"]),
    ("complex", 0, &["complex"]),
    ("str", 0, &["str", "string", "unicode"]),
    ("bytes", 0, &["bytes"]),
    ("bytearray", 0, &["bytearray"]),
    ("object", 0, &["object"]),
    ("list", 1, &["list"]),
    ("set", 1, &["set"]),
    ("frozenset", 1, &["frozenset"]),
    ("dict", 2, &["dict", "dictionary"]),
    ("collections.abc.Hashable", 0, &["hashable"]),
    ("collections.abc.Iterable", 1, &["iterable"]),
    ("collections.abc.Iterator", 1, &["iterator"]),
    ("collections.abc.Sequence", 1, &["sequence"]),
    ("collections.abc.Mapping", 2, &["mapping"]),
];

impl Query<'_> {
    /// A constructor's parameters may be described by its class.
    pub(super) fn documented_parameter(&mut self, place: Place<'_>, function: &Function, name: &str) -> Type {
        let of_class = match place.class {
            Some(class) if function.name == "__init__" => class.class.docstring,
            _ => None,
        };
        let docstrings = [function.docstring, of_class].into_iter().flatten();
        let mut read = docstrings.filter_map(|docstring| self.documented(place.module, docstring));
        let words = read.find_map(|documented| documented.parameter(name).map(str::to_owned));
        words.and_then(|words| self.described(place.module, &words)).unwrap_or(Type::Unknown)
    }

    pub(super) fn documented_result(&mut self, place: Place<'_>, function: &Function) -> Type {
        let documented = function.docstring.and_then(|docstring| self.documented(place.module, docstring));
        let ty = documented.and_then(|documented| self.described(place.module, documented.result()?));
        // Nothing can be done with an `object`, so as a result it means "anything".
        ty.filter(|ty| ty.scalar() != "object").unwrap_or(Type::Unknown)
    }

    fn documented(&self, module: &Module, docstring: Docstring) -> Option<std::sync::Arc<Documented>> {
        let read = || Documented::read(&crate::docstring::text(module, docstring)).into();
        self.index.options.docstring_types.then(|| self.index.docstrings.get_or(module, docstring.span, read))
    }

    fn described(&self, module: &Module, words: &str) -> Option<Type> {
        self.any_of(module, &Phrase::parse(words)?)
    }

    fn any_of(&self, module: &Module, phrases: &[Phrase]) -> Option<Type> {
        phrases.iter().map(|phrase| self.phrase(module, phrase)).collect::<Option<Vec<_>>>().map(Type::union)
    }

    fn phrase(&self, module: &Module, Phrase { name, arguments }: &Phrase) -> Option<Type> {
        let arguments = arguments.iter().map(|it| self.any_of(module, it)).collect::<Option<Vec<_>>>()?;
        let word = name.to_lowercase();
        let is_word = |known: &str| known == word || word.strip_suffix('s') == Some(known);
        let row = WORDS.iter().find(|(.., words)| words.iter().copied().any(is_word));
        match (row, word.as_str(), arguments.len()) {
            (_, "none" | "nonetype", 0) => Some(Type::None),
            (_, "...", 0) => Some(Type::Ellipsis),
            (_, "any", 0) => Some(Type::Unknown),
            (_, "callable" | "function", 0) => {
                Some(Type::Standard("collections.abc.Callable", vec![Type::Ellipsis, Type::Unknown]))
            }
            (_, "tuple" | "tuples", 0) => Some(Type::Standard("tuple", vec![Type::Unknown, Type::Ellipsis])),
            (_, "tuple" | "tuples", _) => Some(Type::Standard("tuple", arguments)),
            (Some(&(ty, count, _)), _, 0) => Some(Type::Standard(ty, vec![Type::Unknown; count])),
            (Some(&(ty, count, _)), _, given) => (given == count).then_some(Type::Standard(ty, arguments)),
            (None, _, 0) => self.named_class(module, name.trim_start_matches('.')),
            (None, ..) => None,
        }
    }

    /// Looks in the module, then among all classes of the package, as Sphinx does for `.Name`.
    fn named_class(&self, module: &Module, name: &str) -> Option<Type> {
        let package = split_head(module.name()).0;
        // Prose puts the project before its class, as in "Shapes circle" for `shapes.Circle`.
        let name = name.split_once(' ').filter(|it| it.0.eq_ignore_ascii_case(package)).map_or(name, |it| it.1);
        let in_module = match module.bindings().get(split_head(name).0) {
            Some(Binding::Import(_) | Binding::Class(_)) => self.project.resolve_name(module, name),
            _ if name.contains('.') => self.project.resolve_absolute(name),
            _ => Symbol::Unknown,
        };
        match in_module {
            Symbol::Class(class) => Some(Type::Instance(class)),
            Symbol::External(name) => standard::class(&name),
            _ => self.index.class_named(name).cloned().map(Type::Instance),
        }
    }
}

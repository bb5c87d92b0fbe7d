//! What a class owes to its bases, where a checker would otherwise fault the stub for it.

use lockstep_python::{Ancestor, Binding, ClassRef};

use super::Declarer;
use crate::package::meaning::{ancestors, has_ancestor, is_abstract};

/// The classes of `collections.abc`, each with an abstract method.
const ABSTRACT: [(&str, &str); 14] = [
    ("AsyncIterator", "__anext__"),
    ("Awaitable", "__await__"),
    ("Iterable", "__iter__"),
    ("Iterator", "__next__"),
    ("Mapping", "__getitem__"),
    ("MutableMapping", "__delitem__"),
    ("MutableMapping", "__setitem__"),
    ("MutableSequence", "__delitem__"),
    ("MutableSequence", "__setitem__"),
    ("MutableSequence", "insert"),
    ("MutableSet", "add"),
    ("MutableSet", "discard"),
    ("Sequence", "__getitem__"),
    ("Sized", "__len__"),
];

impl Declarer<'_> {
    pub(super) fn inherits_variable(&self, class: &ClassRef, name: &str) -> bool {
        ancestors(self.project, class).iter().any(|ancestor| ancestor.class.bindings.get(name).is_some())
    }

    /// Whether an ancestor declares `name` as a `ClassVar`, which an override has to repeat.
    pub(super) fn inherits_class_variable(&self, class: &ClassRef, name: &str) -> bool {
        ancestors(self.project, class).iter().any(|ancestor| match ancestor.class.bindings.all(name).first() {
            Some(Binding::Assign(assign)) => {
                assign.annotation.as_ref().is_some_and(|it| ancestor.module.text(it.span).contains("ClassVar"))
            }
            _ => false,
        })
    }

    /// Whether it inherits abstract methods and declares none. A stub has to say that such a class is meant to be abstract.
    pub(super) fn is_silently_abstract(&self, class: &ClassRef) -> bool {
        let Ok(order) = self.project.mro(class) else { return false };
        if order.len() == 1 || !self.index.abstract_names(class).is_empty() {
            return false;
        }
        let is_missing = |name: &str| {
            let mut owners = order.iter().filter_map(Ancestor::as_class);
            owners.find(|owner| self.index.has_member(owner, name)).is_none_or(|owner| declares_abstract(owner, name))
        };
        let is_concrete =
            |name: &str| !["collections.abc.", "typing.", "abc."].iter().any(|module| name.starts_with(module));
        let has_standard =
            |name| has_ancestor(self.project, class, |it| it.strip_prefix("collections.abc.") == Some(name));
        let is_supplied = |method| method == "__iter__" && (has_standard("Iterator") || has_standard("Sequence"));
        let lacks_standard = || {
            !has_ancestor(self.project, class, is_concrete)
                && ABSTRACT
                    .iter()
                    .any(|&(base, method)| has_standard(base) && !is_supplied(method) && is_missing(method))
        };
        let mut inherited = order[1..].iter().filter_map(Ancestor::as_class);
        inherited.any(|owner| self.index.abstract_names(owner).iter().any(|name| is_missing(name))) || lacks_standard()
    }

    /// Whether `ABCMeta` is its metaclass when it runs.
    pub(super) fn has_abc_metaclass(&self, class: &ClassRef) -> bool {
        let metaclasses: Vec<_> = ancestors(self.project, class)
            .iter()
            .filter_map(|it| Some(it.class.keyword("metaclass")?.last_name() == Some("ABCMeta")))
            .collect();
        let is_abc =
            |name: &str| name == "abc.ABC" || name == "typing.Protocol" || name.starts_with("collections.abc.");
        metaclasses.iter().all(|is_abc| *is_abc)
            && (!metaclasses.is_empty() || has_ancestor(self.project, class, is_abc))
    }
}

fn declares_abstract(class: &ClassRef, name: &str) -> bool {
    matches!(class.class.bindings.all(name).first(), Some(Binding::Function(method)) if is_abstract(method))
}

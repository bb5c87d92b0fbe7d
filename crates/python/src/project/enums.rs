//! Which attributes of an enum are its members.

use lockstep_core::Span;
use rustc_hash::FxHashSet;

use super::dataclass::doc_below;
use super::{Ancestor, ClassRef, Project, Symbol};
use crate::model::for_each_name;
use crate::{Expr, ExprKind, Stmt, StmtKind};

const ENUM_BASES: [&str; 6] = ["Enum", "IntEnum", "StrEnum", "ReprEnum", "Flag", "IntFlag"];
const DESCRIPTORS: [&str; 7] = [
    "nonmember",
    "property",
    "staticmethod",
    "classmethod",
    "cached_property",
    "partialmethod",
    "DynamicClassAttribute",
];

/// A name that the body of an enum makes a member, or a later name for one.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct EnumEntry {
    /// Its name.
    pub name: String,
    /// Where the name is written.
    pub span: Span,
    /// What is assigned to it. `None` if it is unpacked, or is a function under `@member`.
    pub value: Option<Expr>,
    /// The string on the line below it.
    pub doc: Option<String>,
    /// Whether it stands under a condition or in a loop, and so may not exist.
    pub is_conditional: bool,
}

impl Project<'_> {
    /// Whether the class derives from `enum.Enum`, or from a backport of one of that module's classes.
    pub fn is_enum(&self, class: &ClassRef) -> bool {
        self.search().mro_or_alone(class).iter().any(|ancestor| enum_base(ancestor).is_some())
    }

    /// The members that the body of an enum defines, in order. [`Constants`](crate::Constants) gives their values.
    pub fn enum_entries(&self, class: &ClassRef) -> Vec<EnumEntry> {
        let ignored = self.own_value(class, "_ignore_").map(|names| listed_names(&names)).unwrap_or_default();
        let (body, mut entries) = (&class.class.body, Vec::new());
        for (index, top) in body.iter().enumerate() {
            Stmt::walk(std::slice::from_ref(top), &mut |statement| {
                let is_conditional = !std::ptr::eq(statement, top);
                self.attributes_of(class, statement, &mut |name, span, value| {
                    if !is_reserved(name) && !ignored.contains(name) {
                        let (name, value, doc) = (name.to_owned(), value.cloned(), doc_below(body, index));
                        entries.push(EnumEntry { name, span, value, doc, is_conditional });
                    }
                });
            });
        }
        entries
    }

    /// Visits each name that a statement binds to data, and not to a method or another descriptor.
    fn attributes_of(&self, class: &ClassRef, statement: &Stmt, visit: &mut dyn FnMut(&str, Span, Option<&Expr>)) {
        match &statement.kind {
            StmtKind::Assign(assign) => {
                let Some(value) = assign.value.as_ref().filter(|value| !self.is_descriptor(class, value)) else {
                    return;
                };
                for target in &assign.targets {
                    for_each_name(target, &mut |name, span| visit(name, span, target.as_name().map(|_| value)));
                }
            }
            StmtKind::Function(function)
                if function.decorators.iter().any(|it| self.full_name(class, it) == "enum.member") =>
            {
                visit(&function.name, function.name_span, None);
            }
            StmtKind::Block(block) => {
                for it in &block.targets {
                    for_each_name(it, &mut |name, span| visit(name, span, None));
                }
            }
            _ => {}
        }
    }

    fn is_descriptor(&self, class: &ClassRef, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Lambda(..) => true,
            ExprKind::Name(_) | ExprKind::Attribute(..) => {
                matches!(self.resolve(&class.module, value), Symbol::Function(..))
            }
            ExprKind::Call(call) => match self.resolve(&class.module, &call.function) {
                Symbol::External(name) => name.rsplit('.').next().is_some_and(|last| DESCRIPTORS.contains(&last)),
                Symbol::Class(made) => self.lookup(&made, "__get__").is_some(),
                _ => false,
            },
            _ => false,
        }
    }
}

/// The last name of a class of `enum`. Backports keep those names.
pub(crate) fn enum_base(ancestor: &Ancestor) -> Option<&str> {
    let Ancestor::External(name) = ancestor else { return None };
    name.rsplit('.').next().filter(|last| ENUM_BASES.contains(last))
}

/// Whether it is `__dunder__`, `_sunder_` or `__private`.
fn is_reserved(name: &str) -> bool {
    name.starts_with("__") || (name.len() > 2 && name.starts_with('_') && name.ends_with('_') && !name.ends_with("__"))
}

fn listed_names(names: &Expr) -> FxHashSet<String> {
    let mut texts = Vec::from_iter(names.as_str());
    names.for_each_child(|item| texts.extend(item.as_str()));
    texts.iter().flat_map(|text| text.split([',', ' ', '\n'])).map(str::to_owned).collect()
}

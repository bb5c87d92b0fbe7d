//! C's types as trees that outlive the header, and their spelling.

use std::fmt::{self, Write};
use std::sync::Arc;

use lockstep_c::unit::{CONST, Integer, Real, VOLATILE};

pub(crate) const QUALIFIERS: [(u8, &str); 2] = [(CONST, "const"), (VOLATILE, "volatile")];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Type {
    /// `const` and `volatile`. No caller can tell whether a pointer is `restrict`.
    pub(crate) qualifiers: u8,
    pub(crate) kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Void,
    Integer(Integer),
    Real(Real),
    Typedef(String),
    /// A record or an enum, by its key: `struct job`, or `struct <job_t>` if it has no tag.
    Tag(String),
    Pointer(Box<Type>),
    Array(Box<Type>, Option<u64>),
    Function(Arc<Signature>),
    /// Any rarer type that is made from one other, such as `_Atomic(int)` or `__vector16(float)`.
    Wrapped(String, Box<Type>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    pub(crate) returns: Type,
    pub(crate) parameters: Vec<Type>,
    /// One for each parameter.
    pub(crate) labels: Vec<Label>,
    pub(crate) variadic: bool,
    /// `None` is the platform's own.
    pub(crate) convention: Option<String>,
}

/// What a parameter's declaration tells callers, and its type does not.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Label {
    /// Kept only if another parameter has the same kind of type, so that the two could be swapped unseen.
    pub(crate) name: Option<String>,
    /// The length of the array that it is declared as.
    pub(crate) length: Option<u64>,
}

/// Whether a spelling has the parameters' labels. Messages and approvals have none.
#[derive(Clone, Copy)]
enum Labels {
    Shown,
    Omitted,
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Type {
        Type { qualifiers: 0, kind }
    }
}

impl Kind {
    /// The types that it is made of. A name is made of none.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Type> {
        let (first, parameters) = match self {
            Kind::Pointer(inner) | Kind::Array(inner, _) | Kind::Wrapped(_, inner) => (Some(&**inner), &[][..]),
            Kind::Function(signature) => (Some(&signature.returns), &signature.parameters[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(parameters)
    }

    /// The typedef's name, or the key of the record or enum.
    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Kind::Typedef(name) | Kind::Tag(name) => Some(name),
            _ => None,
        }
    }
}

impl Type {
    /// The type and all that is written in it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Type> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|ty| pending.extend(ty.kind.children())))
    }

    /// The declaration of `name` with this type.
    pub(crate) fn declaring(&self, name: &str) -> String {
        self.around(name.to_owned(), Labels::Omitted)
    }

    /// As a lock spells it.
    pub(crate) fn with_labels(&self) -> String {
        self.around(String::new(), Labels::Shown)
    }

    fn around(&self, mut declarator: String, labels: Labels) -> String {
        let qualifiers = QUALIFIERS.iter().filter(|(bit, _)| self.qualifiers & bit != 0);
        let qualifiers: String = qualifiers.flat_map(|(_, word)| [word, " "]).collect();
        let wrapped;
        let base = match &self.kind {
            Kind::Pointer(target) => {
                let pointer = format!("*{qualifiers}{declarator}");
                let declarator = match target.kind {
                    Kind::Array(..) | Kind::Function(_) => format!("({})", pointer.trim_end()),
                    _ => pointer.trim_end().to_owned(),
                };
                return target.around(declarator, labels);
            }
            Kind::Array(element, length) => {
                _ = write!(declarator, "[{}]", length.map(|length| length.to_string()).unwrap_or_default());
                return element.around(declarator, labels);
            }
            Kind::Function(signature) => {
                return signature.returns.around(declarator + &signature.suffix(labels), labels);
            }
            Kind::Void => "void",
            Kind::Integer(integer) => integer.spelling(),
            Kind::Real(real) => real.spelling(),
            Kind::Typedef(name) | Kind::Tag(name) => name,
            Kind::Wrapped(word, inner) => {
                wrapped = format!("{word}({inner})");
                &wrapped
            }
        };
        let gap = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
        [&qualifiers, base, gap, &declarator].concat()
    }
}

impl Signature {
    fn suffix(&self, labels: Labels) -> String {
        let mut list = Vec::with_capacity(self.parameters.len());
        for (ty, label) in self.parameters.iter().zip(&self.labels) {
            let name = label.name.clone().unwrap_or_default();
            list.push(match (labels, &ty.kind, label.length) {
                (Labels::Omitted, ..) => ty.to_string(),
                (Labels::Shown, Kind::Pointer(element), Some(length)) => {
                    element.around(format!("{name}[{length}]"), labels)
                }
                (Labels::Shown, ..) => ty.around(name, labels),
            });
        }
        if self.variadic {
            list.push("...".to_owned());
        } else if list.is_empty() {
            list.push("void".to_owned());
        }
        let convention = self.convention.as_ref().map(|name| format!(" [[{name}]]")).unwrap_or_default();
        format!("({}){convention}", list.join(", "))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.around(String::new(), Labels::Omitted))
    }
}

/// The key of a record or an enum that has no tag, and goes by `name`.
pub(crate) fn untagged_key(keyword: &str, name: &str) -> String {
    format!("{keyword} <{name}>")
}

pub(crate) fn has_tag(key: &str) -> bool {
    key.contains(' ') && !key.ends_with('>')
}

/// A key without its keyword and brackets, as patterns and approvals name it. Any other name stays as it is.
pub(crate) fn bare(key: &str) -> &str {
    // The longest keyword is `struct`.
    let space = key.bytes().take(7).position(|byte| byte == b' ');
    space.map_or(key, |at| key[at + 1..].trim_matches(['<', '>']))
}

/// A key or a name as a message shows it.
pub(crate) fn shown(key: &str) -> &str {
    if has_tag(key) { key } else { bare(key) }
}

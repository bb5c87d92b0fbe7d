//! A C API in C++ spelling.
//!
//! This is no C++ front end. Each declaration is respelled as C and handed to the C parser. One that needs more of
//! C++ is skipped and named, and a type that does is opaque.

mod declaration;
mod expression;
pub(crate) mod library;
mod outline;
mod respell;
mod scopes;
mod tags;
mod translate;

use std::ops::Range;

use rustc_hash::FxHashMap;

pub(crate) use self::respell::macro_in_c;
pub(crate) use self::scopes::Scopes;
pub(crate) use self::translate::translate;
use crate::lex::{Pos, Symbol};

/// What a header in C++ has beyond its declarations in C. It is empty for a header in C.
#[derive(Default)]
pub struct Cpp {
    /// In order.
    pub skipped: Vec<Skipped>,
    /// By the name in C of each thing that is declared in a namespace, a record or an `enum class`.
    pub paths: FxHashMap<Symbol, Path>,
    /// For each opaque record that stands for an instance or a member of what was skipped, the name of that.
    pub instances: FxHashMap<Symbol, Symbol>,
}

/// A declaration that is not read, or a record whose content is not.
pub struct Skipped {
    /// The name that it would have in C.
    pub name: Symbol,
    /// Where it is named.
    pub pos: Pos,
    /// A clause for a message.
    pub reason: String,
    /// The packing and the inline namespaces around it. Its tokens follow, if it is the project's and this is a survey.
    pub text: String,
    tokens: Range<usize>,
}

/// Where in C++ something is declared.
#[derive(Clone)]
pub struct Path {
    /// Such as `ocr::layout`. Inline and unnamed namespaces do not count.
    pub namespace: String,
    /// Its name there, after those of the records and the `enum class` around it, as in `Page_Mode`.
    pub local: String,
    /// Its own name.
    pub own: Symbol,
}

impl Path {
    /// As patterns see it: `ocr::Page_Mode`.
    pub fn qualified(&self) -> String {
        if self.namespace.is_empty() { self.local.clone() } else { format!("{}::{}", self.namespace, self.local) }
    }
}

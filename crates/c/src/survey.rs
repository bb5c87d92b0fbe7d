//! How a library's headers are written, beyond what they declare. [`Reader::survey`](crate::Reader::survey) keeps it.

use std::ops::Range;

use crate::Macro;
use crate::lex::{Pos, Symbol, Token};

/// What only a guard needs to know. All of it is about the files outside the system's folders.
#[derive(Clone, Default)]
pub struct Survey {
    /// What the parser read, which [`Site::tokens`](crate::unit::Site::tokens) and the other indices here are into.
    pub tokens: Vec<Token>,
    /// In C++, the index that each had before it was respelled.
    pub(crate) origins: Vec<u32>,
    /// The branches of each conditional that was reached, in order. Those within a skipped branch are not.
    pub branches: Vec<Branch>,
    /// The macros that the text names, and those without parameters that these lead to, in order.
    pub macro_uses: Vec<MacroUse>,
    /// The code that callers compile in, once [`Reader::expand_code`](crate::Reader::expand_code) has been called.
    pub code: Vec<Expansion>,
}

/// The text from an `#if`, `#elif` or `#else` to the next directive of its conditional.
#[derive(Clone)]
pub struct Branch {
    /// The name of its directive.
    pub pos: Pos,
    /// Where its text is.
    pub text: Range<Pos>,
    /// The index of the first token after its directive.
    pub token: u32,
    /// The compiler takes it.
    pub is_read: bool,
    /// `#ifdef X` is `defined X`, and `#else` has none.
    pub condition: Vec<Term>,
    /// The branch before it in its conditional, as an index into [`Survey::branches`].
    pub previous: Option<usize>,
}

/// One token of a condition, before expansion.
#[derive(Clone, Copy)]
pub struct Term {
    /// Its spelling.
    pub symbol: Symbol,
    /// The macro of that name when the condition was met.
    pub meaning: TermMeaning,
}

/// What a token of a condition stands for.
#[derive(Clone, Copy)]
pub enum TermMeaning {
    /// It is a number or an operator, or a name such as `__has_include`.
    Other,
    /// It is a name, and no macro.
    Undefined,
    /// It names this macro.
    Defined(Macro),
}

/// A macro that was expanded.
#[derive(Clone, Copy)]
pub struct MacroUse {
    /// Its name.
    pub name: Symbol,
    /// The index of the first token from there on.
    pub token: u32,
    /// It is in neither the body nor an argument of another.
    pub is_outermost: bool,
}

/// Code with the project's macros expanded. Constants and the system's macros keep their names.
#[derive(Clone)]
pub struct Expansion {
    /// Whose code it is.
    pub of: CodeOwner,
    /// A macro's parameters are the names `$1`, `$2` and so on.
    pub tokens: Vec<Token>,
}

/// What has code.
#[derive(Clone, Copy)]
pub enum CodeOwner {
    /// A macro that is no constant.
    Macro(Macro),
    /// A function with a body or a variable with an initializer, as an index into the unit's objects.
    Object(usize),
}

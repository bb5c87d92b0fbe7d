//! Evaluates description files: Python that builds values and hands them to a few known functions.
//!
//! The language is assignment, `for`, `if`, `assert`, literals, operators, comprehensions and string
//! formatting. Nothing can be imported or defined, and anything outside the language is an error at its span.
//! The functions that a file calls are supplied by a [`Host`].
//!
//! ```
//! use lockstep_core::{Diagnostic, Source};
//! use lockstep_python::eval::{self, Call, Data, Host, Object};
//!
//! struct Greetings(Vec<String>);
//!
//! impl Host for Greetings {
//!     fn functions(&self) -> &'static [&'static str] {
//!         &["greet"]
//!     }
//!
//!     fn call(&mut self, call: Call<'_>) -> Result<Object, Diagnostic> {
//!         for argument in call.positional {
//!             if let Data::Str(text) = argument.data {
//!                 self.0.push(text);
//!             }
//!         }
//!         Ok(Object(0))
//!     }
//! }
//!
//! let mut host = Greetings(Vec::new());
//! eval::run(&[Source::new("hello.py", "greet(*[f'no. {n + 1}' for n in range(2)])")], &mut host).unwrap();
//! assert_eq!(host.0, ["no. 1", "no. 2"]);
//! ```

mod builtin;
mod call;
mod expression;
mod format;
mod format_spec;
mod function;
mod machine;
mod operator;
mod statement;
#[cfg(test)]
mod tests;

use lockstep_core::{Diagnostic, Diagnostics, Location, Source, Span};

pub use self::builtin::title;
pub use self::function::{Helpers, apply};
use self::machine::Machine;
use crate::codes;

/// A syntax tree can take 60 times the memory of its text.
const MAX_SOURCE_BYTES: usize = 8 << 20;

/// Something that a [`Host`] made. Only the host knows what the number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object(pub usize);

/// A value as a [`Host`] receives it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// `None`.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// An integer. Arithmetic may pass through larger ones, but a host is never given them.
    Int(i128),
    /// A float.
    Float(f64),
    /// A string.
    Str(String),
    /// A list, tuple or range.
    Sequence(Vec<Argument>),
    /// The result of an earlier call.
    Object(Object),
}

/// A value, and the expression that gave it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Argument {
    /// The value.
    pub data: Data,
    /// The argument's expression or, for an element of a sequence, the expression that put it there.
    pub location: Location,
}

/// A call of one of a [`Host`]'s functions, or of a method of one of its objects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The object whose method is called.
    pub receiver: Option<Object>,
    /// The function or method.
    pub name: &'a str,
    /// Where that name is written.
    pub location: Location,
    /// The arguments without a name, with `*` expanded.
    pub positional: Vec<Argument>,
    /// The arguments with a name, with `**` expanded. A name may be repeated.
    pub keywords: Vec<(String, Argument)>,
}

/// The functions and objects that a description file can use.
pub trait Host: Send {
    /// The functions that are defined before the first line.
    fn functions(&self) -> &'static [&'static str];

    /// Carries out a call. An error abandons the top-level statement, and evaluation goes on with the next.
    fn call(&mut self, call: Call<'_>) -> Result<Object, Diagnostic>;

    /// What `str(object)` gives, if the object has a text.
    fn text(&self, _object: Object) -> Option<&str> {
        None
    }

    /// What `object.name` gives, if there is such an attribute.
    fn attribute(&self, _object: Object, _name: &str) -> Option<&str> {
        None
    }

    /// The bytes that the host may copy each time it is passed `object`. They count against the memory budget.
    fn size(&self, _object: Object) -> usize {
        0
    }
}

/// Evaluates `sources` in order, with one set of variables.
///
/// The sources may hold 8 MiB together. A run may take 5 million steps and allocate 256 MiB in all, counting what it
/// passes to the host.
pub fn run(sources: &[Source], host: &mut dyn Host) -> Result<(), Diagnostics> {
    let mut room = MAX_SOURCE_BYTES;
    for source in sources {
        room = room.checked_sub(source.text().len()).ok_or_else(|| {
            let message = format!("the files to evaluate run past the limit of {} MiB", MAX_SOURCE_BYTES >> 20);
            Diagnostic::error(codes::EVAL_LIMIT, message).at(source.at(Span::new(room, room)))
        })?;
    }
    crate::syntax::with_asts(sources, |files| Machine::new(sources, host).run(files))?.or_ok(())
}

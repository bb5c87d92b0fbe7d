//! Questions that the generator asks about single items.

use lockstep_core::Location;

use super::{Trait, Visibility};
use crate::NameKind;

/// Decides what a [`RustStyle`](super::RustStyle)'s patterns cannot. Each answer of `None` leaves the choice to the style.
///
/// The methods run on the thread that calls [`Header::rust_with`](crate::Header::rust_with).
#[allow(unused_variables)]
pub trait Hooks {
    /// Whether a macro may become a constant, or be used by one.
    fn keeps_macro(&self, definition: &MacroDefinition<'_>) -> bool {
        true
    }

    /// The type of an integer macro: a C type such as `c_int`, or any Rust type.
    fn macro_type(&self, name: &str, value: i128) -> Option<String> {
        None
    }

    /// Is told of each macro that is a string.
    fn text_macro(&self, name: &str, text: &[u8]) {}

    /// A name for a function or a variable, which patterns then see in place of its own.
    fn object_name(&self, kind: NameKind, name: &str) -> Option<String> {
        None
    }

    /// The exact symbol of a function or a variable.
    fn symbol(&self, kind: NameKind, name: &str) -> Option<String> {
        None
    }

    /// A name for an item, which only the output has.
    fn item_name(&self, kind: NameKind, name: &str) -> Option<String> {
        None
    }

    /// A name for an enumerator.
    fn variant_name(&self, variant: &Variant<'_>) -> Option<String> {
        None
    }

    /// What becomes of an enumerator.
    fn variant_role(&self, variant: &Variant<'_>) -> Option<VariantRole> {
        None
    }

    /// Whether a type that the user supplies has a trait. `PartialEq` stands for all four comparisons.
    fn supplied_trait(&self, name: &str, asked: Trait) -> Option<Support> {
        None
    }

    /// More derives for a type.
    fn derives(&self, name: &str, kind: TypeKind) -> Vec<String> {
        Vec::new()
    }

    /// More attributes for a type, each with its `#[...]`.
    fn attributes(&self, name: &str, kind: TypeKind) -> Vec<String> {
        Vec::new()
    }

    /// A name for a member.
    fn member_name(&self, member: &Member<'_>) -> Option<String> {
        None
    }

    /// Who sees a member.
    fn member_visibility(&self, member: &Member<'_>) -> Option<Visibility> {
        None
    }

    /// Attributes for a member, each without its `#[...]`.
    fn member_attributes(&self, member: &Member<'_>) -> Vec<String> {
        Vec::new()
    }

    /// Markdown to stand for a doc comment.
    fn comment(&self, text: &str) -> Option<String> {
        None
    }

    /// For a wrapped `static` function that takes a `va_list`: the name of a variadic function to bind in its place.
    fn variadic_wrapper(&self, name: &str) -> Option<String> {
        None
    }

    /// Is told of each item that is written.
    fn found(&self, item: &Found<'_>) {}
}

/// No hooks.
impl Hooks for () {}

/// One `#define`.
#[derive(Clone, Copy)]
pub struct MacroDefinition<'a> {
    pub(crate) header: &'a crate::Header,
    pub(crate) definition: lockstep_c::Macro,
}

/// What a token of a macro is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// An operator or a bracket.
    Punctuation,
    /// A keyword.
    Keyword,
    /// Any other name.
    Identifier,
    /// A number, a character or a string.
    Literal,
}

impl<'a> MacroDefinition<'a> {
    /// The macro's name.
    pub fn name(&self) -> &'a str {
        self.header.text(self.definition.name)
    }

    /// The names of its parameters, if it is like a function.
    pub fn parameters(&self) -> Option<Vec<&'a str>> {
        let names =
            self.header.parsed.macros.parameters(self.definition).iter().map(|token| self.header.text(token.symbol));
        self.definition.function_like.then(|| names.collect())
    }

    /// The tokens that it stands for.
    pub fn body(&self) -> impl Iterator<Item = (TokenKind, &'a str)> {
        use lockstep_c::lex::Kind;
        let (header, definition) = (self.header, self.definition);
        header.parsed.macros.body(definition).iter().map(move |token| match token.kind {
            Kind::Parameter => (
                TokenKind::Identifier,
                header.text(header.parsed.macros.parameters(definition)[token.symbol.index()].symbol),
            ),
            Kind::Name if token.is_identifier() => (TokenKind::Identifier, header.text(token.symbol)),
            Kind::Name => (TokenKind::Keyword, header.text(token.symbol)),
            Kind::Number | Kind::Character | Kind::String => (TokenKind::Literal, header.text(token.symbol)),
            _ => (TokenKind::Punctuation, header.text(token.symbol)),
        })
    }
}

/// An enumerator.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Variant<'a> {
    /// Its enum, as C spells it: `enum tag`, or a typedef's name.
    pub parent: &'a str,
    /// Its name in C.
    pub name: &'a str,
    /// Its value.
    pub value: i128,
    /// Whether its enum is based on a signed type.
    pub is_signed: bool,
    /// Whether its enum is based on `bool`.
    pub is_bool: bool,
}

/// What becomes of an enumerator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariantRole {
    /// What its enum's style says.
    Usual,
    /// In a Rust `enum`, a constant as well, which gives way to any other enumerator of its value.
    Constant,
    /// Nothing.
    Hidden,
}

/// Whether a type has a trait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Support {
    /// It has, and a record that holds it can derive the trait.
    Derived,
    /// A record that holds it must have the trait written out.
    WrittenOut,
    /// It has not.
    Absent,
}

/// The keyword of a Rust type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind {
    /// `struct`.
    Struct,
    /// `enum`, or the tuple struct that stands for a C enum.
    Enum,
    /// `union`.
    Union,
}

/// A member of a record, or the `0` of a tuple struct.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Member<'a> {
    /// The Rust name of its record.
    pub parent: &'a str,
    /// What that is in C.
    pub parent_kind: TypeKind,
    /// Its name.
    pub name: &'a str,
    /// The C name of its type, unless that is a pointer or an array.
    pub type_name: Option<&'a str>,
}

/// An item that is written.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    /// A number that no other item has.
    pub id: usize,
    /// What it is.
    pub kind: FoundKind,
    /// Its name in C, if it has one.
    pub c_name: Option<&'a str>,
    /// Its name in Rust.
    pub name: &'a str,
    pub(crate) files: &'a lockstep_c::lex::Files,
    pub(crate) pos: Option<lockstep_c::lex::Pos>,
}

/// What a [`Found`] item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FoundKind {
    /// A record or an enum.
    Type(TypeKind),
    /// A typedef, with the number of the item that it names.
    Alias(usize),
    /// A function.
    Function,
    /// A constant.
    Constant,
    /// A variable.
    Variable,
}

impl Found<'_> {
    /// Where it is declared, unless the compiler declares it.
    pub fn location(&self) -> Option<Location> {
        self.pos.map(|pos| self.files.locate(pos))
    }
}

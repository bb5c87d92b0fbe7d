//! Code of yours that is asked about single items.

pub(crate) mod cargo;
mod facts;

pub use facts::{
    AttributeInfo, DeriveInfo, DeriveTrait, DiscoveredItem, DiscoveredItemId, EnumVariantCustomBehavior,
    EnumVariantValue, FieldAttributeInfo, FieldInfo, ImplementsTrait, IntKind, ItemInfo, ItemKind,
    MacroParsingBehavior, SourceLocation, Token, TokenKind, TypeKind,
};

use crate::FieldVisibilityKind;

/// Give one to [`Builder::parse_callbacks`](crate::Builder::parse_callbacks).
///
/// Where several answer one question, the last answer that is not `None` counts. Lists are joined.
#[allow(unused_variables)]
pub trait ParseCallbacks: std::fmt::Debug {
    /// Whether a macro may become a constant, or be used by one.
    fn will_parse_macro(&self, name: &str) -> MacroParsingBehavior {
        MacroParsingBehavior::Default
    }

    /// A name for a function or a variable, which patterns then see in place of its own. Its symbol stays.
    fn generated_name_override(&self, item: ItemInfo<'_>) -> Option<String> {
        None
    }

    /// The exact symbol of a function or a variable.
    fn generated_link_name_override(&self, item: ItemInfo<'_>) -> Option<String> {
        None
    }

    /// Edits a macro before it becomes a constant. The first token is its name. Declarations see the macro as it was.
    fn modify_macro(&self, name: &str, tokens: &mut Vec<Token>) {}

    /// The type of an integer macro. A value above `i64::MAX` is given by its bits.
    fn int_macro(&self, name: &str, value: i64) -> Option<IntKind> {
        None
    }

    /// Is told of each macro that is a string.
    fn str_macro(&self, name: &str, value: &[u8]) {}

    /// Is told of each macro that is like a function: `NAME(a,b)`, and the tokens of its body.
    fn func_macro(&self, name: &str, body: &[&[u8]]) {}

    /// What becomes of an enumerator. Its enum is spelled `enum tag`, or by its typedef's name.
    fn enum_variant_behavior(
        &self,
        enum_name: Option<&str>,
        name: &str,
        value: EnumVariantValue,
    ) -> Option<EnumVariantCustomBehavior> {
        None
    }

    /// A name for an enumerator. Its enum is spelled `enum tag`, or by its typedef's name.
    fn enum_variant_name(&self, enum_name: Option<&str>, name: &str, value: EnumVariantValue) -> Option<String> {
        None
    }

    /// A name for an item, which only the output has.
    fn item_name(&self, item: ItemInfo<'_>) -> Option<String> {
        None
    }

    /// Is told of each header that the builder was given.
    fn header_file(&self, path: &str) {}

    /// Is told of each other file that is read.
    fn include_file(&self, path: &str) {}

    /// Is told of each environment variable that is read.
    fn read_env_var(&self, name: &str) {}

    /// Whether a type that you supply has a trait. Without an answer it has none.
    fn blocklisted_type_implements_trait(&self, name: &str, asked: DeriveTrait) -> Option<ImplementsTrait> {
        None
    }

    /// More derives for a type.
    fn add_derives(&self, info: &DeriveInfo<'_>) -> Vec<String> {
        Vec::new()
    }

    /// More attributes for a type, each with its `#[...]`.
    fn add_attributes(&self, info: &AttributeInfo<'_>) -> Vec<String> {
        Vec::new()
    }

    /// Attributes for a member, each without its `#[...]`.
    fn field_attributes(&self, info: &FieldAttributeInfo<'_>) -> Vec<String> {
        Vec::new()
    }

    /// Markdown to stand for a doc comment, which comes without its markers.
    fn process_comment(&self, comment: &str) -> Option<String> {
        None
    }

    /// Who sees a member.
    fn field_visibility(&self, info: FieldInfo<'_>) -> Option<FieldVisibilityKind> {
        None
    }

    /// A name for a member.
    fn field_name(&self, info: FieldInfo<'_>) -> Option<String> {
        None
    }

    /// For a wrapped `static` function that takes a `va_list`: the name of a variadic function to bind in its place.
    fn wrap_as_variadic_fn(&self, name: &str) -> Option<String> {
        None
    }

    /// Is told of each item that is written.
    fn new_item_found(&self, id: DiscoveredItemId, item: DiscoveredItem, location: Option<&SourceLocation>) {}
}

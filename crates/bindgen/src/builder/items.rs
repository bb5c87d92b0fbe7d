//! The options that shape types and constants.

use lockstep_headers::style::{AliasStyle, EnumStyle, Trait, UnionStyle};

use super::{Builder, owned};
use crate::{AliasVariation, EnumVariation, FieldVisibilityKind, MacroTypeVariation, NonCopyUnionStyle};

impl Builder {
    patterns! { AsRef<str>, owned;
        /// Makes enums modules of constants. This style wins over all that follow, and so on down.
        constified_enum_module, "--constified-enum-module", |it, pattern| it.style.enums.push((pattern, EnumStyle::Module));
        /// Makes enums tuple structs that have `|` and `&`.
        bitfield_enum, "--bitfield-enum", |it, pattern| it.style.enums.push((pattern, EnumStyle::Flags));
        /// Makes enums tuple structs with associated constants.
        newtype_enum, "--newtype-enum", |it, pattern| it.style.enums.push((pattern, EnumStyle::Newtype));
        /// Makes enums tuple structs with free constants.
        newtype_global_enum, "--newtype-global-enum", |it, pattern| it.style.enums.push((pattern, EnumStyle::NewtypeGlobal));
        /// Makes enums Rust `enum`s. A value that one does not list is undefined behaviour.
        rustified_enum, "--rustified-enum", |it, pattern| it.style.enums.push((pattern, EnumStyle::Rust));
        /// Makes enums Rust `enum`s that are `#[non_exhaustive]`.
        rustified_non_exhaustive_enum, "--rustified-non-exhaustive-enum", |it, pattern| it.style.enums.push((pattern, EnumStyle::RustNonExhaustive));
        /// Makes enums aliases with free constants.
        constified_enum, "--constified-enum", |it, pattern| it.style.enums.push((pattern, EnumStyle::Constants));
        /// Makes typedefs `type`s.
        type_alias, "--normal-alias", |it, pattern| it.style.aliases.push((pattern, AliasStyle::Plain));
        /// Makes typedefs tuple structs.
        new_type_alias, "--new-type-alias", |it, pattern| it.style.aliases.push((pattern, AliasStyle::Newtype));
        /// Makes typedefs tuple structs with `Deref` and `DerefMut`.
        new_type_alias_deref, "--new-type-alias-deref", |it, pattern| it.style.aliases.push((pattern, AliasStyle::NewtypeDeref));
        /// Makes unions structs of `__BindgenUnionField`s, if a member is not `Copy`.
        bindgen_wrapper_union, "--bindgen-wrapper-union", |it, pattern| it.style.unions.push((pattern, UnionStyle::Wrapper));
        /// Makes unions hold `ManuallyDrop`s, if a member is not `Copy`.
        manually_drop_union, "--manually-drop-union", |it, pattern| it.style.unions.push((pattern, UnionStyle::ManuallyDrop));
    }

    patterns! { Into<String>, Into::into;
        /// Keeps `Copy` from types, and from those that hold them.
        no_copy, "--no-copy", |it, pattern| it.style.withheld.push((pattern, Trait::Copy));
        /// Keeps `Debug` from types, and from those that hold them.
        no_debug, "--no-debug", |it, pattern| it.style.withheld.push((pattern, Trait::Debug));
        /// Keeps `Default` from types, and from those that hold them.
        no_default, "--no-default", |it, pattern| it.style.withheld.push((pattern, Trait::Default));
        /// Keeps `Hash` from types, and from those that hold them.
        no_hash, "--no-hash", |it, pattern| it.style.withheld.push((pattern, Trait::Hash));
        /// Keeps `PartialEq` from types, and from those that hold them.
        no_partialeq, "--no-partialeq", |it, pattern| it.style.withheld.push((pattern, Trait::PartialEq));
        /// Marks types `#[must_use]`, and the functions that return them.
        must_use_type, "--must-use-type", |it, pattern| it.style.must_use.push(pattern);
    }

    toggles! {
        /// Whether `Copy` and `Clone` are derived. On by default.
        derive_copy, "--no-derive-copy" if false, |it, on| it.derive(&[Trait::Copy], on);
        /// Whether `Debug` is derived. On by default.
        derive_debug, "--no-derive-debug" if false, |it, on| it.derive(&[Trait::Debug], on);
        /// Whether records have `Default`. Where it cannot be derived, it gives zeroes.
        derive_default, "--with-derive-default" if true, |it, on| it.derive(&[Trait::Default], on);
        /// Whether `Hash` is derived.
        derive_hash, "--with-derive-hash" if true, |it, on| it.derive(&[Trait::Hash], on);
        /// Whether `PartialEq` is derived. Turning it off turns `Eq` off.
        derive_partialeq, "--with-derive-partialeq" if true, |it, on| it.derive(&[Trait::PartialEq, Trait::Eq][..if on { 1 } else { 2 }], on);
        /// Whether `Eq` is derived. Turning it on turns `PartialEq` on.
        derive_eq, "--with-derive-eq" if true, |it, on| it.derive(&[Trait::Eq, Trait::PartialEq][..if on { 2 } else { 1 }], on);
        /// Whether `PartialOrd` is derived where `PartialEq` is. Turning it off turns `Ord` off.
        derive_partialord, "--with-derive-partialord" if true, |it, on| it.derive(&[Trait::PartialOrd, Trait::Ord][..if on { 1 } else { 2 }], on);
        /// Whether `PartialOrd` is derived, and `Ord` where `Eq` is.
        derive_ord, "--with-derive-ord" if true, |it, on| it.derive(&[Trait::Ord, Trait::PartialOrd], on);
        /// Whether `Debug` is written out where it cannot be derived.
        impl_debug, "--impl-debug" if true, |it, on| it.style.implement_debug = on;
        /// Whether `PartialEq` is written out where a type that you supply asks for that.
        impl_partialeq, "--impl-partialeq" if true, |it, on| it.style.implement_partial_eq = on;
        /// Whether an enumerator that becomes a free constant has its enum's name before its own. On by default.
        prepend_enum_name, "--no-prepend-enum-name" if false, |it, on| it.style.enum_prefixes = on;
        /// Whether an enum is based on `u32` or the like, and not on `c_uint`.
        translate_enum_integer_types, "--translate-enum-integer-types" if true, |it, on| it.style.sized_enum_types = on;
        /// Whether names start with `struct_`, `union_` or `enum_`.
        c_naming, "--c-naming" if true, |it, on| it.style.keyword_names = on;
        /// Whether all padding is a member.
        explicit_padding, "--explicit-padding" if true, |it, on| it.style.explicit_padding = on;
        /// Whether `size_t` and `ssize_t` are `usize` and `isize`. On by default.
        size_t_is_usize, "--no-size_t-is-usize" if false, |it, on| it.style.size_t_is_usize = on;
        /// Whether integer macros get the smallest type that holds them.
        fit_macro_constants, "--fit-macro-constant-types" if true, |it, on| it.style.smallest_macros = on;
        /// Whether strings are `&CStr`, and not `&[u8; N]`.
        generate_cstr, "--generate-cstr" if true, |it, on| it.style.c_strings = on;
    }

    switches! {
        /// Gives a type that is defined in a record its own name, without the record's before it.
        disable_nested_struct_naming, "--disable-nested-struct-naming", |it| it.style.nested_names = false;
        /// Leaves the name of a C++ namespace out of the names of its items.
        disable_name_namespacing, "--disable-name-namespacing", |it| it.style.namespace_names = false;
        /// Makes every union a struct of `__BindgenUnionField`s.
        disable_untagged_union, "--disable-untagged-union", |it| it.style.rust_unions = false;
        /// Writes `c_float` and `c_double`, and not `f32` and `f64`.
        no_convert_floats, "--no-convert-floats", |it| it.style.rust_floats = false;
    }

    /// The style of the enums that no pattern matches.
    pub fn default_enum_style(mut self, choice: EnumVariation) -> Builder {
        self.style.default_enum = choice.style();
        self.setting("--default-enum-style", choice)
    }

    /// The style of the typedefs that no pattern matches.
    pub fn default_alias_style(mut self, choice: AliasVariation) -> Builder {
        self.style.default_alias = choice.style();
        self.setting("--default-alias-style", choice)
    }

    /// The style of the unions that no pattern matches, if a member is not `Copy`.
    pub fn default_non_copy_union_style(mut self, choice: NonCopyUnionStyle) -> Builder {
        self.style.default_union = choice.style();
        self.setting("--default-non-copy-union-style", choice)
    }

    /// Who sees the members of records.
    pub fn default_visibility(mut self, choice: FieldVisibilityKind) -> Builder {
        self.style.visibility = choice.style();
        self.setting("--default-visibility", choice)
    }

    /// The type of integer macros that are not negative.
    pub fn default_macro_constant_type(mut self, choice: MacroTypeVariation) -> Builder {
        self.style.signed_macros = choice == MacroTypeVariation::Signed;
        self.setting("--default-macro-constant-type", choice)
    }

    /// What comes before the number of an anonymous member.
    pub fn anon_fields_prefix<T: Into<String>>(mut self, prefix: T) -> Builder {
        let prefix = prefix.into();
        self.style.anonymous_prefix.clone_from(&prefix);
        self.setting("--anon-fields-prefix", prefix)
    }

    /// Gives one member of one type an attribute, written without its `#[...]`. The names are not patterns.
    pub fn field_attribute<T: Into<String>, F: Into<String>, A: Into<String>>(
        mut self,
        ty: T,
        field: F,
        attribute: A,
    ) -> Builder {
        let [ty, field, attribute] = [ty.into(), field.into(), attribute.into()];
        self = self.another("--field-attr", &[&format!("{ty}::{field}={attribute}")]);
        self.field_attributes.push([ty, field, attribute]);
        self
    }

    fn derive(&mut self, traits: &[Trait], on: bool) {
        self.style.derives.retain(|name| !traits.contains(name));
        if on {
            self.style.derives.extend(traits);
        }
    }
}

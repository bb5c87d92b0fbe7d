//! Which items, fields and attributes a build has.

use std::cell::Cell;
use std::collections::BTreeSet;

use proc_macro2::{Delimiter, TokenTree};
use syn::punctuated::Punctuated;

use crate::tokens::{ident, inside, is_word, list, split_at_commas, stream, string};

/// Names that are off in every build whose data is stored.
const NEVER: &[&str] = &["clippy", "doc", "docsrs", "doctest", "false", "fuzzing", "kani", "loom", "miri", "test"];

/// One way to compile a crate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Build {
    /// The crate's features that are on.
    pub features: Features,
    /// What it is compiled for.
    pub platform: Platform,
    /// Whether the names that are neither features nor facts of a platform are on, such as `debug_assertions`.
    pub has_custom_names: bool,
}

/// The features that are on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Features {
    /// Every one.
    #[default]
    All,
    /// These, and those that they turn on.
    Only(BTreeSet<String>),
}

/// A system that code is compiled for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Platform {
    /// Linux on x86-64.
    #[default]
    Linux,
    /// macOS on ARM.
    MacOs,
    /// Windows on x86-64.
    Windows,
    /// WebAssembly, with no system.
    Wasm,
}

impl Platform {
    /// The value of a `target_` key.
    fn fact(self, key: &str) -> &'static str {
        const KEYS: [&str; 7] = ["family", "os", "arch", "vendor", "env", "pointer_width", "endian"];
        let values = match self {
            Platform::Linux => ["unix", "linux", "x86_64", "unknown", "gnu", "64", "little"],
            Platform::MacOs => ["unix", "macos", "aarch64", "apple", "", "64", "little"],
            Platform::Windows => ["windows", "windows", "x86_64", "pc", "msvc", "64", "little"],
            Platform::Wasm => ["wasm", "unknown", "wasm32", "unknown", "", "32", "little"],
        };
        KEYS.iter().position(|own| *own == key).map_or("", |index| values[index])
    }
}

/// Which parts of a build some `cfg` has asked about.
#[derive(Default)]
pub(crate) struct Asked {
    features: Cell<bool>,
    platform: Cell<bool>,
    custom_names: Cell<bool>,
}

impl Asked {
    /// Whether `other` could answer some question otherwise than `own` did.
    pub(crate) fn tells_apart(&self, own: &Build, other: &Build) -> bool {
        (self.features.get() && own.features != other.features)
            || (self.platform.get() && own.platform != other.platform)
            || (self.custom_names.get() && own.has_custom_names != other.has_custom_names)
    }
}

/// Answers the `cfg`s of one crate.
#[derive(Clone, Copy)]
pub(crate) struct Cfg<'a> {
    pub(crate) build: &'a Build,
    pub(crate) features: &'a Features,
    pub(crate) asked: &'a Asked,
}

impl Cfg<'_> {
    fn holds(self, predicate: &[TokenTree]) -> bool {
        if let Some(fragment) = inside(predicate.first(), Delimiter::None) {
            return self.holds(&list(fragment));
        }
        let Some(name) = ident(predicate.first()).map(ToString::to_string) else { return false };
        if let Some(operands) = inside(predicate.get(1), Delimiter::Parenthesis).map(list) {
            let mut answers = split_at_commas(&operands).map(|operand| self.holds(operand));
            return match name.as_str() {
                "all" | "cfg" => answers.all(|holds| holds),
                "any" => answers.any(|holds| holds),
                "not" => answers.next() == Some(false),
                _ => false,
            };
        }
        let value = predicate.get(2..).and_then(string).unwrap_or_default();
        let is_fact = |key: &str, value: &str| {
            self.asked.platform.set(true);
            self.build.platform.fact(key) == value
        };
        match (name.as_str(), name.strip_prefix("target_")) {
            ("true" | "target_has_atomic", _) => true,
            ("feature", _) => {
                self.asked.features.set(true);
                match self.features {
                    Features::All => true,
                    Features::Only(names) => names.contains(&value),
                }
            }
            ("unix" | "windows", _) => is_fact("family", &name),
            (_, Some(key)) => is_fact(key, &value),
            (name, _) if NEVER.contains(&name) => false,
            _ => {
                self.asked.custom_names.set(true);
                self.build.has_custom_names
            }
        }
    }

    /// The attributes with each `cfg_attr` applied, unless a `cfg` among them removes their item.
    pub(crate) fn attributes(self, written: &[Vec<TokenTree>]) -> Option<Vec<Vec<TokenTree>>> {
        let mut active = Vec::new();
        for attribute in written {
            if is_word(attribute.first(), "cfg") {
                if !self.holds(attribute) {
                    return None;
                }
            } else if is_word(attribute.first(), "cfg_attr") {
                let parts = inside(attribute.get(1), Delimiter::Parenthesis).map(list).unwrap_or_default();
                let mut parts = split_at_commas(&parts);
                if parts.next().is_some_and(|predicate| self.holds(predicate)) {
                    active.extend(self.attributes(&Vec::from_iter(parts.map(<[_]>::to_vec)))?);
                }
            } else {
                active.push(attribute.clone());
            }
        }
        Some(active)
    }

    /// Leaves a declaration only the variants, fields and attributes of this build.
    pub(crate) fn apply(self, declaration: &mut syn::DeriveInput) {
        self.keeps(&mut declaration.attrs);
        match &mut declaration.data {
            syn::Data::Struct(data) => self.apply_to_fields(&mut data.fields),
            syn::Data::Enum(data) => retain(&mut data.variants, |variant| {
                self.apply_to_fields(&mut variant.fields);
                self.keeps(&mut variant.attrs)
            }),
            syn::Data::Union(_) => {}
        }
    }

    fn apply_to_fields(self, fields: &mut syn::Fields) {
        match fields {
            syn::Fields::Named(fields) => retain(&mut fields.named, |field| self.keeps(&mut field.attrs)),
            syn::Fields::Unnamed(fields) => retain(&mut fields.unnamed, |field| self.keeps(&mut field.attrs)),
            syn::Fields::Unit => {}
        }
    }

    fn keeps(self, attributes: &mut Vec<syn::Attribute>) -> bool {
        for attribute in std::mem::take(attributes) {
            if !attribute.path().is_ident("cfg") && !attribute.path().is_ident("cfg_attr") {
                attributes.push(attribute);
                continue;
            }
            let written = list(quote::ToTokens::to_token_stream(&attribute.meta));
            let Some(active) = self.attributes(&[written]) else { return false };
            for meta in active.iter().filter_map(|tokens| syn::parse2(stream(tokens)).ok()) {
                attributes.push(syn::Attribute { meta, ..attribute.clone() });
            }
        }
        true
    }
}

fn retain<T, P: Default>(all: &mut Punctuated<T, P>, mut is_kept: impl FnMut(&mut T) -> bool) {
    for mut one in std::mem::take(all) {
        if is_kept(&mut one) {
            all.push(one);
        }
    }
}

//! How a type comes by `Serialize` and `Deserialize`, and which macros may rewrite it.

use std::rc::Rc;

use lockstep_model::{Code, Effect};
use lockstep_rust::quote::ToTokens;
use lockstep_rust::syn::punctuated::Punctuated;
use lockstep_rust::syn::spanned::Spanned;
use lockstep_rust::{ItemId, ModuleId, Namespace, Reach, Resolved, Scope, segments, syn};

use super::reader::{Outcome, Reader};

/// The first names of attributes that no macro is behind, or whose macro leaves what is stored as it is.
#[rustfmt::skip]
const INERT_ATTRIBUTES: &[&str] = &[
    "allow", "automatically_derived", "cfg_eval", "clippy", "deny", "deprecated", "derive", "diagnostic", "doc", "expect",
    "forbid", "must_use", "non_exhaustive", "pyclass", "pyo3", "repr", "rustfmt", "serde", "warn", "wasm_bindgen",
];

/// How a type is written, or how it is read.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Way {
    #[default]
    NotDerived,
    /// By serde's own derive.
    Derived,
    /// As its discriminant, by serde_repr.
    Repr,
    /// As a string, through `Display` or `FromStr`, by serde_with.
    Text,
}

#[derive(Default)]
pub(super) struct Derives {
    pub(super) writing: Way,
    pub(super) reading: Way,
    pub(super) has_default: bool,
    /// Whether serde_with's `skip_serializing_none` is applied.
    pub(super) skips_none: bool,
    /// The attribute macros that are not known.
    macros: Vec<syn::Attribute>,
    /// Whether a derive that is not known has the word in its name.
    has_lookalike: bool,
}

impl Derives {
    /// The way of both sides, or of the one that is derived.
    pub(super) fn way(&self) -> Option<Way> {
        match (self.writing, self.reading) {
            (Way::NotDerived, way) | (way, Way::NotDerived) => Some(way),
            (one, other) => (one == other).then_some(one),
        }
    }
}

impl Reader<'_> {
    pub(super) fn is_stored(&mut self, item: ItemId) -> Outcome<bool> {
        let derives = self.derives(item)?;
        Ok(derives.way() != Some(Way::NotDerived)
            || derives.has_lookalike
            || ["Serialize", "Deserialize"].iter().any(|name| self.project.is_unexpanded_with(item, name))
            || !self.impls_of_serde(item, &["Serialize", "Deserialize"])?.is_empty())
    }

    pub(super) fn derives(&mut self, item: ItemId) -> Outcome<Rc<Derives>> {
        if !self.derives.contains_key(&item) {
            let derives = self.read_derives(item)?;
            self.derives.insert(item, Rc::new(derives));
        }
        Ok(self.derives[&item].clone())
    }

    fn read_derives(&mut self, item: ItemId) -> Outcome<Derives> {
        let (mut derives, module) = (Derives::default(), self.project.module(item));
        let Some(declaration) = self.project.declaration(item) else { return Ok(derives) };
        let mut follows_derive = false;
        for attribute in &declaration.attrs {
            let path = segments(attribute.path());
            if path == ["derive"] {
                follows_derive = true;
                let paths = attribute.parse_args_with(Punctuated::<syn::Path, syn::Token![,]>::parse_terminated);
                for path in paths.map_err(|error| self.project.files().error(&error))? {
                    self.note_derive(module, &segments(&path), &mut derives)?;
                }
            } else if path[path.len() - 1] == "skip_serializing_none" {
                derives.skips_none = true;
            } else if path[path.len() - 1] != "serde_as" && !INERT_ATTRIBUTES.contains(&path[0].as_str()) {
                // A derive's helper follows the derive, is one word, and is never imported.
                if !follows_derive || path.len() > 1 || self.project.imports(module, &path[0]) {
                    derives.macros.push(attribute.clone());
                }
            }
        }
        Ok(derives)
    }

    fn note_derive(&mut self, module: ModuleId, path: &[String], derives: &mut Derives) -> Outcome<()> {
        let (name, is_serdes) = self.trait_name(module, path)?;
        match name.as_str() {
            "Default" => derives.has_default = true,
            "Serialize" | "Deserialize" if !is_serdes => {}
            "Serialize" => derives.writing = Way::Derived,
            "Deserialize" => derives.reading = Way::Derived,
            "Serialize_repr" => derives.writing = Way::Repr,
            "Deserialize_repr" => derives.reading = Way::Repr,
            "SerializeDisplay" => derives.writing = Way::Text,
            "DeserializeFromStr" => derives.reading = Way::Text,
            _ => derives.has_lookalike |= name.starts_with("Serialize") || name.starts_with("Deserialize"),
        }
        Ok(())
    }

    /// The name that a trait or its derive has at home, and whether that may be serde. rkyv's have the same names.
    fn trait_name(&mut self, module: ModuleId, path: &[String]) -> Outcome<(String, bool)> {
        let written = path[path.len() - 1].clone();
        // Only a name that is imported can stand for another, and no dependency need be read for the rest.
        if !written.contains("erialize") && (path.len() > 1 || !self.project.imports(module, &written)) {
            return Ok((written, false));
        }
        Ok(match self.project.resolve(module, path, Namespace::Types)? {
            Resolved::Foreign(path) => {
                let is_unresolved = path.len() == 1 || matches!(path[0].as_str(), "crate" | "self" | "super");
                (path[path.len() - 1].clone(), is_unresolved || path.iter().any(|name| name.contains("serde")))
            }
            Resolved::Item(item) => (self.project.name(item).to_owned(), self.project.path(item)[0].contains("serde")),
            _ => (written, false),
        })
    }

    fn impls_of_serde(&mut self, item: ItemId, traits: &[&str]) -> Outcome<Vec<ItemId>> {
        let mut found = Vec::new();
        for block in self.project.impls(item, traits) {
            if self.trait_name(self.project.module(block.id), &block.of_trait)?.1 {
                found.push(block.id);
            }
        }
        Ok(found)
    }

    /// The hand-written impls of a type, and the macros that may rewrite it or implement a side for it.
    pub(super) fn code_beside_derives(&mut self, item: ItemId, derives: &Derives) -> Outcome<Vec<Code>> {
        let mut all = Vec::new();
        for (name, effect) in [("Serialize", Effect::Writes), ("Deserialize", Effect::Unknown)] {
            let impls = self.impls_of_serde(item, &[name])?;
            if let Some(&first) = impls.first() {
                let digest = self.project.digest(&impls, &[], Reach::Types)?;
                let mut code = self.code("impl", name, effect, digest, self.project.location(first));
                code.hides_form.0 = effect == Effect::Writes || (derives.writing == Way::NotDerived && all.is_empty());
                all.push(code);
            }
        }
        let scope = Scope::of(self.project.module(item));
        for attribute in &derives.macros {
            // What the macro does may rest on any part of the type.
            let mut tokens = attribute.meta.to_token_stream();
            tokens.extend(self.project.declaration(item).map(|declaration| declaration.ident.to_token_stream()));
            let digest = self.project.digest_of_tokens(tokens, &scope, &[], Reach::Types)?;
            let (name, at) = (segments(attribute.path()).join("::"), self.location(attribute.path().span()));
            all.push(self.code("attribute", &name, Effect::Unknown, digest, at));
        }
        let sides = [derives.writing, derives.reading].iter().filter(|way| **way != Way::NotDerived).count();
        let calls = self.project.unexpanded_with(self.project.name(item)).to_vec();
        if let Some(&first) = calls.first().filter(|_| sides + all.len() < 2) {
            let digest = self.project.digest(&calls, &[], Reach::Types)?;
            all.push(self.code("macro", "call", Effect::Unknown, digest, self.project.location(first)));
        }
        if derives.has_lookalike && sides == 1 {
            all.push(self.whole_declaration(item)?);
        }
        Ok(all)
    }

    /// Stands for a type whose stored form is not known.
    pub(super) fn whole_declaration(&mut self, item: ItemId) -> Outcome<Code> {
        let (digest, name) = (self.project.digest(&[item], &[], Reach::Types)?, self.project.name(item).to_owned());
        Ok(self.code("declaration", &name, Effect::Unknown, digest, self.project.location(item)))
    }

    /// Stands for the text that `Display` and `FromStr` give to some types.
    pub(super) fn text_code(&mut self, types: &[ItemId], at: lockstep_core::Location) -> Outcome<Code> {
        let mut items = types.to_vec();
        for &item in types {
            items.extend(self.project.impls(item, &["Display", "FromStr"]).iter().map(|block| block.id));
        }
        let digest = self.project.digest(&items, &[], Reach::Types)?;
        Ok(self.code("impls", "Display and FromStr", Effect::Checks, digest, at))
    }
}

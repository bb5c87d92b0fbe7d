//! A digest of what a lock means. Types count as resolved, so that respelling one leaves the lock current.

use std::cell::RefCell;
use std::fmt::Write;

use lockstep_core::sha256_hex;
use rustc_hash::FxHashMap;

use super::entries::Style;
use super::write::{Section, overlay_sections, scope_and_files, sections};
use crate::Snapshot;
use crate::interface::Interface;
use crate::types::{Kind, Signature, Type};

/// A function type that is longer than this is replaced by its digest, since typedefs can double it at every step.
const LONGEST_SIGNATURE: usize = 256;

pub(crate) fn checksum(snapshot: &Snapshot) -> String {
    let mut text = format!("{:?}\n", snapshot.version.as_ref().map(|version| version.numbers()));
    text += &scope_and_files(snapshot);
    for (platform, interfaces) in &snapshot.platforms {
        text += platform;
        add_sections(&mut text, &interfaces.plain, snapshot, |style| sections(&interfaces.plain, style));
        for (variant, overlay) in &interfaces.variants {
            text += &variant.to_string();
            add_sections(&mut text, &interfaces.whole(variant), snapshot, |style| overlay_sections(overlay, style));
        }
    }
    sha256_hex(text)
}

/// The types of the sections are resolved in `interface`.
fn add_sections<'a>(
    text: &mut String,
    interface: &Interface,
    snapshot: &Snapshot,
    sections: impl FnOnce(Style<'_>) -> Vec<Section<'a>>,
) {
    let resolver = Resolver { interface, signatures: RefCell::default() };
    let style =
        Style { spell: &|ty| resolver.spell(ty), is_for_checksum: true, is_first_format: snapshot.is_first_format() };
    for (title, entries) in sections(style) {
        // What an external typedef stands for is in the types that use it.
        let counts = |name: &str| interface.typedefs.get(name).is_none_or(|it| !it.is_external) || title != "typedefs";
        *text += title;
        text.extend(entries.into_iter().filter(|(name, _)| counts(name)).map(|(_, lines)| lines));
    }
}

struct Resolver<'a> {
    interface: &'a Interface,
    signatures: RefCell<FxHashMap<*const Signature, String>>,
}

impl Resolver<'_> {
    fn spell(&self, ty: &Type) -> String {
        let mut text = String::new();
        self.write(&mut text, ty, Some(0));
        text
    }

    /// `outer` is the qualifiers of the array that `ty` is the element of, or `None` if its own do not count.
    fn write(&self, text: &mut String, ty: &Type, outer: Option<u8>) {
        let (kind, own) = self.interface.resolve(ty);
        let qualifiers = outer.map_or(0, |outer| outer | own);
        if qualifiers != 0 && !matches!(kind, Kind::Array(..)) {
            _ = write!(text, "q{qualifiers} ");
        }
        match kind {
            Kind::Void => *text += "void",
            Kind::Integer(integer) => *text += integer.spelling(),
            Kind::Real(real) => *text += real.spelling(),
            Kind::Typedef(name) | Kind::Tag(name) => *text += name,
            Kind::Function(signature) => *text += &self.signature(signature),
            Kind::Array(element, length) => {
                _ = write!(text, "[{}]", length.map(|length| length.to_string()).unwrap_or_default());
                self.write(text, element, Some(qualifiers));
            }
            Kind::Pointer(inner) | Kind::Wrapped(_, inner) => {
                *text += if let Kind::Wrapped(word, _) = kind { word } else { "" };
                *text += "*";
                self.write(text, inner, Some(0));
            }
        }
    }

    fn signature(&self, signature: &Signature) -> String {
        if let Some(known) = self.signatures.borrow().get(&std::ptr::from_ref(signature)) {
            return known.clone();
        }
        let mut text = format!("{}(", signature.convention.as_deref().unwrap_or_default());
        for ty in [&signature.returns].into_iter().chain(&signature.parameters) {
            self.write(&mut text, ty, None);
            text += ",";
        }
        for (number, label) in (1..).zip(&signature.labels) {
            if let Some(length) = label.length {
                _ = write!(text, "{number}[{length}]");
            }
        }
        text += if signature.variadic { "...)" } else { ")" };
        if text.len() > LONGEST_SIGNATURE {
            text = sha256_hex(text);
        }
        self.signatures.borrow_mut().insert(signature, text.clone());
        text
    }
}

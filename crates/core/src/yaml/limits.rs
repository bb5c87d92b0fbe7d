//! A first pass that builds nothing, and refuses what would be costly or ambiguous to load.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use crate::Budget;

/// What a node costs besides its text.
const NODE_BYTES: usize = 16;
/// How much aliases may add to a document.
const MAX_ALIAS_BYTES: usize = 16 << 20;
/// The scanner takes time quadratic in this depth before the library's own limit of 128 applies.
const MAX_OPEN_BRACKETS: usize = 500;

/// The library holds a few hundred bytes for each value of a document, before any of it is deserialised.
pub(super) const MAX_VALUES: usize = 2_000_000;

/// Where `text` passes [`MAX_VALUES`]. Every value but the first follows one of the marks that are counted.
pub(super) fn past_last_value(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let starts_value = |&at: &usize| match bytes[at] {
        b'-' | b'?' => bytes.get(at + 1) == Some(&b' '),
        byte => b"\n,:[{".contains(&byte),
    };
    (bytes.len() > MAX_VALUES).then(|| (0..bytes.len()).filter(starts_value).nth(MAX_VALUES))?
}

/// The offset of the first bracket that is nested far too deeply.
pub(super) fn runaway_bracket(text: &str) -> Option<usize> {
    let (mut depth, mut previous, mut skip_to) = (0usize, b'\n', None);
    let bytes = text.as_bytes();
    for (offset, &byte) in bytes.iter().enumerate() {
        if let Some(end) = skip_to {
            if byte == end && !(end == b'"' && bytes[offset - 1] == b'\\') {
                skip_to = None;
            }
            continue;
        }
        match byte {
            b'[' | b'{' if depth == MAX_OPEN_BRACKETS => return Some(offset),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' | b'\'' if depth > 0 && b"[{,:".contains(&previous) => skip_to = Some(byte),
            b'#' if offset == 0 || bytes[offset - 1].is_ascii_whitespace() => skip_to = Some(b'\n'),
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            previous = byte;
        }
    }
    None
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keys {
    Distinct,
    MayRepeat,
}

pub(super) fn check(text: &str, keys: Keys) -> Result<(), serde_yaml::Error> {
    // Without aliases, every node but the root takes at least one byte of text.
    let budget = Budget::new(usize::MAX, (text.len() + 1) * (NODE_BYTES + 1) + MAX_ALIAS_BYTES);
    Node { budget: &budget, keys, sibling_keys: None }.deserialize(serde_yaml::Deserializer::from_str(text))
}

struct Node<'a> {
    budget: &'a Budget,
    keys: Keys,
    /// If this node is a key, the keys before it.
    sibling_keys: Option<&'a mut HashSet<String>>,
}

impl Node<'_> {
    fn child(&self) -> Node<'_> {
        Node { budget: self.budget, keys: self.keys, sibling_keys: None }
    }

    fn spend<E: de::Error>(&self, bytes: usize) -> Result<(), E> {
        let past_limit = |_| E::custom(format_args!("aliases expand past the limit of {} MiB", MAX_ALIAS_BYTES >> 20));
        self.budget.spend(NODE_BYTES + bytes).map_err(past_limit)
    }

    fn scalar<E: de::Error>(self, value: impl fmt::Display, bytes: usize) -> Result<(), E> {
        self.spend(bytes)?;
        if self.keys == Keys::Distinct && self.sibling_keys.is_some_and(|keys| !keys.insert(value.to_string())) {
            return Err(E::custom(format_args!("duplicate key `{value}`")));
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<(), E> {
            self.scalar(value, 0)
        }
    )*};
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML value")
    }

    visit_scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_str<E: de::Error>(self, value: &str) -> Result<(), E> {
        self.scalar(value, value.len())
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.spend(0)
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.spend(0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.spend(0)?;
        while items.next_element_seed(self.child())?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.spend(0)?;
        let mut keys = HashSet::new();
        while entries.next_key_seed(Node { sibling_keys: Some(&mut keys), ..self.child() })?.is_some() {
            entries.next_value_seed(self.child())?;
        }
        Ok(())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        let ((), value) = tagged.variant_seed(self.child())?;
        value.newtype_variant_seed(self.child())
    }
}

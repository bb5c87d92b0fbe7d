//! Finds the line of a key or item.
//!
//! serde_yaml gives positions only with errors, so this walks to the place and raises one.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::{Diagnostic, Location, Source, Span};

/// One step down a YAML document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    /// Into a mapping.
    Key(&'a str),
    /// Into a sequence.
    Index(usize),
}

/// The key or item that `path` leads to in the document `part`, or the last one on the way that exists.
///
/// Each call reads the document again: use it to report a mistake, on a document that has loaded.
pub fn locate(source: &Source, part: Span, path: &[Step<'_>]) -> Location {
    let found = (0..=path.len()).rev().find_map(|length| {
        Walk::<Here>::new(&path[..length], true)
            .deserialize(serde_yaml::Deserializer::from_str(source.slice(part)))
            .err()
    });
    source.at(found.map_or(part, |error| super::word_at(source, part, &error)))
}

/// Checks that the value at `path`, in a document that has loaded, is a `T`.
///
/// serde stops at a document's first mistake; this finds one in another part of it.
pub fn check_at<T: DeserializeOwned>(source: &Source, path: &[Step<'_>]) -> Result<(), Diagnostic> {
    let checked = Walk::<T>::new(path, false).deserialize(serde_yaml::Deserializer::from_str(source.text()));
    checked.map_err(|error| super::explain(source, Span::new(0, source.text().len()), &error))
}

/// No value deserialises as this, so trying gives the value's position.
struct Here;

impl<'de> de::Deserialize<'de> for Here {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Here, D::Error> {
        deserializer.deserialize_any(Here)
    }
}

impl Visitor<'_> for Here {
    type Value = Here;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("nothing")
    }
}

/// Reads a `T` at the end of its path, and skips everything else. It fails at a scalar on the way.
struct Walk<'a, T> {
    path: &'a [Step<'a>],
    fails_at_last_key: bool,
    target: PhantomData<T>,
}

impl<'a, T> Walk<'a, T> {
    fn new(path: &'a [Step<'a>], fails_at_last_key: bool) -> Self {
        Walk { path, fails_at_last_key, target: PhantomData }
    }

    fn rest(&self) -> Self {
        Walk::new(&self.path[1..], self.fails_at_last_key)
    }
}

impl<'de, T: DeserializeOwned> DeserializeSeed<'de> for Walk<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.path.is_empty() { T::deserialize(deserializer).map(drop) } else { deserializer.deserialize_any(self) }
    }
}

impl<'de, T: DeserializeOwned> Visitor<'de> for Walk<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a mapping or a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for index in 0.. {
            let more = if self.path[0] == Step::Index(index) {
                items.next_element_seed(self.rest())?.is_some()
            } else {
                items.next_element::<IgnoredAny>()?.is_some()
            };
            if !more {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let fails = self.fails_at_last_key && self.path.len() == 1;
        while let Some(matches) = entries.next_key_seed(Key { wanted: self.path[0], fails })? {
            if matches {
                entries.next_value_seed(self.rest())?;
            } else {
                entries.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

struct Key<'a> {
    wanted: Step<'a>,
    fails: bool,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        let matches = self.wanted == Step::Key(key);
        if matches && self.fails { Err(E::custom("here")) } else { Ok(matches) }
    }
}

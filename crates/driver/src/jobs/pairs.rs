//! Options that are `KEY=VALUE` flags on the command line, and a mapping in the manifest.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

pub(super) fn from_mapping<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, String)>, D::Error> {
    Ok(BTreeMap::deserialize(deserializer)?.into_iter().collect())
}

#[cfg(feature = "cli")]
pub(super) fn from_flag(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("there is no `=`")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

//! Dropping the options that a caller could not tell apart.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::Declaration;

/// What makes two options of a declaration the same overload.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Overloads {
    /// Keep a repeated option if making its last arguments keyword-only tells it apart, and mark those `kwarg_only`.
    pub allow_kwarg: bool,
    /// Ignore a positional argument named `self`.
    pub remove_self: bool,
    /// What a type counts as, so that several count as one.
    pub signatures: BTreeMap<String, String>,
}

impl Overloads {
    /// Whether an argument has the keys that [`Overloads::distinct`] reads.
    pub(super) fn can_compare(&self, argument: &Value) -> bool {
        argument["type"].is_string() && (argument["name"].is_string() || !(self.allow_kwarg || self.remove_self))
    }

    /// The first option with each signature.
    pub(super) fn distinct(&self, mut options: Vec<Declaration>) -> Vec<Declaration> {
        let mut seen = FxHashSet::default();
        options.retain_mut(|option| {
            let Value::Array(arguments) = &mut option["arguments"] else { return false };
            let fewest_positional = if self.allow_kwarg { 0 } else { arguments.len() };
            let mut counts = (fewest_positional..=arguments.len()).rev();
            let Some(positional) = counts.find(|&count| seen.insert(self.signature(arguments, count))) else {
                return false;
            };
            for argument in &mut arguments[positional..] {
                argument["kwarg_only"] = true.into();
            }
            true
        });
        options
    }

    /// The types of the positional arguments, and the names and types of the others if there are any.
    fn signature(&self, arguments: &[Value], positional: usize) -> (String, Option<String>) {
        fn passed(arguments: &[Value]) -> impl Iterator<Item = (&str, &str)> {
            let pairs = arguments
                .iter()
                .map(|each| (each["name"].as_str().unwrap_or_default(), each["type"].as_str().unwrap_or_default()));
            pairs.filter(|&(_, ty)| ty != "CONSTANT")
        }
        let (by_position, by_name) = arguments.split_at(positional);
        let counted = passed(by_position).filter(|&(name, _)| !(self.remove_self && name == "self"));
        let types: Vec<&str> = counted.map(|(_, ty)| self.signatures.get(ty).map_or(ty, String::as_str)).collect();
        let keywords: Vec<&str> = passed(by_name).flat_map(|(name, ty)| [name, ty]).collect();
        (types.join("\0"), (!by_name.is_empty()).then(|| keywords.join("\0")))
    }
}

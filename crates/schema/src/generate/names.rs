//! Names that are legal and distinct in a generated file.

use std::collections::{HashMap, HashSet};

/// Distinct identifiers for `names`. A usable name is kept; a reserved or repeated one gets a suffix.
pub(super) fn distinct(names: impl IntoIterator<Item = String>, is_reserved: impl Fn(&str) -> bool) -> Vec<String> {
    let mut names: Vec<String> = names.into_iter().collect();
    let mut taken = HashSet::new();
    let is_kept: Vec<bool> = names.iter().map(|name| !is_reserved(name) && taken.insert(name.clone())).collect();
    let mut tries = HashMap::<String, usize>::new();
    for (name, _) in names.iter_mut().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
        let count = tries.entry(name.clone()).or_insert(usize::from(!is_reserved(name)));
        *name = loop {
            *count += 1;
            let candidate = if *count == 1 { format!("{name}_") } else { format!("{name}{count}") };
            if !is_reserved(&candidate) && taken.insert(candidate.clone()) {
                break candidate;
            }
        };
    }
    names
}

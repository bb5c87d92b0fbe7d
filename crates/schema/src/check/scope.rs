//! Whether a run guards less than its lock does.

use lockstep_guard::rules::SCOPE_NARROWED;
use lockstep_guard::{Change, code};
use lockstep_model::{Compatibility, Data, Model, Scope};

/// The value of one option, for a message.
type Show = fn(&Scope) -> String;

/// Each option of `new` that leaves out something which `locked` covers.
pub(super) fn narrowed(locked: &Model, new: &Model) -> Vec<Change> {
    let (before, after) = (&locked.scope, &new.scope);
    let loses_types = || locked.types.keys().any(|name| !new.types.contains_key(name));
    let drops_pattern = before.only.is_empty() || before.only.iter().any(|pattern| !after.only.contains(pattern));
    let adds_pattern = after.exclude.iter().any(|pattern| !before.exclude.contains(pattern));
    let options: [(&str, bool, Show); 6] = [
        ("only", !after.only.is_empty() && drops_pattern && loses_types(), |scope| listed(&scope.only)),
        ("exclude", adds_pattern && loses_types(), |scope| listed(&scope.exclude)),
        ("encoding", before.encodings_or_json().iter().any(|it| !after.encodings_or_json().contains(it)), |scope| {
            listed(scope.encodings_or_json())
        }),
        ("features", after.features.is_some() && before.features != after.features, |scope| {
            scope.features.as_ref().map_or("all and none".to_owned(), |features| listed(features))
        }),
        ("data", (before.data, after.data) == (Data::Accepted, Data::Written), |scope| word(scope.data)),
        ("compatibility", ![before.compatibility, Compatibility::Full].contains(&after.compatibility), |scope| {
            word(scope.compatibility)
        }),
    ];
    let mut changes = Vec::new();
    for (name, _, show) in options.into_iter().filter(|(_, is_narrowed, _)| *is_narrowed) {
        let (from, to) = (show(before), show(after));
        let message =
            format!("the lock was written with `--{name}` as {}, and this run has {}", code(&from), code(&to));
        changes.push(Change::new(&SCOPE_NARROWED, name, message).from(from).to(to));
    }
    changes
}

fn listed(items: &[impl ToString]) -> String {
    if items.is_empty() { "none".to_owned() } else { Vec::from_iter(items.iter().map(ToString::to_string)).join(", ") }
}

fn word(choice: impl std::fmt::Debug) -> String {
    format!("{choice:?}").to_lowercase()
}

//! The parts that an encoding cannot hold. One that an older version had too shows that the type is not stored so.

use std::collections::HashSet;

use lockstep_core::{Diagnostic, Severity};
use lockstep_guard::Change;
use lockstep_model::{Model, unencodable};

use super::History;
use super::snapshot::Held;

/// Those that are new. With nothing to compare with, all are.
pub(super) fn faults(model: &Model, history: &History<'_>) -> Vec<Change> {
    new_and_old(model, history).0
}

pub(super) fn warnings(model: &Model, history: &History<'_>) -> impl Iterator<Item = Diagnostic> {
    new_and_old(model, history).1.into_iter().map(|change| change.into_error().with_severity(Severity::Warning))
}

fn new_and_old(model: &Model, history: &History<'_>) -> (Vec<Change>, Vec<Change>) {
    let all = unencodable(model, &model.scope.encodings);
    let mut earlier = Vec::new();
    for old in history.iter().filter(|_| !all.is_empty()) {
        if let Held::Model { model: old, .. } = &old.snapshot().0
            && !old.is_twin_of(model)
        {
            let faults = unencodable(old, &model.scope.encodings);
            earlier.push(HashSet::<String>::from_iter(faults.iter().map(|fault| fault.message().to_owned())));
        }
    }
    all.into_iter().partition(|change| history.is_empty() || earlier.iter().any(|old| !old.contains(change.message())))
}

//! Stops a template that builds a value which holds itself or nests without end.
//!
//! minijinja prints, compares and frees values by recursion, with no limit. Only an assignment to a namespace carries a
//! value from one pass of a loop to the next, so a check is put after each.

use minijinja::value::ValueKind;
use minijinja::{Error, ErrorKind, State, Value};

use super::nesting;

pub(super) const FUNCTION: &str = "_check_depth";
const MAX_DEPTH: usize = 200;
/// How many values the checks of one rendering look at. A list that only grows longer is looked at again at each
/// assignment, so without an end to this a long loop would take quadratic time.
const MAX_VISITS: usize = 2_000_000;

/// `text` with its checks.
pub(super) fn with_checks(text: &str) -> String {
    let (mut checked, mut copied) = (String::new(), 0);
    for (offset, check) in checks(text) {
        checked.extend([&text[copied..offset], &check]);
        copied = offset;
    }
    checked + &text[copied..]
}

/// The offset in `text` that an offset in [`with_checks`] stands for.
pub(super) fn original_offset(text: &str, mut offset: usize) -> usize {
    for (start, check) in checks(text) {
        if offset > start {
            offset = offset.saturating_sub(check.len()).max(start);
        }
    }
    offset
}

/// What is inserted, and where. It goes before the tag's own end, which may trim the text that follows.
fn checks(text: &str) -> impl Iterator<Item = (usize, String)> {
    nesting::attribute_assignments(text).map(|(end, targets)| (end, format!(" %}}{{% do {FUNCTION}([{targets}]) ")))
}

struct Visits(usize);

pub(super) fn check(state: &mut State<'_, '_>, assigned: Value) -> Result<(), Error> {
    let Visits(visits) = state.get_or_insert_extension(Visits(0));
    let mut pending = vec![(assigned, 0)];
    while let Some((value, depth)) = pending.pop() {
        if depth > MAX_DEPTH {
            let message = format!("this value holds itself, or nests past the limit of {MAX_DEPTH} levels");
            return Err(Error::new(ErrorKind::InvalidOperation, message));
        }
        let is_map = value.kind() == ValueKind::Map;
        if !is_map && !matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable) {
            continue;
        }
        for item in value.try_iter().into_iter().flatten().take(MAX_VISITS - *visits) {
            *visits += 1;
            if is_map {
                pending.extend(value.get_item(&item).map(|inner| (inner, depth + 1)));
            }
            pending.push((item, depth + 1));
        }
    }
    Ok(())
}

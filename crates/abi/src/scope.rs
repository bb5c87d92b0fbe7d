//! The options that decide what a lock holds.

use std::collections::{BTreeMap, BTreeSet};

use lockstep_c::{Options, Standard};
use lockstep_guard::rules::SCOPE_NARROWED;
use lockstep_guard::{Change, code};

use crate::compare::list;
use crate::conventions::Names;
use crate::{Api, Conventions, Snapshot};

/// The values of each option that has any, by its flag's name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scope(pub(crate) BTreeMap<String, BTreeSet<String>>);

impl Scope {
    pub(crate) fn new(options: &Options, conventions: &Conventions) -> Scope {
        // A macro's value may be a path or a version. What it does to declarations is compared.
        let defined = options.define.iter().filter_map(|definition| definition.split(['=', '(']).next());
        let given = |is_given: bool, value: String| if is_given { vec![value] } else { Vec::new() };
        let all = [
            ("allow", options.allow.clone()),
            ("block", options.block.clone()),
            ("private", conventions.private.clone()),
            ("moving", conventions.moving.clone()),
            ("define", defined.map(str::to_owned).collect()),
            ("undefine", options.undefine.clone()),
            ("std", given(options.standard != Standard::default(), options.standard.to_string())),
            ("short-enums", given(options.short_enums, true.to_string())),
        ];
        let given = all.into_iter().filter(|(_, values)| !values.is_empty());
        Scope(given.map(|(flag, values)| (flag.to_owned(), values.into_iter().collect())).collect())
    }

    pub(crate) fn extend(&mut self, other: Scope) {
        for (flag, values) in other.0 {
            self.0.entry(flag).or_default().extend(values);
        }
    }
}

/// A change for each option with which `api` lacks something that `lock` holds, or may.
pub(crate) fn narrowed(lock: &Snapshot, api: &Api, names: &Names) -> Vec<Change> {
    let mut changes = Vec::new();
    let lost: Vec<_> = lock.platforms.keys().filter(|triple| !api.readings.contains_key(*triple)).collect();
    if !lost.is_empty() {
        let message = format!("the lock would lose {}, which this run does not check", list(&lost));
        let flags: Vec<_> = lock.platforms.keys().map(|triple| format!("--platform {triple}")).collect();
        let change = Change::new(&SCOPE_NARROWED, "platform", message).help(format!("give `{}`", flags.join(" ")));
        changes.push(change.from(joined(lock.platforms.keys())).to(joined(api.readings.keys())));
    }
    if lock.is_first_format() {
        changes.extend(newly_private(lock, api, names));
        return changes;
    }
    let (none, flags) = (BTreeSet::new(), BTreeSet::from_iter(lock.scope.0.keys().chain(api.scope.0.keys())));
    for flag in flags {
        let [old, new] = [&lock.scope, &api.scope].map(|scope| scope.0.get(flag).unwrap_or(&none));
        let is_exception = |pattern: &String| pattern.starts_with('!');
        let is_narrower = match flag.as_str() {
            "allow" => !new.is_empty() && (old.is_empty() || !new.is_superset(old)),
            "block" | "private" | "moving" => {
                !new.difference(old).all(is_exception) || old.difference(new).any(is_exception)
            }
            "undefine" => !old.is_superset(new),
            _ => old != new,
        };
        if is_narrower {
            let shown = |values: &BTreeSet<String>| match values.is_empty() {
                true => format!("no `--{flag}`"),
                false => code(format!("--{flag} {}", joined(values))),
            };
            let message = format!("the lock was made with {}, and this run has {}", shown(old), shown(new));
            changes.push(Change::new(&SCOPE_NARROWED, flag, message).from(joined(old)).to(joined(new)));
        }
    }
    changes
}

/// A lock of the first format records no options, but holds no name that was private.
fn newly_private(lock: &Snapshot, api: &Api, names: &Names) -> Option<Change> {
    let mut hidden = BTreeSet::new();
    for (triple, reading) in &api.readings {
        let Some(old) = lock.platforms.get(triple).map(|interfaces| &interfaces.plain) else { continue };
        let held = old.objects.keys().chain(old.constants.keys()).chain(old.macros.keys());
        hidden.extend(held.filter(|name| names.private.has(&[name]) || reading.header.filter.blocks(name)));
    }
    let message = format!("the lock would lose {}, which this run takes for private", list(&Vec::from_iter(&hidden)));
    (!hidden.is_empty()).then(|| Change::new(&SCOPE_NARROWED, "private", message).from(joined(hidden)))
}

fn joined(values: impl IntoIterator<Item = impl ToString>) -> String {
    let values: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
    if values.is_empty() { "none".to_owned() } else { values.join(", ") }
}

//! A change on one platform, and how those of several platforms become one.

use std::collections::BTreeMap;

use lockstep_core::{Bump, Location};
use lockstep_guard::{Change, code};

use crate::Protect;
use crate::rules::{self, HeaderRule};
use crate::types::bare;
use crate::variant::Variant;

/// How many names a list shows.
const MOST_LISTED: usize = 30;

/// See [`Finding::essence`].
pub(super) type Essence = (String, &'static str, Option<String>);

pub(crate) struct Finding {
    pub(super) rule: &'static HeaderRule,
    /// A name, or the key of a record or an enum.
    pub(super) subject: String,
    pub(super) message: String,
    from: Option<String>,
    to: Option<String>,
    pub(super) at: Option<Location>,
    pub(super) was_at: Option<Location>,
    notes: Vec<String>,
    pub(super) is_experimental: bool,
    /// The variant in which it holds. It is a change of its own, so that it takes an approval of its own.
    pub(super) variant: Variant,
}

impl Finding {
    pub(super) fn new(rule: &'static HeaderRule, subject: &str, message: String) -> Finding {
        let (from, to, at, was_at, notes, variant) = Default::default();
        Finding {
            rule,
            subject: subject.to_owned(),
            message,
            from,
            to,
            at,
            was_at,
            notes,
            is_experimental: false,
            variant,
        }
    }

    /// What was there, and where.
    pub(super) fn old(self, value: impl ToString, at: &Option<Location>) -> Finding {
        Finding { from: Some(value.to_string()), was_at: at.clone(), ..self }
    }

    /// What is there now, and where.
    pub(super) fn now(self, value: impl ToString, at: &Option<Location>) -> Finding {
        Finding { to: Some(value.to_string()), ..self.at(at) }
    }

    pub(super) fn at(self, at: &Option<Location>) -> Finding {
        Finding { at: at.clone(), ..self }
    }

    pub(super) fn was_at(self, was_at: &Option<Location>) -> Finding {
        Finding { was_at: was_at.clone(), ..self }
    }

    /// The same change, as one that passes for a `reason` that is only a convention.
    pub(super) fn exempt(self, reason: &str) -> Finding {
        Finding {
            rule: &rules::EXEMPT,
            message: format!("{}, which passes since {reason}", self.message),
            notes: Vec::new(),
            ..self
        }
    }

    pub(super) fn is_exempt(&self) -> bool {
        self.rule.rule.id == rules::EXEMPT.rule.id
    }

    pub(super) fn is_addition(&self) -> bool {
        self.from.is_none() && self.rule.rule.bump == Bump::Minor
    }

    /// The same for one change in several variants. A break that differs in one is a break of its own.
    pub(super) fn essence(&self) -> Essence {
        (self.subject.clone(), self.rule.rule.id, self.rule.breaks.any().then(|| self.message.clone()))
    }

    pub(super) fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Finding {
        self.notes.extend(notes);
        self
    }

    /// Why the project does not count it as a break, although it is one.
    fn excuse(&self, protect: Protect) -> Option<&'static str> {
        let breaks = self.rule.breaks;
        match protect {
            _ if !breaks.any() => None,
            _ if self.is_experimental => Some("it is experimental, so this is no break"),
            Protect::Binary if !breaks.binary => Some("this breaks only old source, which is not protected"),
            Protect::Source if !breaks.source => Some("this breaks only old binaries, which are not protected"),
            _ => None,
        }
    }
}

/// Makes one change of the findings that have one rule and subject. `start` is the place of those that have none.
pub(crate) fn merge(each: Vec<(&str, Vec<Finding>)>, protect: Protect, start: &Location) -> Vec<Change> {
    let names_platforms = each.len() > 1;
    // For each rule and subject, each distinct finding with its platforms.
    let mut merged = BTreeMap::<_, Vec<(Finding, Vec<&str>)>>::new();
    for (platform, findings) in each {
        for finding in findings {
            let forms =
                merged.entry((finding.subject.clone(), finding.rule.rule.id, finding.variant.clone())).or_default();
            let is_same = |known: &Finding| (&known.message, &known.to) == (&finding.message, &finding.to);
            match forms.iter_mut().find(|(known, _)| is_same(known)) {
                Some((_, platforms)) => platforms.push(platform),
                None => forms.push((finding, vec![platform])),
            }
        }
    }
    merged.into_values().map(|forms| change(&forms, names_platforms, protect, start)).collect()
}

fn change(forms: &[(Finding, Vec<&str>)], names_platforms: bool, protect: Protect, start: &Location) -> Change {
    let describe = |(finding, platforms): &(Finding, Vec<&str>)| match names_platforms {
        true => format!("{}, on {}", finding.message, and_list(platforms.iter().map(ToString::to_string).collect())),
        false => finding.message.clone(),
    };
    let values = |value: fn(&Finding) -> Option<&str>| {
        let mut values: Vec<&str> = forms.iter().filter_map(|(finding, _)| value(finding)).collect();
        values.dedup();
        (!values.is_empty()).then(|| values.join(" | "))
    };
    let first = &forms[0].0;
    let message = forms.iter().map(describe).collect::<Vec<_>>().join("; ");
    let change = Change::new(&first.rule.rule, bare(&first.subject), message);
    let mut change = change.at(first.at.as_ref().unwrap_or(start).clone()).was_at(first.was_at.clone());
    if let Some(from) = values(|finding| finding.from.as_deref()) {
        change = change.from(from);
    }
    if let Some(to) = values(|finding| finding.to.as_deref()) {
        change = change.to(to);
    }
    for note in &first.notes {
        change = change.note(note);
    }
    if let Some(excuse) = first.excuse(protect) {
        change = change.asks(Bump::Minor).note(excuse);
    }
    if first.is_exempt() { change.always_listed() } else { change }
}

/// Names for a message: "`a`, `b` and `c`".
pub(crate) fn list(names: &[impl ToString]) -> String {
    let mut items: Vec<_> = names.iter().take(MOST_LISTED).map(|name| code(name.to_string())).collect();
    items.extend((names.len() > MOST_LISTED).then(|| format!("{} more", names.len() - MOST_LISTED)));
    and_list(items)
}

pub(super) fn and_list(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

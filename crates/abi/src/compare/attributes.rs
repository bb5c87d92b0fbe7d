//! The attributes that change no type.

use std::collections::BTreeSet;

use lockstep_core::Location;

use super::{Comparison, Finding, list};
use crate::attributes::{Role, implies, role};
use crate::interface::Interface;
use crate::rules;
use crate::types::shown;

impl Comparison<'_> {
    pub(super) fn compare_attributes(&mut self) {
        if self.is_first_format {
            return;
        }
        let (old, new, none) = (self.old, self.new, BTreeSet::new());
        for key in BTreeSet::from_iter(old.attributes.keys().chain(new.attributes.keys())) {
            let (owner, field) = match key.rsplit_once('.') {
                Some((record, field)) if !key.ends_with('>') => (record, Some(field)),
                _ => (key.as_str(), None),
            };
            let (Some(was_at), Some(at)) = (place(old, owner, field), place(new, owner, field)) else { continue };
            let is_exempt_field = || {
                let mut fields = old.records.get(owner).into_iter().flat_map(|record| &record.fields);
                fields.any(|it| Some(&*it.name) == field && self.exemption(owner, it, old).is_some())
            };
            // That has its own finding, and takes the attributes of its definition along.
            let [had_layout, has_layout] = [old, new].map(|side| side.records.get(owner).map(|it| it.layout.is_some()));
            let is_hidden = had_layout == Some(true) && has_layout == Some(false);
            if is_hidden || is_exempt_field() {
                continue;
            }
            let [before, after] = [old, new].map(|side| side.attributes.get(key).map_or(&none, |it| &it.0));
            let gained: Vec<&String> = after.difference(before).collect();
            let lost: Vec<&String> =
                before.iter().filter(|lost| !after.iter().any(|kept| implies(kept, lost))).collect();
            // An old binary has its own copy of what has no symbol, which does what it promised.
            let has_own_copy = old.objects.get(owner).is_some_and(|object| !object.link.uses_symbol());
            let name = [Some(shown(owner)), field].into_iter().flatten().collect::<Vec<_>>().join(".");
            for (rule, gains, losses) in [
                (&rules::USE_FORBIDDEN, Role::Forbids, &[][..]),
                (&rules::ATTRIBUTE_CHANGED, Role::Demands, &[Role::Promises]),
                (&rules::UNPROVEN, Role::Unproven, &[Role::Unproven, Role::Offers]),
            ] {
                let gained: Vec<&str> = gained.iter().filter(|it| role(it) == gains).map(|it| it.as_str()).collect();
                let lost: Vec<&str> =
                    lost.iter().filter(|it| losses.contains(&role(it))).map(|it| it.as_str()).collect();
                let what = match (gained.is_empty(), lost.is_empty()) {
                    _ if has_own_copy && gains == Role::Demands => continue,
                    (true, true) => continue,
                    (false, true) => format!("gained the attribute {}", list(&gained)),
                    (true, false) => format!("lost the attribute {}", list(&lost)),
                    (false, false) => format!("has the attribute {} instead of {}", list(&gained), list(&lost)),
                };
                let value = |attributes: &[&str]| {
                    let attributes = if attributes.is_empty() { "none".to_owned() } else { attributes.join(", ") };
                    field.map_or(attributes.clone(), |field| format!("{field}: {attributes}"))
                };
                let finding = Finding::new(rule, owner, format!("`{name}` {what}"));
                self.report(finding.old(value(&lost), &was_at).now(value(&gained), &at));
            }
        }
    }
}

/// `None` if there is no such declaration.
fn place(side: &Interface, owner: &str, field: Option<&str>) -> Option<Option<Location>> {
    match field {
        Some(name) => Some(side.records.get(owner)?.fields.iter().find(|field| field.name == name)?.at.clone()),
        None => side.has(owner).then(|| side.location_of(owner).cloned()),
    }
}

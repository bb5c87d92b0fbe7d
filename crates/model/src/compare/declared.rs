//! How a type may change where its [declaration](crate::Identity::Declaration) is what counts.

use std::collections::BTreeSet;

use lockstep_guard::code;

use super::difference::Evidence;
use super::retype::{changed_choice, choices, is_choice};
use super::{Breaks, Comparison, Difference, Direction};
use crate::{Type, rules};

impl Comparison<'_> {
    /// It may gain or lose a choice or a constraint. Anything else is refused, even if the data would read.
    pub(super) fn redeclared(&mut self, old: &Type, new: &Type) -> Vec<Difference> {
        let (old, new) = (&old.sorted(), &new.sorted());
        if self.is_unchanged(old, new) {
            return Vec::new();
        }
        let breaks = self.breaks(old, new);
        let (before, after) = self.changed_part(old, new);
        if let Some(difference) = self.changed_constraints(before, after, breaks) {
            return vec![difference];
        }
        let is_same_kind = std::mem::discriminant(before) == std::mem::discriminant(after);
        if is_same_kind && is_choice(before) && is_choice(after) && before.unconstrained().1 == after.unconstrained().1
        {
            let [before, after] = [before, after].map(|ty| BTreeSet::from_iter(choices(ty.unconstrained().0)));
            let gained = after.difference(&before).map(|choice| changed_choice(choice, Direction::Forward));
            return gained
                .chain(before.difference(&after).map(|choice| changed_choice(choice, Direction::Backward)))
                .collect();
        }
        let what = format!("changed type from {} to {}", code(old), code(new));
        vec![
            Difference::new(&rules::FIELD_TYPE_CHANGED, Breaks::BOTH, what)
                .from(old)
                .to(new)
                .shown_by(Evidence::Values(None)),
        ]
    }
}

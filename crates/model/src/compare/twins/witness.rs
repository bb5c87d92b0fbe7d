//! Makes a whole document around the place where twins disagree.

use lockstep_core::{Budget, Witness};

use super::walk::{Step, Walk};
use crate::document::{Likeness, MAX_DEPTH, Reader, Sampler, is_portable};
use crate::{Data, Field, Type, Value};

const STEPS: usize = 60_000;
const MOST_TRIED: usize = 24;

/// What a witness holds where its steps end.
#[derive(Clone, Copy)]
pub(super) enum Sample<'t> {
    /// Any value of this type.
    Of(&'t Type),
    /// The struct of this type, without a field that it may leave out.
    Without(&'t Type, &'t Field),
}

impl Walk<'_> {
    /// A document that the writer may write, and that the reader refuses or takes for less.
    pub(super) fn witness(&self, steps: &[Step<'_>], sample: Sample<'_>) -> Option<Witness> {
        let budget = Budget::new(MAX_DEPTH, STEPS);
        let [source, target] =
            [self.writer, self.reader].map(|model| Reader { model, budget: &budget, is_hopeful: false });
        let mut sampler = Sampler::new(source, Data::Accepted);
        let limits = self.read_limits.iter();
        sampler.foreign_limits = limits.flat_map(|limits| limits.iter()).collect();
        let candidates = match sample {
            Sample::Of(ty) => sampler.samples(ty),
            Sample::Without(ty, field) => Vec::from_iter(sampler.record_with(self.writer.definition(ty)?, field, None)),
        };
        sampler.foreign_limits = Vec::new();
        let [root, other_root] = self.roots?;
        for candidate in candidates.into_iter().take(MOST_TRIED) {
            let Some(document) = lifted(&sampler, steps, candidate).filter(is_portable) else { continue };
            let Some(meant) = source.document(root, &document).ok().filter(|meant| meant.is_sure) else { continue };
            let shows_break = match target.document(other_root, &document) {
                Err(refused) => refused.is_sure,
                Ok(read) => {
                    read.is_sure && meant.meaning.likeness(&read.meaning, &|_, _| false, false) == Likeness::Different
                }
            };
            if shows_break && !budget.is_spent() {
                return Some(Witness { type_name: root.name.clone(), document: document.to_json() });
            }
        }
        None
    }
}

fn lifted(sampler: &Sampler<'_>, steps: &[Step<'_>], mut value: Value) -> Option<Value> {
    for step in steps.iter().rev() {
        value = match step {
            Step::Field(holder, field) => sampler.record_with(holder, field, Some(value))?,
            Step::Argument(container, position) => sampler.container_with(container, *position, value)?,
        };
    }
    Some(value)
}

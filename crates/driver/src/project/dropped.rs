//! Finds what an older manifest or the ledger shows to have been guarded, and no job guards today.

use indexmap::{IndexMap, IndexSet};
use lockstep_core::{Diagnostics, FsLoader, Result, Verdict};
use lockstep_guard::{Change, judge_dropped_guards, rules};

use super::Project;
use crate::codes;
use crate::jobs::Settings;
use crate::jobs::guard::{Revision, with_next_steps};
use crate::ledger::Ledger;
use crate::paths::portable;
use crate::plan::Plan;

impl Project {
    /// `plan` has run every guard.
    pub(super) fn dropped_guards(&self, plan: &Plan, ledger: &Ledger, settings: Settings<'_>) -> Result<Verdict> {
        let (mut errors, mut approvals) = (Diagnostics::new(), Vec::new());
        for approved in &self.manifest.approve {
            approvals
                .extend(errors.keep(approved.of_dropped_guard().map_err(|it| it.in_file(self.manifest.source.path()))));
        }
        let mut messages = errors.keep(self.dropped_inputs(plan, settings)).unwrap_or_default();
        // A lock that a renamed input has left behind is reported with its guard.
        if !plan.report.diagnostics().any(|diagnostic| diagnostic.code() == codes::LOCK_LEFT_BEHIND) {
            for lock in ledger.unused_locks(&self.claimed_locks()) {
                messages.insert(
                    lock.clone(),
                    format!("no job names the lock `{lock}` any more, so restore its job or delete it"),
                );
            }
        }
        let change =
            |(subject, message)| Change::new(&rules::GUARD_DROPPED, subject, message).at(self.manifest.locate_jobs());
        let verdict = judge_dropped_guards(messages.into_iter().map(change).collect(), &approvals);
        errors.or_ok(with_next_steps(verdict, settings))
    }

    /// A message for each input that only an older manifest guards.
    fn dropped_inputs(&self, plan: &Plan, settings: Settings<'_>) -> Result<IndexMap<String, String>> {
        let mut covered = Vec::new();
        for (name, guarded) in self.manifest.guards() {
            let moved_from = plan.guards.iter().filter(|guard| guard.job == name).flat_map(|guard| &guard.moved_from);
            covered.extend(guarded.inputs.iter().chain(moved_from).map(|input| (guarded.kind, self.resolve(input))));
        }
        let mut names: IndexSet<_> = settings.against.iter().filter(|name| settings.is_whole_version(name)).collect();
        let own = self.guarded.iter().flat_map(|guarded| &guarded.against).filter(|name| name.starts_with("git:"));
        let (disk, mut messages) = (FsLoader::new(settings.root), IndexMap::new());
        names.extend(own);
        for name in names {
            let revision = match Revision::open(&disk, settings, self.manifest.source.path(), name) {
                Ok(revision) => revision,
                // The guards have read it, so it is a revision of another repository, which holds their inputs.
                Err(_) if !self.guarded.is_empty() => continue,
                Err(error) => return Err(error.into()),
            };
            let Some(old) = self.manifest.in_revision(&revision)? else { continue };
            for (job, guarded) in old.guards() {
                for input in &guarded.inputs {
                    let resolved = self.resolve(input);
                    if !covered.iter().any(|(kind, path)| *kind == guarded.kind && resolved.starts_with(path)) {
                        let (input, label) = (portable(input), revision.label());
                        let message =
                            format!("`{input}` is no longer guarded, as it was by the job `{job}` (against {label})");
                        messages.entry(input).or_insert(message);
                    }
                }
            }
        }
        Ok(messages)
    }
}

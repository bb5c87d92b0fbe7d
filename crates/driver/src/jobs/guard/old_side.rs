//! Reads a job's input as a revision has it, wherever it was then.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, Severity};

use super::revision::{Moves, Revision, module_name};
use super::{Context, GuardJob, Model, Side};
use crate::codes;
use crate::paths::portable;

pub(super) struct OldSide<'a, J: GuardJob> {
    job: &'a J,
    context: &'a Context<'a>,
    today: &'a Model<J>,
    todays_files: &'a BTreeSet<PathBuf>,
    revision: &'a Revision<'a>,
    moves: Moves<'a>,
    /// Warnings and notes.
    pub(super) remarks: Diagnostics,
    /// The old paths of the inputs that were moved.
    pub(super) moved_from: Vec<PathBuf>,
}

impl<'a, J: GuardJob> OldSide<'a, J> {
    pub(super) fn new(
        job: &'a J,
        context: &'a Context<'a>,
        today: &'a Model<J>,
        todays_files: &'a BTreeSet<PathBuf>,
        revision: &'a Revision<'a>,
    ) -> Self {
        let moves = Moves::new(revision, todays_files, J::SOURCE_EXTENSIONS);
        OldSide {
            job,
            context,
            today,
            todays_files,
            revision,
            moves,
            remarks: Diagnostics::new(),
            moved_from: Vec::new(),
        }
    }

    /// What to compare with. It is nothing if the input is new, and several files if a folder has gathered them.
    pub(super) fn read(&mut self) -> Result<Vec<Model<J>>> {
        let models = self.read_inputs();
        let submodules = self.revision.unreadable_submodules();
        if submodules.iter().any(Diagnostic::is_error) {
            return Err(submodules.into());
        }
        self.remarks.extend(submodules);
        models
    }

    fn read_inputs(&mut self) -> Result<Vec<Model<J>>> {
        let (revision, inputs) = (self.revision, self.job.inputs());
        let (mut has_any, mut copies) = (false, Vec::new());
        for &input in &inputs {
            if revision.is_outside(input) {
                return Err(self.in_no_revision(input, "lies outside the repository").into());
            }
            if revision.kind(input).is_some() {
                has_any = true;
                continue;
            }
            let origins = self.origins(input)?;
            self.note_origins(input, &origins)?;
            if let [_] = inputs[..] {
                copies = origins;
            } else if let Some(old) = origins.first() {
                revision.serve_moved(input, revision.identity(old));
                has_any = true;
            }
        }
        if !has_any && copies.is_empty() {
            return Ok(Vec::new());
        }
        for folder in self.job.search_folders() {
            self.find_search_folder(folder)?;
        }
        if has_any {
            return Ok(vec![self.load(Side::Revision)?]);
        }
        copies.iter().map(|old| self.load(Side::Copy(old))).collect()
    }

    /// Where an input that the revision lacks was, as a job would write it.
    fn origins(&self, input: &Path) -> Result<Vec<PathBuf>> {
        if let Some(old) = self.input_in_old_manifest()? {
            return Ok(vec![old]);
        }
        let origins = self.moves.origins(&self.context.loader.identity(input))?;
        Ok(origins.iter().map(|old| self.revision.as_in_job(old)).collect())
    }

    /// The one input that a job of this name had, unless that is still guarded.
    fn input_in_old_manifest(&self) -> Result<Option<PathBuf>> {
        let (Some(manifest), [_]) = (self.context.settings.manifest, &self.job.inputs()[..]) else { return Ok(None) };
        let Some(old) = manifest.in_revision(self.revision)? else { return Ok(None) };
        let Some((_, old)) = old.guards().find(|(name, _)| *name == self.context.job) else { return Ok(None) };
        let [input] = &old.inputs[..] else { return Ok(None) };
        let is_still_guarded =
            manifest.guards().any(|(_, it)| it.inputs.iter().any(|it| self.context.is_same_file(it, input)));
        let is_usable = old.kind == <J::Guard as lockstep_guard::Guard>::NAME
            && !is_still_guarded
            && self.revision.kind(input).is_some();
        Ok(is_usable.then(|| input.clone()))
    }

    fn note_origins(&mut self, input: &Path, origins: &[PathBuf]) -> Result<(), Diagnostic> {
        let (shown, label) = (portable(input), self.revision.label());
        let (code, message) = if !origins.is_empty() {
            let old: Vec<_> = origins.iter().map(|old| format!("`{}`", portable(old))).collect();
            (codes::INPUT_MOVED, format!("`{shown}` is compared with {}, where it was in `{label}`", old.join(" and ")))
        } else if self.revision.is_ignored(input) {
            return Err(self.in_no_revision(input, "is ignored by git"));
        } else {
            (codes::INPUT_NEW, format!("`{shown}` is not in `{label}`, so all of it is new"))
        };
        self.remarks.push(Diagnostic::new(Severity::Note, code, message).in_file(input));
        self.moved_from.extend_from_slice(origins);
        Ok(())
    }

    fn in_no_revision(&self, input: &Path, why: &str) -> Diagnostic {
        let message = format!("`{}` {why}, so `{}` has no older version of it", portable(input), self.revision.label());
        Diagnostic::error(codes::NO_OLDER_VERSION, message).in_file(input).help("compare it with a lock instead")
    }

    /// A search folder that the revision lacks was moved, or is none of the project's, such as a virtual environment.
    fn find_search_folder(&self, folder: &Path) -> Result<(), Diagnostic> {
        let missing = self.revision.missing_parts(folder);
        if missing.is_empty() {
            return Ok(());
        }
        if let Some(old) = self.moves.counterpart(&self.context.loader.identity(folder))? {
            self.revision.serve_moved(folder, old);
        } else if let Some(part) =
            missing.iter().rev().find(|it| !self.holds_input(it) && !self.revision.is_tracked(it))
        {
            self.revision.serve_todays(part);
        }
        Ok(())
    }

    fn holds_input(&self, path: &Path) -> bool {
        let path = self.context.loader.identity(path);
        self.job.inputs().iter().any(|input| self.context.loader.identity(input).starts_with(&path))
    }

    /// Loads from the revision alone, and again whenever that shows the need for a file that was never committed.
    fn load(&mut self, side: Side<'_>) -> Result<Model<J>> {
        let (revision, mut tried) = (self.revision, HashSet::new());
        let as_of_then = |diagnostic: Diagnostic| diagnostic.at_revision(revision.name());
        loop {
            revision.take_lookups();
            let mut warnings = Diagnostics::new();
            let loaded = self.job.load(self.context, revision, side, &mut warnings);
            let mut lookups = revision.take_lookups();
            if loaded.is_ok() {
                // What was found in the end was only looked for in other places first.
                lookups.missed.retain(|path| module_name(path).is_some_and(|name| !lookups.found.contains(name)));
            }
            let mut has_more = false;
            for path in lookups.missed.iter().filter(|path| tried.insert(path.to_path_buf())) {
                has_more |= self.supply(path)?;
            }
            if has_more {
                continue;
            }
            let model = loaded.map_err(|errors| errors.into_iter().map(as_of_then).collect::<Diagnostics>())?;
            self.lost_imports(&model, &lookups.missed).into_iter().map(as_of_then).collect::<Diagnostics>().or_ok(())?;
            self.remarks.extend(warnings.into_iter().map(as_of_then));
            return Ok(model);
        }
    }

    /// Finds something to serve for a path that the old code needs, such as a generated header.
    fn supply(&self, path: &Path) -> Result<bool, Diagnostic> {
        if !path.exists() || self.holds_input(path) {
            return Ok(false);
        }
        match self.moves.counterpart(&self.context.loader.identity(path))? {
            Some(old) => self.revision.serve_moved(path, old),
            None if self.revision.is_tracked(path) => return Ok(false),
            None => self.revision.serve_todays(path),
        }
        Ok(true)
    }

    /// Errors for the imports that only today's version can follow. The old types would have holes that hide a break.
    fn lost_imports(&self, old: &Model<J>, missed: &BTreeSet<PathBuf>) -> Vec<Diagnostic> {
        let mut lost = J::unresolved_imports(old);
        if lost.is_empty() {
            return lost;
        }
        let todays_names: HashSet<_> = self.todays_files.iter().filter_map(|file| module_name(file)).collect();
        // An import of a library that today's version does without is no loss.
        if !missed.iter().filter_map(|path| module_name(path)).any(|name| todays_names.contains(name)) {
            return Vec::new();
        }
        let todays = J::unresolved_imports(self.today);
        lost.retain(|import| !todays.iter().any(|other| other.message() == import.message()));
        let note = format!(
            "`{}` lacks a module that today's version has, so the two cannot be compared",
            self.revision.label()
        );
        let help = "name the folder that held it with `--python-path`, or compare with a lock";
        lost.into_iter().map(|import| import.with_severity(Severity::Error).note(&note).help(help)).collect()
    }
}

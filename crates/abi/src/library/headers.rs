//! Which of a library's headers to read, and in which order.
//!
//! They are read as by a program that includes each header which no other includes. One that cannot be read with the
//! rest is tried after them, and then alone.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lockstep_c::lex::{Include, includes_in};
use lockstep_c::{Checkpoints, SurveyError, TranslationUnit, read_header};
use lockstep_core::{
    Diagnostic, Diagnostics, EntryKind, Result, Slashed, Source, files_below, is_folder_or_has_extension,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Library;
use crate::conventions::{table, usual};
use crate::{HEADER_EXTENSIONS, codes};

pub(super) struct Header {
    pub(super) source: Source,
    /// Its path below the folder in which it was found.
    pub(super) name: String,
    /// Indices of the headers that it includes, in any branch.
    includes: Vec<usize>,
    /// The macro of the system whose headers it includes, if it includes any such.
    system: Option<&'static str>,
}

/// Why a header is not read.
pub(super) enum Obstacle {
    /// It is for the system that has this macro.
    OtherSystem(String),
    Cpp,
    Error(Diagnostics),
}

/// What has become of each header, by index.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) together: Vec<usize>,
    pub(super) alone: BTreeSet<usize>,
    pub(super) unread: BTreeMap<usize, Obstacle>,
    /// Those that need the others first.
    late: Vec<usize>,
    /// Those that declare nothing here, so that what they would include must be read without them.
    idle: BTreeSet<usize>,
}

impl Library<'_> {
    /// The input if it is a file, and then every header in the input's folder and in `--also`.
    pub(super) fn list_headers(&self) -> Result<Vec<Header>> {
        let extensions = if self.options.standard.is_cpp { HEADER_EXTENSIONS } else { &["h"] };
        let (mut headers, mut index_of) = (Vec::new(), FxHashMap::default());
        for top in [self.input].into_iter().chain(self.options.also.iter().map(PathBuf::as_path)) {
            let (paths, folder) = match self.loader.kind(top) {
                Some(EntryKind::Folder) => {
                    (files_below(self.loader, top, |it| is_folder_or_has_extension(it, extensions))?, top)
                }
                None if top != self.input => continue,
                _ => (vec![top.to_owned()], top.parent().unwrap_or(top)),
            };
            for path in paths {
                if *index_of.entry(self.loader.identity(&path)).or_insert(headers.len()) < headers.len() {
                    continue;
                }
                let source = read_header(self.loader, &path).map_err(|cause| {
                    let message = format!("cannot read `{}`: {cause}", path.slashed());
                    Diagnostic::error(lockstep_core::codes::UNREADABLE, message).in_file(&path)
                })?;
                let parts = path.strip_prefix(folder).unwrap_or(&path).iter().map(|part| part.to_string_lossy());
                let name = parts.collect::<Vec<_>>().join("/");
                headers.push(Header { source, name, includes: Vec::new(), system: None });
            }
        }
        if headers.len() == 1 && !self.is_folder {
            return Ok(headers);
        }
        for header in &mut headers {
            for include in includes_in(header.source.text()) {
                let system = table::SYSTEM_HEADERS
                    .iter()
                    .find(|(_, names)| names.iter().any(|it| it.eq_ignore_ascii_case(&include.name)));
                header.system = header.system.or(system.map(|&(name, _)| name));
                let path = self.find(&include, header.source.path());
                header.includes.extend(path.and_then(|path| index_of.get(&self.loader.identity(&path))));
            }
        }
        Ok(headers)
    }

    /// The project's file that an `#include` in a skipped branch would lead to.
    pub(super) fn find(&self, include: &Include, includer: &Path) -> Option<PathBuf> {
        let beside = (!include.is_angled).then(|| includer.with_file_name("").join(&include.name));
        let given = self.options.include.iter().map(|folder| folder.join(&include.name));
        let own = self.options.own_folders.iter().filter_map(|own| own.path_of(&include.name));
        beside.into_iter().chain(own).chain(given).find(|path| self.loader.kind(path) == Some(EntryKind::File))
    }

    /// Reads all the headers that can be read together.
    pub(super) fn read_together(&self, headers: &[Header]) -> Result<(Plan, TranslationUnit, Checkpoints<'_>)> {
        let mut plan = Plan::default();
        loop {
            plan.together = plan.entries(headers, !self.is_folder);
            if self.set_other_systems_aside(headers, &mut plan) {
                continue;
            }
            if plan.together.is_empty() {
                return Err(self.nothing_to_read(plan));
            }
            match self.survey(headers, &plan.together) {
                Ok((unit, _)) if plan.find_idle(headers, &unit) => {}
                Ok((unit, checkpoints)) => return Ok((plan, unit, checkpoints)),
                Err(SurveyError { header, errors }) => {
                    let culprit = plan.together[header];
                    let is_bad_option = errors.iter().any(|error| error.code() == lockstep_c::codes::C_OPTION);
                    if is_bad_option || (culprit == 0 && !self.is_folder) {
                        return Err(errors);
                    }
                    self.set_aside(culprit, headers, &mut plan);
                }
            }
        }
    }

    /// Gives whether there were any.
    fn set_other_systems_aside(&self, headers: &[Header], plan: &mut Plan) -> bool {
        let known = plan.unread.len();
        for &index in plan.together.iter().skip(usize::from(!self.is_folder)) {
            let system = usual::system_in(&headers[index].name);
            if let Some(system) = system.filter(|system| !self.options.platform.has_telling_macro(system)) {
                plan.unread.insert(index, Obstacle::OtherSystem(system));
            }
        }
        plan.unread.len() > known
    }

    fn set_aside(&self, culprit: usize, headers: &[Header], plan: &mut Plan) {
        if plan.together.last() != Some(&culprit) && !plan.late.contains(&culprit) {
            plan.late.push(culprit);
            return;
        }
        let Err(SurveyError { errors, .. }) = self.survey(headers, &[culprit]) else {
            plan.alone.insert(culprit);
            return;
        };
        let first = errors.iter().find(|error| error.is_error());
        let system = match first.map(|error| (error.code(), error.message())) {
            Some((lockstep_c::codes::C_INCLUDE_NOT_FOUND, _)) => headers[culprit].system.map(str::to_owned),
            Some((lockstep_c::codes::C_ERROR_DIRECTIVE, message)) => usual::system_in(message.trim_end_matches('"')),
            _ => None,
        };
        let obstacle = match system.filter(|system| !self.options.platform.has_telling_macro(system)) {
            Some(system) => Obstacle::OtherSystem(system),
            None if first.is_some_and(|error| error.code() == lockstep_c::codes::CPP_NOT_SUPPORTED) => Obstacle::Cpp,
            None => Obstacle::Error(errors),
        };
        plan.unread.insert(culprit, obstacle);
    }

    fn nothing_to_read(&self, plan: Plan) -> Diagnostics {
        let why =
            if plan.unread.is_empty() { "holds no `.h` file" } else { "holds no header that can be read as C here" };
        let error = Diagnostic::error(codes::C_NO_HEADERS, format!("`{}` {why}", self.input.slashed()));
        let mut errors = Diagnostics::from(error.in_file(self.input));
        for obstacle in plan.unread.into_values().take(lockstep_c::limits::ERRORS) {
            if let Obstacle::Error(causes) = obstacle {
                errors.extend(causes.into_iter().find(Diagnostic::is_error));
            }
        }
        errors
    }
}

impl Plan {
    /// The headers from which all the others are reached, those that reach the most first.
    fn entries(&self, headers: &[Header], starts_at_the_first: bool) -> Vec<usize> {
        let is_left = |index: &usize| !self.alone.contains(index) && !self.unread.contains_key(index);
        let reach = |start: usize| {
            let (mut reached, mut pending) = (FxHashSet::from_iter([start]), vec![start]);
            while let Some(index) = pending.pop() {
                if is_left(&index) && !self.idle.contains(&index) {
                    pending.extend(headers[index].includes.iter().filter(|&&next| reached.insert(next)));
                }
            }
            reached
        };
        let mut candidates: Vec<_> = (0..headers.len()).filter(is_left).map(|index| (index, reach(index))).collect();
        // In a cycle, the header that includes the most is the one that gathers the others.
        candidates.sort_by_key(|(index, reached)| {
            let is_input = starts_at_the_first && *index == 0;
            std::cmp::Reverse((is_input, reached.len(), headers[*index].includes.len()))
        });
        let (mut entries, mut covered) = (Vec::new(), FxHashSet::default());
        for (index, reached) in candidates {
            if !covered.contains(&index) {
                entries.push(index);
                covered.extend(reached);
            }
        }
        entries.sort_by_key(|index| self.late.iter().position(|late| late == index));
        entries
    }

    /// Gives whether there was a new one.
    fn find_idle(&mut self, headers: &[Header], unit: &TranslationUnit) -> bool {
        let known = self.idle.len();
        let mut places: Vec<_> = unit.unit.declarations().filter_map(|(pos, _)| pos).collect();
        places.extend(unit.files.iter().filter_map(|file| file.included_at));
        let busy: FxHashSet<_> = places.into_iter().map(|pos| unit.files.file_of(pos).base).collect();
        let read: FxHashMap<&str, _> =
            unit.files.iter().filter(|it| it.own).map(|it| (it.source.text(), it.base)).collect();
        for &index in self.together.iter().filter(|&&index| !headers[index].includes.is_empty()) {
            let is_unread = |&next: &usize| !read.contains_key(headers[next].source.text());
            let is_busy = read.get(headers[index].source.text()).is_some_and(|base| busy.contains(base));
            if !is_busy && headers[index].includes.iter().all(is_unread) {
                self.idle.insert(index);
            }
        }
        self.idle.len() > known
    }
}

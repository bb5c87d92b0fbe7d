//! The patterns that allow and block names.

use std::path::Path;

use lockstep_core::{Diagnostic, Loader, Slashed};
use rustc_hash::FxHashMap;

use crate::cpp;
use crate::lex::{Files, Interner, Pos, Symbol};
use crate::pattern::{Pattern, Patterns};
use crate::{NameKind, Options, codes};

/// Which declarations the options ask for.
pub struct Filter {
    allow: List,
    block: List,
}

struct List {
    any_kind: Patterns,
    by_kind: Vec<(NameKind, Pattern)>,
    /// Where each file starts, and whether a pattern matches its path. Empty if there are no such patterns.
    files: Vec<(Pos, bool)>,
    /// In C++, the other name that a pattern may match, such as `ocr::Mode` for `ocr_Mode`.
    paths: FxHashMap<String, String>,
}

impl List {
    fn new(any_kind: &[String], by_kind: &[(NameKind, String)]) -> Result<List, Diagnostic> {
        let by_kind = by_kind.iter().map(|(kind, text)| Ok((*kind, Pattern::new(text)?)));
        Ok(List {
            any_kind: Patterns::new(any_kind)?,
            by_kind: by_kind.collect::<Result<_, Diagnostic>>()?,
            files: Vec::new(),
            paths: FxHashMap::default(),
        })
    }

    /// clang puts `./` before a header that it finds beside one in the working folder, and patterns count on that.
    fn judge_files(&mut self, files: &Files) {
        let matches = |path: &Path| {
            let dotted = Path::new(".").join(path);
            [path, &dotted].iter().any(|path| self.matches_kind(None, NameKind::File, &path.to_string_lossy()))
        };
        if self.by_kind.iter().any(|(kind, _)| *kind == NameKind::File) {
            self.files = files.iter().map(|file| (file.base, matches(file.source.path()))).collect();
        }
    }

    fn is_empty(&self) -> bool {
        self.any_kind.is_empty() && self.by_kind.is_empty()
    }

    fn is_in_file(&self, pos: Pos) -> bool {
        !self.files.is_empty() && self.files[self.files.partition_point(|&(base, _)| base <= pos) - 1].1
    }

    fn matches_kind(&self, pos: Option<Pos>, kind: NameKind, name: &str) -> bool {
        pos.is_some_and(|pos| self.is_in_file(pos))
            || self.by_kind.iter().any(|(its, pattern)| *its == kind && self.either(name, |it| pattern.matches(it)))
    }

    fn matches(&self, pos: Option<Pos>, kind: NameKind, name: &str) -> bool {
        self.matches_kind(pos, kind, name) || self.either(name, |it| self.any_kind.matches(it))
    }

    fn either(&self, name: &str, matches: impl Fn(&str) -> bool) -> bool {
        matches(name) || self.paths.get(name).is_some_and(|path| matches(path))
    }
}

impl Filter {
    pub(crate) fn new(options: &Options, loader: &dyn Loader) -> Result<Filter, Diagnostic> {
        if let Some(missing) = options.also.iter().find(|path| loader.kind(path).is_none()) {
            let message = format!("`--also {}` names no folder or file", missing.slashed());
            return Err(Diagnostic::error(codes::C_OPTION, message));
        }
        Ok(Filter {
            allow: List::new(&options.allow, &options.allow_by_kind)?,
            block: List::new(&options.block, &options.block_by_kind)?,
        })
    }

    /// Tries the patterns for files, once all have been read.
    pub(crate) fn judge_files(&mut self, files: &Files) {
        self.allow.judge_files(files);
        self.block.judge_files(files);
    }

    pub(crate) fn learn_paths(&mut self, paths: &FxHashMap<Symbol, cpp::Path>, names: &Interner) {
        for list in [&mut self.allow, &mut self.block].into_iter().filter(|list| !list.is_empty()) {
            list.paths = paths.iter().map(|(&name, path)| (names.get(name).to_owned(), path.qualified())).collect();
        }
    }

    /// Whether any pattern allows names or files.
    pub fn has_allow_list(&self) -> bool {
        !self.allow.is_empty()
    }

    /// Whether any pattern blocks names or files.
    pub fn has_block_list(&self) -> bool {
        !self.block.is_empty()
    }

    pub(crate) fn name_patterns(&self) -> impl Iterator<Item = &Pattern> {
        [&self.allow, &self.block].into_iter().flat_map(|list| {
            let of_names = list.by_kind.iter().filter(|(kind, _)| *kind != NameKind::File);
            list.any_kind.0.iter().chain(of_names.map(|(_, pattern)| pattern))
        })
    }

    /// Without an allow list, the header's own declarations are allowed.
    pub fn allows(&self, files: &Files, pos: Pos, kind: NameKind, name: &str) -> bool {
        if self.has_allow_list() { self.allow.matches(Some(pos), kind, name) } else { files.file_of(pos).own }
    }

    /// The same for a type of the compiler's, which is in no file.
    pub fn allows_built_in(&self, name: &str) -> bool {
        self.allow.matches(None, NameKind::Type, name)
    }

    /// Whether a pattern for its kind or its file blocks a name.
    pub fn blocks_as(&self, pos: Option<Pos>, kind: NameKind, name: &str) -> bool {
        self.block.matches_kind(pos, kind, name)
    }

    /// Whether any pattern does.
    #[inline]
    pub fn blocks_kind(&self, pos: Option<Pos>, kind: NameKind, name: &str) -> bool {
        self.has_block_list() && self.block.matches(pos, kind, name)
    }

    /// Whether something that is declared at `pos` under these names, or under none, is wanted for its own sake.
    pub fn wants_kind<'a>(
        &self,
        files: &Files,
        pos: Pos,
        kind: NameKind,
        names: impl IntoIterator<Item = &'a str> + Clone,
    ) -> bool {
        let is_allowed = match self.has_allow_list() {
            true => {
                self.allow.is_in_file(pos) || names.clone().into_iter().any(|name| self.allow.matches(None, kind, name))
            }
            false => files.file_of(pos).own,
        };
        is_allowed && !self.block.is_in_file(pos) && !names.into_iter().any(|name| self.blocks_kind(None, kind, name))
    }

    /// The same for a macro or another constant.
    pub fn wants<'a>(&self, files: &Files, pos: Pos, names: impl IntoIterator<Item = &'a str> + Clone) -> bool {
        self.wants_kind(files, pos, NameKind::Variable, names)
    }

    /// Whether a constant of this name is blocked.
    #[inline]
    pub fn blocks(&self, name: &str) -> bool {
        self.blocks_kind(None, NameKind::Variable, name)
    }
}

//! `#include`: finding files, and not reading them twice.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Loader, Slashed, Source};
use rustc_hash::FxHashMap;

use super::search::{BUILT_IN, SearchPath};
use super::{Fallible, Preprocessor};
use crate::lex::{FileId, Kind, Pos, Symbol, Token, spell, sym};
use crate::{Dialect, Options, OwnFolder, codes, cpp, limits, project};

/// What is written between the quotes or the angle brackets.
pub(super) struct HeaderName {
    text: String,
    angled: bool,
    pos: Pos,
}

#[derive(Clone)]
pub(super) struct Includes<'a> {
    pub(super) loader: &'a dyn Loader,
    pub(super) search: SearchPath,
    /// The identities of the folders whose declarations count as the header's own.
    also: Vec<PathBuf>,
    /// The headers that were asked for and have been reached, in order.
    pub(super) roots: Vec<FileId>,
    pub(super) later_headers: std::vec::IntoIter<Source>,
    by_path: FxHashMap<std::ffi::OsString, Option<FileId>>,
    /// Files by length. Only those of one length can be one file under two paths.
    look_alikes: FxHashMap<usize, Vec<FileId>>,
    pub(super) guards: FxHashMap<FileId, Symbol>,
    once: rustc_hash::FxHashSet<FileId>,
    has_met_cpp_library: bool,
    entered: usize,
    bytes: usize,
}

impl<'a> Includes<'a> {
    pub(super) fn new(options: &Options, loader: &'a dyn Loader) -> Self {
        Includes {
            loader,
            search: SearchPath::new(options, loader),
            also: options.also.iter().map(|folder| loader.identity(folder)).collect(),
            roots: Vec::new(),
            later_headers: Vec::new().into_iter(),
            by_path: FxHashMap::default(),
            look_alikes: FxHashMap::default(),
            guards: FxHashMap::default(),
            once: rustc_hash::FxHashSet::default(),
            has_met_cpp_library: false,
            entered: 0,
            bytes: 0,
        }
    }
}

/// A header's text. Old headers have Latin-1 in their comments, which does no harm.
pub fn read_header(loader: &dyn Loader, path: &Path) -> std::io::Result<Source> {
    match loader.try_read(path) {
        Ok(Some(source)) => Ok(source),
        _ => read_lossily(loader, path),
    }
}

fn read_lossily(loader: &dyn Loader, path: &Path) -> std::io::Result<Source> {
    let bytes = loader.bytes(path)?;
    if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Err(std::io::Error::new(ErrorKind::InvalidData, "it is UTF-16: save it as UTF-8"));
    }
    Ok(Source::new(path, String::from_utf8_lossy(&bytes)))
}

impl Preprocessor<'_> {
    pub(super) fn add_root(&mut self, header: Source) -> FileId {
        let (path, length) = (header.path().to_owned(), header.text().len());
        let root = self.files.add(header, None, true, false);
        self.includes.roots.push(root);
        self.includes.by_path.insert(path.into(), Some(root));
        self.includes.look_alikes.insert(length, vec![root]);
        root
    }

    /// Enters the next of the headers that were asked for, passing over those that an earlier one has included.
    pub(super) fn enter_next_header(&mut self) -> Fallible<bool> {
        while let Some(header) = self.includes.later_headers.next() {
            let known = self.files.iter().count();
            let file = self.add_file(header, None, false)?;
            self.includes.roots.push(file);
            if file >= known {
                self.frames.clear();
                self.enter(file, 0);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The number of the header that first led to `pos`, among those that were asked for.
    pub(crate) fn header_leading_to(&self, pos: Pos) -> usize {
        let outermost = std::iter::successors(Some(pos), |&at| self.files.file_of(at).included_at).last();
        let base = self.files.file_of(outermost.unwrap_or(pos)).base;
        self.includes.roots.iter().position(|&root| self.files.get(root).base == base).unwrap_or(0)
    }

    pub(super) fn mark_once(&mut self) {
        let file = self.frame().file;
        self.includes.once.insert(file);
    }

    pub(super) fn include(&mut self, directive: Token) -> Fallible<()> {
        let angled = self.frame().lexer.angled_name();
        let written = self.directive_tokens()?;
        if self.options.dialect == Dialect::Thnn {
            return Ok(());
        }
        let name = match angled {
            Some((text, pos)) => HeaderName { text, angled: true, pos },
            None => self.header_name(&written, directive.pos)?,
        };
        let Some((file, next_folder)) = self.find(&name, directive.symbol == sym::INCLUDE_NEXT)? else {
            return Err(self.not_found(&name.text, name.pos));
        };
        let guarded = self.includes.guards.get(&file).is_some_and(|&guard| self.is_defined(guard));
        if guarded || self.includes.once.contains(&file) {
            return Ok(());
        }
        if directive.symbol == sym::IMPORT {
            self.includes.once.insert(file);
        }
        self.includes.entered += 1;
        self.includes.bytes += self.files.get(file).source.text().len();
        let excess = if self.frames.len() > limits::INCLUDE_DEPTH {
            format!("includes nest past the limit of {}", limits::INCLUDE_DEPTH)
        } else if self.includes.entered > limits::INCLUDES {
            format!("files are included more than the limit of {} times", limits::INCLUDES)
        } else if self.includes.bytes > limits::TEXT_BYTES {
            format!("the included text is past the limit of {} MiB", limits::TEXT_BYTES >> 20)
        } else {
            self.enter(file, next_folder);
            return Ok(());
        };
        let mut error = self.error(codes::C_LIMIT, excess, name.pos);
        if self.frames.iter().any(|frame| frame.file == file) {
            error = error.note(format!("`{}` is in an include cycle", name.text)).help("give it an include guard");
        }
        Err(error)
    }

    /// The file that `tokens` name, through macros if need be.
    pub(super) fn header_name(&mut self, tokens: &[Token], pos: Pos) -> Fallible<HeaderName> {
        let pos = tokens.first().map_or(pos, |first| first.pos);
        let is_literal = tokens.first().is_some_and(|first| first.is(sym::LESS) || first.kind == Kind::String);
        let tokens = if is_literal { tokens.to_vec() } else { self.expand_all(tokens, pos)? };
        match &tokens[..] {
            [first, ..] if first.kind == Kind::String => {
                Ok(HeaderName { text: self.names.get(first.symbol).trim_matches('"').to_owned(), angled: false, pos })
            }
            [first, inner @ .., last] if first.is(sym::LESS) && last.is(sym::GREATER) => {
                Ok(HeaderName { text: spell(inner, &self.names), angled: true, pos })
            }
            _ => Err(self.error(codes::C_DIRECTIVE, "expected \"FILE\" or <FILE>", pos)),
        }
    }

    /// The file, and the index of the search folder after its own.
    pub(super) fn find(&mut self, name: &HeaderName, next: bool) -> Fallible<Option<(FileId, usize)>> {
        let Some(current) = self.frames.last() else { return Ok(None) };
        let (current_file, next_folder) = (current.file, current.next_folder);
        if !name.angled && !next {
            let beside = self.files.get(current_file).source.path().parent().unwrap_or(Path::new("")).join(&name.text);
            if let Some(file) = self.load(beside, name.pos, self.files.get(current_file).system)? {
                return Ok(Some((file, next_folder)));
            }
        }
        if let Some(file) = self.find_in_cpp_library(name) {
            return Ok(Some((file, next_folder)));
        }
        let asks_for_own = !next && !self.options.own_folders.is_empty() && !self.files.get(current_file).system;
        if asks_for_own && let Some(file) = self.find_own(name, current_file, true)? {
            return Ok(Some((file, next_folder)));
        }
        let first = if name.angled { self.includes.search.quoted_only } else { 0 };
        for index in if next { next_folder.max(first) } else { first }..self.includes.search.folders.len() {
            if asks_for_own && index == self.includes.search.first_system {
                if let Some(file) = self.find_own(name, current_file, false)? {
                    return Ok(Some((file, next_folder)));
                }
                if let Some(file) = self.find_template(name, current_file)? {
                    return Ok(Some((file, next_folder)));
                }
            }
            let (folder, is_system) =
                (&self.includes.search.folders[index], index >= self.includes.search.first_system);
            if let Some(file) = self.load(self.path_in(folder, &name.text), name.pos, is_system)?
                && !(next && file == current_file)
            {
                return Ok(Some((file, index + 1)));
            }
        }
        for path in self.includes.search.in_frameworks(&name.text, self.files.get(current_file).source.path()) {
            if let Some(file) = self.load(path, name.pos, true)? {
                return Ok(Some((file, next_folder)));
            }
        }
        Ok(None)
    }

    fn find_in_cpp_library(&mut self, name: &HeaderName) -> Option<FileId> {
        let (text, is_partial) = self.options.standard.is_cpp.then(|| cpp::library::stand_in(&name.text))??;
        self.includes.has_met_cpp_library |= is_partial;
        let path = Path::new(BUILT_IN).join(&name.text);
        let add = || Some(self.files.add(Source::new(&path, text), Some(name.pos), false, true));
        *self.includes.by_path.entry(path.clone().into()).or_insert_with(add)
    }

    /// Whether a header of the C++ library was included, whose declarations are not known.
    pub(crate) fn has_met_cpp_library(&self) -> bool {
        self.includes.has_met_cpp_library
    }

    /// Where `name` may be in the project's own folders. Those that it names come before `-I`, and the others after.
    fn own_paths(&self, name: &HeaderName, is_named: bool) -> Vec<PathBuf> {
        let SearchPath { folders, first_system, .. } = &self.includes.search;
        let mut paths = Vec::new();
        for own in &self.options.own_folders {
            if own.is_named_by(&name.text) == is_named && !folders[*first_system..].contains(&own.folder) {
                paths.extend(own.path_of(&name.text));
            }
        }
        paths
    }

    fn find_own(&mut self, name: &HeaderName, includer: FileId, is_named: bool) -> Fallible<Option<FileId>> {
        for path in self.own_paths(name, is_named) {
            // A header that includes its own name wraps the system's.
            if let Some(file) = self.load(path, name.pos, false)?
                && file != includer
            {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    /// The template of a header that the project's build has not written yet.
    fn find_template(&mut self, name: &HeaderName, includer: FileId) -> Fallible<Option<FileId>> {
        let mut paths = [self.own_paths(name, true), self.own_paths(name, false)].concat();
        if !name.angled {
            paths.insert(0, self.files.get(includer).source.path().with_file_name(&name.text));
        }
        let loader = self.includes.loader;
        let Some(path) = paths.iter().find_map(|path| project::template_of(path, loader)) else { return Ok(None) };
        let template = read_header(loader, &path).map_err(|error| self.unreadable(&path, &error, name.pos))?;
        let file = self.add_file(Source::new(path, project::unconfigured(template.text())), Some(name.pos), false)?;
        self.files.mark_as_template(file);
        Ok(Some(file))
    }

    fn unreadable(&self, path: &Path, error: &std::io::Error, included_at: Pos) -> Diagnostic {
        self.error(lockstep_core::codes::UNREADABLE, format!("cannot read `{}`: {error}", path.slashed()), included_at)
    }

    /// Where `name` would be in a search folder, or in the copy that stands in for that.
    fn path_in(&self, folder: &Path, name: &str) -> PathBuf {
        let (path, exists) = (folder.join(name), |path: &Path| self.includes.loader.kind(path).is_some());
        let copies = self.options.include_copies.iter().filter(|(original, _)| original == folder);
        let places = copies.flat_map(|(_, copy)| self.includes.search.with_its_fellows(copy));
        places.map(|place| place.join(name)).find(|copy| exists(copy) && exists(&path)).unwrap_or(path)
    }

    fn load(&mut self, path: PathBuf, included_at: Pos, is_system: bool) -> Fallible<Option<FileId>> {
        if let Some(&known) = self.includes.by_path.get(path.as_os_str()) {
            return Ok(known);
        }
        let file = if let Ok(name) = path.strip_prefix(BUILT_IN) {
            let text = name.to_str().and_then(|name| self.target.built_in_header(name));
            text.map(|text| self.files.add(Source::new(&path, text), Some(included_at), false, true))
        } else {
            let loader = self.includes.loader;
            match loader.try_read(&path).or_else(|_| read_lossily(loader, &path).map(Some)) {
                Ok(Some(source)) => Some(self.add_file(source, Some(included_at), is_system)?),
                Ok(None) => None,
                Err(error) => return Err(self.unreadable(&path, &error, included_at)),
            }
        };
        self.includes.by_path.insert(path.into(), file);
        Ok(file)
    }

    fn add_file(&mut self, source: Source, included_at: Option<Pos>, is_system: bool) -> Fallible<FileId> {
        let loader = self.includes.loader;
        let is_surveyed = self.surveyor.is_some() && !is_system && !self.is_installed(source.path());
        let look_alikes = self.includes.look_alikes.entry(source.text().len()).or_default();
        // Asking for an identity costs several system calls, so it is the last test.
        let is_same = |other: &Source| {
            other.text() == source.text() && loader.identity(other.path()) == loader.identity(source.path())
        };
        if let Some(&same) = look_alikes.iter().find(|&&other| is_same(&self.files.get(other).source)) {
            return Ok(same);
        }
        let is_also = || {
            let identity = loader.identity(source.path());
            self.includes.also.iter().any(|folder| identity.starts_with(folder))
        };
        let own = included_at.is_none() || is_surveyed || (!self.includes.also.is_empty() && is_also());
        let file = self.files.add(source, included_at, own, is_system);
        look_alikes.push(file);
        if self.files.get(file).base as usize > limits::TEXT_BYTES {
            let message = format!("the files read are past the limit of {} MiB", limits::TEXT_BYTES >> 20);
            return Err(self.error(codes::C_LIMIT, message, included_at.unwrap_or(self.files.get(file).base)));
        }
        Ok(file)
    }

    /// Whether a file is another library's although `-I` led to it, as `-I /usr/include/glib-2.0` does.
    fn is_installed(&self, path: &Path) -> bool {
        let SearchPath { folders, first_system, .. } = &self.includes.search;
        let is_in_own = |own: &OwnFolder| {
            own.prefix.as_os_str().is_empty() && own.folder.file_name().is_some() && path.starts_with(&own.folder)
        };
        folders[*first_system..].iter().any(|folder| path.starts_with(folder))
            && !self.options.own_folders.iter().any(is_in_own)
    }
}

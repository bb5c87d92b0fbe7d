//! `#include`: finding files, and not reading them twice.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use lockstep_core::{Loader, Source};
use rustc_hash::FxHashMap;

use super::search::{BUILT_IN, SearchPath};
use super::{Fallible, Preprocessor};
use crate::lex::{FileId, Kind, Pos, Symbol, Token, spell, sym};
use crate::{Dialect, Options, codes, limits};

/// What is written between the quotes or the angle brackets.
pub(super) struct HeaderName {
    text: String,
    angled: bool,
    pos: Pos,
}

pub(super) struct Includes<'a> {
    pub(super) loader: &'a dyn Loader,
    pub(super) search: SearchPath,
    /// The identities of the folders whose declarations count as the header's own.
    own_folders: Vec<PathBuf>,
    pub(super) root: FileId,
    by_path: FxHashMap<std::ffi::OsString, Option<FileId>>,
    /// Files by length. Only those of one length can be one file under two paths.
    look_alikes: FxHashMap<usize, Vec<FileId>>,
    pub(super) guards: FxHashMap<FileId, Symbol>,
    once: rustc_hash::FxHashSet<FileId>,
    entered: usize,
    bytes: usize,
}

impl<'a> Includes<'a> {
    pub(super) fn new(options: &Options, loader: &'a dyn Loader) -> Self {
        Includes {
            loader,
            search: SearchPath::new(options, loader),
            own_folders: options.also.iter().map(|folder| loader.identity(folder)).collect(),
            root: 0,
            by_path: FxHashMap::default(),
            look_alikes: FxHashMap::default(),
            guards: FxHashMap::default(),
            once: rustc_hash::FxHashSet::default(),
            entered: 0,
            bytes: 0,
        }
    }
}

/// A header's text. Old headers have Latin-1 in their comments, which does no harm.
pub(crate) fn read_header(loader: &dyn Loader, path: &Path) -> std::io::Result<Source> {
    let bytes = loader.bytes(path)?;
    if matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Err(std::io::Error::new(ErrorKind::InvalidData, "it is UTF-16: save it as UTF-8"));
    }
    let text = String::from_utf8(bytes);
    Ok(Source::new(path, text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())))
}

impl Preprocessor<'_> {
    pub(super) fn add_root(&mut self, header: Source) -> FileId {
        let (path, length) = (header.path().to_owned(), header.text().len());
        let root = self.files.add(header, None, true, false);
        self.includes.root = root;
        self.includes.by_path.insert(path.into(), Some(root));
        self.includes.look_alikes.insert(length, vec![root]);
        root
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
        let first = if name.angled { self.includes.search.quoted_only } else { 0 };
        for index in if next { next_folder.max(first) } else { first }..self.includes.search.folders.len() {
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
            match read_header(self.includes.loader, &path) {
                Ok(source) => Some(self.add_file(source, included_at, is_system)?),
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory
                    ) =>
                {
                    None
                }
                Err(error) => {
                    return Err(self.error(
                        lockstep_core::codes::UNREADABLE,
                        format!("cannot read `{}`: {error}", path.display()),
                        included_at,
                    ));
                }
            }
        };
        self.includes.by_path.insert(path.into(), file);
        Ok(file)
    }

    fn add_file(&mut self, source: Source, included_at: Pos, is_system: bool) -> Fallible<FileId> {
        let loader = self.includes.loader;
        let look_alikes = self.includes.look_alikes.entry(source.text().len()).or_default();
        // Asking for an identity costs several system calls, so it is the last test.
        let is_same = |other: &Source| {
            other.text() == source.text() && loader.identity(other.path()) == loader.identity(source.path())
        };
        if let Some(&same) = look_alikes.iter().find(|&&other| is_same(&self.files.get(other).source)) {
            return Ok(same);
        }
        let own = !self.includes.own_folders.is_empty() && {
            let identity = loader.identity(source.path());
            self.includes.own_folders.iter().any(|folder| identity.starts_with(folder))
        };
        let file = self.files.add(source, Some(included_at), own, is_system);
        look_alikes.push(file);
        if self.files.get(file).base as usize > limits::TEXT_BYTES {
            let message = format!("the files read are past the limit of {} MiB", limits::TEXT_BYTES >> 20);
            return Err(self.error(codes::C_LIMIT, message, included_at));
        }
        Ok(file)
    }
}

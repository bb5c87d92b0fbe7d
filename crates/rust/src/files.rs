//! Source files, each parsed once however many builds are looked at.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lockstep_core::{Diagnostic, Loader, Location, Source, Span};
use proc_macro2::TokenStream;
use rustc_hash::FxHashMap;

use crate::codes::{RUST_LIMIT, RUST_SYNTAX};
use crate::syntax::{self, Block};

/// The files that have been read. Parsing recurses, so use it on a large stack.
///
/// proc-macro2 keeps the text of each file until its thread ends.
pub struct Files<'a> {
    pub(crate) loader: &'a dyn Loader,
    blocks: RefCell<FxHashMap<PathBuf, Rc<Block>>>,
    /// By the name that proc-macro2 gave each.
    sources: RefCell<FxHashMap<String, Source>>,
    bytes: Cell<usize>,
}

impl<'a> Files<'a> {
    /// No files yet.
    pub fn new(loader: &'a dyn Loader) -> Self {
        Files { loader, blocks: RefCell::default(), sources: RefCell::default(), bytes: Cell::new(0) }
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Rc<Block>, Diagnostic> {
        self.cached(path, || self.loader.read(path))
    }

    pub(crate) fn cached(
        &self,
        path: &Path,
        read: impl FnOnce() -> Result<Source, Diagnostic>,
    ) -> Result<Rc<Block>, Diagnostic> {
        if let Some(block) = self.blocks.borrow().get(path) {
            return Ok(block.clone());
        }
        let block = Rc::new(self.parse(&read()?)?);
        self.blocks.borrow_mut().insert(path.to_owned(), block.clone());
        Ok(block)
    }

    /// The size of all that has been read.
    pub(crate) fn bytes(&self) -> usize {
        self.bytes.get()
    }

    fn parse(&self, source: &Source) -> Result<Block, Diagnostic> {
        let text = source.text();
        self.bytes.set(self.bytes.get() + text.len());
        let lexed = match text.strip_prefix("#!") {
            Some(rest) if !rest.trim_start().starts_with('[') => format!("//{rest}").parse::<TokenStream>(),
            _ => text.parse(),
        };
        let tokens = lexed.map_err(|error| {
            let start = error.span().byte_range().start.min(text.len());
            let message = match text[start..].chars().next() {
                Some(bracket @ ('(' | '[' | '{')) => format!("this `{bracket}` is not closed"),
                Some(bracket @ (')' | ']' | '}')) => format!("this `{bracket}` closes no bracket of its kind"),
                _ => "this is no token of Rust, or a string or a comment that is not closed".to_owned(),
            };
            Diagnostic::error(RUST_SYNTAX, message).at(source.at(Span::new(start, start)))
        })?;
        let tokens = crate::tokens::list(tokens);
        if let Some(first) = tokens.first() {
            self.sources.borrow_mut().insert(first.span().file(), source.clone());
        }
        syntax::block(tokens.into_iter().collect(), 0).map_err(|error| self.error(&error).in_file(source.path()))
    }

    /// Where a token is written. One that no file holds is nowhere.
    pub fn location(&self, span: proc_macro2::Span) -> Location {
        match self.sources.borrow().get(&span.file()) {
            Some(source) => source.at(Span::new(span.byte_range().start, span.byte_range().end)),
            None => Source::new("", "").at(Span::default()),
        }
    }

    /// One of syn's errors, at its line.
    pub fn error(&self, error: &syn::Error) -> Diagnostic {
        let message = error.to_string();
        let code = if message.starts_with(syntax::TOO_DEEP) { RUST_LIMIT } else { RUST_SYNTAX };
        Diagnostic::error(code, message).at(self.location(error.span()))
    }
}

//! The files that a template includes, imports or extends.

use std::borrow::Cow;
use std::iter;
use std::path::{Component, Path};
use std::sync::Arc;

use minijinja::{Environment, Error, ErrorKind};

use super::{depth, nesting};
use crate::{Diagnostic, Loader, MemoryLoader, Source, Span, codes};

const MAX_ANCESTORS: usize = 50;

/// A template's name is its path, as the loader takes it.
pub(super) struct Files {
    root: Source,
    root_name: String,
    loader: Box<dyn Loader + Send>,
    is_built_in: bool,
}

impl Files {
    pub(super) fn of_user(root: Source, loader: impl Loader + Send + 'static) -> Self {
        let root_name = root.path().to_string_lossy().into_owned();
        Files { root, root_name, loader: Box::new(loader), is_built_in: false }
    }

    pub(super) fn built_in(root: Source) -> Self {
        Files { is_built_in: true, ..Files::of_user(root, MemoryLoader::new()) }
    }

    pub(super) fn root_name(&self) -> &str {
        &self.root_name
    }

    pub(super) fn read(&self, name: &str) -> Result<Option<Source>, Diagnostic> {
        if name == self.root_name { Ok(Some(self.root.clone())) } else { self.loader.try_read(Path::new(name)) }
    }

    /// Makes `environment` find its templates here.
    pub(super) fn serve(self: Arc<Self>, environment: &mut Environment<'_>) {
        environment.set_path_join_callback(beside);
        environment.set_loader(move |name| {
            self.checked_text(name).map_err(|cause| Error::from(ErrorKind::InvalidOperation).with_source(cause))
        });
    }

    fn checked_text(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        let Some(source) = self.read(name)? else { return Ok(None) };
        if self.is_built_in {
            return Ok(Some(source.text().to_owned()));
        }
        self.check(&source)?;
        Ok(Some(depth::with_checks(source.text())))
    }

    /// The offset in `source` of one that minijinja reports.
    pub(super) fn offset_in(&self, source: &Source, offset: usize) -> usize {
        if self.is_built_in { offset } else { depth::original_offset(source.text(), offset) }
    }

    fn check(&self, source: &Source) -> Result<(), Diagnostic> {
        let refuse = |start: usize, message: String| {
            Err(Diagnostic::error(codes::TEMPLATE, message).at(source.at(Span::new(start, start + 2))))
        };
        if let Some((start, what)) = nesting::too_deep(source.text()) {
            return refuse(start, format!("the template has more than the limit of {} {what}", nesting::MAX_LINKS));
        }
        // minijinja looks for a cycle among the names as they are written, so it misses one in a folder.
        if let Some((start, _)) = nesting::extends(source.text())
            && iter::successors(self.parent(source), |child| self.parent(child)).nth(MAX_ANCESTORS).is_some()
        {
            return refuse(
                start,
                format!("`extends` leads in a circle, or through more than {MAX_ANCESTORS} templates"),
            );
        }
        Ok(())
    }

    /// A parent that cannot be read is reported when it is needed.
    fn parent(&self, child: &Source) -> Option<Source> {
        let (_, name) = nesting::extends(child.text())?;
        self.read(&beside(name, &child.path().to_string_lossy())).ok()?
    }
}

/// The path that `name` stands for in the template `parent`.
fn beside<'a>(name: &'a str, parent: &'a str) -> Cow<'a, str> {
    let mut path = Path::new(parent).parent().unwrap_or(Path::new("")).to_owned();
    path.extend(Path::new(name).components().filter(|part| *part != Component::CurDir));
    path.to_string_lossy().into_owned().into()
}

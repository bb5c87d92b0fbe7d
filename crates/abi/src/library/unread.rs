//! Text of the library's that no reading took in. A digest tells when it has changed.

use std::path::{Path, PathBuf};

use lockstep_c::lex::{includes_in, lines_of_tokens};
use lockstep_c::{Platform, read_header};
use lockstep_core::{Diagnostic, Location};
use rustc_hash::FxHashSet;

use super::{BranchId, Library};
use crate::code::digest;
use crate::conventions::usual;

#[derive(Clone)]
pub(crate) struct Unread {
    /// A whole header has the offset 0.
    pub(crate) id: BranchId,
    pub(crate) at: Location,
    /// The macros that would select it, or else the header or the feature that failed.
    pub(crate) label: String,
    pub(crate) digest: String,
    /// Why it could not be read, if it is for this platform.
    pub(crate) cause: Option<Diagnostic>,
}

impl Library<'_> {
    /// Of the tokens of `text`, which is in the file at `path`, and of the files that it includes and that are not `read`.
    pub(super) fn digest_with_includes(&self, text: &str, path: &Path, read: &FxHashSet<PathBuf>) -> String {
        let (mut pending, mut seen) = (vec![(text.to_owned(), path.to_owned())], FxHashSet::default());
        let mut tokens = String::new();
        while let Some((text, path)) = pending.pop() {
            for line in lines_of_tokens(&text) {
                tokens.extend([&line.join(" "), "\n"]);
            }
            for file in includes_in(&text).iter().filter_map(|include| self.find(include, &path)) {
                let identity = self.loader.identity(&file);
                if !read.contains(&identity)
                    && seen.insert(identity)
                    && let Ok(source) = read_header(self.loader, &file)
                {
                    pending.push((source.text().to_owned(), file));
                }
            }
        }
        digest(&tokens)
    }
}

/// A platform, other than those that were `checked`, whose compiler has the macros that a label asks for.
pub(crate) fn platform_for(label: &str, checked: &[Platform]) -> Option<Platform> {
    label.split(" | ").find_map(|way| {
        let mut demands = Vec::new();
        for word in way.split_whitespace() {
            let name = word.trim_start_matches('!');
            let name = if name.starts_with('_') { Some(name.to_owned()) } else { usual::system_in(name) };
            demands.extend(name.map(|name| (name, !word.starts_with('!'))));
        }
        let fits = |platform: &Platform| {
            demands.iter().all(|(name, is_wanted)| platform.has_telling_macro(name) == *is_wanted)
        };
        if checked.iter().any(fits) { None } else { Platform::ALL.iter().copied().find(fits) }
    })
}

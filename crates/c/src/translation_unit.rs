//! A header that has been read.

use std::borrow::Cow;
use std::path::Path;

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, on_large_stack};
use rustc_hash::FxHashSet;

use crate::cpp::{Cpp, Skipped};
use crate::lex::{Comments, Files, Interner, Symbol, sym};
use crate::preprocess::{Pragmas, Visibility};
use crate::survey::Survey;
use crate::unit::{Object, Site, Unit};
use crate::{Filter, Macro, Macros, NameKind, Options, Reader, codes};

/// A header and all that it includes, as one platform's compiler sees them.
pub struct TranslationUnit {
    /// The declarations.
    pub unit: Unit,
    /// The spellings of their names.
    pub names: Interner,
    /// The files that were read. The header itself is the first.
    pub files: Files,
    /// The doc comments.
    pub comments: Comments,
    /// Every `#define`.
    pub macros: Macros,
    /// The macros that were evaluated, have a body and are not constants.
    pub other_macros: Vec<Macro>,
    /// Which declarations the options ask for.
    pub filter: Filter,
    /// What was doubtful in reading it.
    pub warnings: Diagnostics,
    /// Empty, unless it was read by [`Reader::survey`].
    pub survey: Survey,
    /// Empty, unless it was read as C++.
    pub cpp: Cpp,
    pub(crate) pragmas: Pragmas,
}

impl TranslationUnit {
    /// Reads the header at `path`, and makes constants of the macros that the options ask for.
    pub fn parse(path: &Path, options: &Options, loader: &dyn Loader) -> Result<TranslationUnit> {
        on_large_stack(|| {
            let mut reader = Reader::read(path, options, loader)?;
            reader.evaluate_macros(Reader::is_wanted)?;
            Ok(reader.finish())
        })
    }

    /// The spelling of a name.
    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        self.names.get(symbol)
    }

    /// A warning for each pattern of the options that matches no name.
    pub fn idle_patterns(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for pattern in self.filter.name_patterns() {
            let declared = self.unit.declarations().flat_map(|(_, names)| names).flatten();
            let mut names = declared.chain(self.macros.defined().map(|found| found.name));
            if !names.any(|name| pattern.matches(self.text(name)))
                && !self.cpp.paths.values().any(|path| pattern.matches(&path.qualified()))
                && !self.cpp.skipped.iter().any(|skipped| pattern.matches(self.text(skipped.name)))
            {
                let message = format!("the pattern `{}` matches no name", pattern.text);
                let warning = Diagnostic::warning(codes::C_IDLE_PATTERN, message);
                warnings.push(warning.help("a pattern is a regular expression for a whole name, such as `png_.*`"));
            }
        }
        warnings
    }

    /// Whether the compiler or the command line defines a macro.
    pub fn is_predefined(&self, definition: Macro) -> bool {
        let file = self.files.file_of(definition.pos);
        file.included_at.is_none() && file.base > 0
    }

    /// The visibility that `#pragma GCC visibility` gives to what is declared at `site`.
    pub fn visibility_by_pragma(&self, site: Site) -> Option<Visibility> {
        let token = site.tokens[1].start;
        self.pragmas.visibility_at(*self.survey.origins.get(token as usize).unwrap_or(&token) as usize)
    }

    /// The doc comment of a declaration, without its markers.
    pub fn doc(&self, site: Site) -> Option<String> {
        self.comments.doc(&self.files, site.extent)
    }

    /// The text of a comment of any kind that starts right after a member's `;`.
    pub fn comment_after(&self, site: Site) -> Option<&str> {
        let file = self.files.file_of(site.extent.1);
        let rest = file.source.text().get((site.extent.1 - file.base) as usize..)?;
        let rest = rest.split_once(';')?.1.trim_start_matches([' ', '\t']);
        match rest.strip_prefix("/*") {
            Some(block) => Some(block.split_once("*/")?.0),
            None => rest.strip_prefix("//")?.lines().next(),
        }
    }

    /// The symbol that `__asm__` or `#pragma redefine_extname` gives, exactly as the linker sees it.
    fn label(&self, object: &Object) -> Option<&str> {
        let label = self.unit.linkages[object.linkage].symbol;
        let label = label.and_then(|index| str::from_utf8(&self.unit.strings[index]).ok());
        label.or_else(|| self.pragmas.renames.get(&object.name).map(|&name| self.text(name)))
    }

    /// The name by which the linker knows a function or a variable, unless it is mangled in a way that is not known.
    pub fn linker_symbol(&self, object: &Object) -> Option<String> {
        let (unit, name) = (&self.unit, self.text(object.name));
        let linkage = &unit.linkages[object.linkage];
        match self.label(object) {
            Some(label) => Some(label.to_owned()),
            None if linkage.overloaded && object.is_static => None,
            None if linkage.overloaded => {
                let mangled = unit.mangled(name, unit.signature(linkage.ty)?, &self.names)?;
                Some([unit.target.symbol_prefix, &mangled].concat())
            }
            None => Some(unit.decorated(name, linkage.ty)),
        }
    }

    /// The name to give `link_name` or `dlsym`, which add the target's prefix and decoration themselves.
    pub fn symbol(&self, object: &Object) -> Cow<'_, str> {
        let Some(label) = self.label(object) else { return self.text(object.name).into() };
        let is_decorated = self.unit.decoration(self.unit.linkages[object.linkage].ty).is_some();
        match label.strip_prefix(self.unit.target.symbol_prefix) {
            Some(name) if !is_decorated => name.into(),
            // LLVM adds nothing to a name that starts with this.
            _ => format!("\u{1}{label}").into(),
        }
    }

    /// Whether it was read as C++.
    pub fn is_cpp(&self) -> bool {
        self.unit.standard.is_cpp
    }

    /// What was skipped in the project's own files, and is asked for as a name of any kind. Overloads count once.
    pub fn wanted_skipped(&self) -> impl Iterator<Item = &Skipped> {
        let mut seen = FxHashSet::default();
        self.cpp.skipped.iter().filter(move |skipped| {
            let (pos, name) = (skipped.pos, self.text(skipped.name));
            let kinds = [NameKind::Type, NameKind::Function, NameKind::Variable];
            !self.files.file_of(pos).system
                && kinds.iter().any(|&kind| self.filter.wants_kind(&self.files, pos, kind, [name]))
                && !kinds.iter().any(|&kind| self.filter.blocks_kind(Some(pos), kind, name))
                && seen.insert((skipped.name, &skipped.reason))
        })
    }

    /// Whether `_Bool` goes by the name `bool`.
    pub fn has_stdbool(&self) -> bool {
        self.unit.standard.is_c23()
            || self
                .macros
                .get(sym::BOOL_MACRO)
                .is_some_and(|found| matches!(self.macros.body(found), [only] if only.symbol == sym::BOOL))
    }
}

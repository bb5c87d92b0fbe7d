//! From a path to everything that the header declares.

use std::path::Path;

use lockstep_c::lex::Symbol;
use lockstep_c::unit::Value;
use lockstep_c::{Reader, TranslationUnit};
use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, on_large_stack};
use rustc_hash::FxHashMap;

#[cfg(feature = "full")]
use crate::model::Model;
use crate::style::{Hooks, MacroDefinition, RustStyle};
use crate::tags::Tags;
use crate::{Bindings, Dialect, Options, bind, codes, literal_macros};

/// A header that has been read, with all that it includes.
pub struct Header {
    pub(crate) file_name: String,
    pub(crate) dialect: Dialect,
    pub(crate) parsed: TranslationUnit,
    /// With a style, the values of the macros that it may ask for. They are then not among the unit's constants.
    pub(crate) macro_values: FxHashMap<Symbol, Value>,
    pub(crate) style: Option<RustStyle>,
    pub(crate) tags: Tags,
    /// To read it again for another platform.
    pub(crate) options: Options,
    warnings: Diagnostics,
}

impl Header {
    /// Preprocesses and parses the header at `path`.
    pub fn parse(path: &Path, options: &Options, loader: &dyn Loader) -> Result<Header> {
        on_large_stack(|| {
            let mut reader = Reader::read(path, options, loader)?;
            let mut macro_values = FxHashMap::default();
            match &options.style {
                Some(style) => macro_values = literal_macros::evaluate(&mut reader, style)?,
                None => reader.evaluate_macros(Reader::is_wanted)?,
            }
            let mut parsed = reader.finish();
            let mut warnings = std::mem::take(&mut parsed.warnings);
            let tags = match options.dialect {
                Dialect::Thnn => Tags::read(&parsed.unit, &parsed.files, &parsed.comments, &mut warnings),
                _ => Tags::default(),
            };
            warnings.extend(parsed.idle_patterns().into_iter().map(|warning| warning.in_file(path)));
            if only_includes_others(&parsed) {
                let warning = Diagnostic::warning(codes::C_NOTHING_DECLARED, "this header declares nothing itself");
                warnings
                    .push(warning.in_file(path).help("name the folder of the headers that it includes with `--also`"));
            }
            let file_name = path.file_name().unwrap_or_default().to_string_lossy().escape_debug().to_string();
            let (dialect, style) = (options.dialect, options.style.clone());
            Ok(Header { file_name, dialect, parsed, macro_values, style, tags, options: options.clone(), warnings })
        })
    }

    /// What was doubtful in reading it.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The declarations as plain data.
    #[cfg(feature = "full")]
    pub fn model(&self) -> Model {
        on_large_stack(|| Model::of(self, false))
    }

    /// The [model](Header::model), with the file and line of each declaration. Those paths depend on the machine.
    #[cfg(feature = "full")]
    pub fn model_with_places(&self) -> Model {
        on_large_stack(|| Model::of(self, true))
    }

    /// The [model](Header::model) as JSON.
    #[cfg(feature = "full")]
    pub fn json(&self) -> String {
        on_large_stack(|| {
            serde_json::to_string_pretty(&Model::of(self, false)).expect("the model is plain data") + "\n"
        })
    }

    /// Rust source that declares the same types, constants, functions and variables.
    ///
    /// Unless it would be the same for every platform, it is a `compile_error!` on any other than its own.
    #[cfg(feature = "full")]
    pub fn rust(&self) -> Result<Bindings> {
        on_large_stack(|| match self.style {
            Some(_) => self.rust_with(&()),
            None => bind::generate(self, bind::Language::Rust),
        })
    }

    /// The same in the [style](Options::style) that the header was read for, with `hooks` asked about each item.
    pub fn rust_with(&self, hooks: &dyn Hooks) -> Result<Bindings> {
        let missing = || {
            Diagnostic::error(lockstep_c::codes::C_OPTION, "hooks need a header that was read with `Options::style`")
        };
        bind::generate_styled(self, self.style.as_ref().ok_or_else(missing)?, hooks)
    }

    /// Each `#define` in the files that were read, in order, whether or not it is still in force.
    pub fn macro_definitions(&self) -> impl Iterator<Item = MacroDefinition<'_>> {
        let written =
            self.parsed.macros.all().iter().copied().filter(|&definition| !self.parsed.is_predefined(definition));
        written.map(|definition| MacroDefinition { header: self, definition })
    }

    /// One Rust file for several platforms, from the same header read once for each.
    ///
    /// Only the items that differ have a `cfg`. On any other platform the file is a `compile_error!`.
    #[cfg(feature = "full")]
    pub fn portable_rust(headers: &[Header]) -> Result<Bindings> {
        match headers {
            [only] => only.rust(),
            _ if headers.iter().any(|header| header.style.is_some()) => {
                let error =
                    Diagnostic::error(lockstep_c::codes::C_OPTION, "bindings in bindgen's style are for one platform");
                Err(error.help("generate one file for each").into())
            }
            _ => on_large_stack(|| bind::generate_portable(headers)),
        }
    }

    /// A Python module that declares them with `ctypes`.
    #[cfg(feature = "full")]
    pub fn ctypes(&self) -> Result<Bindings> {
        on_large_stack(|| bind::generate(self, bind::Language::Ctypes))
    }

    pub(crate) fn text(&self, symbol: Symbol) -> &str {
        self.parsed.text(symbol)
    }
}

fn only_includes_others(parsed: &TranslationUnit) -> bool {
    let mut places = parsed.unit.declarations().filter_map(|(pos, _)| pos).peekable();
    !parsed.filter.has_allow_list()
        && parsed.wanted_skipped().next().is_none()
        && places.peek().is_some()
        && !places.any(|pos| parsed.files.file_of(pos).own)
}

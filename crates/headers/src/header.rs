//! From a path to everything that the header declares.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::Path;

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, Severity, on_large_stack};
use rustc_hash::FxHashMap;

use crate::lex::{Comments, Files, Interner, Symbol, Token, sym};
#[cfg(feature = "full")]
use crate::model::Model;
use crate::preprocess::{Macro, Macros, Pragmas, Preprocessor, read_header};
use crate::select::Filter;
use crate::style::{Hooks, MacroDefinition, RustStyle};
use crate::tags::Tags;
use crate::unit::{Binding, Constant, Data, Object, Origin, Site, Unit, Value};
use crate::{Bindings, Dialect, Options, bind, codes, literal_macros, parse};

/// A header that has been read, with all that it includes.
pub struct Header {
    pub(crate) file_name: String,
    pub(crate) dialect: Dialect,
    pub(crate) unit: Unit,
    pub(crate) names: Interner,
    pub(crate) files: Files,
    pub(crate) comments: Comments,
    pragmas: Pragmas,
    pub(crate) macros: Macros,
    /// The wanted macros that have a body and are not constants.
    pub(crate) other_macros: Vec<Macro>,
    /// With a style, the values of the macros that it may ask for. They are then not among the unit's constants.
    pub(crate) macro_values: FxHashMap<Symbol, Value>,
    pub(crate) style: Option<RustStyle>,
    pub(crate) filter: Filter,
    pub(crate) tags: Tags,
    warnings: Diagnostics,
}

impl Header {
    /// Preprocesses and parses the header at `path`.
    pub fn parse(path: &Path, options: &Options, loader: &dyn Loader) -> Result<Header> {
        on_large_stack(|| {
            let mut filter = Filter::new(options, loader)?;
            let source = read_header(loader, path).map_err(|cause| {
                Diagnostic::error(
                    lockstep_core::codes::UNREADABLE,
                    format!("cannot read `{}`: {cause}", path.display()),
                )
                .in_file(path)
            })?;
            let mut reader = Preprocessor::new(options, loader);
            let tokens = reader.run(source);
            let unit = RefCell::new(Unit::new(options.target(), options.effective_standard()));
            if !reader.diagnostics.has_errors() {
                let errors = parse::translation_unit(&tokens, &reader, options.dialect, &unit);
                reader.diagnostics.extend(errors);
            }
            drop(tokens);
            if reader.diagnostics.has_errors() {
                return Err(reader.diagnostics);
            }
            filter.judge_files(&reader.files);
            let (other_macros, macro_values) = match &options.style {
                Some(style) => (Vec::new(), literal_macros::evaluate(&mut reader, &unit, &filter, style)?),
                None => (evaluate_macros(&mut reader, &unit, &filter, options)?, FxHashMap::default()),
            };
            let Preprocessor { names, files, comments, macros, pragmas, diagnostics: mut warnings, .. } = reader;
            let unit = unit.into_inner();
            let mut header = Header {
                file_name: path.file_name().unwrap_or_default().to_string_lossy().escape_debug().to_string(),
                dialect: options.dialect,
                tags: match options.dialect {
                    Dialect::Thnn => Tags::read(&unit, &files, &comments, &mut warnings),
                    Dialect::C => Tags::default(),
                },
                unit,
                names,
                files,
                comments,
                pragmas,
                macros,
                other_macros,
                macro_values,
                style: options.style.clone(),
                filter,
                warnings,
            };
            header.warnings.extend(header.selection_warnings(path));
            Ok(header)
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
    #[cfg(feature = "full")]
    pub fn rust(&self) -> Result<Bindings> {
        on_large_stack(|| match self.style {
            Some(_) => self.rust_with(&()),
            None => bind::generate(self, bind::Language::Rust),
        })
    }

    /// The same in the [style](Options::style) that the header was read for, with `hooks` asked about each item.
    pub fn rust_with(&self, hooks: &dyn Hooks) -> Result<Bindings> {
        let missing = || Diagnostic::error(codes::C_OPTION, "hooks need a header that was read with `Options::style`");
        bind::generate_styled(self, self.style.as_ref().ok_or_else(missing)?, hooks)
    }

    /// Each `#define` in the files that were read, in order, whether or not it is still in force.
    pub fn macro_definitions(&self) -> impl Iterator<Item = MacroDefinition<'_>> {
        let written = self.macros.all().iter().copied().filter(|&definition| !self.is_predefined(definition));
        written.map(|definition| MacroDefinition { header: self, definition })
    }

    /// Whether the compiler or the command line defines a macro.
    pub(crate) fn is_predefined(&self, definition: Macro) -> bool {
        let file = self.files.file_of(definition.pos);
        file.included_at.is_none() && file.base > 0
    }

    /// One Rust file for several platforms, from the same header read once for each.
    ///
    /// Only the items that differ have a `cfg`. On any other platform the file is a `compile_error!`.
    #[cfg(feature = "full")]
    pub fn portable_rust(headers: &[Header]) -> Result<Bindings> {
        match headers {
            [only] => only.rust(),
            _ if headers.iter().any(|header| header.style.is_some()) => {
                let error = Diagnostic::error(codes::C_OPTION, "bindings in bindgen's style are for one platform");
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
        self.names.get(symbol)
    }

    pub(crate) fn doc(&self, site: Site) -> Option<String> {
        self.comments.doc(&self.files, site.extent)
    }

    /// The symbol that `__asm__` or `#pragma redefine_extname` gives, exactly as the linker sees it.
    fn label(&self, object: &Object) -> Option<&str> {
        let label = self.unit.linkages[object.linkage].symbol;
        let label = label.and_then(|index| str::from_utf8(&self.unit.strings[index]).ok());
        label.or_else(|| self.pragmas.renames.get(&object.name).map(|&name| self.text(name)))
    }

    /// The name by which the linker knows a function or a variable, unless it is mangled in a way that is not known.
    pub(crate) fn linker_symbol(&self, object: &Object) -> Option<String> {
        let (unit, name) = (&self.unit, self.text(object.name));
        let linkage = &unit.linkages[object.linkage];
        match self.label(object) {
            Some(label) => Some(label.to_owned()),
            None if linkage.overloaded => {
                let mangled =
                    unit.mangled(name, unit.signature(linkage.ty).filter(|_| !object.is_static)?, &self.names)?;
                Some([unit.target.symbol_prefix, &mangled].concat())
            }
            None => Some(unit.decorated(name, linkage.ty)),
        }
    }

    /// The name to give `link_name` or `dlsym`, which add the target's prefix and decoration themselves.
    pub(crate) fn symbol(&self, object: &Object) -> Cow<'_, str> {
        let Some(label) = self.label(object) else { return self.text(object.name).into() };
        let is_decorated = self.unit.decoration(self.unit.linkages[object.linkage].ty).is_some();
        match label.strip_prefix(self.unit.target.symbol_prefix) {
            Some(name) if !is_decorated => name.into(),
            // LLVM adds nothing to a name that starts with this.
            _ => format!("\u{1}{label}").into(),
        }
    }

    /// Whether `_Bool` goes by the name `bool`.
    pub(crate) fn has_stdbool(&self) -> bool {
        self.unit.standard.is_c23()
            || self
                .macros
                .get(sym::BOOL_MACRO)
                .is_some_and(|found| matches!(self.macros.body(found), [only] if only.symbol == sym::BOOL))
    }
}

/// Adds the wanted macros that are constants to `unit`, and gives the others.
fn evaluate_macros(
    source: &mut Preprocessor<'_>,
    unit: &RefCell<Unit>,
    filter: &Filter,
    options: &Options,
) -> Result<Vec<Macro>> {
    let is_wanted = |found: &Macro| {
        (options.evaluates_included_macros && !source.files.file_of(found.pos).system)
            || filter.wants(&source.files, found.pos, [source.names.get(found.name)])
    };
    let wanted: Vec<Macro> =
        source.macros.defined().filter(|found| !source.macros.body(*found).is_empty()).filter(is_wanted).collect();
    let (mut constants, mut others) = (Vec::new(), Vec::new());
    for definition in wanted {
        let value = match macro_value(source, unit, definition) {
            Ok(value) => value,
            Err(error) if source.is_exhausted() => return Err(error.into()),
            Err(error) => {
                let name = source.names.get(definition.name);
                source.diagnostics.push(error.with_severity(Severity::Warning).note(format!("`{name}` is left out")));
                None
            }
        };
        let unit = unit.borrow();
        match (value, unit.bindings.get(definition.name)) {
            // `#define NAME NAME` only lets `#ifdef` see an enumerator.
            (Some(value), Binding::Constant(same)) if unit.constants[same as usize].value.data == value.data => {}
            (Some(value), _) => {
                let site = Site { pos: definition.pos, extent: definition.extent };
                constants.push(Constant { name: definition.name, value, origin: Origin::Macro, site });
            }
            (None, _) => others.push(definition),
        }
    }
    // Only now, since a macro is expanded where it is used and never looked up by the parser.
    constants.into_iter().for_each(|constant| _ = unit.borrow_mut().add_constant(constant));
    Ok(others)
}

/// The constant that a macro stands for, if any. Only passing a limit is an error.
pub(crate) fn macro_value(
    source: &mut Preprocessor<'_>,
    unit: &RefCell<Unit>,
    definition: Macro,
) -> Result<Option<Value>, Diagnostic> {
    if definition.function_like {
        return Ok(None);
    }
    let mut tokens = match source.value_of(definition) {
        Ok(tokens) => tokens,
        Err(error) if error.code() == codes::C_LIMIT => return Err(error),
        Err(_) => return Ok(None),
    };
    tokens.push(Token::end(definition.pos));
    match parse::macro_value(&tokens, &source.names, unit) {
        Ok(value) => Ok(matches!(value.data, Data::Integer(_) | Data::Real(_) | Data::Text(_)).then_some(value)),
        Err(error) if error.is_limit() => Err(source.files.place(error.diagnostic(&source.names), error.pos())),
        Err(_) => Ok(None),
    }
}

//! Reading a header in steps, for callers that need the values or expansions of particular macros.

use std::cell::RefCell;
use std::path::Path;

use lockstep_core::{Diagnostic, Loader, Result, Severity};
use rustc_hash::FxHashMap;

use crate::lex::{Symbol, Token};
use crate::preprocess::{Preprocessor, read_header};
use crate::unit::{Binding, Constant, Data, Origin, Site, Unit, Value};
use crate::{Filter, Macro, Macros, Options, TranslationUnit, codes, parse};

/// A header that has been parsed, with the preprocessor as it stands after the last line.
///
/// Its methods recurse up to the [limits](crate::limits), so call them within [`lockstep_core::on_large_stack`].
pub struct Reader<'a> {
    source: Preprocessor<'a>,
    unit: RefCell<Unit>,
    filter: Filter,
    other_macros: Vec<Macro>,
}

impl<'a> Reader<'a> {
    /// Preprocesses and parses the header at `path`.
    pub fn read(path: &Path, options: &'a Options, loader: &'a dyn Loader) -> Result<Self> {
        let mut filter = Filter::new(options, loader)?;
        let header = read_header(loader, path).map_err(|cause| {
            let message = format!("cannot read `{}`: {cause}", path.display());
            Diagnostic::error(lockstep_core::codes::UNREADABLE, message).in_file(path)
        })?;
        let mut source = Preprocessor::new(options, loader);
        let tokens = source.run(header);
        let unit = RefCell::new(Unit::new(options.target(), options.effective_standard()));
        if !source.diagnostics.has_errors() {
            let errors = parse::translation_unit(&tokens, &source, options.dialect, &unit);
            source.diagnostics.extend(errors);
        }
        if source.diagnostics.has_errors() {
            return Err(source.diagnostics);
        }
        filter.judge_files(&source.files);
        Ok(Reader { source, unit, filter, other_macros: Vec::new() })
    }

    /// Every `#define`.
    pub fn macros(&self) -> &Macros {
        &self.source.macros
    }

    /// Whether the options ask for a macro.
    pub fn is_wanted(&self, definition: Macro) -> bool {
        self.filter.wants(&self.source.files, definition.pos, [self.source.names.get(definition.name)])
    }

    /// Whether a macro is from one of the system's headers.
    pub fn is_system(&self, definition: Macro) -> bool {
        self.source.files.file_of(definition.pos).system
    }

    /// Adds the chosen macros that are constants to the unit's, and the rest to [`TranslationUnit::other_macros`].
    pub fn evaluate_macros(&mut self, is_chosen: impl Fn(&Self, Macro) -> bool) -> Result<()> {
        let has_body = |found: &Macro| !self.macros().body(*found).is_empty();
        let chosen: Vec<Macro> = self.macros().defined().filter(has_body).filter(|&it| is_chosen(self, it)).collect();
        let mut constants = Vec::new();
        for definition in chosen {
            let value = match self.macro_value(definition) {
                Ok(value) => value,
                Err(error) if self.source.is_exhausted() => return Err(error.into()),
                Err(error) => {
                    let note = format!("`{}` is left out", self.source.names.get(definition.name));
                    self.source.diagnostics.push(error.with_severity(Severity::Warning).note(note));
                    None
                }
            };
            let unit = self.unit.get_mut();
            match (value, unit.bindings.get(definition.name)) {
                // `#define NAME NAME` only lets `#ifdef` see an enumerator.
                (Some(value), Binding::Constant(same)) if unit.constants[same as usize].value.data == value.data => {}
                (Some(value), _) => {
                    let site = Site { pos: definition.pos, extent: definition.extent };
                    constants.push(Constant { name: definition.name, value, origin: Origin::Macro, site });
                }
                (None, _) => self.other_macros.push(definition),
            }
        }
        // Only now, since a macro is expanded where it is used and never looked up by the parser.
        for constant in constants {
            self.unit.get_mut().add_constant(constant);
        }
        Ok(())
    }

    /// The values of those of `names` that are constants. A macro that has been undefined counts with its last
    /// definition, if `may_return` accepts it and nothing else has taken its name.
    pub fn last_values(
        &mut self,
        names: &[Symbol],
        may_return: impl Fn(Symbol) -> bool,
    ) -> Result<FxHashMap<Symbol, Value>, Diagnostic> {
        let mut undefined = FxHashMap::default();
        for &definition in self.source.macros.all() {
            let name = definition.name;
            let is_declared = !matches!(self.unit.get_mut().bindings.get(name), Binding::Undeclared);
            if may_return(name) && self.source.macros.get(name).is_none() && !is_declared {
                undefined.insert(name, definition);
            }
        }
        for (&name, &last) in &undefined {
            self.source.macros.set(name, Some(last));
        }
        let mut values = FxHashMap::default();
        for &name in names {
            if let Some(definition) = self.source.macros.get(name)
                && let Some(value) = self.macro_value(definition)?
            {
                values.insert(name, value);
            }
        }
        for &name in undefined.keys() {
            self.source.macros.set(name, None);
        }
        Ok(values)
    }

    /// The constant that a macro stands for, if any. Only passing a limit is an error.
    fn macro_value(&mut self, definition: Macro) -> Result<Option<Value>, Diagnostic> {
        if definition.function_like {
            return Ok(None);
        }
        let source = &mut self.source;
        let mut tokens = match source.value_of(definition) {
            Ok(tokens) => tokens,
            Err(error) if error.code() == codes::C_LIMIT => return Err(error),
            Err(_) => return Ok(None),
        };
        tokens.push(Token::end(definition.pos));
        match parse::macro_value(&tokens, &source.names, &self.unit) {
            Ok(value) => Ok(matches!(value.data, Data::Integer(_) | Data::Real(_) | Data::Text(_)).then_some(value)),
            Err(error) if error.is_limit() => Err(source.files.place(error.diagnostic(&source.names), error.pos())),
            Err(_) => Ok(None),
        }
    }

    /// Ends the reading.
    pub fn finish(self) -> TranslationUnit {
        let Reader { source, unit, filter, other_macros } = self;
        let Preprocessor { names, files, comments, macros, pragmas, diagnostics: warnings, .. } = source;
        TranslationUnit {
            unit: unit.into_inner(),
            names,
            files,
            comments,
            macros,
            other_macros,
            filter,
            warnings,
            pragmas,
        }
    }
}

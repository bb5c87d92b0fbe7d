//! Reading a header in steps, for callers that need the values or expansions of particular macros.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, Severity, Slashed, Source};
use rustc_hash::FxHashMap;

use crate::cpp::{self, Cpp, Scopes, Skipped};
use crate::lex::{Symbol, Token};
use crate::preprocess::{Checkpoints, Preprocessor, Surveyor, read_header};
use crate::survey::{CodeOwner, Expansion, Survey};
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
    /// In C++, what its names mean and what was skipped.
    cpp: Option<(Scopes, Vec<Skipped>)>,
}

/// Why several headers cannot be read together.
pub struct SurveyError {
    /// The index of the first header that has an error, or that defines a macro otherwise than an earlier one.
    pub header: usize,
    /// What went wrong.
    pub errors: Diagnostics,
}

impl SurveyError {
    fn of(header: usize) -> impl Fn(Diagnostic) -> SurveyError {
        move |error| SurveyError { header, errors: error.into() }
    }
}

fn open(path: &Path, loader: &dyn Loader) -> Result<Source, Diagnostic> {
    read_header(loader, path).map_err(|cause| {
        let message = format!("cannot read `{}`: {cause}", path.slashed());
        Diagnostic::error(lockstep_core::codes::UNREADABLE, message).in_file(path)
    })
}

impl<'a> Reader<'a> {
    /// Preprocesses and parses the header at `path`.
    pub fn read(path: &Path, options: &'a Options, loader: &'a dyn Loader) -> Result<Self> {
        let mut reader = Reader::new(Preprocessor::new(options, loader), loader)?;
        reader.source.start(open(path, loader)?, Vec::new(), "")?;
        reader.parse();
        if reader.source.diagnostics.has_errors() { Err(reader.source.diagnostics) } else { Ok(reader) }
    }

    /// Reads a library's headers one after another, as a program that includes them all does, and keeps a [`Survey`].
    ///
    /// Every file that is not the system's counts as their own.
    pub fn survey(
        headers: &[PathBuf],
        options: &'a Options,
        loader: &'a dyn Loader,
    ) -> Result<(Self, Checkpoints<'a>), SurveyError> {
        let mut reader = Reader::start_survey(headers, "", options, loader)?;
        reader.source.recorder.0 = Some(Checkpoints::default());
        let mut reader = reader.complete_survey()?;
        let checkpoints = reader.source.recorder.0.take().unwrap_or_default();
        Ok((reader, checkpoints))
    }

    /// The same with more macros. `earlier` must be empty, or from a survey of these headers with these options.
    pub fn survey_with(
        defines: &BTreeMap<String, i64>,
        earlier: &Checkpoints<'a>,
        headers: &[PathBuf],
        options: &'a Options,
        loader: &'a dyn Loader,
    ) -> Result<Self, SurveyError> {
        let directives: String = defines.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect();
        let reader = match earlier.before(&Vec::from_iter(defines.keys().map(String::as_str))) {
            Some(mut source) => {
                source.insert_options(directives);
                Reader::new(source, loader).map_err(SurveyError::of(0))?
            }
            None => Reader::start_survey(headers, &directives, options, loader)?,
        };
        reader.complete_survey()
    }

    fn start_survey(
        headers: &[PathBuf],
        directives: &str,
        options: &'a Options,
        loader: &'a dyn Loader,
    ) -> Result<Self, SurveyError> {
        let mut reader = Reader::new(Preprocessor::new(options, loader), loader).map_err(SurveyError::of(0))?;
        let mut sources = Vec::new();
        for (index, path) in headers.iter().enumerate() {
            sources.push(open(path, loader).map_err(SurveyError::of(index))?);
        }
        // No header at all is read as an empty one.
        let first = if sources.is_empty() { Source::new("", "") } else { sources.remove(0) };
        reader.source.surveyor = Some(Surveyor::default());
        reader.source.start(first, sources, directives).map_err(SurveyError::of(0))?;
        Ok(reader)
    }

    fn complete_survey(mut self) -> Result<Self, SurveyError> {
        let tokens = self.parse();
        let source = &mut self.source;
        if let Some(error) = source.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            let file = source.files.iter().find(|file| Some(file.source.path()) == error.file());
            let header = file.map_or(0, |file| source.header_leading_to(file.base));
            return Err(SurveyError { header, errors: self.source.diagnostics });
        }
        let mut surveyor = source.surveyor.take().unwrap_or_default();
        for &(new, old) in &surveyor.redefinitions {
            let header = source.header_leading_to(new.pos);
            if header != source.header_leading_to(old) {
                let message = format!("another header defines `{}` otherwise", source.names.get(new.name));
                return Err(SurveyError::of(header)(
                    source.files.place(Diagnostic::error(codes::C_MACRO, message), new.pos),
                ));
            }
        }
        surveyor.found.tokens = tokens;
        source.surveyor = Some(surveyor);
        Ok(self)
    }

    fn new(source: Preprocessor<'a>, loader: &dyn Loader) -> Result<Self, Diagnostic> {
        let options = source.options;
        Ok(Reader {
            filter: Filter::new(options, loader)?,
            source,
            unit: RefCell::new(Unit::new(options.target(), options.effective_standard())),
            other_macros: Vec::new(),
            cpp: None,
        })
    }

    /// Gives the tokens that were parsed, and leaves any errors with the preprocessor.
    fn parse(&mut self) -> Vec<Token> {
        let mut tokens = self.source.run();
        if self.source.diagnostics.has_errors() {
            return tokens;
        }
        if self.source.options.standard.is_cpp {
            let translation = cpp::translate(&tokens, &mut self.source, &self.unit);
            self.filter.learn_paths(&translation.scopes.paths, &self.source.names);
            (tokens, self.cpp) = (translation.tokens, Some((translation.scopes, translation.skipped)));
        } else {
            let errors = parse::translation_unit(&tokens, &self.source, self.source.options.dialect, &self.unit);
            self.source.diagnostics.extend(errors);
        }
        self.filter.judge_files(&self.source.files);
        tokens
    }

    /// Fills [`Survey::code`] from bodies, initializers and the macros that were evaluated and are no constants.
    pub fn expand_code(&mut self) -> Result<(), Diagnostic> {
        let (source, unit) = (&mut self.source, self.unit.get_mut());
        let Some(surveyor) = &mut source.surveyor else { return Ok(()) };
        surveyor.constants = unit.constants.iter().map(|constant| constant.name).collect();
        let mut survey = std::mem::take(&mut surveyor.found);
        for (index, object) in unit.objects.iter().enumerate() {
            if let Some(range) = object.code
                && !source.files.file_of(object.site.pos).system
            {
                let tokens = source.expand_range(&survey.tokens, range)?;
                survey.code.push(Expansion { of: CodeOwner::Object(index), tokens });
            }
        }
        for &definition in &self.other_macros {
            if !definition.is_system {
                survey
                    .code
                    .push(Expansion { of: CodeOwner::Macro(definition), tokens: source.expand_use(definition)? });
            }
        }
        source.surveyor.get_or_insert_default().found = survey;
        Ok(())
    }

    /// Every `#define`.
    pub fn macros(&self) -> &Macros {
        &self.source.macros
    }

    /// Whether the options ask for a macro.
    pub fn is_wanted(&self, definition: Macro) -> bool {
        self.filter.wants(&self.source.files, definition.pos, [self.source.names.get(definition.name)])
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
                    let site = Site::new(definition.pos, definition.extent);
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
        if let Some((scopes, _)) = &mut self.cpp {
            let Some(in_c) = cpp::macro_in_c(&tokens, scopes, &mut source.names) else { return Ok(None) };
            tokens = in_c;
        }
        match parse::macro_value(&tokens, &source.names, &self.unit) {
            Ok(value) => Ok(matches!(value.data, Data::Integer(_) | Data::Real(_) | Data::Text(_)).then_some(value)),
            Err(error) if error.is_limit() => Err(source.files.place(error.diagnostic(&source.names), error.pos())),
            Err(_) => Ok(None),
        }
    }

    /// Ends the reading.
    pub fn finish(self) -> TranslationUnit {
        let Reader { source, unit, filter, other_macros, cpp } = self;
        let of_cpp = |(Scopes { paths, instances, .. }, skipped)| Cpp { skipped, paths, instances };
        let Preprocessor { names, files, comments, macros, pragmas, diagnostics: warnings, surveyor, .. } = source;
        let survey = surveyor.map_or_else(Survey::default, |surveyor| surveyor.found);
        TranslationUnit {
            unit: unit.into_inner(),
            names,
            files,
            comments,
            macros,
            other_macros,
            filter,
            warnings,
            survey,
            cpp: cpp.map(of_cpp).unwrap_or_default(),
            pragmas,
        }
    }
}

//! From Python source to a [`Schema`].
//!
//! [`roots`] finds the classes, a [`library`] says what each holds, and [`define`] turns that into types and values.
//! Whatever none of them understands becomes a digest, through [`unknown`] and [`hooks`].

mod aliases;
mod applied;
mod bases;
mod define;
mod enums;
mod fields;
mod finish;
mod forms;
mod hooks;
mod inputs;
mod library;
mod lookalikes;
mod naming;
mod reader;
mod record;
mod roots;
mod scalars;
mod types;
mod unknown;
mod variants;
mod versions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lockstep_core::{
    Budget, Diagnostic, Diagnostics, EntryKind, Exhausted, Loader, Location, MemoryLoader, Result, Source, Span,
    on_large_stack,
};
use lockstep_model::{Code, Origin, Scope, Type};
use lockstep_python::codes::{SCHEMA_TOO_LARGE, TOO_DEEP};
use lockstep_python::{Constants, Module, Project};

use self::aliases::{Alias, Expansion};
use self::define::Defined;
pub(crate) use self::inputs::Selection;
use self::reader::Reader;
use self::record::{Holder, Model};
pub(crate) use self::unknown::{BASE_CLASS, SERIALIZER, VALIDATOR};
use crate::gap::{Gap, GapKind};
use crate::{Schema, codes};

/// How deeply types and aliases may nest.
const MAX_DEPTH: usize = 100;
/// How much aliases, generics and inheritance may add to what is written out.
const MAX_EXTRA_STEPS: usize = 1_000_000;
/// How deeply the arguments of a generic class may nest.
const MAX_GENERIC_DEPTH: usize = 12;
/// What one use of a generic class counts for, beside its fields.
const STEPS_PER_INSTANCE: usize = 50;
const MAX_ERRORS: usize = 100;

/// Which types are read, and where their imports are looked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Folders to search first, like `sys.path`. The importing file's folder and those above it come next.
    pub python_path: Vec<PathBuf>,
    /// The path that this file or folder is an old copy of. Imports that are not found around the copy are looked for
    /// there. If that path is in the other language, this is its twin.
    pub copy_of: Option<PathBuf>,
    /// What is guarded. Each of its patterns is one or more parts of a qualified name, in which `*` stands for any text
    /// without a dot. Where a type that is read holds one that is excluded, that is compared by name.
    pub scope: Scope,
    /// Whether this is an older version, which need not have any types yet.
    pub is_older: bool,
    /// Whether to work out the module's constants too, for a template.
    pub with_constants: bool,
}

impl Schema {
    /// Reads a schema that is one file.
    pub fn parse(source: &Source) -> Result<Schema> {
        read(&MemoryLoader::new(), source.path(), Some(source), &LoadOptions::default())
    }

    /// Reads the public types of a file, or all the types in a folder, and the other types that they use.
    ///
    /// With the feature `rust`, `path` may also be a `.rs` file, a crate's folder or its `Cargo.toml`.
    pub fn load(loader: &dyn Loader, path: &Path, options: &LoadOptions) -> Result<Schema> {
        let is_rust = inputs::is_rust(loader, path);
        if options.copy_of.as_deref().is_some_and(|input| inputs::is_twin(loader, input, is_rust)) {
            // A twin is read whole, and has no version to compare.
            let options = LoadOptions { python_path: options.python_path.clone(), ..LoadOptions::default() };
            let mut twin = Schema::load(loader, path, &options)?;
            (Arc::make_mut(&mut twin.model).version, twin.treespec) = (None, None);
            return Ok(twin);
        }
        inputs::check_options(&options.scope, is_rust).map_err(|error| error.in_file(path))?;
        #[cfg(feature = "rust")]
        if is_rust {
            return crate::rust::read(loader, path, options);
        }
        let is_folder = loader.kind(path) == Some(EntryKind::Folder);
        read(loader, path, (!is_folder).then(|| loader.read(path)).transpose()?.as_ref(), options)
    }
}

/// `file` is the text at `path`, unless that is a folder.
fn read(loader: &dyn Loader, path: &Path, file: Option<&Source>, options: &LoadOptions) -> Result<Schema> {
    on_large_stack(|| {
        let project = Project::nearby(loader, options.python_path.clone(), &library::unread_packages());
        let selection = Selection::new(&options.scope)?;
        let modules = match file {
            Some(source) => vec![project.add(source)?],
            None => inputs::package(loader, &project, path, options, &selection)?,
        };
        if let (Some(_), Some(original)) = (file, &options.copy_of) {
            project.stand_in(&modules[0], original);
        }
        let top = modules.iter().find(|module| file.is_some() || module.source().path() == path.join("__init__.py"));
        let mut reader = Reader::new(&project);
        reader.stores_objects = options.scope.encodings.iter().any(|encoding| encoding.names_types());
        let shared_code = library::read_modules(&mut reader, &modules);
        let stem = |path: &Path| Some(path.file_stem()?.to_string_lossy().into_owned());
        let mut builder = Builder {
            reader: &reader,
            constants: Constants::new(&project, Some(&reader)),
            selection,
            is_package: file.is_none(),
            is_versioned: top.is_some_and(|top| top.bindings().get(versions::SCHEMA_VERSION).is_some()),
            renamed_input: options.copy_of.as_deref().and_then(|original| stem(path).zip(stem(original))),
            budget: Budget::new(
                MAX_DEPTH,
                MAX_EXTRA_STEPS + modules.iter().map(|it| it.source().text().len()).sum::<usize>(),
            ),
            expansions: Vec::new(),
            current: Current::default(),
            claims: Vec::new(),
            ids: BTreeMap::new(),
            alias_names: Vec::new(),
            synonyms: BTreeMap::new(),
            gaps: Vec::new(),
            errors: Diagnostics::new(),
        };
        for code in &shared_code {
            builder.add_code_gap(code);
        }
        let start = top.map_or_else(|| Source::new(path, ""), |top| top.source().clone());
        let (origin, scope) = (Origin::at(start.at(start.line_span(1))), options.scope.clone());
        let model =
            lockstep_model::Model { code: shared_code, scope, origin, language: "Python", ..Default::default() };
        let (classes, gaps, constants) = Default::default();
        let schema =
            Schema { model: Arc::new(model), treespec: None, input: path.to_owned(), classes, gaps, constants };
        builder.run(schema, &modules, top, options)
    })
}

/// Something that has a name in the schema.
#[derive(Clone)]
enum Subject {
    Model(Model),
    Alias(Alias),
}

/// What tells one claim from every other: its subject, its type arguments, and its holder's configuration.
type Key = (String, PathBuf, Span, Vec<Type>, String);

impl Subject {
    fn qualname(&self) -> String {
        match self {
            Subject::Model(model) => model.qualname(),
            Subject::Alias(alias) => alias.qualname(),
        }
    }

    fn location(&self) -> Location {
        match self {
            Subject::Model(model) => model.location(),
            Subject::Alias(alias) => alias.location(),
        }
    }

    fn key(&self, arguments: Vec<Type>, configuration: String) -> Key {
        (self.qualname(), self.location().source.path().to_owned(), self.location().span, arguments, configuration)
    }
}

/// A type that is to be defined. Its place among the claims is its id.
#[derive(Clone)]
struct Claim {
    subject: Subject,
    arguments: Vec<Type>,
    /// The model whose configuration it takes, if it takes one.
    holder: Option<Holder>,
}

/// The definition that is being made.
#[derive(Default)]
struct Current {
    id: String,
    /// The model whose configuration the types in it take.
    holder: Option<Holder>,
    /// What its annotations have brought along.
    code: Vec<Code>,
    side: Side,
    /// Whether the annotation in hand has a part that writes another type than it reads.
    writes_otherwise: bool,
    /// Whether a name that is not defined is a mistake. Libraries can be given more names as they run.
    needs_every_name: bool,
}

/// Which of an annotation's two types is wanted.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Side {
    #[default]
    Read,
    Written,
}

struct Builder<'a> {
    reader: &'a Reader<'a>,
    constants: Constants<'a>,
    selection: Selection,
    is_package: bool,
    is_versioned: bool,
    /// For an old copy: its name, and that of the original.
    renamed_input: Option<(String, String)>,
    budget: Budget,
    expansions: Vec<Expansion>,
    current: Current,
    claims: Vec<Claim>,
    ids: BTreeMap<Key, usize>,
    /// In the order in which they were met.
    alias_names: Vec<(Type, String)>,
    synonyms: BTreeMap<String, (Type, Origin)>,
    gaps: Vec<Gap>,
    errors: Diagnostics,
}

impl Builder<'_> {
    fn run(
        mut self,
        mut schema: Schema,
        modules: &[Module],
        top: Option<&Module>,
        options: &LoadOptions,
    ) -> Result<Schema> {
        if let Some(top) = top {
            self.read_versions(top, &mut schema);
        }
        let defined = self.define_roots(modules);
        if let Some(top) = top.filter(|_| options.with_constants) {
            schema.constants = self.module_constants(top);
        }
        if !options.is_older && self.errors.is_empty() {
            let qualnames: Vec<_> = self.claims.iter().map(|claim| claim.subject.qualname()).collect();
            self.errors.extend(self.selection.unmatched(&qualnames).map(|error| error.in_file(&schema.input)));
            let is_lookalike = |it: &Defined| {
                it.definition.storage.code.iter().any(|code| matches!(&*code.kind, "class" | "call"))
                    && it.definition.kind() == "opaque"
            };
            if defined.iter().all(is_lookalike) && schema.model.version.is_none() && self.errors.is_empty() {
                self.errors.extend(self.gaps.iter().map(|gap| gap.cause.clone()).take(MAX_ERRORS));
                let error = Diagnostic::error(codes::EMPTY_SCHEMA, "this defines no public model or enum");
                self.errors.push(error.at(schema.model.origin.location.clone()));
            }
        }
        self.finish(schema, defined, modules)
    }

    /// Defines the claims from `next` on, and those that they lead to. Gives how many there are.
    fn define_from(&mut self, mut next: usize, defined: &mut Vec<Defined>) -> usize {
        while next < self.claims.len() && !self.has_given_up() {
            let definition = self.define(next);
            defined.extend(self.errors.keep(definition));
            next += 1;
        }
        self.current = Current::default();
        next
    }

    /// Sees that a type is defined, and gives its id.
    fn claim(&mut self, subject: Subject, arguments: Vec<Type>) -> usize {
        let (holder, configuration) = match &subject {
            Subject::Model(model) if !self.takes_holder(model) => (None, None),
            Subject::Model(_) => {
                (self.current.holder.clone(), self.current.holder.as_ref().map(|it| it.record.style.key()))
            }
            // An alias that refers to itself is one type, in the configuration of its first holder.
            Subject::Alias(_) => (self.current.holder.clone(), None),
        };
        let key = subject.key(arguments.clone(), configuration.unwrap_or_default());
        let id = *self.ids.entry(key).or_insert(self.claims.len());
        if id == self.claims.len() {
            self.claims.push(Claim { subject, arguments, holder });
        }
        id
    }

    fn takes_holder(&self, model: &Model) -> bool {
        self.reader.record(model).is_some_and(|record| record.takes_holder)
    }

    /// A generic class that passes ever larger arguments to itself would have no end of uses.
    fn claim_model(&mut self, model: &Model, arguments: Vec<Type>) -> Result<usize, Diagnostic> {
        let nesting = arguments.iter().map(|argument| self.nesting(argument)).max().unwrap_or(0);
        if nesting > MAX_GENERIC_DEPTH {
            let message = format!("the arguments of this class nest past the limit of {MAX_GENERIC_DEPTH} levels");
            return Err(Diagnostic::error(TOO_DEEP, message).at(model.location()));
        }
        self.spend(if arguments.is_empty() { 0 } else { STEPS_PER_INSTANCE }, model.module(), model.location().span)?;
        Ok(self.claim(Subject::Model(model.clone()), arguments))
    }

    /// How deeply a type nests, counting the arguments of the generic classes in it.
    fn nesting(&self, ty: &Type) -> usize {
        if self.budget.spend(1).is_err() {
            return 0;
        }
        let claim = ty.name().and_then(|id| self.claims.get(id.parse::<usize>().ok()?));
        1 + claim.map_or(ty.arguments(), |claim| &claim.arguments).iter().map(|it| self.nesting(it)).max().unwrap_or(0)
    }

    /// The ids that `subject` has without type arguments, under any configuration.
    fn claimed(&self, subject: &Subject) -> impl Iterator<Item = usize> {
        let first = subject.key(Vec::new(), String::new());
        let later = self.ids.range(first.clone()..);
        later
            .take_while(move |(key, _)| (&key.0, &key.1, key.2) == (&first.0, &first.1, first.2) && key.3.is_empty())
            .map(|(_, id)| *id)
    }

    fn add_gap(&mut self, kind: GapKind, subject: &str, cause: Diagnostic) {
        self.gaps.push(Gap { kind, subject: subject.to_owned(), cause });
    }

    /// A schema that states a version must be readable in full, so there a type that cannot be read is an error.
    fn cannot_guard(&mut self, kind: GapKind, subject: &str, cause: Diagnostic) {
        if self.is_versioned { self.errors.push(cause) } else { self.add_gap(kind, subject, cause) }
    }

    fn has_given_up(&self) -> bool {
        self.errors.len() >= MAX_ERRORS || (self.budget.is_spent() && !self.errors.is_empty())
    }

    fn spend(&self, steps: usize, module: &Module, span: Span) -> Result<(), Diagnostic> {
        self.budget.spend(steps).map_err(|limit| past_limit(limit).at(module.source().at(span)))
    }

    /// Runs one level of a recursion, within the limits on depth and steps.
    fn nested<T>(
        &mut self,
        module: &Module,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.budget.enter().map_err(|limit| past_limit(limit).at(module.source().at(span)))?;
        let result = work(self);
        self.budget.leave();
        result
    }
}

/// Whether an error stops the run, as a limit does, or a file other than `module` that cannot be read.
fn is_fatal(error: &Diagnostic, module: &Module) -> bool {
    match error.code() {
        lockstep_python::codes::PYTHON_SYNTAX => error.file() != Some(module.source().path()),
        code => !NOT_KNOWN.contains(&code),
    }
}

/// The errors that say only that something takes running Python.
const NOT_KNOWN: [&str; 6] = [
    lockstep_python::codes::BAD_ENUM_VALUE,
    lockstep_python::codes::CHANGED_CONSTANT,
    lockstep_python::codes::CONDITIONAL_DEFINITION,
    lockstep_python::codes::NOT_CONSTANT,
    lockstep_python::codes::UNRESOLVED_IMPORT,
    lockstep_model::codes::UNSUPPORTED_TYPE,
];

fn error(module: &Module, code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, message).at(module.source().at(span))
}

fn past_limit(limit: Exhausted) -> Diagnostic {
    match limit {
        Exhausted::Depth => {
            Diagnostic::error(TOO_DEEP, format!("this refers to itself, or nests past the limit of {MAX_DEPTH} levels"))
        }
        Exhausted::Steps => {
            let message = format!("aliases, generics and inheritance expand past the limit of {MAX_EXTRA_STEPS} steps");
            Diagnostic::error(SCHEMA_TOO_LARGE, message)
        }
    }
}

/// A short expression in backticks, for a message. The excerpt shows a long one.
fn quote(module: &Module, span: Span) -> String {
    let text = module.text(span);
    if text.len() > 60 || text.contains('\n') { "this".to_owned() } else { format!("`{text}`") }
}

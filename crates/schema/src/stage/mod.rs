//! From Python source to a [`Schema`].
//!
//! [`roots`] finds the classes, a [`library`] says what each holds, and [`define`] turns that into types and values.

mod aliases;
mod applied;
mod define;
mod digest;
mod forms;
mod inputs;
mod library;
mod naming;
mod reader;
mod record;
mod roots;
mod types;
mod versions;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use lockstep_core::{
    Diagnostic, Diagnostics, EntryKind, Loader, Location, MemoryLoader, Result, Source, Span, on_large_stack,
};
use lockstep_python::{Constants, Module, Project};

use self::aliases::{Alias, Expansion};
use self::inputs::Selection;
use self::naming::Names;
pub(crate) use self::naming::endings;
use self::reader::Reader;
use self::record::Model;
use crate::gap::{Gap, GapKind};
use crate::{Code, Definition, Schema, Type, codes, graph};

/// How deeply types and aliases may nest.
const MAX_DEPTH: usize = 100;
/// How much aliases, generics and inheritance may add to what is written out.
const MAX_EXTRA_STEPS: usize = 1_000_000;
/// How deeply the arguments of a generic class may nest.
const MAX_GENERIC_DEPTH: usize = 12;
/// What one use of a generic class counts for, beside its fields.
const STEPS_PER_INSTANCE: usize = 50;
const MAX_ERRORS: usize = 100;
const TOO_LARGE: &str = lockstep_python::codes::SCHEMA_TOO_LARGE;

/// Which types are staged, and where their imports are looked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Folders to search first, like `sys.path`. The importing file's folder and those above it come next.
    pub python_path: Vec<PathBuf>,
    /// The path that this file or folder is an old copy of. Imports that are not found around the copy are looked for
    /// there.
    pub copy_of: Option<PathBuf>,
    /// Patterns for the root types. If there are any, only those types and the ones that they hold are staged.
    ///
    /// A pattern is one or more parts of a qualified name, in which `*` stands for any text without a dot.
    pub only: Vec<String>,
    /// Patterns for the types to leave out. Where a staged type holds one, it is compared by name.
    pub exclude: Vec<String>,
    /// Whether this is an older version, which need not have any types yet.
    pub is_older: bool,
    /// Whether to work out the module's constants too, for a template.
    pub with_constants: bool,
}

impl Schema {
    /// Stages a schema that is one file.
    pub fn parse(source: &Source) -> Result<Schema> {
        stage(&MemoryLoader::new(), source.path(), Some(source), &LoadOptions::default())
    }

    /// Stages the public types of a file, or all the types in a folder, and the other types that they use.
    pub fn load(loader: &dyn Loader, path: &Path, options: &LoadOptions) -> Result<Schema> {
        let is_folder = loader.kind(path) == Some(EntryKind::Folder);
        stage(loader, path, (!is_folder).then(|| loader.read(path)).transpose()?.as_ref(), options)
    }
}

/// `file` is the text at `path`, unless that is a folder.
fn stage(loader: &dyn Loader, path: &Path, file: Option<&Source>, options: &LoadOptions) -> Result<Schema> {
    on_large_stack(|| {
        let project = Project::nearby(loader, options.python_path.clone(), &library::unread_packages());
        let selection = Selection::new(options)?;
        let modules = match file {
            Some(source) => vec![project.add(source)?],
            None => inputs::package(loader, &project, path, options, &selection)?,
        };
        if let (Some(_), Some(original)) = (file, &options.copy_of) {
            project.stand_in(&modules[0], original);
        }
        let top = modules.iter().find(|module| file.is_some() || module.source().path() == path.join("__init__.py"));
        let reader = Reader::new(&project);
        let stager = Stager {
            reader: &reader,
            constants: Constants::new(&project, Some(&reader)),
            selection,
            is_package: file.is_none(),
            is_versioned: top.is_some_and(|top| top.bindings().get(versions::SCHEMA_VERSION).is_some()),
            steps_left: MAX_EXTRA_STEPS + modules.iter().map(|it| it.source().text().len()).sum::<usize>(),
            depth: 0,
            expansions: Vec::new(),
            current: Current::default(),
            claims: Vec::new(),
            ids: BTreeMap::new(),
            alias_names: BTreeMap::new(),
            synonyms: BTreeMap::new(),
            unused_aliases: HashSet::new(),
            gaps: Vec::new(),
            errors: Diagnostics::new(),
        };
        stager.run(path, &modules, top, options)
    })
}

/// Something that has a name in the schema.
#[derive(Clone)]
enum Subject {
    Model(Model),
    Alias(Alias),
}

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

    /// What tells it from every other.
    fn key(&self, arguments: Vec<Type>) -> Key {
        (self.qualname(), self.location().source.path().to_owned(), self.location().span, arguments)
    }
}

type Key = (String, PathBuf, Span, Vec<Type>);

/// The definition that is being staged.
#[derive(Default)]
struct Current {
    id: String,
    /// What its annotations have brought along.
    code: Vec<Code>,
    /// Whether a name that is not defined is a mistake. Libraries can be given more names as they run.
    needs_every_name: bool,
}

struct Stager<'a> {
    reader: &'a Reader<'a>,
    constants: Constants<'a>,
    selection: Selection,
    is_package: bool,
    is_versioned: bool,
    steps_left: usize,
    depth: usize,
    expansions: Vec<Expansion>,
    current: Current,
    /// Each type with its type arguments. Its place here is its id.
    claims: Vec<(Subject, Vec<Type>)>,
    ids: BTreeMap<Key, usize>,
    alias_names: BTreeMap<Type, String>,
    synonyms: BTreeMap<String, (Type, Location)>,
    unused_aliases: HashSet<String>,
    gaps: Vec<Gap>,
    errors: Diagnostics,
}

impl Stager<'_> {
    fn run(mut self, input: &Path, modules: &[Module], top: Option<&Module>, options: &LoadOptions) -> Result<Schema> {
        let start = top.map_or_else(|| Source::new(input, ""), |top| top.source().clone());
        let mut schema = Schema::empty(input, start.at(start.line_span(1)));
        top.inspect(|top| self.read_versions(top, &mut schema));

        let (aliases, mut definitions) = (self.claim_roots(modules), Vec::new());
        let defined = self.define_from(0, &mut definitions);
        self.claim_unused_aliases(aliases);
        self.define_from(defined, &mut definitions);
        if let Some(top) = top.filter(|_| options.with_constants) {
            schema.constants = self.module_constants(top);
        }
        if !options.is_older && self.errors.is_empty() {
            let qualnames: Vec<_> = self.claims.iter().map(|(subject, _)| subject.qualname()).collect();
            self.errors.extend(self.selection.unmatched(&qualnames).map(|error| error.in_file(input)));
            if definitions.is_empty() && schema.version.is_none() && self.errors.is_empty() {
                self.errors.extend(self.gaps.iter().map(|gap| gap.cause.clone()).take(MAX_ERRORS));
                let error = Diagnostic::error(codes::EMPTY_SCHEMA, "this defines no public model or enum");
                self.errors.push(error.at(schema.location.clone()));
            }
        }
        self.finish(schema, definitions, modules)
    }

    /// Defines the claimed types from `first` on, and those that they claim. Gives how many there are.
    fn define_from(&mut self, mut next: usize, definitions: &mut Vec<Definition>) -> usize {
        while next < self.claims.len() && !self.has_given_up() {
            let definition = self.define(next);
            definitions.extend(self.errors.keep(definition));
            next += 1;
        }
        next
    }

    /// Names the types, and puts them and the diagnostics in source order, with imported files first.
    fn finish(mut self, mut schema: Schema, mut definitions: Vec<Definition>, modules: &[Module]) -> Result<Schema> {
        let claims: Vec<_> = self.claims.iter().map(|(it, arguments)| (it.qualname(), arguments.clone())).collect();
        let names = Names::new(&claims);
        for definition in &mut definitions {
            let (name, brackets) = (names.of(&definition.name), !claims[definition.order].1.is_empty());
            definition.qualname.extend(name.find('[').filter(|_| brackets).map(|start| &name[start..]));
            definition.was_always_locked &= !self.unused_aliases.contains(&definition.qualname);
            definition.name = name;
            definition.retype(|ty| names.apply(ty));
            definition.bases.iter_mut().for_each(|base| *base = names.of_class(base));
        }
        self.errors.extend(bottomless_aliases(&definitions));

        let own: HashSet<_> = modules.iter().map(|module| module.source().path()).collect();
        let place = |at: &Location| (own.contains(at.source.path()), at.source.path().to_owned(), at.span);
        definitions.sort_by_cached_key(|definition| place(&definition.location));
        let numbered = definitions.into_iter().enumerate();
        schema.types = numbered.map(|(order, found)| (found.name.clone(), Definition { order, ..found })).collect();
        schema.alias_names = self.alias_names.into_iter().map(|(ty, name)| (names.apply(&ty), name)).collect();
        schema.synonyms = self.synonyms.into_iter().map(|(name, (ty, at))| (name, (names.apply(&ty), at))).collect();

        // A mistake in a base class or an alias is met once for each use.
        let mut seen = HashSet::new();
        self.gaps.sort_by_cached_key(|gap| gap.cause.location().map(place));
        self.gaps.retain(|gap| {
            let is_per_name = matches!(gap.kind, GapKind::Type | GapKind::Mixin | GapKind::Decorator);
            seen.insert((gap.kind, gap.subject.clone(), gap.cause.location().filter(|_| !is_per_name).map(place)))
        });
        schema.gaps = self.gaps;
        let mut seen = HashSet::new();
        let is_first = |error: &Diagnostic| {
            seen.insert((error.code() != TOO_LARGE).then(|| (error.location().map(place), error.message().to_owned())))
        };
        let mut errors: Diagnostics = self.errors.into_iter().filter(is_first).collect();
        errors.sort_by_cached_key(|error| error.location().map(place));
        errors.or_ok(schema)
    }

    /// Sees that a type is staged, and gives its id.
    fn claim(&mut self, subject: Subject, arguments: Vec<Type>) -> String {
        let id = *self.ids.entry(subject.key(arguments.clone())).or_insert(self.claims.len());
        if id == self.claims.len() {
            self.claims.push((subject, arguments));
        }
        id.to_string()
    }

    /// A generic class that passes ever larger arguments to itself would have no end of uses.
    fn claim_model(&mut self, model: &Model, arguments: Vec<Type>) -> Result<String, Diagnostic> {
        let nesting = arguments.iter().map(|argument| self.nesting(argument)).max().unwrap_or(0);
        if nesting > MAX_GENERIC_DEPTH {
            let message = format!("the arguments of this class nest past the limit of {MAX_GENERIC_DEPTH} levels");
            return Err(Diagnostic::error(lockstep_python::codes::TOO_DEEP, message).at(model.location()));
        }
        self.spend(if arguments.is_empty() { 0 } else { STEPS_PER_INSTANCE }, model.module(), model.location().span)?;
        Ok(self.claim(Subject::Model(model.clone()), arguments))
    }

    /// How deeply a type nests, counting the arguments of the generic classes in it.
    fn nesting(&mut self, ty: &Type) -> usize {
        self.steps_left = self.steps_left.saturating_sub(1);
        let claim = ty.name().and_then(|id| self.claims.get(id.parse::<usize>().ok()?));
        let inner = claim.map_or(ty.arguments(), |(_, arguments)| arguments).to_vec();
        1 + inner.iter().map(|it| if self.steps_left > 0 { self.nesting(it) } else { 0 }).max().unwrap_or(0)
    }

    fn claimed_alias(&self, alias: &Alias) -> Option<usize> {
        self.ids.get(&Subject::Alias(alias.clone()).key(Vec::new())).copied()
    }

    fn claimed_model(&self, model: &Model) -> Option<String> {
        self.ids.get(&Subject::Model(model.clone()).key(Vec::new())).map(usize::to_string)
    }

    fn add_gap(&mut self, kind: GapKind, subject: &str, cause: Diagnostic) {
        self.gaps.push(Gap { kind, subject: subject.to_owned(), cause });
    }

    /// A version number vouches for the whole format, so there a type that cannot be read is an error, and not a gap.
    fn cannot_guard(&mut self, kind: GapKind, subject: &str, cause: Diagnostic) {
        if self.is_versioned { self.errors.push(cause) } else { self.add_gap(kind, subject, cause) }
    }

    fn has_given_up(&self) -> bool {
        self.errors.len() >= MAX_ERRORS || (self.steps_left == 0 && !self.errors.is_empty())
    }

    fn spend(&mut self, steps: usize, module: &Module, span: Span) -> Result<(), Diagnostic> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 {
            let message = format!("aliases, generics and inheritance expand past the limit of {MAX_EXTRA_STEPS} steps");
            return Err(error(module, TOO_LARGE, span, message));
        }
        Ok(())
    }

    /// Runs one level of a recursion, within the limits on depth and steps.
    fn nested<T>(
        &mut self,
        module: &Module,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.spend(1, module, span)?;
        if self.depth == MAX_DEPTH {
            return Err(too_deep().at(module.source().at(span)));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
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
    codes::UNSUPPORTED_TYPE,
];

fn error(module: &Module, code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, message).at(module.source().at(span))
}

fn too_deep() -> Diagnostic {
    Diagnostic::error(
        lockstep_python::codes::TOO_DEEP,
        format!("this refers to itself, or nests past the limit of {MAX_DEPTH} levels"),
    )
}

/// Errors for aliases such as `A = Union["A", int]`, which a reader would expand for ever.
fn bottomless_aliases(definitions: &[Definition]) -> Vec<Diagnostic> {
    let aliases: Vec<_> = definitions.iter().filter_map(|alias| Some((alias, alias.aliased()?))).collect();
    let indices: HashMap<&str, usize> = aliases.iter().enumerate().map(|(i, (alias, _))| (&*alias.name, i)).collect();
    let direct = |ty: &Type| ty.alternatives().iter().filter_map(|ty| indices.get(ty.name()?).copied()).collect();
    let edges: Vec<Vec<usize>> = aliases.iter().map(|(_, ty)| direct(ty)).collect();
    let labels = graph::components(&edges);
    let cyclic = (0..aliases.len()).filter(|&from| edges[from].iter().any(|&to| labels[to] == labels[from]));
    let error = |alias: &Definition| {
        let message = format!("`{}` is defined as itself, with no list, dict or class in between", alias.name);
        Diagnostic::error(codes::UNSUPPORTED_TYPE, message).at(alias.location.clone())
    };
    cyclic.map(|index| error(aliases[index].0)).collect()
}

/// A short expression in backticks, for a message. The excerpt shows a long one.
fn quote(module: &Module, span: Span) -> String {
    let text = module.text(span);
    if text.len() > 60 || text.contains('\n') { "this".to_owned() } else { format!("`{text}`") }
}

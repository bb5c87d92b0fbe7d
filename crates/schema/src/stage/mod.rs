//! From Python source to a [`Schema`].

mod classes;
mod types;

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, Loader, Location, MemoryLoader, Result, Source, Span, on_large_stack};
use lockstep_python::{Ancestor, Binding, ClassRef, Constants, Expr, Module, Project, Symbol, clean_docstring};

use self::classes::{Classes, Kind};
use self::types::{Alias, Expansion};
use crate::{Body, Definition, Schema, Type, Value, Version, graph};

/// How deeply types, values, aliases, imports and base classes may nest.
const MAX_DEPTH: usize = 100;
/// How much aliases, constants and inheritance may add to what is written out.
const MAX_EXTRA_STEPS: usize = 1_000_000;
const MAX_ERRORS: usize = 100;
const TOO_LARGE: &str = "schema-too-large";

/// Modules whose names are known without reading them. A file beside the schema does not hide them.
const STANDARD_MODULES: [&str; 13] = [
    "__future__",
    "abc",
    "builtins",
    "collections",
    "copy",
    "dataclasses",
    "enum",
    "functools",
    "math",
    "sys",
    "types",
    "typing",
    "typing_extensions",
];

/// Where a schema's imports are looked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Folders to search first, like `sys.path`. The importing file's folder and those above it come next.
    pub python_path: Vec<PathBuf>,
    /// The path that this file is an old copy of. Imports that are not found around the copy are looked for there.
    pub copy_of: Option<PathBuf>,
}

impl Schema {
    /// Stages a schema that is one file.
    pub fn parse(source: &Source) -> Result<Schema> {
        stage(&MemoryLoader::new(), source, &LoadOptions::default())
    }

    /// Stages the public types of the file at `path`, and the private and imported ones that they use.
    pub fn load(loader: &dyn Loader, path: &Path, options: &LoadOptions) -> Result<Schema> {
        stage(loader, &loader.read(path)?, options)
    }
}

fn stage(loader: &dyn Loader, source: &Source, options: &LoadOptions) -> Result<Schema> {
    on_large_stack(|| {
        let project = Project::nearby(loader, options.python_path.clone(), &STANDARD_MODULES);
        let module = project.add(source)?;
        options.copy_of.iter().for_each(|original| project.stand_in(&module, original));
        let classes = Classes(&project);
        let stager = Stager {
            project: &project,
            classes: &classes,
            constants: Constants::new(&project, Some(&classes)),
            steps_left: MAX_EXTRA_STEPS + source.text().len(),
            depth: 0,
            expansions: Vec::new(),
            alias_names: BTreeMap::new(),
            claimed: HashMap::new(),
            pending: VecDeque::new(),
            errors: Diagnostics::new(),
        };
        stager.run(&module)
    })
}

/// A type that has a name in the schema, and is yet to be staged.
enum Pending {
    Class(ClassRef),
    Alias(Alias),
}

struct Stager<'a> {
    project: &'a Project<'a>,
    classes: &'a Classes<'a>,
    constants: Constants<'a>,
    steps_left: usize,
    depth: usize,
    expansions: Vec<Expansion>,
    alias_names: BTreeMap<Type, String>,
    /// Where each name of the schema is defined.
    claimed: HashMap<String, Location>,
    pending: VecDeque<Pending>,
    errors: Diagnostics,
}

impl Stager<'_> {
    fn run(mut self, module: &Module) -> Result<Schema> {
        let start = module.source().at(module.source().line_span(1));
        let (version, location) = self.constant(module, "SCHEMA_VERSION", "a pair such as (1, 1)", as_version).unzip();
        let (treespec_version, treespec_location) =
            self.constant(module, "TREESPEC_VERSION", "a positive integer", as_positive).unzip();
        self.claim_public_types(module);

        let mut definitions = Vec::new();
        while let Some(pending) = self.pending.pop_front().filter(|_| !self.has_given_up()) {
            let definition = match pending {
                Pending::Class(class) => self.define_class(&class),
                Pending::Alias(alias) => self.define_alias(&alias),
            };
            definitions.extend(self.errors.keep(definition));
        }
        self.errors.extend(bottomless_aliases(&definitions));
        if definitions.is_empty() && version.is_none() && self.errors.is_empty() {
            let error = Diagnostic::error("empty-schema", "this file defines no public dataclass or enum");
            self.errors.push(error.at(start.clone()));
        }

        let place = |location: &Location| {
            let path = location.source.path();
            (path == module.source().path(), path.to_owned(), location.span)
        };
        definitions.sort_by_cached_key(|definition| place(&definition.location));
        let numbered = definitions.into_iter().enumerate();
        let types = numbered.map(|(order, found)| (found.name.clone(), Definition { order, ..found })).collect();

        // A mistake in a base class or an alias is met once for each use.
        let mut seen = HashSet::new();
        let is_first = |error: &Diagnostic| {
            let key = (error.code() != TOO_LARGE).then(|| (error.location().map(place), error.message().to_owned()));
            seen.insert(key)
        };
        let mut errors: Diagnostics = self.errors.into_iter().filter(is_first).collect();
        errors.sort_by_cached_key(|error| error.location().map(place));
        let location = location.unwrap_or(start);
        errors.or_ok(Schema {
            version,
            treespec_version,
            types,
            location,
            treespec_location,
            alias_names: self.alias_names,
        })
    }

    fn constant<T>(
        &mut self,
        module: &Module,
        name: &str,
        expected: &str,
        convert: fn(&Value) -> Option<T>,
    ) -> Option<(T, Location)> {
        let span = module.bindings().get(name)?.span();
        let value = self.constants.named(module, name)?.and_then(|value| {
            let message = || format!("`{name}` must be {expected}, not `{}`", value.repr());
            convert(&value).ok_or_else(|| error(module, "bad-version", span, message()))
        });
        Some((self.errors.keep(value)?, module.source().at(span)))
    }

    fn claim_public_types(&mut self, module: &Module) {
        let exported = HashSet::<_>::from_iter(self.project.dunder_all(module).into_iter().flat_map(|all| all.names));
        let mut classes = Vec::new();
        for name in module.bindings().names().filter(|name| !name.starts_with('_')) {
            let defined = module.bindings().all(name).iter().rev().find_map(|binding| match binding {
                Binding::Class(class) => Some(ClassRef::new(module, class)),
                _ => None,
            });
            match (module.bindings().get(name), defined) {
                (Some(Binding::Import(_)), _) if exported.contains(name) => {
                    if let Symbol::Class(class) = self.project.resolve_name(module, name) {
                        classes.push(class);
                    }
                }
                (Some(Binding::Class(_) | Binding::Assign(_)), Some(class)) => classes.push(class),
                (Some(Binding::Assign(assign)), None) => {
                    self.errors.extend(self.built_class(module, assign.value.as_ref()))
                }
                _ => {}
            }
        }
        let mut next = 0;
        while let Some(outer) = classes.get(next).cloned().filter(|_| !self.has_given_up()) {
            next += 1;
            let names = outer.class.bindings.names().filter(|name| !name.starts_with('_'));
            classes.extend(names.filter_map(|name| match outer.class.bindings.get(name)? {
                Binding::Class(inner) => Some(ClassRef::new(&outer.module, inner)),
                _ => None,
            }));
            let claimed = self.project.mro(&outer).and_then(|_| match self.classes.kind(&outer) {
                Kind::Plain => Ok(()),
                _ => self.claim_class(&outer).map(drop),
            });
            self.errors.keep(claimed);
        }
        // Leaving out a class that holds data would leave it unguarded in silence.
        let bases: HashSet<_> = classes.iter().flat_map(|class| self.ancestors(class)).collect();
        for class in classes.iter().filter(|class| !bases.contains(class) && self.classes.has_unguarded_fields(class)) {
            let message = format!("`{}` has fields, but is not a dataclass", class.class.name);
            let error = error(&class.module, "not-a-dataclass", class.class.name_span, message);
            self.errors.push(error.help("add `@dataclass`, or start its name with `_` if it is not stored"));
        }
    }

    fn ancestors(&self, class: &ClassRef) -> Vec<ClassRef> {
        self.project.mro(class).unwrap_or_default().iter().skip(1).filter_map(Ancestor::as_class).cloned().collect()
    }

    fn built_class(&self, module: &Module, value: Option<&Expr>) -> Option<Diagnostic> {
        let makers = ["make_dataclass", "NamedTuple", "TypedDict", "Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"];
        let function = &value?.as_call()?.function;
        let Symbol::External(name) = self.project.resolve(module, function) else { return None };
        makers.contains(&name.rsplit('.').next()?).then(|| {
            error(module, "unsupported-type", function.span, "a class that is built by a call cannot be staged")
                .help("write it as a `class` statement")
        })
    }

    fn claim_class(&mut self, class: &ClassRef) -> Result<String, Diagnostic> {
        let location = class.module.source().at(class.class.name_span);
        self.claim(&class.class.name, location, || Pending::Class(class.clone()))
    }

    /// Gives `name` to the type defined at `location`, and sees that it is staged.
    fn claim(
        &mut self,
        name: &str,
        location: Location,
        pending: impl FnOnce() -> Pending,
    ) -> Result<String, Diagnostic> {
        match self.claimed.get(name) {
            Some(first) if *first == location => {}
            Some(first) => {
                let error = Diagnostic::error("duplicate-type", format!("the schema has two types named `{name}`"));
                return Err(error.at(location).also(first.clone(), "the other one").help("rename one of them"));
            }
            None => {
                self.claimed.insert(name.to_owned(), location);
                self.pending.push_back(pending());
            }
        }
        Ok(name.to_owned())
    }

    fn define_class(&mut self, class: &ClassRef) -> Result<Definition, Diagnostic> {
        let body = match self.classes.kind(class) {
            Kind::Enum if self.classes.has_base(class, &["Flag", "IntFlag"]) => Body::Flags(self.members(class)?),
            Kind::Enum => Body::Enum(self.members(class)?),
            Kind::Union => Body::Union(self.fields(class)?),
            Kind::Struct | Kind::Plain => Body::Struct(self.fields(class)?),
        };
        let doc = class.class.docstring.map(|docstring| clean_docstring(&class.module.docstring_value(docstring)));
        Ok(Definition {
            name: class.class.name.clone(),
            doc,
            body,
            bases: self.ancestors(class).iter().map(|base| base.class.name.clone()).collect(),
            order: 0,
            location: class.module.source().at(class.class.name_span),
        })
    }

    fn has_given_up(&self) -> bool {
        self.errors.len() >= MAX_ERRORS || (self.steps_left == 0 && !self.errors.is_empty())
    }

    fn spend(&mut self, steps: usize, module: &Module, span: Span) -> Result<(), Diagnostic> {
        self.steps_left = self.steps_left.saturating_sub(steps);
        if self.steps_left == 0 {
            let message =
                format!("aliases, constants and inheritance expand past the limit of {MAX_EXTRA_STEPS} steps");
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

fn error(module: &Module, code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, message).at(module.source().at(span))
}

fn too_deep() -> Diagnostic {
    Diagnostic::error("too-deep", format!("this refers to itself, or nests past the limit of {MAX_DEPTH} levels"))
}

fn as_positive(value: &Value) -> Option<u32> {
    as_count(value).filter(|&number| number > 0)
}

fn as_count(value: &Value) -> Option<u32> {
    match value {
        Value::Int(number) => u32::try_from(*number).ok(),
        _ => None,
    }
}

fn as_version(value: &Value) -> Option<Version> {
    match value {
        Value::Tuple(pair) | Value::List(pair) if pair.len() == 2 => {
            Some(Version { major: as_count(&pair[0])?, minor: as_count(&pair[1])? })
        }
        _ => Some(Version { major: as_count(value)?, minor: 0 }),
    }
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
        Diagnostic::error("unsupported-type", message).at(alias.location.clone())
    };
    cyclic.map(|index| error(aliases[index].0)).collect()
}

/// A short expression in backticks, for a message. The excerpt shows a long one.
fn quote(module: &Module, span: Span) -> String {
    let text = module.text(span);
    if text.len() > 60 || text.contains('\n') { "this".to_owned() } else { format!("`{text}`") }
}

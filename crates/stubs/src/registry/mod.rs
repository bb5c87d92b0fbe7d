//! Stubs for the methods that a decorator adds to a class when the program runs.

mod fill;
mod method;
mod names;
mod scan;

use std::collections::BTreeMap;
use std::path::PathBuf;

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, Slashed, Template};
use lockstep_python::Project;
use serde::Serialize;

use self::fill::Form;
use self::names::Names;
use crate::{Parameter, banner, files};

const COMMAND: &str = "registry";

/// What to look for, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Folders to search, with everything below them, or single files.
    pub paths: Vec<PathBuf>,
    /// The classes that gain methods.
    pub owners: Vec<String>,
    /// The decorator that registers a class, as in `@decorator("name")`.
    pub decorator: String,
    /// The owner's method that does the same, as in `Owner.register("name", Class)`.
    pub register: String,
    /// Return types by `method` or `Owner.method`. Any other method returns its owner.
    pub returns: BTreeMap<String, String>,
    /// Files and folders not to search, by name or by the end of their path.
    pub exclude: Vec<PathBuf>,
    /// Methods to leave out, as `method` or `Owner.method`.
    pub skip: Vec<String>,
    /// More folders in which to follow imports, like entries of `sys.path`.
    pub roots: Vec<PathBuf>,
    /// The `.pyi.in` file whose `${Placeholder}`s are filled.
    pub fill: Option<PathBuf>,
    /// The owner whose methods fill a placeholder. `${OwnerMethods}` needs no entry.
    pub placeholders: BTreeMap<String, String>,
    /// The Python file whose text fills a placeholder.
    pub includes: BTreeMap<String, PathBuf>,
}

impl Options {
    /// The methods of `owners` that are registered below `paths`, by PyTorch's decorator and method.
    pub fn new(
        paths: impl IntoIterator<Item = impl Into<PathBuf>>,
        owners: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Options {
            paths: paths.into_iter().map(Into::into).collect(),
            owners: owners.into_iter().map(Into::into).collect(),
            decorator: "functional_datapipe".to_owned(),
            register: "register_datapipe_as_function".to_owned(),
            returns: BTreeMap::new(),
            exclude: Vec::new(),
            skip: Vec::new(),
            roots: Vec::new(),
            fill: None,
            placeholders: BTreeMap::new(),
            includes: BTreeMap::new(),
        }
    }
}

/// The registered methods, ready to be laid out. A user's template sees these fields.
#[derive(Clone, Debug, Serialize)]
pub struct Registry {
    imports: Vec<String>,
    owners: Vec<Owner>,
    #[serde(skip)]
    warnings: Vec<Diagnostic>,
    #[serde(skip)]
    form: Option<Form>,
}

/// A class that gains methods.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Owner {
    /// Its name.
    pub name: String,
    /// Its methods, sorted by name. Each overload is one entry.
    pub methods: Vec<Method>,
}

/// The functional form of a registered class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Method {
    /// The name under which the class is registered.
    pub name: String,
    /// The class.
    pub class: String,
    /// The module that defines the class.
    pub module: String,
    /// Decorators, without the `@`: `overload`, or none.
    pub decorators: Vec<String>,
    /// `[T, U: int]`, or empty.
    pub type_parameters: String,
    /// The constructor's parameters after `self` and the source.
    pub parameters: Vec<Parameter>,
    /// All that stands between the parentheses, from `self` on.
    pub signature: String,
    /// The return type.
    pub returns: String,
    /// The text of the class's docstring, without its indentation.
    pub docstring: Option<String>,
    /// The docstring as a Python literal.
    pub docstring_literal: Option<String>,
}

impl Registry {
    /// Reads the registrations.
    pub fn load(loader: &dyn Loader, options: &Options) -> Result<Registry> {
        let mut errors = Diagnostics::new();
        let (mut roots, mut sources) = (Vec::new(), Vec::new());
        for path in &options.paths {
            sources.extend(errors.keep(files::below(loader, path, &["py"], &options.exclude)).into_iter().flatten());
            roots.push(Project::root_of(loader, path));
        }
        for root in options.roots.iter().filter(|root| loader.kind(root).is_none()) {
            errors.push(Diagnostic::error(
                lockstep_core::codes::UNREADABLE,
                format!("the root `{}` does not exist", root.slashed()),
            ));
        }
        let form = options.fill.as_ref().and_then(|path| errors.keep(Form::load(loader, path, options)));
        roots.extend(options.roots.iter().cloned());
        let project = Project::new(loader, roots);

        let registrations = scan::registrations(loader, &project, &sources, options, &mut errors);
        let mut names = Names::new(&project, form.as_ref(), &registrations);
        let owners = method::owners(&project, &mut names, &registrations, options, &mut errors);
        if errors.has_errors() {
            return Err(errors);
        }
        Ok(Registry { imports: names.statements(), owners, warnings: errors.into_iter().collect(), form })
    }

    /// The owners, in the order of [`Options::owners`].
    pub fn owners(&self) -> &[Owner] {
        &self.owners
    }

    /// The statements that define the names in the signatures, less those that the `.pyi.in` has.
    pub fn imports(&self) -> &[String] {
        &self.imports
    }

    /// What was left out or could not be worked out.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The filled `.pyi.in`. Without one, the imports and the methods, in classes if there are several owners.
    pub fn render(&self) -> Result<String, Diagnostic> {
        let methods = Template::built_in("methods.pyi.jinja", lockstep_templates::stubs::METHODS);
        let rendered: Result<Vec<String>, _> = self.owners.iter().map(|owner| methods.render(owner)).collect();
        let rendered = rendered?;
        if let Some(form) = &self.form {
            return Ok(form.fill(&self.imports, &rendered));
        }
        #[derive(Serialize)]
        struct Listing<'a> {
            imports: &'a [String],
            owners: Vec<(&'a str, &'a str)>,
        }
        let owners = self.owners.iter().zip(&rendered).map(|(owner, text)| (&*owner.name, text.trim_end())).collect();
        Template::built_in("registry.pyi.jinja", lockstep_templates::stubs::REGISTRY)
            .render(&Listing { imports: &self.imports, owners })
    }
}

/// `stub` under the line by which [`is_generated`] knows it.
pub fn with_banner(stub: String) -> String {
    banner::above(stub, COMMAND)
}

/// Whether `stub` was written from a registry, by Lockstep or by PyTorch's script, and so may be replaced.
pub fn is_generated(stub: &str) -> bool {
    banner::opens(stub, COMMAND) || stub.lines().any(|line| line.trim_start().starts_with("# Functional form of '"))
}

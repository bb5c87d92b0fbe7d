//! What a name stands for, following imports to the files around the schema.
//!
//! A schema is named by its path and not by its place on `sys.path`, so modules are found from the
//! importing file outwards, and are read only when a staged type needs them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lockstep_core::{Diagnostic, EntryKind, Loader, Source, Span};
use lockstep_python::{Binding, Bindings, Class, ClassRef, Expr, Import, Module, StmtKind, is_builtin};

use super::{LoadOptions, MAX_DEPTH, too_deep};

/// Modules whose names are known without reading them. A file beside the schema does not hide them.
const STANDARD_MODULES: [&str; 11] = [
    "__future__",
    "abc",
    "builtins",
    "collections",
    "dataclasses",
    "enum",
    "math",
    "sys",
    "types",
    "typing",
    "typing_extensions",
];

/// The base class that makes a union, and its decorator. They are known by name, wherever they come from.
pub(super) const UNION_BASE: &str = "_Union";
const UNION_DECORATOR: &str = "_union_dataclass";

/// Where an expression is written.
#[derive(Clone)]
pub(super) struct Scope {
    pub(super) module: Module,
    pub(super) class: Option<Arc<Class>>,
}

impl Scope {
    pub(super) fn of_module(module: &Module) -> Self {
        Scope { module: module.clone(), class: None }
    }

    pub(super) fn of_class(class: &ClassRef) -> Self {
        Scope { module: class.module.clone(), class: Some(class.class.clone()) }
    }

    pub(super) fn error(&self, code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self.module.source().at(span))
    }
}

pub(super) enum Symbol {
    Class(ClassRef),
    /// A class and the attributes that follow it, such as an enum and `RED.value`.
    Attribute(ClassRef, Vec<String>),
    /// An assignment or a `type` statement.
    Variable(Scope, String, Binding),
    /// A name from the standard library, such as `typing.List`.
    Standard(String),
    /// A name from a module that was not found.
    Foreign(String),
    /// A function, a loop variable or the like.
    Opaque,
    Undefined,
}

pub(super) struct Names<'a> {
    loader: &'a dyn Loader,
    options: &'a LoadOptions,
    main: Module,
    /// By the loader's identity, so that a file reached in two ways gives its classes once.
    modules: HashMap<PathBuf, Module>,
    folders: HashMap<Module, PathBuf>,
    imports: HashMap<(PathBuf, u32, String), Option<Module>>,
}

/// One lookup. It remembers its steps, so that import cycles end.
struct Search {
    visited: HashSet<(Module, String)>,
    depth: usize,
}

impl<'a> Names<'a> {
    pub(super) fn new(loader: &'a dyn Loader, options: &'a LoadOptions, path: &Path, main: &Module) -> Self {
        let own_paths = std::iter::once(path).chain(options.copy_of.as_deref());
        Names {
            loader,
            options,
            main: main.clone(),
            modules: own_paths.map(|path| (loader.identity(path), main.clone())).collect(),
            folders: HashMap::from([(main.clone(), folder_of(path))]),
            imports: HashMap::new(),
        }
    }

    /// The meaning of a name or a chain of attributes. Any other expression is opaque.
    pub(super) fn resolve(&mut self, scope: &Scope, expr: &Expr) -> Result<Symbol, Diagnostic> {
        match expr.dotted_name() {
            Some(dotted) => self.resolve_dotted(scope, &dotted, expr.span),
            None => Ok(Symbol::Opaque),
        }
    }

    /// The meaning of `dotted` where it is written at `span`.
    pub(super) fn resolve_dotted(&mut self, scope: &Scope, dotted: &str, span: Span) -> Result<Symbol, Diagnostic> {
        let parts: Vec<&str> = dotted.split('.').collect();
        let mut search = Search { visited: HashSet::new(), depth: 0 };
        let found = self.in_scope(scope, &parts, span.start, &mut search);
        found.map_err(|error| match error.file() {
            Some(_) => error,
            None => error.at(scope.module.source().at(span)),
        })
    }

    fn in_scope(&mut self, scope: &Scope, parts: &[&str], at: u32, search: &mut Search) -> Result<Symbol, Diagnostic> {
        if let Some(binding) = scope.class.as_ref().and_then(|class| class_binding(&class.bindings, parts[0], at)) {
            return self.follow(scope, binding, parts, search);
        }
        Ok(match self.in_module(&scope.module, parts, at, search)? {
            Symbol::Undefined if is_builtin(parts[0]) => Symbol::Standard(format!("builtins.{}", parts.join("."))),
            symbol => symbol,
        })
    }

    fn in_module(
        &mut self,
        module: &Module,
        parts: &[&str],
        at: u32,
        search: &mut Search,
    ) -> Result<Symbol, Diagnostic> {
        if let Some(marker) = marker(parts) {
            return Ok(marker);
        }
        if let Some(binding) = module_binding(module, parts[0], at)? {
            return self.follow(&Scope::of_module(module), binding, parts, search);
        }
        for import in module.star_imports().iter().rev() {
            match self.through_import(module, import, parts, search)? {
                Symbol::Standard(name) if !is_star_export(&name) => {}
                Symbol::Undefined | Symbol::Foreign(_) => {}
                symbol => return Ok(symbol),
            }
        }
        Ok(Symbol::Undefined)
    }

    fn follow(
        &mut self,
        scope: &Scope,
        binding: &Binding,
        parts: &[&str],
        search: &mut Search,
    ) -> Result<Symbol, Diagnostic> {
        let (name, rest) = (parts[0], &parts[1..]);
        match binding {
            Binding::Import(import) => self.through_import(&scope.module, import, rest, search),
            Binding::Class(class) => Ok(inside_class(ClassRef::new(&scope.module, class), rest)),
            Binding::Assign(assign) => match assign.value.as_ref().and_then(Expr::dotted_name) {
                Some(dotted) => {
                    let parts: Vec<&str> = dotted.split('.').chain(rest.iter().copied()).collect();
                    search.deeper(|search| self.in_scope(scope, &parts, assign.span.start, search))
                }
                None if rest.is_empty() => Ok(Symbol::Variable(scope.clone(), name.to_owned(), binding.clone())),
                None => Ok(Symbol::Opaque),
            },
            Binding::TypeAlias(_) if rest.is_empty() => {
                Ok(Symbol::Variable(scope.clone(), name.to_owned(), binding.clone()))
            }
            _ => Ok(Symbol::Opaque),
        }
    }

    fn through_import(
        &mut self,
        importer: &Module,
        import: &Import,
        rest: &[&str],
        search: &mut Search,
    ) -> Result<Symbol, Diagnostic> {
        // `import a.b` binds only `a`.
        let package =
            if import.name.is_none() && import.alias.is_none() { import.bound_name() } else { &import.module };
        let mut parts: Vec<&str> = package.split('.').filter(|part| !part.is_empty()).collect();
        let shortest = parts.len();
        parts.extend(import.name.as_deref().filter(|_| !import.is_star()).iter().chain(rest));
        if let Some(marker) = marker(&parts) {
            return Ok(marker);
        }
        if import.level == 0 && STANDARD_MODULES.contains(&parts[0]) {
            return Ok(Symbol::Standard(parts.join(".").replacen("typing_extensions.", "typing.", 1)));
        }
        let mut symbol = Symbol::Foreign(".".repeat(import.level as usize) + &parts.join("."));
        for split in (shortest..parts.len()).rev() {
            let (path, inside) = parts.split_at(split);
            let Some(module) = self.import(importer, import.level, path)? else { continue };
            if search.visited.insert((module.clone(), inside.join("."))) {
                match search.deeper(|search| self.in_module(&module, inside, u32::MAX, search))? {
                    // `inside` starts with what may be a submodule that is missing.
                    Symbol::Undefined if inside.len() > 1 => {}
                    found => symbol = found,
                }
            }
            break;
        }
        Ok(symbol)
    }

    fn import(&mut self, importer: &Module, level: u32, parts: &[&str]) -> Result<Option<Module>, Diagnostic> {
        let key = (self.folders[importer].clone(), level, parts.join("."));
        if let Some(known) = self.imports.get(&key) {
            return Ok(known.clone());
        }
        let mut starts = vec![key.0.clone()];
        if *importer == self.main {
            starts.extend(self.options.copy_of.as_deref().map(folder_of));
        }
        let module = match starts.iter().find_map(|folder| self.find(folder, level, parts)) {
            Some(path) => Some(self.load(&path)?),
            None => None,
        };
        self.imports.insert(key, module.clone());
        Ok(module)
    }

    fn find(&self, folder: &Path, level: u32, parts: &[&str]) -> Option<PathBuf> {
        let below = |root: &Path, parts: &[&str]| {
            let stem: PathBuf = root.join(PathBuf::from_iter(parts));
            let plain = (!parts.is_empty()).then(|| stem.with_extension("py"));
            let mut files = std::iter::once(stem.join("__init__.py")).chain(plain);
            files.find(|file| self.loader.kind(file) == Some(EntryKind::File))
        };
        let upwards = std::iter::successors(Some(folder.to_owned()), |folder| Some(parent_of(folder)));
        let ancestors: Vec<PathBuf> = upwards.take(self.loader.identity(folder).components().count() + 1).collect();
        if level > 0 {
            return below(ancestors.get(level as usize - 1)?, parts);
        }
        let named_in_full = self.options.python_path.iter().chain(&ancestors).find_map(|root| below(root, parts));
        // A checkout may itself be the top package, as ExecuTorch's is, under any folder name.
        let inside_top = parts.get(1..).filter(|rest| !rest.is_empty());
        named_in_full.or_else(|| ancestors.iter().find_map(|root| below(root, inside_top?)))
    }

    fn load(&mut self, path: &Path) -> Result<Module, Diagnostic> {
        let identity = self.loader.identity(path);
        if let Some(module) = self.modules.get(&identity) {
            return Ok(module.clone());
        }
        let source: Source = self.loader.read(path)?;
        let module = Module::parse(&source)?;
        self.modules.insert(identity, module.clone());
        self.folders.insert(module.clone(), folder_of(path));
        Ok(module)
    }
}

impl Search {
    fn deeper(&mut self, step: impl FnOnce(&mut Self) -> Result<Symbol, Diagnostic>) -> Result<Symbol, Diagnostic> {
        if self.depth == MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let symbol = step(self);
        self.depth -= 1;
        symbol
    }
}

fn marker(parts: &[&str]) -> Option<Symbol> {
    match *parts.last()? {
        UNION_BASE => Some(Symbol::Standard(UNION_BASE.to_owned())),
        UNION_DECORATOR => Some(Symbol::Standard("dataclasses.dataclass".to_owned())),
        _ => None,
    }
}

/// Whether `from module import *` is known to bind this name of the standard library.
fn is_star_export(name: &str) -> bool {
    match name.split_once('.') {
        Some(("typing", name)) => super::types::is_typing_name(name),
        Some(("enum", name)) => ["Enum", "IntEnum", "StrEnum", "Flag", "IntFlag", "auto"].contains(&name),
        Some(("dataclasses", name)) => ["dataclass", "field", "InitVar", "KW_ONLY"].contains(&name),
        _ => false,
    }
}

fn inside_class(mut class: ClassRef, mut rest: &[&str]) -> Symbol {
    while let Some((name, later)) = rest.split_first() {
        let Some(Binding::Class(nested)) = class.class.bindings.get(name) else {
            return Symbol::Attribute(class, rest.iter().map(|&name| name.to_owned()).collect());
        };
        (class, rest) = (ClassRef::new(&class.module, nested), later);
    }
    Symbol::Class(class)
}

/// A class body's own names hide the module's, but a field never hides the type that it is named after.
fn class_binding<'a>(bindings: &'a Bindings, name: &str, at: u32) -> Option<&'a Binding> {
    bindings.all(name).iter().rfind(|binding| match binding {
        Binding::Class(_) | Binding::TypeAlias(_) => true,
        Binding::Assign(assign) => {
            let is_constant =
                |annotation: &Expr| matches!(annotation.head().last_name(), Some("ClassVar" | "Final" | "TypeAlias"));
            assign.span.end <= at && assign.value.is_some() && assign.annotation.as_ref().is_none_or(is_constant)
        }
        _ => false,
    })
}

/// The binding in force at offset `at`, or the final one for a name that is bound only later.
fn module_binding<'a>(module: &'a Module, name: &str, at: u32) -> Result<Option<&'a Binding>, Diagnostic> {
    let (all, last) = (module.bindings().all(name), module.bindings().get(name));
    let definition = |binding: &Binding| match binding {
        Binding::Class(class) => Some(class.span),
        Binding::Assign(assign) => assign.value.as_ref().map(|_| assign.span),
        Binding::TypeAlias(alias) => Some(alias.span),
        _ => None,
    };
    // A definition beside an import is a fallback for the import, which wins.
    if all.len() < 2 || last.and_then(definition).is_none() {
        return Ok(last);
    }
    let definitions = || all.iter().filter_map(|binding| Some((binding, definition(binding)?)));
    let Some((chosen, span)) = definitions().rfind(|(_, span)| span.end <= at).or_else(|| definitions().next_back())
    else {
        return Ok(last);
    };
    let statement = &module.body()[module.body().partition_point(|statement| statement.span.end < span.end)];
    if matches!(statement.kind, StmtKind::If(_) | StmtKind::Try(_) | StmtKind::Block(_)) && definitions().count() > 1 {
        let message = format!("which definition of `{name}` holds is decided only when Python runs");
        return Err(Scope::of_module(module).error("conditional-definition", span, message).help("define it once"));
    }
    Ok(Some(chosen))
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).to_owned()
}

fn parent_of(folder: &Path) -> PathBuf {
    if folder.file_name().is_some() { folder_of(folder) } else { folder.join("..") }
}

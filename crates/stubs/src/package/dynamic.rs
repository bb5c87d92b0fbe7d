//! Modules that make names as they run. Their stubs let any name be imported.

use lockstep_core::{Diagnostic, Diagnostics, Span};
use lockstep_python::{Expr, ExprKind, Module, Project, Stmt, StmtKind};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::codes;

/// The spellings of a module's own table of names, and of the module itself.
const OWN_TABLE: [&[&str]; 2] = [&["globals", "(", ")"], &["modules", "[", "__name__", "]", ".", "__dict__"]];
const OWN_MODULE: [&[&str]; 1] = [&["modules", "[", "__name__", "]"]];
/// Functions that are given a table of names only to read it.
const READERS: [&str; 6] = ["eval", "print", "testmod", "__import__", "import_module", "timeit"];

/// The modules whose names cannot all be read.
#[derive(Default)]
pub(super) struct Openness {
    compiled: FxHashSet<String>,
    /// The compiled ones, those that make names, and those that take such names with `import *`.
    open: FxHashSet<String>,
}

impl Openness {
    pub(super) fn find<'a>(
        project: &Project<'_>,
        modules: &[&Module],
        compiled: impl Iterator<Item = &'a str>,
        warnings: &mut Diagnostics,
    ) -> Openness {
        let compiled: FxHashSet<String> = compiled.map(str::to_owned).collect();
        let mut pending: Vec<String> = compiled.iter().cloned().collect();
        let found: Vec<_> = modules
            .par_iter()
            .filter_map(|module| Some((module.name(), warning(project, module, &compiled)?)))
            .collect();
        for (name, warning) in found {
            pending.push(name.to_owned());
            warnings.push(warning);
        }
        Openness { compiled, open: with_star_importers(project, modules, pending) }
    }

    pub(super) fn is_compiled(&self, module: &str) -> bool {
        self.compiled.contains(module)
    }

    pub(super) fn is_open(&self, module: &str) -> bool {
        self.open.contains(module)
    }
}

/// The modules in `pending`, and all that take their unlisted names with `import *`, directly or not.
fn with_star_importers(project: &Project<'_>, modules: &[&Module], mut pending: Vec<String>) -> FxHashSet<String> {
    let mut importers: FxHashMap<String, Vec<&Module>> = FxHashMap::default();
    for &module in modules {
        for source in module.star_imports().iter().filter_map(|star| module.absolute_module(star)) {
            importers.entry(source).or_default().push(module);
        }
    }
    let lists_its_names = |name: &str| {
        let all = project.import(name).ok().flatten().and_then(|module| project.dunder_all(&module));
        all.is_some_and(|all| all.is_complete)
    };
    let mut reached = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if let Some(next) = importers.remove(&name)
            && !lists_its_names(&name)
        {
            pending.extend(next.iter().map(|module| module.name().to_owned()));
        }
        reached.insert(name);
    }
    reached
}

/// A warning at the first place where `module` binds names that its source does not show.
fn warning(project: &Project<'_>, module: &Module, compiled: &FxHashSet<String>) -> Option<Diagnostic> {
    if module.bindings().get("__getattr__").is_some() {
        return None;
    }
    let span = made_at_top_level(module).or_else(|| stored_in_table(module));
    let span = span.or_else(|| filled_by_extension(project, module, compiled))?;
    let message = format!("`{}` makes names as it runs, so its stub lets any name be imported", module.name());
    let warning = Diagnostic::warning(codes::DYNAMIC_MODULE, message).at(module.source().at(span));
    Some(warning.help("to give them types, write a `.pyi` beside it"))
}

fn made_at_top_level(module: &Module) -> Option<Span> {
    let mut found = None;
    Stmt::walk(module.body(), &mut |statement| {
        let makes_names = match &statement.kind {
            StmtKind::Expr(expr) => fills_table(expr) || hands_over_module(module, expr),
            StmtKind::Assign(assign) => assign.targets.iter().any(|target| replaces_module(module, target)),
            StmtKind::Class(class) => class.decorators.iter().any(|it| it.head().last_name() == Some("global_enum")),
            _ => false,
        };
        found = found.or(makes_names.then_some(statement.span));
    });
    found
}

/// `exec(code)`, `locals().update(...)` or `install(globals())`
fn fills_table(expr: &Expr) -> bool {
    let Some(call) = expr.as_call() else { return false };
    match (&call.function.kind, call.function.last_name().unwrap_or_default()) {
        (_, "exec") if call.arguments.len() == 1 => true,
        (_, "_convert_") => true,
        (ExprKind::Attribute(owner, _), "update") => is_table(owner),
        (_, name) => !READERS.contains(&name) && call.arguments.iter().any(is_table),
    }
}

/// `install(sys.modules[__name__])`
fn hands_over_module(module: &Module, expr: &Expr) -> bool {
    let Some(call) = expr.as_call().filter(|it| !READERS.contains(&it.function.last_name().unwrap_or_default())) else {
        return false;
    };
    call.arguments
        .iter()
        .any(|argument| module.text(argument.span).trim_end_matches(".__dict__").ends_with("modules[__name__]"))
}

/// Where a package lets an extension add names to it: by importing it for that alone, or by calling it as it starts.
/// A star import of a module that is not there counts too, since that is an extension which has not been built.
fn filled_by_extension(project: &Project<'_>, module: &Module, compiled: &FxHashSet<String>) -> Option<Span> {
    let is_package = module.source().path().file_stem().is_some_and(|stem| stem == "__init__");
    let is_unbuilt = |name: &str| {
        name.split('.').next() == module.name().split('.').next() && matches!(project.import(name), Ok(None))
    };
    let is_compiled = |name: &str| compiled.contains(name);
    let mut found = None;
    Stmt::walk(module.body(), &mut |statement| {
        let fills = match &statement.kind {
            StmtKind::Import(imports) => imports.iter().any(|import| {
                let Some(source) = module.absolute_module(import) else { return false };
                if import.is_star() {
                    return is_unbuilt(&source) && !is_compiled(&source);
                }
                let name = import.name.as_ref().map_or(source.clone(), |name| format!("{source}.{name}"));
                let spelling = import.alias.as_deref().unwrap_or(name.rsplit('.').next().unwrap_or_default());
                is_package && is_compiled(&name) && !module.source().text().contains(&format!("{spelling}."))
            }),
            StmtKind::Expr(expr) if is_package && !compiled.is_empty() => {
                let called = expr.as_call().and_then(|call| module.qualify(&call.function));
                called.is_some_and(|name| name.rsplit_once('.').is_some_and(|(owner, _)| is_compiled(owner)))
            }
            _ => false,
        };
        found = found.or(fills.then_some(statement.span));
    });
    found
}

/// `locals()[name] = ...` or `sys.modules[__name__] = ...`
fn replaces_module(module: &Module, target: &Expr) -> bool {
    matches!(&target.kind, ExprKind::Subscript(table, _) if is_table(table))
        || module.text(target.span) == "sys.modules[__name__]"
}

fn is_table(expr: &Expr) -> bool {
    let call = expr.as_call().filter(|call| call.arguments.is_empty());
    call.is_some_and(|call| matches!(call.function.as_name(), Some("globals" | "locals" | "vars")))
}

/// A store through `globals()` or `sys.modules[__name__]`, in a function too, and also by way of a variable.
fn stored_in_table(module: &Module) -> Option<Span> {
    let text = module.source().text();
    if !text.contains("globals()") && !text.contains("modules[__name__]") {
        return None;
    }
    let spans = module.tokens(Span::new(0, text.len()));
    let tokens: Vec<&str> = spans.iter().map(|span| module.text(*span)).collect();
    let is_written = |(_, end): &(usize, usize)| match tokens[*end..] {
        [".", "update" | "setdefault", ..] => true,
        ["[", ..] => {
            tokens[*end..].iter().take_while(|it| **it != "\n").skip_while(|it| **it != "]").nth(1) == Some(&"=")
        }
        _ => false,
    };
    let is_set =
        |(start, _): &(usize, usize)| matches!(tokens[..*start], [.., "setattr", "("] | [.., "setattr", "(", _, "."]);
    let table = mentions(&tokens, &OWN_TABLE).into_iter().find(is_written);
    table.or_else(|| mentions(&tokens, &OWN_MODULE).into_iter().find(is_set)).map(|(start, _)| spans[start])
}

/// Where each spelling starts and ends, and each use of a variable that one is assigned to.
fn mentions(tokens: &[&str], spellings: &[&[&str]]) -> Vec<(usize, usize)> {
    let spelled_at = |start: usize| {
        spellings.iter().find(|it| tokens[start..].starts_with(it)).map(|spelling| (start, start + spelling.len()))
    };
    let mut found: Vec<_> = (0..tokens.len()).filter_map(spelled_at).collect();
    let variable = |&(start, end): &(usize, usize)| match (&tokens[..start], tokens.get(end)) {
        ([.., name, "="] | [.., name, "=", _, "."], Some(&"\n")) => Some(*name),
        _ => None,
    };
    let variables: FxHashSet<&str> = found.iter().filter_map(variable).collect();
    found.extend((0..tokens.len()).filter(|at| variables.contains(tokens[*at])).map(|at| (at, at + 1)));
    found
}

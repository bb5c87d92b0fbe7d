//! Finding which classes are registered, under which names, with which owners.

use std::path::PathBuf;

use lockstep_core::{Diagnostic, Diagnostics, Loader, Location};
use lockstep_python::{
    Answer, Binding, Call, Class, ClassRef, Expr, ExprKind, Module, Project, Stmt, StmtKind, Symbol, is_identifier,
    is_keyword,
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Options;
use crate::codes;

/// One class under one name.
pub(super) struct Registration {
    /// An index into [`Options::owners`].
    pub(super) owner: usize,
    pub(super) name: String,
    pub(super) class: ClassRef,
    /// The name's place in the source.
    pub(super) location: Location,
}

/// The registrations in `files`, sorted by owner and name.
pub(super) fn registrations(
    loader: &dyn Loader,
    project: &Project<'_>,
    files: &[PathBuf],
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Vec<Registration> {
    let mut seen = FxHashSet::default();
    let files: Vec<&PathBuf> = files.iter().filter(|file| seen.insert(loader.identity(file))).collect();
    let modules: Vec<_> = files.par_iter().map(|file| project.load(file)).collect();
    let mut scanner = Scanner { project, options, diagnostics, found: Vec::new() };
    for module in modules {
        if let Some(module) = scanner.diagnostics.keep(module) {
            scanner.statements(&module, module.body());
        }
    }
    let mut found = scanner.found;
    remove_skipped(&mut found, options, diagnostics);
    remove_repeats(&mut found, options, diagnostics);
    found
}

fn remove_skipped(found: &mut Vec<Registration>, options: &Options, diagnostics: &mut Diagnostics) {
    for entry in &options.skip {
        let before = found.len();
        found.retain(|it| *entry != it.name && *entry != format!("{}.{}", options.owners[it.owner], it.name));
        if found.len() == before {
            diagnostics
                .push(Diagnostic::warning(codes::UNKNOWN_METHOD, format!("there is no method `{entry}` to skip")));
        }
    }
}

/// Also sorts them.
fn remove_repeats(found: &mut Vec<Registration>, options: &Options, diagnostics: &mut Diagnostics) {
    found.sort_by(|a, b| (a.owner, &a.name).cmp(&(b.owner, &b.name)));
    found.dedup_by(|later, first| {
        let is_repeat = later.owner == first.owner && later.name == first.name;
        // One class that is defined in two branches is registered once.
        if is_repeat && later.class.full_name() != first.class.full_name() {
            let message = format!("`{}.{}` is registered twice", options.owners[later.owner], later.name);
            diagnostics.push(
                Diagnostic::error(codes::DUPLICATE_METHOD, message)
                    .at(later.location.clone())
                    .also(first.location.clone(), "the first registration")
                    .help("rename one of them, or exclude its file"),
            );
        }
        is_repeat
    });
}

struct Scanner<'a> {
    project: &'a Project<'a>,
    options: &'a Options,
    diagnostics: &'a mut Diagnostics,
    found: Vec<Registration>,
}

impl Scanner<'_> {
    fn statements(&mut self, module: &Module, body: &[Stmt]) {
        Stmt::walk(body, &mut |statement| match &statement.kind {
            StmtKind::Class(class) => {
                self.decorated(module, class);
                self.statements(module, &class.body);
            }
            StmtKind::Function(function) => {
                for decorator in
                    function.decorators.iter().filter(|it| names(module, it.head(), &self.options.decorator))
                {
                    let message = format!("`{}` is a function, not a class, so it is left out", function.name);
                    self.diagnostics
                        .push(Diagnostic::warning(codes::NOT_A_CLASS, message).at(module.source().at(decorator.span)));
                }
            }
            StmtKind::Expr(expr) => self.called(module, expr),
            StmtKind::Assign(assign) => {
                if let Some(value) = &assign.value {
                    self.called(module, value);
                }
            }
            _ => {}
        });
    }

    fn decorated(&mut self, module: &Module, class: &std::sync::Arc<Class>) {
        for decorator in class.decorators.iter().filter(|it| names(module, it.head(), &self.options.decorator)) {
            self.by_decorator(module, decorator, &ClassRef::new(module, class));
        }
    }

    fn by_decorator(&mut self, module: &Module, decorator: &Expr, class: &ClassRef) {
        let owners = self.options.owners.iter();
        let answers: Vec<Answer> = owners.map(|owner| self.project.derives_from(class, owner)).collect();
        // A class that is known to belong to one owner is not also given to those that it merely might.
        let wanted = if answers.contains(&Answer::Yes) { Answer::Yes } else { Answer::Unknown };
        if !answers.contains(&wanted) {
            return;
        }
        let argument = decorator.as_call().and_then(|call| argument(call, 0));
        let Some((name, location)) = self.method_name(module, decorator, argument) else { return };
        for owner in (0..answers.len()).filter(|&owner| answers[owner] == wanted) {
            self.found.push(Registration {
                owner,
                name: name.clone(),
                class: class.clone(),
                location: location.clone(),
            });
        }
    }

    /// `Owner.register("name", Class)`, or `decorator("name")(Class)`.
    fn called(&mut self, module: &Module, expr: &Expr) {
        let Some(call) = expr.as_call() else { return };
        if call.function.as_call().is_some() && names(module, call.function.head(), &self.options.decorator) {
            if let Some(class) = self.class(module, expr, argument(call, 0)) {
                self.by_decorator(module, &call.function, &class);
            }
            return;
        }
        let ExprKind::Attribute(receiver, method) = &call.function.kind else { return };
        if *method != self.options.register {
            return;
        }
        let Some(owner) = self.options.owners.iter().position(|owner| names(module, receiver, owner)) else { return };
        // Keywords may come in either order.
        let (mut name, mut class) = (argument(call, 0), argument(call, 1));
        if class.is_some_and(|it| it.as_str().is_some()) {
            std::mem::swap(&mut name, &mut class);
        }
        let (name, class) = (self.method_name(module, expr, name), self.class(module, expr, class));
        if let (Some((name, location)), Some(class)) = (name, class) {
            self.found.push(Registration { owner, name, class, location });
        }
    }

    fn class(&mut self, module: &Module, call: &Expr, argument: Option<&Expr>) -> Option<ClassRef> {
        if let Some(Symbol::Class(class)) = argument.map(|argument| self.project.resolve(module, argument)) {
            return Some(class);
        }
        self.diagnostics.push(
            Diagnostic::error(codes::UNKNOWN_CLASS, "cannot find the class that is registered here")
                .at(module.source().at(argument.unwrap_or(call).span))
                .help("if it comes from another package, add the folder that holds that package as a root"),
        );
        None
    }

    fn method_name(&mut self, module: &Module, call: &Expr, argument: Option<&Expr>) -> Option<(String, Location)> {
        let location = module.source().at(argument.unwrap_or(call).span);
        let error = match argument.and_then(|argument| self.string(module, argument)) {
            Some(name) if is_identifier(&name) && !is_keyword(&name) => return Some((name, location)),
            Some(name) => Diagnostic::error(codes::BAD_METHOD_NAME, format!("{name:?} cannot be the name of a method")),
            None => {
                Diagnostic::error(codes::DYNAMIC_METHOD_NAME, "the method's name is not known without running the code")
                    .help("give a string literal, or a constant that holds one")
            }
        };
        self.diagnostics.push(error.at(location));
        None
    }

    fn string(&self, module: &Module, expr: &Expr) -> Option<String> {
        if let Some(text) = expr.as_str() {
            return Some(text.to_owned());
        }
        match self.project.resolve(module, expr) {
            Symbol::Variable(_, _, Binding::Assign(assign)) => assign.value.as_ref()?.as_str().map(str::to_owned),
            _ => None,
        }
    }
}

/// The argument at `position`, counting on through the keywords, whose names differ between registries.
fn argument(call: &Call, position: usize) -> Option<&Expr> {
    let keywords = call.keywords.iter().map(|keyword| &keyword.value).filter(|value| value.as_bool().is_none());
    call.arguments.iter().chain(keywords).nth(position)
}

/// Whether `expr`, as written or as imported, is `wanted` or ends in `.wanted`.
fn names(module: &Module, expr: &Expr, wanted: &str) -> bool {
    let ends_in =
        |dotted: String| dotted.strip_suffix(wanted).is_some_and(|head| head.is_empty() || head.ends_with('.'));
    expr.dotted_name().is_some_and(ends_in) || module.qualify(expr).is_some_and(ends_in)
}

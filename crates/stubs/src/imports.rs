//! Where a name comes from, and the imports that bring it into another module's stub.

use lockstep_python::{Binding, Import, Module, Project, Symbol, is_builtin, is_identifier, is_keyword};
use rustc_hash::{FxHashMap, FxHashSet};

/// The longest line that the typing specification's guide to stubs allows.
pub(crate) const LINE_WIDTH: usize = 130;

/// Something that can be imported: a module, or a name in one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Origin {
    /// The module, with leading dots if it is relative.
    pub(crate) module: String,
    pub(crate) name: Option<String>,
}

impl Origin {
    pub(crate) fn member(module: &str, name: &str) -> Self {
        Origin { module: module.to_owned(), name: Some(name.to_owned()) }
    }

    pub(crate) fn module(module: &str) -> Self {
        Origin { module: module.to_owned(), name: None }
    }

    /// What `import` brings, spelled as its author did.
    pub(crate) fn as_written(import: &Import) -> Self {
        Origin { module: ".".repeat(import.level as usize) + &import.module, name: import.name.clone() }
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.module == "builtins" && self.name.is_some()
    }
}

/// A dotted name, split into what must be imported and the attributes after that.
pub(crate) struct Located<'a> {
    pub(crate) origin: Origin,
    /// What the module calls `origin`.
    pub(crate) local: &'a str,
    /// Empty, or starts with a dot.
    pub(crate) rest: &'a str,
}

/// The first identifier of a dotted name, and the rest with its dot.
pub(crate) fn split_head(dotted: &str) -> (&str, &str) {
    dotted.split_at(dotted.find('.').unwrap_or(dotted.len()))
}

/// Whether `dotted` is `prefix` or lies inside it.
pub(crate) fn is_within(dotted: &str, prefix: &str) -> bool {
    dotted.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Whether a name starts with an underscore and is not a `__dunder__`.
pub(crate) fn is_private(name: &str) -> bool {
    name.starts_with('_') && !is_dunder(name)
}

/// Whether Python takes `text` as a name.
pub(crate) fn is_name(text: &str) -> bool {
    is_identifier(text) && !is_keyword(text)
}

pub(crate) fn is_dunder(name: &str) -> bool {
    name.len() > 4 && name.starts_with("__") && name.ends_with("__")
}

/// How another module can get at what `module` calls `dotted`. `None` if the name is undefined.
pub(crate) fn locate<'a>(project: &Project<'_>, module: &Module, dotted: &'a str) -> Option<Located<'a>> {
    let (head, rest) = split_head(dotted);
    let origin = match module.bindings().get(head) {
        Some(Binding::Import(import)) if import.name.is_none() && import.alias.is_none() => {
            let imported = module.bindings().all(head).iter().filter_map(|binding| match binding {
                Binding::Import(import) if is_within(dotted, &import.module) => Some(import.module.len()),
                _ => None,
            });
            let (local, rest) = dotted.split_at(imported.max().unwrap_or(head.len()));
            return Some(Located { origin: Origin::module(local), local, rest });
        }
        Some(Binding::Import(import)) => Origin { module: module.absolute_module(import)?, name: import.name.clone() },
        Some(_) => Origin::member(module.name(), head),
        None if is_builtin(head) => Origin::member("builtins", head),
        None if comes_from_star(project, module, head) => Origin::member(module.name(), head),
        None => return None,
    };
    Some(Located { origin, local: head, rest })
}

/// Whether a star import of `module` binds `name`, or may because its source cannot be read.
pub(crate) fn comes_from_star(project: &Project<'_>, module: &Module, name: &str) -> bool {
    !module.star_imports().is_empty()
        && (project.has_outside_star(module) || !matches!(project.resolve_name(module, name), Symbol::Unknown))
}

/// One name of an import statement.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ImportLine {
    pub(crate) origin: Origin,
    pub(crate) alias: Option<String>,
    /// Empty, or starts with the spaces before `#`.
    pub(crate) comment: String,
}

impl ImportLine {
    fn item(&self) -> String {
        let name = self.origin.name.as_ref().unwrap_or(&self.origin.module);
        self.alias.as_ref().map_or_else(|| name.clone(), |alias| format!("{name} as {alias}"))
    }

    fn is_star(&self) -> bool {
        self.origin.name.as_deref() == Some("*")
    }
}

/// Import statements, sorted and merged. Star imports come last, in their own order, because the order decides.
pub(crate) fn statements(mut lines: Vec<ImportLine>) -> Vec<String> {
    lines.sort_by(|a, b| {
        let rank =
            |line: &ImportLine| (line.is_star(), line.origin.name.is_some(), line.origin.module.starts_with('.'));
        if a.is_star() && b.is_star() {
            std::cmp::Ordering::Equal
        } else {
            rank(a).cmp(&rank(b)).then_with(|| a.cmp(b))
        }
    });
    lines.dedup();
    let share_a_line = |a: &ImportLine, b: &ImportLine| {
        a.origin.name.is_some() && !b.is_star() && a.origin.module == b.origin.module && a.comment == b.comment
    };
    let statement = |group: &[ImportLine]| {
        let ImportLine { origin: Origin { module, name }, comment, .. } = &group[0];
        let items: Vec<String> = group.iter().map(ImportLine::item).collect();
        if name.is_none() {
            return format!("import {}{comment}", items[0]);
        }
        let line = format!("from {module} import {}{comment}", items.join(", "));
        if line.len() <= LINE_WIDTH || items.len() == 1 || !comment.is_empty() {
            return line;
        }
        format!("from {module} import (\n    {},\n)", items.join(",\n    "))
    };
    lines.chunk_by(share_a_line).map(statement).collect()
}

/// The imports that a stub needs beyond those of its source.
#[derive(Default)]
pub(crate) struct Added {
    locals: FxHashMap<Origin, Vec<String>>,
    bound: FxHashSet<String>,
    /// The `a` of each `import a.b`, which several imports may bind.
    packages: FxHashSet<String>,
}

impl Added {
    /// Imports `origin` and returns what the stub calls it: `wanted`, unless that means something else.
    pub(crate) fn add(&mut self, origin: Origin, wanted: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
        let known = self.locals.get(&origin).into_iter().flatten();
        if let Some(local) = known.into_iter().find(|local| !is_taken(split_head(local).0)) {
            return local.clone();
        }
        let head = split_head(wanted).0;
        let is_plain = origin.name.is_none() && origin.module == wanted;
        let is_free = |name: &str| !is_taken(name) && !self.bound.contains(name) && !is_builtin(name);
        let local = if is_free(head) || (is_plain && self.packages.contains(head) && !is_taken(head)) {
            wanted.to_owned()
        } else {
            let stem = format!("_{}", wanted.trim_start_matches('_').replace('.', "_"));
            let numbered = (2..).map(|number| format!("{stem}_{number}"));
            std::iter::once(stem.clone()).chain(numbered).find(|name| is_free(name)).unwrap_or_default()
        };
        if is_plain && local == wanted {
            self.packages.insert(head.to_owned());
        }
        self.bound.insert(split_head(&local).0.to_owned());
        self.locals.entry(origin).or_default().push(local.clone());
        local
    }

    /// A name for a definition that exists only in the stub.
    pub(crate) fn reserve(&mut self, wanted: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        let mut candidates = std::iter::once(wanted.to_owned()).chain(numbered);
        let name = candidates.find(|name| !is_taken(name) && !self.bound.contains(name)).unwrap_or_default();
        self.bound.insert(name.clone());
        name
    }

    pub(crate) fn binds(&self, name: &str) -> bool {
        self.bound.contains(name)
    }

    pub(crate) fn lines(&self) -> Vec<ImportLine> {
        let pairs = self.locals.iter().flat_map(|(origin, locals)| locals.iter().map(move |local| (origin, local)));
        let line = |(origin, local): (&Origin, &String)| ImportLine {
            origin: origin.clone(),
            alias: (local != origin.name.as_ref().unwrap_or(&origin.module)).then(|| local.clone()),
            comment: String::new(),
        };
        pairs.map(line).collect()
    }
}

//! Keeps what is public, and whatever that needs in any stub of the package.

use lockstep_python::{Project, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Content, Demand, Draft, Entry};
use super::model::{Statement, Stub, Variable};
use super::scope::nest;
use crate::imports::{self, ImportLine, Origin, is_name, split_head};

/// Marks the entries that are kept, and adds those that another stub needs and the source does not show.
pub(super) fn link(project: &Project<'_>, drafts: &mut [Draft]) {
    let modules = drafts.iter().enumerate().map(|(number, draft)| (draft.module.name().to_owned(), number)).collect();
    let mut linker = Linker {
        project,
        modules,
        names: Vec::new(),
        pending: Vec::new(),
        found: FxHashSet::default(),
        demanded: FxHashSet::default(),
        drafts,
    };
    for (number, draft) in linker.drafts.iter().enumerate() {
        let mut names: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, entry) in draft.entries.iter().enumerate() {
            names.entry(entry.name.clone()).or_default().push(index);
            if entry.is_exported || draft.is_hand_written {
                linker.pending.push((number, index));
            }
        }
        linker.names.push(names);
    }
    for number in 0..linker.drafts.len() {
        if linker.drafts[number].assertion.is_some() {
            linker.use_sys(number);
        }
    }
    while let Some((number, index)) = linker.pending.pop() {
        linker.keep(number, index);
    }
}

struct Linker<'a> {
    project: &'a Project<'a>,
    drafts: &'a mut [Draft],
    modules: FxHashMap<String, usize>,
    /// Each draft's entries by name.
    names: Vec<FxHashMap<String, Vec<usize>>>,
    pending: Vec<(usize, usize)>,
    /// The first entry of each name that is kept.
    found: FxHashSet<(usize, usize)>,
    demanded: FxHashSet<(usize, String, bool)>,
}

impl Linker<'_> {
    fn keep(&mut self, number: usize, index: usize) {
        let entry = &mut self.drafts[number].entries[index];
        if std::mem::replace(&mut entry.is_kept, true) {
            return;
        }
        let (uses, demands) = (std::mem::take(&mut entry.uses), std::mem::take(&mut entry.demands));
        if !entry.path.is_empty() {
            self.use_sys(number);
        }
        for name in uses.iter() {
            self.find(number, name);
        }
        for demand in demands {
            self.demand(demand);
        }
    }

    fn use_sys(&mut self, number: usize) {
        self.find(number, &self.drafts[number].sys.clone());
    }

    /// Keeps what binds `name` in a draft, and says whether anything does.
    fn find(&mut self, number: usize, name: &str) -> bool {
        if let Some(entries) = self.names[number].get(name) {
            if self.found.insert((number, entries[0])) {
                self.pending.extend(entries.iter().map(|&index| (number, index)));
            }
            return true;
        }
        let module = self.drafts[number].module.clone();
        let source = self.project.star_source(&module, name);
        if let Some(Symbol::Module(from)) = &source {
            self.demand(Demand { module: from.name().to_owned(), name: name.to_owned(), is_attribute: false });
        }
        source.is_some() || self.project.has_outside_star(&module)
    }

    fn demand(&mut self, Demand { module, name, is_attribute }: Demand) {
        let Some(&number) = self.modules.get(&module) else { return };
        if !self.demanded.insert((number, name.clone(), is_attribute)) {
            return;
        }
        let is_submodule =
            || self.drafts[number].module.is_package() && self.modules.contains_key(&format!("{module}.{name}"));
        let is_submodule = !self.names[number].contains_key(&name) && is_submodule();
        if is_submodule && is_attribute {
            let line = ImportLine { origin: Origin::member(".", &name), alias: None, comment: String::new() };
            self.add(number, Entry::new(&name, Content::Import(line)));
        } else if !is_submodule && !self.find(number, &name) && is_name(&name) {
            // The module makes it as it runs.
            let incomplete = self.drafts[number].incomplete.clone();
            let uses = vec![split_head(&incomplete).0.to_owned()];
            let content = Content::Statements(vec![Statement::Variable(Variable::annotated(&name, incomplete))]);
            self.add(number, Entry { uses, ..Entry::new(&name, content) });
        }
        for &index in self.names[number].get(&name).into_iter().flatten() {
            self.drafts[number].entries[index].is_exported = true;
        }
    }

    fn add(&mut self, number: usize, entry: Entry) {
        let entries = &mut self.drafts[number].entries;
        self.names[number].insert(entry.name.clone(), vec![entries.len()]);
        self.pending.push((number, entries.len()));
        entries.push(entry);
    }
}

impl Draft {
    pub(super) fn finish(self) -> Stub {
        let Draft { module, path, .. } = self;
        let mut stub =
            Stub { module: module.name().to_owned(), path, hand_written: None, docstring: None, body: Vec::new() };
        if self.is_hand_written {
            return Stub { hand_written: Some(module.source().text().to_owned()), ..stub };
        }
        let (mut hoisted, mut placed) = (Vec::new(), Vec::new());
        let (paths, entries): (Vec<_>, Vec<_>) = self
            .entries
            .into_iter()
            .filter(|entry| entry.is_kept)
            .map(|mut entry| (std::mem::take(&mut entry.path), entry))
            .unzip();
        for (path, entry) in paths.iter().zip(entries) {
            let is_unlisted_export = entry.is_exported && !self.listed.contains(&entry.name);
            let statements = match entry.content {
                Content::Statements(statements) => statements,
                Content::Import(mut line) => {
                    let alias = is_unlisted_export.then(|| export(&mut line, &entry.name)).flatten();
                    let mut in_place = Vec::new();
                    if path.is_empty() { &mut hoisted } else { &mut in_place }.push(line);
                    import_statements(in_place).into_iter().chain(alias).collect()
                }
            };
            placed.extend(statements.into_iter().map(|statement| (&path[..], statement)));
        }
        stub.docstring = self.docstring;
        stub.body = import_statements(hoisted);
        stub.body.extend(self.assertion.map(|it| Statement::Other { text: format!("assert {}", it.text(&self.sys)) }));
        stub.body.extend(nest(placed, &self.conditions, &self.sys));
        stub
    }
}

fn import_statements(lines: Vec<ImportLine>) -> Vec<Statement> {
    imports::statements(lines).into_iter().map(|text| Statement::Import { text }).collect()
}

/// A stub exports an import only as `x as x`, so one that renames needs an assignment after it.
fn export(line: &mut ImportLine, name: &str) -> Option<Statement> {
    let original = line.origin.name.as_ref().unwrap_or(&line.origin.module);
    if original == name && name != "*" {
        line.alias = Some(name.to_owned());
    } else if line.alias.is_some() {
        let hidden = line.alias.insert(format!("_{name}_imported"));
        return Some(Statement::Variable(Variable::assigned(name, hidden.clone())));
    }
    None
}

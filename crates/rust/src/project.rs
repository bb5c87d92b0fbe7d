//! A crate in one build, and the crates beside it that it uses.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use lockstep_core::{Budget, Diagnostic, EntryKind, Exhausted, Location, Source};
use proc_macro2::{Delimiter, Span, TokenTree};
use rustc_hash::FxHashMap;

use crate::cfg::{Asked, Cfg};
use crate::codes::{BAD_CRATE, RUST_LIMIT};
use crate::digest::{Callable, Scan};
use crate::macros::Macro;
use crate::manifest::{self, Manifest};
use crate::syntax::{Entry, Syntax, refuse_deep};
use crate::tokens::{ident, inside, is_punct, is_word, list, name_of, split_at_commas, stream};
use crate::{Build, Features, Files, Namespace, Resolved};

/// How deeply modules, macros, aliases and generics may nest.
const MAX_DEPTH: usize = 128;
/// How much work macros and generics may add to that for the text itself.
const MAX_EXTRA_STEPS: usize = 2_000_000;
const STEPS_PER_BYTE: usize = 20;

/// A module of a [`Project`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleId(pub(crate) usize);

/// A type, function, constant, macro or `impl` of a [`Project`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemId(pub(crate) usize);

/// A crate in one build.
pub struct Project<'a> {
    pub(crate) files: &'a Files<'a>,
    pub(crate) build: Build,
    pub(crate) asked: Asked,
    pub(crate) budget: Budget,
    /// How many bytes of source have added to the budget.
    paid_bytes: usize,
    pub(crate) crates: Vec<Crate>,
    pub(crate) modules: Vec<Module>,
    pub(crate) items: Vec<Item>,
    /// The modules that the user named.
    pub(crate) inputs: Vec<ModuleId>,
    /// The identity of a file, and the copy that is read in its place.
    pub(crate) stand_in: Option<(PathBuf, PathBuf)>,
    /// Dependencies, by the identities of their folders.
    pub(crate) opened: FxHashMap<PathBuf, Option<ModuleId>>,
    /// The `impl`s of each type.
    pub(crate) impls: FxHashMap<ItemId, Vec<ItemId>>,
    /// The members of each `impl` that has been looked into.
    pub(crate) members: FxHashMap<ItemId, Vec<ItemId>>,
    /// The calls of macros that could not be expanded, by each name in them.
    pub(crate) mentions: FxHashMap<String, Vec<ItemId>>,
    pub(crate) lookups: FxHashMap<(ModuleId, Namespace, String), Resolved>,
    pub(crate) macros: FxHashMap<ItemId, Rc<Macro>>,
    pub(crate) scans: FxHashMap<ItemId, Rc<Scan>>,
    pub(crate) callables: FxHashMap<ItemId, Rc<Callable>>,
    declarations: FxHashMap<ItemId, Rc<syn::DeriveInput>>,
}

pub(crate) struct Crate {
    pub(crate) manifest: Rc<Manifest>,
    pub(crate) features: Features,
    pub(crate) root: ModuleId,
    /// Each of its macros by name, wherever it is defined.
    pub(crate) macros: FxHashMap<String, Vec<ItemId>>,
    pub(crate) is_loaded: bool,
}

#[derive(Default)]
pub(crate) struct Module {
    pub(crate) krate: usize,
    pub(crate) parent: Option<ModuleId>,
    /// It stands for braces in a function or a constant, and sees all that its parent does.
    pub(crate) is_block: bool,
    /// From the root. That of a dependency starts with its name.
    pub(crate) path: Vec<String>,
    /// The identity of its file, unless it is inline.
    pub(crate) file: Option<PathBuf>,
    /// What it defines in each [`Namespace`], and whether that is public.
    pub(crate) names: [FxHashMap<String, (Resolved, bool)>; 2],
    /// The paths that it imports under each name, and whether it passes them on.
    pub(crate) imports: FxHashMap<String, Vec<(Vec<String>, bool)>>,
    pub(crate) globs: Vec<(Vec<String>, bool)>,
}

#[derive(Clone)]
pub(crate) struct Item {
    pub(crate) module: ModuleId,
    pub(crate) entry: Rc<Entry>,
    /// That of its entry, but for a type that stands in a macro which could not be expanded.
    pub(crate) name: String,
    pub(crate) is_type: bool,
    /// The type that an `impl`, or a member of one, is for.
    pub(crate) owner: Option<ItemId>,
}

/// An `impl` of a trait.
pub struct Implementation {
    /// The whole of it.
    pub id: ItemId,
    /// The trait's path, as it is written.
    pub of_trait: Vec<String>,
    /// The type that it is for, and then the trait's argument if it has one.
    pub types: Vec<syn::Type>,
}

/// A function whose body is one expression, or a constant.
pub struct Function {
    /// The names of its parameters.
    pub parameters: Vec<String>,
    /// What it gives.
    pub value: syn::Expr,
}

impl<'a> Project<'a> {
    /// Reads a `.rs` file, a crate's folder or its `Cargo.toml`. A file is read as a part of its crate, if it has one.
    ///
    /// If `path` is an old copy of the file `copy_of`, it takes that file's place in its crate.
    pub fn open(files: &'a Files<'a>, path: &Path, copy_of: Option<&Path>, build: Build) -> Result<Self, Diagnostic> {
        let loader = files.loader;
        let parent = |path: &Path| path.parent().unwrap_or(Path::new("")).to_owned();
        if loader.kind(path) == Some(EntryKind::Folder) {
            return Project::of_crate(files, path, build);
        }
        if path.ends_with(manifest::FILE_NAME) {
            return Project::of_crate(files, &parent(path), build);
        }
        files.read(path)?;
        for place in [path].into_iter().chain(copy_of) {
            let Some(folder) = manifest::folders_with_manifests(loader, &parent(place)).next() else { continue };
            let (manifest, identity) = (Rc::new(Manifest::read(loader, &folder)?), loader.identity(place));
            for root in manifest.roots.iter().filter(|root| identity.starts_with(loader.identity(&parent(root)))) {
                let mut project = Project::new(files, build.clone());
                project.stand_in = Some((identity.clone(), path.to_owned()));
                project.load_crate(manifest.clone(), root, &build.features, Vec::new())?;
                let own = project.modules.iter().position(|module| module.file.as_ref() == Some(&identity));
                if let Some(own) = own {
                    project.inputs.push(ModuleId(own));
                    return Ok(project);
                }
            }
        }
        let mut project = Project::new(files, build.clone());
        let root = project.load_crate(Rc::default(), path, &build.features, Vec::new())?;
        project.inputs.push(root);
        Ok(project)
    }

    fn of_crate(files: &'a Files<'a>, folder: &Path, build: Build) -> Result<Self, Diagnostic> {
        let manifest = Rc::new(Manifest::read(files.loader, folder)?);
        if manifest.roots.is_empty() {
            let error = Diagnostic::error(BAD_CRATE, "this names no crate with a `src/lib.rs` or a `src/main.rs`");
            return Err(error
                .in_file(folder.join(manifest::FILE_NAME))
                .help("in a workspace, name one of its members"));
        }
        let mut project = Project::new(files, build.clone());
        for (index, root) in manifest.roots.iter().enumerate() {
            let name = root.file_stem().filter(|_| index > 0).map(|stem| stem.to_string_lossy().into_owned());
            let root = project.load_crate(manifest.clone(), root, &build.features, Vec::from_iter(name))?;
            project.inputs.push(root);
        }
        Ok(project)
    }

    fn new(files: &'a Files<'a>, build: Build) -> Self {
        let (asked, crates, modules, items, inputs, stand_in, opened) = Default::default();
        let (impls, members, mentions, lookups, macros, scans, callables, declarations) = Default::default();
        let (budget, paid_bytes) = (Budget::new(MAX_DEPTH, MAX_EXTRA_STEPS), 0);
        Project {
            files,
            build,
            asked,
            budget,
            paid_bytes,
            crates,
            modules,
            items,
            inputs,
            stand_in,
            opened,
            impls,
            members,
            mentions,
            lookups,
            macros,
            scans,
            callables,
            declarations,
        }
    }

    /// Adds a crate called `name` that is one text, and gives its root.
    pub fn add_crate(&mut self, name: &str, text: &str) -> Result<ModuleId, Diagnostic> {
        let path = PathBuf::from(format!("<{name}>"));
        self.files.cached(&path, || Ok(Source::new(&path, text)))?;
        self.load_crate(Rc::default(), &path, &Features::All, vec![name.to_owned()])
    }

    /// The files that it reads from.
    pub fn files(&self) -> &'a Files<'a> {
        self.files
    }

    /// The crates that the input's crate depends on, with underscores in their names.
    pub fn dependencies(&self) -> impl Iterator<Item = &str> {
        self.crates[0].manifest.dependencies.values().map(|dependency| dependency.package.as_str())
    }

    /// The features of the input's crate. A file outside any crate has no list of them.
    pub fn declared_features(&self) -> Option<Vec<&str>> {
        let manifest = &self.crates[0].manifest;
        (!manifest.roots.is_empty()).then(|| manifest.features.keys().map(String::as_str).collect())
    }

    /// Whether what has been read so far could be otherwise in another build.
    pub fn may_differ_in(&self, other: &Build) -> bool {
        self.asked.tells_apart(&self.build, other)
    }

    /// The structs and enums of the input and of the modules inside it, in source order.
    pub fn own_types(&self) -> Vec<ItemId> {
        let is_own = |item: &Item| self.inputs.iter().any(|input| self.is_within(item.module, *input));
        let own = self.items.iter().enumerate().filter(|(_, item)| item.is_type && is_own(item));
        own.map(|(index, _)| ItemId(index)).collect()
    }

    pub(crate) fn is_within(&self, inner: ModuleId, outer: ModuleId) -> bool {
        std::iter::successors(Some(inner), |module| self.modules[module.0].parent).any(|module| module == outer)
    }

    /// An item's own name.
    pub fn name(&self, item: ItemId) -> &str {
        &self.items[item.0].name
    }

    /// The names of the modules around an item, and its own. Those of a dependency's item start with the crate's.
    pub fn path(&self, item: ItemId) -> Vec<&str> {
        self.modules[self.module(item).0].path.iter().map(String::as_str).chain([self.name(item)]).collect()
    }

    /// The module that holds an item.
    pub fn module(&self, item: ItemId) -> ModuleId {
        self.items[item.0].module
    }

    /// Where an item's name is written.
    pub fn location(&self, item: ItemId) -> Location {
        self.files.location(self.items[item.0].entry.span)
    }

    /// A struct or an enum, with only the variants, fields and attributes of this build.
    pub fn declaration(&mut self, item: ItemId) -> Option<Rc<syn::DeriveInput>> {
        let Entry { syntax: Syntax::Data(written), has_cfg, .. } = &*self.items[item.0].entry else { return None };
        if !has_cfg {
            return Some(written.clone());
        }
        if !self.declarations.contains_key(&item) {
            let mut declaration = (**written).clone();
            self.cfg(self.module(item)).apply(&mut declaration);
            self.declarations.insert(item, Rc::new(declaration));
        }
        self.declarations.get(&item).cloned()
    }

    /// The `impl`s for a type of the traits with one of these names. Those of `From` that take the type are among them.
    pub fn impls(&self, item: ItemId, traits: &[&str]) -> Vec<Implementation> {
        let mut found = Vec::new();
        for &id in self.impls.get(&item).into_iter().flatten() {
            if let Syntax::Impl(block) = &self.items[id.0].entry.syntax
                && let Some(of_trait) = &block.of_trait
                && of_trait.segments.last().is_some_and(|last| traits.iter().any(|name| last.ident == name))
            {
                let types = [&block.self_type].into_iter().chain(block.argument()).cloned().collect();
                found.push(Implementation { id, of_trait: crate::segments(of_trait), types });
            }
        }
        found
    }

    /// The functions, constants and types of this name in the `impl`s of a type. Those of no trait come first.
    pub fn members_named(&mut self, item: ItemId, name: &str) -> Vec<ItemId> {
        let mut impls = self.impls.get(&item).cloned().unwrap_or_default();
        impls.sort_by_key(|id| matches!(&self.items[id.0].entry.syntax, Syntax::Impl(it) if it.of_trait.is_some()));
        let mut found = Vec::new();
        for id in impls {
            if self.items[id.0].owner == Some(item) {
                found.extend(self.members_of(id).into_iter().filter(|member| self.name(*member) == name));
            }
        }
        found
    }

    pub(crate) fn members_of(&mut self, id: ItemId) -> Vec<ItemId> {
        let Item { module, entry, owner, .. } = self.items[id.0].clone();
        if let (Syntax::Impl(block), false) = (&entry.syntax, self.members.contains_key(&id)) {
            let mut members = Vec::new();
            for entry in block.members() {
                if self.cfg(module).attributes(&entry.attributes).is_some() {
                    members.push(self.add_item(module, entry));
                    self.items.last_mut().expect("one was added").owner = owner;
                }
            }
            self.members.insert(id, members);
        }
        self.members.get(&id).cloned().unwrap_or_default()
    }

    pub(crate) fn add_item(&mut self, module: ModuleId, entry: &Rc<Entry>) -> ItemId {
        let (name, is_type) = (entry.name.clone(), matches!(entry.syntax, Syntax::Data(_)));
        self.items.push(Item { module, entry: entry.clone(), name, is_type, owner: None });
        ItemId(self.items.len() - 1)
    }

    /// Whether `module` has a `use` of this very name.
    pub fn imports(&self, module: ModuleId, name: &str) -> bool {
        self.modules[module.0].imports.contains_key(name)
    }

    /// Whether an item is the call of a macro that could not be expanded, and that holds this name.
    pub fn is_unexpanded_with(&self, item: ItemId, name: &str) -> bool {
        let entry = &self.items[item.0].entry;
        self.unexpanded_with(name).iter().any(|call| Rc::ptr_eq(&self.items[call.0].entry, entry))
    }

    /// The calls of macros that could not be expanded, and that hold this name.
    pub fn unexpanded_with(&self, name: &str) -> &[ItemId] {
        self.mentions.get(name).map_or(&[], Vec::as_slice)
    }

    /// A constant, or a function whose body is one simple expression.
    pub fn function(&self, item: ItemId) -> Option<Function> {
        let Entry { tokens, syntax, .. } = &*self.items[item.0].entry;
        let (mut parameters, last) = (Vec::new(), tokens.len().checked_sub(1)?);
        let value = match syntax {
            Syntax::Constant => tokens[tokens.iter().position(|it| is_punct(Some(it), '='))? + 1..last].to_vec(),
            Syntax::Function => {
                let written = list(tokens.iter().find_map(|it| inside(Some(it), Delimiter::Parenthesis))?);
                for parameter in split_at_commas(&written) {
                    let name = parameter.iter().find_map(|it| ident(Some(it)).filter(|_| !is_word(Some(it), "mut")));
                    parameters.push(name_of(name?));
                }
                list(inside(tokens.last(), Delimiter::Brace)?)
            }
            _ => return None,
        };
        Some(Function { parameters, value: parse_expression(&value)? })
    }

    pub(crate) fn cfg(&self, module: ModuleId) -> Cfg<'_> {
        Cfg { build: &self.build, features: &self.crates[self.modules[module.0].krate].features, asked: &self.asked }
    }

    /// Runs one level of a recursion, within the limits on depth and steps.
    pub(crate) fn nested<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        self.budget.grant(STEPS_PER_BYTE * (self.files.bytes() - self.paid_bytes));
        self.paid_bytes = self.files.bytes();
        self.budget.enter().map_err(|limit| self.past_limit(limit, span))?;
        let result = work(self);
        self.budget.leave();
        result
    }

    /// Counts work that grows with the expansion of the source, and fails at `span` once there has been too much.
    pub fn spend(&self, steps: usize, span: Span) -> Result<(), Diagnostic> {
        self.budget.spend(steps).map_err(|limit| self.past_limit(limit, span))
    }

    pub(crate) fn past_limit(&self, limit: Exhausted, span: Span) -> Diagnostic {
        let message = match limit {
            Exhausted::Depth => format!("this refers to itself, or nests past the limit of {MAX_DEPTH} levels"),
            Exhausted::Steps => {
                format!("macros, aliases and generics expand past the limit of {MAX_EXTRA_STEPS} steps")
            }
        };
        Diagnostic::error(RUST_LIMIT, message).at(self.files.location(span))
    }
}

fn parse_expression(tokens: &[TokenTree]) -> Option<syn::Expr> {
    refuse_deep(tokens).ok()?;
    syn::parse2(stream(tokens)).ok()
}

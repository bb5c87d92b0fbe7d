//! Builds a crate's modules from its files, applying `cfg`s and expanding macros on the way.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use lockstep_core::{Diagnostic, EntryKind, Slashed};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use rustc_hash::FxHashMap;

use crate::codes::RUST_SYNTAX;
use crate::locals::{Locals, may_declare_stored_type};
use crate::macros::Macro;
use crate::manifest::{Manifest, joined};
use crate::project::{Crate, Module};
use crate::resolve::CRATE_PREFIX;
use crate::syntax::{self, Block, Entry, Import, Syntax, refuse_deep, refuse_deep_brackets, ungrouped};
use crate::tokens::{each_level, ident, inside, is_word, leading_path, list, name_of, string};
use crate::{Features, ItemId, ModuleId, Namespace, Project, Resolved, Ty, segments};

/// Where some items stand.
#[derive(Clone)]
struct Place {
    module: ModuleId,
    /// Where the files of its modules are.
    folder: PathBuf,
    /// What a `#[path]` starts from.
    path_base: PathBuf,
}

/// What is carried through the files of one crate.
#[derive(Default)]
struct Walk {
    /// The macros that are in textual scope, latest last.
    in_scope: Vec<ItemId>,
    /// Calls of macros that are named by a path, and may be defined further on.
    postponed: Vec<(Place, Rc<Entry>)>,
    has_seen_all: bool,
    impls: Vec<ItemId>,
    /// How many blocks with types have asked for each path.
    blocks: FxHashMap<Vec<String>, usize>,
}

impl Project<'_> {
    pub(crate) fn load_crate(
        &mut self,
        manifest: Rc<Manifest>,
        file: &Path,
        features: &Features,
        path: Vec<String>,
    ) -> Result<ModuleId, Diagnostic> {
        let (krate, root, features) = (self.crates.len(), ModuleId(self.modules.len()), manifest.closure(features));
        self.crates.push(Crate { manifest, features, root, macros: FxHashMap::default(), is_loaded: false });
        self.modules.push(Module { krate, path, ..Module::default() });
        let mut walk = Walk::default();
        self.load_file(root, file, file.parent().unwrap_or(Path::new("")), &mut walk)?;
        walk.has_seen_all = true;
        for (place, entry) in std::mem::take(&mut walk.postponed) {
            self.load_entry(&entry, &place, &mut walk)?;
        }
        self.crates[krate].is_loaded = true;
        for id in walk.impls {
            self.file_impl(id);
        }
        Ok(root)
    }

    /// The root of a dependency whose source is at hand.
    pub(crate) fn dependency(&mut self, user: usize, name: &str) -> Result<Option<ModuleId>, Diagnostic> {
        let Some(dependency) = self.crates[user].manifest.dependencies.get(name).cloned() else { return Ok(None) };
        let Some(folder) = &dependency.folder else { return Ok(None) };
        let identity = self.files.loader.identity(folder);
        if let Some(root) = self.opened.get(&identity) {
            return Ok(*root);
        }
        let manifest = Rc::new(Manifest::read(self.files.loader, folder)?);
        let root = manifest.roots.first().cloned();
        self.opened.insert(identity, root.as_ref().map(|_| ModuleId(self.modules.len())));
        let features = dependency.features(name, &self.crates[user].features);
        root.map(|root| self.load_crate(manifest, &root, &features, vec![dependency.package.clone()])).transpose()
    }

    fn load_file(&mut self, module: ModuleId, file: &Path, folder: &Path, walk: &mut Walk) -> Result<(), Diagnostic> {
        let identity = self.files.loader.identity(file);
        let copy = self.stand_in.as_ref().filter(|(original, _)| *original == identity);
        let block = self.files.read(copy.map_or(file, |(_, copy)| copy))?;
        self.modules[module.0].file = Some(identity);
        let path_base = file.parent().unwrap_or(Path::new("")).to_owned();
        self.load_block(&block, &Place { module, folder: folder.to_owned(), path_base }, walk)
    }

    fn load_block(&mut self, block: &Block, place: &Place, walk: &mut Walk) -> Result<(), Diagnostic> {
        for attribute in &block.attributes {
            refuse_deep(attribute).map_err(|error| self.files.error(&error))?;
        }
        if self.cfg(place.module).attributes(&block.attributes).is_some() {
            for entry in &block.entries {
                self.nested(entry.span, |this| this.load_entry(entry, place, walk))?;
            }
        }
        Ok(())
    }

    fn load_entry(&mut self, entry: &Rc<Entry>, place: &Place, walk: &mut Walk) -> Result<(), Diagnostic> {
        let module = place.module;
        let Some(attributes) = self.cfg(module).attributes(&entry.attributes) else { return Ok(()) };
        match &entry.syntax {
            Syntax::Data(_) | Syntax::Alias(_) | Syntax::Trait => self.define(module, Namespace::Types, entry),
            Syntax::Function | Syntax::Constant => {
                self.define(module, Namespace::Values, entry);
                self.load_body(entry, place, walk)?;
            }
            Syntax::Use(imports) => {
                let module = &mut self.modules[module.0];
                for Import { path, name } in imports.iter().cloned() {
                    match name {
                        Some(name) => module.imports.entry(name).or_default().push((path, entry.is_public)),
                        None => module.globs.push((path, entry.is_public)),
                    }
                }
            }
            Syntax::Module(block) => self.load_module(entry, block.as_ref(), &attributes, place, walk)?,
            Syntax::MacroRules(_) => {
                let id = self.add_item(module, entry);
                self.crates[self.modules[module.0].krate].macros.entry(entry.name.clone()).or_default().push(id);
                walk.in_scope.push(id);
            }
            Syntax::MacroCall(path, input) => self.load_call(entry, path, input, place, walk)?,
            Syntax::Impl(block) => {
                walk.impls.push(self.add_item(module, entry));
                if may_declare_stored_type(entry) {
                    for member in block.members() {
                        self.load_body(member, place, walk)?;
                    }
                }
            }
            Syntax::Other => {}
        }
        Ok(())
    }

    fn define(&mut self, module: ModuleId, namespace: Namespace, entry: &Rc<Entry>) {
        let id = self.add_item(module, entry);
        self.modules[module.0].names[namespace as usize]
            .insert(entry.name.clone(), (Resolved::Item(id), entry.is_public));
    }

    /// Loads the items inside a function or a constant, other than a test.
    fn load_body(&mut self, entry: &Entry, place: &Place, walk: &mut Walk) -> Result<(), Diagnostic> {
        let locals = Locals::of(entry);
        if locals.inner.is_empty() {
            return Ok(());
        }
        let is_test = |attribute: &Vec<_>| leading_path(attribute).0.last().is_some_and(|it| it.ends_with("test"));
        match self.cfg(place.module).attributes(&entry.attributes) {
            Some(attributes) if !attributes.iter().any(is_test) => self.load_locals(&locals, entry, place, walk),
            _ => Ok(()),
        }
    }

    /// The types of a function `save` are in a module `in_save`, and those of its later blocks in `in_save2` and so on.
    fn load_locals(
        &mut self,
        locals: &Locals,
        owner: &Entry,
        outer: &Place,
        walk: &mut Walk,
    ) -> Result<(), Diagnostic> {
        let Module { krate, path, .. } = &self.modules[outer.module.0];
        let (krate, mut path) = (*krate, path.clone());
        if locals.entries.iter().any(|entry| matches!(entry.syntax, Syntax::Data(_))) {
            let name = format!("in_{}", owner.name);
            let count = walk.blocks.entry([&path[..], std::slice::from_ref(&name)].concat()).or_default();
            *count += 1;
            path.push(if *count == 1 { name } else { format!("{name}{count}") });
        }
        let place = Place { module: ModuleId(self.modules.len()), ..outer.clone() };
        self.modules.push(Module { krate, path, parent: Some(outer.module), is_block: true, ..Module::default() });
        for entry in &locals.entries {
            self.nested(entry.span, |this| this.load_entry(entry, &place, walk))?;
        }
        for inner in &locals.inner {
            self.nested(owner.span, |this| this.load_locals(inner, owner, &place, walk))?;
        }
        Ok(())
    }

    fn load_module(
        &mut self,
        entry: &Entry,
        block: Option<&Block>,
        attributes: &[Vec<TokenTree>],
        outer: &Place,
        walk: &mut Walk,
    ) -> Result<(), Diagnostic> {
        let attribute = |name| attributes.iter().find(|attribute| is_word(attribute.first(), name));
        let stated = attribute("path").and_then(|it| string(it.get(2..)?)).map(|it| joined(&outer.path_base, &it));
        let (module, name, macros_before) = (ModuleId(self.modules.len()), &entry.name, walk.in_scope.len());
        let parent = &mut self.modules[outer.module.0];
        parent.names[Namespace::Types as usize].insert(name.clone(), (Resolved::Module(module), entry.is_public));
        let (krate, path) = (parent.krate, [&parent.path[..], std::slice::from_ref(name)].concat());
        self.modules.push(Module { krate, path, parent: Some(outer.module), ..Module::default() });

        let folder = outer.folder.join(name);
        if let Some(block) = block {
            let folder = stated.unwrap_or(folder);
            self.load_block(block, &Place { module, path_base: folder.clone(), folder }, walk)?;
        } else {
            let (files, folder) = match &stated {
                Some(file) => (vec![file.clone()], file.parent().unwrap_or(Path::new("")).to_owned()),
                None => (vec![outer.folder.join(format!("{name}.rs")), folder.join("mod.rs")], folder),
            };
            match files.iter().find(|file| self.files.loader.kind(file) == Some(EntryKind::File)) {
                Some(file) => self.load_file(module, file, &folder, walk)?,
                // A published crate may leave out what only some builds need.
                None if entry.attributes.iter().any(|attribute| is_word(attribute.first(), "cfg")) => {}
                None => {
                    let message = format!("there is no file `{}` for this module", files[0].slashed());
                    return Err(Diagnostic::error(RUST_SYNTAX, message).at(self.files.location(entry.span)));
                }
            }
        }
        if attribute("macro_use").is_none() {
            walk.in_scope.truncate(macros_before);
        }
        Ok(())
    }

    fn load_call(
        &mut self,
        entry: &Rc<Entry>,
        path: &[String],
        input: &TokenStream,
        place: &Place,
        walk: &mut Walk,
    ) -> Result<(), Diagnostic> {
        let (name, tokens) = (path.last().map_or("", String::as_str), list(input.clone()));
        let mut definition = walk.in_scope.iter().rev().copied().find(|id| path == [self.name(*id)]);
        if let (None, "include", Some(file)) = (definition, name, string(&tokens)) {
            let beside = self.files.location(entry.span).source.path().parent().map(|it| joined(it, &file));
            return self.load_block(&*self.files.read(&beside.unwrap_or_default())?, place, walk);
        }
        if definition.is_none() && name != "cfg_if" {
            if !walk.has_seen_all {
                walk.postponed.push((place.clone(), entry.clone()));
                return Ok(());
            }
            definition = self.macro_named(place.module, path)?;
        }
        let expansion = match definition {
            Some(definition) => self.expand(definition, &tokens, entry.span)?,
            None if name == "cfg_if" => {
                refuse_deep_brackets(input.clone()).map_err(|error| self.files.error(&error))?;
                Some(self.chosen_branch(place.module, &tokens))
            }
            None => None,
        };
        match expansion.map(|tokens| syntax::block(tokens, 0)) {
            Some(Ok(block)) => return self.load_block(&block, place, walk),
            Some(Err(error)) if error.to_string().starts_with(syntax::TOO_DEEP) => {
                return Err(self.files.error(&error));
            }
            _ => self.add_unexpanded(entry, input, place.module),
        }
        Ok(())
    }

    /// The expansion of a macro, unless none of its rules matches.
    pub(crate) fn expand(
        &mut self,
        definition: ItemId,
        input: &[TokenTree],
        span: Span,
    ) -> Result<Option<TokenStream>, Diagnostic> {
        let item = self.items[definition.0].clone();
        if let (Syntax::MacroRules(rules), false) = (&item.entry.syntax, self.macros.contains_key(&definition)) {
            refuse_deep_brackets(rules.clone()).map_err(|error| self.files.error(&error))?;
            let home = format!("{CRATE_PREFIX}{}", self.modules[item.module.0].krate);
            self.macros.insert(definition, Rc::new(Macro::parse(rules.clone(), home)));
        }
        let expansion = self.macros.get(&definition).and_then(|rules| rules.expand(input, &self.budget));
        self.spend(1, span).map(|()| expansion)
    }

    /// The items that a `cfg_if!` keeps.
    fn chosen_branch(&self, module: ModuleId, tokens: &[TokenTree]) -> TokenStream {
        let mut holds = true;
        for token in tokens {
            if let Some(attribute) = inside(Some(token), Delimiter::Bracket) {
                holds = self.cfg(module).attributes(&[list(attribute)]).is_some();
            } else if let Some(items) = inside(Some(token), Delimiter::Brace) {
                if holds {
                    return items;
                }
                holds = true;
            }
        }
        TokenStream::new()
    }

    /// Notes the names in a call that cannot be expanded. One that follows `struct` or `enum` is taken for a type.
    fn add_unexpanded(&mut self, entry: &Rc<Entry>, input: &TokenStream, module: ModuleId) {
        let (call, mut types) = (self.add_item(module, entry), Vec::new());
        each_level(input.clone(), |tokens| {
            for (index, token) in tokens.iter().enumerate() {
                let Some(name) = ident(Some(token)).map(name_of) else { continue };
                if index > 0 && ["struct", "enum"].iter().any(|word| is_word(tokens.get(index - 1), word)) {
                    types.push(name.clone());
                }
                let calls = self.mentions.entry(name).or_default();
                if calls.last() != Some(&call) {
                    calls.push(call);
                }
            }
        });
        for name in types {
            let id = self.add_item(module, entry);
            self.modules[module.0].names[Namespace::Types as usize]
                .entry(name.clone())
                .or_insert((Resolved::Item(id), true));
            (self.items[id.0].name, self.items[id.0].is_type) = (name, true);
        }
    }

    /// Files an `impl` under the type that it is for, and one such as `From<A> for B` under `A` too.
    fn file_impl(&mut self, id: ItemId) {
        let (entry, module) = (self.items[id.0].entry.clone(), self.module(id));
        let Syntax::Impl(block) = &entry.syntax else { return };
        let owner = self.type_named(module, &block.self_type);
        self.items[id.0].owner = owner;
        let mut source = None;
        if let Some(last) = block.of_trait.as_ref().and_then(|path| path.segments.last())
            && (last.ident == "From" || last.ident == "TryFrom")
            && let Some(argument) = block.argument()
        {
            source = self.type_named(module, argument).filter(|source| Some(*source) != owner);
        }
        for ty in owner.into_iter().chain(source) {
            self.impls.entry(ty).or_default().push(id);
        }
    }

    /// The struct or enum of this crate that `ty` names. No dependency is read to find out.
    fn type_named(&mut self, module: ModuleId, ty: &syn::Type) -> Option<ItemId> {
        let syn::Type::Path(path) = ungrouped(ty) else { return None };
        let Resolved::Item(item) = self.resolve_in_crate(module, &segments(&path.path))? else { return None };
        if self.items[item.0].is_type {
            return Some(item);
        }
        let scope = crate::Scope::of(module);
        if let Ok(Ty::Defined(item, _)) = self.ty(ty, &scope) { Some(item) } else { None }
    }
}

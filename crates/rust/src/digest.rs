//! Digests of code. One changes with the code and with what that uses, but not with names of items, comments or layout.

use std::fmt::Write;
use std::rc::Rc;

use lockstep_core::{Diagnostic, sha256_hex};
use proc_macro2::TokenStream;
use quote::ToTokens;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::sketch::Sketch;
use crate::syntax::Syntax;
use crate::tokens::{name_of, stream};
use crate::{ItemId, Project, Resolved, Scope};

/// The ends of the names of traits whose methods a library calls, so that no call of them is in sight.
const CALLED_BACK: &[&str] = &["Deref", "Deserialize", "DeserializeAs", "Seed", "Serialize", "SerializeAs", "Visitor"];

/// How far a digest follows what code uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// To functions, constants, macros and methods.
    Code,
    /// Also to the declarations of types, and of the types in those.
    Types,
}

/// The tokens of one item.
#[derive(Default)]
pub(crate) struct Scan {
    /// Of the tokens, with a mark in place of each path that names an item.
    digest: String,
    /// Those items, in order.
    items: Vec<ItemId>,
    sketch: Rc<Sketch>,
}

/// What code may call on a type.
#[derive(Default)]
pub(crate) struct Callable {
    /// The `impl`s whose methods a library calls.
    called_back: Vec<ItemId>,
    /// The members of its other `impl`s.
    members: Vec<ItemId>,
    plain_default: Option<String>,
}

type Set<T> = indexmap::IndexSet<T, FxBuildHasher>;

impl Project<'_> {
    /// The digest of some items. `types` are those whose methods they may call without naming the type.
    pub fn digest(&mut self, items: &[ItemId], types: &[ItemId], reach: Reach) -> Result<String, Diagnostic> {
        self.closure(Scan { items: items.to_vec(), ..Scan::default() }, types, reach)
    }

    /// The same for tokens that stand in `scope`.
    pub fn digest_of_tokens(
        &mut self,
        tokens: TokenStream,
        scope: &Scope,
        types: &[ItemId],
        reach: Reach,
    ) -> Result<String, Diagnostic> {
        let scan = self.scan(Rc::new(Sketch::of(tokens, false)), scope)?;
        self.closure(scan, types, reach)
    }

    fn closure(&mut self, start: Scan, types: &[ItemId], reach: Reach) -> Result<String, Diagnostic> {
        let (mut text, mut items, mut methods) =
            (String::new(), Set::<ItemId>::default(), FxHashSet::<Rc<str>>::default());
        let (mut scans, mut next) = (vec![Rc::new(start)], 0);
        loop {
            for scan in scans.drain(..) {
                text += &scan.digest;
                for &item in &scan.items {
                    let _ = write!(text, " {}", items.insert_full(item).0);
                }
                methods.extend(scan.sketch.methods.iter().cloned());
            }
            if let Some(&item) = items.get_index(next) {
                next += 1;
                if reach == Reach::Types || !self.items[item.0].is_type {
                    let scan = self.scan_item(item)?;
                    self.spend(1 + scan.items.len(), self.items[item.0].entry.span)?;
                    scans.push(scan);
                }
                continue;
            }
            // Which type a method is called on is not known, so it is looked for in each type that has come up.
            for owner in Vec::from_iter(types.iter().chain(&items).copied()) {
                if self.items[owner.0].is_type {
                    let callable = self.callable(owner);
                    if reach == Reach::Types {
                        items.extend(&callable.called_back);
                    }
                    items.extend(callable.members.iter().filter(|member| methods.contains(self.name(**member))));
                }
            }
            if next == items.len() {
                if methods.contains("default") {
                    for owner in types.iter().chain(&items) {
                        text += self.callable(*owner).plain_default.as_deref().unwrap_or_default();
                    }
                }
                return Ok(sha256_hex(text)[..16].to_owned());
            }
        }
    }

    fn callable(&mut self, owner: ItemId) -> Rc<Callable> {
        if let Some(callable) = self.callables.get(&owner) {
            return callable.clone();
        }
        let mut callable = Callable { plain_default: self.plain_default(owner), ..Callable::default() };
        for id in self.impls.get(&owner).cloned().unwrap_or_default() {
            let Syntax::Impl(block) = &self.items[id.0].entry.syntax else { continue };
            let last = block.of_trait.as_ref().and_then(|path| path.segments.last());
            let of_trait = last.map(|last| last.ident.to_string()).unwrap_or_default();
            if CALLED_BACK.iter().any(|end| of_trait.ends_with(end)) {
                callable.called_back.push(id);
            } else if of_trait != "Debug" && !(of_trait == "Default" && callable.plain_default.is_some()) {
                callable.members.extend(self.members_of(id));
            }
        }
        // The order of methods in the source means nothing.
        callable.members.sort_by(|one, other| self.name(*one).cmp(self.name(*other)));
        self.callables.entry(owner).or_insert(Rc::new(callable)).clone()
    }

    /// A type's default if that is derived or is one variant, in words that do not show which way it is written.
    fn plain_default(&mut self, item: ItemId) -> Option<String> {
        let declaration = self.declaration(item)?;
        let variants = Vec::from_iter(
            if let syn::Data::Enum(data) = &declaration.data { Some(&data.variants) } else { None }
                .into_iter()
                .flatten(),
        );
        let Some(block) = self.impls(item, &["Default"]).pop() else {
            let marked = variants.iter().find(|it| it.attrs.iter().any(|it| it.path().is_ident("default")));
            return Some(marked.map_or_else(String::new, |variant| name_of(&variant.ident)));
        };
        let maker = *self.members_of(block.id).first()?;
        let syn::Expr::Path(value) = self.function(maker)?.value else { return None };
        let [_, name] = &crate::segments(&value.path)[..] else { return None };
        variants.iter().any(|variant| variant.ident == name).then(|| name.clone())
    }

    fn scan_item(&mut self, item: ItemId) -> Result<Rc<Scan>, Diagnostic> {
        if let Some(scan) = self.scans.get(&item) {
            return Ok(scan.clone());
        }
        let (entry, scope) = (self.items[item.0].entry.clone(), self.generic_scope(item)?);
        let sketch = match self.declaration(item) {
            Some(declaration) if entry.has_cfg => Rc::new(Sketch::of(declaration.to_token_stream(), true)),
            declaration => Rc::clone(entry.sketch.get_or_init(|| {
                Rc::new(match declaration {
                    Some(declaration) => Sketch::of(declaration.to_token_stream(), true),
                    None => Sketch::of(stream(&entry.tokens[if entry.name.is_empty() { 0 } else { 2 }..]), false),
                })
            })),
        };
        let scan = self.scan(sketch, &scope)?;
        Ok(self.scans.entry(item).or_insert(Rc::new(scan)).clone())
    }

    fn scan(&mut self, sketch: Rc<Sketch>, scope: &Scope) -> Result<Scan, Diagnostic> {
        let mut meanings = Vec::new();
        for (path, is_macro) in &sketch.paths {
            meanings.push(self.meaning(path, *is_macro, scope)?);
        }
        let (mut text, mut items) = (sketch.digest.clone(), Vec::new());
        for (words, named) in sketch.marks.iter().map(|&place| &meanings[place]) {
            text.extend([" ", words]);
            items.extend(named);
        }
        Ok(Scan { digest: sha256_hex(text), items, sketch })
    }

    /// The text that stands for a path, and the items that it names.
    fn meaning(&mut self, path: &[String], is_macro: bool, scope: &Scope) -> Result<(String, Vec<ItemId>), Diagnostic> {
        if is_macro && let Some(definition) = self.macro_named(scope.module, path)? {
            return Ok(("@".to_owned(), vec![definition]));
        }
        Ok(match self.resolve_value(path, scope)? {
            Resolved::Item(item) => ("@".to_owned(), vec![item]),
            Resolved::Member(item, name) => (format!("@::{name}"), vec![item]),
            Resolved::Module(module) if module != scope.module => {
                let function = |name: &str| self.value_named(&[name.to_owned()], &Scope::of(module));
                (path.join("::"), ["serialize", "deserialize"].into_iter().filter_map(function).collect())
            }
            Resolved::Foreign(foreign) if foreign.len() > 1 => {
                (format!("{}::{}", foreign[0], foreign[foreign.len() - 1]), Vec::new())
            }
            _ => (path.join("::"), Vec::new()),
        })
    }
}

//! Digests of code. One changes with the code and with what that uses, but not with names of items, comments or layout.

use std::fmt::Write;
use std::rc::Rc;

use lockstep_core::{Diagnostic, sha256_hex};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::syntax::Syntax;
use crate::tokens::{ident, inside, is_punct, is_word, leading_path, list, name_of, stream, string};
use crate::{ItemId, Project, Resolved, Scope};

/// Attributes that do not change what code does.
const IDLE_ATTRIBUTES: &[&str] = &[
    "allow",
    "cold",
    "default",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "inline",
    "must_use",
    "non_exhaustive",
    "rustfmt",
    "warn",
];
/// Derives that no reading or writing goes through.
const IDLE_DERIVES: &[&str] =
    &["Clone", "Copy", "Debug", "Default", "Eq", "Hash", "JsonSchema", "Ord", "PartialEq", "PartialOrd"];
/// Names whose use calls a method of another name.
const INDIRECT_CALLS: &[(&str, &str)] = &[
    ("collect", "from_iter"),
    ("collect_str", "fmt"),
    ("format", "fmt"),
    ("format_args", "fmt"),
    ("into", "from"),
    ("parse", "from_str"),
    ("to_string", "fmt"),
    ("try_into", "try_from"),
    ("unwrap_or_default", "default"),
    ("write", "fmt"),
];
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
    /// Each name that may be a method's.
    methods: FxHashSet<String>,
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
        let scan = self.scan(tokens, scope, false)?;
        self.closure(scan, types, reach)
    }

    fn closure(&mut self, start: Scan, types: &[ItemId], reach: Reach) -> Result<String, Diagnostic> {
        let (mut text, mut items, mut methods) = (String::new(), Set::<ItemId>::default(), FxHashSet::default());
        let (mut scans, mut next) = (vec![Rc::new(start)], 0);
        loop {
            for scan in scans.drain(..) {
                text += &scan.digest;
                for &item in &scan.items {
                    let _ = write!(text, " {}", items.insert_full(item).0);
                }
                for name in &scan.methods {
                    if !methods.contains(name) {
                        methods.insert(name.clone());
                    }
                }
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
        let scan = match self.declaration(item) {
            Some(declaration) => self.scan(declaration.to_token_stream(), &scope, true)?,
            None if entry.name.is_empty() => self.scan(stream(&entry.tokens), &scope, false)?,
            None => self.scan(stream(&entry.tokens[2..]), &scope, false)?,
        };
        Ok(self.scans.entry(item).or_insert(Rc::new(scan)).clone())
    }

    fn scan(&mut self, tokens: TokenStream, scope: &Scope, is_declaration: bool) -> Result<Scan, Diagnostic> {
        let (mut scan, mut text, mut pending) = (Scan::default(), String::new(), vec![tokens]);
        while let Some(level) = pending.pop() {
            let (tokens, mut at) = (list(level), 0);
            while let Some(token) = tokens.get(at) {
                if let skipped @ 1.. = idle_length(&tokens[at..]) {
                    at += skipped;
                    continue;
                }
                let (path, length) = leading_path(&tokens[at..]);
                match token {
                    TokenTree::Ident(word) if word == "derive" && is_declaration => {
                        text += &active_derives(tokens.get(at + 1));
                        at += 1;
                    }
                    TokenTree::Ident(_) => {
                        let is_member = at > 0 && [':', '.'].iter().any(|it| is_punct(tokens.get(at - 1), *it));
                        let is_method = is_member && is_punct(tokens.get(at - 1), '.');
                        let is_macro = is_punct(tokens.get(at + length), '!');
                        let name = &path[path.len() - 1];
                        if is_member || is_macro || path.len() > 1 || name == "default" {
                            let indirect = INDIRECT_CALLS.iter().find(|(own, _)| own == name);
                            scan.methods.extend([name.clone()].into_iter().chain(indirect.map(|it| it.1.to_owned())));
                        }
                        // A field has its own name, whatever else is called so.
                        let is_field = is_declaration && is_punct(tokens.get(at + length), ':');
                        text += &match is_method || is_field {
                            true => path.join("::"),
                            false => self.scan_path(&path, is_macro, scope, &mut scan)?,
                        };
                    }
                    TokenTree::Group(group) => {
                        let _ = write!(text, "{:?}", group.delimiter());
                        pending.push(group.stream());
                    }
                    TokenTree::Literal(literal) => {
                        text += &literal.to_string();
                        // An attribute such as `with = "module"` names code in a string.
                        if is_declaration
                            && let Some(named) = string(&tokens[at..=at])
                            && at > 1
                            && ident(tokens.get(at - 2))
                                .is_some_and(|key| !matches!(&*name_of(key), "rename" | "alias"))
                        {
                            self.scan_path(
                                &Vec::from_iter(named.split("::").map(str::to_owned)),
                                false,
                                scope,
                                &mut scan,
                            )?;
                        }
                    }
                    TokenTree::Punct(punct) => text.push(punct.as_char()),
                }
                text.push(' ');
                at += if matches!(token, TokenTree::Ident(_)) { length } else { 1 };
            }
            text.push('\n');
        }
        Ok(Scan { digest: sha256_hex(text), ..scan })
    }

    /// Adds what a path names to `scan`, and gives the text that stands for the path.
    fn scan_path(
        &mut self,
        path: &[String],
        is_macro: bool,
        scope: &Scope,
        scan: &mut Scan,
    ) -> Result<String, Diagnostic> {
        if is_macro && let Some(definition) = self.macro_named(scope.module, path)? {
            scan.items.push(definition);
            return Ok("@".to_owned());
        }
        Ok(match self.resolve_value(path, scope)? {
            Resolved::Item(item) => {
                scan.items.push(item);
                "@".to_owned()
            }
            Resolved::Member(item, name) => {
                scan.items.push(item);
                format!("@::{name}")
            }
            Resolved::Module(module) if module != scope.module => {
                for name in ["serialize", "deserialize"] {
                    scan.items.extend(self.value_named(&[name.to_owned()], &Scope::of(module)));
                }
                path.join("::")
            }
            Resolved::Foreign(foreign) if foreign.len() > 1 => {
                format!("{}::{}", foreign[0], foreign[foreign.len() - 1])
            }
            _ => path.join("::"),
        })
    }
}

/// How many tokens at the start mean nothing: an idle attribute, a visibility, or a last comma.
fn idle_length(tokens: &[TokenTree]) -> usize {
    match inside(tokens.get(1), Delimiter::Bracket).filter(|_| is_punct(tokens.first(), '#')).map(list) {
        Some(attribute) if IDLE_ATTRIBUTES.iter().any(|name| is_word(attribute.first(), name)) => 2,
        Some(attribute) if is_word(attribute.first(), "derive") && active_derives(attribute.get(1)).is_empty() => 2,
        _ if tokens.len() == 1 && is_punct(tokens.first(), ',') => 1,
        _ => crate::syntax::visibility_length(tokens),
    }
}

fn active_derives(arguments: Option<&TokenTree>) -> String {
    let arguments = inside(arguments, Delimiter::Parenthesis).map(list).unwrap_or_default();
    let names = crate::tokens::split_at_commas(&arguments).filter_map(|path| ident(path.last()).map(name_of));
    let mut names = Vec::from_iter(names.filter(|name| !IDLE_DERIVES.contains(&name.as_str())));
    names.sort();
    names.join(",")
}

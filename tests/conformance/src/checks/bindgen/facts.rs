//! What a file of bindings declares, as facts that can be compared. Order, comments and bodies do not count.

use std::collections::BTreeMap;

use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, Block, Fields, ForeignItem, ImplItem, Item, ItemForeignMod, ItemImpl, Lit};

/// From a key such as `const MAX` or `field point.x` to what is said of it.
#[derive(Default)]
pub(super) struct Facts(pub(super) BTreeMap<String, String>);

impl Facts {
    pub(super) fn of(text: &str) -> Result<Facts> {
        let mut facts = Facts::default();
        syn::parse_file(text)?.items.iter().for_each(|item| facts.add_item("", item));
        Ok(facts)
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// Each tool writes the helper types in its own way. That they work is for the compiler to check.
    fn add(&mut self, kind: &str, name: String, value: String) {
        let is_helper = |name: &str| name.starts_with("__Bindgen") || name.starts_with("__IncompleteArrayField");
        if !is_helper(name.trim_start_matches("root::")) {
            self.0.entry(format!("{kind} {name}")).and_modify(|old| *old += &format!(" AND {value}")).or_insert(value);
        }
    }

    fn add_item(&mut self, path: &str, item: &Item) {
        let named = |name: &syn::Ident| format!("{path}{name}");
        match item {
            Item::Const(it) if it.ident == "_" => {
                if let syn::Expr::Block(body) = &*it.expr {
                    self.add_layout(path, &body.block);
                }
            }
            Item::Fn(it) if it.sig.ident.to_string().starts_with("bindgen_test_layout_") => {
                self.add_layout(path, &it.block)
            }
            Item::Const(it) => self.add("const", named(&it.ident), format!("{} = {}", plain(&it.ty), plain(&it.expr))),
            Item::Type(it) => self.add("type", named(&it.ident), plain(&it.ty)),
            Item::Struct(it) => self.add_record("struct", named(&it.ident), &it.attrs, &it.fields),
            Item::Union(it) => self.add_record("union", named(&it.ident), &it.attrs, &it.fields.clone().into()),
            Item::Enum(it) => {
                self.add("enum", named(&it.ident), attributes(&it.attrs));
                for variant in &it.variants {
                    let value = variant.discriminant.as_ref().map(|(_, value)| plain(value));
                    self.add("variant", format!("{}.{}", named(&it.ident), variant.ident), value.unwrap_or_default());
                }
            }
            Item::Impl(it) => self.add_impl(path, it),
            Item::ForeignMod(it) => self.add_block(path, it),
            Item::Mod(it) => {
                let inner = format!("{}::", named(&it.ident));
                it.content.iter().flat_map(|(_, items)| items).for_each(|item| self.add_item(&inner, item));
            }
            Item::Use(it) => self.add("use", format!("{path}{}", plain(&it.tree)), plain(&it.vis)),
            other => self.add("item", plain(other), String::new()),
        }
    }

    fn add_record(&mut self, kind: &str, name: String, attrs: &[Attribute], fields: &Fields) {
        let mut order = Vec::new();
        for (index, field) in fields.iter().enumerate() {
            let own = field.ident.as_ref().map_or(index.to_string(), ToString::to_string);
            let fact = format!("{}{} {}", attributes(&field.attrs), plain(&field.vis), plain(&field.ty));
            self.add("field", format!("{name}.{own}"), fact);
            order.push(own);
        }
        self.add("order", name.clone(), order.join(" "));
        self.add(kind, name, attributes(attrs));
    }

    fn add_impl(&mut self, path: &str, block: &ItemImpl) {
        let owner = format!("{path}{}", plain(&block.self_ty));
        if let Some((_, name, _)) = &block.trait_ {
            return self.add("impl", format!("{owner}.{}", plain(name)), String::new());
        }
        for item in &block.items {
            match item {
                ImplItem::Const(it) => {
                    self.add(
                        "const",
                        format!("{owner}.{}", it.ident),
                        format!("{} = {}", plain(&it.ty), plain(&it.expr)),
                    );
                }
                ImplItem::Fn(it) => {
                    let types = it.sig.inputs.iter().map(|input| match input {
                        syn::FnArg::Receiver(receiver) => plain(receiver),
                        syn::FnArg::Typed(typed) => plain(&typed.ty),
                    });
                    let (types, safety) = (types.collect::<Vec<_>>().join(", "), plain(&it.sig.unsafety));
                    let fact = format!("{} {safety} ({types}){}", plain(&it.vis), plain(&it.sig.output));
                    self.add("method", format!("{owner}.{}", it.sig.ident), fact);
                }
                _ => {}
            }
        }
    }

    fn add_block(&mut self, path: &str, block: &ItemForeignMod) {
        let around = format!("{}{} {}", attributes(&block.attrs), plain(&block.unsafety), plain(&block.abi));
        for item in &block.items {
            let (kind, name, attrs, fact) = match item {
                ForeignItem::Fn(it) => ("fn", &it.sig.ident, &it.attrs, plain(&it.sig)),
                ForeignItem::Static(it) => {
                    ("static", &it.ident, &it.attrs, format!("{} {}", plain(&it.mutability), plain(&it.ty)))
                }
                _ => continue,
            };
            self.add(kind, format!("{path}{name}"), format!("{}{around} {fact}", attributes(attrs)));
            self.add("symbol", format!("{path}{name}"), link_name(attrs).unwrap_or_else(|| name.to_string()));
        }
    }

    /// Each assertion names `size_of`, `align_of` or a member, and has one number.
    fn add_layout(&mut self, path: &str, body: &Block) {
        let mut record = String::new();
        for statement in &body.stmts {
            let mut words = Vec::new();
            flatten(statement.to_token_stream(), &mut words);
            let after = |name: &str, steps: usize| {
                words.iter().position(|word| word == name).map(|at| words[at + steps].clone())
            };
            let Some(number) = words.iter().rfind(|word| word.parse::<u64>().is_ok()).cloned() else { continue };
            if let Some(name) = after("size_of", 1) {
                record = format!("{path}{name}");
                self.add("size", record.clone(), number);
            } else if after("align_of", 1).is_some() {
                self.add("align", record.clone(), number);
            } else if let Some(member) = after("offset_of", 2).or_else(|| after("addr_of", 2)) {
                self.add("offset", format!("{record}.{member}"), number);
            }
        }
    }
}

/// The names and literals in some tokens.
fn flatten(tokens: TokenStream, words: &mut Vec<String>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => flatten(group.stream(), words),
            TokenTree::Ident(name) => words.push(name.to_string()),
            TokenTree::Literal(literal) => words.push(value(Lit::new(literal))),
            TokenTree::Punct(_) => {}
        }
    }
}

/// The first character of a `link_name` may say that the target adds no prefix to it. On Linux none is added anyway.
fn link_name(attrs: &[Attribute]) -> Option<String> {
    let found = attrs.iter().find(|attribute| attribute.path().is_ident("link_name"))?;
    let name: syn::LitStr = syn::parse2(found.meta.require_name_value().ok()?.value.to_token_stream()).ok()?;
    Some(name.value().trim_start_matches('\u{1}').to_owned())
}

fn attributes(attrs: &[Attribute]) -> String {
    let counts =
        |attribute: &&Attribute| !["doc", "allow", "link_name"].iter().any(|name| attribute.path().is_ident(name));
    let mut all: Vec<String> = attrs.iter().filter(counts).map(|attribute| plain(attribute) + " ").collect();
    all.sort();
    all.concat().replace("#[repr(align(1))] ", "")
}

/// Tokens as text, with literals by their values and without the commas that may end a list.
fn plain(tokens: &impl ToTokens) -> String {
    let mut text = String::new();
    write_plain(tokens.to_token_stream(), &mut text);
    text.replace("root::", "")
}

fn write_plain(tokens: TokenStream, out: &mut String) {
    for token in tokens {
        let word = match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ('(', ')'),
                    Delimiter::Bracket => ('[', ']'),
                    Delimiter::Brace | Delimiter::None => ('{', '}'),
                };
                out.push(open);
                write_plain(group.stream(), out);
                out.truncate(out.trim_end_matches(',').len());
                out.push(close);
                continue;
            }
            TokenTree::Literal(literal) => value(Lit::new(literal)),
            other => other.to_string(),
        };
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        if word == ">" && out.ends_with(',') {
            out.pop();
        } else if out.ends_with(is_word) && word.starts_with(is_word) {
            out.push(' ');
        }
        out.push_str(&word);
    }
}

fn value(literal: Lit) -> String {
    match literal {
        Lit::Int(number) => number.base10_digits().to_owned(),
        Lit::Float(number) => format!("{:?}", number.base10_parse::<f64>().unwrap_or(f64::NAN)),
        Lit::ByteStr(text) => format!("b\"{}\"", text.value().escape_ascii()),
        Lit::CStr(text) => format!("c\"{}\"", text.value().to_bytes().escape_ascii()),
        other => other.to_token_stream().to_string(),
    }
}

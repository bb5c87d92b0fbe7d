//! Splits tokens into items. syn parses those that declare a type, and the others stay tokens.

use std::cell::OnceCell;
use std::rc::Rc;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Result, Token};

use crate::sketch::Sketch;
use crate::tokens::{
    MAX_NESTING, closes_angle, each_level, ident, inside, is_punct, is_word, leading_path, list, name_of,
    split_at_commas, starts_with_operator, stream, too_deep,
};

/// Words that may stand before an item's keyword.
const QUALIFIERS: &[&str] = &["async", "auto", "default", "safe", "unsafe"];
const KEYWORDS: &[&str] =
    &["const", "enum", "extern", "fn", "impl", "macro", "mod", "static", "struct", "trait", "type", "union", "use"];
/// How the message about nesting starts.
pub(crate) const TOO_DEEP: &str = "this nests past the limit";

/// The items of a file, a module, an `impl` or a macro's expansion.
#[derive(Default)]
pub(crate) struct Block {
    /// What each `#![...]` holds.
    pub(crate) attributes: Vec<Vec<TokenTree>>,
    pub(crate) entries: Vec<Rc<Entry>>,
}

/// An item as it is written, before any `cfg` is applied.
pub(crate) struct Entry {
    /// What each attribute holds, other than documentation.
    pub(crate) attributes: Vec<Vec<TokenTree>>,
    pub(crate) is_public: bool,
    pub(crate) name: String,
    /// That of its name, if it has one.
    pub(crate) span: Span,
    /// From its keyword on.
    pub(crate) tokens: Vec<TokenTree>,
    pub(crate) syntax: Syntax,
    /// Whether it is a type with a `cfg` or a `cfg_attr` anywhere, so that it may be otherwise in each build.
    pub(crate) has_cfg: bool,
    pub(crate) sketch: OnceCell<Rc<Sketch>>,
    pub(crate) may_have_locals: OnceCell<bool>,
}

pub(crate) enum Syntax {
    /// A struct, an enum or a union.
    Data(Rc<syn::DeriveInput>),
    Alias(Box<(syn::Generics, syn::Type)>),
    Use(Vec<Import>),
    /// With its items, unless they are in a file.
    Module(Option<Block>),
    MacroRules(TokenStream),
    MacroCall(Vec<String>, TokenStream),
    Function,
    Constant,
    Trait,
    Impl(Box<Impl>),
    Other,
}

pub(crate) struct Impl {
    pub(crate) of_trait: Option<syn::Path>,
    pub(crate) self_type: syn::Type,
    body: TokenStream,
    members: OnceCell<Block>,
}

/// One name that a `use` brings in, or a glob.
#[derive(Clone)]
pub(crate) struct Import {
    pub(crate) path: Vec<String>,
    /// A glob has none.
    pub(crate) name: Option<String>,
}

impl Impl {
    /// The type that the trait is given, as in `From<A>`.
    pub(crate) fn argument(&self) -> Option<&syn::Type> {
        let syn::PathArguments::AngleBracketed(all) = &self.of_trait.as_ref()?.segments.last()?.arguments else {
            return None;
        };
        all.args.iter().find_map(|it| if let syn::GenericArgument::Type(ty) = it { Some(ty) } else { None })
    }

    pub(crate) fn members(&self) -> &[Rc<Entry>] {
        &self.members.get_or_init(|| block(self.body.clone(), 0).unwrap_or_default()).entries
    }
}

pub(crate) fn refuse_deep(tokens: &[TokenTree]) -> Result<()> {
    too_deep(tokens).map_or(Ok(()), |span| Err(nesting_error(span)))
}

/// The same for tokens of which only the brackets are followed.
pub(crate) fn refuse_deep_brackets(tokens: TokenStream) -> Result<()> {
    let mut pending = vec![(tokens, 0)];
    while let Some((tokens, depth)) = pending.pop() {
        for token in tokens {
            match token {
                TokenTree::Group(group) if depth == MAX_NESTING => return Err(nesting_error(group.span())),
                TokenTree::Group(group) => pending.push((group.stream(), depth + 1)),
                _ => {}
            }
        }
    }
    Ok(())
}

fn nesting_error(span: Span) -> Error {
    Error::new(span, format!("{TOO_DEEP} of {MAX_NESTING} levels"))
}

/// `depth` counts the inline modules around it.
pub(crate) fn block(tokens: TokenStream, depth: usize) -> Result<Block> {
    let (tokens, mut block) = (list(tokens), Block::default());
    let mut rest = &tokens[..];
    while let Some(first) = rest.first() {
        if depth > MAX_NESTING {
            return Err(nesting_error(first.span()));
        }
        let inner = inside(rest.get(2), Delimiter::Bracket);
        let length = match inner {
            Some(inner) if is_punct(Some(first), '#') && is_punct(rest.get(1), '!') => {
                block.attributes.push(list(inner));
                3
            }
            _ if is_punct(Some(first), ';') => 1,
            _ => {
                let outline = Outline::of(rest)?;
                block.entries.push(Rc::new(outline.entry(&rest[..outline.end], depth)?));
                outline.end
            }
        };
        rest = &rest[length..];
    }
    Ok(block)
}

/// How many tokens the item at the start takes.
pub(crate) fn item_length(tokens: &[TokenTree]) -> Option<usize> {
    Outline::of(tokens).ok().map(|outline| outline.end)
}

/// The item that a statement starts with, if a type can use it, and how many tokens it takes.
pub(crate) fn local_item(tokens: &[TokenTree]) -> Option<(Entry, usize)> {
    // Brackets count as one token. The limit keeps a search for a missing `;` short.
    const MOST_TOKENS: usize = 1_000;
    let outline = Outline::of(&tokens[..tokens.len().min(MOST_TOKENS)]).ok()?;
    let is_wanted = matches!(outline.kind, "const" | "enum" | "fn" | "impl" | "struct" | "type" | "use")
        || (outline.kind == "mod" && inside(tokens.get(outline.end - 1), Delimiter::Brace).is_some());
    Some((is_wanted.then(|| outline.entry(&tokens[..outline.end], 0))?.ok()?, outline.end))
}

/// How many tokens the visibility at the start takes.
pub(crate) fn visibility_length(tokens: &[TokenTree]) -> usize {
    if !is_word(tokens.first(), "pub") {
        return 0;
    }
    let first = inside(tokens.get(1), Delimiter::Parenthesis).and_then(|inner| inner.into_iter().next());
    1 + usize::from(["crate", "in", "self", "super"].iter().any(|word| is_word(first.as_ref(), word)))
}

/// Where the parts of an item start.
struct Outline {
    visibility: usize,
    keyword: usize,
    end: usize,
    /// The keyword, `macro_rules`, or `!` for the call of a macro.
    kind: &'static str,
}

impl Outline {
    fn of(tokens: &[TokenTree]) -> Result<Outline> {
        let error = |at: usize, message| {
            Error::new(tokens.get(at).or(tokens.last()).map_or_else(Span::call_site, TokenTree::span), message)
        };
        let mut visibility = 0;
        while is_punct(tokens.get(visibility), '#') && inside(tokens.get(visibility + 1), Delimiter::Bracket).is_some()
        {
            visibility += 2;
        }
        let mut keyword = visibility + visibility_length(&tokens[visibility..]);
        while let skipped @ 1.. = qualifier_length(&tokens[keyword..]) {
            keyword += skipped;
        }
        let (rest, path_length) = (&tokens[keyword..], leading_path(&tokens[keyword..]).1);
        let is_call = path_length > 0 && is_punct(rest.get(path_length), '!') && !is_word(rest.first(), "impl");
        let kind = match KEYWORDS.iter().find(|word| is_word(rest.first(), word)) {
            _ if is_call && is_word(rest.first(), "macro_rules") => "macro_rules",
            _ if is_call => "!",
            Some(word) => word,
            None => return Err(error(keyword, "expected an item, such as a `struct` or a `fn`")),
        };
        let (needs_semicolon, mut angles) = (matches!(kind, "const" | "static" | "type" | "use"), 0_usize);
        for (index, token) in tokens.iter().enumerate().skip(keyword) {
            let is_end = match token {
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => !needs_semicolon && angles == 0,
                _ => is_punct(Some(token), ';'),
            };
            if is_end {
                return Ok(Outline { visibility, keyword, end: index + 1, kind });
            }
            angles += usize::from(is_punct(Some(token), '<'));
            angles = angles.saturating_sub(usize::from(closes_angle(tokens, index)));
        }
        Err(error(keyword, "this item has no end: expected `;` or `{`"))
    }

    fn entry(&self, tokens: &[TokenTree], depth: usize) -> Result<Entry> {
        let own = &tokens[self.keyword..];
        let name_at = match self.kind {
            "macro_rules" => 2,
            "static" if is_word(own.get(1), "mut") => 2,
            "impl" | "!" | "use" | "extern" => 0,
            _ => 1,
        };
        let name = match ident(own.get(name_at)) {
            None if name_at > 0 => return Err(Error::new(own[0].span(), "expected a name after this")),
            name => name.filter(|_| name_at > 0),
        };
        let mut attributes = Vec::new();
        for token in &tokens[..self.visibility] {
            let held = inside(Some(token), Delimiter::Bracket).map(list);
            if let Some(held) = held.filter(|held| !is_word(held.first(), "doc")) {
                refuse_deep(&held)?;
                attributes.push(held);
            }
        }
        let syntax = self.syntax(tokens, depth)?;
        let mut has_cfg = false;
        if let Syntax::Data(_) = syntax {
            each_level(stream(tokens), |level| {
                has_cfg |= ["cfg", "cfg_attr"].iter().any(|it| is_word(level.first(), it))
            });
        }
        Ok(Entry {
            has_cfg,
            sketch: OnceCell::new(),
            may_have_locals: OnceCell::new(),
            attributes,
            is_public: is_word(tokens.get(self.visibility), "pub"),
            name: name.map(name_of).unwrap_or_default(),
            span: name.map_or_else(|| own[0].span(), Ident::span),
            tokens: if matches!(syntax, Syntax::Module(_)) { Vec::new() } else { own.to_vec() },
            syntax,
        })
    }

    fn syntax(&self, tokens: &[TokenTree], depth: usize) -> Result<Syntax> {
        let own = &tokens[self.keyword..];
        let (head, body) = (&own[..own.len() - 1], inside(own.last(), Delimiter::Brace));
        let first_group = || {
            let group = own.iter().find_map(|token| if let TokenTree::Group(it) = token { Some(it) } else { None });
            group.map(proc_macro2::Group::stream).ok_or_else(|| Error::new(own[0].span(), "expected brackets"))
        };
        if matches!(self.kind, "struct" | "enum" | "union" | "type" | "use") {
            refuse_deep(own)?;
        }
        // An error at the end of the tokens has no place of its own.
        let placed = |error: Error| match error.span().byte_range().is_empty() {
            true => Error::new(own[own.len() - 1].span(), error),
            false => error,
        };
        Ok(match self.kind {
            "struct" | "enum" | "union" => Syntax::Data(Rc::new(syn::parse2(stream(tokens)).map_err(placed)?)),
            "type" => Syntax::Alias(Box::new(alias.parse2(stream(own)).map_err(placed)?)),
            "use" => {
                let mut imports = Vec::new();
                use_tree(&head[1..], Vec::new(), &mut imports)
                    .ok_or_else(|| Error::new(own[0].span(), "this `use` is not a path, or a list of paths"))?;
                Syntax::Use(imports)
            }
            "extern" if is_word(own.get(1), "crate") => {
                let [path, name] = [head.get(2), head.last()].map(|token| ident(token).map(name_of));
                let path = path.map(|it| if it == "self" { vec!["crate".into()] } else { vec![String::new(), it] });
                Syntax::Use(Vec::from_iter(path.map(|path| Import { path, name })))
            }
            "mod" if head.len() > 2 => return Err(Error::new(head[2].span(), "expected `;` or `{`")),
            "mod" => Syntax::Module(body.map(|body| block(body, depth + 1)).transpose()?),
            "macro_rules" => Syntax::MacroRules(first_group()?),
            "!" => Syntax::MacroCall(leading_path(own).0, first_group()?),
            "fn" => Syntax::Function,
            "const" | "static" => Syntax::Constant,
            "trait" => Syntax::Trait,
            "impl" => {
                refuse_deep(head)?;
                match (impl_head.parse2(stream(head)), body) {
                    (Ok((of_trait, self_type)), Some(body)) => {
                        Syntax::Impl(Box::new(Impl { of_trait, self_type, body, members: OnceCell::new() }))
                    }
                    // Such as `impl const Trait`, which only a nightly compiler takes.
                    _ => Syntax::Other,
                }
            }
            _ => Syntax::Other,
        })
    }
}

fn qualifier_length(tokens: &[TokenTree]) -> usize {
    let is_followed_by = |at: usize, words: &[&str]| words.iter().any(|word| is_word(tokens.get(at), word));
    let after_abi = 1 + usize::from(matches!(tokens.get(1), Some(TokenTree::Literal(_))));
    match ident(tokens.first()) {
        Some(word) if word == "const" => usize::from(is_followed_by(1, &["async", "extern", "fn", "unsafe"])),
        Some(word) if word == "extern" && is_followed_by(after_abi, &["fn"]) => after_abi,
        Some(word) => usize::from(QUALIFIERS.iter().any(|it| word == it) && ident(tokens.get(1)).is_some()),
        None => 0,
    }
}

fn alias(input: ParseStream<'_>) -> Result<(syn::Generics, syn::Type)> {
    let (_, _, generics): (Token![type], Ident, _) = (input.parse()?, input.parse()?, input.parse()?);
    let (_, _, ty): (Option<syn::WhereClause>, Token![=], _) = (input.parse()?, input.parse()?, input.parse()?);
    let _: (Option<syn::WhereClause>, Token![;]) = (input.parse()?, input.parse()?);
    Ok((generics, ty))
}

fn impl_head(input: ParseStream<'_>) -> Result<(Option<syn::Path>, syn::Type)> {
    let (_, _, first): (Token![impl], syn::Generics, syn::Type) = (input.parse()?, input.parse()?, input.parse()?);
    let head = match (input.parse::<Option<Token![for]>>()?, ungrouped(&first)) {
        (Some(_), syn::Type::Path(of_trait)) => (Some(of_trait.path.clone()), input.parse()?),
        _ => (None, first),
    };
    input.parse::<Option<syn::WhereClause>>()?;
    Ok(head)
}

/// A type without the brackets and references around it.
pub(crate) fn ungrouped(mut ty: &syn::Type) -> &syn::Type {
    loop {
        ty = match ty {
            syn::Type::Group(group) => &group.elem,
            syn::Type::Paren(paren) => &paren.elem,
            syn::Type::Reference(reference) => &reference.elem,
            _ => return ty,
        }
    }
}

fn use_tree(tokens: &[TokenTree], mut path: Vec<String>, imports: &mut Vec<Import>) -> Option<()> {
    if let Some(fragment) = inside(tokens.first(), Delimiter::None) {
        return use_tree(&[list(fragment), tokens[1..].to_vec()].concat(), path, imports);
    }
    let (names, length) = leading_path(tokens);
    path.extend(names);
    let rest = &tokens[length..];
    let tail = if starts_with_operator(rest, "::") { &rest[2..] } else { rest };
    if let ([_], Some(branches)) = (tail, inside(tail.first(), Delimiter::Brace)) {
        for branch in split_at_commas(&list(branches)) {
            use_tree(branch, path.clone(), imports)?;
        }
        return Some(());
    }
    if path.len() > 1 && path.last()? == "self" {
        path.pop();
    }
    let name = match tail {
        [] => Some(path.last()?.clone()),
        [star] if is_punct(Some(star), '*') => None,
        [word, name] if is_word(Some(word), "as") => Some(name_of(ident(Some(name))?)),
        _ => return None,
    };
    imports.push(Import { path, name });
    Some(())
}

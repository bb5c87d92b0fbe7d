//! The items that are declared inside a function's body or a constant's value.

use std::rc::Rc;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::syntax::{self, Entry, Syntax};
use crate::tokens::{MAX_NESTING, each_level, inside, is_punct, is_word, list, stream};

/// A function whose signature has one of these reads or writes another type, and is part of that type's digest.
const OF_HAND_WRITTEN_CODE: &[&str] = &["Deserializer", "EnumAccess", "MapAccess", "SeqAccess", "Serializer"];

/// What one pair of brackets declares.
#[derive(Default)]
pub(crate) struct Locals {
    pub(crate) entries: Vec<Rc<Entry>>,
    /// Those of the brackets inside it that declare something.
    pub(crate) inner: Vec<Locals>,
}

impl Locals {
    /// Empty, unless a type in `entry` may be one of serde's.
    pub(crate) fn of(entry: &Entry) -> Locals {
        let Some((_, head)) = entry.tokens.split_last().filter(|_| may_declare_stored_type(entry)) else {
            return Locals::default();
        };
        let mut is_hand_written = false;
        if let Syntax::Function = entry.syntax {
            each_level(stream(head), |level| {
                let mut words = OF_HAND_WRITTEN_CODE.iter();
                is_hand_written |= words.any(|word| level.iter().any(|token| is_word(Some(token), word)));
            });
        }
        if is_hand_written { Locals::default() } else { Locals::among(stream(&entry.tokens[1..]), 0) }
    }

    fn among(tokens: TokenStream, depth: usize) -> Locals {
        let (tokens, mut locals) = (list(tokens), Locals::default());
        if depth == MAX_NESTING {
            // This keeps the brackets around it, so that loading them fails for their depth.
            return Locals { inner: vec![Locals::default()], ..locals };
        }
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let before = tokens[..at].last();
            let is_statement = before.is_none() || is_punct(before, ';') || inside(before, Delimiter::Brace).is_some();
            if is_statement && let Some((entry, length)) = syntax::local_item(&tokens[at..]) {
                locals.entries.push(Rc::new(entry));
                at += length;
                continue;
            }
            // What a macro such as `quote!` is given need not become code here.
            if let TokenTree::Group(group) = token
                && !is_punct(before, '!')
            {
                let inner = Locals::among(group.stream(), depth + 1);
                if !inner.entries.is_empty() || !inner.inner.is_empty() {
                    locals.inner.push(inner);
                }
            }
            at += 1;
        }
        locals
    }
}

/// A look at the text spares nearly every body a walk through its tokens.
pub(crate) fn may_declare_stored_type(entry: &Entry) -> bool {
    let may = |text: String| text.contains("erialize") && (text.contains("struct") || text.contains("enum"));
    let is_suspect =
        |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.span().source_text().is_none_or(may));
    *entry.may_have_locals.get_or_init(|| entry.tokens.iter().any(is_suspect))
}

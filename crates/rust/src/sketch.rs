//! What a digest needs of some tokens before their names are resolved. That is the same in every build.

use std::fmt::Write;
use std::rc::Rc;

use indexmap::IndexSet;
use lockstep_core::sha256_hex;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::tokens::{ident, inside, is_punct, is_word, leading_path, list, name_of, string};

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

#[derive(Default)]
pub(crate) struct Sketch {
    /// Of the tokens, with a mark in place of each path.
    pub(crate) digest: String,
    /// Each path once, with whether it names a macro.
    pub(crate) paths: IndexSet<(Vec<String>, bool), FxBuildHasher>,
    /// For each mark, the place of its path.
    pub(crate) marks: Vec<usize>,
    /// Each name that may be a method's.
    pub(crate) methods: FxHashSet<Rc<str>>,
}

impl Sketch {
    pub(crate) fn of(tokens: TokenStream, is_declaration: bool) -> Sketch {
        let (mut sketch, mut text, mut pending) = (Sketch::default(), String::new(), vec![tokens]);
        while let Some(level) = pending.pop() {
            let (tokens, mut at) = (list(level), 0);
            while let Some(token) = tokens.get(at) {
                if let skipped @ 1.. = idle_length(&tokens[at..]) {
                    at += skipped;
                    continue;
                }
                match token {
                    TokenTree::Ident(word) if is_declaration && word == "derive" => {
                        text += &active_derives(tokens.get(at + 1));
                        at += 1;
                    }
                    TokenTree::Ident(_) => at += sketch.add_path(&tokens, at, is_declaration, &mut text) - 1,
                    TokenTree::Group(group) => {
                        let _ = write!(text, "{:?}", group.delimiter());
                        pending.push(group.stream());
                    }
                    TokenTree::Literal(literal) => {
                        let _ = write!(text, "{literal}");
                        // An attribute such as `with = "module"` names code in a string.
                        if is_declaration
                            && at > 1
                            && ident(tokens.get(at - 2)).is_some_and(|key| key != "rename" && key != "alias")
                            && let Some(named) = string(&tokens[at..=at])
                        {
                            sketch.mark(named.split("::").map(str::to_owned).collect(), false);
                        }
                    }
                    TokenTree::Punct(punct) => text.push(punct.as_char()),
                }
                text.push(' ');
                at += 1;
            }
            text.push('\n');
        }
        Sketch { digest: sha256_hex(text), ..sketch }
    }

    /// Adds the path that starts at `at`, and gives how many tokens it takes.
    fn add_path(&mut self, tokens: &[TokenTree], at: usize, is_declaration: bool, text: &mut String) -> usize {
        let (path, length) = leading_path(&tokens[at..]);
        let follows = |character| at > 0 && is_punct(tokens.get(at - 1), character);
        let (name, is_macro) = (path[path.len() - 1].as_str(), is_punct(tokens.get(at + length), '!'));
        if follows(':') || follows('.') || is_macro || path.len() > 1 || name == "default" {
            let indirect = INDIRECT_CALLS.iter().find(|(own, _)| *own == name).map(|it| it.1);
            self.methods.extend([name].into_iter().chain(indirect).map(Rc::from));
        }
        // A method or a field has its own name, whatever else is called so.
        if follows('.') || (is_declaration && is_punct(tokens.get(at + length), ':')) {
            *text += &path.join("::");
        } else {
            text.push('@');
            self.mark(path, is_macro);
        }
        length
    }

    fn mark(&mut self, path: Vec<String>, is_macro: bool) {
        self.marks.push(self.paths.insert_full((path, is_macro)).0);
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

//! Expands `macro_rules!` macros.

use std::rc::Rc;

use lockstep_core::Budget;
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use rustc_hash::FxHashMap;

use crate::syntax::{item_length, visibility_length};
use crate::tokens::{closes_angle, each_level, ident, inside, is_punct, is_word, list, starts_with_operator, stream};

/// The operators that are one token tree to a macro, longest first.
const OPERATORS: &[&str] = &[
    "...", "..=", "<<=", ">>=", "!=", "%=", "&&", "&=", "*=", "+=", "-=", "->", "..", "/=", "::", "<<", "<=", "==",
    "=>", ">=", ">>", "^=", "|=", "||",
];

/// A part of a rule's pattern or of its body.
enum Part {
    Token(TokenTree),
    Group(Group, Vec<Part>),
    /// Its name, and in a pattern its kind.
    Variable(Ident, String),
    Repeat {
        parts: Vec<Part>,
        separator: Vec<TokenTree>,
        operator: char,
    },
}

enum Binding {
    One(Vec<TokenTree>),
    Many(Vec<Bindings>),
}

type Bindings = FxHashMap<String, Rc<Binding>>;

pub(crate) struct Macro {
    /// Each pattern, with its body.
    rules: Vec<[Vec<Part>; 2]>,
    /// What `$crate` becomes.
    home: String,
}

impl Macro {
    pub(crate) fn parse(definition: TokenStream, home: String) -> Macro {
        let groups =
            definition.into_iter().filter_map(|it| if let TokenTree::Group(it) = it { Some(it) } else { None });
        let groups = Vec::from_iter(groups.map(|group| list(group.stream())));
        let rules = groups.chunks_exact(2).map(|rule| [parts(&rule[0], true), parts(&rule[1], false)]);
        Macro { rules: rules.collect(), home }
    }

    /// The expansion, unless no rule matches or the budget runs out.
    pub(crate) fn expand(&self, input: &[TokenTree], budget: &Budget) -> Option<TokenStream> {
        for [pattern, body] in &self.rules {
            let mut bindings = Bindings::default();
            if matched(pattern, input, &mut bindings, budget) == Some(input.len()) {
                let mut output = Vec::new();
                self.transcribe(body, &bindings, &mut output, budget)?;
                return Some(output.into_iter().collect());
            }
        }
        None
    }

    fn transcribe(&self, body: &[Part], bound: &Bindings, output: &mut Vec<TokenTree>, budget: &Budget) -> Option<()> {
        budget.spend(1 + body.len()).ok()?;
        for part in body {
            match part {
                Part::Token(token) => output.push(token.clone()),
                Part::Group(written, parts) => {
                    let mut inner = Vec::new();
                    self.transcribe(parts, bound, &mut inner, budget)?;
                    let mut group = Group::new(written.delimiter(), inner.into_iter().collect());
                    group.set_span(written.span());
                    output.push(group.into());
                }
                Part::Variable(name, _) if name == "crate" => output.push(Ident::new(&self.home, name.span()).into()),
                Part::Variable(name, _) => match bound.get(&name.to_string()).map(|binding| &**binding) {
                    Some(Binding::One(tokens)) => {
                        // A group is shared and not copied, but whoever reads the expansion pays for all of it.
                        let mut size = 0;
                        each_level(stream(tokens), |level| size += level.len());
                        budget.spend(size).ok()?;
                        output.extend(tokens.iter().cloned());
                    }
                    Some(Binding::Many(_)) => return None,
                    // It belongs to a macro that this one defines.
                    None => output.extend([
                        proc_macro2::Punct::new('$', proc_macro2::Spacing::Alone).into(),
                        TokenTree::from(name.clone()),
                    ]),
                },
                Part::Repeat { parts, separator, .. } => {
                    for (index, round) in rounds(parts, bound)?.iter().enumerate() {
                        if index > 0 {
                            output.extend(separator.iter().cloned());
                        }
                        self.transcribe(parts, round, output, budget)?;
                    }
                }
            }
        }
        Some(())
    }
}

/// What the variables of a repeated body stand for in each round.
fn rounds(parts: &[Part], bound: &Bindings) -> Option<Vec<Bindings>> {
    let used = Vec::from_iter(variables(parts).into_iter().filter_map(|name| bound.get_key_value(&name)));
    let count = used.iter().find_map(|(_, it)| if let Binding::Many(all) = &***it { Some(all.len()) } else { None })?;
    let mut rounds = vec![Bindings::default(); count];
    for (name, binding) in used {
        for (index, round) in rounds.iter_mut().enumerate() {
            let own = if let Binding::Many(all) = &**binding { all.get(index)?.get(name)? } else { binding };
            round.insert(name.clone(), own.clone());
        }
    }
    Some(rounds)
}

fn variables(parts: &[Part]) -> Vec<String> {
    let mut names = Vec::new();
    for part in parts {
        match part {
            Part::Variable(name, _) => names.push(name.to_string()),
            Part::Group(_, parts) | Part::Repeat { parts, .. } => names.extend(variables(parts)),
            Part::Token(_) => {}
        }
    }
    names
}

fn parts(mut tokens: &[TokenTree], is_pattern: bool) -> Vec<Part> {
    let mut all = Vec::new();
    while let Some(first) = tokens.first() {
        let special = if is_punct(Some(first), '$') { special_part(tokens, is_pattern) } else { None };
        let (part, length) = special.unwrap_or_else(|| match first {
            TokenTree::Group(group) => (Part::Group(group.clone(), parts(&list(group.stream()), is_pattern)), 1),
            _ => (Part::Token(first.clone()), 1),
        });
        all.push(part);
        tokens = &tokens[length..];
    }
    all
}

/// The variable or repetition that a `$` starts, and its length.
fn special_part(tokens: &[TokenTree], is_pattern: bool) -> Option<(Part, usize)> {
    if let Some(name) = ident(tokens.get(1)) {
        let kind = if is_pattern { ident(tokens.get(3))?.to_string() } else { String::new() };
        return Some((Part::Variable(name.clone(), kind), if is_pattern { 4 } else { 2 }));
    }
    let repeated = inside(tokens.get(1), Delimiter::Parenthesis)?;
    let operator_at = |index: usize| ['*', '+', '?'].into_iter().find(|it| is_punct(tokens.get(index), *it));
    let has_separator = operator_at(2).is_none() || matches!(operator_at(3), Some('*' | '+'));
    let end = 2 + if has_separator { tree_length(&tokens[2..])? } else { 0 };
    let (operator, separator) = (operator_at(end)?, tokens[2..end].to_vec());
    Some((Part::Repeat { parts: parts(&list(repeated), is_pattern), separator, operator }, end + 1))
}

/// How many tokens at the start of `input` the pattern takes.
fn matched(pattern: &[Part], input: &[TokenTree], bindings: &mut Bindings, budget: &Budget) -> Option<usize> {
    let mut at = 0;
    for (index, part) in pattern.iter().enumerate() {
        let rest = &input[at..];
        let length = match part {
            Part::Token(token) => is_same_token(token, rest.first()?).then_some(1)?,
            Part::Group(group, parts) => {
                let inner = list(inside(rest.first(), group.delimiter())?);
                budget.spend(inner.len()).ok()?;
                (matched(parts, &inner, bindings, budget)? == inner.len()).then_some(1)?
            }
            Part::Variable(name, kind) => {
                let length = fragment_length(kind, rest)?;
                bindings.insert(name.to_string(), Rc::new(Binding::One(captured(kind, &rest[..length]))));
                length
            }
            Part::Repeat { parts, separator, operator } => {
                let (mut rounds, mut length) = (Vec::new(), 0);
                while length < rest.len() && !(*operator == '?' && rounds.len() == 1) {
                    let gap = if rounds.is_empty() { &[][..] } else { separator };
                    let is_separated = gap.len() <= rest.len() - length
                        && gap.iter().zip(&rest[length..]).all(|(one, other)| is_same_token(one, other));
                    let (start, mut round) = (length + gap.len(), Bindings::default());
                    match is_separated.then(|| matched(parts, &rest[start..], &mut round, budget)).flatten() {
                        Some(taken @ 1..) => length = start + taken,
                        _ => break,
                    }
                    rounds.push(round);
                }
                if *operator == '+' && rounds.is_empty() {
                    return None;
                }
                let rounds = Rc::new(Binding::Many(rounds));
                bindings.extend(variables(&pattern[index..=index]).into_iter().map(|name| (name, rounds.clone())));
                length
            }
        };
        budget.spend(1 + length).ok()?;
        at += length;
    }
    Some(at)
}

fn is_same_token(one: &TokenTree, other: &TokenTree) -> bool {
    match (one, other) {
        (TokenTree::Punct(one), TokenTree::Punct(other)) => one.as_char() == other.as_char(),
        (TokenTree::Ident(one), TokenTree::Ident(other)) => one == other,
        (TokenTree::Literal(one), TokenTree::Literal(other)) => one.to_string() == other.to_string(),
        _ => false,
    }
}

/// A type or an expression stays one thing, wherever it is put.
fn captured(kind: &str, tokens: &[TokenTree]) -> Vec<TokenTree> {
    if tokens.len() < 2 || !matches!(kind, "ty" | "expr" | "expr_2021") {
        return tokens.to_vec();
    }
    let mut group = Group::new(Delimiter::None, stream(tokens));
    group.set_span(tokens[0].span());
    vec![group.into()]
}

fn tree_length(tokens: &[TokenTree]) -> Option<usize> {
    if is_punct(tokens.first(), '\'') && tokens.len() > 1 {
        return Some(2);
    }
    let operator = OPERATORS.iter().find(|operator| starts_with_operator(tokens, operator));
    tokens.first().map(|_| operator.map_or(1, |operator| operator.len()))
}

/// Rust limits what may follow each kind of fragment, so its end can be found without parsing it.
fn fragment_length(kind: &str, tokens: &[TokenTree]) -> Option<usize> {
    let first = tokens.first();
    let starts_with_punct = |allowed: &str| match first {
        Some(TokenTree::Punct(punct)) => allowed.contains(punct.as_char()),
        _ => true,
    };
    let length = match kind {
        "vis" => return Some(visibility_length(tokens)),
        "tt" => tree_length(tokens)?,
        "ident" => usize::from(ident(first).is_some_and(|name| name != "_")),
        "lifetime" if is_punct(first, '\'') => tree_length(tokens)?,
        "block" => usize::from(inside(first, Delimiter::Brace).is_some()),
        "item" => item_length(tokens)?,
        "literal" => {
            let sign = usize::from(is_punct(first, '-'));
            let is_literal = syn::parse2::<syn::Lit>(stream(tokens.get(sign..=sign)?)).is_ok();
            is_literal.then_some(sign + 1)?
        }
        "ty" | "path" if starts_with_punct("&*<:!") && !matches!(first, Some(TokenTree::Literal(_))) => {
            type_length(tokens)
        }
        "meta" | "expr" | "expr_2021" | "stmt" | "pat" | "pat_param" if starts_with_punct("&*<:!-|.'") => {
            expression_length(tokens, kind.starts_with("pat"))
        }
        _ => 0,
    };
    (length > 0).then_some(length)
}

fn type_length(tokens: &[TokenTree]) -> usize {
    let (mut at, mut angles, mut is_whole) = (0, 0, false);
    while let Some(token) = tokens.get(at) {
        let is_joiner = ["::", "->"].iter().any(|operator| starts_with_operator(&tokens[at..], operator));
        let is_lifetime = is_punct(Some(token), '\'') && at + 1 < tokens.len();
        let ends = match token {
            TokenTree::Punct(punct) => !is_joiner && !"<&*!+'".contains(punct.as_char()),
            TokenTree::Group(group) => is_whole && group.delimiter() != Delimiter::Parenthesis,
            _ => is_whole,
        };
        if ends && angles == 0 {
            break;
        }
        angles += usize::from(is_punct(Some(token), '<'));
        angles -= usize::from(closes_angle(tokens, at));
        let is_prefix = ["const", "dyn", "impl", "mut"].iter().any(|word| is_word(Some(token), word));
        is_whole = !is_prefix && (!matches!(token, TokenTree::Punct(_)) || closes_angle(tokens, at));
        at += if is_joiner || is_lifetime { 2 } else { 1 };
    }
    at
}

fn expression_length(tokens: &[TokenTree], is_pattern: bool) -> usize {
    // Commas stand between the parameters of a closure, and in `::<A, B>`.
    let parameters =
        if is_punct(tokens.first(), '|') { tokens[1..].iter().position(|it| is_punct(Some(it), '|')) } else { None };
    let mut angles = 0;
    for (at, token) in tokens.iter().enumerate().skip(parameters.map_or(0, |end| end + 2)) {
        let token = Some(token);
        if is_punct(token, '<') && (angles > 0 || (at > 0 && is_punct(tokens.get(at - 1), ':'))) {
            angles += 1;
        } else if angles > 0 {
            angles -= usize::from(closes_angle(tokens, at));
        } else if is_punct(token, ',')
            || is_punct(token, ';')
            || starts_with_operator(&tokens[at..], "=>")
            || (is_pattern && (is_word(token, "if") || is_word(token, "in")))
        {
            return at;
        }
    }
    tokens.len()
}

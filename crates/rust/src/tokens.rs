//! Small questions about tokens.

use proc_macro2::{Delimiter, Ident, Spacing, Span, TokenStream, TokenTree};

/// How deeply the tokens that a recursive parser is given may nest.
pub(crate) const MAX_NESTING: usize = 256;

pub(crate) fn list(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

pub(crate) fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

/// An identifier without its `r#`.
pub fn name_of(ident: &Ident) -> String {
    let name = ident.to_string();
    name.strip_prefix("r#").map(str::to_owned).unwrap_or(name)
}

/// The names in a path. A leading `::` gives an empty one.
pub fn segments(path: &syn::Path) -> Vec<String> {
    let root = path.leading_colon.map(|_| String::new());
    root.into_iter().chain(path.segments.iter().map(|segment| name_of(&segment.ident))).collect()
}

pub(crate) fn is_punct(token: Option<&TokenTree>, character: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == character)
}

pub(crate) fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

pub(crate) fn ident(token: Option<&TokenTree>) -> Option<&Ident> {
    if let Some(TokenTree::Ident(ident)) = token { Some(ident) } else { None }
}

/// What a group with this delimiter holds.
pub(crate) fn inside(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<TokenStream> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == delimiter => Some(group.stream()),
        _ => None,
    }
}

/// The text of a string literal.
pub(crate) fn string(tokens: &[TokenTree]) -> Option<String> {
    syn::parse2::<syn::LitStr>(stream(tokens)).ok().map(|literal| literal.value())
}

/// Whether `tokens` start with an operator of several characters, such as `::`.
pub(crate) fn starts_with_operator(tokens: &[TokenTree], operator: &str) -> bool {
    operator.chars().enumerate().all(|(index, character)| match tokens.get(index) {
        Some(TokenTree::Punct(punct)) => {
            punct.as_char() == character && (index + 1 == operator.len() || punct.spacing() == Spacing::Joint)
        }
        _ => false,
    })
}

/// Whether the token at `index` closes an angle bracket, and is not the end of an arrow.
pub(crate) fn closes_angle(tokens: &[TokenTree], index: usize) -> bool {
    let ends = |arrow| index > 0 && starts_with_operator(&tokens[index - 1..], arrow);
    is_punct(tokens.get(index), '>') && !ends("->") && !ends("=>")
}

pub(crate) fn split_at_commas(tokens: &[TokenTree]) -> impl Iterator<Item = &[TokenTree]> {
    tokens.split(|token| is_punct(Some(token), ',')).filter(|part| !part.is_empty())
}

/// The names of the path that `tokens` start with, and how many tokens it takes.
pub(crate) fn leading_path(tokens: &[TokenTree]) -> (Vec<String>, usize) {
    let (mut names, mut length) = (Vec::new(), 0);
    loop {
        let colons = if starts_with_operator(&tokens[length..], "::") { 2 } else { 0 };
        match ident(tokens.get(length + colons)) {
            Some(name) if colons == 2 || length == 0 => {
                if colons == 2 && length == 0 {
                    names.push(String::new());
                }
                names.push(name_of(name));
                length += colons + 1;
            }
            _ => return (names, length),
        }
    }
}

/// Calls `visit` with the tokens of `stream`, and with those of each group in it at any depth.
pub(crate) fn each_level(stream: TokenStream, mut visit: impl FnMut(&[TokenTree])) {
    let mut pending = vec![stream];
    while let Some(stream) = pending.pop() {
        let tokens = list(stream);
        visit(&tokens);
        for token in tokens.iter().rev() {
            if let TokenTree::Group(group) = token {
                pending.push(group.stream());
            }
        }
    }
}

/// The first token that lies deeper than [`MAX_NESTING`]. Brackets nest, and so does each operator of a chain.
pub(crate) fn too_deep(tokens: &[TokenTree]) -> Option<Span> {
    let mut pending = vec![(tokens.to_vec(), 0)];
    while let Some((tokens, base)) = pending.pop() {
        let (mut depth, mut angles) = (base, Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => {
                    pending.push((list(group.stream()), depth + 1));
                    let follows_group = index > 0 && matches!(tokens[index - 1], TokenTree::Group(_));
                    match group.delimiter() {
                        Delimiter::Brace if angles.is_empty() => depth = base,
                        _ => depth += usize::from(follows_group),
                    }
                }
                TokenTree::Punct(punct) => match punct.as_char() {
                    ',' => depth = angles.last().copied().unwrap_or(base),
                    ';' => (depth, angles) = (base, Vec::new()),
                    '<' if !is_shift(&tokens[index..]) => {
                        depth += 1;
                        angles.push(depth);
                    }
                    '>' if closes_angle(&tokens, index) => depth = angles.pop().map_or(depth + 1, |open| open - 1),
                    ':' | '#' | '$' | '\'' => {}
                    _ => depth += 1,
                },
                TokenTree::Ident(word) => depth += usize::from(word == "as"),
                TokenTree::Literal(_) => {}
            }
            if depth > MAX_NESTING {
                return Some(token.span());
            }
        }
    }
    None
}

/// Whether a `<` belongs to a shift by a number.
fn is_shift(tokens: &[TokenTree]) -> bool {
    matches!(tokens.get(if is_punct(tokens.get(1), '<') { 2 } else { 1 }), Some(TokenTree::Literal(_)))
}

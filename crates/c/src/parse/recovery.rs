//! After an error: where to go on, and whether the header is C++.

use lockstep_core::Diagnostic;

use super::input::Input;
use crate::codes;
use crate::lex::{C23, Interner, Kind, Pos, Token, sym};
use crate::preprocess::Preprocessor;

pub(crate) const CPP_HELP: &str = "if its API is C, read it with `--language c++`, or with `-x c++` in a build script";

/// The input after the declaration that starts at `input`, judged by its brackets alone.
pub(super) fn next_declaration(mut input: Input<'_>) -> Input<'_> {
    let (mut depth, mut in_body, mut previous) = (0_usize, false, sym::EMPTY);
    loop {
        let symbol = input.peek().symbol;
        input = input.advance();
        match symbol {
            sym::OPEN_BRACE => {
                in_body |= depth == 0 && previous == sym::CLOSE;
                depth += 1;
            }
            sym::CLOSE_BRACE if depth == 0 || (depth == 1 && in_body && !input.advance().at(sym::SEMICOLON)) => {
                return input;
            }
            sym::CLOSE_BRACE => depth -= 1,
            sym::SEMICOLON if depth == 0 => return input,
            sym::EMPTY => return input,
            _ => {}
        }
        previous = symbol;
    }
}

/// An error that names C++, if a declaration that failed to parse looks like it.
pub(super) fn as_cpp(tokens: &[Token], names: &Interner) -> Option<(Diagnostic, Pos)> {
    let is_cpp_scope = |name: Token| name.is_identifier() && !matches!(names.get(name.symbol), "gnu" | "clang");
    let (feature, pos) = (0..tokens.len()).find_map(|index| {
        let token = |offset: usize| tokens.get(index + offset).copied().unwrap_or(Token::end(0));
        let text = |offset: usize| names.get(token(offset).symbol);
        let is_name = |offset: usize| token(offset).kind == Kind::Name;
        let feature = match (text(0), text(1), text(2)) {
            ("extern", "\"C\"" | "\"C++\"", _) => format!("`extern {}`", text(1)),
            ("template", "<", _) | ("namespace", "{", _) | ("public" | "private" | "protected", ":", _) => {
                format!("`{}`", text(0))
            }
            ("class" | "namespace" | "using" | "virtual" | "typename" | "friend", ..) if is_name(1) => {
                format!("`{}`", text(0))
            }
            ("operator", ..) if token(1).kind == Kind::Punctuation && !matches!(text(1), "," | ")" | ";") => {
                "`operator`".to_owned()
            }
            (":", ":", _) if is_name(2) && !token(1).spaced && index > 0 && is_cpp_scope(tokens[index - 1]) => {
                "`::`".to_owned()
            }
            ("struct", _, ":") if is_name(1) => "a base class".to_owned(),
            (")", "noexcept" | "override" | "throw", _) => format!("`{}`", text(1)),
            (_, "&" | "&&", _)
                if is_name(0) && !tokens[..index].iter().rev().take(50).any(|token| token.is(sym::ASSIGN)) =>
            {
                let ends_parameter = matches!(text(2), "," | ")") || (is_name(2) && matches!(text(3), "," | ")" | "("));
                ends_parameter.then(|| "a reference".to_owned())?
            }
            _ => return None,
        };
        Some((feature, token(0).pos))
    })?;
    let message = format!("{feature} is C++, and this is read as C");
    Some((Diagnostic::error(codes::CPP_NOT_SUPPORTED, message).help(CPP_HELP), pos))
}

/// Adds the likely cure to the error of the declaration whose tokens are `failed`.
pub(super) fn advise(error: Diagnostic, failed: &[Token], source: &Preprocessor<'_>) -> Diagnostic {
    let is_later_keyword = |name: &&str| C23.iter().any(|&(keyword, _)| source.names.get(keyword) == *name);
    let names = failed.iter().filter(|token| token.is_identifier()).map(|token| source.names.get(token.symbol));
    if let Some(name) = names.take(1000).find(is_later_keyword) {
        return error
            .help(format!("`{name}` is a keyword from C23 on: if the header is C23, say so with `--std gnu23`"));
    }
    if error.code() != codes::C_UNKNOWN_TYPE {
        return error;
    }
    error.help(
        "if another header must come first, name it with `--pre-include`; if this is a macro, define it with `-D`",
    )
}

//! Text that is not preprocessed, such as a branch that was skipped.

use lockstep_core::Source;

use super::{Comments, Interner, Kind, Lexer, sym};

/// The spellings of the tokens of each logical line that has any.
pub fn lines_of_tokens(text: &str) -> Vec<Vec<String>> {
    let (mut lexer, mut names) = (Lexer::new(Source::new("", text), 0), Interner::new());
    let mut lines: Vec<Vec<String>> = Vec::new();
    loop {
        let token = lexer.next(&mut names, &mut Comments::default(), false);
        let spelling = names.get(token.symbol).to_owned();
        match lines.last_mut() {
            _ if matches!(token.kind, Kind::End | Kind::OpenComment) => return lines,
            Some(line) if !token.starts_line => line.push(spelling),
            _ => lines.push(vec![spelling]),
        }
    }
}

/// What an `#include` names.
pub struct Include {
    /// The text between its quotes or angle brackets.
    pub name: String,
    /// It has angle brackets.
    pub is_angled: bool,
}

/// Each `#include` that names its file, in whatever branch.
pub fn includes_in(text: &str) -> Vec<Include> {
    let (mut lexer, mut names) = (Lexer::new(Source::new("", format!("\n{text}")), 0), Interner::new());
    let (mut includes, mut comments) = (Vec::new(), Comments::default());
    while lexer.skip_to_directive().is_some() {
        if lexer.next(&mut names, &mut comments, true).symbol != sym::INCLUDE {
            continue;
        }
        if let Some((name, _)) = lexer.angled_name() {
            includes.push(Include { name, is_angled: true });
            continue;
        }
        let token = lexer.next(&mut names, &mut comments, true);
        if token.kind == Kind::String {
            includes.push(Include { name: names.get(token.symbol).trim_matches('"').to_owned(), is_angled: false });
        }
    }
    includes
}

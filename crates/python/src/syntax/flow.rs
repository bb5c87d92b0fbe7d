//! Whether control may reach the end of some statements. Calls are taken to return.

use super::check::{Block, Note};
use super::token::{Kind, Token};

pub(super) fn falls_through(text: &str, tokens: &[Token], notes: &[Note]) -> bool {
    let passes = |block: &Block| falls_through(text, tokens, &block.notes);
    let header = |block: &Block| &tokens[block.keyword + 1..block.colon];
    let is_endless = |block| matches!(header(block), [test] if matches!(test.text(text), "True" | "1"));
    let catches_all = |case| matches!(header(case), [pattern] if pattern.kind == Kind::Name);
    let mut blocks = notes.iter().filter_map(Note::as_block).peekable();
    let mut goes_on = !notes.iter().any(|it| matches!(it, Note::Return(_) | Note::Raise(_) | Note::Break | Note::Stop));
    while goes_on && let Some(first) = blocks.next() {
        let mut clause = |kind| blocks.next_if(|block| block.kind == kind);
        // `any` would stop early, and leave clauses behind.
        let mut any_passes = |kind| std::iter::from_fn(|| clause(kind)).map(passes).max() == Some(true);
        let cases = || first.notes.iter().filter_map(Note::as_block);
        goes_on = match first.kind {
            Kind::If => passes(first) | any_passes(Kind::Elif) | clause(Kind::Else).is_none_or(passes),
            Kind::For | Kind::While => (clause(Kind::Else).is_none_or(passes) && !is_endless(first)) || breaks(first),
            Kind::Try => any_passes(Kind::Except) | (passes(first) & clause(Kind::Else).is_none_or(passes)),
            Kind::Match => cases().any(passes) || !cases().any(catches_all),
            Kind::With => passes(first) || header(first).iter().any(|token| token.text(text) == "suppress"),
            _ => first.is_definition() || passes(first),
        };
    }
    goes_on
}

/// Whether the block has a `break` that no loop inside it takes.
fn breaks(block: &Block) -> bool {
    block.notes.iter().any(|note| match note {
        Note::Block(inner) => !matches!(inner.kind, Kind::For | Kind::While) && breaks(inner),
        other => matches!(other, Note::Break),
    })
}

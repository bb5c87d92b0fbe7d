//! What every generator must know to keep users' names and text harmless in C++, Python and Rust.

pub mod cpp;
mod names;
pub mod python;
pub mod rust;

pub use names::{Language, Renaming};

/// Whether `character` ends a line for some tool, or is one that rustc or g++ refuses in a comment.
pub fn breaks_comment(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn doc_line(line: &str) -> String {
    if line.is_empty() { "///".to_owned() } else { ["/// ", line].concat() }
}

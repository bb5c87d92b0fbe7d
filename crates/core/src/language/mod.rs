//! What every generator must know to keep users' names and text harmless in each language.

pub mod cpp;
mod names;
pub mod python;
pub mod rust;
pub mod thrift;
pub mod typescript;

pub use names::{Language, Renaming};

/// Whether `character` ends a line for some tool, or is one that rustc or g++ refuses in a comment.
pub fn breaks_comment(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The lines of a `/** */` comment, which is how Thrift and TypeScript write documentation.
pub fn block_doc_comment(lines: &[String]) -> Vec<String> {
    let harmless = |line: &String| line.replace("*/", "*\\/");
    match lines {
        [] => Vec::new(),
        [line] => vec![format!("/** {} */", harmless(line))],
        _ => {
            let inner = lines.iter().map(|line| format!(" * {}", harmless(line)).trim_end().to_owned());
            ["/**".to_owned()].into_iter().chain(inner).chain([" */".to_owned()]).collect()
        }
    }
}

fn doc_line(line: &str) -> String {
    if line.is_empty() { "///".to_owned() } else { ["/// ", line].concat() }
}

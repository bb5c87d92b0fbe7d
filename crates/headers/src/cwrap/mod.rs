//! PyTorch's cwrap declarations: YAML between `[[` and `]]` lines.
//!
//! ```
//! use lockstep_core::Source;
//! use lockstep_headers::cwrap;
//!
//! let source = Source::new("ops.cwrap", "[[\n  name: abs\n  arguments:\n    - THTensor* self\n]]\n");
//! let declarations = cwrap::parse(&source, &cwrap::Overloads::default())?;
//! assert_eq!(declarations[0]["options"][0]["arguments"][0]["type"], "THTensor*");
//! # Ok::<(), lockstep_core::Diagnostics>(())
//! ```

mod defaults;
mod overloads;
mod scalars;

use lockstep_core::yaml::{self, Step};
use lockstep_core::{Budget, Diagnostic, Diagnostics, Result, Source, Span};
use serde_json::{Map, Value};

pub use overloads::Overloads;

use crate::codes;
use lockstep_c::limits;

/// One declaration. Its keys are open-ended, so it stays a JSON object.
pub type Declaration = Map<String, Value>;

/// What is wrong in a block, and the way to it.
struct Mistake {
    path: Vec<Step<'static>>,
    message: String,
}

impl Mistake {
    fn new(path: &[Step<'static>], message: impl Into<String>) -> Self {
        Mistake { path: path.to_vec(), message: message.into() }
    }
}

/// Values copied from cwrap declarations into their options, as bytes of JSON.
const MOST_COPIED_BYTES: usize = 16 << 20;
/// Blocks in a cwrap file.
const MOST_BLOCKS: usize = 50_000;

/// The declarations of a file, each with its defaults, and with its distinct options in order of falling length.
pub fn parse(source: &Source, overloads: &Overloads) -> Result<Vec<Declaration>> {
    yaml::check_size(source, Span::new(0, source.text().len()))?;
    let (mut declarations, mut errors) = (Vec::new(), Diagnostics::new());
    let budget = Budget::new(usize::MAX, MOST_COPIED_BYTES);
    for block in blocks(source) {
        let declaration = block.and_then(|block| {
            let built = defaults::complete(scalars::load(source, block)?, overloads, &budget);
            built.map_err(|mistake| {
                Diagnostic::error(codes::CWRAP, mistake.message).at(yaml::locate(source, block, &mistake.path))
            })
        });
        declarations.extend(errors.keep(declaration));
        if errors.len() >= limits::ERRORS || budget.is_spent() {
            break;
        }
    }
    errors.or_ok(declarations)
}

/// The text inside each block. Text outside the blocks is not read.
fn blocks(source: &Source) -> Vec<Result<Span, Diagnostic>> {
    let error = |message: &str, marker: Span| Err(Diagnostic::error(codes::CWRAP, message).at(source.at(marker)));
    let unclosed = |marker| error("this block is never closed by a `]]` line", marker);
    let (mut blocks, mut open, mut start) = (Vec::new(), None::<(Span, usize)>, 0);
    for line in source.text().split_inclusive('\n') {
        let marker = Span::new(start, start + 2);
        match line.trim_end() {
            "[[" => blocks.extend(open.replace((marker, start + line.len())).map(|(earlier, _)| unclosed(earlier))),
            "]]" => {
                blocks.push(open.take().map_or_else(
                    || error("this `]]` closes no block", marker),
                    |(_, first)| Ok(Span::new(first, start)),
                ))
            }
            _ => {}
        }
        start += line.len();
        if blocks.len() > MOST_BLOCKS {
            return vec![error(&format!("the file is past the limit of {} blocks", MOST_BLOCKS), marker)];
        }
    }
    blocks.extend(open.map(|(marker, _)| unclosed(marker)));
    blocks
}

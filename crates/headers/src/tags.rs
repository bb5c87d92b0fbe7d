//! The `// [OPTIONAL]` and its kin after a parameter in a THNN header.

use lockstep_core::{Diagnostic, Diagnostics};
use rustc_hash::FxHashMap;

use crate::codes;
use lockstep_c::lex::{Comments, Files, Pos};
use lockstep_c::unit::{Parameter, Unit};

const TAGS: [&str; 4] = ["OPTIONAL", "OUT", "BUFFER", "MODIFIED"];

/// Each parameter's tags, by the place of its last token.
#[derive(Default)]
pub(crate) struct Tags(FxHashMap<Pos, Vec<&'static str>>);

impl Tags {
    /// A tag marks the last parameter before it on its line.
    pub(crate) fn read(unit: &Unit, files: &Files, comments: &Comments, warnings: &mut Diagnostics) -> Tags {
        let signatures = unit.objects.iter().filter_map(|object| unit.signature(object.ty));
        let mut ends: Vec<Pos> = signatures.flat_map(|signature| &signature.parameters).map(|each| each.end).collect();
        ends.sort_unstable();
        let mut tags = Tags::default();
        for comment in comments.all().iter().filter(|comment| files.file_of(comment.start).own) {
            let bracketed = comment.text(files).split('[').skip(1).filter_map(|rest| rest.split_once(']'));
            let found: Vec<_> = bracketed.filter_map(|(word, _)| TAGS.into_iter().find(|tag| *tag == word)).collect();
            let Some(first) = found.first() else { continue };
            let before = ends[..ends.partition_point(|&end| end < comment.start)].last();
            match before.filter(|&&end| files.line(end) == files.line(comment.start)) {
                Some(&end) => tags.0.entry(end).or_default().extend(found),
                None => warnings.push(
                    Diagnostic::warning(codes::THNN_STRAY_TAG, format!("`[{first}]` marks no parameter"))
                        .at(files.locate(comment.start))
                        .help("put it after the parameter, on the same line"),
                ),
            }
        }
        tags
    }

    pub(crate) fn of(&self, parameter: &Parameter) -> &[&'static str] {
        self.0.get(&parameter.end).map_or(&[], Vec::as_slice)
    }
}

//! The constraints of annotated-types, which pydantic and others read.

use super::{COMMON_CONSTRAINTS, Library, Marks};
use crate::stage::applied::Applied;
use crate::stage::reader::Reader;

const PACKAGE: &str = "annotated_types";

pub(super) struct AnnotatedTypes;

impl Library for AnnotatedTypes {
    fn packages(&self) -> &'static [&'static str] {
        &[PACKAGE]
    }

    fn mark(&self, reader: &Reader<'_>, item: &Applied, marks: &mut Marks) {
        let positional: &[&str] = match item.name.parts() {
            (PACKAGE, "Gt") => &["gt"],
            (PACKAGE, "Ge") => &["ge"],
            (PACKAGE, "Lt") => &["lt"],
            (PACKAGE, "Le") => &["le"],
            (PACKAGE, "MultipleOf") => &["multiple_of"],
            (PACKAGE, "MinLen") => &["min_length"],
            (PACKAGE, "MaxLen") => &["max_length"],
            (PACKAGE, "Len") => &["min_length", "max_length"],
            (PACKAGE, "Interval" | "Doc" | "DocInfo" | "doc" | "Unit") => &[],
            (PACKAGE, other) => return marks.code.push(reader.code(other, &item.whole, false)),
            _ => return,
        };
        positional.iter().zip(item.arguments()).for_each(|(name, value)| marks.constrain(reader, name, Some(&value)));
        marks.constrain_by_keywords(reader, item, &COMMON_CONSTRAINTS);
    }
}

//! The constraints of annotated-types, which pydantic and others read.

use lockstep_model::Effect;

use super::Library;
use super::marks::{COMMON_CONSTRAINTS, Marks};
use crate::read::applied::Applied;
use crate::read::reader::Reader;
use crate::read::unknown::OptionTable;

const PACKAGE: &str = "annotated_types";
const OPTIONS: OptionTable = OptionTable { handled: &COMMON_CONSTRAINTS, ..OptionTable::EMPTY };

pub(super) struct AnnotatedTypes;

impl Library for AnnotatedTypes {
    fn packages(&self) -> &'static [&'static str] {
        &[PACKAGE]
    }

    fn mark(&self, reader: &Reader<'_>, item: &Applied, marks: &mut Marks) -> bool {
        let positional: &[&str] = match item.name.parts() {
            (PACKAGE, "Gt") => &["gt"],
            (PACKAGE, "Ge") => &["ge"],
            (PACKAGE, "Lt") => &["lt"],
            (PACKAGE, "Le") => &["le"],
            (PACKAGE, "MultipleOf") => &["multiple_of"],
            (PACKAGE, "MinLen") => &["min_length"],
            (PACKAGE, "MaxLen") => &["max_length"],
            (PACKAGE, "Len") => &["min_length", "max_length"],
            (PACKAGE, "Interval") => &[],
            (PACKAGE, "Doc" | "DocInfo" | "doc" | "Unit") => return true,
            (PACKAGE, other) => {
                marks.code.push(reader.code("check", other, Effect::Checks, &item.whole));
                return true;
            }
            _ => return false,
        };
        for (name, value) in positional.iter().zip(item.arguments()) {
            marks.constrain(reader, name, Some(&value));
        }
        marks.constrain_by_keywords(reader, item, &COMMON_CONSTRAINTS);
        marks.code.extend(reader.unknown_options(&item.options, &OPTIONS));
        true
    }
}

//! The types that the output defines for its own use.

use lockstep_templates::headers::bindgen as text;

use super::Writer;
use super::file::Rank;
use super::rules::since;
use crate::NameKind;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    BitFields,
    /// Bytes with this alignment.
    Bytes(u64),
    Complex,
    Float16,
    IncompleteArray,
    Unaligned,
    UnionField,
}

impl Helper {
    fn name(self) -> String {
        match self {
            Helper::BitFields => "__BindgenBitfieldUnit".to_owned(),
            Helper::Bytes(1) => "__BindgenOpaqueArray".to_owned(),
            Helper::Bytes(align) => format!("__BindgenOpaqueArray{align}"),
            Helper::Complex => "__BindgenComplex".to_owned(),
            Helper::Float16 => "__BindgenFloat16".to_owned(),
            Helper::IncompleteArray => "__IncompleteArrayField".to_owned(),
            Helper::Unaligned => "__BindgenUnaligned".to_owned(),
            Helper::UnionField => "__BindgenUnionField".to_owned(),
        }
    }

    fn text(self) -> String {
        match self {
            Helper::BitFields => text::BIT_FIELDS.to_owned(),
            Helper::Bytes(1) => text::BYTES.replace("$align", ""),
            Helper::Bytes(align) => text::BYTES.replace("$align", &format!(", align({align})")),
            Helper::Complex => text::COMPLEX.to_owned(),
            Helper::Float16 => text::FLOAT16.to_owned(),
            Helper::IncompleteArray => text::INCOMPLETE_ARRAY.to_owned(),
            Helper::Unaligned => text::UNALIGNED.to_owned(),
            Helper::UnionField => text::UNION_FIELD.to_owned(),
        }
    }
}

impl Writer<'_> {
    /// The name of a helper, which is from now on in the output.
    pub(super) fn helper(&self, helper: Helper) -> String {
        self.helpers.borrow_mut().insert(helper);
        helper.name()
    }

    /// A crate with several sets of bindings blocks `__BindgenBitfieldUnit` in all but one.
    pub(super) fn write_helpers(&mut self) {
        let constant = if self.style.rust_minor >= since::CORE_C_TYPES { "const " } else { "" };
        for helper in self.helpers.take().into_iter().rev() {
            let name = helper.name();
            if helper != Helper::BitFields || !self.header.parsed.filter.blocks_kind(None, NameKind::Type, &name) {
                let text = helper.text().replace("$name", &name).replace("$std", self.rules.std);
                self.file.push_first(Rank::Struct, text.replace("$const ", constant));
            }
        }
    }
}

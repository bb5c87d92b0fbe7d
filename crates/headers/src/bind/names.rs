//! Names that are legal and distinct in the target language.

use std::borrow::Cow;

use lockstep_core::language;
use rustc_hash::FxHashSet;

use super::{Language, Name, Plan, standard_integer};
use crate::select::{Selection, Use};
use lockstep_c::unit::{Item, RecordId, Shape, TypedefId};

/// What a ctypes module defines for itself.
#[rustfmt::skip]
const PYTHON_GLOBALS: &[&str] = &[
    "ctypes", "load", "annotations", "_builtins", "_typing", "_check",  "_Bits", "_unaligned",
    "_complex_float", "_complex_double", "_FUNCTIONS", "_VARIABLES", "_Library", "__all__", "__annotations__",
    "__builtins__", "__dir__", "__doc__", "__file__", "__getattr__", "__loader__", "__name__", "__package__",
    "__path__", "__spec__",
];
/// What a ctypes record has for itself.
#[rustfmt::skip]
const PYTHON_MEMBERS: &[&str] = &[
    "_align_", "_anonymous_", "_fields_", "_layout_", "_pack_", "_swappedbytes_", "from_param", "__class__", "__dict__",
    "__init__",
];
/// The modules and types that Rust bindings name.
const RUST_TYPES: &[&str] = &[
    "core", "support", "bool", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64",
    "u128", "usize",
];

/// The names that are taken in one scope.
pub(super) struct Namespace<'a> {
    language: Language,
    taken: FxHashSet<Name<'a>>,
}

impl<'a> Namespace<'a> {
    fn new(language: Language, reserved: &[&'static str]) -> Self {
        Namespace { language, taken: reserved.iter().copied().map(Cow::Borrowed).collect() }
    }

    pub(super) fn of_values(language: Language) -> Self {
        Namespace::new(language, if language == Language::Rust { &[] } else { PYTHON_GLOBALS })
    }

    fn of_rust_types() -> Self {
        Namespace::new(Language::Rust, RUST_TYPES)
    }

    pub(super) fn of_members(language: Language) -> Self {
        Namespace::new(language, if language == Language::Rust { &[] } else { PYTHON_MEMBERS })
    }

    #[cfg(feature = "full")]
    pub(super) fn has(&self, name: &str) -> bool {
        self.taken.contains(&legal(name.into(), self.language))
    }

    /// `wanted`, with `_` after it if it is a keyword or is taken.
    pub(super) fn claim(&mut self, wanted: impl Into<Name<'a>>) -> Name<'a> {
        let mut name = legal(wanted.into(), self.language);
        // The helpers of a ctypes module have names that start so, and none ends in `_`.
        if self.language == Language::Ctypes && name.starts_with("_py_") {
            name.to_mut().push('_');
        }
        while !self.taken.insert(name.clone()) {
            name.to_mut().push('_');
        }
        name
    }
}

pub(super) fn legal(name: Name<'_>, language: Language) -> Name<'_> {
    match language {
        Language::Rust => language::Language::Rust.legal(name),
        Language::Ctypes => language::Language::Python.legal(name),
    }
}

/// Rust allows only ASCII names in an `extern` block.
pub(super) fn ascii(name: &str) -> Name<'_> {
    if name.is_ascii() { name.into() } else { name.replace(|c: char| !c.is_ascii(), "_").into() }
}

impl<'a> Plan<'a> {
    /// Typedefs choose first, since C code uses their names bare. A tag whose name is taken gets its keyword before it.
    pub(super) fn name_types(&mut self, selection: &Selection<'_>) {
        let (header, unit) = (self.header, self.unit);
        let mut types = Namespace::of_rust_types();
        if self.language == Language::Ctypes {
            std::mem::swap(&mut types, &mut self.values);
        }
        for (id, typedef) in unit.typedefs.iter().enumerate() {
            let is_standard = standard_integer(header, id).is_some();
            let is_declared = selection.typedefs[id] != Use::Unused && self.name_typedef(id, &mut types);
            self.stand_ins.push(match unit.shape(typedef.target) {
                _ if is_declared || is_standard => typedef.ty,
                Shape::Typedef(next) => self.stand_ins[next],
                _ => typedef.target,
            });
        }
        let supplied = |id: &usize| self.typedef_names[*id].is_some() && self.is_supplied(Item::Typedef(*id));
        let supplied: FxHashSet<_> =
            (0..unit.typedefs.len()).filter(supplied).map(|id| unit.typedefs[id].name).collect();
        let tagged = |types: &mut Namespace<'a>, keyword: &str, tag| match header.text(tag) {
            name if supplied.contains(&tag) => legal(name.into(), Language::Rust),
            tag if types.taken.contains(tag) => types.claim(format!("{keyword}_{tag}")),
            tag => types.claim(tag),
        };
        for (id, found) in unit.enums.iter().enumerate() {
            let is_declared = selection.enums[id] != Use::Unused
                && self.obstacle(found.ty).is_none()
                && (!header.blocks(Item::Enum(id)) || self.is_supplied(Item::Enum(id)));
            if is_declared && self.enum_names[id].is_none() {
                self.enum_names[id] = found.tag.map(|tag| tagged(&mut types, "enum", tag));
            }
        }
        let used = || (0..unit.records.len()).filter(|&id| selection.records[id] != Use::Unused);
        for id in used() {
            let record = &unit.records[id];
            if self.record_names[id].is_none() {
                self.record_names[id] =
                    record.tag.map(|tag| tagged(&mut types, if record.is_union { "union" } else { "struct" }, tag));
            }
        }
        let mut anonymous_members = vec![0; unit.records.len()];
        for id in used() {
            if self.record_names[id].is_none() {
                self.record_names[id] = Some(types.claim(self.invent_name(id, &mut anonymous_members)));
            }
        }
        if self.language == Language::Ctypes {
            self.values = types;
        }
    }

    /// Whether the typedef is declared. One that only repeats a tag, or stands for a missing one, names the type itself.
    fn name_typedef(&mut self, id: TypedefId, types: &mut Namespace<'a>) -> bool {
        let (unit, typedef) = (self.unit, &self.unit.typedefs[id]);
        let is_compilers_number =
            typedef.site.is_none() && !matches!(unit.shape(typedef.target), Shape::Array(..) | Shape::Record(_));
        let is_supplied = self.is_supplied(Item::Typedef(id));
        if is_compilers_number || (self.header.blocks(Item::Typedef(id)) && !is_supplied) {
            return false;
        }
        let misaligned =
            typedef.align.zip(self.alignment(typedef.target)).is_some_and(|(asked, natural)| asked != natural);
        if let Some(obstacle) =
            self.obstacle(typedef.target).or(misaligned.then_some("alias with an alignment of its own"))
        {
            if let Some(site) = typedef.site {
                self.cannot_express(typedef.name, site, obstacle);
            }
            return false;
        }
        if let (Shape::Pointer(target), Some(site)) = (unit.shape(typedef.target), typedef.site)
            && let Some(obstacle) = unit.signature(target).and(self.obstacle(target))
        {
            let what = format!("the signature of `{}`", self.header.text(typedef.name));
            self.leave_out(&what, site, &self.lacks(obstacle));
        }
        let name = Some(types.claim(self.header.text(typedef.name)));
        let is_own_name = |tag: Option<_>, first| tag.map_or(first == Some(id), |tag| tag == typedef.name);
        match unit.shape(typedef.target) {
            _ if is_supplied => self.typedef_names[id] = name,
            Shape::Record(record) if is_own_name(unit.records[record].tag, unit.records[record].typedef) => {
                self.record_names[record] = name
            }
            Shape::Enum(found) if is_own_name(unit.enums[found].tag, unit.enums[found].typedef) => {
                self.enum_names[found] = name
            }
            _ => self.typedef_names[id] = name,
        }
        self.typedef_names[id].is_some()
    }

    /// `parent_member`, or `parent_anon1`, which stay the same when other records change.
    fn invent_name(&self, id: RecordId, anonymous_members: &mut [usize]) -> String {
        let (parent, first) = self.unit.records[id].first_use;
        match (parent.and_then(|parent| Some((parent, self.record_names[parent].as_deref()?))), first) {
            (Some((_, outer)), Some(member)) => format!("{outer}_{}", self.header.text(member)),
            (Some((parent, outer)), None) => {
                anonymous_members[parent] += 1;
                format!("{outer}_anon{}", anonymous_members[parent])
            }
            (None, Some(first)) => format!("{}_record", self.header.text(first)),
            (None, None) => format!("anon{id}"),
        }
    }
}

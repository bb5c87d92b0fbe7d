//! What Rust and ctypes bindings share: which declarations they hold, under which names, and what must be left out.

mod bindgen;
#[cfg(feature = "full")]
mod ctypes;
mod left_out;
mod names;
mod records;
#[cfg(feature = "full")]
mod rust;
mod rust_words;

use std::borrow::Cow;
use std::collections::BTreeSet;

use lockstep_core::language::breaks_comment;
use lockstep_core::{Diagnostic, Diagnostics, Result};

pub(crate) use self::bindgen::generate as generate_styled;
use self::left_out::LeftOut;
use self::names::Namespace;
use self::records::Arrangement;
use crate::select::{Selection, Use};
use crate::{Dialect, Header};
use lockstep_c::lex::{Pos, Symbol};
use lockstep_c::unit::{
    Constant, Data, Doubt, Integer, Item, Length, Object, Real, RecordId, Shape, Signature, Site, Type, TypedefId, Unit,
};

/// Generated source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bindings {
    /// The file's text.
    pub text: String,
    /// One for each declaration that the language cannot express, and that is left out.
    pub warnings: Diagnostics,
    /// C functions through which the bindings reach `static` ones. Compile them after including the header.
    pub wrappers: String,
    /// What each of those is about, and why.
    left_out: Vec<LeftOut>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Rust,
    Ctypes,
}

/// What a language has no counterpart of.
type Obstacle = &'static str;
type Name<'a> = Cow<'a, str>;

struct Plan<'a> {
    header: &'a Header,
    unit: &'a Unit,
    language: Language,
    /// For each record that is used, complete, and within the language's reach.
    arrangements: Vec<Option<Arrangement<'a>>>,
    /// A type without a name is not declared, and is spelled by what it stands for.
    record_names: Vec<Option<Name<'a>>>,
    enum_names: Vec<Option<Name<'a>>>,
    typedef_names: Vec<Option<Name<'a>>>,
    /// What a typedef's uses are spelled as: itself, or the nearest type behind it that has a spelling.
    stand_ins: Vec<Type>,
    constants: Vec<(Name<'a>, &'a Constant)>,
    objects: Vec<(Name<'a>, &'a Object)>,
    /// The names of constants, functions and variables. In Python, those of types too.
    values: Namespace<'a>,
    left_out: Vec<(Pos, LeftOut)>,
}

#[cfg(feature = "full")]
pub(crate) fn generate(header: &Header, language: Language) -> Result<Bindings> {
    if language == Language::Rust {
        return generate_portable(std::slice::from_ref(header));
    }
    let mut plan = Plan::new(refuse_thnn(header)?, language);
    let aliases = ctypes::Aliases::claim(&mut plan);
    Ok(Bindings::new(ctypes::render(&plan, &aliases)?, plan.take_left_out()))
}

/// Rust for each platform that the header has been read for.
#[cfg(feature = "full")]
pub(crate) fn generate_portable(headers: &[Header]) -> Result<Bindings> {
    let triples: BTreeSet<&str> = headers.iter().map(|header| header.parsed.unit.target.triple).collect();
    if headers.is_empty() || triples.len() < headers.len() {
        return Err(Diagnostic::error(
            lockstep_c::codes::C_OPTION,
            "bindings need at least one platform, and each only once",
        )
        .into());
    }
    if headers.iter().any(|header| header.style.is_some()) {
        let error = Diagnostic::error(lockstep_c::codes::C_OPTION, "bindgen's style is for one platform at a time");
        return Err(error.help("make a file for each platform, or use the default style").into());
    }
    let (mut modules, mut left_out) = (Vec::new(), Vec::new());
    for header in headers {
        let mut plan = Plan::new(refuse_thnn(header)?, Language::Rust);
        modules.push(rust::Module::of(&mut plan));
        left_out.extend(plan.take_left_out());
    }
    let is_portable = match (headers, &modules[..]) {
        ([header], [module]) => header
            .is_same_everywhere(|other| rust::Module::of(&mut Plan::new(other, Language::Rust)).is_same_as(module)),
        _ => false,
    };
    Ok(Bindings::new(rust::render(&headers[0].file_name, &modules, is_portable)?, left_out))
}

fn refuse_thnn(header: &Header) -> Result<&Header, Diagnostic> {
    if header.dialect == Dialect::Thnn {
        let message = "a THNN header has no bindings, since its types and symbols are not known";
        return Err(Diagnostic::error(lockstep_c::codes::C_OPTION, message).help("use `-t json` or `--template`"));
    }
    Ok(header)
}

/// The names in Rust and in ctypes of a typedef from `<stdint.h>` or the like, if it means what its name says.
pub(crate) fn standard_integer(header: &Header, id: TypedefId) -> Option<(&'static str, &'static str)> {
    let (typedef, pointer) = (&header.parsed.unit.typedefs[id], header.parsed.unit.target.pointer);
    let (rust, ctypes, size) = match header.text(typedef.name) {
        "int8_t" => ("i8", "c_int8", 1),
        "uint8_t" => ("u8", "c_uint8", 1),
        "int16_t" => ("i16", "c_int16", 2),
        "uint16_t" => ("u16", "c_uint16", 2),
        "int32_t" => ("i32", "c_int32", 4),
        "uint32_t" => ("u32", "c_uint32", 4),
        "int64_t" => ("i64", "c_int64", 8),
        "uint64_t" => ("u64", "c_uint64", 8),
        "ssize_t" | "ptrdiff_t" | "intptr_t" => ("isize", "c_ssize_t", pointer),
        "size_t" | "uintptr_t" => ("usize", "c_size_t", pointer),
        _ => return None,
    };
    let integer = header.parsed.unit.integer(typedef.target).filter(|&integer| integer != Integer::Bool)?;
    (header.parsed.unit.integer_size(integer) == size && header.parsed.unit.is_signed(integer) == rust.starts_with('i'))
        .then_some((rust, ctypes))
}

impl<'a> Plan<'a> {
    /// One that has nothing in it yet.
    fn empty(header: &'a Header, language: Language) -> Self {
        let unit = &header.parsed.unit;
        Plan {
            header,
            unit,
            language,
            arrangements: unit.records.iter().map(|_| None).collect(),
            record_names: vec![None; unit.records.len()],
            enum_names: vec![None; unit.enums.len()],
            typedef_names: vec![None; unit.typedefs.len()],
            stand_ins: Vec::with_capacity(unit.typedefs.len()),
            constants: Vec::new(),
            objects: Vec::new(),
            values: Namespace::of_values(language),
            left_out: Vec::new(),
        }
    }

    fn new(header: &'a Header, language: Language) -> Self {
        let (mut plan, whole) = (Plan::empty(header, language), Selection::of(header, true));
        let narrow = plan.has_supplied().then(|| Selection::without_supplied(header));
        let selection = narrow.as_ref().unwrap_or(&whole);
        // A type that the user supplies still decides how its holder is laid out and passed.
        for &item in &header.parsed.unit.items {
            if let Item::Record(id) = item
                && whole.records[id] != Use::Unused
            {
                let warned = plan.left_out.len();
                plan.arrangements[id] = plan.arrange(id);
                if selection.records[id] == Use::Unused || plan.is_supplied(item) {
                    plan.left_out.truncate(warned);
                }
            }
        }
        for constant in &selection.constants {
            plan.add_constant(constant);
        }
        plan.add_objects(&selection.objects);
        plan.name_types(selection);
        plan
    }

    fn has_supplied(&self) -> bool {
        self.language == Language::Rust && self.header.parsed.filter.has_block_list()
    }

    /// Whether a type is named and not defined.
    fn is_supplied(&self, item: Item) -> bool {
        self.has_supplied() && self.header.leaves_to_user(item)
    }

    fn names_supplied_type(&self) -> bool {
        let any = |names: &[Option<Name<'_>>], item: fn(usize) -> Item| {
            names.iter().enumerate().any(|(id, name)| name.is_some() && self.is_supplied(item(id)))
        };
        any(&self.record_names, Item::Record)
            || any(&self.enum_names, Item::Enum)
            || any(&self.typedef_names, Item::Typedef)
    }

    fn add_constant(&mut self, constant: &'a Constant) {
        let obstacle = match (constant.value.data, self.unit.resolved(constant.value.ty)) {
            (Data::Real(_), Shape::Real(real)) if matches!(self.unit.plain_real(real), Real::Float | Real::Double) => {
                None
            }
            (Data::Real(_), _) => Some("constant that is neither a `float` nor a `double`"),
            _ => None,
        };
        match obstacle {
            Some(obstacle) => self.cannot_express(constant.name, constant.site, obstacle),
            None => self.constants.push((self.values.claim(self.header.text(constant.name)), constant)),
        }
    }

    fn add_objects(&mut self, objects: &[&'a Object]) {
        // In Python they are attributes of the loaded library.
        let mut attributes = Namespace::of_members(self.language);
        for &object in objects {
            let (linkage, name) = (&self.unit.linkages[object.linkage], self.header.text(object.name));
            let obstacle = match self.unit.signature(linkage.ty) {
                Some(signature) => self.call_obstacle(signature),
                None => self.obstacle(linkage.ty),
            };
            match (linkage.unlinkable, obstacle, self.language) {
                (Some(reason), ..) => self.leave_out(&format!("`{name}`"), object.site, reason.reason()),
                (None, Some(obstacle), _) => self.cannot_express(object.name, object.site, obstacle),
                (None, None, Language::Rust) => self.objects.push((self.values.claim(names::ascii(name)), object)),
                (None, None, Language::Ctypes) => self.objects.push((attributes.claim(name), object)),
            }
        }
    }

    fn leave_out(&mut self, what: &str, site: Site, reason: &str) {
        let (what, reason, location) = (what.to_owned(), reason.to_owned(), self.header.parsed.files.locate(site.pos));
        self.left_out.push((site.pos, LeftOut { what, reason, location }));
    }

    /// What has been left out so far, in the header's order.
    fn take_left_out(&mut self) -> impl Iterator<Item = LeftOut> + use<> {
        for skipped in self.header.parsed.wanted_skipped() {
            let site = Site::new(skipped.pos, (skipped.pos, skipped.pos));
            self.leave_out(&format!("`{}`", self.header.text(skipped.name)), site, &skipped.reason);
        }
        self.left_out.sort_by_key(|&(pos, _)| pos);
        std::mem::take(&mut self.left_out).into_iter().map(|(_, each)| each)
    }

    fn cannot_express(&mut self, name: Symbol, site: Site, obstacle: Obstacle) {
        self.leave_out(&format!("`{}`", self.header.text(name)), site, &self.lacks(obstacle));
    }

    fn lacks(&self, obstacle: Obstacle) -> String {
        format!("{} has no {obstacle}", if self.language == Language::Rust { "Rust" } else { "ctypes" })
    }

    /// Why the language cannot spell a type. Any pointer can be spelled, if only as a pointer to `void`.
    fn obstacle(&self, mut ty: Type) -> Option<Obstacle> {
        let is_rust = self.language == Language::Rust;
        // Such a record itself is opaque.
        let is_opaque = matches!(self.unit.resolved(ty), Shape::Record(id) if self.unit.records[id].doubt.is_some());
        if !is_opaque && let Some(doubt) = self.unit.doubt(ty) {
            return Some(sure_layout(doubt));
        }
        while let Shape::Array(element, Length::Fixed(_) | Length::Absent) = self.unit.resolved(ty) {
            ty = element;
        }
        match self.unit.resolved(ty) {
            Shape::Integer(Integer::Int128 | Integer::UnsignedInt128) if !is_rust => Some("`__int128`"),
            Shape::Real(real) if is_rust && self.unit.plain_real(real) == Real::LongDouble => Some("`long double`"),
            Shape::BitInt { .. } => Some("`_BitInt`"),
            Shape::SizedPointer(..) => Some("pointer of another size"),
            Shape::Real(Real::Half) => Some("16-bit float"),
            Shape::Real(Real::Quad) => Some("128-bit float"),
            Shape::Complex(part) if matches!(self.unit.resolved(part), Shape::Real(Real::Float | Real::Double)) => None,
            Shape::Complex(_) => Some("such `_Complex` type"),
            Shape::Vector(..) => Some("vector type with C's calling convention"),
            Shape::Atomic(inner) if matches!(self.unit.resolved(inner), Shape::Record(_) | Shape::Complex(_)) => {
                Some("`_Atomic` record")
            }
            Shape::Array(..) => Some("array of variable length"),
            Shape::Atomic(inner) => self.obstacle(inner),
            Shape::Function(index) if self.unit.signatures[index].variadic && !is_rust => Some("variadic callback"),
            Shape::Function(index) => self.call_obstacle(&self.unit.signatures[index]),
            Shape::Enum(id) => self.unit.enums[id]
                .underlying
                .map_or(Some("enum without a definition"), |integer| self.obstacle(integer.into())),
            _ => None,
        }
    }

    /// Why the language cannot call a function as C would.
    fn call_obstacle(&self, signature: &Signature) -> Option<Obstacle> {
        if signature.convention.is_some_and(|it| it.rust_abi.is_none() || self.language != Language::Rust) {
            return Some("such calling convention here");
        }
        let mut types =
            signature.parameters.iter().map(|parameter| self.passed_type(parameter.ty)).chain([signature.returns]);
        let obstacle = types.find_map(|ty| self.passing_obstacle(signature, ty));
        #[cfg(feature = "full")]
        let obstacle = obstacle.or_else(|| ctypes::passing_obstacle(self, signature));
        obstacle
    }

    /// Why the language cannot pass a value to such a function, or take one from it.
    fn passing_obstacle(&self, signature: &Signature, ty: Type) -> Option<Obstacle> {
        // What is known of how the target passes records holds for its own convention alone.
        let is_sure =
            |record: &Arrangement<'_>| if signature.convention.is_some() { record.is_regular } else { record.passable };
        match self.unit.resolved(ty) {
            Shape::Record(id) if self.arrangements[id].as_ref().is_some_and(is_sure) => None,
            Shape::Record(_) => Some("sure way to pass one of its records by value"),
            Shape::Complex(_) if !self.unit.target.complex_is_record => Some("sure way to pass a `_Complex` by value"),
            _ => self.obstacle(ty),
        }
    }

    /// A transparent union is passed as its first member.
    fn passed_type(&self, ty: Type) -> Type {
        match self.unit.resolved(ty) {
            Shape::Record(id) if self.unit.records[id].transparent && self.arrangements[id].is_some() => {
                self.unit.records[id].fields.first().map_or(ty, |first| first.ty)
            }
            _ => ty,
        }
    }

    /// The shape by which a type is spelled: past the typedefs that are not declared.
    fn shape(&self, ty: Type) -> Shape {
        match self.unit.shape(ty) {
            Shape::Typedef(id) => self.unit.shape(self.stand_ins[id]),
            shape => shape,
        }
    }

    fn record_name(&self, id: RecordId) -> &str {
        self.record_names[id].as_deref().expect("every record that is used has a name")
    }

    /// The signature of a function, with the parameter names of the declaration that was asked for.
    fn signature(&self, object: &Object) -> Option<&'a Signature> {
        let prototype = self.unit.signature(object.ty).filter(|signature| signature.prototyped);
        prototype.or(self.unit.signature(self.unit.linkages[object.linkage].ty))
    }

    /// The lines of a doc comment, with nothing in them that a compiler refuses in a comment.
    fn doc(&self, site: impl Into<Option<Site>>) -> Vec<String> {
        let doc = site.into().and_then(|site| self.header.parsed.doc(site)).unwrap_or_default();
        // Counting, unlike `any`, takes many bytes at a step.
        let is_plain = doc.bytes().filter(|byte| !matches!(byte, b' '..=b'~' | b'\n')).count() == 0;
        doc.lines().map(|line| if is_plain { line.to_owned() } else { line.replace(breaks_comment, " ") }).collect()
    }

    /// The names of the macros that are not constants.
    fn unbound_macros(&self) -> Vec<&'a str> {
        self.header.parsed.other_macros.iter().map(|definition| self.header.text(definition.name)).collect()
    }
}

fn sure_layout(doubt: Doubt) -> Obstacle {
    match doubt {
        Doubt::UnknownAttribute => "sure layout for an attribute that is not known",
        Doubt::UnknownPragma => "sure layout under a pragma that is not known",
        Doubt::CompilersDiffer => "sure layout for members that GCC and clang place differently here",
    }
}

/// Names as lines of a comment.
fn in_lines(names: Vec<&str>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut().filter(|line| line.len() + name.len() < 100) {
            Some(line) => line.extend([" ", name]),
            None => lines.push(name.to_owned()),
        }
    }
    lines
}

/// A literal of bytes, which Rust and Python write alike.
fn bytes_literal(bytes: &[u8]) -> String {
    format!("b\"{}\"", bytes.escape_ascii())
}

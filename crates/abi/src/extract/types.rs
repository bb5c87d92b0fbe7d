//! The unit's types as trees, and the typedefs, records and enums that they name.

use lockstep_c::lex::Pos;
use lockstep_core::Location;

use super::private_fields::section_between;
use super::{Extractor, id};
use crate::interface::{Enum, Field, Record, Typedef};
use crate::types::{Kind, Label, Signature, Type, bare, untagged_key};
use lockstep_c::unit::{self, CONST, EnumId, Integer, Item, Length, RecordId, Shape, TypedefId, VOLATILE};

/// A system's typedef that has more parts than this, once written out, is known by its name alone.
const MOST_SYSTEM_PARTS: usize = 64;

/// What becomes of the typedef names in a type.
#[derive(Clone, Copy)]
enum Typedefs {
    Kept,
    /// Those within a system's typedef are the C library's own business, and change with its releases.
    WrittenOut,
}

impl<'a> Extractor<'a> {
    pub(super) fn convert(&mut self, ty: unit::Type) -> Type {
        self.tree(ty, Typedefs::Kept)
    }

    fn tree(&mut self, ty: unit::Type, typedefs: Typedefs) -> Type {
        let ty = if matches!(typedefs, Typedefs::WrittenOut) { self.unit.resolve(ty) } else { ty };
        let qualifiers = ty.qualifiers & (CONST | VOLATILE);
        let shape = self.unit.shape(ty);
        let mut boxed = |inner| Box::new(self.tree(inner, typedefs));
        let kind = match shape {
            Shape::Void => Kind::Void,
            Shape::Integer(integer) => Kind::Integer(integer),
            Shape::Real(real) => Kind::Real(real),
            Shape::BitInt { bits, signed } => {
                let sign = if signed { Integer::Int } else { Integer::UnsignedInt };
                Kind::Wrapped(format!("_BitInt{bits}"), boxed(sign.into()))
            }
            Shape::Complex(part) => Kind::Wrapped("_Complex".to_owned(), boxed(part)),
            Shape::Atomic(inner) => Kind::Wrapped("_Atomic".to_owned(), boxed(inner)),
            Shape::Vector(element, size) => Kind::Wrapped(format!("__vector{size}"), boxed(element)),
            Shape::Block(function) => Kind::Wrapped("__block".to_owned(), boxed(function)),
            Shape::SizedPointer(target, size) => {
                Kind::Wrapped(format!("__ptr{}", size * 8), Box::new(Kind::Pointer(boxed(target)).into()))
            }
            Shape::Pointer(target) => Kind::Pointer(boxed(target)),
            Shape::Array(element, length) => {
                let length = if let Length::Fixed(length) = length { Some(length) } else { None };
                return Kind::Array(boxed(element.with(qualifiers)), length).into();
            }
            Shape::Function(index) => {
                return Kind::Function(self.signature(&self.unit.signatures[index], typedefs).into()).into();
            }
            Shape::Record(id) => Kind::Tag(self.reach(Item::Record(id))),
            Shape::Enum(id) => self.enum_kind(id),
            Shape::Typedef(id) => match self.unit.resolved(ty) {
                // A compiler's own name for a number, which is a keyword elsewhere.
                Shape::Real(real) if self.text(self.unit.typedefs[id].name) == real.spelling() => Kind::Real(real),
                _ => Kind::Typedef(self.reach(Item::Typedef(id))),
            },
            Shape::Unknown(index) => Kind::Typedef(String::from_utf8_lossy(&self.unit.strings[index]).into_owned()),
        };
        Type { qualifiers, kind }
    }

    /// No caller can name an enum that has neither a tag nor a typedef, so it counts as its integer type.
    fn enum_kind(&mut self, id: EnumId) -> Kind {
        let declared = &self.unit.enums[id];
        if declared.tag.is_some() || declared.typedef.is_some() {
            return Kind::Tag(self.reach(Item::Enum(id)));
        }
        self.seen.insert(super::id(Item::Enum(id)));
        Kind::Integer(declared.underlying.unwrap_or(Integer::Int))
    }

    fn signature(&mut self, signature: &unit::Signature, typedefs: Typedefs) -> Signature {
        let count = signature.parameters.len();
        let (mut parameters, mut labels) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for parameter in &signature.parameters {
            // `jmp_buf` would decay to a pointer to something that only the C library should name.
            let is_opaque = matches!(self.unit.shape(parameter.declared), Shape::Typedef(id) if self.is_opaque(id));
            parameters
                .push(self.tree(if is_opaque { parameter.declared } else { parameter.ty }.unqualified(), typedefs));
            let length = match self.unit.resolved(parameter.declared) {
                Shape::Array(_, Length::Fixed(length)) if !is_opaque => Some(length),
                _ => None,
            };
            labels.push(Label { name: None, length });
        }
        let kind = |parameter: &unit::Parameter| std::mem::discriminant(&self.unit.resolved(parameter.ty));
        let mut first_of_its_kind = Vec::<usize>::new();
        for (index, parameter) in signature.parameters.iter().enumerate() {
            match first_of_its_kind.iter().find(|&&first| kind(&signature.parameters[first]) == kind(parameter)) {
                None => first_of_its_kind.push(index),
                Some(&first) if matches!(typedefs, Typedefs::Kept) => {
                    for alike in [first, index] {
                        let name = || Some(self.text(signature.parameters[alike].name?).to_owned());
                        labels[alike].name = labels[alike].name.take().or_else(name);
                    }
                }
                Some(_) => {}
            }
        }
        Signature {
            labels,
            returns: self.tree(signature.returns.unqualified(), typedefs),
            parameters,
            variadic: signature.variadic,
            convention: signature.convention.map(|convention| convention.attribute.to_owned()),
        }
    }

    /// Whether a typedef is the system's, and is more than numbers and pointers.
    fn is_opaque(&self, id: TypedefId) -> bool {
        let typedef = &self.unit.typedefs[id];
        if !self.is_system(typedef.site.map(|site| site.pos)) || self.unit.integer(typedef.ty).is_some() {
            return false;
        }
        let mut pending = vec![typedef.target];
        for _ in 0..MOST_SYSTEM_PARTS {
            match pending.pop().map(|ty| self.unit.resolved(ty)) {
                None => return false,
                Some(Shape::Record(_) | Shape::Enum(_)) => break,
                Some(shape) => pending.extend(self.unit.children(shape)),
            }
        }
        true
    }

    /// Has `item` added in time, and gives its key.
    pub(super) fn reach(&mut self, item: Item) -> String {
        if self.seen.insert(id(item)) {
            self.pending.push(item);
        }
        self.key(item)
    }

    pub(super) fn key(&self, item: Item) -> String {
        let (keyword, tag, typedef) = match item {
            Item::Typedef(id) => return self.text(self.unit.typedefs[id].name).to_owned(),
            Item::Enum(id) => ("enum", self.unit.enums[id].tag, self.unit.enums[id].typedef),
            Item::Record(id) => {
                let record = &self.unit.records[id];
                (if record.is_union { "union" } else { "struct" }, record.tag, record.typedef)
            }
        };
        match (tag, typedef, item) {
            (Some(tag), ..) => [keyword, " ", self.text(tag)].concat(),
            (None, Some(typedef), _) => untagged_key(keyword, self.text(self.unit.typedefs[typedef].name)),
            (None, None, Item::Record(id)) => untagged_key(keyword, &self.description(id)),
            (None, None, _) => untagged_key(keyword, ""),
        }
    }

    /// What to call a record that has no name: the field that it is the type of, or else what it declares.
    fn description(&self, id: RecordId) -> String {
        let (parent, name) = self.unit.records[id].first_use;
        let member = || self.unit.members(id).first().and_then(|(field, _)| field.name);
        let name = name.or_else(member).map_or("", |name| self.text(name));
        // The members of an anonymous member belong to the record around it.
        let is_anonymous = |&id: &RecordId| matches!(self.unit.records[id].first_use, (Some(_), None));
        let mut parents = std::iter::successors(parent, |&id| self.unit.records[id].first_use.0);
        match parents.find(|id| !is_anonymous(id)) {
            Some(parent) => format!("{}.{name}", bare(&self.key(Item::Record(parent)))),
            None => format!("*{name}"),
        }
    }

    /// The tag and the typedef names of a record or an enum.
    pub(super) fn names_of(&self, item: Item) -> Vec<&'a str> {
        let tag = match item {
            Item::Record(id) => self.unit.records[id].tag,
            Item::Enum(id) => self.unit.enums[id].tag,
            Item::Typedef(_) => None,
        };
        let aliases = self.aliases.get(&id(item)).into_iter().flatten().copied();
        tag.map(|tag| self.text(tag)).into_iter().chain(aliases).collect()
    }

    pub(super) fn add_reached_types(&mut self) {
        while let Some(item) = self.pending.pop() {
            match item {
                Item::Typedef(id) => self.add_typedef(id),
                Item::Record(id) => self.add_record(id),
                Item::Enum(id) => self.add_enum(id),
            }
        }
    }

    fn locate_unless_system(&self, pos: Option<Pos>) -> Option<Location> {
        if self.is_system(pos) { None } else { self.locate(pos?) }
    }

    fn add_typedef(&mut self, id: TypedefId) {
        let typedef = &self.unit.typedefs[id];
        let (name, pos) = (self.text(typedef.name), typedef.site.map(|site| site.pos));
        let is_system = self.is_system(pos);
        let target = match self.unit.integer(typedef.ty) {
            _ if !is_system => self.convert(typedef.target),
            Some(integer) => self.convert(unit::Type::from(integer).with(self.unit.resolve(typedef.ty).qualifiers)),
            None if self.is_opaque(id) => self.add_system_type(name, typedef.ty),
            None => self.tree(typedef.target, Typedefs::WrittenOut),
        };
        let is_external = is_system || self.is_private(&[name]);
        let at = self.locate_unless_system(pos);
        let align = if is_external { None } else { typedef.align };
        if !is_external {
            self.add_attributes(|| name.to_owned(), typedef.site.unwrap_or_default(), None);
        }
        self.found.typedefs.insert(name.to_owned(), Typedef { target, align, is_external, at });
    }

    /// A type such as `FILE`, whose insides are the C library's to change.
    fn add_system_type(&mut self, name: &str, ty: unit::Type) -> Type {
        let mut parts = std::iter::successors(Some(self.unit.resolved(ty)), |&shape| {
            self.unit.children(shape).next().map(|inner| self.unit.resolved(inner))
        });
        let identity =
            parts.find_map(|shape| if let Shape::Record(id) = shape { Some(self.record_identity(id)) } else { None });
        let key = untagged_key("struct", name);
        let record = Record { layout: self.unit.layout(ty), is_external: true, identity, ..Record::default() };
        self.found.records.insert(key.clone(), record);
        Kind::Tag(key).into()
    }

    fn record_identity(&self, id: RecordId) -> u64 {
        self.identity(self.unit.records[id].site.map(|site| site.pos), self.key(Item::Record(id)))
    }

    fn add_record(&mut self, id: RecordId) {
        let (item, declared) = (Item::Record(id), &self.unit.records[id]);
        let pos = declared.site.map(|site| site.pos);
        let mut record = Record {
            layout: self.unit.layout(self.unit.named_type(id)),
            is_external: self.is_system(pos) || self.is_private(&self.names_of(item)),
            at: self.locate_unless_system(pos),
            identity: Some(self.record_identity(id)),
            depth: self.depths[id],
            ..Record::default()
        };
        if !record.is_external {
            let (key, site) = (self.key(item), declared.site.unwrap_or_default());
            self.add_attributes(|| key.clone(), site, None);
            let (mut after, mut is_private) = (site.extent.1, false);
            for (field, offset) in self.unit.members(id) {
                is_private = section_between(after, field.site.extent.0, self.header).unwrap_or(is_private);

                after = field.site.extent.1;
                let found = self.field(field, offset, is_private);
                self.add_attributes(|| format!("{key}.{}", found.name), field.site, None);
                record.fields.push(found);
            }
            record.sort_fields();
            let attributes =
                [(declared.transparent, "transparent_union"), (declared.swaps_bytes, "scalar_storage_order")];
            record.attributes = attributes.iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect();
        }
        self.found.records.insert(self.key(item), record);
    }

    fn field(&mut self, field: &unit::Field, offset: u64, is_in_private_section: bool) -> Field {
        let (name, at) = (field.name.map_or("", |name| self.text(name)), self.header.files.locate(field.site.pos));
        let is_private = is_in_private_section || self.private_fields.is_from_macro(name, at.text());
        if is_private {
            self.private_fields.names.insert(name);
        }
        let bytes = self.unit.member_layout(field.ty).map_or(0, |layout| layout.size);
        Field {
            name: name.to_owned(),
            ty: self.convert(field.ty),
            offset,
            size: field.width.unwrap_or(bytes.saturating_mul(8)),
            is_bit_field: field.width.is_some(),
            is_private,
            at: Some(at),
        }
    }

    fn add_enum(&mut self, id: EnumId) {
        let declared = &self.unit.enums[id];
        let size = self.unit.layout(declared.ty).map(|layout| layout.size);
        let found = Enum { size, is_external: self.is_external_enum(id), at: self.locate(declared.site.pos) };
        let key = self.key(Item::Enum(id));
        if !found.is_external {
            self.add_attributes(|| key.clone(), declared.site, None);
        }
        self.found.enums.insert(key, found);
    }

    pub(super) fn is_external_enum(&self, id: EnumId) -> bool {
        self.is_system(Some(self.unit.enums[id].site.pos)) || self.is_private(&self.names_of(Item::Enum(id)))
    }
}

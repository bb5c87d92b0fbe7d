//! Everything that a translation unit declares.

mod layout;
mod predeclared;
mod spelling;
mod symbols;
mod types;
mod value;

pub(crate) use layout::{Layout, Placement};
pub(crate) use spelling::Speller;
pub(crate) use types::{CONST, Integer, Length, Parameter, RESTRICT, Real, Shape, Signature, Type, VOLATILE};
pub(crate) use value::{Data, Value};

use rustc_hash::FxHashMap;

use crate::Standard;
use crate::lex::{Pos, Symbol, SymbolMap};
use crate::platform::Target;

pub(crate) type RecordId = usize;
pub(crate) type EnumId = usize;
pub(crate) type TypedefId = usize;

/// Where something is declared.
#[derive(Clone, Copy, Default)]
pub(crate) struct Site {
    /// Its name, or its keyword if it has none.
    pub(crate) pos: Pos,
    /// Its first and last tokens, beside which a doc comment may be.
    pub(crate) extent: (Pos, Pos),
}

impl Site {
    pub(crate) fn at(pos: Pos) -> Site {
        Site { pos, extent: (pos, pos) }
    }
}

pub(crate) struct Record {
    pub(crate) ty: Type,
    pub(crate) tag: Option<Symbol>,
    pub(crate) is_union: bool,
    /// Its definition, or its first mention if it has none. The compiler's own records have neither.
    pub(crate) site: Option<Site>,
    /// The typedef of exactly this type in the declaration that defines it.
    pub(crate) typedef: Option<TypedefId>,
    /// What the declaration that defines it declares first, and the record that this is a member of.
    pub(crate) first_use: (Option<RecordId>, Option<Symbol>),
    /// The record in whose body it is defined.
    pub(crate) parent: Option<RecordId>,
    pub(crate) fields: Vec<Field>,
    /// How many it has, with those within them.
    pub(crate) anonymous_members: usize,
    /// `None` while it is incomplete.
    pub(crate) layout: Option<Layout>,
    /// The alignment that it keeps in a packed record, by Microsoft's rules.
    required_align: u64,
    /// How many definitions began before its own, once that has begun.
    pub(crate) order: Option<usize>,
    pub(crate) placement: Placement,
    /// A union that is passed as its first member.
    pub(crate) transparent: bool,
    /// Its numbers are stored in the other byte order than the target's.
    pub(crate) swaps_bytes: bool,
}

pub(crate) struct Field {
    /// `None` for an anonymous record or an unnamed bit-field.
    pub(crate) name: Option<Symbol>,
    pub(crate) ty: Type,
    pub(crate) site: Site,
    pub(crate) width: Option<u64>,
    pub(crate) placement: Placement,
    pub(crate) bit_offset: u64,
}

pub(crate) struct Enum {
    pub(crate) ty: Type,
    pub(crate) tag: Option<Symbol>,
    pub(crate) site: Site,
    pub(crate) typedef: Option<TypedefId>,
    /// `None` while it is incomplete.
    pub(crate) underlying: Option<Integer>,
    /// The type after its `:`, as written.
    pub(crate) fixed: Option<Type>,
    /// The record in whose body it is defined.
    pub(crate) parent: Option<RecordId>,
    pub(crate) align: Option<u64>,
    /// Indices into the unit's constants.
    pub(crate) enumerators: Vec<usize>,
}

pub(crate) struct Typedef {
    pub(crate) name: Symbol,
    /// The type that is this name.
    pub(crate) ty: Type,
    pub(crate) target: Type,
    resolved: Type,
    /// From an attribute on it, or on a typedef that it names.
    pub(crate) align: Option<u64>,
    /// `None` for the compiler's own.
    pub(crate) site: Option<Site>,
}

/// One declaration of a function or a variable.
pub(crate) struct Object {
    pub(crate) name: Symbol,
    pub(crate) ty: Type,
    pub(crate) site: Site,
    pub(crate) is_static: bool,
    pub(crate) is_inline: bool,
    /// It has `_Noreturn` or `[[noreturn]]`, which are not part of its type.
    pub(crate) says_noreturn: bool,
    /// Its initializer, converted to its type, if that is a constant.
    pub(crate) value: Option<Value>,
    /// An index into the unit's linkages.
    pub(crate) linkage: usize,
}

/// What all the declarations of one function or variable say together.
pub(crate) struct Linkage {
    /// The most complete of its types.
    pub(crate) ty: Type,
    /// From `__asm__`, as an index into the unit's strings.
    pub(crate) symbol: Option<usize>,
    pub(crate) unlinkable: Option<Unlinkable>,
    /// `warn_unused_result` or `nodiscard`.
    pub(crate) must_use: bool,
    /// A shared library does not export it.
    pub(crate) hidden: bool,
    /// It is `overloadable`, so its symbol is mangled unless it has a label.
    pub(crate) overloaded: bool,
    /// The function of the same name that was declared before it, if one of them is `overloadable`.
    pub(crate) previous_overload: Option<usize>,
    /// The value of a `const` variable, which compilers fold into the declarations that follow.
    pub(crate) value: Option<Value>,
}

/// Why no library has a plain symbol for a function or a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unlinkable {
    Static,
    StaticInline,
    OnlyInline,
    ThreadLocal,
    Overloaded,
    /// An attribute changes how it is reached, for this reason.
    Attribute(&'static str),
}

impl Unlinkable {
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Unlinkable::Static => "it is `static`, so no library has a symbol for it",
            Unlinkable::StaticInline => "it is `static inline`, so no library has a symbol for it",
            Unlinkable::OnlyInline => "it is only declared `inline`, so a library need not have a symbol for it",
            Unlinkable::ThreadLocal => "it is thread-local",
            Unlinkable::Overloaded => "it is overloaded, so its symbol is mangled",
            Unlinkable::Attribute(reason) => reason,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Macro,
    Enumerator(EnumId),
    /// A `static const` variable.
    Static,
}

pub(crate) struct Constant {
    pub(crate) name: Symbol,
    pub(crate) value: Value,
    pub(crate) origin: Origin,
    pub(crate) site: Site,
}

/// What an ordinary identifier means.
#[derive(Clone, Copy, Default)]
pub(crate) enum Binding {
    #[default]
    Undeclared,
    Typedef(u32),
    Constant(u32),
    Linkage(u32),
    Parameter(Type),
}

/// A type's definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Item {
    Record(RecordId),
    Enum(EnumId),
    Typedef(TypedefId),
}

pub(crate) struct Unit {
    pub(crate) target: Target,
    pub(crate) standard: Standard,
    nodes: Vec<types::Node>,
    pub(crate) signatures: Vec<Signature>,
    pub(crate) strings: Vec<Vec<u8>>,
    /// By the tokens that spell them.
    pub(crate) decoded_strings: FxHashMap<Vec<Symbol>, Value>,
    pub(crate) literal_bytes: usize,
    pub(crate) records: Vec<Record>,
    pub(crate) enums: Vec<Enum>,
    pub(crate) typedefs: Vec<Typedef>,
    /// In the order in which they became complete, so that each follows what it contains.
    pub(crate) items: Vec<Item>,
    pub(crate) objects: Vec<Object>,
    pub(crate) linkages: Vec<Linkage>,
    pub(crate) constants: Vec<Constant>,
    pub(crate) bindings: SymbolMap<Binding>,
    pub(crate) tags: SymbolMap<Option<Type>>,
}

impl Unit {
    pub(crate) fn new(target: Target, standard: Standard) -> Self {
        let mut unit = Unit {
            target,
            standard,
            nodes: types::basic_nodes(),
            signatures: Vec::new(),
            strings: Vec::new(),
            decoded_strings: FxHashMap::default(),
            literal_bytes: 0,
            records: Vec::new(),
            enums: Vec::new(),
            typedefs: Vec::new(),
            items: Vec::new(),
            objects: Vec::new(),
            linkages: Vec::new(),
            constants: Vec::new(),
            bindings: SymbolMap::default(),
            tags: SymbolMap::default(),
        };
        unit.predeclare();
        unit
    }

    pub(crate) fn add_string(&mut self, bytes: Vec<u8>) -> usize {
        self.strings.push(bytes);
        self.strings.len() - 1
    }

    pub(crate) fn add_record(&mut self, tag: Option<Symbol>, is_union: bool, site: Option<Site>) -> RecordId {
        let id = self.records.len();
        let ty = self.add(Shape::Record(id));
        self.records.push(Record {
            ty,
            tag,
            is_union,
            site,
            typedef: None,
            first_use: (None, None),
            parent: None,
            fields: Vec::new(),
            anonymous_members: 0,
            layout: None,
            required_align: 1,
            order: None,
            placement: Placement::default(),
            transparent: false,
            swaps_bytes: false,
        });
        if let Some(tag) = tag {
            *self.tags.at(tag) = Some(ty);
        }
        id
    }

    pub(crate) fn add_enum(&mut self, tag: Option<Symbol>, site: Site) -> EnumId {
        let id = self.enums.len();
        let ty = self.add(Shape::Enum(id));
        self.enums.push(Enum {
            ty,
            tag,
            site,
            typedef: None,
            underlying: None,
            fixed: None,
            parent: None,
            align: None,
            enumerators: Vec::new(),
        });
        if let Some(tag) = tag {
            *self.tags.at(tag) = Some(ty);
        }
        id
    }

    pub(crate) fn add_typedef(
        &mut self,
        name: Symbol,
        target: Type,
        align: Option<u64>,
        site: Option<Site>,
    ) -> TypedefId {
        let id = self.typedefs.len();
        let inherited = match self.shape(target) {
            Shape::Typedef(named) => self.typedefs[named].align,
            _ => None,
        };
        let (ty, resolved) = (self.add(Shape::Typedef(id)), self.resolve(target));
        self.typedefs.push(Typedef { name, ty, target, resolved, align: align.or(inherited), site });
        self.items.push(Item::Typedef(id));
        *self.bindings.at(name) = Binding::Typedef(id as u32);
        id
    }

    pub(crate) fn add_constant(&mut self, constant: Constant) -> usize {
        *self.bindings.at(constant.name) = Binding::Constant(self.constants.len() as u32);
        self.constants.push(constant);
        self.constants.len() - 1
    }

    /// The type by which C code names a record. Without a tag that is its typedef, which may have an alignment of its own.
    pub(crate) fn named_type(&self, id: RecordId) -> Type {
        let record = &self.records[id];
        record.typedef.filter(|_| record.tag.is_none()).map_or(record.ty, |typedef| self.typedefs[typedef].ty)
    }

    /// Whether compilers honour `transparent_union` on it: every member must be passed as the first one is.
    pub(crate) fn can_be_transparent(&self, id: RecordId) -> bool {
        let record = &self.records[id];
        let Some(first) = record.fields.first().filter(|_| record.is_union) else { return false };
        let fits = |field: &Field| {
            let layouts = self.layout(field.ty).zip(self.layout(first.ty));
            layouts.is_some_and(|(own, first)| own.size == first.size && own.align <= first.align)
        };
        !matches!(self.resolved(first.ty), Shape::Real(_) | Shape::Complex(_) | Shape::Vector(..))
            && record.fields.iter().all(fits)
    }

    /// One of [`Unit::members`].
    pub(crate) fn member(&self, id: RecordId, name: Symbol) -> Option<(&Field, u64)> {
        self.records[id].fields.iter().find_map(|field| match (field.name, self.shape(field.ty)) {
            (None, Shape::Record(inner)) => {
                self.member(inner, name).map(|(member, at)| (member, at + field.bit_offset))
            }
            (found, _) => (found == Some(name)).then_some((field, field.bit_offset)),
        })
    }

    /// The named members of a record, those of its anonymous members included, each with its offset in bits.
    pub(crate) fn members(&self, id: RecordId) -> Vec<(&Field, u64)> {
        let mut members = Vec::with_capacity(self.records[id].fields.len());
        for field in &self.records[id].fields {
            match (field.name, self.shape(field.ty)) {
                (Some(_), _) => members.push((field, field.bit_offset)),
                (None, Shape::Record(inner)) => {
                    members.extend(self.members(inner).into_iter().map(|(member, at)| (member, at + field.bit_offset)));
                }
                (None, _) => {}
            }
        }
        members
    }
}

//! Everything that a translation unit declares.

mod doubt;
mod layout;
mod predeclared;
mod rollback;
mod spelling;
mod symbols;
mod types;
mod value;

pub use doubt::Doubt;
pub use layout::{Layout, Placement};
pub use spelling::Speller;
pub use types::{CONST, Integer, Length, Parameter, RESTRICT, Real, Shape, Signature, Type, VOLATILE};
pub use value::{Data, Value};

use rustc_hash::FxHashMap;

use crate::Standard;
use crate::lex::{Pos, Symbol, SymbolMap};
use crate::platform::Target;

/// An index into [`Unit::records`].
pub type RecordId = usize;
/// An index into [`Unit::enums`].
pub type EnumId = usize;
/// An index into [`Unit::typedefs`].
pub type TypedefId = usize;

/// Where something is declared.
#[derive(Clone, Copy, Default)]
pub struct Site {
    /// Its name, or its keyword if it has none.
    pub pos: Pos,
    /// Its first and last tokens, beside which a doc comment may be.
    pub extent: (Pos, Pos),
    /// The tokens that may hold its attributes: those that it shares with the rest of its declaration, and its own.
    pub tokens: [TokenRange; 2],
}

impl Site {
    /// One that has no attributes.
    pub fn new(pos: Pos, extent: (Pos, Pos)) -> Site {
        Site { pos, extent, tokens: Default::default() }
    }
}

/// Some of the tokens that the parser read, by their indices.
#[derive(Clone, Copy, Default)]
pub struct TokenRange {
    /// The first.
    pub start: u32,
    /// The one after the last.
    pub end: u32,
}

impl TokenRange {
    /// To index the tokens with.
    pub fn indices(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// An attribute as it is written. Only a survey keeps them.
#[derive(Clone, Copy)]
pub struct Attribute {
    /// Its name, and any arguments with their parentheses.
    pub tokens: TokenRange,
    /// clang or GCC documents it.
    pub is_known: bool,
}

/// A struct or a union.
#[derive(Clone)]
pub struct Record {
    /// The type that is this record.
    pub ty: Type,
    /// The name after `struct` or `union`.
    pub tag: Option<Symbol>,
    /// Its members overlap.
    pub is_union: bool,
    /// Its definition, or its first mention if it has none. The compiler's own records have neither.
    pub site: Option<Site>,
    /// The typedef of exactly this type in the declaration that defines it.
    pub typedef: Option<TypedefId>,
    /// What the declaration that defines it declares first, and the record that this is a member of.
    pub first_use: (Option<RecordId>, Option<Symbol>),
    /// The record in whose body it is defined.
    pub parent: Option<RecordId>,
    /// In the order of their declarations.
    pub fields: Vec<Field>,
    /// How many it has, with those within them.
    pub(crate) anonymous_members: usize,
    /// `None` while it is incomplete.
    pub layout: Option<Layout>,
    /// The alignment that it keeps in a packed record, by Microsoft's rules.
    required_align: u64,
    /// How many definitions began before its own, once that has begun.
    pub order: Option<usize>,
    /// What its attributes say of its layout.
    pub placement: Placement,
    /// A union that is passed as its first member.
    pub transparent: bool,
    /// Its numbers are stored in the other byte order than the target's.
    pub swaps_bytes: bool,
    /// Its own, or a member's.
    pub doubt: Option<Doubt>,
}

/// A member of a record.
#[derive(Clone)]
pub struct Field {
    /// `None` for an anonymous record or an unnamed bit-field.
    pub name: Option<Symbol>,
    /// As it is declared.
    pub ty: Type,
    /// Where it is declared.
    pub site: Site,
    /// In bits, if it is a bit-field.
    pub width: Option<u64>,
    /// What its attributes say of its place.
    pub placement: Placement,
    /// From the start of the record that declares it.
    pub bit_offset: u64,
}

/// An enumerated type.
#[derive(Clone)]
pub struct Enum {
    /// The type that is this enum.
    pub ty: Type,
    /// The name after `enum`.
    pub tag: Option<Symbol>,
    /// Its definition, or its first mention if it has none.
    pub site: Site,
    /// The typedef of exactly this type in the declaration that defines it.
    pub typedef: Option<TypedefId>,
    /// `None` while it is incomplete.
    pub underlying: Option<Integer>,
    /// The type after its `:`, as written.
    pub fixed: Option<Type>,
    /// The record in whose body it is defined.
    pub parent: Option<RecordId>,
    /// From an attribute.
    pub align: Option<u64>,
    /// Indices into the unit's constants.
    pub enumerators: Vec<usize>,
    pub(crate) doubt: Option<Doubt>,
}

/// A name for a type.
#[derive(Clone)]
pub struct Typedef {
    /// The name that it declares.
    pub name: Symbol,
    /// The type that is this name.
    pub ty: Type,
    /// The type that it stands for, as written.
    pub target: Type,
    resolved: Type,
    /// From an attribute on it, or on a typedef that it names.
    pub align: Option<u64>,
    /// `None` for the compiler's own.
    pub site: Option<Site>,
    /// Its own, or that of a typedef which it names.
    pub(crate) doubt: Option<Doubt>,
}

/// One declaration of a function or a variable.
#[derive(Clone)]
pub struct Object {
    /// The name that it declares.
    pub name: Symbol,
    /// As this declaration writes it.
    pub ty: Type,
    /// Where it is.
    pub site: Site,
    /// This declaration says `static` or `constexpr`.
    pub is_static: bool,
    /// This declaration says `inline`.
    pub is_inline: bool,
    /// It has `_Noreturn` or `[[noreturn]]`, which are not part of its type.
    pub says_noreturn: bool,
    /// Its initializer, converted to its type, if that is a constant.
    pub value: Option<Value>,
    /// Its body or its initializer.
    pub code: Option<TokenRange>,
    /// An index into the unit's linkages.
    pub linkage: usize,
}

/// What all the declarations of one function or variable say together.
#[derive(Clone)]
pub struct Linkage {
    /// The most complete of its types.
    pub ty: Type,
    /// From `__asm__`, as an index into the unit's strings.
    pub symbol: Option<usize>,
    /// Why it has no plain symbol, if it has none.
    pub unlinkable: Option<Unlinkable>,
    /// `warn_unused_result` or `nodiscard`.
    pub must_use: bool,
    /// A shared library does not export it.
    pub hidden: bool,
    /// It is `overloadable`, so its symbol is mangled unless it has a label.
    pub overloaded: bool,
    /// The function of the same name that was declared before it, if one of them is `overloadable`.
    pub(crate) previous_overload: Option<usize>,
    /// The value of a `const` variable, which compilers fold into the declarations that follow.
    pub value: Option<Value>,
}

/// Why no library has a plain symbol for a function or a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unlinkable {
    /// It is `static`.
    Static,
    /// It is `static inline`.
    StaticInline,
    /// Every declaration says `inline`, and none says `extern`.
    OnlyInline,
    /// It is thread-local.
    ThreadLocal,
    /// Its symbol is mangled.
    Overloaded,
    /// An attribute changes how it is reached, for this reason.
    Attribute(&'static str),
}

impl Unlinkable {
    /// A clause for a message.
    pub fn reason(self) -> &'static str {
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

/// How a constant is declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A macro without parameters.
    Macro,
    /// A member of this enum.
    Enumerator(EnumId),
    /// A `static const` variable.
    Static,
}

/// A name for a value.
#[derive(Clone)]
pub struct Constant {
    /// The name.
    pub name: Symbol,
    /// Its value and type.
    pub value: Value,
    /// How it is declared.
    pub origin: Origin,
    /// Where it is declared.
    pub site: Site,
}

/// What an ordinary identifier means.
#[derive(Clone, Copy, Default)]
pub enum Binding {
    /// Nothing.
    #[default]
    Undeclared,
    /// An index into [`Unit::typedefs`].
    Typedef(u32),
    /// An index into [`Unit::constants`].
    Constant(u32),
    /// An index into [`Unit::linkages`].
    Linkage(u32),
    /// A parameter of the function that is being declared.
    Parameter(Type),
}

/// A type's definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    /// A struct or a union.
    Record(RecordId),
    /// An enum.
    Enum(EnumId),
    /// A typedef.
    Typedef(TypedefId),
}

/// The declarations of a translation unit, and the types that they are made of.
#[derive(Clone)]
pub struct Unit {
    /// The platform, with the options that change its types.
    pub target: Target,
    pub(crate) standard: Standard,
    nodes: Vec<types::Node>,
    /// Those of all function types.
    pub signatures: Vec<Signature>,
    /// The bytes of string constants and labels.
    pub strings: Vec<Vec<u8>>,
    /// By the tokens that spell them.
    pub(crate) decoded_strings: FxHashMap<Vec<Symbol>, Value>,
    pub(crate) literal_bytes: usize,
    /// Every struct and union, complete or not.
    pub records: Vec<Record>,
    /// Every enum.
    pub enums: Vec<Enum>,
    /// Every typedef, the compiler's own first.
    pub typedefs: Vec<Typedef>,
    /// In the order in which they became complete, so that each follows what it contains.
    pub items: Vec<Item>,
    /// Every declaration of a function or a variable, in order.
    pub objects: Vec<Object>,
    /// One for each function or variable.
    pub linkages: Vec<Linkage>,
    /// Enumerators and `static const` variables in order, and then the macros that were evaluated.
    pub constants: Vec<Constant>,
    /// In order.
    pub attributes: Vec<Attribute>,
    /// What each ordinary identifier means after the last line.
    pub bindings: SymbolMap<Binding>,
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
            attributes: Vec::new(),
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
            doubt: None,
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
            doubt: None,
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
        let (inherited, doubt) = match self.shape(target) {
            Shape::Typedef(named) => (self.typedefs[named].align, self.typedefs[named].doubt),
            _ => (None, None),
        };
        let (ty, resolved) = (self.add(Shape::Typedef(id)), self.resolve(target));
        self.typedefs.push(Typedef { name, ty, target, resolved, align: align.or(inherited), site, doubt });
        self.items.push(Item::Typedef(id));
        *self.bindings.at(name) = Binding::Typedef(id as u32);
        id
    }

    pub(crate) fn add_constant(&mut self, constant: Constant) -> usize {
        *self.bindings.at(constant.name) = Binding::Constant(self.constants.len() as u32);
        self.constants.push(constant);
        self.constants.len() - 1
    }

    /// Where a type is declared, and its tag and typedef name.
    pub fn identity(&self, item: Item) -> (Option<Pos>, [Option<Symbol>; 2]) {
        let (site, name, typedef) = match item {
            Item::Record(id) => (self.records[id].site, self.records[id].tag, self.records[id].typedef),
            Item::Enum(id) => (Some(self.enums[id].site), self.enums[id].tag, self.enums[id].typedef),
            Item::Typedef(id) => (self.typedefs[id].site, None, Some(id)),
        };
        (site.map(|site| site.pos), [name, typedef.map(|id| self.typedefs[id].name)])
    }

    /// The place and the names of every function, variable, constant and type.
    pub fn declarations(&self) -> impl Iterator<Item = (Option<Pos>, [Option<Symbol>; 2])> {
        let items = (0..self.records.len()).map(Item::Record).chain(self.items.iter().copied());
        let objects = self.objects.iter().map(|object| (object.site.pos, object.name));
        let values = objects.chain(self.constants.iter().map(|constant| (constant.site.pos, constant.name)));
        values.map(|(pos, name)| (Some(pos), [Some(name), None])).chain(items.map(|item| self.identity(item)))
    }

    /// The type by which C code names a record. Without a tag that is its typedef, which may have an alignment of its own.
    pub fn named_type(&self, id: RecordId) -> Type {
        let record = &self.records[id];
        match (record.tag, record.typedef) {
            (None, Some(typedef)) => self.typedefs[typedef].ty,
            _ => record.ty,
        }
    }

    /// Whether compilers honour `transparent_union` on it: every member must be passed as the first one is.
    pub(crate) fn can_be_transparent(&self, id: RecordId) -> bool {
        let record = &self.records[id];
        let Some(first) = record.fields.first() else { return false };
        let fits = |field: &Field| {
            let layouts = self.layout(field.ty).zip(self.layout(first.ty));
            layouts.is_some_and(|(own, first)| own.size == first.size && own.align <= first.align)
        };
        record.is_union
            && !matches!(self.resolved(first.ty), Shape::Real(_) | Shape::Complex(_) | Shape::Vector(..))
            && record.fields.iter().all(fits)
    }

    /// One of [`Unit::members`].
    pub fn member(&self, id: RecordId, name: Symbol) -> Option<(&Field, u64)> {
        self.records[id].fields.iter().find_map(|field| match (field.name, self.shape(field.ty)) {
            (None, Shape::Record(inner)) => {
                self.member(inner, name).map(|(member, at)| (member, at + field.bit_offset))
            }
            (found, _) => (found == Some(name)).then_some((field, field.bit_offset)),
        })
    }

    /// The named members of a record, those of its anonymous members included, each with its offset in bits.
    pub fn members(&self, id: RecordId) -> Vec<(&Field, u64)> {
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

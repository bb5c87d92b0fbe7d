//! What a header promises its callers on one platform.

use std::collections::{BTreeMap, BTreeSet};

use lockstep_core::Location;
use rustc_hash::FxHashMap;

use crate::types::{Kind, Signature, Type};
use lockstep_c::limits;
use lockstep_c::unit::Layout;

/// What the key of skipped C++ starts with in [`Interface::code`], before its name.
pub(crate) const SKIPPED_CPP: &str = "c++ ";

/// Every table is sorted by name, so that the order of declarations does not matter.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Interface {
    /// Functions and variables.
    pub(crate) objects: BTreeMap<String, Object>,
    pub(crate) typedefs: BTreeMap<String, Typedef>,
    pub(crate) records: BTreeMap<String, Record>,
    pub(crate) enums: BTreeMap<String, Enum>,
    /// Macros, enumerators and `static const` variables, which a library may turn into one another.
    pub(crate) constants: BTreeMap<String, Constant>,
    /// The macros that are not constants.
    pub(crate) macros: BTreeMap<String, Macro>,
    /// What the macros, the inline functions, the `static` data and skipped C++ stand for.
    pub(crate) code: BTreeMap<String, Code>,
    /// The attributes that matter to callers and that no layout shows, by name, by key or by `KEY.FIELD`.
    pub(crate) attributes: BTreeMap<String, Attributes>,
    /// The names that a convention would exempt, had the header's own code not used them. A field is `.FIELD`.
    pub(crate) used: BTreeSet<String>,
    /// The macros that are only parts of a macro of private fields.
    pub(crate) private_macros: BTreeSet<String>,
}

/// Digests of some code. It is unchanged if either is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Code {
    /// With the values of the constants that it names, so that giving a number a name changes nothing.
    pub(crate) by_value: String,
    /// With their names, since a constant's own change has its own finding.
    pub(crate) by_name: String,
    /// If it is a list, one for each entry.
    pub(crate) entries: Vec<String>,
}

/// Each is a name and any arguments.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attributes(pub(crate) BTreeSet<String>);

/// What the header says of whether a shared library shows a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Export {
    Unmarked,
    HiddenByPragma,
    /// By an attribute, a pragma, or a macro that stands for one while the library is built.
    Marked,
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub(crate) ty: Type,
    pub(crate) link: Link,
    /// Its symbol, if that is not its name.
    pub(crate) symbol: Option<String>,
    pub(crate) noreturn: bool,
    pub(crate) export: Export,
    /// C++ sees it as `extern "C"`.
    pub(crate) has_c_linkage: bool,
    /// Here and below, what comes from a lock has no location.
    pub(crate) at: Option<Location>,
}

/// How a caller reaches a function or a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Link {
    Exported,
    ThreadLocal,
    /// C99's `inline`: a caller may use its own copy or the library's symbol.
    Inline,
    Static,
    Hidden,
}

impl Link {
    pub(crate) const ALL: [Link; 5] = [Link::Exported, Link::ThreadLocal, Link::Inline, Link::Static, Link::Hidden];

    pub(crate) fn word(self) -> &'static str {
        match self {
            Link::Exported => "exported",
            Link::ThreadLocal => "thread-local",
            Link::Inline => "inline",
            Link::Static => "static",
            Link::Hidden => "hidden",
        }
    }

    /// Whether a caller's binary may ask the library for a symbol.
    pub(crate) fn uses_symbol(self) -> bool {
        !matches!(self, Link::Static | Link::Hidden)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Typedef {
    pub(crate) target: Type,
    pub(crate) align: Option<u64>,
    /// It is the system's or private, so only what it stands for counts.
    pub(crate) is_external: bool,
    pub(crate) at: Option<Location>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// `None` if it is incomplete, or if it is external and nothing holds it by value.
    pub(crate) layout: Option<Layout>,
    /// By offset, with those of its anonymous members.
    pub(crate) fields: Vec<Field>,
    /// It is the system's or private, so its fields are not kept.
    pub(crate) is_external: bool,
    /// The attributes that change how it is stored or passed, and that its layout does not show.
    pub(crate) attributes: Vec<String>,
    pub(crate) at: Option<Location>,
    /// The same for two keys that name one record, as `FILE` and `struct _IO_FILE` do. A lock does not have it.
    pub(crate) identity: Option<u64>,
    /// More than that of any record that it holds. A lock does not have it.
    pub(crate) depth: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) ty: Type,
    /// In bits, as `size` is.
    pub(crate) offset: u64,
    pub(crate) size: u64,
    pub(crate) is_bit_field: bool,
    /// It comes from a macro of private fields, or follows a comment `private`.
    pub(crate) is_private: bool,
    pub(crate) at: Option<Location>,
}

#[derive(Clone, Debug)]
pub(crate) struct Enum {
    pub(crate) size: Option<u64>,
    pub(crate) is_external: bool,
    pub(crate) at: Option<Location>,
}

#[derive(Clone, Debug)]
pub(crate) struct Constant {
    /// As C writes it. `None` if it is meant to change, as a version is.
    pub(crate) value: Option<String>,
    /// Its value, if only its name says that it is meant to change.
    pub(crate) present_value: Option<String>,
    /// The key of its enum, if that has a name.
    pub(crate) owner: Option<String>,
    /// For an enumerator, the identity of its enum and its position there. A lock does not have it.
    pub(crate) position: Option<(u64, usize)>,
    pub(crate) at: Option<Location>,
}

#[derive(Clone, Debug)]
pub(crate) struct Macro {
    /// Its parameters and body, in one spelling. `None` if it is meant to change.
    pub(crate) definition: Option<String>,
    pub(crate) at: Option<Location>,
}

impl Constant {
    pub(crate) fn integer(&self) -> Option<i128> {
        self.value.as_ref()?.parse().ok()
    }
}

impl Macro {
    /// The list of its parameters, such as `$1, $2...`, if it has one.
    pub(crate) fn parameters(&self) -> Option<&str> {
        let (list, _) = self.definition.as_ref()?.strip_prefix('(')?.split_once(')')?;
        (list.is_empty() || list.starts_with('$')).then_some(list)
    }
}

impl Field {
    pub(crate) fn end(&self) -> u64 {
        self.offset.saturating_add(self.size)
    }

    pub(crate) fn declaration(&self) -> String {
        let width = if self.is_bit_field { format!(" : {}", self.size) } else { String::new() };
        self.ty.declaring(&self.name) + &width
    }

    /// Its offset in bytes, and then in bits if there are any more.
    pub(crate) fn place(&self) -> String {
        match self.offset % 8 {
            0 => (self.offset / 8).to_string(),
            bits => format!("{}.{bits}", self.offset / 8),
        }
    }
}

impl Record {
    pub(crate) fn sort_fields(&mut self) {
        self.fields.sort_by(|a, b| (a.offset, &a.name).cmp(&(b.offset, &b.name)));
    }
}

impl Interface {
    /// `ty`, and then what each typedef name stands for.
    pub(crate) fn expansions<'a>(&'a self, ty: &'a Type) -> impl Iterator<Item = &'a Type> {
        std::iter::successors(Some(ty), |ty| match &ty.kind {
            Kind::Typedef(name) => self.typedefs.get(name).map(|typedef| &typedef.target),
            _ => None,
        })
    }

    /// What is behind any typedef names, and all the qualifiers on the way.
    pub(crate) fn resolve<'a>(&'a self, ty: &'a Type) -> (&'a Kind, u8) {
        self.expansions(ty).fold((&ty.kind, 0), |(_, qualifiers), ty| (&ty.kind, qualifiers | ty.qualifiers))
    }

    pub(crate) fn signature<'a>(&'a self, ty: &'a Type) -> Option<&'a Signature> {
        match self.resolve(ty).0 {
            Kind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// `ty`, and all that a value of it consists of, down to a pointer, a number or a record.
    pub(crate) fn layers<'a>(&'a self, ty: &'a Type) -> impl Iterator<Item = &'a Type> {
        std::iter::successors(Some(ty), |ty| match &ty.kind {
            Kind::Typedef(name) => self.typedefs.get(name).map(|typedef| &typedef.target),
            Kind::Array(inner, _) | Kind::Wrapped(_, inner) => Some(inner),
            _ => None,
        })
    }

    /// The record or enum that a value of `ty` consists of.
    pub(crate) fn held<'a>(&'a self, ty: &'a Type) -> Option<&'a str> {
        match &self.layers(ty).last()?.kind {
            Kind::Tag(key) => Some(key),
            _ => None,
        }
    }

    /// Each declared type, with the name of the function, variable, typedef or record that it is written in.
    pub(crate) fn declared_types(&self) -> impl Iterator<Item = (&str, &Type)> {
        let objects = self.objects.iter().map(|(name, object)| (name.as_str(), &object.ty));
        let typedefs = self.typedefs.iter().map(|(name, typedef)| (name.as_str(), &typedef.target));
        let fields = self.records.iter().flat_map(|(key, record)| record.fields.iter().map(|it| (&**key, &it.ty)));
        objects.chain(typedefs).chain(fields)
    }

    /// Each record that is a parameter, a result or a variable, with the name of what declares that.
    pub(crate) fn passed_by_value(&self) -> impl Iterator<Item = (&str, &str)> {
        let passed = self.declared_types().flat_map(|(user, ty)| {
            let functions = ty.parts().filter(|part| matches!(part.kind, Kind::Function(_)));
            functions.flat_map(|function| function.kind.children()).map(move |ty| (user, ty))
        });
        let variables = self.objects.iter().map(|(name, object)| (name.as_str(), &object.ty));
        passed.chain(variables).filter_map(|(user, ty)| Some((self.held(ty)?, user)))
    }

    /// Every name and key.
    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        let types = self.typedefs.keys().chain(self.records.keys()).chain(self.enums.keys());
        types.chain(self.objects.keys()).chain(self.constants.keys()).chain(self.macros.keys())
    }

    /// Whether something is declared as `name`, or with it as its key.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.constants.contains_key(name)
            || self.objects.contains_key(name)
            || self.typedefs.contains_key(name)
            || self.macros.contains_key(name)
            || self.has_tag(name)
    }

    pub(crate) fn has_tag(&self, key: &str) -> bool {
        self.records.contains_key(key) || self.enums.contains_key(key)
    }

    /// Where a name is declared. A macro hides any function of its name.
    pub(crate) fn location_of(&self, name: &str) -> Option<&Location> {
        let value = self.macros.get(name).map(|it| &it.at).or_else(|| self.constants.get(name).map(|it| &it.at));
        let named = || self.objects.get(name).map(|it| &it.at).or_else(|| self.typedefs.get(name).map(|it| &it.at));
        let tagged = || self.records.get(name).map(|it| &it.at).or_else(|| self.enums.get(name).map(|it| &it.at));
        value.or_else(named).or_else(tagged)?.as_ref()
    }

    /// Whether `name` is one that the project's own source has, and is neither external nor made up.
    pub(crate) fn is_declared_by_project(&self, name: &str) -> bool {
        !name.ends_with('>')
            && self.typedefs.get(name).is_none_or(|it| !it.is_external)
            && self.records.get(name).is_none_or(|it| !it.is_external)
    }

    /// A declaration whose type nests past the limit once its typedefs are written out. In a lock it may be a cycle.
    ///
    /// All other code may recurse through types, since no interface is used that has one.
    pub(crate) fn too_deep(&self) -> Option<&str> {
        let mut depths = FxHashMap::default();
        self.declared_types().find(|(_, ty)| self.depth(ty, limits::NESTING, &mut depths).is_none()).map(|it| it.0)
    }

    fn depth<'a>(&'a self, ty: &'a Type, room: usize, known: &mut FxHashMap<&'a str, usize>) -> Option<usize> {
        let room = room.checked_sub(1)?;
        let Kind::Typedef(name) = &ty.kind else {
            return ty.kind.children().try_fold(1, |most, child| Some(most.max(1 + self.depth(child, room, known)?)));
        };
        let inner = match known.get(name.as_str()) {
            Some(&depth) => depth,
            None => {
                let Some(typedef) = self.typedefs.get(name) else { return Some(1) };
                let depth = self.depth(&typedef.target, room, known)?;
                known.insert(name, depth);
                depth
            }
        };
        (inner <= room).then_some(inner + 1)
    }
}

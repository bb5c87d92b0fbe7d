//! What each record, enum and typedef is called, and whether it is written.

use std::ops::Index;

use rustc_hash::FxHashSet;

use super::annotations::{Annotations, Annotator};
use super::namespaces::{own_name, plain_name};
use super::rules::{Rules, identifier};
use crate::bind::names::Namespace;
use crate::bind::{Language, standard_integer};
use crate::select::{Follow, Selection, Use};
use crate::style::{AliasStyle, EnumStyle, RustStyle};
use crate::{Header, NameKind};
use lockstep_c::lex::Symbol;
use lockstep_c::unit::{EnumId, Item, RecordId, Shape, Site, Type, TypedefId, Unit};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Written,
    /// Blocked, or not asked for. If it is named, the user supplies it.
    Supplied,
    /// A typedef that only repeats the name of its type, or that is a keyword to clang.
    Repeat,
    /// A typedef such as `uint32_t`, for which Rust has this type.
    Primitive(&'static str),
}

pub(super) struct Entry {
    /// The name that patterns see.
    pub(super) c_name: String,
    pub(super) name: String,
    pub(super) role: Role,
    pub(super) site: Option<Site>,
    /// It has neither a tag nor a typedef's name.
    pub(super) is_anonymous: bool,
    pub(super) is_opaque: bool,
    pub(super) annotations: Annotations,
    /// The record whose name comes before its own.
    pub(super) parent: Option<RecordId>,
    /// The types that are defined in it.
    inner: Vec<Type>,
}

pub(super) struct Catalog<'a> {
    header: &'a Header,
    style: &'a RustStyle,
    entries: Vec<Entry>,
    pub(super) enum_styles: Vec<EnumStyle>,
    pub(super) alias_styles: Vec<AliasStyle>,
    /// For each record, whether it is incomplete and a member first names it. bindgen gives such a one a byte.
    pub(super) has_address: Vec<bool>,
    /// For each enum, the integer typedef that has its name, as in `enum mode {...}; typedef short mode;`.
    pub(super) namesakes: Vec<Option<TypedefId>>,
}

impl Index<Item> for Catalog<'_> {
    type Output = Entry;

    fn index(&self, item: Item) -> &Entry {
        &self.entries[self.number(item)]
    }
}

pub(super) fn all_items(unit: &Unit) -> impl Iterator<Item = Item> + use<> {
    let (records, enums) = ((0..unit.records.len()).map(Item::Record), (0..unit.enums.len()).map(Item::Enum));
    records.chain(enums).chain((0..unit.typedefs.len()).map(Item::Typedef))
}

pub(super) fn item_of(shape: Shape) -> Option<Item> {
    match shape {
        Shape::Record(id) => Some(Item::Record(id)),
        Shape::Enum(id) => Some(Item::Enum(id)),
        Shape::Typedef(id) => Some(Item::Typedef(id)),
        _ => None,
    }
}

fn first_named_by_members(unit: &Unit) -> Vec<bool> {
    let mut found = vec![false; unit.records.len()];
    for field in unit.records.iter().flat_map(|record| &record.fields) {
        let mut ty = field.ty;
        while let Shape::Pointer(inner) | Shape::Array(inner, _) = unit.shape(ty) {
            ty = inner;
        }
        if let Shape::Record(id) = unit.shape(ty) {
            let (record, (first, last)) = (&unit.records[id], field.site.extent);
            found[id] |= record.layout.is_none() && record.site.is_some_and(|site| (first..=last).contains(&site.pos));
        }
    }
    found
}

impl<'a> Catalog<'a> {
    /// Names every type. `used` are the types of the functions and variables that are written.
    pub(super) fn new(
        header: &'a Header,
        style: &'a RustStyle,
        rules: &Rules<'_>,
        annotator: Annotator<'_>,
        used: Vec<Type>,
    ) -> Self {
        let unit = &header.parsed.unit;
        let mut catalog = Catalog {
            header,
            style,
            entries: Vec::new(),
            enum_styles: Vec::new(),
            alias_styles: Vec::new(),
            has_address: first_named_by_members(unit),
            namesakes: vec![None; unit.enums.len()],
        };
        catalog.add_entries(rules, annotator);
        catalog.choose(used);
        catalog.enum_styles = (0..unit.enums.len()).map(|id| catalog.enum_style(id, rules)).collect();
        let alias_style = |id| rules.aliases.first(&[&catalog[Item::Typedef(id)].name]).unwrap_or(&style.default_alias);
        catalog.alias_styles = (0..unit.typedefs.len()).map(|id| *alias_style(id)).collect();
        catalog.settle_clashes();
        catalog
    }

    /// A number that no other type has.
    pub(super) fn number(&self, item: Item) -> usize {
        let unit = &self.header.parsed.unit;
        match item {
            Item::Record(id) => id,
            Item::Enum(id) => unit.records.len() + id,
            Item::Typedef(id) => unit.records.len() + unit.enums.len() + id,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether its name is a value's too.
    pub(super) fn is_tuple_struct(&self, item: Item) -> bool {
        use EnumStyle::{Flags, FlagsGlobal, Newtype, NewtypeGlobal};
        match item {
            Item::Record(_) => false,
            Item::Enum(id) => matches!(self.enum_styles[id], Flags | FlagsGlobal | Newtype | NewtypeGlobal),
            Item::Typedef(id) => self.alias_styles[id] != AliasStyle::Plain,
        }
    }

    /// The enum whose `replaces` names an item.
    pub(super) fn replacing_enum(&self, item: Item) -> Option<EnumId> {
        let replaces = |id: &EnumId| self[Item::Enum(*id)].annotations.replaces.as_ref() == Some(&self[item].c_name);
        (0..self.header.parsed.unit.enums.len()).find(replaces)
    }

    fn entry(&mut self, item: Item) -> &mut Entry {
        let number = self.number(item);
        &mut self.entries[number]
    }

    /// In each scope, records without a name are numbered before enums without one.
    fn add_entries(&mut self, rules: &Rules<'_>, annotator: Annotator<'_>) {
        let unit = &self.header.parsed.unit;
        let mut unnamed = vec![0; unit.records.len() + 1];
        let mut paths: Vec<String> = Vec::with_capacity(unit.records.len());
        for item in all_items(unit) {
            let Origin { site, name, parent, ty, keyword } = self.origin(item);
            let annotations = annotator.at(site);
            let symbol = unit.identity(item).1.into_iter().flatten().next().filter(|_| name.is_some());
            let in_cpp = symbol.and_then(|symbol| Some((symbol, self.header.parsed.cpp.paths.get(&symbol)?)));
            let own = name.unwrap_or_else(|| {
                let count = &mut unnamed[parent.map_or(0, |parent| parent + 1)];
                *count += 1;
                format!("_bindgen_ty_{count}")
            });
            let is_anonymous = own.starts_with("_bindgen_ty_");
            let path = match (parent, in_cpp) {
                (_, Some((symbol, _))) => plain_name(self.header, self.style, symbol).into_owned(),
                (Some(parent), _) if self.style.nested_names || is_anonymous => format!("{}_{own}", paths[parent]),
                _ => own,
            };
            let full = match &annotations.replaces {
                Some(name) => name.clone(),
                None if self.style.keyword_names => [keyword, &path].concat(),
                None => path.clone(),
            };
            let qualified = in_cpp.filter(|_| annotations.replaces.is_none()).map(|(_, path)| path.qualified());
            let (c_name, name) =
                (qualified.unwrap_or_else(|| identifier(&full).into_owned()), rules.item_name(NameKind::Type, &full));
            let is_opaque = annotations.opaque || rules.opaque.matches(&c_name);
            let (role, inner) = (Role::Supplied, Vec::new());
            self.entries.push(Entry { c_name, name, role, site, is_anonymous, is_opaque, annotations, parent, inner });
            if let Some(parent) = parent {
                self.entries[parent].inner.push(ty);
            }
            if let Item::Record(_) = item {
                paths.push(path);
            }
        }
    }

    fn origin(&self, item: Item) -> Origin {
        let (header, unit) = (self.header, &self.header.parsed.unit);
        let name = |tag: Option<Symbol>, typedef: Option<TypedefId>| {
            let typedef = typedef.map(|id| &unit.typedefs[id]).filter(|typedef| typedef.target.qualifiers == 0);
            tag.or(typedef.map(|typedef| typedef.name)).map(|name| header.text(name).to_owned())
        };
        match item {
            Item::Record(id) => {
                let record = &unit.records[id];
                // One that was declared before its parent belongs to the file.
                let (site, parent) = (record.site, record.parent.filter(|&parent| parent < id));
                let keyword = if record.is_union { "union_" } else { "struct_" };
                Origin { site, name: name(record.tag, record.typedef), parent, ty: record.ty, keyword }
            }
            Item::Enum(id) => {
                let found = &unit.enums[id];
                let name = name(found.tag, found.typedef);
                Origin { site: Some(found.site), name, parent: found.parent, ty: found.ty, keyword: "enum_" }
            }
            Item::Typedef(id) => {
                let typedef = &unit.typedefs[id];
                let points_to_namesake = matches!(unit.shape(typedef.target), Shape::Pointer(target) if match unit.shape(target) {
                    Shape::Record(record) => unit.records[record].tag == Some(typedef.name),
                    Shape::Enum(found) => unit.enums[found].tag == Some(typedef.name),
                    _ => false,
                });
                let suffix = if points_to_namesake && !self.style.keyword_names { "_ptr" } else { "" };
                let name = Some([header.text(typedef.name), suffix].concat());
                Origin { site: typedef.site, name, parent: None, ty: typedef.ty, keyword: "" }
            }
        }
    }

    fn choose(&mut self, used: Vec<Type>) {
        let (header, style) = (self.header, self.style);
        let used = if style.recursive { used } else { self.allowed_built_ins() };
        let selection = Selection::reach(&header.parsed.unit, &*self, used);
        let replaced: FxHashSet<String> =
            self.entries.iter().filter_map(|it| it.annotations.replaces.clone()).collect();
        for item in all_items(&header.parsed.unit) {
            let entry = &self[item];
            let is_written = style.types
                && selection.use_of(item) != Use::Unused
                && !entry.annotations.hide
                && (entry.annotations.replaces.is_some() || !replaced.contains(&entry.c_name))
                && !header.parsed.filter.blocks_kind(entry.site.map(|site| site.pos), NameKind::Type, &entry.c_name);
            let role = if is_written { Role::Written } else { Role::Supplied };
            self.entry(item).role = match item {
                Item::Typedef(id) if self.repeats_its_type(id) => Role::Repeat,
                Item::Typedef(id) => self.primitive(id).map_or(role, Role::Primitive),
                _ => role,
            };
        }
    }

    /// The compiler's own types that the header uses and a pattern allows, such as those behind `va_list`.
    fn allowed_built_ins(&self) -> Vec<Type> {
        let (unit, filter) = (&self.header.parsed.unit, &self.header.parsed.filter);
        let in_use = Selection::reach(unit, &Declared(self), unit.objects.iter().map(|object| object.ty).collect());
        let is_wanted = |&item: &Item| {
            self[item].site.is_none()
                && in_use.use_of(item) != Use::Unused
                && filter.allows_built_in(&self[item].c_name)
        };
        all_items(unit).filter(is_wanted).map(|item| self.origin(item).ty).collect()
    }

    fn primitive(&self, id: TypedefId) -> Option<&'static str> {
        let is_size = matches!(self[Item::Typedef(id)].c_name.as_str(), "size_t" | "ssize_t");
        if is_size && !self.style.size_t_is_usize {
            return None;
        }
        // In C++ these are keywords.
        let (name, unit) = (self[Item::Typedef(id)].c_name.as_str(), &self.header.parsed.unit);
        if self.header.parsed.is_cpp() && matches!(name, "wchar_t" | "char8_t" | "char16_t" | "char32_t") {
            return ["u8", "u16", "u32"].get(unit.size_of(unit.typedefs[id].ty)?.ilog2() as usize).copied();
        }
        standard_integer(self.header, id).map(|(rust, _)| rust)
    }

    fn repeats_its_type(&self, id: TypedefId) -> bool {
        let (unit, target) = (&self.header.parsed.unit, self.header.parsed.unit.typedefs[id].target);
        let mut behind = [unit.shape(target), unit.resolved(target)].into_iter().filter_map(item_of);
        let is_keyword = unit.typedefs[id].site.is_none() && matches!(unit.shape(target), Shape::Real(_));
        is_keyword || behind.any(|item| self[item].name == self[Item::Typedef(id)].name)
    }

    fn enumerator_names(&self, id: EnumId) -> impl Iterator<Item = &'a str> {
        let header = self.header;
        header.parsed.unit.enums[id]
            .enumerators
            .iter()
            .map(move |&index| header.text(header.parsed.unit.constants[index].name))
    }

    fn enum_style(&self, id: EnumId, rules: &Rules<'_>) -> EnumStyle {
        let entry = &self[Item::Enum(id)];
        let mut names = vec![entry.c_name.as_str()];
        if entry.is_anonymous {
            let constants = self.header.parsed.unit.enums[id].enumerators.iter();
            names.extend(constants.map(|&index| own_name(self.header, self.header.parsed.unit.constants[index].name)));
        }
        *rules.enums.first(&names).unwrap_or(&self.style.default_enum)
    }

    /// C keeps tags apart from typedefs, and Rust does not. Typedefs choose first, since C code uses their names bare.
    fn settle_clashes(&mut self) {
        let unit = &self.header.parsed.unit;
        let typedefs = (0..unit.typedefs.len()).filter(|&id| self[Item::Typedef(id)].role == Role::Written);
        let integers = typedefs.filter(|&id| matches!(unit.resolved(unit.typedefs[id].target), Shape::Integer(_)));
        let integers: rustc_hash::FxHashMap<&str, TypedefId> =
            integers.map(|id| (self[Item::Typedef(id)].name.as_str(), id)).collect();
        let namesake = |id| {
            let is_plain = self.enum_styles[id] == EnumStyle::Constants;
            if is_plain { integers.get(self[Item::Enum(id)].name.as_str()).copied() } else { None }
        };
        self.namesakes = (0..unit.enums.len()).map(namesake).collect();

        let mut taken = Namespace::of_members(Language::Rust);
        let (tagged, typedefs): (Vec<Item>, _) = all_items(unit).partition(|item| !matches!(item, Item::Typedef(_)));
        for item in typedefs.into_iter().chain(tagged) {
            let has_namesake = matches!(item, Item::Enum(id) if self.namesakes[id].is_some());
            let entry = self.entry(item);
            if entry.role == Role::Written && !has_namesake {
                entry.name = taken.claim(std::mem::take(&mut entry.name)).into_owned();
            }
        }
    }
}

struct Origin {
    site: Option<Site>,
    name: Option<String>,
    parent: Option<RecordId>,
    ty: Type,
    keyword: &'static str,
}

/// Follows all that any file declares.
struct Declared<'a>(&'a Catalog<'a>);

impl Follow for Declared<'_> {
    const DECLARED_PARAMETERS: bool = true;

    fn wants(&self, item: Item) -> bool {
        self.0[item].site.is_some()
    }

    fn is_built_in(&self, _: TypedefId) -> bool {
        false
    }

    fn push_contents(&self, item: Item, pending: &mut Vec<Type>) {
        let unit = &self.0.header.parsed.unit;
        match item {
            Item::Record(id) => pending.extend(unit.records[id].fields.iter().map(|field| field.ty)),
            Item::Typedef(id) => pending.push(unit.typedefs[id].target),
            Item::Enum(_) => {}
        }
    }
}

/// The types behind a blocked one are still written, as bindgen writes them.
impl Follow for Catalog<'_> {
    const DECLARED_PARAMETERS: bool = true;

    fn wants(&self, item: Item) -> bool {
        let (entry, filter, files) = (&self[item], &self.header.parsed.filter, &self.header.parsed.files);
        let Some(Site { pos, .. }) = entry.site else { return false };
        let by_enumerator =
            |id| self.enumerator_names(id).any(|name| filter.allows(files, pos, NameKind::Variable, name));
        self.style.types
            && (filter.allows(files, pos, NameKind::Type, &entry.c_name)
                || entry.annotations.replaces.is_some()
                || matches!(item, Item::Enum(id) if entry.is_anonymous && entry.parent.is_none() && by_enumerator(id)))
    }

    fn is_built_in(&self, id: TypedefId) -> bool {
        self.primitive(id).is_some()
    }

    fn push_contents(&self, item: Item, pending: &mut Vec<Type>) {
        let (entry, unit) = (&self[item], &self.header.parsed.unit);
        pending.extend(&entry.inner);
        match item {
            _ if !self.style.recursive => {}
            Item::Enum(id) => pending.extend(unit.enums[id].fixed),
            _ if entry.is_opaque => {}
            Item::Record(id) => pending.extend(unit.records[id].fields.iter().map(|field| field.ty)),
            Item::Typedef(id) if self.is_built_in(id) => {}
            Item::Typedef(id) => pending.push(unit.typedefs[id].target),
        }
    }
}

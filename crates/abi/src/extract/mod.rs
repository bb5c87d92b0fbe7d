//! From a header that has been read to its [`Interface`].

mod attributes;
mod code;
mod constants;
mod exports;
mod macros;
mod private_fields;
mod skipped;
mod types;
mod uses;
mod versions;

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use lockstep_c::lex::{Pos, Symbol};
use lockstep_c::unit::{self, Item, Origin, Shape, Unit, Unlinkable};
use lockstep_c::{Macro, TranslationUnit};
use lockstep_core::Location;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub(crate) use self::code::KnownCode;
use self::exports::Marks;
use self::private_fields::PrivateFields;
use crate::conventions::Names;
use crate::interface::{Export, Interface, Link, Object};
use crate::library::Skipped;
use crate::types::untagged_key;

/// The header's own declarations, and the types that they reach.
///
/// With `old`, it also has whatever `old` names, wherever that is declared now.
pub(super) fn interface(
    header: &TranslationUnit,
    skipped: &[Skipped],
    names: &Names,
    known_code: &KnownCode,
    old: Option<&Interface>,
) -> Interface {
    let unit = &header.unit;
    let most_parameters = unit.signatures.iter().map(|signature| signature.parameters.len()).max().unwrap_or(0);
    let own_macros = header.macros.all().iter().filter(|it| !it.is_system);
    let mut definitions = FxHashMap::with_capacity_and_hasher(own_macros.clone().count(), FxBuildHasher);
    definitions.extend(own_macros.map(|&it| (it.name, it)));
    let mut extractor = Extractor {
        header,
        unit,
        names,
        known_code,
        old,
        aliases: aliases(header),
        depths: depths(unit),
        marks: Marks::new(header, skipped),
        private_fields: PrivateFields::new(header, &definitions),
        definitions,
        numbered: (1..=most_parameters).map(|number| format!("${number}")).collect(),
        pending: Vec::new(),
        seen: FxHashSet::default(),
        found: Interface::default(),
    };
    extractor.add_objects();
    extractor.add_own_types();
    extractor.add_reached_types();
    extractor.add_uses();
    extractor.add_constants();
    extractor.add_macros();
    extractor.add_code();
    extractor.add_skipped();
    let mut found = extractor.found;
    found.private_macros.extend(extractor.private_fields.parts.into_iter().map(str::to_owned));
    forget_unused_layouts(&mut found);
    found
}

struct Extractor<'a> {
    header: &'a TranslationUnit,
    unit: &'a Unit,
    names: &'a Names,
    known_code: &'a KnownCode,
    old: Option<&'a Interface>,
    /// The typedef names of each record and enum.
    aliases: FxHashMap<Id, Vec<&'a str>>,
    /// By record.
    depths: Vec<usize>,
    marks: Marks,
    /// The last definition of each of the project's macros, in force or not.
    definitions: FxHashMap<Symbol, Macro>,
    private_fields: PrivateFields<'a>,
    /// `$1`, `$2` and so on, which stand for parameters in code.
    numbered: Vec<String>,
    /// The types that have been named, and are yet to be added.
    pending: Vec<Item>,
    seen: FxHashSet<Id>,
    found: Interface,
}

/// An [`Item`] that can be hashed.
type Id = (u8, usize);

fn id(item: Item) -> Id {
    match item {
        Item::Record(id) => (0, id),
        Item::Enum(id) => (1, id),
        Item::Typedef(id) => (2, id),
    }
}

fn aliases(header: &TranslationUnit) -> FxHashMap<Id, Vec<&str>> {
    let mut aliases = FxHashMap::<Id, Vec<&str>>::default();
    for typedef in &header.unit.typedefs {
        let item = match header.unit.shape(typedef.target) {
            Shape::Record(id) => Item::Record(id),
            Shape::Enum(id) => Item::Enum(id),
            _ => continue,
        };
        aliases.entry(id(item)).or_default().push(header.text(typedef.name));
    }
    aliases
}

/// For each record, how deep it holds others.
fn depths(unit: &Unit) -> Vec<usize> {
    let mut depths = vec![0; unit.records.len()];
    for item in &unit.items {
        let Item::Record(id) = *item else { continue };
        for field in &unit.records[id].fields {
            if let Shape::Record(inner) = unit.resolved(unit.innermost(field.ty)) {
                depths[id] = depths[id].max(depths[inner] + 1);
            }
        }
    }
    depths
}

/// The size of a system's or a private record matters only where callers make room for one.
fn forget_unused_layouts(found: &mut Interface) {
    let fields = found.records.values().flat_map(|record| &record.fields).filter_map(|field| found.held(&field.ty));
    let held = fields.chain(found.passed_by_value().map(|(key, _)| key));
    let is_external = |key: &&str| found.records.get(*key).is_some_and(|record| record.is_external);
    let held: FxHashSet<String> = held.filter(is_external).map(str::to_owned).collect();
    for (key, record) in &mut found.records {
        if record.is_external && !held.contains(key) {
            record.layout = None;
        }
    }
}

impl<'a> Extractor<'a> {
    fn text(&self, symbol: Symbol) -> &'a str {
        self.header.text(symbol)
    }

    fn locate(&self, pos: Pos) -> Option<Location> {
        Some(self.header.files.locate(pos))
    }

    /// A number for a record or an enum that is the same in every variant of the library.
    fn identity(&self, pos: Option<Pos>, name: impl Hash) -> u64 {
        let file = pos.map(|pos| (self.header.files.file_of(pos), pos));
        FxBuildHasher.hash_one((file.map(|(file, pos)| (file.source.path().as_os_str(), pos - file.base)), name))
    }

    fn is_system(&self, pos: Option<Pos>) -> bool {
        pos.map(|pos| self.header.files.file_of(pos)).is_none_or(|file| file.system && !file.own)
    }

    fn is_private(&self, names: &[&str]) -> bool {
        self.names.private.has(names) || names.iter().any(|name| self.header.filter.blocks(name))
    }

    /// Whether something that is declared at `pos` is guarded for its own sake.
    fn is_own(&self, pos: Pos, names: &[&str]) -> bool {
        self.header.filter.wants(&self.header.files, pos, names.iter().copied()) && !self.is_private(names)
    }

    fn is_wanted(&self, pos: Pos, name: &str) -> bool {
        self.is_own(pos, &[name]) || (self.old.is_some_and(|old| old.has(name)) && !self.is_private(&[name]))
    }

    fn add_objects(&mut self) {
        let mut objects = BTreeMap::<String, Object>::new();
        let statics = self.unit.constants.iter().filter(|constant| constant.origin == Origin::Static);
        let constants: FxHashSet<Symbol> = statics.map(|constant| constant.name).collect();
        for declared in &self.unit.objects {
            let (name, linkage) = (self.text(declared.name), &self.unit.linkages[declared.linkage]);
            let symbol = linkage.overloaded.then(|| self.header.linker_symbol(declared)).flatten();
            let key = symbol.as_deref().unwrap_or(name);
            let is_constant = declared.is_static && constants.contains(&declared.name);
            if !objects.contains_key(key) && self.is_wanted(declared.site.pos, name) && !is_constant {
                objects.insert(key.to_owned(), self.object(declared));
            }
            // Each declaration of a name adds to what the others say.
            let Some(object) = objects.get_mut(key) else { continue };
            object.noreturn |= declared.says_noreturn;
            if object.link.uses_symbol() {
                object.export = object.export.max(self.export_at(declared.site));
                object.has_c_linkage |= self.header.is_cpp() || self.marks.has_c_linkage(declared.site);
            }
            self.add_attributes(|| key.to_owned(), declared.site, self.unit.signature(linkage.ty));
            self.add_namespace(key, declared.name);
        }
        self.found.objects = objects;
    }

    fn object(&mut self, declared: &unit::Object) -> Object {
        let linkage = &self.unit.linkages[declared.linkage];
        let link = match linkage.unlinkable {
            Some(Unlinkable::Static | Unlinkable::StaticInline) => Link::Static,
            Some(Unlinkable::OnlyInline) => Link::Inline,
            _ if linkage.hidden => Link::Hidden,
            Some(Unlinkable::ThreadLocal) => Link::ThreadLocal,
            Some(Unlinkable::Overloaded | Unlinkable::Attribute(_)) | None => Link::Exported,
        };
        let symbol = Some(self.header.symbol(declared)).filter(|symbol| symbol != self.text(declared.name));
        Object {
            ty: self.convert(linkage.ty),
            link,
            symbol: symbol.map(|symbol| symbol.escape_debug().to_string().replace(';', r"\u{3b}")),
            noreturn: self.unit.signature(linkage.ty).is_some_and(|it| it.noreturn),
            export: Export::Unmarked,
            has_c_linkage: false,
            at: self.locate(declared.site.pos),
        }
    }

    fn add_own_types(&mut self) {
        for typedef in &self.unit.typedefs {
            let name = self.text(typedef.name);
            let was_external_record = |old: &Interface| old.has_tag(&untagged_key("struct", name));
            if typedef.site.is_some_and(|site| self.is_wanted(site.pos, name))
                || self.old.is_some_and(was_external_record)
            {
                self.convert(typedef.ty);
            }
        }
        let records = self.unit.records.iter().enumerate().map(|(id, it)| (Item::Record(id), it.tag, it.site));
        let enums = self.unit.enums.iter().enumerate().map(|(id, it)| (Item::Enum(id), it.tag, Some(it.site)));
        for (item, tag, site) in records.chain(enums) {
            let (Some(_), Some(site)) = (tag, site) else { continue };
            if self.is_own(site.pos, &self.names_of(item)) || self.old.is_some_and(|old| old.has_tag(&self.key(item))) {
                self.reach(item);
            }
        }
    }
}

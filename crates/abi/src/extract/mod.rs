//! From a header that has been read to its [`Interface`].

mod constants;
mod macros;
mod types;
mod versions;

use std::collections::BTreeMap;

use lockstep_core::Location;
use rustc_hash::{FxHashMap, FxHashSet};

use super::conventions::Names;
use super::interface::{Interface, Link, Object};
use super::types::untagged_key;
use lockstep_c::TranslationUnit;
use lockstep_c::lex::{Pos, Symbol};
use lockstep_c::unit::{self, Item, Origin, Shape, Unit, Unlinkable};

/// The header's own declarations, and the types that they reach.
///
/// With `old`, it also has whatever `old` names, wherever that is declared now.
pub(super) fn interface(header: &TranslationUnit, names: &Names, old: Option<&Interface>) -> Interface {
    let unit = &header.unit;
    let mut extractor = Extractor {
        header,
        unit,
        names,
        old,
        aliases: aliases(header),
        ranks: ranks(unit),
        pending: Vec::new(),
        seen: FxHashSet::default(),
        found: Interface::default(),
    };
    extractor.add_objects();
    extractor.add_own_types();
    extractor.add_reached_types();
    extractor.add_constants();
    extractor.add_macros();
    let mut found = extractor.found;
    forget_unused_layouts(&mut found);
    found
}

struct Extractor<'a> {
    header: &'a TranslationUnit,
    unit: &'a Unit,
    names: &'a Names,
    old: Option<&'a Interface>,
    /// The typedef names of each record and enum.
    aliases: FxHashMap<Id, Vec<&'a str>>,
    /// By record.
    ranks: Vec<usize>,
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

/// The complete records in the order in which they became so, and then the others.
fn ranks(unit: &Unit) -> Vec<usize> {
    let mut ranks: Vec<usize> = (unit.items.len()..).take(unit.records.len()).collect();
    for (rank, item) in unit.items.iter().enumerate() {
        if let Item::Record(id) = *item {
            ranks[id] = rank;
        }
    }
    ranks
}

/// The size of a system's or a private record matters only where callers make room for one.
fn forget_unused_layouts(found: &mut Interface) {
    let fields = found.records.values().flat_map(|record| &record.fields).filter_map(|field| found.held(&field.ty));
    let held = fields.chain(found.passed_by_value().map(|(key, _)| key));
    let is_external = |key: &&str| found.records.get(*key).is_some_and(|record| record.is_external);
    let held: FxHashSet<String> = held.filter(is_external).map(str::to_owned).collect();
    let unused = found.records.iter_mut().filter(|(key, record)| record.is_external && !held.contains(*key));
    unused.for_each(|(_, record)| record.layout = None);
}

impl<'a> Extractor<'a> {
    fn text(&self, symbol: Symbol) -> &'a str {
        self.header.text(symbol)
    }

    fn locate(&self, pos: Pos) -> Option<Location> {
        Some(self.header.files.locate(pos))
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
            if let Some(earlier) = objects.get_mut(key) {
                earlier.noreturn |= declared.says_noreturn;
            } else if self.is_wanted(declared.site.pos, name) && !is_constant {
                objects.insert(key.to_owned(), self.object(declared));
            }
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
            noreturn: declared.says_noreturn || self.unit.signature(linkage.ty).is_some_and(|it| it.noreturn),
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

//! Enums, in each style.

use std::fmt::Write;

use lockstep_core::Slashed;
use rustc_hash::FxHashMap;

use super::Writer;
use super::file::Rank;
use super::namespaces::{own_name, plain_name};
use super::rules::identifier;
use crate::style::{EnumStyle, FoundKind, TypeKind, Variant, VariantRole};
use lockstep_c::unit::{Data, EnumId, Integer, Item, Site};

struct Enumerator {
    name: String,
    value: String,
    site: Site,
    is_constant: bool,
}

impl Writer<'_> {
    pub(super) fn write_enum(&mut self, id: EnumId) {
        let (item, style) = (Item::Enum(id), self.catalog.enum_styles[id]);
        let enumerators = self.enumerators(id);
        self.announce_type(item, FoundKind::Type(TypeKind::Enum));
        match style {
            EnumStyle::Constants => self.write_constants(id, &enumerators),
            EnumStyle::Module => self.write_module(id, &enumerators),
            EnumStyle::Rust | EnumStyle::RustNonExhaustive => self.write_rust_enum(id, enumerators),
            _ => self.write_newtype(id, &enumerators),
        }
    }

    fn is_rust_enum(&self, id: EnumId) -> bool {
        matches!(self.catalog.enum_styles[id], EnumStyle::Rust | EnumStyle::RustNonExhaustive)
    }

    /// Those that are not hidden. The ones that must be constants come last, so that the others keep their values.
    fn enumerators(&self, id: EnumId) -> Vec<Enumerator> {
        let (found, hooks) = (&self.unit.enums[id], self.rules.hooks);
        let integer = found.underlying.unwrap_or(Integer::Int);
        let (parent, is_signed, is_bool) =
            (&self.enum_in_c(id), self.unit.is_signed(integer), integer == Integer::Bool);
        let describe = |&index: &usize| {
            let constant = &self.unit.constants[index];
            let Data::Integer(value) = constant.value.data else { return None };
            let (name, value) = (own_name(self.header, constant.name), self.unit.wrap(value, integer));
            let (variant, notes) =
                (Variant { parent, name, value, is_signed, is_bool }, self.annotator.at(constant.site));
            let role = hooks.variant_role(&variant).unwrap_or(match (notes.hide, notes.constant) {
                (true, _) => VariantRole::Hidden,
                (_, true) => VariantRole::Constant,
                _ => VariantRole::Usual,
            });
            let renamed = hooks.variant_name(&variant).or(notes.replaces).or_else(|| self.rules.renames.apply(name));
            (role != VariantRole::Hidden).then(|| Enumerator {
                name: identifier(renamed.as_deref().unwrap_or(name)).into_owned(),
                value: if is_bool && !self.is_sized(id) { (value != 0).to_string() } else { value.to_string() },
                site: constant.site,
                is_constant: role == VariantRole::Constant,
            })
        };
        let mut all: Vec<Enumerator> = found.enumerators.iter().filter_map(describe).collect();
        all.sort_by_key(|enumerator| enumerator.is_constant);
        all
    }

    /// An enum as clang spells it. Callbacks look for the words of one that has no name.
    fn enum_in_c(&self, id: EnumId) -> String {
        let (found, entry) = (&self.unit.enums[id], &self.catalog[Item::Enum(id)]);
        match (found.tag, found.typedef) {
            (Some(_), _) if self.header.parsed.is_cpp() => entry.c_name.clone(),
            (Some(tag), _) => ["enum ", self.header.text(tag)].concat(),
            (None, Some(typedef)) if !entry.is_anonymous => {
                self.header.text(self.unit.typedefs[typedef].name).to_owned()
            }
            (None, _) => {
                let place = self.header.parsed.files.locate(found.site.pos);
                format!("enum (unnamed at {}:{}:{})", place.source.path().slashed(), place.line(), place.start().column)
            }
        }
    }

    fn is_sized(&self, id: EnumId) -> bool {
        self.style.sized_enum_types || self.is_rust_enum(id)
    }

    /// The integer type that it is based on.
    fn representation(&self, id: EnumId) -> String {
        let found = &self.unit.enums[id];
        match (found.underlying, found.fixed) {
            (None, _) => "i32".to_owned(),
            (Some(integer), _) if self.is_sized(id) => self.sized_integer(integer),
            (_, Some(written)) => self.spell(written),
            (Some(integer), None) => self.integer(integer),
        }
    }

    /// The name of an enumerator as a free constant.
    fn prefixed(&self, id: EnumId, name: &str) -> String {
        let entry = &self.catalog[Item::Enum(id)];
        let owner =
            if entry.is_anonymous { entry.parent.map(|id| &self.catalog[Item::Record(id)]) } else { Some(entry) };
        let has_prefix = self.style.enum_prefixes || (entry.is_anonymous && self.is_rust_enum(id));
        match (owner, self.unit.enums[id].enumerators.first()) {
            (Some(owner), _) if has_prefix => [&owner.name, "_", name].concat(),
            // In C++, it is the namespace or the record around the enum that gives the prefix.
            (None, Some(&first)) => {
                let first = self.unit.constants[first].name;
                let plain = plain_name(self.header, self.style, first);
                [plain.strip_suffix(own_name(self.header, first)).unwrap_or_default(), name].concat()
            }
            _ => name.to_owned(),
        }
    }

    fn write_free_constant(&mut self, id: EnumId, enumerator: &Enumerator, value: &str) {
        let wanted = self.prefixed(id, &enumerator.name);
        // A macro that only lets `#ifdef` see the enumerator has taken its place.
        if self.macro_values.get(&wanted) != Some(&enumerator.value) {
            let (name, doc) = (self.plan.values.claim(wanted), self.doc(enumerator.site, 0));
            let ty = &self.catalog[Item::Enum(id)].name;
            self.file.push(Rank::Constant, format!("{doc}pub const {name}: {ty} = {value};\n"));
        }
    }

    fn inner_constants(&self, enumerators: &[Enumerator], ty: &str, value: impl Fn(&str) -> String) -> String {
        let line = |each: &Enumerator| {
            format!("{}    pub const {}: {ty} = {};\n", self.doc(each.site, 1), each.name, value(&each.value))
        };
        enumerators.iter().map(line).collect()
    }

    fn write_constants(&mut self, id: EnumId, enumerators: &[Enumerator]) {
        let namesake = self.catalog.namesakes[id].map(|typedef| self.unit.typedefs[typedef].ty);
        for each in enumerators {
            let value = namesake.map_or_else(|| each.value.clone(), |ty| self.wrap_in_newtypes(ty, &each.value));
            self.write_free_constant(id, each, &value);
        }
        if namesake.is_none() {
            let entry = &self.catalog[Item::Enum(id)];
            let text = format!("{}pub type {} = {};\n", self.doc(entry.site, 0), entry.name, self.representation(id));
            self.file.push(Rank::Alias, text);
        }
    }

    fn write_module(&mut self, id: EnumId, enumerators: &[Enumerator]) {
        let entry = &self.catalog[Item::Enum(id)];
        let mut text = format!("pub mod {} {{\n    #[allow(unused_imports)]\n    use super::*;\n", entry.name);
        _ = writeln!(text, "{}    pub type Type = {};", self.doc(entry.site, 1), self.representation(id));
        text.extend([&self.inner_constants(enumerators, "Type", str::to_owned), "}\n"]);
        self.file.push(Rank::Module, text);
    }

    fn write_newtype(&mut self, id: EnumId, enumerators: &[Enumerator]) {
        let (item, style) = (Item::Enum(id), self.catalog.enum_styles[id]);
        let name = self.catalog[item].name.clone();
        if self.catalog[item].is_anonymous || matches!(style, EnumStyle::NewtypeGlobal | EnumStyle::FlagsGlobal) {
            for each in enumerators {
                self.write_free_constant(id, each, &format!("{name}({})", each.value));
            }
        } else {
            let constants = self.inner_constants(enumerators, &name, |value| format!("{name}({value})"));
            self.file.push(Rank::Impl, format!("impl {name} {{\n{constants}}}\n"));
        }
        if matches!(style, EnumStyle::Flags | EnumStyle::FlagsGlobal) {
            self.write_operator(&name, "BitOr", '|');
            self.write_operator(&name, "BitAnd", '&');
        }
        let heading = self.heading(item, TypeKind::Enum, "transparent");
        self.file.push(Rank::Struct, format!("{heading}pub struct {name}(pub {});\n", self.representation(id)));
    }

    fn write_operator(&mut self, name: &str, operator: &str, sign: char) {
        let (std, method, other) = (self.rules.std, operator.to_lowercase(), self.local_name("other"));
        let body =
            format!("fn {method}(self, {other}: Self) -> Self {{\n        Self(self.0 {sign} {other}.0)\n    }}");
        let text = format!(
            "impl {std}::ops::{operator}<{name}> for {name} {{\n    type Output = Self;\n    #[inline]\n    {body}\n}}\n"
        );
        self.file.push(Rank::Impl, text);
        let body =
            format!("fn {method}_assign(&mut self, {other}: Self) {{\n        self.0 {sign}= {other}.0;\n    }}");
        self.file.push(
            Rank::Impl,
            format!("impl {std}::ops::{operator}Assign for {name} {{\n    #[inline]\n    {body}\n}}\n"),
        );
    }

    /// Rust allows one variant for each value, so later ones become constants.
    fn write_rust_enum(&mut self, id: EnumId, enumerators: Vec<Enumerator>) {
        let item = Item::Enum(id);
        let (name, is_anonymous) = (self.catalog[item].name.clone(), self.catalog[item].is_anonymous);
        let (mut variants, mut repeats, mut by_value) = (String::new(), String::new(), FxHashMap::default());
        for each in &enumerators {
            let first: &str = by_value.entry(each.value.as_str()).or_insert(each.name.as_str());
            let (is_variant, path) = (first == each.name, format!("{name}::{first}"));
            if is_variant {
                _ = writeln!(variants, "{}    {} = {},", self.doc(each.site, 1), each.name, each.value);
            } else if !is_anonymous {
                _ = writeln!(repeats, "{}    pub const {}: {name} = {path};", self.doc(each.site, 1), each.name);
            }
            if is_anonymous || (is_variant && each.is_constant) {
                self.write_free_constant(id, each, &path);
            }
        }
        if variants.is_empty() {
            variants.push_str("    __bindgen_cannot_repr_c_on_empty_enum = 0,\n");
        }
        if !repeats.is_empty() {
            self.file.push(Rank::Impl, format!("impl {name} {{\n{repeats}}}\n"));
        }
        let heading = self.heading(item, TypeKind::Enum, &self.representation(id));
        let open = if self.catalog.enum_styles[id] == EnumStyle::Rust { "" } else { "#[non_exhaustive]\n" };
        self.file.push(Rank::Enum, format!("{heading}{open}pub enum {name} {{\n{variants}}}\n"));
    }
}

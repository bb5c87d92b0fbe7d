//! Rust with bindgen's names and types.
//!
//! The plan says how records are laid out and what Rust cannot express, as it does for the other bindings. Hooks need
//! not be `Send`, so all of this runs on the caller's stack, and recurses no deeper than function types nest.

mod aliases;
mod annotations;
mod bit_fields;
mod catalog;
mod constants;
mod enums;
mod file;
mod helpers;
mod impls;
mod loader;
mod namespaces;
mod objects;
mod patterns;
mod records;
mod rules;
mod traits;
mod types;
mod wrappers;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fmt::Write;

use lockstep_core::Result;
use lockstep_core::language::rust::doc_comment;
use rustc_hash::{FxHashMap, FxHashSet};

use self::annotations::Annotator;
use self::catalog::{Catalog, Role, all_items};
use self::file::File;
use self::helpers::Helper;
use self::objects::Chosen;
use self::rules::{Rules, identifier};
use super::{Bindings, Language, Plan};
use crate::Header;
use crate::style::{Found, FoundKind, Hooks, RustStyle, TypeKind, Visibility};
use lockstep_c::lex::Pos;
use lockstep_c::unit::{Constant, Item, Origin, Site, Type, Unit};

struct Writer<'a> {
    header: &'a Header,
    unit: &'a Unit,
    style: &'a RustStyle,
    rules: Rules<'a>,
    annotator: Annotator<'a>,
    catalog: Catalog<'a>,
    plan: Plan<'a>,
    /// The traits of each type, by its number in the catalog.
    known: Vec<traits::Known>,
    has_opaque_aliases: bool,
    /// The names that constants, variables and tuple structs may get, which no parameter of a method can have.
    value_names: FxHashSet<String>,
    /// The value of each macro that is written, by its Rust name.
    macro_values: FxHashMap<String, String>,
    overloads: FxHashMap<String, usize>,
    values_found: Cell<usize>,
    /// Whether integers are being spelled without their typedefs.
    resolves_integers: Cell<bool>,
    helpers: RefCell<BTreeSet<Helper>>,
    file: File,
    loaded: Vec<loader::Symbol>,
    wrappers: String,
}

enum Declaration<'a> {
    Type(Item),
    Object(Chosen<'a>),
    Static(&'a Constant),
}

pub(crate) fn generate<'a>(header: &'a Header, style: &'a RustStyle, hooks: &'a dyn Hooks) -> Result<Bindings> {
    super::refuse_thnn(header)?;
    namespaces::check(header, style)?;
    let (rules, annotator) = (Rules::new(style, hooks)?, Annotator::new(header));
    let objects = objects::choose(header, style, &rules, annotator);
    let statics = chosen_statics(header, style);
    let object_types = objects.iter().flat_map(|it| [it.object.ty, header.parsed.unit.linkages[it.object.linkage].ty]);
    let used: Vec<Type> = object_types.chain(statics.iter().map(|constant| constant.value.ty)).collect();
    let catalog = Catalog::new(header, style, &rules, annotator, used);

    let mut writer = Writer::new(header, style, rules, annotator, catalog);
    writer.arrange_records();
    writer.find_traits();
    writer.write_macros();
    for declaration in writer.in_order(objects, statics) {
        match declaration {
            Declaration::Type(Item::Record(id)) => writer.write_record(id),
            Declaration::Type(Item::Enum(id)) => writer.write_enum(id),
            Declaration::Type(Item::Typedef(id)) => writer.write_alias(id),
            Declaration::Object(chosen) => writer.write_object(&chosen),
            Declaration::Static(constant) => writer.write_static(constant),
        }
    }
    if let Some(name) = &style.loader {
        writer.write_loader(name);
    }
    writer.write_helpers();
    Ok(writer.finish())
}

/// The `static const` variables that the patterns ask for.
fn chosen_statics<'a>(header: &'a Header, style: &RustStyle) -> Vec<&'a Constant> {
    let is_chosen = |constant: &&Constant| {
        let name = identifier(header.text(constant.name));
        header.parsed.filter.wants(&header.parsed.files, constant.site.pos, [&*name])
    };
    let statics =
        header.parsed.unit.constants.iter().filter(|constant| style.variables && constant.origin == Origin::Static);
    statics.filter(is_chosen).collect()
}

fn keyword(visibility: Visibility) -> &'static str {
    match visibility {
        Visibility::Private => "",
        Visibility::Crate => "pub(crate) ",
        Visibility::Public => "pub ",
    }
}

impl<'a> Writer<'a> {
    fn new(
        header: &'a Header,
        style: &'a RustStyle,
        rules: Rules<'a>,
        annotator: Annotator<'a>,
        catalog: Catalog<'a>,
    ) -> Self {
        let unit = &header.parsed.unit;
        let variables = unit.objects.iter().filter(|object| unit.signature(object.ty).is_none()).map(|it| it.name);
        let values =
            variables.chain(unit.constants.iter().map(|it| it.name)).chain(header.macro_values.keys().copied());
        let tuple_structs =
            all_items(unit).filter(|&it| catalog.is_tuple_struct(it)).map(|it| catalog[it].name.clone());
        Writer {
            header,
            unit,
            style,
            rules,
            annotator,
            plan: Plan::empty(header, Language::Rust),
            known: Vec::new(),
            has_opaque_aliases: (0..unit.typedefs.len()).any(|id| catalog[Item::Typedef(id)].is_opaque),
            value_names: values.map(|name| identifier(header.text(name)).into_owned()).chain(tuple_structs).collect(),
            catalog,
            macro_values: FxHashMap::default(),
            overloads: FxHashMap::default(),
            values_found: Cell::new(0),
            resolves_integers: Cell::new(false),
            helpers: RefCell::default(),
            file: File::default(),
            loaded: Vec::new(),
            wrappers: String::new(),
        }
    }

    /// What is written, in the order in which the preprocessor met it. The compiler's own types come last.
    fn in_order(&self, objects: Vec<Chosen<'a>>, statics: Vec<&'a Constant>) -> Vec<Declaration<'a>> {
        let types = all_items(self.unit).filter(|&item| self.catalog[item].role == Role::Written);
        let mut all: Vec<(Option<Site>, Declaration<'a>)> =
            types.map(|item| (self.catalog[item].site, Declaration::Type(item))).collect();
        all.extend(objects.into_iter().map(|chosen| (Some(chosen.object.site), Declaration::Object(chosen))));
        all.extend(statics.into_iter().map(|constant| (Some(constant.site), Declaration::Static(constant))));
        all.sort_by_cached_key(|(site, _)| site.map_or((2, Vec::new()), |site| self.reading_order(site.pos)));
        all.into_iter().map(|(_, declaration)| declaration).collect()
    }

    /// The includes that lead to a place, after whether they start in the header and not on the command line.
    fn reading_order(&self, pos: Pos) -> (u8, Vec<Pos>) {
        let files = &self.header.parsed.files;
        let mut path: Vec<Pos> = std::iter::successors(Some(pos), |&at| files.file_of(at).included_at).collect();
        path.reverse();
        (u8::from(files.file_of(path[0]).base == 0), path)
    }

    fn write_static(&mut self, constant: &Constant) {
        let name = &namespaces::plain_name(self.header, self.style, constant.name);
        match self.known_value(constant.value.ty, constant.value) {
            Some((ty, value)) => _ = self.write_constant(name, constant.site, &ty, &value),
            None => self.plan.cannot_express(constant.name, constant.site, "constant of its type in this style"),
        }
    }

    /// Whole lines, indented `depth` times.
    fn doc(&self, site: impl Into<Option<Site>>, depth: usize) -> String {
        let lines = if self.style.comments { self.plan.doc(site) } else { Vec::new() };
        if lines.is_empty() {
            return String::new();
        }
        let indent = &"    "[..4 * depth];
        // bindgen hands a comment over with the space that follows its marker.
        let spaced: Vec<String> =
            lines.iter().map(|line| if line.is_empty() { String::new() } else { format!(" {line}") }).collect();
        match self.rules.hooks.comment(&spaced.join("\n")) {
            Some(markdown) => format!("{indent}#[doc = {markdown:?}]\n"),
            None => doc_comment(&lines).iter().flat_map(|line| [indent, line, "\n"]).collect(),
        }
    }

    fn must_use(&self, item: Item) -> bool {
        self.catalog[item].annotations.must_use || self.rules.must_use.matches(&self.catalog[item].c_name)
    }

    /// The lines before a `struct`, an `enum` or a `union`.
    fn heading(&self, item: Item, kind: TypeKind, repr: &str) -> String {
        let (entry, derives) = (&self.catalog[item], self.derive_list(item, kind));
        let mut text = format!("{}#[repr({repr})]\n", self.doc(entry.site, 0));
        if !derives.is_empty() {
            _ = writeln!(text, "#[derive({})]", derives.join(", "));
        }
        // Those of a typedef are its member's.
        let own = if matches!(item, Item::Typedef(_)) { &[][..] } else { &entry.annotations.attributes };
        for line in own.iter().chain(&self.rules.hooks.attributes(&entry.name, kind)) {
            text.extend([line, "\n"]);
        }
        text + if self.must_use(item) { "#[must_use]\n" } else { "" }
    }

    fn announce_type(&self, item: Item, kind: FoundKind) {
        let (entry, files) = (&self.catalog[item], &self.header.parsed.files);
        let (c_name, pos) = ((!entry.is_anonymous).then_some(&*entry.c_name), entry.site.map(|site| site.pos));
        self.rules.hooks.found(&Found { id: self.catalog.number(item), kind, c_name, name: &entry.name, files, pos });
    }

    fn announce_value(&self, kind: FoundKind, c_name: &str, name: &str, site: Site) {
        let id = self.catalog.len() + self.values_found.replace(self.values_found.get() + 1);
        let (c_name, files, pos) = (Some(c_name), &self.header.parsed.files, Some(site.pos));
        self.rules.hooks.found(&Found { id, kind, c_name, name, files, pos });
    }

    /// A build hides warnings, so the file itself ends with what it lacks.
    fn finish(mut self) -> Bindings {
        let left_out: Vec<_> = self.plan.take_left_out().collect();
        let mut text = self.file.finish(self.style, &self.header.file_name);
        for each in &left_out {
            _ = writeln!(text, "// {} is left out: {}.", each.what, each.reason);
        }
        Bindings { wrappers: self.wrappers, ..Bindings::new(text, left_out) }
    }
}

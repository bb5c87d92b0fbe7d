//! A Python module over ctypes: the model of its template.

mod aliases;
mod enums;
mod functions;
mod hints;
mod lengths;
mod passing;
mod platform;
mod records;
mod spelling;
mod strings;

use lockstep_core::language::python;
use lockstep_core::{Diagnostic, Template};
use lockstep_templates::headers::{CTYPES, CTYPES_SUPPORT};
use rustc_hash::FxHashSet;
use serde::Serialize;

pub(super) use self::aliases::Aliases;
use self::enums::Enums;
use self::functions::External;
pub(super) use self::passing::obstacle as passing_obstacle;
use self::platform::Platform;
use self::records::{Class, Record};
use self::strings::Strings;
use super::{Name, Plan, bytes_literal};
use lockstep_c::unit::{Data, Integer, Item, Site, Value};

#[derive(Serialize)]
struct Module<'a> {
    header: String,
    platform: Platform,
    support: &'static str,
    /// The names of the protocol that `load` gives, and of the functions that the module has besides.
    library: String,
    forget: String,
    pointer_of: String,
    enums: &'a [enums::Class<'a>],
    classes: Vec<Class<'a>>,
    hidden_classes: Vec<&'a str>,
    /// Each comes after what it contains.
    definitions: Vec<Definition<'a>>,
    constants: Vec<Assignment<'a>>,
    functions: Vec<External<'a>>,
    variables: Vec<External<'a>>,
    unbound_macros: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Definition<'a> {
    Alias(Assignment<'a>),
    Record(Record<'a>),
}

#[derive(Serialize)]
struct Assignment<'a> {
    doc: Vec<String>,
    name: &'a str,
    value: String,
}

/// A plan, with what only Python needs to know of it.
struct Writer<'a> {
    plan: &'a Plan<'a>,
    enums: Enums<'a>,
    strings: Strings,
    /// The names of all members, functions and variables. Inside its class, each hides a type of the same name.
    member_names: FxHashSet<&'a str>,
}

pub(super) fn render(plan: &Plan<'_>, aliases: &Aliases<'_>) -> Result<String, Diagnostic> {
    let mut taken = TopLevel::of(plan);
    taken.0.extend(aliases.types.iter().map(|(name, _)| name.to_string()));
    let fields = plan.unit.records.iter().flat_map(|record| &record.fields).filter_map(|field| field.name);
    let member_names = fields.map(|name| plan.header.text(name)).chain(plan.objects.iter().map(|(name, _)| &**name));
    let writer = Writer {
        plan,
        enums: Enums::of(plan, &mut taken),
        strings: Strings::of(plan),
        member_names: member_names.collect(),
    };
    let classes = writer.classes();
    let class_names = classes.iter().map(|class| class.name).chain(writer.enums.classes.iter().map(|it| &*it.name));
    let mut unbound_macros = plan.unbound_macros();
    unbound_macros.retain(|name| !aliases.macros.contains(name));
    let module = Module {
        header: python::opening_comment(&plan.header.file_name),
        platform: Platform::of(&plan.unit.target),
        support: CTYPES_SUPPORT,
        library: taken.claim("Library".to_owned()),
        forget: taken.claim("forget".to_owned()),
        pointer_of: taken.claim("pointer_of".to_owned()),
        enums: &writer.enums.classes,
        hidden_classes: class_names.filter(|name| writer.member_names.contains(name)).collect(),
        classes,
        definitions: writer.definitions().into_iter().chain(aliases.types.iter().map(alias_of_type)).collect(),
        constants: writer.constants(),
        functions: writer.functions(),
        variables: writer.variables(),
        unbound_macros: super::in_lines(unbound_macros),
    };
    Template::built_in("ctypes.jinja", CTYPES).render(&module)
}

fn alias_of_type<'a>((name, target): &'a (Name<'a>, &str)) -> Definition<'a> {
    Definition::Alias(Assignment { doc: Vec::new(), name, value: (*target).to_owned() })
}

/// The names of the module. What the generator adds gives way to what the header declares.
struct TopLevel(FxHashSet<String>);

impl TopLevel {
    fn of(plan: &Plan<'_>) -> Self {
        let types = [&plan.record_names, &plan.enum_names, &plan.typedef_names].into_iter().flatten().flatten();
        TopLevel(types.chain(plan.constants.iter().map(|(name, _)| name)).map(|name| name.to_string()).collect())
    }

    fn claim(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// The lines of a declaration's comment as a docstring.
fn docstring(plan: &Plan<'_>, site: impl Into<Option<Site>>) -> Vec<String> {
    let lines = plan.doc(site);
    if lines.is_empty() { lines } else { python::docstring(&lines) }
}

impl<'a> Writer<'a> {
    fn definitions(&self) -> Vec<Definition<'a>> {
        let (plan, unit) = (self.plan, self.plan.unit);
        let alias =
            |name, site: Option<Site>, value| Definition::Alias(Assignment { name, doc: docstring(plan, site), value });
        let enums = unit.enums.iter().zip(&plan.enum_names).filter_map(|(found, name)| {
            Some(alias(name.as_deref()?, Some(found.site), self.spell(found.underlying?.into())))
        });
        let others = unit.items.iter().filter_map(|&item| match item {
            Item::Record(id) => self.record(id).map(Definition::Record),
            Item::Typedef(id) if !self.strings.handles.contains(&id) => {
                let typedef = &unit.typedefs[id];
                Some(alias(plan.typedef_names[id].as_deref()?, typedef.site, self.spell(typedef.target)))
            }
            Item::Typedef(_) | Item::Enum(_) => None,
        });
        enums.chain(others).collect()
    }

    fn constants(&self) -> Vec<Assignment<'a>> {
        let constants = self.plan.constants.iter().map(|(name, constant)| Assignment {
            doc: docstring(self.plan, constant.site),
            name,
            value: self.enums.member(name, constant).unwrap_or_else(|| self.literal(constant.value)),
        });
        constants.collect()
    }

    fn literal(&self, value: Value) -> String {
        match (value.data, self.plan.unit.integer(value.ty)) {
            (Data::Text(index), _) => bytes_literal(&self.plan.unit.strings[index]),
            (Data::Integer(number), Some(Integer::UnsignedInt128)) => (number as u128).to_string(),
            (Data::Integer(number), Some(_)) => number.to_string(),
            (Data::Integer(address), None) => format!("ctypes.cast({address:#x}, {})", self.spell(value.ty)),
            (Data::Real(number), _) if number.is_finite() => format!("{number:?}"),
            (Data::Real(number), _) => format!("_builtins.float(\"{number}\")"),
            (Data::Object(_) | Data::Unknown(..), _) => unreachable!("a constant has a known value"),
        }
    }
}

//! pydantic 2's models and dataclasses, and the `class Config` of pydantic 1.

mod aliases;
mod methods;
mod options;
pub(super) mod types;

use std::sync::Arc;

use lockstep_model::{Constraint, Effect, Pick, Reading, Scalar, Type, UnknownKeys, Writing, formats};
use lockstep_python::{Binding, ClassRef, Function, Literal, Module, Role};

use super::Library;
use crate::read::applied::Applied;
use crate::read::hooks::Hook;
use crate::read::reader::{Base, Name, Options, Reader, Written};
use crate::read::record::{Declared, Fallback, Model, Record, Shape, Style, merged};
use crate::read::unknown::hiding;
use crate::values;

const NAME: &str = "pydantic";
/// What [`Style::reader`] calls pydantic 1.
const FIRST_VERSION: &str = "pydantic 1";
const MODEL_BASES: [&str; 4] = ["BaseModel", "RootModel", "GenericModel", "BaseSettings"];

pub(super) struct Pydantic;

impl Library for Pydantic {
    fn packages(&self) -> &'static [&'static str] {
        &[NAME, "pydantic_core", "pydantic_settings"]
    }

    fn record(&self, reader: &Reader<'_>, model: &Model) -> Option<Record> {
        let class = model.as_class().filter(|class| reader.derives_from(class, NAME, &MODEL_BASES))?;
        let parents = reader.inherited(class, NAME);
        let mut record = Record::of_library(NAME, attributes(reader, class, &parents));
        record.options = config(reader, class, &parents);
        if reader.derives_from(class, NAME, &["BaseSettings"]) {
            record.storage.unknown_keys = UnknownKeys::Forbid;
        }
        let is_root_model = reader.derives_from(class, NAME, &["RootModel"]);
        if is_root_model && record.fields.is_empty() {
            record.fields.push(root_of(reader, class));
        }
        if is_root_model || matches!(&record.fields[..], [only] if only.name == "__root__") {
            record.shape = Shape::Root;
        }
        let is_first_version = reader.outside_bases(class).iter().any(|base| base.0.starts_with("pydantic.v1."));
        record.storage.code = reader.unknown_options(&record.options, &options::CONFIG);
        if is_first_version {
            record.storage.code.extend(unannotated_fields(reader, class, &record.fields));
        }
        store(reader, Some(class), &mut record, if is_first_version { FIRST_VERSION } else { NAME });
        Some(record)
    }

    fn refine(&self, reader: &Reader<'_>, class: &ClassRef, record: &mut Record) {
        let lineage = reader.lineage(class);
        let decorators = lineage.iter().filter_map(|owner| reader.project.dataclass_decorator(owner));
        let is_decorated = decorators.into_iter().any(|decorator| Name::of(&decorator.target).package() == NAME);
        if is_decorated || lineage.iter().any(|owner| owner.class.bindings.get("__pydantic_config__").is_some()) {
            record.library = Some(NAME);
            record.options = attached_config(reader, class).unwrap_or_default();
            record.storage.code.extend(reader.unknown_options(&record.options, &options::CONFIG));
            store(reader, Some(class), record, NAME);
        }
    }

    fn hold(&self, reader: &Reader<'_>, model: &Model, holder: Option<&Record>, record: &mut Record) -> bool {
        let own = model.as_class().and_then(|class| attached_config(reader, class));
        let version = match holder.map(|holder| holder.style.reader) {
            Some(Some(version @ (NAME | FIRST_VERSION))) => version,
            None if own.is_some() || record.fields.iter().any(|field| !field_calls(reader, field).is_empty()) => NAME,
            _ => return false,
        };
        // The holder's own options have their digests on the holder.
        record.storage.code.extend(own.iter().flat_map(|own| reader.unknown_options(own, &options::CONFIG)));
        record.options = own.or_else(|| Some(holder?.options.clone())).unwrap_or_default();
        let unknown_keys = record.storage.unknown_keys;
        store(reader, model.as_class(), record, version);
        // Only a dict has room for unknown keys, and an array has none.
        if record.storage.is_array || (record.storage.unknown_keys == UnknownKeys::Keep && !record.is_plain_map) {
            record.storage.unknown_keys = unknown_keys;
        }
        true
    }

    fn hook(&self, reader: &Reader<'_>, module: &Module, method: &Function, decorator: &Applied) -> Option<Hook> {
        methods::hook(reader, module, method, decorator)
    }

    fn makes_hooks(&self, name: &Name) -> bool {
        methods::makes_hooks(name)
    }

    fn entry_points(&self, reader: &str) -> &'static [(&'static str, Effect)] {
        if matches!(reader, NAME | FIRST_VERSION) { methods::ENTRY_POINTS } else { &[] }
    }

    fn adapter(&self, reader: &Reader<'_>, call: &Applied) -> Option<(Written, Record)> {
        let ty = call.first("type").filter(|_| call.name.parts() == (NAME, "TypeAdapter"))?;
        let options = call.options.get("config").map(|config| reader.mapping(config)).unwrap_or_default();
        let mut record = Record { options, ..Record::default() };
        record.storage.code = reader.unknown_options(&call.options, &options::ADAPTER);
        record.storage.code.extend(reader.unknown_options(&record.options, &options::CONFIG));
        store(reader, None, &mut record, NAME);
        Some((ty, record))
    }

    fn key_function(&self, name: &Name) -> Option<fn(&str) -> String> {
        aliases::standard_generator(name)
    }
}

/// The configuration that a dataclass or a `TypedDict` has of its own, or from a base.
fn attached_config(reader: &Reader<'_>, class: &ClassRef) -> Option<Options> {
    reader.lineage(class).iter().find_map(|owner| {
        for written in owner.class.decorators.iter().map(|decorator| Written::new(&owner.module, decorator)) {
            let mut call = reader.applied(&written);
            if call.name.parts() == (NAME, "with_config") {
                let mut options = call.first("config").map(|config| reader.mapping(&config)).unwrap_or_default();
                call.options.entries.shift_remove("config");
                options.extend(call.options);
                return Some(options);
            }
        }
        let decorator = reader.project.dataclass_decorator(owner).filter(|it| Name::of(&it.target).package() == NAME);
        let given = decorator.and_then(|it| reader.decorator_options(&it).get("config").cloned());
        let attribute = || Some(Written::new(&owner.module, &reader.project.own_value(owner, "__pydantic_config__")?));
        Some(reader.mapping(&given.or_else(attribute)?))
    })
}

/// pydantic 1 makes a field of any public attribute, with the type of its value.
fn unannotated_fields(reader: &Reader<'_>, class: &ClassRef, fields: &[Declared]) -> Vec<lockstep_model::Code> {
    let mut code = Vec::new();
    for owner in reader.lineage(class).iter().rev() {
        for name in owner.class.bindings.names().filter(|name| !name.starts_with('_') && *name != "Config") {
            if let Some(Binding::Assign(assign)) = owner.class.bindings.get(name)
                && let (None, Some(value)) = (&assign.annotation, &assign.value)
                && fields.iter().all(|field| field.name != name)
            {
                let option = reader.hiding_option(name, &Written::new(&owner.module, value));
                code.push(lockstep_model::Code { kind: "attribute".to_owned(), ..option });
            }
        }
    }
    code
}

/// A later base replaces the options of an earlier one, and the class's own replace them all.
fn config(reader: &Reader<'_>, class: &ClassRef, parents: &[Arc<Record>]) -> Options {
    let mut options = Options::default();
    for (base, _) in reader.bases(class) {
        let Base::Model(base @ Model::Class(mixin)) = &base else { continue };
        match reader.record(base).filter(|record| parents.iter().any(|parent| Arc::ptr_eq(parent, record))) {
            Some(parent) => options.extend(parent.options.clone()),
            None => options.extend(own_config(reader, mixin)),
        }
    }
    options.extend(own_config(reader, class));
    options.extend(reader.keywords(&class.module, &class.class.keywords));
    options
}

fn own_config(reader: &Reader<'_>, class: &ClassRef) -> Options {
    // Code for both versions sets `model_config` under a condition, and `Config` otherwise.
    let value = match class.class.bindings.all("model_config") {
        [Binding::Assign(only)] => only.value.clone(),
        _ => reader.project.own_value(class, "model_config"),
    };
    let attribute = value.map(|value| reader.mapping(&Written::new(&class.module, &value)));
    attribute.or_else(|| reader.nested_options(class, "Config")).unwrap_or_default()
}

/// The annotated attributes of the class and of all its ancestors, models or not, that are fields.
fn attributes(reader: &Reader<'_>, class: &ClassRef, parents: &[Arc<Record>]) -> Vec<Declared> {
    let lineage = reader.lineage(class);
    let all = merged(lineage.iter().rev().flat_map(|it| reader.project.annotated_attributes(it)).map(Declared::of));
    let inherited: std::collections::HashMap<_, _> =
        parents.iter().rev().flat_map(|parent| &parent.fields).map(|field| (&field.name, field)).collect();
    let declare = |field: Declared| {
        let is_own = field.owner.as_ref() == Some(class);
        let chosen = inherited.get(&field.name).filter(|_| !is_own).map_or(&field, |inherited| inherited);
        let mut source =
            chosen.source.clone().filter(|_| field.source.as_ref().is_some_and(|it| it.role == Role::Field))?;
        // pydantic 1 lets a subclass change a default without the annotation.
        if let Some(value) = reader.project.own_value(class, &source.name) {
            (source.default, source.default_module) = (Some(value), class.module.clone());
        }
        let is_private = field.name.starts_with('_') && field.name != "__root__";
        let is_final =
            || reader.wrapping(&Written::new(&source.owner.module, &source.annotation)).qualifiers == ["Final"];
        if is_private || field.name == "model_config" {
            return None;
        }
        // A final attribute with a default is a constant of the class.
        let is_valued_final = source.default.is_some() && is_final();
        let field = Declared { exceeds_format_1: is_valued_final, ..Declared::of(source) };
        let mut specified = field.clone();
        let is_constant = is_valued_final && {
            specify(reader, &mut specified);
            !matches!(specified.fallback, Fallback::Required)
        };
        (!is_constant).then_some(field)
    };
    all.into_iter().filter_map(declare).collect()
}

/// The `T` of a base `RootModel[T]`.
fn root_of(reader: &Reader<'_>, class: &ClassRef) -> Declared {
    let found = reader.lineage(class).into_iter().find_map(|owner| {
        let is_root = |base: &Base| matches!(base, Base::Outside(name) if name.parts() == (NAME, "RootModel"));
        let (_, arguments) = reader.bases(&owner).into_iter().find(|(base, _)| is_root(base))?;
        Some((owner, arguments.into_iter().next()?))
    });
    let (owner, annotation) = found.unzip();
    Declared { owner, ..Declared::new("root", Model::Class(class.clone()).location(), annotation) }
}

/// Applies the configuration, and each field's `Field(...)`.
fn store(reader: &Reader<'_>, class: Option<&ClassRef>, record: &mut Record, version: &'static str) {
    let Record { fields, storage, options, .. } = record;
    let writes_aliases = reader.flag(options, "serialize_by_alias") == Some(true);
    for field in fields.iter_mut() {
        let specified = specify(reader, field);
        let is_optional = || field.annotation.as_ref().is_some_and(|it| reader.is_optional(it));
        if version == FIRST_VERSION && field.source.is_some() && field.assigned().is_none() && is_optional() {
            field.fallback = Fallback::Empty;
        }
        if !storage.is_array {
            field.keys = aliases::keys(reader, &field.name, &specified, options, &mut field.code);
            field.settle_stored_keys(writes_aliases);
        }
        if let Some(condition) = specified.get("exclude_if") {
            field.writing = Writing::Sometimes;
            field.code.push(hiding(reader.option_code("exclude_if", Effect::Writes, condition), false));
        }
        if reader.flag(&specified, "exclude") == Some(true) {
            field.writing = Writing::Never;
        }
        field.is_read &= !record.is_dataclass || reader.flag(&specified, "init") != Some(false);
    }
    if let Some(class) = class.filter(|_| record.shape == Shape::Struct) {
        fields.extend(methods::computed_fields(reader, class, options, fields));
    }
    let has_aliases = fields.iter().any(|field| field.keys.written != field.name);
    if let Some(option) = options.get("serialize_by_alias").filter(|_| writes_aliases && has_aliases) {
        storage.code.push(reader.option_code("serialize_by_alias", Effect::Picks, option));
    }
    if let Some(extra) = options.get("extra") {
        match reader.string(extra).unwrap_or_else(|| reader.name(&extra.module, &extra.expr).last().to_owned()).as_str()
        {
            "ignore" => storage.unknown_keys = UnknownKeys::Ignore,
            "forbid" => storage.unknown_keys = UnknownKeys::Forbid,
            "allow" => storage.unknown_keys = UnknownKeys::Keep,
            _ => storage.code.push(reader.hiding_option("extra", extra)),
        }
    }
    // Beside aliases, pydantic 1's table of fields may hold any option of a field.
    if let Some(listed) = options.get("fields").filter(|listed| !aliases::has_only_aliases(reader, listed)) {
        storage.code.push(reader.option_code("fields", Effect::Unknown, listed));
    }
    record.is_strict = reader.flag(&record.options, "strict") == Some(true);
    let reading = match version {
        FIRST_VERSION => Reading::Coercing,
        _ if record.is_strict => Reading::Exact,
        _ => Reading::Converting,
    };
    record.read_by(style(reader, &record.options, version), reading);
}

/// The calls of `Field` that a field has: those in its annotation, and then its value.
fn field_calls(reader: &Reader<'_>, field: &Declared) -> Vec<Written> {
    let annotated = field.annotation.iter().flat_map(|annotation| reader.wrapping(annotation).metadata);
    annotated.chain(field.assigned()).filter(|written| is_field_call(reader, written)).collect()
}

fn is_field_call(reader: &Reader<'_>, written: &Written) -> bool {
    written.expr.as_literal().is_none() && reader.applied(written).name.parts() == (NAME, "Field")
}

/// Sets a field's default and metadata, and gives the options of its `Field(...)`s together.
fn specify(reader: &Reader<'_>, field: &mut Declared) -> Options {
    let mut calls = field_calls(reader, field);
    match field.assigned() {
        Some(call) if calls.last().is_some_and(|last| last.location() == call.location()) => {
            field.fallback = Fallback::Required;
            field.metadata.push(call);
        }
        // Libraries on top of pydantic have a `Field` of their own, whose usual options are read, and its code noted.
        Some(call) if call.expr.as_call().is_some() && call.expr.head().last_name() == Some("Field") => {
            field.code.push(hiding(reader.code("function", "Field", Effect::Unknown, &call), true));
            field.fallback = Fallback::Required;
            calls.push(call);
        }
        Some(value) if is_required_marker(reader, &value) => field.fallback = Fallback::Required,
        _ => {}
    }
    let (mut options, has_plain_default) = (Options::default(), !matches!(field.fallback, Fallback::Required));
    for call in calls.iter().map(|call| reader.applied(call)) {
        let default = call.arguments().next().or_else(|| call.options.entries.get("default").cloned());
        let default = default.filter(|default| !is_required_marker(reader, default)).map(Fallback::value);
        let fallback = call.options.get("default_factory").cloned().map(Fallback::factory).or(default);
        if let Some(fallback) = fallback.filter(|_| !has_plain_default) {
            field.fallback = fallback;
        }
        field.doc = field.doc.take().or_else(|| reader.string(call.options.get("description")?));
        options.extend(aliases::spelled_out(call.options));
    }
    options
}

fn is_required_marker(reader: &Reader<'_>, value: &Written) -> bool {
    let name = reader.name(&value.module, &value.expr);
    value.expr.as_literal() == Some(&Literal::Ellipsis)
        || matches!(name.parts(), (NAME, "PydanticUndefined" | "Undefined" | "Required"))
}

/// How the options have bytes, times, strings and unions stored.
fn style(reader: &Reader<'_>, options: &Options, version: &'static str) -> Style {
    let setting = |name| reader.string(options.get(name)?);
    let bytes = |name| {
        Type::Str.formatted(match setting(name).as_deref() {
            Some("base64") => formats::BASE64_URL,
            Some("hex") => formats::HEX,
            _ => formats::UTF8,
        })
    };
    let lengths = ["min", "max"].into_iter().filter_map(|end| {
        let option = options.get(&format!("str_{end}_length")).or(options.get(&format!("{end}_anystr_length")))?;
        Some(Constraint::named(&format!("{end}_length"), values::stored(&reader.value(option)?)))
    });
    let pick = match version {
        FIRST_VERSION if reader.flag(options, "smart_union") == Some(true) => Pick::ExactThenFirst,
        FIRST_VERSION => Pick::First,
        _ => Pick::Best,
    };
    let mut style = Style::of(version, pick);
    style.read_as = vec![
        (Type::Bytes, bytes("val_json_bytes")),
        (Type::Str, Type::Str.constrained(&Vec::from_iter(lengths).into())),
    ];
    style.read_as.retain(|(declared, read)| declared != read);
    if bytes("ser_json_bytes") != bytes("val_json_bytes") {
        style.written_as.push((Type::Bytes, bytes("ser_json_bytes")));
    }
    let [datetime, date, time, duration] =
        [Scalar::Datetime, Scalar::Date, Scalar::Time, Scalar::Duration].map(Type::Scalar);
    let number = |format| Type::Float.formatted(format);
    style.written_as.extend(
        match (setting("ser_json_temporal").as_deref(), setting("ser_json_timedelta").as_deref()) {
            _ if version == FIRST_VERSION => {
                vec![(duration, number(formats::SECONDS)), (Type::Scalar(Scalar::Decimal), Type::Float)]
            }
            (Some("milliseconds"), _) => {
                [datetime, date, time, duration].map(|it| (it, number(formats::MILLISECONDS))).into()
            }
            (Some("seconds"), _) => {
                let [since_1970, seconds] = [formats::TIMESTAMP, formats::SECONDS].map(number);
                vec![(datetime, since_1970.clone()), (date, since_1970), (time, seconds.clone()), (duration, seconds)]
            }
            (None, Some("float")) => vec![(duration, number(formats::SECONDS))],
            _ => Vec::new(),
        },
    );
    for (name, value) in options.entries.iter().filter(|(name, _)| !options::CONFIG.harmless.contains(&name.as_str())) {
        let shown = reader.value(value).map(|value| value.repr());
        style.configuration += &format!("{name}={} ", shown.unwrap_or_else(|| reader.digest(&[value.piece()], None)));
    }
    style
}

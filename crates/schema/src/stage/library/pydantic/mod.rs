//! pydantic 2's models and dataclasses, and the `class Config` of pydantic 1.

mod aliases;
pub(super) mod types;

use std::sync::Arc;

use lockstep_python::{ClassRef, ExprKind, Function, Literal, Module, Operator, Role};

use super::Library;
use crate::stage::reader::{Base, Name, Options, Reader, Written};
use crate::stage::record::{Declared, Fallback, Model, Record, Shape, merged};
use crate::{Code, Scalar, Type, UnknownKeys};

const NAME: &str = "pydantic";
const MODEL_BASES: [&str; 4] = ["BaseModel", "RootModel", "GenericModel", "BaseSettings"];
const VALIDATORS: [&str; 4] = ["field_validator", "model_validator", "validator", "root_validator"];
const SERIALIZERS: [&str; 3] = ["field_serializer", "model_serializer", "computed_field"];
const SCHEMA_METHODS: [&str; 2] = ["__get_pydantic_core_schema__", "__get_validators__"];
/// Options whose effect on what is stored is not modelled.
const CODE_OPTIONS: [&str; 3] = ["json_encoders", "ser_json_temporal", "ser_json_inf_nan"];

pub(super) struct Pydantic;

impl Library for Pydantic {
    fn packages(&self) -> &'static [&'static str] {
        &[NAME, "pydantic_core", "pydantic_settings"]
    }

    fn record(&self, reader: &Reader<'_>, model: &Model) -> Option<Record> {
        let class = model.as_class().filter(|class| reader.derives_from(class, NAME, &MODEL_BASES))?;
        let parents = reader.inherited(class, NAME);
        let mut record = Record { options: config(reader, class, &parents), ..Record::default() };
        record.fields = attributes(reader, class, &parents);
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
        finish(reader, class, &mut record, is_first_version);
        Some(record)
    }

    fn refine(&self, reader: &Reader<'_>, class: &ClassRef, record: &mut Record) {
        let mut is_ours = false;
        for owner in reader.lineage(class).iter().rev() {
            let decorator = reader.project.dataclass_decorator(owner);
            let decorator = decorator.filter(|decorator| Name::of(&decorator.target).package() == NAME);
            let attribute = reader.project.own_value(owner, "__pydantic_config__");
            is_ours |= decorator.is_some() || attribute.is_some();
            let given = decorator.and_then(|it| reader.decorator_options(&it).get("config").cloned());
            if let Some(config) = given.or(attribute.map(|value| Written::new(&owner.module, &value))) {
                record.options = reader.mapping(&config);
            }
        }
        if is_ours {
            finish(reader, class, record, false);
        }
    }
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
        [lockstep_python::Binding::Assign(only)] => only.value.clone(),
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
        let is_field = !is_private && field.name != "model_config" && !(source.default.is_some() && is_final());
        is_field.then(|| Declared::of(source))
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

/// Applies the options, each field's `Field(...)`, and the validators.
fn finish(reader: &Reader<'_>, class: &ClassRef, record: &mut Record, is_first_version: bool) {
    let Record { fields, storage, options, stored_as, .. } = record;
    for field in fields {
        let specified = specify(reader, field, &mut storage.code);
        let is_optional = || field.annotation.as_ref().is_some_and(|it| is_optional(reader, it));
        if is_first_version && field.assigned().is_none() && is_optional() {
            field.fallback = Fallback::Omitted;
        }
        field.keys = aliases::keys(reader, &field.name, &specified, options, &mut storage.code);
        field.keys.is_excluded = reader.flag(&specified, "exclude") == Some(true);
    }
    storage.library = Some(NAME.to_owned());
    storage.is_strict = reader.flag(options, "strict") == Some(true);
    if let Some(extra) = options.get("extra") {
        match reader.string(extra).unwrap_or_else(|| reader.name(&extra.module, &extra.expr).last().to_owned()).as_str()
        {
            "ignore" => storage.unknown_keys = UnknownKeys::Ignore,
            "forbid" => storage.unknown_keys = UnknownKeys::Forbid,
            "allow" => storage.unknown_keys = UnknownKeys::Keep,
            _ => storage.code.push(reader.code("extra", extra, true)),
        }
    }
    storage.code.extend(CODE_OPTIONS.iter().filter_map(|name| Some(reader.code(name, options.get(name)?, true))));
    storage.code.extend(reader.hooks(class, NAME, |module, method| reshapes(reader, module, method)));
    *stored_as = encodings(reader, options);
}

/// Sets a field's default and metadata, and gives the options of its `Field(...)`s together.
fn specify(reader: &Reader<'_>, field: &mut Declared, code: &mut Vec<Code>) -> Options {
    let is_field = |written: &Written| reader.applied(written).name.parts() == (NAME, "Field");
    let annotated = field.annotation.iter().flat_map(|annotation| reader.wrapping(annotation).metadata);
    let mut calls: Vec<_> = annotated.filter(is_field).collect();
    match field.assigned() {
        Some(call) if is_field(&call) => {
            field.fallback = Fallback::Required;
            field.metadata.push(call.clone());
            calls.push(call);
        }
        // Libraries on top of pydantic have a `Field` of their own, whose usual options are read, and its code noted.
        Some(call) if call.expr.as_call().is_some() && call.expr.head().last_name() == Some("Field") => {
            code.push(reader.code(&field.name, &call, true));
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

/// Whether the annotation plainly allows `None`, which in pydantic 1 also lets the key be absent.
fn is_optional(reader: &Reader<'_>, annotation: &Written) -> bool {
    let Written { module, expr } = annotation;
    match (&expr.kind, reader.name(module, expr).parts()) {
        (ExprKind::Literal(Literal::None), _) | (_, ("typing", "Optional" | "Any")) => true,
        (ExprKind::Literal(_), _) => {
            module.parse_quoted(expr).is_ok_and(|it| is_optional(reader, &annotation.part(&it)))
        }
        (ExprKind::Binary(left, Operator::BitOr, right), _) => {
            [left, right].iter().any(|side| is_optional(reader, &annotation.part(side)))
        }
        (ExprKind::Subscript(_, index), ("typing", "Union")) => {
            index.items().iter().any(|item| is_optional(reader, &annotation.part(item)))
        }
        _ => false,
    }
}

/// Whether a method may change the stored form, if pydantic calls it at all.
fn reshapes(reader: &Reader<'_>, module: &Module, method: &Function) -> Option<bool> {
    let mut decorators = method.decorators.iter().map(|it| reader.applied(&Written::new(module, it)));
    let is_hook = |name: &Name| VALIDATORS.iter().chain(&SERIALIZERS).any(|it| name.parts() == (NAME, it));
    match decorators.find(|decorator| is_hook(&decorator.name)) {
        Some(hook) if VALIDATORS.contains(&hook.name.last()) => {
            let mode = hook.options.get("mode").map(|mode| mode.expr.as_str());
            Some(mode.is_some_and(|mode| mode != Some("after")) || hook.options.get("pre").is_some())
        }
        Some(_) => Some(true),
        None if SCHEMA_METHODS.contains(&method.name.as_str()) => Some(true),
        None => (method.name == "model_post_init").then_some(false),
    }
}

/// How the options have bytes, durations and strings stored.
fn encodings(reader: &Reader<'_>, options: &Options) -> Vec<(Type, Type)> {
    let setting = |name| reader.string(options.get(name)?);
    let bytes = match setting("ser_json_bytes").as_deref() {
        Some("base64") => "base64url",
        Some("hex") => "hex",
        _ => "binary",
    };
    let mut encodings = vec![(Type::Bytes, Type::Str.formatted(bytes))];
    if setting("ser_json_timedelta").as_deref() == Some("float") {
        encodings.push((Type::Scalar(Scalar::Timedelta), Type::Float.formatted("seconds")));
    }
    let lengths = ["min", "max"].into_iter().filter_map(|end| {
        let option = options.get(&format!("str_{end}_length")).or(options.get(&format!("{end}_anystr_length")))?;
        Some((format!("{end}_length"), reader.value(option)?))
    });
    encodings.push((Type::Str, Type::Str.constrained(lengths.collect())));
    encodings
}

//! attrs, in its old style (`attr.s`, `attr.ib`) and its new one (`attrs.define`, `attrs.field`).
//!
//! attrs stores nothing itself. The keys are those of `attrs.asdict` and cattrs: the names of the attributes.

use lockstep_python::{ClassRef, Decorator, ExprKind, mangle};

use super::{Library, Marks};
use crate::Code;
use crate::stage::applied::Applied;
use crate::stage::reader::{Name, Reader, Written};
use crate::stage::record::{Declared, Fallback, Model, Record};

const PACKAGE: &str = "attr";
const OLD_DECORATORS: [&str; 3] = ["s", "attrs", "attributes"];
const NEW_DECORATORS: [&str; 3] = ["define", "mutable", "frozen"];
const SPECIFIERS: [&str; 4] = ["ib", "attrib", "attr", "field"];

pub(super) struct Attrs;

impl Library for Attrs {
    fn packages(&self) -> &'static [&'static str] {
        &["attr", "attrs"]
    }

    fn record(&self, reader: &Reader<'_>, model: &Model) -> Option<Record> {
        let class = model.as_class()?;
        let lineage = reader.lineage(class);
        let decorated: Vec<_> = lineage.iter().filter_map(|it| Some((it, decorator(reader, it)?))).collect();
        if decorated.is_empty() || reader.project.dataclass_decorator(class).is_some() {
            return None;
        }
        let (mut fields, mut code) = (indexmap::IndexMap::new(), Vec::new());
        for (owner, decorator) in decorated.iter().rev() {
            let options = reader.decorator_options(decorator);
            for name in ["these", "field_transformer"] {
                code.extend(options.get(name).map(|written| reader.code(name, written, true)));
            }
            for field in own_fields(reader, owner, decorator) {
                fields.insert(field.name.clone(), declare(reader, owner, field, &mut code));
            }
        }
        code.extend(reader.hooks(class, PACKAGE, |_, method| {
            let is_validator = method.decorators.iter().any(|it| it.last_name() == Some("validator"));
            (is_validator || method.name == "__attrs_post_init__").then_some(false)
        }));
        let mut record = Record::of_library("attrs", fields.into_values().collect());
        record.storage.code = code;
        Some(record)
    }

    fn mark(&self, reader: &Reader<'_>, item: &Applied, marks: &mut Marks) {
        let first = item.arguments().next();
        match item.name.parts() {
            (PACKAGE, bound @ ("ge" | "gt" | "le" | "lt")) => marks.constrain(reader, bound, first.as_ref()),
            (PACKAGE, "min_len") => marks.constrain(reader, "min_length", first.as_ref()),
            (PACKAGE, "max_len") => marks.constrain(reader, "max_length", first.as_ref()),
            (PACKAGE, "in_") => marks.constrain(reader, "one_of", first.as_ref()),
            // The annotation says the same.
            (PACKAGE, "instance_of") => {}
            (PACKAGE, _) => marks.code.push(reader.code("validator", &item.whole, false)),
            _ => {}
        }
    }
}

fn decorator(reader: &Reader<'_>, class: &ClassRef) -> Option<Decorator> {
    reader.project.decorators(class).into_iter().find(|decorator| {
        let name = Name::of(&decorator.target);
        let is_listed = [&OLD_DECORATORS[..], &NEW_DECORATORS, &["dataclass"]].concat().contains(&name.last());
        name.package() == PACKAGE && is_listed
    })
}

fn specifier(reader: &Reader<'_>, value: &Written) -> Option<Applied> {
    let call = value.expr.as_call().map(|_| reader.applied(value))?;
    (call.name.package() == PACKAGE && SPECIFIERS.contains(&call.name.last())).then_some(call)
}

fn assigned(reader: &Reader<'_>, class: &ClassRef, name: &str) -> Option<Written> {
    reader.project.own_value(class, name).map(|value| Written::new(&class.module, &value))
}

/// The annotated attributes, or else those that are assigned a call of `field` or `ib`.
fn own_fields(reader: &Reader<'_>, class: &ClassRef, decorator: &Decorator) -> Vec<Declared> {
    let mut annotated: indexmap::IndexMap<_, _> =
        reader.own_fields(class).into_iter().map(|field| (field.name.clone(), field)).collect();
    let specified: Vec<_> = (class.class.bindings.names())
        .filter_map(|name| {
            Some((mangle(&class.class.name, name), name, specifier(reader, &assigned(reader, class, name)?)?))
        })
        .collect();
    let uses_annotations = reader.flag(&reader.decorator_options(decorator), "auto_attribs").unwrap_or_else(|| {
        let is_old = OLD_DECORATORS.contains(&Name::of(&decorator.target).last());
        !is_old && specified.iter().all(|(attribute, ..)| annotated.contains_key(&**attribute))
    });
    if uses_annotations {
        return annotated.into_values().collect();
    }
    let declared = specified.into_iter().map(|(attribute, name, call)| {
        annotated.swap_remove(&*attribute).unwrap_or_else(|| {
            let span = class.class.bindings.get(name).map_or(call.whole.expr.span, |binding| binding.span());
            let location =
                class.module.source().at(lockstep_core::Span { end: span.start + name.len() as u32, ..span });
            let field = Declared::new(&attribute, location, call.options.get("type").cloned());
            Declared { owner: Some(class.clone()), ..field }
        })
    });
    declared.collect()
}

fn declare(reader: &Reader<'_>, class: &ClassRef, mut field: Declared, code: &mut Vec<Code>) -> Declared {
    let Some(value) = assigned(reader, class, field.location.text()) else { return field };
    let Some(call) = specifier(reader, &value) else { return Declared { fallback: fallback(reader, value), ..field } };
    let default = call.arguments().next().or_else(|| call.options.entries.get("default").cloned());
    let factory = call.options.get("factory").cloned().map(Fallback::factory);
    let given = factory.or(default.map(|default| fallback(reader, default)));
    field.fallback =
        given.or_else(|| default_method(reader, class, field.location.text())).unwrap_or(Fallback::Required);
    code.extend(call.options.get("converter").map(|converter| reader.code(&field.name, converter, true)));
    let mut validators = Vec::from_iter(call.options.get("validator").cloned());
    while let Some(validator) = validators.pop() {
        let name = reader.name(&validator.module, &validator.expr);
        match (&validator.expr.kind, name.parts()) {
            (ExprKind::List(all) | ExprKind::Tuple(all), _) => {
                validators.extend(all.iter().map(|it| validator.part(it)))
            }
            (ExprKind::Call(all), (PACKAGE, "optional" | "and_")) => {
                validators.extend(all.arguments.iter().map(|it| validator.part(it)));
            }
            (_, (PACKAGE, _)) => field.metadata.push(validator),
            _ => code.push(reader.code(&field.name, &validator, false)),
        }
    }
    field
}

fn fallback(reader: &Reader<'_>, default: Written) -> Fallback {
    let call = reader.applied(&default);
    match (call.name.parts(), call.first("factory")) {
        ((PACKAGE, "NOTHING"), _) => Fallback::Required,
        ((PACKAGE, "Factory"), Some(factory)) if call.options.get("takes_self").is_none() => Fallback::factory(factory),
        _ => Fallback::value(default),
    }
}

/// A method under `@name.default`.
fn default_method(reader: &Reader<'_>, class: &ClassRef, name: &str) -> Option<Fallback> {
    let wanted = format!("{name}.default");
    class.class.body.iter().find_map(|statement| match &statement.kind {
        lockstep_python::StmtKind::Function(method)
            if method.decorators.iter().any(|it| it.dotted_name().as_ref() == Some(&wanted)) =>
        {
            Some(Fallback::Computed(reader.method_code(&class.module, method, false).digest))
        }
        _ => None,
    })
}

//! attrs, in its old style (`attr.s`, `attr.ib`) and its new one (`attrs.define`, `attrs.field`).
//!
//! attrs stores nothing itself. A class is taken to be stored as cattrs does it, under the names of its attributes.

use lockstep_model::Effect;
use lockstep_python::{ClassRef, Decorator, ExprKind, Function, Module, Piece, mangle};

use super::{Library, Marks, cattrs};
use crate::read::applied::Applied;
use crate::read::hooks::Hook;
use crate::read::reader::{Name, Reader, Written};
use crate::read::record::{Declared, Fallback, Model, Record};
use crate::read::unknown::{OptionTable, hiding};

const PACKAGE: &str = "attr";
const OLD_DECORATORS: [&str; 3] = ["s", "attrs", "attributes"];
const NEW_DECORATORS: [&str; 3] = ["define", "mutable", "frozen"];
const SPECIFIERS: [&str; 4] = ["ib", "attrib", "attr", "field"];

const CLASS_OPTIONS: OptionTable = OptionTable {
    constants: &["auto_attribs"],
    harmless: &[
        "auto_detect",
        "auto_exc",
        "cache_hash",
        "cmp",
        "collect_by_mro",
        "eq",
        "force_kw_only",
        "frozen",
        "getstate_setstate",
        "hash",
        "kw_only",
        "match_args",
        "on_setattr",
        "order",
        "repr",
        "repr_ns",
        "slots",
        "str",
        "unsafe_hash",
        "weakref_slot",
    ],
    bounded: &[("init", Effect::Unknown, "True")],
    ..OptionTable::EMPTY
};
const FIELD_OPTIONS: OptionTable = OptionTable {
    constants: &["init"],
    handled: &["converter", "default", "factory", "type", "validator"],
    harmless: &["alias", "cmp", "eq", "hash", "kw_only", "metadata", "on_setattr", "order", "repr"],
    ..OptionTable::EMPTY
};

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
            for option in reader.unknown_options(&reader.decorator_options(decorator), &CLASS_OPTIONS) {
                let makes_fields = option.hides_form.0 || matches!(&*option.name, "these" | "field_transformer");
                code.push(hiding(option, makes_fields));
            }
            for field in own_fields(reader, owner, decorator) {
                fields.insert(field.name.clone(), declare(reader, owner, field));
            }
        }
        let mut record = Record::of_library("attrs", fields.into_values().collect());
        record.storage.code = code;
        cattrs::store(reader, &mut record);
        Some(record)
    }

    fn mark(&self, reader: &Reader<'_>, item: &Applied, marks: &mut Marks) -> bool {
        let first = item.arguments().next();
        match item.name.parts() {
            (PACKAGE, bound @ ("ge" | "gt" | "le" | "lt")) => marks.constrain(reader, bound, first.as_ref()),
            (PACKAGE, "min_len") => marks.constrain(reader, "min_length", first.as_ref()),
            (PACKAGE, "max_len") => marks.constrain(reader, "max_length", first.as_ref()),
            (PACKAGE, "in_") => marks.constrain(reader, "one_of", first.as_ref()),
            (PACKAGE, other) => marks.code.push(reader.code("check", other, Effect::Checks, &item.whole)),
            _ => return false,
        }
        true
    }

    fn hook(&self, _: &Reader<'_>, module: &Module, method: &Function, decorator: &Applied) -> Option<Hook> {
        let dotted =
            method.decorators.iter().find_map(|it| it.dotted_name()).filter(|_| decorator.name.0.is_empty())?;
        let field = dotted.strip_suffix(".validator")?.to_owned();
        let pieces = vec![Piece::Statement(module.clone(), method.span)];
        Some(Hook { fields: vec![field], pieces, ..Hook::of_method("check", Effect::Checks, module, method) })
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

fn declare(reader: &Reader<'_>, class: &ClassRef, mut field: Declared) -> Declared {
    let Some(value) = assigned(reader, class, field.location.text()) else { return field };
    let Some(call) = specifier(reader, &value) else { return Declared { fallback: fallback(reader, value), ..field } };
    let default = call.arguments().next().or_else(|| call.options.entries.get("default").cloned());
    let factory = call.options.get("factory").cloned().map(Fallback::factory);
    let given = factory.or(default.map(|default| fallback(reader, default)));
    field.fallback =
        given.or_else(|| default_method(reader, class, field.location.text())).unwrap_or(Fallback::Required);
    field.is_read = reader.flag(&call.options, "init") != Some(false);
    field.code.extend(reader.unknown_options(&call.options, &FIELD_OPTIONS));
    field
        .code
        .extend(call.options.get("converter").map(|it| reader.code("converter", &field.name, Effect::Converts, it)));
    let takes_none = field.annotation.as_ref().is_some_and(|annotation| reader.is_optional(annotation));
    // Each with whether `None` reaches it.
    let mut validators = Vec::from_iter(call.options.get("validator").map(|all| (all.clone(), takes_none)));
    while let Some((validator, sees_none)) = validators.pop() {
        let name = reader.name(&validator.module, &validator.expr);
        let inside = |all: &[lockstep_python::Expr], sees_none| {
            Vec::from_iter(all.iter().rev().map(|it| (validator.part(it), sees_none)))
        };
        match (&validator.expr.kind, name.parts()) {
            (ExprKind::List(all) | ExprKind::Tuple(all), _) => validators.extend(inside(all, sees_none)),
            (ExprKind::Call(all), (PACKAGE, "and_")) => validators.extend(inside(&all.arguments, sees_none)),
            (ExprKind::Call(all), (PACKAGE, "optional")) => validators.extend(inside(&all.arguments, false)),
            (ExprKind::Call(check), (PACKAGE, "instance_of"))
                if !sees_none && repeats_annotation(&field, &validator, &check.arguments) => {}
            (_, (PACKAGE, _)) => {
                if sees_none {
                    field.code.push(reader.code("check of null", name.last(), Effect::Checks, &validator));
                }
                field.metadata.push(validator);
            }
            _ => field.code.push(reader.code(
                "check",
                validator.expr.head().last_name().unwrap_or(&field.name),
                Effect::Checks,
                &validator,
            )),
        }
    }
    field
}

/// Whether `instance_of` is given the class that the annotation names anyway.
fn repeats_annotation(field: &Declared, validator: &Written, arguments: &[lockstep_python::Expr]) -> bool {
    let (Some(annotation), [class]) = (&field.annotation, arguments) else { return false };
    let (declared, class) = (annotation.module.text(annotation.expr.span), validator.module.text(class.span));
    [class.to_owned(), format!("Optional[{class}]"), format!("{class} | None")].iter().any(|it| it == declared)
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
            Some(Fallback::Computed(reader.digest(&[Piece::Statement(class.module.clone(), method.span)], Some(class))))
        }
        _ => None,
    })
}

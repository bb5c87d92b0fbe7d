//! cattrs, which stores attrs classes and dataclasses through a converter that a module sets up.

use lockstep_model::{Code, Effect, Pick, Reading, Type, UnknownKeys, Writing, formats};
use lockstep_python::{Module, Piece, Stmt, StmtKind};

use super::{Library, Marks};
use crate::read::applied::Applied;
use crate::read::reader::{Name, Reader, Written};
use crate::read::record::{Model, Record, Style};
use crate::read::unknown::{self, OptionTable, hiding};

const PACKAGE: &str = "cattr";
const NAME: &str = "cattrs";

const OVERRIDE: OptionTable = OptionTable {
    constants: &["omit", "omit_if_default"],
    handled: &["rename"],
    bounded: &[("struct_hook", Effect::Converts, "None"), ("unstruct_hook", Effect::Writes, "None")],
    ..OptionTable::EMPTY
};
/// The options of a converter that are understood or harmless.
const CONVERTER_OPTIONS: &[&str] = &["forbid_extra_keys", "detailed_validation"];

pub(super) struct Cattrs;

impl Library for Cattrs {
    fn packages(&self) -> &'static [&'static str] {
        &[PACKAGE, NAME]
    }

    fn hold(&self, reader: &Reader<'_>, _: &Model, holder: Option<&Record>, record: &mut Record) -> bool {
        let has_overrides =
            || record.fields.iter().any(|field| override_of(reader, field.annotation.as_ref()).is_some());
        let is_ours = match holder {
            Some(holder) => holder.style.reader == Some(NAME),
            None => reader.converter_options.get("forbid_extra_keys").is_some() || has_overrides(),
        };
        if is_ours {
            store(reader, record);
        }
        is_ours
    }

    fn mark(&self, _: &Reader<'_>, item: &Applied, _: &mut Marks) -> bool {
        item.name.parts() == (PACKAGE, "override")
    }

    fn read_module(&self, reader: &mut Reader<'_>, module: &Module) -> Option<Code> {
        let text = module.source().text();
        if !text.contains(PACKAGE) && !text.contains("structure_hook") {
            return None;
        }
        let (mut pieces, mut first) = (Vec::new(), None);
        Stmt::walk(module.body(), &mut |statement| {
            let own = match &statement.kind {
                StmtKind::Assign(assign)
                    if assign
                        .value
                        .as_ref()
                        .is_some_and(|it| is_plain_converter(reader, &Written::new(module, it))) =>
                {
                    return;
                }
                StmtKind::Assign(_) | StmtKind::Expr(_) => vec![Piece::Statement(module.clone(), statement.span)],
                StmtKind::Function(function) => Piece::function(module, function),
                _ => return,
            };
            let start =
                own.iter().filter_map(|piece| if let Piece::Expr(_, span) = piece { Some(*span) } else { None }).next();
            let text = module.text(start.unwrap_or(statement.span).to(statement.span));
            // A function that only loads or saves with a converter does not set it up.
            let may_set_up = !matches!(statement.kind, StmtKind::Function(_)) || text.contains("onverter(");
            let uses_library =
                || reader.digests.of(&own, None).outside_names.into_iter().any(|name| Name(name).package() == PACKAGE);
            if text.contains("structure_hook") || (may_set_up && uses_library()) {
                first.get_or_insert(statement.span);
                pieces.extend(own);
            }
        });
        let location = module.source().at(first?);
        let writes = ["unstructure_hook", "cattrs.strategies", "omit_if_default", "unstruct_"]
            .iter()
            .any(|word| text.contains(word));
        Some(hiding(unknown::code("converter", NAME, Effect::Unknown, reader.digest(&pieces, None), location), writes))
    }
}

/// Notes the options of a converter that `value` makes, and says whether they are all that there is to it.
fn is_plain_converter(reader: &mut Reader<'_>, value: &Written) -> bool {
    let call = reader.applied(value);
    if call.name.package() != PACKAGE || !call.name.last().ends_with("onverter") || value.expr.as_call().is_none() {
        return false;
    }
    let is_known = |(name, value): (&String, &Written)| {
        CONVERTER_OPTIONS.contains(&name.as_str()) && reader.value(value).is_some()
    };
    // A converter that is made for another format stores dates and bytes in its own way.
    let is_for_json = !call.name.0.contains("preconf") || call.name.0.contains("json");
    let is_plain = is_for_json && call.options.unread.is_empty() && call.options.entries.iter().all(is_known);
    reader.converter_options.extend(call.options);
    is_plain
}

fn override_of(reader: &Reader<'_>, annotation: Option<&Written>) -> Option<Applied> {
    let mut items = reader.wrapping(annotation?).metadata.into_iter().map(|item| reader.applied(&item));
    items.find(|item| item.name.parts() == (PACKAGE, "override"))
}

/// Has `record` stored as cattrs' converter for JSON does.
pub(super) fn store(reader: &Reader<'_>, record: &mut Record) {
    let written_as = vec![(Type::Bytes, Type::Str.formatted(formats::BASE85))];
    record.read_by(Style { written_as, ..Style::of(NAME, Pick::UniqueKey) }, Reading::Coercing);
    if reader.flag(&reader.converter_options, "forbid_extra_keys") == Some(true) && !record.storage.is_array {
        (record.storage.unknown_keys, record.exceeds_format_1) = (UnknownKeys::Forbid, true);
    }
    for field in &mut record.fields {
        if !field.is_read {
            field.writing = Writing::Never;
        }
        let Some(Applied { options, .. }) = override_of(reader, field.annotation.as_ref()) else { continue };
        record.exceeds_format_1 = true;
        if let Some(key) = options.get("rename") {
            reader.set_key(field, "rename", key);
        }
        match reader.flag(&options, "omit") {
            Some(is_omitted) => {
                (field.is_read, field.writing) =
                    (!is_omitted, if is_omitted { Writing::Never } else { Writing::Always })
            }
            None if reader.flag(&options, "omit_if_default") == Some(true) => field.writing = Writing::UnlessDefault,
            None => {}
        }
        field.code.extend(reader.unknown_options(&options, &OVERRIDE));
    }
}

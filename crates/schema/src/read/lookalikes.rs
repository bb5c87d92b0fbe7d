//! Classes and calls that look like models, though no library explains them. Each is guarded by a digest.

use lockstep_core::Diagnostic;
use lockstep_model::codes::UNSUPPORTED_TYPE;
use lockstep_python::codes::UNRESOLVED_IMPORT;
use lockstep_python::{ClassRef, Field, Role, Symbol};

use super::reader::{Name, Written};
use super::record::{Model, Record, Shape};
use super::types::FIND_HELP;
use super::{Builder, library};
use crate::codes;
use crate::gap::GapKind;

/// Functions that build a model. Those whose call a library can read never come this far.
const MODEL_MAKERS: &[&str] =
    &["make_dataclass", "make_class", "create_model", "defstruct", "TypedDict", "NamedTuple", "namedtuple"];
/// Bases that show a class to be an interface, an exception or a class of options.
const NOT_DATA: &[&str] = &["Protocol", "BaseException", "BaseConfig"];

impl Builder<'_> {
    /// Notes what is not understood of `model`, and says whether it needs a digest to be guarded at all.
    pub(super) fn check_lookalike(&mut self, model: &Model) -> bool {
        let name = model.local_name();
        let class = match (model, self.reader.record(model)) {
            _ if self.is_enum(model) => return false,
            (Model::Built(built), None) => return self.check_call(model, &built.call),
            (Model::Class(class), Some(record)) if self.has_stray_fields(class, &record) => class,
            (Model::Class(class), None) if self.declares_fields(class) => class,
            _ => return false,
        };
        let bases = self.reader.outside_bases(class);
        if class.class.qualname.ends_with(".Config") || bases.iter().any(|base| NOT_DATA.contains(&base.last())) {
            return false;
        }
        let (is_wrapped, is_unreadable) = (self.is_wrapped(class), self.has_unreadable_base(class));
        let makes_its_instances = self.reader.project.lookup(class, "__init__").is_some();
        let is_abstract = !is_wrapped && bases.iter().any(|base| base.last() == "ABC");
        let cause = match is_unreadable {
            true => self.unreadable_base(model),
            false => {
                let message =
                    format!("`{name}` has fields, but is not a dataclass or another known model, so they are not read");
                let error = Diagnostic::error(codes::NOT_A_DATACLASS, message).at(model.location());
                error.help("add `@dataclass`, or exclude it if it is not stored")
            }
        };
        if self.reader.record(model).is_some() || !(makes_its_instances || is_abstract) {
            self.cannot_guard(GapKind::Class, name, cause);
        } else if is_unreadable {
            self.add_gap(GapKind::Mixin, name, cause);
        }
        is_unreadable || (is_wrapped && !makes_its_instances)
    }

    pub(super) fn unreadable_base(&self, model: &Model) -> Diagnostic {
        let bases = model.as_class().map(|class| self.reader.outside_bases(class)).unwrap_or_default();
        let base = bases.iter().find(|base| !library::is_known(base)).map_or("", |base| &base.0);
        let message = format!(
            "`{}` has fields, but its base class `{base}` cannot be found, so they are not read",
            model.local_name()
        );
        Diagnostic::error(UNRESOLVED_IMPORT, message).at(model.location()).help(FIND_HELP)
    }

    fn check_call(&mut self, model: &Model, call: &Written) -> bool {
        let is_maker = |name: &Name| library::is_known(name) && MODEL_MAKERS.contains(&name.last());
        let makes_model = match self.reader.project.resolve(&call.module, call.expr.head()) {
            Symbol::Function(module, function) => {
                let text = module.text(function.span);
                let defines_class = text.lines().any(|line| line.trim_start().starts_with("class "));
                let may_make = defines_class || MODEL_MAKERS.iter().any(|maker| text.contains(maker));
                let uses = || self.reader.digests.of(&[call.piece()], None).outside_names.into_iter().map(Name);
                may_make
                    && uses().any(|name| {
                        is_maker(&name) || library::is_library(name.package()) || name.package() == "dataclasses"
                    })
            }
            other => is_maker(&Name::of(&other)),
        };
        if makes_model {
            let error = Diagnostic::error(
                UNSUPPORTED_TYPE,
                format!("the call that builds `{}` cannot be read", model.local_name()),
            );
            self.cannot_guard(
                GapKind::Class,
                model.local_name(),
                error.at(model.location()).help("write it as a `class` statement"),
            );
        }
        makes_model
    }

    pub(super) fn declares_fields(&self, class: &ClassRef) -> bool {
        self.reader.project.annotated_attributes(class).iter().any(may_be_field)
    }

    /// Whether a decorator that is not run may make fields of attributes that `record` lacks.
    pub(super) fn has_stray_fields(&self, class: &ClassRef, record: &Record) -> bool {
        let is_stray = |attribute: &Field| {
            may_be_field(attribute)
                && !record.fields.iter().any(|field| field.location.span.start == attribute.span.start)
        };
        record.shape == Shape::Struct
            && self.is_wrapped(class)
            && self.reader.project.annotated_attributes(class).iter().any(is_stray)
    }

    fn is_wrapped(&self, class: &ClassRef) -> bool {
        self.reader.project.decorators(class).iter().any(|decorator| !library::is_known(&Name::of(&decorator.target)))
    }
}

fn may_be_field(attribute: &Field) -> bool {
    attribute.role == Role::Field
        && !attribute.name.starts_with('_')
        && attribute.name != "model_config"
        && attribute.annotation.head().last_name() != Some("Final")
}

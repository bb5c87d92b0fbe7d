//! Finds the types that a file or a package offers, and the classes that look like models and are not guarded.

use std::collections::HashSet;

use lockstep_core::Diagnostic;
use lockstep_python::{Binding, ClassRef, Expr, ExprKind, Module, Role, Symbol};

use super::aliases::Alias;
use super::reader::{Name, Written};
use super::record::{Built, Model, Shape};
use super::types::operands;
use super::{Stager, Subject, library};
use crate::Type;
use crate::codes;
use crate::gap::GapKind;

const ENUM_MAKERS: [&str; 5] = ["Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"];
/// Functions that build a model. Those whose call a library can read never come this far.
const MODEL_MAKERS: [&str; 7] =
    ["make_dataclass", "make_class", "create_model", "defstruct", "TypedDict", "NamedTuple", "namedtuple"];

impl Stager<'_> {
    pub(super) fn is_enum(&self, model: &Model) -> bool {
        match model {
            Model::Class(class) => self.reader.project.is_enum(class),
            Model::Built(Built { call, .. }) => {
                let name = self.reader.name(&call.module, &call.expr);
                name.package() == "enum" && ENUM_MAKERS.contains(&name.last())
            }
        }
    }

    pub(super) fn is_type(&self, model: &Model) -> bool {
        self.is_enum(model) || self.reader.record(model).is_some()
    }

    /// Claims the models of `modules`, and gives the aliases there, which may be the roots of a format too.
    pub(super) fn claim_roots(&mut self, modules: &[Module]) -> Vec<Alias> {
        let (mut models, mut aliases) = (Vec::new(), Vec::new());
        modules.iter().for_each(|module| self.add_offered(module, &mut models, &mut aliases));
        let mut next = 0;
        while let Some(outer) = models.get(next).cloned() {
            models.extend(outer.as_class().into_iter().flat_map(|outer| self.nested_classes(outer)));
            next += 1;
        }
        models.retain(|model| self.selection.includes(&model.qualname()));
        aliases.retain(|alias| self.selection.includes(&alias.qualname()));

        self.reader.read_ahead(&models);
        let types = models.iter().filter(|model| self.is_type(model)).filter_map(Model::as_class);
        let bases: HashSet<_> = types.flat_map(|class| self.reader.lineage(class).into_iter().skip(1)).collect();
        for model in &models {
            if self.has_given_up() {
                break;
            }
            match model.as_class().map(|class| self.reader.project.mro(class)) {
                // In a package, one class whose bases are not understood does not stop the others.
                Some(Err(cause)) if self.is_package => self.cannot_guard(GapKind::Class, model.local_name(), cause),
                Some(Err(cause)) => self.errors.push(cause),
                _ => {
                    let cause = self.unguarded_fields(model, &bases);
                    cause.into_iter().for_each(|cause| self.cannot_guard(GapKind::Class, model.local_name(), cause));
                }
            }
            if self.is_type(model) {
                self.claim(Subject::Model(model.clone()), Vec::new());
            }
        }
        aliases
    }

    /// In a single file, a private dataclass or enum is staged only if it is used or chosen, as in version 0.1.
    fn is_offered(&self, module: &Module, name: &str) -> bool {
        self.is_package || !name.starts_with('_') || self.selection.chooses(&format!("{}.{name}", module.name()))
    }

    fn add_offered(&self, module: &Module, models: &mut Vec<Model>, aliases: &mut Vec<Alias>) {
        let project = self.reader.project;
        let exported = project.dunder_all(module).filter(|_| !self.is_package).map(|all| all.names).unwrap_or_default();
        let is_imported = |name: &&String| matches!(module.bindings().get(name), None | Some(Binding::Import(_)));
        for name in exported.iter().filter(is_imported).filter(|name| self.is_offered(module, name)) {
            if let Symbol::Class(class) = project.resolve_name(module, name) {
                models.push(Model::Class(class));
            }
        }
        for name in module.bindings().names() {
            match module.bindings().get(name) {
                Some(Binding::Class(class)) => {
                    let model = Model::Class(ClassRef::new(module, class));
                    let is_of_library = || self.reader.record(&model).is_some_and(|record| !record.is_dataclass);
                    models.extend((self.is_offered(module, name) || is_of_library()).then(|| model.clone()));
                }
                _ if !self.is_offered(module, name) => {}
                Some(binding @ (Binding::Assign(_) | Binding::TypeAlias(_))) => {
                    let alias = Alias { module: module.clone(), name: name.to_owned(), binding: binding.clone() };
                    let built = alias.value().filter(|value| value.as_call().is_some());
                    let built = built.map(|call| Model::Built(Built::new(name, &Written::new(module, call))));
                    models.extend(self.model_of_variable(module, name, binding).or(built));
                    aliases.extend((!name.starts_with('_')).then_some(alias));
                }
                _ => {}
            }
        }
    }

    fn nested_classes(&self, outer: &ClassRef) -> Vec<Model> {
        let names = outer.class.bindings.names().filter(|name| self.is_offered(&outer.module, name));
        let classes = names.filter_map(|name| match outer.class.bindings.get(name)? {
            Binding::Class(inner) => Some(Model::Class(ClassRef::new(&outer.module, inner))),
            _ => None,
        });
        classes.collect()
    }

    /// The error for something that declares fields as a model does, if no library makes them its fields.
    fn unguarded_fields(&self, model: &Model, bases: &HashSet<ClassRef>) -> Option<Diagnostic> {
        let (name, record) = (model.local_name(), self.reader.record(model));
        let class = match model {
            Model::Class(class) => class,
            Model::Built(Built { call, .. }) => {
                let maker = self.reader.name(&call.module, &call.expr);
                let is_unread = record.is_none() && library::is_known(&maker) && MODEL_MAKERS.contains(&maker.last());
                let error =
                    Diagnostic::error(codes::UNSUPPORTED_TYPE, format!("the call that builds `{name}` cannot be read"));
                return is_unread.then(|| error.at(model.location()).help("write it as a `class` statement"));
            }
        };
        let decorators = self.reader.project.decorators(class);
        let is_wrapped = decorators.iter().any(|decorator| !library::is_known(&Name::of(&decorator.target)));
        let may_be_model = match &record {
            Some(record) => is_wrapped && record.shape == Shape::Struct,
            None => !self.is_enum(model) && !bases.contains(class) && !self.is_behaviour(class, is_wrapped),
        };
        let is_unguarded = |attribute: &lockstep_python::Field| {
            let mut fields = record.iter().flat_map(|record| &record.fields);
            attribute.role == Role::Field
                && !attribute.name.starts_with('_')
                && attribute.name != "model_config"
                && attribute.annotation.head().last_name() != Some("Final")
                && !fields.any(|field| field.location.span.start == attribute.span.start)
        };
        (may_be_model && self.reader.project.annotated_attributes(class).iter().any(is_unguarded)).then(|| {
            let message =
                format!("`{name}` has fields, but is not a dataclass or another known model, so they are not guarded");
            let help = "add `@dataclass`, or exclude it if it is not stored";
            Diagnostic::error(codes::NOT_A_DATACLASS, message).at(model.location()).help(help)
        })
    }

    /// Whether it is an interface, an exception, a class of options, or a class that makes its own instances.
    fn is_behaviour(&self, class: &ClassRef, is_wrapped: bool) -> bool {
        let is_telling = |base: &Name| {
            matches!(base.last(), "Protocol" | "BaseException" | "BaseConfig") || (base.last() == "ABC" && !is_wrapped)
        };
        class.class.qualname.ends_with(".Config")
            || self.reader.outside_bases(class).iter().any(is_telling)
            || self.reader.project.lookup(class, "__init__").is_some()
    }

    /// Claims each alias that no field uses and that is a union of models, since it may be the root of a protocol.
    pub(super) fn claim_unused_aliases(&mut self, aliases: Vec<Alias>) {
        let unused: Vec<_> =
            aliases.into_iter().filter(|alias| !self.synonyms.contains_key(&alias.qualname())).collect();
        for alias in unused {
            let Some(value) = alias.value().map(|value| Written::new(&alias.module, value)) else { continue };
            let (is_union, is_chosen) = (self.arms(&value).is_some(), self.selection.chooses(&alias.qualname()));
            let Some(model) = self.first_model(&value, &mut 0) else {
                if is_chosen {
                    self.claim(Subject::Alias(alias), Vec::new());
                }
                continue;
            };
            // Another name for a plain dataclass adds nothing to its lock.
            let is_plain = self.reader.record(&model).is_none_or(|record| record.storage.library.is_none());
            if is_union || is_chosen || !is_plain {
                self.unused_aliases.insert(alias.qualname());
                self.claim(Subject::Alias(alias), Vec::new());
            } else if let Some(id) = self.claimed_model(&model) {
                self.synonyms.insert(alias.qualname(), (Type::Named(id), alias.location()));
            }
        }
    }

    /// The operands of a union, or the one inside `Annotated`.
    fn arms(&self, ty: &Written) -> Option<Vec<Written>> {
        let arms: Vec<&Expr> = match (&ty.expr.kind, self.reader.name(&ty.module, &ty.expr).parts()) {
            (ExprKind::Binary(..), _) => Some(operands(&ty.expr)).filter(|all| all.len() > 1)?,
            (ExprKind::Subscript(_, index), ("typing", "Union")) => index.items().iter().collect(),
            (ExprKind::Subscript(_, index), ("typing", "Annotated")) => {
                return self.arms(&ty.part(index.items().first()?));
            }
            _ => return None,
        };
        Some(arms.into_iter().map(|arm| ty.part(arm)).collect())
    }

    /// A model that `ty` is, or that is one of its arms.
    fn first_model(&self, ty: &Written, steps: &mut usize) -> Option<Model> {
        const MAX_STEPS: usize = 100;
        *steps += 1;
        if let Some(arms) = self.arms(ty).filter(|_| *steps < MAX_STEPS) {
            return arms.iter().find_map(|arm| {
                let unquoted =
                    arm.module.parse_quoted(&arm.expr).map_or_else(|_| arm.clone(), |inner| arm.part(&inner));
                self.first_model(&self.reader.follow(&unquoted), steps)
            });
        }
        let head = if ty.expr.as_call().is_some() { return None } else { ty.expr.head() };
        let Symbol::Class(class) = self.reader.project.resolve(&ty.module, head) else { return None };
        Some(Model::Class(class)).filter(|model| self.reader.record(model).is_some() && !self.is_enum(model))
    }
}

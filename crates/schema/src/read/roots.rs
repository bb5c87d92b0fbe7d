//! Finds the types that a file or a package offers.

use std::collections::HashSet;

use lockstep_model::{Origin, Type};
use lockstep_python::{Binding, ClassRef, Expr, ExprKind, Import, Module, Symbol};

use super::aliases::Alias;
use super::define::Defined;
use super::reader::Written;
use super::record::{Built, Model, Record};
use super::types::operands;
use super::{Builder, Subject, library};
use crate::gap::GapKind;

const ENUM_MAKERS: [&str; 5] = ["Enum", "IntEnum", "StrEnum", "Flag", "IntFlag"];

/// What some modules define or pass on.
#[derive(Default)]
struct Offer {
    models: Vec<Model>,
    aliases: Vec<Alias>,
    /// Those of them that are only passed on, in a way that format 1 did not follow.
    passed_on: HashSet<String>,
}

impl Builder<'_> {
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

    /// Defines what `modules` offer, and all that it holds.
    pub(super) fn define_roots(&mut self, modules: &[Module]) -> Vec<Defined> {
        let Offer { models, aliases, passed_on } = self.offer(modules);
        let roots = self.checked(&models);
        let (adapters, aliases): (Vec<_>, Vec<_>) =
            aliases.into_iter().partition(|alias| self.adapter(alias).is_some());
        // A class that takes its holder's configuration is a document of its own only if no model holds it.
        let (dependent, independent): (Vec<_>, Vec<_>) = roots.iter().partition(|model| self.takes_holder(model));
        let mut defined = Vec::new();
        for model in independent {
            self.claim(Subject::Model(model.clone()), Vec::new());
        }
        for adapter in adapters {
            if self.is_root_adapter(&adapter) {
                self.claim(Subject::Alias(adapter), Vec::new());
            }
        }
        let next = self.define_from(0, &mut defined);
        for subject in dependent.into_iter().cloned().map(Subject::Model) {
            if self.claimed(&subject).next().is_none() {
                self.claim(subject, Vec::new());
            }
        }
        let next = self.define_from(next, &mut defined);
        let unused = self.claim_unused_aliases(aliases);
        self.define_from(next, &mut defined);

        let own = roots.into_iter().filter(|model| self.is_type(model)).map(Subject::Model).chain(unused);
        let own: HashSet<_> = own
            .filter(|it| !passed_on.contains(&it.qualname()))
            .flat_map(|it| self.claimed(&it).collect::<Vec<_>>())
            .collect();
        for Defined { definition, facts } in &mut defined {
            facts.is_offered_in_format_1 = own.contains(&definition.order);
        }
        defined
    }

    fn offer(&self, modules: &[Module]) -> Offer {
        let mut offer = Offer::default();
        for module in modules {
            self.add_defined(module, &mut offer);
        }
        let mut known: HashSet<_> =
            offer.models.iter().map(Model::qualname).chain(offer.aliases.iter().map(Alias::qualname)).collect();
        for module in modules {
            self.add_passed_on(module, &mut offer, &mut known);
        }
        let mut next = 0;
        while let Some(outer) = offer.models.get(next).cloned() {
            for inner in outer.as_class().into_iter().flat_map(|outer| self.nested_classes(outer)) {
                if offer.passed_on.contains(&outer.qualname()) {
                    offer.passed_on.insert(inner.qualname());
                }
                offer.models.push(inner);
            }
            next += 1;
        }
        offer.models.retain(|model| self.selection.includes(&model.qualname()));
        offer.aliases.retain(|alias| self.selection.includes(&alias.qualname()));
        offer
    }

    /// Those of `models` that are types, or that look enough like one to be guarded by a digest.
    fn checked(&mut self, models: &[Model]) -> Vec<Model> {
        self.reader.read_ahead(models);
        let types = models.iter().filter(|model| self.is_type(model)).filter_map(Model::as_class);
        let bases: HashSet<_> = types.flat_map(|class| self.reader.lineage(class).into_iter().skip(1)).collect();
        let mut roots = Vec::new();
        for model in models {
            if self.has_given_up() {
                break;
            }
            let mut is_root = self.is_type(model);
            match model.as_class().map(|class| self.reader.project.mro(class)) {
                // In a package, one class whose bases are not understood does not stop the others.
                Some(Err(cause)) if self.is_package => self.cannot_guard(GapKind::Class, model.local_name(), cause),
                Some(Err(cause)) => self.errors.push(cause),
                _ if model.as_class().is_some_and(|class| bases.contains(class)) && !is_root => {}
                _ => is_root |= self.check_lookalike(model),
            }
            if is_root {
                roots.push(model.clone());
            }
        }
        roots
    }

    /// In a single file, a private dataclass or enum is read only if it is used or chosen.
    fn is_offered(&self, module: &Module, name: &str) -> bool {
        self.is_package || !name.starts_with('_') || self.selection.chooses(&format!("{}.{name}", module.name()))
    }

    fn add_defined(&self, module: &Module, offer: &mut Offer) {
        for name in module.bindings().names() {
            match module.bindings().get(name) {
                Some(Binding::Class(class)) => {
                    let model = Model::Class(ClassRef::new(module, class));
                    if self.is_offered(module, name)
                        || self.reader.record(&model).is_some_and(|record| !record.is_dataclass)
                    {
                        offer.models.push(model);
                    }
                }
                Some(binding @ (Binding::Assign(_) | Binding::TypeAlias(_))) if self.is_offered(module, name) => {
                    self.add_variable(
                        Alias { module: module.clone(), name: name.to_owned(), binding: binding.clone() },
                        offer,
                    );
                }
                _ => {}
            }
        }
    }

    fn add_variable(&self, alias: Alias, offer: &mut Offer) {
        let built = alias.value().filter(|value| value.as_call().is_some());
        let built = built.map(|call| Model::Built(Built::new(&alias.name, &Written::new(&alias.module, call))));
        offer.models.extend(self.model_of_variable(&alias.module, &alias.name, &alias.binding).or(built));
        if !alias.name.starts_with('_') || self.selection.chooses(&alias.qualname()) {
            offer.aliases.push(alias);
        }
    }

    /// Adds what `module` imports for others to use, unless it is `known` already.
    fn add_passed_on(&self, module: &Module, offer: &mut Offer, known: &mut HashSet<String>) {
        let project = self.reader.project;
        let listed = project.dunder_all(module).map(|all| all.names);
        let mut names: Vec<String> = listed.clone().unwrap_or_default();
        if listed.is_none() {
            for name in module.bindings().names() {
                if matches!(module.bindings().get(name), Some(Binding::Import(import)) if is_passed_on(module, import))
                {
                    names.push(name.to_owned());
                }
            }
            for star in module.star_imports().iter().filter(|_| module.is_package()) {
                if let Some(Symbol::Module(source)) =
                    module.absolute_module(star).map(|name| project.resolve_absolute(&name))
                {
                    names.extend(
                        source.bindings().names().filter(|name| project.is_star_name(&source, name)).map(str::to_owned),
                    );
                }
            }
        }
        let is_imported = |name: &&String| matches!(module.bindings().get(name), None | Some(Binding::Import(_)));
        for name in names.iter().filter(is_imported).filter(|name| self.is_offered(module, name)) {
            let symbol = project.resolve_name(module, name);
            let Some(qualname) = symbol.full_name().filter(|qualname| !known.contains(qualname)) else { continue };
            let was_followed = listed.is_some() && !self.is_package && matches!(symbol, Symbol::Class(_));
            match symbol {
                Symbol::Class(class) if was_followed || self.is_type(&Model::Class(class.clone())) => {
                    offer.models.push(Model::Class(class))
                }
                Symbol::Variable(module, name, binding) => self.add_variable(Alias { module, name, binding }, offer),
                _ => continue,
            }
            if !was_followed {
                offer.passed_on.insert(qualname.clone());
            }
            known.insert(qualname);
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

    /// The type that a library's reader of whole documents is made for, and the configuration that it reads with.
    pub(super) fn adapter(&self, alias: &Alias) -> Option<(Written, Record)> {
        let call = alias.value().filter(|value| value.as_call().is_some())?;
        library::adapter(self.reader, &Written::new(&alias.module, call))
    }

    /// An adapter of one model adds nothing to that model.
    fn is_root_adapter(&self, adapter: &Alias) -> bool {
        let Some((ty, _)) = self.adapter(adapter) else { return false };
        match self.reader.project.resolve(&ty.module, &ty.expr) {
            _ if self.selection.chooses(&adapter.qualname()) => true,
            Symbol::Class(class) => self.takes_holder(&Model::Class(class)),
            _ => true,
        }
    }

    /// Claims each alias that no field uses and that is a union of models, since it may be the root of a protocol.
    fn claim_unused_aliases(&mut self, mut aliases: Vec<Alias>) -> Vec<Subject> {
        aliases.retain(|alias| !self.synonyms.contains_key(&alias.qualname()));
        let mut claimed = Vec::new();
        for alias in aliases {
            let Some(value) = alias.value().map(|value| Written::new(&alias.module, value)) else { continue };
            let model = self.first_model(&value, &mut 0);
            // Another name for a plain dataclass adds nothing to its lock.
            let is_plain = |model: &Model| self.reader.record(model).is_none_or(|record| record.library.is_none());
            let is_root = model.as_ref().is_some_and(|model| self.arms(&value).is_some() || !is_plain(model));
            if is_root || self.selection.chooses(&alias.qualname()) {
                claimed.push(Subject::Alias(alias));
            } else if let Some(id) = model.and_then(|model| self.claimed(&Subject::Model(model)).next()) {
                self.synonyms.insert(alias.qualname(), (Type::Named(id.to_string()), Origin::at(alias.location())));
            }
        }
        for subject in &claimed {
            self.claim(subject.clone(), Vec::new());
        }
        claimed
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

/// Whether an import is there for others: it is in a package's `__init__`, says `x as x`, or is not used.
fn is_passed_on(module: &Module, import: &Import) -> bool {
    let (text, name) = (module.source().text(), import.bound_name());
    let is_word = |&(at, _): &(usize, &str)| {
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        !text[..at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter)
    };
    import.name.is_some()
        && (module.is_package()
            || import.alias == import.name
            || text.match_indices(name).filter(is_word).nth(1).is_none())
}

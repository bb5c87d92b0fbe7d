//! Names the types, settles what depends on all of them, and puts everything in source order.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use lockstep_core::{Diagnostic, Diagnostics, Location, Result};
use lockstep_model::codes::UNSUPPORTED_TYPE;
use lockstep_model::{Body, Definition, Effect, Identity, Model, Pick, Type, graph};
use lockstep_python::Module;
use lockstep_python::codes::SCHEMA_TOO_LARGE;

use super::define::Defined;
use super::hooks::HOLDERS_ENTRY_POINTS;
use super::naming::Names;
use super::{Builder, unknown, variants};
use crate::Schema;
use crate::gap::GapKind;

impl Builder<'_> {
    pub(super) fn finish(
        mut self,
        mut schema: Schema,
        mut defined: Vec<Defined>,
        modules: &[Module],
    ) -> Result<Schema> {
        let firsts = variants::representatives(&self.claims, &mut defined);
        let names = Names::new(&self.claims, &firsts);
        defined.retain(|it| firsts[it.definition.order] == it.definition.order);
        for Defined { definition, facts } in &mut defined {
            let name = names.of(&definition.name);
            definition.qualname.extend(name.find('[').map(|start| &name[start..]));
            definition.name = name;
            definition.retype(|ty| names.apply(ty));
            for base in &mut definition.bases {
                *base = names.of_class(base);
            }
            for ty in facts.annotated.values_mut().chain(&mut facts.written) {
                *ty = names.apply(ty);
            }
        }

        reveal_idle_hooks(&mut defined);

        // Imported files come first.
        let own: HashSet<_> = modules.iter().map(|module| module.source().path()).collect();
        let place = |at: &Location| (own.contains(at.source.path()), at.source.path().to_owned(), at.span);
        defined.sort_by_cached_key(|it| place(&it.definition.origin.location));
        let model = Arc::make_mut(&mut schema.model);
        for (order, Defined { definition, facts }) in defined.into_iter().enumerate() {
            schema.classes.insert(definition.name.clone(), facts);
            model.types.insert(definition.name.clone(), Definition { order, ..definition });
        }
        for (ty, name) in self.alias_names {
            // Generated types and findings look a union up without its tag.
            let sorted = names.apply(&ty).sorted();
            model.alias_names.entry(sorted.unconstrained().0.clone()).or_insert(name);
        }
        model.synonyms = self.synonyms.into_iter().map(|(name, (ty, at))| (name, (names.apply(&ty), at))).collect();
        self.errors.extend(bottomless_aliases(model));
        note_unreadable_unions(model);
        let is_pytorchs = schema.is_pytorchs();
        settle_identities(Arc::make_mut(&mut schema.model), is_pytorchs);

        // A mistake in a base class or an alias is met once for each use.
        let mut seen = HashSet::new();
        self.gaps.sort_by_cached_key(|gap| gap.cause.location().map(place));
        self.gaps.retain(|gap| {
            let is_per_name = matches!(gap.kind, GapKind::Type | GapKind::Mixin | GapKind::Decorator);
            seen.insert((gap.kind, gap.subject.clone(), gap.cause.location().filter(|_| !is_per_name).map(place)))
        });
        schema.gaps = self.gaps;
        let mut seen = HashSet::new();
        let is_first = |error: &Diagnostic| {
            seen.insert(
                (error.code() != SCHEMA_TOO_LARGE).then(|| (error.location().map(place), error.message().to_owned())),
            )
        };
        let mut errors: Diagnostics = self.errors.into_iter().filter(is_first).collect();
        errors.sort_by_cached_key(|error| error.location().map(place));
        errors.or_ok(schema)
    }
}

/// A method for a library that none of the models uses has no say in what they write.
fn reveal_idle_hooks(defined: &mut [Defined]) {
    let used: HashSet<_> = defined.iter().filter_map(|it| it.facts.library).collect();
    let is_idle =
        |name: &str| HOLDERS_ENTRY_POINTS.iter().any(|(own, _, library)| *own == name && !used.contains(library));
    for Defined { definition, .. } in defined.iter_mut().filter(|it| it.facts.library.is_some()) {
        for code in definition.storage.code.iter_mut().filter(|code| code.kind == "method" && is_idle(&code.name)) {
            code.hides_form.0 = false;
        }
    }
}

/// Thrift's rules hold for all of PyTorch's form, and elsewhere for the types with field ids and the enums that they hold.
fn settle_identities(model: &mut Model, is_pytorchs: bool) {
    let numbered = model.types.values().filter(|it| it.identity == Identity::Declaration);
    let held: HashSet<String> = numbered.flat_map(Definition::references).map(str::to_owned).collect();
    for definition in model.types.values_mut() {
        if is_pytorchs || (!definition.members().is_empty() && held.contains(&definition.name)) {
            definition.identity = Identity::Declaration;
        }
    }
}

/// A reader that goes by kind cannot choose between two structs unless each has a tag, and refuses the whole type.
fn note_unreadable_unions(model: &mut Model) {
    let structs = model.types.values().filter(|it| matches!(it.body, Body::Struct(_)));
    let layouts: BTreeMap<_, _> =
        structs.map(|it| (it.name.clone(), (it.storage.is_array, it.storage.tag.is_some()))).collect();
    let is_unreadable = |ty: &Type| match ty {
        Type::Union(union) if union.pick == Pick::Kind => [false, true].into_iter().any(|is_array| {
            let arms = union.arms.iter().filter_map(|arm| layouts.get(arm.name()?)).filter(|arm| arm.0 == is_array);
            arms.clone().count() > 1 && arms.into_iter().any(|(_, has_tag)| !has_tag)
        }),
        _ => false,
    };
    for field in model.types.values_mut().flat_map(Definition::fields_mut) {
        if field.ty.parts().any(is_unreadable) {
            let (digest, location) = ("untagged".to_owned(), field.origin.location.clone());
            field.code.push(unknown::code("union without tags", &field.name, Effect::Unknown, digest, location));
        }
    }
}

/// Errors for aliases such as `A = Union["A", int]`, which a reader would expand for ever.
fn bottomless_aliases(model: &Model) -> Vec<Diagnostic> {
    let aliases: Vec<_> = model.types.values().filter_map(|alias| Some((alias, alias.aliased()?))).collect();
    let indices: HashMap<&str, usize> = aliases.iter().enumerate().map(|(i, (alias, _))| (&*alias.name, i)).collect();
    let direct = |ty: &Type| {
        let (mut pending, mut found) = (vec![ty], Vec::new());
        while let Some(ty) = pending.pop() {
            match ty {
                Type::Optional(_) | Type::Union(_) | Type::Constrained(..) => pending.extend(ty.arguments()),
                _ => found.extend(ty.name().and_then(|name| indices.get(name))),
            }
        }
        found
    };
    let edges: Vec<Vec<usize>> = aliases.iter().map(|(_, ty)| direct(ty)).collect();
    let labels = graph::components(&edges);
    let cyclic = (0..aliases.len()).filter(|&from| edges[from].iter().any(|&to| labels[to] == labels[from]));
    let error = |alias: &Definition| {
        let message = format!("`{}` is defined as itself, with no list, dict or class in between", alias.name);
        Diagnostic::error(UNSUPPORTED_TYPE, message).at(alias.origin.location.clone())
    };
    cyclic.map(|index| error(aliases[index].0)).collect()
}

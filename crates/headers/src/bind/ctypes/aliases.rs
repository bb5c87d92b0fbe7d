//! Macros that are another name for a function, a variable or a type, as in `#define old_name new_name`.

use lockstep_c::lex::Symbol;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bind::{Name, Plan};

/// How many macros may stand between an alias and what it names.
const MAX_STEPS: usize = 16;

#[derive(Default)]
pub(in crate::bind) struct Aliases<'a> {
    pub(super) types: Vec<(Name<'a>, &'a str)>,
    /// The names of all the macros that are bound so.
    pub(super) macros: FxHashSet<&'a str>,
}

impl<'a> Aliases<'a> {
    /// Those of functions and variables join the plan's objects. A name that is declared too keeps that meaning.
    pub(in crate::bind) fn claim(plan: &mut Plan<'a>) -> Self {
        let (header, mut aliases) = (plan.header, Aliases::default());
        let objects: FxHashMap<_, _> = plan.objects.iter().map(|(_, object)| (object.name, *object)).collect();
        // A typedef that only names a record or an enum has become that type's own name.
        let declared = [&plan.typedef_names, &plan.record_names, &plan.enum_names].into_iter().flatten().flatten();
        let declared: FxHashSet<&str> = declared.map(|name| &**name).collect();
        let typedefs = plan.unit.typedefs.iter().filter(|typedef| declared.contains(header.text(typedef.name)));
        let types: FxHashSet<Symbol> = typedefs.map(|typedef| typedef.name).collect();
        for definition in &header.parsed.other_macros {
            let name = header.text(definition.name);
            let steps = std::iter::successors(Some(definition.name), |name| replacement(plan, *name));
            let target = steps.take(MAX_STEPS).last().unwrap_or(definition.name);
            if plan.values.has(name) {
                continue;
            }
            match (objects.get(&target), types.contains(&target)) {
                (Some(object), _) => plan.objects.push((plan.values.claim(name), object)),
                (None, true) => aliases.types.push((plan.values.claim(name), header.text(target))),
                (None, false) => continue,
            }
            aliases.macros.insert(name);
        }
        aliases
    }
}

/// The one name that a macro stands for.
fn replacement(plan: &Plan<'_>, name: Symbol) -> Option<Symbol> {
    let macros = &plan.header.parsed.macros;
    match macros.body(macros.get(name).filter(|definition| !definition.function_like)?) {
        [only] if only.is_identifier() => Some(only.symbol),
        _ => None,
    }
}

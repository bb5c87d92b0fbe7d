//! Which `const char *` has to go back to C. C's types do not say, so names have to.

use rustc_hash::FxHashSet;

use crate::bind::Plan;
use lockstep_c::unit::{CONST, Integer, Shape, Signature, Type, TypedefId};

/// Parts of the name of a function that frees its argument.
const FREEING: [&str; 6] = ["free", "release", "destroy", "dispose", "dealloc", "unref"];
/// Parts of the name of a typedef that is only another way to write "string".
const SPELLINGS: [&str; 4] = ["char", "str", "text", "sz"];

pub(super) struct Strings {
    /// The typedefs of `const char *` whose values go back to C, and so have to stay pointers.
    pub(super) handles: FxHashSet<TypedefId>,
}

impl Strings {
    pub(super) fn of(plan: &Plan<'_>) -> Self {
        let (mut returned, mut taken, mut freed) = (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());

        for (name, object) in &plan.objects {
            let Some(signature) = plan.signature(object) else { continue };
            let types = signature.parameters.iter().map(|parameter| parameter.ty);
            returned.extend(string_typedef(plan, signature.returns));
            taken.extend(types.clone().filter_map(|ty| string_typedef(plan, ty)));
            if frees(name) {
                freed.extend(types.clone().filter_map(|ty| string_typedef(plan, ty)));
            }
        }
        let is_spelling = |id: &TypedefId| has_part(plan.header.text(plan.unit.typedefs[*id].name), &SPELLINGS);
        let handed_back = taken.iter().filter(|id| !is_spelling(id));
        let handles = handed_back.chain(&freed).filter(|id| returned.contains(id)).copied().collect();
        Strings { handles }
    }

    pub(super) fn handle(&self, plan: &Plan<'_>, ty: Type) -> Option<TypedefId> {
        string_typedef(plan, ty).filter(|id| self.handles.contains(id))
    }
}

fn has_part(name: &str, parts: &[&str]) -> bool {
    let name = name.to_lowercase();
    parts.iter().any(|part| name.contains(part))
}

pub(super) fn frees(function: &str) -> bool {
    has_part(function, &FREEING)
}

/// Whether it is like `void thing_free(void *)`, which would crash if it were given Python's own memory.
pub(super) fn only_frees(plan: &Plan<'_>, function: &str, signature: &Signature) -> bool {
    let [only] = &signature.parameters[..] else { return false };
    let gives_nothing = plan.unit.resolved(signature.returns) == Shape::Void;
    gives_nothing && function.to_lowercase().ends_with("free") && !is_string(plan, only.ty)
}

pub(super) fn is_char(plan: &Plan<'_>, ty: Type) -> bool {
    plan.unit.resolved(ty) == Shape::Integer(Integer::Char)
}

/// Whether it is `const char *`.
pub(super) fn is_string(plan: &Plan<'_>, ty: Type) -> bool {
    matches!(plan.unit.resolved(ty), Shape::Pointer(target)
        if is_char(plan, target) && plan.unit.resolve(target).qualifiers & CONST != 0)
}

/// Whether a string of C's may be passed for it.
pub(super) fn takes_string(plan: &Plan<'_>, ty: Type) -> bool {
    matches!(plan.unit.resolved(ty), Shape::Pointer(target)
        if is_char(plan, target) || plan.unit.resolved(target) == Shape::Void)
}

/// The innermost declared typedef by which a `const char *` is written.
fn string_typedef(plan: &Plan<'_>, mut ty: Type) -> Option<TypedefId> {
    let mut innermost = None;
    while let (Shape::Typedef(id), true) = (plan.shape(ty), is_string(plan, ty)) {
        (innermost, ty) = (Some(id), plan.unit.typedefs[id].target);
    }
    innermost
}

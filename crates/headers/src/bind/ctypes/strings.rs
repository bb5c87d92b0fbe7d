//! Which `const char *` is more than text that ends at a NUL. C's types do not say, so names have to.

use rustc_hash::FxHashSet;

use crate::bind::Plan;
use crate::lex::Symbol;
use crate::unit::{CONST, Integer, Shape, Signature, Type, TypedefId};

/// Parts of the name of a function that frees its argument.
const FREEING: [&str; 6] = ["free", "release", "destroy", "dispose", "dealloc", "unref"];
/// Parts of the name of a typedef that is only another way to write "string".
const SPELLINGS: [&str; 4] = ["char", "str", "text", "sz"];
/// Ends of the names of strings whose neighbour, if it is a size, is that of something else.
const LABELS: [&str; 9] = ["name", "path", "file", "url", "uri", "dir", "id", "tag", "label"];

/// How far from `text` a `text_len` is looked for.
const MAX_DISTANCE: usize = 8;

/// A parameter or a member.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) name: Option<Symbol>,
    pub(super) ty: Type,
}

pub(super) struct Strings {
    /// The typedefs of `const char *` whose values go back to C, and so have to stay pointers.
    pub(super) handles: FxHashSet<TypedefId>,
    /// Whether some function frees a string, so that each result has to remember where it is.
    pub(super) are_freed: bool,
}

impl Strings {
    pub(super) fn of(plan: &Plan<'_>) -> Self {
        let (mut returned, mut taken, mut freed) = (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        let mut are_freed = false;
        for (name, object) in &plan.objects {
            let Some(signature) = plan.signature(object) else { continue };
            let types = signature.parameters.iter().map(|parameter| parameter.ty);
            returned.extend(string_typedef(plan, signature.returns));
            taken.extend(types.clone().filter_map(|ty| string_typedef(plan, ty)));
            if frees(name) {
                freed.extend(types.clone().filter_map(|ty| string_typedef(plan, ty)));
                are_freed |= types.clone().any(|ty| takes_string(plan, ty));
            }
        }
        let is_spelling = |id: &TypedefId| has_part(plan.header.text(plan.unit.typedefs[*id].name), &SPELLINGS);
        let handed_back = taken.iter().filter(|id| !is_spelling(id));
        let handles = handed_back.chain(&freed).filter(|id| returned.contains(id)).copied().collect();
        Strings { handles, are_freed }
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

pub(super) fn is_char(plan: &Plan<'_>, ty: Type) -> bool {
    plan.unit.resolved(ty) == Shape::Integer(Integer::Char)
}

/// Whether it is `const char *`.
pub(super) fn is_string(plan: &Plan<'_>, ty: Type) -> bool {
    matches!(plan.unit.resolved(ty), Shape::Pointer(target)
        if is_char(plan, target) && plan.unit.resolve(target).qualifiers & CONST != 0)
}

/// Whether ctypes lets `bytes` be passed for it.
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

/// The positions of the numbers whose product is the length of the string at `position`: none, one, or as for `fwrite`.
pub(super) fn lengths(plan: &Plan<'_>, items: &[Item], position: usize) -> Vec<usize> {
    if !is_string(plan, items[position].ty) {
        return Vec::new();
    }
    let is_pointer = |at: usize| matches!(plan.unit.resolved(items[at].ty), Shape::Pointer(_));
    let measures = |at: &usize| items.get(*at).is_some_and(|number| is_length(plan, items[position], *number));
    let is_count = |at: usize| items.get(at).is_some_and(|it| matches!(&*name(plan, *it), "nmemb" | "nitems"));
    // A length that follows another pointer is that pointer's.
    let before =
        position.checked_sub(1).filter(|at| *at == 0 || !is_pointer(at - 1) || is_context(plan, items[at - 1]));
    let has_own = |at: &usize| name(plan, items[*at]).contains("len");
    let own_length = name(plan, items[position]) + "len";
    let mut nearby = position.saturating_sub(MAX_DISTANCE)..items.len().min(position + MAX_DISTANCE);
    let by_name = nearby.find(|at| own_length != "len" && name(plan, items[*at]) == own_length).filter(measures);
    match by_name.or(Some(position + 1).filter(measures)).or(before.filter(has_own).filter(measures)) {
        Some(size) if size > position && is_count(size + 1) => vec![size, size + 1],
        length => Vec::from_iter(length),
    }
}

/// The parameter through which a function stores the length of the string that it returns.
pub(super) fn result_length(plan: &Plan<'_>, signature: &Signature) -> Option<usize> {
    let last = signature.parameters.last().filter(|_| is_string(plan, signature.returns))?;
    let Shape::Pointer(number) = plan.unit.resolved(last.ty) else { return None };
    let is_output = plan.unit.resolve(number).qualifiers & CONST == 0 && is_count_type(plan, number);
    let name = name(plan, Item { name: last.name, ty: number });
    (is_output && matches!(&*name, "l" | "len" | "length" | "plen" | "outlen" | "lenp"))
        .then(|| signature.parameters.len() - 1)
}

/// In lower case, without underscores.
fn name(plan: &Plan<'_>, item: Item) -> String {
    item.name.map(|name| plan.header.text(name).to_lowercase().replace('_', "")).unwrap_or_default()
}

fn is_context(plan: &Plan<'_>, item: Item) -> bool {
    matches!(plan.unit.resolved(item.ty), Shape::Pointer(target) if matches!(plan.unit.resolved(target), Shape::Record(_)))
        || ["user", "ctx", "context"].iter().any(|word| name(plan, item).contains(word))
}

fn is_count_type(plan: &Plan<'_>, ty: Type) -> bool {
    matches!(plan.unit.resolved(ty), Shape::Integer(integer) if plan.unit.integer_size(integer) > 1)
}

/// Reading too much would crash, so a doubtful name does not count.
fn is_length(plan: &Plan<'_>, text: Item, number: Item) -> bool {
    let (text_name, number_name) = (name(plan, text), name(plan, number));
    let is_label = LABELS.iter().any(|end| text_name.ends_with(end));
    let is_size_t = matches!(plan.unit.shape(number.ty), Shape::Typedef(id) if plan.header.text(plan.unit.typedefs[id].name).ends_with("size_t"));
    let is_of_text =
        |subject: &str| !subject.is_empty() && (text_name.starts_with(subject) || text_name.ends_with(subject));
    let subject =
        |ends: &[&str]| ends.iter().find_map(|end| number_name.strip_suffix(end).or(number_name.strip_prefix(end)));
    is_count_type(plan, number.ty)
        && match (subject(&["length", "len"]), subject(&["size", "sz", "nbytes"])) {
            (Some(subject), _) => subject.is_empty() || is_of_text(subject),
            (None, Some(subject)) => (subject.is_empty() && !is_label) || is_of_text(subject),
            (None, None) => is_size_t && !is_label && matches!(&*number_name, "" | "l" | "n" | "count"),
        }
}

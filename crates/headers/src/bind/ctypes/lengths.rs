//! Which number is the length of a `const char *`, going by names. Reading too much would crash, so a doubtful name
//! does not count.

use super::strings::is_string;
use crate::bind::Plan;
use lockstep_c::lex::Symbol;
use lockstep_c::unit::{CONST, Shape, Signature, Site, Type};

/// Ends of the names of strings whose neighbour, if it is a size, is that of something else.
const LABELS: [&str; 10] = ["name", "path", "file", "url", "uri", "dir", "id", "tag", "label", "entry"];
/// Ends of the names of strings that hold any bytes.
const BUFFERS: [&str; 6] = ["buf", "buffer", "data", "bytes", "chunk", "payload"];
/// Names that mean a length only with a buffer or a `size_t`.
const COUNTS: [&str; 6] = ["", "l", "n", "count", "nread", "amount"];
const SIZES: [&str; 6] = ["size", "sz", "numbytes", "nbytes", "nbyte", "bytes"];

/// How far from `text` a `text_len` is looked for.
const MAX_DISTANCE: usize = 8;

/// A parameter or a member.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub(super) name: Option<Symbol>,
    pub(super) ty: Type,
}

pub(super) fn parameters(signature: &Signature) -> Vec<Item> {
    signature.parameters.iter().map(|it| Item { name: it.name, ty: it.ty }).collect()
}

/// The positions of the numbers whose product is the length of the string at `position`: none, one, or as for `fwrite`.
pub(super) fn of_item(plan: &Plan<'_>, items: &[Item], position: usize) -> Vec<usize> {
    if !is_string(plan, items[position].ty) {
        return Vec::new();
    }
    let text = name(plan, items[position]);
    let name_at = |at: usize| items.get(at).map(|item| name(plan, *item)).unwrap_or_default();
    let mut nearby = position.saturating_sub(MAX_DISTANCE)..position + MAX_DISTANCE;
    let named_after_it = nearby.find(|at| !text.is_empty() && name_at(*at).strip_suffix("len") == Some(&text));
    let before = position.checked_sub(1).filter(|at| name_at(*at).contains("len") && !follows_data(plan, items, *at));
    let mut candidates = [named_after_it, Some(position + 1), before].into_iter().flatten();
    match candidates.find(|at| items.get(*at).is_some_and(|number| is_length(plan, &text, *number))) {
        Some(size) if size > position && matches!(&*name_at(size + 1), "nmemb" | "nitems") => vec![size, size + 1],
        length => Vec::from_iter(length),
    }
}

/// The one parameter through which a function stores the length of the string that it returns.
pub(super) fn of_result(plan: &Plan<'_>, function: &str, signature: &Signature) -> Option<usize> {
    let items = is_string(plan, signature.returns).then(|| parameters(signature))?;
    let mut stored = (0..items.len()).filter(|at| {
        let Some(number) = writable_target(plan, items[*at].ty).map(|ty| Item { ty, ..items[*at] }) else {
            return false;
        };
        if matches!(plan.unit.resolved(signature.parameters[*at].declared), Shape::Array(..)) {
            return false;
        }
        let follows_output = items[..*at].last().is_some_and(|before| is_output(plan, before.ty));
        !follows_output && is_result_length(plan, &plain(function), number)
    });
    let first = stored.next()?;
    stored.next().is_none().then_some(first)
}

/// Whether a member's comment says, as that of `curl_khkey` does, "a null-terminated string if len is zero".
pub(super) fn zero_ends_at_nul(plan: &Plan<'_>, site: Site) -> bool {
    let parsed = &plan.header.parsed;
    let comment = parsed.doc(site).or_else(|| parsed.comment_after(site).map(str::to_owned)).unwrap_or_default();
    let words: Vec<&str> = comment.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let has_condition = words.windows(4).any(|four| matches!(four, ["if" | "when", _, "is", "zero" | "0"]));
    has_condition && words.contains(&"terminated") && !words.contains(&"not")
}

fn is_result_length(plan: &Plan<'_>, function: &str, number: Item) -> bool {
    let name = name(plan, number);
    let is_bare = |name: &str| {
        let name = name.trim_start_matches('p').trim_end_matches('p').trim_start_matches("out").trim_end_matches("out");
        let is_size = SIZES.contains(&name) || matches!(name, "" | "l" | "n");
        matches!(name, "len" | "length") || (is_size && is_size_t(plan, number.ty) && !is_label(function))
    };
    // As in `iter_key(iterator, &klen)` and `get_value(record, &value_len)`.
    let is_of_result = |subject: &str| match subject.len() {
        1 => true,
        _ => function.contains(subject) || matches!(subject, "result" | "ret" | "str" | "text" | "data"),
    };
    let subject = ["length", "len"].iter().find_map(|end| name.strip_suffix(end));
    is_count_type(plan, number.ty) && (is_bare(&name) || subject.is_some_and(is_of_result))
}

fn is_length(plan: &Plan<'_>, text: &str, number: Item) -> bool {
    let name = name(plan, number);
    let is_of_text = |subject: &str| !subject.is_empty() && (text.starts_with(subject) || text.ends_with(subject));
    let subject = |words: &[&str]| words.iter().find_map(|word| name.strip_suffix(word).or(name.strip_prefix(word)));
    let is_buffer = BUFFERS.iter().any(|end| text.ends_with(end));
    // As in `zText, nText`.
    let is_hungarian =
        name.strip_prefix('n').is_some_and(|it| it.len() > 1 && text.strip_prefix(['p', 'z']) == Some(it));
    is_count_type(plan, number.ty)
        && match (subject(&["length", "len"]), subject(&SIZES)) {
            (Some(subject), _) => subject.is_empty() || is_of_text(subject),
            (None, Some(subject)) => (subject.is_empty() && !is_label(text)) || is_of_text(subject),
            (None, None) if COUNTS.contains(&&*name) => {
                (is_size_t(plan, number.ty) && !is_label(text)) || (is_buffer && !name.is_empty())
            }
            (None, None) => is_hungarian,
        }
}

/// Whether the number at `position` comes after a pointer that it may be the length of.
fn follows_data(plan: &Plan<'_>, items: &[Item], position: usize) -> bool {
    let Some(&before) = items[..position].last() else { return false };
    let Shape::Pointer(target) = plan.unit.resolved(before.ty) else { return false };
    let is_context = ["user", "ctx", "context"].iter().any(|word| name(plan, before).contains(word));
    !is_context && !matches!(plan.unit.resolved(target), Shape::Record(_))
}

/// Whether a function may give text or a pointer through a parameter of this type.
fn is_output(plan: &Plan<'_>, ty: Type) -> bool {
    let is_byte = |ty| plan.unit.integer(ty).is_some_and(|it| plan.unit.integer_size(it) == 1);
    writable_target(plan, ty).is_some_and(|it| is_byte(it) || matches!(plan.unit.resolved(it), Shape::Pointer(_)))
}

fn writable_target(plan: &Plan<'_>, ty: Type) -> Option<Type> {
    let Shape::Pointer(target) = plan.unit.resolved(ty) else { return None };
    (plan.unit.resolve(target).qualifiers & CONST == 0).then_some(target)
}

fn name(plan: &Plan<'_>, item: Item) -> String {
    item.name.map(|name| plain(plan.header.text(name))).unwrap_or_default()
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

fn is_label(name: &str) -> bool {
    LABELS.iter().any(|end| name.ends_with(end))
}

fn is_size_t(plan: &Plan<'_>, ty: Type) -> bool {
    let Shape::Typedef(id) = plan.unit.shape(ty) else { return false };
    plan.header.text(plan.unit.typedefs[id].name).ends_with("size_t")
}

fn is_count_type(plan: &Plan<'_>, ty: Type) -> bool {
    matches!(plan.unit.resolved(ty), Shape::Integer(integer) if plan.unit.integer_size(integer) > 1)
}

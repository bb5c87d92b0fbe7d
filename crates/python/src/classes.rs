//! Python's rules for classes that need no source to apply.

use std::borrow::Cow;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The attribute that `name` stands for inside `class`: `__x` in `A` is `_A__x`.
pub fn mangle<'a>(class: &str, name: &'a str) -> Cow<'a, str> {
    let class = class.trim_start_matches('_');
    if name.starts_with("__") && !name.ends_with("__") && !class.is_empty() {
        format!("_{class}{name}").into()
    } else {
        name.into()
    }
}

/// The merge of C3 linearisation: give it each base's order, and then the list of bases.
///
/// It yields one class at a time, so that a caller can stop at a limit, and `None` where the lists contradict one another.
pub fn merge_orders<'a, T: Eq + Hash + 'a>(
    lists: impl IntoIterator<Item = &'a [T]>,
) -> impl Iterator<Item = Option<&'a T>> {
    let mut lists: Vec<&[T]> = lists.into_iter().collect();
    let mut in_tails: FxHashMap<&T, usize> = FxHashMap::default();
    for later in lists.iter().flat_map(|list| list.iter().skip(1)) {
        *in_tails.entry(later).or_default() += 1;
    }
    std::iter::from_fn(move || {
        lists.retain(|list| !list.is_empty());
        lists.first()?;
        let next = lists.iter().map(|list| &list[0]).find(|head| in_tails.get(head).is_none_or(|&count| count == 0));
        for list in lists.iter_mut().filter(|list| list.first() == next) {
            *list = &list[1..];
            if let Some(count) = list.first().and_then(|head| in_tails.get_mut(head)) {
                *count -= 1;
            }
        }
        if next.is_none() {
            lists.clear();
        }
        Some(next)
    })
}

//! A class that takes its holder's configuration is defined once for each configuration. Most come out alike.

use std::collections::{BTreeMap, HashMap};

use lockstep_model::{Definition, Type};

use super::Claim;
use super::define::Defined;

/// For each claim, the first claim of the same class and arguments that has the same form.
///
/// Each of those is left with the laxest reading among the claims that it stands for.
pub(super) fn representatives(claims: &[Claim], defined: &mut [Defined]) -> Vec<usize> {
    let mut firsts: Vec<usize> = Vec::new();
    let mut by_class = BTreeMap::new();
    for (id, claim) in claims.iter().enumerate() {
        let arguments = claim.arguments.iter().map(|argument| renumbered(argument, &firsts)).collect();
        firsts.push(*by_class.entry(claim.subject.key(arguments, String::new())).or_insert(id));
    }
    let places: HashMap<usize, usize> =
        defined.iter().enumerate().map(|(place, it)| (it.definition.order, place)).collect();
    // Forms refer to one another, so all are taken to be alike until a difference turns up.
    loop {
        let form = |id: usize| {
            let mut form: Definition = defined[*places.get(&id)?].definition.clone();
            form.retype(|ty| renumbered(ty, &firsts));
            form.storage.reading = Default::default();
            Some(form)
        };
        let (mut next, mut forms) = (firsts.clone(), HashMap::<usize, Vec<(usize, Definition)>>::new());
        for (id, &first) in firsts.iter().enumerate().filter(|(id, first)| id != *first) {
            let (Some(own), Some(original)) = (form(id), form(first)) else { continue };
            let known = forms.entry(first).or_insert_with(|| vec![(first, original)]);
            next[id] = known.iter().find(|(_, other)| other.has_form_of(&own)).map_or(id, |(other, _)| *other);
            if next[id] == id {
                known.push((id, own));
            }
        }
        if next == firsts {
            break;
        }
        firsts = next;
    }
    for (id, &first) in firsts.iter().enumerate().filter(|(id, first)| id != *first) {
        if let Some((&own, &kept)) = places.get(&id).zip(places.get(&first)) {
            let (reading, is_offered) =
                (defined[own].definition.storage.reading, defined[own].facts.is_offered_in_format_1);
            let kept = &mut defined[kept];
            kept.definition.storage.reading = kept.definition.storage.reading.min(reading);
            kept.facts.is_offered_in_format_1 |= is_offered;
        }
    }
    firsts
}

pub(super) fn renumbered(ty: &Type, firsts: &[usize]) -> Type {
    let first = |id: &str| firsts.get(id.parse::<usize>().ok()?);
    ty.renamed(&|id| first(id).map_or(id.to_owned(), usize::to_string))
}

//! Gives each type the shortest name that no other has. Until then, a type is known by its number.

use std::collections::{HashMap, HashSet};

use lockstep_model::{Type, endings};
use lockstep_python::{is_identifier, is_keyword};

use super::Claim;

pub(super) struct Names {
    by_id: Vec<String>,
    /// The names of types that are not uses of a generic class.
    by_qualname: HashMap<String, String>,
    taken: HashSet<String>,
}

impl Names {
    /// `firsts` has the claim that stands for each. Type arguments refer only to earlier claims.
    pub(super) fn new(claims: &[Claim], firsts: &[usize]) -> Self {
        let qualnames: Vec<String> = claims.iter().map(|claim| claim.subject.qualname()).collect();
        let (mut holders, mut forms) = (HashMap::<&str, usize>::new(), HashMap::<_, usize>::new());
        for ending in HashSet::<&String>::from_iter(&qualnames).into_iter().flat_map(|qualname| endings(qualname)) {
            *holders.entry(ending).or_default() += 1;
        }
        let class_of = |id: usize| (&qualnames[id], claims[id].subject.location().span);
        for id in (0..claims.len()).filter(|&id| firsts[id] == id && claims[id].arguments.is_empty()) {
            *forms.entry(class_of(id)).or_default() += 1;
        }
        let mut names = Names { by_id: Vec::new(), by_qualname: HashMap::new(), taken: HashSet::new() };
        for (id, (claim, qualname)) in claims.iter().zip(&qualnames).enumerate() {
            if firsts[id] != id {
                names.by_id.push(names.by_id[firsts[id]].clone());
                continue;
            }
            let short = spellable(endings(qualname).find(|ending| holders[ending] == 1).unwrap_or(qualname));
            let mut arguments =
                Vec::from_iter(claim.arguments.iter().map(|argument| names.apply(argument).to_string()));
            // Where holders give a class several forms, each is named after the first holder that gives it.
            if arguments.is_empty() && forms[&class_of(id)] > 1 {
                arguments.extend(claim.holder.iter().map(|holder| holder.label.clone()));
            }
            let brackets = if arguments.is_empty() { String::new() } else { format!("[{}]", arguments.join(", ")) };
            // A module may define one name twice, and use both classes.
            let numbered = (2..).map(|number| format!("{short}_{number}{brackets}"));
            let name =
                std::iter::once(format!("{short}{brackets}")).chain(numbered).find(|it| !names.taken.contains(it));
            let name = name.unwrap_or_default();
            if arguments.is_empty() {
                names.by_qualname.insert(qualname.clone(), name.clone());
            }
            names.taken.insert(name.clone());
            names.by_id.push(name);
        }
        names
    }

    /// A name that is defined nowhere stays apart from a type that is spelled the same.
    pub(super) fn of(&self, id: &str) -> String {
        match id.parse().ok().and_then(|id: usize| self.by_id.get(id)) {
            Some(name) => name.clone(),
            None if self.taken.contains(id) => format!("undefined.{id}"),
            None => id.to_owned(),
        }
    }

    pub(super) fn of_class(&self, qualname: &str) -> String {
        self.by_qualname.get(qualname).map_or(qualname, String::as_str).to_owned()
    }

    pub(super) fn apply(&self, ty: &Type) -> Type {
        ty.renamed(&|id| self.of(id))
    }
}

/// A lock's types are read back as Python, and the name of a file need not be an identifier.
fn spellable(dotted: &str) -> String {
    let part = |part: &str| match is_identifier(part) && !is_keyword(part) {
        true => part.to_owned(),
        false => format!("_{}", part.replace(|c: char| !c.is_ascii_alphanumeric(), "_")),
    };
    Vec::from_iter(dotted.split('.').map(part)).join(".")
}

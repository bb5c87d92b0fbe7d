//! Gives each type the shortest name that no other has. Until then, a name holds whole paths between marks.

use std::collections::{HashMap, HashSet};

use lockstep_model::{Definition, Type, endings};

/// No identifier holds it.
const MARK: char = '`';

/// What stands for the name of the type at `qualname`.
pub(super) fn marked(qualname: &str) -> String {
    format!("{MARK}{qualname}{MARK}")
}

/// `name` with the whole path of each type in it.
pub(super) fn unmarked(name: &str) -> String {
    name.replace(MARK, "")
}

pub(super) struct Names {
    /// How many paths end in each ending.
    holders: HashMap<String, usize>,
}

impl Names {
    pub(super) fn of<'d>(definitions: impl Iterator<Item = &'d Definition>) -> Names {
        let qualnames: HashSet<&str> = definitions.filter_map(|it| it.name.split(MARK).nth(1)).collect();
        let mut holders = HashMap::new();
        for ending in qualnames.into_iter().flat_map(endings) {
            *holders.entry(ending.to_owned()).or_default() += 1;
        }
        Names { holders }
    }

    pub(super) fn apply(&self, mut definition: Definition) -> Definition {
        definition.name = self.shortened(&definition.name);
        definition.retype(|ty| {
            ty.map(&|part| match part {
                Type::Named(name) => Type::Named(self.shortened(&name)),
                Type::Opaque(name) => Type::Opaque(self.shortened(&name)),
                other => other,
            })
        });
        definition
    }

    fn shortened(&self, name: &str) -> String {
        let mut short = String::new();
        for (index, part) in name.split(MARK).enumerate() {
            let is_path = index % 2 == 1;
            short += endings(part).find(|ending| is_path && self.holders.get(*ending) == Some(&1)).unwrap_or(part);
        }
        short
    }
}

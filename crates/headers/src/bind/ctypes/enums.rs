//! Enums as `IntEnum` classes. An enum's own name stays its ctypes type, which pointers and arrays need.

use serde::Serialize;

use super::{TopLevel, docstring};
use crate::bind::Plan;
use lockstep_c::unit::{Constant, Data, Origin, Shape, Type};

/// What `int` and `Enum` already have, and so a member cannot be called.
#[rustfmt::skip]
const INHERITED: &[&str] = &[
    "as_integer_ratio", "bit_count", "bit_length", "conjugate", "denominator", "from_bytes", "imag", "is_integer",
    "mro", "name", "numerator", "real", "to_bytes", "value",
];

#[derive(Serialize)]
pub(super) struct Class<'a> {
    doc: Vec<String>,
    pub(super) name: String,
    members: Vec<Member<'a>>,
}

#[derive(Serialize)]
struct Member<'a> {
    name: &'a str,
    value: String,
}

pub(super) struct Enums<'a> {
    pub(super) classes: Vec<Class<'a>>,
    /// For each of the unit's enums, its index among the classes.
    positions: Vec<Option<usize>>,
}

impl<'a> Enums<'a> {
    pub(super) fn of(plan: &'a Plan<'a>, taken: &mut TopLevel) -> Self {
        let mut enums = Enums { classes: Vec::new(), positions: vec![None; plan.unit.enums.len()] };
        for (name, constant) in plan.constants.iter().filter(|(name, _)| can_be_member(name)) {
            let (Origin::Enumerator(id), Data::Integer(value)) = (constant.origin, constant.value.data) else {
                continue;
            };
            let Some(enum_name) = &plan.enum_names[id] else { continue };
            let position = *enums.positions[id].get_or_insert_with(|| {
                let (doc, name) = (docstring(plan, plan.unit.enums[id].site), taken.claim(format!("{enum_name}_enum")));
                enums.classes.push(Class { doc, name, members: Vec::new() });
                enums.classes.len() - 1
            });
            enums.classes[position].members.push(Member { name, value: value.to_string() });
        }
        enums
    }

    /// The class for values of a type, if that is an enum.
    pub(super) fn class(&self, plan: &Plan<'_>, ty: Type) -> Option<&str> {
        let Shape::Enum(id) = plan.unit.resolved(ty) else { return None };
        Some(&self.classes[self.positions[id]?].name)
    }

    /// The constant as a member of its class.
    pub(super) fn member(&self, name: &str, constant: &Constant) -> Option<String> {
        let Origin::Enumerator(id) = constant.origin else { return None };
        let class = &self.classes[self.positions[id]?];
        can_be_member(name).then(|| format!("{}.{name}", class.name))
    }
}

/// `enum` keeps `_sunder_` and `__private` names for itself.
fn can_be_member(name: &str) -> bool {
    let is_reserved = name.starts_with("__") || (name.starts_with('_') && name.ends_with('_'));
    !is_reserved && !INHERITED.contains(&name)
}

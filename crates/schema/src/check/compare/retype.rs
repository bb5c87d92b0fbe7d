//! Says how a type changed, in the narrowest words that fit.

use lockstep_core::Bump;
use lockstep_guard::code;

use super::fits::literal;
use super::{Breaks, Comparison, Difference, Direction, rules};
use crate::Type;
use crate::ty::spell;

impl Comparison<'_> {
    pub(super) fn retyped(&mut self, old: &Type, new: &Type) -> Vec<Difference> {
        let is_unchanged =
            if old.references().next().is_none() { old == new } else { self.matches.translate(old) == *new };
        let breaks = if is_unchanged { Breaks::NEITHER } else { self.breaks(old, new) };
        if is_unchanged || (breaks == Breaks::NEITHER && !self.is_thrift) {
            return Vec::new();
        }
        let (before, after) = self.changed_part(old, new);
        let mut differences = match self.probes.only {
            Some(_) => Vec::new(),
            None => {
                self.changed_constraints(before, after, breaks).unwrap_or_else(|| self.changed_choices(before, after))
            }
        };
        if differences.is_empty() {
            differences.push(self.changed_whole(old, new, breaks));
        }
        let alias = self.new.alias_names.get(without_none(after).unconstrained().0);
        differences.into_iter().map(|it| Difference { alias: alias.cloned(), ..it }).collect()
    }

    fn breaks(&mut self, old: &Type, new: &Type) -> Breaks {
        Breaks {
            backward: !self.fits(Direction::Backward, old, new),
            forward: !self.fits(Direction::Forward, old, new),
        }
    }

    /// The innermost parts that hold all the difference.
    fn changed_part<'t>(&self, old: &'t Type, new: &'t Type) -> (&'t Type, &'t Type) {
        let is_same_container = std::mem::discriminant(old) == std::mem::discriminant(new)
            && !matches!(old, Type::Union(_))
            && old.unconstrained().1 == new.unconstrained().1
            && old.arguments().len() == new.arguments().len();
        let mut changed = old.arguments().iter().zip(new.arguments()).filter(|(a, b)| self.matches.translate(a) != **b);
        match (changed.next(), changed.next()) {
            (Some((old, new)), None) if is_same_container => self.changed_part(old, new),
            _ => (old, new),
        }
    }

    fn changed_constraints(&self, old: &Type, new: &Type, breaks: Breaks) -> Option<Vec<Difference>> {
        let ((old_type, before), (new_type, after)) = (old.unconstrained(), new.unconstrained());
        let show = |constraints| Some(spell(constraints)).filter(|text| !text.is_empty()).unwrap_or("none".to_owned());
        let (before, after) = (show(before), show(after));
        let (rule, verb) = if breaks.backward {
            (&rules::CONSTRAINT_TIGHTENED, "tightened")
        } else {
            (&rules::CONSTRAINT_LOOSENED, "loosened")
        };
        let what = format!("{verb} its constraints from {} to {}", code(&before), code(&after));
        (self.matches.translate(old_type) == *new_type)
            .then(|| vec![Difference::new(rule, breaks, what).from(before).to(after)])
    }

    /// The alternatives of a `Union` and the values of a `Literal` that were gained and lost.
    fn changed_choices(&mut self, old: &Type, new: &Type) -> Vec<Difference> {
        let is_choice = |ty: &Type| matches!(ty.unconstrained().0, Type::Union(_) | Type::Literal(_));
        let is_same_kind = std::mem::discriminant(old) == std::mem::discriminant(new);
        let are_comparable = is_choice(old) && is_choice(new) && (is_same_kind || !self.is_thrift);
        if !are_comparable || old.unconstrained().1 != new.unconstrained().1 {
            return Vec::new();
        }
        let (old, new) = (old.unconstrained().0, new.unconstrained().0);
        let (before, after) = (choices(old), choices(new));
        let gained = after.iter().filter(|choice| match self.is_thrift {
            true => before.binary_search(choice).is_err(),
            false => !self.fits(Direction::Forward, old, choice),
        });
        let gained: Vec<_> = gained.map(|choice| changed_choice(choice, true)).collect();
        let lost = before.iter().filter(|choice| match self.is_thrift {
            true => after.binary_search(choice).is_err(),
            false => !self.fits(Direction::Backward, choice, new),
        });
        gained.into_iter().chain(lost.map(|choice| changed_choice(choice, false))).collect()
    }

    fn changed_whole(&mut self, old: &Type, new: &Type, breaks: Breaks) -> Difference {
        let what = |verb| format!("{verb} type from {} to {}", code(old), code(new));
        let difference = match breaks {
            Breaks::FORWARD if !self.is_thrift => Difference::new(&rules::TYPE_WIDENED, breaks, what("widened its")),
            Breaks::BACKWARD if !self.is_thrift => {
                let narrowed = Difference::new(&rules::FIELD_TYPE_CHANGED, breaks, what("narrowed its"));
                Difference { at_most: Some(Bump::Major), ..narrowed }
            }
            _ => {
                let overlaps = !self.is_thrift && self.probes.only.is_none() && self.overlaps(old, new);
                let changed = Difference::new(&rules::FIELD_TYPE_CHANGED, Breaks::BOTH, what("changed"));
                Difference { at_most: overlaps.then_some(Bump::Major), ..changed }
            }
        };
        difference.from(old).to(new)
    }

    /// Whether some old values other than `None` still read, as when a type is narrowed and widened at once.
    fn overlaps(&mut self, old: &Type, new: &Type) -> bool {
        choices(old).iter().any(|choice| self.fits(Direction::Backward, choice, new))
    }
}

fn without_none(ty: &Type) -> &Type {
    if let Type::Optional(inner) = ty { inner } else { ty }
}

/// In order, with each value of a `Literal` on its own.
fn choices(ty: &Type) -> Vec<Type> {
    let split = |choice: &Type| match choice {
        Type::Literal(values) => values.iter().map(literal).collect(),
        other => vec![other.clone()],
    };
    ty.alternatives().iter().flat_map(split).collect()
}

fn changed_choice(choice: &Type, is_gained: bool) -> Difference {
    let (noun, text, [added, removed]) = match choice {
        Type::Literal(values) => ("value", values[0].repr(), [&rules::ENUM_MEMBER_ADDED, &rules::ENUM_MEMBER_REMOVED]),
        _ => ("alternative", choice.to_string(), [&rules::ARM_ADDED, &rules::ARM_REMOVED]),
    };
    if is_gained {
        Difference::new(added, Breaks::FORWARD, format!("gained the {noun} {}", code(&text))).to(text)
    } else {
        Difference::new(removed, Breaks::BACKWARD, format!("lost the {noun} {}", code(&text))).from(text)
    }
}

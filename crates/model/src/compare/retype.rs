//! Says how a type changed, in the narrowest words that fit.

use lockstep_core::Bump;
use lockstep_guard::code;

use super::difference::{Cause, Evidence};
use super::{Breaks, Comparison, Difference, Direction};
use crate::{Body, Constraints, Definition, Identity, Model, Type, formats, rules};

impl<'a> Comparison<'a> {
    /// `holders` are the old and the new definition that have these types.
    pub(super) fn retyped(&mut self, holders: [&'a Definition; 2], old: &Type, new: &Type) -> Vec<Difference> {
        let is_unchanged = self.is_unchanged(old, new);
        let mut differences = match holders[0].identity.max(holders[1].identity) {
            _ if is_unchanged => Vec::new(),
            Identity::Shape => self.reshaped(old, new),
            Identity::Declaration => self.redeclared(old, new),
        };
        let known = Breaks::of_all(&differences);
        if known != Breaks::NEITHER
            && self.probes.only.is_none()
            && holders.iter().all(|it| it.identity == Identity::Shape)
        {
            self.set_unproven_apart(&mut differences, old, new);
        }
        for direction in Direction::BOTH {
            if !known.includes(direction) && self.probes.only.is_none_or(|only| only == direction) {
                differences.extend(self.rerouted(direction, holders, old, new));
            }
        }
        if !differences.is_empty() && !is_unchanged {
            let changed = self.changed_part(old, new).1.sorted();
            let alias = self.new.alias_names.get(changed.without_null().unconstrained().0);
            for difference in &mut differences {
                difference.cause = difference.cause.take().or(alias.cloned().map(Cause::Alias));
            }
        }
        differences
    }

    /// Where one struct stands in for another and only something unproven tells them apart, the break is unproven too.
    fn set_unproven_apart(&mut self, differences: &mut Vec<Difference>, old: &Type, new: &Type) {
        if old.references().next().is_none() || new.references().next().is_none() {
            return;
        }
        std::mem::swap(&mut self.probes, &mut self.hopeful_probes);
        let proven = self.breaks(old, new);
        std::mem::swap(&mut self.probes, &mut self.hopeful_probes);
        let all = Breaks::of_all(&*differences);
        if proven == all {
            return;
        }
        for Difference { breaks, .. } in differences.iter_mut() {
            *breaks =
                Breaks { backward: breaks.backward && proven.backward, forward: breaks.forward && proven.forward };
        }
        let doubted = Breaks { backward: all.backward && !proven.backward, forward: all.forward && !proven.forward };
        let what =
            format!("went from {} to {}, and only running could show that they store the same", code(old), code(new));
        differences.push(Difference::new(&rules::UNPROVEN, doubted, what).from(old).to(new).shown_by(Evidence::None));
    }

    pub(super) fn is_unchanged(&self, old: &Type, new: &Type) -> bool {
        let keeps_name = |name: &str| self.matches.new_of(name).is_some_and(|new| new.name == name);
        if old.references().all(keeps_name) { old == new } else { self.matches.translate(old) == *new }
    }

    fn reshaped(&mut self, old: &Type, new: &Type) -> Vec<Difference> {
        let breaks = self.breaks(old, new);
        if breaks == Breaks::NEITHER {
            return Vec::new();
        }
        let (before, after) = self.changed_part(old, new);
        let opaque = |model: &'a Model, ty: &Type| model.definition(ty).filter(|it| it.body == Body::Opaque);
        if let Some(by_code) = opaque(self.new, after).or(opaque(self.old, before)) {
            let what =
                format!("went from {} to {}, and only running could show what each stores", code(before), code(after));
            let unproven = Difference::new(&rules::UNPROVEN, breaks, what).from(before).to(after);
            return vec![Difference {
                cause: Some(Cause::Alias(by_code.name.clone())),
                ..unproven.shown_by(Evidence::None)
            }];
        }
        if self.probes.only.is_none() {
            let exact = match self.changed_constraints(before, after, breaks) {
                Some(difference) => vec![difference],
                None => self.changed_choices(before, after),
            };
            if Breaks::of_all(&exact) == breaks {
                return exact;
            }
        }
        vec![self.changed_whole(old, new, breaks).from(old).to(new).shown_by(Evidence::Values(None))]
    }

    pub(super) fn breaks(&mut self, old: &Type, new: &Type) -> Breaks {
        Breaks {
            backward: !self.fits(Direction::Backward, old, new),
            forward: !self.fits(Direction::Forward, old, new),
        }
    }

    /// The innermost parts that hold all the difference.
    pub(super) fn changed_part<'t>(&self, old: &'t Type, new: &'t Type) -> (&'t Type, &'t Type) {
        let is_same_container = std::mem::discriminant(old) == std::mem::discriminant(new)
            && !matches!(old, Type::Union(_))
            && old.unconstrained().1 == new.unconstrained().1
            && old.arguments().len() == new.arguments().len();
        let mut changed = old.arguments().iter().zip(new.arguments()).filter(|(a, b)| !self.is_unchanged(a, b));
        match (changed.next(), changed.next()) {
            (Some((old, new)), None) if is_same_container => self.changed_part(old, new),
            _ => (old, new),
        }
    }

    pub(super) fn changed_constraints(&self, old: &Type, new: &Type, breaks: Breaks) -> Option<Difference> {
        let ((old_type, before), (new_type, after)) = (old.unconstrained(), new.unconstrained());
        if !self.is_unchanged(old_type, new_type) || before.native().or(after.native()).is_some() {
            return None;
        }
        let show = |limits: &Constraints| if limits.is_empty() { "none".to_owned() } else { limits.to_string() };
        let (from, to) = (show(before), show(after));
        let (rule, verb) = match breaks.backward {
            true => (&rules::CONSTRAINT_TIGHTENED, "tightened"),
            false => (&rules::CONSTRAINT_LOOSENED, "loosened"),
        };
        let what = match [before, after].map(|limits| limits.format() == Some(formats::SECRET)) {
            [false, true] => "is now a secret, which is written as asterisks, so saving it again loses it".to_owned(),
            [true, false] => "is no longer a secret, and old data holds asterisks for it".to_owned(),
            _ if breaks == Breaks::BOTH => format!("changed its constraints from {} to {}", code(&from), code(&to)),
            _ => format!("{verb} its constraints from {} to {}", code(&from), code(&to)),
        };
        Some(Difference::new(rule, breaks, what).from(from).to(to).shown_by(Evidence::Values(None)))
    }

    /// The arms of a union and the values of a literal that were gained and lost.
    fn changed_choices(&mut self, old: &Type, new: &Type) -> Vec<Difference> {
        if !is_choice(old) || !is_choice(new) || old.unconstrained().1 != new.unconstrained().1 {
            return Vec::new();
        }
        let (old, new) = (old.unconstrained().0, new.unconstrained().0);
        let mut differences = Vec::new();
        for direction in [Direction::Forward, Direction::Backward] {
            let mut unread = self.unread_choices(direction, old, new);
            unread.sort();
            differences.extend(unread.iter().map(|choice| changed_choice(choice, direction)));
        }
        differences
    }

    fn changed_whole(&mut self, old: &Type, new: &Type, breaks: Breaks) -> Difference {
        let what = |verb| format!("{verb} type from {} to {}", code(old), code(new));
        match breaks {
            Breaks::FORWARD => Difference::new(&rules::TYPE_WIDENED, breaks, what("widened its")),
            Breaks::BACKWARD => {
                let narrowed = Difference::new(&rules::FIELD_TYPE_CHANGED, breaks, what("narrowed its"));
                Difference { at_most: Some(Bump::Major), ..narrowed }
            }
            _ => {
                // Some old values other than null may still read, as when a type is narrowed and widened at once.
                let overlaps = self.probes.only.is_none() && {
                    let unread = self.unread_choices(Direction::Backward, old.without_null(), new);
                    choices(old)
                        .iter()
                        .any(|choice| !unread.contains(choice) && self.fits(Direction::Backward, choice, new))
                };
                let changed = Difference::new(&rules::FIELD_TYPE_CHANGED, Breaks::BOTH, what("changed"));
                Difference { at_most: overlaps.then_some(Bump::Major), ..changed }
            }
        }
    }
}

pub(super) fn is_choice(ty: &Type) -> bool {
    matches!(ty.unconstrained().0, Type::Union(_) | Type::Literal(_))
}

/// The arms of a type, with each value of a literal on its own.
pub(super) fn choices(ty: &Type) -> Vec<Type> {
    let split = |choice: &Type| match choice {
        Type::Literal(values) => values.iter().map(Type::literal).collect(),
        other => vec![other.clone()],
    };
    ty.alternatives().iter().flat_map(split).collect()
}

/// A choice that only the writer in `direction` has.
pub(super) fn changed_choice(choice: &Type, direction: Direction) -> Difference {
    let (noun, text, [added, removed]) = match choice.constant() {
        Some(value) => ("value", value.to_string(), [&rules::ENUM_MEMBER_ADDED, &rules::ENUM_MEMBER_REMOVED]),
        None => ("alternative", choice.to_string(), [&rules::ARM_ADDED, &rules::ARM_REMOVED]),
    };
    let difference = match direction {
        Direction::Forward => {
            Difference::new(added, Breaks::FORWARD, format!("gained the {noun} {}", code(&text))).to(text)
        }
        Direction::Backward => {
            Difference::new(removed, Breaks::BACKWARD, format!("lost the {noun} {}", code(&text))).from(text)
        }
    };
    difference.shown_by(Evidence::Values(Some(choice.clone())))
}

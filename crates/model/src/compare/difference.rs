//! One way in which a type differs from its older self.

use lockstep_core::{Bump, Location, Rule};

use super::Compatibility;
use crate::{Origin, Type, Value};

/// Which version writes the data, and which reads it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Direction {
    /// New code reads old data.
    Backward,
    /// Old code reads new data.
    Forward,
}

impl Direction {
    pub(super) const BOTH: [Direction; 2] = [Direction::Backward, Direction::Forward];

    /// The writer's and the reader's.
    pub(super) fn order<T>(self, old: T, new: T) -> (T, T) {
        if self == Direction::Backward { (old, new) } else { (new, old) }
    }

    pub(super) fn reversed(self) -> Direction {
        self.order(Direction::Forward, Direction::Backward).0
    }
}

/// Where data is refused or misread.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Breaks {
    pub(super) backward: bool,
    pub(super) forward: bool,
}

impl Breaks {
    pub(super) const NEITHER: Breaks = Breaks { backward: false, forward: false };
    pub(super) const BACKWARD: Breaks = Breaks { backward: true, forward: false };
    pub(super) const FORWARD: Breaks = Breaks { backward: false, forward: true };
    pub(super) const BOTH: Breaks = Breaks { backward: true, forward: true };

    pub(super) fn only(direction: Direction) -> Breaks {
        direction.order(Breaks::BACKWARD, Breaks::FORWARD).0
    }

    pub(super) fn of_all<'d>(differences: impl IntoIterator<Item = &'d Difference>) -> Breaks {
        let mut all = Breaks::NEITHER;
        for Difference { breaks, .. } in differences {
            all = Breaks { backward: all.backward || breaks.backward, forward: all.forward || breaks.forward };
        }
        all
    }

    pub(super) fn includes(self, direction: Direction) -> bool {
        direction.order(self.backward, self.forward).0
    }

    /// Those that matter to `compatibility`.
    pub(super) fn within(self, compatibility: Compatibility) -> Breaks {
        Breaks {
            backward: self.backward && compatibility != Compatibility::Forward,
            forward: self.forward && compatibility != Compatibility::Backward,
        }
    }
}

#[derive(Clone)]
pub(super) struct Difference {
    pub(super) rule: &'static Rule,
    pub(super) breaks: Breaks,
    /// What a break asks for, if that is less than its rule does.
    pub(super) at_most: Option<Bump>,
    /// The field or member, or the empty string for the type itself.
    pub(super) part: String,
    /// The name that the field had, if that was another.
    pub(super) old_part: Option<String>,
    /// What comes before the subject in the message, and what follows it.
    pub(super) opening: String,
    pub(super) what: String,
    /// What was there and what is there now. An approval names both.
    pub(super) from: Option<String>,
    pub(super) to: Option<String>,
    /// Where the part is and was, if it is not the type itself.
    pub(super) at: Option<Location>,
    pub(super) was_at: Option<Location>,
    pub(super) cause: Option<Cause>,
    pub(super) evidence: Evidence,
}

/// What makes differences at several places one change.
#[derive(Clone)]
pub(super) enum Cause {
    /// An alias that several fields use.
    Alias(String),
    /// A setting of the type or of a base, which treats each field in its own way.
    Setting(&'static str),
}

/// What a witness of a break is likely to hold.
#[derive(Clone, Default)]
pub(super) enum Evidence {
    /// Any document with the part, or without it.
    #[default]
    Presence,
    /// A value that the part's other type does not read: of this one choice, if it is given.
    Values(Option<Type>),
    /// This value, for the part.
    Document(Value),
    /// No document is sure to show it.
    None,
}

impl Difference {
    pub(super) fn new(rule: &'static Rule, breaks: Breaks, what: impl Into<String>) -> Self {
        Difference {
            rule,
            breaks,
            at_most: None,
            part: String::new(),
            old_part: None,
            opening: String::new(),
            what: what.into(),
            from: None,
            to: None,
            at: None,
            was_at: None,
            cause: None,
            evidence: Evidence::Presence,
        }
    }

    pub(super) fn from(self, old: impl ToString) -> Self {
        Difference { from: Some(old.to_string()), ..self }
    }

    pub(super) fn to(self, new: impl ToString) -> Self {
        Difference { to: Some(new.to_string()), ..self }
    }

    pub(super) fn shown_by(self, evidence: Evidence) -> Self {
        Difference { evidence, ..self }
    }

    pub(super) fn caused_by(self, setting: &'static str) -> Self {
        Difference { cause: Some(Cause::Setting(setting)), ..self }
    }

    /// Places it at a field or a member, unless it has a more exact place.
    pub(super) fn of(self, part: &str, was: Option<&Origin>, now: Option<&Origin>) -> Self {
        let place = |own: Option<Location>, origin: Option<&Origin>| own.or_else(|| origin?.place().cloned());
        Difference { part: part.to_owned(), was_at: place(self.was_at, was), at: place(self.at, now), ..self }
    }

    pub(super) fn is(&self, rule: &Rule) -> bool {
        self.rule.id == rule.id
    }
}

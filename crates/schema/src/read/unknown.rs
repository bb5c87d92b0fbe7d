//! Makes [`Code`] of whatever is not understood, so that a change to it is noticed.

use lockstep_core::{Diagnostic, Location};
use lockstep_model::{Code, Effect, Origin, Unrecorded};
use lockstep_python::{ClassRef, Piece};

use super::reader::{Options, Reader, Written};

/// The kinds of code that format 1 of the lock recorded too.
pub(crate) const VALIDATOR: &str = "validator";
pub(crate) const SERIALIZER: &str = "serializer";
pub(crate) const BASE_CLASS: &str = "base class";
pub(super) const OPTION: &str = "option";

/// The options of one class, function or configuration. Any that is not listed here has an unknown effect.
pub(super) struct OptionTable {
    /// Those whose value the library's reader takes in, if it is a constant.
    pub(super) constants: &'static [&'static str],
    /// Those that the reader sees to, whatever their value.
    pub(super) handled: &'static [&'static str],
    /// Those that change nothing about stored data. The manual lists them.
    pub(super) harmless: &'static [&'static str],
    /// Those of which only the most that they can do is known, each with the `repr()` of its default.
    pub(super) bounded: &'static [(&'static str, Effect, &'static str)],
}

impl OptionTable {
    pub(super) const EMPTY: OptionTable = OptionTable { constants: &[], handled: &[], harmless: &[], bounded: &[] };
}

/// Code that may change what is written only if that is all it does.
pub(super) fn code(kind: &str, name: &str, effect: Effect, digest: String, location: Location) -> Code {
    let hides_form = Unrecorded(effect == Effect::Writes);
    Code { kind: kind.to_owned(), name: name.to_owned(), effect, digest, hides_form, origin: Origin::at(location) }
}

/// `code`, which does or does not keep types from being generated.
pub(super) fn hiding(code: Code, hides_form: bool) -> Code {
    Code { hides_form: Unrecorded(hides_form), ..code }
}

impl Reader<'_> {
    pub(super) fn digest(&self, pieces: &[Piece], receiver: Option<&ClassRef>) -> String {
        self.digests.of(pieces, receiver).hex
    }

    /// The code of an expression, with all that it names.
    pub(super) fn code(&self, kind: &str, name: &str, effect: Effect, written: &Written) -> Code {
        code(kind, name, effect, self.digest(&[written.piece()], None), written.location())
    }

    /// An option. Its digest shows its value, if that is a short constant.
    pub(super) fn option_code(&self, name: &str, effect: Effect, written: &Written) -> Code {
        let shown = self.value(written).map(|value| value.repr()).filter(|text| text.len() <= 40);
        let digest = format!("{name}={}", shown.unwrap_or_else(|| self.digest(&[written.piece()], None)));
        code(OPTION, name, effect, digest, written.location())
    }

    /// A function of keys, or anything else that stands where the stored form is decided.
    pub(super) fn hiding_option(&self, name: &str, written: &Written) -> Code {
        hiding(self.option_code(name, Effect::Unknown, written), true)
    }

    /// Each of `options` that `table` does not explain, in the order of their names.
    pub(super) fn unknown_options(&self, options: &Options, table: &OptionTable) -> Vec<Code> {
        let mut all = Vec::new();
        for (name, written) in &options.entries {
            let is_in = |list: &[&str]| list.contains(&name.as_str());
            if is_in(table.handled) || is_in(table.harmless) || options.get(name).is_none() {
                continue;
            }
            let value = self.value(written);
            match table.bounded.iter().find(|(own, ..)| own == name) {
                _ if is_in(table.constants) && value.is_some() => {}
                _ if is_in(table.constants) => all.push(self.hiding_option(name, written)),
                Some((.., usual)) if value.is_some_and(|value| value.repr() == *usual) => {}
                Some((_, effect, _)) => all.push(self.option_code(name, *effect, written)),
                None => all.push(self.option_code(name, Effect::Unknown, written)),
            }
        }
        all.sort_by(|one, other| one.name.cmp(&other.name));
        all.extend(options.unread.iter().map(|unread| self.hiding_option("options", unread)));
        all
    }

    /// A digest of `written`, and of the places that `doubt` points at.
    pub(super) fn doubtful_digest(&self, written: &Written, doubt: &Diagnostic) -> String {
        let place = |(at, _): &(Location, _)| {
            Piece::Label(at.text().split_whitespace().collect::<String>().replace('\'', "\""))
        };
        self.digest(&Vec::from_iter([written.piece()].into_iter().chain(doubt.related().iter().map(place))), None)
    }
}

//! Changes to what is not understood. Code is known by its digest, so one that is only renamed is no change.

use super::difference::Evidence;
use super::{Breaks, Difference};
use crate::{Code, Effect, rules};

pub(super) fn changes(old: &[Code], new: &[Code]) -> Vec<Difference> {
    let is_among = |code: &Code, all: &[Code]| all.iter().any(|other| other.digest == code.digest);
    let (kept_before, mut gone): (Vec<_>, Vec<_>) = old.iter().partition(|code| is_among(code, new));
    let (kept_after, come): (Vec<_>, Vec<_>) = new.iter().partition(|code| is_among(code, old));

    let mut differences = Vec::new();
    for after in come {
        let before = gone.iter().position(|before| before.name == after.name).map(|index| gone.remove(index));
        differences.push(match before {
            Some(before) => unproven(Some(before), Some(after), "changed", true),
            // What new code writes is still of the declared types, whatever more it checks when it reads.
            None => {
                let only_reads = matches!(after.effect, Effect::Checks | Effect::Converts | Effect::Borrows);
                unproven(None, Some(after), "was added", !only_reads)
            }
        });
    }
    for before in gone.into_iter().filter(|code| code.effect != Effect::Borrows) {
        differences.push(unproven(Some(before), None, "was removed", before.effect != Effect::Rescues));
    }
    if let Some((before, after)) =
        kept_before.into_iter().zip(kept_after).find(|(one, other)| one.digest != other.digest)
    {
        differences.push(unproven(Some(before), Some(after), &format!("now runs before `{}`", before.name), true));
    }
    differences
}

/// Any change of code may break the newer version's reading: of old data, or of what it writes itself.
fn unproven(old: Option<&Code>, new: Option<&Code>, what: &str, breaks_forward: bool) -> Difference {
    let code = new.or(old).expect("one version has the code");
    let only_picks = old.into_iter().chain(new).all(|code| code.effect == Effect::Picks);
    let only_maps = old.is_none() && code.effect == Effect::Maps;
    let breaks =
        if only_picks || only_maps { Breaks::NEITHER } else { Breaks { backward: true, forward: breaks_forward } };
    let difference = Difference::new(&rules::UNPROVEN, breaks, what);
    Difference {
        opening: format!("the {} `{}` of ", code.kind, code.name),
        from: old.map(|code| code.digest.clone()),
        to: new.map(|code| code.digest.clone()),
        at: new.and_then(|code| code.origin.place()).cloned(),
        was_at: old.and_then(|code| code.origin.place()).cloned(),
        ..difference.shown_by(Evidence::None)
    }
}

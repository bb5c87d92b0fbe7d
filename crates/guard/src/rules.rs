//! The rules that guards share.

use lockstep_core::{Bump, Rule};

/// The rules about versions, locks and what is guarded. Of these, a job can approve or adjust only [`SCOPE_NARROWED`].
pub const SHARED: &[Rule] = &[
    VERSION_LOWERED,
    VERSION_MISMATCH,
    LOCK_MISSING,
    LOCK_STALE,
    LOCK_EDITED,
    SCOPE_NARROWED,
    GUARD_DROPPED,
    INPUT_DELETED,
];

/// The run's options guard less than those that the lock was made with.
pub const SCOPE_NARROWED: Rule = Rule {
    id: "scope-narrowed",
    bump: Bump::Refused,
    summary: "This run's options guard less than those that the lock was made with.",
    explanation: "Writing the lock would drop what they leave out, and a break there would then pass. Run the check \
        with the lock's options, which is easiest from a manifest. If you mean to guard less, approve it.",
};

/// Something changed that the guard does not understand. A guard that can report it lists it among its own rules.
pub const UNPROVEN: Rule = Rule {
    id: "unproven",
    bump: Bump::Major,
    summary: "Something changed whose effect cannot be worked out from the source.",
    explanation: "It is code that is not run, such as a validator, or an option that Lockstep does not know. The \
        change may be harmless, but nothing proves it. Read the change, and approve it if it breaks nothing.",
};

/// The version went down, or was removed.
pub const VERSION_LOWERED: Rule = Rule {
    id: "version-lowered",
    bump: Bump::Refused,
    summary: "A version went down, or was removed.",
    explanation: "Readers decide by the version whether they can load a file, so a number must never come to mean a \
        second format. For a schema this covers `SCHEMA_VERSION` and `TREESPEC_VERSION`.",
};

/// The version is not what the changes ask for.
pub const VERSION_MISMATCH: Rule = Rule {
    id: "version-mismatch",
    bump: Bump::None,
    summary: "The version is not what the changes ask for.",
    explanation: "After a minor change, a `SCHEMA_VERSION` of `(x, y)` must become `(x, y + 1)`, and after a major one \
        `(x + 1, 1)`. Against the lock it must be exactly that. Against history it may be higher, because releases \
        skip numbers. `--force-unsafe` lifts this rule. A project with no version approves its major changes instead.",
};

/// There is no lock yet.
pub const LOCK_MISSING: Rule = Rule {
    id: "lock-missing",
    bump: Bump::None,
    summary: "There is no lock yet.",
    explanation: "Nothing can be compared. Create the lock with `--update` and commit it, or compare with history by \
        `--against`.",
};

/// The changes are allowed, but the lock does not have them.
pub const LOCK_STALE: Rule = Rule {
    id: "lock-stale",
    bump: Bump::None,
    summary: "The changes are allowed, but the lock does not have them yet.",
    explanation: "The next change would be measured from the wrong starting point. Run the check with `--update`. \
        Reordering a schema's fields needs no new version, but changes the checksum, and so needs this too.",
};

/// The lock does not match its checksum.
pub const LOCK_EDITED: Rule = Rule {
    id: "lock-edited",
    bump: Bump::Refused,
    summary: "The lock does not match its own checksum.",
    explanation: "It was edited by hand or merged, and may hide a breaking change. Restore it from version control and \
        run the check with `--update`. `--force-unsafe` accepts it as it is.",
};

/// Something that was guarded is not any more.
pub const GUARD_DROPPED: Rule = Rule {
    id: "guard-dropped",
    bump: Bump::Refused,
    summary: "The manifest no longer guards something that it did.",
    explanation: "Any break there would pass from now on. An older manifest shows it, or a lock that no job names. If \
        that is intended, delete the lock, and run `approve`, which records it beside the manifest's `jobs`.",
};

/// A guard's input is gone.
pub const INPUT_DELETED: Rule = Rule {
    id: "input-deleted",
    bump: Bump::Refused,
    summary: "A guard's input was deleted.",
    explanation: "If it was moved, give the job its new path, and move its lock too. If it is gone for good, remove \
        the job, and approve that.",
};

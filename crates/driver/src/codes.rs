//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// A file cannot be read, written or removed. Fix the cause that the message gives, and run again: no file is left
    /// half written.
    IO = "io";
    /// The options do not go together, or one that is needed is missing. See the command's `--help`.
    USAGE = "usage";
    /// There is no `codegen.yaml` in this folder or above it. `init` writes one, and `--manifest` names one elsewhere.
    NO_MANIFEST = "no-manifest";
    /// `init` found a manifest, and does not replace it.
    MANIFEST_EXISTS = "manifest-exists";
    /// The manifest is in a format that a later release wrote. Upgrade Lockstep.
    MANIFEST_FORMAT = "manifest-format";
    /// The ledger is in a format that a later release wrote. Upgrade Lockstep.
    LEDGER_FORMAT = "ledger-format";
    /// The manifest lists no jobs, so there is nothing to do.
    NO_JOBS = "no-jobs";
    /// A job that was named on the command line is not in the manifest.
    UNKNOWN_JOB = "unknown-job";
    /// `explain` does not know this code. `explain --page` lists those that it knows.
    UNKNOWN_RULE = "unknown-rule";
    /// A job in a manifest has no `output`. Only a single command can print its result.
    NO_OUTPUT = "no-output";
    /// Two outputs have one path, one would be the folder of another, or one is the ledger. Give each a path of its
    /// own. Paths that differ only in case are an error on Windows and macOS, and a warning elsewhere.
    OUTPUT_CLASH = "output-clash";
    /// An output, stamp or depfile would replace a file that a job reads or writes, or a lock. Choose another path.
    OUTPUT_IS_INPUT = "output-is-input";
    /// With `--out-dir`, an output's path is absolute or holds `..`. Make it a plain relative path.
    OUTPUT_ESCAPES = "output-escapes";
    /// An output would replace a file that Lockstep did not write: the ledger does not list it, and it has no banner.
    /// Move that file, choose another output, or pass `--force`.
    HAND_WRITTEN = "hand-written";
    /// An output replaced an edited version of itself, or another generator's file. That is in git, or in the copy
    /// that the message names. Make edits in the input or in a template.
    REPLACED_EDIT = "replaced-foreign-text";
    /// The system refused to start a thread, usually because of a limit on memory. Set `RAYON_NUM_THREADS` lower.
    THREADS = "threads";
    /// A generated file is not there. Run `codegen`.
    MISSING_OUTPUT = "missing-output";
    /// A generated file differs from what its job makes now. Run `codegen`.
    STALE_OUTPUT = "stale-output";
    /// No job makes this generated file any more. `codegen` removes it.
    ORPHANED_OUTPUT = "orphaned-output";
    /// No job makes this file any more, but it was edited, so it is not removed. Delete it if you do not need it.
    EDITED_ORPHAN = "edited-orphan";
    /// No job makes this file any more, but it lies outside the project, so it is not removed. Delete it if you do not
    /// need it.
    OUTSIDE_ORPHAN = "outside-orphan";
    /// No job makes this file any more, but the ledger in the output folder does not say which manifest wrote it, so it
    /// is not removed. Delete it if you do not need it.
    UNOWNED_ORPHAN = "unowned-orphan";
    /// An input's path holds a character that Make and Ninja cannot both read, so the depfile makes the rule run on
    /// every build. Rename the file.
    DEPFILE_PATH = "depfile-path";
    /// The manifest has no guard, or an input has nothing to guard. Such a check could never fail, so it does not pass.
    NOTHING_TO_CHECK = "nothing-to-check";
    /// `approve` cannot change a list of approvals without changing something else, as when YAML anchors share it
    /// between jobs. Write the list out, or edit it by hand.
    MANIFEST_NOT_EDITED = "manifest-not-edited";
    /// The ledger lists this lock, but it is gone. A new lock would accept any change, so restore it, or start anew
    /// with `check JOB --update`.
    LOCK_LOST = "lock-lost";
    /// The ledger lists a lock that no job names. If its input was renamed, rename the lock too. If its job was
    /// removed, delete it.
    LOCK_LEFT_BEHIND = "lock-left-behind";
    /// The older version does not have this input, so nothing in it can be broken.
    INPUT_NEW = "input-new";
    /// The older version has this input at another path, and that is what it is compared with.
    INPUT_MOVED = "input-moved";
    /// What `--against` names cannot hold an older version of the input: it is the input itself, or git does not keep
    /// the input. Compare with a lock.
    NO_OLDER_VERSION = "no-older-version";
    /// A revision, or a submodule of it, cannot be read. In CI, fetch the history and the submodules first.
    GIT = "git";
    /// An older version was read with a file that today's version uses too, so a change in that file is not seen.
    /// Compare with a lock or with `git:REV` instead.
    OLD_READS_TODAY = "old-reads-today";
    /// One of several inputs is not in the older version, so what it defines counts as new. If it was renamed, compare
    /// with the old lock.
    OLD_INPUT_MISSING = "old-input-missing";
    /// A stub that Lockstep did not write is in the output's place, and is not replaced.
    HAND_WRITTEN_STUB = "hand-written-stub";
}

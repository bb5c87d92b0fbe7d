//! Every kind of change to a header, and whom it breaks.

use lockstep_core::{Bump, Rule};

/// Whom a change breaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Breaks {
    /// A program that was built with the old header fails with the new library.
    pub(crate) binary: bool,
    /// Source that was written for the old header no longer compiles with the new one.
    pub(crate) source: bool,
}

impl Breaks {
    pub(crate) const NOTHING: Breaks = Breaks { binary: false, source: false };
    pub(crate) const BINARY: Breaks = Breaks { binary: true, source: false };
    pub(crate) const SOURCE: Breaks = Breaks { binary: false, source: true };
    pub(crate) const BOTH: Breaks = Breaks { binary: true, source: true };

    pub(crate) fn when(self, holds: bool) -> Breaks {
        if holds { self } else { Breaks::NOTHING }
    }

    pub(crate) fn any(self) -> bool {
        self.binary || self.source
    }

    /// The one of `rules` that is for exactly these breaks.
    pub(crate) fn choose(self, rules: [&'static HeaderRule; 3]) -> Option<&'static HeaderRule> {
        rules.into_iter().find(|rule| rule.breaks == self)
    }
}

impl std::ops::BitOr for Breaks {
    type Output = Breaks;

    fn bitor(self, other: Breaks) -> Breaks {
        Breaks { binary: self.binary || other.binary, source: self.source || other.source }
    }
}

impl FromIterator<Breaks> for Breaks {
    fn from_iter<I: IntoIterator<Item = Breaks>>(all: I) -> Breaks {
        all.into_iter().fold(Breaks::NOTHING, |sum, one| sum | one)
    }
}

pub(crate) struct HeaderRule {
    pub(crate) rule: Rule,
    pub(crate) breaks: Breaks,
}

pub(crate) const UNPROVEN: HeaderRule = HeaderRule { rule: lockstep_guard::rules::UNPROVEN, breaks: Breaks::BOTH };

/// Declares the rules by group. Each summary ends with its group's words on whom it breaks.
macro_rules! rules {
    ($($breaks:ident, $bump:ident, $whom:literal { $($name:ident = $id:literal, $summary:literal, $why:literal;)* })*) => {
        $($(pub(crate) const $name: HeaderRule = HeaderRule {
            rule: Rule { id: $id, bump: Bump::$bump, summary: concat!($summary, $whom), explanation: $why },
            breaks: Breaks::$breaks,
        };)*)*

        /// Every rule of [`HeaderGuard`](super::HeaderGuard). Each summary says whether it breaks old binaries, old
        /// source or both.
        pub const RULES: &[Rule] = &[$($($name.rule,)*)* UNPROVEN.rule];
    };
}

rules! {
    BOTH, Major, " Breaks old binaries and old source." {
        FUNCTION_REMOVED = "c-function-removed", "A function was removed.",
            "Old programs no longer link or load. Keep the function, and have it call its replacement.";
        FUNCTION_CHANGED = "c-function-changed", "A function's parameters or result changed.",
            "Old callers pass or expect something else. Add a function with a new name, and keep the old one.";
        VARIABLE_REMOVED = "c-variable-removed", "A variable was removed.",
            "Old programs no longer link or load.";
        VARIABLE_CHANGED = "c-variable-changed", "A variable has another kind of type, or became `const`.",
            "Old programs read or write it as what it was.";
        CALLBACK_CHANGED = "c-callback-changed", "The typedef of a function type changed.",
            "The library would call old callbacks with arguments that they do not expect. Add a new type, and a \
            function that takes it.";
        TYPEDEF_CHANGED = "c-typedef-changed", "A typedef stands for another kind of type.",
            "Every function and record that uses the name changes with it. The finding lists them.";
        RECORD_CHANGED = "c-record-changed", "A struct or union lost a field, or a field has another kind of type.",
            "Old programs read and write the field where it was. Keep the field, even if nothing uses it.";
        RECORD_HIDDEN = "c-record-hidden", "A struct or union became opaque.",
            "Old source that uses its fields or its size no longer compiles. Old binaries still rely on its layout, \
            which can no longer be checked.";
        CONSTANT_REMOVED = "c-constant-removed", "A constant or an enumerator was removed.",
            "Old programs still pass its value, or wait for it. Keep the name, and mark it as deprecated.";
        NOTHING_COMPARED = "c-nothing-compared", "The older version is for other platforms only.",
            "Any break could be hidden. Name one of the lock's platforms with `--platform`.";
    }
    BINARY, Major, " Breaks old binaries." {
        SYMBOL_REMOVED = "c-symbol-removed", "A function or variable became a macro, a constant or inline, or is no longer exported.",
            "Source may still compile, but old programs ask for a symbol that is gone. Keep declaring and exporting \
            it. A macro of the same name may follow the declaration. A library whose old header marked a symbol as \
            exported is taken to hide all that are not marked.";
        SYMBOL_CHANGED = "c-symbol-changed", "A function or variable has another symbol, or another kind of storage.",
            "Its `__asm__` label changed, or it became or stopped being thread-local. Old programs ask for the old \
            symbol.";
        CALL_CHANGED = "c-call-changed", "A function is called in another way.",
            "A number has another size or sign, or the calling convention changed, or the function may now return, \
            or it has gained a result. A new build adapts. An old binary passes the wrong bits, or ignores the result.";
        STORAGE_CHANGED = "c-storage-changed", "A variable, a typedef or an enum has another size or sign.",
            "A new build adapts, and an old binary reads and writes the wrong bits.";
        LAYOUT_CHANGED = "c-layout-changed", "The size or alignment of a struct or union changed, or its fields did.",
            "Old programs allocate the old size, use the old offsets, and leave garbage in what was padding. Take a \
            reserved field instead. If the library allocates the record, or learns its size from the caller, declare \
            it with `--grows` and add fields at its end.";
        CONSTANT_CHANGED = "c-constant-changed", "A constant or an enumerator has another value.",
            "The old value is compiled into callers. Add enumerators at the end. If the value is meant to change, \
            declare it with `--moving` or `--sentinel`.";
        MACRO_CHANGED = "c-macro-changed", "A macro that is no constant stands for other code.",
            "Old binaries hold the old code, with any number or call in it. Macros are compared after expansion, so \
            a respelling passes, and so does a list that gains an entry. Approve it if the old code still works.";
        BODY_CHANGED = "c-body-changed", "An inline function has another body, or `static` data another value.",
            "Old binaries hold their own copy of the old one. Approve it if that still works with the new library.";
        PARAMETERS_CHANGED = "c-parameters-changed", "Parameters swapped their names, or an array parameter has another length.",
            "The types are the same, so nothing refuses an old call. It passes its arguments in the old order, or too \
            short an array.";
        ATTRIBUTE_CHANGED = "c-attribute-changed", "A declaration no longer makes a promise, or makes a new demand.",
            "With `const`, `pure`, `malloc` or `returns_nonnull`, the compiler has dropped calls and tests from old \
            callers. With a new `nonnull`, it drops the library's tests for a null that old callers may pass.";
    }
    SOURCE, Major, " Breaks old source." {
        DECLARATION_CHANGED = "c-declaration-changed", "A type changed in a way that only a compiler sees.",
            "For example, a result points to `const`, a parameter no longer does, a callback's parameter gained or \
            lost `const`, or the parameters of a macro or an inline function changed. \
            Compilers warn of such a mismatch or refuse it.";
        FIELD_CHANGED = "c-field-changed", "A field was renamed, or its type changed in a way that only a compiler sees.",
            "The layout is the same. To rename a field, keep the old name beside it in an anonymous union.";
        TYPE_REMOVED = "c-type-removed", "A typedef or a tag was removed.",
            "Keep the old name as a typedef of the new one, or an old tag as a macro.";
        NAME_REMOVED = "c-name-removed", "A macro or an inline function was removed, or something was renamed.",
            "Old binaries hold their own copy of it, or find it under its new name. Keep the old name as a macro.";
        USE_FORBIDDEN = "c-use-forbidden", "A declaration became `unavailable`, or a call of it an `error`.",
            "Source that uses it no longer compiles. Mark it as `deprecated` instead.";
        LINKAGE_CHANGED = "c-linkage-changed", "A function is no longer `extern \"C\"` for C++.",
            "C++ callers ask for a mangled name, and no longer link. Move it back into the block.";
        HEADER_REMOVED = "c-header-removed", "A header of the guarded folder was removed, or can no longer be read.",
            "Source that includes it no longer compiles. Keep a header of that name which includes the new one.";
    }
    NOTHING, Minor, " Breaks nothing." {
        FUNCTION_ADDED = "c-function-added", "A function was added.", "Old programs do not call it.";
        VARIABLE_ADDED = "c-variable-added", "A variable was added.", "Old programs do not use it.";
        TYPE_ADDED = "c-type-added", "A type was added.", "Old programs do not use it.";
        CONSTANT_ADDED = "c-constant-added", "A constant or an enumerator was added.", "The old values stay.";
        MACRO_ADDED = "c-macro-added", "A macro was added.", "Old programs do not use it.";
        RECORD_EXTENDED = "c-record-extended", "A struct or union gained a field where it had room.",
            "It took a reserved field, gave a union one more member, grew as `--grows` allows, or is no longer opaque.";
    }
    NOTHING, Minor, " May break old source." {
        TAG_RENAMED = "c-tag-renamed", "A typedef was renamed with its tag, and its old name stays as an alias.",
            "Source that uses the typedef still compiles, and source that writes `struct` and the old tag does not. \
            `--rules c-tag-renamed=major` makes it a break.";
    }
    NOTHING, None, " Breaks nothing, if the name is right." {
        EXEMPT = "c-exempt-by-name", "A change passes only because of what its subject is called.",
            "The name says that it is private, reserved, a count or a version. If it is not, except it with `!`, as in \
            `--private '!job__run'`. `--rules c-exempt-by-name=major` makes each such change a break.";
    }
}

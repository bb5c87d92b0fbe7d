//! The table of conventions: every word by which libraries usually say what is private or is meant to change.
//!
//! A name is split into words at underscores and at the humps of camel case, and case does not matter.

/// Words that mean one thing.
#[derive(Clone, Copy)]
pub(crate) struct Words {
    list: &'static [&'static str],
    /// By the low bits of a first letter, a bit for the length of each word. Most words are ruled out by this alone.
    lengths: &'static [u16; 32],
}

macro_rules! words {
    ($($word:literal),* $(,)?) => {
        Words { list: &[$($word),*], lengths: &const { lengths(&[$($word),*]) } }
    };
}

const fn lengths(mut list: &[&str]) -> [u16; 32] {
    let mut lengths = [0; 32];
    while let [word, rest @ ..] = list {
        lengths[word.as_bytes()[0] as usize % 32] |= 1 << (word.len() % 16);
        list = rest;
    }
    lengths
}

impl Words {
    pub(crate) fn has(self, word: &str) -> bool {
        word.bytes().next().is_some_and(|first| self.lengths[usize::from(first % 32)] >> (word.len() % 16) & 1 == 1)
            && self.list.iter().any(|known| word.eq_ignore_ascii_case(known))
    }
}

// Versions

/// The word for a version, as in `JOB_VERSION` and `JOB_VER_MINOR`.
#[rustfmt::skip]
pub(crate) const VERSION: Words = words![
    "version", "ver", "vers", "vernum", "soversion", "sover", "soname", "revision", "patchlevel", "majorversion",
    "minorversion", "vmajor", "vminor", "vpatch",
];
/// What may follow that word.
#[rustfmt::skip]
pub(crate) const VERSION_PART: Words = words![
    "major", "minor", "patch", "micro", "tweak", "teeny", "tiny", "subminor", "fix", "bugfix", "maintenance", "release",
    "prerelease", "pre", "rc", "alpha", "beta", "dev", "status", "stability", "build", "level", "serial", "num",
    "number", "numeric", "string", "str", "text", "hex", "id", "code", "int", "value", "full", "complete", "suffix",
    "extra", "date", "day", "month", "year", "commit", "hash", "is", "sonum", "dllnum", "sharedlib", "current", "age",
    "dotted",
];
/// These make a version's name right after the library's, as in `JOB_MAJOR`.
pub(crate) const VERSION_NUMBER: Words = words!["major", "minor", "patch", "micro", "subminor"];
/// What may follow one of those, as in `JOB_MINOR_NUM`.
pub(crate) const NUMBER_SUFFIX: Words = words!["num", "number", "level"];
/// What may end the library's name, as in `JOB_API_MINOR`.
pub(crate) const LIBRARY: Words = words!["lib", "api", "abi", "sdk"];
/// Alone these name codes, such as `KEY_RELEASE`.
pub(crate) const RELEASE: Words = words!["release", "build"];
/// What follows one of those in the name of a version, as in `JOB_BUILD_NUMBER`.
#[rustfmt::skip]
pub(crate) const RELEASE_PART: Words = words![
    "major", "minor", "teeny", "serial", "level", "number", "num", "date", "day", "month", "year",
];
/// A string with one of these in its name describes the release.
#[rustfmt::skip]
pub(crate) const ABOUT_RELEASE: Words = words![
    "release", "copyright", "timestamp", "datetime", "date", "commit", "scm", "sourceid", "build", "authors", "git",
];
/// With one of these before it, `version` is what a constant is about, as in `JOB_ERROR_VERSION`.
#[rustfmt::skip]
pub(crate) const CODE: Words = words![
    "err", "error", "e", "bad", "invalid", "unsupported", "unknown", "wrong", "status", "opt", "option", "flag", "attr",
    "attribute", "param", "prop", "property", "key", "tag", "field", "get", "set", "query", "cmd", "ctl", "ctrl",
    "fcntl", "ioctl", "info", "has", "have", "hint", "alert", "offset", "offs", "shift", "mask", "index", "idx",
];
/// A record that has a version of its own, as in `JOB_STATUS_OPTIONS_VERSION`.
pub(crate) const OPTIONS: Words = words!["options", "opts"];

// Counts

/// The last word of a name that closes a list, as in `JOB_STATE_COUNT`.
#[rustfmt::skip]
pub(crate) const CLOSING: Words = words![
    "count", "cnt", "end", "sentinel", "total", "now", "latest", "newest", "highest",
];
/// These may also come before what is counted, as in `JOB_NUM_STATES`.
pub(crate) const COUNTING: Words = words!["max", "last", "num", "nb", "n", "nr", "force"];
/// Words that say nothing about what is counted.
#[rustfmt::skip]
pub(crate) const FILLER: Words = words![
    "k", "of", "enum", "entry", "entries", "one", "value", "values", "val", "type", "types", "kind", "kinds", "code",
    "codes", "id", "ids", "item", "items", "marker", "mark", "list", "int", "uint", "bit", "size", "valid", "plus",
];
/// Words that only start like a count.
pub(crate) const NOT_COUNTS: Words = words!["number", "numeric", "numeral", "numlock", "numpad", "none", "nid"];
/// These may be run together with what is counted, as in `JOB_NUMSTATES`.
pub(crate) const COUNT_PREFIXES: &[&str] = &["MAX", "LAST", "NUM", "N"];
/// The ends of a name that says that it is no value.
pub(crate) const NO_VALUE_ENDINGS: &[&str] = &["DO_NOT_USE", "DONT_USE", "DoNotUse"];
/// The second of each pair is an operation, and no sentinel, where the first is one, as `REDUCE_MIN` may be.
pub(crate) const OPPOSITES: &[(&str, &str)] = &[("MIN", "MAX"), ("CUR", "END"), ("SET", "END")];

// Room for later

/// The first or the last word of a field or an enumerator that nothing uses yet.
pub(crate) const RESERVED: Words = words!["reserved", "rsvd", "rsv", "resv", "unused", "spare"];
/// These are also the first words of ordinary names, such as `pad_token`, so they must stand alone.
pub(crate) const PADDING: Words = words!["pad", "padding", "dummy", "filler", "future"];
/// A field is not used by being passed to one of these.
pub(crate) const CLEARING: Words = words!["memset", "bzero", "sizeof"];

// What is private

/// With one of `FIELDS`, it names a macro of private fields. It also names private headers and features.
pub(crate) const PRIVATE: Words = words!["private", "priv", "internal", "internals", "impl", "detail"];
/// The last word of a macro that stands for fields.
pub(crate) const FIELDS: Words = words!["fields", "members"];
/// A comment of one of these ends the fields that a comment `private` began.
pub(crate) const PUBLIC: Words = words!["public", "protected", "read-only", "readonly"];
/// The last word of a first field by which a record tells callers how much of it there is.
pub(crate) const SIZE_FIELD: Words = words!["age", "size", "version", "cb", "sizeof"];
/// A function that takes back what the library has handed out.
pub(crate) const RELEASING: Words = words!["free", "destroy", "release", "delete", "unref"];
/// A function whose result is probably an array.
pub(crate) const LISTING: Words = words!["list", "array", "all", "table"];
/// A name that says that it may change.
pub(crate) const EXPERIMENTAL: Words = words!["experimental"];
/// A file's first macro is its include guard if it has one of these.
pub(crate) const INCLUDE_GUARD: Words = words!["h", "included", "header", "guard"];
/// The last word of a macro that exports a declaration.
pub(crate) const EXPORT: Words = words!["api", "export", "extern", "public", "dll", "import", "visible"];
/// With `BEGIN` or `END`, another library's macro for `extern "C"`, such as `__BEGIN_DECLS`.
pub(crate) const DECLARATIONS: Words = words!["decls", "decl", "extern"];

// Macros that headers test

/// A macro that switches a feature, although it lacks the library's name.
#[rustfmt::skip]
pub(crate) const FEATURE: Words = words![
    "with", "without", "enable", "enabled", "disable", "disabled", "use", "have", "has", "no", "config", "feature",
    "support", "debug",
];
/// A feature that promises nothing, such as `JOB_STATIC_LINKING_ONLY`.
pub(crate) const UNSTABLE_FEATURE: Words = words!["experimental", "unstable", "beta", "draft", "preview", "linking"];
/// A macro that only the library's own build defines.
#[rustfmt::skip]
pub(crate) const BUILDER: Words = words![
    "building", "build", "compiling", "compilation", "exports", "implementation", "core", "doxygen", "documentation",
    "swig", "lint",
];
/// With one of `HIDING`, a macro that hides more with each release, such as `JOB_NO_DEPRECATED`.
pub(crate) const DEPRECATED: Words = words!["deprecated", "deprecate", "deprecation", "oldies", "legacy", "obsolete"];
/// See `DEPRECATED`.
pub(crate) const HIDING: Words = words!["no", "disable", "hard", "omit", "remove", "without", "hide"];
/// A system or a compiler, in the name of a macro or a header.
#[rustfmt::skip]
pub(crate) const SYSTEM: Words = words![
    "win32", "win64", "windows", "winnt", "wince", "msvc", "msvcrt", "mingw", "cygwin", "msdos", "darwin", "macos",
    "macosx", "osx", "macintosh", "ios", "android", "linux", "unix", "bsd", "freebsd", "netbsd", "openbsd", "aix",
    "solaris", "sunos", "hpux", "os390", "os400", "zos", "vms", "vxworks", "netware", "os2", "symbian", "minix",
    "plan9", "hurd", "irix", "morphos", "beos", "qnx", "haiku", "amiga", "wasi", "emscripten",
];
/// Headers of other systems. One that needs such a header is for the platform that has this macro.
pub(crate) const SYSTEM_HEADERS: &[(&str, &[&str])] = &[
    (
        "_WIN32",
        &["windows.h", "winsock2.h", "winsock.h", "ws2tcpip.h", "mswsock.h", "objbase.h", "unknwn.h", "d3d11.h"],
    ),
    ("__APPLE__", &["TargetConditionals.h", "AvailabilityMacros.h", "mach/mach.h", "CoreFoundation/CoreFoundation.h"]),
    ("__ANDROID__", &["android/log.h", "android/native_window.h"]),
    ("__linux__", &["sys/epoll.h", "sys/inotify.h"]),
];
/// The macro that stands for a word of `SYSTEM`, where that is not the word itself.
pub(crate) const SYSTEM_MACROS: &[(&str, Words)] = &[
    ("_WIN32", words!["windows", "winnt"]),
    ("_MSC_VER", words!["msvc"]),
    ("__MINGW32__", words!["mingw"]),
    ("__APPLE__", words!["darwin", "macos", "macosx", "osx", "ios"]),
];

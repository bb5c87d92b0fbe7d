//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// A macro that `--version-macro` names is not defined, or holds neither a number nor a string with one.
    C_VERSION = "c-version";
    /// The older version and this run do not have the same platforms, so only those of both were compared. Give the
    /// same `--platform` options.
    C_PLATFORMS_DIFFER = "c-platforms-differ";
    /// A folder holds no header, or none that can be read on the platform.
    C_NO_HEADERS = "c-no-headers";
    /// A header, or what a feature macro selects, was not read, so its declarations are not guarded. The message says
    /// why.
    C_NOT_READ = "c-not-read";
    /// Every declaration is behind a feature macro. Each macro is tried alone, so give those that all callers define
    /// with `-D`.
    C_ONLY_FEATURES = "c-only-features";
    /// A branch or a header for another platform or compiler has changed. Add the `--platform` that the help names, or
    /// review it and run with `--update`.
    C_UNCHECKED_CHANGE = "c-unchecked-change";
    /// An included header is missing, and its template, such as `version.h.in`, was read in its place with nothing
    /// switched on. To use the build's own, name its folder with `-I`.
    C_TEMPLATE_READ = "c-template-read";
}

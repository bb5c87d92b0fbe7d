//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// A macro that `--version-macro` names is not defined, or holds neither a number nor a string with one.
    C_VERSION = "c-version";
    /// The older version and this run do not have the same platforms, so only those of both were compared. Give the
    /// same `--platform` options.
    C_PLATFORMS_DIFFER = "c-platforms-differ";
    /// An included header of the project declares functions or variables, and they are not guarded. Name it with
    /// `--also` if it is part of the library.
    C_UNGUARDED_INCLUDE = "c-unguarded-include";
}

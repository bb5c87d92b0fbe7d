//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// An option of the command has a value that cannot be used. The message says which.
    C_OPTION = "c-option";
    /// The C compiler that was asked for its macros and folders could not be run, or gave no answer.
    C_COMPILER = "c-compiler";
    /// An included file is in none of the folders that were searched. Add its folder with `-I`, or name a `--sysroot`.
    C_INCLUDE_NOT_FOUND = "c-include-not-found";
    /// The C library that was found is not the platform's own, so layouts could be wrong. Name the right one with
    /// `--sysroot`.
    C_WRONG_LIBRARY = "c-wrong-library";
    /// A preprocessor directive is malformed or out of place.
    C_DIRECTIVE = "c-directive";
    /// The header reached an `#error`. It usually needs a macro: define it with `-D`.
    C_ERROR_DIRECTIVE = "c-error-directive";
    /// The header reached a `#warning`.
    C_WARNING_DIRECTIVE = "c-warning-directive";
    /// A macro is defined or called in a way that C does not allow.
    C_MACRO = "c-macro";
    /// The text is not valid C here. A macro that is not defined often causes this: see `-D` and `--pre-include`.
    C_SYNTAX = "c-syntax";
    /// A declaration or expression is one that a C compiler would refuse.
    C_INVALID = "c-invalid";
    /// A type name is not declared. Read the header that declares it first, with `--pre-include`.
    C_UNKNOWN_TYPE = "c-unknown-type";
    /// An expression uses a name that is not declared.
    C_UNDECLARED = "c-undeclared";
    /// An expression must be an integer constant here, and is not.
    C_NOT_CONSTANT = "c-not-constant";
    /// A static assertion fails on this platform.
    C_STATIC_ASSERT = "c-static-assert";
    /// An attribute is not known, and may change a layout or a call. Bindings leave out what has it. If it is harmless,
    /// define it away, as with `-D NAME=`.
    C_UNKNOWN_ATTRIBUTE = "c-unknown-attribute";
    /// The header uses an extension that is not supported.
    C_UNSUPPORTED = "c-unsupported";
    /// The header is past a limit on nesting, includes or macro expansion, which the message names.
    C_LIMIT = "c-limit";
    /// A pattern matches no name. It is a regular expression that must match the whole name.
    C_IDLE_PATTERN = "c-idle-pattern";
    /// The header is C++ here, and is being read as C. If its API is C, read it with `--language c++`.
    CPP_NOT_SUPPORTED = "cpp-not-supported";
}

//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// The header only includes others. Name those with `--also`.
    C_NOTHING_DECLARED = "c-nothing-declared";
    /// The target language cannot express a declaration exactly, so the bindings leave it out.
    LEFT_OUT = "left-out";
    /// A comment such as `[OUT]` in a THNN header follows no parameter.
    THNN_STRAY_TAG = "thnn-stray-tag";
    /// A cwrap block is malformed.
    CWRAP = "cwrap";
}

//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// A field's default is not a value of its type, so no code can be generated for it.
    BAD_DEFAULT = "bad-default";
    /// An option of `schema` has a value that cannot be used. The message says which.
    BAD_OPTION = "bad-option";
    /// This type has no stored form, or the target cannot express it.
    UNSUPPORTED_TYPE = "unsupported-type";
    /// The target's generated code cannot check a constraint that the field has. Use another target, or state the
    /// field's form with `--stored-form`.
    UNSUPPORTED_CONSTRAINT = "unsupported-constraint";
    /// Generated types cannot read or write a field as its model does: its key is another field's too, or it has a
    /// place in an array and is never written.
    UNSUPPORTED_KEY = "unsupported-key";
    /// What a type writes is known only by running its code, so no type is generated. State it with `--stored-form`, or
    /// leave the type out with `--exclude`.
    NOT_KNOWN = "not-known";
    /// The model cannot be written as JSON or as a lock. The message names the cause.
    JSON = "json";
}

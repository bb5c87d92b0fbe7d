//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// The input defines no type to guard or generate.
    EMPTY_SCHEMA = "empty-schema";
    /// `SCHEMA_VERSION` or `TREESPEC_VERSION` does not have the form that the message gives.
    BAD_VERSION = "bad-version";
    /// A field's default is not a value of its type, so no code can be generated for it.
    BAD_DEFAULT = "bad-default";
    /// An option of `schema` has a value that cannot be used. The message says which.
    BAD_OPTION = "bad-option";
    /// A Thrift file is not laid out as `-t thrift` writes it, so its field ids cannot be read. Generate it again.
    BAD_THRIFT = "bad-thrift";
    /// Thrift cannot express this type or field, or the field has no id. Give it one with `Annotated[T, id]`.
    NOT_THRIFT = "not-thrift";
    /// A lock holds no field ids, and there is no Thrift file or older source to take them from. Generate the Thrift
    /// file, or add `--against`.
    IDS_UNCHECKED = "ids-unchecked";
    /// A class has fields, but nothing that makes them stored. Add `@dataclass`, or leave it out with `--exclude`.
    NOT_A_DATACLASS = "not-a-dataclass";
    /// This type has no stored form, or the target cannot express it.
    UNSUPPORTED_TYPE = "unsupported-type";
    /// The target's generated code cannot check a constraint that the field has. Use another target, or leave the type
    /// out with `--exclude`.
    UNSUPPORTED_CONSTRAINT = "unsupported-constraint";
    /// Generated types cannot read or write a field as Python does: its key is a path, is another field's too, or is
    /// never written.
    UNSUPPORTED_KEY = "unsupported-key";
    /// A part of the type is known only by running Python, so no type is generated. `--only` and `--exclude` choose the
    /// types to generate.
    NOT_KNOWN = "not-known";
    /// Some parts of the schema cannot be worked out without running it, so a change there may go unseen. The notes
    /// name them.
    NOT_GUARDED = "not-guarded";
    /// A model has code, such as a validator, that is not run. Only a change of its text is noticed.
    UNGUARDED_CODE = "unguarded-code";
    /// A model has a decorator that is not run. It is taken to leave the class as it is.
    UNKNOWN_DECORATOR = "unknown-decorator";
    /// The older lock holds no keys, constraints or computed defaults, so those are not compared. Compare with the old
    /// source too: `--against git:REV`.
    FACTS_UNCHECKED = "facts-unchecked";
    /// The model cannot be written as JSON. The message names the value.
    JSON = "json";
}

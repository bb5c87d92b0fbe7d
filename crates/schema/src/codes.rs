//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// The input defines no type to guard or generate.
    EMPTY_SCHEMA = "empty-schema";
    /// `SCHEMA_VERSION` or `TREESPEC_VERSION` does not have the form that the message gives.
    BAD_VERSION = "bad-version";
    /// A Thrift file is not laid out as `-t thrift` writes it, so its field ids cannot be read. Generate it again.
    BAD_THRIFT = "bad-thrift";
    /// Thrift cannot express this type or field, or the field has no id. Give it one with `Annotated[T, id]`.
    NOT_THRIFT = "not-thrift";
    /// A lock holds no field ids, and there is no Thrift file or older source to take them from. Generate the Thrift
    /// file, or add `--against`.
    IDS_UNCHECKED = "ids-unchecked";
    /// A class has fields, but nothing that makes them stored. Add `@dataclass`, or leave it out with `--exclude`.
    NOT_A_DATACLASS = "not-a-dataclass";
    /// Some parts of the schema cannot be worked out without running it, so generated types do not reflect them. The
    /// notes name them.
    NOT_GUARDED = "not-guarded";
    /// A model has code or an option, such as a validator, whose effect is not known. Any change to it is `unproven`.
    UNGUARDED_CODE = "unguarded-code";
    /// A model has a decorator that is not run. Generated types take it to leave the class as it is, and any change to
    /// it is `unproven`.
    UNKNOWN_DECORATOR = "unknown-decorator";
}

//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// A call has too few, too many or unknown arguments, or one of the wrong kind.
    PARAM_ARGUMENTS = "param-arguments";
    /// A name is not an identifier, or is too long.
    PARAM_NAME = "param-name";
    /// A name is a C++ keyword, which MegEngine's targets cannot escape. Rename it, or use `cpp-structs`.
    PARAM_KEYWORD = "param-keyword";
    /// A param, field, constant or member is defined twice. A second version of a param needs `is_legacy=True` on the
    /// first.
    PARAM_DUPLICATE = "param-duplicate";
    /// A field's type is not one of those that the message lists.
    PARAM_UNKNOWN_TYPE = "param-unknown-type";
    /// A default or constant cannot be read, or does not fit its type.
    PARAM_VALUE = "param-value";
    /// An enum has no members, or a member has no valid value.
    PARAM_ENUM = "param-enum";
    /// A default or alias names a member that the enum does not have.
    PARAM_MEMBER = "param-member";
    /// `add_enum_alias` names a param or enum that does not exist, or aliases form a cycle.
    PARAM_UNKNOWN_ENUM = "param-unknown-enum";
    /// The numbering of dtypes repeats a name or a number, or has a name that cannot be used.
    PARAM_DTYPES = "param-dtypes";
    /// An option of `params` does not suit the target, or has a value that cannot be used.
    PARAM_OPTION = "param-option";
    /// The file is not a lock of params, contradicts itself, or is in a later format. Restore it from version control.
    PARAM_LOCK = "param-lock";
}

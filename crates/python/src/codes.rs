//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// The file is not valid Python.
    PYTHON_SYNTAX = "python-syntax";
    /// The file is past one of the limits on size or nesting, which the message names.
    PYTHON_LIMIT = "python-limit";
    /// A class's bases have no consistent order, so Python would refuse it too.
    PYTHON_MRO = "python-mro";
    /// The function or class that was asked for is not in the file.
    PYTHON_NOT_FOUND = "python-not-found";
    /// The code uses a name that the command was told to forbid.
    PYTHON_FORBIDDEN = "python-forbidden";
    /// A value cannot be worked out without running Python. Write it as a literal, or from other constants.
    NOT_CONSTANT = "not-constant";
    /// A constant may be changed after it is bound, so its value is not known. Bind it once, to its final value.
    CHANGED_CONSTANT = "changed-constant";
    /// An enum defines one name twice, which Python refuses too.
    DUPLICATE_MEMBER = "duplicate-member";
    /// Python would raise an error at this place in a description file.
    EVAL_ERROR = "eval-error";
    /// Evaluating the description files is past a limit on steps, memory or nesting.
    EVAL_LIMIT = "eval-limit";
    /// A description file uses a name that it does not define. It is never run, so it has no imports and only some
    /// builtins.
    EVAL_UNKNOWN_NAME = "eval-unknown-name";
    /// A description file uses Python that is not evaluated, such as `import` or `def`. Write it out with variables and
    /// loops.
    EVAL_UNSUPPORTED = "eval-unsupported";
    /// An enum member's value cannot be stored, or does not suit the enum.
    BAD_ENUM_VALUE = "bad-enum-value";
    /// Only running the file would tell which definition of this name holds. Define it once, outside any condition.
    CONDITIONAL_DEFINITION = "conditional-definition";
    /// A name comes from a module that was not found. Add its folder with `--python-path`.
    UNRESOLVED_IMPORT = "unresolved-import";
    /// A type, value, alias or base class refers to itself, or nests past the limit.
    TOO_DEEP = "too-deep";
    /// Expanding aliases, constants and inheritance is past the limit. Give the repeated part a class of its own.
    SCHEMA_TOO_LARGE = "schema-too-large";
}

//! The codes of this crate's messages.

lockstep_core::declare_codes! {
    /// An input is neither a Python file nor a folder that holds one.
    NOT_PYTHON = "not-python";
    /// A file's path cannot be the name of a module. Rename it, or leave it out with `--exclude`.
    NOT_IMPORTABLE = "not-importable";
    /// A compiled module has no source or stub, so what is imported from it has no type. Write a `.pyi` beside it.
    COMPILED_MODULE = "compiled-module";
    /// A module makes names as it runs, so its stub lets any name be imported. Write a `.pyi` to give them types.
    DYNAMIC_MODULE = "dynamic-module";
    /// No class is registered with an owner. Check the names of the owner and the decorator.
    EMPTY_REGISTRY = "empty-registry";
    /// The decorator is on a function, and only classes become methods.
    NOT_A_CLASS = "not-a-class";
    /// The class that is registered here cannot be found in the inputs.
    UNKNOWN_CLASS = "unknown-class";
    /// A base class cannot be found, so the method takes any arguments. Add the folder that holds it as a root.
    UNKNOWN_CONSTRUCTOR = "unknown-constructor";
    /// An option names a method that is not registered.
    UNKNOWN_METHOD = "unknown-method";
    /// A placeholder is to be filled from a class that is not among the owners.
    UNKNOWN_OWNER = "unknown-owner";
    /// The registered name is not a Python identifier.
    BAD_METHOD_NAME = "bad-method-name";
    /// The registered name is not known without running the code. Write it as a string or a constant.
    DYNAMIC_METHOD_NAME = "dynamic-method-name";
    /// Two classes are registered under one name with one owner.
    DUPLICATE_METHOD = "duplicate-method";
    /// A return type that an option gives is not a Python type.
    BAD_RETURN_TYPE = "bad-return-type";
    /// A signature uses a name that its module neither defines nor imports.
    UNDEFINED_NAME = "undefined-name";
    /// The file to fill has no placeholder for an owner's methods.
    MISSING_PLACEHOLDER = "missing-placeholder";
    /// The file to fill has a placeholder that no owner fills.
    UNKNOWN_PLACEHOLDER = "unknown-placeholder";
}

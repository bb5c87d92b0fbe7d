//! The codes of this crate's messages.

crate::declare_codes! {
    /// A file or folder cannot be read. The message gives the system's reason. In a manifest, paths are relative to the
    /// manifest.
    UNREADABLE = "unreadable";
    /// A file is not UTF-8. Save it as UTF-8, with or without a byte-order mark.
    NOT_UTF8 = "not-utf8";
    /// A YAML file has a syntax error, an unknown or repeated key, a value of the wrong kind, or is past a limit.
    YAML = "yaml";
    /// A template has a syntax error, uses a name that the model lacks, or is past a limit. `-t json` prints the model.
    TEMPLATE = "template";
    /// A template called `fail`, because it cannot make its output from this input. The message is the template's own.
    TEMPLATE_FAILED = "template-failed";
    /// The list of `for-each`, or the path of one item's output, cannot be worked out or is past a limit.
    TEMPLATE_ITEMS = "template-items";
}

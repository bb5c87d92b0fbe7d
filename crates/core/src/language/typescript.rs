//! TypeScript names.

/// Whether `name` cannot be declared in a module, as a value or as a type. Any name can be a property's.
#[rustfmt::skip]
pub fn is_reserved(name: &str) -> bool {
    matches!(
        name,
        "any" | "arguments" | "as" | "await" | "bigint" | "boolean" | "break" | "case" | "catch" | "class" | "const"
            | "continue" | "debugger" | "default" | "delete" | "do" | "else" | "enum" | "eval" | "export" | "extends"
            | "false" | "finally" | "for" | "function" | "if" | "implements" | "import" | "in" | "infer"
            | "instanceof" | "interface" | "keyof" | "let" | "never" | "new" | "null" | "number" | "object"
            | "package" | "private" | "protected" | "public" | "readonly" | "return" | "static" | "string" | "super"
            | "switch" | "symbol" | "this" | "throw" | "true" | "try" | "typeof" | "undefined" | "unique" | "unknown"
            | "var" | "void" | "while" | "with" | "yield"
    )
}

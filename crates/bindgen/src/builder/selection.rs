//! The options that say which items are written.

use lockstep_headers::NameKind;

use super::{Builder, owned};
use crate::CodegenConfig;

impl Builder {
    patterns! { AsRef<str>, owned;
        /// Asks for items of any kind. Without any allow list, everything is asked for.
        allowlist_item, "--allowlist-item", |it, pattern| it.options.allow.push(pattern);
        /// Asks for records, enums and typedefs.
        allowlist_type, "--allowlist-type", |it, pattern| it.options.allow_by_kind.push((NameKind::Type, pattern));
        /// Asks for functions.
        allowlist_function, "--allowlist-function", |it, pattern| it.options.allow_by_kind.push((NameKind::Function, pattern));
        /// Asks for variables, macros, and enums without a name by their enumerators.
        allowlist_var, "--allowlist-var", |it, pattern| it.options.allow_by_kind.push((NameKind::Variable, pattern));
        /// Asks for files, by path, with all that they declare.
        allowlist_file, "--allowlist-file", |it, pattern| it.options.allow_by_kind.push((NameKind::File, pattern));
        /// Leaves out items of any kind. A type that is left out is still named, so that you can supply it.
        blocklist_item, "--blocklist-item", |it, pattern| it.options.block.push(pattern);
        /// Leaves out records, enums and typedefs.
        blocklist_type, "--blocklist-type", |it, pattern| it.options.block_by_kind.push((NameKind::Type, pattern));
        /// Leaves out functions.
        blocklist_function, "--blocklist-function", |it, pattern| it.options.block_by_kind.push((NameKind::Function, pattern));
        /// Leaves out variables and macros.
        blocklist_var, "--blocklist-var", |it, pattern| it.options.block_by_kind.push((NameKind::Variable, pattern));
        /// Leaves out files, by path, with all that they declare.
        blocklist_file, "--blocklist-file", |it, pattern| it.options.block_by_kind.push((NameKind::File, pattern));
        /// Makes types plain bytes of the right size and alignment.
        opaque_type, "--opaque-type", |it, pattern| it.style.opaque.push(pattern);
    }

    toggles! {
        /// Whether the types that wanted items need are written too. On by default.
        allowlist_recursively, "--no-recursive-allowlist" if false, |it, on| it.style.recursive = on;
        /// Whether `inline` functions are declared, though a library need not have symbols for them.
        generate_inline_functions, "--generate-inline-functions" if true, |it, on| it.style.inline_functions = on;
    }

    switches! {
        /// Writes no functions.
        ignore_functions, "--ignore-functions", |it| it.style.functions = false;
        /// Writes the predefined macros too, and those of the command line.
        emit_builtins, "--builtins", |it| it.style.predefined_macros = true;
        /// Writes integer macros that have casts, `sizeof`, enumerators or calls of other macros too.
        clang_macro_fallback, "--clang-macro-fallback", |it| it.style.computed_macros = true;
    }

    /// Chooses the kinds of item to write.
    pub fn with_codegen_config(mut self, kinds: CodegenConfig) -> Builder {
        let style = &mut self.style;
        (style.functions, style.types, style.variables) = (kinds.functions(), kinds.types(), kinds.vars());
        let names: Vec<String> = kinds.iter_names().map(|(name, _)| name.to_lowercase()).collect();
        self.flag("--ignore-functions", None).setting("--generate", names.join(","))
    }
}

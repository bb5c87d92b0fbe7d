//! The options that change nothing for C, and those that make `generate` fail.

use std::path::Path;

use super::Builder;

const NO_TREE: &str = "there is no syntax tree to print. `lockstep header FILE` prints the declarations as JSON";
const NO_BLOCKS: &str = "without it, a block is a `*mut c_void`";

impl Builder {
    toggles! {
        /// No effect: virtual functions are never bound.
        use_specific_virtual_function_receiver, "--use-specific-virtual-function-receiver" if true, |_it, on| {};
        /// Not supported for C++, where `char16_t` is `u16`.
        use_distinct_char16_t, "--use-distinct-char16-t" if true, |it, on| it.refused_in_cpp.extend(on.then_some("use_distinct_char16_t"));
        /// No effect: operator functions are never bound.
        represent_cxx_operators, "--represent-cxx-operators" if true, |_it, on| {};
        /// Not supported for C++, where a reference is a raw pointer.
        generate_cxx_nonnull_references, "--nonnull-references" if true, |it, on| it.refused_in_cpp.extend(on.then_some("generate_cxx_nonnull_references"));
        /// No effect: virtual functions are never bound.
        vtable_generation, "--vtable-generation" if true, |_it, on| {};
        /// No effect: deleted functions are never bound.
        generate_deleted_functions, "--generate-deleted-functions" if true, |_it, on| {};
        /// No effect: virtual functions are never bound.
        generate_pure_virtual_functions, "--generate-pure-virtual-functions" if true, |_it, on| {};
        /// No effect: private functions are never bound.
        generate_private_functions, "--generate-private-functions" if true, |_it, on| {};
        /// No effect: C has no Objective-C classes.
        objc_extern_crate, "--objc-extern-crate" if true, |_it, on| {};
        /// Makes every member public, since in C every member is.
        respect_cxx_access_specs, "--respect-cxx-access-specs" if true, |it, on| it.has_public_members = on;
        /// No effect: the platform's own folders are always searched, as libclang searches them. `-nostdinc` stops that.
        detect_include_paths, "--no-include-path-detection" if false, |_it, on| {};
        /// No effect: each unsafe operation is always in an `unsafe` block.
        wrap_unsafe_ops, "--wrap-unsafe-ops" if true, |_it, on| {};
        /// No effect without `generate_block`.
        block_extern_crate, "--block-extern-crate" if true, |_it, on| {};
        /// Not supported. Without it, Apple's blocks are raw pointers.
        generate_block, "--generate-block" if true, |it, on| it.refuse("generate_block", on, NO_BLOCKS);
        /// Not supported. Without it, a flexible array is an `__IncompleteArrayField`.
        flexarray_dst, "--flexarray-dst" if true, |it, on| it.refuse("flexarray_dst", on, "use `as_slice` on the flexible array");
    }

    switches! {
        /// No effect: methods are never bound.
        ignore_methods, "--ignore-methods", |_it| {};
        /// Not supported for C++, where an inline namespace is part of no name.
        conservative_inline_namespaces, "--conservative-inline-namespaces", |it| it.refused_in_cpp.push("conservative_inline_namespaces");
        /// Not supported.
        emit_clang_ast, "--emit-clang-ast", |it| it.refuse("emit_clang_ast", true, NO_TREE);
        /// Not supported.
        emit_ir, "--emit-ir", |it| it.refuse("emit_ir", true, NO_TREE);
    }

    /// Not supported.
    pub fn emit_ir_graphviz<T: Into<String>>(mut self, path: T) -> Builder {
        self.refuse("emit_ir_graphviz", true, NO_TREE);
        self.setting("--emit-ir-graphviz", path.into())
    }

    /// No effect: working a macro out writes no files.
    pub fn clang_macro_fallback_build_dir<P: AsRef<Path>>(self, folder: P) -> Builder {
        self.setting("--clang-macro-fallback-build-dir", folder.as_ref().display())
    }
}

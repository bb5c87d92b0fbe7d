//! The options that shape functions, and the file as a whole.

use std::path::{Path, PathBuf};

use super::{Builder, owned};
use crate::{Abi, Formatter, RustEdition, RustTarget};

impl Builder {
    lists! { Into<String>, Into::into;
        /// Adds a line of Rust to the start of the file.
        raw_line, "--raw-line", |it, line| it.style.raw_lines.push(line);
        /// Adds an attribute, with its `#[...]`, to each `extern` block.
        extern_block_attrs, "--extern-block-attrs", |it, attribute| it.style.block_attributes.push(attribute);
        /// Names the WebAssembly module that functions are imported from.
        wasm_import_module_name, "--wasm-import-module-name", |it, name| it.style.block_attributes.push(format!("#[link(wasm_import_module = {name:?})]"));
    }

    toggles! {
        /// Whether sizes, alignments and offsets are asserted: when compiling from Rust 1.77 on, and in tests before. On by default.
        layout_tests, "--no-layout-tests" if false, |it, on| it.style.layout_tests = on;
        /// Whether doc comments are kept. On by default.
        generate_comments, "--no-doc-comments" if false, |it, on| it.style.comments = on;
        /// Whether `extern` blocks with one ABI are joined.
        merge_extern_blocks, "--merge-extern-blocks" if true, |it, on| it.style.merge_blocks = on;
        /// Whether items are grouped by kind.
        sort_semantically, "--sort-semantically" if true, |it, on| it.style.sort = on;
        /// Whether an array parameter is a pointer to the array, and not to its first element.
        array_pointers_in_arguments, "--use-array-pointers-in-arguments" if true, |it, on| it.style.array_pointers = on;
        /// Whether a symbol is the one that C links to, after `__asm__` labels, and not the item's name. On by default.
        trust_clang_mangling, "--distrust-clang-mangling" if false, |it, on| it.style.exact_symbols = on;
        /// Whether `static` functions are bound, through a C file that you compile. It is written only if there are any.
        wrap_static_fns, "--wrap-static-fns" if true, |it, on| it.wraps_static = on;
        /// Whether the struct of [`dynamic_library_name`](Builder::dynamic_library_name) needs every symbol in order to load.
        dynamic_link_require_all, "--dynamic-link-require-all" if true, |it, on| it.style.loader_requires_all = on;
    }

    switches! {
        /// Starts paths with `core`, and not with `std`.
        use_core, "--use-core", |it| it.style.use_core = true;
        /// Leaves out the first line, which says that the file is generated.
        disable_header_comment, "--disable-header-comment", |it| it.style.banner = false;
        /// Turns `warn_unused_result` into `#[must_use]`, and `_Noreturn` into `-> !`.
        enable_function_attribute_detection, "--enable-function-attribute-detection", |it| it.style.function_attributes = true;
        /// Puts the items in `pub mod root`. It is not supported for a header that has namespaces.
        enable_cxx_namespaces, "--enable-cxx-namespaces", |it| it.has_root_module = true;
    }

    /// Adds a line of Rust to a module. C has only the `root` of [`enable_cxx_namespaces`](Builder::enable_cxx_namespaces).
    pub fn module_raw_line<T: Into<String>, U: Into<String>>(mut self, module: T, line: U) -> Builder {
        let (module, line) = (module.into(), line.into());
        self.root_lines.extend((module == "root").then(|| line.clone()));
        self.another("--module-raw-line", &[&module, &line])
    }

    /// Names the module that has `c_int` and its kin, such as `libc`.
    pub fn ctypes_prefix<T: Into<String>>(mut self, prefix: T) -> Builder {
        let prefix = prefix.into();
        self.style.ctypes_prefix = Some(prefix.clone());
        self.setting("--ctypes-prefix", prefix)
    }

    /// Gives the functions and function types that a pattern matches another ABI.
    pub fn override_abi<T: Into<String>>(mut self, abi: Abi, pattern: T) -> Builder {
        let pattern = pattern.into();
        self.style.abis.push((pattern.clone(), abi.to_string()));
        self.another("--override-abi", &[&format!("{pattern}={abi}")])
    }

    /// Puts functions and variables in a struct of this name, which loads them with the `libloading` crate.
    pub fn dynamic_library_name<T: Into<String>>(mut self, name: T) -> Builder {
        let name = name.into();
        self.style.loader = Some(name.clone());
        self.setting("--dynamic-loading", name)
    }

    /// What comes after a `static` function's name in its wrapper's. The default is `__extern`.
    pub fn wrap_static_fns_suffix<T: AsRef<str>>(mut self, suffix: T) -> Builder {
        self.wrapper_suffix = owned(&suffix);
        self.setting("--wrap-static-fns-suffix", suffix.as_ref())
    }

    /// Where the wrappers go, with `.c` for its extension. The default is `bindgen/extern` in the temporary folder.
    pub fn wrap_static_fns_path<T: AsRef<Path>>(mut self, path: T) -> Builder {
        self.wrapper_path = Some(path.as_ref().to_owned());
        self.setting("--wrap-static-fns-path", path.as_ref().display())
    }

    /// The oldest Rust that must compile the output.
    pub fn rust_target(mut self, release: RustTarget) -> Builder {
        self.rust = release;
        self.setting("--rust-target", release)
    }

    /// The edition in which the output is compiled. The default is the newest that the release has.
    pub fn rust_edition(mut self, edition: RustEdition) -> Builder {
        self.edition = Some(edition);
        self.setting("--rust-edition", edition)
    }

    /// What lays the output out.
    pub fn formatter(mut self, formatter: Formatter) -> Builder {
        self.formatter = formatter;
        self.setting("--formatter", formatter)
    }

    /// Whether rustfmt lays the output out.
    #[deprecated = "use `formatter`"]
    pub fn rustfmt_bindings(self, on: bool) -> Builder {
        self.formatter(if on { Formatter::Rustfmt } else { Formatter::None })
    }

    /// The program to run as rustfmt, in place of `$RUSTFMT` or the one on the `PATH`.
    pub fn with_rustfmt<P: Into<PathBuf>>(mut self, path: P) -> Builder {
        self.rustfmt = Some(path.into());
        self
    }

    /// Chooses rustfmt, with the settings in this file.
    pub fn rustfmt_configuration_file(mut self, path: Option<PathBuf>) -> Builder {
        let values = path.as_ref().map(|path| vec![path.display().to_string()]);
        self.rustfmt_configuration = path;
        self.formatter(Formatter::Rustfmt).flag("--rustfmt-configuration-file", values)
    }
}

//! Turns bindgen's command-line flags into calls of its `Builder`.
//!
//! This one file is compiled against both `bindgen` and `lockstep-bindgen`, so it also checks that their interfaces agree.

use bindgen::callbacks::{
    AttributeInfo, DeriveInfo, DeriveTrait, EnumVariantCustomBehavior, EnumVariantValue, FieldInfo, ImplementsTrait,
    IntKind, ItemInfo, ItemKind, MacroParsingBehavior, ParseCallbacks, Token, TypeKind,
};
use bindgen::{Builder, CodegenConfig, FieldVisibilityKind};
use regex_lite::Regex;

/// The bindings for a command line: a header, flags, and after `--` the compiler's arguments.
pub(crate) fn generate(arguments: &[String]) -> Result<String, String> {
    let mut builder = bindgen::builder().formatter(bindgen::Formatter::None);
    let mut arguments = arguments.iter().map(String::as_str);
    while let Some(argument) = arguments.next() {
        builder = match argument {
            "--" => builder.clang_args(&mut arguments),
            header if !header.starts_with("--") => builder.header(header),
            flag => match switch(&builder, flag) {
                Some(builder) => builder,
                None => {
                    let (flag, value) = flag.split_once('=').unwrap_or_else(|| (flag, arguments.next().unwrap_or("")));
                    setting(builder, flag, value).ok_or_else(|| format!("cannot read the flag `{flag} {value}`"))?
                }
            },
        };
    }
    builder.generate().map(|bindings| bindings.to_string()).map_err(|error| error.to_string())
}

fn switch(builder: &Builder, flag: &str) -> Option<Builder> {
    let builder = builder.clone();
    Some(match flag {
        "--builtins" => builder.emit_builtins(),
        "--c-naming" => builder.c_naming(true),
        "--clang-macro-fallback" => builder.clang_macro_fallback().clang_macro_fallback_build_dir(std::env::temp_dir()),
        "--disable-header-comment" => builder.disable_header_comment(),
        "--disable-nested-struct-naming" => builder.disable_nested_struct_naming(),
        "--disable-untagged-union" => builder.disable_untagged_union(),
        "--distrust-clang-mangling" => builder.trust_clang_mangling(false),
        "--dynamic-link-require-all" => builder.dynamic_link_require_all(true),
        "--enable-cxx-namespaces" => builder.enable_cxx_namespaces(),
        "--enable-function-attribute-detection" => builder.enable_function_attribute_detection(),
        "--explicit-padding" => builder.explicit_padding(true),
        "--fit-macro-constant-types" => builder.fit_macro_constants(true),
        "--flexarray-dst" => builder.flexarray_dst(true),
        "--generate-block" => builder.generate_block(true),
        "--block-extern-crate" => builder.block_extern_crate(true),
        "--generate-cstr" => builder.generate_cstr(true),
        "--generate-inline-functions" => builder.generate_inline_functions(true),
        "--ignore-functions" => builder.ignore_functions(),
        "--impl-debug" => builder.impl_debug(true),
        "--impl-partialeq" => builder.impl_partialeq(true),
        "--merge-extern-blocks" => builder.merge_extern_blocks(true),
        "--no-convert-floats" => builder.no_convert_floats(),
        "--no-derive-copy" => builder.derive_copy(false),
        "--no-derive-debug" => builder.derive_debug(false),
        "--no-derive-default" => builder.derive_default(false),
        "--no-doc-comments" => builder.generate_comments(false),
        "--no-layout-tests" => builder.layout_tests(false),
        "--no-prepend-enum-name" => builder.prepend_enum_name(false),
        "--no-recursive-allowlist" => builder.allowlist_recursively(false),
        "--no-size_t-is-usize" => builder.size_t_is_usize(false),
        "--respect-cxx-access-specs" => builder.respect_cxx_access_specs(true),
        "--sort-semantically" => builder.sort_semantically(true),
        "--translate-enum-integer-types" => builder.translate_enum_integer_types(true),
        "--use-array-pointers-in-arguments" => builder.array_pointers_in_arguments(true),
        "--use-core" => builder.use_core(),
        "--with-derive-default" => builder.derive_default(true),
        "--with-derive-eq" => builder.derive_eq(true),
        "--with-derive-hash" => builder.derive_hash(true),
        "--with-derive-ord" => builder.derive_ord(true),
        "--with-derive-partialeq" => builder.derive_partialeq(true),
        "--with-derive-partialord" => builder.derive_partialord(true),
        "--wrap-static-fns" => builder.wrap_static_fns(true),
        "--wrap-unsafe-ops" => builder.wrap_unsafe_ops(true),
        _ => return None,
    })
}

fn setting(builder: Builder, flag: &str, value: &str) -> Option<Builder> {
    Some(match flag {
        "--allowlist-file" => builder.allowlist_file(value),
        "--allowlist-function" => builder.allowlist_function(value),
        "--allowlist-item" => builder.allowlist_item(value),
        "--allowlist-type" => builder.allowlist_type(value),
        "--allowlist-var" => builder.allowlist_var(value),
        "--anon-fields-prefix" => builder.anon_fields_prefix(value),
        "--bindgen-wrapper-union" => builder.bindgen_wrapper_union(value),
        "--bitfield-enum" => builder.bitfield_enum(value),
        "--blocklist-file" => builder.blocklist_file(value),
        "--blocklist-function" => builder.blocklist_function(value),
        "--blocklist-item" => builder.blocklist_item(value),
        "--blocklist-type" => builder.blocklist_type(value),
        "--blocklist-var" => builder.blocklist_var(value),
        "--callbacks" => builder.parse_callbacks(Box::new(Named(value.to_owned()))),
        "--constified-enum" => builder.constified_enum(value),
        "--constified-enum-module" => builder.constified_enum_module(value),
        "--ctypes-prefix" => builder.ctypes_prefix(value),
        "--default-alias-style" => builder.default_alias_style(value.parse().ok()?),
        "--default-enum-style" => builder.default_enum_style(value.parse().ok()?),
        "--default-macro-constant-type" => builder.default_macro_constant_type(value.parse().ok()?),
        "--default-non-copy-union-style" => builder.default_non_copy_union_style(value.parse().ok()?),
        "--default-visibility" => builder.default_visibility(value.parse().ok()?),
        "--dynamic-loading" => builder.dynamic_library_name(value),
        "--extern-block-attrs" | "--extern-fn-block-attrs" => builder.extern_block_attrs(value),
        "--field-attr" => {
            let (path, attribute) = value.split_once('=')?;
            let (ty, field) = path.rsplit_once("::")?;
            builder.field_attribute(ty, field, attribute)
        }
        "--generate" => builder.with_codegen_config(value.split(',').map(kinds).collect::<Option<CodegenConfig>>()?),
        "--manually-drop-union" => builder.manually_drop_union(value),
        "--must-use-type" => builder.must_use_type(value),
        "--new-type-alias" => builder.new_type_alias(value),
        "--new-type-alias-deref" => builder.new_type_alias_deref(value),
        "--newtype-enum" => builder.newtype_enum(value),
        "--newtype-global-enum" => builder.newtype_global_enum(value),
        "--no-copy" => builder.no_copy(value),
        "--no-debug" => builder.no_debug(value),
        "--no-default" => builder.no_default(value),
        "--no-hash" => builder.no_hash(value),
        "--no-partialeq" => builder.no_partialeq(value),
        "--normal-alias" => builder.type_alias(value),
        "--opaque-type" => builder.opaque_type(value),
        "--override-abi" => {
            let (pattern, abi) = value.rsplit_once('=')?;
            builder.override_abi(abi.parse().ok()?, pattern)
        }
        "--prefix-link-name" => builder.parse_callbacks(Box::new(Named(format!("prefix-link-name-{value}")))),
        "--raw-line" => builder.raw_line(value),
        "--rust-edition" => builder.rust_edition(value.parse().ok()?),
        "--rust-target" => builder.rust_target(value.parse().ok()?),
        "--rustified-enum" => builder.rustified_enum(value),
        "--rustified-non-exhaustive-enum" => builder.rustified_non_exhaustive_enum(value),
        "--wasm-import-module-name" => builder.wasm_import_module_name(value),
        "--wrap-static-fns-path" => builder.wrap_static_fns_path(value),
        "--wrap-static-fns-suffix" => builder.wrap_static_fns_suffix(value),
        _ => builder.parse_callbacks(Box::new(Custom::new(flag, value)?)),
    })
}

fn kinds(name: &str) -> Option<CodegenConfig> {
    let all = [("functions", CodegenConfig::FUNCTIONS), ("types", CodegenConfig::TYPES), ("vars", CodegenConfig::VARS)];
    all.into_iter().find(|(known, _)| *known == name).map(|(_, kind)| kind)
}

/// `--with-derive-custom[-KIND]` or `--with-attribute-custom[-KIND]`.
#[derive(Debug)]
struct Custom {
    is_derive: bool,
    kind: Option<TypeKind>,
    pattern: Regex,
    list: String,
}

impl Custom {
    fn new(flag: &str, value: &str) -> Option<Custom> {
        let (what, kind) = flag.strip_prefix("--with-")?.split_once("-custom")?;
        let kinds = [("-struct", TypeKind::Struct), ("-enum", TypeKind::Enum), ("-union", TypeKind::Union)];
        let (pattern, list) = value.split_once('=')?;
        Some(Custom {
            is_derive: what == "derive",
            kind: kinds.into_iter().find(|(name, _)| *name == kind).map(|(_, kind)| kind),
            pattern: Regex::new(&format!("^({pattern})$")).ok()?,
            list: list.to_owned(),
        })
    }

    fn applies(&self, name: &str, kind: TypeKind) -> bool {
        self.kind.is_none_or(|only| only == kind) && self.pattern.is_match(name)
    }
}

impl ParseCallbacks for Custom {
    fn add_derives(&self, info: &DeriveInfo<'_>) -> Vec<String> {
        let applies = self.is_derive && self.applies(info.name, info.kind);
        self.list.split(',').filter(|_| applies).map(str::to_owned).collect()
    }

    fn add_attributes(&self, info: &AttributeInfo<'_>) -> Vec<String> {
        let applies = !self.is_derive && self.applies(info.name, info.kind);
        applies.then(|| self.list.replace("],#", "] #")).into_iter().collect()
    }
}

/// Callbacks chosen by name: those that bindgen's test headers ask for, and `renaming`, which touches much at once.
#[derive(Debug)]
struct Named(String);

impl Named {
    fn is_renaming(&self) -> bool {
        self.0 == "renaming"
    }
}

impl ParseCallbacks for Named {
    fn will_parse_macro(&self, name: &str) -> MacroParsingBehavior {
        let is_ignored = self.is_renaming() && name.ends_with("MINOR");
        if is_ignored { MacroParsingBehavior::Ignore } else { MacroParsingBehavior::Default }
    }

    fn modify_macro(&self, _name: &str, tokens: &mut Vec<Token>) {
        let is_cast = |three: &[Token]| three.iter().map(|token| &*token.raw).eq([&b"("[..], b"int", b")"]);
        if let Some(at) = tokens.windows(3).position(is_cast).filter(|_| self.is_renaming()) {
            tokens.drain(at..at + 3);
        }
    }

    fn int_macro(&self, name: &str, value: i64) -> Option<IntKind> {
        let is_small = self.is_renaming() && (0..100).contains(&value);
        is_small.then(|| if name.contains("ERR") { IntKind::Int } else { IntKind::U8 })
    }

    fn item_name(&self, info: ItemInfo<'_>) -> Option<String> {
        (self.is_renaming() && info.kind == ItemKind::Type).then(|| format!("T{}", info.name))
    }

    fn generated_name_override(&self, info: ItemInfo<'_>) -> Option<String> {
        if self.is_renaming() && info.kind == ItemKind::Function {
            return Some(format!("c_{}", info.name));
        }
        info.name.strip_prefix(self.0.strip_prefix("remove-function-prefix-")?).map(str::to_owned)
    }

    fn generated_link_name_override(&self, info: ItemInfo<'_>) -> Option<String> {
        Some([self.0.strip_prefix("prefix-link-name-")?, info.name].concat())
    }

    fn enum_variant_name(&self, parent: Option<&str>, name: &str, _: EnumVariantValue) -> Option<String> {
        if self.is_renaming() && parent.is_some_and(|parent| parent.starts_with("enum ") && !parent.contains('(')) {
            return Some(format!("Tagged{name}"));
        }
        (self.0 == "enum-variant-rename").then(|| format!("RENAMED_{name}"))
    }

    fn enum_variant_behavior(
        &self,
        _: Option<&str>,
        name: &str,
        _: EnumVariantValue,
    ) -> Option<EnumVariantCustomBehavior> {
        (self.is_renaming() && name.ends_with("MAX_ENUM")).then_some(EnumVariantCustomBehavior::Hide)
    }

    fn field_name(&self, info: FieldInfo<'_>) -> Option<String> {
        if self.0 != "struct-field-rename" {
            return None;
        }
        Some(format!("{}_{}", info.field_type_name?.replace(' ', "_"), info.field_name.to_lowercase()))
    }

    fn field_visibility(&self, info: FieldInfo<'_>) -> Option<FieldVisibilityKind> {
        let is_by_field = self.0.starts_with("field-visibility");
        let name = if is_by_field { info.field_name } else { info.type_name };
        (is_by_field || self.0 == "type-visibility").then(|| match name.split('_').next() {
            Some("private") => FieldVisibilityKind::Private,
            Some("pubcrate") => FieldVisibilityKind::PublicCrate,
            _ => FieldVisibilityKind::Public,
        })
    }

    fn blocklisted_type_implements_trait(&self, _: &str, asked: DeriveTrait) -> Option<ImplementsTrait> {
        let answer = if asked == DeriveTrait::Debug { ImplementsTrait::Yes } else { ImplementsTrait::No };
        (self.0 == "blocklisted-type-implements-trait").then_some(answer)
    }

    fn wrap_as_variadic_fn(&self, name: &str) -> Option<String> {
        (self.0 == "wrap-as-variadic-fn").then(|| format!("{name}_variadic"))
    }
}

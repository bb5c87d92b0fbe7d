//! Every attribute that clang and GCC document for the known targets, by what it means for a declaration.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) enum Effect {
    /// It steers warnings or optimisation, and callers are compiled alike without it.
    None,
    Aligned,
    Packed,
    Mode,
    VectorBytes,
    VectorElements,
    MsStruct(bool),
    StorageOrder,
    Transparent,
    /// GCC's `copy`, which takes the attributes of another type.
    Copy,
    Noreturn,
    /// The target says whether it is a convention of its own.
    Convention,
    /// `pcs("...")`, which names the convention.
    NamedConvention,
    /// `regparm(N)`, which is a convention unless `N` is 0.
    RegisterCount,
    Overloadable,
    MustUse,
    Visibility,
    ThreadLocal,
    /// A function or a variable that has it is left out, for this reason.
    Unbindable(&'static str),
    /// It makes a type whose layout is not known, which is an error.
    UnknownLayout,
}

/// Which compilers say that they have an attribute. Headers choose what to declare by the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Claim {
    Both,
    /// clang 14, whose macros are the built-in ones.
    Clang,
    Gcc,
    /// It is in a later clang, or is for another language or target.
    Neither,
}

const IMPORTED: &str = "it is imported from a WebAssembly module under another name";

const GROUPS: &[(Effect, Claim, &[&str])] = &[
    (Effect::Aligned, Claim::Both, &["aligned"]),
    (Effect::Packed, Claim::Both, &["packed"]),
    (Effect::Mode, Claim::Both, &["mode"]),
    (Effect::VectorBytes, Claim::Both, &["vector_size"]),
    (Effect::VectorElements, Claim::Clang, &["ext_vector_type", "neon_polyvector_type", "neon_vector_type"]),
    (Effect::MsStruct(true), Claim::Both, &["ms_struct"]),
    (Effect::MsStruct(false), Claim::Gcc, &["gcc_struct"]),
    (Effect::StorageOrder, Claim::Gcc, &["scalar_storage_order"]),
    (Effect::Transparent, Claim::Both, &["transparent_union"]),
    (Effect::Copy, Claim::Gcc, &["copy"]),
    (Effect::Noreturn, Claim::Both, &["noreturn"]),
    (
        Effect::Convention,
        Claim::Both,
        &["aarch64_vector_pcs", "cdecl", "fastcall", "interrupt", "ms_abi", "stdcall", "sysv_abi", "thiscall"],
    ),
    (Effect::Convention, Claim::Clang, CLANG_CONVENTIONS),
    (Effect::Convention, Claim::Neither, OTHER_CONVENTIONS),
    (Effect::NamedConvention, Claim::Both, &["pcs"]),
    (Effect::RegisterCount, Claim::Both, &["regparm"]),
    (Effect::Overloadable, Claim::Clang, &["overloadable"]),
    (Effect::MustUse, Claim::Both, &["warn_unused_result"]),
    (Effect::Visibility, Claim::Both, &["visibility"]),
    (Effect::Unbindable(IMPORTED), Claim::Neither, &["import_module", "import_name"]),
    (Effect::Unbindable("it has internal linkage"), Claim::Clang, &["internal_linkage"]),
    (Effect::Unbindable("it involves another address space"), Claim::Clang, &["address_space"]),
    (
        Effect::Unbindable("its callers must do more than call it"),
        Claim::Gcc,
        &["isr", "no_callee_saved_registers", "strub"],
    ),
    (
        Effect::Unbindable("it runs on a GPU"),
        Claim::Neither,
        &["amdgpu_kernel", "device_kernel", "kernel", "nvptx_kernel", "sycl_kernel"],
    ),
    (
        Effect::UnknownLayout,
        Claim::Neither,
        &["arm_sve_vector_bits", "matrix_type", "randomize_layout", "riscv_rvv_vector_bits"],
    ),
    (Effect::None, Claim::Both, INERT_IN_BOTH),
    (Effect::None, Claim::Clang, INERT_IN_CLANG),
    (Effect::None, Claim::Gcc, INERT_IN_GCC),
    (Effect::None, Claim::Neither, INERT_ELSEWHERE),
];

#[rustfmt::skip]
const CLANG_CONVENTIONS: &[&str] = &[
    "intel_ocl_bicc", "pascal", "pass_dynamic_object_size", "pass_object_size", "preserve_all", "preserve_most",
    "regcall", "swiftasynccall", "swiftcall", "vectorcall",
];

#[rustfmt::skip]
const OTHER_CONVENTIONS: &[&str] = &[
    "aarch64_sve_pcs", "callee_pop_aggregate_return", "cmse_nonsecure_call", "m68k_rtd", "preserve_none",
    "riscv_vector_cc", "riscv_vls_cc", "sseregparm",
];

#[rustfmt::skip]
const INERT_IN_BOTH: &[&str] = &[
    "alias", "alloc_align", "alloc_size", "always_inline", "artificial", "assume", "assume_aligned", "cleanup",
    "cmse_nonsecure_entry", "cold", "common", "const", "constructor", "deprecated", "destructor", "dllexport",
    "dllimport", "error", "fallthrough", "flag_enum", "flatten", "force_align_arg_pointer", "format", "format_arg",
    "gnu_inline", "hot", "ifunc", "leaf", "malloc", "may_alias", "musttail", "naked", "no_address_safety_analysis",
    "no_caller_saved_registers", "no_instrument_function", "no_profile_instrument_function", "no_sanitize",
    "no_sanitize_address", "no_sanitize_thread", "no_split_stack", "no_stack_protector", "nocf_check", "nocommon",
    "noinline", "nonnull", "nothrow", "objc_root_class", "patchable_function_entry", "pure", "retain",
    "returns_nonnull", "returns_twice", "section", "selectany", "sentinel", "shared", "target", "target_clones",
    "tls_model", "unavailable", "uninitialized", "unused", "used", "warn_unused", "warning", "weak", "weakref",
];

#[rustfmt::skip]
const INERT_IN_CLANG: &[&str] = &[
    "NSObject", "abi_tag", "acquire_capability", "acquire_handle", "acquire_shared_capability", "acquired_after",
    "acquired_before", "align_value", "always_destroy", "amdgpu_flat_work_group_size", "amdgpu_num_sgpr",
    "amdgpu_num_vgpr", "amdgpu_waves_per_eu", "analyzer_noreturn", "annotate", "argument_with_type_tag",
    "assert_capability", "assert_exclusive_lock", "assert_shared_capability", "assert_shared_lock", "availability",
    "blocks", "bounded", "btf_decl_tag", "btf_type_tag", "callable_when", "callback", "called_once", "capability",
    "carries_dependency", "cf_audited_transfer", "cf_consumed", "cf_returns_not_retained", "cf_returns_retained",
    "cf_unknown_transfer", "cfi_canonical_jump_table", "clang_builtin_alias", "constant", "consumable",
    "consumable_auto_cast_state", "consumable_set_state_on_read", "convergent", "cpu_dispatch", "cpu_specific",
    "cudart_builtin", "device", "device_builtin", "device_builtin_surface_type", "device_builtin_texture_type",
    "diagnose_as_builtin", "diagnose_if", "disable_sanitizer_instrumentation", "disable_tail_calls", "enable_if",
    "enforce_tcb", "enforce_tcb_leaf", "enum_extensibility", "exclude_from_explicit_instantiation",
    "exclusive_lock_function", "exclusive_locks_required", "exclusive_trylock_function", "export_name",
    "external_source_symbol", "global", "guarded_by", "guarded_var", "host", "ibaction", "iboutlet",
    "iboutletcollection", "init_priority", "intel_reqd_sub_group_size", "launch_bounds", "lifetimebound",
    "loader_uninitialized", "lock_returned", "lockable", "locks_excluded", "lto_visibility_public", "managed",
    "mig_server_routine", "min_vector_width", "minsize", "no_builtin", "no_destroy", "no_sanitize_memory",
    "no_speculative_load_hardening", "no_thread_safety_analysis", "nodebug", "noderef", "noduplicate", "noescape",
    "nomerge", "nosvm", "not_tail_called", "ns_consumed", "ns_consumes_self", "ns_error_domain",
    "ns_returns_autoreleased", "ns_returns_not_retained", "ns_returns_retained", "nv_weak",
    "objc_arc_weak_reference_unavailable", "objc_boxable", "objc_bridge", "objc_bridge_mutable", "objc_bridge_related",
    "objc_class_stub", "objc_designated_initializer", "objc_direct", "objc_direct_members", "objc_exception",
    "objc_externally_retained", "objc_gc", "objc_independent_class", "objc_method_family", "objc_non_runtime_protocol",
    "objc_nonlazy_class", "objc_ownership", "objc_precise_lifetime", "objc_protocol_requires_explicit_implementation",
    "objc_requires_property_definitions", "objc_requires_super", "objc_returns_inner_pointer", "objc_runtime_name",
    "objc_runtime_visible", "objc_subclassing_restricted", "opencl_constant", "opencl_generic", "opencl_global",
    "opencl_global_device", "opencl_global_host", "opencl_local", "opencl_private", "opencl_unroll_hint", "optnone",
    "os_consumed", "os_consumes_this", "os_returns_not_retained", "os_returns_retained",
    "os_returns_retained_on_non_zero", "os_returns_retained_on_zero", "ownership_holds", "ownership_returns",
    "ownership_takes", "param_typestate", "pointer_with_type_tag", "preferred_name", "pt_guarded_by", "pt_guarded_var",
    "reinitializes", "release_capability", "release_generic_capability", "release_handle", "release_shared_capability",
    "reqd_work_group_size", "require_constant_initialization", "requires_capability", "requires_shared_capability",
    "return_typestate", "scoped_lockable", "set_typestate", "shared_capability", "shared_lock_function",
    "shared_locks_required", "shared_trylock_function", "speculative_load_hardening", "standalone_debug", "swift_async",
    "swift_async_context", "swift_async_error", "swift_async_name", "swift_attr", "swift_bridge",
    "swift_bridged_typedef", "swift_context", "swift_error", "swift_error_result", "swift_indirect_result",
    "swift_name", "swift_newtype", "swift_objc_members", "swift_private", "swift_wrapper", "sycl_special_class",
    "test_typestate", "trivial_abi", "try_acquire_capability", "try_acquire_shared_capability", "type_tag_for_datatype",
    "type_visibility", "unlock_function", "use_handle", "using_if_exists", "vec_type_hint", "vecreturn", "weak_import",
    "work_group_size_hint", "xray_always_instrument", "xray_log_args", "xray_never_instrument",
];

#[rustfmt::skip]
const INERT_IN_GCC: &[&str] = &[
    "access", "cf_check", "counted_by", "designated_init", "expected_throw", "externally_visible", "fd_arg",
    "fd_arg_read", "fd_arg_write", "fentry_name", "fentry_section", "function_return", "general_regs_only", "hardbool",
    "hotpatch", "indirect_branch", "indirect_return", "long_call", "ms_hook_prologue", "no_icf", "no_reorder",
    "no_sanitize_coverage", "no_sanitize_undefined", "no_stack_limit", "noclone", "nodirect_extern_access", "noinit",
    "noipa", "nonnull_if_nonzero", "nonstring", "noplt", "notshared", "null_terminated_string_arg", "objc_nullability",
    "optimize", "persistent", "reproducible", "short_call", "simd", "stack_protect", "strict_flex_array", "symver",
    "tainted_args", "target_version", "unsequenced", "warn_if_not_aligned", "zero_call_used_regs",
];

#[rustfmt::skip]
const INERT_ELSEWHERE: &[&str] = &[
    // Our own, for the parts of C++ that C cannot say.
    "cpp_callback_noexcept", "cpp_default", "cpp_member", "cpp_noexcept", "cpp_reference",
    "allocating", "amdgpu_max_num_work_groups", "atomic", "available_only_in_default_eval_method", "blocking",
    "cfi_salt", "cfi_unchecked_callee", "clspv_libclc_builtin", "cluster_dims", "code_align", "code_seg",
    "coro_await_elidable", "coro_await_elidable_argument", "coro_disable_lifetimebound", "coro_lifetimebound",
    "coro_only_destroy_when_complete", "coro_return_type", "coro_wrapper", "counted_by_or_null", "empty_bases",
    "enforce_read_only_placement", "far", "format_matches", "grid_constant", "guard", "interrupt_save_fp",
    "layout_version", "lifetime_capture_by", "likely", "malloc_span", "maybe_undef", "maybe_unused", "micromips",
    "mips16", "model", "modular_format", "near", "no_cluster", "no_randomize_layout", "no_specializations",
    "no_unique_address", "noalias", "noconvergent", "nodiscard", "nomicromips", "nomips16", "nonallocating",
    "nonblocking", "nouwtable", "novtable", "preferred_type", "preserve_access_index", "preserve_static_offset",
    "ptrauth_struct", "ptrauth_vtable_pointer", "reentrant_capability", "require_explicit_initialization", "restrict",
    "signal", "sized_by", "sized_by_or_null", "suppress", "unlikely", "unsafe_buffer_usage", "uuid",
];

#[rustfmt::skip]
const INERT_DECLSPECS: &[&str] = &[
    "allocate", "allocator", "appdomain", "code_seg", "cpu_dispatch", "cpu_specific", "deprecated", "dllexport",
    "dllimport", "empty_bases", "guard", "hybrid_patchable", "intrin_type", "jitintrinsic", "layout_version", "naked",
    "no_init_all", "no_sanitize_address", "noalias", "noinline", "nothrow", "novtable", "process", "property",
    "restrict", "safebuffers", "selectany", "spectre", "uuid",
];

static BY_NAME: LazyLock<FxHashMap<&str, (Effect, Claim)>> = LazyLock::new(|| {
    let mut by_name = FxHashMap::default();
    for &(effect, claim, names) in GROUPS {
        by_name.extend(names.iter().map(|&name| (name, (effect, claim))));
    }
    by_name
});

/// `packed` for `__packed__`.
pub(crate) fn bare(name: &str) -> &str {
    name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")).unwrap_or(name)
}

/// Of `__attribute__((name))`.
pub(super) fn gnu(name: &str) -> Option<Effect> {
    BY_NAME.get(name).map(|&(effect, _)| effect)
}

/// Of `[[name]]` or `[[scope::name]]`.
pub(super) fn bracketed(scope: Option<&str>, name: &str) -> Option<Effect> {
    match (scope.map(bare), name) {
        (None, "noreturn" | "_Noreturn") => Some(Effect::Noreturn),
        (None, "nodiscard") => Some(Effect::MustUse),
        (None, _) => standard_date(name).map(|_| Effect::None),
        (Some("gnu" | "clang" | "_Clang"), _) => gnu(name),
        (Some(_), _) => None,
    }
}

/// Of `__declspec(name)`.
pub(super) fn declspec(name: &str) -> Option<Effect> {
    match name {
        "align" => Some(Effect::Aligned),
        "noreturn" => Some(Effect::Noreturn),
        "thread" => Some(Effect::ThreadLocal),
        _ => INERT_DECLSPECS.contains(&name).then_some(Effect::None),
    }
}

/// Whether `__attribute__((name))` is known, and changes neither a type nor a symbol.
pub(crate) fn is_inert(name: &str) -> bool {
    matches!(gnu(name), Some(Effect::None | Effect::MustUse | Effect::Visibility))
}

pub(crate) fn is_declspec(name: &str) -> bool {
    declspec(name).is_some()
}

/// What `__has_c_attribute` gives for one of C23's own.
pub(crate) fn standard_date(name: &str) -> Option<u32> {
    let names = [
        "deprecated",
        "fallthrough",
        "maybe_unused",
        "nodiscard",
        "noreturn",
        "_Noreturn",
        "reproducible",
        "unsequenced",
    ];
    names.contains(&name).then_some(202311)
}

/// What `__has_attribute` gives, in clang or else in GCC.
pub(crate) fn is_claimed(scope: Option<&str>, name: &str, is_clang: bool) -> bool {
    match (BY_NAME.get(name).map(|&(_, claim)| claim), scope.map(bare)) {
        (Some(Claim::Both), None | Some("gnu")) => true,
        (Some(Claim::Clang), None | Some("clang" | "_Clang")) => is_clang,
        (Some(Claim::Gcc), None | Some("gnu")) => !is_clang,
        _ => false,
    }
}

//! What the attributes that change no type mean to callers. One that no compiler documents is never passed over.

/// When a change to an attribute is a break.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A use no longer compiles once it has the attribute.
    Forbids,
    /// The compiler has relied on it in old callers, so it must stay.
    Promises,
    /// The library relies on it, and old callers never agreed to.
    Demands,
    /// Callers in C++ may use it, so only its gain is known to be safe.
    Offers,
    /// Any change may be a break.
    Unproven,
}

const FORBIDDING: &[&str] = &["unavailable", "error"];
#[rustfmt::skip]
const PROMISING: &[&str] = &[
    "align_value", "alloc_align", "alloc_size", "assume_aligned", "const", "leaf", "malloc", "may_alias", "noalias",
    "noescape", "pure", "reproducible", "restrict", "returns_nonnull", "simd", "unsequenced",
];
const DEMANDING: &[&str] = &["nonnull", "returns_twice"];
const OFFERING: &[&str] = &["cpp_default", "cpp_member", "cpp_noexcept"];
/// These are documented, and change a symbol or a call in a way that is not worked out.
#[rustfmt::skip]
const UNPROVEN: &[&str] = &[
    "abi_tag", "address_space", "alias", "cpp_callback_noexcept", "cpp_reference", "enable_if", "export_name",
    "gnu_inline", "ifunc", "import_module", "import_name", "internal_linkage", "no_callee_saved_registers",
    "no_caller_saved_registers", "strub", "symver", "tls_model", "weakref",
];
/// The first of each pair promises all that the second does.
const IMPLIED: &[(&str, &str)] =
    &[("const", "pure"), ("const", "unsequenced"), ("const", "reproducible"), ("pure", "reproducible")];

/// Of an attribute by its name. Any other that compilers document is part of a type, or only steers warnings and code.
pub(crate) fn listed_role(name: &str) -> Option<Role> {
    let roles = [
        (FORBIDDING, Role::Forbids),
        (PROMISING, Role::Promises),
        (DEMANDING, Role::Demands),
        (OFFERING, Role::Offers),
        (UNPROVEN, Role::Unproven),
    ];
    roles.into_iter().find(|(names, _)| names.contains(&name)).map(|(_, role)| role)
}

/// Of one that an interface holds, with its arguments.
pub(crate) fn role(attribute: &str) -> Role {
    attribute.split('(').next().and_then(listed_role).unwrap_or(Role::Unproven)
}

pub(crate) fn implies(attribute: &str, other: &str) -> bool {
    attribute == other || IMPLIED.contains(&(attribute, other))
}

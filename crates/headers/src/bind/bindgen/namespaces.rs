//! The names that bindgen gives to what a C++ namespace holds.

use std::borrow::Cow;

use lockstep_c::lex::Symbol;
use lockstep_core::Diagnostic;

use crate::Header;
use crate::style::RustStyle;

/// `ocr_Mode` for `ocr::Mode`, before any renaming.
pub(super) fn plain_name<'a>(header: &'a Header, style: &RustStyle, name: Symbol) -> Cow<'a, str> {
    match header.parsed.cpp.paths.get(&name) {
        None => header.text(name).into(),
        Some(path) if style.namespace_names => path.qualified().replace("::", "_").into(),
        Some(path) => path.local.as_str().into(),
    }
}

/// An enumerator without the names of its enum and its namespace.
pub(super) fn own_name(header: &Header, name: Symbol) -> &str {
    header.text(header.parsed.cpp.paths.get(&name).map_or(name, |path| path.own))
}

/// Fails if the style asks for more of C++ than is read.
pub(super) fn check(header: &Header, style: &RustStyle) -> Result<(), Diagnostic> {
    let parsed = &header.parsed;
    let refuse = |message| Err(Diagnostic::error(lockstep_c::codes::C_OPTION, message));
    let is_in_namespace = |name: &Symbol| parsed.cpp.paths.get(name).is_some_and(|path| !path.namespace.is_empty());
    if style.root_module.is_some()
        && parsed.unit.declarations().flat_map(|(_, names)| names).flatten().any(|it| is_in_namespace(&it))
    {
        return refuse(
            "`enable_cxx_namespaces` is not supported for a header with namespaces: without it, `a::b` is `a_b`",
        );
    }
    if style.wrapper_suffix.is_some() && parsed.is_cpp() {
        return refuse("`wrap_static_fns` is not supported for C++");
    }
    Ok(())
}

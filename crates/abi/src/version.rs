//! The version that a header's own macros declare.

use lockstep_core::{Diagnostic, Location};
use lockstep_guard::Version;

use crate::codes;
use lockstep_c::TranslationUnit;
use lockstep_c::unit::{Constant, Data};

/// The numbers of all the macros in turn, and where the first is defined. `None` if one of them is not a constant.
pub(crate) fn declared(header: &TranslationUnit, macros: &[String]) -> Result<Option<(Version, Location)>, Diagnostic> {
    let find = |name: &String| header.unit.constants.iter().rfind(|constant| header.text(constant.name) == name);
    let constants: Option<Vec<_>> = macros.iter().map(find).collect();
    let Some(constants @ [first, ..]) = constants.as_deref() else { return Ok(None) };
    let mut all = Vec::new();
    for constant in constants {
        all.extend(numbers(header, constant).ok_or_else(|| {
            let message = format!("`{}` does not hold a version", header.text(constant.name));
            let error = Diagnostic::error(codes::C_VERSION, message).at(header.files.locate(constant.site.pos));
            error.help("a version is a number from 0 up, or a string such as \"1.2\" or \"libjob.so.3\"")
        })?);
    }
    Ok(Some((Version::new(all), header.files.locate(first.site.pos))))
}

fn numbers(header: &TranslationUnit, constant: &Constant) -> Option<Vec<u64>> {
    match constant.value.data {
        Data::Integer(number) => Some(vec![number.try_into().ok()?]),
        Data::Text(index) => numbers_in(str::from_utf8(&header.unit.strings[index]).ok()?),
        _ => None,
    }
}

/// The first numbers with dots between them, after any library's name: `v1.2-rc3` is 1.2, and `libgit2.so.1` is 1.
fn numbers_in(text: &str) -> Option<Vec<u64>> {
    let text = text.rsplit_once(".so.").map_or(text, |(_, version)| version);
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let parts = words.find_map(|word| {
        let parts = word.split('.').map(|part| part.trim_start_matches('v'));
        let mut parts = parts.skip_while(|part| !part.starts_with(|c: char| c.is_ascii_digit())).peekable();
        parts.peek().is_some().then_some(parts)
    })?;
    let numbers: Vec<u64> =
        parts.map_while(|part| part.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()).collect();
    (!numbers.is_empty()).then_some(numbers)
}

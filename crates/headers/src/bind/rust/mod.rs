//! Rust bindings: the items of each platform, merged, in the template's frame.

mod cfg;
mod items;
mod merge;
mod records;
mod types;

use lockstep_core::{Diagnostic, Template};
use serde::Serialize;

use self::cfg::Platforms;
pub(super) use self::items::Module;
use self::items::Section;
use super::names::{ascii, legal};
use super::{Language, Name};

#[derive(Serialize)]
struct File<'a> {
    header: &'a str,
    platform: String,
    /// The predicate that holds on exactly the platforms, unless the bindings are the same on all.
    supported: Option<String>,
    /// What any other platform is told, as a string literal.
    refusal: String,
    module: Name<'a>,
    /// Whole lines, with their indentation.
    items: String,
    has_bit_fields: bool,
    has_big_endian: bool,
    has_unaligned: bool,
    has_complex: bool,
    has_supplied: bool,
    unbound_macros: Vec<String>,
}

pub(super) fn render(header: &str, modules: &[Module<'_>], is_portable: bool) -> Result<String, Diagnostic> {
    refuse_inseparable(modules)?;
    let platforms = Platforms(modules.iter().map(|module| module.target).collect());
    let platform = platforms.0.iter().map(|target| target.name()).collect::<Vec<_>>().join(", ");
    let file = File {
        header,
        supported: (!is_portable).then(|| platforms.supported()),
        refusal: format!("{:?}", format!("the bindings of {header} are only for {platform}")),
        platform,
        module: legal(format!("bindings_of_{}", ascii(header)).into(), Language::Rust),
        items: items(modules, &platforms),
        has_bit_fields: modules.iter().any(|module| module.has_bit_fields),
        has_big_endian: modules.iter().any(|module| module.target.big_endian),
        has_unaligned: modules.iter().any(|module| module.has_unaligned),
        has_complex: modules.iter().any(|module| module.has_complex),
        has_supplied: modules.iter().any(|module| module.has_supplied),
        unbound_macros: super::in_lines(merge::union(
            modules.iter().map(|module| module.unbound_macros.iter().copied()),
        )),
    };
    Template::built_in("rust.jinja", lockstep_templates::headers::RUST).render(&file)
}

fn refuse_inseparable(modules: &[Module<'_>]) -> Result<(), Diagnostic> {
    let mut pairs = modules.iter().enumerate().flat_map(|(index, a)| modules[index + 1..].iter().map(move |b| (a, b)));
    let Some((a, b)) = pairs.find(|(a, b)| cfg::are_alike(a.target, b.target) && !a.is_same_as(b)) else {
        return Ok(());
    };
    let message = format!(
        "the bindings for {} and {} differ, and no `cfg` tells the two apart",
        a.target.name(),
        b.target.name()
    );
    Err(Diagnostic::error(lockstep_c::codes::C_OPTION, message)
        .help("make a file for each, or make the bindings in a build script"))
}

fn items(modules: &[Module<'_>], platforms: &Platforms<'_>) -> String {
    let section = |of: &dyn for<'m> Fn(&'m Module<'_>) -> Option<&'m Section>| -> Vec<_> {
        merge::sections(&modules.iter().map(of).collect::<Vec<_>>())
    };
    let (mut out, all) = (String::new(), platforms.all());
    merge::write(&section(&|module| Some(&module.constants)), platforms, all, &mut out);
    let aliases = section(&|module| Some(&module.aliases));
    out.push_str(if aliases.is_empty() { "" } else { "\n" });
    merge::write(&aliases, platforms, all, &mut out);
    merge::write(&section(&|module| Some(&module.records)), platforms, all, &mut out);
    for abi in merge::union(modules.iter().map(|module| module.externs.keys().copied())) {
        // Rust refuses an ABI that the target lacks even on an empty block.
        let externs = section(&|module| module.externs.get(abi));
        let users = externs.iter().fold(0, |users, item| users | item.platforms);
        out.push('\n');
        platforms.write_attribute(users, all, "    ", &mut out);
        out.extend(["    unsafe extern \"", abi, "\" {\n"]);
        merge::write(&externs, platforms, users, &mut out);
        out.push_str("    }\n");
    }
    out
}

//! From the text of a lock to a [`Snapshot`].

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use lockstep_core::{Diagnostic, Source, yaml};
use lockstep_guard::Version;
use serde::{Deserialize, Deserializer, de};

use super::FORMAT;
use super::entries::Entry;
use crate::Snapshot;
use crate::interface::{Attributes, Code, Constant, Enum, Field, Interface, Macro, Object, Record, Typedef};
use crate::scope::Scope;
use crate::variant::{Interfaces, Overlay, Variant};
use lockstep_c::{Platform, limits};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a header's lock")]
struct File {
    format: u64,
    platforms: Vec<String>,
    version: Option<Vec<u64>>,
    #[serde(default)]
    everywhere: Sections,
    #[serde(default)]
    only: BTreeMap<String, Sections>,
    #[serde(default)]
    options: Lists,
    #[serde(default)]
    headers: BTreeSet<String>,
    #[serde(default)]
    variants: BTreeMap<String, VariantLines>,
    #[serde(default)]
    skipped: Lists,
    #[serde(default)]
    unreadable: Lists,
}

type Lists = BTreeMap<String, BTreeSet<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VariantLines {
    platforms: Vec<String>,
    #[serde(default)]
    everywhere: Sections,
    #[serde(default)]
    only: BTreeMap<String, Sections>,
}

/// What any later format is sure to have.
#[derive(Deserialize)]
struct AnyFile {
    format: u64,
}

type Lines<T> = BTreeMap<String, Line<T>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sections {
    symbols: Lines<Object>,
    typedefs: Lines<Typedef>,
    records: BTreeMap<String, RecordLines>,
    enums: Lines<Enum>,
    constants: Lines<Constant>,
    macros: Lines<Macro>,
    code: Lines<Code>,
    attributes: Lines<Attributes>,
    used: Vec<String>,
    private: Vec<String>,
    absent: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordLines {
    layout: Line<Record>,
    #[serde(default)]
    fields: Lines<Field>,
}

struct Line<T>(T);

// It is read within the visitor, so that an error is placed at its own line.
impl<'de, T: Entry> Deserialize<'de> for Line<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(LineVisitor(PhantomData))
    }
}

struct LineVisitor<T>(PhantomData<T>);

impl<T: Entry> de::Visitor<'_> for LineVisitor<T> {
    type Value = Line<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a declaration on one line")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Line<T>, E> {
        T::read(text).map(Line).map_err(E::custom)
    }
}

pub(crate) fn read(lock: &Source) -> Result<Snapshot, Diagnostic> {
    let refuse = |message: String| Diagnostic::error(lockstep_guard::codes::BAD_LOCK, message).in_file(lock.path());
    let other_format = |format: u64| {
        let error = refuse(format!("the lock has format {format}, and this release reads formats 1 to {FORMAT}"));
        error.help("use a later release of Lockstep")
    };
    let file: File = yaml::load(lock).map_err(|error| match yaml::load(lock) {
        Ok(AnyFile { format }) if !(1..=FORMAT).contains(&format) => other_format(format),
        _ => error,
    })?;
    if !(1..=FORMAT).contains(&file.format) {
        return Err(other_format(file.format));
    }
    if let Some(stray) = file.only.keys().find(|triple| !file.platforms.contains(triple)) {
        return Err(refuse(format!("`{stray}` has declarations, and is not among the lock's `platforms`")));
    }
    let mut platforms = BTreeMap::new();
    for triple in &file.platforms {
        let platform = triple.parse::<Platform>().map_err(refuse)?.triple();
        if platforms.contains_key(platform) {
            return Err(refuse(format!("the lock names `{triple}` twice")));
        }
        platforms.insert(platform, file.interfaces(triple).map_err(refuse)?);
    }
    Ok(Snapshot {
        format: file.format,
        platforms,
        version: file.version.map(Version::new),
        scope: Scope(file.options),
        headers: file.headers,
        skipped: file.skipped,
        unreadable: file.unreadable,
    })
}

impl File {
    fn interfaces(&self, triple: &String) -> Result<Interfaces, String> {
        let within_limit = |interface: &Interface| match interface.too_deep() {
            Some(name) => Err(format!("the type of `{name}` nests past the limit of {}", limits::NESTING)),
            None => Ok(()),
        };
        let plain = Arc::new(joined(&self.everywhere, self.only.get(triple)).different);
        within_limit(&plain)?;
        let mut interfaces = Interfaces { plain, variants: BTreeMap::new() };
        for (name, lines) in self.variants.iter().filter(|(_, lines)| lines.platforms.contains(triple)) {
            let variant: Variant = name.parse()?;
            interfaces.variants.insert(variant.clone(), Arc::new(joined(&lines.everywhere, lines.only.get(triple))));
            within_limit(&interfaces.whole(&variant))?;
        }
        Ok(interfaces)
    }
}

fn joined(everywhere: &Sections, only: Option<&Sections>) -> Overlay {
    let mut overlay = Overlay::default();
    for sections in [everywhere].into_iter().chain(only) {
        sections.add_to(&mut overlay.different);
        overlay.absent.extend(sections.absent.iter().cloned());
    }
    overlay
}

impl Sections {
    fn add_to(&self, interface: &mut Interface) {
        fn entries<T: Clone>(lines: &Lines<T>) -> impl Iterator<Item = (String, T)> {
            lines.iter().map(|(name, Line(entry))| (name.clone(), entry.clone()))
        }
        interface.objects.extend(entries(&self.symbols));
        interface.typedefs.extend(entries(&self.typedefs));
        interface.enums.extend(entries(&self.enums));
        interface.constants.extend(entries(&self.constants));
        interface.macros.extend(entries(&self.macros));
        interface.code.extend(entries(&self.code));
        interface.attributes.extend(entries(&self.attributes));
        interface.used.extend(self.used.iter().cloned());
        interface.private_macros.extend(self.private.iter().cloned());
        for (key, lines) in &self.records {
            let fields = entries(&lines.fields).map(|(name, field)| Field { name, ..field }).collect();
            let mut record = Record { fields, ..lines.layout.0.clone() };
            record.sort_fields();
            interface.records.insert(key.clone(), record);
        }
    }
}

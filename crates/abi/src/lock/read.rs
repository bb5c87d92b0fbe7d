//! From the text of a lock to a [`Snapshot`].

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use lockstep_core::{Diagnostic, Source, yaml};
use lockstep_guard::Version;
use serde::{Deserialize, Deserializer, de};

use super::FORMAT;
use super::entries::Entry;
use crate::Snapshot;
use crate::interface::{Constant, Enum, Field, Interface, Macro, Object, Record, Typedef};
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
        let error = refuse(format!("the lock has format {format}, and this release reads format {FORMAT}"));
        error.help("use a later release of Lockstep")
    };
    let file: File = yaml::load(lock).map_err(|error| match yaml::load(lock) {
        Ok(AnyFile { format }) if format != FORMAT => other_format(format),
        _ => error,
    })?;
    if file.format != FORMAT {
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
        let mut interface = Interface::default();
        [&file.everywhere].into_iter().chain(file.only.get(triple)).for_each(|it| it.add_to(&mut interface));
        if let Some(name) = interface.too_deep() {
            return Err(refuse(format!("the type of `{name}` nests past the limit of {}", limits::NESTING)));
        }
        platforms.insert(platform, Arc::new(interface));
    }
    Ok(Snapshot { platforms, version: file.version.map(Version::new) })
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
        for (key, lines) in &self.records {
            let fields = entries(&lines.fields).map(|(name, field)| Field { name, ..field }).collect();
            let mut record = Record { fields, ..lines.layout.0.clone() };
            record.sort_fields();
            interface.records.insert(key.clone(), record);
        }
    }
}

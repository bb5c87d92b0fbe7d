//! The types of a stored format.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Code, Compatibility, Data, Definition, Encoding, Origin, Type, graph};

/// The types of a stored format, and its version.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Every type, by name.
    pub types: BTreeMap<String, Definition>,
    /// The types that are otherwise in another build of the source, by words for that build such as `on Windows`.
    pub builds: BTreeMap<String, BTreeMap<String, Definition>>,
    /// The code that may take part in reading or writing any of them.
    pub code: Vec<Code>,
    /// The options that decided what is guarded.
    pub scope: Scope,
    /// The version that the source declares.
    pub version: Option<Version>,

    // A lock holds nothing below this line. A comparison uses it only of the newer version.
    /// The version's declaration, or else the start of the source.
    pub origin: Origin,
    /// The language of the source, for the comments in generated code.
    pub language: &'static str,
    /// What the source calls its unions and literals, by their [sorted](Type::sorted) form.
    pub alias_names: BTreeMap<Type, String>,
    /// Public names for types that are not among `types`, by qualified name. An older version may have defined them.
    pub synonyms: BTreeMap<String, (Type, Origin)>,
}

/// The options that decide what is guarded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scope {
    /// Patterns for the root types. Without any, every type is one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<String>,
    /// Patterns for the types that are left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
    /// The encodings in which data is stored. Without any, it is JSON.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub encodings: Vec<Encoding>,
    /// The Cargo features that are on. Without a list, all of them are judged, and none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub features: Option<Vec<String>>,
    /// Which data is taken to exist.
    #[serde(skip_serializing_if = "crate::lock::is_default")]
    pub data: Data,
    /// Which version must read the other's data.
    #[serde(skip_serializing_if = "crate::lock::is_default")]
    pub compatibility: Compatibility,
}

impl Scope {
    /// The encodings that are judged.
    pub fn encodings_or_json(&self) -> &[Encoding] {
        if self.encodings.is_empty() { &[Encoding::Json] } else { &self.encodings }
    }
}

/// The version of a format. It displays as `8.2`, and serialises as `[8, 2]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub struct Version {
    /// Raised when stored data may no longer read the same.
    pub major: u32,
    /// Raised by any other change.
    pub minor: u32,
}

impl Model {
    /// The definition that `ty` names.
    pub fn definition(&self, ty: &Type) -> Option<&Definition> {
        self.types.get(ty.name()?)
    }

    /// Whether it is in another language than `source`. A lock names none.
    pub fn is_twin_of(&self, source: &Model) -> bool {
        !["", source.language].contains(&self.language)
    }

    /// The types in source order.
    pub fn in_source_order(&self) -> Vec<&Definition> {
        let mut definitions: Vec<_> = self.types.values().collect();
        definitions.sort_by_key(|definition| definition.order);
        definitions
    }

    /// The names that some field, arm or alias refers to.
    pub fn referenced(&self) -> BTreeSet<&str> {
        self.types.values().flat_map(Definition::references).collect()
    }

    /// The types that only lend their fields or methods to other types.
    pub fn mere_bases(&self) -> BTreeSet<&str> {
        let referenced = self.referenced();
        let bases = self.types.values().flat_map(|definition| &definition.bases);
        let is_stored = |base: &str| referenced.contains(base) || self.types.get(base).is_some_and(|it| it.is_chosen);
        bases.map(String::as_str).filter(|base| !is_stored(base)).collect()
    }

    /// The types of whole documents: those that the user chose, and those that nothing outside their own cycle holds.
    pub fn roots(&self) -> BTreeSet<&str> {
        let definitions: Vec<_> = self.types.values().collect();
        let edges = references_among(&definitions);
        let labels = graph::components(&edges);
        let mut is_held = vec![false; edges.len()];
        for (from, targets) in edges.iter().enumerate() {
            for &to in targets {
                is_held[labels[to]] |= labels[to] != labels[from];
            }
        }
        let mut roots = BTreeSet::new();
        for (definition, label) in definitions.iter().zip(labels) {
            if definition.is_chosen || !is_held[label] {
                roots.insert(definition.name.as_str());
            }
        }
        roots
    }

    /// Whether it and `other` would have the same lock, but for their scopes.
    pub fn has_lock_of(&self, other: &Model) -> bool {
        let is_same = |(own, theirs): (&Definition, &Definition)| {
            let facts = |it: &Definition| (it.identity, it.is_chosen, it.is_generic);
            own.name == theirs.name
                && own.has_form_of(theirs)
                && own.bases == theirs.bases
                && facts(own) == facts(theirs)
        };
        let are_same = |(own, theirs): (&BTreeMap<String, Definition>, &BTreeMap<String, Definition>)| {
            own.len() == theirs.len() && own.values().zip(theirs.values()).all(is_same)
        };
        (&self.code, self.version) == (&other.code, other.version)
            && are_same((&self.types, &other.types))
            && self.builds.keys().eq(other.builds.keys())
            && self.builds.values().zip(other.builds.values()).all(are_same)
    }

    /// The model of one of its [builds](Model::builds). A type that the build lacks stays, since no data there holds it.
    pub(crate) fn in_build(&self, build: &str) -> Cow<'_, Model> {
        let mut model = Cow::Borrowed(self);
        if let Some(types) = self.builds.get(build) {
            model.to_mut().types.extend(types.clone());
        }
        model
    }
}

/// For each definition, the places of those that it refers to.
pub(crate) fn references_among(definitions: &[&Definition]) -> Vec<Vec<usize>> {
    let places: HashMap<_, _> = definitions.iter().enumerate().map(|(index, it)| (it.name.as_str(), index)).collect();
    definitions.iter().map(|it| it.references().filter_map(|name| places.get(name).copied()).collect()).collect()
}

/// The ends of a qualified name, shortest first: `C`, `b.C` and `a.b.C`.
pub fn endings(qualname: &str) -> impl Iterator<Item = &str> {
    qualname.rmatch_indices('.').map(|(dot, _)| &qualname[dot + 1..]).chain([qualname])
}

impl From<[u32; 2]> for Version {
    fn from([major, minor]: [u32; 2]) -> Self {
        Version { major, minor }
    }
}

impl From<Version> for [u32; 2] {
    fn from(version: Version) -> Self {
        [version.major, version.minor]
    }
}

impl From<Version> for lockstep_guard::Version {
    fn from(version: Version) -> Self {
        lockstep_guard::Version::new([version.major, version.minor])
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

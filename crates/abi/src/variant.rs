//! The other ways to read a library: with its feature macros defined, or a header that cannot be read with the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::interface::{Constant, Enum, Field, Interface, Macro, Object, Record, Typedef};

/// What a library promises on one platform.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interfaces {
    /// With the job's options alone.
    pub(crate) plain: Arc<Interface>,
    pub(crate) variants: BTreeMap<Variant, Arc<Overlay>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant {
    /// A header that is read alone.
    pub(crate) header: Option<String>,
    /// The feature macros and their values.
    pub(crate) defines: BTreeMap<String, i64>,
}

/// How a variant differs from the plain interface. A header that is read alone has all its declarations here.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overlay {
    pub(crate) different: Interface,
    pub(crate) absent: BTreeSet<String>,
}

impl Interfaces {
    pub(crate) fn whole(&self, variant: &Variant) -> Interface {
        let mut whole = if variant.header.is_some() { Interface::default() } else { Interface::clone(&self.plain) };
        if let Some(overlay) = self.variants.get(variant) {
            overlay.apply(&mut whole);
        }
        whole
    }

    /// What a caller who asks for `wanted` gets. A macro that the library does not test changes nothing.
    pub(crate) fn nearest(&self, wanted: &Variant) -> Variant {
        if self.variants.contains_key(wanted) {
            return wanted.clone();
        }
        let is_implied = |(name, value): (&String, &i64)| {
            wanted.defines.get(name).is_some_and(|given| given == value || (1..=*given).contains(value))
        };
        let implied = self.variants.keys().filter(|it| it.header == wanted.header && it.defines.iter().all(is_implied));
        implied.max_by_key(|variant| variant.defines.len()).cloned().unwrap_or_default()
    }
}

impl Variant {
    /// Each as `-D` takes it.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = String> {
        self.defines.iter().map(|(name, value)| if *value == 1 { name.clone() } else { format!("{name}={value}") })
    }
}

/// As a command line: `job/tls.h -DJOB_WITH_TLS`.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = self.definitions().map(|definition| format!("-D{definition}"));
        f.write_str(&self.header.iter().cloned().chain(flags).collect::<Vec<_>>().join(" "))
    }
}

impl FromStr for Variant {
    type Err = String;

    fn from_str(text: &str) -> Result<Variant, String> {
        let spaced = format!(" {text}");
        let mut parts = spaced.split(" -D");
        let header = parts.next().and_then(|header| header.strip_prefix(' ')).map(str::to_owned);
        let mut defines = BTreeMap::new();
        for definition in parts {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            defines.insert(name.to_owned(), value.parse().map_err(|_| format!("expected a number, found `{value}`"))?);
        }
        Ok(Variant { header, defines })
    }
}

impl Overlay {
    pub(crate) fn between(plain: &Interface, mut variant: Interface) -> Overlay {
        let mut names = BTreeSet::new();
        add_differing(&mut names, &plain.objects, &variant.objects);
        add_differing(&mut names, &plain.typedefs, &variant.typedefs);
        add_differing(&mut names, &plain.records, &variant.records);
        add_differing(&mut names, &plain.enums, &variant.enums);
        add_differing(&mut names, &plain.constants, &variant.constants);
        add_differing(&mut names, &plain.macros, &variant.macros);
        add_differing(&mut names, &plain.code, &variant.code);
        add_differing(&mut names, &plain.attributes, &variant.attributes);
        variant.keep_only(&names);
        variant.used.retain(|name| !plain.used.contains(name));
        variant.private_macros.retain(|name| !plain.private_macros.contains(name));
        for name in variant.keys() {
            names.remove(name);
        }
        Overlay { different: variant, absent: names }
    }

    fn apply(&self, interface: &mut Interface) {
        for name in self.different.keys().chain(&self.absent) {
            interface.remove(name);
        }
        interface.extend(self.different.clone());
    }

    /// Whether it leaves all of `plain` as it is.
    pub(crate) fn only_adds_to(&self, plain: &Interface) -> bool {
        self.absent.is_empty() && !self.different.names().any(|name| plain.has(name))
    }
}

fn add_differing<T: PartialEq>(names: &mut BTreeSet<String>, a: &BTreeMap<String, T>, b: &BTreeMap<String, T>) {
    let (mut a, mut b) = (a.iter().peekable(), b.iter().peekable());
    loop {
        let differing = match (a.peek(), b.peek()) {
            (None, None) => return,
            (Some(first), Some(second)) if first.0 == second.0 => a.next().filter(|entry| b.next() != Some(*entry)),
            (Some(first), Some(second)) if first.0 > second.0 => b.next(),
            _ => a.next().or_else(|| b.next()),
        };
        names.extend(differing.map(|(name, _)| name.clone()));
    }
}

impl Interface {
    /// Those of every table.
    fn keys(&self) -> impl Iterator<Item = &String> {
        self.names().chain(self.code.keys()).chain(self.attributes.keys())
    }

    fn remove(&mut self, name: &str) {
        self.objects.remove(name);
        self.typedefs.remove(name);
        self.records.remove(name);
        self.enums.remove(name);
        self.constants.remove(name);
        self.macros.remove(name);
        self.code.remove(name);
        self.attributes.remove(name);
    }

    /// All but the names that `other` has.
    pub(crate) fn without(mut self, other: &Interface) -> Interface {
        self.keep_only(&self.keys().filter(|name| !other.has(name)).cloned().collect());
        self
    }

    fn keep_only(&mut self, names: &BTreeSet<String>) {
        fn keep<T>(table: &mut BTreeMap<String, T>, names: &BTreeSet<String>) {
            *table = names.iter().filter_map(|name| table.remove_entry(name)).collect();
        }
        keep(&mut self.objects, names);
        keep(&mut self.typedefs, names);
        keep(&mut self.records, names);
        keep(&mut self.enums, names);
        keep(&mut self.constants, names);
        keep(&mut self.macros, names);
        keep(&mut self.code, names);
        keep(&mut self.attributes, names);
    }

    pub(crate) fn extend(&mut self, other: Interface) {
        self.objects.extend(other.objects);
        self.typedefs.extend(other.typedefs);
        self.records.extend(other.records);
        self.enums.extend(other.enums);
        self.constants.extend(other.constants);
        self.macros.extend(other.macros);
        self.code.extend(other.code);
        self.attributes.extend(other.attributes);
        self.used.extend(other.used);
        self.private_macros.extend(other.private_macros);
    }
}

/// Makes two declarations equal if a lock holds the same of both, wherever they are.
macro_rules! equal_by {
    ($($entry:ident: $($field:ident)+;)+) => {
        $(impl PartialEq for $entry {
            fn eq(&self, other: &Self) -> bool {
                $(self.$field == other.$field)&&+
            }
        })+
    };
}

equal_by! {
    Object: ty link symbol noreturn export has_c_linkage;
    Typedef: target align is_external;
    Record: layout fields is_external attributes;
    Field: name ty offset size is_bit_field is_private;
    Enum: size is_external;
    Constant: value present_value owner;
    Macro: definition;
}

//! The stored forms of the types of other crates.

use lockstep_model::{Constraint, Scalar, Type, Value, formats, natives};
use lockstep_rust::{Namespace, Resolved, Ty};

use super::reader::{Outcome, Reader, Site};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// An integer, a float, `bool` or `char`, or a wrapper whose name ends in that of one.
    Primitive,
    /// What its first argument stores.
    Pointer,
    Option,
    Text,
    /// A string that spells something.
    Scalar(Scalar),
    Formatted(&'static str),
    /// A string in a format that people read, and something shorter in any other.
    Compact(&'static str),
    List,
    Set,
    Map,
    /// A list of the items of the array that is its argument.
    ListOfArray,
    Bytes,
    Any,
    Number,
    Nothing,
    NonZero,
    /// One of [`STANDARD_TYPES`].
    Declared,
}

const STD: &[&str] = &["std", "core", "alloc"];

/// The crates, the names of their types, and what those store.
#[rustfmt::skip]
const TABLE: &[(&[&str], &[&str], Form)] = &[
    (STD, &["Arc", "Box", "Cell", "Cow", "Mutex", "Rc", "RefCell", "Reverse", "RwLock", "Saturating", "Wrapping"], Form::Pointer),
    (STD, &["Option"], Form::Option),
    (STD, &["String", "str"], Form::Text),
    (STD, &["Path", "PathBuf"], Form::Scalar(Scalar::Path)),
    (STD, &["BinaryHeap", "LinkedList", "Vec", "VecDeque"], Form::List),
    (STD, &["BTreeSet", "HashSet"], Form::Set),
    (STD, &["BTreeMap", "HashMap"], Form::Map),
    (STD, &["CStr", "CString"], Form::Bytes),
    (STD, &["PhantomData"], Form::Nothing),
    (STD, &["NonZero"], Form::NonZero),
    (STD, &["IpAddr"], Form::Compact("ip")),
    (STD, &["Ipv4Addr"], Form::Compact("ipv4")),
    (STD, &["Ipv6Addr"], Form::Compact("ipv6")),
    (STD, &["SocketAddr"], Form::Compact("socket-address")),
    (STD, &["Bound", "Duration", "Range", "RangeInclusive", "Result", "SystemTime"], Form::Declared),
    (&["ahash"], &["AHashMap", "HashMap"], Form::Map),
    (&["ahash"], &["AHashSet", "HashSet"], Form::Set),
    (&["bytes"], &["Bytes", "BytesMut"], Form::Bytes),
    (&["camino"], &["Utf8Path", "Utf8PathBuf"], Form::Scalar(Scalar::Path)),
    (&["chrono"], &["DateTime", "NaiveDateTime"], Form::Scalar(Scalar::Datetime)),
    (&["chrono"], &["NaiveDate"], Form::Scalar(Scalar::Date)),
    (&["chrono"], &["NaiveTime"], Form::Scalar(Scalar::Time)),
    (&["compact_str", "ecow", "smol_str"], &["CompactString", "EcoString", "SmolStr"], Form::Text),
    (&["fnv", "fxhash", "hashbrown", "rustc_hash"], &["FnvHashMap", "FxHashMap", "HashMap"], Form::Map),
    (&["fnv", "fxhash", "hashbrown", "rustc_hash"], &["FnvHashSet", "FxHashSet", "HashSet"], Form::Set),
    (&["indexmap"], &["IndexMap"], Form::Map),
    (&["indexmap"], &["IndexSet"], Form::Set),
    (&["semver"], &["Version"], Form::Formatted("semver")),
    (&["semver"], &["VersionReq"], Form::Formatted("semver-requirement")),
    (&["serde_bytes"], &["ByteBuf", "Bytes"], Form::Bytes),
    (&["serde_json", "serde_yaml", "toml"], &["Value"], Form::Any),
    (&["serde_json", "toml"], &["Map", "Table"], Form::Map),
    (&["serde_json"], &["Number"], Form::Number),
    (&["smallvec"], &["SmallVec"], Form::ListOfArray),
    (&["url"], &["Url"], Form::Formatted(formats::URI)),
    (&["uuid"], &["Uuid"], Form::Scalar(Scalar::Uuid)),
];

/// The names that need no `use`.
const PRELUDE: &[&str] = &["Box", "Option", "Result", "String", "Vec", "str"];

/// What serde's own impls store, as derives that store the same.
const STANDARD_TYPES: &str = "
#[derive(Serialize, Deserialize, Default)] #[serde(deny_unknown_fields)]
pub struct Duration { secs: u64, nanos: u32 }
#[derive(Serialize, Deserialize)] #[serde(deny_unknown_fields)]
pub struct SystemTime { secs_since_epoch: u64, nanos_since_epoch: u32 }
#[derive(Serialize, Deserialize)] #[serde(deny_unknown_fields)]
pub struct Range<T> { start: T, end: T }
#[derive(Serialize, Deserialize)] #[serde(deny_unknown_fields)]
pub struct RangeInclusive<T> { start: T, end: T }
#[derive(Serialize, Deserialize)]
pub enum Result<T, E> { Ok(T), Err(E) }
#[derive(Serialize, Deserialize)]
pub enum Bound<T> { Unbounded, Included(T), Excluded(T) }
";

/// The crate and the name. The modules between them vary with how a type is imported.
pub(super) fn short_name(path: &[String]) -> String {
    match path {
        [first, .., last]
            if !STD.contains(&first.as_str()) && !matches!(first.as_str(), "crate" | "self" | "super") =>
        {
            format!("{first}.{last}")
        }
        _ => path.last().cloned().unwrap_or_default(),
    }
}

pub(super) fn native(ty: Type, name: &str) -> Type {
    ty.with(Constraint::Native(name.to_owned()))
}

pub(super) fn bytes() -> Type {
    native(Type::List(Box::new(primitive("u8").expect("it is one"))), natives::BYTES)
}

pub(super) fn primitive(name: &str) -> Option<Type> {
    let name = name.strip_prefix("Atomic").map_or_else(|| name.to_owned(), str::to_lowercase);
    match name.as_str() {
        "bool" => return Some(Type::Bool),
        "f32" | "f64" => return Some(native(Type::Float, &name)),
        "char" => return Some(native(Type::Str, &name).with(Constraint::MinLength(1)).with(Constraint::MaxLength(1))),
        _ => {}
    }
    let (is_signed, bits) = natives::integer(&name)?;
    let ty = native(Type::Int, &name);
    let ty = match (is_signed, name.starts_with("NonZero")) {
        (true, false) => ty,
        (true, true) => ty.with(Constraint::Other("nonzero".to_owned(), Value::Bool(true))),
        (false, is_nonzero) => ty.with(Constraint::AtLeast(Value::Int(is_nonzero.into()))),
    };
    Some(match (is_signed, bits) {
        // The model's numbers end below its greatest value.
        (false, 128) => ty,
        (false, _) => ty.with(Constraint::AtMost(Value::Int((1 << bits) - 1))),
        (true, _) => {
            let most = i128::MAX >> (128 - bits);
            ty.with(Constraint::AtLeast(Value::Int(-most - 1))).with(Constraint::AtMost(Value::Int(most)))
        }
    })
}

impl Reader<'_> {
    pub(super) fn form(&mut self, path: &[String], site: Site) -> Outcome<Option<Form>> {
        let name = path[path.len() - 1].as_str();
        let crates = match path {
            [_] if PRELUDE.contains(&name) || primitive(name).is_some() => vec![STD[0].to_owned()],
            [_] => self.project.foreign_globs(site.module)?,
            _ => vec![path[0].clone()],
        };
        let is_among = |own: &[&str]| crates.iter().any(|name| own.contains(&name.as_str()));
        if is_among(STD) && primitive(name).is_some() {
            return Ok(Some(Form::Primitive));
        }
        Ok(TABLE.iter().find(|(crates, names, _)| names.contains(&name) && is_among(crates)).map(|row| row.2))
    }

    pub(super) fn foreign(&mut self, path: &[String], arguments: &[Ty], site: Site) -> Outcome<Type> {
        let (name, form) = (path[path.len() - 1].as_str(), self.form(path, site)?);
        let known = match (form, arguments) {
            (Some(Form::Primitive), _) => primitive(name),
            (Some(Form::NonZero), [Ty::Foreign(inner, _)]) => primitive(&format!("NonZero{}", inner[inner.len() - 1])),
            (Some(Form::Text), _) => Some(Type::Str),
            (Some(Form::Scalar(Scalar::Uuid)), _) => Some(native(Type::Scalar(Scalar::Uuid), natives::UUID)),
            (Some(Form::Scalar(Scalar::Datetime)), _) => {
                Some(Type::Scalar(Scalar::Datetime).with(Constraint::HasZone(name == "DateTime")))
            }
            (Some(Form::Scalar(scalar)), _) => Some(Type::Scalar(scalar)),
            (Some(Form::Formatted(format)), _) => Some(Type::Str.formatted(format)),
            (Some(Form::Compact(format)), _) => Some(native(Type::Str.formatted(format), name)),
            (Some(Form::Bytes), _) => Some(bytes()),
            (Some(Form::Any), _) => Some(Type::Any),
            (Some(Form::Number), _) => Some(Type::union([Type::Int, Type::Float])),
            (Some(Form::Nothing), _) => Some(Type::Null),
            (Some(Form::Map), []) => Some(Type::Map(Box::new([Type::Str, Type::Any]))),
            (Some(Form::ListOfArray), [Ty::Array(item, _)]) => Some(Type::List(Box::new(self.stored(item, site)?))),
            (Some(Form::Declared), _) => match self.standard_type(name, arguments)? {
                Some(declared) => Some(self.stored(&declared, site)?),
                None => None,
            },
            (Some(form), _) => {
                // Later arguments are hashers and allocators.
                let count = arguments.len().min(if form == Form::Map { 2 } else { 1 });
                let held = self.all_stored(&arguments[..count], site)?;
                self.container(form, held, site)
            }
            (None, _) => None,
        };
        known.map_or_else(|| self.unknown_name(path, arguments, site), Ok)
    }

    /// A container of types that are stored as `held`.
    pub(super) fn container(&mut self, form: Form, mut held: Vec<Type>, site: Site) -> Option<Type> {
        if form == Form::Map {
            return Some(Type::Map(Box::new(held.try_into().ok()?)));
        }
        let item = held.pop()?;
        match form {
            Form::Pointer => Some(item),
            Form::Option => Some(self.optional(item, site)),
            Form::List => Some(Type::List(Box::new(item))),
            Form::Set => Some(Type::Set(Box::new(item))),
            _ => None,
        }
    }

    pub(super) fn standard_type(&mut self, name: &str, arguments: &[Ty]) -> Outcome<Option<Ty>> {
        let root = match self.standard_types {
            Some(root) => root,
            None => *self.standard_types.insert(self.project.add_crate("std", STANDARD_TYPES)?),
        };
        let Resolved::Item(item) = self.project.resolve(root, &[name.to_owned()], Namespace::Types)? else {
            return Ok(None);
        };
        // Such as `io::Result<T>`, which is another type.
        let own = self.project.scope(item, arguments)?.own;
        Ok(own.filter(|own| own.arguments().len() == arguments.len()))
    }
}

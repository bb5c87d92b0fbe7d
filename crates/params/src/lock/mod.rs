//! The layout lock: what stored bytes mean under each tag.

mod compare;
mod guard;
mod rules;

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use lockstep_core::yaml::{self, Step};
use lockstep_core::{Bump, Diagnostic, Finding, Location, Result, Source, Span, Template, Verdict, sha256_hex};
use serde::{Deserialize, Serialize};

pub use self::guard::ParamsGuard;
pub use self::rules::RULES;
use crate::dtypes::DTYPE_ENUM;
use crate::model::{Layout, tag};
use crate::{Definitions, Field, Type, codes};

const FORMAT: u32 = 1;

/// The layouts of a set of params, as they were when the lock was written.
///
/// It holds only what stored bytes depend on, so defaults, docs, constants and aliases are not in it.
#[derive(Clone, Debug)]
pub struct Lock {
    contents: Contents,
    /// The file, if it came from one.
    source: Option<Source>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    format: u32,
    /// By name and version, so that moving a definition does not change the lock.
    params: Vec<LockedParam>,
    /// The members of each enum that a field holds. The dtypes count as an enum.
    enums: BTreeMap<String, IndexMap<String, u32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LockedParam {
    name: String,
    version: u32,
    tag: u32,
    size: usize,
    fields: Vec<LockedField>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LockedField {
    name: String,
    #[serde(rename = "type")]
    ty: Type,
    offset: usize,
    #[serde(rename = "enum")]
    enum_key: Option<String>,
}

impl Lock {
    /// The lock that describes `definitions`.
    pub fn new(definitions: &Definitions) -> Self {
        let locked_field = |field: &Field| {
            let enum_key = enum_key(field).map(str::to_owned);
            LockedField { name: field.name.clone(), ty: field.ty, offset: field.offset, enum_key }
        };
        let mut params: Vec<LockedParam> = (definitions.params.iter())
            .map(|param| LockedParam {
                name: param.base_name.clone(),
                version: param.version,
                tag: param.tag,
                size: param.size,
                fields: param.fields.iter().map(locked_field).collect(),
            })
            .collect();
        params.sort_by(|a, b| (&a.name, a.version).cmp(&(&b.name, b.version)));
        let mut enums = BTreeMap::new();
        for (key, model) in &definitions.enums {
            enums.insert(key.clone(), by_number(model.members.iter().map(|member| (&*member.name, member.value))));
        }
        if params.iter().flat_map(|param| &param.fields).any(|field| field.ty == Type::Dtype) {
            enums.insert(DTYPE_ENUM.into(), by_number(definitions.dtypes.iter()));
        }
        Lock { contents: Contents { format: FORMAT, params, enums }, source: None }
    }

    /// Reads a lock. One that contradicts itself, as after a bad merge, is an error.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<u32>,
        }
        let contents = yaml::load::<Contents>(source);
        // Another format may have other keys, which would make a misleading error.
        let format = match &contents {
            Ok(contents) => Some(contents.format),
            Err(error) => yaml::load::<Header>(source).map_err(|_| error.clone())?.format,
        };
        let error =
            |message: String| Diagnostic::error(codes::PARAM_LOCK, message).at(locate(source, &[Step::Key("format")]));
        match format {
            Some(FORMAT) => {}
            Some(other) => {
                let error = error(format!("the lock has format {other}, and this Lockstep reads format {FORMAT}"));
                return Err(error.help("use a newer Lockstep"));
            }
            None => return Err(error("this is not a lock of param layouts: it has no `format`".into())),
        }
        let contents = contents?;
        let mut tags = HashSet::new();
        for (index, param) in contents.params.iter().enumerate() {
            let repeated = (!tags.insert(param.tag)).then_some("is listed twice");
            if let Some(fault) = repeated.or_else(|| param.fault(&contents)) {
                let error = Diagnostic::error(codes::PARAM_LOCK, format!("the lock's `{}` {fault}", param.name));
                let error = error.at(locate(source, &[Step::Key("params"), Step::Index(index)]));
                return Err(error.help("restore the lock from version control; it is not edited by hand"));
            }
        }
        Ok(Lock { contents, source: Some(source.clone()) })
    }

    /// The SHA-256 of the contents as compact JSON, with the keys of every object sorted.
    fn checksum(&self) -> String {
        let mut contents = serde_json::json!(self.contents);
        contents.sort_all_objects();
        sha256_hex(contents.to_string())
    }

    fn body(&self) -> Result<String, Diagnostic> {
        let quoted = |text: &String| yaml::scalar(text).into_owned();
        let mut contents = self.contents.clone();
        for param in &mut contents.params {
            param.name = quoted(&param.name);
            for field in &mut param.fields {
                (field.name, field.enum_key) = (quoted(&field.name), field.enum_key.as_ref().map(quoted));
            }
        }
        let members = |members: &IndexMap<String, u32>| members.iter().map(|(name, &n)| (quoted(name), n)).collect();
        contents.enums = contents.enums.iter().map(|(key, all)| (quoted(key), members(all))).collect();
        Template::built_in("lock.yaml", lockstep_templates::params::LOCK).render(&contents)
    }

    /// Finds every change in `definitions` that would misread bytes stored under this lock.
    pub fn check(&self, definitions: &Definitions) -> Verdict {
        let mut verdict = Verdict::default();
        let changes = compare::changes(self, definitions).into_iter();
        verdict.findings = changes.map(|change| Finding::new(Bump::Refused, change.into_error())).collect();
        verdict
    }
}

/// Two locks are equal if they hold the same layouts, wherever they came from.
impl PartialEq for Lock {
    fn eq(&self, other: &Self) -> bool {
        self.contents == other.contents
    }
}

impl LockedParam {
    fn fault(&self, lock: &Contents) -> Option<&'static str> {
        let (mut layout, mut names) = (Layout::default(), HashSet::new());
        let lacks_enum = |field: &LockedField| match &field.enum_key {
            Some(key) => !lock.enums.contains_key(key),
            None => matches!(field.ty, Type::Enum | Type::Bits | Type::Dtype),
        };
        if self.tag != tag(&self.name, self.version) {
            Some("has a tag that does not follow from its name and version")
        } else if !self.fields.iter().all(|field| names.insert(&field.name)) {
            Some("lists a field twice")
        } else if self.fields.iter().any(|field| layout.place(field.ty) != field.offset) || layout.size() != self.size {
            Some("has offsets or a size that do not follow from its fields")
        } else {
            self.fields.iter().any(lacks_enum).then_some("holds an enum that the lock does not list")
        }
    }
}

fn enum_key(field: &Field) -> Option<&str> {
    if field.ty == Type::Dtype { Some(DTYPE_ENUM) } else { field.enum_key.as_deref() }
}

fn by_number<'a>(members: impl Iterator<Item = (&'a str, u32)>) -> IndexMap<String, u32> {
    let mut members: IndexMap<_, _> = members.map(|(name, number)| (name.to_owned(), number)).collect();
    members.sort_by(|_, a, _, b| a.cmp(b));
    members
}

fn locate(source: &Source, path: &[Step<'_>]) -> Location {
    yaml::locate(source, Span::new(0, source.text().len()), path)
}

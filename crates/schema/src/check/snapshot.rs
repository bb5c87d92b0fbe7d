//! One version of a schema, as much of it as its source, lock or Thrift file tells.

use std::sync::{Arc, OnceLock};

use lockstep_core::{Diagnostic, Source, on_large_stack};
use lockstep_model::{Model, Version, lock};

use super::ids::Ids;
use crate::Schema;
use crate::first_lock::FirstLock;

/// One version of a schema, as [`SchemaGuard`](crate::SchemaGuard) compares it.
#[derive(Debug)]
pub struct Snapshot(pub(super) Held);

#[derive(Debug)]
pub(super) enum Held {
    /// From source, or from a lock in format 2.
    Model {
        model: Arc<Model>,
        treespec_version: Option<u32>,
        lock_body: OnceLock<Result<String, Diagnostic>>,
    },
    FirstLock(FirstLock),
    /// A Thrift file, which is read only for its ids.
    Thrift(Ids),
}

impl Snapshot {
    /// The field ids in a generated Thrift file.
    pub fn from_thrift(source: &Source) -> Result<Self, Diagnostic> {
        Ok(Snapshot(Held::Thrift(Ids::read(source)?)))
    }

    pub(super) fn of_source(schema: &Schema) -> Self {
        Snapshot::of_model(schema.model.clone(), schema.treespec.as_ref().map(|(version, _)| *version))
    }

    fn of_model(model: Arc<Model>, treespec_version: Option<u32>) -> Self {
        Snapshot(Held::Model { model, treespec_version, lock_body: OnceLock::new() })
    }

    pub(super) fn read_lock(source: &Source) -> Result<Self, Diagnostic> {
        Ok(match lock::stated_format(source) {
            Some(_) => Snapshot::of_model(on_large_stack(|| lock::read(source))?.into(), None),
            None => Snapshot(Held::FirstLock(FirstLock::read(source)?)),
        })
    }

    pub(super) fn lock_body(&self) -> Result<String, Diagnostic> {
        match &self.0 {
            Held::Model { model, lock_body, .. } => {
                lock_body.get_or_init(|| on_large_stack(|| lock::body(model))).clone()
            }
            Held::FirstLock(lock) => Ok(lock.body()),
            Held::Thrift(_) => Ok(String::new()),
        }
    }

    pub(super) fn version(&self) -> Option<Version> {
        match &self.0 {
            Held::Model { model, .. } => model.version,
            Held::FirstLock(lock) => lock.version,
            Held::Thrift(_) => None,
        }
    }

    pub(super) fn treespec_version(&self) -> Option<u32> {
        match &self.0 {
            Held::Model { treespec_version, .. } => *treespec_version,
            Held::FirstLock(lock) => lock.treespec_version,
            Held::Thrift(_) => None,
        }
    }

    /// Whether `owner.name` has a default other than `None`.
    pub(super) fn has_default(&self, owner: &str, name: &str) -> bool {
        match &self.0 {
            Held::Model { model, .. } => {
                let field = model.types.get(owner).and_then(|it| it.fields().iter().find(|field| field.name == name));
                field.and_then(|field| field.default()).is_some_and(|default| *default != lockstep_model::Value::Null)
            }
            Held::FirstLock(lock) => lock.default_of(owner, name).is_some_and(|default| default != "None"),
            Held::Thrift(_) => false,
        }
    }
}

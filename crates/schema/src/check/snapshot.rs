//! An older version of a schema, as much of it as its source, lock or Thrift file tells.

use lockstep_core::{Diagnostic, Source};

use super::ids::Ids;
use crate::Schema;
use crate::lock::Lock;

/// One version of a schema, as [`SchemaGuard`](crate::SchemaGuard) compares it.
#[derive(Debug)]
pub struct Snapshot {
    /// `None` for a Thrift file, which is read only for its ids.
    pub(super) lock: Option<Lock>,
    /// Known only from source.
    pub(super) schema: Option<Schema>,
    pub(super) ids: Option<Ids>,
}

impl Snapshot {
    /// The field ids in a generated Thrift file.
    pub fn from_thrift(source: &Source) -> Result<Self, Diagnostic> {
        Ok(Snapshot { lock: None, schema: None, ids: Some(Ids::read(source)?) })
    }

    pub(super) fn of_lock(lock: Lock) -> Self {
        Snapshot { lock: Some(lock), schema: None, ids: None }
    }

    /// Whether it is a lock that version 0.1 may have written, which did not record keys, constraints and the like.
    pub(super) fn may_lack_facts(&self) -> bool {
        self.schema.is_none() && self.lock.as_ref().is_some_and(|lock| !lock.has_facts())
    }
}

//! Where in today's files a removed declaration stood.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use lockstep_core::Location;

use crate::interface::Interface;

/// Today's place of each declaration that is still there, by its old file and offset.
pub(super) struct Gaps<'a>(BTreeMap<&'a OsStr, BTreeMap<u32, &'a Location>>);

impl<'a> Gaps<'a> {
    pub(super) fn new(old: &'a Interface, new: &'a Interface) -> Self {
        let mut files = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (before, now) in old.names().filter_map(|name| old.location_of(name).zip(new.location_of(name))) {
            files.entry(before.source.path().as_os_str()).or_default().insert(before.span.start, now);
        }
        Gaps(files)
    }

    /// The declaration that followed what `was_at`, or else the last one of that file.
    pub(super) fn place(&self, was_at: &Location) -> Option<&'a Location> {
        let kept = self.0.get(was_at.source.path().as_os_str())?;
        kept.range(was_at.span.start..).next().or(kept.last_key_value()).map(|(_, now)| *now)
    }
}

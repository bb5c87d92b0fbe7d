//! The lock, in format 2: the model as YAML, with one line for each field, member and digest.

mod emit;
mod format;

use lockstep_core::{Diagnostic, Source, yaml};
use serde::Deserialize;

use self::format::Lock;
use crate::{Model, codes};

/// The format that is written.
const FORMAT: u32 = 2;

/// The lock of `model`, without a banner or a checksum.
pub fn body(model: &Model) -> Result<String, Diagnostic> {
    emit::to_yaml(&Lock::of(model)).map_err(|error| {
        Diagnostic::error(codes::JSON, format!("no lock can be written: {error}")).at(model.origin.location.clone())
    })
}

/// The number on a lock's `format` line. Earlier locks have no such line.
pub fn stated_format(lock: &Source) -> Option<u32> {
    lock.text().lines().find_map(|line| line.strip_prefix("format:")?.split('#').next()?.trim().parse().ok())
}

/// The model that a lock holds.
pub fn read(lock: &Source) -> Result<Model, Diagnostic> {
    /// YAML would otherwise spell each variant as a tag.
    #[derive(Deserialize)]
    #[serde(transparent)]
    struct Plain(#[serde(with = "serde_yaml::with::singleton_map_recursive")] Lock);

    if let Some(format) = stated_format(lock).filter(|format| *format != FORMAT) {
        let message = format!("this lock has format {format}, and this release reads formats up to {FORMAT}");
        let line = 1 + lock.text().lines().take_while(|line| !line.starts_with("format:")).count();
        let error = Diagnostic::error(lockstep_guard::codes::BAD_LOCK, message).at(lock.at(lock.line_span(line)));
        return Err(error.help("upgrade Lockstep"));
    }
    let Plain(stored) = yaml::load(lock).map_err(|error| error.note("this file is read as a schema's lock"))?;
    Ok(stored.into_model())
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

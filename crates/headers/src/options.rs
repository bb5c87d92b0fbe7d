//! How to read a header, and the style of its Rust bindings.

use std::borrow::Borrow;
use std::ops::{Deref, DerefMut};

use crate::style::RustStyle;

/// A compiler's options, whose fields it has through `Deref`, and a style.
#[derive(Clone, Debug, Default)]
pub struct Options {
    reading: lockstep_c::Options,
    /// If given, Rust bindings have bindgen's names and types, shaped like this.
    pub style: Option<RustStyle>,
}

impl From<lockstep_c::Options> for Options {
    fn from(reading: lockstep_c::Options) -> Self {
        Options { reading, style: None }
    }
}

impl Deref for Options {
    type Target = lockstep_c::Options;

    fn deref(&self) -> &Self::Target {
        &self.reading
    }
}

impl DerefMut for Options {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.reading
    }
}

impl Borrow<lockstep_c::Options> for Options {
    fn borrow(&self) -> &lockstep_c::Options {
        &self.reading
    }
}

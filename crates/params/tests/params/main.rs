//! The crate through its public API.

mod describe;
mod lock;
mod properties;
mod render;

use lockstep_core::{Result, Source};
use lockstep_params::{Definitions, Dtypes};

fn evaluate(text: &str) -> Result<Definitions> {
    Definitions::evaluate(&[Source::new("test.py", text)], Dtypes::default())
}

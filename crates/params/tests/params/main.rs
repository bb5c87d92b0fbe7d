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

/// The lock that a first update writes.
fn lock_text(definitions: &Definitions) -> String {
    let guard = lockstep_params::ParamsGuard::default();
    let mut check = lockstep_guard::Check::new(&guard, definitions);
    check.lock("test.yaml".as_ref(), None).unwrap().run(lockstep_guard::Mode::Update).lock_text.unwrap()
}

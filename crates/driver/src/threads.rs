//! Threads for work that is spread out.

use std::num::NonZero;

use lockstep_core::{Diagnostic, LARGE_STACK_BYTES, declare_large_stack};

use crate::codes;

/// Each thread reserves a large stack, which counts against a limit on a process's address space.
const MAX_THREADS: usize = 16;

/// Runs `work`, whose parallel parts get threads with large stacks.
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse::<NonZero<usize>>().ok());
    let count = asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get).min(MAX_THREADS);
    let builder = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(LARGE_STACK_BYTES);
    match builder.start_handler(|_| declare_large_stack()).build() {
        Ok(pool) => Ok(pool.install(work)),
        Err(error) => Err(Diagnostic::error(codes::THREADS, format!("cannot start {count} threads: {error}"))
            .help("ask for fewer with `RAYON_NUM_THREADS`, or raise the limit on memory")),
    }
}

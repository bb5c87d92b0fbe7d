//! Stacks deep enough for the parsers' nesting limits.

use std::cell::Cell;
use std::thread;

/// The stack that [`on_large_stack`] provides. Only the pages that are touched take memory.
pub const LARGE_STACK_BYTES: usize = 64 << 20;

thread_local! {
    static IS_LARGE: Cell<bool> = const { Cell::new(false) };
}

/// Runs recursive `work` on a stack of [`LARGE_STACK_BYTES`], whatever the caller's is.
///
/// It starts a thread only if the current one is not known to have such a stack.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if IS_LARGE.get() {
        return work();
    }
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(LARGE_STACK_BYTES).spawn_scoped(scope, || {
            declare_large_stack();
            work()
        });
        let joined = worker.expect("the system cannot start a thread").join();
        joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Tells [`on_large_stack`] that this thread was started with [`LARGE_STACK_BYTES`], as a pool's worker may be.
pub fn declare_large_stack() {
    IS_LARGE.set(true);
}

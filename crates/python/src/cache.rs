//! Parses that this process has made, by the SHA-256 of their text.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use crate::module::Parsed;

/// The oldest parses are forgotten past this much source, so that a process which watches files does not grow.
const CAPACITY_BYTES: usize = 64 << 20;
/// What a parse of nothing is reckoned to weigh.
const ENTRY_BYTES: usize = 256;

type Digest = [u8; 32];

struct Cache {
    parses: BTreeMap<Digest, Arc<Parsed>>,
    /// Oldest first, each with its weight.
    order: VecDeque<(Digest, usize)>,
    bytes: usize,
}

static CACHE: Mutex<Cache> = Mutex::new(Cache { parses: BTreeMap::new(), order: VecDeque::new(), bytes: 0 });

pub(crate) fn get_or_parse<E>(text: &str, parse: impl FnOnce() -> Result<Parsed, E>) -> Result<Arc<Parsed>, E> {
    let lock = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let digest = lockstep_core::sha256(text);
    if let Some(parsed) = lock().parses.get(&digest) {
        return Ok(parsed.clone());
    }
    let parsed = Arc::new(parse()?);
    let mut cache = lock();
    if let Some(faster) = cache.parses.get(&digest) {
        return Ok(faster.clone());
    }
    cache.parses.insert(digest, parsed.clone());
    cache.order.push_back((digest, text.len() + ENTRY_BYTES));
    cache.bytes += text.len() + ENTRY_BYTES;
    while cache.bytes > CAPACITY_BYTES
        && let Some((oldest, bytes)) = cache.order.pop_front()
    {
        cache.parses.remove(&oldest);
        cache.bytes -= bytes;
    }
    Ok(parsed)
}

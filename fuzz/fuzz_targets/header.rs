//! Any bytes are refused, or give every target.
#![no_main]

use lockstep_core::MemoryLoader;
use lockstep_headers::{Dialect, Header, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (loader, mut options) = (MemoryLoader::new().with("h.h", bytes), Options::default());
    if let Ok(header) = Header::parse("h.h".as_ref(), &options, &loader) {
        header.json();
        header.rust().unwrap();
        header.ctypes().unwrap();
    }
    options.dialect = Dialect::Thnn;
    _ = Header::parse("h.h".as_ref(), &options, &loader).map(|header| header.json());
});

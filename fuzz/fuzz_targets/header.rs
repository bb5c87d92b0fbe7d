//! Any bytes are refused, or give every target.
#![no_main]

use lockstep_core::MemoryLoader;
use lockstep_headers::{Dialect, Header, Options, Platform, Standard};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (loader, mut options) = (MemoryLoader::new().with("h.h", bytes), Options::default());
    if let Ok(header) = Header::parse("h.h".as_ref(), &options, &loader) {
        header.json();
        header.rust().unwrap();
        header.ctypes().unwrap();
    }
    if let Ok(text) = str::from_utf8(bytes) {
        _ = (Options::default().set_triple(text), text.parse::<Standard>());
    }
    on_other_platforms(&loader, bytes.len());
    options.dialect = Dialect::Thnn;
    _ = Header::parse("h.h".as_ref(), &options, &loader).map(|header| header.json());
});

/// The input's length chooses two platforms and an edition, so that a seed stays a plain header.
fn on_other_platforms(loader: &MemoryLoader, length: usize) {
    let read = |step: usize| {
        let mut options = Options::default();
        options.platform = Platform::ALL[(length + step) % Platform::ALL.len()];
        options.standard = ["c23", "gnu17", "c89", "gnu++17"][length % 4].parse().unwrap();
        // No program is asked for a C library.
        options.no_system_folders = true;
        Header::parse("h.h".as_ref(), &options, loader).ok()
    };
    let headers: Vec<Header> = [0, 11].into_iter().filter_map(read).collect();
    for header in &headers {
        header.json();
        header.ctypes().unwrap();
    }
    if !headers.is_empty() {
        Header::portable_rust(&headers).unwrap();
    }
}

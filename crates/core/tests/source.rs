//! Sources, positions, loaders and rendered diagnostics.

use std::path::Path;

use lockstep_core::{Diagnostic, EntryKind, FsLoader, Loader, MAX_FILE_BYTES, MemoryLoader, Position, Source, Span};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn columns_count_characters_and_bytes() {
    let source = Source::new("a.py", "\u{feff}x = 1\r\né = y\r\n");
    let offset = source.text().find('y').unwrap() as u32;
    assert_eq!(source.position(offset), Position { line: 2, column: 5, byte_column: 6 });
    assert_eq!(source.slice(source.line_span(2)), "é = y");
    assert_eq!(source.slice(source.line_span(9)), "");
}

#[test]
fn a_diagnostic_looks_like_rustcs() {
    let source = Source::new("ops.py", "a = 1\nb = flaot\n");
    let error = Diagnostic::error("unknown-name", "`flaot` is not defined").at(source.at(Span::new(10, 15)));
    let expected = "\
error[unknown-name]: `flaot` is not defined
 --> ops.py:2:5
  |
2 | b = flaot
  |     ^^^^^
  |
  = help: did you mean `float`?";
    assert_eq!(error.suggest("flaot", ["int", "float"]).to_string(), expected);
}

#[test]
fn text_that_is_not_utf8_is_refused_at_its_line() {
    let error = Source::from_bytes("a.h", b"int a;\r\n// caf\xe9\n".to_vec()).unwrap_err();
    assert_eq!(error.location().unwrap().to_string(), "a.h:2:7");
    assert_eq!(error.message(), "byte 0xE9 is not UTF-8");
}

#[test]
fn sha256_matches_the_standards_example() {
    assert_eq!(lockstep_core::sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

#[test]
fn the_disk_loader_records_reads_listings_and_misses() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.py"), "x").unwrap();
    let loader = FsLoader::new(folder.path());
    assert_eq!(loader.list(Path::new("")).unwrap()[0].path, Path::new("a.py"));
    assert_eq!(loader.read(Path::new("a.py")).unwrap().text(), "x");
    assert_eq!(loader.try_read(Path::new("b.py")).unwrap(), None);
    let accesses = loader.accesses();
    assert_eq!(
        [accesses.read, accesses.listed, accesses.missed],
        ["a.py", "", "b.py"].map(|path| [path.into()].into())
    );
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(FsLoader::default().read(file.path()).unwrap_err().message().ends_with("the limit of 32 MiB"));
}

#[test]
fn the_memory_loader_has_folders() {
    let loader = MemoryLoader::new().with("p/a.py", "").with("p/q/b.py", "").with("p/q/c.py", "").with("p2/d.py", "");
    let entries: Vec<_> =
        loader.list(Path::new("p")).unwrap().into_iter().map(|entry| (entry.path, entry.kind)).collect();
    assert_eq!(entries, [("p/a.py".into(), EntryKind::File), ("p/q".into(), EntryKind::Folder)]);
    assert_eq!(loader.kind(Path::new("./p/q/../a.py")), Some(EntryKind::File));
    assert_eq!(loader.kind(Path::new("p/a")), None);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_span_renders_with_its_line(text in "[a é\t\n\r界\u{0}\u{301}]{0,300}", start in 0..400usize, end in 0..400usize) {
        let location = Source::new("f", text).at(Span::new(start, end));
        let place = format!("f:{}:", location.line());
        let rendered = Diagnostic::error("code", "message").at(location).to_string();
        prop_assert!(rendered.contains(&place), "{rendered}");
    }
}

//! Any two versions can be compared, any text can be read as a lock, and a version has no change from its own lock.
#![no_main]

use lockstep_guard::{Baseline, Check, Guard, Mode, Source};
use lockstep_abi::HeaderGuard;
use lockstep_abi::{MemoryLoader, Options};
use lockstep_params::{Definitions, Dtypes, ParamsGuard};
use lockstep_schema::{Schema, SchemaGuard};

libfuzzer_sys::fuzz_target!(|text: &str| {
    exercise(&SchemaGuard::default(), |source| Schema::parse(&source).ok(), text);
    exercise(&ParamsGuard::default(), |source| Definitions::evaluate(&[source], Dtypes::default()).ok(), text);
    let guard = HeaderGuard::default();
    let read = |source: Source| {
        guard.read("h.h".as_ref(), &Options::default(), &MemoryLoader::new().with("h.h", source.text())).ok()
    };
    exercise(&guard, read, text);
});

/// The old version is `text` without its last line, or without the line in the middle.
fn exercise<G: Guard>(guard: &G, load: impl Fn(Source) -> Option<G::Model>, text: &str) {
    _ = Baseline::from_lock(guard, &Source::new("input.yaml", text));
    let Some(new) = load(Source::new("new", text)) else { return };
    let mut check = Check::new(guard, &new);
    if let Some(lock) = check.lock("new.yaml".as_ref(), None).unwrap().run(Mode::Update).lock_text {
        let own = Baseline::from_lock(guard, &Source::new("new.yaml", lock)).unwrap();
        let verdict = Check::new(guard, &new).against(own).run(Mode::Verify).verdict;
        assert!(verdict.passed(), "{verdict:?}");
    }
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    for left_out in [lines.len() / 2, lines.len().saturating_sub(1)] {
        let kept = lines.iter().enumerate().filter(|(index, _)| *index != left_out).map(|(_, line)| *line);
        if let Some(old) = load(Source::new("old", kept.collect::<String>())) {
            check.against(Baseline::new("old", guard.source_snapshot(old)));
        }
    }
    check.run(Mode::Verify);
}

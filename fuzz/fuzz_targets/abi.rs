//! Any two headers can be compared, alike from source and from a lock. Any lock that is read can be compared with.
#![no_main]

use lockstep_guard::{Baseline, Check, Guard, Mode, Source};
use lockstep_abi::{Api, Conventions, HeaderGuard, Snapshot};
use lockstep_abi::{MemoryLoader, Options, Platform};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut conventions = Conventions::default();
    (conventions.grows, conventions.private) = (vec!["options".into()], vec!["state".into()]);
    conventions.version_macros = vec!["JOB_MAJOR".into()];
    let guard = HeaderGuard::new(&conventions).unwrap();
    let read = |text: &str| {
        let on = |platform| {
            let mut options = Options::default();
            options.platform = platform;
            guard.read("h.h".as_ref(), &options, &MemoryLoader::new().with("h.h", text)).ok()
        };
        Some(on(Platform::X86_64Linux)?.and(on(Platform::I686WindowsMsvc)?))
    };

    if let Ok(lock) = guard.read_lock(&Source::new("h.yaml", text)) {
        guard.checksum(&lock);
        findings(&guard, lock, &read(include_str!("../../tests/cases/abi-locks/format-1.h")).unwrap());
    }
    // The text is a list of diffs, as the tests' cases are.
    for diff in text.split("=== ") {
        let without = |mark: char| -> String {
            let lines = diff.split_inclusive('\n').skip(1).filter(|line| !line.starts_with(mark));
            lines.map(|line| line.strip_prefix(['+', '-']).unwrap_or(line)).collect()
        };
        let (Some(old), Some(new)) = (read(&without('+')), read(&without('-'))) else { continue };
        let snapshot = guard.snapshot(&old);
        let lock = guard.read_lock(&Source::new("h.yaml", guard.lock_body(&snapshot).unwrap())).unwrap();
        assert_eq!(guard.checksum(&lock), guard.checksum(&snapshot));
        assert_eq!(findings(&guard, lock.clone(), &old), [""; 0]);
        assert_eq!(findings(&guard, lock, &new), findings(&guard, snapshot, &new));
    }
});

fn findings(guard: &HeaderGuard, old: Snapshot, new: &Api) -> Vec<String> {
    let verdict = Check::new(guard, new).against(Baseline::new("old", old)).run(Mode::Verify).verdict;
    // Their order follows their places, and a lock does not say where a removed declaration stood.
    let mut messages: Vec<_> = verdict.findings.iter().map(|finding| finding.diagnostic.message().to_owned()).collect();
    messages.sort();
    messages
}

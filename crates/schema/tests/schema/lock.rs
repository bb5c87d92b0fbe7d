//! The lock in format 2.

use lockstep_core::{Source, Verdict};
use lockstep_guard::Mode;
use lockstep_model::{Compatibility, Data, Encoding, Scope};
use lockstep_schema::{LoadOptions, MemoryLoader, Schema};

use crate::{check, lock_baseline, lock_of, read, rules};

const MODELS: &str = "
from pydantic import BaseModel, Field
class A(BaseModel):
    x: int = Field(1, alias='X')
    y: str | int
class B(BaseModel):
    z: float
";

#[test]
fn a_small_edit_changes_one_line_and_the_checksum() {
    let (old, new) = (lock_of(&read(MODELS)), lock_of(&read(&MODELS.replace("Field(1", "Field(2"))));
    assert_eq!(old.text().lines().nth(2), Some("format: 2"));
    let changed = old.text().lines().zip(new.text().lines()).filter(|(before, after)| before != after);
    assert_eq!(changed.count(), 2);
}

#[test]
fn a_damaged_lock_or_a_later_format_is_an_error_at_its_line() {
    let lock = lock_of(&read(MODELS));
    for (from, to, line) in
        [("format: 2", "format: 3", 3), ("{type: float", "{tpye: float", 15), ("  B:", "<<<<<<< HEAD\n  B:", 11)]
    {
        assert!(lock.text().contains(from));
        let error = lock_baseline(&Source::new("schema.yaml", lock.text().replace(from, to))).unwrap_err();
        assert!(error.line().is_some_and(|found| found >= line), "{to}: {error}");
    }
}

fn with_scopes(locked: Scope, asked: Scope) -> Verdict {
    let load = |scope| {
        let mut options = LoadOptions::default();
        options.scope = scope;
        Schema::load(&MemoryLoader::new().with("s.py", MODELS), "s.py".as_ref(), &options).unwrap()
    };
    let (lock, schema) = (lock_of(&load(locked)), load(asked));
    check(&schema).lock(lock.path(), Some(&lock)).unwrap().run(Mode::Update).verdict
}

#[test]
fn an_update_may_guard_more_than_the_lock_and_never_less() {
    let all = Scope::default;
    for (wide, narrow) in [
        (all(), Scope { only: vec!["A".into()], ..all() }),
        (all(), Scope { exclude: vec!["B".into()], ..all() }),
        (all(), Scope { data: Data::Written, ..all() }),
        (Scope { compatibility: Compatibility::Full, ..all() }, all()),
        (Scope { encodings: vec![Encoding::Json, Encoding::Pickle], ..all() }, all()),
    ] {
        let narrowed = with_scopes(wide.clone(), narrow.clone());
        assert!(!narrowed.passed() && rules(&narrowed).contains(&"scope-narrowed"), "{narrow:?}");
        assert!(with_scopes(narrow, wide.clone()).passed(), "{wide:?}");
    }
}

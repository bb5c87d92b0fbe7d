//! Input that would run for ever, or overflow the stack, if nothing stopped it.

use lockstep_schema::Target;

use crate::{against_lock, errors, read, render, try_read};

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|index| line(index, index - 1) + "\n").collect()
}

#[track_caller]
fn is_refused(text: &str, code: &str) {
    assert_eq!(errors(try_read(text))[0].0, code);
}

#[test]
fn aliases_and_constants_that_double_are_refused() {
    let aliases = lines(40, |this, last| format!("T{this} = tuple[T{last}, T{last}]"));
    is_refused(&format!("T0 = int\n{aliases}@dataclass\nclass A:\n    x: T40"), "schema-too-large");
    let strings = lines(40, |this, last| format!("C{this} = C{last} + C{last}"));
    is_refused(&format!("C0 = 'x'\n{strings}@dataclass\nclass A:\n    x: str = C40"), "schema-too-large");
}

#[test]
fn what_refers_to_itself_is_refused() {
    is_refused("@dataclass\nclass A:\n    a: 'A' = field(default_factory=lambda: A())", "too-deep");
    is_refused("X = Union['X', int]\n@dataclass\nclass A:\n    x: X", "unsupported-type");
    assert!(try_read("@dataclass\nclass A(B): ...\n@dataclass\nclass B(A): ...").is_err());
}

#[test]
fn deep_nesting_is_refused() {
    let aliases = lines(150, |this, last| format!("T{this} = list[T{last}]"));
    is_refused(&format!("T0 = int\n{aliases}@dataclass\nclass A:\n    x: T150"), "too-deep");
    let classes = lines(300, |this, last| format!("@dataclass\nclass C{this}(C{last}): ..."));
    assert!(try_read(&format!("@dataclass\nclass C0: ...\n{classes}")).is_err());
}

#[test]
fn a_long_chain_of_references_is_not_nesting() {
    let classes = lines(2000, |this, last| format!("@dataclass\nclass C{last}:\n    next: 'C{this}'"));
    let schema = read(&format!("{classes}@dataclass\nclass C2000:\n    first: Optional[C0]"));
    assert!(against_lock(&schema, &schema).findings.is_empty());
    assert_eq!(render(&schema, Target::Cpp).unwrap().matches(" next;\n").count(), 2000);
}

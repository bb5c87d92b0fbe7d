//! Seeded properties over random schemas.

use lockstep_core::{Bump, Source};
use lockstep_schema::{Schema, Target};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{against_lock, against_source, check, lock_baseline, lock_of, read, render, rules, try_read};

const CLASSES: usize = 3;

/// Two spellings of one type.
fn spellings() -> impl Strategy<Value = [String; 2]> {
    let simple = select(&["int", "str", "float", "bytes", "bool", "E"][..]).prop_map(|name| [name.into(), name.into()]);
    let class = (0..CLASSES).prop_map(|index| [format!("'C{index}'"), format!("C{index}")]);
    let literal = Just(["Literal[1, 'a']".to_owned(), "Literal['a'] | Literal[1]".to_owned()]);
    prop_oneof![3 => simple, 1 => class, 1 => literal].prop_recursive(3, 8, 2, |inner| {
        (inner.clone(), inner, 0..5).prop_map(|([a, x], [b, y], form)| match form {
            0 => [format!("List[{a}]"), format!("list[{x}]")],
            1 => [format!("Dict[str, {a}]"), format!("dict[str, {x}]")],
            2 => [format!("Tuple[{a}, {b}]"), format!("tuple[{x}, {y}]")],
            3 => [format!("Set[Optional[{a}]]"), format!("set[None | {x}]")],
            _ => [format!("Union[{a}, {b}]"), format!("{y} | {x}")],
        })
    })
}

#[derive(Clone, Debug)]
struct Field {
    ty: [String; 2],
    default: Option<&'static str>,
}

fn classes() -> impl Strategy<Value = Vec<Vec<Field>>> {
    let defaults = select(&["None", "1e-5", "'yes'", "'a: b'", "(1, 'é')", "E.A", "b'\\''", "-0.0"][..]);
    let field = (spellings(), proptest::option::of(defaults)).prop_map(|(ty, default)| Field { ty, default });
    vec(vec(field, 1..5), CLASSES)
}

/// With `moved`, the other spelling, in reverse order, with that many fields of each class in a base class.
fn write(classes: &[Vec<Field>], moved: Option<&Index>) -> String {
    let mut texts = vec!["class E(enum.IntEnum):\n    A = 1\n    B = 2\n".to_owned()];
    for (class, fields) in classes.iter().enumerate() {
        let line = |(index, Field { ty, default }): (usize, &Field)| match (moved, default) {
            (None, None) => format!("    f{index}: Annotated[{}, {}]\n", ty[0], index + 1),
            (None, Some(default)) => format!("    f{index}: Annotated[{}, {}] = {default}\n", ty[0], index + 1),
            (_, None) => format!("    f{index}: \"Annotated[{}, {index} + 1]\"\n", ty[1]),
            (_, Some(default)) => {
                format!("    f{index}: \"Annotated[{}, {index} + 1]\" = field(default={default})\n", ty[1])
            }
        };
        let mut lines: Vec<_> = fields.iter().enumerate().map(line).collect();
        texts.push(match moved {
            None => format!("@dataclass(kw_only=True)\nclass C{class}:\n{}", lines.concat()),
            Some(moved) => {
                lines.reverse();
                let (base, own) = lines.split_at(moved.index(lines.len() + 1));
                let define = |head, lines: &[String]| {
                    format!("@dataclass(kw_only=True)\nclass {head}:\n    ...\n{}", lines.concat())
                };
                define(format!("Base{class}"), base) + &define(format!("C{class}(Base{class})"), own)
            }
        });
    }
    if moved.is_some() {
        texts[1..].reverse();
    }
    format!("SCHEMA_VERSION = (1, 1)\n{}", texts.concat())
}

/// `text` with a few stretches replaced by other stretches of it.
fn damage(text: &str, edits: &[(Index, Index, usize)]) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for (to, from, length) in edits {
        let piece: Vec<char> = chars[from.index(chars.len())..].iter().take(*length).copied().collect();
        let to = to.index(chars.len());
        chars.splice(to..to + 1, piece);
    }
    chars.into_iter().collect()
}

fn edits() -> impl Strategy<Value = Vec<(Index, Index, usize)>> {
    vec((any::<Index>(), any::<Index>(), 0..12usize), 1..3)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn respelling_reordering_and_moving_fields_to_a_base_are_silent(classes in classes(), moved: Index) {
        let (old, new) = (read(&write(&classes, None)), read(&write(&classes, Some(&moved))));
        for verdict in [against_source(&old, &old), against_source(&old, &new), against_source(&new, &old), against_lock(&old, &new)] {
            prop_assert!(verdict.findings.is_empty() && verdict.passed(), "{verdict:?}");
        }
    }

    #[test]
    fn a_removed_field_is_found_however_the_rest_is_written(mut classes in classes(), moved: Index) {
        let old = read(&write(&classes, None));
        classes[0].pop();
        let new = read(&write(&classes, Some(&moved)));
        for verdict in [against_source(&old, &new), against_lock(&old, &new)] {
            prop_assert_eq!((rules(&verdict), verdict.bump()), (vec!["field-removed"], Bump::Major));
        }
    }

    #[test]
    fn any_text_survives_the_lock(text in "(?s)[ a-z0-9:#'\"\\\\.eE+_\t\n~é\u{85}\u{1F600}-]{0,12}|[a-z ']{70,200}") {
        let literal = lockstep_core::repr::repr_str(&text);
        let schema = read(&format!("class E(enum.Enum):\n    A = {literal}\n@dataclass\nclass S:\n    x: str = {literal}"));
        prop_assert_eq!(rules(&against_lock(&schema, &schema)), [""; 0]);
    }

    #[test]
    fn a_damaged_schema_is_read_or_refused_at_a_line(classes in classes(), edits in edits()) {
        let text = write(&classes, None);
        let generate = |schema: Schema| {
            _ = against_source(&read(&text), &schema);
            [Target::Json, Target::JsonSchema, Target::Rust, Target::Cpp, Target::Thrift].map(|target| render(&schema, target))
        };
        let errors = try_read(&damage(&text, &edits)).map_or_else(|errors| vec![errors], |schema| {
            generate(schema).into_iter().filter_map(Result::err).collect()
        });
        prop_assert!(errors.into_iter().flatten().all(|error| error.line().is_some()));
    }

    #[test]
    fn a_damaged_lock_never_hides_a_change(mut classes in classes(), edits in edits(), is_pytorchs: bool) {
        let form = if is_pytorchs { "TREESPEC_VERSION = 1\n" } else { "" };
        let lock = lock_of(&read(&(write(&classes, None) + form)));
        let damaged = Source::new("schema.yaml", damage(lock.text(), &edits));
        classes[0].pop();
        let schema = read(&(write(&classes, Some(&edits[0].0)) + form));
        if let Ok(lock) = lock_baseline(&damaged) {
            let verdict = check(&schema).against(lock).run(Default::default()).verdict;
            let found = rules(&verdict);
            prop_assert!(!verdict.passed() && (found.contains(&"field-removed") || found.contains(&"lock-edited")), "{verdict:?}");
        }
    }
}

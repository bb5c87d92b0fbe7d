use lockstep_core::Source;
use lockstep_python::{MAX_NESTING, Module};

use crate::{function, report};

fn refusal(text: &str) -> (usize, String) {
    let error = Module::parse(&Source::new("m.py", text)).expect_err(text);
    (error.line().unwrap(), error.to_string())
}

#[test]
fn newer_syntax_parses_and_its_names_are_seen() {
    for statement in [
        "try: pass\n  except KeyError, x: pass",
        "try: pass\n  except* x: pass",
        "f\"{d[\"k\"]:{f\"{x}\"}}\"",
        "f'{\n x # a comment\n}'",
        "f'{\"\\n\".join(x)}'",
        "t'{x!r}' t'more'",
        "type Alias[T = int, *Ts = *tuple[int], **P = [int]] = x",
        "class C[T: int = x]: pass",
        "with (x as a, x as b,): pass",
        "d[*x]",
    ] {
        let text = format!("def f(x):\n def g():\n  {statement}\n");
        assert_eq!(function(&text, "f.g").closure, ["x"], "{statement}");
    }
}

#[test]
fn a_mistake_is_refused_at_its_line_even_inside_a_body() {
    for mistake in ["x = = 1", "print 'x'", "f(a=1, 2)", "1 = x", "'open", "f'{x'", "x = (1,", "x = 09", "x = $", "  y"]
    {
        assert_eq!(refusal(&format!("def f():\n    pass\n    {mistake}\n")).0, 3, "{mistake}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = "class É:\n    def f(self, a='ü'):\n        return f'''{a}\n{self.b}'''\n";
    for saved in [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.trim_end().to_owned()] {
        assert_eq!(report(&saved), report(clean), "{saved:?}");
    }
    assert_eq!(function(&clean.replace("    ", "\t"), "É.f").members[0].name, "b");
}

/// Texts whose trees are about `depth` deep.
fn deep_texts(depth: usize) -> [String; 6] {
    [
        format!("x = 1{}\n", " + 1".repeat(depth)),
        format!("x = a{}\n", ".b()".repeat(depth / 2)),
        format!("def f(x={}1): ...\n", "-".repeat(depth)),
        format!("if a: pass\n{}", "elif a: pass\n".repeat(depth)),
        format!("def f():\n return {}1\n", "1 if a else ".repeat(depth)),
        format!("def f():\n x = y{}\n", "[0]".repeat(depth)),
    ]
}

#[test]
fn nesting_below_the_limit_fits_a_test_threads_stack() {
    for text in deep_texts(MAX_NESTING as usize - 50) {
        assert_eq!(report(&text).functions.len(), text.matches("def ").count());
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let blocks: String = (0..200).map(|depth| format!("{}if a:\n", " ".repeat(depth))).collect();
    for text in deep_texts(50_000).into_iter().chain(["(".repeat(50_000), "f'{".repeat(50_000), blocks]) {
        assert!(refusal(&text).1.contains("python-limit"), "{}", &text[..40]);
    }
}

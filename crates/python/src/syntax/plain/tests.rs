//! A reader's trees are rustpython's.

use super::{Reader, expression, statements};
use crate::syntax::{CheckedFile, Detail, lexer};

/// Each is read whole.
const PLAIN: [&str; 12] = [
    "(f('é' \"b\", 1, 2.5e3, k=True,)\n .g((y), '''a\nb''').h)()\n",
    "f((), (1,), [], [(a, b),], {}, {(1): -x, None: ...,})\n",
    "x = (a) | -(b) | c[d]\n",
    "x: a[(b)][c,][(d), e][(f, g)][()] = (1)\n",
    "µ: (int)\n",
    "import a.b as c, d\n",
    "from . import (a as b, c,)\n",
    "from ..a.b import c\n",
    "@a.b(1)\n@c\ndef f(a, b: (int) = (1), /, c=2, *d: e, f, g: h = 3, **i: j,) -> (k):\n    'doc'\n    if a:\n        pass\n",
    "def f(*, a): return 1; pass;\n",
    "@a\nclass A(B[T], k=1):\n    'doc'\n    x: int\n    class C:\n        def f(self): ...\n    if x:\n        y = 1\n",
    "class A():\n    x = 1; y = 2;\n",
];

/// Each starts as a plain statement does.
const OTHERS: [&str; 17] = [
    "if x:\n    f(1)\nelse:\n    f()\n",
    "if x: f(1)\nelse: f()\n",
    "try:\n    import a\nexcept A, B:\n    a = None\n",
    "f('\\n', 0x1, 1_0, *a)\n",
    "f(x for x in y)\n",
    "f('a' f'{x}')\n",
    "f(1); g(2)\n",
    "x = y = -1 ** 2\n",
    "x: a[1:2] = 1, 2\n",
    "x = {1, 2}\n",
    "from a import *\n",
    "from ... import a\n",
    "@a + b\n@c\ndef f(): pass\n",
    "@a\nasync def f(): pass\n",
    "def f[T = int](*a: *T): pass\n",
    "class A: x = 1\n",
    "match x:\n    case 1:\n        y = 1\n",
];

#[test]
fn statements_in_any_order_have_rustpythons_trees() {
    for (first, second) in PLAIN.iter().chain(&OTHERS).flat_map(|a| PLAIN.iter().chain(&OTHERS).map(move |b| (a, b))) {
        let both = [*first, second].concat();
        let in_class = both.lines().fold("class Outer:".to_owned(), |text, line| text + "\n  " + line);
        for (text, detail) in
            [(&both, Detail::Values), (&both, Detail::Declarations), (&in_class, Detail::Declarations)]
        {
            let file = CheckedFile::new(text, detail).unwrap();
            let all = 0..file.tokens.len();
            assert_eq!(statements(&file, all.clone()).unwrap(), file.parse(all).unwrap(), "{text}");
        }
    }
}

#[test]
fn plain_statements_need_no_parser() {
    let is_read = |text| {
        let file = CheckedFile::new(text, Detail::Declarations).unwrap();
        Reader { text, tokens: &file.tokens, at: 0 }.statement(&file).is_some()
    };
    PLAIN.into_iter().for_each(|text| assert!(is_read(text), "{text}"));
    OTHERS.into_iter().for_each(|text| assert!(!is_read(text), "{text}"));
}

#[test]
fn an_expression_is_read_whole_or_not_at_all() {
    let is_read = |text: &str| expression(text, &lexer::lex_expression(text, 0..text.len()).unwrap()).is_some();
    assert_eq!(["a.b[c] | None", "a, b", "a + b"].map(is_read), [true, false, false]);
}

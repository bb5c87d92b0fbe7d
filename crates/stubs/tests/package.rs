//! Source in, stub out.

use lockstep_core::{MemoryLoader, Source};
use lockstep_python::Module;
use lockstep_stubs::package::{Options, Package};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn stub(source: &str) -> String {
    let loader = MemoryLoader::new().with("m.py", source);
    let text = Package::load(&loader, &Options::new(["m.py"])).unwrap().stubs[0].to_string();
    Module::parse(&Source::new("m.pyi", &text)).unwrap_or_else(|error| panic!("{error}\n{text}"));
    text
}

/// Each case is a source, and lines that its stub must have one after another.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        let found = stub(source);
        assert!(found.contains(&format!("\n{expected}\n")), "{source}\ngave\n{found}\nand not\n{expected}");
    }
}

#[test]
fn what_is_certain_is_inferred() {
    check(&[
        ("a = -1\nb = 2 / 1\nc = f'{a}'\nd = '%s' % a\ne = not a", "a: int\nb: float\nc: str\nd: str\ne: bool"),
        ("a = [1, 'x']\nb = {'k': (1, 2)}", "a: list[int | str]\nb: dict[str, tuple[int, ...]]"),
        ("def f() -> 'list[int]': ...\nx = f()", "x: list[int]"),
        ("import re, logging\nx = re.compile(b'')\ny = logging.getLogger()", "x: re.Pattern[bytes]\ny: logging.Logger"),
        ("def f(a):\n    if a: return 1", "def f(a) -> int | None: ..."),
        ("def f():\n    yield 1\n    return ''", "def f() -> Generator[int, None, str]: ..."),
        ("class A:\n    def __init__(s, p: str):\n        p = len(p)\n        s.p = p", "    p: int"),
        ("class A:\n    def __init__(s, p: int | None):\n        s.p = 1 if p is None else p", "    p: int"),
        ("x = 0\ndef f():\n    global x\n    x = ''", "x: int | str"),
        ("from typing import Final\nA: Final = 1\nB: Final = [1]", "A: Final = 1\nB: Final[list[int]]"),
    ]);
}

#[test]
fn nothing_else_is() {
    check(&[
        ("import np\nx = np.zeros(1) == 1\ny = np.Thing()", "x: Incomplete\ny: Incomplete"),
        ("x = None", "x: Incomplete | None"),
        ("def f(a=None, b=1):\n    return isinstance(b, str) or a", "def f(a=None, b=1): ..."),
        ("def f(): raise NotImplementedError", "def f(): ..."),
        ("from typing import TypeVar\nT = TypeVar('T')\ndef f(a: T) -> T: ...\nx = f(1)", "x: Incomplete"),
        ("async def f() -> int: ...\nx = f()", "x: Incomplete"),
        ("import wrap\n@wrap.it\ndef f() -> int: ...\nx = f()", "x: Incomplete"),
        ("class A:\n    def __init__(s): s.x = 1\n    def f(s, y): s.x = y", "    x: Incomplete"),
        ("class A:\n    x = 1\nclass B(A):\n    x = ''", "class A:\n    x: Incomplete"),
        ("class A:\n    def f(s): s.x = (s.x, 0)", "    x: tuple[Incomplete, int]"),
        ("a = b\nb = a\nc, d = 1, 2", "c: Incomplete\nd: Incomplete"),
        ("def f(a: Missing, b: 'not a type') -> 3: ...", "def f(a: Incomplete, b: Incomplete) -> Incomplete: ..."),
    ]);
}

#[test]
fn one_binding_of_each_name_is_declared() {
    check(&[
        (
            "try:\n    from a import f\nexcept ImportError:\n    def f(): ...\ndef g(x: f): ...",
            "from a import f as f  # type: ignore[import]",
        ),
        ("class A: ...\nif broken():\n    A = None", "class A: ..."),
        ("def f(a): ...\nf = wrap(f)", "def f(a): ..."),
        (
            "import sys\nif sys.version_info[0] == 2:\n    x = 1",
            "if sys.version_info >= (2,) and sys.version_info < (3,):\n    x: int",
        ),
        ("import sys\nif sys.platform == 'a':\n    _x = 1\nelse:\n    y = 1", "if sys.platform != \"a\":\n    y: int"),
        ("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    class A: ...", "@type_check_only\nclass A: ..."),
    ]);
    assert!(!stub("x = 1\ndel x\nif __name__ == '__main__':\n    y = 2").contains(": int"));
}

#[test]
fn declarations_keep_their_meaning() {
    let overloads = "from typing import overload\n@overload\ndef f(a: int) -> int: ...\n@overload\ndef f(a: str) -> str: ...\ndef f(a): ...\nx = 1";
    check(&[
        (overloads, "@overload\ndef f(a: int) -> int: ...\n@overload\ndef f(a: str) -> str: ...\n\nx: int"),
        (
            "def f(\n  a: int,  # type: ignore[a]\n) -> int: ...  # type: ignore[b]",
            "def f(a: int) -> int: ...  # type: ignore[a, b]",
        ),
        (
            "class A:\n    @property\n    def x(s) -> int: ...\n    @x.setter\n    def x(s, v): pass",
            "    @x.setter\n    def x(s, v) -> None: ...",
        ),
        (
            "from typing import ClassVar\nclass A:\n    x: ClassVar[int]\nclass B(A):\n    x = 1",
            "class B(A):\n    x: ClassVar[int]",
        ),
        (
            "class A:\n    def f(s): ...\nclass B(A):\n    def f(s, a): ...",
            "    def f(s, a): ...  # type: ignore[override]",
        ),
        ("from typing import TypeVar as _TypeVar\nT = _TypeVar('T')", "T = _TypeVar(\"T\")"),
        (
            "from jit import _overload\n@_overload\ndef f(a): ...\n@_overload\ndef f(): ...",
            "@overload\ndef f(a): ...\n@overload",
        ),
        ("v = make()\ndef f(a: v.Inner): ...", "def f(a: Incomplete): ..."),
        ("from a import Path\nclass Path(Path): ...", "class Path(_Path): ..."),
        (
            "import six\nclass M(type): ...\nclass A(six.with_metaclass(M, dict)): ...",
            "class A(dict, metaclass=M): ...",
        ),
        ("class A:\n    __slots__ = ('x', '_y')", "class A:\n    __slots__ = (\"x\", \"_y\")\n    x: Incomplete"),
        (
            "__all__ = ['made']\n__all__ += ['f']\ndef f(): ...",
            "__all__ = [\"made\", \"f\"]\n\ndef f(): ...\n\nmade: Incomplete",
        ),
        ("class A[T: int, *Ts]:\n    def __init__(s, x: T): s.x = x", "class A[T: int, *Ts]:\n    x: T"),
    ]);
}

#[test]
fn long_chains_and_wide_classes_end() {
    let chain: String =
        (1..5000).map(|n| format!("def f{n}(): return f{}() + f{}()\nx{n} = [x{}]\n", n - 1, n - 1, n - 1)).collect();
    assert!(stub(&format!("x0 = 1\ndef f0(): return 1\n{chain}")).contains("def f1() -> int: ..."));
    let branches: String = (0..2000).map(|n| format!("elif sys.platform == 'p{n}':\n    x = {n}\n")).collect();
    assert!(
        stub(&format!("import sys\nif sys.platform == '':\n    x = 0\n{branches}"))
            .contains("elif sys.platform == \"p9\":")
    );
}

fn statement() -> impl Strategy<Value = String> {
    let name = || prop::sample::select(vec!["a", "_b", "int", "sys", "Incomplete", "Self", "list", "T"]);
    let value = (name(), name(), 0..10_usize).prop_map(|(a, b, form)| {
        let forms = [
            "1",
            "None",
            "A",
            "A.B",
            "A()",
            "[A, B]",
            "A[B]",
            "A | None",
            "TypeVar('T', bound='A')",
            "namedtuple('A', 'B')",
        ];
        forms[form].replace('A', a).replace('B', b)
    });
    let simple = (name(), name(), value, 0..6_usize).prop_map(|(a, b, value, form)| match form {
        0 => format!("{a} = {value}"),
        1 => format!("{a}: {b} = {value}"),
        2 => format!("def {a}(self, x: {b} = None):\n    self.{b} = {value}\n    return {value}"),
        3 => format!("from other import {b} as {a}"),
        4 => format!("import {a}.{b}"),
        _ => format!("del {a}"),
    });
    simple.prop_recursive(3, 20, 4, move |inner| {
        (prop::collection::vec(inner, 1..4), name(), name(), 0..5_usize).prop_map(|(body, a, b, form)| {
            let body = format!(":\n    {}", body.join("\n").replace('\n', "\n    "));
            match form {
                0 => format!("class {a}({b}){body}"),
                1 => format!("@dataclass\nclass {a}{body}"),
                2 => format!("if sys.platform == 'win32'{body}\nelse{body}"),
                3 => format!("if TYPE_CHECKING{body}"),
                _ => format!("try{body}\nexcept ImportError:\n    {a} = None"),
            }
        })
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_stub_parses_and_defines_the_names_that_it_uses(statements in prop::collection::vec(statement(), 1..6)) {
        let imports = "import sys\nfrom typing import TypeVar, TYPE_CHECKING\nfrom collections import namedtuple\nfrom dataclasses import dataclass\n";
        let text = stub(&format!("{imports}{}", statements.join("\n")));
        let module = Module::parse(&Source::new("m.pyi", &text)).unwrap();
        for name in module.bindings().names() {
            for binding in module.bindings().all(name) {
                let lockstep_python::Binding::Function(function) = binding else { continue };
                for annotation in function.parameters.iter().filter_map(|it| it.annotation.as_ref()).chain(&function.returns) {
                    prop_assert!(annotation.dotted_name().is_none() || module.qualify(annotation).is_some(), "{text}");
                }
            }
        }
    }
}

use lockstep_python::NameScope::{self, Builtin, Closure, Local, Module, Unknown};
use lockstep_python::inspect::{FunctionReport, Options};

use crate::{function, function_in, try_report};

fn scopes(function: &FunctionReport) -> Vec<(&str, NameScope)> {
    function.names.iter().map(|name| (&*name.name, name.scope)).collect()
}

#[test]
fn each_name_has_its_scope() {
    let found = function("top = 1\ndef f(a):\n    def g(b):\n        return a, b, top, len, missing\n", "f.g");
    assert_eq!(scopes(&found), [("a", Closure), ("b", Local), ("top", Module), ("len", Builtin), ("missing", Unknown)]);
}

#[test]
fn global_and_nonlocal_are_honoured() {
    let text = "def f():\n    x = y = 0\n    def g():\n        global x\n        nonlocal y\n        x = y = 1\n";
    let found = function(text, "f.g");
    assert_eq!(scopes(&found), [("x", Module), ("y", Closure)]);
    assert_eq!(found.closure, ["y"]);
}

#[test]
fn closures_are_cpythons() {
    for (text, qualname, expected) in [
        ("def f(x):\n class C:\n  x = 1\n  def m(self): return x", "f.C.m", &["x"][..]),
        ("class C:\n x = 1\n def m(self): return x", "C.m", &[]),
        ("def f(x):\n def g():\n  def h(): return x", "f.g", &["x"]),
        ("def f(x):\n def g(): return [x for x in ()]", "f.g", &[]),
        ("def f(x):\n def g(): return [x for x in x]", "f.g", &["x"]),
        ("def f(x):\n def g(): return [(x := y) for y in ()], x", "f.g", &[]),
        ("def f(x):\n def g(y=x): return y", "f.g", &[]),
        ("def f(x, w):\n def g(): return f'{x!r:{w}}'", "f.g", &["w", "x"]),
        ("def f(x):\n def g(v):\n  match v:\n   case [*x]: return x", "f.g", &[]),
        ("def f(x):\n def g():\n  with open(file=x): pass", "f.g", &["x"]),
        ("class C:\n def m(self): return super().m()", "C.m", &["__class__"]),
        ("class C:\n def m(self, __p):\n  def g(): return __p", "C.m.g", &["_C__p"]),
        ("def f[T]():\n return T", "f", &["T"]),
    ] {
        assert_eq!(function(text, qualname).closure, expected, "{text}");
    }
}

const USER: &str = "import pkg as p\nfrom pkg import *\nimport numpy as np\n\
                    def f(x):\n    return p.add(x), sub(x), np.linalg.norm(x), print\n";
const FILES: [(&str, &str); 3] = [
    ("m.py", USER),
    ("pkg/__init__.py", "from .ops import add, sub\n"),
    ("pkg/ops.py", "def add(x): ...\ndef sub(x): ...\n"),
];

#[test]
fn imports_are_followed_to_the_definition() {
    let found = function_in(&FILES, "f");
    let targets: Vec<_> = found.names.iter().chain(&found.attributes).filter_map(|it| it.target.as_deref()).collect();
    assert_eq!(targets, ["pkg", "pkg.ops.sub", "numpy", "builtins.print", "pkg.ops.add", "numpy.linalg.norm"]);
}

#[test]
fn a_table_maps_symbols_by_any_of_their_names() {
    let mut options = Options::default();
    options.mapped = [("pkg.add".into(), "Add".into()), ("print".into(), "Print".into())].into();
    let found = try_report(&FILES, &options).unwrap().functions.remove(0);
    let all = found.names.iter().chain(&found.attributes);
    let mapped: Vec<_> = all.filter_map(|it| Some((&*it.name, it.mapped.as_deref()?))).collect();
    assert_eq!(mapped, [("print", "Print"), ("p.add", "Add")]);
}

#[test]
fn a_forbidden_symbol_is_an_error_at_its_use() {
    let mut options = Options::default();
    options.forbidden = vec!["numpy.linalg".into()];
    let error = try_report(&FILES, &options).unwrap_err().to_string();
    assert!(error.contains("m.py:5:30") && error.contains("`np.linalg.norm` is forbidden"), "{error}");
}

#[test]
fn an_import_cycle_ends() {
    let files = [
        ("a.py", "from b import x\nfrom b import *\ndef f(): return x, y\n"),
        ("b.py", "from a import x\nfrom a import *\n"),
    ];
    let found = function_in(&files, "f");
    assert_eq!(scopes(&found), [("x", Module), ("y", Unknown)]);
}

//! Source in, stub out.

use std::fs;

use expect_test::expect_file;
use lockstep_python::Module;
use lockstep_stubs::package::{Options, Package};
use lockstep_stubs::{MemoryLoader, Source};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A first line such as `# Options: docstring_types` turns options on.
fn load(source: &str) -> Package {
    let mut options = Options::new(["m.py"]);
    let named = source.lines().next().and_then(|line| line.strip_prefix("# Options: "));
    (options.docstring_types, options.default_types) =
        (named == Some("docstring_types"), named == Some("default_types"));
    Package::load(&MemoryLoader::new().with("m.py", source), &options).unwrap()
}

fn stub(source: &str) -> String {
    let text = load(source).stubs[0].to_string();
    Module::parse(&Source::new("m.pyi", &text)).unwrap_or_else(|error| panic!("{error}\n{text}"));
    text
}

#[test]
fn each_case_gives_its_stub() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let cases = folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "py");
    for case in cases {
        let found = stub(&fs::read_to_string(&case).unwrap());
        expect_file![case.with_extension("pyi")].assert_eq(found.split_once('\n').unwrap().1);
    }
}

#[test]
fn a_module_that_makes_names_lets_any_be_imported() {
    let making = [
        "globals().update(table)",
        "for name in names:\n    locals()[name] = 1",
        "def add(name):\n    globals()[name] = 1",
        "def add(name):\n    table = globals()\n    table[name] = 1",
        "import sys\nme = sys.modules[__name__]\nsetattr(me, name, 1)",
        "import sys\nsys.modules[__name__] = Proxy()",
        "build(descriptor, globals())",
        "exec(code)",
    ];
    let reading =
        ["x = globals()['y']", "eval(text, globals())", "# globals().update(a)", "def f(): locals()['a'] = 1"];
    for source in making.into_iter().chain(reading) {
        let (package, makes_names) = (load(source), making.contains(&source));
        assert_eq!(package.stubs[0].to_string().contains("def __getattr__"), makes_names, "{source}");
        assert_eq!(package.warnings.len(), usize::from(makes_names), "{source}");
    }
}

#[test]
fn a_name_is_followed_through_many_star_imports() {
    let stars: String = (0..20).map(|n| format!("from .m{n} import *\n")).collect();
    let mut loader = MemoryLoader::new()
        .with("p/__init__.py", format!("{stars}def both(): return shared(), own7()\n"))
        .with("p/base.py", "def shared(): return 1.5\n");
    for n in 0..20 {
        loader = loader.with(format!("p/m{n}.py"), format!("from .base import *\ndef own{n}(): return 'text'\n"));
    }
    let stub = Package::load(&loader, &Options::new(["p"])).unwrap().stubs[0].to_string();
    assert_eq!(stub.lines().last(), Some("def both() -> tuple[float, str]: ..."));
}

#[test]
fn long_chains_and_wide_classes_end() {
    let chain: String =
        (1..5000).map(|n| format!("def f{n}(): return f{}() + f{}()\nx{n} = [x{}]\n", n - 1, n - 1, n - 1)).collect();
    assert!(stub(&format!("x0 = 1\ndef f0(): return 1\n{chain}")).contains("def f1() -> int: ..."));
    let branches: String = (0..2000).map(|n| format!("elif sys.platform == 'p{n}':\n    X = {n}\n")).collect();
    assert!(
        stub(&format!("import sys\nif sys.platform == '':\n    X = 0\n{branches}"))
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

#[test]
fn so_does_a_package_that_an_extension_fills() {
    let filled = [
        "from . import _native",
        "import p._native",
        "from ._native import setup\nsetup()",
        "from . import _native as ext\next.setup(__name__)",
        "import sys, other\nother.setup(sys.modules[__name__])",
        "from ._unbuilt import *",
    ];
    let closed =
        ["from ._native import run", "from . import _native\ndef run(): return _native.run()", "from os import *"];
    for source in filled.into_iter().chain(closed) {
        let loader = MemoryLoader::new().with("p/__init__.py", source).with("p/_native.abi3.so", "");
        let package = Package::load(&loader, &Options::new(["p"])).unwrap();
        let stub = package.stubs.iter().find(|stub| stub.path.ends_with("__init__.pyi")).unwrap().to_string();
        assert_eq!(stub.contains("def __getattr__"), filled.contains(&source), "{source}");
    }
}

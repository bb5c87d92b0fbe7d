//! Inputs of shapes on which a careless algorithm takes quadratic time or memory.

use std::fs;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::Bench;

const IMPORTS: &str = "from dataclasses import dataclass\nfrom enum import *\n";

struct Shape {
    label: &'static str,
    command: &'static str,
    usual_count: usize,
    /// Each file's path and text, for a count.
    files: fn(usize) -> Vec<(String, String)>,
}

const SHAPES: [Shape; 8] = [
    Shape {
        label: "modules that star-import a package that star-imports them",
        command: "stubs p -o out",
        usual_count: 100,
        files: |count| package(count, "from .m@ import *\n", "from p import *", ""),
    },
    Shape {
        label: "modules that their package star-imports",
        command: "stubs p -o out",
        usual_count: 100,
        files: |count| package(count, "from .m@ import *\n", "import p", "p."),
    },
    Shape {
        label: "modules in a ring of star imports",
        command: "stubs p -o out",
        usual_count: 100,
        files: |count| package(count, "", "from .m@ import *", ""),
    },
    Shape {
        label: "additions to __all__",
        command: "stubs s.py",
        usual_count: 1000,
        files: |count| script(["__all__ = []\n", &each(count, "def f@(): pass\n__all__ = __all__ + ['f@']\n")]),
    },
    Shape {
        label: "methods, each with a subclass that overrides it",
        command: "stubs s.py",
        usual_count: 1000,
        files: |count| {
            let subclasses = each(count, "class C@(B):\n    def m@(self): return 2\n");
            script(["class B:\n", &each(count, "    def m@(self): return 1\n"), &subclasses])
        },
    },
    Shape {
        label: "star imports in a schema",
        command: "schema s.py -t lock",
        usual_count: 100,
        files: |count| {
            let (imports, fields) = (each(count, "from m@ import *\n"), each(count, "    a@: C@\n"));
            let module = |n| (format!("m{n}.py"), format!("{IMPORTS}@dataclass\nclass C{n}:\n    a: int\n"));
            (0..count).map(module).chain(script([IMPORTS, &imports, "@dataclass\nclass T:\n", &fields])).collect()
        },
    },
    Shape {
        label: "enum members as defaults",
        command: "schema s.py -t rust",
        usual_count: 2000,
        files: |count| {
            let (members, fields) = (each(count, "    A@ = auto()\n"), each(count, "    a@: E = E.A@\n"));
            script([IMPORTS, "class E(IntEnum):\n", &members, "@dataclass\nclass T:\n", &fields])
        },
    },
    Shape {
        label: "uses of a C string of as many kilobytes",
        command: "header h.h -t rust",
        usual_count: 100,
        files: |count| {
            let (text, uses) = ("x".repeat(1000 * count), each(count, "#define M@ sizeof(S)\n"));
            vec![("h.h".to_owned(), format!("#define S \"{text}\"\n{uses}"))]
        },
    },
];

pub(super) fn run(bench: &Bench<'_>) {
    bench.group("shapes/scale", || {
        SHAPES.iter().try_for_each(|shape| {
            let (usual, tenfold) = (shape.written(shape.usual_count)?, shape.written(10 * shape.usual_count)?);
            let label = format!("{}, {} {}", shape.command, shape.usual_count, shape.label);
            bench.scale(&label, &|| Ok(shape.run_in(bench, &usual)), &|| Ok(shape.run_in(bench, &tenfold)))
        })
    });
}

impl Shape {
    fn written(&self, count: usize) -> Result<TempDir> {
        let folder = tempfile::tempdir()?;
        fs::create_dir(folder.path().join("p"))?;
        (self.files)(count).iter().try_for_each(|(path, text)| fs::write(folder.path().join(path), text))?;
        Ok(folder)
    }

    fn run_in(&self, bench: &Bench<'_>, folder: &TempDir) -> Command {
        let mut command = bench.lockstep();
        command.args(self.command.split(' ')).current_dir(folder);
        command
    }
}

/// `text` for each number, which takes the place of `@`.
fn each(count: usize, text: &str) -> String {
    (0..count).map(|number| text.replace('@', &number.to_string())).collect()
}

fn script<const N: usize>(parts: [&str; N]) -> Vec<(String, String)> {
    vec![("s.py".to_owned(), parts.concat())]
}

/// The package `p`, in which each module uses the next one's class. In `import`, `@` is that module's number.
fn package(count: usize, init_line: &str, import: &str, qualifier: &str) -> Vec<(String, String)> {
    let module = |own: usize| {
        let next = (own + 1) % count;
        let import = import.replace('@', &next.to_string());
        let text = format!("{import}\nclass C{own}: pass\ndef f{own}(a: {qualifier}C{next}) -> int: return len(a)\n");
        (format!("p/m{own}.py"), text)
    };
    (0..count).map(module).chain([("p/__init__.py".to_owned(), each(count, init_line))]).collect()
}

//! Benchmarks of `lockstep-headers`.

use std::fs;
use std::process::Command;

use anyhow::Result;

use super::Bench;
use crate::checks::headers::libraries;
use crate::tools;

pub(super) fn run(bench: &Bench<'_>) {
    bench.group("headers/libraries", || {
        let installed = tools::cached("bindgen-0.73", |folder| {
            tools::run(tools::cargo().args(["install", "bindgen-cli@0.73.2", "--root"]).arg(folder)).map(drop)
        })?;
        for library in libraries::ALL {
            let subject = library.subject()?;
            let on_header = |mut command: Command, flags: &[&str]| {
                command.args(flags).arg(&subject.path);
                Ok(command)
            };
            let bindgen = || on_header(Command::new(installed.join("bin/bindgen")), &["--formatter", "none"]);
            let clang = || on_header(tools::program("clang", "clang")?, &["-fsyntax-only"]);
            let ours = || Ok(subject.generating("rust", bench.lockstep()));
            bench.compare(library.name, &ours, &[("bindgen", &bindgen), ("clang -fsyntax-only", &clang)])?;
        }
        Ok(())
    });
    bench.group("headers/scale", || scale(bench));
}

fn scale(bench: &Bench<'_>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    for (name, count) in [("usual", 500), ("tenfold", 5000)] {
        fs::write(folder.path().join(format!("{name}.h")), (0..count).map(declarations).collect::<String>())?;
        fs::write(folder.path().join(format!("{name}.cwrap")), (0..count / 4).map(block).collect::<String>())?;
    }
    let on = |arguments: &[&str]| {
        let mut command = bench.lockstep();
        command.args(arguments).current_dir(&folder);
        Ok(command)
    };
    for target in ["json", "rust", "ctypes"] {
        let header = |name| on(&["header", name, "-t", target]);
        bench.scale(&format!("-t {target}, 500 records and functions"), &|| header("usual.h"), &|| {
            header("tenfold.h")
        })?;
    }
    bench.scale("cwrap, 125 declarations", &|| on(&["cwrap", "usual.cwrap"]), &|| on(&["cwrap", "tenfold.cwrap"]))
}

fn declarations(n: usize) -> String {
    format!(
        "#define LIMIT_{n} ({n}u << 2)\ntypedef enum {{ ON_{n}, OFF_{n} }} mode_{n};\n\
         /** A record. */\ntypedef struct {{ mode_{n} mode; unsigned flag : 1; double values[4]; }} record_{n};\n\
         int use_{n}(const record_{n} *record, void (*done)(int status));\n"
    )
}

fn block(n: usize) -> String {
    format!(
        "[[\n  name: op{n}\n  options:\n    - arguments: [T* self, real value]\n    - arguments: [T* self, T* other]\n]]\n"
    )
}

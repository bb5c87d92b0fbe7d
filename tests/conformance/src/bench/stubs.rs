//! Benchmarks of `lockstep-stubs`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Bench;
use crate::checks::stubs::packages::stubgen;
use crate::tools;

const TORCH: &str = "2.9.1";

pub(super) fn run(bench: &Bench<'_>) {
    let ours = |input: &Path, output: &Path| {
        let mut command = bench.lockstep();
        command.arg("stubs").arg(input).arg("-o").arg(emptied(output)?);
        Ok(command)
    };
    bench.group("stubs/torch", || {
        let (torch, folder) = (tools::torch(TORCH)?.join("torch"), tempfile::tempdir()?);
        let output = folder.path().join("out");
        let peer = || stubgen(&torch, &emptied(&output)?);
        bench.compare(&format!("torch {TORCH}"), &|| ours(&torch, &output), &[("stubgen --parse-only", &peer)])
    });
    bench.group("stubs/scale", || {
        let (folder, package) = (tempfile::tempdir()?, tools::torch(TORCH)?.join("torch/nn"));
        let path = |name: &str| folder.path().join(name);
        for copy in 0..10 {
            copy_distinct(&package, &path("tenfold").join(format!("nn{copy}")), copy)?;
        }
        bench.scale("torch.nn", &|| ours(&path("tenfold/nn0"), &path("out")), &|| ours(&path("tenfold"), &path("out")))
    });
    bench.group("stubs/stars", || {
        let folder = tempfile::tempdir()?;
        let (small, large) = (star_package(folder.path(), 400)?, star_package(folder.path(), 4000)?);
        let output = folder.path().join("out");
        bench.scale("400 star imports", &|| ours(&small, &output), &|| ours(&large, &output))
    });
    bench.group("stubs/registry", || {
        let folder = tempfile::tempdir()?;
        let class = |n| format!("@functional_datapipe('m{n}')\nclass C{n}(Pipe):\n    '''A stage.'''\n    def __init__(self, source, size: int = 1): ...\n");
        let on = |count: usize| {
            let file = folder.path().join(format!("pipes{count}.py"));
            fs::write(&file, "class Pipe: ...\n".to_owned() + &(0..count).map(class).collect::<String>())?;
            let mut command = bench.lockstep();
            command.arg("registry").arg(file).args(["--owner", "Pipe"]);
            Ok(command)
        };
        bench.scale("100 registered classes", &|| on(100), &|| on(1000))
    });
}

/// A package that gathers `count` modules with `import *`. Each takes a base from a common module, and uses the next.
fn star_package(folder: &Path, count: usize) -> Result<PathBuf> {
    let package = folder.join(format!("stars{count}/p"));
    fs::create_dir_all(&package)?;
    fs::write(package.join("base.py"), "class Base: pass\n")?;
    fs::write(package.join("__init__.py"), (0..count).map(|n| format!("from .m{n} import *\n")).collect::<String>())?;
    for n in 0..count {
        let text = format!("import p\nfrom .base import *\nclass C{n}(Base):\n    next: p.C{}\n", (n + 1) % count);
        fs::write(package.join(format!("m{n}.py")), text)?;
    }
    Ok(package)
}

fn emptied(folder: &Path) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(folder.to_owned())
}

/// Equal files are parsed once, so each copy gets a comment of its own.
fn copy_distinct(from: &Path, to: &Path, copy: usize) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let (source, target) = entry.map(|entry| (entry.path(), to.join(entry.file_name())))?;
        match source.is_dir() {
            true => copy_distinct(&source, &target, copy)?,
            false => fs::write(target, format!("{}\n# {copy}\n", fs::read_to_string(source)?))?,
        }
    }
    Ok(())
}

//! `examples/pytorch`, beside what PyTorch's releases ship and what their `schema_check.py` makes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::{Suite, codegen, with_recipe, write};
use crate::tools::{self, repository};

const RELEASE: &str = "2.13.0";
const MORE_RELEASES: [&str; 1] = ["2.16.0"];
/// All but the guard of the C ABI, which `pytorch_abi` checks.
const JOBS: [&str; 5] = ["export-schema", "thrift", "serialization-types", "enum-converters", "datapipe-stub"];
const SERDE: &str = "torch/_export/serde";
const DATAPIPES: &str = "torch/utils/data/datapipes";
const TYPES: &str = "torch/csrc/utils/generated_serialization_types.h";
const CONVERTERS: &str = "torch/csrc/inductor/aoti_torch/generated_enum_converters.h";

pub(super) fn run(suite: &Suite<'_>) {
    for release in [RELEASE].iter().chain(MORE_RELEASES.iter().filter(|_| suite.full)) {
        suite.check(&format!("recipes/torch-{release}-files"), || Project::new(release)?.compare_files());
        // The comparison takes a minute to compile.
        let check_types = if suite.full { Project::compare_types } else { Project::compile_types };
        suite.check(&format!("recipes/torch-{release}-types"), || check_types(&Project::new(release)?));
        suite.check(&format!("recipes/torch-{release}-converters"), || Project::new(release)?.compare_converters());
    }
}

fn script(name: &str) -> PathBuf {
    repository().join("tests/conformance/scripts/recipes").join(name)
}

/// The parts of a checkout that the recipe reads, after it has run.
struct Project {
    wheel: PathBuf,
    folder: TempDir,
}

impl Project {
    fn new(release: &str) -> Result<Project> {
        let project = Project { wheel: tools::torch(release)?, folder: with_recipe("pytorch")? };
        for part in [SERDE, DATAPIPES] {
            tools::copy(&project.wheel.join(part), &project.path(part))?;
            for init in Path::new(part).ancestors().map(|folder| folder.join("__init__.py")) {
                if project.wheel.join(&init).exists() {
                    tools::copy(&project.wheel.join(&init), &project.path(&init))?;
                }
            }
        }
        let stub = project.path(DATAPIPES).join("datapipe.pyi");
        write(&stub.with_extension("pyi.in"), &with_placeholders(&fs::read_to_string(&stub)?))?;
        tools::run(codegen(project.folder.path()).args(JOBS))?;
        Ok(project)
    }

    /// Puts the two headers that upstream's script makes below `theirs`.
    fn run_upstream(&self) -> Result<()> {
        tools::run(python()?.arg(script("torch_headers.py")).arg(&self.wheel).arg(self.path("theirs"))).map(drop)
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    fn compare_files(&self) -> Result<String> {
        let made = ["schema.yaml", "export_schema.thrift"].map(|name| Path::new(SERDE).join(name));
        made.iter().try_for_each(|path| fs::remove_file(self.path(path)))?;
        fs::remove_file(self.path("codegen.ledger"))?;
        tools::run(codegen(self.folder.path()).args(JOBS))?;
        for path in made {
            let (ours, shipped) = (fs::read_to_string(self.path(&path))?, fs::read_to_string(self.wheel.join(&path))?);
            ensure!(ours.lines().skip(1).eq(shipped.lines().skip(1)), "{} is not the shipped one", path.display());
        }
        let stub = Path::new(DATAPIPES).join("datapipe.pyi");
        let mut compare = python()?;
        compare.arg(repository().join("tests/conformance/scripts/stubs/compare_registry.py"));
        let methods = tools::run(compare.arg(self.wheel.join(&stub)).arg(self.path(&stub)))?;
        Ok(format!("the lock, the Thrift file and the stub's {} methods are the shipped ones", methods.trim()))
    }

    fn compile_types(&self) -> Result<String> {
        write(&self.path("user.cpp"), &format!("#include <{TYPES}>\n"))?;
        tools::run(self.compiler(self.folder.path())?.arg("-fsyntax-only").arg(self.path("user.cpp")))?;
        Ok("the header compiles; `--full` compares it with upstream's".to_owned())
    }

    fn compare_types(&self) -> Result<String> {
        self.run_upstream()?;
        let probe = tools::run(python()?.arg(script("write_probe.py")).arg(self.path("theirs").join(TYPES)))?;
        write(&self.path("probe.cpp"), &probe)?;
        let archives = tools::files(&repository().join("tests/cases/schema-types/torch"), "json")?;
        let printed_with = |headers: &str| {
            let program = self.path(headers).join("probe");
            let mut compiler = self.compiler(&self.path(headers))?;
            tools::run(compiler.arg("-I").arg(script("")).arg(self.path("probe.cpp")).arg("-o").arg(&program))?;
            tools::run(Command::new(program).args(&archives))
        };
        let (theirs, ours) = std::thread::scope(|scope| {
            let theirs = scope.spawn(|| printed_with("theirs"));
            let ours = printed_with("");
            (theirs.join().expect("the check does not panic"), ours)
        });
        let (theirs, ours) = (theirs?, ours?);
        // Both read `-Infinity`, but upstream writes it back as `Infinity`.
        ensure!(ours.contains("\"-Infinity\""), "an archive's -Infinity was not written back");
        let ours = ours.replace("\"-Infinity\"", "\"Infinity\"");
        for (theirs, ours) in theirs.lines().zip(ours.lines()) {
            ensure!(theirs == ours, "upstream's header prints\n{theirs:.2000}\nand ours\n{ours:.2000}");
        }
        ensure!(theirs == ours, "one header prints more than the other");
        let summary = ours.lines().next().context("the program printed nothing")?;
        Ok(format!("{summary} have the same types, and print the same, as do {} archives", archives.len()))
    }

    fn compare_converters(&self) -> Result<String> {
        self.run_upstream()?;
        let (program, mut compiler) = (self.path("converters"), self.compiler(self.folder.path())?);
        compiler.arg(format!("-DUPSTREAM=\"theirs/{CONVERTERS}\"")).arg(format!("-DOURS=\"{CONVERTERS}\""));
        tools::run(compiler.arg(script("converters.cpp")).arg("-o").arg(&program))?;
        let members: usize = tools::run(&mut Command::new(program))?.parse()?;
        ensure!(members > 0, "nothing was converted");
        Ok(format!("{members} members have the same value, and every other number the same error"))
    }

    /// The wheel has generated headers too, so `headers` comes before its own.
    fn compiler(&self, headers: &Path) -> Result<Command> {
        let mut compiler = tools::program("g++", "g++")?;
        compiler.args(["-std=c++20", "-Wall", "-Wextra", "-Werror", "-I"]).arg(headers);
        compiler.arg("-isystem").arg(self.wheel.join("torch/include"));
        Ok(compiler)
    }
}

fn python() -> Result<Command> {
    let mut python = Command::new(tools::virtualenv("3.12", &["PyYAML==6.0.5", "typing-extensions==4.15.0"])?);
    python.arg("-B");
    Ok(python)
}

/// A checkout's `datapipe.pyi.in`, as far as a wheel's filled stub shows it: each class is cut at its first generated method.
fn with_placeholders(stub: &str) -> String {
    let cut = |class: &str| match class.split_once("    # Functional form of") {
        Some((own, _)) => format!("{own}    ${{{}Methods}}\n", class.split(['(', ':']).next().unwrap_or_default()),
        None => class.to_owned(),
    };
    stub.split("\nclass ").map(cut).collect::<Vec<_>>().join("\nclass ")
}

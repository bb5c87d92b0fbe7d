//! Generated code, as compilers, type checkers and its users see it.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{Project, list, script, text};
use crate::tools;

/// Debian's pybind11 is older than Python 3.12.
fn python() -> Result<PathBuf> {
    tools::virtualenv("3.11", &["mypy==2.5.0"])
}

fn python_headers(project: &Project, python: &Path) -> Result<String> {
    let folder = project.run(python, &["-c", "import sysconfig; print(sysconfig.get_path('include'))"])?;
    Ok(format!("-isystem{}", folder.trim()))
}

pub(super) fn lint(project: &Project) -> Result<String> {
    project.generate_structs()?;
    for compiler in ["g++", "clang++"] {
        project.compile(compiler, &["-fsyntax-only", "-xc++", "params.h"])?;
    }
    project.compile("g++", &["-std=c++20", "-fno-exceptions", "-fsyntax-only", "-xc++", "params.h"])?;
    project.run(python()?, &["-m", "mypy", "--strict", "params.py"])?;
    project.run(python()?, &["-Werror", "params.py"])?;
    for edition in ["2021", "2024"] {
        let flags = ["--edition", edition, "--crate-type=lib", "--emit=metadata", "-Dwarnings", "-Funsafe_code"];
        project.run("clippy-driver", &[&flags[..], &["params.rs"]].concat())?;
    }
    // No doc may be taken for a test.
    project.run("rustdoc", &["--edition", "2024", "--test", "params.rs"])?;
    Ok("g++, clang++, mypy --strict, clippy and rustdoc have no complaint".into())
}

/// Uses the example as a program would, in each language.
pub(super) fn api(example: &Project) -> Result<String> {
    example.generate_structs()?;
    ["api.cpp", "api.py", "api.rs"].into_iter().try_for_each(|name| example.add(name))?;
    example.compile("clang++", &["api.cpp", "-o", "api-cpp"])?;
    example.run(example.path("api-cpp"), &[])?;
    example.run(python()?, &["api.py", "params"])?;
    example.run("rustc", &["--edition", "2024", "api.rs", "-o", "api-rust"])?;
    example.run(example.path("api-rust"), &[])?;
    Ok("names, aliases, constants, bits and equality work in C++, Python and Rust".into())
}

pub(super) fn pybind11(project: &Project) -> Result<String> {
    let python = python()?;
    let headers = python_headers(project, &python)?;
    project.generate_structs()?;
    project.generate("pybind11", "whole/bound.cpp", &["--namespace", "outer::inner"])?;
    project.compile("clang++", &[&headers, "-fsyntax-only", "whole/bound.cpp"])?;
    project.generate("pybind11", "bound.cpp", &["--header", "params.h"])?;
    project.compile("g++", &[&headers, "-shared", "-fPIC", "-fvisibility=hidden", "bound.cpp", "-o", "bound.so"])?;
    project.run(&python, &["-m", "mypy", "--strict", "bound.pyi"])?;
    project.run(&python, &["-m", "mypy.stubtest", "bound"])?;
    project.add("compare_bindings.py")?;
    let compared = project.run(&python, &["compare_bindings.py"])?;
    if project.inputs[0].ends_with("operators.py") {
        project.add("api.py")?;
        project.run(&python, &["api.py", "bound"])?;
    }
    Ok(format!("builds, imports and passes stubtest; {}", compared.trim()))
}

/// Compiles `-t c++` over a stand-in for MegEngine's headers. That target copies each default's text, so the
/// compiler's reading of the text is compared with ours.
pub(super) fn opdef(project: &Project, with_bindings: bool) -> Result<String> {
    project.generate("cpp-structs", "structs.h", &["--namespace", "megdnn::param"])?;
    project.generate("c++", "megbrain/imperative/opdef/all.h", &[])?;
    project.generate("py", "bindings.inl", &[])?;
    for empty in ["megbrain/opr/param_defs.h", "megdnn/dtype.h"] {
        fs::create_dir_all(project.path(empty).with_file_name(""))?;
        fs::write(project.path(empty), "")?;
    }
    let prelude = "#include <cfloat>\n#include <climits>\n#include <cmath>\n#include \"structs.h\"\n";
    fs::write(project.path("megdnn.h"), format!("{prelude}namespace megdnn {{ using param::DTypeEnum; }}\n"))?;
    let mut program = String::from("#include <cassert>\n#include \"megbrain/imperative/opdef/all.h\"\nint main() {\n");
    let model = project.model()?;
    let live: Vec<_> = list(&model["params"]).iter().filter(|param| param["is_legacy"] == false).collect();
    for name in live.iter().map(|param| text(&param["name"])) {
        let ours = format!("megdnn::param::{name}().serialize()");
        writeln!(program, "assert(mgb::imperative::opdef::{name}Def().param().serialize() == {ours});")?;
    }
    fs::write(project.path("main.cpp"), program + "}\n")?;
    // The script's structs use extensions, such as an anonymous struct.
    project.compile("g++", &["-w", "main.cpp", "-o", "main"])?;
    project.run(project.path("main"), &[])?;
    if with_bindings {
        let program = "#include <pybind11/pybind11.h>\n#include \"megbrain/imperative/opdef/all.h\"\n\
                       namespace py = pybind11;\nvoid bind(py::module_ m) {\n#include \"bindings.inl\"\n}\n";
        fs::write(project.path("bind.cpp"), program)?;
        project.compile("g++", &["-w", &python_headers(project, &python()?)?, "-fsyntax-only", "bind.cpp"])?;
    }
    Ok(format!("g++ gives the defaults of {} params the values that we give them", live.len()))
}

/// Params whose names are the words of generated code, and those that compilers and Python's classes have taken.
pub(super) fn clashing_names(example: &Project) -> Result<Project> {
    example.generate_structs()?;
    example.generate("pybind11", "bound.cpp", &["--header", "params.h"])?;
    fs::write(example.path("macros"), example.run("g++", &["-std=gnu++17", "-dM", "-E", "-xc++", "params.h"])?)?;
    example.add("clashing_names.py")?;
    let mut project = Project::new(Vec::new())?;
    fs::write(project.path("names.py"), example.run(python()?, &["clashing_names.py"])?)?;
    project.inputs.push(project.path("names.py"));
    Ok(project)
}

/// Runs one of our scripts that compares Lockstep with a peer on generated input.
pub(super) fn compare(name: &str, more_arguments: &[&Path]) -> Result<String> {
    let project = Project::new(Vec::new())?;
    let mut python = Command::new(tools::python("3.11")?);
    python.arg(script(name)).arg(tools::lockstep().get_program()).args(more_arguments);
    Ok(tools::run(python.current_dir(&project.folder))?.trim().to_owned())
}

//! Conformance of `lockstep-python` with CPython.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use lockstep_core::{FsLoader, Source};
use lockstep_python::inspect::{self, Extent, FunctionReport};
use lockstep_python::{Answer, Module, NameScope, Project, Symbol};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Suite;
use crate::tools;

const HOME_ASSISTANT: &str = "2026.12.2";

#[derive(clap::Args)]
pub(super) struct PythonOptions {
    /// A further folder of Python files to compare with CPython 3.13.
    #[arg(long, value_name = "DIR")]
    python_sources: Option<PathBuf>,
}

pub(super) fn run(suite: &Suite<'_>, options: &PythonOptions) {
    suite.check("python/standard-library", || functions("3.13", &library("3.13")?, Compared::Everything));
    suite.check("python/classes", || classes(&library("3.13")?));
    suite.check("python/syntax-errors", || mutants("3.13", &library("3.13")?.join("asyncio")));
    suite.check("python/nodes", || nodes(&library("3.13")?.join(if suite.full { "" } else { "asyncio" })));
    if suite.full {
        suite.check("python/syntax-errors-3.14", || mutants("3.14", &library("3.13")?));
        suite.check("python/standard-library-3.14", || functions("3.14", &library("3.14")?, Compared::Signatures));
        suite.check("python/home-assistant", || {
            let wheel = tools::wheel("homeassistant", HOME_ASSISTANT, &["--ignore-requires-python"])?;
            functions("3.14", &wheel, Compared::Signatures)
        });
    }
    if let Some(folder) = &options.python_sources {
        suite.check("python/sources", || functions("3.13", folder, Compared::Everything));
    }
}

fn library(version: &str) -> Result<PathBuf> {
    let ask = ["-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"];
    Ok(tools::run(Command::new(tools::python(version)?).args(ask))?.trim().into())
}

fn oracle<T: DeserializeOwned>(version: &str, question: &str, root: &Path) -> Result<Vec<T>> {
    let script = tools::repository().join("tests/conformance/scripts/python/oracle.py");
    let lines = tools::run(Command::new(tools::python(version)?).arg("-I").arg(script).arg(question).arg(root))?;
    let records: Vec<T> = lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    ensure!(!records.is_empty(), "CPython found nothing in {}", root.display());
    Ok(records)
}

fn ensure_none(differences: &[String]) -> Result<()> {
    let shown = &differences[..differences.len().min(30)];
    ensure!(differences.is_empty(), "{} differ from CPython:\n{}", differences.len(), shown.join("\n"));
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Compared {
    Everything,
    /// Python 3.14 evaluates annotations lazily, which changes closures.
    Signatures,
}

#[derive(Deserialize)]
struct File {
    path: PathBuf,
    functions: Vec<Function>,
}

#[derive(Deserialize)]
struct Function {
    extent: [usize; 4],
    params: Value,
    /// The qualified name, free variables and loaded globals of each code object that may be its own.
    codes: Vec<(String, Vec<String>, Vec<String>)>,
}

fn functions(version: &str, root: &Path, compared: Compared) -> Result<String> {
    let files: Vec<File> = oracle(version, "functions", root)?;
    let loader = FsLoader::default();
    let project = Project::new(&loader, [root.to_owned()]);
    let mut differences = Vec::new();
    for file in &files {
        let module = project.load(&file.path).map_err(Into::into);
        match module.and_then(|module| inspect::inspect(&project, &module, &inspect::Options::default())) {
            Ok((report, _)) if report.functions.len() == file.functions.len() => {
                differences.extend(report.functions.iter().zip(&file.functions).filter_map(|(ours, theirs)| {
                    let difference = difference(ours, theirs, compared)?;
                    Some(format!("{}:{}: {}: {difference}", file.path.display(), ours.extent.line, ours.qualname))
                }));
            }
            Ok(_) => differences.push(format!("{}: the number of functions", file.path.display())),
            Err(errors) => differences.push(errors.to_string()),
        }
    }
    ensure_none(&differences)?;
    let functions = || files.iter().flat_map(|file| &file.functions);
    let mut summary =
        format!("{} files parse; {} functions agree in place and parameters", files.len(), functions().count());
    if compared == Compared::Everything {
        let compiled = functions().filter(|function| !function.codes.is_empty()).count();
        summary += &format!(", and the {compiled} that CPython compiles in name, closure and globals");
    }
    Ok(summary)
}

fn as_in_ast(at: Extent) -> [usize; 4] {
    [at.line, at.byte_column - 1, at.end_line, at.end_byte_column - 1]
}

fn difference(ours: &FunctionReport, theirs: &Function, compared: Compared) -> Option<String> {
    let extent = as_in_ast(ours.extent);
    if extent != theirs.extent {
        return Some(format!("at {extent:?}, not {:?}", theirs.extent));
    }
    let params: Value = ours.params.iter().map(|param| json!([param.name, param.kind, param.default])).collect();
    if params != theirs.params {
        return Some(format!("{params}, not {}", theirs.params));
    }
    let is_global = |name: &String| {
        let mut names = ours.names.iter().filter(|ours| ours.name == *name);
        names.any(|ours| !matches!(ours.scope, NameScope::Local | NameScope::Closure))
    };
    let agrees = theirs.codes.iter().any(|(qualname, closure, globals)| {
        *qualname == ours.qualname && *closure == ours.closure && globals.iter().all(is_global)
    });
    (compared == Compared::Everything && !agrees && !theirs.codes.is_empty())
        .then(|| format!("the closure is {:?}, and CPython has {:?}", ours.closure, theirs.codes))
}

#[derive(Deserialize)]
struct Class {
    path: PathBuf,
    qualname: String,
    mro: Vec<String>,
    fields: Vec<String>,
}

fn classes(root: &Path) -> Result<String> {
    let loader = FsLoader::default();
    let project = Project::new(&loader, [root.to_owned()]);
    let (mut differences, mut compared, mut computed) = (Vec::new(), 0, 0);
    for theirs in oracle::<Class>("3.13", "classes", root)? {
        let Symbol::Class(class) = project.resolve_name(&project.load(&theirs.path)?, &theirs.qualname) else {
            computed += 1;
            continue;
        };
        let order = project.mro(&class)?;
        let is_replaced = class.class.decorators.iter().any(|it| it.head().last_name() == Some("_simple_enum"));
        let has_unread_base = project.derives_from(&class, "no.such.Class") == Answer::Unknown;
        if is_replaced || has_unread_base {
            computed += 1;
            continue;
        }
        let last_part = |name: String| name.rsplit('.').next().unwrap_or_default().to_owned();
        let order: Vec<_> = order.iter().map(|ancestor| last_part(ancestor.name())).collect();
        let fields: Vec<_> = project.dataclass_fields(&class).into_iter().flatten().map(|field| field.name).collect();
        compared += 1;
        if (&order, &fields) != (&theirs.mro, &theirs.fields) {
            differences.push(format!("{class:?}: {order:?} {fields:?}, not {:?} {:?}", theirs.mro, theirs.fields));
        }
    }
    ensure_none(&differences)?;
    ensure!(computed * 20 < compared, "{computed} classes could not be worked out, and only {compared} could");
    Ok(format!("{compared} classes agree in order and dataclass fields; {computed} more are computed as they run"))
}

#[derive(Deserialize)]
struct Nodes {
    path: PathBuf,
    nodes: HashSet<String>,
}

fn nodes(root: &Path) -> Result<String> {
    let loader = FsLoader::default();
    let project = Project::new(&loader, [root.to_owned()]);
    let mut options = inspect::Options::default();
    options.nodes = true;
    let (mut differences, mut compared) = (Vec::new(), 0);
    for theirs in oracle::<Nodes>("3.13", "nodes", root)? {
        let (report, _) = inspect::inspect(&project, &project.load(&theirs.path)?, &options)?;
        for node in report.functions.iter().flat_map(|function| function.nodes.iter().flatten()) {
            let [line, column, end_line, end_column] = as_in_ast(node.extent);
            let ours = format!("{} {line}:{column}-{end_line}:{end_column}", node.kind);
            differences.extend((!theirs.nodes.contains(&ours)).then(|| format!("{}: {ours}", theirs.path.display())));
            compared += 1;
        }
    }
    ensure_none(&differences)?;
    ensure!(compared > 0, "no function has a statement");
    Ok(format!("{compared} statements and expressions agree in kind and place"))
}

#[derive(Deserialize)]
struct Mutant {
    text: String,
    /// CPython's first line, last line and message.
    error: Option<(usize, usize, String)>,
}

fn mutants(version: &str, root: &Path) -> Result<String> {
    let mutants: Vec<Mutant> = oracle(version, "mutants", root)?;
    let (mut differences, mut elsewhere, mut refused) = (Vec::new(), Vec::new(), 0);
    for Mutant { text, error } in &mutants {
        match (Module::parse(&Source::new("mutant.py", text)), error) {
            (Ok(module), None) => differences.extend(module.scopes().err().map(|error| error.to_string())),
            (Ok(_), Some((.., message))) => differences.push(format!("accepted, despite `{message}`:\n{text}")),
            (Err(ours), None) => differences.push(ours.to_string()),
            (Err(ours), Some((line, _, message))) => {
                refused += 1;
                if ours.line() != Some(*line) {
                    elsewhere.push(format!("{text}CPython, on line {line}: {message}\n{ours}"));
                }
            }
        }
    }
    ensure_none(&differences)?;
    // Where one mistake has two readings, CPython may point at the other.
    if elsewhere.len() * 200 > refused {
        ensure_none(&elsewhere)?;
    }
    let (all, same) = (mutants.len(), refused - elsewhere.len());
    Ok(format!("{all} damaged function bodies get CPython's verdict; {same} of the {refused} refusals are on its line"))
}

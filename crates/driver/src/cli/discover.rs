//! Finds what a project would want to guard, for `init`.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use lockstep_core::{Entry, FsLoader, Loader, Source, files_below, has_extension, is_folder_or_has_extension, yaml};

use crate::changes::Mode;
use crate::manifest::Manifest;
use crate::paths::portable;
use crate::project::{Caller, run_alone};

/// Finds one kind of input among the project's files.
type Finder = fn(&[PathBuf]) -> Vec<Candidate>;

const FINDERS: &[Finder] = &[python_models, rust_crates, params, c_headers];
const EXTENSIONS: &[&str] = &["py", "rs", "h"];
/// Folders that hold nothing that a project stores or offers.
#[rustfmt::skip]
const SIDE_FOLDERS: &[&str] = &[
    "bench", "benches", "benchmarks", "build", "deps", "dist", "doc", "docs", "docs_src", "example", "examples",
    "external", "fuzz", "scripts", "site-packages", "test", "testing", "tests", "third-party", "third_party", "tools",
    "vendor",
];
/// Libraries whose models exist to be stored.
const STORING_LIBRARIES: &[&str] = &["dataclasses_json", "mashumaro", "msgspec", "pydantic"];
/// Libraries whose classes are often not stored. They are proposed only in a project that has no others.
const CLASS_LIBRARIES: &[&str] = &["attr", "attrs", "dataclasses"];
/// A package of this name is guarded whole, even if only one of its files has models yet.
const MODEL_PACKAGES: &[&str] = &["models", "schema", "schemas"];
/// Parts of the names of headers that callers do not include.
const PRIVATE_HEADERS: &[&str] = &["config", "internal", "priv"];

/// A job that `init` would write.
pub(super) struct Proposal {
    pub(super) name: String,
    pub(super) input: PathBuf,
    /// Its lines in the manifest.
    pub(super) text: String,
    /// Why it fails as it is.
    pub(super) fault: Option<String>,
}

struct Candidate {
    command: &'static str,
    input: PathBuf,
    /// Lines of YAML.
    keys: Vec<String>,
}

impl Candidate {
    fn new(command: &'static str, input: PathBuf) -> Self {
        Candidate { command, keys: vec![format!("input: {}", yaml::scalar(&portable(&input)))], input }
    }
}

/// The guards for what is below the working directory. Each has been tried.
pub(super) fn proposals(caller: Caller<'_>) -> Vec<Proposal> {
    let is_wanted = |entry: &Entry| {
        is_folder_or_has_extension(entry, EXTENSIONS) && !SIDE_FOLDERS.iter().any(|name| entry.path.ends_with(name))
    };
    let files = files_below(&FsLoader::default(), Path::new(""), is_wanted).unwrap_or_default();
    let (mut proposals, mut names, mut locks) = (Vec::new(), HashSet::new(), HashSet::new());
    for Candidate { command, input, mut keys } in FINDERS.iter().flat_map(|find| find(&files)) {
        let stem = input.file_stem().unwrap_or_default().to_string_lossy();
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let name =
            [stem.to_string()].into_iter().chain(numbered).find(|name| names.insert(name.clone())).unwrap_or_default();
        let lock = input.with_extension("yaml");
        let is_taken = FsLoader::default().read(&lock).is_ok_and(|it| !lockstep_guard::lock::is_sealed(it.text()));
        let has_lock = keys.iter().any(|key| key.starts_with("lock:"));
        if !has_lock && (is_taken || lock == Path::new(crate::manifest::FILE_NAME) || !locks.insert(lock)) {
            keys.push(format!("lock: {}", yaml::scalar(&portable(&input.with_file_name(format!("{name}.lock.yaml"))))));
        }
        let keys: String = keys.iter().map(|key| format!("      {key}\n")).collect();
        let text = format!("  {}:\n    {command}:\n{keys}", yaml::scalar(&name));
        proposals.push(Proposal { fault: fault_of(&text, caller), name, input, text });
    }
    proposals
}

fn fault_of(job: &str, caller: Caller<'_>) -> Option<String> {
    let manifest = match Manifest::parse(&Source::new("", format!("jobs:\n{job}"))) {
        Ok(manifest) => manifest,
        Err(errors) => return Some(errors.first()?.message().to_owned()),
    };
    match run_alone(manifest.jobs[0].job(), Some(Mode::DryRun), caller) {
        Ok(report) => report.diagnostics().find(|it| it.is_error()).map(|error| error.message().to_owned()),
        Err(error) => Some(error.to_string()),
    }
}

fn sources<'a>(files: &'a [PathBuf], extension: &'a str) -> impl Iterator<Item = Source> + 'a {
    files
        .iter()
        .filter(move |file| has_extension(file, &[extension]))
        .filter_map(|file| FsLoader::default().read(file).ok())
}

/// For each top package, the folder that holds all its models. A module outside any package is a job of its own.
fn python_models(files: &[PathBuf]) -> Vec<Candidate> {
    let (mut stored, mut plain) = (Vec::new(), Vec::new());
    for source in sources(files, "py").filter(|source| source.text().lines().any(|line| line.starts_with("class "))) {
        let is_versioned = source.text().lines().any(|line| line.starts_with("SCHEMA_VERSION"));
        if is_versioned || imports_any(&source, STORING_LIBRARIES) {
            stored.push(source.path().to_owned());
        } else if imports_any(&source, CLASS_LIBRARIES) {
            plain.push(source.path().to_owned());
        }
    }
    let is_package = |folder: &&Path| folder.file_name().is_some() && folder.join("__init__.py").is_file();
    let mut inputs = BTreeMap::<PathBuf, PathBuf>::new();
    for file in if stored.is_empty() { plain } else { stored } {
        let top = file.ancestors().skip(1).take_while(is_package).last().unwrap_or(&file).to_owned();
        let is_whole =
            |folder: &&Path| file.ends_with("__init__.py") || MODEL_PACKAGES.iter().any(|it| folder.ends_with(it));
        let own = file.parent().filter(is_package).filter(is_whole).unwrap_or(&file);
        let input = inputs.entry(top).or_insert_with(|| own.to_owned());
        while !own.starts_with(&*input) {
            input.pop();
        }
    }
    inputs.into_values().map(|input| Candidate::new("check-schema", input)).collect()
}

fn imports_any(source: &Source, packages: &[&str]) -> bool {
    let imports = source.text().lines().filter_map(|line| line.strip_prefix("from ").or(line.strip_prefix("import ")));
    imports.filter_map(|rest| rest.split([' ', '.', ',']).next()).any(|package| packages.contains(&package))
}

/// Each crate that derives `Deserialize`, and so reads something that was stored.
fn rust_crates(files: &[PathBuf]) -> Vec<Candidate> {
    let derives =
        |line: &str| line.contains("derive(") && line.contains("Deserialize") && line.trim_start().starts_with('#');
    let mut manifests = BTreeSet::new();
    for source in sources(files, "rs").filter(|source| source.text().lines().any(derives)) {
        manifests
            .extend(source.path().ancestors().skip(1).map(|folder| folder.join("Cargo.toml")).find(|it| it.is_file()));
    }
    let candidate = |manifest: PathBuf| {
        let folder = manifest.parent().filter(|folder| folder.file_name().is_some());
        let mut candidate = Candidate::new("check-schema", folder.map_or(manifest.clone(), Path::to_owned));
        // Beside its folder, a lock would stand among the workspace's members.
        candidate.keys.push(format!("lock: {}", yaml::scalar(&portable(&manifest.with_file_name("schema.lock.yaml")))));
        candidate
    };
    manifests.into_iter().map(candidate).collect()
}

fn params(files: &[PathBuf]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for source in sources(files, "py") {
        if source.text().lines().any(|line| line.trim_start_matches('(').starts_with("pdef(")) {
            let keys = vec![format!("inputs: [{}]", yaml::flow_scalar(&portable(source.path())))];
            candidates.push(Candidate { command: "check-params", input: source.path().to_owned(), keys });
        }
    }
    candidates
}

/// Each `include` folder or, if there is none, the headers at the top.
fn c_headers(files: &[PathBuf]) -> Vec<Candidate> {
    let headers = || files.iter().filter(|file| has_extension(file, &["h"]));
    let folders = headers().filter_map(|header| header.ancestors().filter(|folder| folder.ends_with("include")).last());
    let mut candidates =
        Vec::from_iter(BTreeSet::from_iter(folders).into_iter().map(|it| Candidate::new("check-header", it.into())));
    if candidates.is_empty() {
        let is_public = |file: &&PathBuf| !PRIVATE_HEADERS.iter().any(|part| portable(file).contains(part));
        let at_top = headers().filter(|file| file.components().count() == 1).filter(is_public);
        candidates.extend(at_top.map(|header| Candidate::new("check-header", header.clone())));
    }
    candidates
}

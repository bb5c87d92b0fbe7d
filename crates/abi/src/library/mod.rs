//! Reading a library on one platform: all its headers, and again with each of its feature macros.

mod branches;
mod cache;
mod conditions;
mod headers;
pub(crate) mod unread;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lockstep_c::{Checkpoints, Options, OwnFolder, Reader, SurveyError, TranslationUnit, limits};
use lockstep_core::{Diagnostic, Diagnostics, EntryKind, Loader, Result, on_large_stack};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::branches::Lines;
pub(crate) use self::branches::{BranchId, Purpose, Skipped};
use self::cache::Cached;
use self::headers::{Header, Obstacle, Plan};
use self::unread::Unread;
use crate::conventions::{Names, table, usual};
use crate::extract::{self, KnownCode};
use crate::interface::Interface;
use crate::memo::Memo;
use crate::variant::{Interfaces, Overlay, Variant};

/// How many variants of a library are read.
const MOST_VARIANTS: usize = 1000;

/// A library on one platform.
pub(crate) struct Reading {
    /// With the job's options alone.
    pub(crate) header: TranslationUnit,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) interfaces: Interfaces,
    /// The branches and, with the offset 0, the files that some variant took in.
    pub(crate) read: FxHashSet<BranchId>,
    pub(crate) unread: Vec<Unread>,
    /// Every header in the library's folders, by name.
    pub(crate) listed: BTreeMap<String, Listed>,
}

pub(crate) struct Listed {
    pub(crate) path: PathBuf,
    pub(crate) is_read: bool,
    /// Callers are taken to include it: it declares functions, or no other header includes it.
    pub(crate) is_public: bool,
}

struct Library<'a> {
    input: &'a Path,
    is_folder: bool,
    options: Options,
    loader: &'a dyn Loader,
    names: &'a Names,
    lines: Memo<BranchId, Lines>,
    code: KnownCode,
}

/// What is kept of one variant's reading.
struct Outcome {
    overlay: Overlay,
    skipped: Vec<(Skipped, String)>,
    read: Vec<BranchId>,
}

/// What all variants have taken in so far, and what they have left.
#[derive(Default)]
struct Progress {
    read: FxHashSet<BranchId>,
    /// Each with its text, and the variants that were tried for it.
    skipped: BTreeMap<BranchId, (Unread, String, Vec<Variant>)>,
    tried: BTreeSet<Variant>,
    waiting: Vec<Variant>,
    failures: BTreeMap<Variant, Diagnostic>,
    /// The macros that a skipped branch defines. Alone, such a macro may make no sense.
    derived: FxHashSet<String>,
}

pub(crate) fn read(input: &Path, options: &Options, loader: &dyn Loader, names: &Names) -> Result<Reading> {
    let (loader, mut options) = (&Cached::new(loader), options.clone());
    for top in [input].into_iter().chain(options.also.iter().map(PathBuf::as_path)) {
        let folder = if loader.kind(top) == Some(EntryKind::Folder) { top } else { top.parent().unwrap_or(top) };
        options.own_folders.extend(OwnFolder::around(folder, loader));
    }
    let is_folder = loader.kind(input) == Some(EntryKind::Folder);
    Library { input, is_folder, options, loader, names, lines: Memo::default(), code: Memo::default() }.read()
}

impl Library<'_> {
    fn read(&self) -> Result<Reading> {
        let headers = self.list_headers()?;
        let (plan, mut header, checkpoints) = self.read_together(&headers)?;
        header.warnings.extend(header.idle_patterns().into_iter().map(|warning| warning.in_file(self.input)));
        let (skipped, plain) = self.interface(&header)?;

        let mut progress = Progress::default();
        progress.read.extend(read_parts(&header));
        for branch in &skipped {
            progress.add(&Variant::default(), branch, header.files.text(branch.text.clone()));
        }
        for &index in &plan.alone {
            progress.waiting.push(Variant { header: Some(headers[index].name.clone()), ..Variant::default() });
        }
        let variants = self.read_variants(&headers, &plan, &plain, &checkpoints, &mut progress)?;

        let files = progress.read.iter().filter(|(_, offset)| *offset == 0);
        let files: FxHashSet<PathBuf> = files.map(|(path, _)| self.loader.identity(path)).collect();
        let listed = self.listed(&headers, &plan, &header, &files);
        let mut unread = self.unread_headers(&headers, plan, &files);
        unread.extend(self.unread_branches(&progress, &files));
        let interfaces = Interfaces { plain: Arc::new(plain), variants };
        Ok(Reading { header, skipped, interfaces, read: progress.read, unread, listed })
    }

    fn survey(&self, headers: &[Header], chosen: &[usize]) -> Result<(TranslationUnit, Checkpoints<'_>), SurveyError> {
        let (reader, checkpoints) = Reader::survey(&paths_of(headers, chosen), &self.options, self.loader)?;
        Ok((finish(reader).map_err(|errors| SurveyError { header: 0, errors })?, checkpoints))
    }

    fn interface(&self, header: &TranslationUnit) -> Result<(Vec<Skipped>, Interface)> {
        let given = self.options.define.iter().chain(&self.options.undefine);
        let pinned: Vec<&str> = given.filter_map(|definition| definition.split(['=', '(']).next()).collect();
        let skipped = branches::skipped(header, self.names, &pinned, &self.lines);
        let interface = extract::interface(header, &skipped, self.names, &self.code, None);
        let Some(name) = interface.too_deep() else { return Ok((skipped, interface)) };
        let message = format!("the type of `{name}` nests past the limit of {}, with its typedefs", limits::NESTING);
        let error = Diagnostic::error(lockstep_c::codes::C_LIMIT, message);
        Err(match interface.location_of(name) {
            Some(at) => error.at(at.clone()).into(),
            None => error.into(),
        })
    }

    /// A variant may reach branches that ask for further macros, so this goes on until none is left.
    fn read_variants<'s>(
        &'s self,
        headers: &[Header],
        plan: &Plan,
        plain: &Interface,
        checkpoints: &Checkpoints<'s>,
        progress: &mut Progress,
    ) -> Result<BTreeMap<Variant, Arc<Overlay>>> {
        let mut variants = BTreeMap::new();
        while !progress.waiting.is_empty() {
            if progress.tried.len() > MOST_VARIANTS {
                let message = format!("the headers have more than the limit of {MOST_VARIANTS} sets of features");
                let error = Diagnostic::error(lockstep_c::codes::C_LIMIT, message).in_file(self.input);
                return Err(error.help("leave some of their macros out with `--private`").into());
            }
            let wave = std::mem::take(&mut progress.waiting);
            let read =
                |variant: &Variant| on_large_stack(|| self.read_variant(variant, headers, plan, plain, checkpoints));
            let outcomes: Vec<_> = wave.par_iter().map(read).collect();
            for (variant, outcome) in wave.into_iter().zip(outcomes) {
                match outcome {
                    Ok(Outcome { overlay, skipped, read }) => {
                        progress.read.extend(read);
                        for (branch, text) in &skipped {
                            progress.add(&variant, branch, text);
                        }
                        variants.insert(variant, Arc::new(overlay));
                    }
                    Err(errors) => progress.failures.extend(first_error(errors).map(|error| (variant, error))),
                }
            }
        }
        Ok(variants)
    }

    fn read_variant<'s>(
        &'s self,
        variant: &Variant,
        headers: &[Header],
        plan: &Plan,
        plain: &Interface,
        checkpoints: &Checkpoints<'s>,
    ) -> Result<Outcome> {
        let alone = plan.alone.iter().find(|&&index| Some(&headers[index].name) == variant.header.as_ref());
        let (chosen, checkpoints) = match alone {
            Some(index) => (std::slice::from_ref(index), &Checkpoints::default()),
            None => (&plan.together[..], checkpoints),
        };
        let paths = paths_of(headers, chosen);
        let reader = Reader::survey_with(&variant.defines, checkpoints, &paths, &self.options, self.loader);
        let header = finish(reader.map_err(|error| error.errors)?)?;
        let (skipped, interface) = self.interface(&header)?;
        let overlay = match alone {
            Some(_) => Overlay { different: interface, absent: BTreeSet::new() },
            None => Overlay::between(plain, interface),
        };
        let with_text = |branch: Skipped| {
            let text = header.files.text(branch.text.clone()).to_owned();
            (branch, text)
        };
        Ok(Outcome { overlay, skipped: skipped.into_iter().map(with_text).collect(), read: read_parts(&header) })
    }

    fn listed(
        &self,
        headers: &[Header],
        plan: &Plan,
        unit: &TranslationUnit,
        read: &FxHashSet<PathBuf>,
    ) -> BTreeMap<String, Listed> {
        let functions = unit.unit.objects.iter().map(|object| unit.files.file_of(object.site.pos));
        let declaring: FxHashSet<&Path> = functions.filter(|file| file.own).map(|file| file.source.path()).collect();
        let declaring: FxHashSet<PathBuf> = declaring.into_iter().map(|path| self.loader.identity(path)).collect();
        let mut listed = BTreeMap::new();
        for (index, Header { source, name, .. }) in headers.iter().enumerate().skip(usize::from(!self.is_folder)) {
            let identity = self.loader.identity(source.path());
            let is_entry = plan.together.contains(&index)
                || plan.alone.contains(&index)
                || matches!(plan.unread.get(&index), Some(Obstacle::Error(_)));
            let is_private = usual::has_word(name, table::PRIVATE) || name.split('/').any(|part| part.starts_with('_'));
            let is_public = self.is_folder && !is_private && (is_entry || declaring.contains(&identity));
            listed.insert(
                name.clone(),
                Listed { path: source.path().to_owned(), is_read: read.contains(&identity), is_public },
            );
        }
        listed
    }

    fn unread_headers(&self, headers: &[Header], plan: Plan, read: &FxHashSet<PathBuf>) -> Vec<Unread> {
        let mut unread = Vec::new();
        for (index, obstacle) in plan.unread {
            let Header { source, name, .. } = &headers[index];
            let (label, cause) = match obstacle {
                _ if read.contains(&self.loader.identity(source.path())) => continue,
                Obstacle::OtherSystem(system) => (system, None),
                Obstacle::Cpp => ("__cplusplus".to_owned(), None),
                Obstacle::Error(errors) => (name.clone(), first_error(errors)),
            };
            let digest = self.digest_with_includes(source.text(), source.path(), read);
            unread.push(Unread {
                id: (source.path().to_owned(), 0),
                at: source.at(source.line_span(1)),
                label,
                digest,
                cause,
            });
        }
        unread
    }

    fn unread_branches(&self, progress: &Progress, read: &FxHashSet<PathBuf>) -> Vec<Unread> {
        let mut unread = Vec::new();
        for (id, (branch, text, variants)) in progress.skipped.iter().filter(|(id, _)| !progress.read.contains(id)) {
            let mut branch = Unread { digest: self.digest_with_includes(text, &id.0, read), ..branch.clone() };
            let failure = variants.iter().find_map(|variant| progress.failures.get_key_value(variant));
            match failure {
                Some((variant, _)) if variant.defines.keys().any(|name| progress.derived.contains(name)) => {
                    branch.label = Vec::from_iter(variant.defines.keys().cloned()).join(" ")
                }
                Some((variant, error)) => (branch.label, branch.cause) = (variant.to_string(), Some(error.clone())),
                None => {}
            }
            unread.push(branch);
        }
        unread
    }
}

impl Progress {
    /// Notes a branch that the variant `within` has skipped, unless an earlier one has met it.
    fn add(&mut self, within: &Variant, branch: &Skipped, text: &str) {
        if self.read.contains(&branch.id) || self.skipped.contains_key(&branch.id) {
            return;
        }
        for line in branch.lines.iter() {
            if let [hash, define, name, ..] = &line[..]
                && hash == "#"
                && define == "define"
            {
                self.derived.insert(name.clone());
            }
        }
        let mut variants = Vec::new();
        let label = match &branch.purpose {
            Purpose::Elsewhere(_) if branch.lines.is_empty() => return,
            Purpose::Elsewhere(label) => label.clone(),
            Purpose::Features(ways) => {
                for defines in ways {
                    let mut variant = within.clone();
                    variant.defines.extend(defines.clone());
                    if self.tried.insert(variant.clone()) {
                        self.waiting.push(variant.clone());
                    }
                    variants.push(variant);
                }
                String::new()
            }
            Purpose::Cpp | Purpose::Unguarded | Purpose::Never => return,
        };
        let unread = Unread { id: branch.id.clone(), at: branch.at.clone(), label, digest: String::new(), cause: None };
        self.skipped.insert(branch.id.clone(), (unread, text.to_owned(), variants));
    }
}

fn paths_of(headers: &[Header], chosen: &[usize]) -> Vec<PathBuf> {
    chosen.iter().map(|&index| headers[index].source.path().to_owned()).collect()
}

fn finish(mut reader: Reader<'_>) -> Result<TranslationUnit> {
    reader.evaluate_macros(|reader, it| !it.is_system || reader.is_wanted(it))?;
    reader.expand_code()?;
    Ok(reader.finish())
}

fn first_error(errors: Diagnostics) -> Option<Diagnostic> {
    errors.into_iter().find(Diagnostic::is_error)
}

/// The project's files and branches that a reading took in.
fn read_parts(header: &TranslationUnit) -> Vec<BranchId> {
    let files = header.files.iter().filter(|file| file.own).map(|file| (file.source.path().to_owned(), 0));
    let branches = header.survey.branches.iter().filter(|branch| branch.is_read);
    files.chain(branches.map(|branch| branches::id_of(branch, header))).collect()
}

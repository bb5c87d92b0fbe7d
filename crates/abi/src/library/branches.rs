//! The branches that a reading skipped, and what each is for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use lockstep_c::TranslationUnit;
use lockstep_c::lex::{Pos, Symbol, lines_of_tokens, sym};
use lockstep_c::survey::Branch;
use lockstep_core::Location;
use rustc_hash::FxHashSet;

use super::conditions::{Demand, Way, ways_into};
use crate::conventions::{Names, table, usual};
use crate::memo::Memo;

/// A branch by its file and offset, which is the same in every reading.
pub(crate) type BranchId = (PathBuf, u32);

/// The tokens of each line of a branch.
pub(crate) type Lines = Arc<[Vec<String>]>;

/// All that a macro which only exports or deprecates a declaration is made of, besides other macros.
const EXPORT_WORDS: &[&str] =
    &["visibility", "__visibility__", "dllexport", "dllimport", "deprecated", "__deprecated__"];

pub(crate) struct Skipped {
    pub(crate) id: BranchId,
    pub(crate) at: Location,
    /// The index of the first token after it.
    pub(crate) token: u32,
    pub(crate) text: std::ops::Range<Pos>,
    pub(crate) lines: Lines,
    pub(crate) purpose: Purpose,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Each of these sets of the library's feature macros selects it.
    Features(Vec<BTreeMap<String, i64>>),
    /// Another platform, compiler or configuration, which has these macros: `_WIN32 !__GNUC__ | __CYGWIN__`.
    Elsewhere(String),
    Cpp,
    /// The library's own build, or a feature that is not to be guarded. It declares nothing for callers.
    Unguarded,
    /// No compiler reads it.
    Never,
}

pub(super) fn id_of(branch: &Branch, header: &TranslationUnit) -> BranchId {
    let file = header.files.file_of(branch.pos);
    (file.source.path().to_owned(), branch.pos - file.base)
}

/// `pinned` are the macros that the job defines or undefines itself.
pub(super) fn skipped(
    header: &TranslationUnit,
    names: &Names,
    pinned: &[&str],
    known: &Memo<BranchId, Lines>,
) -> Vec<Skipped> {
    let branches = &header.survey.branches;
    let mut done: FxHashSet<Pos> = branches.iter().filter(|branch| branch.is_read).map(|branch| branch.pos).collect();
    let (judge, mut skipped) = (Judge::new(header, names, pinned), Vec::new());
    for branch in branches {
        if !header.files.file_of(branch.pos).own || !done.insert(branch.pos) {
            continue;
        }
        let id = id_of(branch, header);
        let lines = known.get_or(id.clone(), || {
            let mut lines = lines_of_tokens(header.files.text(branch.text.clone()));
            // The `#` of the next directive.
            lines.pop();
            lines.into()
        });
        skipped.push(Skipped {
            id,
            at: header.files.locate(branch.pos),
            token: branch.token,
            text: branch.text.clone(),
            purpose: judge.purpose(&ways_into(branch, header), &lines),
            lines,
        });
    }
    skipped
}

struct Judge<'a> {
    header: &'a TranslationUnit,
    names: &'a Names,
    pinned: &'a [&'a str],
    /// The first words of the library's functions and typedefs, in lower case.
    prefixes: FxHashSet<String>,
    /// The macros that have a default behind `#ifndef`.
    defaulted: FxHashSet<Symbol>,
}

impl<'a> Judge<'a> {
    fn new(header: &'a TranslationUnit, names: &'a Names, pinned: &'a [&'a str]) -> Self {
        let objects = header.unit.objects.iter().map(|object| (object.site.pos, object.name));
        let typedefs = header.unit.typedefs.iter().filter_map(|typedef| Some((typedef.site?.pos, typedef.name)));
        let own = objects.chain(typedefs).filter(|&(pos, _)| header.files.file_of(pos).own);
        let starts: FxHashSet<&str> = own.filter_map(|(_, name)| header.text(name).split('_').next()).collect();
        let prefixes = starts.iter().filter_map(|start| Some(usual::words(start).next()?.to_ascii_lowercase()));

        let mut defaulted = FxHashSet::default();
        for branch in header.survey.branches.iter().filter(|branch| branch.is_read) {
            let symbols: Vec<Symbol> = branch.condition.iter().map(|term| term.symbol).collect();
            if let [sym::NOT, sym::DEFINED, name] | [sym::NOT, sym::DEFINED, sym::OPEN, name, sym::CLOSE] = symbols[..]
            {
                defaulted.insert(name);
            }
        }
        Judge { header, names, pinned, prefixes: prefixes.collect(), defaulted }
    }

    fn purpose(&self, ways: &[Way], lines: &[Vec<String>]) -> Purpose {
        let (mut features, mut elsewhere, mut fallback) = (Vec::new(), BTreeSet::new(), Purpose::Never);
        for way in ways {
            let unmet: Vec<&Demand> = way.iter().filter(|demand| !demand.was_met).collect();
            if !self.header.is_cpp() && unmet.iter().any(|demand| self.name(demand) == "__cplusplus") {
                fallback = Purpose::Cpp;
            } else if unmet.is_empty() || !unmet.iter().all(|demand| self.is_feature(demand, lines)) {
                elsewhere.insert(self.describe(way));
            } else if unmet.iter().any(|demand| self.is_unguarded(self.name(demand))) || only_decorates(lines) {
                fallback = Purpose::Unguarded;
            } else {
                let mut defines = BTreeMap::new();
                for demand in unmet {
                    let value = defines.entry(self.name(demand).to_owned()).or_insert(1);
                    if demand.is_of_value {
                        *value = demand.value.unwrap_or(1);
                    }
                }
                features.push(defines);
            }
        }
        if !features.is_empty() {
            Purpose::Features(features)
        } else if fallback == Purpose::Never && !elsewhere.is_empty() {
            Purpose::Elsewhere(Vec::from_iter(elsewhere).join(" | "))
        } else {
            fallback
        }
    }

    fn name(&self, demand: &Demand) -> &'a str {
        self.header.text(demand.name)
    }

    /// Whether a caller or a build can meet the demand with `-D`, and does so to choose what the library has.
    fn is_feature(&self, demand: &Demand, lines: &[Vec<String>]) -> bool {
        let name = self.name(demand);
        let can_be_set = demand.value.is_some() && (!demand.was_defined || self.defaulted.contains(&demand.name));
        // A macro that the branch uses stands for a type or a file, which cannot be guessed. One that it undefines is none
        // of the library's.
        let is_used = |line: &Vec<String>| match &line[..] {
            [hash, define, _, body @ ..] if hash == "#" && define == "define" => body.iter().any(|word| word == name),
            [hash, directive, ..] if hash == "#" && directive != "include" && directive != "undef" => false,
            _ => line.iter().any(|word| word == name),
        };
        if !can_be_set || usual::system_in(name).is_some() || (!demand.is_of_value && lines.iter().any(is_used)) {
            return false;
        }
        let has_prefix = usual::words(&name.to_ascii_lowercase()).any(|word| {
            self.prefixes.contains(word) || word.strip_prefix("lib").is_some_and(|rest| self.prefixes.contains(rest))
        });
        let declares = || lines.iter().flatten().any(|word| word == ";");
        has_prefix || (!name.starts_with('_') && (usual::has_word(name, table::FEATURE) || declares()))
    }

    fn is_unguarded(&self, name: &str) -> bool {
        let has = |list| usual::has_word(name, list);
        let is_usual = has(table::BUILDER) || has(table::PRIVATE) || (has(table::DEPRECATED) && has(table::HIDING));
        self.pinned.contains(&name) || self.names.private.says(&[name]).unwrap_or(is_usual)
    }

    fn describe(&self, way: &Way) -> String {
        let mut words = Vec::new();
        // Another value of a macro that is defined is no matter of which platform it is, and most macros are absent.
        let tells = |demand: &&Demand| if demand.was_defined { !demand.is_of_value } else { !demand.was_met };
        for demand in way.iter().filter(tells) {
            let word = format!("{}{}", if demand.value.is_some() { "" } else { "!" }, self.name(demand));
            if !words.contains(&word) {
                words.push(word);
            }
        }
        words.join(" ")
    }
}

/// Whether a branch only refuses, warns, or defines macros that export or deprecate. Those are judged from their text.
fn only_decorates(lines: &[Vec<String>]) -> bool {
    lines.iter().all(|line| match &line[..] {
        [hash, directive, rest @ ..] if hash == "#" => match directive.as_str() {
            "define" => {
                rest.iter().any(|word| EXPORT_WORDS.contains(&word.as_str()))
                    || rest.first().is_some_and(|name| rest.len() == 1 && usual::ends_in(name, table::EXPORT))
            }
            "pragma" => rest.first().is_none_or(|word| word != "pack"),
            "include" | "undef" => false,
            _ => true,
        },
        _ => false,
    })
}

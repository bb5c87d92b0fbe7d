//! Every change from an old interface to today's, on one platform.

mod constants;
mod fields;
mod finding;
mod gaps;
mod macros;
mod objects;
mod pairs;
mod records;
mod sentinels;
mod type_names;
mod types;
mod users;

use std::cell::{LazyCell, OnceCell};

use lockstep_core::Location;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::finding::{Finding, list, merge};
use self::gaps::Gaps;
use self::pairs::Pairs;
use self::types::KnownCallbacks;
use self::users::Users;
use super::conventions::{Choice, Names};
use super::interface::Interface;
use super::types::{Kind, bare};
use super::{extract, usual};
use lockstep_c::TranslationUnit;
use lockstep_c::lex::Pos;

/// `own` is the interface of `header`.
pub(super) fn findings(old: &Interface, own: &Interface, header: &TranslationUnit, names: &Names) -> Vec<Finding> {
    // What seems to be gone may only have moved to an included header, or be reached no more.
    let wider = LazyCell::new(|| extract::interface(header, names, Some(old)));
    let is_any_missing = old.names().any(|name| !own.has(name));
    let new = if is_any_missing && wider.too_deep().is_none() { &*wider } else { own };
    let mut comparison = Comparison {
        old,
        new,
        own,
        header,
        names,
        pairs: Pairs::new(old, new),
        aliases: aliases([old, new]),
        callbacks: KnownCallbacks::default(),
        users: OnceCell::new(),
        macros: OnceCell::new(),
        causes: FxHashSet::default(),
        removed_enums: FxHashSet::default(),
        findings: Vec::new(),
    };
    comparison.compare_objects();
    comparison.compare_constants();
    comparison.compare_macros();
    // Records come last, since a typedef or an enum may be the cause of a change to one.
    comparison.compare_type_names();
    comparison.compare_records();
    let gaps = LazyCell::new(|| Gaps::new(old, new));
    for finding in comparison.findings.iter_mut().filter(|finding| finding.at.is_none()) {
        finding.at = finding.was_at.as_ref().and_then(|was_at| gaps.place(was_at)).cloned();
    }
    comparison.findings
}

struct Comparison<'a> {
    old: &'a Interface,
    /// Today's interface, and whatever else the old one names.
    new: &'a Interface,
    /// Today's interface alone.
    own: &'a Interface,
    header: &'a TranslationUnit,
    names: &'a Names,
    pairs: Pairs<'a>,
    /// The typedef names of each record and enum, in either version.
    aliases: FxHashMap<&'a str, Vec<&'a str>>,
    callbacks: KnownCallbacks,
    users: OnceCell<Users<'a>>,
    /// Every macro that is defined today, in any file.
    macros: OnceCell<FxHashMap<&'a str, Pos>>,
    /// Today's types whose new size has been reported as a break. It needs no second report in what holds them.
    causes: FxHashSet<&'a str>,
    /// The old enums whose removal has been reported with their enumerators'.
    removed_enums: FxHashSet<&'a str>,
    findings: Vec<Finding>,
}

fn aliases(sides: [&Interface; 2]) -> FxHashMap<&str, Vec<&str>> {
    let mut aliases = FxHashMap::<&str, Vec<&str>>::default();
    for (name, typedef) in sides.into_iter().flat_map(|side| &side.typedefs) {
        if let Kind::Tag(key) = &typedef.target.kind {
            aliases.entry(key).or_default().push(name);
        }
    }
    aliases
}

impl<'a> Comparison<'a> {
    /// Adds a finding, unless its subject is private. Gives whether it counts as a break of old binaries.
    fn report(&mut self, mut finding: Finding) -> bool {
        if self.is_private(&finding.subject) {
            return false;
        }
        finding.is_experimental = self.is_experimental(&finding.subject);
        self.report_as_it_is(finding)
    }

    fn report_as_it_is(&mut self, finding: Finding) -> bool {
        let counts = finding.rule.breaks.binary && !finding.is_experimental;
        self.findings.push(finding);
        counts
    }

    /// A lock may hold a name that has since been declared private.
    fn is_private(&self, name: &str) -> bool {
        self.is_chosen(&self.names.private, name) || self.header.filter.blocks(bare(name))
    }

    fn is_experimental(&self, name: &str) -> bool {
        self.says(&self.names.experimental, name).unwrap_or_else(|| usual::is_experiment(bare(name)))
    }

    fn is_chosen(&self, choice: &Choice, name: &str) -> bool {
        self.says(choice, name) == Some(true)
    }

    /// A record or an enum also goes by its typedef names, and an enumerator by its enum's.
    fn says(&self, choice: &Choice, name: &str) -> Option<bool> {
        if choice.is_empty() {
            return None;
        }
        let owner = [self.old, self.new].into_iter().find_map(|side| side.constants.get(name)?.owner.as_deref());
        let mut names: Vec<&str> = [name].into_iter().chain(owner).collect();
        names.extend(self.aliases.get(owner.unwrap_or(name)).into_iter().flatten());
        choice.says(&names)
    }

    fn affected(&self, cause: &'a str) -> Option<String> {
        self.users.get_or_init(|| Users::new(self.new)).note(cause)
    }

    /// Where `name` is defined as a macro today, if it is.
    fn macro_named(&self, name: &str) -> Option<Location> {
        let defined = || self.header.macros.defined().map(|it| (self.header.text(it.name), it.pos)).collect();
        self.macros.get_or_init(defined).get(name).map(|&pos| self.header.files.locate(pos))
    }

    /// Whether source may still write `name`, whatever it stands for.
    fn is_still_defined(&self, name: &str) -> bool {
        self.new.has(name) || self.macro_named(name).is_some()
    }
}

//! Every change from an old interface to today's.

mod attributes;
mod code;
mod constants;
mod fields;
mod finding;
mod gaps;
mod handed_out;
mod internals;
mod library;
mod macros;
mod objects;
mod pairs;
mod parameters;
mod records;
mod sentinels;
mod stable;
mod type_names;
mod types;
mod users;

use std::cell::{LazyCell, OnceCell};

use lockstep_c::cpp::Skipped;
use lockstep_c::{Macro, TranslationUnit};
use lockstep_core::Location;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::finding::list;
use self::finding::{Essence, Finding, merge};
use self::gaps::Gaps;
pub(crate) use self::library::{changes, is_unchanged};
use self::pairs::Pairs;
use self::types::KnownCallbacks;
use self::users::Users;
use crate::conventions::{Choice, Names, usual};
use crate::interface::Interface;
use crate::types::{Kind, bare};

/// Two versions of one variant on one platform.
struct Sides<'a> {
    old: &'a Interface,
    /// Today's interface, and whatever else the old one names.
    new: &'a Interface,
    /// Today's interface alone.
    own: &'a Interface,
    /// `old` is from a lock that holds no code, attributes, exports or uses.
    is_first_format: bool,
}

impl Sides<'_> {
    /// Those that are not `known` yet.
    fn findings(self, header: &TranslationUnit, names: &Names, known: &FxHashSet<Essence>) -> Vec<Finding> {
        let Sides { old, new, own, is_first_format } = self;
        let aliases = aliases([old, new]);
        let mut internals = internals::private_names(old, &aliases);
        // What old callers could use is a matter of the old version alone.
        let today = internals::private_names(new, &aliases);
        internals.extend(today.into_iter().filter(|name| is_first_format || !old.has(name)));
        let mut comparison = Comparison {
            old,
            new,
            own,
            is_first_format,
            header,
            names,
            pairs: Pairs::new(old, new),
            stable_types: stable::types(old, new),
            aliases,
            internals,
            callbacks: KnownCallbacks::default(),
            users: OnceCell::new(),
            macros: OnceCell::new(),
            skipped: OnceCell::new(),
            handed_out: OnceCell::new(),
            causes: FxHashSet::default(),
            removed_enums: FxHashSet::default(),
            findings: Vec::new(),
        };
        comparison.add_types_of_private_fields();
        comparison.compare_objects();
        comparison.compare_parameters();
        comparison.compare_attributes();
        comparison.compare_constants();
        comparison.compare_macros();
        comparison.compare_code();
        // Records come last, since a typedef or an enum may be the cause of a change to one.
        comparison.compare_type_names();
        comparison.compare_records();
        comparison.findings.retain(|finding| !known.contains(&finding.essence()));
        let gaps = LazyCell::new(|| Gaps::new(old, new));
        for finding in comparison.findings.iter_mut().filter(|finding| finding.at.is_none()) {
            finding.at = finding.was_at.as_ref().and_then(|was_at| gaps.place(was_at)).cloned();
        }
        comparison.findings
    }
}

/// The first four fields are those of [`Sides`].
struct Comparison<'a> {
    old: &'a Interface,
    new: &'a Interface,
    own: &'a Interface,
    is_first_format: bool,
    header: &'a TranslationUnit,
    names: &'a Names,
    pairs: Pairs<'a>,
    /// The typedefs, records and enums whose names mean the same type in both versions, whatever its insides.
    stable_types: FxHashSet<&'a str>,
    /// The typedef names of each record and enum, in either version.
    aliases: FxHashMap<&'a str, Vec<&'a str>>,
    /// The names and keys that are private by convention.
    internals: FxHashSet<&'a str>,
    callbacks: KnownCallbacks,
    users: OnceCell<Users<'a>>,
    /// Every macro that is defined today, in any file.
    macros: OnceCell<FxHashMap<&'a str, Macro>>,
    /// The first of today's skipped C++ declarations of each name.
    skipped: OnceCell<FxHashMap<&'a str, &'a Skipped>>,
    /// The old records that only the library allocates.
    handed_out: OnceCell<FxHashSet<&'a str>>,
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
        if self.is_internal(&finding.subject) {
            self.report_internal(finding);
            return false;
        }
        finding.is_experimental = self.is_experimental(&finding.subject);
        self.report_as_it_is(finding)
    }

    fn report_any(&mut self, finding: Option<Finding>) {
        if let Some(finding) = finding {
            self.report(finding);
        }
    }

    fn report_internal(&mut self, finding: Finding) {
        if finding.rule.breaks.any() {
            self.findings.push(finding.exempt("its name says that it is private"));
        }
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

    /// Whether callers have no right to a name as it is, so that what uses it answers for its changes.
    fn is_unstable(&self, name: &str) -> bool {
        self.is_experimental(name) || self.is_internal(name)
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
        let in_variant = || self.new.macros.get(name)?.at.clone();
        self.macro_definition(name).map(|it| self.header.files.locate(it.pos)).or_else(in_variant)
    }

    fn macro_definition(&self, name: &str) -> Option<Macro> {
        let defined = || self.header.macros.defined().map(|it| (self.header.text(it.name), it)).collect();
        self.macros.get_or_init(defined).get(name).copied()
    }

    /// Whether source may still write `name`, whatever it stands for.
    fn is_still_defined(&self, name: &str) -> bool {
        self.new.has(name) || self.macro_named(name).is_some()
    }
}

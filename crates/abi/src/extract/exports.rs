//! Whether a declaration is exported, and whether C++ sees it as `extern "C"`.
//!
//! Both are usually said in branches that a caller's C compiler skips, so a macro counts with all its definitions.

use lockstep_c::lex::Kind;
use lockstep_c::unit::Site;
use lockstep_c::{TranslationUnit, Visibility, limits};
use lockstep_core::Budget;
use rustc_hash::FxHashMap;

use crate::conventions::{table, usual};
use crate::library::{Purpose, Skipped};

/// What some text does to the declarations at it and after it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Effect {
    exports: bool,
    /// It is `extern "C"` with no brace.
    has_c_linkage: bool,
    /// The blocks of `extern "C"` that it opens, less those that it closes.
    c_blocks: i32,
    /// The same for regions of `#pragma GCC visibility push(default)`.
    exporting_regions: i32,
}

/// Each effect by the index of the token after it, with the blocks and regions that are open from there on.
pub(super) struct Marks(Vec<(u32, Effect)>);

impl Marks {
    pub(super) fn new(header: &TranslationUnit, skipped: &[Skipped]) -> Marks {
        let mut macros = Macros { header, bodies: FxHashMap::default(), known: FxHashMap::default() };
        for &definition in header.macros.all().iter().filter(|it| !it.is_system) {
            // Most are constants, which have no effect.
            if header.macros.body(definition).iter().any(|token| token.kind == Kind::Number)
                && header.macros.body(definition).iter().all(|token| token.kind != Kind::Name)
            {
                continue;
            }
            let body = header.macros.body(definition).iter().filter(|token| token.kind != Kind::Parameter);
            let body = body.map(|token| header.text(token.symbol)).collect();
            macros.bodies.entry(header.text(definition.name)).or_default().push((body, false));
        }
        let mut effects = Vec::new();
        for branch in skipped.iter().filter(|branch| may_be_for_this_platform(branch, header)) {
            let (mut text, mut effect) = (Vec::new(), Effect::default());
            for line in branch.lines.iter() {
                match &line.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                    ["#", "define", name, body @ ..] => {
                        macros.bodies.entry(name).or_default().push((body.to_vec(), branch.purpose == Purpose::Cpp));
                    }
                    ["#", "pragma", "GCC", "visibility", "push", "(", "default", ..] => effect.exporting_regions += 1,
                    ["#", "pragma", "GCC", "visibility", "pop"] => effect.exporting_regions -= 1,
                    ["#", ..] => {}
                    words => text.extend(words),
                }
            }
            if branch.purpose == Purpose::Cpp {
                (effect.has_c_linkage, effect.c_blocks) = (text.ends_with(&["extern", "\"C\""]), c_blocks(&text));
            }
            effects.push((branch.token, effect));
        }
        let budget = Budget::new(limits::NESTING, usize::MAX);
        for used in &header.survey.macro_uses {
            let effect = macros.effect(header.text(used.name), &budget);
            // The outermost macro has counted the blocks of those within it.
            effects.push((used.token, if used.is_outermost { effect } else { Effect { c_blocks: 0, ..effect } }));
        }
        effects.retain(|(_, effect)| *effect != Effect::default());
        // At one token, what opens must count before what closes.
        effects.sort_by_key(|&(token, effect)| (token, -effect.c_blocks - effect.exporting_regions));
        let (mut blocks, mut regions) = (0, 0);
        for (_, effect) in &mut effects {
            (blocks, regions) = (0.max(blocks + effect.c_blocks), 0.max(regions + effect.exporting_regions));
            (effect.c_blocks, effect.exporting_regions) = (blocks, regions);
        }
        Marks(effects)
    }

    pub(super) fn exports(&self, site: Site) -> bool {
        self.any_within(site, |effect| effect.exports) || self.before(site).exporting_regions > 0
    }

    pub(super) fn has_c_linkage(&self, site: Site) -> bool {
        self.any_within(site, |effect| effect.has_c_linkage) || self.before(site).c_blocks > 0
    }

    fn before(&self, site: Site) -> Effect {
        let count = self.0.partition_point(|&(token, _)| token <= site.tokens[0].start);
        self.0[..count].last().map(|&(_, effect)| effect).unwrap_or_default()
    }

    fn any_within(&self, site: Site, holds: impl Fn(Effect) -> bool) -> bool {
        site.tokens.iter().any(|range| {
            let from = &self.0[self.0.partition_point(|&(token, _)| token < range.start)..];
            from.iter().take_while(|&&(token, _)| token <= range.end).any(|&(_, effect)| holds(effect))
        })
    }
}

/// A branch for another system says nothing of this one's library.
fn may_be_for_this_platform(branch: &Skipped, header: &TranslationUnit) -> bool {
    match &branch.purpose {
        Purpose::Never => false,
        Purpose::Elsewhere(label) => {
            let is_other_system = |word: &str| !word.starts_with('!') && usual::system_in(word).is_some();
            header.unit.target.has_dlls || !label.split(" | ").all(|way| way.split(' ').any(is_other_system))
        }
        Purpose::Features(_) | Purpose::Cpp | Purpose::Unguarded => true,
    }
}

fn c_blocks(words: &[&str]) -> i32 {
    let count = |brace: &str| words.iter().filter(|word| **word == brace).count() as i32;
    let opened = count("{") - count("}");
    if opened < 0 || words.windows(2).any(|pair| pair == ["extern", "\"C\""]) { opened } else { 0 }
}

struct Macros<'a> {
    header: &'a TranslationUnit,
    /// Every definition of each, and whether it is for C++.
    bodies: FxHashMap<&'a str, Vec<(Vec<&'a str>, bool)>>,
    known: FxHashMap<&'a str, Effect>,
}

impl<'a> Macros<'a> {
    fn effect(&mut self, name: &'a str, budget: &Budget) -> Effect {
        if let Some(&known) = self.known.get(name) {
            return known;
        }
        let mut effect = Effect::default();
        match self.bodies.remove(name) {
            Some(bodies) => {
                for (body, is_cpp) in bodies {
                    let own = budget.nested(|| self.effect_of_body(&body, is_cpp, budget)).unwrap_or_default();
                    effect.exports |= own.exports;
                    effect.has_c_linkage |= own.has_c_linkage;
                    if own.c_blocks != 0 {
                        effect.c_blocks = own.c_blocks;
                    }
                }
            }
            // It is the system's, whose other definitions are not known.
            None if name.contains("BEGIN") && usual::has_word(name, table::DECLARATIONS) => effect.c_blocks = 1,
            None if name.contains("END") && usual::has_word(name, table::DECLARATIONS) => effect.c_blocks = -1,
            None => {}
        }
        self.known.insert(name, effect);
        effect
    }

    fn effect_of_body(&mut self, body: &[&'a str], is_cpp: bool, budget: &Budget) -> Effect {
        let mut effect = Effect { c_blocks: if is_cpp { c_blocks(body) } else { 0 }, ..Effect::default() };
        for (index, &word) in body.iter().enumerate() {
            match (word.trim_matches('_'), &body[index + 1..]) {
                ("dllexport" | "dllimport", _) => effect.exports |= self.header.unit.target.has_dlls,
                ("visibility", ["(", kind, ..]) => {
                    effect.exports |= !self.header.unit.target.has_dlls && Visibility::named(kind) == Visibility::Shown;
                }
                ("extern", ["\"C\"", rest @ ..]) => effect.has_c_linkage |= rest.first() != Some(&"{"),
                _ if word.starts_with(|c: char| c.is_alphabetic() || c == '_') => {
                    let inner = self.effect(word, budget);
                    effect.exports |= inner.exports;
                    effect.has_c_linkage |= inner.has_c_linkage;
                    effect.c_blocks = (effect.c_blocks + inner.c_blocks).clamp(-1, 1);
                }
                _ => {}
            }
        }
        effect
    }
}

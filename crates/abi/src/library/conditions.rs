//! Which macros would make a compiler take a branch that it has skipped.

use lockstep_c::TranslationUnit;
use lockstep_c::lex::{Symbol, sym};
use lockstep_c::survey::{Branch, Term, TermMeaning};

/// A condition can be met in exponentially many ways. These are tried first, and the rest never.
const MOST_WAYS: usize = 16;
/// Deeper parentheses, and the branches before this many `#elif`s, are not looked into.
const MOST_LEVELS: usize = 64;

/// What a condition asks of one macro.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    pub(super) name: Symbol,
    /// A value that will do. `None` if the macro must not be defined.
    pub(super) value: Option<i64>,
    /// The condition looks at the value, and not only at whether there is one.
    pub(super) is_of_value: bool,
    /// The macro was defined when the branch was skipped.
    pub(super) was_defined: bool,
    /// It was met then.
    pub(super) was_met: bool,
}

/// Demands that together meet a condition. What is not understood in it is taken to be met.
pub(super) type Way = Vec<Demand>;

/// There is none into `#if 0`.
pub(super) fn ways_into(branch: &Branch, header: &TranslationUnit) -> Vec<Way> {
    let solver = Solver { header };
    let mut ways = solver.ways(&branch.condition, true, MOST_LEVELS);
    let branches = &header.survey.branches;
    for earlier in std::iter::successors(branch.previous, |&index| branches[index].previous).take(MOST_LEVELS) {
        ways = both(&ways, &solver.ways(&branches[earlier].condition, false, MOST_LEVELS));
    }
    ways
}

fn both(first: &[Way], second: &[Way]) -> Vec<Way> {
    let clash = |a: &Demand, b: &Demand| a.name == b.name && a.value.is_some() != b.value.is_some();
    let mut ways = Vec::new();
    for a in first {
        for b in second {
            if ways.len() < MOST_WAYS && !b.iter().any(|demand| a.iter().any(|other| clash(demand, other))) {
                ways.push([&a[..], b].concat());
            }
        }
    }
    ways
}

struct Solver<'a> {
    header: &'a TranslationUnit,
}

impl Solver<'_> {
    /// The ways to give a condition this `outcome`.
    fn ways(&self, terms: &[Term], outcome: bool, levels: usize) -> Vec<Way> {
        let anyhow = || vec![Way::new()];
        let Some(levels) = levels.checked_sub(1) else { return anyhow() };
        for (operator, needs_all) in [(sym::OR_OR, !outcome), (sym::AND_AND, outcome)] {
            let operands = split(terms, operator);
            if operands.len() > 1 && operands.len() <= MOST_LEVELS {
                let each = operands.into_iter().map(|operand| self.ways(operand, outcome, levels));
                return match needs_all {
                    true => each.fold(anyhow(), |all, ways| both(&all, &ways)),
                    false => each.flatten().take(MOST_WAYS).collect(),
                };
            }
        }
        let symbols: Vec<Symbol> = terms.iter().map(|term| term.symbol).collect();
        match symbols[..] {
            [sym::DEFINED, _] => vec![defined(terms[1], outcome)],
            [sym::DEFINED, sym::OPEN, _, sym::CLOSE] => vec![defined(terms[2], outcome)],
            [sym::NOT, ..] => self.ways(&terms[1..], !outcome, levels),
            [sym::OPEN, .., sym::CLOSE] if is_one_group(terms) => {
                self.ways(&terms[1..terms.len() - 1], outcome, levels)
            }
            [only] => match self.number(only) {
                Some(number) if (number != 0) != outcome => Vec::new(),
                Some(_) => anyhow(),
                None => vec![self.compared(terms[0], sym::NOT_EQUAL, 0, outcome)],
            },
            [_, operator, bound] => match self.number(bound) {
                Some(bound) => vec![self.compared(terms[0], operator, bound, outcome)],
                None => anyhow(),
            },
            _ => anyhow(),
        }
    }

    fn number(&self, symbol: Symbol) -> Option<i64> {
        self.header.text(symbol).trim_end_matches(['l', 'L', 'u', 'U']).parse().ok()
    }

    fn compared(&self, term: Term, operator: Symbol, bound: i64, outcome: bool) -> Way {
        let will_do = |value: i64| {
            outcome
                == match operator {
                    sym::EQUAL => value == bound,
                    sym::LESS => value < bound,
                    sym::LESS_EQUAL => value <= bound,
                    sym::GREATER => value > bound,
                    sym::GREATER_EQUAL => value >= bound,
                    sym::AND => value & bound != 0,
                    _ => value != bound,
                }
        };
        let (present, was_defined) = match term.meaning {
            TermMeaning::Undefined => (Some(0), false),
            TermMeaning::Defined(definition) => match self.header.macros.body(definition) {
                [only] | [_, only, _] => (self.number(only.symbol), true),
                _ => (None, true),
            },
            TermMeaning::Other => (None, false),
        };
        if present.is_none_or(will_do) {
            return Way::new();
        }
        let value = [1, 0, bound, bound.saturating_add(1), bound.saturating_sub(1)].into_iter().find(|&it| will_do(it));
        vec![Demand { name: term.symbol, value, is_of_value: true, was_defined, was_met: false }]
    }
}

fn defined(term: Term, outcome: bool) -> Way {
    let was_defined = !matches!(term.meaning, TermMeaning::Undefined);
    let value = outcome.then_some(1);
    vec![Demand { name: term.symbol, value, is_of_value: false, was_defined, was_met: was_defined == outcome }]
}

/// The operands of an operator outside all parentheses.
fn split(terms: &[Term], operator: Symbol) -> Vec<&[Term]> {
    let mut depth = 0_usize;
    let is_separator = |term: &Term| {
        match term.symbol {
            sym::OPEN => depth += 1,
            sym::CLOSE => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && term.symbol == operator
    };
    terms.split(is_separator).collect()
}

fn is_one_group(terms: &[Term]) -> bool {
    split(terms, sym::CLOSE).len() == 2
}

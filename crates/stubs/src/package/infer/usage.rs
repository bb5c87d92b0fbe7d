//! What code does with a name, told from the tokens on either side of it.

use std::ops::{BitOr, BitOrAssign};

use lockstep_python::{Function, Module};

/// The tokens of a function's body, after its docstring. Each line ends in `"\n"`.
pub(super) fn body_tokens<'m>(module: &'m Module, function: &Function) -> Vec<&'m str> {
    let start = function.docstring.map_or(function.header.end, |docstring| docstring.span.end);
    let spans = module.tokens(function.span).into_iter().filter(|span| span.start >= start);
    spans.map(|span| module.text(span)).skip_while(|token| *token == "\n").collect()
}

/// A set of ways in which a value is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Uses(u16);

impl Uses {
    pub(super) const NONE: Uses = Uses(0);
    /// `if x`, `not x`
    pub(super) const TRUTH: Uses = Uses(1);
    /// `range(x)`, `x << 1`
    pub(super) const INTEGER: Uses = Uses(2);
    /// `x < y`, `x / y`, `abs(x)`
    pub(super) const NUMBER: Uses = Uses(4);
    /// `x.lower()`, `"a" + x`, `y.decode(x)`
    pub(super) const TEXT: Uses = Uses(8);
    /// `x == y`, `y[x]`, `f"{x}"`: what values of many types allow.
    pub(super) const COMMON: Uses = Uses(16);
    /// `f(x)`, `y = x`, `return x`: other code decides what it may be.
    pub(super) const PASSED: Uses = Uses(32);
    /// `x is None`, `isinstance(x, T)`, `x = f(x)`, and whatever is not listed above.
    pub(super) const OTHER: Uses = Uses(64);
    /// `x + y`, which shows a number or text if a default does.
    pub(super) const SUM: Uses = Uses(128);
    /// A parameter's default is `None`.
    pub(super) const OPTIONAL: Uses = Uses(256);
    /// `y[:x]`, which takes an integer or `None`.
    pub(super) const BOUND: Uses = Uses(512);

    pub(super) fn has(self, any: Uses) -> bool {
        self.0 & any.0 != 0
    }

    pub(super) fn without(self, other: Uses) -> Uses {
        Uses(self.0 & !other.0)
    }

    pub(super) fn is_within(self, allowed: Uses) -> bool {
        self.0 & !allowed.0 == 0
    }
}

impl BitOr for Uses {
    type Output = Uses;

    fn bitor(self, other: Uses) -> Uses {
        Uses(self.0 | other.0)
    }
}

impl BitOrAssign for Uses {
    fn bitor_assign(&mut self, other: Uses) {
        self.0 |= other.0;
    }
}

#[rustfmt::skip]
const TEXT_METHODS: &[&str] = &[
    "encode", "endswith", "format", "join", "lower", "lstrip", "replace", "rstrip", "split", "startswith", "strip",
    "title", "upper",
];
/// How far back the opening of a call or a condition is looked for.
const MAX_LOOK_BACK: usize = 60;

/// One occurrence of a name, or of `self.name`.
pub(super) struct Occurrence<'a> {
    pub(super) before: &'a [&'a str],
    pub(super) after: &'a [&'a str],
}

impl Occurrence<'_> {
    fn previous(&self, distance: usize) -> &str {
        self.before.len().checked_sub(distance).map_or("", |index| self.before[index])
    }

    fn next(&self, distance: usize) -> &str {
        self.after.get(distance - 1).copied().unwrap_or_default()
    }

    pub(super) fn is_store(&self) -> bool {
        self.next(1) == "="
    }

    pub(super) fn uses(&self) -> Uses {
        match (self.previous(1), self.next(1)) {
            // Another object's attribute, or the name of a keyword argument.
            (".", _) | ("(" | ",", "=") => Uses::NONE,
            (_, ".") if TEXT_METHODS.contains(&self.next(2)) => Uses::TEXT,
            (_, "." | "(" | "[" | "=" | "is") | ("is" | "in" | "for", _) => Uses::OTHER,
            (left, right) => operand(left, self.previous(2))
                .into_iter()
                .chain(operand(right, self.next(2)))
                .reduce(BitOr::bitor)
                .unwrap_or_else(|| self.whole_value()),
        }
    }

    /// The use of a value that has no operator beside it.
    fn whole_value(&self) -> Uses {
        match (self.previous(1), self.next(1), self.opening()) {
            ("if" | "elif" | "while" | "assert" | "not", ..) => Uses::TRUTH,
            ("and" | "or", ..) | (_, "and" | "or", _) if self.is_in_condition() => Uses::TRUTH,
            (_, "and", _) => Uses::TRUTH,
            (_, "or", _) => Uses::OTHER,
            ("(", _, ("(", "isinstance" | "callable" | "hasattr" | "getattr" | "type" | "len" | "iter")) => Uses::OTHER,
            ("(", _, ("(", "int" | "float" | "str")) => Uses::OTHER,
            ("(", _, ("(", "bool")) => Uses::TRUTH,
            ("(", _, ("(", "encode" | "decode")) => Uses::TEXT,
            (.., ("(", "range")) => Uses::INTEGER,
            (":", _, ("[", _)) | (_, ":", ("[", _)) => Uses::BOUND,
            (.., ("(", "abs" | "cos" | "exp" | "radians" | "sin" | "sleep" | "sqrt" | "tan")) => Uses::NUMBER,
            ("[", "]", _) => Uses::COMMON,
            _ => Uses::PASSED,
        }
    }

    /// The tokens before it in its statement, nearest first, without those in closed brackets.
    fn enclosing(&self) -> impl Iterator<Item = usize> {
        let mut closed = 0;
        (1..=MAX_LOOK_BACK).take_while(|distance| self.previous(*distance) != "\n").filter(move |distance| {
            let was_closed = closed > 0;
            match self.previous(*distance) {
                ")" | "]" | "}" => closed += 1,
                "(" | "[" | "{" if was_closed => closed -= 1,
                _ => {}
            }
            !was_closed
        })
    }

    /// The innermost open bracket, and the token before that.
    fn opening(&self) -> (&str, &str) {
        let bracket = self.enclosing().find(|distance| matches!(self.previous(*distance), "(" | "[" | "{"));
        bracket.map_or(("", ""), |distance| (self.previous(distance), self.previous(distance + 1)))
    }

    fn is_in_condition(&self) -> bool {
        let mut tokens = self.enclosing().map(|distance| self.previous(distance));
        let nearest =
            tokens.find(|token| matches!(*token, "if" | "elif" | "while" | "assert" | "else" | "=" | "," | ":"));
        matches!(nearest, Some("if" | "elif" | "while" | "assert"))
    }
}

/// The use of a value that `operator` joins to `other`, if it is an operator.
fn operand(operator: &str, other: &str) -> Option<Uses> {
    let is_text = other.starts_with(['"', '\'']);
    Some(match operator {
        "==" | "!=" if matches!(other, "None" | "True" | "False") => Uses::OTHER,
        "+" | "+=" if is_text => Uses::TEXT,
        "+" | "+=" => Uses::SUM,
        "==" | "!=" | "in" | "%" => Uses::COMMON,
        "<<" | ">>" | "<<=" | ">>=" | "&" | "|" | "^" | "~" | "&=" | "|=" => Uses::INTEGER,
        "<" | "<=" | ">" | ">=" | "-" | "-=" | "*" | "*=" | "/" | "/=" | "//" | "**" => Uses::NUMBER,
        _ => return None,
    })
}

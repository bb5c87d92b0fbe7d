//! Expressions with all their parentheses written out, within statements that stay a list of words.
//!
//! A macro need be no valid C, so nothing here fails. What is no expression is kept as it is.

use lockstep_c::limits;
use lockstep_core::Budget;

use super::digest;
use super::words::{Number, TYPE_MARK};

/// A longer expression is replaced by its digest, so that a long chain of operators costs no more than its length.
const LONGEST_TEXT: usize = 256;

const KEYWORDS: &[&str] =
    &["break", "case", "continue", "default", "do", "else", "for", "goto", "if", "return", "static", "switch", "while"];
const PREFIXES: &[&str] = &["-", "+", "!", "~", "*", "&", "++", "--"];
const COMMUTATIVE: &[&str] = &["+", "*", "&", "|", "^", "==", "!="];
/// From the loosest. The first two levels group from the right.
const LEVELS: &[&[&str]] = &[
    &["=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="],
    &["?", ":"],
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const LEVELS_FROM_THE_RIGHT: usize = 2;

pub(super) enum Tree<'a> {
    Word(&'a str),
    /// The opening bracket, and what is within.
    Group(&'a str, Vec<Tree<'a>>),
}

/// `None` if the brackets do not match, or nest too deep.
pub(super) fn trees(words: &[String]) -> Option<Vec<Tree<'_>>> {
    let (mut open, mut trees) = (Vec::new(), Vec::new());
    for word in words {
        match word.as_str() {
            "(" | "[" | "{" if open.len() == limits::NESTING => return None,
            bracket @ ("(" | "[" | "{") => open.push((bracket, std::mem::take(&mut trees))),
            ")" | "]" | "}" => {
                let (bracket, outer) = open.pop()?;
                let inner = std::mem::replace(&mut trees, outer);
                trees.push(Tree::Group(bracket, inner));
            }
            word => trees.push(Tree::Word(word)),
        }
    }
    open.is_empty().then_some(trees)
}

/// All of some code. A body that is one statement is spelled as a macro for it would be.
pub(super) fn whole(trees: &[Tree<'_>]) -> Option<String> {
    let budget = Budget::new(2 * limits::NESTING, usize::MAX);
    let mut items = texts(Parser { rest: trees, budget: &budget }.items()?);
    if items.len() > 1 && items.last().is_some_and(|last| last == ";") {
        items.pop();
        if items[0] == "return" {
            items.remove(0);
        }
    }
    Some(items.join(" "))
}

enum Item {
    Expression(Expression),
    Word(String),
}

enum Expression {
    Number(Number),
    /// `*` and its operand.
    Dereference(String),
    Other(String),
}

impl Expression {
    fn of(text: String) -> Expression {
        Expression::Other(if text.len() > LONGEST_TEXT { digest(&text) } else { text })
    }

    /// As an operand, where a number's type counts.
    fn text(self) -> String {
        match self {
            Expression::Number(number) => number.to_string(),
            Expression::Dereference(pointer) => format!("(*{pointer})"),
            Expression::Other(text) => text,
        }
    }

    fn binary(self, operator: &str, right: Expression) -> Expression {
        if let (Expression::Number(left), Expression::Number(right)) = (&self, &right)
            && let Some(result) = left.apply(operator, *right)
        {
            return Expression::Number(result);
        }
        let (left, right) = (self.text(), right.text());
        Expression::of(match operator {
            ">" => format!("({right} < {left})"),
            ">=" => format!("({right} <= {left})"),
            _ if COMMUTATIVE.contains(&operator) && right < left => format!("({right} {operator} {left})"),
            _ => format!("({left} {operator} {right})"),
        })
    }
}

/// A number that stands alone is converted to what is wanted there, so its type does not count.
fn texts(items: Vec<Item>) -> Vec<String> {
    let text = |item| match item {
        Item::Expression(Expression::Number(number)) => number.value.to_string(),
        Item::Expression(expression) => expression.text(),
        Item::Word(word) => word,
    };
    items.into_iter().map(text).collect()
}

/// Its methods give `None` only past the limit of nesting.
struct Parser<'a> {
    rest: &'a [Tree<'a>],
    budget: &'a Budget,
}

impl<'a> Parser<'a> {
    fn items_of(&self, inner: &'a [Tree<'a>]) -> Option<Vec<Item>> {
        self.budget.nested(|| Parser { rest: inner, budget: self.budget }.items()).ok()?
    }

    fn text_of(&self, inner: &'a [Tree<'a>]) -> Option<String> {
        Some(texts(self.items_of(inner)?).join(" "))
    }

    fn items(&mut self) -> Option<Vec<Item>> {
        let mut items = Vec::new();
        loop {
            match self.rest {
                [] => return Some(items),
                [
                    Tree::Word("do"),
                    Tree::Group("{", inner),
                    Tree::Word("while"),
                    Tree::Group("(", condition),
                    rest @ ..,
                ] if matches!(condition[..], [Tree::Word("0")]) => {
                    items.extend(self.block(inner)?);
                    self.rest = if let [Tree::Word(";"), after @ ..] = rest { after } else { rest };
                }
                [Tree::Word(keyword @ ("if" | "while" | "for" | "switch")), Tree::Group("(", inner), rest @ ..] => {
                    items.push(Item::Word((*keyword).to_owned()));
                    items.push(Item::Word(format!("({})", self.text_of(inner)?)));
                    self.rest = rest;
                }
                _ if starts_operand(self.rest) => items.push(Item::Expression(self.expression(0)?)),
                [first, rest @ ..] => {
                    match first {
                        Tree::Word(word) => items.push(Item::Word((*word).to_owned())),
                        Tree::Group("{", inner) => items.extend(self.block(inner)?),
                        Tree::Group(_, inner) => items.push(Item::Word(format!("[{}]", self.text_of(inner)?))),
                    }
                    self.rest = rest;
                }
            }
        }
    }

    /// Braces around one plain statement say nothing, and neither do the zeros that end an initializer.
    fn block(&self, inner: &'a [Tree<'a>]) -> Option<Vec<Item>> {
        let mut words = texts(self.items_of(inner)?);
        let statements = words.iter().filter(|word| *word == ";").count();
        let is_plain = !words.iter().any(|word| word == "if" || word.starts_with('{'));
        if statements == 1 && is_plain && words.last().is_some_and(|last| last == ";") {
            return Some(words.into_iter().map(Item::Word).collect());
        }
        while statements == 0 && ends_in_nothing(&words) {
            words.pop();
        }
        Some(vec![Item::Word(format!("{{{}}}", words.join(" ")))])
    }

    fn expression(&mut self, loosest: usize) -> Option<Expression> {
        let mut left = self.unary()?;
        while let [Tree::Word(operator), rest @ ..] = self.rest
            && let Some(level) = LEVELS.iter().position(|level| level.contains(operator))
            && level >= loosest
            && starts_operand(rest)
        {
            self.rest = rest;
            let next = if level < LEVELS_FROM_THE_RIGHT { level } else { level + 1 };
            let budget = self.budget;
            left = left.binary(operator, budget.nested(|| self.expression(next)).ok()??);
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expression> {
        let (prefix, rest) = match self.rest {
            [Tree::Word(operator), rest @ ..] if PREFIXES.contains(operator) => ((*operator).to_owned(), rest),
            [Tree::Group("(", inner), rest @ ..] if is_type(inner) && starts_operand(rest) => {
                (format!("({})", self.text_of(inner)?), rest)
            }
            _ => return self.postfix(),
        };
        self.rest = rest;
        let budget = self.budget;
        Some(match (prefix.as_str(), budget.nested(|| self.unary()).ok()??) {
            ("-", Expression::Number(number)) if !number.is_unsigned => {
                Expression::Number(Number { value: number.value.saturating_neg(), ..number })
            }
            (cast, zero @ Expression::Number(Number { value: 0, .. })) if cast.ends_with("*)") => zero,
            ("*", pointer) => Expression::Dereference(pointer.text()),
            (_, operand) => Expression::of(format!("({prefix}{})", operand.text())),
        })
    }

    fn postfix(&mut self) -> Option<Expression> {
        let (first, rest) = self.rest.split_first()?;
        self.rest = rest;
        let mut left = match first {
            Tree::Word(word) => {
                Number::parse(word).map_or_else(|| Expression::of((*word).to_owned()), Expression::Number)
            }
            Tree::Group(_, inner) => match <[Item; 1]>::try_from(self.items_of(inner)?) {
                Ok([Item::Expression(only)]) => only,
                Ok(only) => Expression::of(format!("({})", texts(only.into()).join(" "))),
                Err(items) => Expression::of(format!("({})", texts(items).join(" "))),
            },
        };
        loop {
            let text;
            (text, self.rest) = match (self.rest, left) {
                ([Tree::Word("."), Tree::Word(member), rest @ ..], Expression::Dereference(pointer)) => {
                    (format!("{pointer}->{member}"), rest)
                }
                ([Tree::Word(operator @ ("." | "->")), Tree::Word(member), rest @ ..], left) => {
                    (format!("{}{operator}{member}", left.text()), rest)
                }
                ([Tree::Word(operator @ ("++" | "--")), rest @ ..], left) => (left.text() + operator, rest),
                ([Tree::Group(bracket @ ("(" | "["), inner), rest @ ..], left) => {
                    (format!("{}{bracket}{})", left.text(), self.text_of(inner)?), rest)
                }
                (_, left) => return Some(left),
            };
            left = Expression::of(text);
        }
    }
}

/// Whether the last word of an initializer is a comma, or a whole element that is zero.
fn ends_in_nothing(words: &[String]) -> bool {
    match words {
        [.., last] if last == "," => true,
        [before @ .., last] => matches!(last.as_str(), "0" | "{}") && before.last().is_none_or(|it| it == ","),
        [] => false,
    }
}

fn is_type(trees: &[Tree<'_>]) -> bool {
    matches!(trees, [Tree::Word(first), ..] if first.starts_with(TYPE_MARK))
}

fn starts_operand(trees: &[Tree<'_>]) -> bool {
    let is_prefix = |tree: &&Tree<'_>| matches!(tree, Tree::Word(word) if PREFIXES.contains(word));
    match trees.iter().take(limits::NESTING).find(|tree| !is_prefix(tree)) {
        Some(Tree::Word(word)) => {
            !KEYWORDS.contains(word)
                && word.starts_with(|c: char| c.is_alphanumeric() || "_$\"'-".contains(c))
                && !matches!(*word, "->" | "-=")
        }
        Some(Tree::Group(bracket, _)) => *bracket == "(",
        None => false,
    }
}

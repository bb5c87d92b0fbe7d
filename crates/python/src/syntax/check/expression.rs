//! The grammar of expressions. Precedence matters only where it forbids something, so chains are loops.

use super::{Checked, Checker, Note};
use crate::syntax::MAX_BRACKETS;
use crate::syntax::token::Kind;
use crate::{Deferred, Yield};

/// What may be done with an expression.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// A name, an attribute or a subscript.
    Single,
    /// A tuple or list of targets.
    Unpacking,
    /// `*target`, or an unpacking that holds one.
    Starred,
    /// Not a target.
    Value,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) form: Form,
    /// An upper bound on its tree's depth.
    pub(super) depth: u32,
}

impl Node {
    pub(super) const LEAF: Self = Self::value(1);
    pub(super) const EMPTY_SEQUENCE: Self = Self { form: Form::Unpacking, depth: 1 };

    const fn value(depth: u32) -> Self {
        Self { form: Form::Value, depth }
    }

    /// This sequence, with one more item.
    fn with(self, item: Self) -> Self {
        Self { form: self.form.max(item.form), depth: self.depth.max(item.depth + 1) }
    }

    /// An expression that is no target, with `part` below it as well.
    pub(super) fn over(self, part: Self) -> Self {
        Self::value(self.depth.max(part.depth + 1))
    }
}

impl Checker<'_> {
    /// What may follow `=`.
    pub(super) fn value(&mut self) -> Checked<Node> {
        if self.kind == Kind::Yield { self.yield_expression() } else { self.expressions() }
    }

    /// One expression, or a tuple without parentheses.
    pub(super) fn expressions(&mut self) -> Checked<Node> {
        self.sequence(Self::starred_or_expression)
    }

    pub(super) fn sequence(&mut self, item: impl Fn(&mut Self) -> Checked<Node>) -> Checked<Node> {
        let first = item(self)?;
        if self.kind == Kind::Comma { self.rest_of_sequence(first, item) } else { Ok(first) }
    }

    pub(super) fn rest_of_sequence(&mut self, first: Node, item: impl Fn(&mut Self) -> Checked<Node>) -> Checked<Node> {
        let mut sequence = Node::EMPTY_SEQUENCE.with(first);
        while self.eat(Kind::Comma) && self.kind.starts_expression() {
            sequence = sequence.with(item(self)?);
        }
        Ok(sequence)
    }

    /// The targets of a `for`, which stop before `in`.
    pub(super) fn loop_targets(&mut self) -> Checked<Node> {
        let (first, targets) = (self.at, self.sequence(Self::starred_or_arithmetic)?);
        self.require_target(targets, first).map(|()| targets)
    }

    pub(super) fn require_target(&self, node: Node, first: usize) -> Checked {
        if node.form == Form::Value { Err(self.error_from(first, "cannot assign to this expression")) } else { Ok(()) }
    }

    pub(super) fn starred(&mut self, operand: impl Fn(&mut Self) -> Checked<Node>) -> Checked<Node> {
        self.advance();
        let operand = operand(self)?;
        Ok(Node { form: operand.form.max(Form::Starred), depth: operand.depth + 1 })
    }

    fn starred_or_arithmetic(&mut self) -> Checked<Node> {
        if self.kind == Kind::Star { self.starred(Self::arithmetic) } else { self.arithmetic() }
    }

    pub(super) fn starred_or_expression(&mut self) -> Checked<Node> {
        if self.kind == Kind::Star { self.starred(Self::arithmetic) } else { self.expression() }
    }

    pub(super) fn starred_or_named(&mut self) -> Checked<Node> {
        if self.kind == Kind::Star { self.starred(Self::arithmetic) } else { self.named() }
    }

    pub(super) fn is_at_walrus(&self) -> bool {
        self.kind == Kind::Name && self.next_kind() == Kind::ColonEqual
    }

    /// An expression, or `name := expression`.
    pub(super) fn named(&mut self) -> Checked<Node> {
        if !self.is_at_walrus() {
            return self.expression();
        }
        self.bind(self.at);
        self.advance();
        self.advance();
        Ok(Node::LEAF.over(self.expression()?))
    }

    pub(super) fn expression(&mut self) -> Checked<Node> {
        if self.kind == Kind::Lambda {
            return self.lambda();
        }
        let mut node = self.disjunction()?;
        let mut links = 0;
        while self.eat(Kind::If) {
            let first = self.last_operand.start;
            node = node.over(self.disjunction()?);
            if !self.eat(Kind::Else) {
                return Err(self.error_from(first, "this conditional expression needs an `else`"));
            }
            node = node.over(if self.kind == Kind::Lambda { self.lambda()? } else { self.disjunction()? });
            links += 1;
        }
        node.depth += links;
        self.reach(node.depth).map(|()| node)
    }

    /// `marker expression`, if the marker comes next.
    pub(super) fn expression_after(&mut self, marker: Kind) -> Checked {
        if self.eat(marker) { self.expression().map(drop) } else { Ok(()) }
    }

    fn lambda(&mut self) -> Checked<Node> {
        if self.open_lambdas == MAX_BRACKETS {
            let message = format!("lambdas nest more than {MAX_BRACKETS} deep");
            return Err(Box::new(self.error_from(self.at, &message).over_limit()));
        }
        self.open_lambdas += 1;
        self.advance();
        let defaults_depth = self.parameters(Kind::Colon)?;
        let outer_notes = self.notes.len();
        let body = self.expression()?;
        self.notes.truncate(outer_notes);
        self.open_lambdas -= 1;
        let node = Node::value(defaults_depth.max(body.depth) + 1);
        self.reach(node.depth).map(|()| node)
    }

    /// Operands joined by comparisons, `not`, `and` and `or`.
    pub(super) fn disjunction(&mut self) -> Checked<Node> {
        let first = self.at;
        let mut deepest = 0;
        let mut is_alone = true;
        let mut negations = 0;
        let mut may_negate = true;
        loop {
            if may_negate {
                negations = 0;
                while self.eat(Kind::Not) {
                    negations += 1;
                }
            }
            let operand = self.arithmetic()?;
            self.last_operand = first..self.at;
            deepest = deepest.max(operand.depth + negations);
            may_negate = matches!(self.kind, Kind::And | Kind::Or);
            if matches!((self.kind, self.next_kind()), (Kind::Not, Kind::In) | (Kind::Is, Kind::Not)) {
                self.advance();
            } else if !(may_negate || matches!(self.kind, Kind::In | Kind::Is) || self.kind.is_comparison()) {
                let node = if is_alone && negations == 0 { operand } else { Node::value(deepest + 3) };
                return self.reach(node.depth).map(|()| node);
            }
            is_alone = false;
            self.advance();
        }
    }

    /// Operands joined by arithmetic and bitwise operators.
    pub(super) fn arithmetic(&mut self) -> Checked<Node> {
        let (mut deepest, mut operators) = (0, 0);
        loop {
            while matches!(self.kind, Kind::Plus | Kind::Minus | Kind::Tilde) {
                self.advance();
                operators += 1;
            }
            operators += u32::from(self.eat(Kind::Await));
            let operand = self.primary()?;
            deepest = deepest.max(operand.depth);
            self.reach(deepest + operators)?;
            if !self.kind.is_binary_operator() {
                return Ok(if operators == 0 { operand } else { Node::value(deepest + operators) });
            }
            self.advance();
            operators += 1;
        }
    }

    fn primary(&mut self) -> Checked<Node> {
        let mut node = if self.eat(Kind::Name) { Node { form: Form::Single, depth: 1 } } else { self.atom()? };
        loop {
            let (form, inner) = match self.kind {
                Kind::Dot => {
                    self.advance();
                    self.name()?;
                    (Form::Single, Node::LEAF)
                }
                Kind::Lpar => (Form::Value, self.arguments()?),
                Kind::Lsqb => (Form::Single, self.subscript()?),
                _ => return Ok(node),
            };
            node = Node { form, depth: node.depth.max(inner.depth) + 1 };
        }
    }

    fn atom(&mut self) -> Checked<Node> {
        match self.kind {
            Kind::Int | Kind::Float | Kind::Imaginary | Kind::True | Kind::False | Kind::None | Kind::Ellipsis => {
                self.advance();
                Ok(Node::LEAF)
            }
            Kind::Lpar => self.parenthesised(),
            Kind::Lsqb => self.list(),
            Kind::Lbrace => self.set_or_dict(),
            kind if kind.starts_string() => self.strings(),
            _ => Err(self.expected("an expression")),
        }
    }

    pub(super) fn yield_expression(&mut self) -> Checked<Node> {
        let before = self.at.checked_sub(1).map(|index| self.kind_at(index));
        let is_statement =
            matches!(before, Some(Kind::Newline | Kind::Indent | Kind::Dedent | Kind::Semi | Kind::Colon));
        self.advance();
        let is_from = self.eat(Kind::From);
        let first = self.at;
        let operand = match self.kind {
            _ if is_from => self.expression()?,
            kind if kind.starts_expression() => self.expressions()?,
            _ => Node::LEAF,
        };
        let value = (self.at > first).then(|| Deferred { span: self.span_from(first) });
        self.notes.push(Note::Yield(Yield { value, is_from, is_statement }));
        Ok(Node::LEAF.over(operand))
    }
}

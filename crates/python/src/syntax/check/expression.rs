//! The grammar of expressions. Precedence matters only where it forbids something, so chains are loops.

use super::{Checked, Checker};
use crate::Yield;
use crate::syntax::MAX_BRACKETS;
use crate::syntax::token::Kind;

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
    depth: u32,
}

impl Node {
    const LEAF: Self = Self::value(1);
    const EMPTY_SEQUENCE: Self = Self { form: Form::Unpacking, depth: 1 };

    const fn value(depth: u32) -> Self {
        Self { form: Form::Value, depth }
    }

    /// This sequence, with one more item.
    fn with(self, item: Self) -> Self {
        Self { form: self.form.max(item.form), depth: self.depth.max(item.depth + 1) }
    }

    /// An expression that is no target, with `part` below it as well.
    fn over(self, part: Self) -> Self {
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

    fn rest_of_sequence(&mut self, first: Node, item: impl Fn(&mut Self) -> Checked<Node>) -> Checked<Node> {
        let mut sequence = Node::EMPTY_SEQUENCE.with(first);
        while self.eat(Kind::Comma) && self.kind.starts_expression() {
            sequence = sequence.with(item(self)?);
        }
        Ok(sequence)
    }

    /// The targets of a `for`, which stop before `in`.
    pub(super) fn loop_targets(&mut self) -> Checked<Node> {
        let first = self.at;
        let targets = self.sequence(Self::starred_or_arithmetic)?;
        self.require_target(targets, first)?;
        Ok(targets)
    }

    pub(super) fn require_target(&self, node: Node, first: usize) -> Checked {
        if node.form == Form::Value { Err(self.error_from(first, "cannot assign to this expression")) } else { Ok(()) }
    }

    fn starred(&mut self, operand: impl Fn(&mut Self) -> Checked<Node>) -> Checked<Node> {
        self.advance();
        let operand = operand(self)?;
        Ok(Node { form: operand.form.max(Form::Starred), depth: operand.depth + 1 })
    }

    pub(super) fn starred_or_arithmetic(&mut self) -> Checked<Node> {
        if self.kind == Kind::Star { self.starred(Self::arithmetic) } else { self.arithmetic() }
    }

    pub(super) fn starred_or_expression(&mut self) -> Checked<Node> {
        if self.kind == Kind::Star { self.starred(Self::arithmetic) } else { self.expression() }
    }

    pub(super) fn starred_or_named(&mut self) -> Checked<Node> {
        if self.kind == Kind::Star { self.starred(Self::arithmetic) } else { self.named() }
    }

    fn is_at_walrus(&self) -> bool {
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
            node = node.over(self.disjunction()?);
            self.expect(Kind::Else, "`else`")?;
            node = node.over(if self.kind == Kind::Lambda { self.lambda()? } else { self.disjunction()? });
            links += 1;
        }
        node.depth += links;
        self.reach(node.depth)?;
        Ok(node)
    }

    fn lambda(&mut self) -> Checked<Node> {
        if self.open_lambdas == MAX_BRACKETS {
            let message = format!("lambdas nest more than {MAX_BRACKETS} deep");
            return Err(Box::new(self.error_from(self.at, &message).over_limit()));
        }
        self.open_lambdas += 1;
        self.advance();
        let defaults_depth = self.parameters(Kind::Colon)?;
        let outer = self.gathering.take();
        let body = self.expression()?;
        self.gathering = outer;
        self.open_lambdas -= 1;
        let node = Node::value(defaults_depth.max(body.depth) + 1);
        self.reach(node.depth)?;
        Ok(node)
    }

    /// Reads a default, and returns its depth.
    pub(super) fn default_value(&mut self) -> Checked<u32> {
        Ok(self.expression()?.depth)
    }

    /// Operands joined by comparisons, `not`, `and` and `or`.
    fn disjunction(&mut self) -> Checked<Node> {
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
            deepest = deepest.max(operand.depth + negations);
            may_negate = match self.kind {
                Kind::And | Kind::Or => true,
                Kind::In => false,
                Kind::Not if self.next_kind() == Kind::In => {
                    self.advance();
                    false
                }
                Kind::Is => {
                    if self.next_kind() == Kind::Not {
                        self.advance();
                    }
                    false
                }
                kind if kind.is_comparison() => false,
                _ if is_alone && negations == 0 => return Ok(operand),
                _ => {
                    self.reach(deepest + 3)?;
                    return Ok(Node::value(deepest + 3));
                }
            };
            is_alone = false;
            self.advance();
        }
    }

    /// Operands joined by arithmetic and bitwise operators.
    fn arithmetic(&mut self) -> Checked<Node> {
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

    pub(super) fn strings(&mut self) -> Checked<Node> {
        let family = |kind| if kind == Kind::FormatStart { Kind::Str } else { kind };
        let (first, first_family) = (self.at, family(self.kind));
        let mut node = Node::LEAF;
        while self.kind.starts_string() {
            let kind = self.kind;
            self.advance();
            if family(kind) != first_family {
                return Err(self.error_from(first, "strings, bytes and t-strings cannot be joined to one another"));
            }
            if matches!(kind, Kind::FormatStart | Kind::TemplateStart) {
                while self.eat(Kind::FieldStart) {
                    node = node.over(Node::LEAF.over(self.value()?));
                    self.expect(Kind::FieldEnd, "`}`")?;
                }
                self.advance();
            }
        }
        Ok(node)
    }

    fn parenthesised(&mut self) -> Checked<Node> {
        self.advance();
        let first = self.at;
        let node = match self.kind {
            Kind::Rpar => Node::EMPTY_SEQUENCE,
            Kind::Yield => self.yield_expression()?,
            kind => {
                let item = self.starred_or_named()?;
                if self.kind == Kind::Comma {
                    self.rest_of_sequence(item, Self::starred_or_named)?
                } else if kind == Kind::Star {
                    return Err(self.error_from(first, "a starred expression cannot stand here"));
                } else if self.is_at_comprehension() {
                    self.comprehension(item, first)?
                } else {
                    item
                }
            }
        };
        self.expect(Kind::Rpar, "`,` or `)`")?;
        Ok(node)
    }

    /// The rest of a list or set whose first item, which starts at token `first`, has been read.
    fn display(&mut self, item: Node, first: usize) -> Checked<Node> {
        if self.is_at_comprehension() {
            self.comprehension(item, first)
        } else {
            self.rest_of_sequence(item, Self::starred_or_named)
        }
    }

    fn list(&mut self) -> Checked<Node> {
        self.advance();
        let mut node = Node::EMPTY_SEQUENCE;
        if self.kind != Kind::Rsqb {
            let first = self.at;
            let item = self.starred_or_named()?;
            node = self.display(item, first)?;
        }
        self.expect(Kind::Rsqb, "`,` or `]`")?;
        Ok(node)
    }

    fn set_or_dict(&mut self) -> Checked<Node> {
        self.advance();
        let first = self.at;
        let mut node = Node::LEAF;
        while self.kind != Kind::Rbrace {
            let is_first = self.at == first;
            if self.eat(Kind::DoubleStar) {
                node = node.over(self.arithmetic()?);
            } else {
                let is_set_item = self.kind == Kind::Star || self.is_at_walrus();
                let key = if is_first { self.starred_or_named()? } else { self.expression()? };
                if is_first && (is_set_item || self.kind != Kind::Colon) {
                    node = node.over(self.display(key, first)?);
                    break;
                }
                self.expect(Kind::Colon, "`:`")?;
                node = node.over(key).over(self.expression()?);
            }
            if is_first && self.is_at_comprehension() {
                node = self.comprehension(node, first)?;
                break;
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::Rbrace, "`,` or `}`")?;
        Ok(node)
    }

    fn is_at_comprehension(&self) -> bool {
        matches!(self.kind, Kind::For | Kind::Async)
    }

    fn comprehension(&mut self, element: Node, first: usize) -> Checked<Node> {
        if matches!(self.tokens[first].kind, Kind::Star | Kind::DoubleStar) {
            return Err(self.error_from(first, "a comprehension cannot unpack"));
        }
        let mut node = Node::LEAF.over(element);
        while self.is_at_comprehension() {
            self.eat(Kind::Async);
            self.expect(Kind::For, "`for`")?;
            node = node.over(self.loop_targets()?);
            self.expect(Kind::In, "`in`")?;
            node = node.over(self.disjunction()?);
            while self.eat(Kind::If) {
                node = node.over(self.disjunction()?);
            }
            // Whoever evaluates the clauses nests them.
            node.depth += 1;
        }
        Ok(node)
    }

    fn subscript(&mut self) -> Checked<Node> {
        self.advance();
        let mut node = Node::LEAF;
        loop {
            if self.kind == Kind::Star {
                node = node.over(self.starred(Self::expression)?);
            } else if self.is_at_walrus() {
                node = node.over(self.named()?);
            } else {
                if self.kind != Kind::Colon {
                    node = node.over(self.expression()?);
                }
                for _ in 0..2 {
                    if self.eat(Kind::Colon) && self.kind.starts_expression() {
                        node = node.over(Node::LEAF.over(self.expression()?));
                    }
                }
            }
            if !self.eat(Kind::Comma) || self.kind == Kind::Rsqb {
                self.expect(Kind::Rsqb, "`,` or `]`")?;
                return Ok(node);
            }
        }
    }

    pub(super) fn arguments(&mut self) -> Checked<Node> {
        self.advance();
        let (first_argument, first_name) = (self.at, self.names.len());
        let mut has_double_star = false;
        let mut node = Node::LEAF;
        while self.kind != Kind::Rpar {
            let first = self.at;
            let argument = if self.eat(Kind::DoubleStar) {
                has_double_star = true;
                self.expression()?
            } else if self.kind == Kind::Name && self.next_kind() == Kind::Equal {
                self.names.push(self.tokens[first]);
                self.advance();
                self.advance();
                self.expression()?
            } else {
                let is_starred = self.kind == Kind::Star;
                let mut argument = if is_starred { self.starred(Self::expression)? } else { self.named()? };
                if has_double_star || (self.names.len() > first_name && !is_starred) {
                    return Err(self.error_from(first, "a positional argument cannot follow keyword arguments"));
                }
                if self.is_at_comprehension() {
                    argument = self.comprehension(argument, first)?;
                    if first != first_argument || self.kind == Kind::Comma {
                        return Err(self.error_from(first, "a generator beside other arguments needs parentheses"));
                    }
                }
                argument
            };
            node.depth = node.depth.max(argument.depth);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::Rpar, "`,` or `)`")?;
        self.distinct_names(first_name, "keyword")?;
        Ok(node)
    }

    fn yield_expression(&mut self) -> Checked<Node> {
        let starts_statement = self.at > 0
            && matches!(
                self.kind_at(self.at - 1),
                Kind::Newline | Kind::Indent | Kind::Dedent | Kind::Semi | Kind::Colon
            );
        self.advance();
        let is_from = self.eat(Kind::From);
        let first = self.at;
        let operand = match self.kind {
            _ if is_from => self.expression()?,
            kind if kind.starts_expression() => self.expressions()?,
            _ => Node::LEAF,
        };
        let value = (self.at > first).then(|| self.deferred_from(first));
        if let Some(facts) = self.facts() {
            facts.yields.push(Yield { value, is_from, is_statement: starts_statement });
        }
        Ok(Node::LEAF.over(operand))
    }
}

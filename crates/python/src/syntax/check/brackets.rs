//! The grammar of what stands in brackets: displays, comprehensions, subscripts, arguments and f-string fields.

use super::expression::Node;
use super::{Checked, Checker};
use crate::syntax::token::{Kind, Token};

impl Checker<'_> {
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
                    node = node.over(Node::LEAF.over(self.field()?));
                }
                self.expect(Kind::FormatEnd, "the end of the string")?;
            }
        }
        Ok(node)
    }

    fn field(&mut self) -> Checked<Node> {
        let is_starred = self.kind == Kind::Star;
        let node = if is_starred { self.starred_or_expression()? } else { self.value()? };
        if is_starred && self.kind != Kind::Comma {
            return Err(self.expected("`,` after a starred expression"));
        }
        let node = if is_starred { self.rest_of_sequence(node, Self::starred_or_expression)? } else { node };
        self.expect(Kind::FieldEnd, "`}`").map(|()| node)
    }

    pub(super) fn parenthesised(&mut self) -> Checked<Node> {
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
        self.close(Kind::Rpar, "`,` or `)`").map(|()| node)
    }

    /// The rest of a list or set whose first item, which starts at token `first`, has been read.
    fn display(&mut self, item: Node, first: usize) -> Checked<Node> {
        if self.is_at_comprehension() {
            self.comprehension(item, first)
        } else {
            self.rest_of_sequence(item, Self::starred_or_named)
        }
    }

    pub(super) fn list(&mut self) -> Checked<Node> {
        self.advance();
        let mut node = Node::EMPTY_SEQUENCE;
        if self.kind != Kind::Rsqb {
            let (first, item) = (self.at, self.starred_or_named()?);
            node = self.display(item, first)?;
        }
        self.close(Kind::Rsqb, "`,` or `]`").map(|()| node)
    }

    pub(super) fn set_or_dict(&mut self) -> Checked<Node> {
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
        self.close(Kind::Rbrace, "`,` or `}`").map(|()| node)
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

    pub(super) fn subscript(&mut self) -> Checked<Node> {
        self.advance();
        let mut node = Node::LEAF;
        self.items(Kind::Rsqb, |this| this.slice().map(|item| node = node.over(item)))?;
        self.close(Kind::Rsqb, "`,` or `]`").map(|()| node)
    }

    /// One item of a subscript: `a`, `*a` or `[a]:[b][:[c]]`
    fn slice(&mut self) -> Checked<Node> {
        let mut node = match self.kind {
            Kind::Star => return self.starred(Self::expression),
            _ if self.is_at_walrus() => return self.named(),
            Kind::Colon => Node::LEAF,
            _ => self.expression()?,
        };
        for _ in 0..2 {
            if self.eat(Kind::Colon) && self.kind.starts_expression() {
                node = node.over(self.expression()?);
            }
        }
        Ok(node)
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
                    // The call's parentheses are the generator's too.
                    self.tokens[first - 1].inserts |= Token::TWICE;
                    self.tokens[self.at].inserts |= Token::TWICE;
                }
                argument
            };
            node.depth = node.depth.max(argument.depth);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.close(Kind::Rpar, "`,` or `)`")?;
        self.distinct_names(first_name, "keyword").map(|()| node)
    }
}

//! From rustpython's expressions to ours. Names and values are moved, not copied.

use std::sync::Arc;

use lockstep_core::Span;
use rustpython_parser::ast;

use crate::syntax::{newer, span_of};
use crate::{Call, Expr, ExprKind, Keyword, Literal, Operator, OtherExpr, Parameter, ParameterKind, TypeParameter};

/// The deepest [`Expr`] tree, so that code which recurses over one needs no guard of its own.
pub const MAX_EXPR_DEPTH: usize = 200;

#[derive(Clone, Copy)]
pub(crate) struct ExprLowering<'a> {
    text: &'a str,
    /// The span of everything, when `text` is not the file's.
    fixed_span: Option<Span>,
    depth: usize,
}

impl<'a> ExprLowering<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, fixed_span: None, depth: 1 }
    }

    pub(crate) fn with_fixed_span(self, span: Span) -> Self {
        Self { fixed_span: Some(span), ..self }
    }

    pub(crate) fn expr(self, node: ast::Expr) -> Expr {
        let span = self.fixed_span.unwrap_or(span_of(&node));
        let is_leaf = matches!(node, ast::Expr::Name(_) | ast::Expr::Constant(_));
        let kind = if self.depth < MAX_EXPR_DEPTH || is_leaf {
            Self { depth: self.depth + 1, ..self }.kind(node)
        } else {
            ExprKind::Other(OtherExpr::TooDeep)
        };
        Expr { span, kind }
    }

    pub(super) fn all(self, nodes: Vec<ast::Expr>) -> Vec<Expr> {
        super::exactly(nodes, |node| self.expr(node))
    }

    pub(super) fn optional(self, node: Option<Box<ast::Expr>>) -> Option<Expr> {
        node.map(|node| self.expr(*node))
    }

    pub(super) fn shared(self, node: ast::Expr) -> Arc<Expr> {
        Arc::new(self.expr(node))
    }

    fn kind(self, node: ast::Expr) -> ExprKind {
        use ast::Expr as Node;
        match node {
            Node::Name(node) => ExprKind::Name(node.id.into()),
            Node::Attribute(node) => ExprKind::Attribute(self.shared(*node.value), node.attr.into()),
            Node::Subscript(node) => ExprKind::Subscript(self.shared(*node.value), self.shared(*node.slice)),
            Node::Constant(node) => constant(node.value),
            Node::Tuple(node) => ExprKind::Tuple(self.all(node.elts)),
            Node::List(node) => match newer::string_kind(&node, self.text) {
                Some(kind) => ExprKind::Other(kind),
                None => ExprKind::List(self.all(node.elts)),
            },
            Node::Set(node) => ExprKind::Set(self.all(node.elts)),
            Node::Dict(node) => {
                ExprKind::Dict(super::exactly(node.keys.into_iter().zip(node.values), |(key, value)| {
                    (key.map(|key| self.expr(key)), self.expr(value))
                }))
            }
            Node::Call(node) => ExprKind::Call(Arc::new(Call {
                function: self.expr(*node.func),
                arguments: self.all(node.args),
                keywords: self.keywords(node.keywords),
            })),
            Node::Starred(node) => ExprKind::Starred(self.shared(*node.value)),
            Node::UnaryOp(node) => ExprKind::Unary(unary_operator(node.op), self.shared(*node.operand)),
            Node::BinOp(node) => {
                ExprKind::Binary(self.shared(*node.left), binary_operator(node.op), self.shared(*node.right))
            }
            Node::BoolOp(node) => ExprKind::Boolean(boolean_operator(node.op), self.all(node.values)),
            Node::Compare(node) => {
                let rest = node.ops.into_iter().map(comparison_operator).zip(self.all(node.comparators));
                ExprKind::Compare(self.shared(*node.left), rest.collect())
            }
            Node::IfExp(node) => {
                ExprKind::Conditional(Box::new([node.test, node.body, node.orelse].map(|part| self.expr(*part))))
            }
            Node::Slice(node) => {
                ExprKind::Slice(Box::new([node.lower, node.upper, node.step].map(|part| self.optional(part))))
            }
            Node::Lambda(node) => ExprKind::Lambda(self.parameters(*node.args), self.shared(*node.body)),
            Node::JoinedStr(_) | Node::FormattedValue(_) => ExprKind::Other(OtherExpr::FormattedString),
            Node::ListComp(_) => ExprKind::Other(OtherExpr::ListComprehension),
            Node::SetComp(_) => ExprKind::Other(OtherExpr::SetComprehension),
            Node::DictComp(_) => ExprKind::Other(OtherExpr::DictComprehension),
            Node::GeneratorExp(_) => ExprKind::Other(OtherExpr::Generator),
            Node::Await(_) => ExprKind::Other(OtherExpr::Await),
            Node::Yield(_) | Node::YieldFrom(_) => ExprKind::Other(OtherExpr::Yield),
            Node::NamedExpr(_) => ExprKind::Other(OtherExpr::Named),
        }
    }

    pub(super) fn keywords(self, keywords: Vec<ast::Keyword>) -> Vec<Keyword> {
        super::exactly(keywords, |keyword| Keyword {
            name: keyword.arg.map(Into::into),
            value: self.expr(keyword.value),
        })
    }

    pub(crate) fn parameters(self, list: ast::Arguments) -> Vec<Parameter> {
        let stars = usize::from(list.vararg.is_some()) + usize::from(list.kwarg.is_some());
        let mut all = Vec::with_capacity(list.posonlyargs.len() + list.args.len() + list.kwonlyargs.len() + stars);
        let named = |kind| move |node: ast::ArgWithDefault| self.parameter(node.def, node.default, kind);
        all.extend(list.posonlyargs.into_iter().map(named(ParameterKind::PositionalOnly)));
        all.extend(list.args.into_iter().map(named(ParameterKind::PositionalOrKeyword)));
        all.extend(list.vararg.map(|node| self.parameter(*node, None, ParameterKind::VarPositional)));
        all.extend(list.kwonlyargs.into_iter().map(named(ParameterKind::KeywordOnly)));
        all.extend(list.kwarg.map(|node| self.parameter(*node, None, ParameterKind::VarKeyword)));
        all
    }

    fn parameter(self, node: ast::Arg, default: Option<Box<ast::Expr>>, kind: ParameterKind) -> Parameter {
        let mut span = span_of(&node);
        if let Some(default) = &default {
            span.end = self.end_with_parentheses(span.end, span_of(&**default));
        }
        Parameter {
            span: self.fixed_span.unwrap_or(span),
            name: node.arg.into(),
            kind,
            annotation: self.optional(node.annotation),
            default: self.optional(default),
        }
    }

    /// The end of `value` together with the parentheses around it that open after `from`.
    fn end_with_parentheses(self, from: u32, value: Span) -> u32 {
        let before = self.text.get(from as usize..value.start as usize).unwrap_or_default();
        let open = outside_comments(before).filter(|&(_, byte)| byte == b'(').count();
        let mut closers = outside_comments(&self.text[value.end as usize..]).filter(|&(_, byte)| byte == b')');
        let closer = open.checked_sub(1).and_then(|last| closers.nth(last));
        value.end + closer.map_or(0, |(offset, _)| offset as u32 + 1)
    }

    pub(super) fn type_parameters(self, nodes: Vec<ast::TypeParam>) -> Vec<TypeParameter> {
        super::exactly(nodes, |node| {
            let span = span_of(&node);
            let newer::TypeParameter { name, stars, bound, default } = newer::type_parameter(&node, self.text);
            let [bound, default] = [bound, default].map(|part| part.map(|part| self.expr(part.clone())));
            TypeParameter { span, name: name.to_owned(), stars, bound, default }
        })
    }
}

/// The bytes of text that holds no string, with their offsets.
fn outside_comments(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut is_comment = false;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        is_comment = byte == b'#' || (is_comment && byte != b'\n');
        !is_comment
    })
}

fn constant(value: ast::Constant) -> ExprKind {
    ExprKind::Literal(match value {
        ast::Constant::None => Literal::None,
        ast::Constant::Ellipsis => Literal::Ellipsis,
        ast::Constant::Bool(value) => Literal::Bool(value),
        ast::Constant::Int(value) => Literal::Int(value),
        ast::Constant::Float(value) => Literal::Float(value),
        ast::Constant::Complex { imag, .. } => Literal::Imaginary(imag),
        ast::Constant::Str(value) => Literal::Str(value),
        ast::Constant::Bytes(value) => Literal::Bytes(value),
        ast::Constant::Tuple(_) => unreachable!("only rustpython's optimiser makes these"),
    })
}

macro_rules! same_names {
    ($($function:ident: $type:ident { $($variant:ident)* })*) => {$(
        pub(crate) fn $function(operator: ast::$type) -> Operator {
            match operator { $(ast::$type::$variant => Operator::$variant,)* }
        }
    )*};
}

same_names! {
    unary_operator: UnaryOp { Invert Not UAdd USub }
    binary_operator: Operator { Add Sub Mult MatMult Div FloorDiv Mod Pow LShift RShift BitOr BitXor BitAnd }
    boolean_operator: BoolOp { And Or }
    comparison_operator: CmpOp { Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn }
}

//! The small expression tree of declarations: types, defaults, decorators and values.

use std::sync::Arc;

use lockstep_core::Span;
use lockstep_core::repr::{repr_bytes, repr_float, repr_str};
use num_bigint::BigInt;

/// An expression. Its span leaves out any parentheses around it, except a tuple's own.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Expr {
    /// Where it is written.
    pub span: Span,
    /// What it is.
    pub kind: ExprKind,
}

/// The forms of expression that declarations are made of. Readers clone them freely, so the usual ones share their parts.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum ExprKind {
    /// `name`
    Name(String),
    /// `value.name`
    Attribute(Arc<Expr>, String),
    /// `value[index]`. Several indices are one [`ExprKind::Tuple`].
    Subscript(Arc<Expr>, Arc<Expr>),
    /// A constant. `-1` is [`ExprKind::Unary`]; adjacent strings are joined.
    Literal(Literal),
    /// `(a, b)`
    Tuple(Vec<Expr>),
    /// `[a, b]`
    List(Vec<Expr>),
    /// `{a, b}`
    Set(Vec<Expr>),
    /// `{key: value}`. `**value` has no key.
    Dict(Vec<(Option<Expr>, Expr)>),
    /// `function(a, b=c)`
    Call(Arc<Call>),
    /// `*value`
    Starred(Arc<Expr>),
    /// `-x`, `+x`, `~x`, `not x`
    Unary(Operator, Arc<Expr>),
    /// `left | right`, and the other arithmetic and bitwise operators.
    Binary(Arc<Expr>, Operator, Arc<Expr>),
    /// `a and b and c`, `a or b`
    Boolean(Operator, Vec<Expr>),
    /// `left < a <= b`
    Compare(Arc<Expr>, Vec<(Operator, Expr)>),
    /// `body if test else otherwise`, as `[test, body, otherwise]`.
    Conditional(Box<[Expr; 3]>),
    /// `lower:upper:step`
    Slice(Box<[Option<Expr>; 3]>),
    /// `lambda parameters: body`
    Lambda(Vec<crate::Parameter>, Arc<Expr>),
    /// Anything else. Only the span is kept.
    Other(OtherExpr),
}

/// The kind of an expression that is kept as a span.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum OtherExpr {
    /// `f"..."`, alone or beside plain strings.
    FormattedString,
    /// `t"..."`
    TemplateString,
    /// `[x for x in xs]`
    ListComprehension,
    /// `{x for x in xs}`
    SetComprehension,
    /// `{k: v for k, v in xs}`
    DictComprehension,
    /// `(x for x in xs)`
    Generator,
    /// `await x`
    Await,
    /// `yield x`, `yield from xs`
    Yield,
    /// `name := value`
    Named,
    /// A part that lies deeper than [`MAX_EXPR_DEPTH`](crate::MAX_EXPR_DEPTH).
    TooDeep,
    /// A [`Deferred`](crate::Deferred) that is no value by itself, such as `*xs`.
    Invalid,
}

/// A call.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// What is called.
    pub function: Expr,
    /// Positional arguments, `*starred` ones included.
    pub arguments: Vec<Expr>,
    /// Keyword arguments.
    pub keywords: Vec<Keyword>,
}

/// `name=value` or `**value`, in a call or among a class's bases.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Keyword {
    /// `None` for `**value`.
    pub name: Option<String>,
    /// The argument.
    pub value: Expr,
}

/// A constant, with its value.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Literal {
    /// `None`
    None,
    /// `...`
    Ellipsis,
    /// `True` or `False`.
    Bool(bool),
    /// An integer of any size.
    Int(BigInt),
    /// A float.
    Float(f64),
    /// `2j`
    Imaginary(f64),
    /// A string, with escapes decoded. A lone surrogate becomes U+FFFD.
    Str(String),
    /// A bytes literal.
    Bytes(Vec<u8>),
}

macro_rules! operators {
    ($($variant:ident $symbol:literal,)*) => {
        /// An operator of any arity.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Operator {
            $(#[doc = concat!("`", $symbol, "`")] $variant,)*
        }

        impl Operator {
            /// Every operator.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// How it is written, such as `+` or `not in`.
            pub fn symbol(self) -> &'static str {
                match self { $(Self::$variant => $symbol,)* }
            }

            /// The name of its class in Python's `ast` module, such as `Add` or `NotIn`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!($variant),)* }
            }
        }
    };
}

operators! {
    Add "+", Sub "-", Mult "*", MatMult "@", Div "/", FloorDiv "//", Mod "%", Pow "**",
    LShift "<<", RShift ">>", BitOr "|", BitXor "^", BitAnd "&",
    UAdd "+", USub "-", Invert "~", Not "not", And "and", Or "or",
    Eq "==", NotEq "!=", Lt "<", LtE "<=", Gt ">", GtE ">=",
    Is "is", IsNot "is not", In "in", NotIn "not in",
}

impl Literal {
    /// Python's `repr()` of the value.
    pub fn repr(&self) -> String {
        match self {
            Self::None => "None".to_owned(),
            Self::Ellipsis => "Ellipsis".to_owned(),
            Self::Bool(value) => if *value { "True" } else { "False" }.to_owned(),
            Self::Int(value) => value.to_string(),
            Self::Float(value) => repr_float(*value),
            Self::Imaginary(value) => format!("{}j", repr_float(*value).trim_end_matches(".0")),
            Self::Str(value) => repr_str(value),
            Self::Bytes(value) => repr_bytes(value),
        }
    }

    /// Python's `str()` of the value.
    pub fn str(&self) -> String {
        match self {
            Self::Str(value) => value.clone(),
            other => other.repr(),
        }
    }
}

impl Call {
    /// The value of the keyword argument `name`.
    pub fn keyword(&self, name: &str) -> Option<&Expr> {
        Keyword::find(&self.keywords, name)
    }

    /// The argument given at `position` or as `name`.
    pub fn argument(&self, position: usize, name: &str) -> Option<&Expr> {
        self.arguments.get(position).or_else(|| self.keyword(name))
    }
}

impl Keyword {
    pub(crate) fn find<'a>(keywords: &'a [Self], name: &str) -> Option<&'a Expr> {
        let keyword = keywords.iter().find(|keyword| keyword.name.as_deref() == Some(name))?;
        Some(&keyword.value)
    }
}

impl Expr {
    /// The identifier, if this is a bare name.
    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The constant, if this is one.
    pub fn as_literal(&self) -> Option<&Literal> {
        match &self.kind {
            ExprKind::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    /// The value, if this is a string literal.
    pub fn as_str(&self) -> Option<&str> {
        match self.as_literal()? {
            Literal::Str(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if this is `True` or `False`.
    pub fn as_bool(&self) -> Option<bool> {
        match self.as_literal()? {
            Literal::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// The value, if this is an integer literal, with or without a sign.
    pub fn as_int(&self) -> Option<BigInt> {
        match &self.kind {
            ExprKind::Literal(Literal::Int(value)) => Some(value.clone()),
            ExprKind::Unary(Operator::USub, operand) => Some(-operand.as_int()?),
            ExprKind::Unary(Operator::UAdd, operand) => operand.as_int(),
            _ => None,
        }
    }

    /// The call, if this is one.
    pub fn as_call(&self) -> Option<&Call> {
        match &self.kind {
            ExprKind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// `"a.b.c"`, if this is a name or a chain of attributes on a name.
    pub fn dotted_name(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Name(name) => Some(name.clone()),
            ExprKind::Attribute(value, name) => Some(value.dotted_name()? + "." + name),
            _ => None,
        }
    }

    /// The last identifier of a name or an attribute: `c` for `a.b.c`.
    pub fn last_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) | ExprKind::Attribute(_, name) => Some(name),
            _ => None,
        }
    }

    /// What is called or subscripted: `f` for `f(x)` and `f[x]`, and otherwise the expression itself.
    pub fn head(&self) -> &Self {
        match &self.kind {
            ExprKind::Call(call) => &call.function,
            ExprKind::Subscript(value, _) => value,
            _ => self,
        }
    }

    /// The items of a tuple, or else the expression alone: the arguments of a subscript.
    pub fn items(&self) -> &[Self] {
        match &self.kind {
            ExprKind::Tuple(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Calls `visit` on each direct part.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        match &self.kind {
            ExprKind::Name(_) | ExprKind::Literal(_) | ExprKind::Other(_) => {}
            ExprKind::Attribute(value, _) | ExprKind::Starred(value) | ExprKind::Unary(_, value) => visit(value),
            ExprKind::Subscript(left, right) | ExprKind::Binary(left, _, right) => {
                visit(left);
                visit(right);
            }
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) | ExprKind::Boolean(_, items) => {
                for item in items {
                    visit(item);
                }
            }
            ExprKind::Dict(entries) => {
                for (key, value) in entries {
                    if let Some(key) = key {
                        visit(key);
                    }
                    visit(value);
                }
            }
            ExprKind::Call(call) => {
                visit(&call.function);
                let keywords = call.keywords.iter().map(|keyword| &keyword.value);
                for argument in call.arguments.iter().chain(keywords) {
                    visit(argument);
                }
            }
            ExprKind::Compare(left, rest) => {
                visit(left);
                for (_, operand) in rest.iter() {
                    visit(operand);
                }
            }
            ExprKind::Conditional(parts) => {
                for part in parts.iter() {
                    visit(part);
                }
            }
            ExprKind::Slice(parts) => {
                for part in parts.iter().flatten() {
                    visit(part);
                }
            }
            ExprKind::Lambda(parameters, body) => {
                let defaults = parameters.iter().filter_map(|parameter| parameter.default.as_ref());
                for default in defaults {
                    visit(default);
                }
                visit(body);
            }
        }
    }
}

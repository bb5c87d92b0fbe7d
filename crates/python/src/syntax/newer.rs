//! Reads back the syntax that rustpython does not know, which [`super::feed`] showed it in an older form.
//!
//! | Written | Parsed as |
//! |---|---|
//! | `except A, B:` | `except (A, B):` |
//! | `f"{a!r:{b}}" "text"`, `t"{a}"` | `[(a), (b)]`, `[(a)]` |
//! | `[T: Bound = Default]` | `[T: [Bound, Default]]` |
//! | `[T = Default]`, `[*Ts = Default]` | `[T: [Default]]`, with any stars as part of the name |
//!
//! An inserted bracket has the range of the token that it replaces, so the text tells it from a real one.

use rustpython_parser::ast::{self, Ranged};

use super::{Opening, span_of};
use crate::OtherExpr;

fn text_from<'a>(node: &impl Ranged, text: &'a str) -> &'a str {
    &text[span_of(node).start as usize..]
}

/// Which kind of string `list` stands for, unless it is a real list.
pub(crate) fn string_kind(list: &ast::ExprList, text: &str) -> Option<OtherExpr> {
    let text = text_from(list, text);
    let kind = || if Opening::of(text).is_template { OtherExpr::TemplateString } else { OtherExpr::FormattedString };
    (!text.starts_with(['[', '('])).then(kind)
}

/// The bound and the default that `bound` stands for, if it is a rewritten one.
fn bound_and_default<'a>(bound: &'a ast::Expr, text: &str) -> Option<&'a [ast::Expr]> {
    bound.as_list_expr().filter(|list| text_from(*list, text).starts_with([':', '='])).map(|list| &*list.elts)
}

/// A type parameter as it was written.
pub(crate) struct TypeParameter<'a> {
    pub(crate) name: &'a str,
    pub(crate) stars: u8,
    pub(crate) bound: Option<&'a ast::Expr>,
    pub(crate) default: Option<&'a ast::Expr>,
}

pub(crate) fn type_parameter<'a>(parameter: &'a ast::TypeParam, text: &str) -> TypeParameter<'a> {
    let (name, stars, bound) = match parameter {
        ast::TypeParam::TypeVar(parameter) => (&parameter.name, 0, parameter.bound.as_deref()),
        ast::TypeParam::TypeVarTuple(parameter) => (&parameter.name, 1, None),
        ast::TypeParam::ParamSpec(parameter) => (&parameter.name, 2, None),
    };
    match bound.and_then(|bound| bound_and_default(bound, text)?.split_last()) {
        Some((default, bound)) => TypeParameter {
            name: name.rsplit(|character: char| character == '*' || character.is_whitespace()).next().unwrap_or(name),
            stars: name.bytes().take_while(|&byte| byte == b'*').count() as u8,
            bound: bound.first(),
            default: Some(default),
        },
        None => TypeParameter { name, stars, bound, default: None },
    }
}

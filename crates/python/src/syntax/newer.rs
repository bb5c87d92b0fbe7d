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

/// A type parameter as it was written.
pub(crate) struct TypeParameter {
    pub(crate) name: String,
    pub(crate) stars: u8,
    pub(crate) bound: Option<ast::Expr>,
    pub(crate) default: Option<ast::Expr>,
}

pub(crate) fn type_parameter(parameter: ast::TypeParam, text: &str) -> TypeParameter {
    let (name, stars, bound) = match parameter {
        ast::TypeParam::TypeVar(parameter) => (parameter.name, 0, parameter.bound.map(|bound| *bound)),
        ast::TypeParam::TypeVarTuple(parameter) => (parameter.name, 1, None),
        ast::TypeParam::ParamSpec(parameter) => (parameter.name, 2, None),
    };
    match bound {
        Some(ast::Expr::List(mut list)) if text_from(&list, text).starts_with([':', '=']) => {
            let stars = name.bytes().take_while(|&byte| byte == b'*').count() as u8;
            let name = name.rsplit(|character: char| character == '*' || character.is_whitespace()).next();
            let default = list.elts.pop();
            TypeParameter { name: name.unwrap_or_default().to_owned(), stars, bound: list.elts.pop(), default }
        }
        bound => TypeParameter { name: name.into(), stars, bound, default: None },
    }
}

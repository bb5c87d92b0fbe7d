//! From text to rustpython's syntax tree.
//!
//! [`lexer`] makes tokens, [`check`] refuses bad syntax and deep nesting before any tree exists, and [`feed`] shows
//! rustpython the tokens that the caller needs, in the syntax that it knows.

mod check;
mod comments;
mod feed;
mod lexer;
pub(crate) mod newer;
mod strings;
mod token;

use std::ops::Range;

use lockstep_core::{Diagnostic, Source, Span, on_large_stack};
use rustpython_parser::ast::{self, Ranged};
use rustpython_parser::{Mode, ParseError};

pub(crate) use self::check::Findings;
pub(crate) use self::comments::TypeComments;
pub(crate) use self::feed::Detail;
pub(crate) use self::strings::Opening;
use self::token::{Kind, Token};
pub use self::token::{is_identifier, is_keyword};

/// The deepest syntax tree that is read. Each operator of a chain, and each `elif`, is a level.
pub const MAX_NESTING: u32 = 3000;
/// CPython's own limit.
const MAX_BRACKETS: usize = 200;
/// CPython's own limit.
const MAX_INDENTS: usize = 100;
/// A tree this shallow is safe to walk on any thread's stack.
const SHALLOW: u32 = 64;

#[derive(Debug, Clone)]
pub(crate) struct SyntaxError {
    span: Span,
    code: &'static str,
    message: String,
}

impl SyntaxError {
    fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { span: Span::new(range.start, range.end), code: "python-syntax", message: message.into() }
    }

    fn over_limit(self) -> Self {
        Self { code: "python-limit", ..self }
    }

    pub(crate) fn in_source(self, source: &Source) -> Diagnostic {
        let span = self.span;
        self.shown_at(source, span)
    }

    pub(crate) fn shown_at(self, source: &Source, span: Span) -> Diagnostic {
        Diagnostic::error(self.code, self.message).at(source.at(span))
    }
}

impl From<ParseError> for SyntaxError {
    fn from(error: ParseError) -> Self {
        let offset = error.offset.to_usize();
        Self::new(offset..offset, error.error.to_string())
    }
}

fn span(start: u32, end: u32) -> Span {
    Span { start, end }
}

pub(crate) fn span_of(node: &impl Ranged) -> Span {
    span(node.start().to_u32(), node.end().to_u32())
}

fn with_room_for<T: Send>(depth: u32, work: impl FnOnce() -> T + Send) -> T {
    if depth <= SHALLOW { work() } else { on_large_stack(work) }
}

/// A file whose tokens have passed the check.
struct CheckedFile<'a> {
    text: &'a str,
    detail: Detail,
    tokens: Vec<Token>,
    findings: Findings,
    comments: TypeComments,
}

impl<'a> CheckedFile<'a> {
    fn new(text: &'a str, detail: Detail) -> Result<Self, SyntaxError> {
        if u32::try_from(text.len()).is_err() {
            return Err(SyntaxError::new(0..0, "the file is larger than 4 GiB").over_limit());
        }
        if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
            return Err(SyntaxError::new(offset..offset + 1, "Python source cannot hold a NUL byte; is it UTF-16?"));
        }
        let (mut tokens, comments) = lexer::lex_module(text)?;
        let findings = check::check_module(text, &mut tokens, detail)?;
        Ok(Self { text, detail, tokens, findings, comments })
    }

    fn tree(&self) -> Result<Vec<ast::Stmt>, SyntaxError> {
        let tokens = feed::Feed::new(self.text, &self.tokens, &self.findings.functions, self.detail);
        let tree = rustpython_parser::parse_tokens(tokens, Mode::Module, "")?;
        Ok(tree.module().map(|module| module.body).unwrap_or_default())
    }
}

/// Runs `work` on a file's statements, on a stack deep enough to walk and drop them.
pub(crate) fn with_module<T: Send>(
    text: &str,
    detail: Detail,
    work: impl FnOnce(Vec<ast::Stmt>, Findings, TypeComments) -> T + Send,
) -> Result<T, SyntaxError> {
    let file = CheckedFile::new(text, detail)?;
    with_room_for(file.findings.depth, || {
        let tree = file.tree()?;
        drop(file.tokens);
        Ok(work(tree, file.findings, file.comments))
    })
}

/// Runs `work` on the whole trees of several files, on a large stack. F-strings are rustpython's own `JoinedStr`.
#[allow(dead_code)]
pub(crate) fn with_asts<T: Send>(
    sources: &[Source],
    work: impl FnOnce(&[Vec<ast::Stmt>]) -> T + Send,
) -> Result<T, Vec<Diagnostic>> {
    on_large_stack(|| {
        let (mut trees, mut errors) = (Vec::new(), Vec::new());
        for source in sources {
            match CheckedFile::new(source.text(), Detail::Values).and_then(|file| file.tree()) {
                Ok(tree) => trees.push(tree),
                Err(error) => errors.push(error.in_source(source)),
            }
        }
        if errors.is_empty() { Ok(work(&trees)) } else { Err(errors) }
    })
}

/// Runs `work` on the expression in a part of `text`, read as if it stood in parentheses.
pub(crate) fn with_expression<T: Send>(
    text: &str,
    range: Range<usize>,
    work: impl FnOnce(ast::Expr) -> T + Send,
) -> Result<T, SyntaxError> {
    with_expression_tokens(text, lexer::lex_expression(text, range)?, work)
}

/// The same for `(A, *B) -> C`, which is read as `[A, B], C`.
pub(crate) fn with_signature<T: Send>(
    text: &str,
    range: Range<usize>,
    work: impl FnOnce(ast::Expr) -> T + Send,
) -> Result<T, SyntaxError> {
    let mut tokens = lexer::lex_expression(text, range.clone())?;
    let mut open = 0;
    tokens.retain(|token| {
        open += token.kind.bracket_change();
        open != 1 || !matches!(token.kind, Kind::Star | Kind::DoubleStar)
    });
    let arrow = tokens.iter().position(|token| token.kind == Kind::Rarrow);
    match &mut tokens[..arrow.map_or(0, |arrow| arrow + 1)] {
        [open, .., close, arrow] if open.kind == Kind::Lpar && close.kind == Kind::Rpar => {
            (open.kind, close.kind, arrow.kind) = (Kind::Lsqb, Kind::Rsqb, Kind::Comma);
        }
        _ => return Err(SyntaxError::new(range, "expected `(...) -> type`")),
    }
    with_expression_tokens(text, tokens, work)
}

fn with_expression_tokens<T: Send>(
    text: &str,
    mut tokens: Vec<Token>,
    work: impl FnOnce(ast::Expr) -> T + Send,
) -> Result<T, SyntaxError> {
    let depth = check::check_expression(text, &mut tokens)?;
    if let [first, .., _] = tokens.as_mut_slice()
        && first.kind == Kind::Yield
    {
        first.inserts |= Token::PAREN_BEFORE;
        let last = tokens.len() - 2;
        tokens[last].inserts |= Token::PAREN_AFTER;
    }
    with_room_for(depth, || {
        let tokens = feed::Feed::new(text, &tokens, &[], Detail::Names);
        match rustpython_parser::parse_tokens(tokens, Mode::Expression, "")? {
            ast::Mod::Expression(tree) => Ok(work(*tree.body)),
            _ => unreachable!("the mode decides the kind of tree"),
        }
    })
}

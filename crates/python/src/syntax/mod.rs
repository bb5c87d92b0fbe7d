//! From text to rustpython's syntax tree.
//!
//! [`lexer`] makes tokens, [`check`] refuses bad syntax and deep nesting before any tree exists, [`outline`] gathers
//! facts about bodies, and [`feed`] shows rustpython the tokens that the caller needs, in the syntax that it knows.

mod check;
mod comments;
mod feed;
mod flow;
mod lexer;
pub(crate) mod newer;
mod numbers;
mod outline;
mod strings;
mod token;

use std::ops::Range;

use lockstep_core::{Diagnostic, Source, Span, on_large_stack};
use rustpython_parser::ast::{self, Ranged};
use rustpython_parser::{Mode, ParseError};

pub(crate) use self::comments::TypeComments;
pub(crate) use self::feed::Detail;
pub(crate) use self::outline::Findings;
pub(crate) use self::strings::Opening;
pub(crate) use self::token::identifier;
use self::token::{Kind, Token};
pub use self::token::{is_identifier, is_keyword};
use crate::codes;

/// The deepest syntax tree that is read. Each operator of a chain, and each `elif`, is a level.
pub const MAX_NESTING: u32 = 3000;
/// CPython's own limit.
const MAX_BRACKETS: usize = 200;
/// CPython's own limit.
const MAX_INDENTS: usize = 100;
/// A tree takes a few hundred bytes for each token.
const MAX_TOKENS: usize = 4_000_000;
/// A tree this shallow is safe to walk on any thread's stack.
const SHALLOW: u32 = 64;

#[derive(Debug, Clone)]
pub(crate) struct SyntaxError {
    span: Span,
    code: &'static str,
    message: String,
    /// How it competes with another error. As in CPython, a broken literal or bracket explains the bad grammar
    /// before it, while bad indentation is more likely the result.
    rank: Rank,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Layout,
    Ordinary,
    Decisive,
}

impl SyntaxError {
    fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span: Span::new(range.start, range.end),
            code: codes::PYTHON_SYNTAX,
            message: message.into(),
            rank: Rank::Ordinary,
        }
    }

    fn over_limit(self) -> Self {
        Self { code: codes::PYTHON_LIMIT, ..self }
    }

    fn ranked(self, rank: Rank) -> Self {
        Self { rank, ..self }
    }

    /// Whether this error of grammar is the one to report, when the lexer has stopped at `other`.
    fn wins_over(&self, other: &Self, text: &str) -> bool {
        let between = text.get(self.span.start as usize..other.span.start as usize);
        self.rank > other.rank && between.is_some_and(|between| between.contains('\n'))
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

/// As in CPython, a compound statement takes in a `;` that ends its last line.
pub(crate) fn statement_span(node: &ast::Stmt, text: &str) -> Span {
    use ast::Stmt::*;
    let span = span_of(node);
    let is_compound = matches!(node, FunctionDef(_) | AsyncFunctionDef(_) | ClassDef(_) | If(_) | Match(_))
        || matches!(node, For(_) | AsyncFor(_) | While(_) | With(_) | AsyncWith(_) | Try(_) | TryStar(_));
    match text[span.end as usize..].trim_start_matches([' ', '\t']).strip_prefix(';') {
        Some(after) if is_compound => Span { end: (text.len() - after.len()) as u32, ..span },
        _ => span,
    }
}

impl crate::Module {
    /// The tokens of a definition or of the whole file. Line ends are among them, and indentation is not.
    pub fn tokens(&self, part: Span) -> Vec<Span> {
        let tokens = lexer::lex_module(self.text(part)).0.into_iter().filter(|token| token.start < token.end);
        tokens.map(|token| span(part.start + token.start, part.start + token.end)).collect()
    }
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
    /// An upper bound on the depth of the tree.
    depth: u32,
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
        let (mut tokens, lexed) = lexer::lex_module(text);
        if let Some(token) = tokens.get(MAX_TOKENS) {
            return Err(SyntaxError::new(token.span().range(), "the file has more than 4 million tokens").over_limit());
        }
        let ((notes, depth), comments) = match (check::check_module(text, &mut tokens), lexed) {
            (Ok(checked), Ok(comments)) => (checked, comments),
            (Err(grammar), Err(lexical)) if grammar.wins_over(&lexical, text) => return Err(grammar),
            (_, Err(error)) | (Err(error), _) => return Err(error),
        };
        if detail == Detail::Values
            && let Some(token) = tokens.iter().find(|token| token.kind == Kind::TemplateStart)
        {
            return Err(SyntaxError::new(token.start as usize..token.end as usize, "a t-string cannot be evaluated"));
        }
        let findings = outline::outline(text, &mut tokens, &notes, detail);
        Ok(Self { text, detail, tokens, findings, depth, comments })
    }

    fn tree(&self) -> Result<Vec<ast::Stmt>, SyntaxError> {
        let feed = feed::Feed::new(self.text, &self.tokens, &self.findings.functions, self.detail);
        let tree = rustpython_parser::parse_tokens(feed, Mode::Module, "")?;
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
    with_room_for(file.depth, || {
        let tree = file.tree()?;
        drop(file.tokens);
        Ok(work(tree, file.findings, file.comments))
    })
}

/// Runs `work` on the whole trees of several files, on a large stack. F-strings are rustpython's own `JoinedStr`.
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

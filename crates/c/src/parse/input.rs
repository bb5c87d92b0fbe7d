//! Tokens as nom's input, the parser's errors, and the smallest parsers.

use std::cell::{Cell, RefCell, RefMut};
use std::iter::{Copied, Enumerate};
use std::slice::Iter;

use lockstep_core::{Budget, Diagnostic};
use nom::error::{ErrorKind, ParseError};
use nom::{Err, IResult, Needed};

use crate::codes;
use crate::lex::{Interner, Kind, Pos, Symbol, Token, sym};
use crate::limits;
use crate::preprocess::{Pragmas, Reach};
use crate::unit::{Integer, RecordId, TokenRange, Unit};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    C,
    /// Unknown names are types or export macros.
    Thnn,
    /// In `#if`, every integer is as wide as `intmax_t`.
    Condition,
    /// A macro's value, which must not define anything.
    Macro,
}

/// What C's grammar depends on, besides the tokens.
pub(super) struct Context<'a> {
    pub(super) mode: Mode,
    pub(super) names: &'a Interner,
    pub(super) pragmas: Option<&'a Pragmas>,
    /// For each token, the index that the pragmas know it by, if that is not its own.
    pub(super) origins: &'a [u32],
    all: &'a [Token],
    unit: &'a RefCell<Unit>,
    nesting: Budget,
    /// Parameter lists that are open.
    pub(super) prototypes: Cell<usize>,
    pub(super) records_begun: Cell<usize>,
    pub(super) type_parts: Cell<usize>,
    /// The record whose body is being read.
    pub(super) open_record: Cell<Option<RecordId>>,
    /// The compiler whose macros are in force is clang, and not GCC.
    pub(super) is_clang: bool,
    /// That is so because the user has named the compiler.
    pub(super) is_named_clang: bool,
    /// The unit is to keep every attribute.
    pub(super) keeps_attributes: bool,
    /// The first use of each, up to the number that is reported.
    pub(super) unknown_attributes: RefCell<Vec<(String, Pos)>>,
}

impl<'a> Context<'a> {
    /// `tokens` must end with `End`.
    pub(super) fn new(mode: Mode, tokens: &'a [Token], names: &'a Interner, unit: &'a RefCell<Unit>) -> Self {
        let zero = || Cell::new(0);
        Context {
            mode,
            names,
            pragmas: None,
            origins: &[],
            all: tokens,
            unit,
            nesting: Budget::new(limits::NESTING, usize::MAX),
            prototypes: zero(),
            records_begun: zero(),
            type_parts: zero(),
            open_record: Cell::new(None),
            is_clang: true,
            is_named_clang: false,
            keeps_attributes: false,
            unknown_attributes: RefCell::default(),
        }
    }

    pub(super) fn note_unknown_attribute(&self, scope: Option<&str>, name: Token) {
        let scope = scope.map(|scope| format!("{scope:.60}::")).unwrap_or_default();
        let spelling = format!("{scope}{:.60}", self.names.get(name.symbol));
        let mut seen = self.unknown_attributes.borrow_mut();
        if seen.len() < limits::ERRORS && seen.iter().all(|(other, _)| *other != spelling) {
            seen.push((spelling, name.pos));
        }
    }

    pub(super) fn input(&'a self) -> Input<'a> {
        Input { tokens: self.all, cx: self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub(super) tokens: &'a [Token],
    pub(super) cx: &'a Context<'a>,
}

pub(super) type Parsed<'a, T> = IResult<Input<'a>, T, Error>;
pub(super) type Checked<T> = Result<T, Err<Error>>;

impl<'a> Input<'a> {
    #[inline]
    pub(super) fn peek(self) -> Token {
        self.tokens[0]
    }

    #[inline]
    pub(super) fn at(self, symbol: Symbol) -> bool {
        self.tokens[0].symbol == symbol
    }

    /// The input after its first token. `End` is never passed.
    #[inline]
    pub(super) fn advance(self) -> Self {
        Input { tokens: &self.tokens[usize::from(self.tokens.len() > 1)..], ..self }
    }

    pub(super) fn index(self) -> usize {
        self.cx.all.len() - self.tokens.len()
    }

    pub(super) fn written_index(self) -> usize {
        self.cx.origins.get(self.index()).map_or(self.index(), |&origin| origin as usize)
    }

    /// What a pragma that is not known may do to a declaration that starts here.
    pub(super) fn pragma_reach(self) -> Reach {
        self.cx.pragmas.map_or(Reach::Nothing, |pragmas| pragmas.unknown_at(self.written_index()))
    }

    /// The tokens from here up to `rest`.
    pub(super) fn up_to(self, rest: Self) -> TokenRange {
        TokenRange { start: self.index() as u32, end: rest.index() as u32 }
    }

    /// Where the token before this input is.
    pub(super) fn previous_pos(self) -> Pos {
        self.cx.all[self.index().saturating_sub(1)].pos
    }

    #[inline]
    pub(super) fn unit(self) -> RefMut<'a, Unit> {
        self.cx.unit.borrow_mut()
    }

    pub(super) fn text(self, symbol: Symbol) -> &'a str {
        self.cx.names.get(symbol)
    }

    /// The type of a comparison.
    pub(super) fn truth_type(self) -> Integer {
        if self.cx.mode == Mode::Condition { Integer::LongLong } else { Integer::Int }
    }

    /// Nothing of the kind starts here, so another rule may be tried.
    pub(super) fn expected<T>(self, what: &'static str) -> Checked<T> {
        Err(Err::Error(Error::Expected { what, found: self.peek() }))
    }
}

impl<'a> nom::Input for Input<'a> {
    type Item = Token;
    type Iter = Copied<Iter<'a, Token>>;
    type IterIndices = Enumerate<Self::Iter>;

    fn input_len(&self) -> usize {
        self.tokens.len()
    }

    fn take(&self, index: usize) -> Self {
        Input { tokens: &self.tokens[..index], ..*self }
    }

    fn take_from(&self, index: usize) -> Self {
        Input { tokens: &self.tokens[index..], ..*self }
    }

    fn take_split(&self, index: usize) -> (Self, Self) {
        (self.take_from(index), self.take(index))
    }

    fn position<P: Fn(Token) -> bool>(&self, predicate: P) -> Option<usize> {
        self.iter_elements().position(predicate)
    }

    fn iter_elements(&self) -> Self::Iter {
        self.tokens.iter().copied()
    }

    fn iter_indices(&self) -> Self::IterIndices {
        self.iter_elements().enumerate()
    }

    fn slice_index(&self, count: usize) -> Result<usize, Needed> {
        if count <= self.tokens.len() { Ok(count) } else { Err(Needed::new(count - self.tokens.len())) }
    }
}

pub(crate) enum Error {
    Expected { what: &'static str, found: Token },
    Missing { symbol: Symbol, found: Token },
    Invalid(Box<(&'static str, String, Pos)>),
}

impl Error {
    pub(crate) fn pos(&self) -> Pos {
        match self {
            Error::Expected { found, .. } | Error::Missing { found, .. } => found.pos,
            Error::Invalid(parts) => parts.2,
        }
    }

    pub(crate) fn is_limit(&self) -> bool {
        matches!(self, Error::Invalid(parts) if parts.0 == codes::C_LIMIT)
    }

    /// The diagnostic, still to be pointed at [`Error::pos`].
    pub(crate) fn diagnostic(&self, names: &Interner) -> Diagnostic {
        let (what, found) = match self {
            Error::Expected { what, found } => ((*what).to_owned(), found),
            Error::Missing { symbol, found } => (format!("`{}`", names.get(*symbol)), found),
            Error::Invalid(parts) => return Diagnostic::error(parts.0, &parts.1),
        };
        let found = match found.kind {
            Kind::End => "nothing more".to_owned(),
            _ => format!("`{:.60}`", names.get(found.symbol)),
        };
        Diagnostic::error(codes::C_SYNTAX, format!("expected {what}, found {found}"))
    }

    pub(super) fn of(error: Err<Error>) -> Error {
        match error {
            Err::Error(error) | Err::Failure(error) => error,
            Err::Incomplete(_) => unreachable!("no parser here is a streaming one"),
        }
    }
}

impl ParseError<Input<'_>> for Error {
    fn from_error_kind(input: Input<'_>, _: ErrorKind) -> Self {
        Error::Expected { what: "something else", found: input.peek() }
    }

    fn append(_: Input<'_>, _: ErrorKind, other: Self) -> Self {
        other
    }
}

/// A mistake that no other rule can mend.
#[cold]
pub(super) fn fail<T>(code: &'static str, pos: Pos, message: impl Into<String>) -> Checked<T> {
    Err(Err::Failure(Error::Invalid(Box::new((code, message.into(), pos)))))
}

/// A declaration that is well formed, and that C does not allow.
#[cold]
pub(super) fn invalid<T>(pos: Pos, message: impl Into<String>) -> Checked<T> {
    fail(codes::C_INVALID, pos, message)
}

/// One keyword or piece of punctuation.
#[inline]
pub(super) fn token<'a>(symbol: Symbol) -> impl Fn(Input<'a>) -> Parsed<'a, Token> + Copy {
    move |input: Input<'a>| match input.peek() {
        found if found.symbol == symbol => Ok((input.advance(), found)),
        found => Err(Err::Error(Error::Missing { symbol, found })),
    }
}

#[inline]
pub(super) fn identifier(input: Input<'_>) -> Parsed<'_, Token> {
    if input.peek().is_identifier() { Ok((input.advance(), input.peek())) } else { input.expected("a name") }
}

/// `( parser )`, which must match once the `(` has.
pub(super) fn parenthesised<'a, T>(
    parser: impl nom::Parser<Input<'a>, Output = T, Error = Error>,
) -> impl nom::Parser<Input<'a>, Output = T, Error = Error> {
    use nom::combinator::cut;
    nom::sequence::delimited(token(sym::OPEN), cut(parser), cut(token(sym::CLOSE)))
}

/// Passes over a bracket and all up to the one that closes it.
pub(super) fn balanced(input: Input<'_>) -> Parsed<'_, ()> {
    let mut depth = 0_usize;
    for (index, token) in input.tokens.iter().enumerate() {
        match token.symbol {
            sym::OPEN | sym::OPEN_BRACKET | sym::OPEN_BRACE => depth += 1,
            _ if depth == 0 => return input.expected("a bracket"),
            sym::CLOSE | sym::CLOSE_BRACKET | sym::CLOSE_BRACE => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Ok((nom::Input::take_from(&input, index + 1), ()));
        }
    }
    fail(codes::C_SYNTAX, input.peek().pos, "this bracket is never closed")
}

/// Runs a rule through which the grammar recurses.
#[inline]
pub(super) fn nested<'a, T>(input: Input<'a>, parser: impl FnOnce(Input<'a>) -> Parsed<'a, T>) -> Parsed<'a, T> {
    if input.cx.nesting.enter().is_err() {
        return fail(
            codes::C_LIMIT,
            input.peek().pos,
            format!("this nests past the limit of {} levels", limits::NESTING),
        );
    }
    let result = parser(input);
    input.cx.nesting.leave();
    result
}

//! Tokens: a kind and a byte range, with no text of their own.

use std::borrow::Cow;

use lockstep_core::Span;
use rustpython_parser::Tok;
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, Copy)]
pub(super) struct Token {
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) kind: Kind,
    /// Brackets that the checker asks for, to turn newer syntax into older: see [`super::feed`].
    pub(super) inserts: u8,
}

impl Token {
    pub(super) const PAREN_BEFORE: u8 = 1;
    pub(super) const PAREN_AFTER: u8 = 2;
    pub(super) const BRACKET_AFTER: u8 = 4;
    pub(super) const TWICE: u8 = 8;

    pub(super) fn span(self) -> Span {
        Span { start: self.start, end: self.end }
    }

    pub(super) fn text(self, source: &str) -> &str {
        &source[self.start as usize..self.end as usize]
    }
}

macro_rules! kinds {
    (own: $($(#[$doc:meta])* $own:ident)*; plain: $($plain:ident)*; keywords: $($keyword:ident $spelling:literal)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(super) enum Kind {
            $($(#[$doc])* $own,)*
            $($plain,)*
            $($keyword,)*
        }

        impl Kind {
            /// The parser's token, for a kind that carries no value.
            pub(super) fn plain_token(self) -> Option<Tok> {
                match self {
                    $(Self::$plain => Some(Tok::$plain),)*
                    $(Self::$keyword => Some(Tok::$keyword),)*
                    _ => None,
                }
            }

            pub(super) fn of_word(word: &[u8]) -> Self {
                match word {
                    $($spelling => Self::$keyword,)*
                    _ => Self::Name,
                }
            }
        }
    };
}

kinds! {
    own:
    Name Int Float Imaginary Str Bytes End
    /// A string whose value nobody needs yet.
    DocString
    /// The prefix and opening quote of an f-string.
    FormatStart
    /// The prefix and opening quote of a t-string.
    TemplateStart
    /// The closing quote of either.
    FormatEnd
    /// The `{` of a replacement field.
    FieldStart
    /// Where a field's expression ends. Fields of its format specification follow.
    FieldEnd
    /// The `:` of a type parameter that has both a bound and a default, or the `=` of one with no bound.
    TypeParameterStart
    /// A token that the parser must not see.
    Hidden;

    plain:
    Newline Indent Dedent Lpar Rpar Lsqb Rsqb Lbrace Rbrace Colon Comma Semi Dot Ellipsis Rarrow Equal ColonEqual
    Plus Minus Star Slash DoubleSlash Percent At DoubleStar Vbar Amper CircumFlex LeftShift RightShift Tilde
    Less Greater EqEqual NotEqual LessEqual GreaterEqual
    PlusEqual MinusEqual StarEqual SlashEqual DoubleSlashEqual PercentEqual AtEqual DoubleStarEqual
    VbarEqual AmperEqual CircumflexEqual LeftShiftEqual RightShiftEqual
    Match Case Type;

    keywords:
    False b"False" None b"None" True b"True" And b"and" As b"as" Assert b"assert" Async b"async" Await b"await"
    Break b"break" Class b"class" Continue b"continue" Def b"def" Del b"del" Elif b"elif" Else b"else"
    Except b"except" Finally b"finally" For b"for" From b"from" Global b"global" If b"if" Import b"import"
    In b"in" Is b"is" Lambda b"lambda" Nonlocal b"nonlocal" Not b"not" Or b"or" Pass b"pass" Raise b"raise"
    Return b"return" Try b"try" While b"while" With b"with" Yield b"yield"
}

impl Kind {
    pub(super) fn is_binary_operator(self) -> bool {
        (Self::Plus as u8..=Self::RightShift as u8).contains(&(self as u8))
    }

    pub(super) fn is_comparison(self) -> bool {
        (Self::Less as u8..=Self::GreaterEqual as u8).contains(&(self as u8))
    }

    pub(super) fn is_augmented_assignment(self) -> bool {
        (Self::PlusEqual as u8..=Self::RightShiftEqual as u8).contains(&(self as u8))
    }

    pub(super) fn starts_string(self) -> bool {
        matches!(self, Self::Str | Self::Bytes | Self::FormatStart | Self::TemplateStart)
    }

    pub(super) fn starts_expression(self) -> bool {
        use Kind::*;
        self.starts_string()
            || matches!(self, Name | Int | Float | Imaginary | True | False | None | Ellipsis)
            || matches!(self, Lpar | Lsqb | Lbrace | Plus | Minus | Tilde | Star | Not | Lambda | Await)
    }

    /// How it changes the number of open brackets.
    pub(super) fn bracket_change(self) -> i32 {
        match self {
            Self::Lpar | Self::Lsqb | Self::Lbrace | Self::FormatStart | Self::TemplateStart => 1,
            Self::Rpar | Self::Rsqb | Self::Rbrace | Self::FormatEnd => -1,
            _ => 0,
        }
    }
}

/// The name that `written` stands for. Python takes the micro sign and the Greek mu, say, for one letter.
pub(crate) fn identifier(written: &str) -> Cow<'_, str> {
    if written.is_ascii() { written.into() } else { written.nfkc().collect() }
}

/// Whether `name` is one of Python's reserved words. `match`, `case` and `type` are not.
pub fn is_keyword(name: &str) -> bool {
    Kind::of_word(name.as_bytes()) != Kind::Name
}

/// Python's `str.isidentifier`: keywords count.
pub fn is_identifier(name: &str) -> bool {
    let mut characters = name.chars();
    characters.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && characters.all(unicode_ident::is_xid_continue)
}

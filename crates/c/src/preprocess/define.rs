//! `#define`, `#undef` and the table of macros.

use rustc_hash::FxHashMap;

use super::{Fallible, Preprocessor};
use crate::codes;
use crate::lex::{Kind, Pos, Symbol, SymbolMap, Token, sym};

/// One `#define`.
#[derive(Clone, Copy)]
pub struct Macro {
    /// Its name.
    pub name: Symbol,
    /// Where its name is written.
    pub pos: Pos,
    /// The `#` and the last token.
    pub extent: (Pos, Pos),
    /// It is the compiler's, the command line's, or from one of the system's headers.
    pub is_system: bool,
    /// It has a list of parameters.
    pub function_like: bool,
    /// Its last parameter takes any number of arguments.
    pub variadic: bool,
    /// Its body needs no substitution or pasting.
    pub(super) plain: bool,
    /// In the shared token list, the parameters are `start..body` and the body is `body..end`.
    start: u32,
    body: u32,
    end: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Meaning {
    #[default]
    Nothing,
    Computed,
    Defined(u32),
    /// Defined, and in the middle of being expanded.
    Expanding(u32),
}

/// Every definition of a macro, and which are in force.
#[derive(Clone)]
pub struct Macros {
    pub(super) meanings: SymbolMap<Meaning>,
    definitions: Vec<Macro>,
    tokens: Vec<Token>,
}

impl Macros {
    pub(super) fn new(microsoft: bool) -> Self {
        let mut meanings = SymbolMap::default();
        for number in sym::FILE.0..=sym::PRAGMA_OPERATOR.0 {
            *meanings.at(Symbol(number)) = Meaning::Computed;
        }
        if microsoft {
            *meanings.at(sym::MS_PRAGMA) = Meaning::Computed;
        }
        Macros { meanings, definitions: Vec::new(), tokens: Vec::new() }
    }

    /// The definition of `name` that is in force.
    pub fn get(&self, name: Symbol) -> Option<Macro> {
        match self.meanings.get(name) {
            Meaning::Defined(index) | Meaning::Expanding(index) => Some(self.definitions[index as usize]),
            Meaning::Nothing | Meaning::Computed => None,
        }
    }

    pub(crate) fn set(&mut self, name: Symbol, definition: Option<Macro>) {
        let index = self.definitions.len() as u32;
        *self.meanings.at(name) = definition.map_or(Meaning::Nothing, |_| Meaning::Defined(index));
        self.definitions.extend(definition);
    }

    #[inline]
    pub(super) fn set_expanding(&mut self, name: Symbol, expanding: bool) {
        let meaning = self.meanings.at(name);
        if let Meaning::Defined(index) | Meaning::Expanding(index) = *meaning {
            *meaning = if expanding { Meaning::Expanding(index) } else { Meaning::Defined(index) };
        }
    }

    /// Every definition in order, also those that are no longer in force.
    pub fn all(&self) -> &[Macro] {
        &self.definitions
    }

    /// The macros in force, in the order of their definitions.
    pub fn defined(&self) -> impl Iterator<Item = Macro> {
        let in_force = |index: u32, name| matches!(self.meanings.get(name), Meaning::Defined(current) | Meaning::Expanding(current) if current == index);
        (0..).zip(self.all()).filter(move |(index, found)| in_force(*index, found.name)).map(|(_, found)| *found)
    }

    /// The names of its parameters.
    pub fn parameters(&self, definition: Macro) -> &[Token] {
        &self.tokens[definition.start as usize..definition.body as usize]
    }

    /// What it is replaced by.
    pub fn body(&self, definition: Macro) -> &[Token] {
        &self.tokens[definition.body as usize..definition.end as usize]
    }
}

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, hash: Pos) -> Fallible<()> {
        let name = self.lex(true)?;
        if name.kind != Kind::Name || name.symbol == sym::DEFINED {
            self.frame().lexer.rest_of_line();
            return self.report(codes::C_DIRECTIVE, "`#define` needs a name", name.pos);
        }
        let start = self.macros.tokens.len() as u32;
        let mut token = self.lex(true)?;
        let function_like = token.is(sym::OPEN) && !token.spaced;
        let mut numbers = FxHashMap::default();
        let mut variadic = false;
        if function_like {
            match self.macro_parameters()? {
                Ok(is_variadic) => variadic = is_variadic,
                Err(pos) => {
                    self.frame().lexer.rest_of_line();
                    return self.report(codes::C_DIRECTIVE, "expected a parameter name, `,` or `)`", pos);
                }
            }
            numbers.extend(self.macros.tokens[start as usize..].iter().map(|parameter| parameter.symbol).zip(0..));
            token = self.lex(true)?;
        }
        let body = self.macros.tokens.len() as u32;
        let (mut plain, mut last) = (!function_like, name.pos);
        while token.kind != Kind::End {
            plain &= !token.is(sym::PASTE);
            last = token.pos;
            if let Some(&number) = numbers.get(&token.symbol) {
                (token.kind, token.symbol) = (Kind::Parameter, Symbol(number));
            }
            self.macros.tokens.push(token);
            token = self.lex(true)?;
        }
        let end = self.macros.tokens.len() as u32;
        let file = self.frame().file;
        let definition = Macro {
            name: name.symbol,
            pos: name.pos,
            extent: (hash, last),
            is_system: self.files.get(file).system,
            function_like,
            variadic,
            plain,
            start,
            body,
            end,
        };
        let ends = [self.macros.body(definition).first(), self.macros.body(definition).last()];
        let stray = ends.into_iter().flatten().copied().find(|token| token.is(sym::PASTE));
        if let Some(paste) = stray {
            return self.report(codes::C_DIRECTIVE, "`##` needs a token on each side", paste.pos);
        }
        self.note_definition(definition);
        self.macros.set(name.symbol, Some(definition));
        Ok(())
    }

    /// Reads up to the `)`. Gives whether the macro is variadic, or the place of a mistake.
    fn macro_parameters(&mut self) -> Fallible<Result<bool, Pos>> {
        let mut token = self.lex(true)?;
        if token.is(sym::CLOSE) {
            return Ok(Ok(false));
        }
        loop {
            if token.kind == Kind::Name {
                self.macros.tokens.push(token);
                token = self.lex(true)?;
            } else if token.is(sym::ELLIPSIS) {
                self.macros.tokens.push(Token::new(Kind::Name, sym::VA_ARGS, token.pos));
            } else {
                return Ok(Err(token.pos));
            }
            let variadic = token.is(sym::ELLIPSIS);
            if variadic {
                token = self.lex(true)?;
            }
            match token.symbol {
                sym::CLOSE => return Ok(Ok(variadic)),
                sym::COMMA if !variadic => token = self.lex(true)?,
                _ => return Ok(Err(token.pos)),
            }
        }
    }

    pub(super) fn undefine(&mut self, directive: Token) -> Fallible<()> {
        if let Some(name) = self.directive_name(directive)? {
            self.macros.set(name, None);
        }
        Ok(())
    }

    /// The one name that a directive such as `#ifdef` takes.
    pub(super) fn directive_name(&mut self, directive: Token) -> Fallible<Option<Symbol>> {
        let name = self.lex(true)?;
        self.frame().lexer.rest_of_line();
        if name.kind == Kind::Name {
            return Ok(Some(name.symbol));
        }
        self.report(
            codes::C_DIRECTIVE,
            format!("`#{}` needs a name", self.names.get(directive.symbol)),
            directive.pos,
        )?;
        Ok(None)
    }
}

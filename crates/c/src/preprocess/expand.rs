//! Macro expansion.
//!
//! An expansion is pushed on `pending` above a `MacroEnd` marker and read again from there, so a
//! chain of macros takes no stack. Only arguments, which are expanded on their own, recurse.

use std::ops::Range;

use lockstep_core::{Budget, Diagnostic};

use super::define::Meaning;
use super::{Fallible, Macro, Mode, Preprocessor};
use crate::codes;
use crate::lex::{Kind, Pos, Token, first_token, sym};
use crate::limits;

/// What expansion may still cost. A step is a token.
#[derive(Clone)]
pub(super) struct Allowance {
    all_macros: Budget,
    outermost_macro: Budget,
    /// Where the outermost macro is used.
    used_at: Pos,
    /// How many arguments and operands are being expanded within one another.
    depth: usize,
    /// A macro's name has been read, and its arguments have not.
    awaits_arguments: bool,
}

impl Allowance {
    pub(super) fn new() -> Self {
        Allowance {
            all_macros: Budget::new(usize::MAX, limits::EXPANDED_TOKENS),
            outermost_macro: Budget::new(usize::MAX, limits::TOKENS_PER_EXPANSION),
            used_at: 0,
            depth: 0,
            awaits_arguments: false,
        }
    }

    fn start_macro(&mut self, used_at: Pos) {
        self.outermost_macro = Budget::new(usize::MAX, limits::TOKENS_PER_EXPANSION);
        self.used_at = used_at;
    }
}

/// The arguments of one use of a macro.
#[derive(Default)]
struct Arguments {
    tokens: Vec<Token>,
    written: Vec<Range<usize>>,
    expanded: Vec<Option<Range<usize>>>,
}

impl Preprocessor<'_> {
    /// The next token, unexpanded.
    #[inline]
    pub(super) fn next_raw(&mut self) -> Fallible<Token> {
        while let Some(mut token) = self.pending.pop() {
            if token.kind == Kind::MacroEnd {
                self.macros.set_expanding(token.symbol, false);
            } else {
                token.frozen |= matches!(self.macros.meanings.get(token.symbol), Meaning::Expanding(_));
                return Ok(token);
            }
        }
        self.next_in_file()
    }

    #[inline]
    pub(super) fn next_expanded(&mut self) -> Fallible<Token> {
        loop {
            let token = self.next_raw()?;
            if token.kind != Kind::Name || token.frozen {
                return Ok(token);
            }
            match self.macros.meanings.get(token.symbol) {
                Meaning::Nothing if token.symbol == sym::DEFINED && self.mode == Mode::Condition => {
                    return self.defined_operator(token);
                }
                Meaning::Nothing | Meaning::Expanding(_) => return Ok(token),
                Meaning::Computed => {
                    if let Some(result) = self.nested(token.pos, |this| this.compute(token))? {
                        return Ok(result);
                    }
                }
                Meaning::Defined(_) => {
                    if self.pending.is_empty() {
                        self.allowance.start_macro(token.pos);
                    }
                    if !self.expand(token)? {
                        return Ok(token);
                    }
                }
            }
        }
    }

    /// Pushes the expansion of `name`, unless it is a function-like macro without arguments.
    fn expand(&mut self, name: Token) -> Fallible<bool> {
        let Some(definition) = self.macros.get(name.symbol) else { return Ok(false) };
        if self.surveyor.is_some() {
            if self.keeps_name(definition) {
                return Ok(false);
            }
            self.note_use(definition);
        }
        let mut substituted = Vec::new();
        if !definition.plain {
            if self.starts_comment(definition) {
                self.frame().lexer.rest_of_line();
                return Ok(true);
            }
            let mut arguments = Arguments::default();
            if definition.function_like {
                let outer = std::mem::replace(&mut self.allowance.awaits_arguments, true);
                let given = self.arguments(name, definition);
                self.allowance.awaits_arguments = outer;
                let Some(given) = given? else { return Ok(false) };
                arguments = given;
            }
            let body = 0..self.macros.body(definition).len();
            substituted.reserve(body.len() + arguments.tokens.len());
            self.substitute(definition, body, &mut arguments, name.pos, &mut substituted)?;
        }
        self.pending.push(Token::new(Kind::MacroEnd, name.symbol, name.pos));
        let start = self.pending.len();
        if definition.plain {
            self.pending
                .extend(self.macros.body(definition).iter().rev().map(|&token| Token { pos: name.pos, ..token }));
        } else {
            self.pending.extend(substituted.iter().rev().filter(|token| token.kind != Kind::End));
        }
        if let Some(first) = self.pending[start..].last_mut() {
            first.spaced = name.spaced;
        }
        self.macros.set_expanding(name.symbol, true);
        self.spend(self.pending.len() - start + 1)?;
        Ok(true)
    }

    /// Windows' headers hide a line behind a macro whose body is `/##/`.
    fn starts_comment(&self, definition: Macro) -> bool {
        let is_in_file = self.pending.is_empty() && !definition.function_like;
        let symbols = self.macros.body(definition).iter().map(|token| token.symbol);
        self.target.microsoft_c && is_in_file && symbols.eq([sym::SLASH, sym::PASTE, sym::SLASH])
    }

    /// Reads up to the `)` that ends a macro's arguments, if a `(` is next.
    fn arguments(&mut self, name: Token, definition: Macro) -> Fallible<Option<Arguments>> {
        let next = self.next_raw()?;
        if !next.is(sym::OPEN) {
            self.pending.push(next);
            return Ok(None);
        }
        let expected = self.macros.parameters(definition).len();
        let (mut tokens, mut written) = (Vec::with_capacity(16), Vec::with_capacity(expected));
        let (mut start, mut depth) = (0, 0_usize);
        loop {
            let token = self.next_raw()?;
            match token.symbol {
                sym::CLOSE if depth == 0 => break,
                sym::COMMA if depth == 0 && !(definition.variadic && written.len() + 1 == expected) => {
                    written.push(start..tokens.len());
                    start = tokens.len();
                    continue;
                }
                sym::OPEN => depth += 1,
                sym::CLOSE => depth -= 1,
                sym::EMPTY => {
                    let message = format!("the arguments of `{}` are never closed", self.names.get(name.symbol));
                    return Err(self.error(codes::C_MACRO, message, name.pos));
                }
                _ => {}
            }
            tokens.push(token);
        }
        if expected > 0 || !tokens.is_empty() {
            written.push(start..tokens.len());
        }
        if definition.variadic && written.len() + 1 == expected {
            written.push(0..0);
        }
        if written.len() != expected {
            let (name_text, given) = (self.names.get(name.symbol), written.len());
            let message = format!("`{name_text}` is given {given} argument(s), but takes {expected}");
            return Err(self.error(codes::C_MACRO, message, name.pos));
        }
        self.spend(tokens.len())?;
        Ok(Some(Arguments { tokens, written, expanded: vec![None; expected] }))
    }

    /// Appends part of a macro's body, with its parameters replaced. `End` stands for an empty operand of `##`.
    fn substitute(
        &mut self,
        definition: Macro,
        part: Range<usize>,
        arguments: &mut Arguments,
        pos: Pos,
        out: &mut Vec<Token>,
    ) -> Fallible<()> {
        let (mut index, mut pasting) = (part.start, false);
        while index < part.end {
            let body = &self.macros.body(definition)[..part.end];
            let (token, next) = (body[index], body.get(index + 1).copied().unwrap_or(Token::end(pos)));
            index += 1;
            let (start, mut spaced) = (out.len(), token.spaced);
            if token.is(sym::PASTE) {
                pasting = true;
                continue;
            } else if token.is(sym::HASH) && next.kind == Kind::Parameter {
                index += 1;
                out.push(self.stringify(&arguments.tokens[arguments.written[next.symbol.index()].clone()], pos)?);
            } else if token.kind == Kind::Parameter {
                let number = token.symbol.index();
                let range = match pasting || next.is(sym::PASTE) {
                    true => arguments.written[number].clone(),
                    false => self.expanded_argument(arguments, number)?,
                };
                // GNU C: `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no arguments.
                let is_rest = definition.variadic && number + 1 == arguments.written.len();
                if pasting && is_rest && out.last().is_some_and(|last| last.is(sym::COMMA)) {
                    pasting = false;
                    spaced = arguments.tokens[range.clone()].first().is_some_and(|first| first.spaced);
                    out.truncate(start - usize::from(range.is_empty()));
                }
                self.spend(range.len())?;
                out.extend(&arguments.tokens[range]);
            } else if token.symbol == sym::VA_OPT && definition.variadic && next.is(sym::OPEN) {
                let close = index + closing_parenthesis(&body[index..]);
                if !self.expanded_argument(arguments, arguments.written.len() - 1)?.is_empty() {
                    self.nested(pos, |this| this.substitute(definition, index + 1..close, arguments, pos, out))?;
                }
                index = close + 1;
            } else {
                out.push(Token { pos, ..token });
            }
            if out.len() <= start {
                out.push(Token::end(pos));
            }
            if let Some(first) = out.get_mut(start) {
                first.spaced = spaced;
            }
            if std::mem::take(&mut pasting)
                && start > 0
                && let Some(pasted) = self.paste(out[start - 1], out[start], pos)?
            {
                out.remove(start);
                out[start - 1] = pasted;
            }
        }
        self.spend(part.len())
    }

    fn expanded_argument(&mut self, arguments: &mut Arguments, number: usize) -> Fallible<Range<usize>> {
        if let Some(range) = &arguments.expanded[number] {
            return Ok(range.clone());
        }
        let mut range = arguments.written[number].clone();
        let written = &arguments.tokens[range.clone()];
        if written.iter().any(|token| self.macros.meanings.get(token.symbol) != Meaning::Nothing) {
            let expanded = self.expand_all(written, written[0].pos)?;
            range = arguments.tokens.len()..arguments.tokens.len() + expanded.len();
            arguments.tokens.extend(expanded);
        }
        arguments.expanded[number] = Some(range.clone());
        Ok(range)
    }

    /// Expands `tokens` without reading past them.
    pub(super) fn expand_all(&mut self, tokens: &[Token], pos: Pos) -> Fallible<Vec<Token>> {
        if self.pending.is_empty() && self.allowance.depth == 0 {
            self.allowance.start_macro(pos);
        }
        self.pending.push(Token::end(pos));
        self.pending.extend(tokens.iter().rev());
        self.nested(pos, |this| {
            let mut expanded = Vec::with_capacity(tokens.len() + 8);
            loop {
                match this.next_expanded()? {
                    token if token.kind == Kind::End => return Ok(expanded),
                    token => expanded.push(token),
                }
            }
        })
    }

    /// What an object-like macro stands for after the last line, ready for the parser.
    pub(crate) fn value_of(&mut self, definition: Macro) -> Fallible<Vec<Token>> {
        let body = self.macros.body(definition);
        if definition.plain && body.iter().all(|token| token.kind != Kind::Name) {
            let mut tokens = Vec::with_capacity(body.len() + 1);
            tokens.extend(body.iter().map(|&token| Token { pos: definition.pos, ..token }));
            return Ok(tokens);
        }
        let name = Token::new(Kind::Name, definition.name, definition.pos);
        self.expand_after_the_end(&[name], definition.pos, Mode::Constant)
    }

    /// Expands `written` once all files have been read, and leaves no trace of a failure.
    pub(super) fn expand_after_the_end(&mut self, written: &[Token], pos: Pos, mode: Mode) -> Fallible<Vec<Token>> {
        self.mode = mode;
        let expanded = self.expand_all(written, pos);
        for unread in self.pending.drain(..).filter(|token| token.kind == Kind::MacroEnd) {
            self.macros.set_expanding(unread.symbol, false);
        }
        let mut tokens = expanded?;
        for token in &mut tokens {
            token.symbol = self.keywords.for_parser(token.symbol);
        }
        Ok(tokens)
    }

    fn nested<T>(&mut self, pos: Pos, work: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.allowance.depth >= limits::NESTING {
            return Err(self.error(
                codes::C_LIMIT,
                format!("macro arguments nest past the limit of {}", limits::NESTING),
                pos,
            ));
        }
        self.allowance.depth += 1;
        let result = work(self);
        self.allowance.depth -= 1;
        result
    }

    pub(super) fn is_within_a_macro(&self) -> bool {
        self.allowance.depth > 0 || self.allowance.awaits_arguments
    }

    /// Whether the computed macro at hand was met while an argument was being expanded.
    pub(super) fn is_in_argument(&self) -> bool {
        self.allowance.depth > 1
    }

    fn stringify(&mut self, tokens: &[Token], pos: Pos) -> Fallible<Token> {
        let mut text = String::from('"');
        for token in tokens {
            if token.spaced && text.len() > 1 {
                text.push(' ');
            }
            self.spend(self.names.get(token.symbol).len())?;
            let spelling = self.names.get(token.symbol);
            match token.kind {
                Kind::String | Kind::Character => text.push_str(&spelling.replace('\\', "\\\\").replace('"', "\\\"")),
                _ => text.push_str(spelling),
            }
        }
        text.push('"');
        Ok(Token::new(Kind::String, self.names.intern(&text), pos))
    }

    /// Gives `None` if the two stay apart, which MSVC allows.
    fn paste(&mut self, left: Token, right: Token, pos: Pos) -> Fallible<Option<Token>> {
        if left.kind == Kind::End || right.kind == Kind::End {
            return Ok(Some(Token { spaced: left.spaced, ..if left.kind == Kind::End { right } else { left } }));
        }
        let (left_text, right_text) = (self.names.get(left.symbol), self.names.get(right.symbol));
        let text = [left_text, right_text].concat();
        let (kind, length) = first_token(&text);
        if length != text.len() && self.target.microsoft_c {
            return Ok(None);
        }
        if length != text.len() {
            return Err(self.error(
                codes::C_MACRO,
                format!("pasting `{left_text}` and `{right_text}` gives no token"),
                pos,
            ));
        }
        self.spend(text.len() / 4)?;
        Ok(Some(Token { spaced: left.spaced, ..Token::new(kind, self.names.intern(&text), pos) }))
    }

    #[inline]
    fn spend(&mut self, tokens: usize) -> Fallible<()> {
        let Allowance { all_macros, outermost_macro, .. } = &self.allowance;
        all_macros.spend(tokens).and(outermost_macro.spend(tokens)).map_err(|_| self.past_the_limit())
    }

    /// Whether the budget of all macros together is spent.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.allowance.all_macros.is_spent()
    }

    #[cold]
    fn past_the_limit(&self) -> Diagnostic {
        let message = match self.is_exhausted() {
            true => format!("macros expand past the limit of {} tokens in all", limits::EXPANDED_TOKENS),
            false => format!("this macro expands past the limit of {} tokens", limits::TOKENS_PER_EXPANSION),
        };
        self.error(codes::C_LIMIT, message, self.allowance.used_at)
    }
}

/// The index of the `)` that matches the `(` at the start, or the length if there is none.
fn closing_parenthesis(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i64::from(token.is(sym::OPEN)) - i64::from(token.is(sym::CLOSE));
        depth == 0
    };
    tokens.iter().position(closes).unwrap_or(tokens.len())
}

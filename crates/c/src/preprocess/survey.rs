//! Filling the [`Survey`](crate::survey::Survey), and expanding the code that callers compile in.

use lockstep_core::{Budget, Diagnostic};
use rustc_hash::FxHashSet;

use super::define::Meaning;
use super::{Fallible, Macro, Mode, Preprocessor};
use crate::lex::{Comments, Kind, Pos, Symbol, Token, sym};
use crate::survey::{Branch, MacroUse, Survey, Term, TermMeaning};
use crate::unit::TokenRange;
use crate::{codes, limits};

/// A macro that is made of more than these is expanded where it stands.
const MOST_MACROS_IN_A_CONSTANT: usize = 100;

/// A survey that is under way.
#[derive(Clone, Default)]
pub(crate) struct Surveyor {
    pub(crate) found: Survey,
    /// The braces that are open in a function's body or an initializer.
    pub(super) code_depth: usize,
    /// The square brackets that are open in an initializer, whose designators the parser needs.
    designator_depth: usize,
    is_in_initializer: bool,
    /// The macros that were left unexpanded there, by the index of a token near them.
    postponed: Vec<(u32, Symbol, Meaning)>,
    /// The macros that keep their names in [`Mode::Code`].
    pub(crate) constants: FxHashSet<Symbol>,
    /// Each definition that replaced a different one, with that one's place.
    pub(crate) redefinitions: Vec<(Macro, Pos)>,
}

impl Surveyor {
    /// Follows the tokens to other indices. `new` fails for one that is gone, with the index of the next.
    pub(crate) fn renumber(&mut self, new: impl Fn(usize) -> Result<usize, usize>) {
        let follow = |token: &mut u32| {
            let found = new(*token as usize);
            *token = found.unwrap_or_else(|next| next) as u32;
            found.is_ok()
        };
        self.found.macro_uses.retain_mut(|used| follow(&mut used.token));
        self.postponed.retain_mut(|(token, ..)| follow(token));
        for branch in &mut self.found.branches {
            follow(&mut branch.token);
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn is_surveying_this_file(&self) -> bool {
        self.surveyor.is_some() && self.frames.last().is_some_and(|frame| !self.files.get(frame.file).system)
    }

    /// Call it right after the name of a conditional's directive. Gives the index of the branch that starts there.
    pub(super) fn note_branch(&mut self, directive: Token, previous: Option<usize>) -> Option<usize> {
        if !self.is_surveying_this_file() {
            return None;
        }
        let operators: &[Symbol] = match directive.symbol {
            sym::IFDEF | sym::ELIFDEF => &[sym::DEFINED],
            sym::IFNDEF | sym::ELIFNDEF => &[sym::NOT, sym::DEFINED],
            _ => &[],
        };
        let mut condition: Vec<Term> =
            operators.iter().map(|&symbol| Term { symbol, meaning: TermMeaning::Other }).collect();
        let mut lexer = self.frame().lexer.clone();
        let start = loop {
            let token = lexer.next(&mut self.names, &mut Comments::default(), true);
            if token.symbol == sym::EMPTY {
                break token.pos;
            }
            let is_name = token.kind == Kind::Name && token.symbol != sym::DEFINED;
            let meaning = match self.macros.get(token.symbol) {
                Some(definition) => TermMeaning::Defined(definition),
                None if is_name && !self.is_defined(token.symbol) => TermMeaning::Undefined,
                None => TermMeaning::Other,
            };
            if directive.symbol != sym::ELSE {
                condition.push(Term { symbol: token.symbol, meaning });
            }
        };
        let token = self.output.len() as u32;
        let branches = &mut self.surveyor.as_mut()?.found.branches;
        if let Some(previous) = previous {
            branches[previous].text.end = directive.pos;
        }
        if directive.symbol == sym::ENDIF {
            return None;
        }
        branches.push(Branch { pos: directive.pos, text: start..start, token, is_read: false, condition, previous });
        Some(branches.len() - 1)
    }

    pub(super) fn note_outcome(&mut self, branch: Option<usize>, is_read: bool) {
        if let (Some(surveyor), Some(branch)) = (&mut self.surveyor, branch) {
            surveyor.found.branches[branch].is_read = is_read;
        }
    }

    pub(super) fn note_use(&mut self, definition: Macro) {
        let is_outermost = self.pending.is_empty();
        if (is_outermost || !definition.function_like)
            && self.mode == Mode::Text
            && self.is_surveying_this_file()
            && let Some(surveyor) = &mut self.surveyor
        {
            surveyor.found.macro_uses.push(MacroUse {
                name: definition.name,
                token: self.output.len() as u32,
                is_outermost,
            });
        }
    }

    pub(super) fn note_definition(&mut self, new: Macro) {
        let spelling = |definition| self.macros.body(definition).iter().map(|token| token.symbol);
        if self.is_surveying_this_file()
            && let Some(old) = self.macros.get(new.name)
            && !old.is_system
            && !spelling(old).eq(spelling(new))
            && let Some(surveyor) = &mut self.surveyor
        {
            surveyor.redefinitions.push((new, old.pos));
        }
    }

    /// Follows the braces of bodies and initializers. Call it before `token` is added to the output.
    #[inline]
    pub(super) fn note_output(&mut self, token: Token) {
        let Some(surveyor) = &mut self.surveyor else { return };
        match token.symbol {
            sym::OPEN_BRACE if surveyor.code_depth > 0 => surveyor.code_depth += 1,
            sym::OPEN_BRACE if leads_to_code(&self.output) => {
                (surveyor.code_depth, surveyor.designator_depth) = (1, 0);
                surveyor.is_in_initializer = self.output.last().is_some_and(|last| last.is(sym::ASSIGN));
            }
            sym::OPEN_BRACKET if surveyor.is_in_initializer => surveyor.designator_depth += 1,
            sym::CLOSE_BRACKET => surveyor.designator_depth = surveyor.designator_depth.saturating_sub(1),
            sym::CLOSE_BRACE => surveyor.code_depth = surveyor.code_depth.saturating_sub(1),
            _ => {}
        }
    }

    /// Whether tokens are being expanded for code whose meaning is to be compared, and not for the parser.
    pub(super) fn is_in_code(&self) -> bool {
        self.mode == Mode::Code
            || self.surveyor.as_ref().is_some_and(|surveyor| surveyor.code_depth > 0 && surveyor.designator_depth == 0)
    }

    /// Whether a macro stays unexpanded, so that code depends neither on the C library nor on a constant's value.
    pub(super) fn keeps_name(&mut self, definition: Macro) -> bool {
        if !self.is_in_code() {
            return false;
        }
        if definition.is_system {
            // The parser must still find the end of the body.
            return self.mode == Mode::Code || !self.has_braces(definition);
        }
        // Which macros are constants is known only after the last line.
        let is_postponed = self.mode != Mode::Code
            && !definition.function_like
            && self.is_one_operand(definition, &Budget::new(limits::NESTING, MOST_MACROS_IN_A_CONSTANT));
        let Some(surveyor) = &mut self.surveyor else { return false };
        if is_postponed {
            let meaning = self.macros.meanings.get(definition.name);
            surveyor.postponed.push((self.output.len() as u32, definition.name, meaning));
        }
        is_postponed || surveyor.constants.contains(&definition.name)
    }

    fn has_braces(&self, definition: Macro) -> bool {
        self.macros.body(definition).iter().any(|token| token.is(sym::OPEN_BRACE) || token.is(sym::CLOSE_BRACE))
    }

    /// Whether a macro stands for something, and for no statement or list, so that the parser need not see what.
    fn is_one_operand(&self, definition: Macro, budget: &Budget) -> bool {
        let (body, mut depth) = (self.macros.body(definition), 0_usize);
        for token in body.iter().filter(|token| token.kind != Kind::Parameter) {
            match token.symbol {
                sym::OPEN => depth += 1,
                sym::CLOSE => depth = depth.saturating_sub(1),
                sym::OPEN_BRACE | sym::CLOSE_BRACE | sym::SEMICOLON | sym::OPEN_BRACKET => return false,
                sym::COMMA if depth == 0 => return false,
                name => {
                    let inner = self.macros.get(name).filter(|it| it.name != definition.name && !it.is_system);
                    if inner.is_some_and(|inner| budget.nested(|| self.is_one_operand(inner, budget)) != Ok(true)) {
                        return false;
                    }
                }
            }
        }
        body.first()
            .is_some_and(|first| !(first.kind == Kind::Parameter && body.get(1).is_some_and(|it| it.is(sym::OPEN))))
    }

    /// The code in a range of `tokens`, which the parser has read, with the macros that were in force there.
    pub(crate) fn expand_range(&mut self, tokens: &[Token], range: TokenRange) -> Fallible<Vec<Token>> {
        let postponed = self.surveyor.as_ref().map_or(&[][..], |surveyor| &surveyor.postponed);
        let [first, end] = [range.start, range.end].map(|index| postponed.partition_point(|it| it.0 < index));
        let mut saved = Vec::new();
        for &(_, name, meaning) in &postponed[first..end] {
            saved.push((name, std::mem::replace(self.macros.meanings.at(name), meaning)));
        }
        let written = &tokens[range.indices()];
        let expanded = self.expand_as_code(written);
        for (name, meaning) in saved.into_iter().rev() {
            *self.macros.meanings.at(name) = meaning;
        }
        Ok(expanded?.unwrap_or_else(|| written.to_vec()))
    }

    /// What a use of a macro stands for, with `$1` and so on as its arguments.
    pub(crate) fn expand_use(&mut self, definition: Macro) -> Fallible<Vec<Token>> {
        let token = |kind, symbol| Token::new(kind, symbol, definition.pos);
        let numbers = 1..=self.macros.parameters(definition).len();
        let arguments: Vec<Token> = numbers.map(|n| token(Kind::Name, self.names.intern(&format!("${n}")))).collect();
        let mut written = Vec::with_capacity(2 * arguments.len() + 3);
        written.push(token(Kind::Name, definition.name));
        if definition.function_like {
            written.push(token(Kind::Punctuation, sym::OPEN));
            for (index, &argument) in arguments.iter().enumerate() {
                if index > 0 {
                    written.push(token(Kind::Punctuation, sym::COMMA));
                }
                written.push(argument);
            }
            written.push(token(Kind::Punctuation, sym::CLOSE));
        }
        if let Some(expanded) = self.expand_as_code(&written)? {
            return Ok(expanded);
        }
        // Some macros make sense only with real arguments.
        let named = |&it: &Token| if it.kind == Kind::Parameter { arguments[it.symbol.index()] } else { it };
        Ok(self.macros.body(definition).iter().map(named).collect())
    }

    /// `None` if the tokens cannot be expanded. Only passing the limit of all macros together is an error.
    fn expand_as_code(&mut self, written: &[Token]) -> Result<Option<Vec<Token>>, Diagnostic> {
        let Some(first) = written.first() else { return Ok(None) };
        match self.expand_after_the_end(written, first.pos, Mode::Code) {
            Ok(tokens) => Ok(Some(tokens)),
            Err(error) if error.code() == codes::C_LIMIT && self.is_exhausted() => Err(error),
            Err(_) => Ok(None),
        }
    }
}

/// Whether a `{` after these tokens opens an initializer or the body of a function.
fn leads_to_code(mut tokens: &[Token]) -> bool {
    // What may follow the parameters in C++.
    while let [before @ .., Token { symbol: sym::CONST | sym::NOEXCEPT, .. }] = tokens {
        tokens = before;
    }
    let Some(last) = tokens.last() else { return false };
    if !last.is(sym::CLOSE) {
        return last.is(sym::ASSIGN);
    }
    let mut depth = 0_usize;
    for (index, token) in tokens.iter().enumerate().rev() {
        match token.symbol {
            sym::CLOSE => depth += 1,
            sym::OPEN if depth == 1 => {
                return tokens[..index].last().is_some_and(|before| before.is_identifier() || before.is(sym::CLOSE));
            }
            sym::OPEN => depth -= 1,
            sym::OPEN_BRACE | sym::SEMICOLON => break,
            _ => {}
        }
    }
    false
}

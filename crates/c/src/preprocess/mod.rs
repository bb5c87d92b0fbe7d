//! The C preprocessor: files in, one list of tokens out.

mod builtin;
mod checkpoint;
mod condition;
mod define;
mod expand;
mod include;
mod pragma;
mod search;
mod survey;

use std::cell::RefCell;

use lockstep_core::{Diagnostic, Diagnostics, Loader, Source};
use rustc_hash::FxHashMap;

pub use checkpoint::Checkpoints;
pub use define::{Macro, Macros};
pub use include::read_header;
pub use pragma::Visibility;
pub(crate) use pragma::{Pragmas, Reach};
pub(crate) use survey::Surveyor;

use crate::lex::{Comments, FileId, Files, Interner, Keywords, Kind, Lexer, Pos, Symbol, Token, sym};
use crate::platform::Target;
use crate::unit::Unit;
use crate::{Dialect, Options, codes, limits};

/// An error after which nothing more can be read.
type Fallible<T> = Result<T, Diagnostic>;

/// A file being read.
#[derive(Clone)]
struct Frame {
    lexer: Lexer,
    file: FileId,
    /// The search folder after the one in which it was found, where `#include_next` starts.
    next_folder: usize,
    conditions: Vec<condition::Group>,
    guard: condition::Guard,
}

#[derive(Clone)]
pub(crate) struct Preprocessor<'a> {
    pub(crate) options: &'a Options,
    target: Target,
    pub(crate) names: Interner,
    pub(crate) keywords: Keywords,
    pub(crate) files: Files,
    pub(crate) comments: Comments,
    pub(crate) macros: Macros,
    pub(crate) pragmas: Pragmas,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) surveyor: Option<Surveyor>,
    pub(crate) recorder: checkpoint::Recorder<'a>,
    includes: include::Includes<'a>,
    frames: Vec<Frame>,
    /// Tokens to read before the file's, last first.
    pending: Vec<Token>,
    output: Vec<Token>,
    tokens_read: usize,
    allowance: expand::Allowance,
    mode: Mode,
    counter: u64,
    saved_macros: FxHashMap<Symbol, Vec<define::Meaning>>,
    /// The length of the output and the pragmas, while a file is read for its macros alone.
    before_macro_file: Option<(usize, Pragmas)>,
    /// The types with which `#if` computes.
    arithmetic: RefCell<Unit>,
}

/// What tokens are being expanded for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Text,
    /// An `#if`, in which `defined` is an operator.
    Condition,
    /// A macro's value, which must not depend on where it is used.
    Constant,
    /// Code that callers compile in, after the last line.
    Code,
}

impl<'a> Preprocessor<'a> {
    pub(crate) fn new(options: &'a Options, loader: &'a dyn Loader) -> Self {
        let (target, mut names) = (options.target(), Interner::new());
        // About what the usual headers of a C library bring.
        names.reserve(3000);
        Preprocessor {
            options,
            target,
            keywords: Keywords::new(options.effective_standard(), target.microsoft_c, &mut names),
            names,
            files: Files::default(),
            comments: Comments::new(options.dialect == Dialect::Thnn),
            macros: Macros::new(target.microsoft_c),
            pragmas: Pragmas::default(),
            diagnostics: Diagnostics::new(),
            surveyor: None,
            recorder: checkpoint::Recorder::default(),
            includes: include::Includes::new(options, loader),
            frames: Vec::new(),
            pending: Vec::new(),
            output: Vec::new(),
            tokens_read: 0,
            allowance: expand::Allowance::new(),
            mode: Mode::Text,
            counter: 0,
            saved_macros: FxHashMap::default(),
            before_macro_file: None,
            arithmetic: RefCell::new(Unit::new(target, options.effective_standard())),
        }
    }

    /// Has each header read in turn, after the options. `more` are directives that count as further options.
    pub(crate) fn start(&mut self, first: Source, others: Vec<Source>, more: &str) -> Fallible<()> {
        self.includes.later_headers = others.into_iter();
        self.output.reserve(first.text().len() / 8);
        let root = self.add_root(first);
        self.enter(root, 0);
        // The last one entered is read first.
        self.insert_options(self.options.command_line(more)?);
        let file = self.files.add(Source::new("<built-in>", self.options.predefined()), None, false, true);
        self.enter(file, 0);
        Ok(())
    }

    /// The tokens of the headers and of all that they include, and then `End`. Errors are left in `diagnostics`.
    pub(crate) fn run(&mut self) -> Vec<Token> {
        let outcome = self.read_all();
        // The wrong C library explains whatever else has gone wrong.
        match self.foreign_library() {
            Some(error) => self.diagnostics = error.into(),
            None => self.diagnostics.extend(outcome.err()),
        }
        self.comments.finish();
        std::mem::take(&mut self.output)
    }

    fn read_all(&mut self) -> Fallible<()> {
        loop {
            let mut token = self.next_expanded()?;
            token.symbol = self.keywords.for_parser(token.symbol);
            self.note_output(token);
            self.output.push(token);
            if token.kind == Kind::End {
                return Ok(());
            }
            if self.output.len() > limits::TOKENS {
                return Err(self.too_many_tokens(token.pos));
            }
        }
    }

    fn enter(&mut self, file: FileId, next_folder: usize) {
        let lexer = Lexer::new(self.files.get(file).source.clone(), self.files.get(file).base);
        self.frames.push(Frame { lexer, file, next_folder, conditions: Vec::new(), guard: condition::Guard::Start });
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the header's own frame is never left")
    }

    #[inline]
    fn lex(&mut self, in_directive: bool) -> Fallible<Token> {
        let frame = self.frames.last_mut().expect("the header's own frame is never left");
        let token = frame.lexer.next(&mut self.names, &mut self.comments, in_directive);
        self.tokens_read += 1;
        if token.kind == Kind::OpenComment {
            return Err(self.error(codes::C_SYNTAX, "this comment is never closed", token.pos));
        }
        if self.tokens_read > limits::TOKENS {
            return Err(self.too_many_tokens(token.pos));
        }
        Ok(token)
    }

    /// The next token of the files that is not part of a directive.
    #[inline]
    fn next_in_file(&mut self) -> Fallible<Token> {
        loop {
            let token = self.lex(false)?;
            if token.starts_line && token.symbol == sym::HASH {
                self.note_checkpoint(token.pos);
                // A directive within a body needs its macros expanded like any other.
                let code_depth = self.surveyor.as_mut().map_or(0, |surveyor| std::mem::take(&mut surveyor.code_depth));
                self.directive(token.pos)?;
                if let Some(surveyor) = &mut self.surveyor {
                    surveyor.code_depth = code_depth;
                }
            } else if token.kind != Kind::End {
                self.frame().saw_content();
                return Ok(token);
            } else if !self.leave_file()? {
                return Ok(token);
            }
        }
    }

    /// Goes back to the including file or on to the next header, if there is one.
    fn leave_file(&mut self) -> Fallible<bool> {
        if let Some(group) = self.frame().conditions.pop() {
            return Err(self.error(codes::C_DIRECTIVE, "this conditional has no `#endif`", group.pos));
        }
        self.pragmas.leave_file(self.frames.len(), self.output.len());
        if self.frames.len() == 1 {
            return self.enter_next_header();
        }
        if let Some(Frame { guard: condition::Guard::Closed(name), file, .. }) = self.frames.pop() {
            self.includes.guards.insert(file, name);
        }
        Ok(true)
    }

    fn directive(&mut self, hash: Pos) -> Fallible<()> {
        let name = self.lex(true)?;
        if name.symbol != sym::IFNDEF {
            self.frame().saw_content();
        }
        match name.symbol {
            sym::DEFINE => self.define(hash),
            sym::UNDEF => self.undefine(name),
            sym::IF | sym::IFDEF | sym::IFNDEF => self.open_group(name),
            sym::ELIF | sym::ELIFDEF | sym::ELIFNDEF | sym::ELSE | sym::ENDIF => self.end_branch(name),
            sym::INCLUDE | sym::INCLUDE_NEXT | sym::IMPORT => self.include(name),
            sym::PRAGMA => {
                let tokens = self.directive_tokens()?;
                self.pragma(&tokens, name.pos)
            }
            sym::ERROR => {
                let message = format!("#error {}", self.frame().lexer.rest_of_line().trim());
                self.report(codes::C_ERROR_DIRECTIVE, message, name.pos)
            }
            sym::WARNING => {
                let message = format!("#warning {}", self.frame().lexer.rest_of_line().trim());
                if self.files.file_of(hash).own && self.diagnostics.len() < limits::ERRORS {
                    self.diagnostics
                        .push(Diagnostic::warning(codes::C_WARNING_DIRECTIVE, message).at(self.files.locate(name.pos)));
                }
                Ok(())
            }
            sym::EMBED => {
                self.frame().lexer.rest_of_line();
                // It stands in initializers, whose values are not needed. This is a value that is not a constant.
                let call = [sym::EMBED, sym::OPEN, sym::CLOSE].map(|symbol| Token::new(Kind::Name, symbol, name.pos));
                self.output.extend(call);
                Ok(())
            }
            // Places are reported in the file that was read, whatever `#line` says.
            sym::LINE | sym::IDENT | sym::SCCS | sym::EMPTY => self.directive_tokens().map(drop),
            _ if name.kind == Kind::Number => self.directive_tokens().map(drop),
            _ => {
                self.frame().lexer.rest_of_line();
                self.report(
                    codes::C_DIRECTIVE,
                    format!("unknown directive `#{}`", self.names.get(name.symbol)),
                    name.pos,
                )
            }
        }
    }

    /// The rest of a directive, unexpanded.
    fn directive_tokens(&mut self) -> Fallible<Vec<Token>> {
        let mut tokens = Vec::with_capacity(16);
        loop {
            match self.lex(true)? {
                token if token.kind == Kind::End => return Ok(tokens),
                token => tokens.push(token),
            }
        }
    }

    fn error(&self, code: &'static str, message: impl Into<String>, pos: Pos) -> Diagnostic {
        self.place(Diagnostic::error(code, message), pos)
    }

    /// Points `diagnostic` at `pos`, and at the definition of the macro that is used there, if one is.
    pub(crate) fn place(&self, diagnostic: Diagnostic, pos: Pos) -> Diagnostic {
        let (diagnostic, written) = (self.files.place(diagnostic, pos), self.files.locate(pos));
        match self.macros.defined().find(|definition| self.names.get(definition.name) == written.text()) {
            Some(definition)
                if definition.pos != pos && self.files.file_of(definition.pos).source.path() != "<built-in>" =>
            {
                diagnostic.also(self.files.locate(definition.pos), "the macro is defined here")
            }
            _ => diagnostic,
        }
    }

    /// Keeps an error and goes on, unless there have been too many.
    fn report(&mut self, code: &'static str, message: impl Into<String>, pos: Pos) -> Fallible<()> {
        let error = self.error(code, message, pos);
        self.keep(error)
    }

    fn keep(&mut self, error: Diagnostic) -> Fallible<()> {
        if self.diagnostics.len() + 1 >= limits::ERRORS {
            return Err(error);
        }
        self.diagnostics.push(error);
        Ok(())
    }

    #[cold]
    fn too_many_tokens(&self, pos: Pos) -> Diagnostic {
        self.error(
            codes::C_LIMIT,
            format!("the header and its includes are past the limit of {} tokens", limits::TOKENS),
            pos,
        )
    }
}

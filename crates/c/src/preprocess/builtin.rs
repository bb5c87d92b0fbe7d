//! Macros that the preprocessor computes: `__LINE__`, `__has_include` and their kin, and `_Pragma`.

use lockstep_core::Source;

use super::{Fallible, Mode, Preprocessor};
use crate::codes;
use crate::lex::{Comments, Kind, Lexer, Token, sym};
use crate::parse::catalogue;

/// What `__has_feature` and `__has_extension` know.
#[rustfmt::skip]
const FEATURES: &[&str] = &[
    "attribute_availability", "attribute_deprecated_with_message", "attribute_ext_vector_type",
    "attribute_overloadable", "attribute_unavailable_with_message", "c_alignas", "c_alignof", "c_atomic",
    "c_generic_selections", "c_static_assert", "c_thread_local", "enumerator_attributes", "tls", "nullability",
    "nullability_on_arrays", "nullability_nullable_result", "assume_nonnull", "attribute_analyzer_noreturn",
    "attribute_availability_app_extension", "attribute_availability_in_templates", "attribute_availability_swift",
    "attribute_availability_tvos", "attribute_availability_watchos", "attribute_availability_with_message",
    "attribute_availability_with_replacement", "attribute_availability_with_strict",
    "attribute_availability_with_version_underscores", "attribute_deprecated_with_replacement",
    "attribute_cf_returns_retained", "attribute_cf_returns_not_retained", "attribute_cf_consumed",
    "attribute_unused_on_fields",
];

/// What `__has_extension` alone knows. Apple's `<os/base.h>` gives enums a type by the first.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "cxx_fixed_enum", "overloadable_unmarked", "gnu_asm", "pragma_clang_attribute_namespaces",
];

impl Preprocessor<'_> {
    /// The token that a computed macro stands for, if it stands for one.
    pub(super) fn compute(&mut self, name: Token) -> Fallible<Option<Token>> {
        let file_name = || self.files.file_of(name.pos).source.path().file_name().unwrap_or_default().to_string_lossy();
        let (kind, spelling) = match name.symbol {
            // Left as a name, this makes no macro a constant, and no code depend on its line.
            _ if (self.mode == Mode::Constant || self.is_in_code())
                && (sym::FILE..=sym::TIMESTAMP).contains(&name.symbol) =>
            {
                return Ok(Some(name));
            }
            // Output must depend on neither the folder nor the clock.
            sym::FILE | sym::FILE_NAME | sym::BASE_FILE => (Kind::String, format!("{:?}", file_name())),
            sym::DATE => (Kind::String, "\"Jan  1 1970\"".to_owned()),
            sym::TIME => (Kind::String, "\"00:00:00\"".to_owned()),
            sym::TIMESTAMP => (Kind::String, "\"Thu Jan  1 00:00:00 1970\"".to_owned()),
            sym::LINE_MACRO => (Kind::Number, self.files.line(name.pos).to_string()),
            sym::INCLUDE_LEVEL => (Kind::Number, (self.frames.len() - 1).to_string()),
            sym::COUNTER => {
                self.counter += 1;
                (Kind::Number, (self.counter - 1).to_string())
            }
            sym::PRAGMA_OPERATOR => return self.pragma_operator(name),
            sym::MS_PRAGMA => return self.microsoft_pragma(name),
            _ => (Kind::Number, self.query(name)?.to_string()),
        };
        Ok(Some(Token { spaced: name.spaced, ..Token::new(kind, self.names.intern(&spelling), name.pos) }))
    }

    /// The number that `__has_include` or one of its kin gives.
    fn query(&mut self, name: Token) -> Fallible<u32> {
        let mut operand = self.operand(name)?;
        if matches!(name.symbol, sym::HAS_INCLUDE | sym::HAS_INCLUDE_NEXT) {
            let header = self.header_name(&operand, name.pos)?;
            return Ok(self.find(&header, name.symbol == sym::HAS_INCLUDE_NEXT)?.is_some().into());
        }
        if matches!(name.symbol, sym::HAS_ATTRIBUTE | sym::HAS_C_ATTRIBUTE | sym::HAS_DECLSPEC) {
            operand = self.expand_all(&operand, name.pos)?;
        }
        let Some(&last) = operand.last() else { return Ok(0) };
        let word = self.names.get(last.symbol);
        let bare = catalogue::bare(word);
        let scope = (operand.len() > 1).then(|| self.names.get(operand[0].symbol));
        let is_target = |part: usize| self.target.clang_names()[part].contains(&word.to_ascii_lowercase().as_str());
        let holds = match name.symbol {
            sym::HAS_C_ATTRIBUTE if scope.is_none() => return Ok(catalogue::standard_date(bare).unwrap_or(0)),
            sym::HAS_ATTRIBUTE | sym::HAS_C_ATTRIBUTE => {
                catalogue::is_claimed(scope, bare, self.is_defined(sym::CLANG))
            }
            sym::HAS_DECLSPEC => self.target.microsoft_c && catalogue::is_declspec(bare),
            sym::HAS_FEATURE | sym::HAS_EXTENSION => {
                FEATURES.contains(&bare)
                    || (name.symbol == sym::HAS_EXTENSION && EXTENSIONS.contains(&bare))
                    || (bare.starts_with("cxx_") && self.options.standard.is_cpp)
                    || (bare == "blocks" && self.target.blocks)
            }
            sym::HAS_BUILTIN => {
                let prefixes = ["__builtin_", "__sync_", "__atomic_", "__c11_atomic_"];
                prefixes.iter().any(|prefix| word.starts_with(prefix))
                    || (sym::IS_TARGET_ARCH..=sym::IS_TARGET_ENVIRONMENT).contains(&last.symbol)
            }
            sym::HAS_WARNING => true,
            sym::IS_IDENTIFIER => self.keywords.is_identifier(last),
            sym::IS_TARGET_ARCH => is_target(0),
            sym::IS_TARGET_VENDOR => is_target(1),
            sym::IS_TARGET_OS => is_target(2),
            sym::IS_TARGET_ENVIRONMENT => is_target(3),
            _ => false,
        };
        Ok(holds.into())
    }

    /// The unexpanded tokens in the parentheses after `name`.
    fn operand(&mut self, name: Token) -> Fallible<Vec<Token>> {
        let (mut tokens, mut depth) = (Vec::new(), 0_usize);
        loop {
            let token = self.next_raw()?;
            if token.kind == Kind::End || (depth == 0 && !token.is(sym::OPEN)) {
                let message = format!("`{}` needs an operand in parentheses", self.names.get(name.symbol));
                return Err(self.error(codes::C_MACRO, message, name.pos));
            }
            depth = depth + usize::from(token.is(sym::OPEN)) - usize::from(token.is(sym::CLOSE));
            if depth == 0 {
                return Ok(tokens.split_off(1));
            }
            tokens.push(token);
        }
    }

    /// `__pragma(...)`, which takes tokens where `_Pragma` takes a string.
    fn microsoft_pragma(&mut self, name: Token) -> Fallible<Option<Token>> {
        if self.is_in_argument() && self.mode == Mode::Text {
            return Ok(Some(name));
        }
        let tokens = self.operand(name)?;
        if self.mode == Mode::Text {
            self.pragma(&tokens, name.pos)?;
        }
        Ok(None)
    }

    fn pragma_operator(&mut self, name: Token) -> Fallible<Option<Token>> {
        // In an argument it waits for the rescan, so that it takes effect at its place in the output.
        if self.is_in_argument() && self.mode == Mode::Text {
            return Ok(Some(name));
        }
        let operand = self.operand(name)?;
        let [literal @ Token { kind: Kind::String, .. }] = self.expand_all(&operand, name.pos)?[..] else {
            return Err(self.error(codes::C_MACRO, "`_Pragma` needs one string", name.pos));
        };
        if self.mode == Mode::Text {
            let quoted = self.names.get(literal.symbol).trim_start_matches(['L', 'u', 'U', '8']);
            let text = quoted[1..quoted.len() - 1].replace("\\\"", "\"").replace("\\\\", "\\");
            let (mut lexer, mut comments) = (Lexer::new(Source::new("", text), 0), Comments::default());
            let tokens =
                std::iter::repeat_with(|| Token { pos: name.pos, ..lexer.next(&mut self.names, &mut comments, true) });
            let tokens: Vec<Token> = tokens.take_while(|token| token.symbol != sym::EMPTY).collect();
            self.pragma(&tokens, name.pos)?;
        }
        Ok(None)
    }
}

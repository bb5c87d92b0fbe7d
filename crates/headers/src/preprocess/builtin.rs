//! Macros that the preprocessor computes: `__LINE__`, `__has_include` and their kin, and `_Pragma`.

use lockstep_core::Source;

use super::condition::truth;
use super::{Fallible, Mode, Preprocessor};
use crate::lex::{Comments, Kind, Lexer, Token, standard_spelling, sym};

/// What `__has_attribute` knows: the attributes of clang that C headers ask about.
const ATTRIBUTES: &str = "alias align_value aligned alloc_align alloc_size always_inline analyzer_noreturn annotate \
    artificial assume_aligned availability callback cdecl cleanup cold common const constructor deprecated destructor \
    diagnose_if enable_if enum_extensibility ext_vector_type fallthrough flag_enum flatten format format_arg gnu_inline \
    hot ifunc leaf malloc may_alias minsize mode ms_abi musttail naked no_instrument_function no_sanitize \
    no_sanitize_address no_sanitize_memory no_sanitize_thread no_stack_protector nocommon nodebug noescape noinline \
    nonnull noreturn nothrow optnone overloadable packed pure retain returns_nonnull returns_twice section sentinel \
    sysv_abi target tls_model transparent_union unavailable uninitialized unused used vector_size visibility \
    warn_unused_result weak weak_import weakref";

/// What `__has_feature` and `__has_extension` know.
const FEATURES: &str = "attribute_availability attribute_deprecated_with_message attribute_ext_vector_type \
    attribute_overloadable attribute_unavailable_with_message c_alignas c_alignof c_atomic c_generic_selections \
    c_static_assert c_thread_local enumerator_attributes tls";

impl Preprocessor<'_> {
    /// The token that a computed macro stands for, if it stands for one.
    pub(super) fn compute(&mut self, name: Token) -> Fallible<Option<Token>> {
        let file_name = || self.files.file_of(name.pos).source.path().file_name().unwrap_or_default().to_string_lossy();
        let (kind, spelling) = match name.symbol {
            // Left as a name, this stops a macro that uses it from passing for a constant.
            _ if self.mode == Mode::Constant && name.symbol <= sym::TIMESTAMP => return Ok(Some(name)),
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
            _ => return self.query(name).map(|holds| Some(truth(holds, name.pos))),
        };
        Ok(Some(Token { spaced: name.spaced, ..Token::new(kind, self.names.intern(&spelling), name.pos) }))
    }

    fn query(&mut self, name: Token) -> Fallible<bool> {
        let mut operand = self.operand(name)?;
        if matches!(name.symbol, sym::HAS_INCLUDE | sym::HAS_INCLUDE_NEXT) {
            let header = self.header_name(&operand, name.pos)?;
            return Ok(self.find(&header, name.symbol == sym::HAS_INCLUDE_NEXT)?.is_some());
        }
        if name.symbol == sym::HAS_ATTRIBUTE {
            operand = self.expand_all(&operand, name.pos)?;
        }
        let Some(last) = operand.last() else { return Ok(false) };
        let word = self.names.get(last.symbol);
        let listed = |list: &str| list.split(' ').any(|known| known == word.trim_matches('_'));
        Ok(match name.symbol {
            sym::HAS_ATTRIBUTE => listed(ATTRIBUTES),
            sym::HAS_FEATURE | sym::HAS_EXTENSION => listed(FEATURES),
            sym::HAS_BUILTIN => {
                ["__builtin_", "__sync_", "__atomic_", "__c11_atomic_"].iter().any(|prefix| word.starts_with(prefix))
            }
            sym::HAS_WARNING => true,
            sym::IS_IDENTIFIER => last.kind == Kind::Name && !standard_spelling(last.symbol).is_keyword(),
            sym::IS_TARGET_ARCH => word == self.options.effective_platform().architecture(),
            sym::IS_TARGET_OS => word == "linux",
            sym::IS_TARGET_ENVIRONMENT => word == "gnu",
            _ => false,
        })
    }

    /// The unexpanded tokens in the parentheses after `name`.
    fn operand(&mut self, name: Token) -> Fallible<Vec<Token>> {
        let (mut tokens, mut depth) = (Vec::new(), 0_usize);
        loop {
            let token = self.next_raw()?;
            if token.kind == Kind::End || (depth == 0 && !token.is(sym::OPEN)) {
                let message = format!("`{}` needs an operand in parentheses", self.names.get(name.symbol));
                return Err(self.error("c-macro", message, name.pos));
            }
            depth = depth + usize::from(token.is(sym::OPEN)) - usize::from(token.is(sym::CLOSE));
            if depth == 0 {
                return Ok(tokens.split_off(1));
            }
            tokens.push(token);
        }
    }

    fn pragma_operator(&mut self, name: Token) -> Fallible<Option<Token>> {
        // In an argument it waits for the rescan, so that it takes effect at its place in the output.
        if self.is_in_argument() && self.mode == Mode::Text {
            return Ok(Some(name));
        }
        let operand = self.operand(name)?;
        let [literal @ Token { kind: Kind::String, .. }] = self.expand_all(&operand, name.pos)?[..] else {
            return Err(self.error("c-macro", "`_Pragma` needs one string", name.pos));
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

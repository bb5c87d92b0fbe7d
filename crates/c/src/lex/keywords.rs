//! Which names are keywords, in one edition of C on one target.

use super::symbol::KNOWN;
use super::{Interner, Kind, Symbol, Token, sym};
use crate::Standard;

/// Each other spelling of a keyword, with that keyword.
const GNU: [(Symbol, Symbol); 23] = [
    (sym::ALIGNOF_2, sym::GNU_ALIGNOF),
    (sym::ASM_2, sym::ASM),
    (sym::ASM_3, sym::ASM),
    (sym::ATTRIBUTE_2, sym::ATTRIBUTE),
    (sym::BIT_INT_2, sym::BIT_INT),
    (sym::COMPLEX_2, sym::COMPLEX),
    (sym::COMPLEX_3, sym::COMPLEX),
    (sym::CONST_2, sym::CONST),
    (sym::CONST_3, sym::CONST),
    (sym::INLINE_2, sym::INLINE),
    (sym::INLINE_3, sym::INLINE),
    (sym::NULLABLE_RESULT, sym::NULLABLE),
    (sym::PRIVATE_EXTERN, sym::EXTERN),
    (sym::RESTRICT_2, sym::RESTRICT),
    (sym::RESTRICT_3, sym::RESTRICT),
    (sym::SIGNED_2, sym::SIGNED),
    (sym::SIGNED_3, sym::SIGNED),
    (sym::THREAD_LOCAL_2, sym::THREAD_LOCAL),
    (sym::TYPEOF_2, sym::TYPEOF),
    (sym::TYPEOF_3, sym::TYPEOF),
    (sym::TYPEOF_UNQUAL_2, sym::TYPEOF_UNQUAL),
    (sym::VOLATILE_2, sym::VOLATILE),
    (sym::VOLATILE_3, sym::VOLATILE),
];

pub(crate) const C23: [(Symbol, Symbol); 10] = [
    (sym::BOOL_MACRO, sym::BOOL),
    (sym::C23_ALIGNAS, sym::ALIGNAS),
    (sym::C23_ALIGNOF, sym::ALIGNOF),
    (sym::C23_STATIC_ASSERT, sym::STATIC_ASSERT),
    (sym::C23_THREAD_LOCAL, sym::THREAD_LOCAL),
    (sym::C23_TYPEOF_UNQUAL, sym::TYPEOF_UNQUAL),
    (sym::CONSTEXPR, sym::CONSTEXPR),
    (sym::FALSE, sym::FALSE),
    (sym::NULLPTR, sym::NULLPTR),
    (sym::TRUE, sym::TRUE),
];

/// The qualifiers that change nothing here are all read as `__unaligned`.
const MICROSOFT: [(Symbol, Symbol); 25] = [
    (sym::C23_STATIC_ASSERT, sym::STATIC_ASSERT),
    (sym::DECLSPEC, sym::DECLSPEC),
    (sym::INT64, sym::INT64),
    (sym::MS_ALIGNOF, sym::GNU_ALIGNOF),
    (sym::MS_CDECL, sym::CDECL),
    (sym::MS_DECLSPEC, sym::DECLSPEC),
    (sym::MS_FASTCALL, sym::FASTCALL),
    (sym::MS_FORCEINLINE, sym::INLINE),
    (sym::MS_INLINE, sym::INLINE),
    (sym::MS_INT8, sym::CHAR),
    (sym::MS_INT8_2, sym::CHAR),
    (sym::MS_INT16, sym::SHORT),
    (sym::MS_INT16_2, sym::SHORT),
    (sym::MS_INT32, sym::INT),
    (sym::MS_INT32_2, sym::INT),
    (sym::MS_INT64, sym::INT64),
    (sym::MS_SPTR, sym::UNALIGNED),
    (sym::MS_STDCALL, sym::STDCALL),
    (sym::MS_THISCALL, sym::THISCALL),
    (sym::MS_UPTR, sym::UNALIGNED),
    (sym::MS_VECTORCALL, sym::VECTORCALL),
    (sym::MS_W64, sym::UNALIGNED),
    (sym::PTR32, sym::PTR32),
    (sym::PTR64, sym::PTR64),
    (sym::UNALIGNED, sym::UNALIGNED),
];

/// What the parser sees for each name that the grammar knows. Macros see the spelling as written.
#[derive(Clone)]
pub(crate) struct Keywords(Vec<Symbol>);

impl Keywords {
    /// A name that is a keyword only in other dialects gets a second symbol with the same spelling.
    pub(crate) fn new(standard: Standard, microsoft: bool, names: &mut Interner) -> Self {
        let mut table: Vec<Symbol> = (0..KNOWN.len() as u32).map(Symbol).collect();
        let is_c89 = standard.version.is_none();
        let groups: [(bool, &[(Symbol, Symbol)]); 7] = [
            (true, &GNU),
            (standard.is_c23(), &C23),
            (microsoft, &MICROSOFT),
            (!standard.strict || standard.is_cpp, &[(sym::ASM, sym::ASM)]),
            (!standard.strict || standard.is_c23(), &[(sym::TYPEOF, sym::TYPEOF)]),
            (!standard.strict || !is_c89, &[(sym::INLINE, sym::INLINE)]),
            (!is_c89 && !standard.is_cpp, &[(sym::RESTRICT, sym::RESTRICT)]),
        ];
        for (applies, pairs) in groups {
            for &(written, keyword) in pairs {
                if applies {
                    table[written.index()] = keyword;
                } else if written.is_keyword() {
                    table[written.index()] = names.add_twin(written);
                }
            }
        }
        Keywords(table)
    }

    /// Gives `const` for `__const__`, and so on.
    #[inline]
    pub(crate) fn for_parser(&self, symbol: Symbol) -> Symbol {
        self.0.get(symbol.index()).copied().unwrap_or(symbol)
    }

    pub(crate) fn is_identifier(&self, token: Token) -> bool {
        token.kind == Kind::Name && !self.for_parser(token.symbol).is_keyword()
    }
}

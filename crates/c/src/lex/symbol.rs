//! Interned spellings. Those that the grammar knows have fixed numbers, so they can be matched on.

use std::hash::Hasher;
use std::sync::LazyLock;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// The spelling of a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub(crate) u32);

impl Symbol {
    /// Its number.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Of a symbol that has been through [`Keywords`](super::Keywords).
    pub(crate) fn is_keyword(self) -> bool {
        (sym::AUTO.0..=sym::WHILE.0).contains(&self.0)
    }
}

macro_rules! symbols {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($name),* }

        /// The spellings that the grammar knows.
        pub mod sym {
            $(#[doc = concat!("`", $text, "`")] pub const $name: super::Symbol = super::Symbol(super::Number::$name as u32);)*
        }

        pub(super) const KNOWN: &[&str] = &[$($text),*];
    };
}

symbols! {
    EMPTY "" ZERO "0" ONE "1"

    OPEN "(" CLOSE ")" OPEN_BRACKET "[" CLOSE_BRACKET "]" OPEN_BRACE "{" CLOSE_BRACE "}"
    COMMA "," SEMICOLON ";" COLON ":" QUESTION "?" DOT "." ELLIPSIS "..." ARROW "->"
    PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%" AND "&" OR "|" XOR "^" TILDE "~" NOT "!"
    ASSIGN "=" LESS "<" GREATER ">" LESS_EQUAL "<=" GREATER_EQUAL ">=" EQUAL "==" NOT_EQUAL "!="
    SHIFT_LEFT "<<" SHIFT_RIGHT ">>" AND_AND "&&" OR_OR "||" HASH "#" PASTE "##"

    // Keywords run from `auto` to `while`.
    AUTO "auto" BREAK "break" CASE "case" CHAR "char" CONST "const" CONTINUE "continue" DEFAULT "default"
    DO "do" DOUBLE "double" ELSE "else" ENUM "enum" EXTERN "extern" FLOAT "float" FOR "for" GOTO "goto"
    IF "if" INLINE "inline" INT "int" LONG "long" REGISTER "register" RESTRICT "restrict" RETURN "return"
    SHORT "short" SIGNED "signed" SIZEOF "sizeof" STATIC "static" STRUCT "struct" SWITCH "switch"
    TYPEDEF "typedef" UNION "union" UNSIGNED "unsigned" VOID "void" VOLATILE "volatile"
    ALIGNAS "_Alignas" ALIGNOF "_Alignof" ATOMIC "_Atomic" BOOL "_Bool" COMPLEX "_Complex"
    NORETURN "_Noreturn" STATIC_ASSERT "_Static_assert" THREAD_LOCAL "_Thread_local"
    ASM "asm" ATTRIBUTE "__attribute__" EXTENSION "__extension__" INT128 "__int128" TYPEOF "typeof"
    NONNULL "_Nonnull" NULLABLE "_Nullable" NULL_UNSPECIFIED "_Null_unspecified"
    GNU_ALIGNOF "__alignof__" BIT_INT "_BitInt" TYPEOF_UNQUAL "__typeof_unqual__" AUTO_TYPE "__auto_type"
    CDECL "__cdecl" STDCALL "__stdcall" FASTCALL "__fastcall" THISCALL "__thiscall" VECTORCALL "__vectorcall"
    REGCALL "__regcall" PASCAL "__pascal"
    DECLSPEC "__declspec" INT64 "__int64" PTR32 "__ptr32" PTR64 "__ptr64" UNALIGNED "__unaligned"
    CONSTEXPR "constexpr" TRUE "true" FALSE "false" NULLPTR "nullptr"
    WHILE "while"

    // Other spellings of keywords.
    ALIGNOF_2 "__alignof" ASM_2 "__asm" ASM_3 "__asm__" ATTRIBUTE_2 "__attribute"
    COMPLEX_2 "__complex" COMPLEX_3 "__complex__" CONST_2 "__const" CONST_3 "__const__"
    INLINE_2 "__inline" INLINE_3 "__inline__" RESTRICT_2 "__restrict" RESTRICT_3 "__restrict__"
    SIGNED_2 "__signed" SIGNED_3 "__signed__" THREAD_LOCAL_2 "__thread" TYPEOF_2 "__typeof" TYPEOF_3 "__typeof__"
    VOLATILE_2 "__volatile" VOLATILE_3 "__volatile__" TYPEOF_UNQUAL_2 "__typeof_unqual" BIT_INT_2 "_ExtInt"
    NULLABLE_RESULT "_Nullable_result" PRIVATE_EXTERN "__private_extern__"
    C23_ALIGNAS "alignas" C23_ALIGNOF "alignof" C23_STATIC_ASSERT "static_assert" C23_THREAD_LOCAL "thread_local"
    C23_TYPEOF_UNQUAL "typeof_unqual"
    MS_INT8 "__int8" MS_INT16 "__int16" MS_INT32 "__int32" MS_INT8_2 "_int8" MS_INT16_2 "_int16" MS_INT32_2 "_int32"
    MS_INT64 "_int64" MS_CDECL "_cdecl" MS_STDCALL "_stdcall" MS_FASTCALL "_fastcall" MS_THISCALL "_thiscall"
    MS_VECTORCALL "_vectorcall" MS_DECLSPEC "_declspec" MS_INLINE "_inline" MS_FORCEINLINE "__forceinline"
    MS_ALIGNOF "_alignof" MS_W64 "__w64" MS_SPTR "__sptr" MS_UPTR "__uptr" MS_PRAGMA "__pragma"

    DEFINE "define" UNDEF "undef" IFDEF "ifdef" IFNDEF "ifndef" ELIF "elif" ELIFDEF "elifdef" ELIFNDEF "elifndef"
    ENDIF "endif" INCLUDE "include" INCLUDE_NEXT "include_next" IMPORT "import" ERROR "error" WARNING "warning"
    PRAGMA "pragma" LINE "line" IDENT "ident" SCCS "sccs" DEFINED "defined"
    VA_ARGS "__VA_ARGS__" VA_OPT "__VA_OPT__" BOOL_MACRO "bool" EMBED "embed" CLANG "__clang__"

    // Words of C++, which are plain names to the C parser.
    CLASS "class" CONCEPT "concept" CONST_CAST "const_cast" CONSTEVAL "consteval" CONSTINIT "constinit"
    DECLTYPE "decltype" FINAL "final" FRIEND "friend" MUTABLE "mutable" NAMESPACE "namespace" NOEXCEPT "noexcept"
    OPERATOR "operator" PRIVATE "private" PROTECTED "protected" PUBLIC "public" REINTERPRET_CAST "reinterpret_cast"
    STATIC_CAST "static_cast" STD "std" TEMPLATE "template" THROW "throw" TYPENAME "typename" USING "using"
    VIRTUAL "virtual"

    // Macros that the preprocessor computes run from `__FILE__` to `_Pragma`.
    FILE "__FILE__" FILE_NAME "__FILE_NAME__" BASE_FILE "__BASE_FILE__" LINE_MACRO "__LINE__" COUNTER "__COUNTER__"
    INCLUDE_LEVEL "__INCLUDE_LEVEL__" DATE "__DATE__" TIME "__TIME__" TIMESTAMP "__TIMESTAMP__"
    HAS_INCLUDE "__has_include" HAS_INCLUDE_NEXT "__has_include_next" HAS_ATTRIBUTE "__has_attribute"
    HAS_C_ATTRIBUTE "__has_c_attribute" HAS_DECLSPEC "__has_declspec_attribute" HAS_BUILTIN "__has_builtin"
    HAS_FEATURE "__has_feature" HAS_EXTENSION "__has_extension" HAS_WARNING "__has_warning"
    IS_IDENTIFIER "__is_identifier" IS_TARGET_ARCH "__is_target_arch" IS_TARGET_OS "__is_target_os"
    IS_TARGET_VENDOR "__is_target_vendor" IS_TARGET_ENVIRONMENT "__is_target_environment"
    BUILDING_MODULE "__building_module" PRAGMA_OPERATOR "_Pragma"

    VA_LIST "__builtin_va_list" VA_LIST_TAG "__va_list_tag" VA_LIST_RECORD "__va_list"
    GP_OFFSET "gp_offset" FP_OFFSET "fp_offset" OVERFLOW_AREA "overflow_arg_area" SAVE_AREA "reg_save_area"
    STACK "__stack" GR_TOP "__gr_top" VR_TOP "__vr_top" GR_OFFS "__gr_offs" VR_OFFS "__vr_offs" AP "__ap"
    GPR "__gpr" FPR "__fpr" Z_OVERFLOW_AREA "__overflow_arg_area" Z_SAVE_AREA "__reg_save_area"
    PPC_GPR "gpr" PPC_FPR "fpr" PPC_RESERVED "reserved"
    MS_VA_LIST "__builtin_ms_va_list" SIZE_T "size_t"
    INT128_T "__int128_t" UINT128_T "__uint128_t" FP16 "__fp16" BF16 "__bf16" FLOAT16 "_Float16" FLOAT32 "_Float32"
    FLOAT32X "_Float32x" FLOAT64 "_Float64" FLOAT64X "_Float64x" FLOAT128 "_Float128" GNU_FLOAT128 "__float128"
}

/// The known symbol that each byte is by itself, or else the empty one.
pub(super) const OF_ONE_BYTE: [Symbol; 256] = {
    let mut table = [sym::EMPTY; 256];
    let mut index = 0;
    while index < KNOWN.len() {
        if let [byte] = KNOWN[index].as_bytes() {
            table[*byte as usize] = Symbol(index as u32);
        }
        index += 1;
    }
    table
};

/// Every spelling seen, stored once.
#[derive(Clone)]
pub struct Interner {
    text: String,
    /// Where each spelling starts in `text`, and then where the last one ends.
    bounds: Vec<u32>,
    /// Each symbol with its hash, so that growing the table reads no text.
    table: HashTable<(u32, Symbol)>,
}

impl Interner {
    /// One that has the spellings which the grammar knows.
    pub(crate) fn new() -> Self {
        static KNOWN_NAMES: LazyLock<Interner> = LazyLock::new(|| {
            let mut names = Interner { text: String::new(), bounds: vec![0], table: HashTable::new() };
            for text in KNOWN {
                names.intern(text);
            }
            names
        });
        KNOWN_NAMES.clone()
    }

    pub(crate) fn reserve(&mut self, count: usize) {
        self.table.reserve(count, |&(hash, _)| widen(hash));
    }

    /// The symbol, or else the hash of its spelling.
    #[inline]
    fn find(&self, spelling: &str) -> Result<Symbol, u32> {
        let mut hasher = FxHasher::default();
        hasher.write(spelling.as_bytes());
        let hash = hasher.finish() as u32;
        let same = |&(other, symbol): &(u32, Symbol)| {
            other == hash && &self.text.as_bytes()[self.range(symbol)] == spelling.as_bytes()
        };
        self.table.find(widen(hash), same).map(|&(_, symbol)| symbol).ok_or(hash)
    }

    pub(crate) fn has(&self, spelling: &str) -> bool {
        self.find(spelling).is_ok()
    }

    #[inline]
    pub(crate) fn intern(&mut self, spelling: &str) -> Symbol {
        self.find(spelling).unwrap_or_else(|hash| self.add(spelling, hash))
    }

    fn add(&mut self, spelling: &str, hash: u32) -> Symbol {
        let symbol = Symbol(self.bounds.len() as u32 - 1);
        self.text.push_str(spelling);
        self.bounds.push(self.text.len() as u32);
        self.table.insert_unique(widen(hash), (hash, symbol), |&(hash, _)| widen(hash));
        symbol
    }

    /// Another symbol with the spelling of one that the grammar knows. Interning never gives it.
    pub(super) fn add_twin(&mut self, known: Symbol) -> Symbol {
        self.text.push_str(KNOWN[known.index()]);
        self.bounds.push(self.text.len() as u32);
        Symbol(self.bounds.len() as u32 - 2)
    }

    /// The spelling of `symbol`.
    #[inline]
    pub fn get(&self, symbol: Symbol) -> &str {
        &self.text[self.range(symbol)]
    }

    #[inline]
    fn range(&self, symbol: Symbol) -> std::ops::Range<usize> {
        self.bounds[symbol.index()] as usize..self.bounds[symbol.index() + 1] as usize
    }
}

/// The table takes its buckets from the low bits and its tags from the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// A value for every symbol, in an array that grows as symbols are given one.
#[derive(Clone, Default)]
pub struct SymbolMap<T>(Vec<T>);

impl<T: Copy + Default> SymbolMap<T> {
    /// The value of `symbol`, which is the default until it is given one.
    #[inline]
    pub fn get(&self, symbol: Symbol) -> T {
        self.0.get(symbol.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub(crate) fn at(&mut self, symbol: Symbol) -> &mut T {
        if symbol.index() >= self.0.len() {
            self.0.resize(symbol.index() + 256, T::default());
        }
        &mut self.0[symbol.index()]
    }
}

//! The predefined macros. They are clang 14's, since headers choose what to declare by the compiler that they see.

use std::fmt::Write;

use super::Platform;

/// Each is `NAME`, which is 1, or `NAME=VALUE`.
const COMMON: &str = "__STDC__ __STDC_HOSTED__ __STDC_VERSION__=201710L __STDC_UTF_16__ __STDC_UTF_32__ \
    __GNUC__=4 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=1 __GNUC_STDC_INLINE__ __VERSION__=\"Lockstep\" \
    __clang__ __llvm__ __clang_major__=14 __clang_minor__=0 __clang_patchlevel__=6 __clang_version__=\"14.0.6\" \
    linux __linux __linux__ __gnu_linux__ unix __unix __unix__ __ELF__ _LP64 __LP64__ __NO_INLINE__ \
    __PIC__=2 __pic__=2 __PIE__=2 __pie__=2 __PRAGMA_REDEFINE_EXTNAME __USER_LABEL_PREFIX__= \
    __ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321 __ORDER_PDP_ENDIAN__=3412 __LITTLE_ENDIAN__ \
    __BYTE_ORDER__=__ORDER_LITTLE_ENDIAN__ __CHAR_BIT__=8 __BIGGEST_ALIGNMENT__=16 \
    __SCHAR_MAX__=127 __SHRT_MAX__=32767 __INT_MAX__=2147483647 __LONG_MAX__=9223372036854775807L \
    __LONG_LONG_MAX__=9223372036854775807LL __SIG_ATOMIC_MAX__=2147483647 __SIG_ATOMIC_WIDTH__=32 __WINT_UNSIGNED__ \
    __BOOL_WIDTH__=8 __SHRT_WIDTH__=16 __INT_WIDTH__=32 __LONG_WIDTH__=64 __LLONG_WIDTH__=64 __POINTER_WIDTH__=64 \
    __SIZEOF_SHORT__=2 __SIZEOF_INT__=4 __SIZEOF_LONG__=8 __SIZEOF_LONG_LONG__=8 __SIZEOF_INT128__=16 \
    __SIZEOF_FLOAT__=4 __SIZEOF_DOUBLE__=8 __SIZEOF_LONG_DOUBLE__=16 __SIZEOF_POINTER__=8 __SIZEOF_SIZE_T__=8 \
    __SIZEOF_PTRDIFF_T__=8 __SIZEOF_WCHAR_T__=4 __SIZEOF_WINT_T__=4 \
    __FLT_RADIX__=2 __FLT_EVAL_METHOD__=0 __FINITE_MATH_ONLY__=0 __DECIMAL_DIG__=__LDBL_DECIMAL_DIG__ \
    __ATOMIC_RELAXED=0 __ATOMIC_CONSUME=1 __ATOMIC_ACQUIRE=2 __ATOMIC_RELEASE=3 __ATOMIC_ACQ_REL=4 __ATOMIC_SEQ_CST=5 \
    __GCC_ATOMIC_BOOL_LOCK_FREE=2 __GCC_ATOMIC_CHAR_LOCK_FREE=2 __GCC_ATOMIC_SHORT_LOCK_FREE=2 \
    __GCC_ATOMIC_INT_LOCK_FREE=2 __GCC_ATOMIC_LONG_LOCK_FREE=2 __GCC_ATOMIC_LLONG_LOCK_FREE=2 \
    __GCC_ATOMIC_POINTER_LOCK_FREE=2 __GCC_ATOMIC_TEST_AND_SET_TRUEVAL \
    __GCC_HAVE_SYNC_COMPARE_AND_SWAP_1 __GCC_HAVE_SYNC_COMPARE_AND_SWAP_2 __GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 \
    __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8";

const X86_64: &str = "__x86_64 __x86_64__ __amd64 __amd64__ __k8 __k8__ __FXSR__ __MMX__ __SSE__ __SSE2__ \
    __SSE_MATH__ __SSE2_MATH__ __NO_MATH_INLINES __FLOAT128__ __SIZEOF_FLOAT128__=16 __REGISTER_PREFIX__=";

const AARCH64: &str = "__aarch64__ __AARCH64EL__ __ARM_64BIT_STATE __ARM_ACLE=200 __ARM_ARCH=8 __ARM_ARCH_ISA_A64 \
    __ARM_ARCH_PROFILE='A' __ARM_FEATURE_CLZ __ARM_FEATURE_FMA __ARM_FEATURE_IDIV __ARM_FEATURE_UNALIGNED \
    __ARM_FP=0xE __ARM_FP16_FORMAT_IEEE __ARM_NEON __ARM_NEON_FP=0xE __ARM_PCS_AAPCS64 __CHAR_UNSIGNED__ \
    __WCHAR_UNSIGNED__";

/// The stems of `__STEM_TYPE__`, `__STEM_MAX__` and the like, by type: its spelling, maximum, width and suffix.
const INTEGERS: [(&str, [&str; 4]); 8] = [
    ("INT8 INT_LEAST8 INT_FAST8", ["signed char", "127", "8", ""]),
    ("UINT8 UINT_LEAST8 UINT_FAST8", ["unsigned char", "255", "8", ""]),
    ("INT16 INT_LEAST16 INT_FAST16", ["short", "32767", "16", ""]),
    ("UINT16 UINT_LEAST16 UINT_FAST16 CHAR16", ["unsigned short", "65535", "16", ""]),
    ("INT32 INT_LEAST32 INT_FAST32", ["int", "2147483647", "32", ""]),
    ("UINT32 UINT_LEAST32 UINT_FAST32 CHAR32 WINT", ["unsigned int", "4294967295", "32", "U"]),
    ("INT64 INT_LEAST64 INT_FAST64 INTMAX INTPTR PTRDIFF", ["long", "9223372036854775807", "64", "L"]),
    ("UINT64 UINT_LEAST64 UINT_FAST64 UINTMAX UINTPTR SIZE", ["unsigned long", "18446744073709551615", "64", "UL"]),
];

const REAL_PROPERTIES: &str =
    "MANT_DIG DIG DECIMAL_DIG MIN_EXP MAX_EXP MIN_10_EXP MAX_10_EXP MIN MAX EPSILON DENORM_MIN";
const SINGLE: &str = "24 6 9 (-125) 128 (-37) 38 0x1p-126F 0x1.fffffep127F 0x1p-23F 0x1p-149F";
const DOUBLE: &str = "53 15 17 (-1021) 1024 (-307) 308 0x1p-1022 0x1.fffffffffffffp1023 0x1p-52 0x1p-1074";
const EXTENDED: &str =
    "64 18 21 (-16381) 16384 (-4931) 4932 0x1p-16382L 0x1.fffffffffffffffep16383L 0x1p-63L 0x1p-16445L";
const QUADRUPLE: &str =
    "113 33 36 (-16381) 16384 (-4931) 4932 0x1p-16382L 0x1.ffffffffffffffffffffffffffffp16383L 0x1p-112L 0x1p-16494L";

impl Platform {
    /// Lines of `#define`.
    pub(crate) fn macros(self) -> String {
        let (own, wide_char, long_double) = match self {
            Platform::X86_64Linux => (X86_64, INTEGERS[4].1, EXTENDED),
            Platform::Aarch64Linux => (AARCH64, INTEGERS[5].1, QUADRUPLE),
        };
        let mut text = String::with_capacity(16 << 10);
        for definition in COMMON.split(' ').chain(own.split(' ')) {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            text.extend(["#define ", name, " ", value, "\n"]);
        }
        for (stems, [spelling, max, width, suffix]) in INTEGERS.into_iter().chain([("WCHAR", wide_char)]) {
            for stem in stems.split(' ') {
                _ = writeln!(text, "#define __{stem}_TYPE__ {spelling}\n#define __{stem}_MAX__ {max}{suffix}");
                _ = writeln!(text, "#define __{stem}_WIDTH__ {width}");
            }
        }
        for (stem, values) in [("FLT", SINGLE), ("DBL", DOUBLE), ("LDBL", long_double)] {
            let abilities = ["HAS_DENORM", "HAS_INFINITY", "HAS_QUIET_NAN"].map(|name| (name, "1"));
            for (property, value) in REAL_PROPERTIES.split(' ').zip(values.split(' ')).chain(abilities) {
                text.extend(["#define __", stem, "_", property, "__ ", value, "\n"]);
            }
        }
        text
    }
}

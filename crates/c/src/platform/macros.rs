//! The predefined macros. They are clang 14's, since headers choose what to declare by the compiler that they see.

use std::fmt::Write;

use super::Standard;
use super::target::{Enums, FloatFormat, Intrinsics, Target};
use crate::unit::Integer;

/// Each is `NAME`, which is 1, or `NAME=VALUE`. A target's own lists may give another value.
const COMMON: &str = "__STDC_HOSTED__ __STDC_UTF_16__ __STDC_UTF_32__ __VERSION__=\"Lockstep\" \
    __clang__ __llvm__ __clang_major__=14 __clang_minor__=0 __clang_patchlevel__=6 __clang_version__=\"14.0.6\" \
    __NO_INLINE__ __PRAGMA_REDEFINE_EXTNAME \
    __ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321 __ORDER_PDP_ENDIAN__=3412 \
    __CHAR_BIT__=8 __BIGGEST_ALIGNMENT__=16 __BITINT_MAXWIDTH__=128 \
    __SCHAR_MAX__=127 __SHRT_MAX__=32767 __INT_MAX__=2147483647 __LONG_LONG_MAX__=9223372036854775807LL \
    __SIG_ATOMIC_MAX__=2147483647 __SIG_ATOMIC_WIDTH__=32 \
    __BOOL_WIDTH__=8 __SHRT_WIDTH__=16 __INT_WIDTH__=32 __LLONG_WIDTH__=64 \
    __SIZEOF_SHORT__=2 __SIZEOF_INT__=4 __SIZEOF_LONG_LONG__=8 __SIZEOF_FLOAT__=4 __SIZEOF_DOUBLE__=8 \
    __FLT_RADIX__=2 __FLT_EVAL_METHOD__=0 __FINITE_MATH_ONLY__=0 __DECIMAL_DIG__=__LDBL_DECIMAL_DIG__ \
    __ATOMIC_RELAXED=0 __ATOMIC_CONSUME=1 __ATOMIC_ACQUIRE=2 __ATOMIC_RELEASE=3 __ATOMIC_ACQ_REL=4 __ATOMIC_SEQ_CST=5";

/// clang poses as GCC wherever it does not pose as MSVC.
const GNU: &str = "__STDC__ __GNUC__=4 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=1 __GCC_ATOMIC_TEST_AND_SET_TRUEVAL";

#[rustfmt::skip]
const REAL_PROPERTIES: &[&str] = &[
    "MANT_DIG", "DIG", "DECIMAL_DIG", "MIN_EXP", "MAX_EXP", "MIN_10_EXP", "MAX_10_EXP", "MIN", "MAX", "EPSILON",
    "DENORM_MIN",
];

#[rustfmt::skip]
const SINGLE: &[&str] = &[
    "24", "6", "9", "(-125)", "128", "(-37)", "38", "0x1p-126", "0x1.fffffep127", "0x1p-23", "0x1p-149",
];

#[rustfmt::skip]
const DOUBLE: &[&str] = &[
    "53", "15", "17", "(-1021)", "1024", "(-307)", "308", "0x1p-1022", "0x1.fffffffffffffp1023", "0x1p-52", "0x1p-1074",
];

#[rustfmt::skip]
const EXTENDED: &[&str] = &[
    "64", "18", "21", "(-16381)", "16384", "(-4931)", "4932", "0x1p-16382", "0x1.fffffffffffffffep16383", "0x1p-63",
    "0x1p-16445",
];

#[rustfmt::skip]
const QUADRUPLE: &[&str] = &[
    "113", "33", "36", "(-16381)", "16384", "(-4931)", "4932", "0x1p-16382", "0x1.ffffffffffffffffffffffffffffp16383",
    "0x1p-112", "0x1p-16494",
];

#[rustfmt::skip]
const DOUBLE_DOUBLE: &[&str] = &[
    "106", "31", "33", "(-968)", "1024", "(-291)", "308", "0x1p-969", "0x1.fffffffffffff7ffffffffffff8p1023",
    "0x1p-1074", "0x1p-1074",
];

impl Target {
    fn listed_macros(&self) -> [&'static str; 5] {
        [self.processor_macros, self.model_macros, self.float_macros, self.system_macros, self.own_macros]
    }

    /// Lines of `#define`.
    pub(crate) fn macros(&self, standard: Standard) -> String {
        let mut text = String::with_capacity(16 << 10);
        let lists = [COMMON].into_iter().chain(self.listed_macros());
        let derived = self.derived_macros(standard);
        for definition in lists.chain([derived.as_str()]).flat_map(str::split_ascii_whitespace) {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            if name.starts_with('_') || !standard.strict {
                text.extend(["#define ", name, " ", value, "\n"]);
            }
        }
        self.write_integers(&mut text);
        self.write_reals(&mut text);
        text
    }

    /// Their names, with a space around each.
    pub(super) fn telling_macros(&self) -> String {
        let derived = self.derived_macros(Standard::default());
        let lists = ["__clang__", &derived].into_iter().chain(self.listed_macros());
        let mut names = String::from(" ");
        for definition in lists.flat_map(str::split_ascii_whitespace) {
            let end = definition.bytes().position(|byte| matches!(byte, b'=' | b'(')).unwrap_or(definition.len());
            names.extend([&definition[..end], " "]);
        }
        names
    }

    /// The list of those that follow from the row and the standard.
    fn derived_macros(&self, standard: Standard) -> String {
        let order = if self.big_endian { "BIG" } else { "LITTLE" };
        let mut list = format!("__{order}_ENDIAN__ __BYTE_ORDER__=__ORDER_{order}_ENDIAN__");
        _ = write!(list, " __USER_LABEL_PREFIX__={} __LONG_MAX__={}", self.symbol_prefix, self.maximum(Integer::Long));
        _ = write!(list, " __LONG_WIDTH__={} __POINTER_WIDTH__={}", self.long * 8, self.pointer * 8);
        let sizes = [
            ("LONG", self.long),
            ("LONG_DOUBLE", self.long_double.layout.size),
            ("POINTER", self.pointer),
            ("SIZE_T", self.pointer),
            ("PTRDIFF_T", self.pointer),
            ("WCHAR_T", self.integer_size(self.wchar)),
            ("WINT_T", self.integer_size(self.wint)),
        ];
        for (name, size) in sizes {
            _ = write!(list, " __SIZEOF_{name}__={size}");
        }
        for size in [1, 2, 4, 8].into_iter().filter(|&size| self.compares_and_swaps && size <= self.max_lock_free) {
            _ = write!(list, " __GCC_HAVE_SYNC_COMPARE_AND_SWAP_{size}");
        }
        if let Some(version) = standard.version {
            _ = write!(list, " __STDC_VERSION__={version}L");
        }
        let (is_gnu, has_wide_atomics) = (!self.is_msvc(), self.max_lock_free >= 8);
        if is_gnu {
            // 2 is always, and 1 is sometimes.
            let certainty = if self.max_lock_free > 0 { 2 } else { 1 };
            for kind in ["BOOL", "CHAR", "SHORT", "INT", "LONG", "POINTER"] {
                _ = write!(list, " __GCC_ATOMIC_{kind}_LOCK_FREE={certainty}");
            }
        }
        let conditional = [
            (is_gnu, GNU),
            (is_gnu && standard.version.is_some(), "__GNUC_STDC_INLINE__"),
            (is_gnu && standard.version.is_none(), "__GNUC_GNU_INLINE__"),
            (is_gnu && standard.strict, "__STRICT_ANSI__"),
            (is_gnu && has_wide_atomics && self.wide_align == 8, "__GCC_ATOMIC_LLONG_LOCK_FREE=2"),
            (self.long == 8, "_LP64 __LP64__"),
            (self.pointer == 4, "_ILP32 __ILP32__"),
            (self.int128_align.is_some(), "__SIZEOF_INT128__=16"),
            (!self.char_is_signed, "__CHAR_UNSIGNED__"),
            (!self.is_signed(self.wchar), "__WCHAR_UNSIGNED__"),
            (!self.is_signed(self.wint), "__WINT_UNSIGNED__"),
        ];
        list.extend(conditional.into_iter().filter(|&(holds, _)| holds).flat_map(|(_, names)| [" ", names]));
        if let (Intrinsics::Arm, Enums::AtLeast(size)) = (self.intrinsics, self.enums) {
            _ = write!(list, " __ARM_SIZEOF_MINIMAL_ENUM={size}");
        }
        list
    }

    /// `__STEM_TYPE__`, `__STEM_MAX__` and the like. Those of `LIBRARY_` stems are for the built-in `<stdint.h>`.
    fn write_integers(&self, text: &mut String) {
        let pairs: [(&[&str], Integer); 8] = [
            (&["INT8", "INT_LEAST8", "INT_FAST8"], Integer::SignedChar),
            (&["INT16", "INT_LEAST16", "INT_FAST16"], Integer::Short),
            (&["INT32", "INT_LEAST32", "INT_FAST32"], Integer::Int),
            (&["INT64", "INT_LEAST64", "INT_FAST64"], self.int64),
            (&["INTMAX"], self.intmax),
            (&["INTPTR"], self.ptrdiff),
            (&["INT_LIBRARY_FAST16"], self.fast[0]),
            (&["INT_LIBRARY_FAST32"], self.fast[1]),
        ];
        let pairs =
            pairs.into_iter().flat_map(|(stems, signed)| [("", stems, signed), ("U", stems, signed.unsigned())]);
        let singles = [
            ("PTRDIFF", self.ptrdiff),
            ("SIZE", self.size()),
            ("WCHAR", self.wchar),
            ("WINT", self.wint),
            ("CHAR16", Integer::UnsignedShort),
            ("CHAR32", Integer::UnsignedInt),
        ];
        let singles = singles.iter().map(|(stem, integer)| ("", std::slice::from_ref(stem), *integer));
        for (sign, stems, integer) in pairs.chain(singles) {
            let (maximum, width) = (self.maximum(integer), (self.integer_size(integer) * 8).to_string());
            let properties =
                [("TYPE", integer.spelling()), ("MAX", &maximum), ("WIDTH", &width), ("C_SUFFIX", suffix(integer))];
            for (index, stem) in stems.iter().enumerate() {
                // Only the exact widths have a suffix.
                for (property, value) in &properties[..if index == 0 { 4 } else { 3 }] {
                    text.extend(["#define __", sign, stem, "_", property, "__ ", value, "\n"]);
                }
            }
        }
    }

    fn write_reals(&self, text: &mut String) {
        let long_double = match self.long_double.format {
            FloatFormat::Double => DOUBLE,
            FloatFormat::Extended => EXTENDED,
            FloatFormat::Quadruple => QUADRUPLE,
            FloatFormat::DoubleDouble => DOUBLE_DOUBLE,
        };
        for (stem, values, suffix) in [("FLT", SINGLE, "F"), ("DBL", DOUBLE, ""), ("LDBL", long_double, "L")] {
            let abilities = ["HAS_DENORM", "HAS_INFINITY", "HAS_QUIET_NAN"].map(|name| (name, "1"));
            for (property, value) in REAL_PROPERTIES.iter().copied().zip(values.iter().copied()).chain(abilities) {
                let suffix = if value.starts_with("0x") { suffix } else { "" };
                text.extend(["#define __", stem, "_", property, "__ ", value, suffix, "\n"]);
            }
        }
    }

    /// The greatest value of a type, as a literal.
    fn maximum(&self, integer: Integer) -> String {
        let bits = self.integer_size(integer) * 8 - u64::from(self.is_signed(integer));
        format!("{}{}", u64::MAX >> (64 - bits), suffix(integer))
    }
}

fn suffix(integer: Integer) -> &'static str {
    match integer {
        Integer::UnsignedInt => "U",
        Integer::Long => "L",
        Integer::UnsignedLong => "UL",
        Integer::LongLong => "LL",
        Integer::UnsignedLongLong => "ULL",
        _ => "",
    }
}

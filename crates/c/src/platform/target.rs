//! What differs between platforms. Code reads these fields, and never asks which platform it has.

use crate::unit::{Integer, Layout};

/// One row of the table. Sizes and alignments are in bytes.
#[derive(Clone, Copy)]
pub struct Target {
    /// As Rust spells it.
    pub triple: &'static str,
    /// What output calls it, if not by its triple.
    pub(super) short_name: Option<&'static str>,
    /// How Rust's `cfg` knows it.
    pub cfg: Cfg,

    /// The size of a pointer.
    pub pointer: u64,
    pub(crate) long: u64,
    /// The alignment of `long long` and `double` in a record.
    pub wide_align: u64,
    /// What `long double` is.
    pub long_double: LongDouble,
    /// `None` where there is no `__int128`.
    pub(crate) int128_align: Option<u64>,
    pub(crate) char_is_signed: bool,
    /// The most significant byte comes first.
    pub big_endian: bool,
    /// Also `intptr_t`. Its unsigned counterpart is `size_t`.
    pub(crate) ptrdiff: Integer,
    pub(crate) int64: Integer,
    pub(crate) intmax: Integer,
    pub(crate) wchar: Integer,
    pub(crate) wint: Integer,
    /// `int_fast16_t` and `int_fast32_t`, which the C library chooses.
    pub(super) fast: [Integer; 2],
    pub(crate) enums: Enums,
    pub(crate) va_list: VaList,

    pub(crate) records: RecordRules,
    /// What `aligned` means without a number.
    pub(crate) default_align: u64,
    pub(crate) max_vector_align: u64,
    pub(crate) max_bit_int_align: u64,
    /// An `_Atomic` type up to this size is padded and aligned to a power of two.
    pub(crate) max_atomic: u64,
    /// Up to this size, it needs no lock.
    pub(super) max_lock_free: u64,
    /// The processor can compare and swap such a type in one step.
    pub(super) compares_and_swaps: bool,

    /// What decides how a record is passed by value.
    pub passing: Passing,
    /// A `_Complex` is passed and returned as a record of its two parts is.
    pub complex_is_record: bool,
    /// The conventions that differ from the default. Compilers ignore the others.
    pub(crate) conventions: &'static [Convention],
    /// What the linker sees before each C name.
    pub symbol_prefix: &'static str,
    /// A symbol shows its function's [`Decoration`].
    pub(crate) decorates_symbols: bool,
    /// `dllexport` says what a shared library exports, and visibility does not.
    pub has_dlls: bool,

    /// `__declspec`, `__int64`, `__pragma` and the rest of what MSVC adds to C.
    pub(crate) microsoft_c: bool,
    /// Apple's `^`.
    pub(crate) blocks: bool,
    pub(super) intrinsics: Intrinsics,
    /// Lists of `NAME`, which is 1, or `NAME=VALUE`. Macros that follow from the fields above are not listed.
    pub(super) processor_macros: &'static str,
    pub(super) model_macros: &'static str,
    pub(super) float_macros: &'static str,
    pub(super) system_macros: &'static str,
    pub(super) own_macros: &'static str,
    /// Those that only C++ has.
    pub(crate) cpp_macros: &'static str,
    /// The macro for the oldest release of the system to run on.
    pub(super) release: Option<Release>,

    pub(super) library: &'static Library,
    /// The names that distributions give to folders with this target's headers.
    pub(super) folder_names: &'static [&'static str],
    /// A header that only this processor's C library has. Where it is, `/usr/include` serves this target too.
    pub(super) multiarch_proof: Option<&'static str>,
}

/// The values of Rust's `target_arch`, `target_os`, `target_env` and `target_abi`. `None` fits any.
#[derive(Clone, Copy)]
pub struct Cfg {
    /// `target_arch`.
    pub arch: &'static str,
    /// `target_os`.
    pub os: &'static str,
    /// `target_env`.
    pub env: Option<&'static str>,
    /// `target_abi`.
    pub abi: Option<&'static str>,
}

/// What `long double` is on a target.
#[derive(Clone, Copy)]
pub struct LongDouble {
    /// Its size and alignment.
    pub layout: Layout,
    /// How its bits are read.
    pub format: FloatFormat,
}

/// How the bits of a `long double` are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FloatFormat {
    /// IEEE 754's 64 bits.
    Double,
    /// The x87's 80 bits.
    Extended,
    /// IEEE 754's 128 bits.
    Quadruple,
    /// IBM's sum of two `double`s.
    DoubleDouble,
}

/// The type of an enum that names none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Enums {
    /// The first type of at least this size that holds every value, unsigned unless one is negative.
    AtLeast(u64),
    /// `int`, to which every value is cut.
    Int,
}

#[derive(Clone, Copy)]
pub(crate) enum VaList {
    CharPointer,
    VoidPointer,
    X86_64,
    Aapcs64,
    Aapcs,
    SystemZ,
    PowerPc,
}

/// Where the members of a record go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RecordRules {
    SystemV,
    /// System V's, but an unnamed bit-field aligns its record too.
    Aapcs,
    /// System V's with Microsoft's bit-fields, as `ms_struct` asks for.
    MsStruct,
    Microsoft,
}

/// What decides how a record is passed by value.
#[derive(Clone, Copy)]
#[allow(clippy::enum_variant_names, reason = "`Passing::BySize` reads as a phrase")]
pub enum Passing {
    /// Its size alone.
    BySize,
    /// Whether its bytes hold integers or floats. One that is larger than this goes in memory.
    ByClass(u64),
    /// The exact members. One that is larger than this goes in memory.
    ByMember(u64),
    /// The same, and a float goes in its own register beside one integer, but not beside a pointer.
    ByPair(u64),
    /// Its size and its members' alignment, unless it holds floats alone and is no larger than this.
    BySizeOrFloats(u64),
    /// Its size, unless it is a struct of one float.
    BySizeOrOneFloat,
}

impl Passing {
    /// The size up to which a record's members may choose its registers.
    pub fn most_by_content(self) -> Option<u64> {
        match self {
            Passing::BySize => None,
            Passing::BySizeOrOneFloat => Some(8),
            Passing::ByClass(most)
            | Passing::ByMember(most)
            | Passing::ByPair(most)
            | Passing::BySizeOrFloats(most) => Some(most),
        }
    }
}

/// A way to call functions that is not the target's default.
#[derive(Debug, PartialEq, Eq)]
pub struct Convention {
    /// The attribute that asks for it.
    pub attribute: &'static str,
    /// The string after `extern`, if stable Rust has one.
    pub rust_abi: Option<&'static str>,
    /// The callee pops its arguments, so a variadic function keeps the default convention.
    pub(crate) callee_pops: bool,
    /// The attribute is written on a parameter.
    pub(crate) is_of_parameter: bool,
    pub(crate) decoration: Option<Decoration>,
}

/// What Windows puts before a name, and between the name and the size of the arguments.
pub type Decoration = (&'static str, &'static str);

/// Whose headers of vector types the compiler brings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intrinsics {
    None,
    X86,
    Arm,
}

#[derive(Clone, Copy)]
pub(super) struct Release {
    pub(super) macros: &'static [&'static str],
    /// How many numbers of a version it holds, each after the first as two digits.
    pub(super) parts: usize,
}

/// A C library, and the places in which a C build finds it.
pub(super) struct Library {
    pub(super) name: &'static str,
    /// Environment variables that lead to a sysroot, each with the rest of the way.
    pub(super) roots: &'static [(&'static str, &'static str)],
    /// The SDK to ask `xcrun` for.
    pub(super) sdk: Option<&'static str>,
    /// An environment variable that lists folders, with `;` between them.
    pub(super) folder_list: Option<&'static str>,
    /// Folders below a root that hold this library alone.
    pub(super) folders: &'static [&'static str],
    /// A folder of frameworks below a root.
    pub(super) frameworks: Option<&'static str>,
    /// A header by which it is known in a folder that any library might be in.
    pub(super) own_header: Option<&'static str>,
    /// A macro that only its headers define.
    pub(super) own_macro: Option<&'static str>,
}

impl Target {
    /// Whether C is compiled as MSVC does it, which is more than to have its extensions.
    pub(crate) fn is_msvc(&self) -> bool {
        self.records == RecordRules::Microsoft
    }

    /// `size_t`.
    pub(crate) fn size(&self) -> Integer {
        self.ptrdiff.unsigned()
    }

    /// In bytes.
    #[inline]
    pub fn integer_size(&self, integer: Integer) -> u64 {
        match integer {
            Integer::Bool | Integer::Char | Integer::SignedChar | Integer::UnsignedChar => 1,
            Integer::Short | Integer::UnsignedShort => 2,
            Integer::Int | Integer::UnsignedInt => 4,
            Integer::Long | Integer::UnsignedLong => self.long,
            Integer::LongLong | Integer::UnsignedLongLong => 8,
            Integer::Int128 | Integer::UnsignedInt128 => 16,
        }
    }

    /// Whether `integer` has negative values on this target.
    #[inline]
    pub fn is_signed(&self, integer: Integer) -> bool {
        match integer {
            Integer::Bool => false,
            Integer::Char => self.char_is_signed,
            other => other != other.unsigned(),
        }
    }

    /// The type that compilers choose for a size and a sign.
    pub fn sized_integer(&self, size: u64, signed: bool) -> Option<Integer> {
        let found = Integer::SIGNED.into_iter().find(|&integer| self.integer_size(integer) == size)?;
        Some(if signed { found } else { found.unsigned() })
    }

    /// The convention that an attribute gives a function, unless it is the default or is ignored.
    pub(crate) fn convention(&self, attribute: &str) -> Option<&'static Convention> {
        self.conventions.iter().chain(super::processors::EVERYWHERE).find(|known| known.attribute == attribute)
    }

    /// What output calls it.
    pub fn name(&self) -> &'static str {
        self.short_name.unwrap_or(self.triple)
    }
}

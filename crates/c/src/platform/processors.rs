//! What each processor gives a target, before a system changes it.

use super::library::NO_LIBRARY;
use super::target::{
    Cfg, Convention, Enums, FloatFormat, Intrinsics, LongDouble, Passing, RecordRules, Target, VaList,
};
use crate::unit::Integer::{Int, Long, LongLong, Short, UnsignedInt};
use crate::unit::Layout;

const fn in_rust(attribute: &'static str, abi: &'static str) -> Convention {
    Convention { rust_abi: Some(abi), ..not_in_rust(attribute) }
}

const fn not_in_rust(attribute: &'static str) -> Convention {
    Convention { attribute, rust_abi: None, callee_pops: false, is_of_parameter: false, decoration: None }
}

/// Ways of calling that no target has as its default, and that Rust has on none.
pub(super) const EVERYWHERE: &[Convention] = &[
    not_in_rust("interrupt"),
    Convention { is_of_parameter: true, ..not_in_rust("pass_dynamic_object_size") },
    Convention { is_of_parameter: true, ..not_in_rust("pass_object_size") },
    not_in_rust("preserve_all"),
    not_in_rust("preserve_most"),
    not_in_rust("preserve_none"),
    not_in_rust("swiftasynccall"),
    not_in_rust("swiftcall"),
];

const VECTORCALL: Convention = Convention { decoration: Some(("", "@@")), ..not_in_rust("vectorcall") };
const SYSV64_CONVENTIONS: &[Convention] =
    &[in_rust("ms_abi", "win64"), VECTORCALL, not_in_rust("regcall"), not_in_rust("intel_ocl_bicc")];
pub(super) const WIN64_CONVENTIONS: &[Convention] =
    &[in_rust("sysv_abi", "sysv64"), VECTORCALL, not_in_rust("regcall"), not_in_rust("intel_ocl_bicc")];
const X86_CONVENTIONS: &[Convention] = &[
    Convention { callee_pops: true, decoration: Some(("_", "@")), ..in_rust("stdcall", "stdcall") },
    Convention { callee_pops: true, decoration: Some(("@", "@")), ..in_rust("fastcall", "fastcall") },
    Convention { callee_pops: true, ..in_rust("thiscall", "thiscall") },
    VECTORCALL,
    not_in_rust("callee_pop_aggregate_return"),
    not_in_rust("intel_ocl_bicc"),
    not_in_rust("pascal"),
    not_in_rust("regcall"),
    not_in_rust("regparm"),
    not_in_rust("sseregparm"),
];
pub(super) const AARCH64_CONVENTIONS: &[Convention] = &[
    not_in_rust("aarch64_sve_pcs"),
    not_in_rust("aarch64_vector_pcs"),
    // Windows has this one by default, and so leaves it out.
    not_in_rust("ms_abi"),
];
const HARD_FLOAT_CONVENTIONS: &[Convention] = &[in_rust("pcs(\"aapcs\")", "aapcs"), not_in_rust("cmse_nonsecure_call")];
const SOFT_FLOAT_CONVENTIONS: &[Convention] = &[not_in_rust("pcs(\"aapcs-vfp\")")];

pub(super) const fn long_double(format: FloatFormat, size: u64, align: u64) -> LongDouble {
    LongDouble { layout: Layout { size, align }, format }
}

pub(super) const PLAIN_DOUBLE: LongDouble = long_double(FloatFormat::Double, 8, 8);

const fn processor(arch: &'static str) -> Cfg {
    Cfg { arch, os: "none", env: None, abi: None }
}

/// What most 64-bit processors have.
pub(super) const LP64: Target = Target {
    triple: "",
    short_name: None,
    cfg: processor(""),
    pointer: 8,
    long: 8,
    wide_align: 8,
    long_double: long_double(FloatFormat::Quadruple, 16, 16),
    int128_align: Some(16),
    char_is_signed: true,
    big_endian: false,
    ptrdiff: Long,
    int64: Long,
    intmax: Long,
    wchar: Int,
    wint: UnsignedInt,
    fast: [Short, Int],
    enums: Enums::AtLeast(4),
    va_list: VaList::VoidPointer,
    records: RecordRules::SystemV,
    default_align: 16,
    max_vector_align: u64::MAX,
    max_bit_int_align: 8,
    max_atomic: 16,
    max_lock_free: 8,
    compares_and_swaps: true,
    passing: Passing::ByMember(16),
    complex_is_record: true,
    conventions: &[],
    symbol_prefix: "",
    decorates_symbols: false,
    has_dlls: false,
    microsoft_c: false,
    blocks: false,
    intrinsics: Intrinsics::None,
    processor_macros: "",
    model_macros: "",
    float_macros: "",
    system_macros: "",
    own_macros: "",
    cpp_macros: "",
    release: None,
    library: &NO_LIBRARY,
    folder_names: &[],
    multiarch_proof: None,
};

/// What most 32-bit processors have.
const ILP32: Target = Target {
    pointer: 4,
    long: 4,
    int128_align: None,
    ptrdiff: Int,
    int64: LongLong,
    intmax: LongLong,
    max_atomic: 8,
    ..LP64
};

pub(super) const X86_64: Target = Target {
    cfg: processor("x86_64"),
    long_double: long_double(FloatFormat::Extended, 16, 16),
    va_list: VaList::X86_64,
    passing: Passing::ByClass(16),
    conventions: SYSV64_CONVENTIONS,
    intrinsics: Intrinsics::X86,
    processor_macros: "__x86_64 __x86_64__ __amd64 __amd64__ __k8 __k8__ __FXSR__ __MMX__ __SSE__ __SSE2__ \
        __SSE_MATH__ __SSE2_MATH__ __NO_MATH_INLINES __REGISTER_PREFIX__=",
    ..LP64
};

pub(super) const X86: Target = Target {
    cfg: processor("x86"),
    wide_align: 4,
    long_double: long_double(FloatFormat::Extended, 12, 4),
    va_list: VaList::CharPointer,
    max_bit_int_align: 4,
    passing: Passing::BySize,
    complex_is_record: false,
    conventions: X86_CONVENTIONS,
    intrinsics: Intrinsics::X86,
    processor_macros: "i386 __i386 __i386__ __i686 __i686__ __pentiumpro __pentiumpro__ __NO_MATH_INLINES \
        __REGISTER_PREFIX__= __FLT_EVAL_METHOD__=2",
    ..ILP32
};

pub(super) const AARCH64: Target = Target {
    cfg: processor("aarch64"),
    char_is_signed: false,
    wchar: UnsignedInt,
    va_list: VaList::Aapcs64,
    records: RecordRules::Aapcs,
    max_vector_align: 16,
    max_bit_int_align: 16,
    // Four `long double`s.
    passing: Passing::ByClass(64),
    conventions: AARCH64_CONVENTIONS,
    intrinsics: Intrinsics::Arm,
    processor_macros: "__aarch64__ __AARCH64EL__ __ARM_64BIT_STATE __ARM_ACLE=200 __ARM_ARCH=8 __ARM_ARCH_ISA_A64 \
        __ARM_ARCH_PROFILE='A' __ARM_FEATURE_CLZ __ARM_FEATURE_FMA __ARM_FEATURE_IDIV __ARM_FEATURE_UNALIGNED \
        __ARM_FP16_FORMAT_IEEE __ARM_PCS_AAPCS64",
    float_macros: "__ARM_FP=0xE __ARM_NEON __ARM_NEON_FP=0xE",
    ..LP64
};

/// With floats in the integer registers, and of no particular version.
const ARM: Target = Target {
    cfg: Cfg { abi: Some("eabi"), ..processor("arm") },
    long_double: PLAIN_DOUBLE,
    char_is_signed: false,
    wchar: UnsignedInt,
    va_list: VaList::Aapcs,
    records: RecordRules::Aapcs,
    default_align: 8,
    max_vector_align: 8,
    // Four vectors.
    passing: Passing::BySizeOrFloats(64),
    conventions: SOFT_FLOAT_CONVENTIONS,
    intrinsics: Intrinsics::Arm,
    processor_macros: "__arm __arm__ __ARMEL__ __APCS_32__ __ARM_32BIT_STATE __ARM_ACLE=200 __ARM_EABI__ \
        __ARM_FP16_FORMAT_IEEE __ARM_PCS __THUMB_INTERWORK__ __VFP_FP__ __REGISTER_PREFIX__= __BIGGEST_ALIGNMENT__=8",
    float_macros: "__SOFTFP__",
    ..ILP32
};

const fn arm(model_macros: &'static str) -> Target {
    Target { model_macros, ..ARM }
}

/// A Cortex-M, which has no atomics of 64 bits.
const fn cortex_m(model_macros: &'static str) -> Target {
    Target { max_atomic: 4, max_lock_free: 4, ..arm(model_macros) }
}

pub(super) const ARMV5TE: Target = Target {
    max_lock_free: 0,
    ..arm("__ARM_ARCH=5 __ARM_ARCH_5TE__ __ARM_ARCH_ISA_ARM __ARM_ARCH_ISA_THUMB __ARM_FEATURE_CLZ __ARM_FEATURE_DSP \
        __ARM_FEATURE_QBIT")
};
pub(super) const ARMV6: Target =
    arm("__ARM_ARCH=6 __ARM_ARCH_6__ __ARM_ARCH_ISA_ARM __ARM_ARCH_ISA_THUMB __ARM_FEATURE_CLZ __ARM_FEATURE_DSP \
    __ARM_FEATURE_QBIT __ARM_FEATURE_SAT __ARM_FEATURE_SIMD32");
pub(super) const ARMV7A: Target = arm(
    "__ARM_ARCH=7 __ARM_ARCH_7A__ __ARM_ARCH_PROFILE='A' __ARM_ARCH_ISA_ARM __ARM_ARCH_ISA_THUMB=2 __ARM_FEATURE_CLZ \
    __ARM_FEATURE_DSP __ARM_FEATURE_QBIT __ARM_FEATURE_SAT __ARM_FEATURE_SIMD32",
);
pub(super) const ARMV7R: Target = arm(
    "__ARM_ARCH=7 __ARM_ARCH_7R__ __ARM_ARCH_PROFILE='R' __ARM_ARCH_ISA_ARM __ARM_ARCH_ISA_THUMB=2 __ARM_FEATURE_CLZ \
    __ARM_FEATURE_DSP __ARM_FEATURE_QBIT __ARM_FEATURE_SAT __ARM_FEATURE_SIMD32",
);
pub(super) const ARMV8R: Target = arm(
    "__ARM_ARCH=8 __ARM_ARCH_8R__ __ARM_ARCH_PROFILE='R' __ARM_ARCH_ISA_ARM __ARM_ARCH_ISA_THUMB=2 __ARM_FEATURE_CLZ \
    __ARM_FEATURE_DSP __ARM_FEATURE_QBIT __ARM_FEATURE_SAT __ARM_FEATURE_SIMD32 __ARM_FEATURE_IDIV",
);
pub(super) const THUMBV6M: Target = Target {
    max_lock_free: 0,
    ..cortex_m("__ARM_ARCH=6 __ARM_ARCH_6M__ __ARM_ARCH_PROFILE='M' __ARM_ARCH_ISA_THUMB __thumb__ __THUMBEL__")
};
pub(super) const THUMBV7M: Target = cortex_m(
    "__ARM_ARCH=7 __ARM_ARCH_7M__ __ARM_ARCH_PROFILE='M' __ARM_ARCH_ISA_THUMB=2 __thumb__ __thumb2__ __THUMBEL__ \
    __ARM_ARCH_EXT_IDIV__ __ARM_FEATURE_IDIV __ARM_FEATURE_CLZ __ARM_FEATURE_QBIT __ARM_FEATURE_SAT",
);
pub(super) const THUMBV7EM: Target = cortex_m(
    "__ARM_ARCH=7 __ARM_ARCH_7EM__ __ARM_ARCH_PROFILE='M' __ARM_ARCH_ISA_THUMB=2 __thumb__ __thumb2__ __THUMBEL__ \
    __ARM_ARCH_EXT_IDIV__ __ARM_FEATURE_IDIV __ARM_FEATURE_CLZ __ARM_FEATURE_QBIT __ARM_FEATURE_SAT \
    __ARM_FEATURE_DSP __ARM_FEATURE_SIMD32",
);
pub(super) const THUMBV8M_BASE: Target = Target {
    compares_and_swaps: false,
    ..cortex_m(
        "__ARM_ARCH=8 __ARM_ARCH_8M_BASE__ __ARM_ARCH_PROFILE='M' __ARM_ARCH_ISA_THUMB __thumb__ __THUMBEL__ \
        __ARM_ARCH_EXT_IDIV__ __ARM_FEATURE_IDIV __ARM_FEATURE_CMSE",
    )
};
pub(super) const THUMBV8M_MAIN: Target = cortex_m(
    "__ARM_ARCH=8 __ARM_ARCH_8M_MAIN__ __ARM_ARCH_PROFILE='M' __ARM_ARCH_ISA_THUMB=2 __thumb__ __thumb2__ __THUMBEL__ \
    __ARM_ARCH_EXT_IDIV__ __ARM_FEATURE_IDIV __ARM_FEATURE_CLZ __ARM_FEATURE_QBIT __ARM_FEATURE_SAT __ARM_FEATURE_CMSE",
);

/// An application processor that runs Thumb code.
pub(super) const fn thumb(base: Target) -> Target {
    Target { own_macros: "__thumb__ __thumb2__ __THUMBEL__", ..base }
}

/// An ARM processor that passes floats in the registers of this unit.
pub(super) const fn hard(float_macros: &'static str, base: Target) -> Target {
    Target { cfg: Cfg { abi: Some("eabihf"), ..base.cfg }, conventions: HARD_FLOAT_CONVENTIONS, float_macros, ..base }
}

pub(super) const VFP2: &str = "__ARM_PCS_VFP __ARM_FP=0xc __ARM_VFPV2__";
pub(super) const VFP3: &str = "__ARM_PCS_VFP __ARM_FP=0xc __ARM_VFPV2__ __ARM_VFPV3__";
pub(super) const VFP4_SINGLE: &str =
    "__ARM_PCS_VFP __ARM_FP=0x6 __ARM_VFPV2__ __ARM_VFPV3__ __ARM_VFPV4__ __ARM_FEATURE_FMA";
pub(super) const VFP5_SINGLE: &str =
    "__ARM_PCS_VFP __ARM_FP=0x6 __ARM_VFPV2__ __ARM_VFPV3__ __ARM_VFPV4__ __ARM_FPV5__ __ARM_FEATURE_FMA";

/// A 64-bit processor whose unit for floats is not used.
pub(super) const fn soft(float_macros: &'static str, base: Target) -> Target {
    Target { cfg: Cfg { abi: Some("softfloat"), ..base.cfg }, float_macros, ..base }
}

const RISCV_CONVENTIONS: &[Convention] = &[not_in_rust("riscv_vector_cc"), not_in_rust("riscv_vls_cc")];
const RISCV_IMAC: &str = "__riscv_mul __riscv_div __riscv_muldiv __riscv_atomic __riscv_compressed";

pub(super) const RISCV64IMAC: Target = Target {
    cfg: processor("riscv64"),
    passing: Passing::ByPair(16),
    char_is_signed: false,
    conventions: RISCV_CONVENTIONS,
    processor_macros: "__riscv __riscv_xlen=64 __riscv_cmodel_medlow",
    model_macros: RISCV_IMAC,
    float_macros: "__riscv_float_abi_soft",
    ..LP64
};
pub(super) const RISCV64GC: Target =
    Target { float_macros: "__riscv_flen=64 __riscv_float_abi_double __riscv_fdiv __riscv_fsqrt", ..RISCV64IMAC };

pub(super) const RISCV32I: Target = Target {
    cfg: processor("riscv32"),
    passing: Passing::ByPair(16),
    char_is_signed: false,
    max_atomic: 16,
    max_lock_free: 0,
    conventions: RISCV_CONVENTIONS,
    processor_macros: "__riscv __riscv_xlen=32 __riscv_cmodel_medlow",
    float_macros: "__riscv_float_abi_soft",
    ..ILP32
};
pub(super) const RISCV32IM: Target = Target { model_macros: "__riscv_mul __riscv_div __riscv_muldiv", ..RISCV32I };
pub(super) const RISCV32IMC: Target =
    Target { model_macros: "__riscv_mul __riscv_div __riscv_muldiv __riscv_compressed", ..RISCV32I };
pub(super) const RISCV32IMAC: Target = Target { model_macros: RISCV_IMAC, max_lock_free: 4, ..RISCV32I };
pub(super) const RISCV32IMAFC: Target =
    Target { float_macros: "__riscv_flen=32 __riscv_float_abi_single __riscv_fdiv __riscv_fsqrt", ..RISCV32IMAC };

pub(super) const LOONGARCH64: Target = Target {
    cfg: processor("loongarch64"),
    passing: Passing::ByPair(16),
    max_bit_int_align: 16,
    processor_macros: "__loongarch__ __loongarch64 __loongarch_grlen=64 __loongarch_lp64",
    float_macros: "__loongarch_frlen=64 __loongarch_hard_float __loongarch_double_float",
    ..LP64
};

const IBM_LONG_DOUBLE: LongDouble = long_double(FloatFormat::DoubleDouble, 16, 16);
const IBM_MACROS: &str = "__LONG_DOUBLE_128__ __LONG_DOUBLE_IBM128__ __LONGDOUBLE128";

pub(super) const POWERPC: Target = Target {
    cfg: processor("powerpc"),
    long_double: IBM_LONG_DOUBLE,
    char_is_signed: false,
    big_endian: true,
    va_list: VaList::PowerPc,
    max_atomic: 4,
    max_lock_free: 4,
    max_bit_int_align: 8,
    complex_is_record: false,
    processor_macros: "__powerpc__ __ppc__ __POWERPC__ __PPC__ _ARCH_PPC _BIG_ENDIAN __NATURAL_ALIGNMENT__",
    float_macros: IBM_MACROS,
    ..ILP32
};

/// Big-endian, with the first version of the ELF ABI.
pub(super) const POWERPC64: Target = Target {
    cfg: processor("powerpc64"),
    long_double: IBM_LONG_DOUBLE,
    char_is_signed: false,
    big_endian: true,
    va_list: VaList::CharPointer,
    max_atomic: 8,
    // Every record starts in registers, whatever its size.
    passing: Passing::ByMember(u64::MAX),
    complex_is_record: false,
    processor_macros: "__powerpc__ __powerpc64__ __ppc__ __ppc64__ __POWERPC__ __PPC__ __PPC64__ _ARCH_PPC _ARCH_PPC64 \
        _CALL_LINUX __NATURAL_ALIGNMENT__",
    model_macros: "_BIG_ENDIAN _CALL_ELF=1",
    float_macros: IBM_MACROS,
    ..LP64
};
pub(super) const POWERPC64_V2: Target =
    Target { model_macros: "_BIG_ENDIAN _CALL_ELF=2 __STRUCT_PARM_ALIGN__=16", ..POWERPC64 };
pub(super) const POWERPC64LE: Target = Target {
    big_endian: false,
    model_macros: "_LITTLE_ENDIAN _CALL_ELF=2 __STRUCT_PARM_ALIGN__=16 _ARCH_PWR7 _ARCH_PWR8",
    ..POWERPC64
};

pub(super) const fn without_ibm_long_double(base: Target) -> Target {
    Target { long_double: PLAIN_DOUBLE, float_macros: "", ..base }
}

pub(super) const SPARC64: Target = Target {
    cfg: processor("sparc64"),
    big_endian: true,
    max_atomic: 8,
    passing: Passing::ByMember(32),
    complex_is_record: false,
    processor_macros: "sparc __sparc __sparc__ __arch64__ __REGISTER_PREFIX__=",
    ..LP64
};

/// x86-64 with pointers of 32 bits.
pub(super) const X32: Target =
    Target { pointer: 4, long: 4, ptrdiff: Int, int64: LongLong, intmax: LongLong, ..X86_64 };

pub(super) const S390X: Target = Target {
    cfg: processor("s390x"),
    long_double: long_double(FloatFormat::Quadruple, 16, 8),
    int128_align: Some(8),
    char_is_signed: false,
    big_endian: true,
    va_list: VaList::SystemZ,
    default_align: 8,
    passing: Passing::BySizeOrOneFloat,
    complex_is_record: false,
    processor_macros: "__s390__ __s390x__ __zarch__ __ARCH__=9 __LONG_DOUBLE_128__ __BIGGEST_ALIGNMENT__=8",
    ..LP64
};

pub(super) const WASM32: Target = Target {
    cfg: processor("wasm32"),
    cpp_macros: "_GNU_SOURCE",
    int128_align: Some(16),
    ptrdiff: Long,
    wint: Int,
    compares_and_swaps: false,
    processor_macros: "__wasm __wasm__ __wasm32 __wasm32__ __FLOAT128__ __SIG_ATOMIC_MAX__=2147483647L",
    ..ILP32
};

//! The table of targets: processors, then what each system changes, then one row for each platform.

use super::library::{
    BIONIC, GLIBC, IOS_SDK, MACOS_SDK, MINGW, MUSL, NEWLIB, NO_LIBRARY, SIMULATOR_SDK, UCRT, WASI_LIBC,
};
use super::target::{
    Cfg, Convention, Enums, FloatFormat, Intrinsics, Library, LongDouble, Passing, RecordRules, Release, Target, VaList,
};
use crate::unit::Integer::{Int, Long, LongLong, Short, UnsignedInt, UnsignedShort};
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
const WIN64_CONVENTIONS: &[Convention] =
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
const AARCH64_CONVENTIONS: &[Convention] = &[
    not_in_rust("aarch64_sve_pcs"),
    not_in_rust("aarch64_vector_pcs"),
    // Windows has this one by default, and so leaves it out.
    not_in_rust("ms_abi"),
];
const HARD_FLOAT_CONVENTIONS: &[Convention] = &[in_rust("pcs(\"aapcs\")", "aapcs"), not_in_rust("cmse_nonsecure_call")];
const SOFT_FLOAT_CONVENTIONS: &[Convention] = &[not_in_rust("pcs(\"aapcs-vfp\")")];

const fn long_double(format: FloatFormat, size: u64, align: u64) -> LongDouble {
    LongDouble { layout: Layout { size, align }, format }
}

const PLAIN_DOUBLE: LongDouble = long_double(FloatFormat::Double, 8, 8);

const fn processor(arch: &'static str) -> Cfg {
    Cfg { arch, os: "none", env: None, abi: None }
}

/// What most 64-bit processors have.
const LP64: Target = Target {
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
    system_macros: "",
    own_macros: "",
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

const X86_64: Target = Target {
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

const X86: Target = Target {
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

const AARCH64: Target = Target {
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
        __ARM_FP=0xE __ARM_FP16_FORMAT_IEEE __ARM_NEON __ARM_NEON_FP=0xE __ARM_PCS_AAPCS64",
    ..LP64
};

const ARM: Target = Target {
    cfg: Cfg { abi: Some("eabihf"), ..processor("arm") },
    long_double: PLAIN_DOUBLE,
    char_is_signed: false,
    wchar: UnsignedInt,
    va_list: VaList::Aapcs,
    records: RecordRules::Aapcs,
    default_align: 8,
    max_vector_align: 8,
    // Four vectors.
    passing: Passing::ByMember(64),
    conventions: HARD_FLOAT_CONVENTIONS,
    intrinsics: Intrinsics::Arm,
    processor_macros: "__arm __arm__ __ARMEL__ __APCS_32__ __ARM_32BIT_STATE __ARM_ACLE=200 __ARM_ARCH=7 \
        __ARM_ARCH_ISA_THUMB=2 __ARM_EABI__ __ARM_FEATURE_CLZ __ARM_FEATURE_DSP __ARM_FEATURE_QBIT __ARM_FEATURE_SAT \
        __ARM_FEATURE_SIMD32 __ARM_FP16_FORMAT_IEEE __ARM_PCS __ARM_VFPV2__ __ARM_VFPV3__ __THUMB_INTERWORK__ \
        __VFP_FP__ __REGISTER_PREFIX__= __BIGGEST_ALIGNMENT__=8",
    ..ILP32
};

const RISCV64: Target = Target {
    cfg: processor("riscv64"),
    char_is_signed: false,
    conventions: &[not_in_rust("riscv_vector_cc"), not_in_rust("riscv_vls_cc")],
    processor_macros: "__riscv __riscv_xlen=64 __riscv_flen=64 __riscv_float_abi_double __riscv_atomic __riscv_mul \
        __riscv_div __riscv_muldiv __riscv_fdiv __riscv_fsqrt __riscv_compressed __riscv_cmodel_medlow",
    ..LP64
};

const S390X: Target = Target {
    cfg: processor("s390x"),
    long_double: long_double(FloatFormat::Quadruple, 16, 8),
    int128_align: Some(8),
    char_is_signed: false,
    big_endian: true,
    va_list: VaList::SystemZ,
    default_align: 8,
    passing: Passing::ByMember(8),
    complex_is_record: false,
    processor_macros: "__s390__ __s390x__ __zarch__ __ARCH__=9 __LONG_DOUBLE_128__ __BIGGEST_ALIGNMENT__=8",
    ..LP64
};

const WASM32: Target = Target {
    cfg: processor("wasm32"),
    int128_align: Some(16),
    ptrdiff: Long,
    wint: Int,
    compares_and_swaps: false,
    processor_macros: "__wasm __wasm__ __wasm32 __wasm32__ __FLOAT128__ __SIG_ATOMIC_MAX__=2147483647L",
    ..ILP32
};

const fn linux(triple: &'static str, env: &'static str, base: Target) -> Target {
    Target {
        triple,
        cfg: Cfg { os: "linux", env: Some(env), ..base.cfg },
        system_macros: "linux __linux __linux__ __gnu_linux__ unix __unix __unix__ __ELF__ \
            __PIC__=2 __pic__=2 __PIE__=2 __pie__=2",
        ..base
    }
}

const fn glibc(triple: &'static str, names: &'static [&'static str], proof: &'static str, base: Target) -> Target {
    Target {
        fast: [base.ptrdiff; 2],
        library: &GLIBC,
        folder_names: names,
        multiarch_proof: Some(proof),
        ..linux(triple, "gnu", base)
    }
}

const fn musl(triple: &'static str, names: &'static [&'static str], base: Target) -> Target {
    Target { fast: [Int; 2], library: &MUSL, folder_names: names, ..linux(triple, "musl", base) }
}

const fn android(triple: &'static str, names: &'static [&'static str], base: Target) -> Target {
    Target {
        triple,
        cfg: Cfg { os: "android", abi: None, ..base.cfg },
        fast: [base.ptrdiff; 2],
        system_macros: "__ANDROID__ linux __linux __linux__ unix __unix __unix__ __ELF__ \
            __PIC__=2 __pic__=2 __PIE__=2 __pie__=2",
        release: Some(Release { macros: &["__ANDROID_MIN_SDK_VERSION__", "__ANDROID_API__"], parts: 1 }),
        library: &BIONIC,
        folder_names: names,
        ..base
    }
}

const fn apple(base: Target) -> Target {
    Target {
        char_is_signed: true,
        int64: LongLong,
        wchar: Int,
        wint: Int,
        records: RecordRules::SystemV,
        max_vector_align: 16,
        symbol_prefix: "_",
        blocks: true,
        system_macros: "__APPLE__ __APPLE_CC__=6000 __MACH__ __DYNAMIC__ __BLOCKS__ __PIC__=2 __pic__=2 \
            __STDC_NO_THREADS__ __CONSTANT_CFSTRINGS__ __nonnull=_Nonnull __nullable=_Nullable \
            __null_unspecified=_Null_unspecified __strong= __weak= __unsafe_unretained= __block=",
        ..base
    }
}

const fn macos(triple: &'static str, own_macros: &'static str, base: Target) -> Target {
    let release = Some(Release { macros: &["__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__"], parts: 3 });
    Target { triple, cfg: Cfg { os: "macos", ..base.cfg }, own_macros, release, library: &MACOS_SDK, ..base }
}

const fn ios(triple: &'static str, abi: &'static str, library: &'static Library, base: Target) -> Target {
    let release = Some(Release { macros: &["__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__"], parts: 3 });
    Target { triple, cfg: Cfg { os: "ios", abi: Some(abi), ..base.cfg }, release, library, ..base }
}

const APPLE_X86_64: Target = Target {
    processor_macros: "__x86_64 __x86_64__ __amd64 __amd64__ __core2 __core2__ __FXSR__ __MMX__ __SSE__ __SSE2__ \
        __SSE3__ __SSSE3__ __SSE_MATH__ __SSE2_MATH__ __NO_MATH_INLINES __REGISTER_PREFIX__=",
    ..apple(X86_64)
};
const APPLE_AARCH64: Target = Target { long_double: PLAIN_DOUBLE, va_list: VaList::CharPointer, ..apple(AARCH64) };

const fn windows(triple: &'static str, env: &'static str, base: Target) -> Target {
    Target {
        triple,
        cfg: Cfg { os: "windows", env: Some(env), ..base.cfg },
        long: 4,
        wide_align: 8,
        char_is_signed: true,
        int64: LongLong,
        intmax: LongLong,
        wchar: UnsignedShort,
        wint: UnsignedShort,
        va_list: VaList::CharPointer,
        decorates_symbols: true,
        has_dlls: true,
        ..base
    }
}

const WINDOWS_X86_64: Target =
    Target { ptrdiff: LongLong, passing: Passing::BySize, conventions: WIN64_CONVENTIONS, ..X86_64 };
const WINDOWS_X86: Target = Target { symbol_prefix: "_", max_bit_int_align: 8, passing: Passing::ByMember(8), ..X86 };
const WINDOWS_AARCH64: Target = Target { ptrdiff: LongLong, conventions: AARCH64_CONVENTIONS.split_at(2).0, ..AARCH64 };

const fn msvc(triple: &'static str, own_macros: &'static str, base: Target) -> Target {
    Target {
        long_double: PLAIN_DOUBLE,
        fast: [Int; 2],
        enums: Enums::Int,
        records: RecordRules::Microsoft,
        microsoft_c: true,
        system_macros: "_WIN32 _MSC_VER=1920 _MSC_FULL_VER=192000000 _MSC_BUILD _MSC_EXTENSIONS \
            _INTEGRAL_MAX_BITS=64 _MSVC_EXECUTION_CHARACTER_SET=65001 __STDC_NO_THREADS__",
        own_macros,
        library: &UCRT,
        ..windows(triple, "msvc", base)
    }
}

const fn mingw(triple: &'static str, names: &'static [&'static str], own_macros: &'static str, base: Target) -> Target {
    Target {
        records: RecordRules::MsStruct,
        system_macros: "_WIN32 WIN32 __WIN32 __WIN32__ WINNT __WINNT __WINNT__ __MINGW32__ __MSVCRT__ \
            __SIZEOF_FLOAT128__=16 __declspec(a)=__attribute__((a)) \
            __cdecl=__attribute__((__cdecl__)) _cdecl=__attribute__((__cdecl__)) \
            __stdcall=__attribute__((__stdcall__)) _stdcall=__attribute__((__stdcall__)) \
            __fastcall=__attribute__((__fastcall__)) _fastcall=__attribute__((__fastcall__)) \
            __thiscall=__attribute__((__thiscall__)) _thiscall=__attribute__((__thiscall__)) \
            __pascal=__attribute__((__pascal__)) _pascal=__attribute__((__pascal__))",
        own_macros,
        library: &MINGW,
        folder_names: names,
        ..windows(triple, "gnu", base)
    }
}

const FLOAT128: &str = "__FLOAT128__ __SIZEOF_FLOAT128__=16";
const LINUX_X86_64: Target = Target { own_macros: FLOAT128, ..X86_64 };
const LINUX_X86: Target = Target { own_macros: FLOAT128, ..X86 };
const LINUX_ARM: Target = Target {
    own_macros: "__ARM_ARCH_7A__ __ARM_ARCH_ISA_ARM __ARM_ARCH_PROFILE='A' __ARM_FEATURE_UNALIGNED __ARM_FP=0xc \
        __ARM_PCS_VFP",
    ..ARM
};

macro_rules! platforms {
    ($($(#[$attribute:meta])* $name:ident = $row:expr;)*) => {
        /// A platform whose macros, sizes and layouts are built in. It is parsed from a Rust triple.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Platform {
            $($(#[$attribute])* $name,)*
        }

        impl Platform {
            /// Every platform.
            pub const ALL: &[Platform] = &[$(Platform::$name),*];

            pub(crate) fn target(self) -> &'static Target {
                match self {
                    $(Platform::$name => &const { $row },)*
                }
            }
        }
    };
}

platforms! {
    /// Linux with glibc on x86-64. It is the default on every machine, so that output depends on the inputs alone.
    #[default]
    X86_64Linux = Target {
        short_name: Some("x86_64-linux"),
        ..glibc("x86_64-unknown-linux-gnu", &["x86_64-linux-gnu"], "sys/io.h", LINUX_X86_64)
    };
    /// Linux with glibc on little-endian AArch64.
    Aarch64Linux = Target {
        short_name: Some("aarch64-linux"),
        ..glibc("aarch64-unknown-linux-gnu", &["aarch64-linux-gnu"], "gnu/stubs-lp64.h", AARCH64)
    };
    /// Linux with glibc on 32-bit x86.
    I686Linux = glibc("i686-unknown-linux-gnu", &["i686-linux-gnu", "i386-linux-gnu"], "gnu/stubs-32.h", LINUX_X86);
    /// Linux with glibc on ARMv7, with hardware floats.
    Armv7Linux = glibc("armv7-unknown-linux-gnueabihf", &["arm-linux-gnueabihf"], "gnu/stubs-hard.h", LINUX_ARM);
    /// Linux with glibc on 64-bit RISC-V.
    Riscv64Linux = glibc("riscv64gc-unknown-linux-gnu", &["riscv64-linux-gnu"], "gnu/stubs-lp64d.h", RISCV64);
    /// Linux with glibc on IBM Z, which is big-endian.
    S390xLinux = glibc("s390x-unknown-linux-gnu", &["s390x-linux-gnu"], "asm/zcrypt.h", S390X);

    /// Linux with musl on x86-64.
    X86_64LinuxMusl = musl("x86_64-unknown-linux-musl", &["x86_64-linux-musl"], LINUX_X86_64);
    /// Linux with musl on AArch64.
    Aarch64LinuxMusl = musl("aarch64-unknown-linux-musl", &["aarch64-linux-musl"], AARCH64);
    /// Linux with musl on 32-bit x86.
    I686LinuxMusl = musl("i686-unknown-linux-musl", &["i686-linux-musl", "i386-linux-musl"], LINUX_X86);
    /// Linux with musl on ARMv7, with hardware floats.
    Armv7LinuxMusl = musl("armv7-unknown-linux-musleabihf", &["arm-linux-musleabihf"], LINUX_ARM);
    /// Linux with musl on 64-bit RISC-V.
    Riscv64LinuxMusl = musl("riscv64gc-unknown-linux-musl", &["riscv64-linux-musl"], RISCV64);

    /// macOS on Apple silicon.
    Aarch64Macos = macos(
        "aarch64-apple-darwin",
        "__arm64 __arm64__ __ARM_NEON__ __BIGGEST_ALIGNMENT__=8 __ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__=110000",
        APPLE_AARCH64,
    );
    /// macOS on x86-64.
    X86_64Macos =
        macos("x86_64-apple-darwin", "__SSE4_1__ __ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__=101200", APPLE_X86_64);
    /// iOS devices.
    Aarch64Ios = Target {
        own_macros: "__arm64 __arm64__ __ARM_NEON__ __BIGGEST_ALIGNMENT__=8 \
            __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__=100000",
        ..ios("aarch64-apple-ios", "", &IOS_SDK, APPLE_AARCH64)
    };
    /// The iOS simulator on Apple silicon.
    Aarch64IosSimulator = Target {
        own_macros: "__arm64 __arm64__ __ARM_NEON__ __BIGGEST_ALIGNMENT__=8 __APPLE_EMBEDDED_SIMULATOR__ \
            __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__=140000",
        ..ios("aarch64-apple-ios-sim", "sim", &SIMULATOR_SDK, APPLE_AARCH64)
    };
    /// The iOS simulator on x86-64.
    X86_64IosSimulator = Target {
        own_macros: "__APPLE_EMBEDDED_SIMULATOR__ __ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__=100000",
        ..ios("x86_64-apple-ios", "sim", &SIMULATOR_SDK, APPLE_X86_64)
    };

    /// Windows with MSVC on x86-64.
    X86_64WindowsMsvc = msvc("x86_64-pc-windows-msvc", "_WIN64 _M_X64=100 _M_AMD64=100", WINDOWS_X86_64);
    /// Windows with MSVC on 32-bit x86.
    I686WindowsMsvc = msvc("i686-pc-windows-msvc", "_M_IX86=600 _M_IX86_FP=0", WINDOWS_X86);
    /// Windows with MSVC on AArch64.
    Aarch64WindowsMsvc = msvc("aarch64-pc-windows-msvc", "_WIN64 _M_ARM64", WINDOWS_AARCH64);
    /// Windows with MinGW on x86-64.
    X86_64WindowsGnu = mingw(
        "x86_64-pc-windows-gnu",
        &["x86_64-w64-mingw32"],
        "_WIN64 WIN64 __WIN64 __WIN64__ __MINGW64__ __SEH__",
        WINDOWS_X86_64,
    );
    /// Windows with MinGW on 32-bit x86.
    I686WindowsGnu = mingw("i686-pc-windows-gnu", &["i686-w64-mingw32"], "_X86_", WINDOWS_X86);

    /// Android on AArch64.
    Aarch64Android = android("aarch64-linux-android", &["aarch64-linux-android"], AARCH64);
    /// Android on ARMv7.
    Armv7Android = Target {
        default_align: 16,
        max_vector_align: u64::MAX,
        conventions: SOFT_FLOAT_CONVENTIONS,
        own_macros: "__ARM_ARCH_7A__ __ARM_ARCH_ISA_ARM __ARM_ARCH_PROFILE='A' __ARM_FEATURE_UNALIGNED __ARM_FP=0xc \
            __ARM_NEON __ARM_NEON__ __ARM_NEON_FP=0x4",
        ..android("armv7-linux-androideabi", &["arm-linux-androideabi"], ARM)
    };
    /// Android on x86-64.
    X86_64Android = Target {
        long_double: LP64.long_double,
        own_macros: "__FLOAT128__ __SIZEOF_FLOAT128__=16 __SSE3__ __SSSE3__ __SSE4_1__ __SSE4_2__ __POPCNT__",
        ..android("x86_64-linux-android", &["x86_64-linux-android"], X86_64)
    };
    /// Android on 32-bit x86.
    I686Android = Target {
        long_double: long_double(FloatFormat::Double, 8, 4),
        own_macros: "__FLOAT128__ __SIZEOF_FLOAT128__=16 __MMX__ __SSE__ __SSE2__ __SSE3__ __SSSE3__ __SSE_MATH__ \
            __SSE2_MATH__ __FLT_EVAL_METHOD__=0 __BIGGEST_ALIGNMENT__=4",
        ..android("i686-linux-android", &["i686-linux-android"], X86)
    };

    /// WebAssembly without a system.
    Wasm32 = Target { triple: "wasm32-unknown-unknown", cfg: Cfg { os: "unknown", ..WASM32.cfg }, ..WASM32 };
    /// WebAssembly with WASI.
    Wasm32Wasi = Target {
        triple: "wasm32-wasip1",
        cfg: Cfg { os: "wasi", ..WASM32.cfg },
        system_macros: "__wasi__",
        library: &WASI_LIBC,
        folder_names: &["wasm32-wasip1", "wasm32-wasi"],
        ..WASM32
    };
    /// A Cortex-M4F or M7F without a system.
    Thumbv7emHardFloat = Target {
        triple: "thumbv7em-none-eabihf",
        wint: Int,
        max_atomic: 4,
        system_macros: "__ELF__",
        own_macros: "__thumb__ __thumb2__ __THUMBEL__ __ARM_ARCH_7EM__ __ARM_ARCH_PROFILE='M' __ARM_ARCH_EXT_IDIV__ \
            __ARM_FEATURE_FMA __ARM_FEATURE_IDIV __ARM_FP=0x6 __ARM_PCS_VFP __ARM_VFPV4__",
        library: &NEWLIB,
        folder_names: &["arm-none-eabi"],
        ..ARM
    };
}

//! What each system and C library changes of a processor.

use super::library::*;
use super::processors::{AARCH64, AARCH64_CONVENTIONS, PLAIN_DOUBLE, WIN64_CONVENTIONS, X86, X86_64};
use super::target::{Cfg, Enums, Library, Passing, RecordRules, Release, Target, VaList};
use crate::unit::Integer::{Int, LongLong, UnsignedInt, UnsignedShort};

const fn linux(env: &'static str, base: Target) -> Target {
    Target {
        cfg: Cfg { os: "linux", env: Some(env), ..base.cfg },
        system_macros: "linux __linux __linux__ __gnu_linux__ unix __unix __unix__ __ELF__ \
            __PIC__=2 __pic__=2 __PIE__=2 __pie__=2",
        cpp_macros: "_GNU_SOURCE",
        ..base
    }
}

pub(super) const fn glibc(names: &'static [&'static str], proof: &'static str, base: Target) -> Target {
    Target {
        fast: [base.ptrdiff; 2],
        library: &GLIBC,
        folder_names: names,
        multiarch_proof: Some(proof),
        ..linux("gnu", base)
    }
}

pub(super) const fn musl(names: &'static [&'static str], base: Target) -> Target {
    Target { fast: [Int; 2], library: &MUSL, folder_names: names, ..linux("musl", base) }
}

pub(super) const fn android(names: &'static [&'static str], base: Target) -> Target {
    Target {
        cfg: Cfg { os: "android", abi: None, ..base.cfg },
        fast: [base.ptrdiff; 2],
        system_macros: "__ANDROID__ linux __linux __linux__ unix __unix __unix__ __ELF__ \
            __PIC__=2 __pic__=2 __PIE__=2 __pie__=2",
        cpp_macros: "_GNU_SOURCE",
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

pub(super) const fn macos(own_macros: &'static str, base: Target) -> Target {
    let release = Some(Release { macros: &["__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__"], parts: 3 });
    Target { cfg: Cfg { os: "macos", ..base.cfg }, own_macros, release, library: &MACOS_SDK, ..base }
}

/// One of Apple's systems for devices.
#[derive(Clone, Copy)]
pub(super) struct Device {
    os: &'static str,
    release: &'static [&'static str],
    sdk: &'static Library,
    simulator_sdk: &'static Library,
}

pub(super) const IOS: Device = Device {
    os: "ios",
    release: &["__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__"],
    sdk: &IOS_SDK,
    simulator_sdk: &SIMULATOR_SDK,
};
pub(super) const TVOS: Device = Device {
    os: "tvos",
    release: &["__ENVIRONMENT_TV_OS_VERSION_MIN_REQUIRED__"],
    sdk: &TVOS_SDK,
    simulator_sdk: &TVOS_SIMULATOR_SDK,
};
pub(super) const WATCHOS: Device = Device {
    os: "watchos",
    release: &["__ENVIRONMENT_WATCH_OS_VERSION_MIN_REQUIRED__"],
    sdk: &WATCHOS_SDK,
    simulator_sdk: &WATCHOS_SIMULATOR_SDK,
};
pub(super) const VISIONOS: Device = Device {
    os: "visionos",
    release: &["__ENVIRONMENT_OS_VERSION_MIN_REQUIRED__"],
    sdk: &VISIONOS_SDK,
    simulator_sdk: &VISIONOS_SIMULATOR_SDK,
};

/// `own_macros` give the oldest release that Rust supports.
pub(super) const fn device(system: Device, own_macros: &'static str, base: Target) -> Target {
    let release = Some(Release { macros: system.release, parts: 3 });
    Target { cfg: Cfg { os: system.os, abi: Some(""), ..base.cfg }, own_macros, release, library: system.sdk, ..base }
}

pub(super) const fn simulator(system: Device, own_macros: &'static str, base: Target) -> Target {
    let base = device(system, own_macros, base);
    let model_macros = "__APPLE_EMBEDDED_SIMULATOR__";
    Target { cfg: Cfg { abi: Some("sim"), ..base.cfg }, model_macros, library: system.simulator_sdk, ..base }
}

/// iOS programs on a Mac.
pub(super) const fn catalyst(base: Target) -> Target {
    let base = device(IOS, "__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__=140000", base);
    Target { cfg: Cfg { abi: Some("macabi"), ..base.cfg }, library: &MACOS_SDK, ..base }
}

pub(super) const APPLE_X86_64: Target = Target {
    processor_macros: "__x86_64 __x86_64__ __amd64 __amd64__ __core2 __core2__ __FXSR__ __MMX__ __SSE__ __SSE2__ \
        __SSE3__ __SSSE3__ __SSE_MATH__ __SSE2_MATH__ __NO_MATH_INLINES __REGISTER_PREFIX__=",
    ..apple(X86_64)
};
pub(super) const APPLE_AARCH64: Target = Target {
    long_double: PLAIN_DOUBLE,
    va_list: VaList::CharPointer,
    float_macros: "__ARM_FP=0xE __ARM_NEON __ARM_NEON__ __ARM_NEON_FP=0xE __arm64 __arm64__ __BIGGEST_ALIGNMENT__=8",
    ..apple(AARCH64)
};

const fn windows(env: &'static str, base: Target) -> Target {
    Target {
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

pub(super) const WINDOWS_X86_64: Target =
    Target { ptrdiff: LongLong, passing: Passing::BySize, conventions: WIN64_CONVENTIONS, ..X86_64 };
pub(super) const WINDOWS_X86: Target =
    Target { symbol_prefix: "_", max_bit_int_align: 8, passing: Passing::ByMember(8), ..X86 };
pub(super) const WINDOWS_AARCH64: Target =
    Target { ptrdiff: LongLong, long_double: PLAIN_DOUBLE, conventions: AARCH64_CONVENTIONS.split_at(2).0, ..AARCH64 };

pub(super) const fn msvc(own_macros: &'static str, base: Target) -> Target {
    Target {
        long_double: PLAIN_DOUBLE,
        fast: [Int; 2],
        enums: Enums::Int,
        records: RecordRules::Microsoft,
        microsoft_c: true,
        system_macros: "_WIN32 _MSC_VER=1920 _MSC_FULL_VER=192000000 _MSC_BUILD _MSC_EXTENSIONS \
            _INTEGRAL_MAX_BITS=64 _MSVC_EXECUTION_CHARACTER_SET=65001 __STDC_NO_THREADS__",
        cpp_macros: "_MSVC_LANG=__cplusplus _CPPRTTI _CPPUNWIND __BOOL_DEFINED _WCHAR_T_DEFINED \
            _NATIVE_WCHAR_T_DEFINED _HAS_CHAR16_T_LANGUAGE_SUPPORT _NATIVE_NULLPTR_SUPPORTED",
        own_macros,
        library: &UCRT,
        ..windows("msvc", base)
    }
}

pub(super) const fn mingw(names: &'static [&'static str], own_macros: &'static str, base: Target) -> Target {
    Target {
        records: RecordRules::MsStruct,
        system_macros: "_WIN32 WIN32 __WIN32 __WIN32__ WINNT __WINNT __WINNT__ __MINGW32__ __MSVCRT__ \
            __declspec(a)=__attribute__((a)) \
            __cdecl=__attribute__((__cdecl__)) _cdecl=__attribute__((__cdecl__)) \
            __stdcall=__attribute__((__stdcall__)) _stdcall=__attribute__((__stdcall__)) \
            __fastcall=__attribute__((__fastcall__)) _fastcall=__attribute__((__fastcall__)) \
            __thiscall=__attribute__((__thiscall__)) _thiscall=__attribute__((__thiscall__)) \
            __pascal=__attribute__((__pascal__)) _pascal=__attribute__((__pascal__))",
        own_macros,
        library: &MINGW,
        folder_names: names,
        ..windows("gnu", base)
    }
}

/// Firmware, for which C is compiled as for Windows.
pub(super) const fn uefi(base: Target) -> Target {
    Target { cfg: Cfg { os: "uefi", env: None, ..base.cfg }, library: &NO_LIBRARY, folder_names: &[], ..base }
}

/// OpenHarmony, whose C library comes from musl.
pub(super) const fn ohos(names: &'static [&'static str], base: Target) -> Target {
    Target {
        cfg: Cfg { os: "linux", env: Some("ohos"), ..base.cfg },
        system_macros: "__OHOS__ __OHOS_FAMILY__ linux __linux __linux__ unix __unix __unix__ __ELF__",
        ..musl(names, base)
    }
}

const fn other(os: &'static str, system_macros: &'static str, library: &'static Library, base: Target) -> Target {
    Target { cfg: Cfg { os, ..base.cfg }, wint: Int, fast: [Int; 2], system_macros, library, ..base }
}

pub(super) const fn freebsd(base: Target) -> Target {
    let macros = "__FreeBSD__=12 __KPRINTF_ATTRIBUTE__ __STDC_MB_MIGHT_NEQ_WC__ unix __unix __unix__ __ELF__";
    Target { release: Some(Release { macros: &["__FreeBSD__"], parts: 1 }), ..other("freebsd", macros, &FREEBSD, base) }
}

pub(super) const fn netbsd(base: Target) -> Target {
    Target { wchar: Int, ..other("netbsd", "__NetBSD__ __unix__ __ELF__", &NETBSD, base) }
}

pub(super) const fn openbsd(base: Target) -> Target {
    let macros = "__OpenBSD__ __STDC_NO_THREADS__ unix __unix __unix__ __ELF__";
    Target { wchar: Int, int64: LongLong, intmax: LongLong, ..other("openbsd", macros, &OPENBSD, base) }
}

/// Solaris or illumos.
pub(super) const fn sun(os: &'static str, own_macros: &'static str, base: Target) -> Target {
    let macros = "sun __sun __sun__ __SVR4 __svr4__ unix __unix __unix__ __ELF__ _XOPEN_SOURCE=600 __EXTENSIONS__ \
        _LARGEFILE_SOURCE _LARGEFILE64_SOURCE";
    Target { own_macros, cpp_macros: "__C99FEATURES__ _FILE_OFFSET_BITS=64", ..other(os, macros, &SUN, base) }
}

pub(super) const fn fuchsia(base: Target) -> Target {
    Target { cpp_macros: "_GNU_SOURCE", ..other("fuchsia", "__Fuchsia__ __ELF__", &FUCHSIA, base) }
}

/// No system. `names` are those of a toolchain with newlib.
pub(super) const fn bare(names: &'static [&'static str], base: Target) -> Target {
    let abi = if base.cfg.abi.is_some() { base.cfg.abi } else { Some("") };
    let library = if names.is_empty() { &NO_LIBRARY } else { &NEWLIB };
    Target { cfg: Cfg { abi, ..base.cfg }, wint: Int, system_macros: "__ELF__", library, folder_names: names, ..base }
}

pub(super) const fn bare_arm(base: Target) -> Target {
    bare(&["arm-none-eabi"], base)
}

pub(super) const fn bare_riscv(base: Target) -> Target {
    Target { wint: UnsignedInt, ..bare(&["riscv64-unknown-elf", "riscv32-unknown-elf"], base) }
}

pub(super) const fn bare_loongarch(base: Target) -> Target {
    Target { wint: UnsignedInt, ..bare(&[], base) }
}

pub(super) const fn esp_idf(base: Target) -> Target {
    let base = bare_riscv(base);
    Target { cfg: Cfg { os: "espidf", ..base.cfg }, folder_names: &["riscv32-esp-elf"], ..base }
}

//! One row for each platform: a system on a processor. Where several platforms would do, the first is chosen.

use super::library::{EMSCRIPTEN, WASI_LIBC};
use super::processors::*;
use super::systems::*;
use super::target::{Cfg, FloatFormat, Target};
use crate::unit::Integer::Int;

const FLOAT128: &str = "__FLOAT128__ __SIZEOF_FLOAT128__=16";
const MINGW64: &str = "_WIN64 WIN64 __WIN64 __WIN64__ __MINGW64__ __SEH__";
const IOS_10: &str = "__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__=100000";
const VISIONOS_1: &str = "__ENVIRONMENT_OS_VERSION_MIN_REQUIRED__=10000";

const LINUX_X86_64: Target = Target { own_macros: FLOAT128, ..X86_64 };
const LINUX_X86: Target = Target { own_macros: FLOAT128, ..X86 };
const LINUX_ARMV7: Target = Target { own_macros: "__ARM_FEATURE_UNALIGNED", ..ARMV7A };
const MSVC_X86_64: Target = msvc("_WIN64 _M_X64=100 _M_AMD64=100", WINDOWS_X86_64);
const MSVC_AARCH64: Target = msvc("_WIN64 _M_ARM64", WINDOWS_AARCH64);
const MINGW_X86: Target = mingw(&["i686-w64-mingw32"], "_X86_ __SIZEOF_FLOAT128__=16", WINDOWS_X86);

const fn glibc_hard(arm: Target) -> Target {
    glibc(&["arm-linux-gnueabihf"], "gnu/stubs-hard.h", arm)
}

const fn glibc_soft(arm: Target) -> Target {
    glibc(&["arm-linux-gnueabi"], "gnu/stubs-soft.h", arm)
}

macro_rules! platforms {
    ($($(#[$attribute:meta])* $name:ident $triple:literal = $row:expr;)*) => {
        /// A platform whose macros, sizes and layouts are built in. It is parsed from a Rust triple.
        ///
        /// The default is x86-64 Linux on every machine, so that output depends on the inputs alone.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Platform {
            $(#[doc = concat!("`", $triple, "`")] $(#[$attribute])* $name,)*
        }

        impl Platform {
            /// Every platform.
            pub const ALL: &[Platform] = &[$(Platform::$name),*];

            pub(crate) fn target(self) -> &'static Target {
                match self {
                    $(Platform::$name => &const { Target { triple: $triple, ..$row } },)*
                }
            }
        }
    };
}

platforms! {
    // Linux with glibc
    #[default]
    X86_64Linux "x86_64-unknown-linux-gnu" = Target {
        short_name: Some("x86_64-linux"),
        ..glibc(&["x86_64-linux-gnu"], "sys/io.h", LINUX_X86_64)
    };
    Aarch64Linux "aarch64-unknown-linux-gnu" = Target {
        short_name: Some("aarch64-linux"),
        ..glibc(&["aarch64-linux-gnu"], "gnu/stubs-lp64.h", AARCH64)
    };
    I686Linux "i686-unknown-linux-gnu" = glibc(&["i686-linux-gnu", "i386-linux-gnu"], "gnu/stubs-32.h", LINUX_X86);
    Armv7Linux "armv7-unknown-linux-gnueabihf" = glibc_hard(hard(VFP3, LINUX_ARMV7));
    Riscv64Linux "riscv64gc-unknown-linux-gnu" = glibc(&["riscv64-linux-gnu"], "gnu/stubs-lp64d.h", RISCV64GC);
    S390xLinux "s390x-unknown-linux-gnu" = glibc(&["s390x-linux-gnu"], "asm/zcrypt.h", S390X);

    // Linux with musl
    X86_64LinuxMusl "x86_64-unknown-linux-musl" = musl(&["x86_64-linux-musl"], LINUX_X86_64);
    Aarch64LinuxMusl "aarch64-unknown-linux-musl" = musl(&["aarch64-linux-musl"], AARCH64);
    I686LinuxMusl "i686-unknown-linux-musl" = musl(&["i686-linux-musl", "i386-linux-musl"], LINUX_X86);
    Armv7LinuxMusl "armv7-unknown-linux-musleabihf" = musl(&["arm-linux-musleabihf"], hard(VFP3, LINUX_ARMV7));
    Riscv64LinuxMusl "riscv64gc-unknown-linux-musl" = musl(&["riscv64-linux-musl"], RISCV64GC);

    // macOS and iOS
    Aarch64Macos "aarch64-apple-darwin" = macos("__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__=110000", APPLE_AARCH64);
    X86_64Macos "x86_64-apple-darwin" =
        macos("__SSE4_1__ __ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__=101200", APPLE_X86_64);
    Aarch64Ios "aarch64-apple-ios" = device(IOS, IOS_10, APPLE_AARCH64);
    Aarch64IosSimulator "aarch64-apple-ios-sim" =
        simulator(IOS, "__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__=140000", APPLE_AARCH64);
    X86_64IosSimulator "x86_64-apple-ios" = simulator(IOS, IOS_10, APPLE_X86_64);

    // Windows
    X86_64WindowsMsvc "x86_64-pc-windows-msvc" = MSVC_X86_64;
    I686WindowsMsvc "i686-pc-windows-msvc" = msvc("_M_IX86=600 _M_IX86_FP=0", WINDOWS_X86);
    Aarch64WindowsMsvc "aarch64-pc-windows-msvc" = MSVC_AARCH64;
    X86_64WindowsGnu "x86_64-pc-windows-gnu" =
        Target { float_macros: "__SIZEOF_FLOAT128__=16", ..mingw(&["x86_64-w64-mingw32"], MINGW64, WINDOWS_X86_64) };
    I686WindowsGnu "i686-pc-windows-gnu" = MINGW_X86;

    // Android
    Aarch64Android "aarch64-linux-android" = android(&["aarch64-linux-android"], AARCH64);
    Armv7Android "armv7-linux-androideabi" = Target {
        default_align: 16,
        max_vector_align: u64::MAX,
        float_macros: "__ARM_FP=0xc __ARM_VFPV2__ __ARM_VFPV3__ __ARM_NEON __ARM_NEON__ __ARM_NEON_FP=0x4",
        ..android(&["arm-linux-androideabi"], LINUX_ARMV7)
    };
    ArmAndroid "arm-linux-androideabi" =
        Target { default_align: 16, max_vector_align: u64::MAX, ..android(&["arm-linux-androideabi"], ARMV5TE) };
    X86_64Android "x86_64-linux-android" = Target {
        long_double: LP64.long_double,
        own_macros: "__FLOAT128__ __SIZEOF_FLOAT128__=16 __SSE3__ __SSSE3__ __SSE4_1__ __SSE4_2__ __POPCNT__",
        ..android(&["x86_64-linux-android"], X86_64)
    };
    I686Android "i686-linux-android" = Target {
        long_double: long_double(FloatFormat::Double, 8, 4),
        own_macros: "__FLOAT128__ __SIZEOF_FLOAT128__=16 __MMX__ __SSE__ __SSE2__ __SSE3__ __SSSE3__ __SSE_MATH__ \
            __SSE2_MATH__ __FLT_EVAL_METHOD__=0 __BIGGEST_ALIGNMENT__=4",
        ..android(&["i686-linux-android"], X86)
    };

    // WebAssembly
    Wasm32 "wasm32-unknown-unknown" = Target { cfg: Cfg { os: "unknown", ..WASM32.cfg }, ..WASM32 };
    Wasm32Wasi "wasm32-wasip1" = Target {
        cfg: Cfg { os: "wasi", ..WASM32.cfg },
        system_macros: "__wasi__",
        library: &WASI_LIBC,
        folder_names: &["wasm32-wasip1", "wasm32-wasi"],
        ..WASM32
    };
    Wasm32Emscripten "wasm32-unknown-emscripten" = Target {
        cfg: Cfg { os: "emscripten", ..WASM32.cfg },
        long_double: long_double(FloatFormat::Quadruple, 16, 8),
        fast: [Int; 2],
        system_macros: "__EMSCRIPTEN__ unix __unix __unix__",
        library: &EMSCRIPTEN,
        ..WASM32
    };
    Wasm32v1 "wasm32v1-none" = WASM32;

    // ARM without a system
    Thumbv7emHardFloat "thumbv7em-none-eabihf" = bare_arm(hard(VFP4_SINGLE, THUMBV7EM));
    Thumbv7em "thumbv7em-none-eabi" = bare_arm(THUMBV7EM);
    Thumbv6m "thumbv6m-none-eabi" = bare_arm(THUMBV6M);
    Thumbv7m "thumbv7m-none-eabi" = bare_arm(THUMBV7M);
    Thumbv8mBase "thumbv8m.base-none-eabi" = bare_arm(THUMBV8M_BASE);
    Thumbv8mMain "thumbv8m.main-none-eabi" = bare_arm(THUMBV8M_MAIN);
    Thumbv8mMainHardFloat "thumbv8m.main-none-eabihf" = bare_arm(hard(VFP5_SINGLE, THUMBV8M_MAIN));
    Armv7a "armv7a-none-eabi" = bare_arm(ARMV7A);
    Armv7aHardFloat "armv7a-none-eabihf" = bare_arm(hard(VFP3, ARMV7A));
    Armv7r "armv7r-none-eabi" = bare_arm(ARMV7R);
    Armv7rHardFloat "armv7r-none-eabihf" = bare_arm(hard(VFP3, ARMV7R));
    Armv8rHardFloat "armv8r-none-eabihf" = bare_arm(hard(VFP5_SINGLE, ARMV8R));
    Thumbv7a "thumbv7a-none-eabi" = bare_arm(thumb(ARMV7A));
    Thumbv7aHardFloat "thumbv7a-none-eabihf" = bare_arm(hard(VFP3, thumb(ARMV7A)));
    Thumbv7r "thumbv7r-none-eabi" = bare_arm(thumb(ARMV7R));
    Thumbv7rHardFloat "thumbv7r-none-eabihf" = bare_arm(hard(VFP3, thumb(ARMV7R)));
    Thumbv8rHardFloat "thumbv8r-none-eabihf" = bare_arm(hard(VFP5_SINGLE, thumb(ARMV8R)));
    Aarch64None "aarch64-unknown-none" = bare(&["aarch64-none-elf"], AARCH64);
    Aarch64SoftFloat "aarch64-unknown-none-softfloat" = bare(&["aarch64-none-elf"], soft("", AARCH64));

    // Other processors without a system
    Riscv32i "riscv32i-unknown-none-elf" = bare_riscv(RISCV32I);
    Riscv32im "riscv32im-unknown-none-elf" = bare_riscv(RISCV32IM);
    Riscv32imc "riscv32imc-unknown-none-elf" = bare_riscv(RISCV32IMC);
    Riscv32imac "riscv32imac-unknown-none-elf" = bare_riscv(RISCV32IMAC);
    Riscv32imafc "riscv32imafc-unknown-none-elf" = bare_riscv(RISCV32IMAFC);
    Riscv64im "riscv64im-unknown-none-elf" =
        bare_riscv(Target { model_macros: RISCV32IM.model_macros, max_lock_free: 0, ..RISCV64IMAC });
    Riscv64imac "riscv64imac-unknown-none-elf" = bare_riscv(RISCV64IMAC);
    Riscv64None "riscv64gc-unknown-none-elf" = bare_riscv(RISCV64GC);
    Loongarch64None "loongarch64-unknown-none" = bare_loongarch(LOONGARCH64);
    Loongarch64SoftFloat "loongarch64-unknown-none-softfloat" =
        bare_loongarch(soft("__loongarch_frlen=0 __loongarch_soft_float", LOONGARCH64));
    X86_64None "x86_64-unknown-none" = bare(&[], X86_64);

    // Firmware
    Riscv32imcEspIdf "riscv32imc-esp-espidf" = esp_idf(RISCV32IMC);
    Riscv32imacEspIdf "riscv32imac-esp-espidf" = esp_idf(RISCV32IMAC);
    Riscv32imafcEspIdf "riscv32imafc-esp-espidf" = esp_idf(RISCV32IMAFC);
    X86_64Uefi "x86_64-unknown-uefi" = uefi(MSVC_X86_64);
    Aarch64Uefi "aarch64-unknown-uefi" = uefi(MSVC_AARCH64);
    I686Uefi "i686-unknown-uefi" = uefi(MINGW_X86);

    // Linux on other processors
    Armv5teLinux "armv5te-unknown-linux-gnueabi" = glibc_soft(ARMV5TE);
    Armv6Linux "arm-unknown-linux-gnueabihf" = glibc_hard(hard(VFP2, ARMV6));
    Armv6LinuxSoftFloat "arm-unknown-linux-gnueabi" = glibc_soft(ARMV6);
    Armv7LinuxSoftFloat "armv7-unknown-linux-gnueabi" = glibc_soft(LINUX_ARMV7);
    // No header tells its glibc from RISC-V's.
    Loongarch64Linux "loongarch64-unknown-linux-gnu" =
        Target { multiarch_proof: None, ..glibc(&["loongarch64-linux-gnu"], "", LOONGARCH64) };
    PowerpcLinux "powerpc-unknown-linux-gnu" = glibc(&["powerpc-linux-gnu"], "sys/platform/ppc.h", POWERPC);
    Powerpc64Linux "powerpc64-unknown-linux-gnu" = glibc(&["powerpc64-linux-gnu"], "gnu/stubs-64-v1.h", POWERPC64);
    Powerpc64leLinux "powerpc64le-unknown-linux-gnu" =
        glibc(&["powerpc64le-linux-gnu"], "gnu/stubs-64-v2.h", POWERPC64LE);
    Sparc64Linux "sparc64-unknown-linux-gnu" =
        Target { own_macros: "__sparc_v9__", ..glibc(&["sparc64-linux-gnu"], "asm/uctx.h", SPARC64) };
    X32Linux "x86_64-unknown-linux-gnux32" =
        Target { own_macros: FLOAT128, ..glibc(&["x86_64-linux-gnux32"], "gnu/stubs-x32.h", X32) };
    Armv5teLinuxMusl "armv5te-unknown-linux-musleabi" = musl(&["arm-linux-musleabi"], ARMV5TE);
    Armv6LinuxMusl "arm-unknown-linux-musleabihf" = musl(&["arm-linux-musleabihf"], hard(VFP2, ARMV6));
    Armv6LinuxMuslSoftFloat "arm-unknown-linux-musleabi" = musl(&["arm-linux-musleabi"], ARMV6);
    Armv7LinuxMuslSoftFloat "armv7-unknown-linux-musleabi" = musl(&["arm-linux-musleabi"], LINUX_ARMV7);
    Loongarch64LinuxMusl "loongarch64-unknown-linux-musl" = musl(&["loongarch64-linux-musl"], LOONGARCH64);
    Powerpc64LinuxMusl "powerpc64-unknown-linux-musl" =
        musl(&["powerpc64-linux-musl"], without_ibm_long_double(POWERPC64_V2));
    Powerpc64leLinuxMusl "powerpc64le-unknown-linux-musl" =
        musl(&["powerpc64le-linux-musl"], without_ibm_long_double(POWERPC64LE));

    // Other systems
    X86_64FreeBsd "x86_64-unknown-freebsd" = freebsd(X86_64);
    I686FreeBsd "i686-unknown-freebsd" = freebsd(X86);
    Aarch64FreeBsd "aarch64-unknown-freebsd" = freebsd(AARCH64);
    X86_64NetBsd "x86_64-unknown-netbsd" = netbsd(X86_64);
    X86_64OpenBsd "x86_64-unknown-openbsd" = openbsd(LINUX_X86_64);
    X86_64Illumos "x86_64-unknown-illumos" = sun("illumos", "__illumos__", X86_64);
    X86_64Solaris "x86_64-pc-solaris" = sun("solaris", "", X86_64);
    Sparc64Solaris "sparcv9-sun-solaris" = sun("solaris", "__sparcv9", SPARC64);
    X86_64Fuchsia "x86_64-unknown-fuchsia" = fuchsia(X86_64);
    Aarch64Fuchsia "aarch64-unknown-fuchsia" = fuchsia(AARCH64);
    Aarch64Ohos "aarch64-unknown-linux-ohos" = ohos(&["aarch64-linux-ohos"], AARCH64);
    Armv7Ohos "armv7-unknown-linux-ohos" = ohos(&["arm-linux-ohos"], LINUX_ARMV7);
    X86_64Ohos "x86_64-unknown-linux-ohos" =
        Target { long_double: LP64.long_double, ..ohos(&["x86_64-linux-ohos"], LINUX_X86_64) };
    Aarch64WindowsGnu "aarch64-pc-windows-gnullvm" = mingw(&["aarch64-w64-mingw32"], MINGW64, WINDOWS_AARCH64);

    // Apple's other systems
    Aarch64Catalyst "aarch64-apple-ios-macabi" = catalyst(APPLE_AARCH64);
    X86_64Catalyst "x86_64-apple-ios-macabi" = catalyst(APPLE_X86_64);
    Aarch64Tvos "aarch64-apple-tvos" = device(TVOS, "__ENVIRONMENT_TV_OS_VERSION_MIN_REQUIRED__=100000", APPLE_AARCH64);
    Aarch64TvosSimulator "aarch64-apple-tvos-sim" =
        simulator(TVOS, "__ENVIRONMENT_TV_OS_VERSION_MIN_REQUIRED__=140000", APPLE_AARCH64);
    Aarch64Watchos "aarch64-apple-watchos" =
        device(WATCHOS, "__ENVIRONMENT_WATCH_OS_VERSION_MIN_REQUIRED__=50000", APPLE_AARCH64);
    Aarch64WatchosSimulator "aarch64-apple-watchos-sim" =
        simulator(WATCHOS, "__ENVIRONMENT_WATCH_OS_VERSION_MIN_REQUIRED__=70000", APPLE_AARCH64);
    Aarch64Visionos "aarch64-apple-visionos" = device(VISIONOS, VISIONOS_1, APPLE_AARCH64);
    Aarch64VisionosSimulator "aarch64-apple-visionos-sim" = simulator(VISIONOS, VISIONOS_1, APPLE_AARCH64);
}

//! clang's flags, sorted by what they do to declarations.

use lockstep_c::UncertainMacros;

/// What the value of a flag is.
#[derive(Clone, Copy)]
pub(super) enum Takes {
    Define,
    Undefine,
    Include,
    QuoteInclude,
    SystemInclude,
    LateInclude,
    Frameworks,
    PreInclude,
    MacroFile,
    CppSystemInclude,
    GnuVersion,
    Sysroot,
    Target,
    AppleProcessor,
    AppleRelease,
    Standard,
    Language,
    /// It changes no declaration.
    Harmless,
    /// It is not supported, and only listed because its name starts with another's.
    Unknown,
}

/// The flags that take a value, joined to them or in the next argument. The longest name that fits counts.
#[rustfmt::skip]
const WITH_VALUE: &[(Takes, &[&str])] = &[
    (Takes::Define, &["-D", "--define-macro"]),
    (Takes::Undefine, &["-U", "--undefine-macro"]),
    (Takes::Include, &["-I", "--include-directory"]),
    (Takes::QuoteInclude, &["-iquote"]),
    (Takes::SystemInclude, &["-isystem"]),
    (Takes::LateInclude, &["-idirafter", "--include-directory-after"]),
    (Takes::Frameworks, &["-F", "-iframework"]),
    (Takes::PreInclude, &["-include", "--include"]),
    (Takes::MacroFile, &["-imacros", "--imacros"]),
    (Takes::CppSystemInclude, &["-cxx-isystem"]),
    (Takes::GnuVersion, &["-fgnuc-version"]),
    (Takes::Sysroot, &["--sysroot", "-isysroot"]),
    (Takes::Target, &["--target", "-target"]),
    (Takes::AppleProcessor, &["-arch"]),
    (Takes::AppleRelease, &[
        "-mmacosx-version-min", "-mmacos-version-min", "-mios-version-min", "-miphoneos-version-min",
        "-mios-simulator-version-min",
        "-miphonesimulator-version-min",
    ]),
    (Takes::Standard, &["-std", "--std"]),
    (Takes::Language, &["-x", "--language"]),
    (Takes::Harmless, &[
        "-B", "-L", "-l", "-o", "-z", "-MF", "-MJ", "-MQ", "-MT", "-Xassembler", "-Xlinker", "-mllvm", "-framework",
        "-resource-dir", "-stdlib", "-stdlib++-isystem", "-gcc-toolchain", "--gcc-toolchain",
        "--gcc-install-dir", "-mthread-model", "--param",
    ]),
    (Takes::Unknown, &["-I-", "-include-pch", "-isystem-after", "-iframeworkwithsysroot"]),
];

/// The starts of flags that change no declaration: those for warnings, code, debugging, linking and C++.
#[rustfmt::skip]
const HARMLESS: &[&str] = &[
    "-W", "-w", "-g", "-v", "-c", "-C", "-H", "-M", "-R", "-pedantic", "-pg", "-pipe", "-pie", "-no-pie", "-static",
    "-shared", "-rdynamic", "-rtlib", "-unwindlib", "-Qunused-arguments", "-nostdlib", "-nostartfiles",
    "-nodefaultlibs", "-nostdinc++", "-nobuiltininc", "-emit-llvm", "-no-canonical-prefixes", "--verbose",
    "--no-warnings", "--coverage", "--start-no-unused-arguments", "--end-no-unused-arguments", "-fno-", "-fPIC",
    "-fpic", "-fPIE", "-fpie", "-faddrsig", "-falign-", "-faligned-", "-fansi-escape-codes", "-fapplication-extension",
    "-fasynchronous-unwind-tables", "-fblocks", "-fbracket-depth", "-fbuiltin", "-fcf-protection",
    "-fcolor-diagnostics", "-fcomment-block-commands", "-fcommon", "-fconstexpr-", "-fcoverage-", "-fcxx-exceptions",
    "-fdata-sections", "-fdebug-", "-fdeclspec", "-fdelayed-template-parsing", "-fdelete-null-pointer-checks",
    "-fdiagnostics-", "-fdollars-in-identifiers", "-fdouble-square-bracket-attributes", "-fembed-bitcode",
    "-femit-all-decls", "-femulated-tls", "-ferror-limit", "-fexceptions", "-ffat-lto-objects", "-ffile-", "-ffixed-r",
    "-ffixed-x", "-ffp-contract", "-ffunction-sections", "-finline", "-finstrument-", "-fintegrated-", "-fjump-tables",
    "-fkeep-", "-flax-vector-conversions", "-flto", "-fmacro-", "-fmath-errno", "-fmerge-", "-fmessage-length",
    "-fomit-frame-pointer", "-fparse-all-comments", "-fpermissive", "-fplt", "-fprofile-", "-frandom-seed", "-frecord-",
    "-fretain-comments-from-system-headers", "-frtti", "-fsanitize", "-fsemantic-interposition", "-fshow-",
    "-fsigned-bitfields", "-fsized-deallocation", "-fslp-vectorize", "-fsplit-", "-fstack-", "-fstandalone-debug",
    "-fstrict-", "-fsyntax-only", "-ftabstop", "-ftemplate-", "-ftest-coverage", "-ftime-", "-ftls-model", "-ftrapv",
    "-ftree-", "-ftrivial-auto-var-init", "-funroll-", "-funwind-tables", "-fuse-", "-fvectorize", "-fverbose-asm",
    "-fvisibility", "-fwrapv", "-fzero-", "-mtune=", "-mcmodel=", "-mbranch-protection", "-mfentry", "-mindirect-",
    "-mlong-calls", "-mno-omit-leaf-frame-pointer", "-mno-outline", "-mno-red-zone", "-mno-relax",
    "-momit-leaf-frame-pointer", "-moutline", "-mrelax", "-mretpoline", "-mstack", "-mwindows", "-specs=", "--specs=",
    "-fexcess-precision=", "-frounding-math", "-ffp-model=strict", "-ffp-model=precise", "-fmax-errors", "-fhosted",
    "-fopenmp-simd", "-finput-charset=UTF-8", "--driver-mode=gcc", "-pthreads",
];

/// The starts of flags that say what some targets do anyway, each with a test for those.
const FOR_SOME_TARGETS: &[(&str, IsDefault)] = &[
    ("-fms-", |triple| triple.ends_with("msvc")),
    ("-mms-bitfields", |triple| triple.contains("windows")),
    ("-mno-ms-bitfields", |triple| !triple.contains("windows")),
    ("-mabi=aapcs", |triple| triple.contains("eabi")),
    ("-mabi=ilp32", |triple| triple.starts_with("riscv32")),
    ("-mlittle-endian", |triple| ["arm", "aarch64", "thumb", "powerpc64le"].iter().any(|it| triple.starts_with(it))),
];
type IsDefault = fn(triple: &str) -> bool;

/// The starts of flags that only define macros for a processor, of which there are too many to list.
#[rustfmt::skip]
const PROCESSOR: &[&str] = &[
    "-march=", "-mcpu=", "-mfpu=", "-mfloat-abi=", "-mabi=lp64", "-mthumb", "-marm", "-msoft-float", "-mhard-float",
    "-mavx", "-mno-avx", "-mno-sse", "-mno-mmx", "-mno-unaligned-access", "-munaligned-access", "-mgeneral-regs-only",
    "-msimd128", "-mfpmath=sse", "-mstrict-align", "-matomics", "-mbulk-memory", "-fwasm-exceptions",
];

/// Those of them that name what a target has anyway, as the `cc` crate passes them, by how its triple starts and ends.
const BASELINES: &[(&str, &str, &[&str])] = &[
    ("x86_64-unknown-", "", &["-march=x86-64", "-mfpmath=sse"]),
    ("x86_64-pc-", "", &["-march=x86-64", "-mfpmath=sse"]),
    ("i686-unknown-linux-", "", &["-march=i686"]),
    ("aarch64-unknown-linux-", "", &["-march=armv8-a"]),
    ("armv7-unknown-linux-", "eabihf", &["-march=armv7-a", "-marm", "-mfloat-abi=hard", "-mfpu=vfpv3-d16"]),
    ("armv7-unknown-linux-", "eabi", &["-march=armv7-a", "-marm", "-mfloat-abi=soft"]),
    ("arm-unknown-linux-", "eabihf", &["-march=armv6", "-marm", "-mfloat-abi=hard", "-mfpu=vfp"]),
    ("arm-unknown-linux-", "eabi", &["-march=armv6", "-marm", "-mfloat-abi=soft"]),
    ("armv5te-unknown-linux-", "eabi", &["-march=armv5te", "-marm", "-mfloat-abi=soft"]),
    ("riscv64gc-", "", &["-march=rv64gc", "-mabi=lp64d"]),
];

/// The starts of the macros that they may define, by the start of the processor's name in a triple.
#[rustfmt::skip]
const PROCESSOR_MACROS: &[(&[&str], &[&str])] = &[
    (&["x86_64", "i386", "i586", "i686"], &[
        "__ADX", "__AES", "__AMX", "__AVX", "__BMI", "__CRC32", "__F16C", "__FMA", "__GFNI", "__LZCNT", "__MMX",
        "__MOVBE", "__PCLMUL", "__POPCNT", "__RDRND", "__RDSEED", "__RTM", "__SHA_", "__SSE", "__SSSE", "__VAES",
        "__VPCLMUL", "__XOP", "__XSAVE", "__corei7", "__haswell", "__tune_", "__znver",
        "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16",
    ]),
    (&["arm", "aarch64", "thumb"], &["__ARM_ARCH", "__ARM_FEATURE_", "__ARM_FP", "__ARM_NEON", "__SOFTFP", "__thumb"]),
    (&["riscv"], &["__riscv_c", "__riscv_v", "__riscv_z"]),
    (&["s390"], &["__ARCH__", "__HTM", "__VEC", "__VX"]),
    (&["powerpc"], &["_ARCH_P", "__ALTIVEC", "__CRYPTO", "__FLOAT128", "__HTM", "__POWER", "__VEC", "__VSX"]),
    (&["loongarch"], &["__loongarch_a", "__loongarch_s", "__loongarch_tune"]),
    (&["wasm"], &["__wasm_"]),
];

/// Flags that only define macros: each with its own, and with the flag that it implies.
const MACROS: &[(&str, &[&str], Option<&str>)] = &[
    ("-ffast-math", &["__FAST_MATH__"], None),
    ("-fopenmp", &["_OPENMP=201811"], None),
    ("-fopenmp=libomp", &[], Some("-fopenmp")),
    ("-ffinite-math-only", &["__FINITE_MATH_ONLY__"], None),
    ("-pthread", &["_REENTRANT"], None),
    ("-mthreads", &["_MT"], None),
    ("-municode", &["UNICODE"], None),
    ("-march=x86-64-v2", &["__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16", "__LAHF_SAHF__"], Some("-msse4.2")),
    (
        "-march=x86-64-v3",
        &["__AVX__", "__AVX2__", "__BMI__", "__BMI2__", "__F16C__", "__FMA__", "__LZCNT__", "__MOVBE__", "__XSAVE__"],
        Some("-march=x86-64-v2"),
    ),
    (
        "-march=x86-64-v4",
        &["__AVX512BW__", "__AVX512CD__", "__AVX512DQ__", "__AVX512F__", "__AVX512VL__"],
        Some("-march=x86-64-v3"),
    ),
    ("-mmmx", &["__MMX__"], None),
    ("-msse", &["__SSE__"], Some("-mmmx")),
    ("-msse2", &["__SSE2__"], Some("-msse")),
    ("-msse3", &["__SSE3__"], Some("-msse2")),
    ("-mssse3", &["__SSSE3__"], Some("-msse3")),
    ("-msse4.1", &["__SSE4_1__"], Some("-mssse3")),
    ("-msse4.2", &["__SSE4_2__", "__CRC32__", "__POPCNT__"], Some("-msse4.1")),
    ("-msse4", &[], Some("-msse4.2")),
    ("-mavx", &["__AVX__", "__XSAVE__"], Some("-msse4.2")),
    ("-mavx2", &["__AVX2__"], Some("-mavx")),
    ("-mavx512f", &["__AVX512F__", "__F16C__", "__FMA__"], Some("-mavx2")),
    ("-mavx512bw", &["__AVX512BW__"], Some("-mavx512f")),
    ("-mavx512cd", &["__AVX512CD__"], Some("-mavx512f")),
    ("-mavx512dq", &["__AVX512DQ__"], Some("-mavx512f")),
    ("-mavx512vl", &["__AVX512VL__"], Some("-mavx512f")),
    ("-mf16c", &["__F16C__"], Some("-mavx")),
    ("-mfma", &["__FMA__"], Some("-mavx")),
    ("-maes", &["__AES__"], Some("-msse2")),
    ("-mpclmul", &["__PCLMUL__"], Some("-msse2")),
    ("-msha", &["__SHA__"], Some("-msse2")),
    ("-mbmi", &["__BMI__"], None),
    ("-mbmi2", &["__BMI2__"], None),
    ("-mlzcnt", &["__LZCNT__"], None),
    ("-mpopcnt", &["__POPCNT__"], None),
    ("-mrtm", &["__RTM__"], None),
    ("-madx", &["__ADX__"], None),
    ("-mcrc32", &["__CRC32__"], None),
    ("-mcx16", &["__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16"], None),
    ("-mmovbe", &["__MOVBE__"], None),
    ("-mrdrnd", &["__RDRND__"], None),
    ("-msse4a", &["__SSE4A__"], Some("-msse3")),
    ("-mvaes", &["__VAES__", "__AES__"], Some("-mavx")),
    ("-mxsave", &["__XSAVE__"], None),
];

/// The name that an argument starts with, if that takes a value.
pub(super) fn with_value(argument: &str) -> Option<(&'static str, Takes)> {
    let all = WITH_VALUE.iter().flat_map(|&(takes, names)| names.iter().map(move |&name| (name, takes)));
    all.filter(|(name, _)| argument.starts_with(name)).max_by_key(|(name, _)| name.len())
}

/// The macros that a flag defines, if it does nothing else and they are known.
pub(super) fn macros(flag: &str) -> Option<impl Iterator<Item = &'static str>> {
    let row = |flag: &str| MACROS.iter().find(|(name, ..)| *name == flag);
    let rows = std::iter::successors(Some(row(flag)?), move |(.., implied)| row((*implied)?));
    Some(rows.flat_map(|(_, macros, _)| macros.iter().copied()))
}

pub(super) fn chooses_processor(flag: &str) -> bool {
    PROCESSOR.iter().any(|start| flag.starts_with(start))
}

pub(super) fn is_baseline_of(flag: &str, triple: &str) -> bool {
    BASELINES
        .iter()
        .any(|(start, end, flags)| triple.starts_with(start) && triple.ends_with(end) && flags.contains(&flag))
}

/// What a flag that chooses the processor of this triple leaves unknown.
pub(super) fn uncertain_macros(flag: &str, triple: &str) -> UncertainMacros {
    let row = PROCESSOR_MACROS.iter().find(|(processors, _)| processors.iter().any(|name| triple.starts_with(name)));
    // On x86, a choice of processor only adds to the defaults.
    let only_adds = PROCESSOR_MACROS[0].0.iter().any(|name| triple.starts_with(name))
        && (flag.starts_with("-march=") || flag.starts_with("-mavx"));
    UncertainMacros {
        flag: flag.to_owned(),
        prefixes: row.map_or(&[], |(_, prefixes)| prefixes),
        overrides_defaults: !only_adds,
    }
}

pub(super) fn is_harmless(flag: &str) -> bool {
    flag == "-s" || HARMLESS.iter().any(|start| flag.starts_with(start))
}

pub(super) fn needs_target(flag: &str) -> bool {
    FOR_SOME_TARGETS.iter().any(|(start, _)| flag.starts_with(start))
}

pub(super) fn is_default_on(flag: &str, triple: &str) -> bool {
    FOR_SOME_TARGETS.iter().any(|(start, is_default)| flag.starts_with(start) && is_default(triple))
}

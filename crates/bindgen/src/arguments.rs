//! clang's arguments, as the options of `lockstep-headers`.

use std::path::PathBuf;

use lockstep_headers::Options;

use crate::error::{BindgenError, unsupported};

/// The flags that take a value, joined to them or in the next argument. No name starts with an earlier one.
const WITH_VALUE: [(&str, Takes); 31] = [
    ("--define-macro", Takes::Define),
    ("--include-directory", Takes::Include),
    ("--include", Takes::PreInclude),
    ("--language", Takes::Language),
    ("--param", Takes::Nothing),
    ("--std", Takes::Standard),
    ("--sysroot", Takes::Sysroot),
    ("--target", Takes::Target),
    ("--undefine-macro", Takes::Undefine),
    ("-D", Takes::Define),
    ("-F", Takes::Frameworks),
    ("-I", Takes::Include),
    ("-L", Takes::Nothing),
    ("-MF", Takes::Nothing),
    ("-MQ", Takes::Nothing),
    ("-MT", Takes::Nothing),
    ("-U", Takes::Undefine),
    ("-Xlinker", Takes::Nothing),
    ("-framework", Takes::Nothing),
    ("-idirafter", Takes::LateInclude),
    ("-iframework", Takes::Frameworks),
    ("-include", Takes::PreInclude),
    ("-iquote", Takes::QuoteInclude),
    ("-isysroot", Takes::Sysroot),
    ("-isystem", Takes::SystemInclude),
    ("-l", Takes::Nothing),
    ("-resource-dir", Takes::Nothing),
    ("-stdlib", Takes::Nothing),
    ("-std", Takes::Standard),
    ("-target", Takes::Target),
    ("-x", Takes::Language),
];

/// The starts of flags that change no declaration: those for warnings, code, debugging and linking.
const HARMLESS: &str = "-W -w -g -v -c -M -pedantic -pipe -static -shared -rdynamic -Qunused-arguments -nostdlib \
    -nostdinc++ -nobuiltininc --verbose --gcc-toolchain -no-canonical-prefixes -fPIC -fpic -fPIE -fpie -fno- \
    -fasynchronous-unwind-tables -fbuiltin -fcf-protection -fcolor-diagnostics -fcomment-block-commands -fcommon \
    -fdata-sections -fdebug- -fdeclspec -fdiagnostics- -ferror-limit -fexceptions -ffile-prefix-map -ffp-contract \
    -ffunction-sections -fgnu89-inline -flto -fmacro- -fmessage-length -fomit-frame-pointer -fparse-all-comments \
    -fplt -fprofile- -fretain-comments-from-system-headers -fsanitize -fstack- -fstrict- -fsyntax-only -ftrapv \
    -funroll-loops -funwind-tables -fuse-ld -fvisibility -fwrapv -fblocks \
    -mtune= -mno-omit-leaf-frame-pointer -momit-leaf-frame-pointer -mno-red-zone -mcmodel=";

/// The starts of flags that only define macros for a processor's features or a system's release.
const ONLY_MACROS: &str = "-march= -mcpu= -mfpu= -mfloat-abi= -mthumb -marm -msse -mssse -mavx -mfma -mbmi -maes -mpclmul \
    -mpopcnt -mmacosx-version-min -mmacos-version-min -mios-version-min -miphoneos-version-min -mios-simulator-version-min";

fn is_among(argument: &str, starts: &str) -> bool {
    starts.split_whitespace().any(|start| argument.starts_with(start))
}

const MICROSOFT: &str = "-fms-";

#[derive(Clone, Copy)]
enum Takes {
    Define,
    Undefine,
    Include,
    QuoteInclude,
    SystemInclude,
    LateInclude,
    Frameworks,
    PreInclude,
    Sysroot,
    Target,
    Standard,
    Language,
    Nothing,
}

/// Applies the arguments. `default_target` counts unless one of them names another.
pub(crate) fn apply(arguments: &[String], default_target: &str, options: &mut Options) -> Result<(), BindgenError> {
    let (mut target, mut width) = (default_target, None);
    let mut rest = arguments.iter().map(|argument| argument.trim()).filter(|argument| !argument.is_empty());
    while let Some(argument) = rest.next() {
        let Some((flag, takes)) = WITH_VALUE.into_iter().find(|(flag, _)| argument.starts_with(flag)) else {
            width = matches!(argument, "-m32" | "-m64").then_some(argument).or(width);
            switch(argument, options)?;
            continue;
        };
        let value = match &argument[flag.len()..] {
            "" => rest.next().ok_or_else(|| unsupported(flag, "it has no value"))?,
            joined if flag.starts_with("--") || flag.starts_with("-std") => joined.trim_start_matches('='),
            joined => joined.trim_start(),
        };
        match takes {
            Takes::Target => target = value,
            _ => set(takes, value, options).map_err(|reason| unsupported(&format!("{flag} {value}"), &reason))?,
        }
    }
    let target = match (width, target.split_once('-')) {
        (Some("-m32"), Some(("x86_64", system))) => format!("i686-{system}"),
        (Some("-m64"), Some(("i386" | "i586" | "i686", system))) => format!("x86_64-{system}"),
        _ => target.to_owned(),
    };
    options.set_triple(&target).map_err(|reason| unsupported(&format!("--target={target}"), &reason))?;
    match arguments.iter().find(|argument| argument.starts_with(MICROSOFT)) {
        Some(flag) if !options.platform.triple().ends_with("msvc") => {
            Err(unsupported(flag, "Microsoft's extensions come with an MSVC target, and only with one"))
        }
        _ => Ok(()),
    }
}

fn set(takes: Takes, value: &str, options: &mut Options) -> Result<(), String> {
    match takes {
        Takes::Define => define(value, options),
        Takes::Undefine => options.undefine.push(value.to_owned()),
        Takes::Include => options.include.push(value.into()),
        Takes::QuoteInclude => options.quote_include.push(value.into()),
        Takes::SystemInclude => options.system_include.push(value.into()),
        Takes::LateInclude => options.late_include.push(value.into()),
        Takes::Frameworks => options.frameworks.push(value.into()),
        Takes::PreInclude => options.pre_include.push(value.to_owned()),
        Takes::Sysroot => options.sysroot = Some(PathBuf::from(value)),
        Takes::Standard | Takes::Language if value.contains("++") => return Err(ONLY_C.to_owned()),
        Takes::Standard => options.standard = value.parse()?,
        Takes::Language if !matches!(value, "c" | "c-header" | "none") => return Err("only C can be read".to_owned()),
        Takes::Language | Takes::Target | Takes::Nothing => {}
    }
    Ok(())
}

pub(crate) const ONLY_C: &str = "it asks for C++, and only C can be read. Keep bindgen for this header";

/// The options undefine last, and clang goes in order.
fn define(definition: &str, options: &mut Options) {
    let name = definition.split(['=', '(']).next().unwrap_or(definition);
    options.undefine.retain(|undefined| undefined != name);
    options.define.push(definition.to_owned());
}

fn switch(argument: &str, options: &mut Options) -> Result<(), BindgenError> {
    match argument {
        "-ansi" => return set(Takes::Standard, "c89", options).map_err(|reason| unsupported(argument, &reason)),
        "-nostdinc" | "-nostdlibinc" | "--no-standard-includes" => options.no_system_folders = true,
        "-fshort-enums" | "-fno-short-enums" => options.short_enums = argument == "-fshort-enums",
        "-fshort-wchar" | "-fno-short-wchar" => options.short_wchar = argument == "-fshort-wchar",
        "-fsigned-char" | "-fno-unsigned-char" => options.signed_char = Some(true),
        "-funsigned-char" | "-fno-signed-char" => options.signed_char = Some(false),
        "-ffreestanding" | "-fno-builtin" => {
            options.style.iter_mut().for_each(|style| style.library_builtins = false);
            options.define.extend((argument == "-ffreestanding").then(|| "__STDC_HOSTED__=0".to_owned()));
        }
        "-ffast-math" => define("__FAST_MATH__", options),
        "-pthread" => define("_REENTRANT", options),
        "-m32" | "-m64" | "-Xclang" => {}
        _ if argument.starts_with(MICROSOFT) => {}
        "-O0" => options.undefine.push("__OPTIMIZE__".to_owned()),
        _ if argument.starts_with("-O") => define("__OPTIMIZE__", options),
        _ if argument.starts_with("-Wp,") => {
            for inner in argument.split(',').skip(1) {
                match inner.split_at_checked(2) {
                    Some(("-D", value)) => define(value, options),
                    Some(("-U", value)) => options.undefine.push(value.to_owned()),
                    _ => return Err(unsupported(argument, "only `-D` and `-U` may follow `-Wp`")),
                }
            }
        }
        _ if is_among(argument, ONLY_MACROS) => {
            eprintln!("warning: `{argument}` defines no macros here. If the header tests one, give it with `-D`");
        }
        _ if is_among(argument, HARMLESS) => {}
        _ => {
            return Err(unsupported(
                argument,
                "this argument for clang may change declarations, and is not known here",
            ));
        }
    }
    Ok(())
}

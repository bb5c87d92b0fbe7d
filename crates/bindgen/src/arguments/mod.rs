//! clang's arguments, as the options of `lockstep-headers`.

mod flags;

use std::path::Path;

use lockstep_headers::{Options, Standard};

use self::flags::Takes;
use crate::error::{BindgenError, unsupported};

const NO_OBJECTIVE_C: &str = "only C and C++ can be read. Keep bindgen for this header";
const UNKNOWN: &str = "this argument for clang may change declarations, and is not known here";

struct Reader<'a> {
    options: &'a mut Options,
    target: &'a str,
    /// `-m32` or `-m64`.
    width: Option<&'a str>,
    apple_processor: Option<&'a str>,
    apple_release: Option<&'a str>,
    /// The flags that change nothing on some targets, and too much on the others.
    for_some_targets: Vec<&'a str>,
    /// The flags that choose a processor.
    processor: Vec<&'a str>,
    /// What `-x` and `-std` say.
    is_cpp: Option<bool>,
    standard: Option<Standard>,
    cpp_folders: Vec<&'a str>,
}

/// Applies the arguments. `target` counts unless one of them names another.
pub(crate) fn apply(arguments: &[String], target: &str, options: &mut Options) -> Result<(), BindgenError> {
    let (width, apple_processor, apple_release, for_some_targets, processor) = Default::default();
    let (is_cpp, standard, cpp_folders) = Default::default();
    let mut reader = Reader {
        options,
        target,
        width,
        apple_processor,
        apple_release,
        for_some_targets,
        processor,
        is_cpp,
        standard,
        cpp_folders,
    };
    // These two only hand the next argument on.
    let is_needed = |argument: &&str| !matches!(*argument, "" | "-Xclang" | "-Xpreprocessor");
    let mut rest = arguments.iter().map(|argument| argument.trim()).filter(is_needed).flat_map(unpack);
    while let Some(argument) = rest.next() {
        let Some((flag, takes)) = flags::with_value(argument) else {
            reader.switch(argument).map_err(|reason| unsupported(argument, &reason))?;
            continue;
        };
        let value = match &argument[flag.len()..] {
            _ if matches!(takes, Takes::Unknown) => return Err(unsupported(argument, UNKNOWN)),
            "" => rest.next().ok_or_else(|| unsupported(flag, "it has no value"))?,
            joined if flag.len() > 2 => joined.trim_start_matches('=').trim_start(),
            joined => joined.trim_start(),
        };
        reader.set(takes, value).map_err(|reason| unsupported(&format!("{flag} {value}"), &reason))?;
    }
    reader.finish()
}

/// `-Wp,-DA,-DB` stands for `-DA -DB`.
fn unpack(argument: &str) -> Vec<&str> {
    argument.strip_prefix("-Wp,").map_or_else(|| vec![argument], |list| list.split(',').collect())
}

/// clang takes an argument that is neither a flag nor a source file for the linker's, and a header has no use for it.
fn is_for_linker(argument: &str) -> bool {
    let path = Path::new(argument);
    !argument.starts_with(['-', '@'])
        && path
            .extension()
            .is_none_or(|end| path.is_dir() || ["a", "o", "so", "lib", "dylib"].iter().any(|it| end == *it))
}

impl<'a> Reader<'a> {
    fn set(&mut self, takes: Takes, value: &'a str) -> Result<(), String> {
        let options = &mut *self.options;
        match takes {
            Takes::Define => self.define(value),
            Takes::Undefine => options.undefine.push(value.to_owned()),
            Takes::Include => options.include.push(value.into()),
            Takes::QuoteInclude => options.quote_include.push(value.into()),
            Takes::SystemInclude => options.system_include.push(value.into()),
            Takes::LateInclude => options.late_include.push(value.into()),
            Takes::Frameworks => options.frameworks.push(value.into()),
            Takes::PreInclude => options.pre_include.push(value.to_owned()),
            Takes::Sysroot => options.sysroot = (!value.is_empty()).then(|| value.into()),
            Takes::Target => self.target = value,
            Takes::AppleProcessor => self.apple_processor = Some(value),
            Takes::AppleRelease => self.apple_release = Some(value),
            Takes::MacroFile => options.macro_files.push(value.to_owned()),
            Takes::CppSystemInclude => self.cpp_folders.push(value),
            Takes::GnuVersion => self.pose_as_gcc(value)?,
            Takes::Standard => self.standard = Some(value.parse()?),
            Takes::Language => {
                self.is_cpp = match value {
                    "c" | "c-header" => Some(false),
                    "c++" | "c++-header" => Some(true),
                    "none" => None,
                    _ => return Err(NO_OBJECTIVE_C.to_owned()),
                }
            }
            Takes::Harmless | Takes::Unknown => {}
        }
        Ok(())
    }

    /// The version 0 is no GCC at all.
    fn pose_as_gcc(&mut self, version: &str) -> Result<(), String> {
        let numbers: Result<Vec<u32>, _> = version.split('.').map(str::parse).collect();
        let numbers = numbers.ok().filter(|it| it.len() <= 3).ok_or("it is no version, such as 12.2.0")?;
        let names = ["__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"];
        if numbers.iter().all(|&number| number == 0) {
            for name in names.into_iter().chain(["__GNUG__", "__GNUC_STDC_INLINE__", "__GNUC_GNU_INLINE__"]) {
                self.undefine(name);
            }
            return Ok(());
        }
        for (name, number) in names.into_iter().zip(numbers.into_iter().chain([0, 0])) {
            self.define(&format!("{name}={number}"));
        }
        Ok(())
    }

    /// The language is the header's own, by its extension, unless `-x` names one.
    fn set_language(&mut self) -> Result<(), BindgenError> {
        let is_cpp = self.is_cpp.unwrap_or(self.options.standard.is_cpp || self.standard.is_some_and(|it| it.is_cpp));
        self.options.standard = match self.standard {
            Some(given) if given.is_cpp != is_cpp => {
                return Err(unsupported(&format!("-std={given}"), "it is for another language than the header's"));
            }
            Some(given) => given,
            None if is_cpp => Standard::CPP,
            None => Standard::default(),
        };
        if is_cpp {
            self.options.system_include.extend(self.cpp_folders.iter().map(Into::into));
        }
        Ok(())
    }

    /// The options undefine last, and clang goes in order.
    fn define(&mut self, definition: &str) {
        let name = definition.split(['=', '(']).next().unwrap_or(definition);
        self.options.undefine.retain(|undefined| undefined != name);
        self.options.define.push(definition.to_owned());
    }

    fn undefine(&mut self, name: &str) {
        self.options.undefine.push(name.to_owned());
    }

    fn switch(&mut self, flag: &'a str) -> Result<(), String> {
        let options = &mut *self.options;
        match flag {
            "-ansi" => return self.set(Takes::Standard, "c89"),
            "-ObjC" | "-ObjC++" => return Err(NO_OBJECTIVE_C.to_owned()),
            "-nostdinc" | "-nostdlibinc" | "--no-standard-includes" => options.no_system_folders = true,
            "-fshort-enums" | "-fno-short-enums" => options.short_enums = flag == "-fshort-enums",
            "-fshort-wchar" | "-fno-short-wchar" => options.short_wchar = flag == "-fshort-wchar",
            "-fsigned-char" | "-fno-unsigned-char" => options.signed_char = Some(true),
            "-funsigned-char" | "-fno-signed-char" => options.signed_char = Some(false),
            "-ffreestanding" | "-fno-builtin" => {
                if let Some(style) = &mut options.style {
                    style.library_builtins = false;
                }
                if flag == "-ffreestanding" {
                    options.define.push("__STDC_HOSTED__=0".to_owned());
                }
            }
            "-fgnu89-inline" => {
                self.define("__GNUC_GNU_INLINE__");
                self.undefine("__GNUC_STDC_INLINE__");
            }
            "-m32" | "-m64" => self.width = Some(flag),
            "-O0" => {
                self.define("__NO_INLINE__");
                self.undefine("__OPTIMIZE__");
            }
            _ if flag.starts_with("-O") => {
                self.define("__OPTIMIZE__");
                self.undefine("__NO_INLINE__");
            }
            "-fms-extensions" => options.microsoft_extensions = true,
            _ if flags::needs_target(flag) => self.for_some_targets.push(flag),
            _ => return self.listed(flag),
        }
        Ok(())
    }

    fn listed(&mut self, flag: &'a str) -> Result<(), String> {
        if let Some(macros) = flags::macros(flag) {
            for definition in macros {
                self.define(definition);
            }
        } else if flags::chooses_processor(flag) {
            self.processor.push(flag);
        } else if !flags::is_harmless(flag) && !is_for_linker(flag) {
            return Err(UNKNOWN.to_owned());
        }
        Ok(())
    }

    /// The target, with what other flags say of its processor and its release.
    fn triple(&self) -> String {
        let mut words: Vec<String> = self.target.split('-').map(str::to_owned).collect();
        let is_apple = words.len() > 2 && words[1] == "apple";
        let chosen = if is_apple { self.apple_processor } else { None };
        let processor = match (self.width, chosen.unwrap_or(&words[0])) {
            (Some("-m32"), "x86_64") => "i686",
            (Some("-m64"), "i386" | "i586" | "i686") => "x86_64",
            (_, processor) => processor,
        };
        words[0] = processor.to_owned();
        if is_apple && let Some(release) = self.apple_release {
            let system = words[2].trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            words[2] = [if system == "darwin" { "macosx" } else { system }, release].concat();
        }
        words.join("-")
    }

    fn finish(mut self) -> Result<(), BindgenError> {
        self.set_language()?;
        let triple = self.triple();
        self.options.set_triple(&triple).map_err(|reason| unsupported(&format!("--target={triple}"), &reason))?;
        self.processor.retain(|flag| !flags::is_baseline_of(flag, self.options.platform.triple()));
        self.options.uncertain = self.processor.iter().map(|flag| flags::uncertain_macros(flag, &triple)).collect();
        let triple = self.options.platform.triple();
        match self.for_some_targets.iter().find(|flag| !flags::is_default_on(flag, triple)) {
            Some(flag) => {
                Err(unsupported(flag, &format!("it changes the C of {triple} in a way that is not supported")))
            }
            None => Ok(()),
        }
    }
}

//! What a compiler's command line would say.

use std::path::PathBuf;

use lockstep_core::{Diagnostic, Loader};

use crate::platform::{Enums, SystemFolders, Target};
use crate::unit::Integer;
use crate::{Compiler, OwnFolder, Platform, Standard, codes, cpp};

/// The kind of header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// C, in the edition that [`Options::standard`] names.
    #[default]
    C,
    /// PyTorch's generic THNN headers: no include is followed, and unknown names are types or export macros.
    Thnn,
}

/// What a pattern is tried on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    /// The names of records, enums and typedefs.
    Type,
    /// The names of functions.
    Function,
    /// The names of variables, macros and other constants.
    Variable,
    /// The path of the file that declares something.
    File,
}

/// The macros that one flag may define or undefine, unless [`Options::define`] or [`Options::undefine`] names them.
#[derive(Clone, Debug)]
pub struct UncertainMacros {
    /// For messages.
    pub flag: String,
    /// The starts of their names.
    pub prefixes: &'static [&'static str],
    /// It may also change or remove those that the platform has by default.
    pub overrides_defaults: bool,
}

/// How to read a header, and which of its declarations to keep.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The kind of header.
    pub dialect: Dialect,
    /// The platform whose macros, sizes and layouts apply.
    pub platform: Platform,
    /// The edition of C or C++, as with `-std`.
    pub standard: Standard,
    /// Give each enum the smallest type that holds it, as with `-fshort-enums`.
    pub short_enums: bool,
    /// Whether `char` is signed, if that is not the platform's choice, as with `-fsigned-char`.
    pub signed_char: Option<bool>,
    /// Make `wchar_t` an `unsigned short`, as with `-fshort-wchar`.
    pub short_wchar: bool,
    /// Read what MSVC adds to C on any platform, as with `-fms-extensions`.
    pub microsoft_extensions: bool,
    /// A compiler whose platform, edition, macros and folders replace the built-in ones.
    pub compiler: Option<Compiler>,
    /// The folder that holds the platform's C library, as with `--sysroot`. Without it, the library is looked for
    /// through [`Platform::variables`] and below `/`.
    pub sysroot: Option<PathBuf>,
    /// Folders to search for includes, as with `-I`.
    pub include: Vec<PathBuf>,
    /// Pairs of one of those folders and a copy of it, which is read instead for each file that both have. Unlike a
    /// folder of `include`, a copy may be the system's folder, as it is for an installed release of a library.
    pub include_copies: Vec<(PathBuf, PathBuf)>,
    /// Where the project keeps its headers. One that is there, or whose template is, wins over the system's.
    pub own_folders: Vec<OwnFolder>,
    /// Folders to search before those of `include`, for `#include "..."` alone, as with `-iquote`.
    pub quote_include: Vec<PathBuf>,
    /// Folders to search after those and before the system's, as with `-isystem`.
    pub system_include: Vec<PathBuf>,
    /// Folders to search last, as with `-idirafter`.
    pub late_include: Vec<PathBuf>,
    /// Folders of Apple's frameworks, as with `-F`.
    pub frameworks: Vec<PathBuf>,
    /// Do not look for a C library, as with `-nostdlibinc`.
    pub no_system_folders: bool,
    /// Macros to define, each `NAME`, `NAME=VALUE` or `NAME(x)=VALUE`.
    pub define: Vec<String>,
    /// Macros to undefine, after those are defined.
    pub undefine: Vec<String>,
    /// Macros that a compiler's flag may define, and that are not defined here. To test one is an error.
    pub uncertain: Vec<UncertainMacros>,
    /// Headers to read first, each named as in `#include "..."`, as with `-include`.
    pub pre_include: Vec<String>,
    /// Headers to read before those for their macros alone, as with `-imacros`.
    pub macro_files: Vec<String>,
    /// Folders, or files, whose declarations count as the header's own.
    pub also: Vec<PathBuf>,
    /// Regular expressions. If there are any, the names that one matches in full are kept, whichever file declares them.
    pub allow: Vec<String>,
    /// Regular expressions for names to leave out.
    pub block: Vec<String>,
    /// More of `allow`, each for one kind of name.
    pub allow_by_kind: Vec<(NameKind, String)>,
    /// More of `block`. Rust bindings name a type that is blocked here and do not define it, so that the user can.
    pub block_by_kind: Vec<(NameKind, String)>,
}

impl Options {
    /// Sets the platform from a Rust or clang triple. One that names a release, as `aarch64-linux-android24` and
    /// `arm64-apple-ios13.0` do, also defines that release's macros.
    pub fn set_triple(&mut self, triple: &str) -> Result<(), String> {
        let (platform, macros) = Platform::with_release(triple)?;
        self.platform = platform;
        self.define.splice(..0, macros);
        Ok(())
    }

    pub(crate) fn target(&self) -> Target {
        let (platform, short_enums) = match &self.compiler {
            Some(compiler) => (compiler.platform, compiler.short_enums || self.short_enums),
            None => (self.platform, self.short_enums),
        };
        let mut target = *platform.target();
        if short_enums && target.enums != Enums::Int {
            target.enums = Enums::AtLeast(1);
        }
        target.char_is_signed = self.signed_char.unwrap_or(target.char_is_signed);
        target.microsoft_c |= self.microsoft_extensions;
        if self.short_wchar {
            target.wchar = Integer::UnsignedShort;
        }
        target
    }

    pub(crate) fn effective_standard(&self) -> Standard {
        // A compiler is asked about C alone.
        self.compiler.as_ref().filter(|_| !self.standard.is_cpp).map_or(self.standard, |compiler| compiler.standard)
    }

    pub(crate) fn system_folders(&self, loader: &dyn Loader) -> SystemFolders {
        // `gcc --print-sysroot` prints nothing if it has none.
        let sysroot = self.sysroot.as_deref().filter(|root| !root.as_os_str().is_empty());
        match &self.compiler {
            _ if self.no_system_folders || self.dialect == Dialect::Thnn => SystemFolders::default(),
            Some(compiler) => SystemFolders {
                headers: compiler.folders.clone(),
                frameworks: compiler.frameworks.clone(),
                tried: Vec::new(),
            },
            None => self.target().system_folders(sysroot, loader),
        }
    }

    /// The `#define`s that are in force before the command line's.
    pub(crate) fn predefined(&self) -> String {
        let built_in = || self.target().macros(self.standard);
        let mut text = self.compiler.as_ref().map_or_else(built_in, |compiler| compiler.macros.clone());
        if self.standard.is_cpp {
            text += &cpp::library::predefined(self.standard, &self.target());
        }
        if self.dialect == Dialect::Thnn {
            text.push_str("#define THNN_(name) name\n");
        }
        text
    }

    /// The options that act as directives, written as such. `more_defines` are directives already.
    pub(crate) fn command_line(&self, more_defines: &str) -> Result<String, Diagnostic> {
        let defines = self.define.iter().map(|definition| {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            format!("#define {name} {value}")
        });
        let undefines = self.undefine.iter().map(|name| format!("#undef {name}"));
        let include = |name: &String| format!("#include \"{name}\"");
        let macros_only =
            |name| ["#pragma macros_only push".to_owned(), include(name), "#pragma macros_only pop".to_owned()];
        let includes = self.macro_files.iter().flat_map(macros_only).chain(self.pre_include.iter().map(include));
        let lines = defines.chain(undefines).chain(includes).map(|line| match line.contains(['\n', '\r']) {
            true => Err(Diagnostic::error(codes::C_OPTION, format!("an option must be one line, and {line:?} is not"))),
            // The blank line keeps a last backslash from joining two options.
            false => Ok(line + "\n\n"),
        });
        Ok(more_defines.to_owned() + &lines.collect::<Result<String, _>>()?)
    }
}

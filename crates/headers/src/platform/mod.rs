//! The platforms: their sizes, their predefined macros, and the headers that a compiler would bring.

mod compiler;
mod macros;

use std::path::{Path, PathBuf};
use std::str::FromStr;

pub use compiler::Compiler;

/// A platform whose macros, sizes and layouts are built in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    /// Linux on x86-64. It is the default on every machine, so that output depends on the inputs alone.
    #[default]
    X86_64Linux,
    /// Linux on little-endian AArch64.
    Aarch64Linux,
}

impl FromStr for Platform {
    type Err = String;

    /// Takes `x86_64-linux` or `aarch64-linux`, or a whole triple such as Cargo's `TARGET`.
    fn from_str(name: &str) -> Result<Self, String> {
        let words: Vec<&str> =
            name.split('-').filter(|word| !["unknown", "pc", "gnu", "musl"].contains(word)).collect();
        match words[..] {
            ["x86_64", "linux"] => Ok(Platform::X86_64Linux),
            ["aarch64", "linux"] => Ok(Platform::Aarch64Linux),
            _ => Err(format!("the platform `{name}` is not known: use `x86_64-linux` or `aarch64-linux`")),
        }
    }
}

impl Platform {
    pub(crate) fn architecture(self) -> &'static str {
        match self {
            Platform::X86_64Linux => "x86_64",
            Platform::Aarch64Linux => "aarch64",
        }
    }

    pub(crate) fn name(self) -> String {
        format!("{}-linux", self.architecture())
    }

    /// `wchar_t` goes the same way.
    pub(crate) fn char_is_signed(self) -> bool {
        self == Platform::X86_64Linux
    }

    pub(crate) fn unnamed_bit_fields_align(self) -> bool {
        self == Platform::Aarch64Linux
    }

    pub(crate) fn max_vector_align(self) -> u64 {
        match self {
            Platform::X86_64Linux => u64::MAX,
            Platform::Aarch64Linux => 16,
        }
    }

    /// A larger record is passed in memory, whatever it holds.
    pub(crate) fn max_record_in_registers(self) -> u64 {
        match self {
            Platform::X86_64Linux => 16,
            // Four `long double`s.
            Platform::Aarch64Linux => 64,
        }
    }

    /// Where Debian and its kin keep headers, those for cross-compiling included.
    pub(crate) fn system_folders(self, sysroot: &Path) -> Vec<PathBuf> {
        let triple = format!("{}-linux-gnu", self.architecture());
        let folders =
            ["usr/local/include", &format!("usr/{triple}/include"), &format!("usr/include/{triple}"), "usr/include"];
        folders.map(|folder| sysroot.join(folder)).into()
    }

    /// The text of a header that belongs to the compiler and not to the C library.
    pub(crate) fn built_in_header(self, name: &str) -> Option<&'static str> {
        let is_x86 = self == Platform::X86_64Linux;
        Some(match name {
            "float.h" => include_str!("include/float.h"),
            "iso646.h" => include_str!("include/iso646.h"),
            "limits.h" => include_str!("include/limits.h"),
            "stdalign.h" => include_str!("include/stdalign.h"),
            "stdarg.h" => include_str!("include/stdarg.h"),
            "stdatomic.h" => include_str!("include/stdatomic.h"),
            "stdbool.h" => include_str!("include/stdbool.h"),
            "stddef.h" => include_str!("include/stddef.h"),
            "stdint.h" => include_str!("include/stdint.h"),
            "stdnoreturn.h" => include_str!("include/stdnoreturn.h"),
            "tgmath.h" => "#include <math.h>\n#include <complex.h>\n",
            "mm_malloc.h" if is_x86 => "#include <stdlib.h>\n",
            "cpuid.h" if is_x86 => "",
            "arm_acle.h" if !is_x86 => "#include <stdint.h>\n",
            "arm_neon.h" if !is_x86 => include_str!("include/arm_neon.h"),
            _ if is_x86 && X86_INTRINSICS.contains(&name.strip_suffix("intrin.h")?) => {
                include_str!("include/immintrin.h")
            }
            _ => return None,
        })
    }
}

const X86_INTRINSICS: [&str; 12] =
    ["amm", "emm", "imm", "mm", "nmm", "pmm", "smm", "tmm", "wmm", "x86", "x86gpr", "xmm"];

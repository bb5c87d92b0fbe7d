//! The platforms: their sizes, their predefined macros, their C libraries, and the headers that a compiler would bring.

mod compiler;
mod library;
mod macros;
mod processors;
mod standard;
mod systems;
mod table;
mod target;
mod triple;

use std::sync::OnceLock;

pub use compiler::Compiler;
pub(crate) use library::SystemFolders;
pub use standard::Standard;
pub use table::Platform;
pub use target::{Cfg, Convention, Decoration, FloatFormat, LongDouble, Passing, Target};
pub(crate) use target::{Enums, RecordRules, VaList};

use self::target::Intrinsics;

impl Platform {
    /// The environment variables that are read to find its C library, unless a sysroot or a compiler is given.
    pub fn variables(self) -> Vec<&'static str> {
        self.target().variables()
    }

    /// Whether `name` is a macro by which a header can tell this compiler, processor or system, give or take
    /// underscores and case: projects write `WIN32` for `_WIN32`.
    pub fn has_telling_macro(self, name: &str) -> bool {
        static NAMES: [OnceLock<String>; Platform::ALL.len()] = [const { OnceLock::new() }; Platform::ALL.len()];
        let names = NAMES[self as usize].get_or_init(|| self.target().telling_macros().to_ascii_lowercase());
        let name = name.trim_matches('_').to_ascii_lowercase();
        names.contains(&name) && names.split_ascii_whitespace().any(|known| known.trim_matches('_') == name)
    }
}

impl Target {
    /// The text of a header that belongs to the compiler and not to the C library.
    pub(crate) fn built_in_header(&self, name: &str) -> Option<&'static str> {
        let (is_x86, is_arm) = (self.intrinsics == Intrinsics::X86, self.intrinsics == Intrinsics::Arm);
        Some(match name {
            "float.h" => include_str!("include/float.h"),
            "iso646.h" => include_str!("include/iso646.h"),
            "limits.h" => include_str!("include/limits.h"),
            "stdalign.h" => include_str!("include/stdalign.h"),
            "stdarg.h" => include_str!("include/stdarg.h"),
            "stdatomic.h" => include_str!("include/stdatomic.h"),
            "stdbool.h" => include_str!("include/stdbool.h"),
            "stdckdint.h" => "#define __STDC_VERSION_STDCKDINT_H__ 202311L\n",
            "stddef.h" => include_str!("include/stddef.h"),
            "stdint.h" => include_str!("include/stdint.h"),
            "stdnoreturn.h" => include_str!("include/stdnoreturn.h"),
            "tgmath.h" => "#include <math.h>\n#include <complex.h>\n",
            "unwind.h" => include_str!("include/unwind.h"),
            _ if name.strip_prefix("sanitizer/").is_some_and(|name| SANITIZERS.contains(&name)) => {
                include_str!("include/sanitizer.h")
            }
            "mm_malloc.h" => "#include <stdlib.h>\n",
            "cet.h" | "cpuid.h" | "mm3dnow.h" if is_x86 => "",
            "arm_acle.h" | "arm_cmse.h" | "arm_fp16.h" if is_arm => "#include <stdint.h>\n",
            "arm_neon.h" if is_arm => include_str!("include/arm_neon.h"),
            _ if is_x86 && X86_INTRINSICS.contains(&name.strip_suffix("intrin.h")?) => {
                include_str!("include/immintrin.h")
            }
            _ => return None,
        })
    }
}

#[rustfmt::skip]
const SANITIZERS: &[&str] = &[
    "allocator_interface.h", "asan_interface.h", "common_interface_defs.h", "coverage_interface.h",
    "dfsan_interface.h", "hwasan_interface.h", "lsan_interface.h", "msan_interface.h", "scudo_interface.h",
    "tsan_interface.h", "ubsan_interface.h",
];

const X86_INTRINSICS: [&str; 14] =
    ["amm", "crc32", "emm", "imm", "mm", "nmm", "pmm", "popcnt", "smm", "tmm", "wmm", "x86", "x86gpr", "xmm"];

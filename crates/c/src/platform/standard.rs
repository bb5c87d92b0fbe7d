//! The editions of C and C++.

use std::fmt;
use std::str::FromStr;

/// An edition of C or C++, with or without GNU's extensions. It is parsed from what follows `-std=`, and is `gnu17` by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standard {
    /// `__cplusplus` or `__STDC_VERSION__`, which C89 does not have.
    pub version: Option<u32>,
    /// Names that the standard leaves to programs, such as `asm` and `linux`, are not taken.
    pub(crate) strict: bool,
    /// It is C++, of which only the spelling of a C API is read.
    pub is_cpp: bool,
}

const C17: u32 = 201710;

impl Default for Standard {
    fn default() -> Self {
        Standard { version: Some(C17), strict: false, is_cpp: false }
    }
}

impl FromStr for Standard {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let year = ["gnu", "c", "iso9899:19", "iso9899:20"].iter().find_map(|prefix| name.strip_prefix(prefix));
        let version = match year {
            Some("++98" | "++03") => Some(199711),
            Some("++11" | "++0x") => Some(201103),
            Some("++14" | "++1y") => Some(201402),
            Some("++17" | "++1z") => Standard::CPP.version,
            Some("++20" | "++2a") => Some(202002),
            Some("++23" | "++2b") => Some(202302),
            Some("++26" | "++2c") => Some(202400),
            _ if name.contains("++") => {
                return Err(format!("`{name}` is no edition of C++: use c++98 to c++26, or gnu++98 to gnu++26"));
            }
            Some("89" | "90") => None,
            Some("99" | "9x") => Some(199901),
            Some("11" | "1x") => Some(201112),
            Some("17" | "18") => Some(C17),
            Some("23" | "24" | "2x") => Some(202311),
            _ => return Err(format!("`{name}` is no edition of C: use c89, c99, c11, c17 or c23, or gnu89 to gnu23")),
        };
        Ok(Standard { version, strict: !name.starts_with("gnu"), is_cpp: name.contains("++") })
    }
}

/// As it follows `-std=`.
impl fmt::Display for Standard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let year = match self.version {
            Some(199711) => 98,
            Some(202400) => 26,
            version => version.map_or(89, |version| version / 100 % 100),
        };
        write!(f, "{}{}{year}", if self.strict { "c" } else { "gnu" }, if self.is_cpp { "++" } else { "" })
    }
}

impl Standard {
    /// `gnu++17`, which is what C++ is read as unless another edition is named.
    pub const CPP: Standard = Standard { version: Some(201703), strict: false, is_cpp: true };

    /// Drafts of C23 have other numbers, all of them later than C17's. C++ is respelled as C23.
    pub(crate) fn is_c23(self) -> bool {
        self.version > Some(C17) || self.is_cpp
    }
}

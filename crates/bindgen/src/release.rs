//! The release and the edition of Rust that must compile the output.

use std::process::Command;
use std::str::FromStr;
use std::sync::LazyLock;
use std::{env, fmt, io};

use crate::choices::invalid_input;

const OLDEST_MINOR: u64 = 51;

/// The last release that changed what is written.
pub const LATEST_STABLE_RUST: RustTarget = RustTarget { minor: 82, patch: 0 };

/// A release of Rust. The default is the compiler that Cargo gives a build script, or else [`LATEST_STABLE_RUST`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RustTarget {
    pub(crate) minor: u64,
    patch: u64,
}

macro_rules! named_releases {
    ($($name:ident = $minor:literal),+) => {$(
        #[doc = concat!("Rust 1.", $minor, ".")]
        #[deprecated = "use `RustTarget::stable`"]
        pub const $name: Self = Self { minor: $minor, patch: 0 };
    )+};
}

#[allow(non_upper_case_globals)]
impl RustTarget {
    /// Nightly Rust.
    #[deprecated = "use `RustTarget::nightly`"]
    pub const Nightly: Self = Self::nightly();

    named_releases!(
        Stable_1_51 = 51,
        Stable_1_59 = 59,
        Stable_1_64 = 64,
        Stable_1_68 = 68,
        Stable_1_71 = 71,
        Stable_1_73 = 73,
        Stable_1_77 = 77,
        Stable_1_82 = 82
    );

    /// Rust `1.minor.patch`, from 1.51 on.
    pub fn stable(minor: u64, patch: u64) -> Result<Self, InvalidRustTarget> {
        if minor < OLDEST_MINOR { Err(InvalidRustTarget::TooEarly) } else { Ok(Self { minor, patch }) }
    }

    /// Nightly Rust.
    pub const fn nightly() -> Self {
        Self { minor: u64::MAX, patch: 0 }
    }

    pub(crate) fn has(self, edition: RustEdition) -> bool {
        self.minor >= edition.facts().1
    }

    pub(crate) fn newest_edition(self) -> RustEdition {
        RustEdition::ALL.into_iter().rfind(|&edition| self.has(edition)).unwrap_or(RustEdition::Edition2018)
    }

    fn of_cargo() -> Option<Self> {
        env::var_os("CARGO_CFG_TARGET_ARCH")?;
        let output = Command::new(env::var_os("RUSTC")?).arg("--version").output().ok()?;
        String::from_utf8(output.stdout).ok()?.split([' ', '-', '+']).nth(1)?.parse().ok()
    }
}

impl Default for RustTarget {
    fn default() -> Self {
        static CURRENT: LazyLock<Option<RustTarget>> = LazyLock::new(RustTarget::of_cargo);
        CURRENT.unwrap_or(LATEST_STABLE_RUST)
    }
}

impl fmt::Display for RustTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::nightly() { f.write_str("nightly") } else { write!(f, "1.{}.{}", self.minor, self.patch) }
    }
}

/// Reads `1.77`, `1.77.1`, `1.77.0-beta.2` or `nightly`. A release's nightly has only what the release before it has.
impl FromStr for RustTarget {
    type Err = io::Error;

    fn from_str(text: &str) -> io::Result<Self> {
        if text == "nightly" {
            return Ok(Self::nightly());
        }
        let (version, channel) = text.split_once('-').unwrap_or((text, ""));
        let numbers: Option<Vec<u64>> = version.split('.').map(|number| number.parse().ok()).collect();
        let (minor, patch) = match (numbers.as_deref(), channel.split('.').next()) {
            (Some(&[1, minor] | &[1, minor, _]), Some("nightly")) => (minor.saturating_sub(1), u64::MAX),
            (Some(&[1, minor]), Some("" | "beta")) => (minor, 0),
            (Some(&[1, minor, patch]), Some("" | "beta")) => (minor, patch),
            _ => return Err(invalid_input(format!("`{text}` is no release of Rust, such as 1.77 or nightly"))),
        };
        Self::stable(minor, patch).map_err(|error| invalid_input(error.to_string()))
    }
}

/// Why numbers are no [`RustTarget`].
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum InvalidRustTarget {
    /// It is older than 1.51.
    TooEarly,
}

impl fmt::Display for InvalidRustTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the bindings need Rust 1.{OLDEST_MINOR} or later")
    }
}

impl std::error::Error for InvalidRustTarget {}

/// An edition of Rust. The default is the newest that the default [`RustTarget`] has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RustEdition {
    /// 2018.
    Edition2018,
    /// 2021.
    Edition2021,
    /// 2024.
    Edition2024,
}

impl RustEdition {
    const ALL: [Self; 3] = [Self::Edition2018, Self::Edition2021, Self::Edition2024];

    /// Its year, and the release that brought it.
    pub(crate) fn facts(self) -> (u16, u64) {
        match self {
            Self::Edition2018 => (2018, 31),
            Self::Edition2021 => (2021, 56),
            Self::Edition2024 => (2024, 85),
        }
    }
}

impl Default for RustEdition {
    fn default() -> Self {
        RustTarget::default().newest_edition()
    }
}

impl fmt::Display for RustEdition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.facts().0.fmt(f)
    }
}

impl FromStr for RustEdition {
    type Err = InvalidRustEdition;

    fn from_str(text: &str) -> Result<Self, InvalidRustEdition> {
        let found = Self::ALL.into_iter().find(|edition| edition.to_string() == text);
        found.ok_or_else(|| InvalidRustEdition(text.to_owned()))
    }
}

/// Text that is no [`RustEdition`].
#[derive(Debug)]
pub struct InvalidRustEdition(String);

impl fmt::Display for InvalidRustEdition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is none of 2018, 2021 and 2024", self.0)
    }
}

impl std::error::Error for InvalidRustEdition {}

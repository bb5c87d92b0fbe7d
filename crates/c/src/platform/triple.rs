//! From a Rust or clang triple to a platform.

use std::fmt;
use std::str::FromStr;

use target_lexicon::{
    Architecture, ArmArchitecture, Environment, OperatingSystem, Riscv64Architecture, Triple, X86_32Architecture,
};

use super::Platform;

/// Rust's targets that are another one to C.
const SYNONYMS: [(&str, &str); 2] = [
    ("riscv64a23-unknown-linux-gnu", "riscv64gc-unknown-linux-gnu"),
    ("x86_64-unknown-linux-gnuasan", "x86_64-unknown-linux-gnu"),
];

/// The parts of a triple that choose a C ABI, with one spelling for each.
fn essence(name: &str) -> Option<(Architecture, OperatingSystem, Environment)> {
    // MinGW's tools and Apple's have spellings of their own.
    let name = name.replace("-w64-mingw32", "-pc-windows-gnu").replace("-w64-", "-pc-").replace("-simulator", "-sim");
    let name = name.replace("-win32", "-windows");
    let name = name.strip_suffix("-macos").map_or(name.clone(), |rest| format!("{rest}-darwin"));
    let Triple { architecture, operating_system, environment, .. } = name.parse().ok()?;
    let architecture = match architecture {
        Architecture::X86_32(_) => Architecture::X86_32(X86_32Architecture::I686),
        Architecture::Riscv64(Riscv64Architecture::Riscv64) => Architecture::Riscv64(Riscv64Architecture::Riscv64gc),
        Architecture::Arm(ArmArchitecture::Armv7a | ArmArchitecture::Thumbv7neon) => {
            Architecture::Arm(ArmArchitecture::Armv7)
        }
        other => other,
    };
    let system = match operating_system {
        OperatingSystem::MacOSX(None) => OperatingSystem::Darwin(None),
        OperatingSystem::Wasi | OperatingSystem::WasiP2 => OperatingSystem::WasiP1,
        other => other,
    };
    let environment = match (architecture, system, environment) {
        (_, OperatingSystem::Linux, Environment::Unknown) | (_, _, Environment::GnuLlvm) => Environment::Gnu,
        (_, OperatingSystem::Windows, Environment::Unknown) => Environment::Msvc,
        (Architecture::X86_64, OperatingSystem::IOS(_), Environment::Unknown) => Environment::Sim,
        (_, OperatingSystem::WasiP1, Environment::Threads) => Environment::Unknown,
        _ => environment,
    };
    Some((architecture, system, environment))
}

impl FromStr for Platform {
    type Err = String;

    /// Takes a triple such as Cargo's `TARGET`. The vendor may be left out, as in `x86_64-linux`.
    fn from_str(name: &str) -> Result<Self, String> {
        let plain = SYNONYMS.iter().find(|(synonym, _)| *synonym == name).map_or(name, |(_, triple)| triple);
        let alike = || {
            let wanted = essence(plain)?;
            Platform::ALL.iter().find(|platform| essence(platform.triple()) == Some(wanted))
        };
        let found = Platform::ALL.iter().find(|platform| platform.triple() == plain).or_else(alike);
        found.copied().ok_or_else(|| {
            let known: Vec<&str> = Platform::ALL.iter().map(|platform| platform.triple()).collect();
            format!("the platform `{name}` is not known: use one of {}", known.join(", "))
        })
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.triple())
    }
}

impl Platform {
    /// Its name in Rust, such as `aarch64-apple-darwin`.
    pub fn triple(self) -> &'static str {
        self.target().triple
    }

    /// Parses a triple that may name a release, such as `aarch64-linux-android24`, and gives that release's macros.
    pub(crate) fn with_release(name: &str) -> Result<(Platform, Vec<String>), String> {
        let unknown = match name.parse() {
            Ok(platform) => return Ok((platform, Vec::new())),
            Err(unknown) => unknown,
        };
        let versioned = name.split('-').skip(1).find_map(|word| {
            let stem = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            // `darwin20` counts kernels, and not releases of macOS.
            if stem == "darwin" {
                return None;
            }
            let platform: Platform = name.replace(word, stem).parse().ok()?;
            let release = platform.target().release?;
            let numbers: Vec<u16> = word[stem.len()..].split('.').map(|it| it.parse().ok()).collect::<Option<_>>()?;
            let parts = numbers.into_iter().chain([0; 2]).take(release.parts);
            let value = parts.fold(0, |all, one| all * 100 + u32::from(one));
            Some((platform, release.macros.iter().map(|name| format!("{name}={value}")).collect()))
        });
        versioned.ok_or(unknown)
    }
}

impl super::Target {
    /// What `__is_target_arch`, `_vendor`, `_os` and `_environment` answer yes to, in that order.
    pub(crate) fn clang_names(&self) -> [Vec<&'static str>; 4] {
        let words: Vec<&str> = self.triple.split('-').collect();
        let vendor = words.get(1).copied().filter(|word| ["apple", "pc"].contains(word)).unwrap_or("unknown");
        let environment = match self.cfg.env {
            Some(_) => words[words.len() - 1],
            None => self.cfg.abi.filter(|abi| !abi.is_empty()).unwrap_or(self.cfg.os),
        };
        let synonyms = |name: &'static str| match name {
            "aarch64" => vec![name, "arm64"],
            "x86" => vec!["i386", "i686"],
            "macos" => vec![name, "macosx", "darwin"],
            "ios" | "tvos" | "watchos" => vec![name, "darwin"],
            "visionos" => vec![name, "xros", "darwin"],
            "illumos" => vec!["solaris"],
            "uefi" => vec![name, "windows"],
            "powerpc64" if !self.big_endian => vec!["powerpc64le", "ppc64le"],
            "powerpc64" => vec![name, "ppc64"],
            "powerpc" => vec![name, "ppc"],
            "sparc64" => vec![name, "sparcv9"],
            "android" => vec![name, "linux"],
            "sim" => vec!["simulator"],
            _ => vec![name],
        };
        [self.cfg.arch, vendor, self.cfg.os, environment].map(synonyms)
    }
}

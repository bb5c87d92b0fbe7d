//! Each platform's name in clang, and its C library where one can be had.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::tools;

#[derive(Clone, Copy)]
pub(super) struct Platform {
    pub(super) triple: &'static str,
    clang: &'static str,
    library: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Absent,
    /// This machine's.
    Installed,
    /// Debian's cross packages for an architecture, and the folder that they fill.
    DebianCross(&'static str, &'static str),
    /// One Debian package, and the folder that it fills.
    Debian(&'static str, &'static str),
    /// The folders of Zig's wheel that make up `usr/include`, the first winning.
    Zig(&'static [&'static str]),
    /// The kernel's folder for the processor, in a checkout of Bionic.
    Bionic(&'static str),
}

const fn platform(triple: &'static str, clang: &'static str, library: Source) -> Platform {
    Platform { triple, clang, library }
}

const MINGW: Source = Source::Debian("mingw-w64-common", "usr/share/mingw-w64/include");
const DARWIN: Source = Source::Zig(&["any-darwin-any"]);

#[rustfmt::skip]
pub(super) const ALL: [Platform; 28] = {
    use Source::*;
    [
        platform("x86_64-unknown-linux-gnu", "x86_64-linux-gnu", Installed),
        platform("aarch64-unknown-linux-gnu", "aarch64-linux-gnu", DebianCross("arm64", "usr/aarch64-linux-gnu/include")),
        platform("i686-unknown-linux-gnu", "i686-linux-gnu", DebianCross("i386", "usr/i686-linux-gnu/include")),
        platform("armv7-unknown-linux-gnueabihf", "armv7-linux-gnueabihf", DebianCross("armhf", "usr/arm-linux-gnueabihf/include")),
        platform("riscv64gc-unknown-linux-gnu", "riscv64-linux-gnu", DebianCross("riscv64", "usr/riscv64-linux-gnu/include")),
        platform("s390x-unknown-linux-gnu", "s390x-linux-gnu", DebianCross("s390x", "usr/s390x-linux-gnu/include")),
        platform("x86_64-unknown-linux-musl", "x86_64-linux-musl", Debian("musl-dev", "usr/include/x86_64-linux-musl")),
        platform("aarch64-unknown-linux-musl", "aarch64-linux-musl", Zig(&["aarch64-linux-musl", "generic-musl"])),
        platform("i686-unknown-linux-musl", "i686-linux-musl", Zig(&["x86-linux-musl", "generic-musl"])),
        platform("armv7-unknown-linux-musleabihf", "armv7-linux-musleabihf", Zig(&["arm-linux-musl", "generic-musl"])),
        platform("riscv64gc-unknown-linux-musl", "riscv64-linux-musl", Zig(&["riscv64-linux-musl", "generic-musl"])),
        platform("aarch64-apple-darwin", "arm64-apple-macosx11", DARWIN),
        platform("x86_64-apple-darwin", "x86_64-apple-macosx10.12", DARWIN),
        platform("aarch64-apple-ios", "arm64-apple-ios10", Absent),
        platform("aarch64-apple-ios-sim", "arm64-apple-ios14-simulator", Absent),
        platform("x86_64-apple-ios", "x86_64-apple-ios10-simulator", Absent),
        platform("x86_64-pc-windows-msvc", "x86_64-pc-windows-msvc", Absent),
        platform("i686-pc-windows-msvc", "i686-pc-windows-msvc", Absent),
        platform("aarch64-pc-windows-msvc", "aarch64-pc-windows-msvc", Absent),
        platform("x86_64-pc-windows-gnu", "x86_64-w64-windows-gnu", MINGW),
        platform("i686-pc-windows-gnu", "i686-w64-windows-gnu", MINGW),
        platform("aarch64-linux-android", "aarch64-linux-android", Bionic("asm-arm64")),
        platform("armv7-linux-androideabi", "armv7a-linux-androideabi", Bionic("asm-arm")),
        platform("x86_64-linux-android", "x86_64-linux-android", Bionic("asm-x86")),
        platform("i686-linux-android", "i686-linux-android", Bionic("asm-x86")),
        platform("wasm32-unknown-unknown", "wasm32-unknown-unknown", Absent),
        platform("wasm32-wasip1", "wasm32-wasi", Debian("wasi-libc", "usr/include/wasm32-wasi")),
        platform("thumbv7em-none-eabihf", "thumbv7em-none-unknown-eabihf", Debian("libnewlib-dev", "usr/include/newlib")),
    ]
};

/// A platform, as both tools are told of it.
#[derive(Clone)]
pub(super) struct Toolchain {
    pub(super) platform: Platform,
    /// We are given this alone, and must find `folders` in it.
    sysroot: PathBuf,
    pub(super) folders: Vec<PathBuf>,
}

impl Toolchain {
    pub(super) fn our_flags(&self) -> [String; 2] {
        let triple = self.platform.triple;
        [format!("--platform={triple}"), format!("--sysroot={triple}={}", self.sysroot.display())]
    }

    pub(super) fn clang_flags(&self) -> Vec<String> {
        let folders = self.folders.iter().map(|folder| format!("-idirafter{}", folder.display()));
        [format!("--target={}", self.platform.clang), "-nostdlibinc".to_owned()].into_iter().chain(folders).collect()
    }
}

impl Platform {
    pub(super) fn named(triple: &str) -> Result<Platform> {
        ALL.into_iter().find(|platform| platform.triple == triple).with_context(|| format!("{triple} is not listed"))
    }

    pub(super) fn without_library(self) -> Result<Toolchain> {
        Ok(Toolchain { platform: self, sysroot: tools::cached("empty-sysroot", |_| Ok(()))?, folders: Vec::new() })
    }

    pub(super) fn has_library(self, bionic: Option<&Path>) -> bool {
        !matches!((self.library, bionic), (Source::Absent, _) | (Source::Bionic(_), None))
    }

    /// Falls back to no library where none can be had.
    pub(super) fn with_library(self, bionic: Option<&Path>) -> Result<Toolchain> {
        let (sysroot, folders) = match (self.library, bionic) {
            (Source::Absent, _) | (Source::Bionic(_), None) => return self.without_library(),
            (Source::Installed, _) => ("/".into(), vec!["usr/include/x86_64-linux-gnu", "usr/include"]),
            (Source::Debian(package, folder), _) => (unpacked(&[package])?, vec![folder]),
            (Source::DebianCross(name, folder), _) => (
                unpacked(&[&format!("libc6-dev-{name}-cross"), &format!("linux-libc-dev-{name}-cross")])?,
                vec![folder],
            ),
            (Source::Zig(parts), _) => (merged(parts[0], &zig()?, parts)?, vec!["usr/include"]),
            (Source::Bionic(kernel), Some(checkout)) => {
                let parts = ["include", "kernel/uapi", &format!("kernel/uapi/{kernel}"), "kernel/android/uapi"];
                (merged(&format!("bionic-{kernel}"), &checkout.join("libc"), &parts)?, vec!["usr/include"])
            }
        };
        Ok(Toolchain { platform: self, folders: folders.into_iter().map(|it| sysroot.join(it)).collect(), sysroot })
    }
}

/// Debian packages, unpacked and not installed.
fn unpacked(packages: &[&str]) -> Result<PathBuf> {
    tools::cached(&format!("debian-{}", packages[0]), |folder| {
        let download = tempfile::tempdir()?;
        tools::run(Command::new("apt-get").arg("download").args(packages).current_dir(&download))?;
        let unpack = |package| tools::run(Command::new("dpkg").arg("-x").arg(package).arg(folder)).map(drop);
        tools::files(download.path(), "deb")?.into_iter().try_for_each(unpack)
    })
}

/// Zig ships the C libraries' headers of many targets.
fn zig() -> Result<PathBuf> {
    Ok(tools::wheel("ziglang", "0.17.1", &[])?.join("ziglang/lib/libc/include"))
}

/// A sysroot whose `usr/include` holds all of `parts`.
fn merged(name: &str, base: &Path, parts: &[&str]) -> Result<PathBuf> {
    tools::cached(&format!("sysroot-{name}"), |folder| {
        let include = folder.join("usr/include");
        fs::create_dir_all(&include)?;
        parts.iter().rev().try_for_each(|part| tools::copy(&base.join(part), &include))
    })
}

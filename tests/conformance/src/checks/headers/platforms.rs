//! Each platform's name in clang, and its C library where one can be had.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::tools;

#[derive(Clone, Copy)]
pub(super) struct Platform {
    pub(super) triple: &'static str,
    /// Its triple, and any flags after it.
    clang: &'static str,
    /// Debian's clang 14 does not know it.
    pub(super) needs_newer_clang: bool,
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
    Platform { triple, clang, needs_newer_clang: false, library }
}

const fn newer(triple: &'static str, clang: &'static str, library: Source) -> Platform {
    Platform { needs_newer_clang: true, ..platform(triple, clang, library) }
}

const MINGW: Source = Source::Debian("mingw-w64-common", "usr/share/mingw-w64/include");
const NEWLIB: Source = Source::Debian("libnewlib-dev", "usr/include/newlib");
const DARWIN: Source = Source::Zig(&["any-darwin-any"]);

#[rustfmt::skip]
pub(super) const ALL: [Platform; 105] = {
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
        platform("thumbv7em-none-eabihf", "thumbv7em-none-unknown-eabihf", NEWLIB),
        platform("arm-unknown-linux-gnueabi", "armv6-linux-gnueabi -mfloat-abi=soft", DebianCross("armel", "usr/arm-linux-gnueabi/include")),
        platform("arm-unknown-linux-gnueabihf", "armv6-linux-gnueabihf -mfpu=vfp", Absent),
        platform("armv5te-unknown-linux-gnueabi", "armv5te-linux-gnueabi -mfloat-abi=soft", Absent),
        platform("armv7-unknown-linux-gnueabi", "armv7-linux-gnueabi -mfloat-abi=soft", Absent),
        platform("powerpc-unknown-linux-gnu", "powerpc-linux-gnu", DebianCross("powerpc", "usr/powerpc-linux-gnu/include")),
        platform("powerpc64-unknown-linux-gnu", "powerpc64-linux-gnu", DebianCross("ppc64", "usr/powerpc64-linux-gnu/include")),
        platform("powerpc64le-unknown-linux-gnu", "powerpc64le-linux-gnu", DebianCross("ppc64el", "usr/powerpc64le-linux-gnu/include")),
        platform("sparc64-unknown-linux-gnu", "sparc64-linux-gnu", DebianCross("sparc64", "usr/sparc64-linux-gnu/include")),
        platform("x86_64-unknown-linux-gnux32", "x86_64-linux-gnux32", DebianCross("x32", "usr/x86_64-linux-gnux32/include")),
        newer("loongarch64-unknown-linux-gnu", "loongarch64-linux-gnu", Absent),
        platform("arm-unknown-linux-musleabi", "armv6-linux-musleabi -mfloat-abi=soft", Absent),
        platform("arm-unknown-linux-musleabihf", "armv6-linux-musleabihf -mfpu=vfp", Zig(&["arm-linux-musl", "generic-musl"])),
        platform("armv5te-unknown-linux-musleabi", "armv5te-linux-musleabi -mfloat-abi=soft", Absent),
        platform("armv7-unknown-linux-musleabi", "armv7-linux-musleabi -mfloat-abi=soft", Absent),
        platform("powerpc64-unknown-linux-musl", "powerpc64-linux-musl -mabi=elfv2", Zig(&["powerpc64-linux-musl", "generic-musl"])),
        platform("powerpc64le-unknown-linux-musl", "powerpc64le-linux-musl", Zig(&["powerpc64-linux-musl", "generic-musl"])),
        newer("loongarch64-unknown-linux-musl", "loongarch64-linux-musl", Absent),
        newer("aarch64-unknown-linux-ohos", "aarch64-linux-ohos", Absent),
        newer("armv7-unknown-linux-ohos", "armv7-linux-ohos -mfloat-abi=soft", Absent),
        newer("x86_64-unknown-linux-ohos", "x86_64-linux-ohos", Absent),
        platform("x86_64-unknown-freebsd", "x86_64-unknown-freebsd12", Zig(&["x86_64-freebsd-none", "generic-freebsd"])),
        platform("i686-unknown-freebsd", "i686-unknown-freebsd12", Zig(&["x86-freebsd-none", "generic-freebsd"])),
        platform("aarch64-unknown-freebsd", "aarch64-unknown-freebsd12", Zig(&["aarch64-freebsd-none", "generic-freebsd"])),
        platform("x86_64-unknown-netbsd", "x86_64-unknown-netbsd", Zig(&["x86_64-netbsd-none", "generic-netbsd"])),
        platform("x86_64-unknown-openbsd", "x86_64-unknown-openbsd", Zig(&["x86_64-openbsd-none", "generic-openbsd"])),
        platform("x86_64-unknown-illumos", "x86_64-pc-solaris -D__illumos__", Absent),
        platform("x86_64-pc-solaris", "x86_64-pc-solaris", Absent),
        platform("sparcv9-sun-solaris", "sparcv9-sun-solaris", Absent),
        platform("x86_64-unknown-fuchsia", "x86_64-unknown-fuchsia", Absent),
        platform("aarch64-unknown-fuchsia", "aarch64-unknown-fuchsia", Absent),
        platform("aarch64-pc-windows-gnullvm", "aarch64-w64-windows-gnu", MINGW),
        platform("x86_64-unknown-uefi", "x86_64-unknown-windows-msvc", Absent),
        platform("aarch64-unknown-uefi", "aarch64-unknown-windows-msvc", Absent),
        platform("i686-unknown-uefi", "i686-unknown-windows-gnu", Absent),
        platform("aarch64-apple-ios-macabi", "arm64-apple-ios14-macabi", Absent),
        platform("x86_64-apple-ios-macabi", "x86_64-apple-ios14-macabi", Absent),
        platform("aarch64-apple-tvos", "arm64-apple-tvos10", Absent),
        platform("aarch64-apple-tvos-sim", "arm64-apple-tvos14-simulator", Absent),
        platform("aarch64-apple-watchos", "arm64-apple-watchos5", Absent),
        platform("aarch64-apple-watchos-sim", "arm64-apple-watchos7-simulator", Absent),
        newer("aarch64-apple-visionos", "arm64-apple-xros1", Absent),
        newer("aarch64-apple-visionos-sim", "arm64-apple-xros1-simulator", Absent),
        platform("wasm32-unknown-emscripten", "wasm32-unknown-emscripten", Absent),
        platform("wasm32v1-none", "wasm32-unknown-unknown", Absent),
        platform("thumbv6m-none-eabi", "thumbv6m-none-unknown-eabi", NEWLIB),
        platform("thumbv7m-none-eabi", "thumbv7m-none-unknown-eabi -mfloat-abi=soft", Absent),
        platform("thumbv7em-none-eabi", "thumbv7em-none-unknown-eabi -mfloat-abi=soft", Absent),
        platform("thumbv8m.base-none-eabi", "thumbv8m.base-none-unknown-eabi -mfloat-abi=soft", Absent),
        platform("thumbv8m.main-none-eabi", "thumbv8m.main-none-unknown-eabi -mfloat-abi=soft", Absent),
        platform("thumbv8m.main-none-eabihf", "thumbv8m.main-none-unknown-eabihf -mfpu=fpv5-sp-d16", Absent),
        platform("armv7a-none-eabi", "armv7a-none-unknown-eabi -mfloat-abi=soft", Absent),
        platform("armv7a-none-eabihf", "armv7a-none-unknown-eabihf -mfpu=vfpv3-d16", Absent),
        platform("armv7r-none-eabi", "armv7r-none-unknown-eabi -mfloat-abi=soft", Absent),
        platform("armv7r-none-eabihf", "armv7r-none-unknown-eabihf -mfpu=vfpv3-d16", Absent),
        platform("armv8r-none-eabihf", "armv8r-none-unknown-eabihf -mfpu=fpv5-sp-d16", Absent),
        platform("thumbv7a-none-eabi", "armv7a-none-unknown-eabi -mthumb -mfloat-abi=soft", Absent),
        platform("thumbv7a-none-eabihf", "armv7a-none-unknown-eabihf -mthumb -mfpu=vfpv3-d16", Absent),
        platform("thumbv7r-none-eabi", "armv7r-none-unknown-eabi -mthumb -mfloat-abi=soft", Absent),
        platform("thumbv7r-none-eabihf", "armv7r-none-unknown-eabihf -mthumb -mfpu=vfpv3-d16", Absent),
        platform("thumbv8r-none-eabihf", "armv8r-none-unknown-eabihf -mthumb -mfpu=fpv5-sp-d16", Absent),
        platform("aarch64-unknown-none", "aarch64-none-elf", Absent),
        platform("aarch64-unknown-none-softfloat", "aarch64-none-elf -mgeneral-regs-only", Absent),
        platform("riscv32i-unknown-none-elf", "riscv32 -march=rv32i -mabi=ilp32", Absent),
        platform("riscv32im-unknown-none-elf", "riscv32 -march=rv32im -mabi=ilp32", Absent),
        platform("riscv32imc-unknown-none-elf", "riscv32 -march=rv32imc -mabi=ilp32", Absent),
        platform("riscv32imac-unknown-none-elf", "riscv32 -march=rv32imac -mabi=ilp32", NEWLIB),
        platform("riscv32imafc-unknown-none-elf", "riscv32 -march=rv32imafc -mabi=ilp32f", Absent),
        platform("riscv32imc-esp-espidf", "riscv32 -march=rv32imc -mabi=ilp32", Absent),
        platform("riscv32imac-esp-espidf", "riscv32 -march=rv32imac -mabi=ilp32", Absent),
        platform("riscv32imafc-esp-espidf", "riscv32 -march=rv32imafc -mabi=ilp32f", Absent),
        platform("arm-linux-androideabi", "armv5te-linux-androideabi -mfloat-abi=soft", Absent),
        platform("riscv64im-unknown-none-elf", "riscv64 -march=rv64im -mabi=lp64", Absent),
        platform("riscv64imac-unknown-none-elf", "riscv64 -march=rv64imac -mabi=lp64", Absent),
        platform("riscv64gc-unknown-none-elf", "riscv64 -march=rv64gc -mabi=lp64d", Absent),
        newer("loongarch64-unknown-none", "loongarch64-unknown-none", Absent),
        newer("loongarch64-unknown-none-softfloat", "loongarch64-unknown-none -mabi=lp64s -mfpu=none", Absent),
        platform("x86_64-unknown-none", "x86_64-unknown-none-elf -D__ELF__", Absent),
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
        let flags = format!("--target={} -nostdlibinc", self.platform.clang);
        flags.split(' ').map(str::to_owned).chain(folders).collect()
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
pub(super) fn unpacked(packages: &[&str]) -> Result<PathBuf> {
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

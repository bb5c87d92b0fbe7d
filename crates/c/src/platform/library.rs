//! Finding a target's C library as a C build does, and never taking the host's for it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use lockstep_core::{EntryKind, Loader, Slashed};

use super::target::{Library, Target};

pub(super) const NO_LIBRARY: Library = Library {
    name: "no C library",
    roots: &[],
    sdk: None,
    folder_list: None,
    folders: &[],
    frameworks: None,
    own_header: None,
    own_macro: None,
};
pub(super) const GLIBC: Library =
    Library { name: "glibc", own_header: Some("gnu-versions.h"), own_macro: Some("__GLIBC__"), ..NO_LIBRARY };
pub(super) const MUSL: Library = Library { name: "musl", own_header: Some("bits/alltypes.h"), ..NO_LIBRARY };
pub(super) const NEWLIB: Library = Library { name: "newlib", folders: &["usr/include/newlib"], ..NO_LIBRARY };
pub(super) const WASI_LIBC: Library =
    Library { name: "wasi-libc", roots: &[("WASI_SYSROOT", ""), ("WASI_SDK_PATH", "share/wasi-sysroot")], ..MUSL };
pub(super) const BIONIC: Library = Library {
    name: "Android's Bionic",
    roots: &[
        ("ANDROID_NDK_HOME", "toolchains/llvm/prebuilt/linux-x86_64/sysroot"),
        ("ANDROID_NDK_HOME", "toolchains/llvm/prebuilt/darwin-x86_64/sysroot"),
        ("ANDROID_NDK_HOME", "toolchains/llvm/prebuilt/windows-x86_64/sysroot"),
    ],
    own_macro: Some("__BIONIC__"),
    ..NO_LIBRARY
};
pub(super) const MINGW: Library = Library {
    name: "MinGW",
    folders: &["usr/share/mingw-w64/include"],
    own_macro: Some("__MINGW64_VERSION_MAJOR"),
    ..NO_LIBRARY
};
/// The folders are those of a sysroot that `xwin` has made.
pub(super) const UCRT: Library = Library {
    name: "Microsoft's C library",
    folder_list: Some("INCLUDE"),
    folders: &["crt/include", "sdk/include/ucrt", "sdk/include/um", "sdk/include/shared"],
    ..NO_LIBRARY
};
pub(super) const MACOS_SDK: Library = Library {
    name: "the macOS SDK",
    roots: &[("SDKROOT", "")],
    sdk: Some("MacOSX"),
    frameworks: Some("System/Library/Frameworks"),
    ..NO_LIBRARY
};
pub(super) const IOS_SDK: Library = Library { name: "the iOS SDK", sdk: Some("iPhoneOS"), ..MACOS_SDK };
pub(super) const SIMULATOR_SDK: Library =
    Library { name: "the iOS simulator's SDK", sdk: Some("iPhoneSimulator"), ..MACOS_SDK };

pub(super) const TVOS_SDK: Library = Library { name: "the tvOS SDK", sdk: Some("AppleTVOS"), ..MACOS_SDK };
pub(super) const TVOS_SIMULATOR_SDK: Library =
    Library { name: "the tvOS simulator's SDK", sdk: Some("AppleTVSimulator"), ..MACOS_SDK };
pub(super) const WATCHOS_SDK: Library = Library { name: "the watchOS SDK", sdk: Some("WatchOS"), ..MACOS_SDK };
pub(super) const WATCHOS_SIMULATOR_SDK: Library =
    Library { name: "the watchOS simulator's SDK", sdk: Some("WatchSimulator"), ..MACOS_SDK };
pub(super) const VISIONOS_SDK: Library = Library { name: "the visionOS SDK", sdk: Some("XROS"), ..MACOS_SDK };
pub(super) const VISIONOS_SIMULATOR_SDK: Library =
    Library { name: "the visionOS simulator's SDK", sdk: Some("XRSimulator"), ..MACOS_SDK };
pub(super) const FREEBSD: Library = Library { name: "FreeBSD's C library", ..NO_LIBRARY };
pub(super) const NETBSD: Library = Library { name: "NetBSD's C library", ..NO_LIBRARY };
pub(super) const OPENBSD: Library = Library { name: "OpenBSD's C library", ..NO_LIBRARY };
pub(super) const SUN: Library = Library { name: "the C library of Solaris or illumos", ..NO_LIBRARY };
pub(super) const FUCHSIA: Library = Library { name: "Fuchsia's C library", ..NO_LIBRARY };
pub(super) const EMSCRIPTEN: Library =
    Library { name: "Emscripten's C library", roots: &[("EMSDK", "upstream/emscripten/cache/sysroot")], ..MUSL };

/// Those that can be told from the others.
const RECOGNISABLE: [&Library; 13] = [
    &GLIBC,
    &MUSL,
    &BIONIC,
    &MINGW,
    &MACOS_SDK,
    &IOS_SDK,
    &SIMULATOR_SDK,
    &TVOS_SDK,
    &TVOS_SIMULATOR_SDK,
    &WATCHOS_SDK,
    &WATCHOS_SIMULATOR_SDK,
    &VISIONOS_SDK,
    &VISIONOS_SIMULATOR_SDK,
];

/// Where the system's headers are.
#[derive(Default)]
pub(crate) struct SystemFolders {
    pub(crate) headers: Vec<PathBuf>,
    pub(crate) frameworks: Vec<PathBuf>,
    /// The ways that led nowhere, for the error when a header is missing.
    pub(crate) tried: Vec<String>,
}

impl Target {
    /// The environment variables that [`Target::system_folders`] may read.
    pub(super) fn variables(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.library.roots.iter().map(|&(name, _)| name).collect();
        names.dedup();
        names.extend(self.library.folder_list);
        // `xcrun` reads it.
        names.extend(self.library.sdk.map(|_| "DEVELOPER_DIR"));
        names
    }

    /// For each other C library that a macro gives away: that macro, and the library's name.
    pub(crate) fn foreign_macros(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let others = RECOGNISABLE.into_iter().filter(|other| other.name != self.library.name);
        others.filter_map(|other| Some((other.own_macro?, other.name)))
    }

    pub(crate) fn system_folders(&self, sysroot: Option<&Path>, loader: &dyn Loader) -> SystemFolders {
        let mut found = SystemFolders::default();
        if sysroot.is_none()
            && let Some(name) = self.library.folder_list
        {
            match std::env::var(name) {
                Ok(list) => found.headers.extend(list.split(';').filter(|it| !it.is_empty()).map(PathBuf::from)),
                Err(_) => found.tried.push(format!("`{name}` is not set")),
            }
            return found;
        }
        let chosen = sysroot.map(Path::to_owned).or_else(|| self.installed_root(loader, &mut found.tried));
        let root = chosen.as_deref().unwrap_or(Path::new("/"));
        let (own, shared) = (self.own_folders(root), root.join("usr/include"));
        let has = |folder: &Path, header: &str| loader.kind(&folder.join(header)).is_some();
        let is_native = (self.cfg.arch, self.cfg.os) == (std::env::consts::ARCH, std::env::consts::OS)
            && self.pointer == size_of::<usize>() as u64
            && self.big_endian == cfg!(target_endian = "big");
        let is_multiarch =
            || self.multiarch_proof.is_some_and(|proof| own.iter().chain([&shared]).any(|folder| has(folder, proof)));
        let holds = |other: &&Library| {
            other.own_header != self.library.own_header && other.own_header.is_some_and(|header| has(&shared, header))
        };
        if !(chosen.is_some() || is_native || is_multiarch()) {
            found.tried.push(format!("{} is this machine's", shared.slashed()));
            found.headers = own;
        } else if let Some(other) = RECOGNISABLE.into_iter().find(holds) {
            found.tried.push(format!("{} holds {}", shared.slashed(), other.name));
            found.headers = own;
        } else {
            let local = if is_native && sysroot.is_none() { Path::new("/") } else { root }.join("usr/local/include");
            found.headers = [local].into_iter().chain(own).chain([shared]).collect();
            found.headers.extend(chosen.as_ref().map(|root| root.join("include")));
            found.frameworks.extend(self.library.frameworks.map(|folder| root.join(folder)));
        }
        found
    }

    /// The folders below `root` whose names say that they are this target's.
    fn own_folders(&self, root: &Path) -> Vec<PathBuf> {
        let named = self.folder_names.iter().flat_map(|name| {
            let outside_usr = (root != "/").then(|| format!("include/{name}"));
            [format!("usr/{name}/include"), format!("usr/include/{name}")].into_iter().chain(outside_usr)
        });
        named.chain(self.library.folders.iter().map(|&folder| folder.to_owned())).map(|it| root.join(it)).collect()
    }

    /// The sysroot that the environment names, or that Xcode has.
    fn installed_root(&self, loader: &dyn Loader, tried: &mut Vec<String>) -> Option<PathBuf> {
        for &(name, rest) in self.library.roots {
            let fault = match std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from) {
                None => "is not set",
                Some(root) if self.is_another_sdk(&root) => "names the SDK of another platform",
                Some(root) if loader.kind(&root.join(rest)) == Some(EntryKind::Folder) => return Some(root.join(rest)),
                Some(_) => "leads to no sysroot",
            };
            tried.push(format!("`{name}` {fault}"));
        }
        tried.dedup();
        let sdk = self.library.sdk?.to_lowercase();
        let answer = Command::new("xcrun").args(["--sdk", &sdk, "--show-sdk-path"]).stdin(Stdio::null()).output();
        match answer {
            Ok(output) if output.status.success() => {
                return Some(String::from_utf8_lossy(&output.stdout).trim().into());
            }
            Ok(_) => tried.push(format!("`xcrun --sdk {sdk}` knows no such SDK")),
            Err(_) => tried.push("`xcrun` cannot be started".to_owned()),
        }
        None
    }

    /// Xcode sets `SDKROOT` for the app's platform, also while it builds tools for the Mac.
    fn is_another_sdk(&self, root: &Path) -> bool {
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let mut sdks = RECOGNISABLE.into_iter().filter_map(|library| library.sdk);
        self.library.sdk.is_some_and(|own| sdks.any(|sdk| sdk != own && name.starts_with(sdk)))
    }
}

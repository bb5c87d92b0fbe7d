//! The libraries whose headers are checked and timed.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::Subject;
use crate::tools;

const FOLDERS: [&str; 2] = ["/usr/include", "/usr/include/x86_64-linux-gnu"];

pub(crate) struct Library {
    pub(crate) name: &'static str,
    header: &'static str,
    /// The folder of the headers that it gathers.
    also: Option<&'static str>,
    debian_package: &'static str,
}

const fn library(name: &'static str, header: &'static str, debian_package: &'static str) -> Library {
    Library { name, header, also: None, debian_package }
}

pub(crate) const ALL: [Library; 9] = [
    library("zlib", "zlib.h", "zlib1g-dev"),
    library("sqlite", "sqlite3.h", "libsqlite3-dev"),
    library("lua", "lua5.4/lua.h", "liblua5.4-dev"),
    library("zstd", "zstd.h", "libzstd-dev"),
    library("png", "png.h", "libpng-dev"),
    Library { also: Some("curl"), ..library("curl", "curl/curl.h", "libcurl4-openssl-dev") },
    library("uv", "uv.h", "libuv1-dev"),
    library("vulkan", "vulkan/vulkan_core.h", "libvulkan-dev"),
    Library { also: Some("git2"), ..library("git2", "git2.h", "libgit2-dev") },
];

impl Library {
    pub(crate) fn subject(&self) -> Result<Subject> {
        let folder = FOLDERS.map(Path::new).into_iter().find(|folder| folder.join(self.header).is_file());
        let folder = folder
            .with_context(|| format!("`{}` is missing: install Debian's {}", self.header, self.debian_package))?;
        Ok(Subject { also: self.also.map(|also| folder.join(also)), ..Subject::new(&folder.join(self.header)) })
    }

    /// A copy of its headers, away from this machine's C library.
    pub(crate) fn apart(&self) -> Result<Subject> {
        let folder = tools::cached(&format!("headers-of-{}", self.debian_package), |folder| {
            let files = tools::run(Command::new("dpkg").args(["--listfiles", self.debian_package]))?;
            for file in files.lines().map(Path::new).filter(|file| file.is_file()) {
                let Some(name) = FOLDERS.iter().rev().find_map(|include| file.strip_prefix(include).ok()) else {
                    continue;
                };
                fs::create_dir_all(folder.join(name).with_file_name(""))?;
                fs::copy(file, folder.join(name))?;
            }
            Ok(())
        })?;
        let subject =
            Subject { also: self.also.map(|also| folder.join(also)), ..Subject::new(&folder.join(self.header)) };
        Ok(Subject { include: Some(folder), ..subject })
    }
}

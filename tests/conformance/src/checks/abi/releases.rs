//! Real releases of C libraries, from the crates that bundle their headers.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use super::findings;
use crate::tools;

/// A crate, its version, and a header in it. Without a crate, the header is Debian's.
type Release = (&'static str, &'static str, &'static str);

pub(crate) struct Upgrade {
    pub(crate) name: &'static str,
    old: Release,
    new: Release,
    /// `{}` stands for the header's folder.
    flags: &'static [&'static str],
    /// How many breaks there are, and how many of them are removed functions.
    counts: [usize; 2],
    /// The starts of some of their messages.
    breaks: &'static [&'static str],
    pub(super) is_large: bool,
}

const fn git2(version: &'static str) -> Release {
    ("libgit2-sys", version, "libgit2/include/git2.h")
}

const ZSTD: Upgrade = Upgrade {
    name: "zstd",
    old: ("zstd-sys", "1.6.3", "zstd/lib/zstd.h"),
    new: ("zstd-sys", "2.2.1", "zstd/lib/zstd.h"),
    flags: &[],
    counts: [1, 0],
    breaks: &["the macro `ZSTD_COMPRESSBOUND` has another definition"],
    is_large: false,
};

pub(crate) const ALL: [Upgrade; 7] = [
    Upgrade {
        name: "git2-1.8",
        old: git2("0.16.2"),
        new: git2("0.17.0"),
        flags: &[],
        counts: [14, 4],
        breaks: &[
            "`struct git_config_entry` grew from 40 to 48 bytes",
            "`GIT_CONFIG_LEVEL_APP` changed from `6` to `7`",
        ],
        is_large: false,
    },
    Upgrade {
        name: "git2-1.9",
        old: git2("0.17.0"),
        new: git2("0.18.0"),
        flags: &[],
        counts: [12, 1],
        breaks: &["`GIT_CHECKOUT_SAFE` changed from `1` to `0`", "`struct git_remote_callbacks` grew from 120 to 128"],
        is_large: false,
    },
    Upgrade {
        name: "lua",
        old: ("lua-src", "547.0.0", "lua-5.3.6/lua.h"),
        new: ("lua-src", "547.0.0", "lua-5.4.7/lua.h"),
        flags: &[],
        counts: [40, 0],
        breaks: &["`lua_newuserdata` is now a macro", "`lua_resume` changed", "`LUA_ERRERR` changed from `6` to `5`"],
        is_large: false,
    },
    Upgrade {
        name: "llama",
        old: ("llama-cpp-sys-2", "0.1.100", "llama.cpp/include/llama.h"),
        new: ("llama-cpp-sys-2", "0.1.161", "llama.cpp/include/llama.h"),
        flags: &["-I", "{}/../ggml/include"],
        counts: [84, 32],
        breaks: &["`struct llama_context_params` grew from 120 to 160 bytes"],
        is_large: true,
    },
    ZSTD,
    Upgrade {
        name: "zstd-static",
        flags: &["-D", "ZSTD_STATIC_LINKING_ONLY"],
        counts: [7, 2],
        breaks: &["`ZSTD_c_targetCBlockSize` changed from `1003` to `130`"],
        ..ZSTD
    },
    Upgrade {
        name: "sqlite",
        old: ("", "", "/usr/include/sqlite3.h"),
        new: ("libsqlite3-sys", "0.41.0", "sqlite3/sqlite3.h"),
        flags: &["--grows", "sqlite3_module|Fts5ExtensionApi|fts5_api"],
        counts: [0, 0],
        breaks: &[],
        is_large: false,
    },
];

fn header((package, version, path): Release) -> Result<PathBuf> {
    if package.is_empty() {
        return Ok(path.into());
    }
    Ok(tools::published_crate(package, version)?.join(path))
}

impl Upgrade {
    /// The old header and the new one.
    pub(crate) fn headers(&self) -> Result<[PathBuf; 2]> {
        Ok([header(self.old)?, header(self.new)?])
    }

    /// Adds the arguments that read `header`.
    pub(crate) fn reading(&self, header: &std::path::Path, mut lockstep: Command) -> Command {
        let folder = header.with_file_name("").display().to_string();
        lockstep.arg("check-header").arg(header).args(self.flags.iter().map(|flag| flag.replace("{}/", &folder)));
        lockstep
    }

    pub(super) fn check(&self) -> Result<String> {
        let ([old, new], scratch) = (self.headers()?, tempfile::tempdir()?);
        let lock = scratch.path().join("old.yaml");
        tools::run(self.reading(&old, tools::lockstep()).arg("--lock").arg(&lock).arg("--update"))?;
        let against = |old| findings(self.reading(&new, tools::lockstep()).arg("--against").arg(old));
        let found = against(&old)?;
        ensure!(found == against(&lock)?, "the old header and its lock give different findings");

        let breaks: Vec<_> = found.iter().filter(|finding| finding.is_break()).collect();
        let removed = breaks.iter().filter(|finding| finding.rule == "c-function-removed").count();
        ensure!([breaks.len(), removed] == self.counts, "expected {:?}, and found {breaks:#?}", self.counts);
        for start in self.breaks {
            ensure!(breaks.iter().any(|finding| finding.message.starts_with(start)), "no break says {start}");
        }
        Ok(format!("{} breaks and {} other changes", breaks.len(), found.len() - breaks.len()))
    }
}

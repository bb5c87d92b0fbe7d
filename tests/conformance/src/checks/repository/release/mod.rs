//! Holds today's code to each release: the programs that its docs show, its flags and keys, and the projects that it wrote.

mod interface;
mod programs;
mod projects;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::Suite;
use crate::tools::{self, repository};

const RELEASES: &[Release] = &[
    Release { version: "0.1.0", commit: "5d51a7beabbe55ac7e2d43ad2730c013bdd4fca3" },
    Release { version: "0.2.0", commit: "73a6639778dd50caf086eca82c5f4a9a81f66a02" },
];

struct Release {
    version: &'static str,
    commit: &'static str,
}

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("release/flags", interface::flags);
    for release in RELEASES {
        let name = |check| format!("release/{}/{check}", release.version);
        suite.check(&name("programs"), || programs::compile(release));
        suite.check(&name("manifest-keys"), || interface::manifest_keys(release));
        suite.check(&name("json-keys"), || interface::json_keys(release));
        suite.check(&name("projects"), || projects::upgrade(release));
    }
}

impl Release {
    /// Its files, from this repository's history.
    fn checkout(&self) -> Result<TempDir> {
        let folder = tempfile::tempdir()?;
        let archive = folder.path().join("release.tar");
        let mut git = tools::program("git", "git")?;
        tools::run(git.current_dir(repository()).args(["archive", self.commit, "--output"]).arg(&archive))
            .context("this clone lacks the release's commit: run `git fetch --unshallow`")?;
        tools::run(tools::program("tar", "tar")?.current_dir(&folder).arg("-xf").arg(archive))?;
        Ok(folder)
    }
}

fn script(name: impl AsRef<Path>) -> PathBuf {
    repository().join("tests/conformance/scripts/release").join(name)
}

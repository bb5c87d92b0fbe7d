//! Each release of a library against the one before, by their folders of headers and with no option.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::findings;
use crate::tools;

pub(super) struct History {
    pub(super) name: &'static str,
    folder: &'static str,
    /// Later releases have not been judged.
    last: &'static str,
    /// The releases that fail, each with a name in one of its breaks. The verdicts are model-labelled.
    failing: &'static [(&'static str, &'static str)],
}

pub(super) const LIBUV: History = History {
    name: "libuv",
    folder: "include",
    last: "v1.52.1",
    failing: &[
        // These two change the type of a field that nothing marks as private, and that no caller is likely to use.
        ("v1.20.0", "active_reqs"),
        ("v1.46.0", "handle_queue"),
        ("v1.21.0", "UV_FS_REALPATH"),
        ("v1.22.0", "UV_FS_REALPATH"),
        ("v1.32.0", "UV_FS_O_DIRECT"),
        ("v1.44.0", "uv_passwd_s"),
        ("v1.52.1", "uv_cpu_info_s"),
    ],
};

pub(super) const NGHTTP2: History = History { name: "nghttp2", folder: "lib/includes", last: "v1.70.0", failing: &[] };

impl History {
    pub(super) fn check(&self, clone: &Path) -> Result<String> {
        let git = || {
            let mut git = Command::new("git");
            git.arg("-C").arg(clone);
            git
        };
        let tags = tools::run(git().args(["tag", "--list", "v1.*", "--sort=version:refname"]))?;
        let mut tags: Vec<&str> = tags.lines().filter(|tag| !tag.contains('-')).collect();
        let count = tags.iter().position(|tag| *tag == self.last).map_or(0, |last| last + 1);
        ensure!(count > 1, "the clone lacks the tag {}", self.last);
        tags.truncate(count);

        let scratch = tempfile::tempdir()?;
        for tag in &tags {
            let archive = scratch.path().join("release.tar");
            tools::run(
                git().args(["archive", &format!("--prefix={tag}/"), "-o"]).arg(&archive).args([tag, self.folder]),
            )?;
            tools::run(Command::new("tar").arg("-xf").arg(&archive).current_dir(&scratch))?;
        }
        for pair in tags.windows(2) {
            let [old, new] = [pair[0], pair[1]].map(|tag| format!("{tag}/{}", self.folder));
            let mut breaks =
                findings(tools::lockstep().args(["check-header", &new, "--against", &old]).current_dir(&scratch))?;
            breaks.retain(|finding| finding.is_break());
            let is_right = match self.failing.iter().find(|(tag, _)| *tag == pair[1]) {
                Some((_, name)) => breaks.iter().any(|finding| finding.message.contains(name)),
                None => breaks.is_empty(),
            };
            ensure!(is_right, "{} has these breaks: {breaks:#?}", pair[1]);
        }
        Ok(format!("{} of {} releases fail, as expected", self.failing.len(), tags.len() - 1))
    }
}

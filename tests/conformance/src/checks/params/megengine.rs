//! MegEngine's description files at each of its tags, and the script that once read them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Project, list, script, text};
use crate::tools;

pub(crate) const FILES: [&str; 2] = ["dnn/scripts/opr_param_defs.py", "tools/param_defs/mgb_opr_param_defs.py"];
const SCRIPT: &str = "6b380e896:imperative/python/tools/gen_op_defs.py";
/// The last tag whose files the script can read.
const LAST_FOR_SCRIPT: &str = "v1.2.0";
pub(crate) const NEWEST: &str = "v1.13.4";

/// The tags that broke stored params since the tag before, with the rules that they broke and a name in the findings.
const BREAKS: [(&str, &str, &str); 7] = [
    ("v0.3.2", "param-member-renumbered", "Format"),
    ("v0.5.0", "param-field-appended param-member-renumbered", "Winograd"),
    ("v1.2.0", "param-member-renumbered param-removed", "Winograd"),
    ("v1.4.0", "param-field-inserted", "Images2Neibs"),
    ("v1.5.0", "param-member-renumbered", "Format"),
    ("v1.6.0", "param-member-renumbered", "Format"),
    ("v1.12.4", "param-field-inserted param-field-removed", "MultiHeadAttn"),
];

/// A clone of MegEngine. It needs no work tree.
pub(crate) struct Checkout<'a> {
    pub(super) folder: &'a Path,
    pub(super) script: Option<&'a Path>,
}

impl Checkout<'_> {
    fn git(&self, arguments: &[&str]) -> Result<String> {
        tools::run(tools::program("git", "git")?.arg("-C").arg(self.folder).args(arguments))
    }

    /// Puts `gen_op_defs.py` in a folder.
    pub(super) fn write_script(&self, folder: &Path) -> Result<PathBuf> {
        let text = self.script.map_or_else(|| self.git(&["show", SCRIPT]), |path| Ok(fs::read_to_string(path)?))?;
        let path = folder.join("gen_op_defs.py");
        fs::write(&path, text)?;
        Ok(path)
    }

    /// The text of each description file at a tag.
    pub(crate) fn descriptions(&self, tag: &str) -> Result<Vec<String>> {
        FILES.iter().map(|file| self.file(tag, file)).collect()
    }

    pub(crate) fn file(&self, tag: &str, path: &str) -> Result<String> {
        self.git(&["show", &format!("{tag}:{path}")])
    }

    /// The tags in order, up to and including `last`.
    pub(crate) fn tags_until(&self, last: &str) -> Result<Vec<String>> {
        let listed = self.git(&["-c", "versionsort.suffix=-rc", "tag", "--list", "v*", "--sort=version:refname"])?;
        ensure!(listed.lines().any(|tag| tag == last), "the clone lacks the tag {last}: run `git fetch --tags`");
        Ok(listed.lines().take_while(|&tag| tag != last).chain([last]).map(str::to_owned).collect())
    }

    fn project(&self, tag: &str) -> Result<Project> {
        let mut project = Project::new(Vec::new())?;
        for (name, description) in ["dnn.py", "mgb.py"].into_iter().zip(self.descriptions(tag)?) {
            fs::write(project.path(name), description)?;
            project.inputs.push(project.path(name));
        }
        Ok(project)
    }

    pub(super) fn newest(&self) -> Result<Project> {
        self.project(NEWEST)
    }

    pub(super) fn compare_with_script(&self) -> Result<String> {
        let digests: Value = serde_json::from_str(&fs::read_to_string(script("opdef-digests.json"))?)?;
        let (python, tags) = (tools::python("3.11")?, self.tags_until(LAST_FOR_SCRIPT)?);
        let mut matched_digests = 0;
        for tag in &tags {
            let project = self.project(tag)?;
            self.write_script(project.folder.path())?;
            fs::write(project.path("both.py"), self.descriptions(tag)?.concat())?;
            for target in ["c++", "py"] {
                project.run(&python, &["gen_op_defs.py", "-t", target, "both.py", "theirs"])?;
                let theirs = fs::read_to_string(project.path("theirs"))?.replacen("gen_op_defs.py", "lockstep", 1);
                let ours = tools::run(project.lockstep("params").args(["-t", target]))?;
                ensure!(ours == theirs, "-t {target} differs from the script at {tag}");
                if let Some(digest) = digests[tag][target].as_str() {
                    let body = ours.split_once('\n').unwrap_or_default().1;
                    ensure!(lockstep_core::sha256_hex(body) == digest, "-t {target} has another digest at {tag}");
                    matched_digests += 1;
                }
            }
        }
        ensure!(matched_digests == 6, "only {matched_digests} of the 6 recorded digests were compared");
        Ok(format!("both targets equal the script's at {} tags, and the 6 recorded digests", tags.len()))
    }

    /// Checks each tag against the lock of the one before.
    pub(super) fn check_history(&self) -> Result<String> {
        let (tags, folder) = (self.tags_until(NEWEST)?, tempfile::tempdir()?);
        for (tag, previous) in tags.iter().zip([None].into_iter().chain(tags.iter().map(Some))) {
            let project = self.project(tag)?;
            tools::run(project.lockstep("check-params").arg("--update").arg("--lock").arg(folder.path().join(tag)))?;
            let Some(previous) = previous else { continue };
            let mut check = project.lockstep("check-params");
            let output = check.args(["--format", "json", "--lock"]).arg(folder.path().join(previous)).output()?;
            let report: Value = serde_json::from_slice(&output.stdout)?;
            let findings = list(&report["findings"]);
            let rules = BTreeSet::from_iter(findings.iter().map(|finding| text(&finding["rule"])));
            let expected = BREAKS.iter().find(|(broken, ..)| broken == tag);
            let is_right = match expected {
                None => output.status.success() && rules.is_empty(),
                Some((_, expected_rules, name)) => {
                    output.status.code() == Some(1)
                        && rules == expected_rules.split(' ').collect()
                        && findings.iter().any(|finding| text(&finding["message"]).contains(name))
                }
            };
            ensure!(is_right, "{previous} -> {tag} gives {rules:?} and {}, not {expected:?}", output.status);
        }
        Ok(format!("{} tags evaluate; the lock flags the {} known breaks and nothing else", tags.len(), BREAKS.len()))
    }
}

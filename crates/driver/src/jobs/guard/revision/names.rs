//! What the name after `git:` stands for: a revision, a merge base, or the newest release.

use std::io;

use super::repository::Repository;

/// How the part after the numbers starts, in the tag of a version that is not a release yet.
const PRERELEASE_WORDS: &[&str] = &["alpha", "beta", "dev", "pre", "rc"];

/// One version in a repository.
pub(super) struct Version {
    /// What messages call it.
    pub(super) name: String,
    pub(super) tree: String,
}

pub(super) fn resolve(repository: &Repository, name: &str) -> io::Result<Version> {
    let git = Git(repository);
    // These start the forms that search messages or the reflog, whose text may hold anything.
    let is_plain = !name.contains(['{', ':']);
    let (name, revision) = match name.split_once("...") {
        Some((ours, theirs)) if is_plain => (name.to_owned(), git.merge_base(ours, theirs)?),
        _ if is_plain && name.contains("..") => {
            return Err(io::Error::other(format!(
                "it is a range: for the merge base, write `git:{}`",
                name.replace("..", "...")
            )));
        }
        _ if is_plain && name.contains(['*', '?', '[']) => {
            let tag = git.newest_release(name)?;
            (tag.clone(), format!("refs/tags/{tag}"))
        }
        _ => (name.to_owned(), name.to_owned()),
    };
    let tree = repository.tree_of(&revision).ok_or_else(|| git.not_found("there is no such revision"))?;
    Ok(Version { name, tree })
}

struct Git<'a>(&'a Repository);

impl Git<'_> {
    fn lines(&self, arguments: &[&str]) -> io::Result<Vec<String>> {
        Ok(String::from_utf8_lossy(&self.0.ask(arguments)?).lines().map(String::from).collect())
    }

    fn is_shallow(&self) -> io::Result<bool> {
        Ok(self.lines(&["rev-parse", "--is-shallow-repository"])? == ["true"])
    }

    /// If git cannot read the repository at all, its own complaint says more.
    fn not_found(&self, what: &str) -> io::Error {
        match self.is_shallow() {
            Ok(true) => io::Error::other(format!("{what} in this shallow clone")),
            Ok(false) => io::Error::other(what),
            Err(complaint) => complaint,
        }
    }

    fn merge_base(&self, ours: &str, theirs: &str) -> io::Result<String> {
        let sides = [ours, theirs].map(|side| if side.is_empty() { "HEAD" } else { side });
        if let Some(base) = self.lines(&["merge-base", "--", sides[0], sides[1]]).unwrap_or_default().pop() {
            return Ok(base);
        }
        Err(match sides.into_iter().find(|side| self.0.tree_of(side).is_none()) {
            Some(side) => self.not_found(&format!("there is no revision `{side}`")),
            None => self.not_found(&format!("`{}` and `{}` have no commit in common", sides[0], sides[1])),
        })
    }

    /// The last tag that matches in the history of what is being checked.
    fn newest_release(&self, pattern: &str) -> io::Result<String> {
        let format = "--format=%(refname:strip=2) %(objectname) %(*objectname)";
        let listed = self.lines(&[
            "tag",
            "--list",
            "--no-column",
            "--merged=HEAD",
            "--sort=-version:refname",
            format,
            "--",
            pattern,
        ])?;
        // Each tag with its commit, which comes last if the tag is annotated.
        let mut tags: Vec<_> = listed
            .iter()
            .filter_map(|line| Some((line.split(' ').next()?, line.split_whitespace().next_back()?)))
            .collect();

        // A commit is not compared with itself. Changes that are not committed yet will come after it.
        let head = self.0.id_of("HEAD")?;
        if tags.iter().any(|(_, commit)| *commit == head)
            && self.lines(&["status", "--porcelain", "--untracked-files=no"])?.is_empty()
        {
            let has_earlier = tags.iter().any(|(_, commit)| *commit != head);
            if has_earlier || self.is_shallow()? {
                tags.retain(|(_, commit)| *commit != head);
            }
        }
        if tags.iter().any(|(tag, _)| !is_prerelease(tag)) {
            tags.retain(|(tag, _)| !is_prerelease(tag));
        }
        // History decides, and the numbers only between tags of which neither comes after the other.
        if tags.len() > 1 {
            let commits = tags.iter().map(|(_, commit)| *commit);
            let last = self.lines(&Vec::from_iter(["merge-base", "--independent"].into_iter().chain(commits)))?;
            tags.retain(|(_, commit)| last.iter().any(|it| it == commit));
        }
        tags.first()
            .map(|(tag, _)| (*tag).to_owned())
            .ok_or_else(|| self.not_found("no tag before this commit matches"))
    }
}

/// Whether a tag is like `v2.0.0-rc.1` or `2.0b1`. OpenSSL's `1.1.1b` is a release.
fn is_prerelease(tag: &str) -> bool {
    let tag = tag.to_ascii_lowercase();
    tag.match_indices(|c: char| c.is_ascii_digit()).any(|(digit, _)| {
        let rest = tag[digit + 1..].trim_start_matches(['-', '.', '_']);
        let is_short_form =
            rest.strip_prefix(['a', 'b']).is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
        is_short_form || PRERELEASE_WORDS.iter().any(|word| rest.starts_with(word))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_prerelease_is_told_by_what_follows_its_numbers() {
        for tag in ["v2.0.0-rc.1", "2.0b1", "v1.0.0a2", "curl-8_0_0-BETA", "v3.dev0", "v1-preview"] {
            assert!(super::is_prerelease(tag), "{tag}");
        }
        for tag in ["v1.10.0", "OpenSSL_1_1_1b", "prelude-1.0", "v1.2.post1", "h2-release-3"] {
            assert!(!super::is_prerelease(tag), "{tag}");
        }
    }
}

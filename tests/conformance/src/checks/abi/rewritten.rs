//! Real libraries beside themselves, their locks, and copies that are respelled and reordered.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use super::findings;
use crate::checks::headers::libraries::Library;
use crate::tools;

/// Spellings of one type on x86-64 Linux. None may match what an earlier one wrote.
const RESPELLINGS: [(&str, &str); 4] = [
    (r"([(,] ?)int (\w+[,)])", "${1}const signed $2"),
    (r"\bunsigned int\b", "int unsigned"),
    (r"\bconst (char|void) ?\*", "$1 const *"),
    (r"([(,] ?)size_t ", "${1}unsigned long "),
];
/// A plain constant or a prototype on one line, which no neighbour of its kind depends on.
const MOVABLE: &str = r"^(#\s*define \w+\s+\w+|\w[\w *]*\([\w *,]*\);)\n";

pub(super) fn is_silent(library: &Library) -> Result<String> {
    let (subject, scratch) = (library.apart()?, tempfile::tempdir()?);
    let folder = subject.include.as_deref().context("the library has no folder")?;
    let (lock, copy) = (scratch.path().join("lock.yaml"), scratch.path().join("copy"));
    let check = |root: &Path| -> Result<_> {
        let mut command = tools::lockstep();
        command.arg("check-header").arg(root.join(subject.path.strip_prefix(folder)?)).arg("-I").arg(root);
        if let Some(also) = &subject.also {
            command.arg("--also").arg(root.join(also.strip_prefix(folder)?));
        }
        command.arg("--lock").arg(&lock);
        Ok(command)
    };
    tools::run(check(folder)?.arg("--update"))?;
    let changed = rewrite(folder, &copy)?;
    ensure!(changed > 0, "nothing was rewritten");
    for root in [folder, &copy] {
        // Without `--update`, a lock that is out of date fails the run.
        let found = findings(check(root)?.arg("--against").arg(&subject.path))?;
        ensure!(found.is_empty(), "{found:#?}");
        tools::run(&mut check(root)?)?;
    }
    let lines = fs::read_to_string(&lock)?.lines().count();
    Ok(format!("silent against itself and its lock of {lines} lines, also with {changed} lines respelled or moved"))
}

/// Writes the headers below `from` again below `to`, and gives how many lines differ.
fn rewrite(from: &Path, to: &Path) -> Result<usize> {
    fs::create_dir_all(to)?;
    let mut changed = 0;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            changed += rewrite(&entry.path(), &to.join(entry.file_name()))?;
        } else if entry.path().extension().is_some_and(|extension| extension == "h") {
            let before = String::from_utf8_lossy(&fs::read(entry.path())?).into_owned();
            let after = rewritten(&before)?;
            changed += before.lines().zip(after.lines()).filter(|(before, after)| before != after).count();
            fs::write(to.join(entry.file_name()), after)?;
        }
    }
    Ok(changed)
}

fn rewritten(text: &str) -> Result<String> {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    // A macro may paste or quote a word.
    let is_code = |at: usize| !lines[at].trim_start().starts_with('#') && (at == 0 || !lines[at - 1].ends_with("\\\n"));
    let code: Vec<usize> = (0..lines.len()).filter(|&at| is_code(at)).collect();
    for (pattern, replacement) in RESPELLINGS {
        let pattern = Regex::new(pattern)?;
        let may_match = |line: &str| ["int", "const", "size_t"].iter().any(|word| line.contains(word));
        for &at in &code {
            if may_match(&lines[at]) {
                lines[at] = pattern.replace_all(&lines[at], replacement).into_owned();
            }
        }
    }
    let movable = Regex::new(MOVABLE)?;
    let may_swap = |a: &String, b: &String| {
        a.starts_with('#') == b.starts_with('#')
            && [a, b].iter().all(|it| !it.starts_with("typedef") && movable.is_match(it))
    };
    lines.chunk_by_mut(may_swap).for_each(<[String]>::reverse);
    Ok(lines.concat())
}

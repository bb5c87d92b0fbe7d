//! Runs the commands in the manual's `console` blocks, and follows its links.
//!
//! Each page gets a copy of the repository. A line that starts with `$ ` is a command, which must
//! exit 0 unless it ends in `# exit N`. Each other line, `...` aside, must be in its output.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::Suite;
use crate::tools::{self, repository};

pub(super) fn run(suite: &Suite<'_>) {
    suite.check("docs/commands", || {
        let counts = pages()?.into_iter().map(|page| run_page(&page).with_context(|| page.display().to_string()));
        let count: usize = counts.sum::<Result<_>>()?;
        ensure!(count > 0, "the manual has no commands");
        Ok(format!("{count} commands give the output shown"))
    });
    suite.check("docs/links", links);
}

fn pages() -> Result<Vec<PathBuf>> {
    Ok([tools::files(&repository(), "md")?, tools::files(&repository().join("docs"), "md")?].concat())
}

struct Example<'a> {
    command: String,
    output: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example<'_>> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| line.trim() != "```") {
            match (line.trim_start().strip_prefix("$ "), examples.last_mut()) {
                (_, Some(last)) if last.command.ends_with('\\') => last.command += &format!("\n{line}"),
                (Some(command), _) => examples.push(Example { command: command.to_owned(), output: Vec::new() }),
                (None, Some(last)) => last.output.push(line),
                (None, None) => {}
            }
        }
    }
    examples
}

fn run_page(page: &Path) -> Result<usize> {
    let text = fs::read_to_string(page)?;
    let examples = examples(&text);
    if examples.is_empty() {
        return Ok(0);
    }
    let scratch = tempfile::tempdir()?;
    let checkout = scratch.path().join("checkout");
    tools::copy(&repository(), &checkout)?;
    // Both spellings run this binary, so that nothing is built again.
    let prelude =
        r#"lockstep() { "$LOCKSTEP" "$@"; }; cargo() { [ "$1" = xtask ] && shift && lockstep "$@"; }; exec 2>&1"#;
    for Example { command, output } in &examples {
        let mut shell = Command::new("bash");
        shell.arg("-c").arg(format!("{prelude}\n{command}")).env("LOCKSTEP", tools::lockstep().get_program());
        let result = shell.current_dir(&checkout).stdin(Stdio::null()).output()?;
        let printed = as_installed(&String::from_utf8_lossy(&result.stdout));
        let status = command.rsplit_once("# exit ").map_or(Ok(0), |(_, status)| status.trim().parse())?;
        ensure!(result.status.code() == Some(status), "`{command}` ended with {}:\n{printed}", result.status);
        for part in output.iter().flat_map(|line| line.split("...")) {
            ensure!(printed.contains(&as_installed(part.trim())), "`{command}` did not print `{part}`:\n{printed}");
        }
    }
    Ok(examples.len())
}

fn as_installed(text: &str) -> String {
    text.replace("cargo xtask", "lockstep")
}

fn links() -> Result<String> {
    let mut count = 0;
    for page in pages()? {
        let text = fs::read_to_string(&page)?;
        let prose: String = text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.is_empty() && !target.contains("://")) {
            ensure!(page.with_file_name(target).exists(), "{} links to {target}, which is not there", page.display());
            count += 1;
        }
    }
    Ok(format!("{count} links lead to files"))
}

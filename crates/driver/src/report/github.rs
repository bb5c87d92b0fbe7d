//! For GitHub Actions: workflow commands that become annotations on a pull request.

use std::path::{Path, PathBuf};

use lockstep_core::Severity;

use super::{Report, first_difference, staleness};
use crate::paths::{Resolver, portable, repository_of};

pub(crate) fn render(report: &Report) -> String {
    let (mut text, mut resolver) = (String::new(), Resolver::default());
    let top = checkout(&resolver.resolve(&report.root));
    let mut from_top = |path: &Path| {
        let resolved = resolver.resolve(path);
        portable(top.as_ref().and_then(|top| resolved.strip_prefix(top).ok()).unwrap_or(path))
    };
    for diagnostic in report.diagnostics() {
        let mut properties = Vec::from_iter(diagnostic.file().map(|file| ("file", from_top(&report.root.join(file)))));
        if let Some(start) = diagnostic.location().map(|location| location.start()) {
            properties.extend([("line", start.line.to_string()), ("col", start.column.to_string())]);
        }
        properties.push(("title", diagnostic.code().to_owned()));
        let mut message = diagnostic.message().to_owned();
        message.extend(diagnostic.notes().iter().map(|note| format!("\nnote: {note}")));
        message.extend(diagnostic.helps().iter().map(|help| format!("\nhelp: {help}")));
        text += &command(diagnostic.severity(), &properties, &message);
    }
    for change in report.stale() {
        let (rule, message) = staleness(change);
        let line = first_difference(change).to_string();
        let properties = [("file", from_top(&change.shown)), ("line", line), ("title", rule.to_owned())];
        text += &command(Severity::Error, &properties, &format!("{message}\nhelp: run `{}`", report.fix));
    }
    text
}

/// The top of the checkout that holds `folder`. GitHub finds a file only by its path from there.
fn checkout(folder: &Path) -> Option<PathBuf> {
    let workspace = std::env::var_os("GITHUB_WORKSPACE").and_then(|path| Path::new(&path).canonicalize().ok());
    match workspace.filter(|workspace| folder.starts_with(workspace)) {
        // The nearest repository may be a submodule of it.
        Some(workspace) if workspace.join(".git").exists() => Some(workspace),
        workspace => repository_of(folder).map(Path::to_owned).or(workspace),
    }
}

fn command(severity: Severity, properties: &[(&str, String)], message: &str) -> String {
    let name = match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let property =
        |(key, value): &(&str, String)| format!("{key}={}", escape(value).replace(':', "%3A").replace(',', "%2C"));
    format!("::{name} {}::{}\n", properties.iter().map(property).collect::<Vec<_>>().join(","), escape(message))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

//! For GitHub Actions: workflow commands that become annotations on a pull request.

use lockstep_core::Severity;

use super::{Report, first_difference, staleness};
use crate::paths::portable;

pub(crate) fn render(report: &Report) -> String {
    let mut text = String::new();
    for diagnostic in report.all_diagnostics() {
        let mut properties = Vec::from_iter(diagnostic.file().map(|file| ("file", report.shown(file))));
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
        let properties = [("file", portable(&change.shown)), ("line", line), ("title", rule.to_owned())];
        text += &command(Severity::Error, &properties, &format!("{message}\nhelp: run `{}`", report.fix));
    }
    text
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

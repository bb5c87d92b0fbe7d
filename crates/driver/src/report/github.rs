//! For GitHub Actions: workflow commands that become annotations on a pull request.

use lockstep_core::{Diagnostic, Severity};

use super::checkout::Checkout;
use super::listing::Listing;
use super::{Report, first_difference, staleness, with_details};

pub(crate) fn render(report: &Report) -> String {
    let (mut text, mut checkout) = (String::new(), Checkout::around(&report.root));
    let Listing { in_full, summed } = Listing::of(report);
    let in_full = in_full.iter().map(|diagnostic| (&**diagnostic, with_details(diagnostic)));
    for (diagnostic, message) in in_full.chain(summed.iter().map(|sum| (&sum.first.diagnostic, sum.message()))) {
        let file = diagnostic.file().map(|file| checkout.name(&report.root.join(file)));
        let start = diagnostic.location().map(|location| (location.line(), location.start().column));
        text += &command(diagnostic, file, start, &message);
    }
    for change in report.stale() {
        let (rule, message) = staleness(change);
        let error = Diagnostic::error(rule, message).help(format!("run `{}`", report.fix));
        let start = (first_difference(change), 1);
        text += &command(&error, Some(checkout.name(&change.shown)), Some(start), &with_details(&error));
    }
    text
}

/// The log shows only the message, so that starts with the place too.
fn command(diagnostic: &Diagnostic, file: Option<String>, start: Option<(usize, usize)>, message: &str) -> String {
    let name = match diagnostic.severity() {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let property = |value: &str| escape(value).replace(':', "%3A").replace(',', "%2C");
    let (properties, place) = match (file, start) {
        (Some(file), Some((line, column))) => {
            (format!("file={},line={line},col={column},", property(&file)), format!("{file}:{line}:{column}: "))
        }
        (Some(file), None) => (format!("file={},", property(&file)), format!("{file}: ")),
        (None, _) => Default::default(),
    };
    format!("::{name} {properties}title={}::{}\n", diagnostic.code(), escape(&(place + message)))
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

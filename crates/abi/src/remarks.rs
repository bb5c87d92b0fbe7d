//! What a check did not cover.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use lockstep_core::{Diagnostic, Severity, Slashed};
use lockstep_guard::{Baseline, code};

use crate::compare::list;
use crate::interface::{Interface, SKIPPED_CPP};
use crate::library::unread::{Unread, platform_for};
use crate::{Api, Snapshot, codes};

pub(crate) fn all(api: &Api, history: &[&Baseline<Snapshot>]) -> Vec<Diagnostic> {
    let (mut remarks, unread) = (Vec::new(), api.unread());
    for old in history {
        remarks.extend(uncompared_platforms(api, old));
        remarks.extend(changed_elsewhere(api, &unread, old));
    }
    remarks.extend(unreadable(&unread));
    remarks.extend(headers_for_elsewhere(api, &unread));
    remarks.extend(templates(api));
    remarks.extend(nothing_without_features(api));

    remarks
}

/// More words for the line that concludes the check.
pub(crate) fn summary(api: &Api) -> Vec<String> {
    let mut words = vec![format!("on {}", Vec::from_iter(api.readings.keys().copied()).join(" and "))];
    let variants = api.readings.values().flat_map(|reading| reading.interfaces.variants.keys());
    let features: BTreeSet<_> = variants.flat_map(|variant| variant.defines.keys()).collect();
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    if !features.is_empty() {
        words.push(format!("with {} feature macro{}", features.len(), plural(features.len())));
    }
    let keys = api.readings.values().flat_map(|reading| reading.interfaces.plain.code.keys());
    match BTreeSet::from_iter(keys.filter(|key| key.starts_with(SKIPPED_CPP))).len() {
        0 => {}
        count => words.push(format!("{count} C++ name{} compared as text", plural(count))),
    }
    match unread_headers(api).len() {
        0 => {}
        count => words.push(format!("{count} header{} not read", plural(count))),
    }
    words
}

/// Such a header is more likely to miss a `-D` than to be meant so.
fn nothing_without_features(api: &Api) -> Option<Diagnostic> {
    let declares = |interface: &Interface| interface.names().any(|name| interface.is_declared_by_project(name));
    let has_any = api.readings.values().map(|reading| &reading.interfaces).any(|interfaces| {
        let mut alone = interfaces.variants.iter().filter(|(variant, _)| variant.defines.is_empty());
        declares(&interfaces.plain) || alone.any(|(_, overlay)| declares(&overlay.different))
    });
    let warning = Diagnostic::warning(codes::C_ONLY_FEATURES, "nothing is declared unless a feature macro is defined");
    (!has_any && api.count() > 0)
        .then(|| warning.in_file(api.start.source.path()).help("give the macros that every caller has with `-D`"))
}

fn uncompared_platforms(api: &Api, old: &Baseline<Snapshot>) -> Option<Diagnostic> {
    let (ours, theirs) =
        (BTreeSet::from_iter(api.readings.keys()), BTreeSet::from_iter(old.snapshot().platforms.keys()));
    if ours == theirs || ours.is_disjoint(&theirs) {
        return None;
    }
    let message = format!("nothing was compared on {}", list(&Vec::from_iter(ours.symmetric_difference(&theirs))));
    let warning = Diagnostic::warning(codes::C_PLATFORMS_DIFFER, message).in_file(api.start.source.path());
    Some(warning.note(format!("`{}` is for {}", old.label(), list(&Vec::from_iter(theirs)))))
}

/// One warning for each platform that would read text which has changed, and one for all that none would.
fn changed_elsewhere(api: &Api, unread: &[&Unread], old: &Baseline<Snapshot>) -> Vec<Diagnostic> {
    let before = &old.snapshot().skipped;
    if old.snapshot().is_first_format() || !old.snapshot().platforms.keys().eq(api.readings.keys()) {
        return Vec::new();
    }
    let skipped = || unread.iter().copied().filter(|part| part.cause.is_none());
    let today: BTreeSet<_> = skipped().map(|part| (&part.label, &part.digest)).collect();
    let (mut changed, checked) = (BTreeMap::<_, (Vec<&Unread>, Vec<&String>)>::new(), api.platforms());
    let triple = |label: &str| platform_for(label, &checked).map(|platform| platform.triple());
    for part in skipped().filter(|part| !before.get(&part.label).is_some_and(|digests| digests.contains(&part.digest)))
    {
        changed.entry(triple(&part.label)).or_default().0.push(part);
    }
    for (label, digests) in before {
        if digests.iter().any(|digest| !today.contains(&(label, digest))) {
            changed.entry(triple(label)).or_default().1.push(label);
        }
    }
    let warning = |(triple, (parts, old_labels)): (Option<&str>, (Vec<&Unread>, Vec<&String>))| {
        let whose = triple.map_or("another compiler or configuration".to_owned(), str::to_owned);
        let message = format!("text for {whose} has changed since {}, and was not checked", old.label());
        let mut warning = Diagnostic::warning(codes::C_UNCHECKED_CHANGE, message);
        warning = match parts.first() {
            Some(first) => warning.at(first.at.clone()),
            None => warning.in_file(api.start.source.path()).note("it was removed, or is no longer skipped"),
        };
        if parts.len() > 1 {
            let places =
                parts[1..].iter().map(|part| format!("{}:{}", part.at.source.path().slashed(), part.at.line()));
            warning = warning.note(format!("so has that at {}", list(&Vec::from_iter(places))));
        }
        let labels: BTreeSet<_> =
            parts.iter().map(|part| &part.label).chain(old_labels).filter(|it| !it.is_empty()).collect();
        match triple {
            Some(triple) => warning.help(format!("add `--platform {triple}` to check it")),
            None if labels.is_empty() => warning,
            None => warning.note(format!("it is read with {}", list(&Vec::from_iter(labels)))),
        }
    };
    changed.into_iter().map(warning).collect()
}

/// One warning for each header or feature of this platform that has an error.
fn unreadable(unread: &[&Unread]) -> Vec<Diagnostic> {
    let causes: BTreeMap<_, _> = unread.iter().filter_map(|part| Some((&part.label, part.cause.as_ref()?))).collect();
    let remark = |(label, cause): (&String, &Diagnostic)| {
        let (severity, subject) = match label.contains("-D") {
            true => (Severity::Note, format!("what {} selects", code(label))),
            false => (Severity::Warning, code(label)),
        };
        let mut remark =
            Diagnostic::new(severity, codes::C_NOT_READ, format!("{subject} was not read: {}", cause.message()));
        if let Some(at) = cause.location() {
            remark = remark.at(at.clone());
        }
        for help in cause.helps() {
            remark = remark.help(help);
        }
        remark.note("any change to it is `unproven`")
    };
    causes.into_iter().map(remark).collect()
}

fn unread_headers(api: &Api) -> Vec<(&String, &Path)> {
    let is_read = |name: &String| api.readings.values().any(|it| it.listed.get(name).is_some_and(|it| it.is_read));
    let listed = api.readings.values().next().into_iter().flat_map(|reading| &reading.listed);
    listed.filter(|(name, _)| !is_read(name)).map(|(name, header)| (name, &*header.path)).collect()
}

fn headers_for_elsewhere(api: &Api, unread: &[&Unread]) -> Option<Diagnostic> {
    let has_error = |path: &Path| unread.iter().any(|part| part.cause.is_some() && part.id == (path.to_owned(), 0));
    let names: Vec<_> =
        unread_headers(api).into_iter().filter(|(_, path)| !has_error(path)).map(|(name, _)| name).collect();
    let message = format!("not read, since they are for other platforms, compilers or languages: {}", list(&names));
    (!names.is_empty())
        .then(|| Diagnostic::new(Severity::Note, codes::C_NOT_READ, message).in_file(api.start.source.path()))
}

fn templates(api: &Api) -> Option<Diagnostic> {
    let files = api.readings.values().flat_map(|reading| reading.header.files.iter());
    let paths: BTreeSet<_> = files.filter(|file| file.is_template).map(|file| file.source.path().slashed()).collect();
    let message =
        format!("a header that the build writes is missing, so {} was read instead", list(&Vec::from_iter(&paths)));
    (!paths.is_empty()).then(|| {
        let note = Diagnostic::new(Severity::Note, codes::C_TEMPLATE_READ, message).in_file(api.start.source.path());
        let has_failed =
            api.readings.values().flat_map(|reading| reading.listed.values()).any(|header| !header.is_read);
        if has_failed {
            note.help("if a header needs what the build fills in, name the build's folder with `-I`")
        } else {
            note
        }
    })
}

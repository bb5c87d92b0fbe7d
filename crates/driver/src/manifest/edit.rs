//! Changes a list of approvals in a manifest's text, and leaves every other byte as it is.

use std::ops::Range;

use lockstep_core::yaml::{self, Step};
use lockstep_core::{Diagnostic, Source};
use serde_yaml::Value;

use crate::codes;

const KEY: &str = "approve";
const USUAL_INDENT: usize = 2;

/// The text in which the approvals of `job`, or else those beside the jobs, have lost the items at `unused` and gained
/// `added`. It also says what each of the lost ones approved.
pub(crate) fn edit_approvals(
    source: &Source,
    job: Option<&str>,
    unused: &[usize],
    added: &[String],
) -> Result<(String, Vec<String>), Diagnostic> {
    if unused.is_empty() && added.is_empty() {
        return Ok((source.text().to_owned(), Vec::new()));
    }
    let document: Value = yaml::load(source)?;
    let command = job.and_then(|job| document["jobs"][job].as_mapping()?.keys().next()?.as_str());
    let path = job.map_or(Vec::new(), |job| vec!["jobs", job, command.unwrap_or_default()]);
    let old = path.iter().fold(&document, |value, key| &value[key]).get(KEY);
    let describe = |item: &Value| Some(format!("`{}` at `{}`", item["rule"].as_str()?, item["at"].as_str()?));
    let removed = unused.iter().filter_map(|&index| describe(&old?[index])).collect();

    let edit = || {
        let mut text = source.text().to_owned();
        if !added.is_empty() {
            text = Editor { text, path: &path }.add(added, old.is_some())?;
        }
        if !unused.is_empty() {
            text = Editor { text, path: &path }.remove(unused)?;
        }
        // Whatever form the user's YAML has, it must now mean exactly what was intended.
        let intended = with_approvals(document.clone(), &path, unused, added)?;
        (with_approvals(yaml::load(&Source::new("", &*text)).ok()?, &path, &[], &[])? == intended).then_some(text)
    };
    let text = edit().ok_or_else(|| {
        let error = Diagnostic::error(
            codes::MANIFEST_NOT_EDITED,
            "these approvals cannot be changed alone, so nothing was written",
        );
        error
            .at(super::locate(source, &steps(&path)))
            .help("if YAML anchors share them with another job, write them out in this one")
    })?;
    Ok((text, removed))
}

fn steps<'a>(path: &[&'a str]) -> Vec<Step<'a>> {
    path.iter().map(|key| Step::Key(key)).collect()
}

/// `document` after the edit, with a list even where it is empty.
fn with_approvals(mut document: Value, path: &[&str], unused: &[usize], added: &[String]) -> Option<Value> {
    let owner = path.iter().try_fold(&mut document, |value, key| value.get_mut(key))?.as_mapping_mut()?;
    let old = owner.get(KEY).and_then(Value::as_sequence).into_iter().flatten().enumerate();
    let mut list: Vec<_> = old.filter(|(index, _)| !unused.contains(index)).map(|(_, item)| item.clone()).collect();
    for item in added {
        list.push(serde_yaml::from_str(item).ok()?);
    }
    owner.insert(KEY.into(), list.into());
    Some(document)
}

struct Editor<'a> {
    text: String,
    /// The keys that lead to the mapping that has the list.
    path: &'a [&'a str],
}

impl Editor<'_> {
    fn add(mut self, items: &[String], has_key: bool) -> Option<String> {
        let owner_key = if self.path.is_empty() { None } else { Some(self.key(self.path)) };
        let owner = owner_key.map_or(Some(self.skip_blanks(0)), |key| self.value_of(key))?;
        let is_flow = self.text[owner..].starts_with('{');
        let indent = self.column(owner);
        let step = owner_key.map_or(USUAL_INDENT, |key| indent.saturating_sub(self.column(key)).max(1));
        if !has_key {
            if is_flow {
                self.add_in_brackets(owner, &[format!("{KEY}: [{}]", items.join(", "))])?;
            } else {
                let lines = format!("{:indent$}{KEY}:\n{}", "", dashed(items, indent + step));
                self.insert_lines(self.block_items(owner, "").last()?.end, &lines);
            }
            return Some(self.text);
        }
        let key = self.own_key();
        let list = self.value_of(key)?;
        if self.text[list..].starts_with("[]") && !is_flow {
            self.text.replace_range(self.text[..list].trim_end_matches(' ').len()..list + 2, "");
            self.insert_lines(self.line(key).end, &dashed(items, indent + step));
        } else if self.text[list..].starts_with('[') {
            self.add_in_brackets(list, items)?;
        } else if self.text[list..].starts_with('-') {
            self.insert_lines(self.block_items(list, "-").last()?.end, &dashed(items, self.column(list)));
        } else {
            self.insert_lines(self.line(key).end, &dashed(items, indent + step));
        }
        Some(self.text)
    }

    fn remove(mut self, positions: &[usize]) -> Option<String> {
        let key = self.own_key();
        let list = self.value_of(key)?;
        if self.text[list..].starts_with('[') {
            self.remove_in_brackets(list, positions)?;
            return Some(self.text);
        }
        let items = self.block_items(list, "-");
        for &position in positions.iter().rev() {
            self.text.replace_range(items.get(position)?.clone(), "");
        }
        if positions.len() == items.len() && self.text[self.line(key)].trim_end().ends_with(':') {
            self.text.replace_range(self.line(key), "");
        }
        Some(self.text)
    }

    fn add_in_brackets(&mut self, open: usize, items: &[String]) -> Option<()> {
        let (old, close) = flow_items(&self.text, open)?;
        match old.last() {
            None => self.text.insert_str(open + 1, &items.join(", ")),
            Some(last) if self.line(last.end).end <= close => {
                let (indent, has_comma) =
                    (self.column(last.start), self.text[self.skip_blanks(last.end)..].starts_with(','));
                let lines: Vec<_> = items.iter().map(|item| format!("{:indent$}{item}", "")).collect();
                self.insert_lines(self.line(last.end).end, &(lines.join(",\n") + if has_comma { ",\n" } else { "\n" }));
                if !has_comma {
                    self.text.insert(last.end, ',');
                }
            }
            Some(last) => self.text.insert_str(last.end, &format!(", {}", items.join(", "))),
        }
        Some(())
    }

    fn remove_in_brackets(&mut self, open: usize, positions: &[usize]) -> Option<()> {
        let (items, _) = flow_items(&self.text, open)?;
        for &position in positions.iter().rev() {
            let Range { start, end } = items.get(position)?.clone();
            let after = self.text[end..].trim_start_matches(' ');
            let after = after.strip_prefix(',').unwrap_or(after).trim_start_matches(' ');
            self.text.replace_range(start..self.text.len() - after.len(), "");
            if self.text[self.line(start)].trim().is_empty() {
                self.text.replace_range(self.line(start), "");
            }
        }
        let (items, close) = flow_items(&self.text, open)?;
        if let Some(last) = items.last().filter(|last| self.text[last.end..close].trim_matches(' ') == ",") {
            self.text.replace_range(last.end..close, "");
        }
        Some(())
    }

    fn key(&self, path: &[&str]) -> usize {
        super::locate(&Source::new("", &*self.text), &steps(path)).span.start as usize
    }

    fn own_key(&self) -> usize {
        self.key(&[self.path, &[KEY]].concat())
    }

    /// Where the value of the key at `key` starts or, if it has none, whatever comes next.
    fn value_of(&self, key: usize) -> Option<usize> {
        Some(self.skip_blanks(key + self.text[key..].find(':')? + 1))
    }

    /// Passes over spaces, comments, anchors and the marker that starts a document.
    fn skip_blanks(&self, from: usize) -> usize {
        let mut rest = self.text[from..].trim_start();
        while rest.starts_with(['#', '&']) || rest.starts_with("---") {
            let is_comment = rest.starts_with('#');
            rest =
                rest.trim_start_matches(|c: char| if is_comment { c != '\n' } else { !c.is_whitespace() }).trim_start();
        }
        self.text.len() - rest.len()
    }

    /// The lines of each item of the indented list or mapping that starts at `first`. An item starts with `marker`.
    fn block_items(&self, first: usize, marker: &str) -> Vec<Range<usize>> {
        let (indent, mut start, mut items) = (self.column(first), self.line(first).start, Vec::<Range<usize>>::new());
        for line in self.text[start..].split_inclusive('\n') {
            let (content, end) = (line.trim_start(), start + line.len());
            let own_indent = line.len() - content.len();
            match items.last_mut() {
                _ if content.is_empty() => {}
                Some(item) if own_indent > indent => item.end = end,
                _ if content.starts_with('#') => {}
                _ if own_indent == indent && content.starts_with(marker) => items.push(start..end),
                _ => break,
            }
            start = end;
        }
        items
    }

    fn insert_lines(&mut self, at: usize, lines: &str) {
        let separator = if self.text[..at].ends_with('\n') { "" } else { "\n" };
        self.text.insert_str(at, &format!("{separator}{lines}"));
    }

    /// The line that holds `offset`, with its end.
    fn line(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].rfind('\n').map_or(0, |end| end + 1);
        start..self.text[offset..].find('\n').map_or(self.text.len(), |end| offset + end + 1)
    }

    fn column(&self, offset: usize) -> usize {
        offset - self.line(offset).start
    }
}

fn dashed(items: &[String], indent: usize) -> String {
    items.iter().map(|item| format!("{:indent$}- {item}\n", "")).collect()
}

/// The items between the bracket at `open` and its partner, and where that is.
fn flow_items(text: &str, open: usize) -> Option<(Vec<Range<usize>>, usize)> {
    let (bytes, mut items, mut item) = (text.as_bytes(), Vec::new(), None::<Range<usize>>);
    let (mut depth, mut at, mut previous) = (0, open + 1, bytes[open]);
    loop {
        let (byte, start) = (*bytes.get(at)?, at);
        at += 1;
        match byte {
            b' ' | b'\t' | b'\n' => continue,
            b'#' if bytes[start - 1].is_ascii_whitespace() => {
                at += text[at..].find('\n')?;
                continue;
            }
            b']' | b'}' if depth == 0 => {
                items.extend(item);
                return Some((items, start));
            }
            b',' if depth == 0 => {
                items.extend(item.take());
                previous = byte;
                continue;
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            // A quote opens a string only at the start of a value. A doubled `'` reads as two strings in a row.
            b'"' | b'\'' if b"[{,:".contains(&previous) || (byte == b'\'' && bytes[start - 1] == byte) => {
                while *bytes.get(at)? != byte {
                    at += if byte == b'"' && bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
            }
            _ => {}
        }
        previous = byte;
        item = Some(item.map_or(start, |item| item.start)..at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEW: &str = "{rule: r, at: new, reason: \"a, ]\"}";

    /// `<` marks a line that the edit removes, and `>` one that it adds.
    #[track_caller]
    fn check(job: Option<&str>, unused: &[usize], adds: bool, marked: &str) {
        let version = |own: char, other: char| -> String {
            let lines = marked.split_inclusive('\n').filter(|line| !line.starts_with(other));
            let text: String = lines.map(|line| line.strip_prefix(own).unwrap_or(line)).collect();
            text.replace("NEW", NEW)
                .replace("KEPT", "{at: 'it''s }', reason: it's é}")
                .replace("OLD", "{at: \"\\\"]\"}")
        };
        let added = Vec::from_iter(adds.then(|| NEW.to_owned()));
        let (edited, _) = edit_approvals(&Source::new("", version('<', '>')), job, unused, &added).unwrap();
        assert_eq!(edited, version('>', '<'));
    }

    #[test]
    fn a_list_is_added_in_the_style_of_its_job() {
        let job = Some("g");
        check(
            job,
            &[],
            true,
            "jobs:\n  g:\n    c:\n      a: 1 # why\n      b:\n      - x\n>      approve:\n>        - NEW\n\n  # Next\n  h: 1\n",
        );
        check(
            job,
            &[],
            true,
            "jobs:\n    g:\n        c: # why\n            a: 1\n>            approve:\n>                - NEW\n",
        );
        check(
            job,
            &[],
            true,
            "<jobs: {g: {c: {a: [1, 2]}}, h: 1}\n>jobs: {g: {c: {a: [1, 2], approve: [NEW]}}, h: 1}\n",
        );
        check(
            job,
            &[],
            true,
            "jobs:\n  g:\n    \"c\": {\n<      a: 1 # why\n>      a: 1, # why\n>      approve: [NEW]\n    }\n",
        );
        check(None, &[], true, "# Ours\n---\njobs:\n  g: 1\n>approve:\n>  - NEW\n# The end\n");
    }

    #[test]
    fn a_list_keeps_its_style_and_its_comments() {
        check(
            None,
            &[1],
            true,
            "approve:\n# One\n- KEPT # one\n# Two\n<- at: x\n<  reason: >\n<    # long\n>- NEW\n\njobs: 1\n",
        );
        check(None, &[1], true, "<approve: [KEPT, OLD] # both\n>approve: [KEPT, NEW] # both\n");
        check(None, &[1], false, "<approve: [KEPT, OLD]\n>approve: [KEPT]\n");
        check(None, &[1], true, "approve: [\n  KEPT, # ]\n<  OLD,\n>  NEW,\n]\n");
        check(None, &[], true, "<approve: [] # none yet\n>approve: # none yet\n>  - NEW\njobs: 1\n");
        check(None, &[], true, "approve:\n>  - NEW\njobs: 1\n");
        check(None, &[0, 1], false, "<approve:\n<  - KEPT\n<  - OLD\njobs: 1\n");
    }

    #[test]
    fn a_last_line_without_its_end_gets_one() {
        let (edited, _) = edit_approvals(&Source::new("", "jobs: 1"), None, &[], &["a".to_owned()]).unwrap();
        assert_eq!(edited, "jobs: 1\napprove:\n  - a\n");
    }

    #[test]
    fn a_list_that_another_job_shares_is_not_changed() {
        let source = Source::new(
            "",
            "jobs:\n  g:\n    c:\n      approve: &both\n        - a\n  h:\n    c:\n      approve: *both\n",
        );
        for job in ["g", "h"] {
            let error = edit_approvals(&source, Some(job), &[], &[NEW.to_owned()]).unwrap_err();
            assert_eq!(error.code(), codes::MANIFEST_NOT_EDITED);
        }
    }
}

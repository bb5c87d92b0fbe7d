//! The types that a docstring gives, in the styles of Sphinx, NumPy and Google.

mod phrase;

pub(super) use self::phrase::Phrase;

const PARAMETER_SECTIONS: [&str; 7] =
    ["parameters", "other parameters", "params", "args", "arguments", "keyword args", "keyword arguments"];
const RESULT_SECTIONS: [&str; 2] = ["returns", "return"];

/// Types as their author wrote them, in words.
#[derive(Debug, Default)]
pub(super) struct Documented {
    parameters: Vec<(String, String)>,
    results: Vec<String>,
}

impl Documented {
    /// `docstring` has had its margin removed.
    pub(super) fn read(docstring: &str) -> Self {
        let lines: Vec<&str> = docstring.lines().collect();
        let mut documented = Documented::default();
        for (index, line) in lines.iter().enumerate() {
            let (title, below) = (line.trim().to_lowercase(), &lines[index + 1..]);
            if title.starts_with(':') {
                documented.sphinx_field(line, below);
            } else if below.first().is_some_and(|next| is_underline(next)) {
                documented.numpy_section(&title, margin(line), &below[1..]);
            } else if let Some(title) = title.strip_suffix(':') {
                documented.google_section(title, margin(line), below);
            }
        }
        documented
    }

    /// The type of a parameter, if the docstring gives just one.
    pub(super) fn parameter(&self, name: &str) -> Option<&str> {
        let mut types = self.parameters.iter().filter(|(known, _)| known == name).map(|(_, ty)| ty.as_str());
        types.next().filter(|first| types.all(|other| other == *first))
    }

    /// Several entries may be a tuple or alternatives, so they give no type.
    pub(super) fn result(&self) -> Option<&str> {
        if let [only] = &self.results[..] { Some(only) } else { None }
    }

    fn add(&mut self, name: &str, ty: &str) {
        self.parameters.push((name.trim().to_owned(), ty.trim().to_owned()));
    }

    /// `:param T name: ...`, `:type name: T` or `:rtype: T`
    fn sphinx_field(&mut self, line: &str, below: &[&str]) {
        let field = line.trim()[1..].trim_start();
        let Some((head, text)) = field.split_once(": ").or_else(|| Some((field.strip_suffix(':')?, ""))) else {
            return;
        };
        let whole_text = || {
            let continued = below.iter().take_while(|next| margin(next) > margin(line) && !next.trim().is_empty());
            continued.fold(text.trim().to_owned(), |text, next| text + " " + next.trim())
        };
        match head.split_once(' ').unwrap_or((head, "")) {
            ("rtype", "") => self.results.push(whole_text()),
            ("type", name) => self.add(name, &whole_text()),
            ("param" | "parameter" | "arg" | "argument" | "key" | "keyword", typed_name) => {
                if let Some((ty, name)) = typed_name.rsplit_once(' ') {
                    self.add(name, ty);
                }
            }
            _ => {}
        }
    }

    /// Entries such as `a, b : T`, at the margin of their underlined title.
    fn numpy_section(&mut self, title: &str, title_margin: usize, lines: &[&str]) {
        let end = lines.iter().position(|line| is_underline(line)).map_or(lines.len(), |at| at.saturating_sub(1));
        for entry in lines[..end].iter().filter(|line| !line.trim().is_empty() && margin(line) == title_margin) {
            let (names, ty) = entry.split_once(':').unwrap_or(("", entry));
            if PARAMETER_SECTIONS.contains(&title) {
                for name in names.split(',') {
                    self.add(name, ty);
                }
            } else if RESULT_SECTIONS.contains(&title) {
                for _ in names.split(',') {
                    self.results.push(ty.trim().to_owned());
                }
            }
        }
    }

    /// Entries such as `name (T): ...` or `T: ...`, indented below their title.
    fn google_section(&mut self, title: &str, title_margin: usize, lines: &[&str]) {
        let mut lines = lines.iter().filter(|line| !line.trim().is_empty()).take_while(|it| margin(it) > title_margin);
        if RESULT_SECTIONS.contains(&title) {
            let ty = lines.next().and_then(|first| first.split_once(": ").map(|it| it.0).or(first.strip_suffix(':')));
            self.results.extend(ty.map(|ty| ty.trim().to_owned()));
        } else if PARAMETER_SECTIONS.contains(&title) {
            let entry_margin = lines.clone().next().map(|first| margin(first));
            for entry in lines.filter(|line| Some(margin(line)) == entry_margin) {
                let typed_name = entry.split_once("):").and_then(|(head, _)| head.split_once('('));
                if let Some((name, ty)) = typed_name {
                    self.add(name, ty);
                }
            }
        }
    }
}

fn margin(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn is_underline(line: &str) -> bool {
    line.trim().len() >= 3 && line.trim().bytes().all(|byte| matches!(byte, b'-' | b'='))
}

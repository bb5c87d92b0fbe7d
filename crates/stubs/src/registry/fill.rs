//! A user's `.pyi.in`: a stub with `${Placeholder}`s in it.

use std::path::{Path, PathBuf};

use lockstep_core::{Diagnostic, Diagnostics, Loader, Result, Source, Span};
use lockstep_python::{Binding, Module, Stmt, StmtKind};

use super::{COMMAND, Options};
use crate::banner;
use crate::codes;
use crate::docstring::push_indented;
use crate::imports::split_head;

/// The placeholder that PyTorch's templates keep for the banner.
const BANNER: &str = "generated_comment";

#[derive(Clone, Debug)]
pub(super) struct Form {
    source: Source,
    slots: Vec<(Span, Filling)>,
    /// The form with its placeholders blanked, then each included file.
    parts: Vec<Module>,
    /// The `.py` file that the stub stands for.
    described: PathBuf,
}

#[derive(Clone, Debug, PartialEq)]
enum Filling {
    /// An index into [`Options::owners`].
    Methods(usize),
    Text(String),
}

fn own_placeholder(owner: &str) -> String {
    format!("{}Methods", owner.rsplit('.').next().unwrap_or(owner))
}

/// The placeholder at `span`, with its filling.
fn slot(source: &Source, span: Span, fillings: &[(String, Filling)]) -> Result<(Span, Filling), Diagnostic> {
    let name = source.slice(span).trim_start_matches("${").trim_end_matches('}');
    let found = fillings.iter().rfind(|(known, _)| known == name);
    found.map(|(_, filling)| (span, filling.clone())).ok_or_else(|| {
        Diagnostic::error(codes::UNKNOWN_PLACEHOLDER, format!("nothing fills `${{{name}}}`"))
            .at(source.at(span))
            .suggest(name, fillings.iter().map(|(known, _)| &**known))
            .note("`${OwnerMethods}` takes the methods of `Owner`; `placeholder` and `include` name others")
    })
}

impl Form {
    pub(super) fn load(loader: &dyn Loader, path: &Path, options: &Options) -> Result<Form> {
        let source = loader.read(path)?;
        let found = placeholders(source.text());
        let mut errors = Diagnostics::new();
        let own = Module::parse(&blanked(&source, &found))?;
        let mut form = Form {
            slots: Vec::new(),
            parts: vec![own],
            described: path.with_extension("").with_extension("py"),
            source: source.clone(),
        };

        let fillings = form.fillings(loader, options, &mut errors);
        form.slots = found.iter().filter_map(|&span| errors.keep(slot(&source, span, &fillings))).collect();
        if errors.is_empty() {
            form.check_owners(options)?;
        }
        errors.or_ok(form)
    }

    /// What each placeholder would be filled with. Of two with one name, the later counts.
    fn fillings(&mut self, loader: &dyn Loader, options: &Options, errors: &mut Diagnostics) -> Vec<(String, Filling)> {
        let mut known = vec![(BANNER.to_owned(), Filling::Text(banner::text(COMMAND)))];
        known.extend(options.owners.iter().enumerate().map(|(at, it)| (own_placeholder(it), Filling::Methods(at))));
        for (name, owner) in &options.placeholders {
            let index = options.owners.iter().position(|it| it == owner).ok_or_else(|| {
                let message = format!("`{owner}`, which should fill `${{{name}}}`, is not an owner");
                Diagnostic::error(codes::UNKNOWN_OWNER, message)
                    .suggest(owner, options.owners.iter().map(String::as_str))
            });
            known.extend(errors.keep(index).map(|index| (name.clone(), Filling::Methods(index))));
        }
        for (name, file) in &options.includes {
            let included = errors.keep(loader.read(file).and_then(|source| self.include(&source)));
            known.push((name.clone(), Filling::Text(included.unwrap_or_default())));
        }
        known
    }

    /// The methods of each owner need a place.
    fn check_owners(&self, options: &Options) -> Result<(), Diagnostic> {
        let has_slot = |index| self.slots.iter().any(|(_, filling)| *filling == Filling::Methods(index));
        let Some((_, owner)) = options.owners.iter().enumerate().find(|(index, _)| !has_slot(*index)) else {
            return Ok(());
        };
        Err(Diagnostic::error(
            codes::MISSING_PLACEHOLDER,
            format!("there is no placeholder for the methods of `{owner}`"),
        )
        .in_file(self.source.path())
        .help(format!("put `${{{}}}` in the body of the class", own_placeholder(owner))))
    }

    /// The text of a Python file, without the imports of what the form defines itself.
    fn include(&mut self, source: &Source) -> Result<String, Diagnostic> {
        let module = Module::parse(source)?;
        let is_defined = |name: &str| matches!(self.parts[0].bindings().get(name), Some(Binding::Class(_)));
        let mut text = source.text().to_owned();
        for statement in module.body().iter().rev() {
            if matches!(&statement.kind, StmtKind::Import(imports) if imports.iter().all(|it| is_defined(it.bound_name())))
            {
                text.replace_range(statement.span.range(), "");
            }
        }
        self.parts.push(module);
        Ok(text)
    }

    pub(super) fn binds(&self, name: &str) -> bool {
        self.parts.iter().any(|part| part.bindings().get(name).is_some())
    }

    /// Whether a name, or the module of an `import a.b`, can be used without another import.
    pub(super) fn provides(&self, dotted: &str) -> bool {
        let (head, rest) = split_head(dotted);
        let mut bindings = self.parts.iter().flat_map(|part| part.bindings().all(head));
        bindings.any(|binding| rest.is_empty() || matches!(binding, Binding::Import(import) if import.module == dotted))
    }

    /// Whether the stub takes the place of `module` for a type checker.
    pub(super) fn describes(&self, module: &Module) -> bool {
        let plain = |path: &Path| path.strip_prefix(".").unwrap_or(path).to_owned();
        plain(module.source().path()) == plain(&self.described)
    }

    /// The stub, given the statements that it lacks and each owner's methods.
    pub(super) fn fill(&self, imports: &[String], methods: &[String]) -> String {
        let text = self.source.text();
        let (mut stub, mut done) = (String::new(), 0);
        let mut import_place = (!imports.is_empty()).then(|| self.import_place());
        let mut copy_up_to = |stub: &mut String, end: usize, resume: usize| {
            if let Some(place) = import_place.take_if(|place| *place <= end) {
                stub.push_str(&text[done..place.max(done)]);
                if !stub.is_empty() && !stub.ends_with('\n') {
                    stub.push('\n');
                }
                for import in imports.iter() {
                    push_indented(stub, import, "");
                }
                done = place.max(done);
            }
            stub.push_str(&text[done..end]);
            done = resume;
        };
        for (span, filling) in &self.slots {
            copy_up_to(&mut stub, span.range().start, span.range().end);
            let line = self.source.slice(self.source.line_span(self.source.line(span.start)));
            let margin = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
            let content = match filling {
                Filling::Methods(owner) if methods[*owner].trim().is_empty() => "...",
                Filling::Methods(owner) => &methods[*owner],
                Filling::Text(text) => text,
            };
            let mut indented = String::new();
            push_indented(&mut indented, content, margin);
            stub.push_str(indented.strip_prefix(margin).unwrap_or(&indented).trim_end_matches('\n'));
        }
        copy_up_to(&mut stub, text.len(), text.len());
        if !stub.ends_with('\n') {
            stub.push('\n');
        }
        stub
    }

    /// The start of the line after the last import above the first definition.
    fn import_place(&self) -> usize {
        let own = &self.parts[0];
        let is_definition = |statement: &&Stmt| matches!(statement.kind, StmtKind::Class(_) | StmtKind::Function(_));
        let opening = own.body().iter().take_while(|statement| !is_definition(statement));
        let last_import = opening.filter(|statement| matches!(statement.kind, StmtKind::Import(_))).last();
        let text = self.source.text();
        match last_import.map(|statement| statement.span).or(own.docstring().map(|docstring| docstring.span)) {
            Some(span) => {
                text[span.range().end..].find('\n').map_or(text.len(), |offset| span.range().end + offset + 1)
            }
            None => text.split_inclusive('\n').take_while(|line| line.starts_with('#')).map(str::len).sum(),
        }
    }
}

/// Each `${name}` in `text`.
fn placeholders(text: &str) -> Vec<Span> {
    let span = |(start, _): (usize, &str)| {
        let rest = &text[start + 2..];
        let length = rest.find(|c: char| !c.is_alphanumeric() && c != '_')?;
        (length > 0 && rest[length..].starts_with('}')).then(|| Span::new(start, start + length + 3))
    };
    text.match_indices("${").filter_map(span).collect()
}

/// `source` as Python: each placeholder becomes `...` of the same length, so that errors keep their place.
fn blanked(source: &Source, placeholders: &[Span]) -> Source {
    let mut text = source.text().to_owned();
    for span in placeholders {
        text.replace_range(span.range(), &format!("...{}", " ".repeat(span.range().len() - 3)));
    }
    Source::new(source.path(), text)
}

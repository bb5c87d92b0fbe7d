//! A description of a file's functions and classes, with their names resolved across a project.

mod class;
mod function;
mod report;
mod symbols;

use std::collections::BTreeMap;

use lockstep_core::{Diagnostic, Diagnostics, Severity, Span};

pub use self::report::*;
use self::symbols::SymbolTable;
use crate::scopes::is_same_name;
use crate::{ClassRef, FunctionScope, Module, Operator, Project, Symbol, codes};

/// What to describe, and the caller's tables.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// Which definitions to describe.
    pub selection: Selection,
    /// What to report each symbol as. A key is a full name such as `numpy.add`, or a global or builtin name.
    pub mapped: BTreeMap<String, String>,
    /// Symbols, and whole modules, whose use is an error.
    pub forbidden: Vec<String>,
    /// The function that each operator stands for.
    pub operators: BTreeMap<Operator, String>,
    /// The methods that change their receiver. By default, `append` alone.
    pub mutating_methods: Vec<String>,
    /// The bases to test each class against.
    pub bases: Vec<String>,
    /// Whether to list every statement and expression.
    pub nodes: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            selection: Selection::All,
            mapped: BTreeMap::new(),
            forbidden: Vec::new(),
            operators: BTreeMap::new(),
            mutating_methods: vec!["append".to_owned()],
            bases: Vec::new(),
            nodes: false,
        }
    }
}

/// Which definitions of a file are meant.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// Every one.
    All,
    /// A function or a class by its qualified name, with what is inside it. `Class.method` may be inherited.
    Name(String),
    /// The functions that start on a line, or else the innermost one around it.
    Line(usize),
}

/// Describes `module`, and returns warnings beside the report.
///
/// It fails if the selection matches nothing, or if a selected function uses a forbidden symbol.
pub fn inspect(
    project: &Project<'_>,
    module: &Module,
    options: &Options,
) -> Result<(Report, Diagnostics), Diagnostics> {
    let scopes = module.scopes()?;
    let mut inspector = Inspector {
        project,
        options,
        symbols: SymbolTable::new(project, options),
        diagnostics: Diagnostics::new(),
        report: Report { module: module.name().to_owned(), ..Report::default() },
        positions: Positions::default(),
    };
    match &options.selection {
        Selection::All => inspector.add_within(module, &[Span::new(0, module.source().text().len())])?,
        Selection::Name(qualname) => inspector.add_named(module, qualname)?,
        &Selection::Line(line) => {
            let functions = scopes.at_line(module.source(), line);
            if functions.is_empty() {
                return Err(not_found(module, format!("there is no function at line {line}")).into());
            }
            for function in functions {
                inspector.add_function(module, function, None);
            }
        }
    }
    let Inspector { report, mut diagnostics, .. } = inspector;
    let unread = project.import_errors().into_iter();
    diagnostics.extend(
        unread.map(|error| {
            error.with_severity(Severity::Warning).note("names that come from this file are not followed")
        }),
    );
    if diagnostics.has_errors() { Err(diagnostics) } else { Ok((report, diagnostics)) }
}

fn not_found(module: &Module, message: String) -> Diagnostic {
    Diagnostic::error(codes::PYTHON_NOT_FOUND, message).in_file(module.source().path())
}

struct Inspector<'i, 'a> {
    project: &'i Project<'a>,
    options: &'i Options,
    symbols: SymbolTable<'i>,
    diagnostics: Diagnostics,
    report: Report,
    positions: Positions,
}

impl Inspector<'_, '_> {
    /// `spans` are sorted.
    fn add_within(&mut self, module: &Module, spans: &[Span]) -> Result<(), Diagnostic> {
        let is_within = |inner: Span| {
            let around = spans[..spans.partition_point(|span| span.start <= inner.start)].last();
            around.is_some_and(|span| inner.end <= span.end)
        };
        let scopes = module.scopes()?;
        for function in scopes.functions().iter().filter(|function| is_within(function.span)) {
            self.add_function(module, function, None);
        }
        for class in scopes.classes().filter(|class| is_within(class.span)) {
            self.add_class(&ClassRef::new(module, class));
        }
        Ok(())
    }

    fn add_named(&mut self, module: &Module, qualname: &str) -> Result<(), Diagnostic> {
        let scopes = module.scopes()?;
        let classes = |name| scopes.classes().filter(move |class| is_same_name(&class.qualname, name));
        let mut spans: Vec<_> = scopes.named(qualname).map(|function| function.span).collect();
        spans.extend(classes(qualname).map(|class| class.span));
        if !spans.is_empty() {
            spans.sort();
            return self.add_within(module, &spans);
        }
        let (owner, name) = qualname.rsplit_once('.').unwrap_or_default();
        let receiver = match (classes(owner).last(), self.project.resolve_name(module, owner)) {
            (Some(class), _) => Some(ClassRef::new(module, class)),
            (None, Symbol::Class(class)) => Some(class),
            _ => None,
        };
        let symbol = match &receiver {
            Some(class) => self.project.member(&Symbol::Class(class.clone()), name),
            None => self.project.resolve_name(module, qualname),
        };
        match symbol {
            Symbol::Function(home, function) => {
                let is_it = |scope: &&FunctionScope| scope.span == function.span;
                let found = home.scopes()?.functions().iter().filter(is_it);
                for scope in found {
                    self.add_function(&home, scope, receiver.as_ref());
                }
                Ok(())
            }
            Symbol::Class(class) => self.add_within(&class.module, &[class.class.span]),
            // `name = lambda: ...`
            Symbol::Variable(home, _, crate::Binding::Assign(assign))
                if assign.value.as_ref().is_some_and(|value| matches!(value.kind, crate::ExprKind::Lambda(..))) =>
            {
                self.add_within(&home, &[assign.span])
            }
            _ => {
                let functions = scopes.functions().iter().map(|function| function.qualname.as_str());
                let known = functions.chain(scopes.classes().map(|class| class.qualname.as_str()));
                Err(not_found(module, format!("there is no function or class `{qualname}`")).suggest(qualname, known))
            }
        }
    }

    fn extent(&mut self, module: &Module, span: Span) -> Extent {
        let [(line, column, byte_column), (end_line, end_column, end_byte_column)] =
            [span.start, span.end].map(|offset| self.positions.of(module, offset));
        Extent { line, column, byte_column, end_line, end_column, end_byte_column }
    }
}

/// Finds columns without counting along a line each time, which is slow on a file of one long line.
#[derive(Default)]
struct Positions {
    module: Option<Module>,
    /// The offset of each byte that continues a character.
    continuations: Vec<u32>,
}

impl Positions {
    /// The line, and the column in characters and in bytes.
    fn of(&mut self, module: &Module, offset: u32) -> (usize, usize, usize) {
        let source = module.source();
        if self.module.as_ref() != Some(module) {
            let text = source.text();
            self.continuations = (0..text.len()).filter(|&at| !text.is_char_boundary(at)).map(|at| at as u32).collect();
            self.module = Some(module.clone());
        }
        let line = source.line(offset);
        let line_start = source.line_span(line).start;
        let before = |end| self.continuations.partition_point(|&at| at < end);
        let byte_column = (offset - line_start) as usize + 1;
        (line, byte_column - (before(offset) - before(line_start)), byte_column)
    }
}

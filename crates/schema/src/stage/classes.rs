//! What kind of type a class is, by its bases and decorators.

use std::rc::Rc;

use lockstep_core::Diagnostic;
use lockstep_python::{ClassRef, StmtKind, merge_orders};

use super::names::{Scope, Symbol, UNION_BASE};
use super::{MAX_DEPTH, Stager, too_deep};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Struct,
    Union,
    Enum {
        is_flags: bool,
    },
    /// Not part of a schema.
    Plain,
}

pub(super) struct Lineage {
    pub(super) kind: Kind,
    /// Those whose source was read, in method resolution order.
    pub(super) ancestors: Vec<ClassRef>,
    /// The last names of the others.
    outside: Vec<String>,
    /// The error for a base that could not be read, and so may have fields or members of its own.
    pub(super) unknown_base: Option<Diagnostic>,
    /// Whether its own annotations are fields.
    pub(super) is_dataclass: bool,
    /// Whether it declares fields as a record does, dataclass or not.
    pub(super) looks_like_data: bool,
}

impl Lineage {
    /// Whether it derives from one of these classes of the standard library.
    pub(super) fn has_base(&self, names: &[&str]) -> bool {
        self.outside.iter().any(|base| names.contains(&base.as_str()))
    }
}

pub(super) fn is_enum_base(name: &str) -> bool {
    ["Enum", "IntEnum", "StrEnum", "ReprEnum", "Flag", "IntFlag"].contains(&name)
}

impl Stager<'_> {
    pub(super) fn lineage(&mut self, class: &ClassRef) -> Result<Rc<Lineage>, Diagnostic> {
        if let Some(known) = self.lineages.get(class) {
            return known.clone();
        }
        let scope = Scope::of_module(&class.module);
        let lineage = self.nested(&scope, class.class.name_span, |stager| stager.trace(&scope, class)).map(Rc::new);
        self.lineages.insert(class.clone(), lineage.clone());
        lineage
    }

    fn trace(&mut self, scope: &Scope, class: &ClassRef) -> Result<Lineage, Diagnostic> {
        let (mut lines, mut outside, mut unknown_base) = (Vec::new(), Vec::new(), None);
        let mut inherits_fields = false;
        for base in &class.class.bases {
            let last_name = |name: &str| name.rsplit('.').next().unwrap_or_default().to_owned();
            match self.names.resolve(scope, base.head())? {
                Symbol::Class(parent) => {
                    let lineage = self.lineage(&parent)?;
                    self.spend(lineage.ancestors.len(), scope, base.span)?;
                    inherits_fields |= lineage.kind == Kind::Struct;
                    outside.extend_from_slice(&lineage.outside);
                    unknown_base = unknown_base.or_else(|| lineage.unknown_base.clone());
                    lines.push(std::iter::once(&parent).chain(&lineage.ancestors).cloned().collect::<Vec<_>>());
                }
                Symbol::Standard(name) => outside.push(last_name(&name)),
                // Backports of StrEnum keep its name.
                Symbol::Foreign(name) if is_enum_base(&last_name(&name)) => outside.push(last_name(&name)),
                _ => {
                    let text = scope.module.text(base.span);
                    let message = format!("cannot find the base class `{text}`, which may have fields of its own");
                    unknown_base =
                        Some(scope.error("unresolved-import", base.span, message).help(super::types::FIND_HELP));
                }
            }
        }
        outside.sort();
        outside.dedup();
        if lines.iter().map(Vec::len).max().max(Some(lines.len())) > Some(MAX_DEPTH) {
            return Err(too_deep().at(scope.module.source().at(class.class.name_span)));
        }
        lines.push(lines.iter().map(|line| line[0].clone()).collect());
        let merged = merge_orders(lines.iter().map(Vec::as_slice)).map(Option::<&_>::cloned);
        let ancestors = merged.collect::<Option<_>>().ok_or_else(|| {
            let message = format!("the bases of `{}` have no consistent order", class.class.name);
            scope.error("bad-bases", class.class.name_span, message)
        })?;

        let mut lineage = Lineage {
            kind: Kind::Plain,
            ancestors,
            outside,
            unknown_base,
            is_dataclass: false,
            looks_like_data: false,
        };
        lineage.is_dataclass = lineage.has_base(&[UNION_BASE]) || self.has_dataclass_decorator(scope, class)?;
        lineage.kind = if lineage.outside.iter().any(|base| is_enum_base(base)) {
            Kind::Enum { is_flags: lineage.has_base(&["Flag", "IntFlag"]) }
        } else if lineage.has_base(&[UNION_BASE]) {
            Kind::Union
        } else if lineage.is_dataclass || inherits_fields {
            Kind::Struct
        } else {
            Kind::Plain
        };
        let is_behaviour = lineage.has_base(&["Protocol", "ABC"])
            || lineage
                .outside
                .iter()
                .any(|base| ["Error", "Exception", "Warning"].iter().any(|end| base.ends_with(end)))
            || class.class.bindings.get("__init__").is_some();
        lineage.looks_like_data = !is_behaviour && has_annotations(class);
        Ok(lineage)
    }

    fn has_dataclass_decorator(&mut self, scope: &Scope, class: &ClassRef) -> Result<bool, Diagnostic> {
        for decorator in &class.class.decorators {
            let is_dataclass = match self.names.resolve(scope, decorator.head())? {
                Symbol::Standard(name) | Symbol::Foreign(name) => name.ends_with(".dataclass"),
                _ => false,
            };
            if is_dataclass {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn has_annotations(class: &ClassRef) -> bool {
    class.class.body.iter().any(|statement| match &statement.kind {
        StmtKind::Assign(assign) => {
            let annotation = assign.annotation.as_ref();
            annotation.is_some_and(|annotation| !matches!(annotation.head().last_name(), Some("ClassVar" | "Final")))
        }
        _ => false,
    })
}

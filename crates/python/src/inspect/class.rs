//! Describes one class.

use std::collections::BTreeSet;

use lockstep_core::Severity;

use super::Inspector;
use super::report::{ClassReport, FieldReport};
use crate::mangle;
use crate::syntax::identifier;
use crate::{Ancestor, ClassRef, Expr, Field, Module, Stmt, StmtKind, standard};

impl Inspector<'_, '_> {
    pub(super) fn add_class(&mut self, class: &ClassRef) {
        let project = self.project;
        let order = self.diagnostics.keep(project.mro(class).map_err(|error| error.with_severity(Severity::Warning)));
        let mut members = BTreeSet::new();
        add_members(class, &mut members);
        for ancestor in order.iter().flat_map(|order| &order[1..]).filter_map(Ancestor::as_class) {
            add_members(ancestor, &mut members);
        }
        let names = |order: &[Ancestor]| {
            let is_class = |ancestor: &&Ancestor| !standard::is_stand_in(&ancestor.name());
            order
                .iter()
                .filter(is_class)
                .map(|ancestor| short_name(ancestor, &class.module))
                .chain(["object".to_owned()])
                .collect()
        };
        let fields = project.dataclass_fields(class);
        let methods = project.methods(class).into_iter().map(|(name, member)| {
            let target = format!("{}.{name}", member.owner.full_name());
            (name, target)
        });
        let report = ClassReport {
            qualname: class.class.qualname.clone(),
            extent: self.extent(&class.module, class.class.span),
            mro: order.as_deref().map(names),
            is_dataclass: fields.is_some(),
            fields: fields.into_iter().flatten().map(field_report).collect(),
            methods: methods.collect(),
            members: members.into_iter().collect(),
            derives_from: self
                .options
                .bases
                .iter()
                .map(|base| (base.clone(), project.derives_from(class, base)))
                .collect(),
        };
        self.report.classes.push(report);
    }
}

fn short_name(ancestor: &Ancestor, module: &Module) -> String {
    match ancestor {
        Ancestor::Class(class) if class.module == *module => class.class.qualname.clone(),
        Ancestor::External(name) => name.strip_prefix("builtins.").unwrap_or(name).to_owned(),
        other => other.name(),
    }
}

fn add_members(class: &ClassRef, members: &mut BTreeSet<String>) {
    Stmt::walk(&class.class.body, &mut |statement| {
        let is_unbound = |decorator: &Expr| matches!(decorator.as_name(), Some("staticmethod" | "classmethod"));
        if let StmtKind::Function(method) = &statement.kind
            && !method.decorators.iter().any(is_unbound)
        {
            let names = method.body.attributes.iter().map(|store| identifier(class.module.text(store.name)));
            members.extend(names.map(|name| mangle(&class.class.name, &name).into_owned()));
        }
    });
}

fn field_report(field: Field) -> FieldReport {
    let text = |expr: &Expr| field.owner.module.text(expr.span).to_owned();
    FieldReport {
        annotation: text(&field.annotation),
        default: field.default.as_ref().map(|default| field.default_module.text(default.span).to_owned()),
        default_factory: field.default_factory.as_ref().map(text),
        init: field.init,
        kw_only: field.kw_only,
        name: field.attribute(),
    }
}

//! Describes one function.

use lockstep_core::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::Inspector;
use super::report::*;
use crate::{ClassRef, Expr, ExprKind, FunctionScope, Member, Module, NameScope, NameUse, SuperCall, Symbol, codes};

impl Inspector<'_, '_> {
    /// `receiver` is the class of `self`, if that is not the class which defines the method.
    pub(super) fn add_function(&mut self, module: &Module, function: &FunctionScope, receiver: Option<&ClassRef>) {
        let defining = function.class.as_ref().map(|class| ClassRef::new(module, class));
        let receiver = receiver.or(defining.as_ref());
        let text = |expr: &Option<Expr>| expr.as_ref().map(|expr| module.text(expr.span).to_owned());
        let (options, mut seen_operators) = (self.options, FxHashSet::default());
        let (names, attributes) = self.names(module, function);
        let report = FunctionReport {
            qualname: function.qualname.clone(),
            module: module.name().to_owned(),
            extent: self.extent(module, function.span),
            is_async: function.is_async,
            params: Vec::from_iter(function.parameters.iter().map(|parameter| ParameterReport {
                name: parameter.name.clone(),
                kind: parameter.kind,
                default: text(&parameter.default),
                annotation: text(&parameter.annotation),
                extent: self.extent(module, parameter.span),
            })),
            closure: function.closure.clone(),
            names,
            attributes,
            members: self.members(module, function, receiver),
            super_calls: (function.super_calls.iter())
                .filter(|call| is_builtin_call(function, call))
                .map(|call| self.super_call(module, call, defining.as_ref(), receiver))
                .collect(),
            mutations: (function.method_statements.iter())
                .filter(|call| options.mutating_methods.contains(&call.method))
                .map(|call| MutationReport {
                    receiver: module.text(call.receiver).to_owned(),
                    method: call.method.clone(),
                    extent: self.extent(module, call.span),
                })
                .collect(),
            operators: (function.operators.iter())
                .filter(|(operator, _)| seen_operators.insert(*operator))
                .map(|(operator, span)| OperatorReport {
                    name: operator.name(),
                    symbol: operator.symbol(),
                    function: options.operators.get(operator).cloned(),
                    extent: self.extent(module, *span),
                })
                .collect(),
            nodes: options.nodes.then(|| {
                Vec::from_iter(function.nodes.iter().map(|node| NodeReport {
                    kind: node.kind,
                    category: if node.is_statement { "statement" } else { "expression" },
                    extent: self.extent(module, node.span),
                }))
            }),
        };
        self.report.functions.push(report);
    }

    /// The names, and the chains of attributes.
    fn names(&mut self, module: &Module, function: &FunctionScope) -> (Vec<NameReport>, Vec<NameReport>) {
        let (mut names, mut attributes, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for name_use in &function.names {
            let is_variable =
                matches!(name_use.scope, NameScope::Local | NameScope::Closure) && !name_use.is_local_definition;
            let links = if is_variable { &[][..] } else { &name_use.attributes };
            let chain = links.iter().fold(name_use.name.clone(), |chain, (link, _)| chain + "." + link);
            let is_new_name = seen.insert((name_use.name.clone(), name_use.scope));
            let is_new_chain = !links.is_empty() && seen.insert((chain.clone(), name_use.scope));
            if !is_new_name && !is_new_chain {
                continue;
            }
            let (scope, symbol) =
                if is_variable { (name_use.scope, Symbol::Unknown) } else { self.meaning(module, name_use) };
            let (report, is_forbidden) =
                self.name(module, name_use.name.clone(), scope, &symbol, name_use.span, is_new_name);
            names.extend(is_new_name.then_some(report));
            if let Some(&(_, span)) = links.last()
                && is_new_chain
                && symbol != Symbol::Unknown
            {
                let symbol = links.iter().fold(symbol, |owner, (link, _)| self.project.member(&owner, link));
                attributes.push(self.name(module, chain, scope, &symbol, span, !is_forbidden).0);
            }
        }
        (names, attributes)
    }

    fn meaning(&self, module: &Module, name_use: &NameUse) -> (NameScope, Symbol) {
        let name = &name_use.name;
        match name_use.scope {
            scope @ (NameScope::Local | NameScope::Closure) => (
                scope,
                self.project.resolve_local(module, &Expr { span: name_use.span, kind: ExprKind::Name(name.clone()) }),
            ),
            _ if self.project.star_source(module, name).is_some() => {
                (NameScope::Module, self.project.resolve_name(module, name))
            }
            NameScope::Builtin => (NameScope::Builtin, Symbol::External(format!("builtins.{name}"))),
            NameScope::Module if module.bindings().get(name).is_some() => {
                (NameScope::Module, self.project.resolve_name(module, name))
            }
            scope => (scope, Symbol::Unknown),
        }
    }

    /// Also returns whether it is forbidden, which is an error if `may_refuse`.
    fn name(
        &mut self,
        module: &Module,
        name: String,
        scope: NameScope,
        symbol: &Symbol,
        span: Span,
        may_refuse: bool,
    ) -> (NameReport, bool) {
        let target = symbol.full_name();
        let as_written = matches!(scope, NameScope::Module | NameScope::Unknown).then_some(name.as_str());
        let spellings: Vec<_> = target.as_deref().into_iter().chain(as_written).collect();
        let forbidding = self.symbols.forbidding(&spellings);
        if let Some(key) = forbidding
            && may_refuse
        {
            let mut error = Diagnostic::error(codes::PYTHON_FORBIDDEN, format!("`{name}` is forbidden"));
            if key != name {
                error = error.note(format!("it is `{}`, and the table forbids `{key}`", spellings[0]));
            }
            self.diagnostics.push(error.at(module.source().at(span)));
        }
        let mapped = self.symbols.mapped(&spellings);
        (NameReport { name, scope, target, mapped, extent: self.extent(module, span) }, forbidding.is_some())
    }

    fn members(&mut self, module: &Module, function: &FunctionScope, receiver: Option<&ClassRef>) -> Vec<MemberReport> {
        let mut seen = FxHashSet::default();
        let uses = function.names.iter().filter(|name_use| name_use.is_receiver);
        let members = uses.filter_map(|name_use| {
            let (name, span) = name_use.attributes.first()?;
            let is_store = name_use.is_store && name_use.attributes.len() == 1;
            seen.insert((name, is_store)).then(|| MemberReport {
                name: name.clone(),
                is_store,
                target: receiver.and_then(|class| certain_target(self.project.lookup(class, name)?, name)),
                extent: self.extent(module, *span),
            })
        });
        members.collect()
    }

    fn super_call(
        &mut self,
        module: &Module,
        call: &SuperCall,
        defining: Option<&ClassRef>,
        receiver: Option<&ClassRef>,
    ) -> SuperReport {
        let after = match &call.class {
            Some(class) if class.as_name() != Some("__class__") => self.project.resolve_local(module, class),
            _ => defining.map_or(Symbol::Unknown, |class| Symbol::Class(class.clone())),
        };
        let target = match (&after, &call.attribute) {
            (Symbol::Class(after), Some(name)) => self.super_target(after, receiver.unwrap_or(after), name),
            _ => None,
        };
        let after = matches!(after, Symbol::Class(_) | Symbol::External(_)).then(|| after.full_name()).flatten();
        SuperReport { after, attribute: call.attribute.clone(), target, extent: self.extent(module, call.span) }
    }

    fn super_target(&self, after: &ClassRef, receiver: &ClassRef, name: &str) -> Option<String> {
        if let Some(member) = self.project.lookup_super(after, receiver, name) {
            return certain_target(member, name);
        }
        let order = self.project.mro(receiver).ok()?;
        let mut later = order.iter().skip_while(|ancestor| ancestor.as_class() != Some(after)).peekable();
        let is_all_read = later.peek().is_some() && later.all(|ancestor| ancestor.as_class().is_some());
        (is_all_read && crate::standard::is_object_attribute(name)).then(|| format!("builtins.object.{name}"))
    }
}

fn certain_target(member: Member, name: &str) -> Option<String> {
    member.is_certain.then(|| format!("{}.{name}", member.owner.full_name()))
}

/// Whether nothing shadows `super` in `call`.
fn is_builtin_call(function: &FunctionScope, call: &SuperCall) -> bool {
    let index = function.names.partition_point(|name_use| name_use.span.start < call.span.start);
    function.names.get(index).is_some_and(|name_use| name_use.scope == NameScope::Builtin)
}

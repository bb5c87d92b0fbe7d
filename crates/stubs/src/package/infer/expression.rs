//! The type of an expression.

use lockstep_python::{Binding, Call, ClassRef, Expr, ExprKind, Literal, Module, Operator, OtherExpr, Symbol};

use super::variable::Variable;
use super::{Place, Query, Type, standard};
use crate::imports::is_private;
use crate::package::meaning::makes_type;

/// A tuple with more items than this is a sequence, and not a record.
const MAX_FIXED_TUPLE: usize = 8;

pub(super) fn literal_type(literal: &Literal) -> Type {
    match literal {
        Literal::None => Type::None,
        Literal::Bool(_) => Type::plain("bool"),
        Literal::Int(_) => Type::plain("int"),
        Literal::Float(_) => Type::plain("float"),
        Literal::Imaginary(_) => Type::plain("complex"),
        Literal::Str(_) => Type::plain("str"),
        Literal::Bytes(_) => Type::plain("bytes"),
        _ => Type::Unknown,
    }
}

fn is_super(expr: &Expr) -> bool {
    expr.as_call().is_some_and(|call| call.function.as_name() == Some("super"))
}

impl Query<'_> {
    pub(in crate::package) fn expression(&mut self, place: Place<'_>, expr: &Expr) -> Type {
        if !self.spend(1) {
            return Type::Unknown;
        }
        match &expr.kind {
            ExprKind::Literal(literal) => literal_type(literal),
            ExprKind::Other(OtherExpr::FormattedString) => Type::plain("str"),
            ExprKind::Other(OtherExpr::ListComprehension) => Type::Standard("list", vec![Type::Unknown]),
            ExprKind::Other(OtherExpr::SetComprehension) => Type::Standard("set", vec![Type::Unknown]),
            ExprKind::Other(OtherExpr::DictComprehension) => Type::Standard("dict", vec![Type::Unknown; 2]),
            ExprKind::Other(OtherExpr::Generator) if !place.module.text(expr.span).contains("async ") => {
                Type::Standard("collections.abc.Generator", vec![Type::Unknown, Type::None, Type::None])
            }
            ExprKind::List(items) => Type::Standard("list", vec![self.elements(place, items)]),
            ExprKind::Set(items) => Type::Standard("set", vec![self.elements(place, items)]),
            ExprKind::Tuple(items) => self.tuple(place, items),
            ExprKind::Dict(entries) if entries.iter().all(|(key, _)| key.is_some()) => {
                let keys = self.elements(place, entries.iter().filter_map(|(key, _)| key.as_ref()));
                Type::Standard("dict", vec![keys, self.elements(place, entries.iter().map(|(_, value)| value))])
            }
            ExprKind::Dict(_) => Type::Standard("dict", vec![Type::Unknown; 2]),
            ExprKind::Unary(Operator::Not, _) => Type::plain("bool"),
            ExprKind::Unary(_, operand) => {
                let operand = self.expression(place, operand);
                if matches!(operand.scalar(), "int" | "float") { operand } else { Type::Unknown }
            }
            ExprKind::Binary(left, operator, right) => self.binary(place, left, *operator, right),
            ExprKind::Compare(left, rest) => self.comparison(place, left, rest),
            ExprKind::Boolean(operator, parts) => Type::union(parts.iter().enumerate().map(|(index, part)| {
                let ty = self.expression(place, part);
                if *operator == Operator::Or && index + 1 < parts.len() { ty.without_none() } else { ty }
            })),
            ExprKind::Conditional(parts) => self.conditional(place, parts),
            ExprKind::Call(call) => self.call(place, call),
            ExprKind::Name(_) | ExprKind::Attribute(..) => self.reference(place, expr),
            _ => Type::Unknown,
        }
    }

    /// A container that holds only `None` is waiting to be filled, and a reader of a mixed one knows what is where.
    fn elements<'e>(&mut self, place: Place<'_>, items: impl IntoIterator<Item = &'e Expr>) -> Type {
        let ty = Type::union(items.into_iter().map(|item| self.expression(place, item)));
        if ty.members().len() > 1 || ty == Type::None { Type::Unknown } else { ty }
    }

    fn tuple(&mut self, place: Place<'_>, items: &[Expr]) -> Type {
        let is_open = items.iter().any(|item| matches!(item.kind, ExprKind::Starred(_)));
        if is_open || items.is_empty() || items.len() > MAX_FIXED_TUPLE {
            return Type::Standard("tuple", vec![self.elements(place, items), Type::Ellipsis]);
        }
        let mut types: Vec<Type> = items.iter().map(|item| self.expression(place, item)).collect();
        if place.function.is_none() && types.iter().all(|ty| *ty == types[0]) {
            types.splice(1.., [Type::Ellipsis]);
        }
        Type::Standard("tuple", types)
    }

    fn binary(&mut self, place: Place<'_>, left: &Expr, operator: Operator, right: &Expr) -> Type {
        let left = self.expression(place, left);
        if left == Type::Unknown || (matches!(left.scalar(), "str" | "bytes") && operator == Operator::Mod) {
            return left;
        }
        let is_natural = matches!(right.as_literal(), Some(Literal::Int(_)));
        let right = self.expression(place, right);
        match (left.scalar(), operator, right.scalar()) {
            ("int", Operator::Pow, "int") if is_natural => left,
            (_, Operator::Pow, _) => Type::Unknown,
            ("int", Operator::Div, "int") | ("int" | "float", _, "float") | ("float", _, "int") => Type::plain("float"),
            ("int", _, "int") | ("str", Operator::Add, "str") | ("bytes", Operator::Add, "bytes") => left,
            ("str" | "bytes", Operator::Mult, "int") => left,
            ("str" | "bytes", Operator::Add | Operator::Mult, _) if right == Type::Unknown => left,
            ("int", Operator::Mult, "str" | "bytes") => right,
            _ if left == right && matches!(left, Type::Standard("list" | "set" | "frozenset" | "dict", _)) => left,
            _ => Type::Unknown,
        }
    }

    /// `==` and `<` may give anything, such as an array, unless a builtin is asked about a builtin.
    fn comparison(&mut self, place: Place<'_>, left: &Expr, rest: &[(Operator, Expr)]) -> Type {
        let mut is_builtin = |operand: &Expr| {
            matches!(self.expression(place, operand), Type::Standard(..))
                || place
                    .module
                    .qualify(operand.head())
                    .is_some_and(|name| name.starts_with("sys.") || name == "os.name")
        };
        let is_test = |operator| matches!(operator, Operator::Is | Operator::IsNot | Operator::In | Operator::NotIn);
        let gives_bool = rest.iter().all(|(operator, _)| is_test(*operator))
            || (is_builtin(left) && rest.iter().all(|(_, operand)| is_builtin(operand)));
        if gives_bool { Type::plain("bool") } else { Type::Unknown }
    }

    fn conditional(&mut self, place: Place<'_>, [test, body, otherwise]: &[Expr; 3]) -> Type {
        let (tested, is_none_when) = match &test.kind {
            ExprKind::Compare(left, rest) => match &rest[..] {
                [(operator @ (Operator::Is | Operator::IsNot), right)]
                    if right.as_literal() == Some(&Literal::None) =>
                {
                    (&**left, *operator == Operator::Is)
                }
                _ => (test, false),
            },
            _ => (test, false),
        };
        Type::union([(body, true), (otherwise, false)].map(|(arm, outcome)| {
            let is_guarded = outcome != is_none_when && place.module.text(arm.span) == place.module.text(tested.span);
            let ty = self.expression(place, arm);
            if is_guarded { ty.without_none() } else { ty }
        }))
    }

    fn reference(&mut self, place: Place<'_>, expr: &Expr) -> Type {
        if let Some(local) = expr.as_name().and_then(|name| self.local(place, name, expr.span.start)) {
            return local;
        }
        if matches!(expr.as_name(), Some("__name__" | "__file__")) {
            return Type::plain("str");
        }
        if let ExprKind::Attribute(owner, name) = &expr.kind {
            match self.symbol(place, owner) {
                Symbol::Class(class) if self.project.is_enum(&class) && !name.starts_with('_') => {
                    return self.index.is_enum_member(&class, name).then(|| Type::Instance(class)).into();
                }
                Symbol::Module(_) | Symbol::External(_) | Symbol::Class(_) => {}
                _ => {
                    let owner = self.expression(place, owner);
                    return self.follow(|this| this.attribute(&owner, name));
                }
            }
        }
        let Symbol::Variable(home, name, binding) = self.symbol(place, expr) else { return Type::Unknown };
        let all = home.bindings().all(&name);
        self.follow(|this| match this.spend(all.len()) && all.iter().any(|it| it.span() == binding.span()) {
            true => this.global(&home, &name, all),
            false => this.in_class_body(&home, &name, binding),
        })
    }

    fn in_class_body(&mut self, module: &Module, name: &str, binding: Binding) -> Type {
        let variable = Variable { place: Place::top(module), name, bindings: &[binding], stores: &[] };
        self.declared(variable).unwrap_or_else(|| self.undeclared(variable))
    }

    /// What a dotted name means, unless it starts with a local variable.
    fn symbol(&mut self, place: Place<'_>, expr: &Expr) -> Symbol {
        let mut root = expr;
        while let ExprKind::Attribute(owner, _) = &root.kind {
            root = owner;
        }
        match root.as_name() {
            Some(name) if !self.is_local(place, name) => self.project.resolve(place.module, expr),
            _ => Symbol::Unknown,
        }
    }

    fn call(&mut self, place: Place<'_>, call: &Call) -> Type {
        if let Some(class) = call.function.as_name().and_then(|name| self.class_parameter(place, name)) {
            return class;
        }
        match (self.symbol(place, call.function.head()), &call.function.kind) {
            (Symbol::Class(_), ExprKind::Subscript(..)) => self.annotation(place, &call.function),
            (_, ExprKind::Subscript(..) | ExprKind::Call(_)) => Type::Unknown,
            (Symbol::Class(class), _) => self.construct(class),
            (Symbol::External(name), _) => standard::call(&name, || {
                call.arguments.first().map_or(Type::Unknown, |first| self.expression(place, first))
            }),
            (Symbol::Variable(home, _, Binding::Assign(assign)), _)
                if assign.value.as_ref().is_some_and(|value| makes_type(self.project, &home, value)) =>
            {
                self.annotation(place, &call.function)
            }
            (Symbol::Function(home, function), _) if home.bindings().all(&function.name).len() == 1 => self
                .follow(|this| this.result_of_call(Place::top(&home).inside(&function)).seen_through(&Type::Unknown)),
            (_, ExprKind::Attribute(owner, name)) if is_super(owner) => {
                self.follow(|this| this.super_call(place, name))
            }
            (_, ExprKind::Attribute(owner, name)) => {
                let owner = match self.symbol(place, owner) {
                    Symbol::Class(class) => Type::Instance(class),
                    _ => self.expression(place, owner),
                };
                match owner {
                    Type::Standard(..) => standard::method(&owner, name),
                    _ => self.follow(|this| this.method_call(&owner, name)),
                }
            }
            _ => Type::Unknown,
        }
    }

    /// An annotated `__new__` may say that the call gives something else.
    fn construct(&mut self, class: ClassRef) -> Type {
        // Nothing tells what its project's decorator makes of a private class, so it is better not shown.
        let is_own =
            |decorator: &Expr| !matches!(self.project.resolve(&class.module, decorator.head()), Symbol::External(_));
        if is_private(&class.class.name) && class.class.decorators.iter().any(is_own) {
            return Type::Unknown;
        }
        let new = self.project.lookup(&class, "__new__");
        let instance = Type::Instance(class);
        match new.map(|member| member.binding) {
            Some(Binding::Function(function)) if function.returns.is_some() => {
                self.follow(|this| this.method_call(&instance, "__new__"))
            }
            _ => instance,
        }
    }
}

//! From an annotation to a [`Type`].

use lockstep_core::{Diagnostic, Exhausted, Span};
use lockstep_model::{Effect, Type, codes};
use lockstep_python::{Binding, Expr, ExprKind, Literal, Module, Operator, Symbol, Value};

use super::aliases::Alias;
use super::forms::Form;
use super::reader::{Name, Written};
use super::record::{Built, Model};
use super::{Builder, MAX_DEPTH, Side, error, is_fatal, library, past_limit, quote};
use crate::gap::GapKind;
use crate::values;

pub(super) const FIND_HELP: &str =
    "if it is part of the schema, name the folder that holds its package with `--python-path`";

/// A type, and the field id that `Annotated` gives it.
pub(super) type Annotated = (Type, Option<i128>);

impl Builder<'_> {
    /// A part that is not a type is opaque, and an error in a versioned schema.
    pub(super) fn annotation(&mut self, module: &Module, expr: &Expr) -> Result<Annotated, Diagnostic> {
        match self.nested(module, expr.span, |builder| builder.translate(module, expr)) {
            Err(cause) if !is_fatal(&cause, module) => {
                let name = Vec::from_iter(module.text(expr.span).split_whitespace()).join(" ");
                // What it names may change while its text does not.
                if cause.code() == lockstep_python::codes::CONDITIONAL_DEFINITION || expr.as_call().is_some() {
                    let mut code = self.reader.code("definition", &name, Effect::Unknown, &Written::new(module, expr));
                    code.digest = self.reader.doubtful_digest(&Written::new(module, expr), &cause);
                    self.current.code.push(code);
                }
                self.cannot_guard(GapKind::Type, &name, cause);
                Ok((Type::Opaque(name), None))
            }
            result => result,
        }
    }

    fn translate(&mut self, module: &Module, expr: &Expr) -> Result<Annotated, Diagnostic> {
        match &expr.kind {
            ExprKind::Literal(Literal::None) => Ok((Type::Null, None)),
            ExprKind::Literal(Literal::Str(_)) => self.annotation(module, &module.parse_quoted(expr)?),
            ExprKind::Binary(_, Operator::BitOr, _) => Ok((Type::union(self.types(module, operands(expr))?), None)),
            ExprKind::Subscript(head, index) => self.named(module, expr.span, head, Some(index)),
            ExprKind::Name(_) | ExprKind::Attribute(..) => self.named(module, expr.span, expr, None),
            _ => Ok((self.constructed(&Written::new(module, expr))?, None)),
        }
    }

    /// The type that an annotation writes.
    pub(super) fn written_type(&mut self, annotation: &Written) -> Result<Type, Diagnostic> {
        self.quietly(Side::Written, |builder| Ok(builder.annotation(&annotation.module, &annotation.expr)?.0))
    }

    /// Runs `work` for one side of a type, and drops what it finds wrong or unknown. Only a limit stops it.
    pub(super) fn quietly<T>(&mut self, side: Side, work: impl FnOnce(&mut Self) -> T) -> T {
        let (gaps, code, errors) = (self.gaps.len(), self.current.code.len(), std::mem::take(&mut self.errors));
        let outer =
            (std::mem::replace(&mut self.current.side, side), std::mem::take(&mut self.current.needs_every_name));
        let result = work(self);
        (self.current.side, self.current.needs_every_name) = outer;
        self.gaps.truncate(gaps);
        self.current.code.truncate(code);
        self.errors = errors;
        result
    }

    fn by_side(&mut self, read: Type, written: Type) -> Type {
        self.current.writes_otherwise = true;
        if self.current.side == Side::Read { read } else { written }
    }

    pub(super) fn types<'e>(
        &mut self,
        module: &Module,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<Vec<Type>, Diagnostic> {
        exprs.into_iter().map(|expr| Ok(self.annotation(module, expr)?.0)).collect()
    }

    /// A type that a library's function makes, such as `conint(ge=0)`.
    fn constructed(&mut self, call: &Written) -> Result<Type, Diagnostic> {
        let (module, span) = (&call.module, call.expr.span);
        let applied = self.reader.applied(call);
        let form = library::form(&applied.name).filter(|_| library::is_library(applied.name.package()));
        let why = "is not a type that can be worked out without running Python";
        let form = form.ok_or_else(|| unsupported(module, span, why))?;
        let item = applied.first("item_type").map(|item| item.expr);
        let (ty, _) = self.apply(module, span, form, item.as_ref())?;
        self.marked(ty, std::slice::from_ref(call))
    }

    /// The type with the constraints in `metadata`. The code there becomes the current definition's.
    pub(super) fn marked(&mut self, ty: Type, metadata: &[Written]) -> Result<Type, Diagnostic> {
        if metadata.is_empty() {
            return Ok(ty);
        }
        let marks = self.reader.marks(metadata, self.current.holder.as_ref().map(|holder| &*holder.record));
        self.current.code.extend(marks.code);
        let picked = match marks.pick {
            Some(pick) => Type::union_picking([ty], pick),
            None => ty,
        };
        let ty = picked.constrained(&marks.constraints);
        let written = match &marks.serializer {
            Some((returned, keeps_null)) => self.serialized(&ty, returned, *keeps_null)?,
            None if marks.is_unchecked => ty.clone(),
            None => return Ok(ty),
        };
        Ok(self.by_side(if marks.is_unchecked { Type::Any } else { ty }, written))
    }

    /// `head` or `head[index]`, which covers `span`.
    fn named(
        &mut self,
        module: &Module,
        span: Span,
        head: &Expr,
        index: Option<&Expr>,
    ) -> Result<Annotated, Diagnostic> {
        self.spend(head.span.range().len() / 16, module, span)?;
        if let Some(ty) = head.as_name().and_then(|name| self.bound_variable(name)) {
            self.spend(ty.parts().count(), module, span)?;
            if depth(&ty) + self.expansions.len() > MAX_DEPTH {
                return Err(past_limit(Exhausted::Depth).at(module.source().at(span)));
            }
            return Ok((ty, None));
        }
        let ty = match self.reader.project.resolve_type(module, head)? {
            Symbol::External(name) => match library::form(&Name(name.clone())) {
                Some(form) => return self.apply(module, span, form, index),
                None => {
                    let name = self.foreign(module, head.span, Name(name));
                    Type::Opaque(name + &self.foreign_arguments(module, index)?)
                }
            },
            Symbol::Variable(home, name, binding) => {
                let arguments = self.types(module, index.map(Expr::items).unwrap_or_default())?;
                match self.model_of_variable(&home, &name, &binding) {
                    Some(model) => self.model_type(&model, arguments, module, span)?,
                    None => return self.expand(module, span, Alias { module: home, name, binding }, arguments),
                }
            }
            Symbol::Class(class) => {
                let model = Model::Class(class);
                let index = index.filter(|_| self.is_type(&model));
                let arguments = self.types(module, index.map(Expr::items).unwrap_or_default())?;
                self.model_type(&model, arguments, module, span)?
            }
            // The check reports this as a dangling reference, beside its other findings.
            Symbol::Unknown if index.is_none() && self.current.needs_every_name => {
                Type::Named(head.dotted_name().unwrap_or_default())
            }
            Symbol::Unknown => return Err(unsupported(module, head.span, "is not defined")),
            _ => return Err(unsupported(module, head.span, "is not a type")),
        };
        Ok((ty, None))
    }

    /// The class that a variable holds, after `Row = TypedDict(...)` or `Row = register(Row)`.
    pub(super) fn model_of_variable(&self, module: &Module, name: &str, binding: &Binding) -> Option<Model> {
        let Binding::Assign(assign) = binding else { return None };
        let call = assign.value.as_ref().filter(|value| value.as_call().is_some())?;
        let rebound = module.bindings().all(name).iter().find_map(|earlier| match earlier {
            Binding::Class(class) => Some(lockstep_python::ClassRef::new(module, class)),
            _ => None,
        });
        let is_wrapped = |class: &_| self.reader.project.decorators(class).iter().any(|it| it.span == call.span);
        let built = Model::Built(Built::new(name, &Written::new(module, call)));
        rebound.filter(is_wrapped).map(Model::Class).or_else(|| self.is_type(&built).then_some(built))
    }

    fn model_type(
        &mut self,
        model: &Model,
        arguments: Vec<Type>,
        module: &Module,
        span: Span,
    ) -> Result<Type, Diagnostic> {
        let name = model.local_name();
        if self.selection.excludes(&model.qualname()) {
            return Ok(Type::Opaque(name.to_owned()));
        }
        if self.is_type(model) {
            return self.claim_model(model, arguments).map(|id| Type::Named(id.to_string()));
        }
        if let Model::Class(class) = model {
            if self.has_unreadable_base(class) && self.declares_fields(class) {
                self.errors.push(self.unreadable_base(model).also(module.source().at(span), "a guarded type holds it"));
            }
            self.current.code.push(self.reader.declaration_code(class));
        }
        let cause = unsupported(module, span, "is not a model or an enum, so it is compared by name");
        self.add_gap(GapKind::Type, name, cause.also(model.location(), "defined here"));
        Ok(Type::Opaque(name.to_owned()))
    }

    fn foreign(&mut self, module: &Module, span: Span, name: Name) -> String {
        let cause = if library::is_known(&name) {
            unsupported(module, span, "has no stored form that is known")
        } else {
            let message = format!("cannot find the module that defines `{}`", name.0);
            error(module, lockstep_python::codes::UNRESOLVED_IMPORT, span, message).help(FIND_HELP)
        };
        // `typing` and `collections.abc` have the same names.
        let is_typing = matches!(name.package(), "typing" | "collections" | "builtins");
        let name = if is_typing { name.last().replace("Type", "type") } else { name.0 };
        self.add_gap(GapKind::Type, &name, cause);
        name
    }

    /// The square brackets of a foreign type. The models in them are guarded, since it is likely to hold them.
    fn foreign_arguments(&mut self, module: &Module, index: Option<&Expr>) -> Result<String, Diagnostic> {
        let Some(index) = index else { return Ok(String::new()) };
        // An argument need not be a type at all.
        let arguments = self.quietly(self.current.side, |builder| builder.types(module, index.items()));
        let class_name = |id: &str| match id.parse().ok().and_then(|id: usize| self.claims.get(id)) {
            Some(claim) => claim.subject.qualname().rsplit('.').next().unwrap_or_default().to_owned(),
            None => id.to_owned(),
        };
        let spell = |ty: Type| ty.map(&|part| if let Type::Opaque(name) = part { Type::Named(name) } else { part });
        let spelled = arguments?.into_iter().map(|ty| spell(ty.renamed(&class_name)).to_string());
        Ok(format!("[{}]", Vec::from_iter(spelled).join(", ")))
    }

    fn apply(
        &mut self,
        module: &Module,
        span: Span,
        form: Form,
        index: Option<&Expr>,
    ) -> Result<Annotated, Diagnostic> {
        let any = || Box::new(Type::Any);
        let mut one = |expr: &Expr| self.annotation(module, expr).map(|(ty, _)| Box::new(ty));
        let ty = match (form, index.map(Expr::items)) {
            (Form::Simple(ty), None) => ty,
            (Form::Uneven(read, written), None) => self.by_side(read, written),
            (Form::Unchecked, None | Some([_])) => {
                let declared = index.map(&mut one).transpose()?;
                self.by_side(Type::Any, declared.map_or(Type::Any, |ty| *ty))
            }
            (Form::Wrapper(effect), Some([inner])) => {
                self.note_effect(module, span, effect);
                return self.annotation(module, inner);
            }
            (Form::Coded(ty, effect), None) => {
                self.note_effect(module, span, effect);
                ty
            }
            (Form::List, None) => Type::List(any()),
            (Form::Set, None) => Type::Set(any()),
            (Form::Tuple, None) => Type::OpenTuple(any()),
            (Form::Dict, None) => Type::Map(Box::new([Type::Any, Type::Any])),
            (Form::List, Some([item])) => Type::List(one(item)?),
            (Form::Set, Some([item])) => Type::Set(one(item)?),
            (Form::Dict, Some([key, value])) => Type::Map(Box::new([*one(key)?, *one(value)?])),
            (Form::Optional, Some([inner])) => Type::union([*one(inner)?, Type::Null]),
            (Form::Tuple, Some([item, last])) if last.as_literal() == Some(&Literal::Ellipsis) => {
                Type::OpenTuple(one(item)?)
            }
            (Form::Tuple, Some(items)) => Type::Tuple(self.types(module, items)?),
            (Form::Union, Some(items @ [_, ..])) => Type::union(self.types(module, items)?),
            (Form::Literal, Some(items @ [_, ..])) => {
                Type::union(items.iter().map(|item| self.literal(module, item)).collect::<Result<Vec<_>, _>>()?)
            }
            (Form::Own, None) => Type::Named(self.current.id.clone()),
            (Form::Transparent, None) => Type::Any,
            (Form::Transparent, Some([inner])) => return self.annotation(module, inner),
            (Form::Annotated, Some([inner, metadata @ ..])) if !metadata.is_empty() => {
                let (ty, inner_id) = self.annotation(module, inner)?;
                let id = if inner_id.is_some() { inner_id } else { self.field_id(module, metadata)? };
                let items = metadata.iter().filter(|item| item.as_literal().is_none());
                return Ok((self.marked(ty, &Vec::from_iter(items.map(|item| Written::new(module, item))))?, id));
            }
            _ => return Err(unsupported(module, span, "has the wrong number of arguments")),
        };
        Ok((ty, None))
    }

    /// Notes that the library's type at `span` does more than its stored form shows.
    fn note_effect(&mut self, module: &Module, span: Span, effect: Effect) {
        let name = module.text(span).split('[').next().unwrap_or_default().rsplit('.').next().unwrap_or_default();
        self.current.code.push(super::unknown::code(
            "annotation",
            name,
            effect,
            name.to_owned(),
            module.source().at(span),
        ));
    }

    /// The first integer among `Annotated`'s metadata.
    fn field_id(&mut self, module: &Module, metadata: &[Expr]) -> Result<Option<i128>, Diagnostic> {
        for expr in metadata.iter().filter(|expr| expr.as_call().is_none() && expr.as_str().is_none()) {
            match self.constants.of(module, expr).as_ref().map(Value::stored) {
                Ok(Value::Int(id)) => return Ok(Some(*id)),
                Err(error)
                    if error.code() != lockstep_python::codes::NOT_CONSTANT
                        || matches!(expr.kind, ExprKind::Binary(..)) =>
                {
                    return Err(error.clone());
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn literal(&mut self, module: &Module, expr: &Expr) -> Result<Type, Diagnostic> {
        match self.constants.of(module, expr).as_ref().map(Value::stored) {
            Ok(Value::Int(number)) if i64::try_from(*number).is_err() => {
                Err(unsupported(module, expr.span, "does not fit in 64 signed bits"))
            }
            Ok(value @ (Value::None | Value::Bool(_) | Value::Int(_) | Value::Str(_))) => {
                Ok(Type::literal(&values::stored(value)))
            }
            Ok(_) => Err(unsupported(module, expr.span, "is not an integer, a string, a bool or `None`")),
            // Another `Literal` may stand inside this one, or a member of a foreign enum.
            Err(error) => match self.annotation(module, expr) {
                Ok((ty, _)) if matches!(ty.alternatives(), [Type::Literal(_) | Type::Opaque(_)]) => Ok(ty),
                _ => Err(error.clone()),
            },
        }
    }
}

/// The operands of a chain of `|`, which leans left and may be longer than the limit on depth.
pub(super) fn operands(mut rest: &Expr) -> Vec<&Expr> {
    let mut operands = Vec::new();
    while let ExprKind::Binary(left, Operator::BitOr, right) = &rest.kind {
        operands.push(&**right);
        rest = left;
    }
    operands.into_iter().chain([rest]).rev().collect()
}

pub(super) fn depth(ty: &Type) -> usize {
    1 + ty.arguments().iter().map(depth).max().unwrap_or(0)
}

pub(super) fn unsupported(module: &Module, span: Span, why: &str) -> Diagnostic {
    error(module, codes::UNSUPPORTED_TYPE, span, format!("{} {why}", quote(module, span)))
}

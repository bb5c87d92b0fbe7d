//! How one field is read and written.

use std::collections::BTreeSet;
use std::rc::Rc;

use lockstep_model::{Absence, Code, Effect, Field, Keys, Type, Unrecorded, Value, Writing};
use lockstep_rust::quote::ToTokens;
use lockstep_rust::syn::spanned::Spanned;
use lockstep_rust::syn::{self, Expr};
use lockstep_rust::{Reach, Scope, Ty, name_of, segments};
use serde_derive_internals::ast::{self, Data};
use serde_derive_internals::attr;
use serde_derive_internals::name::{MultiName, Name};

use super::derives::{Derives, Way};
use super::foreign::Form;
use super::reader::{Outcome, Reader, Site, Subject};

/// How many transparent wrappers are looked through.
const MAX_WRAPPERS: usize = 16;

/// The type that a field belongs to.
#[derive(Clone, Copy)]
pub(super) struct Holder<'h> {
    pub(super) subject: &'h Subject,
    pub(super) attributes: &'h attr::Container,
    pub(super) derives: &'h Derives,
}

impl Holder<'_> {
    pub(super) fn is_generic(self) -> bool {
        self.subject.scope.own.as_ref().is_some_and(|own| own.arguments().contains(&Ty::Open))
    }
}

/// The values for which a function of `skip_serializing_if` is true.
enum Test {
    IsNone,
    IsEmpty,
    Equals(Value),
}

/// serde refuses data that holds two keys of one field, so their order means nothing.
pub(super) fn keys(name: &MultiName, aliases: &BTreeSet<Name>) -> Keys {
    let read: BTreeSet<_> = aliases.iter().chain([name.deserialize_name()]).map(|it| it.value.clone()).collect();
    Keys { read: read.into_iter().collect(), ..Keys::only(&name.serialize_name().value) }
}

/// Whether serde fills a `&str` or a `&Path` in the field from the input itself.
fn borrows_text(written: &ast::Field<'_>) -> bool {
    if written.attrs.borrowed_lifetimes().is_empty() || written.attrs.deserialize_with().is_some() {
        return false;
    }
    let text = written.ty.to_token_stream().to_string();
    let mut referents = text.split('&').skip(1).filter_map(|rest| rest.split([',', '>', ')', '<']).next());
    referents.any(|it| matches!(it.split_whitespace().next_back(), Some("str" | "Path")))
}

pub(super) fn member_name(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(name) => name_of(name),
        syn::Member::Unnamed(position) => position.index.to_string(),
    }
}

impl Reader<'_> {
    pub(super) fn field(&mut self, holder: Holder<'_>, written: &ast::Field<'_>) -> Outcome<Field> {
        let (scope, attributes) = (&holder.subject.scope, &written.attrs);
        let span = written.original.ident.as_ref().map_or_else(|| written.ty.span(), syn::Ident::span);
        let (site, ty) = (Site { module: scope.module, span }, self.project.ty(written.ty, scope)?);
        let mut field = Field::new(&member_name(&written.member), Type::Null);
        field.origin = self.origin(span, &written.original.attrs);
        field.keys = keys(attributes.name(), attributes.aliases());
        (field.is_read, field.is_flattened) = (!attributes.skip_deserializing(), attributes.flatten());
        let may_be_missing = self.adapt(written, &ty, scope, site, &mut field)?;
        if field.is_read && holder.derives.reading == Way::Derived && borrows_text(written) {
            field.code.push(Code {
                kind: "borrowed string".to_owned(),
                name: "&str".to_owned(),
                effect: Effect::Borrows,
                digest: "borrowed".to_owned(),
                hides_form: Unrecorded(false),
                origin: field.origin.clone(),
            });
        }

        field.absence = match (attributes.default(), holder.attributes.default()) {
            _ if !field.is_read => Absence::Refused,
            (attr::Default::None, attr::Default::None) if may_be_missing => Absence::Empty,
            (attr::Default::None, attr::Default::None) => Absence::Refused,
            (attr::Default::None, of_holder) => self.default_from_holder(of_holder, &field.name, &ty, scope, site)?,
            (own, _) => self.own_default(own, &ty, scope, site)?,
        };
        if let Absence::Unknown(_) = field.absence {
            let message = format!("the default of `{}` takes running code", field.name);
            let cause = lockstep_core::Diagnostic::error(crate::codes::UNGUARDED_CODE, message);
            self.add_gap(crate::gap::GapKind::Default, &field.name, cause, field.origin.location.clone());
        }

        let is_always = written.original.attrs.iter().any(|it| it.path().is_ident("serialize_always"));
        if attributes.skip_serializing() {
            field.writing = Writing::Never;
        } else if let Some(path) = attributes.skip_serializing_if() {
            self.skip_if(path, &ty, scope, site, &mut field)?;
        } else if holder.derives.skips_none && !is_always && is_spelled_as_option(written.ty) {
            field.writing = Writing::UnlessNull;
        }
        Ok(field)
    }

    fn skip_if(&mut self, path: &syn::ExprPath, ty: &Ty, scope: &Scope, site: Site, field: &mut Field) -> Outcome<()> {
        let is_empty = |value: &Value| [Value::List(vec![]), Value::Object(vec![]), "".into()].contains(value);
        field.writing = match (self.test(path, ty, scope, site), field.default()) {
            (Some(Test::IsNone | Test::Equals(Value::Null)), _) => Writing::UnlessNull,
            (Some(Test::IsEmpty), Some(default)) if is_empty(default) => Writing::UnlessDefault,
            (Some(Test::Equals(value)), Some(default)) if value == *default => Writing::UnlessDefault,
            _ => {
                let digest = self.project.digest_of_tokens(path.to_token_stream(), scope, &ty.items(), Reach::Code)?;
                let name = segments(&path.path).join("::");
                let mut code = self.code("condition", &name, Effect::Writes, digest, self.location(site.span));
                code.hides_form.0 = false;
                field.code.push(code);
                Writing::Sometimes
            }
        };
        // A wrapper of an option does not show that it may be null.
        if field.writing == Writing::UnlessNull && !matches!(field.ty, Type::Optional(_) | Type::Any | Type::Null) {
            field.ty = Type::Optional(Box::new(field.ty.clone()));
        }
        Ok(())
    }

    fn test(&mut self, path: &syn::ExprPath, ty: &Ty, scope: &Scope, site: Site) -> Option<Test> {
        let by_name = |name: &str| match name {
            "is_none" => Some(Test::IsNone),
            "is_null" => Some(Test::Equals(Value::Null)),
            "is_empty" => Some(Test::IsEmpty),
            "not" => Some(Test::Equals(Value::Bool(false))),
            _ => None,
        };
        let names = segments(&path.path);
        let Some(item) = self.project.value_named(&names, scope) else { return by_name(names.last()?) };
        let (function, inner) = (self.project.function(item)?, self.project.generic_scope(item).ok()?);
        let [parameter] = &function.parameters[..] else { return None };
        match &function.value {
            Expr::Unary(it) if matches!(it.op, syn::UnOp::Not(_)) && is_parameter(&it.expr, parameter) => {
                by_name("not")
            }
            Expr::Binary(it) if matches!(it.op, syn::BinOp::Eq(_)) && is_parameter(&it.left, parameter) => {
                self.value(&it.right, ty, &inner, site).map(Test::Equals)
            }
            Expr::MethodCall(call) if call.args.is_empty() => {
                // The method is known only if it is that of a foreign type: the field's own, or the one that it wraps.
                let called_on = match &*call.receiver {
                    Expr::Field(it) if is_parameter(&it.base, parameter) => self.wrapped(ty).ok()??,
                    receiver if is_parameter(receiver, parameter) => ty.clone(),
                    _ => return None,
                };
                by_name(&call.method.to_string()).filter(|_| matches!(called_on, Ty::Foreign(..)))
            }
            _ => None,
        }
    }

    /// What a transparent struct holds.
    fn wrapped(&mut self, ty: &Ty) -> Outcome<Option<Ty>> {
        let Ty::Defined(item, arguments) = ty else { return Ok(None) };
        let has_options = |it: &Rc<syn::DeriveInput>| it.attrs.iter().any(|it| it.path().is_ident("serde"));
        let Some(declaration) = self.project.declaration(*item).filter(has_options) else { return Ok(None) };
        let derives = self.derives(*item)?;
        if derives.reading != Way::Derived {
            return Ok(None);
        }
        let (container, scope) = (self.container_of(&declaration, &derives)?, self.project.scope(*item, arguments)?);
        let only = match &container.data {
            Data::Struct(_, fields) => {
                fields.iter().find(|it| it.attrs.transparent() && it.attrs.deserialize_with().is_none())
            }
            Data::Enum(_) => None,
        };
        let proxy = container.attrs.type_from().or(container.attrs.type_try_from());
        only.map(|field| field.ty).or(proxy).map(|held| self.project.ty(held, &scope)).transpose()
    }

    /// Whether serde reads a missing key as `None`. It does if the type asks for an option first.
    pub(super) fn takes_missing_key(&mut self, ty: &Ty, site: Site) -> Outcome<bool> {
        let mut ty = ty.clone();
        for _ in 0..MAX_WRAPPERS {
            let inner = match &ty {
                Ty::Foreign(path, arguments) => match self.form(path, site)? {
                    Some(Form::Option) => return Ok(true),
                    Some(Form::Pointer) => arguments.first().cloned(),
                    _ => None,
                },
                _ => self.wrapped(&ty)?,
            };
            let Some(inner) = inner else { break };
            ty = inner;
        }
        Ok(false)
    }
}

fn is_parameter(expression: &Expr, name: &str) -> bool {
    match expression {
        Expr::Unary(it) if matches!(it.op, syn::UnOp::Deref(_)) => is_parameter(&it.expr, name),
        Expr::Paren(it) => is_parameter(&it.expr, name),
        Expr::Path(it) => it.path.is_ident(name),
        _ => false,
    }
}

/// serde_with's macros see only the spelling, and not what an alias stands for.
pub(super) fn is_spelled_as_option(ty: &syn::Type) -> bool {
    matches!(serde_derive_internals::ungroup(ty), syn::Type::Path(it) if it.path.segments.last().is_some_and(|last| last.ident == "Option"))
}

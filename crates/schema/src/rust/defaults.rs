//! The values of defaults, as far as literals, constants and `Default` give them.

use lockstep_model::{Absence, Type, Value};
use lockstep_rust::quote::ToTokens;
use lockstep_rust::syn::punctuated::Punctuated;
use lockstep_rust::syn::{self, Expr, Lit};
use lockstep_rust::{ItemId, Reach, Resolved, Scope, Ty, segments};
use serde_derive_internals::ast::{Container, Data, Style, Variant};
use serde_derive_internals::attr::{self, TagType};

use super::define::is_skipped;
use super::derives::Way;
use super::fields::member_name;
use super::foreign::Form;
use super::reader::{Outcome, Reader, Site};

/// How many functions, constants and structs one default may go through, one inside the other.
const MAX_DEPTH: usize = 64;
/// Methods that give the value that they are called on, as another type.
const CONVERSIONS: &[&str] = &["clone", "into", "to_owned", "to_string"];

impl Reader<'_> {
    /// What `#[serde(default)]` or `#[serde(default = "...")]` gives a field of the type `ty`.
    pub(super) fn own_default(
        &mut self,
        default: &attr::Default,
        ty: &Ty,
        scope: &Scope,
        site: Site,
    ) -> Outcome<Absence> {
        let value = match default {
            attr::Default::Path(path) => self.called(&segments(&path.path), &[], ty, scope, site),
            _ => self.default_of(ty, site),
        };
        Ok(match (value, default) {
            (Some(value), _) => Absence::Default { value, text: None },
            (None, attr::Default::Path(path)) => self.unknown_default(path, ty, scope)?,
            (None, _) => Absence::Unknown(self.digest_of_default(ty)?),
        })
    }

    /// What the same on its struct gives the field `name`.
    pub(super) fn default_from_holder(
        &mut self,
        default: &attr::Default,
        name: &str,
        ty: &Ty,
        scope: &Scope,
        site: Site,
    ) -> Outcome<Absence> {
        let holder = scope.own.clone().unwrap_or(Ty::Open);
        let maker = match (default, &holder) {
            (attr::Default::Path(path), _) => self.project.value_named(&segments(&path.path), scope),
            (_, Ty::Defined(item, _)) if self.derives(*item)?.has_default => {
                return self.own_default(&attr::Default::Default, ty, scope, site);
            }
            (_, Ty::Defined(item, _)) => self.project.members_named(*item, "default").pop(),
            _ => None,
        };
        if let Some(maker) = maker
            && let Some(Expr::Struct(literal)) = self.project.function(maker).map(|function| function.value)
            && let Some(given) = literal.fields.iter().find(|field| member_name(&field.member) == name)
        {
            let inner = self.project.generic_scope(maker)?;
            return match self.value(&given.expr, ty, &inner, site) {
                Some(value) => Ok(Absence::Default { value, text: None }),
                None if is_call_of_default(&given.expr) => self.own_default(&attr::Default::Default, ty, scope, site),
                None => self.unknown_default(&given.expr, ty, &inner),
            };
        }
        match default {
            attr::Default::Path(path) => self.unknown_default(path, &holder, scope),
            _ => Ok(Absence::Unknown(self.digest_of_default(&holder)?)),
        }
    }

    fn unknown_default(&mut self, code: &dyn ToTokens, ty: &Ty, scope: &Scope) -> Outcome<Absence> {
        let tokens = code.to_token_stream();
        Ok(Absence::Unknown(self.project.digest_of_tokens(tokens, scope, &ty.items(), Reach::Types)?))
    }

    fn digest_of_default(&mut self, ty: &Ty) -> Outcome<String> {
        let scope = match ty {
            // Such a struct's default is what an empty object gives, and its own fields say what that is.
            Ty::Defined(item, _)
                if self.with_container(*item, |_, it| Some(matches!(it.attrs.default(), attr::Default::Default)))
                    == Some(true)
                    && self.defaults_are_of_fields(*item) =>
            {
                return Ok("of its fields".to_owned());
            }
            Ty::Defined(item, arguments) => self.project.scope(*item, arguments)?,
            _ => return Ok("of its type".to_owned()),
        };
        let call: Expr = syn::parse_quote!(Self::default());
        self.project.digest_of_tokens(call.to_token_stream(), &scope, &ty.items(), Reach::Types)
    }

    /// Whether each field of a struct's default is told apart, and no field has a default of its own.
    fn defaults_are_of_fields(&mut self, item: ItemId) -> bool {
        let is_literal = match self.project.members_named(item, "default").pop() {
            Some(maker) => {
                matches!(self.project.function(maker), Some(it) if matches!(&it.value, Expr::Struct(it) if it.rest.is_none()))
            }
            None => self.derives(item).is_ok_and(|derives| derives.has_default),
        };
        let has_own = |_: &mut Self, container: &Container<'_>| {
            Some(container.data.all_fields().any(|it| !is_skipped(it) && !it.attrs.default().is_none()))
        };
        is_literal && self.with_container(item, has_own) == Some(false)
    }

    /// Looks at a type that stores what it declares.
    fn with_container<T>(
        &mut self,
        item: ItemId,
        look: impl FnOnce(&mut Self, &Container<'_>) -> Option<T>,
    ) -> Option<T> {
        let (derives, declaration) = (self.derives(item).ok()?, self.project.declaration(item)?);
        if derives.way() != Some(Way::Derived) {
            return None;
        }
        let container = self.container_of(&declaration, &derives).ok()?;
        let attributes = &container.attrs;
        if attributes.type_from().or(attributes.type_try_from()).or(attributes.type_into()).is_some() {
            return None;
        }
        look(self, &container)
    }

    fn deeper(&mut self, site: Site, work: impl FnOnce(&mut Self) -> Option<Value>) -> Option<Value> {
        if self.depth == MAX_DEPTH || self.project.spend(1, site.span).is_err() {
            return None;
        }
        self.depth += 1;
        let value = work(self);
        self.depth -= 1;
        value
    }

    fn default_of(&mut self, ty: &Ty, site: Site) -> Option<Value> {
        self.deeper(site, |this| match ty {
            Ty::Defined(item, arguments) => this.default_of_defined(*item, arguments, ty, site),
            Ty::Tuple(items) if items.is_empty() => Some(Value::Null),
            Ty::Tuple(items) => {
                items.iter().map(|it| this.default_of(it, site)).collect::<Option<_>>().map(Value::List)
            }
            Ty::Array(item, length @ 0..=32) => Some(Value::List(vec![this.default_of(item, site)?; *length])),
            Ty::Slice(_) => Some(Value::List(Vec::new())),
            Ty::Foreign(path, arguments) => match this.form(path, site).ok()?? {
                Form::Pointer => this.default_of(arguments.first()?, site),
                Form::Option | Form::Nothing => Some(Value::Null),
                Form::Any if path[0] != "toml" => Some(Value::Null),
                Form::Text | Form::Scalar(lockstep_model::Scalar::Path) => Some("".into()),
                Form::List | Form::Set | Form::ListOfArray | Form::Bytes => Some(Value::List(Vec::new())),
                Form::Map => Some(Value::Object(Vec::new())),
                Form::Primitive => match super::foreign::primitive(path.last()?)?.unconstrained().0 {
                    Type::Bool => Some(Value::Bool(false)),
                    Type::Int => Some(Value::Int(0)),
                    Type::Float => Some(Value::float(0.0)),
                    _ => None,
                },
                _ => None,
            },
            _ => None,
        })
    }

    fn default_of_defined(&mut self, item: ItemId, arguments: &[Ty], ty: &Ty, site: Site) -> Option<Value> {
        if !self.derives(item).ok()?.has_default {
            let maker = self.project.members_named(item, "default").pop()?;
            return self.result_of(maker, ty, site);
        }
        let declaration = self.project.declaration(item)?;
        if let syn::Data::Enum(data) = &declaration.data {
            let marked = data.variants.iter().find(|it| it.attrs.iter().any(|it| it.path().is_ident("default")))?;
            return self.unit_variant(item, &lockstep_rust::name_of(&marked.ident));
        }
        self.struct_value(item, arguments, &mut |this, _, ty| this.default_of(ty, site))
    }

    /// A struct whose fields have the values that `value_of` gives for their names and types.
    fn struct_value(
        &mut self,
        item: ItemId,
        arguments: &[Ty],
        value_of: &mut dyn FnMut(&mut Self, &str, &Ty) -> Option<Value>,
    ) -> Option<Value> {
        let scope = self.project.scope(item, arguments).ok()?;
        self.with_container(item, |this, container| {
            let Data::Struct(style, fields) = &container.data else { return None };
            let mut entries = Vec::new();
            for field in fields.iter().filter(|field| !is_skipped(field)) {
                if field.attrs.serialize_with().is_some() {
                    return None;
                }
                let (name, ty) = (member_name(&field.member), this.project.ty(field.ty, &scope).ok()?);
                let value = value_of(this, &name, &ty)?;
                if !field.attrs.flatten() {
                    entries.push((name, value));
                } else if value != Value::Object(Vec::new()) {
                    return None;
                }
            }
            Some(match style {
                _ if container.attrs.transparent() => entries.pop()?.1,
                Style::Newtype => entries.pop()?.1,
                Style::Unit => Value::Null,
                Style::Tuple => Value::List(entries.into_iter().map(|entry| entry.1).collect()),
                Style::Struct => Value::Object(entries),
            })
        })
    }

    fn unit_variant(&mut self, item: ItemId, name: &str) -> Option<Value> {
        self.with_container(item, |_, container| {
            let (variant, is_untagged) = variant_named(container, name)?;
            match (variant.style, container.attrs.tag()) {
                (Style::Unit, _) if is_untagged => Some(Value::Null),
                (Style::Unit, TagType::External) => Some(variant.attrs.name().serialize_name().value.as_str().into()),
                _ => None,
            }
        })
    }

    /// The type of the one value that an untagged variant of `ty` holds, and is stored as.
    fn held_by_variant(&mut self, ty: &Ty, name: &str) -> Option<Ty> {
        let Ty::Defined(item, arguments) = ty else { return None };
        let scope = self.project.scope(*item, arguments).ok()?;
        self.with_container(*item, |this, container| {
            let (variant, is_untagged) = variant_named(container, name)?;
            let (Style::Newtype, [only], true) = (variant.style, &variant.fields[..], is_untagged) else { return None };
            let has_code = variant.attrs.serialize_with().or(only.attrs.serialize_with()).is_some();
            if has_code { None } else { this.project.ty(only.ty, &scope).ok() }
        })
    }

    fn result_of(&mut self, item: ItemId, ty: &Ty, site: Site) -> Option<Value> {
        let (function, scope) = (self.project.function(item)?, self.project.generic_scope(item).ok()?);
        function.parameters.is_empty().then(|| self.value(&function.value, ty, &scope, site))?
    }

    /// The stored value of an expression of the type `ty`.
    pub(super) fn value(&mut self, expression: &Expr, ty: &Ty, scope: &Scope, site: Site) -> Option<Value> {
        self.deeper(site, |this| match expression {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Str(text) => Some(Value::Str(text.value())),
                Lit::Char(character) => Some(Value::Str(character.value().into())),
                Lit::Bool(truth) => Some(Value::Bool(truth.value)),
                Lit::Float(number) => number.base10_parse().ok().map(Value::float),
                _ => this.project.integer(expression, scope).map(Value::Int),
            },
            Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. }) => this.value(expr, ty, scope, site),
            Expr::Unary(it) if matches!(it.op, syn::UnOp::Neg(_)) => match this.value(&it.expr, ty, scope, site)? {
                Value::Int(number) => number.checked_neg().map(Value::Int),
                number => number.as_float().map(|number| Value::float(-number)),
            },
            Expr::Binary(_) => this.project.integer(expression, scope).map(Value::Int),
            Expr::MethodCall(call) if CONVERSIONS.iter().any(|name| call.method == name) => {
                this.converted(&call.receiver, ty, scope, site)
            }
            Expr::Macro(call) if call.mac.path.is_ident("vec") => {
                let items = call.mac.parse_body_with(Punctuated::<Expr, syn::Token![,]>::parse_terminated).ok()?;
                let item_type = ty.arguments().first()?;
                items.iter().map(|it| this.value(it, item_type, scope, site)).collect::<Option<_>>().map(Value::List)
            }
            Expr::Path(path) if path.path.is_ident("None") => Some(Value::Null),
            Expr::Path(path) => {
                let names = segments(&path.path);
                match (this.project.value_named(&names, scope), this.project.resolve_value(&names, scope).ok()?) {
                    (Some(constant), _) => this.result_of(constant, ty, site),
                    (None, Resolved::Member(item, name)) => this.unit_variant(item, &name),
                    _ => None,
                }
            }
            Expr::Call(call) => {
                let Expr::Path(function) = &*call.func else { return None };
                this.called(&segments(&function.path), &Vec::from_iter(&call.args), ty, scope, site)
            }
            Expr::Struct(literal) => {
                let Ty::Defined(item, arguments) = ty else { return None };
                this.struct_value(*item, arguments, &mut |this, name, ty| {
                    let given = literal.fields.iter().find(|field| member_name(&field.member) == name)?;
                    this.value(&given.expr, ty, scope, site)
                })
            }
            _ => None,
        })
    }

    /// Only a foreign string is known to keep the text that it is made from.
    fn converted(&mut self, source: &Expr, ty: &Ty, scope: &Scope, site: Site) -> Option<Value> {
        let is_text = matches!(self.default_of(ty, site), Some(Value::Str(_))) && ty.items().is_empty();
        self.value(source, ty, scope, site).filter(|value| is_text && value.as_str().is_some())
    }

    fn called(&mut self, path: &[String], arguments: &[&Expr], ty: &Ty, scope: &Scope, site: Site) -> Option<Value> {
        if let Some(function) = self.project.value_named(path, scope) {
            return self.result_of(function, ty, site);
        }
        match (path.last()?.as_str(), arguments, ty) {
            ("default", [], _) => self.default_of(ty, site),
            ("new", [], Ty::Foreign(..)) => self.default_of(ty, site),
            ("Some", [inner], Ty::Foreign(_, held)) => self.value(inner, held.first()?, scope, site),
            ("from" | "Borrowed", [source], _) => self.converted(source, ty, scope, site),
            (_, _, Ty::Defined(item, held))
                if self.project.resolve_value(path, scope).ok()? == Resolved::Item(*item) =>
            {
                self.struct_value(*item, held, &mut |this, name, ty| {
                    this.value(arguments.get(name.parse::<usize>().ok()?)?, ty, scope, site)
                })
            }
            (variant, [inner], _) => {
                let held = self.held_by_variant(ty, variant)?;
                self.value(inner, &held, scope, site)
            }
            _ => None,
        }
    }
}

/// A variant, and whether it is untagged.
fn variant_named<'c, 'd>(container: &'c Container<'d>, name: &str) -> Option<(&'c Variant<'d>, bool)> {
    let Data::Enum(variants) = &container.data else { return None };
    let variant = variants.iter().find(|it| lockstep_rust::name_of(&it.ident) == name)?;
    Some((variant, variant.attrs.untagged() || matches!(container.attrs.tag(), TagType::None)))
}

fn is_call_of_default(expression: &Expr) -> bool {
    let Expr::Call(call) = expression else { return false };
    matches!(&*call.func, Expr::Path(it) if it.path.segments.last().is_some_and(|last| last.ident == "default"))
}

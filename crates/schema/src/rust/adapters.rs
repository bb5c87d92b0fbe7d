//! Fields that are stored otherwise than their types are: by `with` and its kin, or by serde_with's `serde_as`.

use lockstep_core::sha256_hex;
use lockstep_model::{Code, Constraint, Effect, Field, Scalar, Type, formats};
use lockstep_rust::quote::ToTokens;
use lockstep_rust::{Reach, Resolved, Scope, Ty, segments, syn};
use serde_derive_internals::ast;

use super::fields::is_spelled_as_option;
use super::foreign::{Form, bytes, primitive};
use super::reader::{Outcome, Reader, Site};

/// What a module of another crate stores. For an option it has a module `option`, or one whose name ends so.
fn form_of_module(path: &str) -> Option<Type> {
    let number = |format| primitive("i64").map(|ty| ty.formatted(format));
    match path {
        "serde_bytes" => Some(bytes()),
        "hex" | "hex::serde" => Some(Type::Str.formatted(formats::HEX)),
        "chrono::serde::ts_seconds" | "time::serde::timestamp" => number(formats::TIMESTAMP),
        "chrono::serde::ts_milliseconds" | "time::serde::timestamp::milliseconds" => number(formats::MILLISECONDS),
        "time::serde::rfc3339" => Some(Type::Scalar(Scalar::Datetime).with(Constraint::HasZone(true))),
        _ => None,
    }
}

/// What one of serde_with's adapters stores, with its default arguments.
fn form_of_adapter(name: &str) -> Option<Type> {
    let number = |name, format| primitive(name).map(|ty| ty.formatted(format));
    match name {
        "Base64" => Some(Type::Str.formatted(formats::BASE64)),
        "Bytes" => Some(bytes()),
        "DurationMilliSeconds" => number("u64", formats::MILLISECONDS),
        "DurationSeconds" => number("u64", formats::SECONDS),
        "Hex" => Some(Type::Str.formatted(formats::HEX)),
        "TimestampMilliSeconds" => number("i64", formats::MILLISECONDS),
        "TimestampSeconds" => number("i64", formats::TIMESTAMP),
        _ => None,
    }
}

impl Reader<'_> {
    /// Gives `field` its stored type and its code, and says whether a missing key is read as `None`.
    pub(super) fn adapt(
        &mut self,
        written: &ast::Field<'_>,
        ty: &Ty,
        scope: &Scope,
        site: Site,
        field: &mut Field,
    ) -> Outcome<bool> {
        if let Some(attribute) = written.original.attrs.iter().find(|it| it.path().is_ident("serde_as")) {
            let adapter = sole_adapter(attribute);
            let known = match &adapter {
                Some(adapter) => {
                    let adapter = self.project.ty(adapter, scope)?;
                    self.adapted(ty, &adapter, site, &mut field.code)?
                }
                None => None,
            };
            if known.is_none() {
                let tokens =
                    adapter.as_ref().map_or_else(|| attribute.meta.to_token_stream(), ToTokens::to_token_stream);
                let digest = self.project.digest_of_tokens(tokens, scope, &ty.items(), Reach::Types)?;
                field.code.push(self.code_for_type("adapter", "serde_as", Effect::Unknown, &digest, ty, site)?);
            }
            field.ty = known.map_or_else(|| self.stored(ty, site), Ok)?;
            return Ok(is_spelled_as_option(written.ty) && adapter.is_some_and(|it| is_spelled_as_option(&it)));
        }
        // serde reads a borrowed `Cow` through a function of its own.
        let reading = written.attrs.deserialize_with().filter(|it| it.path.segments[0].ident != "_serde");
        let paths = [written.attrs.serialize_with(), reading];
        if let Some(known) = self.known_module(paths, ty, scope, site)? {
            field.ty = known;
            return Ok(false);
        }
        field.ty = self.stored(ty, site)?;
        field.code.extend(self.functions(paths, ty, scope, site)?);
        Ok(reading.is_none() && self.takes_missing_key(ty, site)?)
    }

    /// What `with` stores, if it names a module of the table or a type that derives for a remote one.
    fn known_module(
        &mut self,
        paths: [Option<&syn::ExprPath>; 2],
        ty: &Ty,
        scope: &Scope,
        site: Site,
    ) -> Outcome<Option<Type>> {
        let [Some(writing), Some(reading)] = paths.map(|path| path.map(|it| segments(&it.path))) else {
            return Ok(None);
        };
        let module = &writing[..writing.len() - 1];
        if module.is_empty()
            || writing[module.len()] != "serialize"
            || reading != [module, &["deserialize".into()]].concat()
        {
            return Ok(None);
        }
        Ok(match self.project.resolve(scope.module, module, lockstep_rust::Namespace::Types)? {
            Resolved::Item(item) if self.derives(item)?.way() == Some(super::derives::Way::Derived) => {
                let is_replaced = !self.project.members_named(item, "serialize").is_empty();
                if is_replaced { None } else { Some(self.defined(item, ty.arguments(), site)?) }
            }
            Resolved::Foreign(path) => {
                let path = path.join("::");
                let plain = path.strip_suffix("::option").or(path.strip_suffix("_option")).unwrap_or(&path);
                let is_option = matches!(ty, Ty::Foreign(path, _) if path[path.len() - 1] == "Option");
                let is_of_fixed_length = ty.parts().iter().any(|part| matches!(part, Ty::Array(..)));
                let form = form_of_module(plain).filter(|_| !is_of_fixed_length);
                form.map(|form| if is_option { self.optional(form, site) } else { form })
            }
            _ => None,
        })
    }

    /// The functions of `serialize_with` and `deserialize_with`, which are given values of `ty`.
    pub(super) fn functions(
        &mut self,
        paths: [Option<&syn::ExprPath>; 2],
        ty: &Ty,
        scope: &Scope,
        site: Site,
    ) -> Outcome<Vec<Code>> {
        let mut all = Vec::new();
        for (path, effect) in paths.into_iter().zip([Effect::Writes, Effect::Unknown]) {
            let Some(path) = path else { continue };
            let digest = self.project.digest_of_tokens(path.to_token_stream(), scope, &ty.items(), Reach::Types)?;
            let name = segments(&path.path).join("::");
            let mut code = self.code_for_type("function", &name, effect, &digest, ty, site)?;
            code.hides_form.0 = effect == Effect::Writes;
            all.push(code);
        }
        Ok(all)
    }

    /// Generic code may store a wider type in quite another way, so the foreign types that it is given count too.
    fn code_for_type(
        &mut self,
        kind: &str,
        name: &str,
        effect: Effect,
        digest: &str,
        ty: &Ty,
        site: Site,
    ) -> Outcome<Code> {
        let mut text = digest.to_owned();
        for part in ty.parts() {
            match part {
                Ty::Foreign(path, _) => text += &path[path.len() - 1],
                Ty::Array(_, length) => text += &length.to_string(),
                _ => text.push(','),
            }
        }
        Ok(self.code(kind, name, effect, sha256_hex(text)[..16].to_owned(), self.location(site.span)))
    }

    /// What `ty` stores through `adapter`, if that is known.
    fn adapted(&mut self, ty: &Ty, adapter: &Ty, site: Site, code: &mut Vec<Code>) -> Outcome<Option<Type>> {
        let form = match adapter {
            Ty::Open => return self.stored(ty, site).map(Some),
            Ty::Foreign(path, arguments) => match (self.form(path, site)?, path[path.len() - 1].as_str()) {
                (Some(form @ (Form::Pointer | Form::Option | Form::List | Form::Set | Form::Map)), _) => Some(form),
                _ if !arguments.is_empty() || (path.len() > 1 && path[0] != "serde_with") => return Ok(None),
                (_, "Same") => return self.stored(ty, site).map(Some),
                (_, "DisplayFromStr") => {
                    let (Ty::Foreign(path, _), true) = (ty, ty.arguments().is_empty()) else {
                        code.push(self.text_code(&ty.items(), self.location(site.span))?);
                        return Ok(matches!(ty, Ty::Defined(..)).then_some(Type::Str));
                    };
                    return Ok(Some(Type::Str.formatted(&super::foreign::short_name(path))));
                }
                (_, name) => return Ok(form_of_adapter(name).filter(|_| !matches!(ty, Ty::Array(..)))),
            },
            Ty::Tuple(_) | Ty::Array(..) => None,
            _ => return Ok(None),
        };
        let mut held = Vec::new();
        for (inner, adapter) in ty.arguments().iter().zip(adapter.arguments()) {
            let Some(stored) = self.adapted(inner, adapter, site, code)? else { return Ok(None) };
            held.push(stored);
        }
        Ok(match (form, ty, adapter) {
            // An adapter for a list of pairs may be given a map, and the reverse.
            (Some(form), Ty::Foreign(path, _), _) if self.form(path, site)? == Some(form) => {
                self.container(form, held, site)
            }
            (None, Ty::Tuple(_), Ty::Tuple(_)) => Some(Type::Tuple(held)),
            (None, Ty::Array(_, length), Ty::Array(..)) => Some(self.array(held.remove(0), *length, site)?),
            _ => None,
        })
    }
}

/// The type in `#[serde_as(as = "...")]`, if the attribute says no more.
fn sole_adapter(attribute: &syn::Attribute) -> Option<syn::Type> {
    let parser = |input: syn::parse::ParseStream<'_>| {
        let (_, _, text): (syn::Token![as], syn::Token![=], syn::LitStr) =
            (input.parse()?, input.parse()?, input.parse()?);
        input.parse::<Option<syn::Token![,]>>()?;
        text.parse()
    };
    attribute.parse_args_with(parser).ok()
}

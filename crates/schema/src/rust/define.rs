//! What a struct or an enum stores.

use lockstep_model::{
    Arm, Body, Code, Definition, Effect, Field, Member, Origin, Pick, Tagging, Type, UnknownKeys, Value, Writing,
};
use lockstep_rust::proc_macro2::{Ident, Span};
use lockstep_rust::{Reach, Ty, name_of, syn};
use serde_derive_internals::ast::{self, Container, Data, Style};
use serde_derive_internals::attr::{self, TagType};
use serde_derive_internals::{Ctxt, Derive};

use super::derives::{Derives, Way};
use super::fields::{Holder, keys};
use super::reader::{Outcome, Reader, Site, Subject};

impl Reader<'_> {
    pub(super) fn define(&mut self, subject: &Subject) -> Outcome<Definition> {
        let (item, derives) = (subject.item, self.derives(subject.item)?);
        let mut definition = self.definition(&subject.name, Body::Opaque, Origin::at(self.project.location(item)));
        if let Some(declaration) = self.project.declaration(item) {
            definition.origin = self.origin(declaration.ident.span(), &declaration.attrs);
            match derives.way() {
                Some(Way::Derived) => {
                    let container = self.container_of(&declaration, &derives)?;
                    self.derived(subject, &container, &derives, &mut definition)?;
                }
                Some(Way::Repr) => self.discriminants(subject, &declaration, &mut definition),
                Some(Way::Text) => {
                    definition.body = Body::Alias(Type::Str);
                    definition.storage.code.push(self.text_code(&[item], self.project.location(item))?);
                }
                Some(Way::NotDerived) | None => {}
            }
        }
        let code = self.code_beside_derives(item, &derives)?;
        if definition.body == Body::Opaque && !code.iter().any(|code| code.kind == "impl") {
            definition.storage.code.push(self.whole_declaration(item)?);
        }
        definition.storage.code.extend(code);
        Ok(definition)
    }

    /// A declaration as serde's derive reads it.
    pub(super) fn container_of<'d>(
        &self,
        declaration: &'d syn::DeriveInput,
        derives: &Derives,
    ) -> Outcome<Container<'d>> {
        let derive = if derives.reading == Way::Derived { Derive::Deserialize } else { Derive::Serialize };
        let errors = Ctxt::new();
        let container = Container::from_ast(&errors, declaration, derive, &Ident::new("__private", Span::call_site()));
        errors.check().map_err(|error| self.project.files().error(&error))?;
        Ok(container.expect("serde gives an error for what it cannot read"))
    }

    fn derived(
        &mut self,
        subject: &Subject,
        container: &Container<'_>,
        derives: &Derives,
        definition: &mut Definition,
    ) -> Outcome<()> {
        let attributes = &container.attrs;
        if self.through_proxy(subject, attributes, derives, definition)? {
            return Ok(());
        }
        let holder = Holder { subject, attributes, derives };
        match &container.data {
            Data::Struct(style, fields) => match fields.iter().find(|field| field.attrs.transparent()) {
                Some(only) => self.newtype(holder, only, definition)?,
                None => self.record(holder, *style, fields, definition)?,
            },
            Data::Enum(variants) => self.variants(holder, variants, definition)?,
        }
        if let (TagType::Internal { tag }, Body::Struct(fields)) = (attributes.tag(), &mut definition.body) {
            let name = attributes.name().serialize_name().value.as_str();
            let field = Field::new(tag, Type::literal(&name.into()));
            fields.insert(0, Field { is_read: false, origin: definition.origin.clone(), ..field });
        }
        Ok(())
    }

    fn newtype(&mut self, holder: Holder<'_>, only: &ast::Field<'_>, definition: &mut Definition) -> Outcome<()> {
        let field = self.field(holder, only)?;
        definition.body = Body::Alias(field.ty);
        definition.storage.code.extend(field.code);
        Ok(())
    }

    fn record(
        &mut self,
        holder: Holder<'_>,
        style: Style,
        written: &[ast::Field<'_>],
        definition: &mut Definition,
    ) -> Outcome<()> {
        match (style, written) {
            (Style::Unit, _) => definition.body = Body::Alias(Type::Null),
            (Style::Newtype, [only]) if !is_skipped(only) => self.newtype(holder, only, definition)?,
            _ => {
                let mut fields = Vec::new();
                for field in written.iter().filter(|field| !is_skipped(field)) {
                    fields.push(self.field(holder, field)?);
                }
                let is_array = !matches!(style, Style::Struct);
                if is_array {
                    for (position, field) in fields.iter_mut().enumerate() {
                        field.name = position.to_string();
                        field.keys = lockstep_model::Keys::only(&field.name);
                        field.require_in_array();
                    }
                }
                if is_array || holder.attributes.deny_unknown_fields() {
                    definition.storage.unknown_keys = UnknownKeys::Forbid;
                }
                definition.storage.reads_array = !is_array && !fields.iter().any(|field| field.is_flattened);
                (definition.body, definition.storage.is_array) = (Body::Struct(fields), is_array);
            }
        }
        Ok(())
    }

    /// Variants with `untagged` follow the others, and are tried once those have failed.
    fn variants(
        &mut self,
        holder: Holder<'_>,
        variants: &[ast::Variant<'_>],
        definition: &mut Definition,
    ) -> Outcome<()> {
        let tagging = match holder.attributes.tag() {
            TagType::External => Tagging::Around,
            TagType::Internal { tag } => Tagging::Inside { key: tag.clone() },
            TagType::Adjacent { tag, content } => Tagging::Beside { key: tag.clone(), content: content.clone() },
            TagType::None => Tagging::Untagged,
        };
        let (mut arms, mut untagged) = (Vec::new(), Vec::new());
        for variant in variants {
            let is_tagged = tagging != Tagging::Untagged && !variant.attrs.untagged();
            let arm = self.arm(holder, variant, if is_tagged { &tagging } else { &Tagging::Untagged })?;
            if is_tagged {
                arms.push(arm);
            } else if arm.is_read || arm.is_written() {
                untagged.push(arm.ty);
                definition.storage.code.extend(arm.code);
            }
        }
        if untagged.is_empty() {
            (definition.body, definition.storage.tagging) = (Body::Union(arms), tagging);
            return Ok(());
        }
        if !arms.is_empty() {
            let mut tagged =
                self.definition(&format!("{}.tagged", definition.name), Body::Union(arms), definition.origin.clone());
            (tagged.storage.tagging, tagged.is_generic) = (tagging, holder.is_generic());
            untagged.insert(0, Type::Named(tagged.name.clone()));
            self.add(tagged);
        }
        definition.body = Body::Alias(Type::union_picking(untagged, Pick::First));
        definition.storage.tagging = Tagging::Untagged;
        Ok(())
    }

    /// With the tag inside it, a variant without fields is an empty struct.
    fn arm(&mut self, holder: Holder<'_>, variant: &ast::Variant<'_>, tagging: &Tagging) -> Outcome<Field> {
        let (attributes, name) = (&variant.attrs, name_of(&variant.ident));
        let mut arm = Field::new(&name, Type::Null);
        arm.origin = self.origin(variant.ident.span(), &variant.original.attrs);
        arm.keys = keys(attributes.name(), attributes.aliases());
        arm.is_read = !attributes.skip_deserializing();
        if attributes.skip_serializing() {
            arm.writing = Writing::Never;
        }
        if !arm.is_read && !arm.is_written() {
            return Ok(arm);
        }
        let is_unit = match (variant.style, &variant.fields[..]) {
            (Style::Newtype, [only]) => is_skipped(only),
            (style, _) => matches!(style, Style::Unit),
        };
        if is_unit && !matches!(tagging, Tagging::Inside { .. }) {
            arm.arm = Arm::Bare;
        } else {
            let mut held = self.definition(
                &format!("{}.{name}", holder.subject.name),
                Body::Struct(Vec::new()),
                arm.origin.clone(),
            );
            if !is_unit {
                self.record(holder, variant.style, &variant.fields, &mut held)?;
            }
            held.storage.reads_array &= matches!(tagging, Tagging::Around | Tagging::Inside { .. });
            if let Body::Alias(ty) = held.body {
                (arm.ty, arm.code) = (ty, held.storage.code);
            } else {
                (arm.ty, held.is_generic) = (Type::Named(held.name.clone()), holder.is_generic());
                self.add(held);
            }
        }
        if attributes.other() {
            arm.arm = Arm::Fallback;
        }
        let site = Site { module: holder.subject.scope.module, span: variant.ident.span() };
        let paths = [attributes.serialize_with(), attributes.deserialize_with()];
        arm.code.extend(self.functions(paths, &Ty::Open, &holder.subject.scope, site)?);
        Ok(arm)
    }

    /// Reads `from`, `try_from` and `into`. Gives whether the type is stored as that other type and no more.
    fn through_proxy(
        &mut self,
        subject: &Subject,
        attributes: &attr::Container,
        derives: &Derives,
        definition: &mut Definition,
    ) -> Outcome<bool> {
        let reading = match attributes.type_try_from() {
            Some(proxy) => ("try_from", Some(proxy), Effect::Checks),
            None => ("from", attributes.type_from(), Effect::Maps),
        };
        let writing = ("into", attributes.type_into(), Effect::Maps);
        let mut sides = Vec::new();
        for (way, (word, proxy, effect)) in [(derives.reading, reading), (derives.writing, writing)] {
            if way == Way::Derived {
                sides.push((word, proxy.map(|proxy| self.project.ty(proxy, &subject.scope)).transpose()?, effect));
            }
        }
        let whole = sides[0].1.clone().filter(|first| sides.iter().all(|side| side.1.as_ref() == Some(first)));
        for (word, proxy, effect) in sides {
            if let Some(proxy) = proxy {
                let effect = if whole.is_some() { effect } else { Effect::Unknown };
                let mut code = self.conversion(subject, word, &proxy, effect)?;
                code.hides_form.0 &= word == "into";
                definition.storage.code.push(code);
            }
        }
        if let Some(proxy) = &whole {
            let span = self.project.declaration(subject.item).map_or_else(Span::call_site, |it| it.ident.span());
            definition.body = Body::Alias(self.stored(proxy, Site { module: subject.scope.module, span })?);
        }
        Ok(whole.is_some())
    }

    fn conversion(&mut self, subject: &Subject, word: &str, proxy: &Ty, effect: Effect) -> Outcome<Code> {
        let is_proxy = |ty: &Ty| match (ty, proxy) {
            (Ty::Defined(item, _), Ty::Defined(other, _)) => item == other,
            (Ty::Foreign(path, _), Ty::Foreign(other, _)) => path.last() == other.last(),
            _ => std::mem::discriminant(ty) == std::mem::discriminant(proxy),
        };
        let mut items = Vec::new();
        for block in self.project.impls(subject.item, &["From", "Into", "TryFrom", "TryInto"]) {
            let is_from = block.of_trait.last().is_some_and(|name| name.ends_with("From"));
            let scope = lockstep_rust::Scope::of(self.project.module(block.id));
            if let Some(other) = block.types.get(usize::from(is_from != (word == "into")))
                && is_proxy(&self.project.ty(other, &scope)?)
            {
                items.push(block.id);
            }
        }
        let at = self.project.location(items.first().copied().unwrap_or(subject.item));
        // A conversion that a macro makes follows from the declarations, and so does a side that is not modelled.
        let reach = if items.is_empty() || effect == Effect::Unknown { Reach::Types } else { Reach::Code };
        items.push(subject.item);
        items.extend(proxy.items());
        let digest = self.project.digest(&items, &[], reach)?;
        let digest = lockstep_core::sha256_hex(format!("{word} {digest}"))[..16].to_owned();
        Ok(self.code("conversion", word, effect, digest, at))
    }

    /// An enum that serde_repr stores. It stays opaque if a discriminant cannot be worked out.
    fn discriminants(&mut self, subject: &Subject, declaration: &syn::DeriveInput, definition: &mut Definition) {
        let syn::Data::Enum(data) = &declaration.data else { return };
        let (mut members, mut next) = (Vec::new(), 0);
        for variant in &data.variants {
            let stated = variant.discriminant.as_ref().map(|(_, value)| self.project.integer(value, &subject.scope));
            let has_option = variant.attrs.iter().any(|attribute| attribute.path().is_ident("serde"));
            let Some(number) = stated.unwrap_or(Some(next)).filter(|_| !has_option) else { return };
            next = number.saturating_add(1);
            let (name, origin) = (name_of(&variant.ident), self.origin(variant.ident.span(), &variant.attrs));
            members.push(Member { name, value: Value::Int(number), aliases: Vec::new(), origin });
        }
        let repr = declaration.attrs.iter().filter(|attribute| attribute.path().is_ident("repr"));
        definition.storage.native = repr.filter_map(|it| it.parse_args::<Ident>().ok()).map(|it| it.to_string()).next();
        definition.body = Body::Enum(members);
    }
}

pub(super) fn is_skipped(field: &ast::Field<'_>) -> bool {
    field.attrs.skip_serializing() && field.attrs.skip_deserializing()
}

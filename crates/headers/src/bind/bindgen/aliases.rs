//! Typedefs, in each style.

use super::Writer;
use super::catalog::{Role, item_of};
use super::file::Rank;
use super::traits::Traits;
use crate::style::{AliasStyle, FoundKind, Member, Trait, TypeKind};
use lockstep_c::unit::{Item, Layout, Shape, Type, TypedefId};

impl Writer<'_> {
    pub(super) fn write_alias(&mut self, id: TypedefId) {
        let (item, typedef) = (Item::Typedef(id), &self.unit.typedefs[id]);
        let entry = &self.catalog[item];
        let target = match entry.is_opaque {
            true => self.bytes(self.unit.layout(typedef.ty).unwrap_or(Layout { size: 1, align: 1 }), true),
            false => self.spell_named(typedef.target, &entry.c_name),
        };
        let named = item_of(self.unit.shape(typedef.target)).map_or(usize::MAX, |item| self.catalog.number(item));
        self.announce_type(item, FoundKind::Alias(named));
        if self.catalog.alias_styles[id] != AliasStyle::Plain {
            return self.write_alias_struct(id, &target);
        }
        let (doc, name) = (self.doc(entry.site, 0), &entry.name);
        // Unlike `type`, `use` lets the alias build a tuple struct and import variants.
        if !entry.is_opaque && self.names_an_enum(typedef.target) && !target.starts_with(':') {
            self.file.push(Rank::Use, format!("{doc}pub use self::{target} as {name};\n"));
        } else {
            self.file.push(Rank::Alias, format!("{doc}pub type {name} = {target};\n"));
        }
    }

    /// What the user supplies may be a private import, which `pub use` cannot pass on.
    fn names_an_enum(&self, ty: Type) -> bool {
        let is_ours = |shape| item_of(shape).is_some_and(|item| self.catalog[item].role != Role::Supplied);
        let resolved = self.unit.resolved(ty);
        matches!(resolved, Shape::Enum(_)) && is_ours(resolved) && is_ours(self.unit.shape(ty))
    }

    fn write_alias_struct(&mut self, id: TypedefId, target: &str) {
        let (item, inner, std) = (Item::Typedef(id), self.unit.typedefs[id].target, self.rules.std);
        let (entry, type_name) = (&self.catalog[item], self.type_name(inner));
        let name = entry.name.clone();
        let member = Member { parent: &name, parent_kind: TypeKind::Struct, name: "0", type_name };
        let attributes = self.member_attributes(&member, &entry.annotations).into_iter().map(|it| format!("#[{it}] "));
        let visibility = self.rules.hooks.member_visibility(&member).unwrap_or(self.style.visibility);
        let field: String = attributes.chain([super::keyword(visibility).to_owned()]).collect();
        let heading = self.heading(item, TypeKind::Struct, "transparent");
        self.file.push(Rank::Struct, format!("{heading}pub struct {name}({field}{target});\n"));

        if self.catalog.alias_styles[id] == AliasStyle::NewtypeDeref {
            let body = "#[inline]\n    fn deref(&self) -> &Self::Target {\n        &self.0\n    }";
            let text = format!("impl {std}::ops::Deref for {name} {{\n    type Target = {target};\n    {body}\n}}\n");
            self.file.push(Rank::Impl, text);
            let body = "#[inline]\n    fn deref_mut(&mut self) -> &mut Self::Target {\n        &mut self.0\n    }";
            self.file.push(Rank::Impl, format!("impl {std}::ops::DerefMut for {name} {{\n    {body}\n}}\n"));
        }
        let lacks_debug = !self.traits_of_item(item).has(Traits::DEBUG);
        if lacks_debug && self.writes_out(item, Trait::Debug) && self.traits_of(inner).has(Traits::PRINTABLE) {
            self.write_debug(&name, &format!("f.debug_tuple({name:?}).field(&self.0).finish()"));
        }
    }
}

//! bindgen's callbacks, as the hooks of `lockstep-headers`.

use lockstep_headers::NameKind;
use lockstep_headers::style::{
    self, Found, FoundKind, Hooks, MacroDefinition, Member, Support, Trait, Variant, VariantRole, Visibility,
};

use crate::Builder;
use crate::callbacks::{
    AttributeInfo, DeriveInfo, DeriveTrait, DiscoveredItem, DiscoveredItemId, EnumVariantCustomBehavior,
    EnumVariantValue, FieldAttributeInfo, FieldInfo, ImplementsTrait, ItemInfo, ItemKind, MacroParsingBehavior,
    ParseCallbacks, SourceLocation, Token, TokenKind, TypeKind,
};

pub(crate) struct Callbacks<'a>(pub(crate) &'a Builder);

impl Callbacks<'_> {
    pub(crate) fn each(&self) -> impl Iterator<Item = &dyn ParseCallbacks> {
        self.0.callbacks.iter().map(|callbacks| &**callbacks)
    }

    /// All are asked, since one may only listen.
    fn last<T>(&self, ask: impl Fn(&dyn ParseCallbacks) -> Option<T>) -> Option<T> {
        self.each().fold(None, |answer, callbacks| ask(callbacks).or(answer))
    }

    /// The body of an object-like macro after `modify_macro`, and whether that changed it.
    pub(crate) fn modified(&self, definition: &MacroDefinition<'_>) -> (Vec<Token>, bool) {
        let name = definition.name();
        let written = || [(style::TokenKind::Identifier, name)].into_iter().chain(definition.body());
        let mut tokens = written().map(|(kind, text)| Token::from((token_kind(kind), text.as_bytes()))).collect();
        for callbacks in self.each() {
            callbacks.modify_macro(name, &mut tokens);
        }
        let is_changed = !tokens.iter().map(|token| &*token.raw).eq(written().map(|(_, text)| text.as_bytes()));
        (tokens, is_changed)
    }
}

fn token_kind(kind: style::TokenKind) -> TokenKind {
    match kind {
        style::TokenKind::Keyword => TokenKind::Keyword,
        style::TokenKind::Identifier => TokenKind::Identifier,
        style::TokenKind::Literal => TokenKind::Literal,
        _ => TokenKind::Punctuation,
    }
}

fn item(kind: NameKind, name: &str) -> ItemInfo<'_> {
    let kind = match kind {
        NameKind::Type => ItemKind::Type,
        NameKind::Function => ItemKind::Function,
        _ => ItemKind::Var,
    };
    ItemInfo { name, kind }
}

fn type_kind(kind: style::TypeKind) -> TypeKind {
    match kind {
        style::TypeKind::Enum => TypeKind::Enum,
        style::TypeKind::Union => TypeKind::Union,
        _ => TypeKind::Struct,
    }
}

fn field<'a>(member: &Member<'a>) -> FieldInfo<'a> {
    FieldInfo { type_name: member.parent, field_name: member.name, field_type_name: member.type_name }
}

fn value(variant: &Variant<'_>) -> EnumVariantValue {
    match (variant.is_bool, variant.is_signed) {
        (true, _) => EnumVariantValue::Boolean(variant.value != 0),
        (_, true) => EnumVariantValue::Signed(variant.value as i64),
        _ => EnumVariantValue::Unsigned(variant.value as u64),
    }
}

fn discovered(found: &Found<'_>) -> DiscoveredItem {
    let (original_name, final_name) = (found.c_name.map(str::to_owned), found.name.to_owned());
    match found.kind {
        FoundKind::Type(style::TypeKind::Enum) => DiscoveredItem::Enum { final_name },
        FoundKind::Type(style::TypeKind::Union) => DiscoveredItem::Union { original_name, final_name },
        FoundKind::Type(_) => DiscoveredItem::Struct { original_name, final_name },
        FoundKind::Alias(id) => DiscoveredItem::Alias { alias_name: final_name, alias_for: DiscoveredItemId::new(id) },
        FoundKind::Function => DiscoveredItem::Function { final_name },
        FoundKind::Constant => DiscoveredItem::Constant { final_name },
        _ => DiscoveredItem::Variable { final_name },
    }
}

impl Hooks for Callbacks<'_> {
    fn keeps_macro(&self, definition: &MacroDefinition<'_>) -> bool {
        let name = definition.name();
        if self.each().any(|callbacks| callbacks.will_parse_macro(name) == MacroParsingBehavior::Ignore) {
            return false;
        }
        if !self.0.callbacks.is_empty()
            && let Some(parameters) = definition.parameters()
        {
            let heading = format!("{name}({})", parameters.join(",").replace("__VA_ARGS__", "..."));
            let body: Vec<&[u8]> = definition.body().map(|(_, text)| text.as_bytes()).collect();
            for callbacks in self.each() {
                callbacks.func_macro(&heading, &body);
            }
        }
        true
    }

    fn macro_type(&self, name: &str, value: i128) -> Option<String> {
        self.last(|callbacks| callbacks.int_macro(name, value as i64)).map(|kind| kind.rust_name())
    }

    fn text_macro(&self, name: &str, text: &[u8]) {
        for callbacks in self.each() {
            callbacks.str_macro(name, text);
        }
    }

    fn object_name(&self, kind: NameKind, name: &str) -> Option<String> {
        self.last(|callbacks| callbacks.generated_name_override(item(kind, name)))
    }

    fn symbol(&self, kind: NameKind, name: &str) -> Option<String> {
        self.last(|callbacks| callbacks.generated_link_name_override(item(kind, name)))
    }

    fn item_name(&self, kind: NameKind, name: &str) -> Option<String> {
        self.last(|callbacks| callbacks.item_name(item(kind, name)))
    }

    fn variant_name(&self, variant: &Variant<'_>) -> Option<String> {
        self.last(|callbacks| callbacks.enum_variant_name(Some(variant.parent), variant.name, value(variant)))
    }

    fn variant_role(&self, variant: &Variant<'_>) -> Option<VariantRole> {
        let asked = self.last(|it| it.enum_variant_behavior(Some(variant.parent), variant.name, value(variant)))?;
        Some(match asked {
            EnumVariantCustomBehavior::ModuleConstify => VariantRole::Usual,
            EnumVariantCustomBehavior::Constify => VariantRole::Constant,
            EnumVariantCustomBehavior::Hide => VariantRole::Hidden,
        })
    }

    fn supplied_trait(&self, name: &str, asked: Trait) -> Option<Support> {
        let asked = match asked {
            Trait::Copy => DeriveTrait::Copy,
            Trait::Debug => DeriveTrait::Debug,
            Trait::Default => DeriveTrait::Default,
            Trait::Hash => DeriveTrait::Hash,
            _ => DeriveTrait::PartialEqOrPartialOrd,
        };
        Some(match self.last(|callbacks| callbacks.blocklisted_type_implements_trait(name, asked))? {
            ImplementsTrait::Yes => Support::Derived,
            ImplementsTrait::Manually => Support::WrittenOut,
            ImplementsTrait::No => Support::Absent,
        })
    }

    fn derives(&self, name: &str, kind: style::TypeKind) -> Vec<String> {
        self.each().flat_map(|callbacks| callbacks.add_derives(&DeriveInfo { name, kind: type_kind(kind) })).collect()
    }

    fn attributes(&self, name: &str, kind: style::TypeKind) -> Vec<String> {
        self.each().flat_map(|it| it.add_attributes(&AttributeInfo { name, kind: type_kind(kind) })).collect()
    }

    fn member_name(&self, member: &Member<'_>) -> Option<String> {
        self.last(|callbacks| callbacks.field_name(field(member)))
    }

    fn member_visibility(&self, member: &Member<'_>) -> Option<Visibility> {
        let asked = self.last(|callbacks| callbacks.field_visibility(field(member))).map(|kind| kind.style());
        asked.or(self.0.has_public_members.then_some(Visibility::Public))
    }

    fn member_attributes(&self, member: &Member<'_>) -> Vec<String> {
        let FieldInfo { type_name, field_name, field_type_name } = field(member);
        let info =
            FieldAttributeInfo { type_name, type_kind: type_kind(member.parent_kind), field_name, field_type_name };
        let listed = self.0.field_attributes.iter().filter(|[ty, name, _]| ty == type_name && name == field_name);
        let asked = self.each().flat_map(|callbacks| callbacks.field_attributes(&info));
        asked.chain(listed.map(|[.., attribute]| attribute.clone())).collect()
    }

    fn comment(&self, text: &str) -> Option<String> {
        self.last(|callbacks| callbacks.process_comment(text))
    }

    fn variadic_wrapper(&self, name: &str) -> Option<String> {
        self.last(|callbacks| callbacks.wrap_as_variadic_fn(name))
    }

    fn found(&self, found: &Found<'_>) {
        for callbacks in self.each() {
            let location = found.location().map(|place| {
                let (start, file_name) = (place.start(), Some(place.source.path().to_string_lossy().into_owned()));
                SourceLocation { line: start.line, col: start.column, byte_offset: place.span.range().start, file_name }
            });
            callbacks.new_item_found(DiscoveredItemId::new(found.id), discovered(found), location.as_ref());
        }
    }
}

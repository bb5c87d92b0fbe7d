//! The getters, setters and constructors of bit-fields.

use super::helpers::Helper;
use super::records::{Draft, Part};
use super::rules::identifier;
use super::types::{LONGEST_DEFAULT_ARRAY, parameter_list};
use super::{Writer, keyword};
use crate::bind::records::Slot;
use crate::style::Visibility;
use lockstep_c::unit::{Field, Integer};

/// How one bit-field is reached.
struct Access {
    ty: String,
    /// The unsigned type of its size, and the one of its size and sign.
    unsigned: String,
    signed: Option<String>,
    /// Where it starts in its record, in bits.
    offset: u64,
    width: u64,
}

impl<'a> Writer<'a> {
    /// Adds the methods of the bit-fields in one member, and gives who may see that member.
    pub(super) fn add_bit_fields(
        &self,
        draft: &mut Draft<'a>,
        run: &[&Field],
        slot: &Slot<'_>,
        storage: &str,
        storage_type: &str,
    ) -> Visibility {
        let (mut least, mut parameters, mut steps) = (draft.visibility, Vec::new(), String::new());
        for field in run {
            let (Some(name), Some(access)) = (self.plain_member_name(draft, field), self.access(field)) else {
                continue;
            };
            let notes = self.annotator.at(field.site);
            let visibility = self.member_visibility(draft, &self.member(draft, &name, field), &notes);
            least = least.min(visibility);
            let getter = self.add_accessors(draft, field, &name, &access, keyword(visibility));
            let parameter = self.local_name(&getter);
            let target = "(&mut __unit as *mut _ as *mut u8)";
            steps +=
                &format!("{};\n        ", self.store(target, access.offset - slot.offset * 8, &access, &parameter));
            parameters.push((parameter, access.ty));
            draft.parts.push(Part { name: getter, ty: field.ty, offset: None, is_wrapped: false });
        }
        if slot.size <= LONGEST_DEFAULT_ARRAY {
            let name = draft.method_names.claim(format!("new{storage}"));
            let heading =
                format!("{}fn {name}({}) -> {storage_type}", keyword(least), parameter_list(&parameters, false));
            let (mutable, helper) = (if steps.is_empty() { "" } else { "mut " }, self.helper(Helper::BitFields));
            let start = format!("let {mutable}__unit = {helper}::new([0u8; {}]);", slot.size);
            draft.add_method("", &heading, &format!("{start}\n        {steps}__unit"));
        }
        least
    }

    fn access(&self, field: &Field) -> Option<Access> {
        let integer = self.unit.integer(field.ty)?;
        let is_signed = self.unit.is_signed(integer);
        Some(Access {
            ty: self.spell(field.ty),
            unsigned: self.sized_integer(if integer == Integer::Bool {
                Integer::UnsignedChar
            } else {
                integer.unsigned()
            }),
            signed: is_signed.then(|| self.sized_integer(integer)),
            offset: field.bit_offset,
            width: field.width?,
        })
    }

    /// A parameter may not have the name of a constant, a variable or a tuple struct.
    pub(super) fn local_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.value_names.contains(&name) {
            name.push('_');
        }
        name
    }

    /// Gives the getter's name.
    fn add_accessors(
        &self,
        draft: &mut Draft<'a>,
        field: &Field,
        name: &str,
        access: &Access,
        visibility: &str,
    ) -> String {
        let getter = draft.method_names.claim(identifier(name).into_owned()).into_owned();
        let setter = draft.method_names.claim(identifier(&format!("set_{name}")).into_owned());
        let [raw_getter, raw_setter] = [&*getter, &*setter].map(|name| draft.method_names.claim(format!("{name}_raw")));
        let (ty, value, this) = (&access.ty, self.local_name("val"), self.local_name("this"));
        let mut add =
            |doc: &str, heading: String, body: String| draft.add_method(doc, &[visibility, &heading].concat(), &body);
        let doc = self.doc(field.site, 1);
        add(&doc, format!("fn {getter}(&self) -> {ty}"), format!("unsafe {{ Self::{raw_getter}(self) }}"));
        add(
            "",
            format!("fn {setter}(&mut self, {value}: {ty})"),
            format!("unsafe {{ Self::{raw_setter}(self, {value}) }}"),
        );
        add("", format!("unsafe fn {raw_getter}({this}: *const Self) -> {ty}"), self.load(&this, access));
        let store = self.store(&this, access.offset, access, &value);
        add("", format!("unsafe fn {raw_setter}({this}: *mut Self, {value}: {ty})"), store);
        getter
    }

    /// The type may be an enum, a tuple struct or the user's own, so it is reached by `transmute`.
    fn load(&self, source: &str, access: &Access) -> String {
        let Access { ty, unsigned, signed, offset, width } = access;
        let bits = format!("{}::<[u8; 0]>::load({source}.cast(), {offset}, {width})", self.helper(Helper::BitFields));
        let (from, value) = match signed {
            Some(signed) => (signed, format!("(({bits} << {0}) as i128 >> {0}) as {signed}", 128 - width)),
            None => (unsigned, format!("{bits} as {unsigned}")),
        };
        format!("unsafe {{ {}::mem::transmute::<{from}, {ty}>({value}) }}", self.rules.std)
    }

    fn store(&self, target: &str, offset: u64, access: &Access, value: &str) -> String {
        let Access { ty, unsigned, width, .. } = access;
        let bits = format!("{}::mem::transmute::<{ty}, {unsigned}>({value}) as u128", self.rules.std);
        let helper = self.helper(Helper::BitFields);
        format!("unsafe {{ {helper}::<[u8; 0]>::store({target}.cast(), {offset}, {width}, {bits}) }}")
    }
}

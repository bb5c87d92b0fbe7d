//! `struct` and `union`.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::preceded;
use rustc_hash::FxHashSet;

use super::attributes::{attributes, closing_attributes};
use super::declaration::static_assert;
use super::declarator::{Naming, declared};
use super::expression::integer_constant;
use super::input::{Checked, Input, Mode, Parsed, fail, identifier, invalid, nested, token};
use super::specifiers::{Specifiers, specifiers};
use crate::codes;
use crate::lex::{Pos, Token, sym};
use crate::limits;
use crate::preprocess::Reach;
use crate::unit::{Doubt, Field, Integer, Item, Length, Placement, RecordId, Shape, Site, Type, Unit};

/// From the keyword on. Gives the type, and the record too if its body is here.
pub(super) fn specifier(input: Input<'_>, declspec_align: Option<u64>) -> Parsed<'_, (Type, Option<Item>)> {
    let keyword = input.peek();
    let pack = input.cx.pragmas.and_then(|pragmas| pragmas.pack_at(input.written_index()));
    let is_ms_struct = input.cx.pragmas.is_some_and(|pragmas| pragmas.is_ms_struct_at(input.written_index()));
    let first = input;
    let (input, (before, tag)) = (attributes, opt(identifier)).parse(input.advance())?;
    let has_body = input.at(sym::OPEN_BRACE);
    if has_body && input.cx.mode == Mode::Macro || (!has_body && tag.is_none()) {
        return input.expected("a tag or `{`");
    }
    let mut site = Site::new(tag.unwrap_or(keyword).pos, (keyword.pos, input.peek().pos));
    site.tokens[0] = first.up_to(input);
    let id = find_or_add(input, keyword, tag, site)?;
    let ty = input.unit().records[id].ty;
    if !has_body {
        let record = &mut input.unit().records[id];
        if record.order.is_none() {
            record.placement = record.placement.and(before.placement);
        }
        return Ok((input, (ty, None)));
    }
    let order = input.cx.records_begun.replace(input.cx.records_begun.get() + 1);
    if let (Some(tag), Some(_)) = (tag, input.unit().records[id].order.replace(order)) {
        return invalid(
            tag.pos,
            format!("`{} {}` is defined twice", input.text(keyword.symbol), input.text(tag.symbol)),
        );
    }
    let parent = input.cx.open_record.replace(Some(id));
    let body = nested(input.advance(), |input| members(input, id));
    input.cx.open_record.set(parent);
    let (after_body, fields) = body?;
    let (input, after) = closing_attributes(after_body)?;
    site.tokens[1] = after_body.up_to(input);
    if keyword.symbol == sym::STRUCT {
        check_flexible_array(input, &fields)?;
    }
    let mut unit = input.unit();
    let (record, all) = (&mut unit.records[id], before.and(after));
    let outer = Placement {
        packed: false,
        aligned: declspec_align,
        ms_struct: is_ms_struct.then_some(true),
        is_unknown: false,
    };
    record.placement = outer.and(record.placement).and(all.placement);
    (record.site, record.parent, record.swaps_bytes) = (Some(site), parent, all.swaps_bytes);
    unit.complete_record(id, fields, pack);
    unit.records[id].transparent = all.transparent && unit.can_be_transparent(id);
    if unit.records[id].layout.is_none() {
        return invalid(site.pos, "this record is too large");
    }
    unit.records[id].doubt = doubt(first, &unit, id, pack);
    let (members, mut seen) = (unit.members(id), FxHashSet::default());
    seen.reserve(members.len());
    if let Some((twice, _)) = members.into_iter().find(|(member, _)| !seen.insert(member.name)) {
        return invalid(twice.site.pos, "another member has this name");
    }
    Ok((input, (ty, Some(Item::Record(id)))))
}

fn doubt(start: Input<'_>, unit: &Unit, id: RecordId, pack: Option<u64>) -> Option<Doubt> {
    let record = &unit.records[id];
    if start.pragma_reach() >= Reach::Types {
        return Some(Doubt::UnknownPragma);
    }
    if !start.cx.is_named_clang && unit.is_disputed(id, pack) {
        return Some(Doubt::CompilersDiffer);
    }
    record
        .placement
        .doubt()
        .or_else(|| record.fields.iter().find_map(|field| field.placement.doubt().or(unit.doubt(field.ty))))
}

fn find_or_add(input: Input<'_>, keyword: Token, tag: Option<Token>, site: Site) -> Checked<RecordId> {
    let (mut unit, is_union) = (input.unit(), keyword.symbol == sym::UNION);
    match tag.and_then(|tag| unit.tags.get(tag.symbol)).map(|ty| unit.shape(ty)) {
        None => Ok(unit.add_record(tag.map(|tag| tag.symbol), is_union, Some(site))),
        Some(Shape::Record(id)) if unit.records[id].is_union == is_union => Ok(id),
        Some(_) => wrong_tag(site.pos),
    }
}

pub(super) fn wrong_tag<T>(pos: Pos) -> Checked<T> {
    invalid(pos, "this tag already names another kind of type")
}

/// From after the `{` to after the `}`.
fn members(mut input: Input<'_>, parent: RecordId) -> Parsed<'_, Vec<Field>> {
    let mut fields = Vec::new();
    loop {
        (input, ()) = match input.peek().symbol {
            sym::CLOSE_BRACE => return Ok((input.advance(), fields)),
            sym::SEMICOLON => (input.advance(), ()),
            sym::EXTENSION if input.advance().at(sym::STATIC_ASSERT) => (input.advance(), ()),
            sym::STATIC_ASSERT => static_assert(input)?,
            _ => member_declaration(input, parent, &mut fields)?,
        };
    }
}

fn member_declaration<'a>(input: Input<'a>, parent: RecordId, fields: &mut Vec<Field>) -> Parsed<'a, ()> {
    let before = input;
    let (mut input, base) = specifiers(before)?;
    let shared = before.up_to(input);
    let inner = if let Some(Item::Record(id)) = base.defined { Some(id) } else { None };
    if input.at(sym::SEMICOLON) {
        fields.extend(anonymous_member(input, &base, parent)?);
        return Ok((input.advance(), ()));
    }
    let (first, mut start) = (fields.len(), base.start);
    loop {
        let (rest, mut field) = member(input, &base, start)?;
        field.site.tokens = [shared, input.up_to(rest)];
        if fields.len() == first
            && let Some(id) = inner
        {
            rest.unit().records[id].first_use = (Some(parent), field.name);
        }
        fields.push(field);
        match rest.peek().symbol {
            sym::COMMA => input = rest.advance(),
            sym::SEMICOLON => return Ok((rest.advance(), ())),
            // Compilers only warn of a missing last semicolon.
            sym::CLOSE_BRACE => return Ok((rest, ())),
            _ => return rest.expected("`;`"),
        }
        start = input.peek().pos;
    }
}

/// A record without a tag is an anonymous member, and in Microsoft's C so is any other. Nothing else declares one.
fn anonymous_member(input: Input<'_>, base: &Specifiers, parent: RecordId) -> Checked<Option<Field>> {
    let mut unit = input.unit();
    let Shape::Record(id) = unit.resolved(base.ty) else { return Ok(None) };
    if base.defined.is_some() && unit.records[id].tag.is_none() {
        unit.records[id].first_use = (Some(parent), None);
    } else if !unit.target.microsoft_c {
        return Ok(None);
    } else if unit.records[id].layout.is_none() {
        return invalid(base.start, "this member's type is incomplete, so the record has no layout");
    }
    // Records that are named can be chained and repeated without end, and each is walked to find a member.
    unit.records[parent].anonymous_members += 1 + unit.records[id].anonymous_members;
    if unit.target.microsoft_c && unit.records[parent].anonymous_members > limits::NESTING {
        return fail(
            codes::C_LIMIT,
            base.start,
            format!("this record is past the limit of {} anonymous members", limits::NESTING),
        );
    }
    let (ty, placement) = (unit.resolve(base.ty), base.attributes.placement);
    Ok(Some(Field {
        name: None,
        ty,
        site: Site::new(base.start, (base.start, base.start)),
        width: None,
        placement,
        bit_offset: 0,
    }))
}

fn member<'a>(input: Input<'a>, base: &Specifiers, start: Pos) -> Parsed<'a, Field> {
    let naming = if input.at(sym::COLON) { Naming::Absent } else { Naming::Required };
    let (input, one) = declared(input, base, naming)?;
    let (input, bits) = opt(preceded(token(sym::COLON), cut((integer_constant, attributes)))).parse(input)?;
    let pos = one.name.map_or(start, |name| name.pos);
    let (unit, mut placement) = (input.unit(), one.attributes.placement);
    let mut width = None;
    if let Some((bits, more)) = bits {
        let most = match (unit.integer(one.ty), unit.resolved(one.ty)) {
            (Some(Integer::Bool), _) => 1,
            (Some(integer), _) => unit.integer_size(integer) * 8,
            (None, Shape::BitInt { bits, .. }) => bits.into(),
            (None, _) => return invalid(pos, "a bit-field must have an integer type"),
        };
        let least = u64::from(one.name.is_some());
        width = u64::try_from(bits).ok().filter(|width| (least..=most).contains(width));
        if width.is_none() {
            return invalid(pos, format!("the width of this bit-field must be from {least} to {most}, not {bits}"));
        }
        placement = placement.and(more.placement);
    } else if unit.signature(one.ty).is_some() {
        return fail(codes::CPP_NOT_SUPPORTED, pos, "a member function is C++, and this is read as C");
    } else if unit.member_layout(one.ty).is_none() {
        return invalid(pos, "this member's type is incomplete, so the record has no layout");
    }
    let site = Site::new(pos, (start, input.previous_pos()));
    Ok((input, Field { name: one.name.map(|name| name.symbol), ty: one.ty, site, width, placement, bit_offset: 0 }))
}

fn check_flexible_array(input: Input<'_>, fields: &[Field]) -> Checked<()> {
    let unit = input.unit();
    let is_flexible = |field: &&Field| matches!(unit.resolved(field.ty), Shape::Array(_, Length::Absent));
    match fields.iter().rev().skip(1).find(is_flexible) {
        Some(early) => invalid(early.site.pos, "a flexible array must be the last member"),
        None => Ok(()),
    }
}

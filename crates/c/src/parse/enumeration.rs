//! `enum`.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded};

use super::attributes::{Attributes, attributes, closing_attributes, integer_mode};
use super::declaration::redeclared;
use super::expression::{conditional, integer_value};
use super::input::{Checked, Input, Mode, Parsed, identifier, invalid, nested, token};
use super::record::wrong_tag;
use super::specifiers::{specifiers, starts_type};
use crate::lex::{Pos, sym};
use crate::platform::Enums;
use crate::preprocess::Reach;
use crate::unit::{
    Binding, Constant, Data, Doubt, EnumId, Integer, Item, Origin, Shape, Site, TokenRange, Type, Value,
};

/// From the keyword on. Gives the type, and the enum too if its body is here.
pub(super) fn specifier(input: Input<'_>, declspec_align: Option<u64>) -> Parsed<'_, (Type, Option<Item>)> {
    let (first, keyword) = (input, input.peek());
    let (input, (before, tag, fixed)) = (attributes, opt(identifier), opt(fixed_type)).parse(input.advance())?;
    let has_body = input.at(sym::OPEN_BRACE);
    if has_body && input.cx.mode == Mode::Macro || (!has_body && tag.is_none()) {
        return input.expected("a tag or `{`");
    }
    let mut site = Site::new(tag.unwrap_or(keyword).pos, (keyword.pos, input.peek().pos));
    site.tokens[0] = first.up_to(input);
    let mut unit = input.unit();
    let id = match tag.and_then(|tag| unit.tags.get(tag.symbol)).map(|ty| unit.shape(ty)) {
        None => unit.add_enum(tag.map(|tag| tag.symbol), site),
        Some(Shape::Enum(id)) if has_body && !unit.enums[id].enumerators.is_empty() => {
            return invalid(site.pos, "this enum is defined twice");
        }
        Some(Shape::Enum(id)) => id,
        Some(_) => return wrong_tag(site.pos),
    };
    let implied = (unit.target.enums == Enums::Int).then_some(Integer::Int);
    let underlying = fixed.and_then(|ty| unit.integer(ty)).or(implied);
    if underlying.is_some() && unit.enums[id].underlying.is_none() {
        (unit.enums[id].underlying, unit.enums[id].fixed) = (underlying, fixed);
        unit.items.push(Item::Enum(id));
    }
    let ty = unit.enums[id].ty;
    drop(unit);
    if !has_body {
        return Ok((input, (ty, None)));
    }
    let list = separated_list1(token(sym::COMMA), |input| enumerator(input, id));
    let mut body = delimited(token(sym::OPEN_BRACE), list, (opt(token(sym::COMMA)), token(sym::CLOSE_BRACE)));
    let (after_body, _) = nested(input, |input| body.parse(input))?;
    let (input, mut after) = closing_attributes(after_body)?;
    site.tokens[1] = after_body.up_to(input);
    after.placement.aligned = after.placement.aligned.max(declspec_align);
    let under_pragma = (first.pragma_reach() >= Reach::Types).then_some(Doubt::UnknownPragma);
    input.unit().enums[id].doubt = before.and(after).placement.doubt().or(under_pragma);
    input.unit().enums[id].site = site;
    input.unit().enums[id].parent = input.cx.open_record.get();
    complete(input, id, before.and(after), site.pos)?;
    Ok((input, (ty, Some(Item::Enum(id)))))
}

/// The `: uint8_t` of C23 and clang.
fn fixed_type(input: Input<'_>) -> Parsed<'_, Type> {
    let (input, colon) = token(sym::COLON)(input)?;
    if !starts_type(input) {
        return input.expected("a type");
    }
    let (input, base) = nested(input, |input| cut(specifiers).parse(input))?;
    let integer = input.unit().integer(base.ty);
    integer.map_or_else(|| invalid(colon.pos, "an enum must be based on an integer type"), |_| Ok((input, base.ty)))
}

fn enumerator(input: Input<'_>, id: EnumId) -> Parsed<'_, ()> {
    let (start, (name, _)) = (identifier, attributes).parse(input)?;
    let tokens = [TokenRange::default(), input.up_to(start)];
    let (input, given) = opt(preceded(token(sym::ASSIGN), cut(conditional))).parse(start)?;
    let (number, ty) = match given {
        Some(value) => (integer_value(start.advance(), value)?, value.ty),
        None => {
            let unit = input.unit();
            match unit.enums[id].enumerators.last().map(|&last| unit.constants[last].value) {
                Some(Value { data: Data::Integer(last), ty }) => (last.wrapping_add(1), ty),
                _ => (0, Integer::Int.into()),
            }
        }
    };
    let mut unit = input.unit();
    if !matches!(unit.bindings.get(name.symbol), Binding::Undeclared) {
        return redeclared(input, name);
    }
    let written = unit.integer(ty).unwrap_or(Integer::Int);
    let wider = [Integer::Long, Integer::LongLong].map(|it| if unit.is_signed(written) { it } else { it.unsigned() });
    let candidates = [Integer::Int, written, wider[0], wider[1]];
    let is_cut = unit.target.enums == Enums::Int && unit.enums[id].fixed.is_none();
    let number = if is_cut { unit.wrap(number, Integer::Int) } else { number };
    let Some(integer) =
        unit.enums[id].underlying.or(candidates.into_iter().find(|&each| unit.wrap(number, each) == number))
    else {
        return invalid(name.pos, "no integer type holds this enumerator");
    };
    let (value, site) =
        (Value::integer(integer, number), Site { pos: name.pos, extent: (name.pos, input.previous_pos()), tokens });
    let index = unit.add_constant(Constant { name: name.symbol, value, origin: Origin::Enumerator(id), site });
    unit.enums[id].enumerators.push(index);
    Ok((input, ()))
}

/// Chooses the type that holds every value, and gives it to the enumerators that an `int` does not hold.
fn complete(input: Input<'_>, id: EnumId, attributes: Attributes, pos: Pos) -> Checked<()> {
    let unit = &mut *input.unit();
    let number = |index: usize| if let Data::Integer(number) = unit.constants[index].value.data { number } else { 0 };
    let numbers = || unit.enums[id].enumerators.iter().map(|&index| number(index));
    let (least, most) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
    let holds = |integer: &Integer| unit.wrap(least, *integer) == least && unit.wrap(most, *integer) == most;
    let usual = match unit.target.enums {
        Enums::AtLeast(size) if !attributes.placement.packed => size,
        _ => 1,
    };
    let smallest = attributes.mode.and_then(|mode| integer_mode(&unit.target, input.text(mode))).unwrap_or(usual);
    let sizes = [1, 2, 4, 8].into_iter().filter(|&size| size >= smallest);
    let mut candidates = sizes.filter_map(|size| unit.target.sized_integer(size, least < 0));
    // From C23 on, one value that an `int` does not hold changes the type of all.
    let all_change = unit.standard.is_c23() && !holds(&Integer::Int);
    let fixed = unit.enums[id].underlying;
    let Some(underlying) = fixed.or_else(|| candidates.find(holds)).filter(holds) else {
        return invalid(pos, "the values of this enum do not fit in its type");
    };
    (unit.enums[id].underlying, unit.enums[id].align) = (Some(underlying), attributes.placement.aligned);
    if fixed.is_none() {
        unit.items.push(Item::Enum(id));
    }
    for &index in &unit.enums[id].enumerators {
        let value = &mut unit.constants[index].value;
        if all_change || value.ty != Integer::Int.into() {
            value.ty = underlying.into();
        }
    }
    Ok(())
}

//! The compiler's built-in functions that constant expressions use.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::cut;
use nom::multi::many0;
use nom::sequence::{preceded, separated_pair};

use super::declarator::type_name;
use super::expression::{conditional, integer_constant, member, postfix};
use super::input::{Input, Parsed, balanced, invalid, parenthesised, token};
use crate::lex::sym;
use crate::platform::Target;
use crate::unit::{Data, Integer, Real, Type, Value};

/// A call of an undeclared name.
pub(super) fn call(input: Input<'_>) -> Parsed<'_, Value> {
    let (name, pos, input) = (input.text(input.peek().symbol), input.peek().pos, input.advance());
    let (comma, target) = (token(sym::COMMA), input.unit().target);
    let truth = |holds: bool| Value::integer(Integer::Int, holds.into());
    let real =
        |real: Real, number| balanced.map(move |()| Value { ty: real.into(), data: Data::Real(number) }).parse(input);
    match name.strip_prefix("__builtin_").unwrap_or(if name == "_Generic" { name } else { "" }) {
        "offsetof" => parenthesised(offset).parse(input),
        "_Generic" => parenthesised(generic_selection).parse(input),
        "constant_p" => parenthesised(conditional).map(|value| truth(value.truth().is_some())).parse(input),
        "expect" => parenthesised(separated_pair(conditional, comma, conditional))
            .map(|(value, _)| input.unit().convert(value, Integer::Long.into(), pos))
            .parse(input),
        "choose_expr" => parenthesised((integer_constant, comma, conditional, comma, conditional))
            .map(|(test, _, yes, _, no)| if test != 0 { yes } else { no })
            .parse(input),
        "types_compatible_p" => parenthesised(separated_pair(type_name, comma, type_name))
            .map(|(left, right)| truth(input.unit().compatible(left, right)))
            .parse(input),
        "inf" | "huge_val" => real(Real::Double, f64::INFINITY),
        "inff" | "huge_valf" => real(Real::Float, f64::INFINITY),
        "nan" => real(Real::Double, f64::NAN),
        "nanf" => real(Real::Float, f64::NAN),
        other => match bit_function(&target, other) {
            Some((takes, gives, function)) => {
                let (input, argument) = parenthesised(conditional).parse(input)?;
                let argument = input.unit().convert(argument, takes.into(), pos);
                let result = if let Data::Integer(number) = argument.data {
                    function(number as u64, target.integer_size(takes) as u32 * 8)
                } else {
                    None
                };
                Ok((
                    input,
                    result.map_or(argument.spoil(gives.into(), pos), |number| Value::integer(gives, number.into())),
                ))
            }
            None => balanced.map(|()| Value::unknown(Type::VOID, pos)).parse(input),
        },
    }
}

/// Takes a number and its width in bits.
type BitFunction = fn(u64, u32) -> Option<u64>;

/// The type that a built-in takes, the type that it gives, and what it does.
fn bit_function(target: &Target, name: &str) -> Option<(Integer, Integer, BitFunction)> {
    if let Some(bits) = name.strip_prefix("bswap") {
        let integer = match bits {
            "16" => Integer::UnsignedShort,
            "32" => Integer::UnsignedInt,
            "64" => target.int64.unsigned(),
            _ => return None,
        };
        return Some((integer, integer, |number, bits| Some(number.swap_bytes() >> (64 - bits))));
    }
    let function: BitFunction = match name.trim_end_matches('l') {
        "clz" => |number, bits| (number != 0).then(|| u64::from(number.leading_zeros() - (64 - bits))),
        "ctz" => |number, _| (number != 0).then(|| number.trailing_zeros().into()),
        "ffs" => |number, _| Some(if number == 0 { 0 } else { u64::from(number.trailing_zeros()) + 1 }),
        "popcount" => |number, _| Some(number.count_ones().into()),
        _ => return None,
    };
    let longs = name.len() - name.trim_end_matches('l').len();
    let takes = [Integer::UnsignedInt, Integer::UnsignedLong, Integer::UnsignedLongLong].get(longs)?;
    Some((*takes, Integer::Int, function))
}

fn offset(input: Input<'_>) -> Parsed<'_, Value> {
    let (input, (ty, comma)) = (type_name, token(sym::COMMA)).parse(input)?;
    let (input, first) = member(input, Value { ty, data: Data::Object(0) })?;
    let (input, last) = postfix(input, first)?;
    let size = input.unit().target.size();
    let value = match last.data {
        Data::Object(offset) => Value::integer(size, offset),
        _ => last.spoil(size.into(), comma.pos),
    };
    Ok((input, value))
}

fn generic_selection(input: Input<'_>) -> Parsed<'_, Value> {
    let pos = input.peek().pos;
    let label = alt((token(sym::DEFAULT).map(|_| None), type_name.map(Some)));
    let association = preceded(token(sym::COMMA), cut(separated_pair(label, token(sym::COLON), conditional)));
    let (input, (subject, associations)) = (conditional, many0(association)).parse(input)?;
    let mut unit = input.unit();
    let subject = unit.decay(subject.ty);
    let matching = associations.iter().find(|(label, _)| label.is_some_and(|ty| unit.compatible(ty, subject)));
    match matching.or(associations.iter().find(|(label, _)| label.is_none())) {
        Some(&(_, value)) => Ok((input, value)),
        None => invalid(pos, "no association of this `_Generic` matches"),
    }
}

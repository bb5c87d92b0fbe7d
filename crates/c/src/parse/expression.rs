//! Expressions, evaluated as they are parsed.

use nom::Parser;
use nom::combinator::{cut, opt};
use nom::sequence::{delimited, preceded};

use super::declarator::type_name;
use super::input::{Checked, Input, Mode, Parsed, balanced, fail, identifier, invalid, nested, parenthesised, token};
use super::specifiers::starts_type;
use super::{builtins, literal};
use crate::codes;
use crate::lex::{Kind, Pos, Symbol, Token, sym};
use crate::unit::{Binding, Data, Integer, Shape, Type, Value};

/// An expression whose value is needed, and must be an integer.
pub(super) fn integer_constant(input: Input<'_>) -> Parsed<'_, i128> {
    let (rest, value) = conditional(input)?;
    Ok((rest, integer_value(input, value)?))
}

/// The number that `value` is. `start` is where its expression begins.
pub(super) fn integer_value(start: Input<'_>, value: Value) -> Checked<i128> {
    match value.data {
        Data::Integer(number) if start.unit().integer(value.ty).is_some() => Ok(number),
        Data::Unknown(pos, why) => fail(codes::C_NOT_CONSTANT, pos, why),
        _ => fail(codes::C_NOT_CONSTANT, start.peek().pos, "this must be an integer constant"),
    }
}

/// With the comma operator.
pub(super) fn expression(input: Input<'_>) -> Parsed<'_, Value> {
    let (mut input, mut value) = conditional(input)?;
    while input.at(sym::COMMA) {
        let (pos, (rest, last)) = (input.peek().pos, cut(conditional).parse(input.advance())?);
        // Outside `#if`, a macro such as `(1, 2)` is a list of arguments and no constant.
        (input, value) = (rest, if input.cx.mode == Mode::Condition { last } else { Value::unknown(last.ty, pos) });
    }
    Ok((input, value))
}

pub(super) fn conditional(input: Input<'_>) -> Parsed<'_, Value> {
    let (input, test) = binary(input, 1)?;
    if !input.at(sym::QUESTION) {
        return Ok((input, test));
    }
    let pos = input.peek().pos;
    let mut branches = cut((opt(expression), preceded(token(sym::COLON), conditional)));
    let (input, (yes, no)) = nested(input.advance(), |input| branches.parse(input))?;
    let mut unit = input.unit();
    let [test, yes, no] = [test, yes.unwrap_or(test), no].map(|value| unit.operand(value, pos));
    let ty = unit.common_type(yes.ty, no.ty);
    let chosen = test.truth().map_or(test.spoil(ty, pos), |holds| unit.convert(if holds { yes } else { no }, ty, pos));
    Ok((input, chosen))
}

fn precedence(operator: Symbol) -> u8 {
    match operator {
        sym::OR_OR => 1,
        sym::AND_AND => 2,
        sym::OR => 3,
        sym::XOR => 4,
        sym::AND => 5,
        sym::EQUAL | sym::NOT_EQUAL => 6,
        sym::LESS | sym::GREATER | sym::LESS_EQUAL | sym::GREATER_EQUAL => 7,
        sym::SHIFT_LEFT | sym::SHIFT_RIGHT => 8,
        sym::PLUS | sym::MINUS => 9,
        sym::STAR | sym::SLASH | sym::PERCENT => 10,
        _ => 0,
    }
}

/// Operators of precedence `lowest` or higher.
fn binary(input: Input<'_>, lowest: u8) -> Parsed<'_, Value> {
    let (mut input, mut left) = unary(input)?;
    while precedence(input.peek().symbol) >= lowest {
        let operator = input.peek();
        let (rest, right) = cut(|input| binary(input, precedence(operator.symbol) + 1)).parse(input.advance())?;
        let mut unit = input.unit();
        let operands = [left, right].map(|value| unit.operand(value, operator.pos));
        (input, left) =
            (rest, unit.binary(operator.symbol, operands[0], operands[1], input.truth_type(), operator.pos));
    }
    Ok((input, left))
}

/// Casts and prefix operators.
fn unary(input: Input<'_>) -> Parsed<'_, Value> {
    let Token { symbol: operator, pos, .. } = input.peek();
    let operand = |input| nested(input, |input| cut(unary).parse(input));
    match operator {
        sym::OPEN if starts_type(input.advance()) => {
            let (input, ty) = nested(input, |input| parenthesised(type_name).parse(input))?;
            if input.at(sym::OPEN_BRACE) {
                return postfix(balanced(input)?.0, Value::unknown(ty, pos));
            }
            let (input, value) = operand(input)?;
            let mut unit = input.unit();
            let value = unit.operand(value, pos);
            Ok((input, unit.convert(value, ty.unqualified(), pos)))
        }
        sym::SIZEOF | sym::ALIGNOF | sym::GNU_ALIGNOF => size_or_alignment(input),
        sym::EXTENSION => operand(input.advance()),
        sym::PLUS | sym::MINUS | sym::TILDE | sym::NOT | sym::STAR | sym::AND => {
            let (input, value) = operand(input.advance())?;
            Ok((input, prefix(input, operator, value, pos)?))
        }
        _ => primary(input).and_then(|(input, value)| postfix(input, value)),
    }
}

fn prefix(input: Input<'_>, operator: Symbol, value: Value, pos: Pos) -> Checked<Value> {
    let mut unit = input.unit();
    if operator == sym::AND {
        let ty = unit.add(Shape::Pointer(value.ty));
        return Ok(if let Data::Object(address) = value.data {
            Value { ty, data: Data::Integer(address) }
        } else {
            value.spoil(ty, pos)
        });
    }
    let (value, truth) = (unit.operand(value, pos), input.truth_type());
    Ok(match (operator, unit.resolved(value.ty), value.data) {
        (sym::STAR, Shape::Pointer(ty), Data::Integer(address)) => Value { ty, data: Data::Object(address) },
        (sym::STAR, Shape::Pointer(ty), _) => value.spoil(ty, pos),
        (sym::STAR, ..) => return invalid(pos, "this is not a pointer"),
        (sym::NOT, ..) => {
            value.truth().map_or(value.spoil(truth.into(), pos), |holds| Value::integer(truth, (!holds).into()))
        }
        _ => unit.unary(operator, value, pos),
    })
}

fn size_or_alignment(input: Input<'_>) -> Parsed<'_, Value> {
    let (keyword, start) = (input.peek(), input.advance());
    let of_type = start.at(sym::OPEN) && starts_type(start.advance());
    let (input, ty) = nested(start, |input| match of_type {
        true => (parenthesised(type_name), opt(compound_literal)).map(|(ty, _)| ty).parse(input),
        false => cut(unary).map(|value| value.ty).parse(input),
    })?;
    let unit = input.unit();
    let bytes = match keyword.symbol {
        sym::SIZEOF => unit.size_of(ty),
        // The alignment of an object also depends on its attributes and its record, which a value does not carry.
        _ if !of_type => None,
        sym::GNU_ALIGNOF => unit.preferred_alignment(ty).or(unit.size_of(ty)),
        _ => unit.member_layout(ty).map(|layout| layout.align).or(unit.size_of(ty)),
    };
    let unknown = Data::Unknown(keyword.pos, "the operand is not a complete type");
    Ok((
        input,
        Value { ty: unit.target.size().into(), data: bytes.map_or(unknown, |bytes| Data::Integer(bytes.into())) },
    ))
}

fn compound_literal(input: Input<'_>) -> Parsed<'_, ()> {
    if input.at(sym::OPEN_BRACE) { balanced(input) } else { input.expected("`{`") }
}

/// Subscripts, members and calls.
pub(super) fn postfix(mut input: Input<'_>, mut value: Value) -> Parsed<'_, Value> {
    loop {
        let Token { symbol: operator, pos, .. } = input.peek();
        (input, value) = match operator {
            sym::OPEN_BRACKET => {
                let mut subscript =
                    delimited(token(sym::OPEN_BRACKET), cut(expression), cut(token(sym::CLOSE_BRACKET)));
                let (input, index) = nested(input, |input| subscript.parse(input))?;
                let [base, index] = [value, index].map(|value| input.unit().operand(value, pos));
                let address = input.unit().binary(sym::PLUS, base, index, Integer::Int, pos);
                (input, prefix(input, sym::STAR, address, pos)?)
            }
            sym::DOT => member(input.advance(), value)?,
            sym::ARROW => member(input.advance(), prefix(input, sym::STAR, value, pos)?)?,
            sym::OPEN => {
                let unit = input.unit();
                let callee = if let Shape::Pointer(target) = unit.resolved(value.ty) { target } else { value.ty };
                let Some(signature) = unit.signature(callee) else { return invalid(pos, "this is not a function") };
                (balanced(input)?.0, value.spoil(signature.returns, pos))
            }
            _ => return Ok((input, value)),
        };
    }
}

/// A member's name, and that member of `record`.
pub(super) fn member(input: Input<'_>, record: Value) -> Parsed<'_, Value> {
    let (input, name) = cut(identifier).parse(input)?;
    let unit = input.unit();
    let Shape::Record(id) = unit.resolved(record.ty) else { return invalid(name.pos, "only a record has members") };
    let Some((field, bit_offset)) = unit.member(id, name.symbol) else {
        return invalid(name.pos, format!("there is no member `{}`", input.text(name.symbol)));
    };
    let value = match record.data {
        Data::Object(address) if field.width.is_none() => {
            Value { ty: field.ty, data: Data::Object(address + i128::from(bit_offset / 8)) }
        }
        _ => record.spoil(field.ty, name.pos),
    };
    Ok((input, value))
}

fn primary(input: Input<'_>) -> Parsed<'_, Value> {
    let first = input.peek();
    match first.kind {
        Kind::Number => literal::number(input),
        Kind::Character => literal::character(input),
        Kind::String => literal::string(input),
        Kind::Name if first.is_identifier() => name(input),
        _ if matches!(first.symbol, sym::TRUE | sym::FALSE) => {
            Ok((input.advance(), Value::integer(Integer::Bool, (first.symbol == sym::TRUE).into())))
        }
        // `nullptr_t` is stored and passed as `void *` is.
        _ if first.symbol == sym::NULLPTR => {
            Ok((input.advance(), Value { ty: input.unit().add(Shape::Pointer(Type::VOID)), data: Data::Integer(0) }))
        }
        _ if first.symbol == sym::OPEN => nested(input, |input| parenthesised(expression).parse(input)),
        _ => input.expected("an expression"),
    }
}

fn name(input: Input<'_>) -> Parsed<'_, Value> {
    let Token { symbol, pos, .. } = input.peek();
    let binding = input.unit().bindings.get(symbol);
    let value = match binding {
        Binding::Constant(index) => input.unit().constants[index as usize].value,
        Binding::Linkage(index) => {
            let linkage = &input.unit().linkages[index as usize];
            match linkage.value {
                Some(value) if input.cx.mode != Mode::Macro => value,
                _ => Value::unknown(linkage.ty, pos),
            }
        }
        Binding::Parameter(ty) => Value::unknown(ty, pos),
        Binding::Typedef(_) => return input.expected("an expression"),
        Binding::Undeclared if input.advance().at(sym::OPEN) => return nested(input, builtins::call),
        Binding::Undeclared if input.cx.mode == Mode::Thnn => Value::unknown(Type::from(Integer::Int), pos),
        Binding::Undeclared => {
            return fail(codes::C_UNDECLARED, pos, format!("`{}` is not declared", input.text(symbol)));
        }
    };
    Ok((input.advance(), value))
}

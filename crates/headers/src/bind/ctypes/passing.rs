//! Calls that libffi gets wrong although it knows each of their types.

use crate::bind::{Language, Obstacle, Plan};
use lockstep_c::platform::Passing;
use lockstep_c::unit::{Length, Real, Shape, Signature, Type};

/// The System V convention for x86-64, where a record of up to two words goes in registers.
const WORD: u64 = 8;
const INTEGER_REGISTERS: usize = 6;
const FLOAT_REGISTERS: usize = 8;

/// The records in `signature` are plain structs: they have no union and no empty member.
pub(in crate::bind) fn obstacle(plan: &Plan<'_>, signature: &Signature) -> Option<Obstacle> {
    let mut types = signature.parameters.iter().map(|it| plan.passed_type(it.ty)).chain([signature.returns]);
    if plan.language != Language::Ctypes {
        None
    } else if types.any(|ty| has_misread_rows(plan, ty)) {
        Some("sure way to pass a small record that holds an array of arrays")
    } else if overwrites_a_float(plan, signature) {
        Some("sure way to pass a record of an integer and a float in the last integer register")
    } else {
        None
    }
}

/// ctypes tells libffi that each row of an array of arrays is a pointer, which then chooses the wrong registers.
fn has_misread_rows(plan: &Plan<'_>, ty: Type) -> bool {
    let unit = plan.unit;
    let row_size = |shape| match shape {
        Shape::Array(row, _) if matches!(unit.resolved(row), Shape::Array(..)) => Some(size_of(plan, row)),
        _ => None,
    };
    let has_floats = || has_part(plan, ty, &|shape| matches!(shape, Shape::Real(_) | Shape::Complex(_)));
    !matches!(unit.target.passing, Passing::BySize)
        && plan.fits_registers(size_of(plan, ty))
        && has_part(plan, ty, &|shape| row_size(shape).is_some_and(|size| size != unit.target.pointer || has_floats()))
}

fn has_part(plan: &Plan<'_>, ty: Type, test: &dyn Fn(Shape) -> bool) -> bool {
    match plan.unit.resolved(ty) {
        shape if test(shape) => true,
        Shape::Record(id) => plan.unit.records[id].fields.iter().any(|field| has_part(plan, field.ty, test)),
        Shape::Array(element, _) => has_part(plan, element, test),
        _ => false,
    }
}

fn size_of(plan: &Plan<'_>, ty: Type) -> u64 {
    plan.unit.layout(ty).map_or(0, |layout| layout.size)
}

/// libffi 3.4.4 copies a whole record into the place of its first register. If that is the last one for integers, the
/// rest overwrites the first one for floats.
fn overwrites_a_float(plan: &Plan<'_>, signature: &Signature) -> bool {
    if !matches!(plan.unit.target.passing, Passing::ByClass(most) if most == 2 * WORD) {
        return false;
    }
    let returns_in_memory =
        matches!(plan.unit.resolved(signature.returns), Shape::Record(_)) && words(plan, signature.returns).is_empty();
    let (mut integers, mut floats) = (usize::from(returns_in_memory), 0);
    for parameter in &signature.parameters {
        let words = words(plan, plan.passed_type(parameter.ty));
        let own_integers = words.iter().filter(|word| **word == Word::Integer).count();
        let after = (integers + own_integers, floats + words.len() - own_integers);
        if after.0 > INTEGER_REGISTERS || after.1 > FLOAT_REGISTERS {
            continue;
        }
        if words == [Word::Integer, Word::Float] && after.0 == INTEGER_REGISTERS && floats > 0 {
            return true;
        }
        (integers, floats) = after;
    }
    false
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    Integer,
    Float,
}

/// The kind of register that each word of a value asks for. One that goes in memory has none.
fn words(plan: &Plan<'_>, ty: Type) -> Vec<Word> {
    let is_long_double =
        matches!(plan.unit.resolved(ty), Shape::Real(real) if plan.unit.plain_real(real) == Real::LongDouble);
    let size = plan.unit.layout(ty).map(|layout| layout.size).filter(|size| *size <= 2 * WORD && !is_long_double);
    let mut words = vec![Word::Float; size.unwrap_or(0).div_ceil(WORD) as usize];
    if !words.is_empty() {
        mark_integers(plan, ty, 0, &mut words);
    }
    words
}

fn mark_integers(plan: &Plan<'_>, ty: Type, offset: u64, words: &mut [Word]) {
    match plan.unit.resolved(ty) {
        Shape::Real(_) | Shape::Complex(_) => {}
        Shape::Record(id) => {
            for field in &plan.unit.records[id].fields {
                mark_integers(plan, field.ty, offset + field.bit_offset / 8, words);
            }
        }
        Shape::Array(element, Length::Fixed(length)) => {
            for index in 0..length {
                mark_integers(plan, element, offset + index * size_of(plan, element), words);
            }
        }
        _ => {
            if let Some(word) = words.get_mut((offset / WORD) as usize) {
                *word = Word::Integer;
            }
        }
    }
}

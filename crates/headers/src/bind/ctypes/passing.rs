//! Calls that libffi gets wrong although it knows each of their types.

use crate::bind::{Language, Obstacle, Plan};
use crate::platform::Passing;
use crate::unit::{Length, Real, Shape, Signature, Type};

/// The System V convention for x86-64, where a record of up to two words goes in registers.
const WORD: u64 = 8;
const INTEGER_REGISTERS: usize = 6;
const FLOAT_REGISTERS: usize = 8;

/// libffi 3.4.4 copies a whole record into the place of its first register. If that is the last one for integers, the
/// rest overwrites the first one for floats.
pub(in crate::bind) fn obstacle(plan: &Plan<'_>, signature: &Signature) -> Option<Obstacle> {
    let is_system_v = matches!(plan.unit.target.passing, Passing::ByClass(most) if most == 2 * WORD);
    if plan.language != Language::Ctypes || !is_system_v {
        return None;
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
            return Some("sure way to pass a record of an integer and a float in the last integer register");
        }
        (integers, floats) = after;
    }
    None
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
    let size_of = |ty| plan.unit.layout(ty).map_or(0, |layout| layout.size);
    match plan.unit.resolved(ty) {
        _ if size_of(ty) == 0 => {}
        Shape::Real(_) | Shape::Complex(_) => {}
        Shape::Record(id) => {
            let fields = plan.unit.records[id].fields.iter();
            fields.for_each(|field| mark_integers(plan, field.ty, offset + field.bit_offset / 8, words));
        }
        Shape::Array(element, Length::Fixed(length)) => {
            (0..length).for_each(|index| mark_integers(plan, element, offset + index * size_of(element), words));
        }
        _ => words.get_mut((offset / WORD) as usize).into_iter().for_each(|word| *word = Word::Integer),
    }
}

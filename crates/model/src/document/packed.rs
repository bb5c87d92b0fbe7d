//! Stores a document in an encoding without keys or kinds, and reads those bytes with another model.

use super::read::{Outcome, PERHAPS_REFUSED, REFUSED, Refused};
use super::{Accepted, Meaning, Reader};
use crate::{Body, Definition, Effect, Model, Reading, Scalar, Type, Value, natives};

/// How integers of more than one byte are stored. Lengths and the numbers of arms are such integers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Integers {
    /// In all the bytes of their type, the least first.
    Fixed,
    /// In seven bits a byte, the least first. A signed one has its sign for its lowest bit.
    Varints,
}

/// Whether an integer is signed, and its bits.
type Width = (bool, u32);
const BYTE: Width = (false, 8);
const ARM: Width = (false, 32);
const LENGTH: Width = (false, 64);

/// What `reader` makes of the bytes in which `writer` stores what is `meant`. Bytes that are left over are no error.
pub(crate) fn repack<'a>(
    integers: Integers,
    (writer, root): (&Model, &Definition),
    meant: &Meaning<'_>,
    (reader, other_root): (Reader<'a>, &'a Definition),
) -> Outcome<'a> {
    let mut packer = Packer { model: writer, integers, bytes: Vec::new() };
    packer.definition(root, meant).ok_or(PERHAPS_REFUSED)?;
    let mut unpacker = Unpacker { reader, integers, bytes: &packer.bytes, is_sure: true };
    let meaning = unpacker.definition(other_root)?;
    Ok(Accepted { is_sure: unpacker.is_sure, ..Accepted::exactly(meaning) })
}

/// Whether its declared fields are all that is stored, and each of them always.
fn is_plain(definition: &Definition) -> bool {
    let is_stored = |field: &crate::Field| field.is_read && field.is_always_written() && !field.is_flattened;
    definition.all_code().all(|code| code.effect == Effect::Maps)
        && (!matches!(definition.body, Body::Struct(_)) || definition.fields().iter().all(is_stored))
}

/// Whether it is stored as its text. A machine type other than `char` has a shorter form.
fn is_text(ty: &Type) -> bool {
    let (bare, limits) = ty.unconstrained();
    matches!(bare, Type::Str | Type::Scalar(Scalar::Path)) && limits.native().is_none_or(|name| name == "char")
}

/// Each method gives `None` for what it cannot be sure of.
struct Packer<'m> {
    model: &'m Model,
    integers: Integers,
    bytes: Vec<u8>,
}

impl Packer<'_> {
    fn definition(&mut self, definition: &Definition, meaning: &Meaning<'_>) -> Option<()> {
        match (&definition.body, meaning) {
            _ if !is_plain(definition) => None,
            (Body::Alias(ty), _) => self.value(ty, meaning),
            (Body::Struct(_), Meaning::Struct { fields, .. }) => {
                fields.iter().try_for_each(|(field, held)| self.value(&field.ty, held))
            }
            (Body::Union(arms), Meaning::Struct { fields, .. }) => {
                let (arm, held) = fields.first().filter(|(arm, _)| arm.is_written())?;
                self.integer(arms.iter().position(|it| it.name == arm.name)? as i128, ARM);
                self.value(&arm.ty, held)
            }
            (Body::Enum(_), Meaning::Member(_, member)) => {
                let Value::Int(number) = member.value else { return None };
                self.integer(number, natives::integer(definition.storage.native.as_ref()?)?);
                Some(())
            }
            _ => None,
        }
    }

    fn value(&mut self, ty: &Type, meaning: &Meaning<'_>) -> Option<()> {
        let (bare, limits) = ty.unconstrained();
        match (bare, meaning) {
            (Type::Named(_), _) => self.definition(self.model.definition(bare)?, meaning)?,
            (Type::Null, _) => {}
            (Type::Optional(_), Meaning::Plain(Value::Null)) => self.bytes.push(0),
            (Type::Optional(inner), _) => {
                self.bytes.push(1);
                self.value(inner, meaning)?;
            }
            (Type::Tuple(types), Meaning::List(items)) => {
                types.iter().zip(items).try_for_each(|(ty, item)| self.value(ty, item))?;
            }
            (Type::List(ty) | Type::Set(ty), Meaning::List(items)) => {
                self.integer(items.len() as i128, LENGTH);
                items.iter().try_for_each(|item| self.value(ty, item))?;
            }
            // The order of several entries is not known.
            (Type::Map(pair), Meaning::Map(entries)) if entries.len() < 2 => {
                self.integer(entries.len() as i128, LENGTH);
                for (key, held) in entries {
                    let key = if is_text(&pair[0]) { key.as_str().into() } else { Value::Int(key.parse().ok()?) };
                    self.value(&pair[0], &Meaning::Plain(key))?;
                    self.value(&pair[1], held)?;
                }
            }
            (Type::Bool, Meaning::Plain(Value::Bool(truth))) => self.bytes.push(u8::from(*truth)),
            (Type::Int, Meaning::Plain(Value::Int(number))) => {
                self.integer(*number, natives::integer(limits.native()?)?)
            }
            (Type::Float, Meaning::Plain(number)) => match (number.as_float()?, limits.native()?) {
                (number, _) if f64::from(number as f32) != number => return None,
                (number, "f32") => self.bytes.extend((number as f32).to_le_bytes()),
                (number, _) => self.bytes.extend(number.to_le_bytes()),
            },
            (_, Meaning::Plain(Value::Str(text))) if is_text(ty) => {
                if limits.native().is_none() || self.integers == Integers::Varints {
                    self.integer(text.len() as i128, LENGTH);
                }
                self.bytes.extend(text.as_bytes());
            }
            _ => return None,
        }
        Some(())
    }

    fn integer(&mut self, number: i128, (is_signed, bits): Width) {
        if bits == 8 || self.integers == Integers::Fixed {
            return self.bytes.extend(&number.to_le_bytes()[..bits as usize / 8]);
        }
        let mut rest = if is_signed { (number << 1) ^ (number >> 127) } else { number }.cast_unsigned();
        while rest >= 0x80 {
            self.bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.bytes.push(rest as u8);
    }
}

struct Unpacker<'a, 'b> {
    reader: Reader<'a>,
    integers: Integers,
    bytes: &'b [u8],
    is_sure: bool,
}

type Unpacked<'a> = Result<Meaning<'a>, Refused>;

impl<'a, 'b> Unpacker<'a, 'b> {
    fn definition(&mut self, definition: &'a Definition) -> Unpacked<'a> {
        let held = match &definition.body {
            _ if !is_plain(definition) => return Err(PERHAPS_REFUSED),
            Body::Alias(ty) => return self.value(ty),
            Body::Enum(members) => {
                let width = definition.storage.native.as_deref().and_then(natives::integer);
                let number = Value::Int(self.integer(width.ok_or(PERHAPS_REFUSED)?)?);
                return Ok(Meaning::Member(definition, members.iter().find(|it| it.value == number).ok_or(REFUSED)?));
            }
            Body::Struct(fields) => fields.iter().collect(),
            Body::Union(arms) => {
                let number = self.integer(ARM)? as usize;
                let known = arms.iter().filter(|arm| arm.is_read).nth(number);
                vec![known.or(arms.iter().find(|arm| arm.arm == crate::Arm::Fallback)).ok_or(REFUSED)?]
            }
            _ => return Err(PERHAPS_REFUSED),
        };
        let fields = held.into_iter().map(|field| Ok((field, self.value(&field.ty)?))).collect::<Result<_, _>>()?;
        Ok(Meaning::Struct { definition, fields, kept: Vec::new() })
    }

    fn value(&mut self, ty: &Type) -> Unpacked<'a> {
        let budget = self.reader.budget;
        budget.nested(|| self.value_nested(ty)).unwrap_or(Err(PERHAPS_REFUSED))
    }

    fn value_nested(&mut self, ty: &Type) -> Unpacked<'a> {
        let (bare, limits) = ty.unconstrained();
        let leaf = match (bare, limits.native()) {
            (Type::Named(_), _) => return self.definition(self.reader.model.definition(bare).ok_or(PERHAPS_REFUSED)?),
            (Type::Optional(inner), _) if self.truth()? => return self.value(inner),
            (Type::Optional(_) | Type::Null, _) => Value::Null,
            (Type::Tuple(types), _) => {
                return types.iter().map(|ty| self.value(ty)).collect::<Result<_, _>>().map(Meaning::List);
            }
            (Type::List(item) | Type::Set(item), _) => {
                let items = (0..self.integer(LENGTH)?).map(|_| self.value(item)).collect::<Result<Vec<_>, _>>()?;
                self.is_sure &= items.len() < 2 || matches!(bare, Type::List(_));
                return Ok(Meaning::List(items));
            }
            (Type::Map(pair), _) => {
                let mut entries = Vec::new();
                for _ in 0..self.integer(LENGTH)? {
                    let Meaning::Plain(key) = self.value(&pair[0])? else { return Err(PERHAPS_REFUSED) };
                    entries.push((key.bare_text(), self.value(&pair[1])?));
                }
                self.is_sure &= entries.len() < 2;
                return Ok(Meaning::Map(entries));
            }
            (Type::Bool, _) => Value::Bool(self.truth()?),
            (Type::Int, Some(name)) => Value::Int(self.integer(natives::integer(name).ok_or(PERHAPS_REFUSED)?)?),
            (Type::Float, Some("f32")) => Value::float(f32::from_bits(self.fixed(32)? as u32).into()),
            (Type::Float, Some(_)) => Value::float(f64::from_bits(self.fixed(64)? as u64)),
            (_, native) if is_text(ty) => {
                // The first byte of a character says how many it has.
                let length = match (native, self.integers) {
                    (Some(_), Integers::Fixed) => self.bytes.first().ok_or(REFUSED)?.leading_ones().max(1) as usize,
                    _ => self.integer(LENGTH)? as usize,
                };
                str::from_utf8(self.take(length)?).map_err(|_| REFUSED)?.into()
            }
            _ => return Err(PERHAPS_REFUSED),
        };
        let read = self.reader.read(ty, &leaf, Reading::Exact)?;
        self.is_sure &= read.is_sure;
        Ok(read.meaning)
    }

    fn take(&mut self, count: usize) -> Result<&'b [u8], Refused> {
        self.bytes.split_off(..count).ok_or(REFUSED)
    }

    fn truth(&mut self) -> Result<bool, Refused> {
        match self.integer(BYTE)? {
            byte @ (0 | 1) => Ok(byte == 1),
            _ => Err(REFUSED),
        }
    }

    fn fixed(&mut self, bits: u32) -> Result<u128, Refused> {
        Ok(self.take(bits as usize / 8)?.iter().rev().fold(0, |number, byte| number << 8 | u128::from(*byte)))
    }

    fn integer(&mut self, (is_signed, bits): Width) -> Result<i128, Refused> {
        if bits == 8 || self.integers == Integers::Fixed {
            let (number, unused) = (self.fixed(bits)?.cast_signed(), 128 - bits);
            return Ok(if is_signed { number << unused >> unused } else { number });
        }
        let mut number = 0_u128;
        for shift in (0..bits).step_by(7) {
            let byte = self.fixed(8)?;
            number |= (byte & 0x7f) << shift;
            if byte < 0x80 && number.leading_zeros() >= 128 - bits {
                let (half, sign) = ((number >> 1).cast_signed(), (number & 1).cast_signed());
                return Ok(if is_signed { half ^ -sign } else { number.cast_signed() });
            }
        }
        Err(REFUSED)
    }
}

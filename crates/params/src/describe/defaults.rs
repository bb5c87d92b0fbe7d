//! The value of a field's default or of a constant, whether it is written in Python or as C++ text.

use std::collections::HashMap;

use lockstep_core::repr::repr_float;
use lockstep_core::{Diagnostic, Result};
use lockstep_python::eval::Data;

use super::cpp::{self, Operand};
use super::record::{Scalar, expected};
use crate::dtypes::DTYPE_ENUM;
use crate::{Dtypes, Type, Value, codes};

/// The value, and C++ text for it.
pub(super) fn typed_value(
    Scalar { name, ty, value: argument }: &Scalar,
    constants: &HashMap<&str, Operand>,
    dtypes: &Dtypes,
) -> Result<(Value, String), Diagnostic> {
    let refuse = |cause: String| {
        let message = format!("`{}` has no valid {ty} value: {cause}", name.text);
        let error = Diagnostic::error(codes::PARAM_VALUE, message).at(argument.location.clone());
        match (&argument.data, ty) {
            (Data::Str(text), Type::Dtype) => {
                let spellings: Vec<String> = dtypes.iter().map(|(name, _)| format!("{DTYPE_ENUM}::{name}")).collect();
                let qualified = format!("{DTYPE_ENUM}::{}", text.rsplit("::").next().unwrap_or_default());
                let error = error.suggest(&qualified, spellings.iter().map(String::as_str));
                error.note("a project gives its own dtypes with the option `dtypes`")
            }
            (Data::Str(text), _) => error.suggest(text, constants.keys().copied().chain(["true", "false"])),
            _ => error,
        }
    };
    let (operand, text) = match &argument.data {
        Data::Str(text) => {
            let lookup = |path: &str| constants.get(path).copied().or_else(|| dtype_named(path, dtypes));
            (cpp::evaluate(text, &lookup).map_err(refuse)?, text.clone())
        }
        &Data::Int(number) if *ty == Type::Dtype => {
            let name = dtypes.name(number).ok_or_else(|| refuse(format!("no dtype has the number {number}")))?;
            return Ok((Value::Integer(number), format!("{DTYPE_ENUM}::{name}")));
        }
        &Data::Bool(flag) => (Operand::Bool(flag), flag.to_string()),
        &Data::Int(number) => match Operand::integer(number) {
            Some(operand) => (operand, number.to_string()),
            None if matches!(ty, Type::Float32 | Type::Float64) => double(number as f64),
            None => return Err(refuse(format!("{number} does not fit"))),
        },
        &Data::Float(number) => double(number),
        _ => return Err(expected("a number, a bool or C++ text", argument)),
    };
    match operand.convert(*ty).map_err(refuse)? {
        // Compilers disagree on the bits of such a value.
        Value::Float(number) if number.is_nan() && number.is_sign_negative() => {
            Err(refuse("it is a negative NaN".into()))
        }
        value => Ok((value, text)),
    }
}

fn double(number: f64) -> (Operand, String) {
    (Operand::Double(number), repr_float(number).replace("inf", "INFINITY").replace("nan", "NAN"))
}

/// `DTypeEnum::Name`, in any namespace.
fn dtype_named(path: &str, dtypes: &Dtypes) -> Option<Operand> {
    let mut segments = path.rsplit("::");
    let (name, owner) = (segments.next()?, segments.next()?);
    if owner != DTYPE_ENUM {
        return None;
    }
    dtypes.number(name).map(Operand::Dtype)
}

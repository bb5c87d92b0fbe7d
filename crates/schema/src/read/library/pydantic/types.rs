//! pydantic's own types, and what its metadata says of a type.

use lockstep_model::{Constraint, Effect, Pick, Scalar, Type, Value, formats};
use lockstep_python::Symbol;

use super::{methods, options};
use crate::read::applied::Applied;
use crate::read::forms::Form;
use crate::read::library::Library;
use crate::read::library::marks::{COMMON_CONSTRAINTS, Marks};
use crate::read::reader::{Name, Reader, Written};
use crate::read::unknown::{SERIALIZER, VALIDATOR, hiding};

const PACKAGE: &str = "pydantic";
const OWN_CONSTRAINTS: [&str; 5] = ["strict", "allow_inf_nan", "max_digits", "decimal_places", "const"];
/// Options that are another name for a constraint, most of them from pydantic 1.
const RENAMED: [(&str, &str); 4] =
    [("regex", "pattern"), ("min_items", "min_length"), ("max_items", "max_length"), ("allowed_schemes", "schemes")];
/// The longest `HttpUrl`.
const HTTP_URL_LENGTH: u64 = 2083;

pub(in crate::read::library) struct PydanticTypes;

impl Library for PydanticTypes {
    fn form(&self, name: &Name) -> Option<Form> {
        Some(match Some(name.last()).filter(|_| name.package() == PACKAGE)? {
            "RootModel" | "FailFast" | "SkipJsonSchema" => Form::Transparent,
            "SerializeAsAny" => Form::Wrapper(Effect::Unknown),
            "OnErrorOmit" => Form::Wrapper(Effect::Rescues),
            "SkipValidation" => Form::Unchecked,
            "ByteSize" => {
                let count = Type::Int.with(Constraint::AtLeast(Value::Int(0)));
                Form::Uneven(Type::union([count.clone(), Type::Str.formatted(formats::SIZE)]), count)
            }
            text @ ("Base64Str" | "Base64UrlStr") => Form::Coded(string(text)?, Effect::Unknown),
            "conlist" => Form::List,
            "conset" | "confrozenset" => Form::Set,
            other => Form::Simple(number(other).or_else(|| string(other)).or_else(|| scalar(other))?),
        })
    }

    fn mark(&self, reader: &Reader<'_>, item: &Applied, marks: &mut Marks) -> bool {
        let Some(last) = Some(item.name.last()).filter(|_| item.name.package() == PACKAGE) else { return false };
        let function = item.first("func");
        let name = function.as_ref().and_then(|it| it.expr.last_name()).unwrap_or(last);
        let is_off =
            || item.arguments().next().and_then(|it| reader.value(&it)) == Some(lockstep_python::Value::Bool(false));
        match last {
            "Strict" if !is_off() => marks.constraints.insert(Constraint::Strict),
            "AllowInfNan" if is_off() => marks.constraints.insert(Constraint::Finite),
            "Discriminator" => discriminate(reader, &item.whole, marks),
            "SkipValidation" => marks.is_unchecked = true,
            "AfterValidator" => marks.code.push(reader.code(VALIDATOR, name, Effect::Checks, &item.whole)),
            "BeforeValidator" | "WrapValidator" | "PlainValidator" => {
                marks.code.push(reader.code(VALIDATOR, name, Effect::Converts, &item.whole));
            }
            "PlainSerializer" | "WrapSerializer" => {
                let returned = item.options.get("return_type").cloned().or(item.arguments().nth(1));
                let returned = returned.or_else(|| returned_by(reader, function.as_ref()?));
                marks.code.push(hiding(reader.code(SERIALIZER, name, Effect::Writes, &item.whole), returned.is_none()));
                marks.serializer = returned.map(|returned| (returned, methods::keeps_null(reader, &item.options)));
            }
            "Strict" | "AllowInfNan" | "WithJsonSchema" | "Examples" | "SkipJsonSchema" | "FailFast" => {}
            "Field" | "StringConstraints" | "UrlConstraints" => constrain(reader, item, marks),
            _ if last.starts_with("con") => constrain(reader, item, marks),
            // A function that chose this tag before it was there refused the document.
            "Tag" => marks.code.push(reader.code("annotation", last, Effect::Maps, &item.whole)),
            "SerializeAsAny" => marks.code.push(reader.code("annotation", last, Effect::Unknown, &item.whole)),
            _ => marks.code.push(hiding(reader.code("annotation", last, Effect::Unknown, &item.whole), true)),
        }
        true
    }
}

fn constrain(reader: &Reader<'_>, item: &Applied, marks: &mut Marks) {
    marks.constrain_by_keywords(reader, item, &[&COMMON_CONSTRAINTS[..], &OWN_CONSTRAINTS].concat());
    for (old, name) in RENAMED {
        marks.constrain(reader, name, item.options.get(old));
    }
    // What is left of `strict=False` and `allow_inf_nan=True`, which are the usual.
    marks
        .constraints
        .retain(|it| !matches!(it, Constraint::Other(name, _) if name == "strict" || name == "allow_inf_nan"));
    marks.code.extend(reader.unknown_options(&item.options, &options::FIELD));
    if item.options.get("union_mode").and_then(|mode| reader.string(mode)).as_deref() == Some("left_to_right") {
        marks.pick = Some(Pick::First);
    }
    if let Some(discriminator) = item.options.get("discriminator") {
        discriminate(reader, discriminator, marks);
    }
}

fn discriminate(reader: &Reader<'_>, discriminator: &Written, marks: &mut Marks) {
    let call = reader.applied(discriminator);
    let inner = if call.name.parts() == (PACKAGE, "Discriminator") { call.first("discriminator") } else { None };
    let inner = inner.as_ref().unwrap_or(discriminator);
    match reader.string(inner) {
        Some(field) => marks.pick = Some(Pick::Tag(field)),
        None => marks.code.push(reader.code(
            "discriminator",
            inner.expr.last_name().unwrap_or("function"),
            Effect::Converts,
            inner,
        )),
    }
}

/// The annotation of what a function returns. A class such as `str` returns itself.
fn returned_by(reader: &Reader<'_>, function: &Written) -> Option<Written> {
    match reader.project.resolve(&function.module, &function.expr) {
        Symbol::Function(module, function) => Some(Written::new(&module, function.returns.as_ref()?)),
        other => {
            matches!(Name::of(&other).parts(), ("builtins", "str" | "int" | "float" | "bool")).then(|| function.clone())
        }
    }
}

fn number(name: &str) -> Option<Type> {
    let (kind, ty) = match (name.strip_suffix("Int"), name.strip_suffix("Float")) {
        (Some(kind), _) => (kind, Type::Int),
        (_, Some(kind)) => (kind, Type::Float),
        _ => {
            return match name {
                "conint" => Some(Type::Int),
                "confloat" => Some(Type::Float),
                "StrictBool" => Some(Type::Bool.with(Constraint::Strict)),
                _ => None,
            };
        }
    };
    Some(match kind {
        "Positive" => ty.with(Constraint::Above(Value::Int(0))),
        "Negative" => ty.with(Constraint::Below(Value::Int(0))),
        "NonNegative" => ty.with(Constraint::AtLeast(Value::Int(0))),
        "NonPositive" => ty.with(Constraint::AtMost(Value::Int(0))),
        "Strict" => ty.with(Constraint::Strict),
        "Finite" => ty.with(Constraint::Finite),
        _ => return None,
    })
}

fn string(name: &str) -> Option<Type> {
    let url = |schemes: &[&str]| {
        Type::Str.formatted(formats::URI).with(Constraint::Schemes(schemes.iter().map(|it| (*it).to_owned()).collect()))
    };
    Some(match name {
        "constr" => Type::Str,
        "StrictStr" => Type::Str.with(Constraint::Strict),
        "conbytes" => Type::Str.formatted(formats::UTF8),
        "StrictBytes" => Type::Str.formatted(formats::UTF8).with(Constraint::Strict),
        "AnyUrl" | "Url" => Type::Str.formatted(formats::URI),
        "AnyHttpUrl" => url(&["http", "https"]),
        "HttpUrl" => url(&["http", "https"]).with(Constraint::MaxLength(HTTP_URL_LENGTH)),
        "AnyWebsocketUrl" => url(&["ws", "wss"]),
        "WebsocketUrl" => url(&["ws", "wss"]).with(Constraint::MaxLength(HTTP_URL_LENGTH)),
        "FileUrl" => url(&["file"]),
        "FtpUrl" => url(&["ftp"]),
        "EmailStr" => Type::Str.formatted(formats::EMAIL),
        "Base64Bytes" | "Base64Str" => Type::Str.formatted(formats::BASE64),
        "Base64UrlBytes" | "Base64UrlStr" => Type::Str.formatted(formats::BASE64_URL),
        "SecretStr" | "SecretBytes" => Type::Str.formatted(formats::SECRET),
        "NameEmail" | "IPvAnyAddress" | "IPvAnyInterface" | "IPvAnyNetwork" | "ImportString" | "PaymentCardNumber" => {
            Type::Str.formatted(name)
        }
        _ if name.ends_with("Dsn") => Type::Str.formatted(name),
        _ => return None,
    })
}

fn scalar(name: &str) -> Option<Type> {
    let [datetime, date, path] = [Scalar::Datetime, Scalar::Date, Scalar::Path].map(Type::Scalar);
    Some(match name {
        "JsonValue" => Type::Any,
        "JsonSchemaValue" => Type::Map(Box::new([Type::Str, Type::Any])),
        "condecimal" => Type::Scalar(Scalar::Decimal),
        "condate" => date,
        "AwareDatetime" => datetime.with(Constraint::HasZone(true)),
        "NaiveDatetime" => datetime.with(Constraint::HasZone(false)),
        "PastDatetime" => datetime.with(Constraint::named("when", "past".into())),
        "FutureDatetime" => datetime.with(Constraint::named("when", "future".into())),
        "PastDate" => date.with(Constraint::named("when", "past".into())),
        "FutureDate" => date.with(Constraint::named("when", "future".into())),
        "FilePath" => path.with(Constraint::named("names", "file".into())),
        "DirectoryPath" => path.with(Constraint::named("names", "directory".into())),
        "NewPath" => path.with(Constraint::named("names", "nothing yet".into())),
        _ => Type::Scalar(Scalar::Uuid).with(Constraint::Version(name.strip_prefix("UUID")?.parse().ok()?)),
    })
}

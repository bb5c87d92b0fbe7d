//! pydantic's own types, and what its metadata says of a type.

use crate::stage::applied::Applied;
use crate::stage::forms::Form;
use crate::stage::library::{COMMON_CONSTRAINTS, Library, Marks};
use crate::stage::reader::{Name, Reader};
use crate::{Scalar, Type, Value};

const PACKAGE: &str = "pydantic";
const OWN_CONSTRAINTS: [&str; 5] = ["strict", "allow_inf_nan", "max_digits", "decimal_places", "const"];
/// Options that are another name for a constraint, most of them from pydantic 1.
const RENAMED: [(&str, &str); 4] =
    [("regex", "pattern"), ("min_items", "min_length"), ("max_items", "max_length"), ("allowed_schemes", "schemes")];
/// Options that change a string before it is checked.
const CONVERSIONS: [&str; 3] = ["strip_whitespace", "to_upper", "to_lower"];
/// The longest `HttpUrl`.
const HTTP_URL_LENGTH: i128 = 2083;

pub(in crate::stage::library) struct PydanticTypes;

impl Library for PydanticTypes {
    fn form(&self, name: &Name) -> Option<Form> {
        Some(match Some(name.last()).filter(|_| name.package() == PACKAGE)? {
            "RootModel" | "SerializeAsAny" | "SkipValidation" | "OnErrorOmit" | "FailFast" => Form::Transparent,
            "conlist" => Form::List,
            "conset" | "confrozenset" => Form::Set,
            other => Form::Simple(number(other).or_else(|| string(other)).or_else(|| scalar(other))?),
        })
    }

    fn mark(&self, reader: &Reader<'_>, item: &Applied, marks: &mut Marks) {
        let Some(last) = Some(item.name.last()).filter(|_| item.name.package() == PACKAGE) else { return };
        let is_on =
            || Value::Bool(item.arguments().next().and_then(|it| reader.value(&it)) != Some(Value::Bool(false)));
        match last {
            "Strict" => _ = marks.constraints.insert("strict".to_owned(), is_on()),
            "AllowInfNan" => _ = marks.constraints.insert("allow_inf_nan".to_owned(), is_on()),
            "Discriminator" => marks.constrain(reader, "discriminator", item.first("discriminator").as_ref()),
            "AfterValidator" => return marks.code.push(reader.code(last, &item.whole, false)),
            "Tag" | "WithJsonSchema" | "Examples" | "SkipJsonSchema" | "FailFast" | "SerializeAsAny" => return,
            "Field" | "StringConstraints" | "UrlConstraints" => {}
            _ if last.starts_with("con") => {}
            _ => return marks.code.push(reader.code(last, &item.whole, true)),
        }
        marks.constrain_by_keywords(reader, item, &[&COMMON_CONSTRAINTS[..], &OWN_CONSTRAINTS].concat());
        RENAMED.iter().for_each(|(old, name)| marks.constrain(reader, name, item.options.get(old)));
        let conversions = CONVERSIONS.iter().filter(|name| reader.flag(&item.options, name) == Some(true));
        marks.code.extend(conversions.map(|name| reader.code(name, &item.options.entries[*name], false)));
        let discriminator = item.options.get("discriminator").map(|it| reader.applied(it)).and_then(|it| {
            if it.name.parts() == (PACKAGE, "Discriminator") { it.first("discriminator") } else { Some(it.whole) }
        });
        marks.constrain(reader, "discriminator", discriminator.as_ref());
        for (name, usual) in [("strict", false), ("allow_inf_nan", true)] {
            if marks.constraints.get(name) == Some(&Value::Bool(usual)) {
                marks.constraints.remove(name);
            }
        }
    }
}

fn word(text: &str) -> Value {
    Value::Str(text.to_owned())
}

fn number(name: &str) -> Option<Type> {
    let (kind, ty) = match (name.strip_suffix("Int"), name.strip_suffix("Float")) {
        (Some(kind), _) => (kind, Type::Int),
        (_, Some(kind)) => (kind, Type::Float),
        _ => {
            return match name {
                "conint" => Some(Type::Int),
                "confloat" => Some(Type::Float),
                "ByteSize" => Some(Type::Int.with("ge", Value::Int(0))),
                "StrictBool" => Some(Type::Bool.with("strict", Value::Bool(true))),
                _ => None,
            };
        }
    };
    Some(match kind {
        "Positive" => ty.with("gt", Value::Int(0)),
        "Negative" => ty.with("lt", Value::Int(0)),
        "NonNegative" => ty.with("ge", Value::Int(0)),
        "NonPositive" => ty.with("le", Value::Int(0)),
        "Strict" => ty.with("strict", Value::Bool(true)),
        "Finite" => ty.with("allow_inf_nan", Value::Bool(false)),
        _ => return None,
    })
}

fn string(name: &str) -> Option<Type> {
    let url = |schemes: &[&str]| {
        Type::Str.formatted("uri").with("schemes", Value::List(schemes.iter().map(|it| word(it)).collect()))
    };
    Some(match name {
        "constr" => Type::Str,
        "StrictStr" => Type::Str.with("strict", Value::Bool(true)),
        "conbytes" => Type::Str.formatted("binary"),
        "StrictBytes" => Type::Str.formatted("binary").with("strict", Value::Bool(true)),
        "AnyUrl" | "Url" => Type::Str.formatted("uri"),
        "AnyHttpUrl" => url(&["http", "https"]),
        "HttpUrl" => url(&["http", "https"]).with("max_length", Value::Int(HTTP_URL_LENGTH)),
        "AnyWebsocketUrl" => url(&["ws", "wss"]),
        "WebsocketUrl" => url(&["ws", "wss"]).with("max_length", Value::Int(HTTP_URL_LENGTH)),
        "FileUrl" => url(&["file"]),
        "FtpUrl" => url(&["ftp"]),
        "EmailStr" => Type::Str.formatted("email"),
        "Base64Bytes" | "Base64Str" => Type::Str.formatted("base64"),
        "Base64UrlBytes" | "Base64UrlStr" => Type::Str.formatted("base64url"),
        "SecretStr" | "SecretBytes" => Type::Str.formatted("password"),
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
        "JsonSchemaValue" => Type::Dict(Box::new([Type::Str, Type::Any])),
        "condecimal" => Type::Scalar(Scalar::Decimal),
        "condate" => date,
        "AwareDatetime" => datetime.with("timezone", word("aware")),
        "NaiveDatetime" => datetime.with("timezone", word("naive")),
        "PastDatetime" => datetime.with("when", word("past")),
        "FutureDatetime" => datetime.with("when", word("future")),
        "PastDate" => date.with("when", word("past")),
        "FutureDate" => date.with("when", word("future")),
        "FilePath" => path.with("names", word("file")),
        "DirectoryPath" => path.with("names", word("directory")),
        "NewPath" => path.with("names", word("nothing yet")),
        _ => Type::Scalar(Scalar::Uuid).with("version", Value::Int(name.strip_prefix("UUID")?.parse().ok()?)),
    })
}

//! The members of an enum.

use lockstep_core::Diagnostic;
use lockstep_model::codes::UNSUPPORTED_TYPE;
use lockstep_model::{Body, Code, Effect, Member, Origin};
use lockstep_python::{self as python, Binding, ClassRef, Piece, StmtKind, Value};

use super::record::Model;
use super::{Builder, error, is_fatal, unknown};
use crate::gap::GapKind;
use crate::values;

/// The methods that make the values of members.
const VALUE_MAKERS: &[&str] = &["__new__", "__init__", "_generate_next_value_"];

impl Builder<'_> {
    pub(super) fn enumeration(&mut self, model: &Model) -> Result<Body, Diagnostic> {
        let members = match model {
            Model::Class(class) => {
                let hooks = self.reader.hooks(class, None).into_iter();
                let code = hooks.filter(|hook| hook.name != "__init__").map(|hook| self.reader.hook_code(&hook, class));
                self.current.code.extend(code.collect::<Vec<_>>());
                let decorators = self.unknown_decorators(class);
                self.current.code.extend(decorators);
                self.members(class)
            }
            Model::Built(_) => {
                let cause =
                    Diagnostic::error(UNSUPPORTED_TYPE, "the members of an enum that a call builds are not read");
                Err(cause.at(model.location()).help("write it as a `class` statement"))
            }
        };
        let bases = model.as_class().map(|class| self.reader.outside_bases(class)).unwrap_or_default();
        match members {
            Ok(members) if bases.iter().any(|base| base.last().ends_with("Flag")) => Ok(Body::Flags(members)),
            Ok(members) => Ok(Body::Enum(members)),
            Err(cause) if is_fatal(&cause, model.module()) => Err(cause),
            Err(cause) => {
                let code = self.members_code(model);
                self.current.code.push(code);
                self.cannot_guard(GapKind::Enum, model.local_name(), cause);
                Ok(Body::Opaque)
            }
        }
    }

    /// The code that decides an enum's values: its statements, and the methods that make values of them.
    fn members_code(&self, model: &Model) -> Code {
        let mut pieces = Vec::new();
        match model {
            Model::Built(built) => pieces.push(built.call.piece()),
            Model::Class(class) => {
                let data =
                    class.class.body.iter().filter(|it| !matches!(it.kind, StmtKind::Function(_) | StmtKind::Expr(_)));
                pieces.extend(data.map(|statement| Piece::Statement(class.module.clone(), statement.span)));
                for owner in self.reader.lineage(class) {
                    for maker in VALUE_MAKERS.iter().flat_map(|name| owner.class.bindings.all(name)) {
                        if let Binding::Function(method) = maker {
                            pieces.extend(Piece::function(&owner.module, method));
                        }
                    }
                }
            }
        }
        unknown::code(
            "code",
            "members",
            Effect::Unknown,
            self.reader.digest(&pieces, model.as_class()),
            model.location(),
        )
    }

    fn members(&mut self, class: &ClassRef) -> Result<Vec<Member>, Diagnostic> {
        let mut members = Vec::new();
        for python::EnumMember { entry, value, aliases, .. } in self.constants.enum_members(class)?.iter().cloned() {
            let refuse = |message| Err(error(&class.module, python::codes::BAD_ENUM_VALUE, entry.span, message));
            match value {
                Value::Int(number) if i64::try_from(number).is_err() => {
                    return refuse("this does not fit in 64 signed bits");
                }
                Value::Int(_) | Value::Str(_) | Value::Bool(_) => {}
                Value::Float(number) if number.0.is_finite() => {}
                _ => return refuse("an enum is stored as its value, which must be a number, a string or a bool"),
            }
            let origin = Origin { location: class.module.source().at(entry.span), doc: entry.doc };
            members.push(Member { name: entry.name, value: values::stored(&value), aliases, origin });
        }
        Ok(members)
    }
}

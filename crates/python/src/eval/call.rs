//! Calls: their arguments, and the way to the host.

use std::rc::Rc;

use num_traits::ToPrimitive;
use rustpython_parser::ast::{self, Expr};

use super::machine::{Item, Kind, Machine, Outcome, Stop, Value};
use super::{Argument, Call, Data, Object};
use crate::codes;

/// What a host is assumed to build from each value that it is given, apart from text.
const HOST_BYTES_PER_VALUE: usize = 256;

pub(super) struct Arguments {
    pub(super) positional: Vec<Item>,
    pub(super) keywords: Vec<(Rc<str>, Item)>,
}

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self, call: &'a ast::ExprCall) -> Outcome {
        if let Some(result) = self.call_helper(call)? {
            return Ok(result);
        }
        let (receiver, name) = match &*call.func {
            Expr::Attribute(attribute) => {
                let receiver = self.evaluate(&attribute.value)?;
                self.point_at_name(attribute);
                (Some(receiver), attribute.attr.as_str())
            }
            callee => match self.evaluate(callee)? {
                Value::Function(name) => (None, name),
                other => return Err(self.error(format!("`{}` cannot be called", other.type_name()))),
            },
        };
        let place = self.place;
        let uses_up_iterators = matches!(name, "dict" | "enumerate" | "extend" | "join" | "list" | "tuple" | "zip");
        let positional = self.items(&call.args, uses_up_iterators)?;
        let arguments = Arguments { positional, keywords: self.keywords(&call.keywords)? };
        self.place = place;
        match receiver {
            Some(Value::Object(object)) => self.call_host(Some(object), name, arguments),
            Some(receiver) => self.call_method(&receiver, name, arguments),
            None if self.host.functions().contains(&name) => self.call_host(None, name, arguments),
            None => self.call_function(name, arguments),
        }
    }

    fn keywords(&mut self, keywords: &'a [ast::Keyword]) -> Outcome<Vec<(Rc<str>, Item)>> {
        let mut named = Vec::new();
        for keyword in keywords {
            if let Some(name) = &keyword.arg {
                let value = self.evaluate(&keyword.value)?;
                self.spend_bytes(name.len())?;
                named.push((name.as_str().into(), self.item(value)?));
            } else {
                for (key, value) in self.unpack_dict(&keyword.value)? {
                    named.push((self.text(&key.value)?, value));
                }
            }
        }
        Ok(named)
    }

    fn call_host(&mut self, receiver: Option<Object>, name: &str, arguments: Arguments) -> Outcome {
        let place = self.place;
        self.spend_bytes(HOST_BYTES_PER_VALUE)?;
        let mut call =
            Call { receiver, name, location: self.locate(place), positional: Vec::new(), keywords: Vec::new() };
        call.positional.reserve(arguments.positional.len());
        for item in &arguments.positional {
            call.positional.push(self.export(item, 0)?);
        }
        for (keyword, item) in &arguments.keywords {
            self.spend_bytes(keyword.len())?;
            call.keywords.push((keyword.to_string(), self.export(item, 0)?));
        }
        self.place = place;
        self.host.call(call).map(Value::Object).map_err(Stop::Error)
    }

    fn export(&mut self, item: &Item, depth: usize) -> Outcome<Argument> {
        let depth = self.descend(depth)?;
        self.spend_bytes(HOST_BYTES_PER_VALUE)?;
        let location = self.locate(item.place);
        let refuse = |message: String| Stop::Error(self.diagnostic(codes::EVAL_ERROR, message).at(location.clone()));
        let data = match &item.value {
            Value::None => Data::None,
            Value::Bool(value) => Data::Bool(*value),
            Value::Int(value) => Data::Int(value.to_i128().ok_or_else(|| refuse(format!("{value} is too large")))?),
            Value::Float(value) => Data::Float(*value),
            Value::Str(text) => self.spend_bytes(text.len()).map(|()| Data::Str(text.to_string()))?,
            Value::Object(object) => self.spend_bytes(self.host.size(*object)).map(|()| Data::Object(*object))?,
            other @ (Value::Function(_) | Value::Container(Kind::Dict, _)) => {
                return Err(refuse(format!("a {} cannot be passed here", other.type_name())));
            }
            sequence @ Value::Container(..) => {
                let items = self.elements(sequence)?;
                Data::Sequence(items.iter().map(|item| self.export(item, depth)).collect::<Outcome<_>>()?)
            }
        };
        Ok(Argument { data, location })
    }
}

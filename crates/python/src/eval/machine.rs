//! The evaluator's values, its state and its budget.

use std::rc::Rc;

use lockstep_core::{Budget, Diagnostic, Location, Source, Span};
use num_bigint::BigInt;
use num_traits::Zero;
use rustc_hash::FxHashMap;
use rustpython_parser::ast::Ranged;

use super::{Helpers, Host, Object};
use crate::arithmetic::MAX_INT_BITS;
use crate::codes;
use crate::syntax::span_of;

const MAX_STEPS: usize = 5_000_000;
const MAX_BYTES: usize = 256 << 20;
const MAX_DEPTH: usize = 100;

/// How many bytes can be hashed, compared or searched for the price of a step.
const BYTES_PER_STEP: usize = 32;
/// What the allocator and a reference count add to each allocation.
const ALLOCATION_OVERHEAD: usize = 48;

#[derive(Clone)]
pub(super) enum Value {
    None,
    Bool(bool),
    Int(Rc<BigInt>),
    Float(f64),
    Str(Rc<str>),
    /// An index into the machine's heap, so that neither a cycle nor deep nesting can trouble `Drop`.
    Container(Kind, usize),
    Function(&'static str),
    Object(Object),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Tuple,
    List,
    Range,
    /// Keys and values alternate.
    Dict,
    /// A generator, `zip` or the like. It is computed at once, so it may only stand where it is used up at once.
    Iterator,
}

impl Value {
    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Value::None => "None",
            Value::Bool(_) => "bool",
            Value::Int(_) => "int",
            Value::Float(_) => "float",
            Value::Str(_) => "str",
            Value::Container(Kind::Tuple, _) => "tuple",
            Value::Container(Kind::List, _) => "list",
            Value::Container(Kind::Range, _) => "range",
            Value::Container(Kind::Dict, _) => "dict",
            Value::Container(Kind::Iterator, _) => "iterator",
            Value::Function(_) => "function",
            Value::Object(_) => "object",
        }
    }

    /// The value of an int, or of a bool, which Python counts as one.
    pub(super) fn as_int(&self) -> Option<BigInt> {
        match self {
            Value::Bool(value) => Some(BigInt::from(u8::from(*value))),
            Value::Int(value) => Some(BigInt::clone(value)),
            _ => None,
        }
    }
}

/// A span in one of the sources.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) file: u32,
    pub(super) span: Span,
}

/// A value that remembers where it was written.
#[derive(Clone)]
pub(super) struct Item {
    pub(super) value: Value,
    pub(super) place: Place,
}

/// Why a statement was abandoned.
pub(super) enum Stop {
    Error(Diagnostic),
    /// It uses a name whose own statement failed, which has been reported.
    Consequence,
    /// The budget is spent, so the run ends.
    Exhausted(Diagnostic),
}

pub(super) type Outcome<T = Value> = Result<T, Stop>;

pub(super) struct Machine<'a> {
    sources: &'a [Source],
    pub(super) host: &'a mut dyn Host,
    pub(super) helpers: Option<&'a Helpers<'a>>,
    /// `None` marks a name that a failed statement would have bound.
    pub(super) variables: FxHashMap<&'a str, Option<Value>>,
    pub(super) heap: Vec<Vec<Item>>,
    /// The operation in hand, which errors point at.
    pub(super) place: Place,
    steps: Budget,
    bytes: usize,
}

impl<'a> Machine<'a> {
    pub(super) fn new(sources: &'a [Source], host: &'a mut dyn Host) -> Self {
        let (variables, heap, place) = Default::default();
        Machine {
            sources,
            host,
            helpers: None,
            variables,
            heap,
            place,
            steps: Budget::new(usize::MAX, MAX_STEPS),
            bytes: 0,
        }
    }

    /// A machine for the body of a function, which may call `helpers`.
    pub(super) fn calling(self, helpers: &'a Helpers<'a>, steps: usize) -> Self {
        Machine { helpers: Some(helpers), steps: Budget::new(usize::MAX, steps), ..self }
    }

    pub(super) fn point_at(&mut self, node: &impl Ranged) {
        self.place.span = span_of(node);
    }

    pub(super) fn locate(&self, place: Place) -> Location {
        self.sources[place.file as usize].at(place.span)
    }

    pub(super) fn diagnostic(&self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self.locate(self.place))
    }

    /// Something that would raise an exception in Python.
    pub(super) fn error(&self, message: impl Into<String>) -> Stop {
        Stop::Error(self.diagnostic(codes::EVAL_ERROR, message))
    }

    /// Something that Python may allow, but the evaluator does not.
    pub(super) fn unsupported(&self, what: &str) -> Stop {
        let diagnostic = self.diagnostic(codes::EVAL_UNSUPPORTED, format!("{what} cannot be evaluated statically"));
        Stop::Error(diagnostic.note("the file is read, never run"))
    }

    pub(super) fn past_limit(&self, message: String) -> Stop {
        Stop::Exhausted(self.diagnostic(codes::EVAL_LIMIT, message))
    }

    pub(super) fn spend_steps(&mut self, steps: usize) -> Outcome<()> {
        if self.steps.spend(steps).is_err() {
            return Err(self.past_limit(format!("evaluation ran past the limit of {MAX_STEPS} steps")));
        }
        Ok(())
    }

    pub(super) fn spend_reading(&mut self, text: &str) -> Outcome<()> {
        self.spend_steps(text.len() / BYTES_PER_STEP)
    }

    /// Fails if `bytes` more would not fit. It comes before any allocation whose size the file chooses.
    pub(super) fn ensure_room(&self, bytes: usize) -> Outcome<()> {
        if self.bytes.saturating_add(bytes) > MAX_BYTES {
            return Err(self.past_limit(format!("evaluation needs more than the limit of {} MiB", MAX_BYTES >> 20)));
        }
        Ok(())
    }

    pub(super) fn spend_bytes(&mut self, bytes: usize) -> Outcome<()> {
        self.ensure_room(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    pub(super) fn spend_items(&mut self, count: usize) -> Outcome<()> {
        self.spend_bytes(count.saturating_mul(size_of::<Item>()))
    }

    /// Pays for entering a container that lies `depth` levels inside another.
    pub(super) fn descend(&mut self, depth: usize) -> Outcome<usize> {
        if depth >= MAX_DEPTH {
            return Err(self.past_limit(format!("a value is nested past the limit of {MAX_DEPTH} levels")));
        }
        self.spend_steps(1).map(|()| depth + 1)
    }

    pub(super) fn integer_too_large(&self) -> Stop {
        self.past_limit(format!("an integer grows past the limit of {MAX_INT_BITS} bits"))
    }

    pub(super) fn int(&mut self, value: impl Into<BigInt>) -> Outcome {
        let value = value.into();
        if value.bits() > MAX_INT_BITS {
            return Err(self.integer_too_large());
        }
        self.spend_bytes(ALLOCATION_OVERHEAD + value.bits() as usize / 8)?;
        Ok(Value::Int(Rc::new(value)))
    }

    pub(super) fn string(&mut self, text: &str) -> Outcome {
        self.spend_bytes(ALLOCATION_OVERHEAD + text.len())?;
        Ok(Value::Str(text.into()))
    }

    /// Stores items that have been paid for.
    pub(super) fn container(&mut self, kind: Kind, items: Vec<Item>) -> Outcome {
        self.spend_bytes(ALLOCATION_OVERHEAD)?;
        self.heap.push(items);
        Ok(Value::Container(kind, self.heap.len() - 1))
    }

    /// Pays for an item that the operation in hand makes.
    pub(super) fn item(&mut self, value: Value) -> Outcome<Item> {
        self.spend_items(1)?;
        Ok(Item { value, place: self.place })
    }

    /// A paid copy of what a `for` over `value` would see.
    pub(super) fn elements(&mut self, value: &Value) -> Outcome<Vec<Item>> {
        match *value {
            Value::Container(kind, index) => {
                self.spend_items(self.heap[index].len())?;
                Ok(self.heap[index].iter().step_by(if kind == Kind::Dict { 2 } else { 1 }).cloned().collect())
            }
            Value::Str(ref text) => {
                let one = |c: char| self.string(c.encode_utf8(&mut [0; 4])).and_then(|value| self.item(value));
                text.chars().map(one).collect()
            }
            _ => Err(self.error(format!("`{}` is not iterable", value.type_name()))),
        }
    }

    pub(super) fn is_true(&self, value: &Value) -> bool {
        match value {
            Value::None => false,
            Value::Bool(value) => *value,
            Value::Int(value) => !value.is_zero(),
            Value::Float(value) => *value != 0.0,
            Value::Str(text) => !text.is_empty(),
            Value::Container(_, index) => !self.heap[*index].is_empty(),
            Value::Function(_) | Value::Object(_) => true,
        }
    }
}

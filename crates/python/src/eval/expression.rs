//! Expressions other than calls and operators.

use std::rc::Rc;

use num_traits::{Signed, ToPrimitive};
use rustpython_parser::ast::{self, BoolOp, Constant, Expr};

use super::builtin::FUNCTIONS;
use super::machine::{Item, Kind, Machine, Outcome, Stop, Value};
use super::statement::bound_names;
use crate::codes;

const MAX_COMPREHENSION_LOOPS: usize = 20;

impl<'a> Machine<'a> {
    /// Evaluates an expression, and leaves the machine pointing at it.
    pub(super) fn evaluate(&mut self, expr: &'a Expr) -> Outcome {
        match self.evaluate_iterable(expr)? {
            Value::Container(Kind::Iterator, _) => {
                let error = self.diagnostic(codes::EVAL_UNSUPPORTED, "an iterator cannot be kept for later");
                Err(Stop::Error(error.help("wrap it in `list(...)`")))
            }
            value => Ok(value),
        }
    }

    /// Evaluates an expression whose value is used up at once, and so may be an iterator.
    pub(super) fn evaluate_iterable(&mut self, expr: &'a Expr) -> Outcome {
        self.point_at(expr);
        self.spend_steps(1)?;
        let value = match expr {
            Expr::Constant(constant) => self.constant(&constant.value),
            Expr::Name(name) => self.variable(&name.id),
            Expr::Call(call) => self.call(call),
            Expr::Attribute(attribute) => self.attribute(attribute),
            Expr::Subscript(subscript) => self.subscript(subscript),
            Expr::Tuple(tuple) => self.items(&tuple.elts, false).and_then(|items| self.container(Kind::Tuple, items)),
            Expr::List(list) => self.items(&list.elts, false).and_then(|items| self.container(Kind::List, items)),
            Expr::Dict(dict) => self.dict_display(dict),
            Expr::ListComp(list) => self.comprehension(Kind::List, &list.generators, &list.elt),
            Expr::GeneratorExp(lazy) => self.comprehension(Kind::Iterator, &lazy.generators, &lazy.elt),
            Expr::JoinedStr(joined) => self.f_string(&joined.values),
            Expr::BinOp(binary) => {
                let (left, right) = (self.evaluate(&binary.left)?, self.evaluate(&binary.right)?);
                self.point_at(expr);
                self.binary(&left, binary.op, &right)
            }
            Expr::UnaryOp(unary) => {
                let operand = self.evaluate(&unary.operand)?;
                self.point_at(expr);
                self.unary(unary.op, &operand)
            }
            Expr::BoolOp(chain) => self.short_circuit(chain),
            Expr::Compare(chain) => self.comparisons(chain),
            Expr::IfExp(choice) => {
                let taken = if self.test(&choice.test)? { &choice.body } else { &choice.orelse };
                self.evaluate(taken)
            }
            Expr::Lambda(_) => Err(self.unsupported("`lambda`")),
            Expr::Set(_) | Expr::SetComp(_) => Err(self.unsupported("a set, which has no fixed order,")),
            Expr::DictComp(_) => Err(self.unsupported("a dict comprehension")),
            _ => Err(self.unsupported("this expression")),
        };
        self.point_at(expr);
        value
    }

    pub(super) fn test(&mut self, expr: &'a Expr) -> Outcome<bool> {
        self.evaluate(expr).map(|value| self.is_true(&value))
    }

    fn constant(&mut self, constant: &Constant) -> Outcome {
        match constant {
            Constant::None => Ok(Value::None),
            Constant::Bool(value) => Ok(Value::Bool(*value)),
            Constant::Int(value) => self.int(value.clone()),
            Constant::Float(value) => Ok(Value::Float(*value)),
            Constant::Str(text) => self.string(text),
            Constant::Bytes(_) => Err(self.unsupported("a bytes literal")),
            _ => Err(self.unsupported("this literal")),
        }
    }

    fn variable(&mut self, name: &str) -> Outcome {
        self.spend_reading(name)?;
        if let Some(binding) = self.variables.get(name) {
            return binding.clone().ok_or(Stop::Consequence);
        }
        let functions = || self.host.functions().iter().chain(FUNCTIONS).copied();
        functions().find(|&function| function == name).map(Value::Function).ok_or_else(|| {
            let known = functions().collect::<Vec<_>>().join(", ");
            let error = self.diagnostic(codes::EVAL_UNKNOWN_NAME, format!("`{name}` is not defined"));
            let error = error.note(format!("the file is read, never run; the functions it can call are {known}"));
            Stop::Error(error.suggest(name, self.variables.keys().copied().chain(functions())))
        })
    }

    fn attribute(&mut self, attribute: &'a ast::ExprAttribute) -> Outcome {
        let owner = self.evaluate(&attribute.value)?;
        self.point_at_name(attribute);
        self.attribute_of(&owner, &attribute.attr)
    }

    pub(super) fn attribute_of(&mut self, owner: &Value, name: &str) -> Outcome {
        let text = match owner {
            Value::Object(object) => self.host.attribute(*object, name).map(str::to_owned),
            _ => None,
        };
        match text {
            Some(text) => self.string(&text),
            None => Err(self.unsupported(&format!("the attribute `{name}` of this {}", owner.type_name()))),
        }
    }

    /// Points at the name after the dot, since a chain of calls can start many lines earlier.
    pub(super) fn point_at_name(&mut self, attribute: &ast::ExprAttribute) {
        self.point_at(attribute);
        self.place.span.start = self.place.span.end.saturating_sub(attribute.attr.len() as u32);
    }

    /// The elements of a display or the arguments of a call, with `*` expanded.
    pub(super) fn items(&mut self, exprs: &'a [Expr], allow_iterators: bool) -> Outcome<Vec<Item>> {
        let mut items = Vec::with_capacity(exprs.len());
        for expr in exprs {
            if let Expr::Starred(starred) = expr {
                let iterable = self.evaluate_iterable(&starred.value)?;
                items.extend(self.elements(&iterable)?);
            } else {
                let value = if allow_iterators { self.evaluate_iterable(expr)? } else { self.evaluate(expr)? };
                items.push(self.item(value)?);
            }
        }
        Ok(items)
    }

    fn dict_display(&mut self, dict: &'a ast::ExprDict) -> Outcome {
        let mut entries = Vec::new();
        for (key, value) in dict.keys.iter().zip(&dict.values) {
            if let Some(key) = key {
                let key = self.evaluate(key).and_then(|key| self.item(key))?;
                let value = self.evaluate(value).and_then(|value| self.item(value))?;
                entries.push((key, value));
            } else {
                entries.extend(self.unpack_dict(value)?);
            }
        }
        self.dict(entries)
    }

    /// The entries that `**expr` stands for.
    pub(super) fn unpack_dict(&mut self, expr: &'a Expr) -> Outcome<Vec<(Item, Item)>> {
        match self.evaluate(expr)? {
            Value::Container(Kind::Dict, dict) => self.entries(dict),
            other => Err(self.error(format!("`**` needs a dict, not `{}`", other.type_name()))),
        }
    }

    pub(super) fn entries(&mut self, dict: usize) -> Outcome<Vec<(Item, Item)>> {
        self.spend_items(self.heap[dict].len())?;
        Ok(self.heap[dict].chunks(2).map(|entry| (entry[0].clone(), entry[1].clone())).collect())
    }

    pub(super) fn dict(&mut self, entries: Vec<(Item, Item)>) -> Outcome {
        let dict = self.heap.len();
        let result = self.container(Kind::Dict, Vec::new())?;
        for (key, value) in entries {
            match self.find_value(dict, &key.value)? {
                Some(position) => self.heap[dict][position] = value,
                None => self.heap[dict].extend([key, value]),
            }
        }
        Ok(result)
    }

    /// Where the value for `key` lies among a dict's items.
    pub(super) fn find_value(&mut self, dict: usize, key: &Value) -> Outcome<Option<usize>> {
        self.check_key(key, 0)?;
        for position in (0..self.heap[dict].len()).step_by(2) {
            if self.equal(&self.heap[dict][position].value.clone(), key, 0)? {
                return Ok(Some(position + 1));
            }
        }
        Ok(None)
    }

    fn check_key(&mut self, key: &Value, depth: usize) -> Outcome<()> {
        let depth = self.descend(depth)?;
        match key {
            Value::Container(Kind::List | Kind::Dict, _) => {
                Err(self.error(format!("a {} cannot be a key", key.type_name())))
            }
            Value::Container(..) => {
                for item in self.elements(key)?.iter() {
                    self.check_key(&item.value, depth)?;
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn comprehension(&mut self, kind: Kind, loops: &'a [ast::Comprehension], element: &'a Expr) -> Outcome {
        if loops.len() > MAX_COMPREHENSION_LOOPS {
            return Err(self.past_limit(format!("a comprehension has more than {MAX_COMPREHENSION_LOOPS} loops")));
        }
        if loops.iter().any(|clause| clause.is_async) {
            return Err(self.unsupported("`async for`"));
        }
        // Nothing can capture a variable, so putting the old values back is as good as a scope.
        let mut names = Vec::new();
        for clause in loops.iter() {
            bound_names(&clause.target, &mut names);
        }
        self.spend_steps(names.len())?;
        for name in &names {
            self.spend_reading(name)?;
        }
        let hidden: Vec<_> = names.into_iter().map(|name| (name, self.variables.get(name).cloned())).collect();
        let mut items = Vec::new();
        let outcome = self.collect(loops, element, &mut items);
        for (name, binding) in hidden {
            match binding {
                Some(binding) => self.variables.insert(name, binding),
                None => self.variables.remove(name),
            };
        }
        outcome.and_then(|()| self.container(kind, items))
    }

    fn collect(&mut self, loops: &'a [ast::Comprehension], element: &'a Expr, items: &mut Vec<Item>) -> Outcome<()> {
        let Some((clause, inner)) = loops.split_first() else {
            let value = self.evaluate(element)?;
            items.push(self.item(value)?);
            return Ok(());
        };
        self.run_loop(&clause.target, &clause.iter, &mut |machine| {
            for condition in &clause.ifs {
                if !machine.test(condition)? {
                    return Ok(());
                }
            }
            machine.collect(inner, element, items)
        })
    }

    fn short_circuit(&mut self, chain: &'a ast::ExprBoolOp) -> Outcome {
        let mut value = Value::None;
        for operand in &chain.values {
            value = self.evaluate(operand)?;
            if self.is_true(&value) == (chain.op == BoolOp::Or) {
                break;
            }
        }
        Ok(value)
    }

    fn comparisons(&mut self, chain: &'a ast::ExprCompare) -> Outcome {
        let mut left = self.evaluate(&chain.left)?;
        for (operator, right) in chain.ops.iter().zip(&chain.comparators) {
            let right = self.evaluate(right)?;
            self.point_at(chain);
            if !self.compare(&left, *operator, &right)? {
                return Ok(Value::Bool(false));
            }
            left = right;
        }
        Ok(Value::Bool(true))
    }

    fn subscript(&mut self, subscript: &'a ast::ExprSubscript) -> Outcome {
        let owner = self.evaluate(&subscript.value)?;
        let Expr::Slice(slice) = &*subscript.slice else {
            let key = self.evaluate(&subscript.slice)?;
            return self.element(&owner, &key);
        };
        let [lower, upper, step] = [&slice.lower, &slice.upper, &slice.step].map(Option::as_deref);
        let bounds = [self.slice_bound(lower)?, self.slice_bound(upper)?, self.slice_bound(step)?];
        self.point_at(subscript);
        if bounds[2] == Some(0) {
            return Err(self.error("the step of a slice cannot be zero"));
        }
        match owner {
            Value::Str(text) => {
                self.spend_steps(text.len() / 8)?;
                let characters: Vec<char> = text.chars().collect();
                self.string(&sliced(&characters, bounds).collect::<String>())
            }
            Value::Container(kind, index) if kind != Kind::Dict => {
                let items: Vec<Item> = sliced(&self.heap[index], bounds).cloned().collect();
                self.spend_items(items.len())?;
                self.container(kind, items)
            }
            other => Err(self.error(format!("`{}` cannot be sliced", other.type_name()))),
        }
    }

    fn slice_bound(&mut self, bound: Option<&'a Expr>) -> Outcome<Option<i64>> {
        match bound.map(|bound| self.evaluate(bound)).transpose()? {
            None | Some(Value::None) => Ok(None),
            Some(value) => self.index(&value).map(Some),
        }
    }

    /// An integer, clamped to a size that no sequence reaches.
    pub(super) fn index(&self, value: &Value) -> Outcome<i64> {
        let integer = self.integer(value)?;
        Ok(integer.to_i32().unwrap_or(if integer.is_negative() { i32::MIN } else { i32::MAX }).into())
    }

    /// `owner[key]`.
    pub(super) fn element(&mut self, owner: &Value, key: &Value) -> Outcome {
        let position = |machine: &Self, length: usize| {
            let index = machine.index(key)?;
            let position = usize::try_from(if index < 0 { index + length as i64 } else { index }).ok();
            let position = position.filter(|&position| position < length);
            position.ok_or_else(|| machine.error(format!("index {index} is out of range for a length of {length}")))
        };
        match *owner {
            Value::Container(Kind::Dict, dict) => match self.find_value(dict, key)? {
                Some(position) => Ok(self.heap[dict][position].value.clone()),
                None => {
                    let mut message = String::from("the dict has no key ");
                    self.write_repr(&mut message, key, 0)?;
                    Err(self.error(message))
                }
            },
            Value::Container(_, index) => Ok(self.heap[index][position(self, self.heap[index].len())?].value.clone()),
            Value::Str(ref text) => {
                self.spend_reading(text)?;
                let position = position(self, text.chars().count())?;
                self.string(&text.chars().skip(position).take(1).collect::<String>())
            }
            _ => Err(self.error(format!("`{}` cannot be indexed", owner.type_name()))),
        }
    }

    pub(super) fn text(&self, value: &Value) -> Outcome<Rc<str>> {
        match value {
            Value::Str(text) => Ok(text.clone()),
            other => Err(self.error(format!("expected a str, found `{}`", other.type_name()))),
        }
    }

    pub(super) fn integer(&self, value: &Value) -> Outcome<num_bigint::BigInt> {
        value.as_int().ok_or_else(|| self.error(format!("expected an int, found `{}`", value.type_name())))
    }
}

/// `all[lower:upper:step]`.
fn sliced<T>(all: &[T], [lower, upper, step]: [Option<i64>; 3]) -> impl Iterator<Item = &T> {
    let (length, step) = (all.len() as i64, step.unwrap_or(1));
    let (least, most) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let (first, last) = if step > 0 { (least, most) } else { (most, least) };
    let resolve = |bound: i64| (if bound < 0 { bound + length } else { bound }).clamp(least, most);
    let (start, stop) = (lower.map_or(first, resolve), upper.map_or(last, resolve));
    std::iter::successors(Some(start), move |position| Some(position + step))
        .take_while(move |&position| if step > 0 { position < stop } else { position > stop })
        .map(|position| &all[position as usize])
}

//! The built-in functions and methods that a description file can call.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

use super::call::Arguments;
use super::machine::{Item, Kind, Machine, Outcome, Stop, Value};
use crate::arithmetic::MAX_INT_BITS;

pub(super) const FUNCTIONS: &[&str] =
    &["dict", "enumerate", "float", "hex", "int", "len", "list", "range", "repr", "str", "tuple", "zip"];

impl Machine<'_> {
    pub(super) fn call_function(&mut self, name: &str, arguments: Arguments) -> Outcome {
        let Arguments { positional, keywords } = arguments;
        let values: Vec<&Value> = positional.iter().map(|item| &item.value).collect();
        match (name, &values[..], &keywords[..]) {
            ("str", [], []) => self.string(""),
            ("str" | "repr", [value], []) => self.convert(value, if name == "str" { 's' } else { 'r' }),
            ("hex", [value], []) => self.string(&format!("{:#x}", self.integer(value)?)),
            ("int", [value], []) => self.make_int(value),
            ("float", [Value::Str(text)], []) => {
                self.spend_reading(text)?;
                parse_number(text).map(Value::Float).ok_or_else(|| self.error("the str is not a float"))
            }
            ("float", [value], []) => self.float(value).map(Value::Float),
            ("len", [Value::Str(text)], []) => self.spend_reading(text).and_then(|()| self.int(text.chars().count())),
            ("len", [Value::Container(Kind::Dict, dict)], []) => self.int(self.heap[*dict].len() / 2),
            ("len", [Value::Container(_, index)], []) => self.int(self.heap[*index].len()),
            ("list" | "tuple", [] | [_], []) => {
                let items = values.first().map(|iterable| self.elements(iterable)).transpose()?;
                self.container(if name == "list" { Kind::List } else { Kind::Tuple }, items.unwrap_or_default())
            }
            ("dict", [] | [_], _) => self.make_dict(values.first().copied(), &keywords),
            ("range", [stop], []) => self.range(0.into(), self.integer(stop)?, 1.into()),
            ("range", [start, stop], []) => self.range(self.integer(start)?, self.integer(stop)?, 1.into()),
            ("range", [start, stop, step], []) => {
                self.range(self.integer(start)?, self.integer(stop)?, self.integer(step)?)
            }
            ("enumerate", [iterable], []) => self.enumerate(iterable, 0.into()),
            ("enumerate", [iterable, start], []) => self.enumerate(iterable, self.integer(start)?),
            ("enumerate", [iterable], [(keyword, start)]) if &**keyword == "start" => {
                self.enumerate(iterable, self.integer(&start.value)?)
            }
            ("zip", iterables, []) => {
                let columns = iterables.iter().map(|iterable| self.elements(iterable)).collect::<Outcome<Vec<_>>>()?;
                self.zip(&columns)
            }
            _ => Err(self.unsupported(&format!("`{name}` with these arguments"))),
        }
    }

    pub(super) fn call_method(&mut self, receiver: &Value, name: &str, arguments: Arguments) -> Outcome {
        let values: Vec<&Value> = arguments.positional.iter().map(|item| &item.value).collect();
        match (receiver, name, &values[..]) {
            (Value::Str(template), "format", _) => self.brace_format(template, &arguments),
            _ if !arguments.keywords.is_empty() => Err(self.unknown_method(receiver, name)),
            (Value::Str(text), _, _) => {
                self.string_method(text, name, &values)?.ok_or_else(|| self.unknown_method(receiver, name))
            }
            (&Value::Container(Kind::List, list), "append", [_]) => {
                self.heap[list].extend(arguments.positional);
                Ok(Value::None)
            }
            (&Value::Container(Kind::List, list), "extend", [more]) => {
                self.extend_list(list, more).map(|()| Value::None)
            }
            (&Value::Container(Kind::Dict, dict), "keys" | "values" | "items", []) => {
                let (keys, values) = self.entries(dict)?.into_iter().unzip();
                match name {
                    "keys" => self.container(Kind::Iterator, keys),
                    "values" => self.container(Kind::Iterator, values),
                    _ => self.zip(&[keys, values]),
                }
            }
            _ => Err(self.unknown_method(receiver, name)),
        }
    }

    fn unknown_method(&self, receiver: &Value, name: &str) -> Stop {
        self.unsupported(&format!("this call of `{}.{name}`", receiver.type_name()))
    }

    fn string_method(&mut self, text: &str, name: &str, arguments: &[&Value]) -> Outcome<Option<Value>> {
        self.spend_steps(text.len() / 8)?;
        let is_space = |c: char| c.is_whitespace() || ('\x1c'..='\x1f').contains(&c);
        let value = match (name, arguments) {
            ("upper", []) => self.string(&text.to_uppercase())?,
            ("lower", []) => self.string(&text.to_lowercase())?,
            ("strip" | "lstrip" | "rstrip", [] | [Value::Str(_)]) => {
                let is_cut = |c: char| if let [Value::Str(cut)] = arguments { cut.contains(c) } else { is_space(c) };
                let text = if name == "rstrip" { text } else { text.trim_start_matches(is_cut) };
                self.string(if name == "lstrip" { text } else { text.trim_end_matches(is_cut) })?
            }
            ("removeprefix", [Value::Str(prefix)]) => self.string(text.strip_prefix(&**prefix).unwrap_or(text))?,
            ("removesuffix", [Value::Str(suffix)]) => self.string(text.strip_suffix(&**suffix).unwrap_or(text))?,
            ("title", []) if text.is_ascii() => self.string(&title(text))?,
            ("capitalize", []) if text.is_ascii() => {
                let (first, rest) = text.split_at(text.len().min(1));
                self.string(&(first.to_uppercase() + &rest.to_lowercase()))?
            }
            ("startswith", [Value::Str(prefix)]) => Value::Bool(text.starts_with(&**prefix)),
            ("endswith", [Value::Str(suffix)]) => Value::Bool(text.ends_with(&**suffix)),
            ("replace", [Value::Str(old), Value::Str(new)]) => {
                self.spend_reading(old)?;
                self.ensure_room(text.matches(&**old).count().saturating_mul(new.len()))?;
                self.string(&text.replace(&**old, new))?
            }
            ("split", []) => self.list_of_strings(text.split(is_space).filter(|word| !word.is_empty()))?,
            ("split", [Value::Str(separator)]) if !separator.is_empty() => {
                self.spend_reading(separator)?;
                self.list_of_strings(text.split(&**separator))?
            }
            ("join", [iterable]) => {
                let parts = self.elements(iterable)?;
                let parts = parts.iter().map(|part| self.text(&part.value)).collect::<Outcome<Vec<_>>>()?;
                self.ensure_room(parts.iter().fold(0, |sum, part| sum.saturating_add(part.len() + text.len())))?;
                self.string(&parts.join(text))?
            }
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    fn list_of_strings<'t>(&mut self, texts: impl Iterator<Item = &'t str>) -> Outcome {
        let items = texts.map(|text| self.string(text).and_then(|value| self.item(value))).collect::<Outcome<_>>()?;
        self.container(Kind::List, items)
    }

    pub(super) fn make_int(&mut self, value: &Value) -> Outcome {
        let integer = match value {
            Value::Float(float) => BigInt::from_f64(float.trunc()),
            Value::Str(text) if text.len() as u64 > MAX_INT_BITS => return Err(self.integer_too_large()),
            Value::Str(text) => self.spend_steps(text.len() / 4).map(|()| parse_number(text))?,
            _ => value.as_int(),
        };
        self.int(integer.ok_or_else(|| self.error(format!("the {} is not an integer", value.type_name())))?)
    }

    fn make_dict(&mut self, source: Option<&Value>, keywords: &[(std::rc::Rc<str>, Item)]) -> Outcome {
        let mut entries = Vec::new();
        match source {
            None => {}
            Some(&Value::Container(Kind::Dict, dict)) => entries = self.entries(dict)?,
            Some(pairs) => {
                for pair in self.elements(pairs)? {
                    let pair = <[Item; 2]>::try_from(self.elements(&pair.value)?);
                    entries.push(pair.map_err(|_| self.error("`dict` needs pairs of a key and a value"))?.into());
                }
            }
        }
        for (keyword, value) in keywords {
            entries.push((self.item(Value::Str(keyword.clone()))?, value.clone()));
        }
        self.dict(entries)
    }

    fn range(&mut self, start: BigInt, stop: BigInt, step: BigInt) -> Outcome {
        if step.is_zero() {
            return Err(self.error("the step of a range cannot be zero"));
        }
        let length = ((stop - &start + &step - step.signum()) / &step).max(BigInt::ZERO);
        let items = self.count(start, &step, length.to_usize().unwrap_or(usize::MAX))?;
        self.container(Kind::Range, items)
    }

    fn count(&mut self, mut next: BigInt, step: &BigInt, length: usize) -> Outcome<Vec<Item>> {
        self.spend_steps(length)?;
        self.spend_items(length)?;
        let mut items = Vec::with_capacity(length);
        for _ in 0..length {
            items.push(Item { value: self.int(next.clone())?, place: self.place });
            next += step;
        }
        Ok(items)
    }

    fn enumerate(&mut self, iterable: &Value, start: BigInt) -> Outcome {
        let items = self.elements(iterable)?;
        let numbers = self.count(start, &1.into(), items.len())?;
        self.zip(&[numbers, items])
    }

    fn zip(&mut self, columns: &[Vec<Item>]) -> Outcome {
        let mut rows = Vec::new();
        for position in 0..columns.iter().map(Vec::len).min().unwrap_or(0) {
            let row = self.container(Kind::Tuple, columns.iter().map(|column| column[position].clone()).collect())?;
            rows.push(self.item(row)?);
        }
        self.container(Kind::Iterator, rows)
    }
}

/// `str.title`: a letter is upper case unless it follows a letter.
pub fn title(text: &str) -> String {
    let (mut titled, mut follows_letter) = (String::new(), false);
    for c in text.chars() {
        if follows_letter {
            titled.extend(c.to_lowercase())
        } else {
            titled.extend(c.to_uppercase())
        }
        follows_letter = c.is_lowercase() || c.is_uppercase();
    }
    titled
}

/// A number with space around it, and perhaps underscores between its digits.
fn parse_number<T: std::str::FromStr>(text: &str) -> Option<T> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut underscores = text.match_indices('_').map(|(at, _)| at);
    let are_between_digits =
        underscores.all(|at| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit));
    are_between_digits.then(|| text.trim().replace('_', "").parse().ok())?
}

//! `str`, `repr`, and the three ways to fill in a string: `%`, `.format` and f-strings.

use lockstep_core::repr::{repr_float, repr_str};
use rustpython_parser::ast::{Constant, ConversionFlag, Expr};

use super::call::Arguments;
use super::format_spec::{Align, Scanner, Spec};
use super::machine::{Kind, Machine, Outcome, Value};

/// How the fields of a `.format` string have chosen their arguments so far.
enum Numbering {
    Undecided,
    Automatic(usize),
    Manual,
}

impl<'a> Machine<'a> {
    /// Appends to a string that is paid for when it is finished.
    pub(super) fn write(&mut self, out: &mut String, text: &str) -> Outcome<()> {
        self.spend_steps(1)?;
        self.ensure_room(out.len() + text.len())?;
        out.push_str(text);
        Ok(())
    }

    pub(super) fn write_str(&mut self, out: &mut String, value: &Value) -> Outcome<()> {
        match value {
            Value::Str(text) => self.write(out, text),
            Value::Object(object) => match self.host.text(*object).map(str::to_owned) {
                Some(text) => self.write(out, &text),
                None => Err(self.unsupported("the text of this object")),
            },
            _ => self.write_repr(out, value, 0),
        }
    }

    pub(super) fn write_repr(&mut self, out: &mut String, value: &Value, depth: usize) -> Outcome<()> {
        let (kind, index, open, close) = match *value {
            Value::None => return self.write(out, "None"),
            Value::Bool(value) => return self.write(out, if value { "True" } else { "False" }),
            Value::Int(ref value) => {
                self.spend_steps(value.bits() as usize / 32)?;
                return self.write(out, &value.to_string());
            }
            Value::Float(value) => return self.write(out, &repr_float(value)),
            Value::Str(ref text) => {
                self.spend_steps(text.len() / 4)?;
                return self.write(out, &repr_str(text));
            }
            Value::Container(Kind::Tuple, index) if self.heap[index].len() == 1 => (Kind::Tuple, index, "(", ",)"),
            Value::Container(Kind::Tuple, index) => (Kind::Tuple, index, "(", ")"),
            Value::Container(Kind::List, index) => (Kind::List, index, "[", "]"),
            Value::Container(Kind::Dict, index) => (Kind::Dict, index, "{", "}"),
            _ => return Err(self.unsupported(&format!("the `repr` of this {}", value.type_name()))),
        };
        let depth = self.descend(depth)?;
        self.write(out, open)?;
        for position in 0..self.heap[index].len() {
            if position > 0 {
                self.write(out, if kind == Kind::Dict && position % 2 == 1 { ": " } else { ", " })?;
            }
            self.write_repr(out, &self.heap[index][position].value.clone(), depth)?;
        }
        self.write(out, close)
    }

    /// Applies `!s` or `!r`.
    pub(super) fn convert(&mut self, value: &Value, conversion: char) -> Outcome {
        let mut out = String::new();
        match conversion {
            's' => self.write_str(&mut out, value)?,
            'r' => self.write_repr(&mut out, value, 0)?,
            _ => return Err(self.unsupported(&format!("the conversion `{conversion}`"))),
        }
        self.string(&out)
    }

    pub(super) fn f_string(&mut self, parts: &'a [Expr]) -> Outcome {
        let mut out = String::new();
        for part in parts {
            match part {
                Expr::Constant(constant) if matches!(constant.value, Constant::Str(_)) => {
                    self.write(&mut out, constant.value.as_str().map_or("", String::as_str))?;
                }
                Expr::FormattedValue(field) => {
                    let mut value = self.evaluate(&field.value)?;
                    let place = self.place;
                    if field.conversion != ConversionFlag::None {
                        value = self.convert(&value, field.conversion.to_char().unwrap_or_default())?;
                    }
                    let spec = field.format_spec.as_ref().map(|spec| self.evaluate(spec)).transpose()?;
                    let spec = spec.map(|spec| self.text(&spec)).transpose()?;
                    self.place = place;
                    self.write_formatted(&mut out, &value, spec.as_deref().unwrap_or(""))?;
                }
                _ => return Err(self.unsupported("this part of an f-string")),
            }
        }
        self.string(&out)
    }

    /// `template.format(...)`.
    pub(super) fn brace_format(&mut self, template: &str, arguments: &Arguments) -> Outcome {
        self.spend_steps(template.len() / 8)?;
        let text = self.fill_braces(template, arguments, &mut Numbering::Undecided, true)?;
        self.string(&text)
    }

    fn fill_braces(
        &mut self,
        mut rest: &str,
        arguments: &Arguments,
        numbering: &mut Numbering,
        is_outermost: bool,
    ) -> Outcome<String> {
        let mut out = String::new();
        while let Some(brace) = rest.find(['{', '}']) {
            self.write(&mut out, &rest[..brace])?;
            rest = &rest[brace..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                out.push_str(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            let end = closing_brace(rest).ok_or_else(|| self.error("the format string has an unmatched brace"))?;
            let field = &rest[1..end];
            let (field, spec) = field.split_once(':').unwrap_or((field, ""));
            let (path, conversion) = field.split_once('!').map_or((field, None), |(path, c)| (path, Some(c)));
            let mut value = self.field_value(path, arguments, numbering)?;
            if let Some(conversion) = conversion {
                let letter = conversion.parse().map_err(|_| self.error(format!("`!{conversion}` is no conversion")))?;
                value = self.convert(&value, letter)?;
            }
            if spec.contains('{') && !is_outermost {
                return Err(self.error("the format string nests fields too deeply"));
            }
            let spec = self.fill_braces(spec, arguments, numbering, false)?;
            self.write_formatted(&mut out, &value, &spec)?;
            rest = &rest[end + 1..];
        }
        self.write(&mut out, rest)?;
        Ok(out)
    }

    /// The value that a field such as `0`, `name.id` or `pair[1]` names.
    fn field_value(&mut self, path: &str, arguments: &Arguments, numbering: &mut Numbering) -> Outcome {
        let (head, mut rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        let item = match (head.parse::<usize>(), head, &*numbering) {
            (Ok(_), _, Numbering::Automatic(_)) | (_, "", Numbering::Manual) => {
                return Err(self.error("the format string mixes `{}` with numbered fields"));
            }
            (Ok(index), ..) => {
                *numbering = Numbering::Manual;
                arguments.positional.get(index)
            }
            (_, "", _) => {
                let index = if let Numbering::Automatic(next) = *numbering { next } else { 0 };
                *numbering = Numbering::Automatic(index + 1);
                arguments.positional.get(index)
            }
            _ => {
                self.spend_steps(arguments.keywords.len())?;
                arguments.keywords.iter().find(|(keyword, _)| &**keyword == head).map(|(_, item)| item)
            }
        };
        let mut value =
            item.ok_or_else(|| self.error(format!("no argument for the field `{{{head}}}`")))?.value.clone();
        while !rest.is_empty() {
            if let Some(tail) = rest.strip_prefix('.') {
                let name;
                (name, rest) = tail.split_at(tail.find(['.', '[']).unwrap_or(tail.len()));
                value = self.attribute_of(&value, name)?;
            } else if let Some((key, tail)) = rest.strip_prefix('[').and_then(|tail| tail.split_once(']')) {
                let key = match key.parse::<usize>() {
                    Ok(index) => self.int(index)?,
                    Err(_) => self.string(key)?,
                };
                (value, rest) = (self.element(&value, &key)?, tail);
            } else {
                return Err(self.error(format!("`{{{path}}}` is not a field")));
            }
        }
        Ok(value)
    }

    /// `template % right`.
    pub(super) fn percent_format(&mut self, template: &str, right: &Value) -> Outcome {
        self.spend_steps(template.len() / 8)?;
        let values = match right {
            Value::Container(Kind::Tuple, _) => self.elements(right)?.into_iter().map(|item| item.value).collect(),
            _ => vec![right.clone()],
        };
        let mut values = values.into_iter();
        let (mut out, mut rest) = (String::new(), template);
        while let Some((before, after)) = rest.split_once('%') {
            self.write(&mut out, before)?;
            let mut scanner = Scanner(after);
            if scanner.eat("%").is_some() {
                out.push('%');
            } else {
                let value = match scanner.0.strip_prefix('(').and_then(|tail| tail.split_once(')')) {
                    Some((key, tail)) => {
                        scanner = Scanner(tail);
                        let key = self.string(key)?;
                        self.element(right, &key)?
                    }
                    None => values.next().ok_or_else(|| self.error("the format string needs more arguments"))?,
                };
                self.write_percent_field(&mut out, &mut scanner, value)?;
            }
            rest = scanner.0;
        }
        // Python takes whatever can be indexed for a mapping, which may go unused.
        if values.next().is_some() && !matches!(right, Value::Container(Kind::Dict | Kind::List | Kind::Range, _)) {
            return Err(self.error("the format string does not use all of its arguments"));
        }
        self.write(&mut out, rest)?;
        self.string(&out)
    }

    fn write_percent_field(&mut self, out: &mut String, scanner: &mut Scanner<'_>, mut value: Value) -> Outcome<()> {
        let flags: String = std::iter::from_fn(|| scanner.eat("-+ #0")).collect();
        let width = scanner.number().unwrap_or(0);
        let precision = scanner.eat(".").map(|_| scanner.number().unwrap_or(0));
        scanner.eat("hlL");
        let kind = scanner.next().ok_or_else(|| self.error("the format string ends inside a `%` field"))?;
        let align = if flags.contains('-') { Align::Left } else { Align::Right };
        let mut spec = Spec { align: Some(align), width, precision, kind: Some(kind), ..Spec::default() };
        match kind {
            's' | 'r' => (value, spec.kind) = (self.convert(&value, kind)?, None),
            'd' | 'i' | 'u' if matches!(value, Value::Float(_)) => (value, spec.kind) = (self.make_int(&value)?, None),
            'd' | 'i' | 'u' => spec.kind = Some('d'),
            'x' | 'X' | 'o' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => {}
            _ => return Err(self.unsupported(&format!("the format `%{kind}`"))),
        }
        if !"sr".contains(kind) {
            spec.sign = ['+', ' '].into_iter().find(|&sign| flags.contains(sign));
            spec.alternate = flags.contains('#');
            if flags.contains('0') && align == Align::Right {
                (spec.fill, spec.align) = (Some('0'), Some(Align::AfterSign));
            }
        }
        if "diuxXo".contains(kind) {
            spec.least_digits = spec.precision.take().unwrap_or(0);
        }
        self.write_with_spec(out, &value, &spec)
    }
}

/// The offset of the brace that closes the one at the start of `text`.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    for (offset, brace) in text.match_indices(['{', '}']) {
        depth = if brace == "{" { depth + 1 } else { depth.checked_sub(1)? };
        if depth == 0 {
            return Some(offset);
        }
    }
    None
}

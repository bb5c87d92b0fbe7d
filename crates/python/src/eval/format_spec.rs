//! Python's format specifications: `[[fill]align][sign][#][0][width][grouping][.precision][type]`.

use lockstep_core::repr::repr_float;
use num_bigint::BigInt;
use num_traits::Signed;

use super::machine::{Machine, Outcome, Value};

/// The largest width or precision.
const MAX_WIDTH: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Right,
    Centre,
    AfterSign,
}

#[derive(Default)]
pub(super) struct Spec {
    pub(super) fill: Option<char>,
    pub(super) align: Option<Align>,
    pub(super) sign: Option<char>,
    pub(super) alternate: bool,
    pub(super) zero_padded: bool,
    pub(super) width: usize,
    pub(super) grouping: Option<char>,
    pub(super) precision: Option<usize>,
    /// What a precision means to `%d`.
    pub(super) least_digits: usize,
    pub(super) kind: Option<char>,
}

/// The unread part of a specification.
pub(super) struct Scanner<'a>(pub(super) &'a str);

impl Scanner<'_> {
    pub(super) fn next(&mut self) -> Option<char> {
        let first = self.0.chars().next()?;
        self.0 = &self.0[first.len_utf8()..];
        Some(first)
    }

    pub(super) fn eat(&mut self, any_of: &str) -> Option<char> {
        if self.0.starts_with(|c| any_of.contains(c)) { self.next() } else { None }
    }

    pub(super) fn number(&mut self) -> Option<usize> {
        let digits;
        (digits, self.0) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
    }
}

impl Spec {
    fn parse(text: &str) -> Option<Spec> {
        const ALIGNS: &str = "<>^=";
        let mut scanner = Scanner(text);
        let has_fill = text.chars().nth(1).is_some_and(|second| ALIGNS.contains(second));
        let spec = Spec {
            fill: if has_fill { scanner.next() } else { None },
            align: scanner.eat(ALIGNS).map(|align| match align {
                '<' => Align::Left,
                '>' => Align::Right,
                '^' => Align::Centre,
                _ => Align::AfterSign,
            }),
            sign: scanner.eat("+- "),
            alternate: scanner.eat("#").is_some(),
            zero_padded: scanner.eat("0").is_some(),
            width: scanner.number().unwrap_or(0),
            grouping: scanner.eat(",_"),
            precision: if scanner.eat(".").is_some() { Some(scanner.number()?) } else { None },
            least_digits: 0,
            kind: scanner.next(),
        };
        scanner.0.is_empty().then_some(spec)
    }

    fn text(&self, text: &str) -> Option<String> {
        let is_numeric = self.sign.is_some() || self.alternate || self.grouping.is_some();
        if is_numeric || self.align == Some(Align::AfterSign) || !matches!(self.kind, None | Some('s')) {
            return None;
        }
        let shown: String = text.chars().take(self.precision.unwrap_or(usize::MAX)).collect();
        Some(self.pad("", &shown, Align::Left))
    }

    fn integer(&self, value: &BigInt) -> Option<String> {
        let (radix, prefix, group) = match (self.kind, self.grouping, self.precision) {
            (None | Some('d'), _, None) => (10, "", 3),
            (_, Some(','), _) | (_, _, Some(_)) => return None,
            (Some('b'), ..) => (2, "0b", 4),
            (Some('o'), ..) => (8, "0o", 4),
            (Some('x' | 'X'), ..) => (16, "0x", 4),
            _ => return None,
        };
        let digits = format!("{:0>1$}", value.magnitude().to_str_radix(radix), self.least_digits);
        Some(self.number(value.is_negative(), if self.alternate { prefix } else { "" }, &digits, group, ""))
    }

    fn float(&self, value: f64) -> Option<String> {
        let size = if self.kind == Some('%') { value.abs() * 100.0 } else { value.abs() };
        let precision = self.precision.unwrap_or(6);
        let mut text = match self.kind {
            _ if self.alternate => return None,
            Some(kind) if !"eEfFgG%".contains(kind) => return None,
            _ if !size.is_finite() => repr_float(size),
            None if self.precision.is_none() => repr_float(size),
            Some('f' | 'F' | '%') => format!("{size:.precision$}"),
            Some('e' | 'E') => {
                let (mantissa, exponent) = scientific(size, precision);
                format!("{mantissa}e{exponent:+03}")
            }
            kind => general(size, precision.max(1), kind.is_none()),
        };
        text.extend(self.kind.filter(|&kind| kind == '%'));
        let (whole, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        Some(self.number(value.is_sign_negative() && !value.is_nan(), "", whole, 3, rest))
    }

    /// Puts together a sign, a base's prefix, digits in groups of `group`, and what follows them.
    fn number(&self, is_negative: bool, prefix: &str, digits: &str, group: usize, rest: &str) -> String {
        let sign = if is_negative { Some('-') } else { self.sign.filter(|&sign| sign != '-') };
        let mut head: String = sign.into_iter().chain(prefix.chars()).collect();
        let default_align = if self.zero_padded { Align::AfterSign } else { Align::Right };
        let mut body = digits.to_owned();
        if let Some(separator) = self.grouping
            && !digits.is_empty()
        {
            // Zeros that pad the number are grouped too.
            let pads_with_zeros = self.fill() == '0' && self.align.unwrap_or(default_align) == Align::AfterSign;
            let wanted = if pads_with_zeros { self.width.saturating_sub(head.len() + rest.len()) } else { 0 };
            let (mut reversed, mut remaining) = (String::new(), digits.chars().rev());
            for count in (0..).take_while(|&count| count < digits.len().max(wanted)) {
                if count >= digits.len() && reversed.len() >= wanted {
                    break;
                }
                reversed.extend((count > 0 && count % group == 0).then_some(separator));
                reversed.push(remaining.next().unwrap_or('0'));
            }
            body = reversed.chars().rev().collect();
        }
        body.push_str(rest);
        if self.kind.is_some_and(|kind| kind.is_ascii_uppercase()) {
            head.make_ascii_uppercase();
            body.make_ascii_uppercase();
        }
        self.pad(&head, &body, default_align)
    }

    fn fill(&self) -> char {
        self.fill.unwrap_or(if self.zero_padded { '0' } else { ' ' })
    }

    fn pad(&self, head: &str, body: &str, default_align: Align) -> String {
        let gap = self.width.saturating_sub(head.len() + body.chars().count());
        let fill = |count: usize| self.fill().to_string().repeat(count);
        match self.align.unwrap_or(default_align) {
            Align::Left => [head, body, &fill(gap)].concat(),
            Align::Right => [&fill(gap), head, body].concat(),
            Align::Centre => [&fill(gap / 2), head, body, &fill(gap - gap / 2)].concat(),
            Align::AfterSign => [head, &fill(gap), body].concat(),
        }
    }
}

fn scientific(size: f64, decimals: usize) -> (String, i64) {
    let text = format!("{size:.decimals$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.to_owned(), exponent.parse().unwrap_or(0))
}

/// The `g` format. Without a type letter a whole number keeps its `.0`, which takes the place of one digit.
fn general(size: f64, digits: usize, keeps_point: bool) -> String {
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    let (mantissa, exponent) = scientific(size, digits - 1);
    if exponent < -4 || exponent >= digits as i64 - i64::from(keeps_point) {
        return format!("{}e{exponent:+03}", trim(&mantissa));
    }
    let fixed = trim(&format!("{size:.*}", (digits as i64 - 1 - exponent) as usize));
    if keeps_point && !fixed.contains('.') { fixed + ".0" } else { fixed }
}

impl Machine<'_> {
    /// `format(value, spec)`.
    pub(super) fn write_formatted(&mut self, out: &mut String, value: &Value, spec: &str) -> Outcome<()> {
        if spec.is_empty() {
            return self.write_str(out, value);
        }
        self.spend_reading(spec)?;
        let parsed = Spec::parse(spec).ok_or_else(|| self.error(format!("`{spec}` is not a format specification")))?;
        self.write_with_spec(out, value, &parsed)
    }

    pub(super) fn write_with_spec(&mut self, out: &mut String, value: &Value, spec: &Spec) -> Outcome<()> {
        let widest = spec.width.max(spec.least_digits).max(spec.precision.unwrap_or(0));
        if widest > MAX_WIDTH {
            return Err(self.past_limit(format!("a width or precision is past the limit of {MAX_WIDTH}")));
        }
        let wants_float = spec.kind.is_some_and(|kind| "eEfFgG%".contains(kind));
        let text = match (value, value.as_int()) {
            (Value::Str(text), _) => spec.text(text),
            (_, Some(integer)) if !wants_float => spec.integer(&integer),
            (Value::Float(_), _) | (_, Some(_)) => spec.float(self.float(value)?),
            _ => None,
        };
        let text = text.ok_or_else(|| self.error(format!("this format does not suit `{}`", value.type_name())))?;
        self.spend_steps(4 + widest + text.len())?;
        self.write(out, &text)
    }
}

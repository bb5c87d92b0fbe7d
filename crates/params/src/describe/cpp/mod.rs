//! C++ constant expressions with C++'s types and conversions, where `int` has 32 bits and `long` 64.
//!
//! What C++ leaves undefined is refused, and so is a conversion to a field's type that would change a number.

mod literal;
mod operand;

use lockstep_core::Budget;

use self::literal::{number, numeric_limit, of_type, standard_name};
pub(super) use self::operand::Operand;
use self::operand::apply;

const MAX_NESTING: usize = 64;

/// From the loosest to the tightest.
const BINARY_OPERATORS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

/// A value, or why there is none.
type Checked<T> = Result<T, String>;

/// The value of `text`, where `lookup` gives the values of names.
pub(super) fn evaluate(text: &str, lookup: &dyn Fn(&str) -> Option<Operand>) -> Checked<Operand> {
    let mut parser = Parser { rest: text, lookup, budget: Budget::new(MAX_NESTING + 1, usize::MAX) };
    let value = parser.binary(0)?;
    match parser.rest.trim_ascii().chars().next() {
        None => Ok(value),
        Some(extra) => Err(format!("unexpected `{}`", extra.escape_debug())),
    }
}

struct Parser<'a> {
    rest: &'a str,
    lookup: &'a dyn Fn(&str) -> Option<Operand>,
    budget: Budget,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, symbols: &[&'static str]) -> Option<&'static str> {
        self.rest = self.rest.trim_ascii_start();
        // These are tokens of their own in C++, not two signs.
        if self.rest.starts_with("--") || self.rest.starts_with("++") {
            return None;
        }
        let symbol = symbols.iter().find(|&symbol| self.rest.starts_with(symbol))?;
        self.rest = &self.rest[symbol.len()..];
        Some(symbol)
    }

    fn binary(&mut self, level: usize) -> Checked<Operand> {
        let Some(symbols) = BINARY_OPERATORS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some(symbol) = self.eat(symbols) {
            left = apply(left.promoted(), symbol, self.binary(level + 1)?.promoted())?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Checked<Operand> {
        self.budget.enter().map_err(|_| format!("it is nested past the limit of {MAX_NESTING} levels"))?;
        let operand = self.prefixed();
        self.budget.leave();
        operand
    }

    /// An operand, with any casts and signs before it.
    fn prefixed(&mut self) -> Checked<Operand> {
        if let Some(like) = self.type_between("(", ')') {
            return self.unary()?.cast(like);
        }
        if let Some(like) = self.type_between("", '(') {
            return self.closed()?.cast(like);
        }
        if let Some(like) = self.type_between("static_cast<", '>') {
            self.eat(&["("]).ok_or("`static_cast` needs parentheses")?;
            return self.closed()?.cast(like);
        }
        let Some(symbol) = self.eat(&["(", "-", "+", "~", "!"]) else { return self.atom() };
        if symbol == "(" {
            return self.closed();
        }
        match (symbol, self.unary()?.promoted()) {
            ("!", operand) => Ok(Operand::Bool(operand.to_double()? == 0.0)),
            ("+", operand) => operand.to_double().map(|_| operand),
            ("-", Operand::Integer(number, ty)) => ty.result(-number),
            ("-", Operand::Float(number)) => Ok(Operand::Float(-number)),
            ("-", Operand::Double(number)) => Ok(Operand::Double(-number)),
            ("~", Operand::Integer(number, ty)) => ty.result(!number),
            _ => Err(format!("`{symbol}` does not apply to its operand")),
        }
    }

    fn atom(&mut self) -> Checked<Operand> {
        if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            let mut previous = ' ';
            return number(self.take_while(|c| {
                let follows_exponent = matches!(std::mem::replace(&mut previous, c), 'e' | 'E');
                c.is_alphanumeric() || "._'".contains(c) || (follows_exponent && "+-".contains(c))
            }));
        }
        let name = self.take_while(|c| c == ':' || unicode_ident::is_xid_continue(c));
        if name.is_empty() {
            return Err("expected a number or a name".into());
        }
        if name.trim_start_matches("::") == "std::numeric_limits" {
            return self.numeric_limit().ok_or_else(|| "this use of `std::numeric_limits` is not known".into());
        }
        (self.lookup)(name).or_else(|| standard_name(name)).ok_or_else(|| format!("`{name}` is not defined"))
    }

    /// What follows `std::numeric_limits`, such as `<float>::max()`.
    fn numeric_limit(&mut self) -> Option<Operand> {
        let (ty, rest) = self.rest.strip_prefix('<')?.split_once(">::")?;
        let function;
        (function, self.rest) = rest.split_once("()")?;
        numeric_limit(ty, function)
    }

    /// Takes a type's name if it stands between `before` and `after`, and gives some value of that type.
    fn type_between(&mut self, before: &str, after: char) -> Option<Operand> {
        const LONGEST: usize = 32;
        let rest = self.rest.trim_ascii_start().strip_prefix(before)?;
        let end = rest[..rest.floor_char_boundary(LONGEST)].find(after)?;
        let like = of_type(&rest[..end])?;
        self.rest = &rest[end + 1..];
        Some(like)
    }

    /// What follows an opening parenthesis.
    fn closed(&mut self) -> Checked<Operand> {
        let value = self.binary(0)?;
        self.eat(&[")"]).map(|_| value).ok_or_else(|| "a `(` is not closed".into())
    }

    fn take_while(&mut self, mut accepts: impl FnMut(char) -> bool) -> &'a str {
        let token;
        (token, self.rest) = self.rest.split_at(self.rest.find(|c| !accepts(c)).unwrap_or(self.rest.len()));
        token
    }
}

//! The stored text of a decimal, a date, a duration or the like, where the source builds one from constants.

use lockstep_model::Value;
use lockstep_python as python;

use super::reader::{Reader, Written};

/// The parameters of `timedelta`, in order, with the microseconds in each.
const DURATION_UNITS: [(&str, f64); 7] = [
    ("days", 86_400e6),
    ("seconds", 1e6),
    ("microseconds", 1.0),
    ("milliseconds", 1e3),
    ("minutes", 60e6),
    ("hours", 3_600e6),
    ("weeks", 604_800e6),
];
const TIME_PARTS: [&str; 6] = ["year", "month", "day", "hour", "minute", "second"];

impl Reader<'_> {
    pub(super) fn scalar_value(&self, written: &Written) -> Option<Value> {
        let call = self.applied(written);
        call.whole.expr.as_call().filter(|_| call.options.unread.is_empty())?;
        let mut used = 0;
        let mut argument = |position: usize, name: &str| {
            let given = call.arguments().nth(position).or_else(|| call.options.get(name).cloned());
            used += usize::from(given.is_some());
            given.map_or(Some(python::Value::Int(0)), |given| self.value(&given))
        };
        let text = match call.name.parts() {
            ("decimal", "Decimal") => argument(0, "value")?.str(),
            ("uuid", "UUID") => argument(0, "hex")?.str().to_lowercase(),
            ("pathlib", last) if last.ends_with("Path") => argument(0, "")?.str(),
            ("datetime", "timedelta") => {
                let mut total = 0.0;
                for (position, (name, unit)) in DURATION_UNITS.into_iter().enumerate() {
                    total += argument(position, name)?.as_float()? * unit;
                }
                format!("PT{}S", total / 1e6)
            }
            ("datetime", kind @ ("date" | "datetime")) => {
                let parts = TIME_PARTS
                    .iter()
                    .enumerate()
                    .map(|(position, name)| Some(argument(position, name)?.as_float()? as u32));
                let [year, month, day, hour, minute, second] = parts.collect::<Option<Vec<_>>>()?[..] else {
                    return None;
                };
                let time = if kind == "date" { String::new() } else { format!("T{hour:02}:{minute:02}:{second:02}") };
                format!("{year:04}-{month:02}-{day:02}{time}")
            }
            _ => return None,
        };
        // An argument that was passed over, such as a time zone, would be lost.
        (used == call.arguments().count() + call.options.entries.len()).then_some(Value::Str(text))
    }
}

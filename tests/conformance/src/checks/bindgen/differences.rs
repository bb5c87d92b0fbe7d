//! Where two sets of bindings differ, and which row of the manual says why.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;

use super::facts::Facts;

pub(super) struct Difference {
    pub(super) key: String,
    pub(super) theirs: Option<String>,
    pub(super) ours: Option<String>,
    /// The first cell of its row in the manual's table of differences.
    pub(super) row: Option<&'static str>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [theirs, ours] = [&self.theirs, &self.ours].map(|side| side.as_deref().unwrap_or("nothing"));
        write!(f, "{}: bindgen has `{theirs}`, and Lockstep `{ours}`", self.key)
    }
}

/// Says whether C gives a macro a value.
pub(super) type Judge<'a> = &'a dyn Fn(&str, i128) -> bool;

struct Pair<'a> {
    theirs: Facts,
    ours: Facts,
    our_text: &'a str,
    judge: Judge<'a>,
}

/// Also gives how many facts bindgen's output has.
pub(super) fn between(theirs: &str, ours: &str, judge: Judge<'_>) -> Result<(Vec<Difference>, usize)> {
    let pair = Pair { theirs: Facts::of(theirs)?, ours: Facts::of(ours)?, our_text: ours, judge };
    let keys: BTreeSet<&String> = pair.theirs.0.keys().chain(pair.ours.0.keys()).collect();
    let differing = keys.into_iter().filter_map(|key| {
        let (theirs, ours) = (pair.theirs.get(key), pair.ours.get(key));
        // bindgen asserts no offset for an anonymous member.
        let is_more_checked = key.starts_with("offset ") && theirs.is_none();
        (theirs != ours && !is_more_checked).then(|| Difference {
            row: pair.explain(key, theirs, ours),
            key: key.clone(),
            theirs: theirs.map(str::to_owned),
            ours: ours.map(str::to_owned),
        })
    });
    Ok((differing.collect(), pair.theirs.0.len()))
}

impl Pair<'_> {
    fn explain(&self, key: &str, theirs: Option<&str>, ours: Option<&str>) -> Option<&'static str> {
        let (kind, name) = key.split_once(' ')?;
        match (kind, theirs, ours) {
            ("const", Some(theirs), Some(ours)) => self.explain_value(name, theirs, ours),
            ("static" | "symbol" | "const", ..) if self.is_static_made_constant(name) => Some(NO_SYMBOL),
            ("fn" | "static" | "const" | "symbol", Some(_), None) => self.explain_absence(name),
            ("symbol", Some(_), Some(ours)) if self.theirs.get(&format!("{key}1")) == Some(ours) => {
                Some(RENAMED_SYMBOL)
            }
            ("field", Some(_), None) if name.contains(".__bindgen_padding_") => Some(PADDING),
            ("order", Some(theirs), Some(ours)) => without_padding(theirs).eq(without_padding(ours)).then_some(PADDING),
            ("field", Some(_), Some(_)) if name.contains("._bitfield_") => {
                let is_union = self.ours.get(&format!("union {}", name.split('.').next()?)).is_some();
                is_union.then_some(BIT_FIELDS)
            }
            (_, Some(theirs), Some(ours)) => explain_type(theirs, ours),
            _ => None,
        }
    }

    /// bindgen does not work out the value of a `static` array or enum.
    fn is_static_made_constant(&self, name: &str) -> bool {
        let (theirs, ours) = (self.theirs.get(&format!("static {name}")), self.ours.get(&format!("const {name}")));
        theirs.is_some() && ours.is_some()
    }

    fn explain_value(&self, name: &str, theirs: &str, ours: &str) -> Option<&'static str> {
        let (theirs, ours) = (theirs.split_once(" = ")?.1, ours.split_once(" = ")?.1);
        if let Some((start, rest)) = ours.strip_prefix("b\"").and_then(|text| text.split_once("\\x00")) {
            return (rest.len() > 1 && theirs.contains(&format!("\"{start}"))).then_some(STRING);
        }
        if let Ok(number) = ours.parse() {
            return (theirs != ours && (self.judge)(name, number)).then_some(INTEGER);
        }
        let single = |text: &str| text.parse::<f64>().ok().map(|number| number as f32);
        (theirs != ours && single(theirs)? == single(ours)?).then_some(FLOAT)
    }

    fn explain_absence(&self, name: &str) -> Option<&'static str> {
        let symbol = self.theirs.get(&format!("symbol {name}"));
        if name
            .strip_suffix('1')
            .is_some_and(|first| symbol.is_some() && self.ours.get(&format!("symbol {first}")) == symbol)
        {
            return Some(RENAMED_SYMBOL);
        }
        let start = format!("// `{}` is left out: ", symbol.unwrap_or(name));
        let reason = self.our_text.lines().find_map(|line| line.strip_prefix(&start))?;
        LEFT_OUT.into_iter().find(|(words, _)| reason.contains(words)).map(|(_, row)| row)
    }
}

fn without_padding(order: &str) -> impl Iterator<Item = &str> {
    order.split(' ').filter(|name| !name.starts_with("__bindgen_padding_"))
}

fn explain_type(theirs: &str, ours: &str) -> Option<&'static str> {
    let as_bytes = |size| format!("__BindgenOpaqueArray16<[u8;{size}]>");
    if theirs.replace("u128", &as_bytes(16)) == ours || theirs.replace("__BindgenComplex<f64>", &as_bytes(32)) == ours {
        return Some(LONG_DOUBLE);
    }
    let before_returned_pointer = |text: &str| {
        let text = text.replace("::core::", "::std::");
        text.split_once("->::std::option::Option<unsafe").map(|(before, _)| before.to_owned())
    };
    (before_returned_pointer(theirs)? == before_returned_pointer(ours)?).then_some(RETURNED_POINTER)
}

const PADDING: &str = "Padding, with `explicit_padding`";
const BIT_FIELDS: &str = "Bit-fields in a union";
const STRING: &str = "A `static` string with a `\\0` in it";
const RETURNED_POINTER: &str = "A function pointer that a function returns";
const INTEGER: &str = "An integer macro";
const WIDE_STRING: &str = "A wide string macro";
const FLOAT: &str = "A `float` constant";
const LONG_DOUBLE: &str = "`long double`, `__float128`";
const RENAMED_SYMBOL: &str = "A function that a later declaration gives another symbol";
const NO_SYMBOL: &str = "A `static` or thread-local variable";
const BY_VALUE: &str = "A value that Rust would pass in other registers";

/// Words in the reason for leaving something out, and the row for them.
const LEFT_OUT: [(&str, &str); 11] = [
    ("C cannot compute", INTEGER),
    ("no string of `char`", WIDE_STRING),
    ("constant of its type", NO_SYMBOL),
    ("`long double`", LONG_DOUBLE),
    ("128-bit float", LONG_DOUBLE),
    ("such `_Complex`", LONG_DOUBLE),
    ("`static`", NO_SYMBOL),
    ("thread-local", NO_SYMBOL),
    ("way to pass", BY_VALUE),
    ("vector type", BY_VALUE),
    ("16-bit float", BY_VALUE),
];

#[test]
fn only_known_differences_are_explained() {
    let theirs = "pub const A: i32 = -1; pub const B: u32 = 2; extern \"C\" { pub fn f(x: i32); pub fn g(); }";
    let ours = "pub const A: u32 = 4294967295; pub const B: u32 = 3; extern \"C\" { pub fn f(x: i64,); }
// `g` is left out: Rust has no `long double`.";
    let (found, _) = between(theirs, ours, &|name, _| name == "A").unwrap();
    let rows: Vec<_> = found.iter().map(|each| (each.key.as_str(), each.row)).collect();
    let long = Some(LONG_DOUBLE);
    assert_eq!(
        rows,
        [("const A", Some(INTEGER)), ("const B", None), ("fn f", None), ("fn g", long), ("symbol g", long)]
    );
}

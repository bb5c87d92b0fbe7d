//! Lays a lock out as YAML: blocks down to a type's fields, and each field on one line.
//!
//! serde_yaml cannot write one line of a block in flow style, and serde_json lets a formatter choose every byte.

use std::io::{Error, Result, Write};

use lockstep_core::yaml;
use serde::Serialize;
use serde_json::ser::{CharEscape, Formatter};

/// The file, `types`, a type, and its `fields`.
const BLOCK_LEVELS: usize = 4;
/// The YAML reader refuses more than 128 levels.
const MAX_LEVELS: usize = 120;
/// YAML limits the length of a key that is not marked with `?`.
const LONGEST_PLAIN_KEY: usize = 1000;

pub(super) fn to_yaml(value: &impl Serialize) -> serde_json::Result<String> {
    let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), Layout::default());
    value.serialize(&mut serializer)?;
    Ok(format!("{}\n", String::from_utf8_lossy(&serializer.into_inner()).trim_start()))
}

#[derive(Default)]
struct Layout {
    open: Vec<Level>,
    /// The string that is being written.
    text: String,
    is_key: bool,
}

struct Level {
    is_block: bool,
    is_list: bool,
    has_items: bool,
}

impl Layout {
    fn is_in_block(&self) -> bool {
        self.open.last().is_some_and(|level| level.is_block)
    }

    /// Writes the start of a value, which in a block follows a colon or a dash.
    fn start_value<W: ?Sized + Write>(&self, out: &mut W, text: impl std::fmt::Display) -> Result<()> {
        write!(out, "{}{text}", if self.is_in_block() { " " } else { "" })
    }

    fn open<W: ?Sized + Write>(&mut self, out: &mut W, is_list: bool) -> Result<()> {
        if self.open.len() == MAX_LEVELS {
            return Err(Error::other(format!("a type or a default nests past the limit of {MAX_LEVELS} levels")));
        }
        let is_block = self.open.len() < BLOCK_LEVELS && self.open.last().is_none_or(|it| it.is_block && !it.is_list);
        if !is_block {
            self.start_value(out, if is_list { '[' } else { '{' })?;
        }
        self.open.push(Level { is_block, is_list, has_items: false });
        Ok(())
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, [empty, end]: [&str; 2]) -> Result<()> {
        match self.open.pop() {
            Some(Level { is_block: true, has_items: true, .. }) => Ok(()),
            Some(Level { is_block: true, .. }) => self.start_value(out, empty),
            _ => out.write_all(end.as_bytes()),
        }
    }

    fn start_item<W: ?Sized + Write>(&mut self, out: &mut W, mark: &str) -> Result<()> {
        let indent = self.indent();
        let Some(level) = self.open.last_mut() else { return Ok(()) };
        match (level.is_block, std::mem::replace(&mut level.has_items, true)) {
            (true, _) => write!(out, "\n{:indent$}{mark}", ""),
            (false, true) => out.write_all(b", "),
            (false, false) => Ok(()),
        }
    }

    fn indent(&self) -> usize {
        2 * self.open.len().saturating_sub(1)
    }
}

impl Formatter for Layout {
    fn write_null<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.start_value(out, "null")
    }

    fn write_bool<W: ?Sized + Write>(&mut self, out: &mut W, value: bool) -> Result<()> {
        self.start_value(out, value)
    }

    fn write_u32<W: ?Sized + Write>(&mut self, out: &mut W, value: u32) -> Result<()> {
        self.start_value(out, value)
    }

    fn write_u64<W: ?Sized + Write>(&mut self, out: &mut W, value: u64) -> Result<()> {
        self.start_value(out, value)
    }

    fn write_i128<W: ?Sized + Write>(&mut self, out: &mut W, value: i128) -> Result<()> {
        self.start_value(out, value)
    }

    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> Result<()> {
        self.start_value(out, format_args!("{value:?}"))
    }

    fn begin_string<W: ?Sized + Write>(&mut self, _: &mut W) -> Result<()> {
        self.text.clear();
        Ok(())
    }

    fn write_string_fragment<W: ?Sized + Write>(&mut self, _: &mut W, fragment: &str) -> Result<()> {
        self.text += fragment;
        Ok(())
    }

    fn write_char_escape<W: ?Sized + Write>(&mut self, _: &mut W, escape: CharEscape) -> Result<()> {
        self.text.push(match escape {
            CharEscape::Quote => '"',
            CharEscape::ReverseSolidus => '\\',
            CharEscape::Solidus => '/',
            CharEscape::Backspace => '\u{8}',
            CharEscape::FormFeed => '\u{c}',
            CharEscape::LineFeed => '\n',
            CharEscape::CarriageReturn => '\r',
            CharEscape::Tab => '\t',
            CharEscape::AsciiControl(byte) => byte.into(),
        });
        Ok(())
    }

    fn end_string<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        let scalar = if self.is_in_block() { yaml::scalar(&self.text) } else { yaml::flow_scalar(&self.text) };
        match (self.is_key, scalar.len() > LONGEST_PLAIN_KEY) {
            (false, _) => self.start_value(out, scalar),
            (true, false) => out.write_all(scalar.as_bytes()),
            (true, true) if self.is_in_block() => write!(out, "? {scalar}\n{:1$}", "", self.indent()),
            (true, true) => write!(out, "? {scalar} "),
        }
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, true)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, ["[]", "]"])
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, _: bool) -> Result<()> {
        self.start_item(out, "-")
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, false)
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, ["{}", "}"])
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, _: bool) -> Result<()> {
        self.is_key = true;
        self.start_item(out, "")
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> Result<()> {
        self.is_key = false;
        out.write_all(if self.is_in_block() { b":" } else { b": " })
    }
}

//! `Builder`. Most of its methods are rows of a table: a name, bindgen's flag for it, and the option that it sets.

/// Methods that add a text, such as a pattern, to a list. Each table says how its methods take the text.
macro_rules! lists {
    ($bound:path, $convert:expr; $($(#[$doc:meta])* $name:ident, $flag:literal, |$this:ident, $text:ident| $effect:expr;)+) => {$(
        $(#[$doc])*
        pub fn $name<T: $bound>(mut self, $text: T) -> Builder {
            let $text: String = $convert($text);
            self = self.another($flag, &[&$text]);
            let $this = &mut self;
            $effect;
            self
        }
    )+};
}

/// The same for methods whose text is a pattern.
macro_rules! patterns {
    ($bound:path, $convert:expr; $($(#[$doc:meta])* $name:ident, $flag:literal, |$this:ident, $text:ident| $effect:expr;)+) => {
        lists! { $bound, $convert; $($(#[$doc])* $name, $flag, |$this, $text| {
            let $text = $this.pattern(stringify!($name), $text);
            $effect
        };)+ }
    };
}

/// Methods that turn something on or off. The flag is the one for the value after it.
macro_rules! toggles {
    ($($(#[$doc:meta])* $name:ident, $flag:literal if $when:literal, |$this:ident, $on:ident| $effect:expr;)+) => {$(
        $(#[$doc])*
        pub fn $name(mut self, $on: bool) -> Builder {
            let $this = &mut self;
            $effect;
            self.flag($flag, ($on == $when).then(Vec::new))
        }
    )+};
}

/// Methods that take nothing.
macro_rules! switches {
    ($($(#[$doc:meta])* $name:ident, $flag:literal, |$this:ident| $effect:expr;)+) => {$(
        $(#[$doc])*
        pub fn $name(mut self) -> Builder {
            let $this = &mut self;
            $effect;
            self.flag($flag, Some(Vec::new()))
        }
    )+};
}

mod input;
mod items;
mod output;
mod selection;
mod without_effect;

use std::path::PathBuf;
use std::rc::Rc;

use lockstep_headers::Options;
use lockstep_headers::style::RustStyle;

use crate::callbacks::ParseCallbacks;
use crate::{Formatter, RustEdition, RustTarget};

/// The options for one set of bindings. Give it a [header](Builder::header), and call [`generate`](Builder::generate).
#[derive(Clone, Debug)]
pub struct Builder {
    pub(crate) options: Options,
    pub(crate) style: RustStyle,
    pub(crate) headers: Vec<String>,
    /// The names and texts of headers that are not on the disk.
    pub(crate) contents: Vec<(String, String)>,
    pub(crate) arguments: Vec<String>,
    pub(crate) callbacks: Vec<Rc<dyn ParseCallbacks>>,
    /// A type, its member, and an attribute for that.
    pub(crate) field_attributes: Vec<[String; 3]>,
    pub(crate) rust: RustTarget,
    pub(crate) edition: Option<RustEdition>,
    pub(crate) formatter: Formatter,
    pub(crate) rustfmt: Option<PathBuf>,
    pub(crate) rustfmt_configuration: Option<PathBuf>,
    pub(crate) depfile: Option<(String, PathBuf)>,
    pub(crate) wraps_static: bool,
    pub(crate) wrapper_suffix: String,
    pub(crate) wrapper_path: Option<PathBuf>,
    pub(crate) has_root_module: bool,
    /// The options that mean nothing in C, and cannot be honoured in C++.
    pub(crate) refused_in_cpp: Vec<&'static str>,
    pub(crate) has_public_members: bool,
    pub(crate) root_lines: Vec<String>,
    pub(crate) record_matches: bool,
    pub(crate) emit_diagnostics: bool,
    pub(crate) time_phases: bool,
    /// The options that are on and cannot be honoured, each with the reason.
    pub(crate) refused: Vec<(&'static str, &'static str)>,
    pub(crate) warnings: Vec<String>,
    /// Each of bindgen's flags, with its values.
    flags: Vec<Vec<String>>,
}

/// A builder with the default options.
pub fn builder() -> Builder {
    Builder::default()
}

impl Default for Builder {
    fn default() -> Self {
        Builder {
            options: Options::default(),
            style: RustStyle::default(),
            headers: Vec::new(),
            contents: Vec::new(),
            arguments: Vec::new(),
            callbacks: Vec::new(),
            field_attributes: Vec::new(),
            rust: RustTarget::default(),
            edition: None,
            formatter: Formatter::default(),
            rustfmt: None,
            rustfmt_configuration: None,
            depfile: None,
            wraps_static: false,
            wrapper_suffix: "__extern".to_owned(),
            wrapper_path: None,
            has_root_module: false,
            refused_in_cpp: Vec::new(),
            has_public_members: false,
            root_lines: Vec::new(),
            record_matches: true,
            emit_diagnostics: false,
            time_phases: false,
            refused: Vec::new(),
            warnings: Vec::new(),
            flags: Vec::new(),
        }
    }
}

impl Builder {
    /// The arguments with which bindgen's own command would do the same, but for callbacks and `header_contents`.
    pub fn command_line_flags(&self) -> Vec<String> {
        let (last, earlier) = self.headers.split_last().map_or((None, &[][..]), |(last, rest)| (Some(last), rest));
        let ours = last.into_iter().chain(self.flags.iter().flatten()).map(String::as_str);
        let clangs =
            self.arguments.iter().map(String::as_str).chain(earlier.iter().flat_map(|path| ["-include", path]));
        ours.chain(["--"]).chain(clangs).map(str::to_owned).collect()
    }

    /// Gives a flag these values in place of those that it had, or takes it away.
    fn flag(mut self, flag: &str, values: Option<Vec<String>>) -> Builder {
        self.flags.retain(|old| old[0] != flag);
        self.flags.extend(values.map(|values| [vec![flag.to_owned()], values].concat()));
        self
    }

    fn setting(self, flag: &str, value: impl ToString) -> Builder {
        self.flag(flag, Some(vec![value.to_string()]))
    }

    /// Adds a flag that may be given many times.
    fn another(mut self, flag: &str, values: &[&str]) -> Builder {
        self.flags.push([flag].iter().chain(values).map(|&text| text.to_owned()).collect());
        self
    }

    /// bindgen accepts a glob such as `*` and matches nothing with it, and published crates have those.
    fn pattern(&mut self, option: &str, text: String) -> String {
        if !text.starts_with('*') {
            return text;
        }
        self.warnings
            .push(format!("`{option}({text:?})` matches nothing: a pattern is a regular expression, such as `.*`"));
        format!(r"\{text}")
    }

    fn refuse(&mut self, option: &'static str, is_on: bool, reason: &'static str) {
        self.refused.retain(|&(other, _)| other != option);
        self.refused.extend(is_on.then_some((option, reason)));
    }
}

fn owned(text: impl AsRef<str>) -> String {
    text.as_ref().to_owned()
}

//! bindgen's annotations in doc comments, such as `<div rustbindgen opaque></div>`.

use crate::Header;
use crate::style::{Trait, Visibility};
use lockstep_c::unit::Site;

const OPENING: &str = "<div rustbindgen";

/// Which getters a member has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Accessors {
    None,
    Both,
    BothUnsafe,
    ReadOnly,
}

#[derive(Default)]
pub(super) struct Annotations {
    pub(super) opaque: bool,
    pub(super) hide: bool,
    pub(super) must_use: bool,
    pub(super) constant: bool,
    /// The name that the item takes, in place of any other item that has it.
    pub(super) replaces: Option<String>,
    pub(super) withheld: Vec<Trait>,
    pub(super) derives: Vec<String>,
    pub(super) attributes: Vec<String>,
    pub(super) visibility: Option<Visibility>,
    pub(super) accessors: Option<Accessors>,
}

/// Reads annotations, and costs nothing if the header has none.
#[derive(Clone, Copy)]
pub(super) struct Annotator<'a>(Option<&'a Header>);

impl<'a> Annotator<'a> {
    pub(super) fn new(header: &'a Header) -> Self {
        let has_any =
            header.parsed.comments.all().iter().any(|comment| comment.text(&header.parsed.files).contains(OPENING));
        Annotator(has_any.then_some(header))
    }

    pub(super) fn at(self, site: impl Into<Option<Site>>) -> Annotations {
        let mut found = Annotations::default();
        if let Some(doc) = self.0.zip(site.into()).and_then(|(header, site)| header.parsed.doc(site)) {
            for mut tag in doc.split(OPENING).skip(1) {
                while let Some((name, value, rest)) = attribute(tag) {
                    found.add(name, value);
                    tag = rest;
                }
            }
        }
        found
    }
}

/// The next `name` or `name="value"` of a tag, and the text after it.
fn attribute(text: &str) -> Option<(&str, &str, &str)> {
    let text = text.trim_start();
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).filter(|&end| end > 0)?);
    let Some(quoted) = rest.strip_prefix('=') else { return Some((name, "", rest)) };
    let quote = quoted.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    let (value, rest) = quoted[1..].split_once(quote)?;
    Some((name, value, rest))
}

impl Annotations {
    fn add(&mut self, name: &str, value: &str) {
        match name {
            "opaque" => self.opaque = true,
            "hide" => self.hide = true,
            "mustusetype" => self.must_use = true,
            "constant" => self.constant = true,
            "replaces" => self.replaces = Some(value.to_owned()),
            "nocopy" => self.withheld.push(Trait::Copy),
            "nodebug" => self.withheld.push(Trait::Debug),
            "nodefault" => self.withheld.push(Trait::Default),
            "derive" => self.derives.push(value.to_owned()),
            "attribute" => self.attributes.push(value.to_owned()),
            "private" => {
                self.visibility = Some(if value == "false" { Visibility::Public } else { Visibility::Private })
            }
            "accessor" => {
                self.accessors = Some(match value {
                    "false" => Accessors::None,
                    "unsafe" => Accessors::BothUnsafe,
                    "immutable" => Accessors::ReadOnly,
                    _ => Accessors::Both,
                });
            }
            _ => {}
        }
    }
}

//! The stable names of messages.

/// A message's code, and what `lockstep explain` says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    /// The stable kebab-case name.
    pub id: &'static str,
    /// What it means and what to do. Each line of its doc comment starts with a space.
    pub meaning: &'static str,
}

/// Declares a constant for each of a crate's message codes, and `ALL`, which lists them. A doc comment is the meaning.
#[macro_export]
macro_rules! declare_codes {
    ($($(#[doc = $meaning:literal])+ $name:ident = $id:literal;)+) => {
        $($(#[doc = $meaning])+ pub const $name: &str = $id;)+
        /// Every code of this crate.
        pub const ALL: &[$crate::Code] = &[$($crate::Code { id: $id, meaning: concat!($($meaning),+) }),+];
    };
}

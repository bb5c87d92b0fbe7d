//! The flags and keys that every generator of one file has.

/// Declares a generator's struct: its own fields, and then `template` and `output`.
// `#[serde(flatten)]` would let an unknown key pass, and would lose the line of a bad one.
macro_rules! generator_job {
    (pub(crate) struct $name:ident { $($fields:tt)* }) => {
        #[derive(serde::Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::Args, schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "kebab-case")]
        pub(crate) struct $name {
            $($fields)*
            #[cfg_attr(feature = "cli", command(flatten))]
            template: Option<$crate::jobs::TemplateOptions>,
            /// The file to write, instead of standard output.
            #[cfg_attr(feature = "cli", arg(short, long, value_name = "FILE"))]
            output: Option<std::path::PathBuf>,
        }
    };
}

pub(super) use generator_job;

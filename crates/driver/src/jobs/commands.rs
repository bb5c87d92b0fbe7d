//! Turns one list of jobs into the manifest's `Kind` and the command line's `JobCommand`.

use std::path::PathBuf;

use super::Job;
use crate::changes::Mode;

/// What a command asks for. A `Mode` is that of `--update`.
pub(crate) enum Request<'a> {
    Generate(&'a dyn Job),
    Check(&'a dyn Job, Option<Mode>),
    /// Run every guard of this manifest, or of the nearest one.
    CheckManifest(&'a ManifestFlag, Option<Mode>),
}

#[derive(Clone)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct ManifestFlag {
    /// The manifest, instead of the nearest codegen.yaml.
    #[cfg_attr(feature = "cli", arg(id = "manifest", long, value_name = "FILE"))]
    pub(crate) path: Option<PathBuf>,
}

// The flags of a guard that are no keys in the manifest.
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct Update {
    /// Write the lock if the check passes, or create it if there is none.
    #[cfg_attr(feature = "cli", arg(long))]
    update: bool,
    /// Show what --update would write, and write nothing.
    #[cfg_attr(feature = "cli", arg(long, requires = "update"))]
    dry_run: bool,
}

impl Update {
    pub(crate) fn mode(&self) -> Option<Mode> {
        self.update.then_some(if self.dry_run { Mode::DryRun } else { Mode::Write })
    }
}

// `check-schema` alone runs the whole manifest when it is given no input.
#[cfg(feature = "cli")]
#[derive(clap::Args)]
#[command(mut_arg("manifest", |flag| flag.conflicts_with("CheckSchemaJob")))]
pub(crate) struct CheckSchemaCommand {
    #[command(flatten)]
    job: Option<super::check_schema::CheckSchemaJob>,
    #[command(flatten)]
    update: Update,
    #[command(flatten)]
    manifest: ManifestFlag,
}

#[cfg(feature = "cli")]
impl CheckSchemaCommand {
    pub(super) fn request(&self) -> Request<'_> {
        match &self.job {
            Some(job) => Request::Check(job, self.update.mode()),
            None => Request::CheckManifest(&self.manifest, self.update.mode()),
        }
    }
}

macro_rules! commands {
    (
        guards { $($(#[$guard_doc:meta])* $guard:ident($guard_job:ty),)* }
        generators { $($(#[$doc:meta])* $generator:ident($job:ty),)* }
    ) => {
        /// What a job does: one command, with its flags as keys.
        #[derive(serde::Deserialize)]
        #[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
        #[serde(rename_all = "kebab-case")]
        pub(crate) enum Kind {
            /// Check a schema against its lock or history.
            CheckSchema(Box<check_schema::CheckSchemaJob>),
            $($(#[$guard_doc])* $guard(Box<$guard_job>),)*
            $($(#[$doc])* $generator(Box<$job>),)*
        }

        impl Kind {
            pub(crate) fn job(&self) -> &dyn Job {
                match self {
                    Kind::CheckSchema(job) => &**job,
                    $(Kind::$guard(job) => &**job,)*
                    $(Kind::$generator(job) => &**job,)*
                }
            }

            /// The job, if it is a guard with a command of its own.
            #[cfg(feature = "cli")]
            pub(crate) fn guard_mut(&mut self) -> Option<&mut dyn guard::HasOptions> {
                match self {
                    Kind::CheckSchema(job) => Some(&mut **job),
                    $(Kind::$guard(job) => Some(&mut **job),)*
                    _ => None,
                }
            }
        }

        #[cfg(feature = "cli")]
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        #[expect(clippy::large_enum_variant, reason = "there is one for a run, and it is boxed as a whole")]
        pub(crate) enum JobCommand {
            /// Check a schema against its lock or history; with no input, run every guard as `check` does.
            CheckSchema(commands::CheckSchemaCommand),
            $($(#[$guard_doc])* $guard {
                #[command(flatten)]
                job: Box<$guard_job>,
                #[command(flatten)]
                update: commands::Update,
            },)*
            $($(#[$doc])* $generator(Box<$job>),)*
        }

        #[cfg(feature = "cli")]
        impl JobCommand {
            pub(crate) fn request(&self) -> Request<'_> {
                match self {
                    JobCommand::CheckSchema(command) => command.request(),
                    $(JobCommand::$guard { job, update } => Request::Check(&**job, update.mode()),)*
                    $(JobCommand::$generator(job) => Request::Generate(&**job),)*
                }
            }
        }
    };
}

pub(super) use commands;

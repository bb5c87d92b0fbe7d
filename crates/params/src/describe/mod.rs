//! From description files to [`Definitions`]: record the calls, then work out what they mean.

mod cpp;
mod defaults;
mod enums;
mod record;
mod resolve;

use lockstep_core::{Diagnostic, Diagnostics, Location, Result, Source};
use lockstep_python::eval;

use self::record::Recorder;
use crate::model::is_identifier;
use crate::{Definitions, Dtypes, codes};

const MAX_NAME_BYTES: usize = 255;

impl Definitions {
    /// Evaluates description files, in order and as if they were one, without running them.
    pub fn evaluate(sources: &[Source], dtypes: Dtypes) -> Result<Self> {
        let mut recorder = Recorder::default();
        let mut errors = Diagnostics::new();
        let is_complete = errors.keep(eval::run(sources, &mut recorder)).is_some();
        let (params, enums) = resolve::resolve(&recorder.params, &dtypes, is_complete, &mut errors);
        let file_order = |place: &Location| sources.iter().position(|source| source.path() == place.source.path());
        errors.sort_by_cached_key(|error| error.location().map(|place| (file_order(place), place.span)));
        // A mistake inside a loop is made on every turn.
        let mut errors: Vec<Diagnostic> = errors.into_iter().collect();
        errors.dedup_by(|a, b| a.code() == b.code() && a.location() == b.location());
        Diagnostics::from(errors).or_ok(Definitions { params, enums, dtypes, sources: sources.to_vec() })
    }
}

/// A name as it was declared.
#[derive(Clone)]
struct Name {
    text: String,
    doc: String,
    location: Location,
}

impl Name {
    fn error(&self, code: &'static str, message: String) -> Diagnostic {
        Diagnostic::error(code, message).at(self.location.clone())
    }

    fn checked(self) -> Result<Self, Diagnostic> {
        if self.text.len() > MAX_NAME_BYTES {
            Err(self.error(codes::PARAM_NAME, format!("the name is longer than the limit of {MAX_NAME_BYTES} bytes")))
        } else if is_identifier(&self.text) {
            Ok(self)
        } else {
            Err(self.error(codes::PARAM_NAME, format!("the name {:?} is not an identifier", self.text)))
        }
    }

    fn declared_twice(&self, first: &Location) -> Diagnostic {
        let error = self.error(codes::PARAM_DUPLICATE, format!("`{}` is declared twice", self.text));
        if *first == self.location { error } else { error.also(first.clone(), "first declared here") }
    }
}

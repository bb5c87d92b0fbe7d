//! The parts of a schema that take running code, and so are known only by a name or a digest.

use std::collections::BTreeMap;

use lockstep_core::{Diagnostic, Severity, Slashed};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::Schema;
use crate::codes;

/// How many gaps of one kind the summary names.
const NAMED: usize = 3;
/// How many unguarded classes get a warning of their own.
const WARNED: usize = 20;

#[derive(Clone, Debug)]
pub(crate) struct Gap {
    pub(crate) kind: GapKind,
    /// What the summary calls it.
    pub(crate) subject: String,
    /// The cause, at its line.
    pub(crate) cause: Diagnostic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum GapKind {
    Class,
    Enum,
    Type,
    Mixin,
    Decorator,
    Code,
    Default,
}

impl GapKind {
    fn heading(self) -> &'static str {
        match self {
            GapKind::Class => "classes whose fields are not all known",
            GapKind::Enum => "enums whose values are not known",
            GapKind::Type => "types that are compared by name",
            GapKind::Mixin => "base classes that are compared by name",
            GapKind::Decorator => "decorators that are not run",
            GapKind::Code => "validators, serializers and other code",
            GapKind::Default => "defaults that are computed",
        }
    }
}

impl Schema {
    /// Each part of the schema that is not understood, as an error at its line. `--strict` reports these.
    pub fn unguarded(&self) -> impl Iterator<Item = Diagnostic> {
        self.gaps.iter().map(|gap| gap.cause.clone())
    }

    /// A warning at each class that looks like a model, and whose fields cannot all be read.
    pub(crate) fn class_warnings(&self) -> Vec<Diagnostic> {
        let classes = self.gaps.iter().filter(|gap| gap.kind == GapKind::Class).take(WARNED);
        classes.map(|gap| gap.cause.clone().with_severity(Severity::Warning)).collect()
    }

    /// What to tell someone who generates types: the classes that cannot be read, and a summary of the other parts.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.class_warnings();
        if warnings.len() < self.gaps.len() {
            warnings.push(self.summary());
        }
        warnings
    }

    fn summary(&self) -> Diagnostic {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for gap in &self.gaps {
            kinds.entry(gap.kind).or_default().push(gap);
        }
        let parts = if self.gaps.len() == 1 { "part of the schema is" } else { "parts of the schema are" };
        let summary = Diagnostic::warning(codes::NOT_GUARDED, format!("{} {parts} not understood", self.gaps.len()));
        let describe = |(kind, gaps): (GapKind, Vec<&Gap>)| {
            let named = gaps.iter().take(NAMED).map(|gap| match gap.cause.location() {
                Some(at) => format!("`{}` ({}:{})", gap.subject, at.source.path().slashed(), at.line()),
                None => format!("`{}`", gap.subject),
            });
            let more = (gaps.len() > NAMED).then(|| format!("and {} more", gaps.len() - NAMED));
            format!("{}: {}", kind.heading(), Vec::from_iter(named.chain(more)).join(", "))
        };
        let summary = kinds.into_iter().map(describe).fold(summary.in_file(&self.input), Diagnostic::note);
        summary.help("`check-schema --strict` shows each at its line, and fails")
    }
}

impl Serialize for Gap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("kind", &self.kind)?;
        map.serialize_entry("subject", &self.subject)?;
        map.serialize_entry("message", self.cause.message())?;
        map.end()
    }
}

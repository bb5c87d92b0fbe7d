//! Whether bindings that were made for one platform hold on all.

use std::path::{Path, PathBuf};

use lockstep_c::lex::includes_in;
use lockstep_c::unit::Shape;
use lockstep_core::{Loader, MemoryLoader};

use crate::select::{Selection, Use};
use crate::{Header, Platform};

/// The folder of what stands for each system header. A header that needs more of one depends on the C library.
const STAND_INS: &str = "<any C library>";
const STAND_IN: &str = "#include <stddef.h>\n#include <stdint.h>\n";
/// Macros of systems and processors that Rust has and the table of platforms lacks.
const OTHER_TARGETS: &[&str] = &["__DragonFly__", "_AIX", "__HAIKU__", "__CYGWIN__", "__mips__", "__redox__"];

impl Header {
    /// Whether it can be read for every other platform from the same files, and `is_same` holds for each of those.
    pub(crate) fn is_same_everywhere(&self, is_same: impl Fn(&Header) -> bool) -> bool {
        if self.has_pointer_in_a_record() {
            return false;
        }
        let (loader, mut options) = (self.own_files(), self.options.clone());
        (options.compiler, options.sysroot, options.no_system_folders) = (None, None, true);
        (options.system_include, options.late_include) = (Vec::new(), vec![STAND_INS.into()]);
        options.also.retain(|folder| loader.kind(folder).is_some());
        let mut elsewhere = options.clone();
        elsewhere.define.extend(OTHER_TARGETS.iter().map(|name| (*name).to_owned()));

        // The likeliest to differ comes first.
        let platforms = [Platform::I686WindowsMsvc].into_iter().chain(Platform::ALL.iter().copied());
        let each = platforms.map(|platform| {
            let mut options = options.clone();
            options.platform = platform;
            options
        });
        let path = self.parsed.files.get(0).source.path();
        each.chain([elsewhere]).all(|options| Header::parse(path, &options, &loader).is_ok_and(|other| is_same(&other)))
    }

    /// That settles it for most libraries, with no second reading.
    fn has_pointer_in_a_record(&self) -> bool {
        let (unit, selection) = (&self.parsed.unit, Selection::of(self, true));
        let records = unit.records.iter().zip(&selection.records).filter(|(_, usage)| **usage != Use::Unused);
        records.flat_map(|(record, _)| &record.fields).any(|field| matches!(unit.resolved(field.ty), Shape::Pointer(_)))
    }

    fn own_files(&self) -> MemoryLoader {
        let files = &self.parsed.files;
        let is_built_in = |path: &Path| path.starts_with("<built-in>");
        let mut loader = MemoryLoader::new();
        for file in files.iter().filter(|file| !file.system) {
            loader = loader.with(file.source.path(), file.source.text());
            for include in includes_in(file.source.text()) {
                let first = files.iter().find(|file| file.source.path().ends_with(&include.name));
                if first.is_some_and(|file| file.system && !is_built_in(file.source.path())) {
                    loader = loader.with(PathBuf::from(STAND_INS).join(&include.name), STAND_IN);
                }
            }
        }
        loader
    }
}

//! How a running Python can tell that it is on the platform that a module was made for.

use serde::Serialize;

use lockstep_c::platform::Target;

/// Rust's name for an operating system, and how `sys.platform` may start there.
const SYSTEMS: [(&str, &str); 5] = [
    ("solaris", "sunos"),
    ("illumos", "sunos"),
    ("macos", "darwin"),
    ("windows", "win32"),
    ("android", "android linux"),
];

/// Rust's name for a processor, and parts of the names that systems give it. A 32-bit Python on a 64-bit system sees the
/// larger processor's name, so the size of a pointer has to tell those apart.
const MACHINES: [(&str, &str); 7] = [
    ("x86_64", "x86_64 amd64"),
    ("x86", "86 win32 amd64"),
    ("aarch64", "aarch64 arm64"),
    ("arm", "arm aarch64"),
    ("powerpc", "ppc powerpc"),
    ("powerpc64", "ppc64 powerpc"),
    ("sparc64", "sparc sun4"),
];

#[derive(Serialize)]
pub(super) struct Platform {
    name: &'static str,
    systems: &'static str,
    machines: &'static str,
    pointer: u64,
}

impl Platform {
    pub(super) fn of(target: &Target) -> Self {
        let in_python = |table: &[(&str, &'static str)], name: &'static str| {
            table.iter().find(|(rust, _)| *rust == name).map_or(name, |(_, python)| python)
        };
        let (systems, machines) = (in_python(&SYSTEMS, target.cfg.os), in_python(&MACHINES, target.cfg.arch));
        // Solaris has one name for x86 and x86-64.
        let machines = if (systems, target.cfg.arch) == ("sunos", "x86_64") { "i86pc" } else { machines };
        Platform { name: target.name(), systems, machines, pointer: target.pointer }
    }
}

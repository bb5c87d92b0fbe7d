//! Finding a project's own headers without `-I`, so that an installed copy never stands in for one.

use std::path::{Path, PathBuf};

use lockstep_core::{EntryKind, Loader};

/// A place in which a project keeps headers: `#include <PREFIX/x.h>` is `FOLDER/x.h`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnFolder {
    /// It may be empty.
    pub prefix: PathBuf,
    /// It is a file, if the prefix is a whole header's name.
    pub folder: PathBuf,
}

/// How many folders above a header's own may start its name, as `job` and `net` do in `<job/net/tcp.h>`.
const FOLDERS_IN_A_NAME: usize = 4;
/// What a build system adds to the name of the template from which it writes a header.
const TEMPLATE_SUFFIXES: &[&str] = &[".in", ".cmake", ".cmake.in"];

/// Headers of C and POSIX. A project's `time.h` does not hide `<time.h>` unless `-I` says so.
#[rustfmt::skip]
const STANDARD_HEADERS: &[&str] = &[
    "aio.h", "alloca.h", "arpa/inet.h", "assert.h", "complex.h", "ctype.h", "dirent.h", "dlfcn.h", "endian.h", "err.h",
    "errno.h", "error.h", "fcntl.h", "features.h", "fenv.h", "float.h", "fnmatch.h", "getopt.h", "glob.h", "grp.h",
    "iconv.h", "inttypes.h", "io.h", "iso646.h", "langinfo.h", "libgen.h", "limits.h", "locale.h", "malloc.h", "math.h",
    "memory.h", "net/if.h", "netdb.h", "netinet/in.h", "netinet/tcp.h", "poll.h", "process.h", "pthread.h", "pwd.h",
    "regex.h", "sched.h", "search.h", "semaphore.h", "setjmp.h", "signal.h", "spawn.h", "stdalign.h", "stdarg.h",
    "stdatomic.h", "stdbool.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h", "stdnoreturn.h", "string.h", "strings.h",
    "sys/ioctl.h", "sys/mman.h", "sys/param.h", "sys/resource.h", "sys/select.h", "sys/socket.h", "sys/stat.h",
    "sys/time.h", "sys/types.h", "sys/uio.h", "sys/un.h", "sys/wait.h", "syslog.h", "termios.h", "tgmath.h",
    "threads.h", "time.h", "uchar.h", "unistd.h", "utime.h", "wchar.h", "wctype.h", "windows.h",
];

impl OwnFolder {
    /// The places that the layout around `folder` suggests: itself, any `include` above it, and each folder by its name.
    pub fn around(folder: &Path, loader: &dyn Loader) -> Vec<OwnFolder> {
        let mut places = vec![OwnFolder { prefix: PathBuf::new(), folder: folder.to_owned() }];
        let (identity, mut folder) = (loader.identity(folder), folder.to_owned());
        for name in identity.ancestors().filter_map(Path::file_name).take(FOLDERS_IN_A_NAME) {
            places.push(OwnFolder { prefix: name.into(), folder: folder.clone() });
            if name == "include" {
                places.push(OwnFolder { prefix: PathBuf::new(), folder });
                break;
            }
            folder = parent_folder(&folder);
        }
        places
    }

    /// Where the header `name` would be.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        if STANDARD_HEADERS.contains(&name) {
            return None;
        }
        let rest = Path::new(name).strip_prefix(&self.prefix).ok()?;
        Some(if rest.as_os_str().is_empty() { self.folder.clone() } else { self.folder.join(rest) })
    }

    /// Whether `name` starts with this folder's own, and so is surely meant for it.
    pub(crate) fn is_named_by(&self, name: &str) -> bool {
        !self.prefix.as_os_str().is_empty() && self.prefix != Path::new(name)
    }
}

/// The folder above, also of a relative path that has no more names to drop.
pub fn parent_folder(folder: &Path) -> PathBuf {
    match (folder.file_name(), folder.parent()) {
        (Some(_), Some(parent)) => parent.to_owned(),
        _ => folder.join(".."),
    }
}

/// The template from which a build would write the header at `path`, if there is one.
pub(crate) fn template_of(path: &Path, loader: &dyn Loader) -> Option<PathBuf> {
    let with = |suffix: &&str| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        PathBuf::from(name)
    };
    TEMPLATE_SUFFIXES.iter().map(with).find(|template| loader.kind(template) == Some(EntryKind::File))
}

/// A template as a header in which the build has switched nothing on. Its lines keep their numbers.
pub(crate) fn unconfigured(template: &str) -> String {
    let mut text = String::with_capacity(template.len());
    for line in template.lines() {
        let mut words = line.trim_start().strip_prefix('#').unwrap_or_default().split_whitespace();
        match (words.next(), words.next(), words.next()) {
            (Some("cmakedefine01"), Some(name), _) => text.extend(["#define ", name, " 0"]),
            (Some("cmakedefine" | "mesondefine"), ..) => {}
            _ => text.push_str(line),
        }
        text.push('\n');
    }
    text
}

//! Telling Cargo when to run a build script again.

use super::ParseCallbacks;

/// Prints `rerun-if-changed` for each file that is read, and `rerun-if-env-changed` for each variable.
#[derive(Debug)]
pub struct CargoCallbacks {
    headers_too: bool,
}

/// The older form, which leaves out the headers that the builder was given.
#[deprecated = "use `CargoCallbacks::new()`, which also watches the headers that the builder was given"]
#[allow(non_upper_case_globals)]
pub const CargoCallbacks: CargoCallbacks = CargoCallbacks { headers_too: false };

impl CargoCallbacks {
    /// One that watches every file.
    pub fn new() -> Self {
        Self { headers_too: true }
    }

    /// Whether the headers that the builder was given are watched, and not only those that they include.
    pub fn rerun_on_header_files(self, headers_too: bool) -> Self {
        Self { headers_too }
    }
}

impl Default for CargoCallbacks {
    fn default() -> Self {
        Self::new()
    }
}

impl ParseCallbacks for CargoCallbacks {
    fn header_file(&self, path: &str) {
        if self.headers_too {
            self.include_file(path);
        }
    }

    fn include_file(&self, path: &str) {
        println!("cargo:rerun-if-changed={path}");
    }

    fn read_env_var(&self, name: &str) {
        println!("cargo:rerun-if-env-changed={name}");
    }
}

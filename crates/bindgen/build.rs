//! Records the platform that the crate is built for. It is the default outside a build script.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=LOCKSTEP_HOST={}", std::env::var("TARGET").expect("Cargo sets TARGET"));
}

//! Checks of `lockstep-bindgen` against bindgen itself.

mod corpus;
mod differences;
mod facts;
mod flags;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};

use self::differences::Difference;
use super::Suite;
use super::headers::libraries;
use crate::tools::{self, repository};

/// Each with its name. CI tries each library under one of them, and `--full` under all.
const OPTION_SETS: [(&str, &str); 5] = [
    ("default", ""),
    (
        "derives",
        "--with-derive-default --with-derive-hash --with-derive-eq --with-derive-ord --impl-debug --rustified-enum .* \
         --use-core --generate-cstr --sort-semantically --merge-extern-blocks --enable-function-attribute-detection",
    ),
    (
        "callbacks",
        "--callbacks renaming --default-enum-style newtype --default-macro-constant-type signed --rust-target 1.64 \
         --no-size_t-is-usize --explicit-padding --no-prepend-enum-name --no-doc-comments",
    ),
    (
        "lists",
        "--allowlist-function .*(open|[cC]reate|new|init).* --allowlist-var .*(VERSION|OK|ERR).* \
         --allowlist-type .*_t --blocklist-function .*16.* --opaque-type _IO_FILE|pthread_.* --default-enum-style \
         moduleconsts --fit-macro-constant-types --no-layout-tests --disable-nested-struct-naming",
    ),
    (
        "newtypes",
        "--default-enum-style bitfield --new-type-alias-deref .*(_t|Flags) --no-derive-copy --c-naming --no-convert-floats \
         --default-non-copy-union-style manually_drop --translate-enum-integer-types --blocklist-file .*/bits/.*limits.h",
    ),
];

#[derive(clap::Args)]
pub(super) struct BindgenOptions {
    /// A checkout of rust-lang/rust-bindgen, to compare on the C headers of its tests.
    #[arg(long, value_name = "DIR")]
    rust_bindgen: Option<PathBuf>,
}

pub(super) fn run(suite: &Suite<'_>, options: &BindgenOptions) {
    for (index, library) in libraries::ALL.iter().enumerate() {
        for (_, (set, flags)) in
            OPTION_SETS.iter().enumerate().filter(|(at, _)| suite.full || *at == index % OPTION_SETS.len())
        {
            suite.check(&format!("bindgen/{}/{set}", library.name), || check_library(&library.subject()?.path, flags));
        }
    }
    if let Some(checkout) = &options.rust_bindgen {
        suite.check("bindgen/test-headers", || corpus::check(checkout));
    }
}

fn check_library(header: &Path, flags: &str) -> Result<String> {
    let arguments: Vec<String> = flags.split_whitespace().map(str::to_owned).collect();
    let outcome = compare(header, &arguments, &[])?;
    let unlisted: Vec<String> = outcome.unlisted()?.iter().map(ToString::to_string).collect();
    ensure!(
        unlisted.is_empty(),
        "{} differences are not in the manual:\n{}",
        unlisted.len(),
        unlisted[..unlisted.len().min(12)].join("\n")
    );
    compile(&outcome.ours, &arguments)?;
    let mut rows: BTreeMap<&str, usize> = BTreeMap::new();
    outcome.differences.iter().filter_map(|each| each.row).for_each(|row| *rows.entry(row).or_default() += 1);
    Ok(format!("it compiles, and of {} facts only these differ: {rows:?}", outcome.facts))
}

struct Outcome {
    theirs: String,
    ours: String,
    differences: Vec<Difference>,
    facts: usize,
}

impl Outcome {
    fn unlisted(&self) -> Result<Vec<&Difference>> {
        let manual = fs::read_to_string(repository().join("docs/bindgen.md"))?;
        let is_listed = |each: &Difference| each.row.is_some_and(|row| manual.contains(&format!("\n| {row} |")));
        Ok(self.differences.iter().filter(|each| !is_listed(each)).collect())
    }
}

fn compare(header: &Path, flags: &[String], for_clang: &[String]) -> Result<Outcome> {
    let arguments = [&[header.to_string_lossy().into_owned()], flags, &["--".to_owned()], for_clang].concat();
    let folder = tempfile::tempdir()?;
    let theirs = tools::run(Command::new(peer()?).args(&arguments).current_dir(&folder)).context("bindgen failed")?;
    let ours = flags::generate(&arguments).map_err(|error| anyhow!("Lockstep failed: {error}"))?;
    let judge = |name: &str, value: i128| {
        let literal = format!("{}(__int128){}ULL", if value < 0 { "-" } else { "" }, value.unsigned_abs());
        let assertion = folder.path().join("assertion.c");
        let written = fs::write(&assertion, format!("_Static_assert(({name}) == {literal}, \"\");"));
        let clang = written.map_err(anyhow::Error::from).and_then(|()| tools::program("clang", "clang"));
        clang.is_ok_and(|mut it| {
            tools::run(it.args(for_clang).args(["-fsyntax-only", "-include"]).args([header, &assertion])).is_ok()
        })
    };
    let (differences, facts) = differences::between(&theirs, &ours, &judge)?;
    Ok(Outcome { theirs, ours, differences, facts })
}

/// Type-checks bindings, which also evaluates their layout assertions.
fn compile(bindings: &str, flags: &[String]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("bindings.rs"), bindings)?;
    let edition = if flags.iter().any(|flag| flag.starts_with("--rust-target")) { "2021" } else { "2024" };
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    rustc.args(["--crate-type=lib", "--emit=metadata", "-Awarnings", "--error-format=short", "--edition", edition]);
    tools::run(rustc.arg("bindings.rs").current_dir(&folder)).map(drop)
}

/// `flags.rs` as a program over the real bindgen. It is unoptimised, which builds far sooner than it would run faster.
fn peer() -> Result<PathBuf> {
    const MANIFEST: &str = "[package]\nname = \"peer\"\nedition = \"2024\"\n[workspace]\n[profile.dev]\ndebug = false\n\
        [dependencies]\nregex-lite = \"0.1\"\n\
        bindgen = { version = \"0.73.2\", default-features = false, features = [\"experimental\", \"runtime\"] }\n";
    const MAIN: &str = "fn main() -> Result<(), String> {
        generate(&std::env::args().skip(1).collect::<Vec<_>>()).map(|text| print!(\"{text}\"))
    }";
    let source = [include_str!("flags.rs"), MAIN].concat();
    let folder = tools::cached(&format!("bindgen-peer-{}", &lockstep_core::sha256_hex(&source)[..8]), |folder| {
        fs::create_dir(folder.join("src"))?;
        fs::write(folder.join("Cargo.toml"), MANIFEST)?;
        fs::write(folder.join("src/main.rs"), &source)?;
        let target = tools::cache().join("bindgen-peer-target");
        tools::run(tools::cargo().args(["build", "--target-dir"]).arg(&target).current_dir(folder))?;
        Ok(fs::copy(target.join("debug/peer"), folder.join("peer")).map(drop)?)
    })?;
    Ok(folder.join("peer"))
}

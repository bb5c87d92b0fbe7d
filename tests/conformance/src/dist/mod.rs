//! `cargo xtask dist`: builds each way of installing Lockstep, and uses it outside the checkout.

pub(crate) mod binaries;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::suite::Suite;
use crate::tools::{self, repository, run};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run only the checks whose names hold one of these words.
    filters: Vec<String>,
    /// Only build and try a release's wheel and archive for this Rust triple, with the `maturin` on the PATH.
    #[arg(long, value_name = "TRIPLE", conflicts_with = "filters")]
    target: Option<String>,
    /// The Cargo profile for `--target`.
    #[arg(long, value_name = "NAME", default_value = "release", requires = "target")]
    profile: String,
}

type Install = fn(scratch: &Path) -> Result<()>;

pub(crate) fn main(options: &Options) -> Result<()> {
    let suite = Suite::new(&options.filters, false);
    if let Some(target) = &options.target {
        suite.check(&format!("dist/{target}"), || binaries::build(target, &options.profile));
        return suite.finish("dist");
    }
    let ways: [(&str, Install); 3] = [("dist/git", from_git), ("dist/crates", from_crates), ("dist/wheel", from_wheel)];
    for (name, install) in ways {
        suite.check(name, || {
            let scratch = tempfile::tempdir()?;
            install(scratch.path())?;
            regenerate_example(&scratch.path().join("bin/lockstep"), scratch.path())
        });
    }
    suite.check("dist/pre-commit", hook_from_wheel);
    suite.check("dist/build-script", in_a_build_script);
    suite.check("dist/crate-files", crate_files);
    suite.check("dist/workflow", lint_workflow);
    suite.check("dist/oldest-rust", oldest_rust);
    suite.finish("dist")
}

/// Where the crates and the wheel are left.
fn products() -> PathBuf {
    repository().join("target/dist")
}

/// Shared, so that the dependencies are built once.
fn build_folder() -> PathBuf {
    repository().join("target/dist-build")
}

fn cargo_install(scratch: &Path) -> Command {
    let mut cargo = tools::cargo();
    cargo.current_dir(scratch).arg("install").arg("--root").arg(scratch).arg("--target-dir").arg(build_folder());
    cargo
}

/// Installs the last commit, not the working tree.
fn from_git(scratch: &Path) -> Result<()> {
    let url = format!("file://{}", repository().display());
    run(cargo_install(scratch).args(["--git", &url, "lockstep-codegen", "--locked"])).map(drop)
}

/// Packs every published crate, and unpacks it again. Gives each one's name and folder.
fn unpacked_crates(scratch: &Path) -> Result<BTreeMap<String, PathBuf>> {
    // Building from the unpacked files verifies them. A fresh target folder holds no stale sibling.
    let mut package = tools::cargo();
    package.args(["package", "--workspace", "--no-verify"]);
    package.args(["--exclude=xtask", "--exclude=lockstep-tests", "--exclude=lockstep-conformance"]);
    run(package.args(["--allow-dirty", "--target-dir"]).arg(scratch))?;

    let mut crates = BTreeMap::new();
    fs::create_dir_all(products())?;
    for archive in tools::files(&scratch.join("package"), "crate")? {
        fs::copy(&archive, products().join(archive.file_name().context("an archive has a name")?))?;
        run(Command::new("tar").arg("-xzf").arg(&archive).current_dir(scratch))?;
        let stem = archive.file_stem().and_then(|stem| stem.to_str()).context("an archive has a name")?;
        let (name, _version) = stem.rsplit_once('-').context("an archive's name has a version")?;
        crates.insert(name.to_owned(), scratch.join(stem));
    }
    Ok(crates)
}

fn crate_files() -> Result<String> {
    let scratch = tempfile::tempdir()?;
    let crates = unpacked_crates(scratch.path())?;
    for (name, folder) in &crates {
        ensure!(folder.join("README.md").is_file(), "{name} has no README");
        for licence in binaries::LICENCES {
            let is_packed = fs::read(folder.join(licence)).ok() == Some(fs::read(repository().join(licence))?);
            ensure!(is_packed, "{name} lacks {licence}: link to the repository's");
        }
    }
    Ok(format!("all {} crates have a README and both licences", crates.len()))
}

fn lint_workflow() -> Result<String> {
    let programs = tools::conda("actionlint", &["actionlint", "shellcheck"])?.join("bin");
    let mut actionlint = Command::new(programs.join("actionlint"));
    actionlint.arg("-shellcheck").arg(programs.join("shellcheck")).arg(".github/workflows/release.yml");
    run(actionlint.current_dir(repository()))?;
    run(Command::new(programs.join("shellcheck")).args(["action/install", "action/check"]).current_dir(repository()))?;
    Ok("actionlint accepts the release workflow, and shellcheck the action's scripts".into())
}

/// Cargo's arguments for taking these crates in place of the registry's.
fn patches(crates: &BTreeMap<String, PathBuf>) -> impl Iterator<Item = String> {
    crates.iter().map(|(name, folder)| format!("--config=patch.crates-io.{name}.path='{}'", folder.display()))
}

fn from_crates(scratch: &Path) -> Result<()> {
    let mut crates = unpacked_crates(scratch)?;
    let driver = crates.remove("lockstep-codegen").context("the command's crate was not packed")?;
    run(cargo_install(scratch).arg("--path").arg(driver).args(patches(&crates))).map(drop)
}

/// Runs a program whose build script takes `lockstep-bindgen` for bindgen, from the last commit and from the crates.
fn in_a_build_script() -> Result<String> {
    const BUILD: &str = r#"fn main() {
        let bindings = bindgen::builder().header_contents("h.h", "int abs(int);").generate().unwrap();
        bindings.write_to_file(std::env::var("OUT_DIR").unwrap() + "/h.rs").unwrap();
    }"#;
    const MAIN: &str =
        r#"include!(concat!(env!("OUT_DIR"), "/h.rs")); fn main() { assert_eq!(unsafe { abs(-2) }, 2); }"#;
    const MANIFEST: &str = "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[build-dependencies]";
    let scratch = tempfile::tempdir()?;
    let (crates, project) = (unpacked_crates(scratch.path())?, scratch.path().join("user"));
    fs::create_dir_all(project.join("src"))?;
    fs::write(project.join("build.rs"), BUILD)?;
    fs::write(project.join("src/main.rs"), MAIN)?;
    let git = format!("git = 'file://{}'", repository().display());
    for source in [&git, "version = '*'"] {
        let line = format!("bindgen = {{ package = 'lockstep-bindgen', {source} }}");
        fs::write(project.join("Cargo.toml"), format!("{MANIFEST}\n{line}\n"))?;
        run(tools::cargo()
            .args(["run", "--target-dir"])
            .arg(build_folder())
            .args(patches(&crates))
            .current_dir(&project))?;
    }
    let names: Vec<&str> = crates.keys().map(String::as_str).collect();
    Ok(format!("its bindings ran, from git and from the crates: {}", names.join(", ")))
}

fn from_wheel(scratch: &Path) -> Result<()> {
    let mut maturin = Command::new(tools::virtualenv("3.12", &["maturin"])?.with_file_name("maturin"));
    // In the shared folder, Cargo would take the last commit's build for that of the working tree.
    maturin.current_dir(repository()).args(["build", "--release", "--target-dir"]).arg(repository().join("target"));
    run(maturin.arg("--out").arg(scratch))?;
    let wheel = tools::files(scratch, "whl")?.pop().context("maturin built no wheel")?;
    fs::create_dir_all(products())?;
    fs::copy(&wheel, products().join(wheel.file_name().context("a wheel has a name")?))?;
    run(Command::new(tools::python("3.12")?).args(["-m", "venv"]).arg(scratch))?;
    run(Command::new(scratch.join("bin/pip")).args(["install", "--no-index"]).arg(wheel)).map(drop)
}

/// Runs the manual's pre-commit hook, with the last wheel that was built.
fn hook_from_wheel() -> Result<String> {
    let wheel = tools::files(&products(), "whl")?.pop().context("there is no wheel: `dist/wheel` builds one")?;
    let manual = fs::read_to_string(repository().join("docs/builds.md"))?;
    let block = manual.split("```").find(|block| block.contains("[WHEEL]")).context("the manual has no such hook")?;
    let config = block.trim_start_matches("yaml").replace("WHEEL", &format!("'{}'", wheel.display()));
    let (project, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
    tools::copy(&repository().join("examples/build-script"), project.path())?;
    fs::write(project.path().join(".pre-commit-config.yaml"), config)?;
    for arguments in [["init", "--quiet"], ["add", "."]] {
        run(tools::program("git", "git")?.args(arguments).current_dir(&project))?;
    }
    let mut hook = Command::new(tools::virtualenv("3.12", &["pre-commit==4.3.0"])?.with_file_name("pre-commit"));
    hook.args(["run", "--all-files"]).env("PRE_COMMIT_HOME", cache.path()).current_dir(&project);
    ensure!(
        run(&mut hook).is_err() && project.path().join("pool.rs").exists(),
        "the first run did not generate and fail"
    );
    run(&mut hook)?;
    Ok("pre-commit installs the wheel, and its hook fails until the outputs exist".into())
}

/// With an installed `binary`, makes every output of the example project anew and compares it.
fn regenerate_example(binary: &Path, scratch: &Path) -> Result<String> {
    let project = scratch.join("a project");
    tools::copy(&repository().join("schemas"), &project.join("schemas"))?;
    fs::copy(repository().join("codegen.yaml"), project.join("codegen.yaml"))?;
    let lockstep = |arguments: &[&str]| run(Command::new(binary).args(arguments).current_dir(&project));
    let outputs = lockstep(&["codegen", "--list-outputs"])?;
    ensure!(!outputs.is_empty(), "the example project has no outputs");
    for output in outputs.lines() {
        fs::remove_file(project.join(output))?;
    }
    lockstep(&["codegen"])?;
    lockstep(&["check"])?;
    for output in outputs.lines() {
        ensure!(fs::read(project.join(output))? == fs::read(repository().join(output))?, "{output} differs");
    }
    Ok(format!("`codegen` made {} files again, and `check` passed", outputs.lines().count()))
}

fn oldest_rust() -> Result<String> {
    let version = env!("CARGO_PKG_RUST_VERSION");
    let toolchain = tools::conda(&format!("rust-{version}"), &[&format!("rust={version}")])?.join("bin");
    let mut check = Command::new(toolchain.join("cargo"));
    check.env("RUSTC", toolchain.join("rustc")).current_dir(repository());
    check.args(["check", "--locked", "--package=lockstep-codegen", "--package=lockstep-bindgen"]);
    run(check.arg("--target-dir").arg(build_folder()))?;
    Ok(format!("compiles with {}", run(Command::new(toolchain.join("rustc")).arg("--version"))?.trim()))
}

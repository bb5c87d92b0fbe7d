//! Outside programs and downloads, for the chores.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

/// The root of the repository.
pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is in tests/").to_owned()
}

/// Where downloads and environments are kept between runs: `$LOCKSTEP_CACHE`, or `target/cache`.
pub(crate) fn cache() -> PathBuf {
    std::env::var_os("LOCKSTEP_CACHE").map_or_else(|| repository().join("target/cache"), PathBuf::from)
}

/// A folder in the cache, which `fill` makes the first time. A half-made one is made again.
pub(crate) fn cached(name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = cache().join(name);
    fs::create_dir_all(cache())?;
    let turn = fs::File::create(cache().join(format!("{name}.lock")))?;
    turn.lock()?;
    let done = folder.join(".complete");
    if !done.exists() {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        fill(&folder).with_context(|| format!("cannot set up {name}"))?;
        fs::write(done, "")?;
    }
    Ok(folder)
}

/// The files in a folder that have an extension, sorted.
pub(crate) fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    Ok(paths)
}

/// Copies a file or a folder, without build products or `.git`. In a worktree that is a pointer, through which a
/// commit in the copy would reach the real branch.
pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        return Ok(fs::copy(from, to).map(drop)?);
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).with_context(|| format!("cannot list {}", from.display()))? {
        let name = entry?.file_name();
        if name != "target" && name != ".git" {
            copy(&from.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}

/// Lockstep as it is built into this binary.
pub(crate) fn lockstep() -> Command {
    Command::new(std::env::current_exe().expect("a running program has a path"))
}

/// Cargo, in the repository.
pub(crate) fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(repository());
    command
}

/// Runs a command that must succeed, and returns its standard output.
pub(crate) fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot start `{program}`"))?;
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{command:?} failed ({}):\n{}{}", output.status, tail(&stdout), tail(&stderr));
    Ok(stdout.into_owned())
}

fn tail(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(4000))..]
}

/// A program on the `PATH`, or an error that names the Debian package that has it.
pub(crate) fn program(name: &str, debian_package: &str) -> Result<Command> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).map(|folder| folder.join(name)).find(|path| path.is_file());
    Ok(Command::new(found.with_context(|| format!("`{name}` is missing: install Debian's {debian_package}"))?))
}

/// The interpreter of a Python version such as `3.12`: from the `PATH` or pyenv, or else installed from conda-forge.
pub(crate) fn python(version: &str) -> Result<PathBuf> {
    let name = format!("python{version}");
    let mut ask = Command::new(&name);
    if let Ok(path) = run(ask.env("PYENV_VERSION", version).args(["-c", "import sys; print(sys.executable)"])) {
        return Ok(path.trim().into());
    }
    let installed = conda(&name, &[&format!("python={version}"), "pip"]);
    Ok(installed.with_context(|| format!("`{name}` is missing"))?.join("bin/python"))
}

/// A cached conda-forge environment.
pub(crate) fn conda(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let folder = cached(&format!("conda-{name}"), |folder| {
        let mut create = Command::new("micromamba");
        create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(folder.join("env"));
        run(create.args(packages)).map(drop)
    })?;
    Ok(folder.join("env"))
}

/// The interpreter of a cached virtual environment that has `packages`. Their programs are beside it.
pub(crate) fn virtualenv(version: &str, packages: &[&str]) -> Result<PathBuf> {
    let name = format!("venv-{version}-{}", &lockstep_core::sha256_hex(packages.join(" "))[..8]);
    let folder = cached(&name, |folder| {
        run(Command::new(python(version)?).args(["-m", "venv"]).arg(folder))?;
        if !packages.is_empty() {
            run(Command::new(folder.join("bin/python")).args(["-m", "pip", "install", "--quiet"]).args(packages))?;
        }
        Ok(())
    })?;
    Ok(folder.join("bin/python"))
}

/// A cached folder with the files of one wheel. It is unzipped, and never installed.
pub(crate) fn wheel(package: &str, version: &str, pip_flags: &[&str]) -> Result<PathBuf> {
    cached(&format!("{package}-{version}"), |folder| {
        let (python, download) = (virtualenv("3.12", &[])?, tempfile::tempdir()?);
        let mut pip = Command::new(&python);
        pip.args(["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:", "--dest"]);
        run(pip.arg(download.path()).args(pip_flags).arg(format!("{package}=={version}")))?;
        let Some(wheel) = fs::read_dir(download.path())?.next() else { bail!("pip downloaded nothing") };
        run(Command::new(&python).args(["-m", "zipfile", "--extract"]).arg(wheel?.path()).arg(folder)).map(drop)
    })
}

/// A cached folder with the files of one published crate.
pub(crate) fn published_crate(package: &str, version: &str) -> Result<PathBuf> {
    let folder = cached(&format!("crate-{package}-{version}"), |folder| {
        // Outside a workspace, `cargo info` unpacks exactly this crate, and none of its dependencies.
        run(cargo().current_dir(std::env::temp_dir()).args(["info", &format!("{package}@{version}")]))?;
        copy(&unpacked(package, version)?, &folder.join("source"))
    })?;
    Ok(folder.join("source"))
}

fn unpacked(package: &str, version: &str) -> Result<PathBuf> {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let wanted = format!("{package}-{version}");
    for registry in fs::read_dir(home.context("Cargo's home is not known")?.join("registry/src"))? {
        for entry in fs::read_dir(registry?.path())?.flatten() {
            if entry.file_name().to_string_lossy().split('+').next() == Some(&wanted) {
                return Ok(entry.path());
            }
        }
    }
    bail!("Cargo did not unpack {wanted}")
}

/// The folder that holds one release's `torch/`. The macOS wheels have the same sources at a tenth of the size.
pub(crate) fn torch(version: &str) -> Result<PathBuf> {
    let [python, older, newer] = if version.starts_with("1.") {
        ["3.7", "macosx_10_7_x86_64", "macosx_10_9_x86_64"]
    } else {
        ["3.11", "macosx_11_0_arm64", "macosx_14_0_arm64"]
    };
    wheel("torch", version, &["--python-version", python, "--platform", older, "--platform", newer])
}

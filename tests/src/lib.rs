//! Runs the real binary in a scratch folder.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

pub use expect_test::expect_file;

/// An empty [`Sandbox`]. It is a macro because only a test is told where the binary is.
#[macro_export]
macro_rules! sandbox {
    () => {
        $crate::Sandbox::new(env!("CARGO_BIN_EXE_lockstep-under-test"))
    };
}

/// Asserts that `text` is what `snapshots/NAME.txt`, beside the test's file, holds. `UPDATE_EXPECT=1` writes that file.
#[macro_export]
macro_rules! snapshot {
    ($name:expr, $text:expr) => {
        $crate::expect_file![format!("snapshots/{}.txt", $name)].assert_eq(&$text)
    };
}

/// The root of the repository.
pub fn repository() -> PathBuf {
    // Built for Windows on another system, it has no drive.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap()
}

/// What is in a folder of `tests/cases` and ends in `suffix`, sorted. It fails if there is nothing.
pub fn cases(folder: &str, suffix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(repository().join("tests/cases").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.to_string_lossy().ends_with(suffix));
    assert!(!paths.is_empty(), "no cases in {folder}");
    paths.sort();
    paths
}

/// A scratch folder that is the working directory of the commands run in it.
pub struct Sandbox {
    binary: &'static str,
    folder: tempfile::TempDir,
}

impl Sandbox {
    /// Use [`sandbox!`].
    pub fn new(binary: &'static str) -> Self {
        Sandbox { binary, folder: tempfile::Builder::new().prefix("lockstep tést ").tempdir().unwrap() }
    }

    /// The absolute path of a file in the folder.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Copies a file or a whole folder in.
    pub fn copy(&self, from: impl AsRef<Path>, name: impl AsRef<Path>) -> &Self {
        if !from.as_ref().is_dir() {
            return self.write(name, fs::read(from).unwrap());
        }
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            self.copy(entry.path(), name.as_ref().join(entry.file_name()));
        }
        self
    }

    /// A file's text.
    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs git in `folder`, free of the user's settings.
    #[track_caller]
    pub fn git(&self, folder: &str, arguments: &[&str]) -> &Self {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(self.path(folder));
        for setting in ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"] {
            git.args(["-c", setting]);
        }
        Run::of(git.args(arguments)).exits(0);
        self
    }

    /// Commits everything in `folder`, which becomes a repository if it is not one.
    #[track_caller]
    pub fn commit(&self, folder: &str) -> &Self {
        self.git(folder, &["init"]).git(folder, &["add", "."]).git(folder, &["commit", "-m", "Save"])
    }

    /// Makes the repository `name` in `folder` a submodule of it, without the shell that `git submodule` needs.
    #[track_caller]
    pub fn add_submodule(&self, folder: &str, name: &str) -> &Self {
        let settings = format!("[submodule \"{name}\"]\n\tpath = {name}\n\turl = ../{name}\n");
        self.write(format!("{folder}/.gitmodules"), settings).commit(folder);
        self.git(folder, &["submodule--helper", "absorbgitdirs"])
    }

    /// `lockstep` with these arguments, not yet started.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.binary);
        command.args(arguments).current_dir(self.folder.path());
        command
    }

    /// Runs `lockstep` to its end.
    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Starts `lockstep codegen --watch`.
    pub fn watch(&self) -> Watcher {
        let mut child = self.command(&["codegen", "--watch"]).stderr(Stdio::piped()).spawn().unwrap();
        let ((sender, lines), stderr) = (mpsc::channel(), BufReader::new(child.stderr.take().unwrap()));
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Watcher { child, lines }
    }
}

/// A running `codegen --watch`, which ends when it is dropped.
pub struct Watcher {
    child: Child,
    lines: mpsc::Receiver<String>,
}

impl Watcher {
    /// Waits until a run has printed `text`, and the watch has come to rest.
    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        for wanted in [text, "watching"] {
            while !self.lines.recv_timeout(Duration::from_secs(60)).expect(wanted).contains(wanted) {}
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// What a finished command printed.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
}

impl Run {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(self.stderr.contains(text), "`{text}` is not in:\n{}", self.stderr);
        self
    }

    /// Standard output as JSON.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }
}

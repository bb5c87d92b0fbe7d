//! One repository through its life, with a guard of each language. The manual's page on guards tells the same story.

use lockstep_tests::{Sandbox, sandbox};

use crate::{edit, git, rename, run, run_in};

/// One language's input. Each edit replaces the first text with the second.
struct Input {
    path: &'static str,
    text: &'static str,
    /// What the job's `input` is, before and after the move.
    guarded: [&'static str; 2],
    moved_path: &'static str,
    /// Where an addition goes, and its text, in which `NAME` stands for its name.
    addition: [&'static str; 2],
    /// A break of the addition called `draft`.
    draft_break: [&'static str; 2],
    /// A break of what the first version had.
    released_break: [&'static str; 2],
    /// Another one.
    later_break: [&'static str; 2],
}

const INPUTS: &[Input] = &[
    Input {
        path: "shop/orders.py",
        text: "from pydantic import BaseModel\n\nclass Order(BaseModel):\n    id: int\n    total: int\n    # more\n",
        guarded: ["shop/orders.py", "shop/stored.py"],
        moved_path: "shop/stored.py",
        addition: ["# more", "NAME: list[int] = []\n    # more"],
        draft_break: ["draft: list[int]", "draft: list[str]"],
        released_break: ["total: int", "total: str"],
        later_break: ["id: int", "id: str"],
    },
    Input {
        path: "include/shop.h",
        text: "int shop_open(int id);\nint shop_total(void);\n/* more */\n",
        guarded: ["include", "c/include"],
        moved_path: "c/include/shop.h",
        addition: ["/* more */", "int shop_NAME(void);\n/* more */"],
        draft_break: ["int shop_draft", "double shop_draft"],
        released_break: ["int shop_total", "double shop_total"],
        later_break: ["int id", "double id"],
    },
    Input {
        path: "queue/src/lib.rs",
        text: "#[derive(serde::Serialize, serde::Deserialize)]\npub struct Job {\n    id: u32,\n    total: u32,\n    // more\n}\n",
        guarded: ["queue", "rust/queue"],
        moved_path: "rust/queue/src/lib.rs",
        addition: ["// more", "#[serde(default)]\n    NAME: Vec<u32>,\n    // more"],
        draft_break: ["draft: Vec<u32>", "draft: Vec<String>"],
        released_break: ["total: u32", "total: String"],
        later_break: ["id: u32", "id: String"],
    },
];

const CARGO_TOML: &str = "[package]\nname = \"queue\"\nedition = \"2021\"\n[dependencies]\nserde = \"1\"\n";
const PULL_REQUEST: &str = "check --against git:main...HEAD";

fn edit_all(sandbox: &Sandbox, change: impl Fn(&Input) -> [&'static str; 2]) {
    for input in INPUTS {
        let ([old, new], is_moved) = (change(input), sandbox.path(input.moved_path).exists());
        edit(sandbox, if is_moved { input.moved_path } else { input.path }, old, new);
    }
}

fn add_to_all(sandbox: &Sandbox, name: &str) {
    for Input { path, addition: [place, text], .. } in INPUTS {
        edit(sandbox, path, place, &text.replace("NAME", name));
    }
}

#[track_caller]
fn fails_every_guard(sandbox: &Sandbox, folder: &str, line: &str) {
    let report = run_in(sandbox, folder, &format!("{line} --format json")).exits(1).json();
    let failed =
        report["checks"].as_array().unwrap().iter().filter(|check| check["passed"] == false && check["bump"] != "none");
    assert_eq!(failed.count(), INPUTS.len(), "{report:#}");
}

fn merge(sandbox: &Sandbox, branch: &str) {
    git(sandbox.commit(""), "checkout main");
    git(sandbox, &format!("merge {branch}"));
}

#[test]
fn a_repository_is_guarded_through_its_life() {
    let sandbox = &sandbox!();
    sandbox.write("README.md", "").git("", &["init", "--initial-branch=main"]).commit("");

    // The first pull request brings the inputs and their guards.
    git(sandbox, "checkout -b first");
    for input in INPUTS {
        sandbox.write(input.path, input.text);
    }
    sandbox.write("queue/Cargo.toml", CARGO_TOML);
    let without_manifest = run(sandbox, "check").exits(2).stderr;
    assert_eq!(without_manifest.matches("would guard").count(), INPUTS.len(), "{without_manifest}");
    run(sandbox, "init").exits(0);
    assert_eq!(run(sandbox, PULL_REQUEST).exits(0).stderr.matches("input-new").count(), INPUTS.len());
    merge(sandbox, "first");
    git(sandbox, "tag v1.0");

    // A branch falls behind main.
    git(sandbox, "branch behind");
    add_to_all(sandbox, "draft");
    git(sandbox.commit(""), "checkout behind");
    add_to_all(sandbox, "note");
    sandbox.commit("");
    run(sandbox, "check --against git:main").exits(1);
    run(sandbox, PULL_REQUEST).exits(0);

    // What has not been released may change.
    git(sandbox, "checkout -b rework main");
    edit_all(sandbox, |input| input.draft_break);
    fails_every_guard(sandbox, "", PULL_REQUEST);
    run(sandbox, "check --against git:v*").exits(0);
    merge(sandbox, "rework");
    git(sandbox, "tag v1.1");

    // An intended break.
    git(sandbox, "checkout -b intended");
    edit_all(sandbox, |input| input.released_break);
    fails_every_guard(sandbox, "", "check --against git:v*");
    let before = sandbox.read("codegen.yaml");
    run(sandbox, "approve --reason migrated --against git:main...HEAD").exits(0);
    assert_eq!(sandbox.read("codegen.yaml").matches("reason: migrated").count(), INPUTS.len());
    run(sandbox, &format!("{PULL_REQUEST} --against git:v*")).exits(0).says("approved: migrated");
    merge(sandbox, "intended");
    git(sandbox, "tag v2.0");

    // The inputs move, and the approvals have served.
    git(sandbox, "checkout -b moved");
    for Input { path, moved_path, guarded: [old, new], .. } in INPUTS {
        rename(sandbox, path, moved_path);
        edit(sandbox, "codegen.yaml", &format!("input: {old}\n"), &format!("input: {new}\n"));
    }
    rename(sandbox, "queue/Cargo.toml", "rust/queue/Cargo.toml");
    run(sandbox, PULL_REQUEST).exits(0).says("input-moved");
    run(sandbox, "approve --reason unused --against git:v*").exits(0).says("removed the approval");
    assert_eq!(sandbox.read("codegen.yaml").lines().count(), before.lines().count());
    edit_all(sandbox, |input| input.later_break);
    sandbox.commit("");
    fails_every_guard(sandbox, "", PULL_REQUEST);

    // Cloning needs a shell, which the git that is built for wine lacks.
    if cfg!(unix) {
        check_shallow_clone(sandbox);
    }
}

/// A shallow clone lacks both baselines until it fetches them.
fn check_shallow_clone(sandbox: &Sandbox) {
    git(sandbox, "clone --no-local --depth=1 . .clone");
    for old in ["git:origin/main...HEAD", "git:v*"] {
        run_in(sandbox, ".clone", &format!("check --against {old}")).exits(2).says("git fetch --unshallow");
    }
    sandbox.git(".clone", &["fetch", "--unshallow", "--tags", "origin", "main:refs/remotes/origin/main"]);
    for old in ["git:origin/main...HEAD", "git:v*"] {
        fails_every_guard(sandbox, ".clone", &format!("check --against {old}"));
    }
}

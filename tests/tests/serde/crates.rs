//! Whole crates and workspaces.

use lockstep_tests::{Sandbox, sandbox};

use crate::{rules, rust};

const STORE: &str = "[package]\nname = \"store\"\n[dependencies]\nbincode = \"1\"\nids.workspace = true\n\
                     [features]\nfull = [\"notes\"]\nnotes = []\n";

fn workspace() -> Sandbox {
    let sandbox = sandbox!();
    sandbox
        .write("Cargo.toml", "[workspace]\n[workspace.dependencies]\nids = { path = \"ids\", package = \"shop-ids\" }\n")
        .write("ids/Cargo.toml", "[package]\nname = \"shop-ids\"\n")
        .write("ids/src/lib.rs", rust("#[macro_export] macro_rules! id { ($name:ident) => { #[stored] pub struct $name($crate::Raw); } }\npub type Raw = u32;"))
        .write("store/Cargo.toml", STORE)
        .write("store/src/lib.rs", "mod orders;\n#[path = \"other/place.rs\"]\nmod money;\npub use money::Cents as Amount;\n")
        .write("store/src/other/place.rs", "pub type Cents = u64;")
        .write("store/src/orders.rs", rust("mod lines;\nuse lines::*;\nids::id!(OrderId);\n#[stored]\npub struct Order { id: OrderId, lines: Vec<Line> }"))
        .write("store/src/orders/lines.rs", rust("#[stored] pub struct Line { price: crate::Amount, #[cfg(feature = \"notes\")] note: String }"));
    sandbox.git("", &["init"]).commit("");
    sandbox
}

fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    sandbox.write(file, sandbox.read(file).replace(old, new));
}

#[test]
fn a_change_in_any_module_or_path_dependency_is_seen_from_each_kind_of_input() {
    for (file, old, new) in [("ids/src/lib.rs", "u32", "u64"), ("store/src/other/place.rs", "u64", "u128")] {
        let sandbox = workspace();
        let check = |input| sandbox.run(&["check-schema", input, "--against", "git:HEAD"]);
        let inputs = ["store", "store/Cargo.toml", "store/src/orders.rs"];
        for input in inputs {
            check(input).exits(0).says("stored as bincode");
        }
        edit(&sandbox, file, old, new);
        for input in inputs {
            check(input).exits(1).says(&format!("changed type from `{old}` to `{new}`"));
        }
    }
}

#[test]
fn features_choose_the_build_and_are_part_of_the_lock() {
    let sandbox = workspace();
    edit(&sandbox, "store/src/orders/lines.rs", "note: String", "note: u8");
    let check = |features| sandbox.run(&["check-schema", "store", "--against", "git:HEAD", "--features", features]);
    check("").exits(0);
    check("full").exits(1).says("`Line.note` changed type");
    check("ful").exits(2).says("did you mean `full`");

    sandbox.run(&["check-schema", "store", "--update"]).exits(0);
    sandbox.run(&["check-schema", "store"]).exits(0);
    for narrower in [["--features", "full"], ["--encoding", "json"]] {
        let report = sandbox.run(&[&["check-schema", "store", "--format", "json"], &narrower[..]].concat()).json();
        assert_eq!(rules(&report), ["scope-narrowed"]);
    }
}

#[test]
fn init_guards_each_crate_that_reads_stored_data() {
    let sandbox = workspace();
    sandbox.run(&["init"]).exits(0);
    assert!(sandbox.read("codegen.yaml").contains("input: store\n"));
    sandbox.run(&["check", "--update"]).exits(0);
    edit(&sandbox, "store/src/orders.rs", "lines: Vec<Line>", "lines: Vec<Line>, #[serde(default)] paid: bool");
    sandbox.run(&["check"]).exits(1).says("no default can be used");
}

#[test]
fn every_target_takes_rust_types() {
    let sandbox = sandbox!();
    let types = "#[stored] pub struct Doc { id: u64, #[serde(default)] shapes: Vec<Shape>, kind: Kind }\n\
                 #[stored] #[serde(tag = \"type\")] pub enum Shape { Dot, Circle { radius: f32 } }\n\
                 #[stored] pub enum Kind { Plain, Named(String) }";
    sandbox.write("types.rs", rust(types));
    for target in ["lock", "json", "json-schema", "typescript", "rust", "cpp", "pydantic"] {
        let text = sandbox.run(&["schema", "types.rs", "-t", target]).exits(0).stdout;
        assert!(["radius", "Circle", "Plain", "Named"].iter().all(|word| text.contains(word)), "{target}: {text}");
    }
}

#[test]
fn generated_types_hold_all_of_a_u64_and_pydantic_models_are_twins_of_their_source() {
    let (sandbox, types) =
        (sandbox!(), "#[stored] struct Doc { id: u64, #[serde(rename = \"from\")] by: Option<Kind> }");
    sandbox.write("types.rs", rust(&format!("{types} #[stored] enum Kind {{ Plain, Named(String) }}")));
    for (target, spelling) in
        [("rust", "pub id: u64"), ("cpp", "std::uint64_t id"), ("json-schema", "18446744073709551615")]
    {
        assert!(sandbox.run(&["schema", "types.rs", "-t", target]).exits(0).stdout.contains(spelling), "{target}");
    }
    sandbox.run(&["schema", "types.rs", "-t", "pydantic", "-o", "types.py"]).exits(0);
    sandbox.run(&["check-schema", "types.rs", "--update"]).exits(0);
    sandbox.run(&["check-schema", "types.py", "--against", "types.rs", "--compatibility", "full"]).exits(0);
}

#[test]
fn a_file_as_people_save_it_gives_the_same_lock() {
    let (sandbox, text) = (sandbox!(), rust("/// Größe.\n#[stored]\nstruct Doc {\n    größe: u8,\n}\n"));
    let lock =
        |text: String| sandbox.write("types.rs", text).run(&["schema", "types.rs", "-t", "lock"]).exits(0).stdout;
    let saved =
        format!("\u{feff}#!/usr/bin/env rust-script\n{}", text.trim_end()).replace('\n', "\r\n").replace("    ", "\t");
    assert_eq!(lock(saved), lock(text));
}

//! What is guarded never shrinks in silence, and the options that say what is stored.

use lockstep_tests::{Run, Sandbox, sandbox};

fn model(name: &str, body: &str) -> String {
    format!("from pydantic import *\nclass {name}(BaseModel):\n    {body}\n")
}

fn check(sandbox: &Sandbox, input: &str, flags: &[&str]) -> Run {
    sandbox.run(&[&["check-schema", input, "--against", "git:HEAD"], flags].concat())
}

#[test]
fn a_folder_follows_a_model_that_moved_out_and_is_exported_again() {
    let sandbox = sandbox!();
    sandbox.write("app/__init__.py", "").write("app/api/__init__.py", "from app.api.orders import Order");
    sandbox.write("app/api/notes.py", model("Note", "text: str"));
    sandbox.write("app/api/orders.py", model("Order", "count: int")).commit("");
    std::fs::rename(sandbox.path("app/api/orders.py"), sandbox.path("app/made.py")).unwrap();
    sandbox.write("app/api/__init__.py", "from app.made import Order");
    check(&sandbox, "app/api", &[]).exits(0);
    sandbox.write("app/made.py", model("Order", "count: str"));
    check(&sandbox, "app/api", &[]).exits(1).says("`Order.count` changed type");
}

#[test]
fn a_type_adapter_is_a_root() {
    let sandbox = sandbox!();
    let rows = |ty: &str| model("Row", &format!("count: {ty}")) + "Rows = TypeAdapter(list[Row])\n";
    sandbox.write("s.py", rows("int")).commit("").write("s.py", rows("str"));
    check(&sandbox, "s.py", &["--only", "Rows"]).exits(1).says("this `Rows` shows it: `[{\"count\":1}]`");
}

#[test]
fn a_model_whose_base_is_lost_on_either_side_is_never_just_added_or_dropped() {
    let sandbox = sandbox!();
    let with_base =
        |module: &str| format!("{}from {module} import Base\nclass A(Base):\n    x: int\n", model("B", "y: int"));
    sandbox.write("core.py", model("Base", "id: int"));
    sandbox.write("found.py", with_base("core")).write("lost.py", with_base("gone"));
    for (new, old) in [("found.py", "lost.py"), ("lost.py", "found.py")] {
        let run = sandbox.run(&["check-schema", new, "--against", old]);
        assert!(run.status != Some(0) && run.stderr.contains("Base"), "{}", run.stderr);
    }
}

#[test]
fn data_that_the_model_wrote_has_every_field_and_one_key_for_each() {
    let sandbox = sandbox!();
    sandbox.write("s.py", model("A", "x: int = Field(1, validation_alias=AliasChoices('x', 'old'))")).commit("");
    sandbox.write("s.py", model("A", "x: int = 2"));
    check(&sandbox, "s.py", &[]).exits(1).says("default-changed").says("key-changed");
    check(&sandbox, "s.py", &["--data", "written"]).exits(0);
}

#[test]
fn a_pickle_stores_class_paths_and_attributes_and_takes_no_default() {
    let sandbox = sandbox!();
    let old = model("A", "x: int = Field(alias='X')");
    sandbox.write("s.py", &old).commit("");
    for (new, as_json, as_pickle) in [
        (old.replace("'X'", "'Y'"), 1, 0),
        (old.replace("x:", "y:"), 0, 1),
        (old.replace("class A", "class B"), 0, 1),
        (old.clone() + "    y: int = 0\n", 0, 1),
    ] {
        sandbox.write("s.py", new);
        check(&sandbox, "s.py", &[]).exits(as_json);
        check(&sandbox, "s.py", &["--encoding", "pickle"]).exits(as_pickle);
        check(&sandbox, "s.py", &["--encoding", "pickle", "--encoding", "json"]).exits(1);
    }
}

#[test]
fn a_refusal_to_generate_prints_the_option_that_lifts_it() {
    let sandbox = sandbox!();
    let body = "at: far.Place\n    @computed_field\n    @property\n    def area(self) -> int: ...";
    sandbox.write("s.py", format!("import far\n{}", model("A", body)));
    sandbox.run(&["schema", "s.py", "-t", "typescript"]).exits(2).says("--stored-form 'far.Place=TYPE'");
    let types =
        sandbox.run(&["schema", "s.py", "-t", "typescript", "--stored-form", "far.Place=List[float]"]).exits(0).stdout;
    assert!(types.contains("at: number[]") && types.contains("area: number"), "{types}");
    sandbox.run(&["schema", "s.py", "-t", "rust", "--stored-form", "Nothing=str"]).exits(2).says("names no type");
    sandbox.run(&["schema", "s.py", "-t", "rust", "--python-path", "nowhere"]).exits(2).says("does not exist");
}

//! Rust types beside Python models.

use lockstep_tests::{cases, sandbox, snapshot};
use serde_json::Value;

use crate::{failures, rules, rust};

#[test]
fn each_case_gets_its_verdicts_with_either_language_as_the_input() {
    let mut listed = String::new();
    for case in cases("twins", "") {
        let (sandbox, name) = (sandbox!(), case.file_name().unwrap().display().to_string());
        let expected: Value = serde_json::from_str(&sandbox.copy(&case, "").read("expect.json")).unwrap();
        let ways = [("rust_reads_python", "types.rs", "models.py"), ("python_reads_rust", "models.py", "types.rs")];
        for (way, reader, writer) in ways {
            let check = |input, twin, direction| {
                let run = sandbox.run(&[
                    "check-schema",
                    input,
                    "--against",
                    twin,
                    "--compatibility",
                    direction,
                    "--format",
                    "json",
                ]);
                assert_eq!(run.json()["passed"], expected[way] == "ok", "{name}: {way}: {}", run.stdout);
                run.json()
            };
            let report = check(reader, writer, "backward");
            assert_eq!(rules(&report), rules(&check(writer, reader, "forward")), "{name}: {way}");
            for found in failures(&report) {
                let [rule, message] = ["rule", "message"].map(|key| found[key].as_str().unwrap());
                listed += &format!("{name}: {rule} at {}\n    {message}\n", found["witness"]["document"]);
            }
        }
    }
    snapshot!("twin_findings", listed);
}

const USER: &str =
    "from pydantic import BaseModel\n\nclass User(BaseModel):\n    name: str\n    nick: str | None = None\n";

#[test]
fn a_finding_shows_both_lines_and_a_witness() {
    let sandbox = sandbox!();
    sandbox
        .write("models.py", USER)
        .write("types.rs", rust("#[stored]\nstruct User {\n    name: String,\n    nick: String,\n}\n"));
    let run = sandbox.run(&["check-schema", "types.rs", "--against", "models.py"]).exits(1);
    run.says("types.rs:4").says("models.py:5").says("its twin").says(r#"{"name":"a","nick":null}"#);
}

#[test]
fn types_whose_names_differ_are_paired_only_on_request() {
    let sandbox = sandbox!();
    sandbox
        .write("models.py", USER)
        .write("types.rs", rust("#[stored] struct Account { name: String, nick: Option<String> }"));
    let check = |more: &[&str]| {
        sandbox
            .run(&[&["check-schema", "types.rs", "--against", "models.py", "--format", "json"], more].concat())
            .json()
    };
    assert_eq!(rules(&check(&[])), ["twin-not-found"]);
    assert_eq!(rules(&check(&["--twin", "Account=Usr"])), ["twin-not-found"]);
    assert_eq!(check(&["--twin", "Account=User", "--compatibility", "full"])["passed"], true);
    assert_eq!(check(&["--twin", "User=Account", "--only", "Account"])["passed"], true);
}

#[test]
fn a_base_s_validator_and_aliases_that_may_not_be_written_are_each_one_finding() {
    let models = "from pydantic import *\nclass Base(BaseModel):\n    model_config = ConfigDict(populate_by_name=True)\n\
                  \x20   @model_validator(mode='after')\n    def check(self): return self\n\
                  class A(Base):\n    a_b: str = Field(alias='aB')\nclass B(Base):\n    a_b: str = Field(alias='aB')\n";
    let types = ["A", "B"]
        .map(|name| format!("#[stored] #[serde(rename_all = \"camelCase\")] struct {name} {{ a_b: String }}"));
    let sandbox = sandbox!();
    sandbox.write("models.py", models).write("types.rs", rust(&types.concat()));
    let run = sandbox.run(&[
        "check-schema",
        "types.rs",
        "--against",
        "models.py",
        "--compatibility",
        "full",
        "--format",
        "json",
    ]);
    assert_eq!(rules(&run.json()), ["twin-key-dropped", "unproven"], "{}", run.stdout);
}

#[test]
fn a_key_or_code_that_only_one_side_has_is_found() {
    for (types, expected) in [
        ("#[stored] struct User { name: String, nickname: Option<String> }", "twin-key-dropped"),
        ("#[stored] #[serde(deny_unknown_fields)] struct User { name: String }", "twin-key-refused"),
        ("#[stored] struct User { #[serde(with = \"other\")] name: String, nick: Option<String> }", "unproven"),
        ("#[stored] struct User { name: other::Name, nick: Option<String> }", "unproven"),
        ("struct User; impl<'de> Deserialize<'de> for User {}", "unproven"),
    ] {
        let sandbox = sandbox!();
        sandbox.write("models.py", USER).write("types.rs", rust(types));
        let report = sandbox.run(&["check-schema", "types.rs", "--against", "models.py", "--format", "json"]).json();
        assert_eq!(rules(&report).first(), Some(&expected), "{types}: {report:#}");
        assert!(rules(&report).iter().all(|rule| *rule == expected), "{types}: {report:#}");
    }
}

fn twin_rules(types: &str, models: &str) -> Vec<String> {
    let sandbox = sandbox!();
    let imports = "from typing import Literal\nfrom pydantic import BaseModel\n";
    sandbox.write("models.py", format!("{imports}{models}")).write("types.rs", rust(types));
    let check = ["check-schema", "types.rs", "--against", "models.py", "--compatibility", "full", "--format", "json"];
    rules(&sandbox.run(&check).json()).into_iter().map(str::to_owned).collect()
}

#[test]
fn a_struct_that_is_stored_only_in_a_tagged_enum_has_that_tag() {
    let types = "#[stored] #[serde(tag = \"type\")] enum Part { Text(Text) } #[stored] struct Text { text: String }";
    let model = |tag: &str| format!("class Text(BaseModel):\n    type: Literal['{tag}']\n    text: str\n");
    assert_eq!(twin_rules(types, &model("Text")), [""; 0]);
    assert_eq!(twin_rules(types, &model("text")), ["twin-type"; 2]);
}

#[test]
fn the_range_of_an_integer_has_a_rule_of_its_own() {
    let found = twin_rules("#[stored] struct Doc { a: u8 }", "class Doc(BaseModel):\n    a: int | None\n");
    assert_eq!(found, ["twin-range", "twin-type"]);
}

#[test]
fn a_witness_holds_no_integer_that_a_reader_of_the_report_would_round() {
    let sandbox = sandbox!();
    sandbox.write("models.py", "from pydantic import BaseModel\nclass Doc(BaseModel):\n    a: int\n");
    sandbox.write("types.rs", rust("#[stored] struct Doc { a: i64 }"));
    let report = sandbox.run(&["check-schema", "types.rs", "--against", "models.py", "--format", "json"]).json();
    assert_eq!(failures(&report)[0]["witness"]["document"]["a"].as_u64(), Some(1 << 63));
}

#[test]
fn a_type_with_several_namesakes_is_not_passed_over() {
    let types = "mod a { #[stored] struct Id { a: bool } } mod b { #[stored] struct Id { b: bool } }";
    let models = "class Id(BaseModel):\n    a: bool\nclass Doc(BaseModel):\n    id: Id\n";
    assert_eq!(twin_rules(&format!("{types} #[stored] struct Doc {{ id: a::Id }}"), models), ["twin-not-found"]);
}

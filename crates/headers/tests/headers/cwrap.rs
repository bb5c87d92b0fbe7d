use lockstep_core::Source;
use lockstep_headers::cwrap::{self, Overloads};
use serde_json::{Value, json};

fn parse(text: &str, overloads: &Overloads) -> Value {
    cwrap::parse(&Source::new("f.cwrap", text), overloads).unwrap().into()
}

const OVERLOADED: &str = "[[
name: f
options:
  - {cname: short, arguments: [long a]}
  - {cname: first, arguments: [T self, real b]}
  - {cname: again, arguments: [T self, long c]}
]]";

fn kept(overloads: &Overloads) -> Vec<String> {
    let declarations = parse(OVERLOADED, overloads);
    let describe = |option: &Value| {
        let by_keyword = option["arguments"].as_array().unwrap().iter().filter(|it| it["kwarg_only"] == true);
        format!("{} {}", option["cname"].as_str().unwrap(), by_keyword.count())
    };
    declarations[0]["options"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn overloads_are_filtered_and_sorted() {
    let mut overloads = Overloads::default();
    assert_eq!(kept(&overloads), ["first 0", "again 0", "short 0"]);
    overloads.signatures.insert("real".into(), "long".into());
    assert_eq!(kept(&overloads), ["first 0", "short 0"]);
    overloads.allow_kwarg = true;
    assert_eq!(kept(&overloads), ["first 0", "again 1", "short 0"]);
    (overloads.allow_kwarg, overloads.remove_self) = (false, true);
    assert_eq!(kept(&overloads), ["short 0"]);
}

#[test]
fn defaults_reach_the_options_and_scalars_are_yaml_1_1() {
    let text = "ignored\n[[\nname: abs\noverload_name: repeated\noverload_name: out\nflags: [yes, 'yes', 010, 1e-5]\narguments:\n- arg: T* self\n  output: True\n]]\n";
    let option = &parse(text, &Overloads::default())[0]["options"][0];
    assert_eq!(option["arguments"], json!([{"output": true, "type": "T*", "name": "self"}]));
    assert_eq!(option["schema_order_arguments"], option["arguments"]);
    assert_eq!((&option["type_wrapper_name"], &option["return"]), (&json!("abs_out"), &json!("void")));
    assert_eq!(option["flags"], json!([true, "yes", 8, "1e-5"]));
}

#[test]
fn every_bad_block_is_located() {
    let text = "[[\nname: a\narguments: [1]\n]]\n[[\nname: [\n]]\n]]\n[[\nname: b\n";
    let errors = cwrap::parse(&Source::new("f.cwrap", text), &Overloads::default()).unwrap_err();
    assert_eq!(errors.iter().map(|error| error.line().unwrap()).collect::<Vec<_>>(), [3, 7, 8, 9]);
}

//! What generators refuse and how they spell things. `cargo xtask conformance schema` compiles their output.

use expect_test::expect_file;
use lockstep_core::{Source, Template, sha256_hex};
use lockstep_schema::{RenderOptions, Schema, Target};
use serde_json::{Value, json};

use crate::{errors, read, render};

const READERS: [Target; 4] = [Target::Rust, Target::Cpp, Target::JsonSchema, Target::TypeScript];

/// A pydantic model whose body starts on line 4.
fn model(body: &str) -> Schema {
    read(&format!(
        "from pydantic import *; from pydantic import Field; from decimal import Decimal; import far\nclass A(BaseModel):\n    {body}"
    ))
}

fn json_schema(schema: &Schema) -> Value {
    serde_json::from_str(&render(schema, Target::JsonSchema).unwrap()).unwrap()
}

/// The generated Rust without its support code.
fn rust_types(schema: &Schema) -> String {
    let rust = render(schema, Target::Rust).unwrap();
    let types = rust.split_once("\n    #[derive").unwrap().1;
    format!("    #[derive{}", types.split("    /// How values that JSON lacks").next().unwrap())
}

#[test]
fn thrift_has_enums_by_name_then_types_in_source_order_under_a_checksum() {
    let schema = read(
        "
@dataclass
class Z(_Union):
    list: Annotated[Dict[str, List[bytes]], 10]
class E(enum.IntEnum):
    A = 1
@dataclass
class B:
    z: Annotated[Optional[Z], 20] = None",
    );
    let mut options = RenderOptions::default();
    options.namespaces.push(("cpp2".into(), "a.b".into()));
    let thrift = schema.render(Target::Thrift, &options).unwrap();
    expect_file!["generated/order.thrift"].assert_eq(&thrift);
    let (checksum, body) = thrift.split_once("<<").unwrap().1.split_once(">>").unwrap();
    assert_eq!(checksum, sha256_hex(body.trim()));
}

#[test]
fn what_a_target_cannot_hold_is_an_error_at_the_field() {
    for (field, target, code) in [
        ("x: int", Target::Thrift, "not-thrift"),
        ("x: Annotated[int | str, 1]", Target::Thrift, "not-thrift"),
        ("x: Annotated[int, 0]", Target::Thrift, "field-id-out-of-range"),
        ("x: 'Missing'", Target::Json, "dangling-reference"),
        ("x: int = 'one'", Target::Rust, "bad-default"),
        ("x: dict[tuple[int, int], int]", Target::Cpp, "unsupported-type"),
    ] {
        assert_eq!(
            errors(render(&read(&format!("@dataclass\nclass A:\n    {field}")), target)),
            [(code, 4)],
            "{field}"
        );
    }
}

#[test]
fn names_that_clash_after_case_conversion_stay_apart_and_keep_their_keys() {
    let schema = read("@dataclass\nclass A:\n    aB: int\n    a_b: int\n    type: int");
    expect_file!["generated/clashes.rs.txt"].assert_eq(&rust_types(&schema));
}

#[test]
fn json_schema_starts_at_the_type_that_nothing_holds() {
    let schema = read("@dataclass\nclass Top:\n    a: 'A'\n    n: int = 3\n@dataclass\nclass A:\n    more: 'list[A]'");
    let document = json_schema(&schema);
    assert_eq!(document["$ref"], "#/$defs/Top");
    assert_eq!(document["$defs"]["Top"]["required"], json!(["a"]));
    let integer = json!({ "type": "integer", "minimum": i64::MIN, "maximum": i64::MAX, "default": 3 });
    assert_eq!(document["$defs"]["Top"]["properties"]["n"], integer);
}

#[test]
fn a_users_template_sees_the_model() {
    let schema = read("SCHEMA_VERSION = (1, 2)\n@dataclass\nclass A:\n    x: Annotated[list[int], 7] = ()");
    let text = "{{ version[1] }}{% for f in types[0].fields %} {{ f.id }} {{ f.type.arguments[0].kind }} {{ f.default.text }}{% endfor %}";
    let template = Template::new(Source::new("t.jinja", text));
    assert_eq!(template.render(&schema.template_model().unwrap()).unwrap(), "2 7 int ()");
}

#[test]
fn no_target_guesses_at_what_takes_running_code() {
    for (body, code) in [
        ("x: list[far.Tensor]", "not-known"),
        ("x: Annotated[int, PlainSerializer(far.dump)]", "not-known"),
        ("x: int; y: int = Field(alias='x')", "unsupported-key"),
    ] {
        for target in READERS {
            assert_eq!(errors(render(&model(body), target)), [(code, 4)], "{body} for {target:?}");
        }
    }
    let mixed = read("import far, pydantic\nclass A(pydantic.BaseModel, far.Mixin):\n    x: int");
    assert_eq!(errors(render(&mixed, Target::Rust)), [("not-known", 3)]);
    let renamed = model("x: int; model_config = ConfigDict(alias_generator=far.rename)");
    assert!(errors(render(&renamed, Target::Rust)).iter().all(|error| *error == ("not-known", 4)));
}

#[test]
fn cpp_refuses_a_key_that_its_strings_would_cut_short() {
    let schema = model("x: int = Field(alias='a\\x00b')");
    assert_eq!(errors(render(&schema, Target::Cpp)), [("unsupported-key", 4)]);
    assert!(render(&schema, Target::Rust).is_ok());
}

#[test]
fn types_describe_what_is_written_whatever_a_validator_reads() {
    let schema = model(
        "x: Annotated[int, PlainSerializer(str)]\n    y: int = Field(validation_alias=AliasPath('a', 0))\n    \
         @model_validator(mode='before')\n    def upgrade(cls, data): return far.upgrade(data)",
    );
    let properties = &json_schema(&schema)["$defs"]["A"]["properties"];
    assert_eq!([&properties["x"]["type"], &properties["y"]["type"]], ["string", "integer"]);
}

#[test]
fn json_schema_has_a_named_group_without_its_name() {
    let document = json_schema(&model(r"x: str = Field(pattern=r'^(?P<major>\d+)\-[(?P<]$')"));
    assert_eq!(document["$defs"]["A"]["properties"]["x"]["pattern"], r"^(\d+)-[(?P<]$");
}

#[test]
fn a_method_for_another_library_blocks_types_only_if_that_library_is_in_use() {
    let text =
        "import msgspec, pydantic\nclass A(msgspec.Struct):\n    x: int\n    def __get_pydantic_core_schema__(): ...";
    assert!(render(&read(text), Target::TypeScript).is_ok());
    let held = read(&format!("{text}\nclass B(pydantic.BaseModel):\n    a: A"));
    assert_eq!(errors(render(&held, Target::TypeScript)), [("not-known", 5)]);
}

#[test]
fn an_inherited_fault_is_reported_once() {
    let schema = model("x: far.Tensor\nclass B(A): pass\nclass C(A): pass");
    assert_eq!(errors(render(&schema, Target::Cpp)), [("not-known", 4)]);
}

#[test]
fn a_constraint_is_checked_or_refused() {
    for (body, refusing) in [
        ("x: int = Field(ge=0, lt=2**63)", &[][..]),
        ("x: int = Field(lt=2**64)", &READERS[..3]),
        ("x: list[Annotated[Decimal, Field(ge=0)]]", &READERS[..3]),
        ("x: bytes = Field(max_length=3)", &READERS[..3]),
        ("x: dict[PositiveInt, str]", &READERS[..3]),
        ("x: str = Field(pattern='a+')", &[Target::Cpp]),
        ("x: str = Field(pattern='(?=a)')", &[Target::Rust, Target::Cpp]),
        ("x: str = Field(pattern='(?i)a')", &[Target::Cpp, Target::JsonSchema]),
    ] {
        for target in READERS {
            let found = render(&model(body), target).map(drop).map_err(|all| errors::<()>(Err(all)));
            let expected = if refusing.contains(&target) { Err(vec![("unsupported-constraint", 4)]) } else { Ok(()) };
            assert_eq!(found, expected, "{body} for {target:?}");
        }
    }
}

#[test]
fn thrift_refuses_what_it_cannot_store() {
    for (body, line) in [
        ("x: Annotated[Decimal, 1]", 4),
        ("x: Annotated[int, 1, Field(ge=0)]", 4),
        ("x: Annotated[int, 1] = Field(exclude=True)", 4),
        ("x: Annotated[int, 1]; model_config = ConfigDict(extra='allow')", 3),
    ] {
        assert_eq!(errors(render(&model(body), Target::Thrift)), [("not-thrift", line)], "{body}");
    }
}

#[test]
fn a_made_name_gives_way_to_a_written_one() {
    let schema = read(
        "T = TypeVar('T')\n@dataclass\nclass Page(Generic[T]):\n    item: T\n@dataclass\nclass A:\n    page: Page[int]\n\
         @dataclass\nclass PageInt:\n    other: str",
    );
    let document = json_schema(&schema);
    assert_eq!(document["$defs"]["A"]["properties"]["page"]["$ref"], "#/$defs/PageInt2");
    assert_eq!(document["$defs"]["PageInt"]["required"], json!(["other"]));
}

#[test]
fn keys_tags_arrays_and_absence_reach_each_output() {
    let text = include_str!("generated/models.py");
    let schema = Schema::parse(&Source::new("models.py", text)).unwrap();
    expect_file!["generated/models.rs.txt"].assert_eq(&rust_types(&schema));
    expect_file!["generated/models.ts"].assert_eq(&render(&schema, Target::TypeScript).unwrap());
    expect_file!["generated/models.json"].assert_eq(&render(&schema, Target::JsonSchema).unwrap());
    let cpp = render(&schema, Target::Cpp).unwrap();
    expect_file!["generated/models.hpp.txt"].assert_eq(cpp.rsplit("#endif").next().unwrap());
}

//! What each model library stores. `cargo xtask conformance schema/keys` compares the same files with the libraries.

use expect_test::expect_file;
use lockstep_core::Bump;
use lockstep_schema::Target;

use crate::{against_lock, against_source, forms, gaps, parts, read, render, rules};

#[test]
fn each_form_of_each_library_is_locked_and_agrees_with_its_lock() {
    for library in ["pydantic", "msgspec", "attrs", "typed"] {
        let schema = forms(&format!("{library}_forms.py"));
        expect_file![format!("locks/{library}.yaml")].assert_eq(&render(&schema, Target::Lock).unwrap());
        assert_eq!(rules(&against_lock(&schema, &schema)), [""; 0], "{library}");
    }
}

#[test]
fn the_first_pydantic_lets_an_optional_key_be_absent() {
    let text = "from pydantic.v1 import BaseModel\nclass A(BaseModel):\n    x: Optional[int]\n    y: int\n    \
                class Config:\n        fields = {'y': 'Y'}";
    let schema = read(text);
    let fields =
        schema.model().types["A"].fields().iter().map(|field| (field.keys.written.as_str(), field.is_required()));
    assert!(fields.eq([("x", false), ("Y", true)]));
}

#[test]
fn a_private_model_is_guarded_and_a_private_dataclass_only_if_it_is_used() {
    let schema = read("import msgspec\nclass _A(msgspec.Struct):\n    x: int\n@dataclass\nclass _B:\n    x: int");
    assert!(schema.model().types.keys().eq(["_A"]));
}

#[test]
fn msgspec_applies_the_constraints_of_all_the_arms_of_one_type() {
    let arms = "Annotated[int, Meta(ge=0)] | Annotated[int, Meta(le=5)] | str";
    let schema = read(&format!("from msgspec import Meta, Struct\nclass A(Struct):\n    x: {arms}"));
    assert_eq!(parts(&schema, "A"), ["x: Union[Annotated[int, Field(ge=0, le=5)], str]"]);
}

#[test]
fn types_are_compared_by_what_they_store() {
    const HELPERS: &str = "import pathlib, pydantic
class Pair(NamedTuple):
    a: int
    b: int = 0
class Box[T](pydantic.BaseModel):
    item: T
class Plain(TypedDict):
    item: int";
    let schema = |ty: &str| read(&format!("{HELPERS}\nclass A(pydantic.BaseModel):\n    x: {ty}"));
    for (old, new, bump) in [
        ("str", "pydantic.StrictStr", Bump::None),
        ("str", "pathlib.Path", Bump::None),
        ("int", "pydantic.StrictInt", Bump::None),
        ("pydantic.PositiveInt", "pydantic.conint(ge=1)", Bump::None),
        ("tuple[int, int]", "Pair", Bump::Minor),
        ("Pair", "list[int]", Bump::Minor),
        ("Pair", "tuple[int, int]", Bump::Major),
        ("tuple[int, str]", "Pair", Bump::Refused),
        ("Plain", "Box[int]", Bump::None),
        ("Plain", "dict[str, int]", Bump::Minor),
        ("Optional[Literal[1]]", "Literal[1, 2]", Bump::Major),
    ] {
        let (before, after) = (schema(old), schema(new));
        assert_eq!(
            [against_source(&before, &after).bump(), against_lock(&before, &after).bump()],
            [bump; 2],
            "{old} -> {new}"
        );
    }
}

#[test]
fn two_fields_that_read_one_key_are_each_compared_with_themselves() {
    let schema =
        read("import pydantic\nclass A(pydantic.BaseModel):\n    x: int\n    y: str = pydantic.Field(alias='x')");
    assert_eq!(rules(&against_lock(&schema, &schema)), [""; 0]);
}

#[test]
fn a_small_alias_function_is_worked_out_and_any_other_is_one_unproven_change() {
    let schema = |function: &str| {
        let config = format!("model_config = pydantic.ConfigDict(alias_generator={function})");
        read(&format!("import far, pydantic\nclass A(pydantic.BaseModel):\n    {config}\n    x: int\n    y: int"))
    };
    for (old, new, expected) in [
        ("None", "lambda n: n", &[][..]),
        ("None", "lambda n: n.upper()", &["key-changed"]),
        ("lambda n: far.f(n)", "lambda name: far.g(name)", &["unproven"]),
    ] {
        assert_eq!(rules(&against_lock(&schema(old), &schema(new))), expected, "{new}");
    }
}

#[test]
fn another_librarys_field_is_no_default_and_is_reported() {
    let schema =
        read("import far, pydantic\nclass A(pydantic.BaseModel):\n    x: int = far.Field(alias='X', index=True)");
    let field = &schema.model().types["A"].fields()[0];
    assert_eq!((field.keys.written.as_str(), field.is_required()), ("X", true));
    assert_eq!(gaps(&schema), [("unguarded-code", 4)]);
}

#[test]
fn a_change_of_an_alias_or_of_a_base_is_one_finding() {
    let schema = |status: &str, id: &str| {
        read(&format!(
            "from pydantic import BaseModel\nStatus = Literal[{status}]\nclass Base(BaseModel):\n    id: {id}\n\
             class A(Base):\n    status: Status\nclass B(Base):\n    history: list[Status]"
        ))
    };
    let (old, new) = (schema("'a', 'b', 'c'", "int"), schema("'a', 'b'", "str"));
    for verdict in [against_source(&old, &new), against_lock(&old, &new)] {
        assert_eq!(rules(&verdict), ["field-type-changed", "enum-member-removed"]);
    }
}

//! Whatever is not understood has a digest, and a change to it fails.

use lockstep_core::{Bump, Verdict};

use crate::{against_lock, against_source, read, rules};

/// The verdicts against the source and against its lock, when `HERE` in `text` goes from `old` to `new`.
fn edited(text: &str, old: &str, new: &str) -> [Verdict; 2] {
    let imports = "from pydantic import *; from pydantic import Field; from abc import ABC; import far\nclass Keep(BaseModel):\n    k: int";
    let [old, new] = [old, new].map(|part| read(&format!("{imports}\n{}", text.replace("HERE", part))));
    [against_source(&old, &new), against_lock(&old, &new)]
}

#[test]
fn no_change_that_may_break_data_passes() {
    const MODEL: &str = "class A(BaseModel):\n    x: int\n";
    for (text, old, new) in [
        ("class A(far.Model):\n    x: HERE\n    def __init__(self, **k): super().__init__(**k)", "int", "str"),
        ("class A(far.Model, ABC):\n    x: HERE", "int", "str"),
        ("def make():\n    class A(BaseModel):\n        x: HERE\n    return A\nA = make()", "int", "str"),
        (&format!("c = ConfigDict()\nc['extra'] = 'HERE'\n{MODEL}    model_config = c"), "ignore", "forbid"),
        (&format!("{MODEL}    model_config = ConfigDict()\n    model_config.update(extra='HERE')"), "ignore", "forbid"),
        (&format!("{MODEL}    model_config = ConfigDict(HERE)"), "", "option_of_a_later_release=True"),
        (&format!("{MODEL}    __pydantic_extra__: Dict[str, HERE]"), "str", "int"),
        (&format!("{MODEL}    def __init__(self, **k): super().__init__(x=k['HERE'])"), "x", "y"),
        (&format!("@far.change(HERE)\n{MODEL}"), "1", "2"),
        (&format!("{MODEL}A.model_fields['x'].alias = 'HERE'"), "x", "y"),
        ("@with_config(ConfigDict(extra='HERE'))\nclass A(TypedDict):\n    x: int", "ignore", "forbid"),
        ("@dataclass\nclass A:\n    x: int\n    def __post_init__(self): assert self.x > HERE", "0", "10"),
        ("@dataclass\nclass A:\n    x: int = field(default=0HERE)", "", ", init=False"),
        ("class A(enum.Enum):\n    X = 1\nHERE", "    @classmethod\n    def _missing_(cls, v): return cls.X", ""),
        ("class A(enum.Enum):\n    X = HERE", "1", "far.code(7)"),
        ("class A(BaseModel):\n    x: HERE", "str", "SecretStr"),
        ("class A(BaseModel):\n    x: HERE = Field(union_mode='left_to_right')", "str | int", "int | str"),
    ] {
        for verdict in edited(text, old, new) {
            assert!(verdict.bump() >= Bump::Major, "{text}: {old} -> {new}");
        }
        for verdict in edited(text, new, new) {
            assert_eq!(rules(&verdict), [""; 0], "{text}");
        }
    }
}

const CHECKED: &str = "
LIMIT = 10
UNUSED = 1
def helper(value):
    return value < LIMIT
class A(BaseModel):
    x: int
    @field_validator('x')
    @classmethod
    def check(cls, value):
        assert helper((value + 1) * 2)
        _logger.info('checked')
        return f'{value} px'
    def describe(self):
        return 'plain'
";

#[test]
fn a_digest_follows_the_syntax_tree_and_what_it_names() {
    for (old, new, is_change) in [
        ("LIMIT = 10", "LIMIT = 11", true),
        ("value < LIMIT", "value <= LIMIT", true),
        ("(value + 1) * 2", "value + 1 * 2", true),
        ("(value + 1) * 2", "\n            (value+1)*2,  # Why.\n        ", false),
        ("def check(cls, value):", "def verify(cls, value: int) -> int:\n        'Checks.'", false),
        ("field_validator('x')", "field_validator(\"x\")", false),
        ("f'{value} px'", "f'{value}px'", true),
        ("f'{value} px'", "f'\"{value} px\"'", true),
        ("f'{value} px'", "(f\"{value} \"  # Why's that.\n            'px')", false),
        ("_logger.info('checked')", "_logger.debug('done')", false),
        ("UNUSED = 1", "UNUSED = 2", false),
        ("'plain'", "'other'", false),
    ] {
        for verdict in edited(&CHECKED.replace(old, "HERE"), old, new) {
            assert_eq!(rules(&verdict), if is_change { &["unproven"][..] } else { &[] }, "{new}");
        }
    }
}

#[test]
fn a_type_that_nothing_holds_may_only_go_with_its_shape() {
    const ORDER: &str = "class Order(BaseModel):\n    id: int\n    total: int";
    for (new, passes) in [
        (&*ORDER.replace("Order", "Purchase"), true),
        (&ORDER.replace("Order", "Purchase").replace("total", "amount"), false),
        ("class Order:\n    def __init__(self, id: str): self.id = id", false),
        ("", false),
    ] {
        assert_eq!(edited("HERE", ORDER, new).map(|verdict| verdict.passed()), [passes; 2], "{new}");
    }
}

#[test]
fn a_struct_that_stands_in_for_another_is_unproven_where_only_kept_keys_tell_them_apart() {
    let text = "class Old(BaseModel, extra='allow'):\n    a: int\nclass New(Old):\n    b: int = 0\n\
                class Doc(BaseModel):\n    held: HERE\n    both: tuple[Old, New]";
    for verdict in edited(text, "Old", "New") {
        let failing = verdict.findings.iter().filter(|finding| finding.bump >= Bump::Major);
        assert!(failing.map(|finding| finding.diagnostic.code()).eq(["unproven"]), "{verdict:?}");
    }
}

#[test]
fn the_code_of_a_computed_field_has_no_say_in_reading_old_data() {
    let text = "class A(BaseModel):\n    x: int = Field(alias='area', exclude=True)\n    @computed_field\n    def area(self) -> int: return self.x * HERE";
    for verdict in edited(text, "2", "3") {
        assert_eq!((rules(&verdict), verdict.passed()), (vec!["code-changed"], true));
    }
}

#[test]
fn a_function_that_chooses_by_tags_may_gain_an_arm_and_its_tags_may_not_change() {
    let text = "class A(BaseModel):\n    x: Annotated[Union[Annotated[int, Tag('n')], HERE], Discriminator(far.kind)]";
    let old = "Annotated[str, Tag('s')]";
    for (new, passes) in [(format!("{old}, Annotated[list[int], Tag('l')]"), true), (old.replace("'s'", "'t'"), false)]
    {
        assert_eq!(edited(text, old, &new).map(|verdict| verdict.passed()), [passes; 2], "{new}");
    }
}

#[test]
fn a_setting_of_a_base_is_one_finding_though_a_subclass_keeps_it() {
    let text = "class Base(BaseModel):\n    model_config = ConfigDict(HERE)\n\
                class A(Base):\n    a: int\nclass B(Base):\n    b: int\n\
                class Open(Base):\n    model_config = ConfigDict(extra='allow')";
    for verdict in edited(text, "extra='allow'", "") {
        assert_eq!(rules(&verdict), ["unknown-keys-changed"]);
    }
}

#[test]
fn a_way_of_writing_that_no_version_reads_is_told_and_is_no_break() {
    let text = "class A(BaseModel, HERE):\n    s: str = Field(alias='S')";
    for verdict in edited(text, "serialize_by_alias=True", "") {
        assert_eq!((rules(&verdict), verdict.passed()), (vec!["code-changed"], true));
    }
}

#[test]
fn a_number_on_one_field_of_a_model_is_no_field_id() {
    let text = "class Other(BaseModel):\n    n: Annotated[int, 5]\n    m: HERE\nclass A(BaseModel):\n    x: HERE";
    for verdict in edited(text, "int", "Optional[int] = 3") {
        assert!(verdict.passed(), "{verdict:?}");
    }
}

#[test]
fn a_plain_dataclass_that_gains_a_library_and_new_keys_is_not_taken_on_trust() {
    let text = "from dataclasses_json import *\nHERE\n@dataclass\nclass A:\n    user_id: int";
    for verdict in edited(text, "", "@dataclass_json(letter_case=LetterCase.CAMEL)") {
        assert_eq!(rules(&verdict), ["unproven"]);
    }
}

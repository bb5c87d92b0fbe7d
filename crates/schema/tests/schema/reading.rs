//! What is read from one file. The expected texts are CPython's.

use lockstep_model::Version;

use crate::{errors, gaps, lock_of, parts, read, try_read};

const HELPERS: &str = "
import pathlib, uuid
class Color(enum.IntEnum):
    RED = 1
class Mode(enum.Enum):
    FAST = 'fast'
@dataclass
class Point:
    x: int
    y: float = 0.5
T = TypeVar('T')
Pair = Tuple[T, T]
type Table[V] = dict[str, V]
Handle = NewType('Handle', int)
LIMIT: Final = 1 << 4
";

#[track_caller]
fn field(declaration: &str) -> String {
    parts(&read(&format!("{HELPERS}@dataclass\nclass A:\n    x: {declaration}")), "A").concat()
}

#[test]
fn each_spelling_of_a_type_has_one_form() {
    for (written, found) in [
        ("list[int]", "List[int]"),
        ("Sequence['Point']", "List[Point]"),
        ("'dict[str, list[\"A\"]]'", "Dict[str, List[A]]"),
        ("None | int", "Optional[int]"),
        ("Union[str, None, Union[int, str]]", "Optional[Union[int, str]]"),
        ("Annotated[Optional[Color], 10]", "Optional[Color]"),
        ("Tuple[()]", "Tuple[()]"),
        ("tuple[int, ...]", "Tuple[int, ...]"),
        ("frozenset[bytes]", "Set[bytes]"),
        ("Literal['b', 'a'] | Literal[1, None]", "Optional[Literal[1, 'a', 'b']]"),
        ("Pair[Handle]", "Tuple[int, int]"),
        ("Table[float]", "Dict[str, float]"),
        ("dict", "Dict[Any, Any]"),
        ("Mapping[uuid.UUID, Iterable[pathlib.PurePath]]", "Dict[uuid.UUID, List[pathlib.Path]]"),
    ] {
        assert_eq!(field(written), format!("x: {found}"), "{written}");
    }
}

#[test]
fn a_default_is_printed_as_python_prints_it() {
    for (written, printed) in [
        ("1e-5", "1e-05"),
        ("1e16", "1e+16"),
        ("-math.inf", "-inf"),
        ("float('nan')", "nan"),
        ("0x10 * LIMIT - 1", "255"),
        ("'a' \"b'\"", "ab'"),
        ("b'\\0a'", "b'\\x00a'"),
        ("('it\\'s',)", "(\"it's\",)"),
        ("Color.RED", "1"),
        ("Mode.FAST", "Mode.FAST"),
        ("Mode('fast').value", "fast"),
        ("field(default=None, repr=False)", "None"),
        ("field(default_factory=dict)", "{}"),
        ("field(default_factory=list[int])", "[]"),
        ("field(default_factory=set)", "set()"),
        ("field(default_factory=lambda: {'k': [Color.RED]})", "{'k': [<Color.RED: 1>]}"),
        ("field(default_factory=lambda: Point(2))", "Point(x=2, y=0.5)"),
    ] {
        assert_eq!(field(&format!("Any = {written}")), format!("x: Any = {printed}"), "{written}");
    }
}

#[test]
fn fields_are_those_of_dataclasses_fields() {
    let schema = read(
        "
@dataclass
class _Root:
    a: int = 1
    gone: int = 0
@dataclass
class _Left(_Root):
    left: int = 2
@dataclass
class _Right(_Root):
    right: int = 3
@dataclass
class Leaf(_Left, _Right):
    a: float
    gone: ClassVar[int] = 9
    seed: InitVar[int] = 0
    _: KW_ONLY
    __own: str = ''
    plain = 4
class Undecorated(_Root):
    ignored: int = 5
",
    );
    assert_eq!(parts(&schema, "Leaf"), ["a: float = 1", "right: int = 3", "left: int = 2", "_Leaf__own: str = "]);
    assert_eq!(parts(&schema, "Undecorated"), ["a: int = 1", "gone: int = 0"]);
    assert!(schema.model().types.keys().eq(["Leaf", "Undecorated"]));
}

#[test]
fn a_field_does_not_hide_the_type_that_it_is_named_after() {
    let schema = read("@dataclass\nclass A:\n    bytes: int = 0\n    data: 'bytes' = b''\n    A: 'Optional[A]' = None");
    assert_eq!(parts(&schema, "A"), ["bytes: int = 0", "data: bytes = b''", "A: Optional[A] = None"]);
}

#[test]
fn the_base_class_makes_a_union_whatever_the_decorator() {
    for decorator in ["@dataclass(repr=False)", "@_union_dataclass", ""] {
        let schema = read(&format!("from gone import _union_dataclass\n{decorator}\nclass U(_Union):\n    a: int"));
        assert_eq!((schema.model().types["U"].kind(), parts(&schema, "U")), ("union", vec!["a: int".to_owned()]));
    }
}

#[test]
fn enum_values_are_worked_out_and_later_names_are_aliases() {
    let schema = read(
        "
class Numbers(enum.IntEnum):
    _ignore_ = ['x']
    A = enum.auto()
    B = 10
    C = enum.auto()
    D = B
    E = C + 1
    def method(self): ...
class Words(enum.StrEnum):
    LOUD = enum.auto()
class Bits(enum.IntFlag):
    R = enum.auto()
    W = enum.auto()
    X = enum.auto()
",
    );
    assert_eq!(parts(&schema, "Numbers"), ["A = 1", "B = 10", "C = 11", "E = 12"]);
    assert_eq!(schema.model().types["Numbers"].members()[1].aliases, ["D"]);
    assert_eq!(parts(&schema, "Words"), ["LOUD = 'loud'"]);
    assert_eq!(parts(&schema, "Bits"), ["R = 1", "W = 2", "X = 4"]);
}

#[test]
fn nested_classes_of_one_name_are_told_apart_and_a_helper_class_is_passed_over() {
    let outer =
        |name: &str| format!("@dataclass\nclass {name}:\n    @dataclass\n    class Meta: ...\n    meta: Meta\n");
    let schema = read(&format!("{}{}class Factory:\n    _known: dict = {{}}", outer("Ask"), outer("Tell")));
    assert!(schema.model().types.keys().eq(["Ask", "Ask.Meta", "Tell", "Tell.Meta"]));
    assert_eq!((parts(&schema, "Tell"), gaps(&schema)), (vec!["meta: Tell.Meta".to_owned()], vec![]));
}

#[test]
fn a_recursive_alias_is_a_type_of_its_own() {
    let schema = read("Tree = Union[int, List['Tree']]\n@dataclass\nclass A:\n    tree: Tree");
    assert_eq!((schema.model().types["Tree"].kind(), parts(&schema, "A")), ("alias", vec!["tree: Tree".to_owned()]));
}

#[test]
fn other_code_in_the_file_is_no_obstacle() {
    let schema = read(
        "
import torch
NAMES = {name: compute(name) for name in torch.names()}
def helper(): raise SystemExit
class Oops(Exception):
    code: int
class Visitor(torch.nn.Module):
    def visit(self): ...
@dataclass
class A:
    x: int
    @property
    def y(self) -> torch.Tensor: ...
",
    );
    assert!(schema.model().types.keys().eq(["A"]));
}

#[test]
fn versions_are_optional_constants() {
    let schema = read("MAJOR = 3\nSCHEMA_VERSION: Final = (MAJOR, 2)\nTREESPEC_VERSION = 4");
    assert_eq!(schema.model().version, Some(Version::from([3, 2])));
    assert!(lock_of(&schema).text().ends_with("TREESPEC_VERSION: 4\n"));
    assert_eq!(read("SCHEMA_VERSION = 7").model().version, Some(Version::from([7, 0])));
    assert_eq!(read("SCHEMA_VERSION = (0, 1)").model().version, Some(Version::from([0, 1])));
    for bad in ["(1, 2, 3)", "'1.0'", "(1, -1)"] {
        assert_eq!(errors(try_read(&format!("SCHEMA_VERSION = {bad}"))), [("bad-version", 2)], "{bad}");
    }
}

#[test]
fn what_cannot_be_read_is_a_gap_at_its_line_and_an_error_under_a_version() {
    let text = "import torch, time
@dataclass
class A:
    a: Callable[[], int]
    b: torch.Tensor
    c: float = time.time()
    d: Dict[str]
    e: 'not a ('
class Forgot:
    x: int
class E(enum.IntEnum):
    A = 'one'
    B = 1
    B = 2
Made = enum.Enum('Made', 'A B')
@dataclass
class Child(torch.Base):
    x: int
@dataclass
class Maybe:
    if torch.on:
        x: int";
    let found = gaps(&read(text));
    let lines = |found: &[(&str, usize)]| Vec::from_iter(found.iter().map(|(_, line)| *line));
    assert_eq!(lines(&found), [5, 6, 7, 8, 9, 10, 13, 16, 18, 23], "{found:?}");
    assert_eq!(found[..3], [("unsupported-type", 5), ("unresolved-import", 6), ("not-constant", 7)]);
    // Foreign names and computed defaults stay gaps.
    assert_eq!(lines(&errors(try_read(&format!("{text}\nSCHEMA_VERSION = 1")))), [8, 9, 10, 13, 16, 23]);
}

#[test]
fn a_definition_that_depends_on_a_condition_is_not_guessed() {
    let text = "if flag():\n    Id = int\nelse:\n    Id = str\n@dataclass\nclass A:\n    x: Id";
    assert_eq!(parts(&read(text), "A"), ["x: Opaque['Id']"]);
    assert_eq!(errors(try_read(&format!("{text}\nSCHEMA_VERSION = 1"))), [("conditional-definition", 5)]);
}

#[test]
fn a_foreign_generic_is_named_with_its_arguments() {
    let schema = read("import far\n@dataclass\nclass _B: ...\n@dataclass\nclass A:\n    x: far.Page[list[_B], 3]");
    assert_eq!(parts(&schema, "A"), ["x: Opaque['far.Page[List[_B], 3]']"]);
    assert!(schema.model().types.contains_key("_B"));
}

#[test]
fn a_file_without_types_is_an_error() {
    assert_eq!(errors(try_read("x = 1")), [("empty-schema", 1)]);
}

use lockstep_python::Answer;
use lockstep_python::inspect::Options;

use crate::{function, function_in, report, try_report};

const DIAMOND: &str = "\
class Cell:
    def construct(self): ...
    def bprop(self): self.grad = 0
class Left(Cell):
    def construct(self): return super().construct()
class Right(Cell):
    def construct(self): return super().construct()
class Net(Left, Right):
    def __init__(self): self.weight, self.__bias = 1, 2
    def skip(self): return super(Left, self).construct()
";

#[test]
fn the_order_is_c3() {
    assert_eq!(report(DIAMOND).classes[3].mro.as_deref().unwrap(), ["Net", "Left", "Right", "Cell", "object"]);
}

#[test]
fn a_class_that_python_would_refuse_has_no_order() {
    assert_eq!(report("class A: ...\nclass B(A): ...\nclass C(A, B): ...\n").classes[2].mro, None);
}

#[test]
fn methods_and_members_are_inherited() {
    let net = report(DIAMOND).classes.remove(3);
    assert_eq!((&*net.methods["construct"], &*net.methods["bprop"]), ("m.Left.construct", "m.Cell.bprop"));
    assert_eq!(net.members, ["_Net__bias", "grad", "weight"]);
}

#[test]
fn super_starts_after_the_defining_class_in_the_receivers_order() {
    let target = |qualname| function(DIAMOND, qualname).super_calls.remove(0).target.unwrap();
    assert_eq!(target("Left.construct"), "m.Cell.construct");
    assert_eq!(target("Net.construct"), "m.Right.construct");
    assert_eq!(target("Net.skip"), "m.Right.construct");
}

#[test]
fn a_method_is_found_in_another_module() {
    let files = [("net.py", "from nn import Cell\nclass Net(Cell): ...\n"), ("nn.py", DIAMOND)];
    let found = function_in(&files, "Net.bprop");
    assert_eq!((&*found.module, &*found.qualname, found.extent.line), ("nn", "Cell.bprop", 3));
}

#[test]
fn a_base_that_was_not_read_leaves_the_answer_unknown() {
    let mut options = Options::default();
    options.bases = vec!["Cell".into()];
    let text = "import far\nclass Cell: ...\nclass A(Cell): ...\nclass B(dict): ...\nclass C(far.Base): ...\n";
    let classes = try_report(&[("m.py", text)], &options).unwrap().classes;
    let answers: Vec<_> = classes.iter().map(|class| class.derives_from["Cell"]).collect();
    assert_eq!(answers, [Answer::Yes, Answer::Yes, Answer::No, Answer::Unknown]);
}

#[test]
fn dataclass_fields_are_those_of_dataclasses_fields() {
    let text = "\
import dataclasses as dc, typing as t
from dataclasses import InitVar, KW_ONLY, field
@dc.dataclass
class Base:
    a: int
    b: int = 1
    shared: t.ClassVar[int] = 0
    quoted: 't.ClassVar[int]' = 0
    seed: InitVar[int] = 0
class Plain(Base):
    ignored: int = 0
@dc.dataclass
class Child(Plain):
    _: KW_ONLY
    c: list = field(default_factory=list)
    b: int = 2
";
    let fields = report(text).classes.remove(2).fields;
    let seen: Vec<_> = fields.iter().map(|it| (&*it.name, it.default.as_deref(), it.kw_only)).collect();
    assert_eq!(seen, [("a", None, false), ("b", Some("2"), true), ("c", None, true)]);
    assert_eq!(fields[2].default_factory.as_deref(), Some("list"));
}

use lockstep_core::Source;
use lockstep_python::inspect::{Options, Selection};
use lockstep_python::{Module, Operator, ParameterKind};

use crate::{function, report, selecting, try_report};

#[test]
fn positional_only_parameters_keep_their_place_and_defaults() {
    let found = function("def f(a, b=1, /, c=(2,\n 3), *rest, d, e='x, y', **more): ...", "f");
    let params: Vec<_> = found.params.iter().map(|it| (&*it.name, it.kind, it.default.as_deref())).collect();
    let expected = [
        ("a", ParameterKind::PositionalOnly, None),
        ("b", ParameterKind::PositionalOnly, Some("1")),
        ("c", ParameterKind::PositionalOrKeyword, Some("(2,\n 3)")),
        ("rest", ParameterKind::VarPositional, None),
        ("d", ParameterKind::KeywordOnly, None),
        ("e", ParameterKind::KeywordOnly, Some("'x, y'")),
        ("more", ParameterKind::VarKeyword, None),
    ];
    assert_eq!(params, expected);
}

#[test]
fn columns_are_counted_in_characters_and_in_bytes() {
    let at = function("名前 = lambda é, x=1: x\n", "名前").params[1].extent;
    assert_eq!((at.line, at.column, at.byte_column, at.end_column, at.end_byte_column), (1, 16, 21, 19, 24));
}

#[test]
fn the_line_is_that_of_the_def() {
    let found = function("@decorate(\n  1)\n@other\nasync def f(): ...\n", "f");
    assert_eq!((found.extent.line, found.is_async), (4, true));
}

#[test]
fn a_line_selects_what_starts_on_it_or_else_what_is_around_it() {
    let text = "def outer():\n    pair = lambda a: a, lambda b: b\n    def inner():\n        pass\n    return 1\n";
    let at = |line| {
        let found = try_report(&[("m.py", text)], &selecting(Selection::Line(line)));
        found.map(|report| Vec::from_iter(report.functions.into_iter().map(|function| function.qualname)))
    };
    assert_eq!(at(2).unwrap(), ["outer.<locals>.<lambda>"; 2]);
    assert_eq!(at(4).unwrap(), ["outer.<locals>.inner"]);
    assert_eq!(at(5).unwrap(), ["outer"]);
    assert!(at(9).unwrap_err().to_string().contains("no function at line 9"));
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let options = selecting(Selection::Name("Net.constuct".into()));
    let error = try_report(&[("m.py", "class Net:\n    def construct(self): ...\n")], &options).unwrap_err();
    assert!(error.to_string().contains("Net.construct"), "{error}");
}

#[test]
fn a_second_parse_of_one_text_shares_the_first_and_keeps_its_own_path() {
    let text = "class Cached:\n    def method(self): ...\n";
    let [first, second] = ["a.py", "b.py"].map(|path| Module::parse(&Source::new(path, text)).unwrap());
    assert!(std::ptr::eq(first.body(), second.body()));
    assert_eq!((first.name(), second.name()), ("a", "b"));
    assert_eq!(report(text), report(text));
    assert_eq!(report(text).functions[0].extent.column, 5);
}

#[test]
fn the_indentation_of_a_string_is_kept() {
    let found = function("class C:\n    def f(self, x='''a\n    b\nc'''): ...\n", "C.f");
    assert_eq!(found.params[1].default.as_deref(), Some("'''a\n    b\nc'''"));
}

#[test]
fn only_statement_calls_of_listed_methods_are_mutations() {
    let files = [("m.py", "def f(self, xs):\n    xs.append(1)\n    y = xs.append(2)\n    self.ys[0].extend(xs)\n")];
    let receivers = |options: &Options| {
        let found = try_report(&files, options).unwrap().functions.remove(0);
        Vec::from_iter(found.mutations.into_iter().map(|call| (call.receiver, call.extent.line)))
    };
    let mut options = Options::default();
    assert_eq!(receivers(&options), [("xs".to_owned(), 2)]);
    options.mutating_methods = vec!["extend".into()];
    assert_eq!(receivers(&options), [("self.ys[0]".to_owned(), 4)]);
}

#[test]
fn operators_go_through_the_callers_table() {
    let mut options = Options::default();
    options.operators.insert(Operator::Add, "ops.add".into());
    let found = try_report(&[("m.py", "def f(x):\n    x += 1\n    return -x\n")], &options).unwrap();
    let operators: Vec<_> = found.functions[0].operators.iter().map(|it| (it.name, it.function.as_deref())).collect();
    assert_eq!(operators, [("Add", Some("ops.add")), ("USub", None)]);
}

#[test]
fn statements_and_expressions_have_their_ast_names() {
    let mut options = Options::default();
    options.nodes = true;
    let found = try_report(&[("m.py", "def f(x):\n    x[0] += f'{x}'\n")], &options).unwrap().functions.remove(0);
    let nodes: Vec<_> = found.nodes.unwrap().into_iter().map(|node| (node.category, node.kind)).collect();
    assert_eq!(nodes[..2], [("statement", "AugAssign"), ("expression", "Subscript")]);
    assert!(nodes.contains(&("expression", "JoinedStr")), "{nodes:?}");
}

use lockstep_tests::snapshot;

use crate::{manifest, render, with_template};

#[test]
fn the_file_of_an_item_that_is_gone_is_removed() {
    let sandbox = with_template("{{ item.name }} of {{ params | length }}");
    let output = "out/{{ item.name | snake_case }}.md";
    sandbox.write("codegen.yaml", manifest("{file: t/main.jinja, for-each: params}", output));
    sandbox.run(&["codegen"]).exits(0);
    assert_eq!([sandbox.read("out/max_pool.md"), sandbox.read("out/conv_v0.md")], ["MaxPool of 2", "ConvV0 of 2"]);
    sandbox.write("ops.py", "pdef('MaxPool')").run(&["codegen"]).exits(0);
    assert_eq!(sandbox.read("out/max_pool.md"), "MaxPool of 1");
    assert!(!sandbox.path("out/conv_v0.md").exists());
}

#[test]
fn bad_lists_and_paths_are_refused_and_nothing_is_written() {
    let cases = [
        ("parmas", "out/{{ item.name }}"),
        ("params[0].name", "out/{{ item }}"),
        ("params |", "out/{{ item }}"),
        ("range(10001)", "out/{{ item }}"),
        ("params", "out/same"),
        ("params", "out/{{ item.version }}"),
        ("params", "out/{{ item.nmae }}"),
        ("params", "out/{{ item.doc }}"),
        ("['a', '../a']", "out/{{ item }}"),
        ("['a', '/a']", "out/{{ item }}"),
        ("['.']", "out/.{{ item }}/a"),
    ];
    let sandbox = with_template("text");
    let errors = cases.map(|(list, path)| render(&sandbox, &["--for-each", list, "-o", path]).exits(2).stderr);
    snapshot!("bad_items", errors.concat());
    assert!(!sandbox.path("out").exists());
}

#[test]
fn items_share_one_limit_of_steps() {
    let sandbox = with_template("{% for _ in range(99999) %}{% endfor %}");
    render(&sandbox, &["--for-each=range(9999)", "-o", "out/{{ item }}"]).exits(2).says("the items together");
}

#[test]
fn a_manifest_replaces_only_the_items_that_it_wrote() {
    let sandbox = with_template("{{ item.size }}");
    sandbox.write("codegen.yaml", manifest("{file: t/main.jinja, for-each: params}", "docs/{{ item.name }}.md"));
    sandbox.write("docs/README.md", "my notes").run(&["codegen"]).exits(0);
    sandbox.write("ops.py", "pdef('MaxPool')").run(&["codegen"]).exits(0).says("wrote docs/MaxPool.md");
    snapshot!("hand_written_item", sandbox.write("ops.py", "pdef('README')").run(&["codegen"]).exits(2).stderr);
    assert_eq!(sandbox.read("docs/README.md"), "my notes");
}

#[test]
fn without_a_ledger_only_a_marked_file_is_replaced() {
    let sandbox = with_template("# @generated\n{{ item.name }}");
    let flags = ["--for-each=params", "-o", "{{ item.name }}.md"];
    render(sandbox.write("MaxPool.md", "my notes"), &flags).exits(2).says("hand-written");
    assert_eq!(sandbox.read("MaxPool.md"), "my notes");
    render(sandbox.write("MaxPool.md", "# @generated\nolder"), &flags).exits(0);
    assert_eq!(sandbox.read("MaxPool.md"), "# @generated\nMaxPool");
}

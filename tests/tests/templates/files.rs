use lockstep_tests::snapshot;

use crate::{manifest, render, with_template};

#[test]
fn paths_start_at_the_template_that_names_them() {
    let sandbox = with_template("{% extends 'parts/base.jinja' %}{% block body %}{{ params[0].name }}{% endblock %}");
    sandbox.write(
        "t/parts/base.jinja",
        "\u{feff}{% import '../é.jinja' as m %}\r\n{{ m.open() }}{% block body %}{% endblock %}{% include './end' %}",
    );
    sandbox.write("t/é.jinja", "{% macro open() %}<{% endmacro %}").write("t/parts/end", ">\r\n");
    assert_eq!(render(&sandbox, &[]).exits(0).stdout, "<MaxPool>\n");
}

#[test]
fn a_depfile_lists_what_was_included_and_no_output_may_replace_it() {
    let sandbox = with_template("{% include params[0].name ~ '.jinja' %}{% include 'extra' ignore missing %}");
    sandbox.write("t/MaxPool.jinja", "pool").write("codegen.yaml", manifest("t/main.jinja", "out.txt"));
    sandbox.run(&["codegen", "--stamp", "stamp", "--depfile", "out.d"]).exits(0);
    assert!(sandbox.read("out.d").contains("t/MaxPool.jinja"));
    sandbox.write("t/extra", "!").run(&["codegen", "--check"]).exits(1);
    render(&sandbox, &["-o", "t/MaxPool.jinja"]).exits(2).says("output-is-input");
}

#[test]
fn mistakes_are_shown_in_their_own_file() {
    let parts: [(&str, &[u8]); 7] = [
        ("undefined", b"{% macro m() %}\n{{ nothing }}{% endmacro %}"),
        ("syntax", b"\n{% macro %}"),
        ("missing", b"\n{% include 'nowhere' %}"),
        ("not_utf8", b"\ncaf\xe9"),
        (
            "fail_at_member",
            b"{% macro m() %}{{ fail('too slow', enums['MaxPool.Mode'].members[1], help='drop it') }}{% endmacro %}",
        ),
        ("fail_without_place", b"{% macro m() %}{{ fail('no reason', at=dtypes) }}{% endmacro %}"),
        ("language", b"{% macro m() %}{{ 'a' | comment('cobol') }}{% endmacro %}"),
    ];
    for (name, part) in parts {
        let sandbox = with_template("{% from 'part.jinja' import m %}\n{{ m() }}\n");
        snapshot!(format!("mistake_{name}"), render(sandbox.write("t/part.jinja", part), &[]).exits(2).stderr);
    }
}

#[test]
fn a_template_that_leads_back_to_itself_is_refused() {
    for tag in ["include 'main.jinja'", "extends './main.jinja'", "import '../t/main.jinja' as m"] {
        let run = render(&with_template(&format!("{{% {tag} %}}")), &[]).exits(2).says("main.jinja:1:");
        assert!(run.stderr.lines().count() < 40, "{}", run.stderr);
    }
}

#[test]
fn only_a_real_circle_of_extends_is_refused() {
    let sandbox = with_template("{%- extends \"base.jinja\" -%}");
    render(sandbox.write("t/base.jinja", "{# Use it with {% extends 'base.jinja' %}. #}"), &[]).exits(0);
    snapshot!("circle", render(sandbox.write("t/base.jinja", "{% extends 'main.jinja' %}"), &[]).exits(2).stderr);
}

#[test]
fn a_jobs_variables_go_over_those_of_the_manifest() {
    let sandbox = with_template("{{ vars | tojson }}");
    let job = manifest("{file: t/main.jinja, vars: {b: [1, {c: null}]}}", "out.txt");
    sandbox.write("codegen.yaml", format!("vars: {{a: 1.5, b: x}}\n{job}")).run(&["codegen"]).exits(0);
    assert_eq!(sandbox.read("out.txt").replace(' ', ""), r#"{"a":1.5,"b":[1,{"c":null}]}"#);
}

#[test]
fn a_misspelt_key_is_pointed_at() {
    let sandbox = with_template("");
    sandbox.write("codegen.yaml", manifest("{file: t/main.jinja, for_each: params}", "out.txt"));
    snapshot!("misspelt_key", sandbox.run(&["codegen"]).exits(2).stderr);
}

#[test]
fn watch_follows_a_file_that_is_included() {
    let sandbox = with_template("{% include 'part.jinja' %}");
    let watcher = sandbox.write("codegen.yaml", manifest("t/main.jinja", "out.txt")).watch();
    watcher.wait_for("part.jinja");
    for text in ["first", "the second"] {
        sandbox.write("t/part.jinja", text);
        watcher.wait_for("wrote out.txt");
        assert_eq!(sandbox.read("out.txt"), text);
    }
}

#[test]
fn jobs_on_one_description_keep_their_own_dtypes() {
    let sandbox = with_template("{{ dtypes.Byte }}");
    let job = |name, keys| {
        format!("  {name}: {{params: {{inputs: [ops.py], template: t/main.jinja, output: {name}{keys}}}}}\n")
    };
    let jobs = [job("a", ""), job("b", ", dtypes: {Byte: 1}"), job("c", "")];
    sandbox.write("codegen.yaml", format!("jobs:\n{}", jobs.concat())).run(&["codegen"]).exits(0);
    assert_eq!(["a", "b", "c"].map(|name| sandbox.read(name)), ["8", "1", "8"]);
}

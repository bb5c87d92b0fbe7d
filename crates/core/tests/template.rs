//! Users' templates.

use std::collections::BTreeMap;

use lockstep_core::{Diagnostic, Source, Template};

fn render(text: &str) -> Result<String, Diagnostic> {
    Template::new(Source::new("list.html", text)).render(&BTreeMap::from([("names", ["a<b", "c"])]))
}

#[test]
fn text_is_laid_out_and_never_escaped() {
    assert_eq!(
        render("  {% for name in names %}\r\n- {{ name }}\r\n  {% endfor %}\r\nend\r\n").unwrap(),
        "- a<b\n- c\nend\n"
    );
}

#[test]
fn mistakes_are_reported_at_their_line() {
    for text in ["é\n{{ nmaes }}\n", "é\n{% for %}\n", "é\n{{ names | nothing }}\n", "é\n{% include 'other' %}\n"] {
        assert_eq!(render(text).unwrap_err().line(), Some(2), "{text}");
    }
}

#[test]
fn endless_work_and_growth_are_refused() {
    let looping = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}";
    let doubling = "{% set n = namespace(s='x') %}{% for _ in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}";
    for text in [looping, doubling] {
        assert_eq!(render(text).unwrap_err().message(), "the template ran past the limit of 5000000 steps");
    }
    assert!(render("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}").unwrap_err().message().contains("recursion"));
}

#[test]
fn a_chain_is_rendered_up_to_the_limit_and_refused_past_it() {
    let chains = [
        ("{{ 1", "+1", " }}"),
        ("{{ '}}'", "~'}}'", " }}"),
        ("{{ {'a': {'b': 1}}", "|string", " }}"),
        ("{% set a = 1", " or 1", " %}"),
        ("{{ 1", " if 0 else 1", " }}"),
        ("{% raw %}{{ '{% endraw %}{% if 0 %}", "{%- elif 0 %}{% if 1 %}{% endif %}", "{% endif %}"),
    ];
    for (start, link, end) in chains {
        let chain = |links| render(&format!("{start}{}{end}", link.repeat(links)));
        // minijinja refuses some chains sooner, and in its own words.
        assert!(chain(4_990).err().is_none_or(|error| error.message().contains("recursion")), "{link}");
        assert!(chain(5_001).unwrap_err().message().contains("limit of 5000"), "{link}");
    }
    assert!(render(&format!("{{{{ '{0}' }}}}{{# {0} #}}{0}", "+".repeat(9_000))).is_ok());
}

#[test]
fn filters_keep_names_legal_and_text_harmless() {
    let text = r#"
{% for name in ["HTTPServer2", "max_pool", "two words"] %}
{{ name | snake_case }} {{ name | upper_snake_case }} {{ name | kebab_case }} {{ name | camel_case }} {{ name | pascal_case }}
{% endfor %}
{{ "a well-known /very/long/path stays whole\n\nand so does a paragraph" | wrap(12) }}
{% for language in ["c++", "python", "rust", "thrift", "typescript"] %}

== {{ language }}
{{ ["class", "class_", "type", "self", "list", "EOF", "2d", "a-b", "a_b", "é", ""] | identifiers(language) | join(" ") }}
{{ "in" | identifier(language) }} {{ "\"é\\\t\n??/" | string_literal(language) }} {{ "\u0001" | string_literal(language) | length }}
{{ "one */ \"\"\"\r\n    two \\\n\n      three\u2028four\n" | comment(language) }}
{{ "one */ \"\"\"\r\n    two \\\n\n      three\u2028four\n" | doc_comment(language) }}
{{ "short" | doc_comment(language) }}[{{ none | doc_comment(language) }}{{ " \n" | comment(language) }}]
{% endfor %}"#;
    expect_test::expect_file!["snapshots/filters.txt"].assert_eq(&render(text).unwrap());
}

#[test]
fn what_jinja2_users_write_works() {
    let text = "{% set comma = joiner() %}{% for key, value in {'a_b': 1, 'c': 2}.items() %}\
                {{ comma() }}{{ '{}={:02x}'.format(key.split('_')[0].upper(), value) }}{% endfor %}";
    assert_eq!(render(text).unwrap(), "A=01, C=02");
}

#[test]
fn an_undefined_name_does_not_pass_through_a_filter() {
    for filter in [
        "snake_case",
        "identifiers('rust')",
        "identifier('rust')",
        "string_literal('rust')",
        "comment('rust')",
        "doc_comment('rust')",
        "wrap",
    ] {
        assert!(render(&format!("{{{{ nothing | {filter} }}}}")).is_err(), "{filter}");
    }
}

#[test]
fn a_value_that_holds_itself_or_nests_without_end_is_refused_at_its_line() {
    for value in
        ["ns", "{'k': [other]}", "[ns.v]", "(ns.v, names)", "{'k': ns.v}", "[ns.v] + [i]", "namespace(next=ns.v)"]
    {
        let start = "{% set ns = namespace(v=[]) %}{% set other = namespace(back=ns) %}{% for i in range(99999) %}";
        let error = render(&format!("{start}\n{{% set ns.v = {value} %}}\n{{% endfor %}}{{{{ ns }}}}")).unwrap_err();
        assert_eq!((error.line(), error.message().contains("limit of 200 levels")), (Some(2), true), "{error}");
    }
}

#[test]
fn the_check_of_depth_changes_neither_the_text_nor_the_place_of_a_mistake() {
    let text = "{% set ns = namespace(a=0) %}\n  {% set ns.a, b = 1, 2 %}\nx {%- set ns.a = [ns.a] -%}\n {% set ns.t %}=t{% endset %}\n";
    assert_eq!(render(&format!("{text}{{{{ ns.a }}}}{{{{ ns.t }}}}")).unwrap(), "x[1]=t");
    assert_eq!(render(&format!("{text}{{{{ nmaes }}}}")).unwrap_err().location().unwrap().text(), "nmaes");
    let long = "{% set ns = namespace(v=[]) %}{% for i in range(3000) %}{% set ns.v = ns.v + [[i]] %}{% endfor %}";
    assert_eq!(render(&format!("{long}{{{{ ns.v | length }}}}")).unwrap(), "3000");
}

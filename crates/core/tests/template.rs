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

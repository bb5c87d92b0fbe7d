//! Users' text stays text.

use lockstep_core::language::{cpp, rust};

fn lines(text: &str) -> Vec<String> {
    text.lines().map(str::to_owned).collect()
}

#[test]
fn a_cpp_literal_has_no_trigraph_and_no_byte_outside_ascii() {
    assert_eq!(cpp::string_literal("\"\\???/\n\u{0}1é"), r#""\"\\?\?\?/\n\0001\303\251""#);
}

#[test]
fn a_cpp_comment_does_not_swallow_the_next_line() {
    assert_eq!(cpp::doc_comment(&lines("a\\\n\nb??/")), ["/// a\\ //", "///", "/// b??/ //"]);
}

#[test]
fn rustdoc_is_fenced_from_the_paragraph_with_code() {
    assert_eq!(rust::doc_comment(&lines("One.\n\nTwo.")), ["/// One.", "///", "/// Two."]);
    let fenced = ["/// One.", "///", "/// ````text", "/// Use:", "/// ```", "/// ````"];
    assert_eq!(rust::doc_comment(&lines("One.\n\nUse:\n```")), fenced);
}

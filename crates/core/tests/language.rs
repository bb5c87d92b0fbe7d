//! Users' text stays text.

use lockstep_core::language::{Language, Renaming, cpp, python, rust};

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

#[test]
fn a_usable_name_is_kept_and_the_others_make_way() {
    let names = ["self", "self_", "type", "a", "a", "a", "Vec", "_X"];
    let renamed = |renaming| Language::Rust.identifiers(names, renaming, |name| name == "Vec").join(" ");
    assert_eq!(renamed(Renaming::Numbered), "self2 self_ r#type a a2 a3 Vec_ _X");
    assert_eq!(renamed(Renaming::Underscored), "self__ self_ r#type a a_ a__ Vec_ x_X");
}

#[test]
fn one_name_is_made_legal_for_its_language() {
    let legal = |language: Language| ["a$é", "type", "from", "EOF"].map(|name| language.legal(name.into()));
    assert_eq!(legal(Language::Rust), ["a_é", "type_", "from", "EOF"]);
    assert_eq!(legal(Language::Python), ["a_é", "type", "from_", "EOF"]);
    assert_eq!(legal(Language::Cpp), ["a_é", "type", "from", "EOF_"]);
}

#[test]
fn a_python_comment_names_no_encoding() {
    assert_eq!(python::opening_comment("encoding=x.h\ncoding:y"), "encoding =x.h coding :y");
}

//! Edits of code, of foreign types and of what only some builds have.

use lockstep_tests::sandbox;

use crate::{rules, rust};

/// Each edit is a text in which `«old|new»` is what changes, and the rule that fails, if one does.
#[track_caller]
fn check(encoding: &str, edits: &[(&str, &str)]) {
    for (text, expected) in edits {
        let version = |side: usize| {
            let parts = text.split(['«', '»']).enumerate();
            rust(&String::from_iter(parts.map(|(index, part)| part.split('|').nth(side * (index % 2)).unwrap())))
        };
        let sandbox = sandbox!();
        sandbox.write("old.rs", version(0)).write("new.rs", version(1));
        sandbox.run(&["schema", "old.rs", "-t", "lock", "-o", "old.yaml"]).exits(0);
        for old in ["old.rs", "old.yaml"] {
            let report = sandbox
                .run(&["check-schema", "new.rs", "--against", old, "--encoding", encoding, "--format", "json"])
                .json();
            let mut found = rules(&report);
            found.dedup();
            assert_eq!(found.join(" "), *expected, "{text} against {old}: {report:#}");
        }
    }
}

#[test]
#[rustfmt::skip]
fn a_change_to_code_is_unproven_however_far_it_lies() {
    check("json", &[
        ("struct Doc(u8); impl Serialize for Doc { fn serialize(&self) { «1|2» } }", "unproven"),
        ("struct Doc(«u8|u16»); impl Serialize for Doc { fn serialize(&self) { self.0 } }", "unproven"),
        ("struct Doc; impl Serialize for Doc { fn serialize(&self) { a() } } fn a() { B } const B: u8 = «1|2»;", "unproven"),
        ("struct Doc; impl Serialize for Doc { fn serialize(&self) { self.text() } } impl Doc { fn text(&self) { «1|2» } }", "unproven"),
        ("struct Doc; impl Serialize for Doc { fn serialize(&self, s: S) { s.collect_str(self) } } impl Display for Doc { fn fmt() { «1|2» } }", "unproven"),
        ("struct Doc; struct V; impl<'de> Deserialize<'de> for Doc { fn deserialize(d: D) { d.any(V) } } impl Visitor for V { fn visit_u8() { «1|2» } }", "unproven"),
        ("#[stored] struct Doc { #[serde(with = \"hex\")] a: u8 } mod hex { pub fn serialize() {} pub fn deserialize() { «1|2» } }", "unproven"),
        ("#[stored] struct Doc { #[serde(with = \"«one|other»::module\")] a: u8 }", "unproven"),
        ("#[stored] struct Doc { #[serde(with = \"other::module\")] a: «u8|u16» }", "unproven"),
        ("#[stored] #[serde(from = \"u8\", into = \"u8\")] struct Doc(u8); impl From<u8> for Doc { fn from(a: u8) { «a|a + 1» } }", "unproven"),
        ("#[stored] «|#[serde(try_from = \"u8\", into = \"u8\")]» struct Doc(u8);", "unproven"),
        ("#[stored] struct Doc { #[serde(default = \"port\")] a: u8 } fn port() -> u8 { let a = «1|2»; a }", "unproven"),
        ("#[stored] struct Doc { #[serde(deserialize_with = \"f\")] a: E } fn f() { a.unwrap_or_default() } #[stored] #[derive(Default)] enum E { «#[default]|» A, «|#[default]» B }", "unproven"),
        ("other::flags! { #[stored] struct Doc: u8 { const A = «1|2»; } }", "unproven"),
        ("#[stored] struct Doc { a: Id } other::ids!(Id: «u8|u16»);", "field-type-changed"),
        ("«|#[other::rewrite]» #[stored] struct Doc { a: u8 }", "unproven"),
        ("#[stored] struct Doc { a: <K as T>::Id } struct K; impl T for K { type Id = «u8|String»; }", "field-type-changed"),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_stored_data_does_not_rest_on_may_change() {
    check("json", &[
        ("struct Doc; impl Serialize for Doc { «|/** Text. */ #[inline]» fn serialize(&self) { «a|b»(1«|,») «|/* why */» } } fn «a|b»() {}", ""),
        ("struct Doc; impl Serialize for Doc { fn serialize(&self) {} } impl Doc { fn other(&self) { «1|2» } }", ""),
        ("«|#[derive(Clone, Debug)]» struct Doc; impl Serialize for Doc { fn serialize(&self) {} }", ""),
        ("#[stored] «|#[derive(Parser)] #[command(name = \"a\")]» struct Doc { «|#[arg(long)]» a: u8 }", ""),
        ("#[stored] struct Doc { #[serde(deserialize_with = \"f\")] a: E } fn f() { a.unwrap_or_default() } #[stored] «|#[derive(Default)]» enum E { «|#[default]» A } «impl Default for E { fn default() -> E { E::A } }|»", ""),
        ("#[stored] struct Doc; «#[derive(rkyv::Serialize)] struct Other;|»", ""),
        ("#[stored] struct Doc { #[serde(default«|, skip_serializing_if = \"Vec::is_empty\"»)] a: Vec<u8> }", ""),
        ("#[stored] struct Doc { #[serde(default«| = \"zero\"»)] a: u8 } fn zero() -> u8 { ZERO } const ZERO: u8 = 1 - 1;", ""),
        ("#[stored] struct Doc { «#[serde(flatten)] b: B|a: u8» } «#[stored] struct B { a: u8 }|»", ""),
        ("#[stored] struct Doc { a: «uuid::Uuid|String», b: «f32|f64», c: «u32|f64» }", ""),
        ("use smallvec::*; #[stored] struct Doc { a: «Vec<u8>|SmallVec<[u8; 4]>», b: «Vec<u8>|bytes::Bytes» }", ""),
        ("#[stored] struct Doc<'a> { «a: &'a str|#[serde(borrow)] a: std::borrow::Cow<'a, str>» }", ""),
        ("#[stored] enum Doc { A, «|B { a: u8 }, #[serde(untagged)] Other(String)» }", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn defaults_and_foreign_types_are_understood() {
    check("json", &[
        ("#[stored] struct Doc { #[serde(default)] a: E } #[stored] #[derive(Default)] enum E { «#[default]|» A, «|#[default]» B }", "default-changed"),
        ("#[stored] #[serde(default)] struct Doc { a: String } impl Default for Doc { fn default() -> Self { Self { a: \"«x|y»\".into() } } }", "default-changed"),
        ("#[stored] struct Doc { a: «f64|f32» }", "field-type-changed"),
        ("#[stored] struct Doc { a: «u64|f64» }", "field-type-changed"),
        ("#[stored] struct Doc { a: «String|url::Url» }", "constraint-tightened"),
        ("#[stored] struct Doc { a: [u8; N] } const N: usize = «2|3»;", "field-type-changed"),
        ("#[stored] struct Doc { a: other::«A|B» }", "field-type-changed"),
        ("#[stored] struct Doc { #[serde(with = \"chrono::serde::ts_«seconds|milliseconds»\")] a: T }", "field-type-changed"),
        ("#[serde_as] #[stored] struct Doc { «|#[serde_as(as = \"Vec<DisplayFromStr>\")]» a: Vec<u8> }", "field-type-changed"),
        ("#[stored] enum Doc { A«|(Option<u8>)» }", "field-type-changed"),
        ("#[stored] #[serde(tag = \"t\", content = \"«c|d»\")] enum Doc { A(u8) }", "tag-changed"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_break_in_any_build_is_found() {
    check("json", &[
        ("#[stored] struct Doc { «|#[cfg(feature = \"a\")]» a: u8 }", "field-removed"),
        ("#[stored] struct Doc { #[cfg(not(feature = \"a\"))] a: «u8|String» }", "field-type-changed"),
        ("#[stored] struct Doc { a: A } #[cfg(unix)] type A = u8; #[cfg(windows)] type A = «u8|String»;", "field-type-changed"),
        ("#[stored] struct Doc { #[cfg(my_flag)] a: «u8|String» }", "field-type-changed"),
        ("cfg_if::cfg_if! { if #[cfg(test)] {} else { #[stored] struct Doc(«u8|String»); } }", "field-type-changed"),
        ("«#[stored]|#[cfg_attr(feature = \"serde\", derive(Serialize, Deserialize))]» struct Doc { a: u8 }", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_encoding_has_its_own_breaks() {
    let wider = "#[stored] struct Doc { a: «u16|u32» }";
    let repr = "#[derive(Serialize_repr, Deserialize_repr)] #[repr(«u16|u32»)] enum Doc { A }";
    check("postcard", &[(wider, ""), (repr, ""), ("#[stored] struct Doc { a: «u8|u16» }", "field-type-changed")]);
    check("msgpack-named", &[(wider, ""), ("#[stored] struct Doc { a: «uuid::Uuid|String» }", "field-type-changed")]);
    check("bincode", &[
        (wider, "field-type-changed"),
        (repr, "tag-changed"),
        ("#[stored] struct Doc { a: «u8|Option<u8>» }", "field-type-changed"),
        ("#[stored] struct Doc { a: «Option<u8>|Option<Option<u8>>» }", "field-type-changed"),
        ("#[stored] struct Doc { a: «char|String» }", "field-type-changed"),
        ("#[stored] struct Doc { a: «E|String» } #[stored] enum E { A }", "field-type-changed"),
        ("#[stored] enum Doc { «|#[serde(skip)] A,» B }", "field-moved not-encodable"),
        ("#[stored] enum Doc { «A|Renamed»(u8), B, «|C» }", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn what_an_encoding_cannot_hold_is_a_finding() {
    let skipped = "#[stored] struct Doc { «|#[serde(skip_serializing_if = \"Option::is_none\")]» a: Option<u8>, b: u8 }";
    let untagged = "#[stored] struct Doc; «|#[stored] #[serde(untagged)] enum A { B(u8) }»";
    check("msgpack-named", &[(skipped, ""), (untagged, "")]);
    check("msgpack", &[(skipped, "not-encodable"), (untagged, "")]);
    check("bincode", &[
        (untagged, "not-encodable"),
        ("#[stored] struct A; «|#[stored] struct B { c: u8 } #[stored] struct Doc { #[serde(flatten)] b: B }»", "not-encodable"),
        ("#[stored] struct A; «|#[stored] struct Doc { a: Vec<serde_json::Value> }»", "not-encodable"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_variant_that_an_encoding_cannot_read_back_is_a_finding() {
    check("msgpack", &[
        ("#[stored] #[serde(tag = \"t\", content = \"c\")] enum Doc { A(u8), «|B» }", "not-encodable"),
        ("#[stored] #[serde(tag = \"t\", content = \"c\")] enum Doc { A(u8), «|B { b: u8 }» }", "not-encodable"),
        ("#[stored] #[serde(tag = \"t\", content = \"c\")] enum Doc { A(u8), «|B(u8, u8)» }", ""),
        ("#[stored] #[serde(untagged)] enum Doc { A(u8), «|B { b: u8 }» }", "not-encodable"),
        ("#[stored] #[serde(untagged)] enum Doc { A(u8), «|B(B)» } #[stored] struct B { b: u8 }", ""),
    ]);
    check("bincode", &[
        ("#[stored] enum Doc { A, #[serde(skip)] B, «|C» }", "not-encodable"),
        ("#[stored] enum Doc { A, «|#[serde(skip)] B» }", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_struct_in_an_untagged_enum_takes_the_arrays_that_fit_its_fields() {
    check("json", &[
        ("#[stored] #[serde(untagged)] enum Doc { «|P(P),» All(Vec<u8>) } #[stored] struct P { x: u8, y: u8, z: u8 }", "arm-choice-changed"),
        ("#[stored] #[serde(untagged)] enum Doc { «|P(P),» All(Vec<u8>) } #[stored] struct P { x: String }", ""),
        ("#[stored] #[serde(untagged)] enum Doc { «|P { x: u8 },» All(Vec<u8>) }", ""),
        ("#[stored] #[serde(untagged)] enum Doc { «|P(u8, u8, u8),» All(Vec<u8>) }", "arm-choice-changed"),
    ]);
}

#[test]
fn what_an_encoding_cannot_hold_fails_unless_the_older_version_had_it_too() {
    let (sandbox, plain) = (sandbox!(), "#[stored] struct Doc { a: Option<u8> }");
    let skipping = plain.replace("a:", "#[serde(skip_serializing_if = \"Option::is_none\")] a:");
    sandbox.write("plain.rs", rust(plain)).write("old.rs", rust(&skipping)).write("new.rs", rust(&skipping));
    let check = |more: &[&str]| sandbox.run(&[&["check-schema", "new.rs", "--encoding", "bincode"], more].concat());
    check(&["--against", "plain.rs"]).exits(1).says("error[not-encodable]");
    check(&["--against", "old.rs"]).exits(0).says("warning[not-encodable]");
    check(&["--update"]).exits(1).says("error[not-encodable]");
}

#[test]
#[rustfmt::skip]
fn a_default_is_worked_out_through_an_untagged_variant_and_past_a_flattened_map() {
    const DOC: &str = "#[stored] struct Doc { #[serde(default)] a: A }";
    const SET: &str = "#[stored] #[serde(untagged)] enum A { Set(u8), Other { b: bool, «|c: Option<u8>» } }";
    const MAP: &str = "#[serde(flatten)] rest: std::collections::BTreeMap<String, serde_json::Value>";
    check("json", &[
        (&format!("{DOC} {SET} impl Default for A {{ fn default() -> Self {{ Self::Set(1) }} }}"), ""),
        (&format!("{DOC} {SET} impl Default for A {{ fn default() -> Self {{ Self::Set(«1|2») }} }}"), "default-changed"),
        (&format!("{DOC} #[stored] #[derive(Default)] struct A {{ b: Option<B>, {MAP} }} #[stored] struct B {{ «|c: Option<u8>» }}"), ""),
    ]);
}

#[test]
fn a_type_that_gives_way_to_a_hand_written_one_is_unproven() {
    let text = "#[stored] struct Doc { a: «String|Uri» } struct Uri; impl Serialize for Uri { fn serialize() {} }";
    check("json", &[(text, "unproven")]);
}

#[test]
fn a_held_enum_that_no_longer_reads_unknown_variants_fails() {
    let text = "#[stored] struct Doc { a: A } #[stored] enum A { B, «#[serde(other)]|» C }";
    check("json", &[(text, "unknown-keys-changed")]);
}

#[test]
#[rustfmt::skip]
fn a_borrowed_string_cannot_read_an_escape() {
    let borrowing = "#[stored] struct Doc<'a> { a: Option<«Cow<'a, str>|&'a str»> } use std::borrow::Cow;";
    check("postcard", &[(borrowing, "")]);
    check("json", &[
        (borrowing, "unproven"),
        ("#[stored] struct Doc<'a>(«Vec<String>|#[serde(borrow)] Vec<&'a str>», &'a [u8]);", "unproven"),
        ("#[stored] struct Doc<'a> { a: «&'a str|String», b: &'a str }", ""),
        ("#[derive(Serialize)] struct Doc<'a> { a: «String|&'a str», b: &'a str }", ""),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_type_inside_a_function_is_guarded() {
    const ROW: &str = "#[stored] struct Row { a: «String|u8» }";
    let inside = |before: &str, after: &str| format!("#[stored] struct Doc; {before} {ROW} {after}");
    check("json", &[
        (&inside("fn save() { let a = 1;", "}"), "field-type-changed"),
        (&inside("const _: () = {", "};"), "field-type-changed"),
        (&inside("impl Doc { fn save(&self) { run(async { if true {", "} }); } }"), "field-type-changed"),
        (&inside("fn save() { { #[stored] struct Row; } {", "} }"), "field-type-changed"),
        (&inside("fn save() { fn inner() {", "} }"), "field-type-changed"),
        (&inside("#[test] fn save() {", "}"), ""),
        (&inside("impl Doc { #[cfg(test)] fn save() {", "} }"), ""),
        (&inside("fn save() { quote! {", "} }"), ""),
        ("type Id = «String|u8»; fn save() { #[stored] struct Row { a: Id } }", "field-type-changed"),
        ("type Id = «String|u8»; fn save() { type Id = u8; #[stored] struct Row { a: Id } }", ""),
        ("type Id = «String|u8»; fn save() { type Id = u8; #[stored] struct Row { a: self::Id } }", "field-type-changed"),
        ("type Id = «String|u8»; mod m { fn save() { #[stored] struct Row { a: super::Id } } }", "field-type-changed"),
        ("fn «save|store»() { #[stored] struct Row { a: u8 } }", ""),
        ("«fn save() {|» #[stored] struct Row { a: u8 } «}|»", ""),
    ]);
}

#[test]
fn a_variant_that_is_still_read_as_itself_is_no_witness() {
    let version =
        |tagging| rust(&format!("#[stored] struct Doc(Kind); #[stored] #[serde({tagging})] enum Kind {{ A {{}}, B }}"));
    let sandbox = sandbox!();
    sandbox.write("old.rs", version("untagged")).write("new.rs", version("tag = \"t\""));
    let run = sandbox.run(&["check-schema", "new.rs", "--against", "old.rs", "--compatibility", "forward"]).exits(1);
    assert!(!run.stderr.contains(r#"{"t":"A"}"#), "{}", run.stderr);
}

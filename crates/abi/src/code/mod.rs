//! One spelling for the code that callers compile in, so that only a change of its meaning changes its digest.
//!
//! Two spellings that it takes for one mean the same. Two that it keeps apart may still do.

mod expression;
mod words;

use lockstep_core::sha256_hex;

use self::expression::Tree;
pub(crate) use self::words::{Meaning, Number};

const DIGEST_DIGITS: usize = 12;
const ENTRY_DIGITS: usize = 8;

/// Says what each name stands for.
pub(crate) type Resolve<'a> = &'a dyn Fn(&str) -> Meaning;

pub(crate) fn digest(text: &str) -> String {
    sha256_hex(text)[..DIGEST_DIGITS].to_owned()
}

/// The one spelling of a macro's expansion, a function's body or an initializer. Parameters are `$1` and so on.
pub(crate) fn canonical(tokens: &[&str], resolve: Resolve<'_>) -> String {
    let words = words::normalise(tokens, resolve);
    expression::trees(&words).and_then(|trees| expression::whole(&trees)).unwrap_or_else(|| words.join(" "))
}

/// A digest of each entry of a list macro, which only calls a macro of the caller's once for each. Other code has none.
pub(crate) fn list_entries(tokens: &[&str], resolve: Resolve<'_>) -> Vec<String> {
    match tokens {
        [callback, "(", ..] if matches!(resolve(callback), Meaning::Undeclared) => {}
        _ => return Vec::new(),
    }
    let words = words::normalise(tokens, resolve);
    let (trees, mut entries) = (expression::trees(&words).unwrap_or_default(), Vec::new());
    let mut rest = &trees[..];
    while let [Tree::Word(callback), Tree::Group("(", _), after @ ..] = rest
        && (callback.starts_with('$') || *callback == words[0])
    {
        entries.extend(expression::whole(&rest[..2]).map(|entry| entry_digest(&entry)));
        rest = if let [Tree::Word("," | ";"), more @ ..] = after { more } else { after };
    }
    let is_list = rest.is_empty() && (entries.len() > 1 || words[0].starts_with('$'));
    if is_list { entries } else { Vec::new() }
}

/// A digest of each element of an array's initializer, with its index, so that the array may only gain some at its end.
pub(crate) fn array_entries(tokens: &[&str], resolve: Resolve<'_>) -> Vec<String> {
    let entry = |(index, element): (usize, &&[&str])| {
        let index = if element.first() == Some(&"[") { String::new() } else { index.to_string() };
        entry_digest(&format!("{index}: {}", canonical(element, resolve)))
    };
    elements(tokens).unwrap_or_default().iter().enumerate().map(entry).collect()
}

fn entry_digest(text: &str) -> String {
    sha256_hex(text)[..ENTRY_DIGITS].to_owned()
}

/// What is between the commas of an initializer in braces.
pub(crate) fn elements<'a, 'b>(tokens: &'a [&'b str]) -> Option<Vec<&'a [&'b str]>> {
    let ["{", inner @ .., "}"] = tokens else { return None };
    let mut depth = 0_usize;
    let is_separator = |token: &&str| {
        match *token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && *token == ","
    };
    Some(inner.split(is_separator).filter(|element| !element.is_empty()).collect())
}

/// Whether a list has all of its old entries, in their order.
pub(crate) fn has_only_gained(old: &[String], new: &[String]) -> bool {
    let mut rest = new.iter();
    !old.is_empty() && old.iter().all(|entry| rest.any(|other| other == entry))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelling(code: &str) -> String {
        let tokens = lockstep_c::lex::lines_of_tokens(code).concat();
        let tokens: Vec<&str> = tokens.iter().map(String::as_str).collect();
        canonical(&tokens, &|name| match name {
            "uint32_t" => Meaning::Type("unsigned int".to_owned()),
            _ => Meaning::Undeclared,
        })
    }

    #[test]
    fn respellings_are_one() {
        for (a, b) in [
            ("f(($1), 0x10)", "(f($1, 1 << 4))"),
            ("$1 + ($2 * 2)", "2 * $2 + $1"),
            ("(*$1).x > 'a'", "97 < $1->x"),
            ("(unsigned)$1", "((uint32_t)($1))"),
            ("{ return 2 * $1; }", "(2 * ($1))"),
            ("do { f($1); g(); } while (0)", "{ f($1); g(); }"),
            ("{ int n = $1; if (n) { n--; } return n; }", "{ signed int left = $1; if (left) left--; return (left); }"),
            ("{ 1, { 2 } }", "{ 1u, { 2, 0 }, NULL, }"),
            ("f(\"a\" \"b\", 1.0)", "f(\"ab\", 1.)"),
        ] {
            assert_eq!(spelling(a), spelling(b), "{a}");
        }
    }

    #[test]
    fn other_meanings_are_kept_apart() {
        for (a, b) in [
            ("($1 + 1) * $2", "$1 + 1 * $2"),
            ("$1 - $2", "$2 - $1"),
            ("$1 - ($2 - 1)", "$1 - $2 - 1"),
            ("1 << $1", "1ULL << $1"),
            ("$1 && $2", "$2 && $1"),
            ("(char)$1 + 1", "(char)($1 + 1)"),
            ("(signed char)$1", "(char)$1"),
            ("*$1++", "(*$1)++"),
            ("f(($1, $2))", "f($1, $2)"),
            ("$1 ? 1 : 2", "$1 ? 2 : 1"),
            ("{ if ($1) { f(); g(); } }", "{ if ($1) f(); g(); }"),
            ("{ if ($1) { if ($2) f(); } else g(); }", "{ if ($1) if ($2) f(); else g(); }"),
            ("{ int a = 1; int b = 2; return a; }", "{ int a = 1; int b = 2; return b; }"),
            ("{ int x = 0; return $1->x; }", "{ int y = 0; return $1->y; }"),
            ("{ 0, 1 }", "{ 1, 0 }"),
            ("1 / 2", "1.0 / 2"),
        ] {
            assert_ne!(spelling(a), spelling(b), "{a}");
        }
    }

    #[test]
    fn deep_code_is_spelled_as_it_is() {
        lockstep_core::on_large_stack(|| {
            for deep in ["(".repeat(50_000) + "1" + &")".repeat(50_000), "- ".repeat(50_000) + "x"] {
                assert_ne!(spelling(&deep), spelling(&deep.replace(['1', 'x'], "2")));
            }
        });
    }
}

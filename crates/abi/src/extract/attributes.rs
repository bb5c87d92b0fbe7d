//! The attributes of each declaration that matter to callers.

use lockstep_c::Visibility;
use lockstep_c::lex::{Symbol, Token, sym};
use lockstep_c::unit::{Attribute, Shape, Signature, Site, TokenRange};

use super::Extractor;
use crate::attributes::{Role, listed_role};
use crate::code::digest;
use crate::interface::Export;

/// An attribute as a declaration has it.
struct Written<'a> {
    /// Without the underscores around it.
    name: &'a str,
    /// With their parentheses.
    arguments: &'a [Token],
    is_known: bool,
    /// The index of the parameter that it is on.
    parameter: Option<usize>,
}

impl<'a> Extractor<'a> {
    /// Adds those at `site` to the ones of `key`.
    pub(super) fn add_attributes(&mut self, key: impl Fn() -> String, site: Site, signature: Option<&Signature>) {
        let mut found = Vec::new();
        for attribute in self.written_at(site) {
            let arguments: Vec<&str> = attribute.arguments.iter().map(|token| self.text(token.symbol)).collect();
            match (attribute.name, listed_role(attribute.name), attribute.parameter) {
                // It has several spellings, and a function may gain it for one parameter at a time.
                ("nonnull", _, parameter) => {
                    let mut numbers: Vec<usize> = arguments.iter().filter_map(|word| word.parse().ok()).collect();
                    numbers.extend(parameter.map(|index| index + 1));
                    if numbers.is_empty() {
                        let parameters = (1..).zip(signature.into_iter().flat_map(|it| &it.parameters));
                        let pointers =
                            parameters.filter(|(_, it)| matches!(self.unit.resolved(it.ty), Shape::Pointer(_)));
                        numbers.extend(pointers.map(|(number, _)| number));
                    }
                    found.extend(numbers.into_iter().map(|number| format!("nonnull({number})")));
                }
                ("availability", ..) if arguments.contains(&"unavailable") => {
                    found.push(format!("availability{}", arguments.concat()))
                }
                ("cpp_member", ..) => found.push(member_function(&arguments.concat())),
                (_, None, _) if attribute.is_known => {}
                // A message changes nothing, and `malloc` with arguments only names the function that frees.
                (name, Some(Role::Forbids), _) => found.push(name.to_owned()),
                ("malloc", ..) if !arguments.is_empty() => {}
                (name, _, None) => found.push(format!("{name}{}", arguments.concat())),
                (name, _, Some(index)) => found.push(format!("{name}(parameter {}){}", index + 1, arguments.concat())),
            }
        }
        if !found.is_empty() {
            let found = found.into_iter().map(|text| text.replace(';', r"\u{3b}"));
            self.found.attributes.entry(key()).or_default().0.extend(found);
        }
    }

    /// What is `extern "C"` has one symbol in any namespace, but callers in C++ name it by that.
    pub(super) fn add_namespace(&mut self, key: &str, name: Symbol) {
        if let Some(path) = self.header.cpp.paths.get(&name).filter(|path| path.own == name) {
            let attribute = format!("cpp_namespace({})", path.namespace);
            self.found.attributes.entry(key.to_owned()).or_default().0.insert(attribute);
        }
    }

    pub(super) fn export_at(&self, site: Site) -> Export {
        let has_dlls = self.unit.target.has_dlls;
        let mut visibility = self.header.visibility_by_pragma(site);
        for attribute in self.written_at(site) {
            match (attribute.name, attribute.arguments) {
                ("dllexport" | "dllimport", _) if has_dlls => return Export::Marked,
                ("visibility", [_, kind, ..]) => visibility = Some(Visibility::named(self.text(kind.symbol))),
                _ => {}
            }
        }
        match visibility {
            _ if self.marks.exports(site) => Export::Marked,
            Some(Visibility::Shown) if !has_dlls => Export::Marked,
            Some(Visibility::Hidden) if !has_dlls => Export::HiddenByPragma,
            _ => Export::Unmarked,
        }
    }

    fn written_at(&self, site: Site) -> Vec<Written<'a>> {
        let mut written = Vec::new();
        for range in site.tokens.into_iter().filter(|range| range.start < range.end) {
            self.add_written_in(range, &mut written);
        }
        written
    }

    /// Without those in the body of a record or an enum that is defined there.
    fn add_written_in(&self, range: TokenRange, written: &mut Vec<Written<'a>>) {
        let (all, tokens) = (&self.unit.attributes, &self.header.survey.tokens);
        let first = all.partition_point(|it| it.tokens.start < range.start);
        let mut pending = all[first..].iter().take_while(|it| it.tokens.start < range.end).peekable();
        // For each open parenthesis, the commas in it so far. Those of an attribute's own have none.
        let (mut braces, mut lists) = (0_usize, Vec::<Option<usize>>::new());
        for index in range.indices() {
            if pending.peek().is_none() {
                break;
            }
            if let Some(&Attribute { tokens: own, is_known }) = pending.next_if(|it| it.tokens.start as usize == index)
                && braces == 0
            {
                let name = self.text(tokens[index].symbol);
                let name = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")).unwrap_or(name);
                let arguments = &tokens[index + 1..own.end as usize];
                written.push(Written { name, arguments, is_known, parameter: lists.first().copied().flatten() });
            }
            match (tokens[index].symbol, &mut lists[..]) {
                (sym::OPEN_BRACE, _) => braces += 1,
                (sym::CLOSE_BRACE, _) => braces = braces.saturating_sub(1),
                (sym::OPEN, _) => {
                    let before = tokens[..index].last();
                    lists.push(before.is_some_and(|it| it.is_identifier() || it.is(sym::CLOSE)).then_some(0));
                }
                (sym::CLOSE, _) => _ = lists.pop(),
                (sym::COMMA, [Some(commas)]) => *commas += 1,
                _ => {}
            }
        }
    }
}

/// `argument` is its declaration in parentheses. A body has a digest, which keeps a lock and a message short.
fn member_function(argument: &str) -> String {
    match argument.split_once('{') {
        Some((head, body)) => format!("cpp_member{head}{{ {} }})", digest(body)),
        None => format!("cpp_member{}", argument.replace(" ;", "")),
    }
}

//! What follows a record: its layout assertions, and the traits that it cannot derive.

use std::fmt::Write;

use super::Writer;
use super::file::Rank;
use super::records::{Draft, Part};
use super::rules::since;
use super::traits::Traits;
use crate::style::{Trait, TypeKind};
use lockstep_c::unit::Item;

impl Writer<'_> {
    /// At compile time where Rust has `offset_of!`, and as a test before that.
    pub(super) fn write_layout_test(&mut self, draft: &Draft<'_>) {
        if !self.style.layout_tests {
            return;
        }
        let Some(arrangement) = &self.plan.arrangements[draft.id] else {
            return;
        };
        let (name, std, layout) = (&draft.name, self.rules.std, arrangement.layout);
        let is_constant = self.style.rust_minor >= since::OFFSET_OF;
        let mut text = match is_constant {
            true => "const _: () = {\n".to_owned(),
            false => format!("#[test]\nfn bindgen_test_layout_{name}() {{\n"),
        };
        _ = writeln!(text, "    assert!({std}::mem::size_of::<{name}>() == {});", layout.size);
        _ = writeln!(text, "    assert!({std}::mem::align_of::<{name}>() == {});", layout.align);
        let mut members = draft.parts.iter().filter_map(|part| Some((&part.name, part.offset?))).peekable();
        if !is_constant && members.peek().is_some() {
            _ = writeln!(text, "    let __record = {std}::mem::MaybeUninit::<{name}>::uninit();");
            text.push_str("    let __start = __record.as_ptr();\n");
        }
        for (member, offset) in members {
            let found = match is_constant {
                true => format!("{std}::mem::offset_of!({name}, {member})"),
                false => format!("unsafe {{ {std}::ptr::addr_of!((*__start).{member}) }} as usize - __start as usize"),
            };
            _ = writeln!(text, "    assert!({found} == {offset});");
        }
        text.push_str(if is_constant { "};\n" } else { "}\n" });
        self.file.push(if is_constant { Rank::Constant } else { Rank::Function }, text);
    }

    pub(super) fn write_trait_impls(&mut self, draft: &Draft<'_>) {
        if self.plan.arrangements[draft.id].is_none() {
            return;
        }
        let (item, name, std) = (Item::Record(draft.id), &draft.name, self.rules.std);
        let traits = self.traits_of_item(item);
        if !traits.has(Traits::DEFAULT) && self.writes_out(item, Trait::Default) {
            let body = format!("unsafe {{ {std}::mem::MaybeUninit::zeroed().assume_init() }}");
            let text = format!("impl Default for {name} {{\n    fn default() -> Self {{\n        {body}\n    }}\n}}\n");
            self.file.push(Rank::Impl, text);
        }
        if !traits.has(Traits::DEBUG) && self.writes_out(item, Trait::Debug) {
            self.write_debug(name, &self.debug_body(draft));
        }
        if !traits.has(Traits::PARTIAL_EQ) && traits.has(Traits::COMPARABLE) && self.writes_out(item, Trait::PartialEq)
        {
            let other = self.local_name("other");
            let equal =
                |part| Some(format!("{} == {}", self.read(draft, part, "self")?, self.read(draft, part, &other)?));
            let body = draft.parts.iter().filter_map(equal).collect::<Vec<_>>().join("\n            && ");
            let method = format!("fn eq(&self, {other}: &{name}) -> bool {{\n        {body}\n    }}");
            self.file.push(Rank::Impl, format!("impl {std}::cmp::PartialEq for {name} {{\n    {method}\n}}\n"));
        }
    }

    /// An expression for a member that can be borrowed, if there is one.
    fn read(&self, draft: &Draft<'_>, part: &Part, owner: &str) -> Option<String> {
        let (name, inner) = (&part.name, if part.is_wrapped { ".0" } else { "" });
        match part.offset {
            None => Some(format!("{owner}.{name}()")),
            Some(_) if self.is_packed(draft.id) => {
                self.is_copy(part.ty).then(|| format!("({{ {owner}.{name}{inner} }})"))
            }
            Some(_) => Some(format!("{owner}.{name}")),
        }
    }

    /// Members that cannot be printed are passed over.
    fn debug_body(&self, draft: &Draft<'_>) -> String {
        let name = &draft.name;
        if draft.kind == TypeKind::Union {
            return format!("f.write_str(\"{name} {{ union }}\")");
        }
        let mut body = format!("f.debug_struct({name:?})");
        for part in draft.parts.iter().filter(|part| self.traits_of(part.ty).has(Traits::PRINTABLE)) {
            if let Some(value) = self.read(draft, part, "self") {
                _ = write!(body, "\n            .field({:?}, &{value})", part.name);
            }
        }
        body + "\n            .finish()"
    }

    /// `body` starts with the formatter, `f`.
    pub(super) fn write_debug(&mut self, name: &str, body: &str) {
        let (std, formatter) = (self.rules.std, self.local_name("f"));
        let heading = format!("fn fmt(&self, {formatter}: &mut {std}::fmt::Formatter<'_>) -> {std}::fmt::Result");
        let method = format!("{heading} {{\n        {formatter}{}\n    }}", &body[1..]);
        self.file.push(Rank::Impl, format!("impl {std}::fmt::Debug for {name} {{\n    {method}\n}}\n"));
    }
}

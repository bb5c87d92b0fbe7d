//! Functions and variables.

use super::Writer;
use super::annotations::Annotator;
use super::catalog::item_of;
use super::loader::{Loaded, Symbol};
use super::namespaces::plain_name;
use super::rules::{Rules, identifier};
use super::types::parameter_list;
use crate::bind::names::ascii;
use crate::style::{FoundKind, RustStyle};
use crate::{Header, NameKind};
use lockstep_c::unit::{CONST, Object, Shape, Signature, Type, Unlinkable};

/// Functions of the C library whose types clang knows itself, without typedefs. So bindgen's `strlen` gives a `c_ulong`.
#[rustfmt::skip]
const CLANG_BUILTINS: &[&str] = &[
    "aligned_alloc", "alloca", "bcmp", "bzero", "calloc", "fread", "fwrite", "malloc", "memalign", "memccpy",
    "memchr", "memcmp", "memcpy", "memmove", "mempcpy", "memset", "realloc", "snprintf", "stpncpy", "strcspn",
    "strlcat", "strlcpy", "strlen", "strncasecmp", "strncat", "strncmp", "strncpy", "strndup", "strspn", "strxfrm",
    "vfork", "vsnprintf", "wcschr", "wcscmp", "wcslen", "wcsncmp", "wmemchr", "wmemcmp", "wmemcpy", "wmemmove",
];

/// A function or a variable that the patterns ask for.
pub(super) struct Chosen<'a> {
    pub(super) object: &'a Object,
    kind: NameKind,
    /// The name that patterns see.
    c_name: String,
    is_blocked: bool,
}

/// The first wanted declaration of each. Blocked ones are among them, since their types are still written.
pub(super) fn choose<'a>(
    header: &'a Header,
    style: &RustStyle,
    rules: &Rules<'_>,
    annotator: Annotator<'_>,
) -> Vec<Chosen<'a>> {
    let (unit, filter, files) = (&header.parsed.unit, &header.parsed.filter, &header.parsed.files);
    let (mut seen, mut inline) = (vec![false; unit.linkages.len()], vec![false; unit.linkages.len()]);
    for object in &unit.objects {
        inline[object.linkage] |= object.is_inline;
    }
    let mut chosen = Vec::new();
    for object in &unit.objects {
        let (linkage, pos) = (&unit.linkages[object.linkage], object.site.pos);
        let is_function = unit.signature(object.ty).is_some();
        let is_wrapped = style.wrapper_suffix.is_some() && is_static(linkage.unlinkable);
        let is_on = match is_function {
            true => style.functions && !linkage.hidden && (!object.is_inline || style.inline_functions || is_wrapped),
            false => style.variables,
        };
        if !is_on || seen[object.linkage] || (is_function && inline[object.linkage] && object.is_static && !is_wrapped)
        {
            continue;
        }
        let (kind, own) = (if is_function { NameKind::Function } else { NameKind::Variable }, header.text(object.name));
        let c_name = (is_function || !object.is_static).then(|| rules.hooks.object_name(kind, own)).flatten();
        let c_name = c_name.unwrap_or_else(|| own.to_owned());
        if filter.allows(files, pos, kind, &identifier(&c_name)) {
            seen[object.linkage] = true;
            let is_blocked =
                filter.blocks_kind(Some(pos), kind, &identifier(&c_name)) || annotator.at(object.site).hide;
            chosen.push(Chosen { object, kind, c_name, is_blocked });
        }
    }
    chosen
}

fn is_static(unlinkable: Option<Unlinkable>) -> bool {
    matches!(unlinkable, Some(Unlinkable::Static | Unlinkable::StaticInline))
}

impl<'a> Writer<'a> {
    pub(super) fn write_object(&mut self, chosen: &Chosen<'a>) {
        let object = chosen.object;
        let written = match self.plan.signature(object) {
            _ if chosen.is_blocked => Ok(()),
            Some(signature) => self.write_function(chosen, signature),
            None => self.write_variable(chosen),
        };
        if let Err(reason) = written {
            self.plan.leave_out(&format!("`{}`", self.header.text(object.name)), object.site, &reason);
        }
    }

    fn write_variable(&mut self, chosen: &Chosen<'a>) -> Result<(), String> {
        let (object, linkage) = (chosen.object, &self.unit.linkages[chosen.object.linkage]);
        if let Some((ty, value)) = object.value.and_then(|value| self.known_value(object.ty, value)) {
            self.write_constant(&chosen.c_name, object.site, &ty, &value);
            return Ok(());
        }
        if let Some(unlinkable) = linkage.unlinkable {
            return Err(unlinkable.reason().to_owned());
        }
        let (name, ty) = (self.claim(chosen), self.spell_named(linkage.ty, &chosen.c_name));
        let (doc, symbol) = (self.doc(object.site, 1), self.symbol(chosen)?);
        self.announce_value(FoundKind::Variable, self.header.text(object.name), &name, object.site);
        if self.style.loader.is_some() {
            self.loaded.push(Symbol { name, symbol, attributes: doc, what: Loaded::Variable(ty) });
            return Ok(());
        }
        let mutable = if self.is_read_only(linkage.ty) { "" } else { "mut " };
        self.file
            .push_extern("C", format!("{doc}{}    pub static {mutable}{name}: {ty};\n", link_name(&name, &symbol)));
        Ok(())
    }

    /// As in bindgen, a `const` behind a typedef or two dimensions does not count.
    fn is_read_only(&self, ty: Type) -> bool {
        let element = if let Shape::Array(element, _) = self.unit.shape(ty) { element } else { ty };
        (ty.qualifiers | element.qualifiers) & CONST != 0
    }

    fn write_function(&mut self, chosen: &Chosen<'a>, signature: &'a Signature) -> Result<(), String> {
        let (object, linkage) = (chosen.object, &self.unit.linkages[chosen.object.linkage]);
        let suffix = if is_static(linkage.unlinkable) { self.style.wrapper_suffix.as_deref() } else { None };
        match linkage.unlinkable {
            _ if suffix.is_some() && signature.variadic => return Err("C cannot pass its arguments on".to_owned()),
            Some(Unlinkable::OnlyInline) if self.style.inline_functions => {}
            Some(Unlinkable::Overloaded) => {}
            Some(unlinkable) if suffix.is_none() => return Err(unlinkable.reason().to_owned()),
            _ => {}
        }
        let abi = self.abi(signature, &chosen.c_name).map_err(|obstacle| self.plan.lacks(obstacle))?.to_owned();
        let (mut parameters, result) = self.function_types(object, signature);
        let mut is_variadic = signature.variadic;
        let (mut symbol, mut name) = (self.symbol(chosen)?, self.claim(chosen));
        if let Some(suffix) = suffix {
            symbol = [self.header.text(object.name), suffix].concat();
            let variadic = self
                .list_parameter(signature)
                .and_then(|at| Some((at, self.rules.hooks.variadic_wrapper(&chosen.c_name)?)));
            self.add_wrapper(object, signature, &symbol, variadic.as_ref().map(|&(at, _)| at));
            if let Some((at, new_name)) = variadic {
                (_, name, is_variadic) = (parameters.remove(at), self.plan.values.claim(new_name).into_owned(), true);
            }
        }
        self.announce_value(FoundKind::Function, self.header.text(object.name), &name, object.site);
        let must_use = if self.must_use_result(object, signature) { "    #[must_use]\n" } else { "" };
        let attributes = self.doc(object.site, 1) + must_use;
        if self.style.loader.is_some() {
            let what = Loaded::Function { abi, parameters, is_variadic, result };
            self.loaded.push(Symbol { name, symbol, attributes, what });
            return Ok(());
        }
        let (link, list) = (link_name(&name, &symbol), parameter_list(&parameters, is_variadic));
        self.file.push_extern(&abi, format!("{attributes}{link}    pub fn {name}({list}){result};\n"));
        Ok(())
    }

    /// Its parameters, and its result with the arrow.
    fn function_types(&self, object: &Object, signature: &Signature) -> (Vec<(String, String)>, String) {
        let is_built_in = !object.is_static && CLANG_BUILTINS.binary_search(&self.header.text(object.name)).is_ok();
        self.resolves_integers.set(is_built_in && self.style.library_builtins);
        let diverges = signature.noreturn || (self.style.function_attributes && object.says_noreturn);
        let types = (self.parameters(signature), self.result(signature, diverges));
        self.resolves_integers.set(false);
        types
    }

    fn must_use_result(&self, object: &Object, signature: &Signature) -> bool {
        (self.style.function_attributes && self.unit.linkages[object.linkage].must_use)
            || item_of(self.unit.shape(signature.returns)).is_some_and(|item| self.must_use(item))
    }

    /// Overloads, and functions that are renamed alike, are numbered from the second on.
    fn claim(&mut self, chosen: &Chosen<'a>) -> String {
        let is_renamed = chosen.c_name != self.header.text(chosen.object.name);
        let plain = if is_renamed {
            chosen.c_name.as_str().into()
        } else {
            plain_name(self.header, self.style, chosen.object.name)
        };
        let name = ascii(&self.rules.item_name(chosen.kind, &plain)).into_owned();
        let earlier = self.overloads.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0);
        self.plan.values.claim(if *earlier == 0 { name } else { format!("{name}{earlier}") }).into_owned()
    }

    /// What to give `link_name`. LLVM adds no prefix to a name that starts with `\u{1}`.
    fn symbol(&self, chosen: &Chosen<'a>) -> Result<String, String> {
        let (header, object) = (self.header, chosen.object);
        match self.rules.hooks.symbol(chosen.kind, &chosen.c_name) {
            Some(exact) => Ok(format!("\u{1}{exact}")),
            None if self.unit.linkages[object.linkage].overloaded => header
                .parsed
                .linker_symbol(object)
                .map(|exact| format!("\u{1}{exact}"))
                .ok_or(Unlinkable::Overloaded.reason().into()),
            None if self.style.exact_symbols => Ok(header.parsed.symbol(object).into_owned()),
            None => Ok(chosen.c_name.clone()),
        }
    }
}

fn link_name(name: &str, symbol: &str) -> String {
    if name == symbol { String::new() } else { format!("    #[link_name = {symbol:?}]\n") }
}

//! Which declarations are wanted, and which types those need.

use std::path::Path;

use lockstep_core::{Diagnostic, Loader};
use regex_lite::Regex;

use crate::lex::{Files, Pos, Symbol};
use crate::unit::{Binding, Constant, Item, Object, Origin, Shape, Type, Unit};
use crate::{Header, Options};

/// The `allow` and `block` patterns, each with its text.
pub(crate) struct Filter {
    allow: Vec<(String, Regex)>,
    block: Vec<(String, Regex)>,
}

impl Filter {
    pub(crate) fn new(options: &Options, loader: &dyn Loader) -> Result<Filter, Diagnostic> {
        if let Some(missing) = options.also.iter().find(|path| loader.kind(path).is_none()) {
            return Err(Diagnostic::error(
                "c-option",
                format!("`--also {}` names no folder or file", missing.display()),
            ));
        }
        let compile = |pattern: &String| match Regex::new(pattern).and_then(|_| Regex::new(&format!("^(?:{pattern})$")))
        {
            Ok(regex) => Ok((pattern.clone(), regex)),
            Err(cause) => {
                Err(Diagnostic::error("c-option", format!("`{pattern}` is not a regular expression: {cause}")))
            }
        };
        let all = |patterns: &[String]| patterns.iter().map(compile).collect::<Result<_, _>>();
        Ok(Filter { allow: all(&options.allow)?, block: all(&options.block)? })
    }

    pub(crate) fn blocks(&self, name: &str) -> bool {
        self.block.iter().any(|(_, regex)| regex.is_match(name))
    }

    /// Whether something that is declared at `pos` under these names is wanted for its own sake.
    pub(crate) fn wants<'a>(&self, files: &Files, pos: Pos, names: impl IntoIterator<Item = &'a str> + Clone) -> bool {
        let allowed = match self.allow.is_empty() {
            true => files.file_of(pos).own,
            false => names.clone().into_iter().any(|name| self.allow.iter().any(|(_, regex)| regex.is_match(name))),
        };
        allowed && !names.into_iter().any(|name| self.blocks(name))
    }
}

/// Why a type is in the output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Unused,
    Needed,
    Wanted,
}

pub(crate) struct Selection<'a> {
    /// The first wanted declaration of each function and variable.
    pub(crate) objects: Vec<&'a Object>,
    /// The wanted ones, and the enumerators of every enum that is used.
    pub(crate) constants: Vec<&'a Constant>,
    pub(crate) records: Vec<Use>,
    pub(crate) enums: Vec<Use>,
    pub(crate) typedefs: Vec<Use>,
}

impl<'a> Selection<'a> {
    /// With `for_bindings`, nothing is needed for a `static` function or to define `uint32_t` and its kin.
    pub(crate) fn of(header: &'a Header, for_bindings: bool) -> Self {
        let unit = &header.unit;
        let (mut seen, mut objects) = (vec![false; unit.linkages.len()], Vec::new());
        for object in &unit.objects {
            if header.wants(object.site.pos, [Some(object.name)]) && !std::mem::replace(&mut seen[object.linkage], true)
            {
                objects.push(object);
            }
        }
        let uses = |count, item: fn(usize) -> Item| -> Vec<Use> {
            (0..count).map(|id| if header.wants_item(item(id)) { Use::Wanted } else { Use::Unused }).collect()
        };
        let mut selection = Selection {
            objects,
            constants: Vec::new(),
            records: uses(unit.records.len(), Item::Record),
            enums: uses(unit.enums.len(), Item::Enum),
            typedefs: uses(unit.typedefs.len(), Item::Typedef),
        };
        let wanted: Vec<bool> =
            unit.constants.iter().map(|each| header.wants(each.site.pos, [Some(each.name)])).collect();

        let mut pending: Vec<Type> = Vec::new();
        for object in &selection.objects {
            let linkage = &unit.linkages[object.linkage];
            if !for_bindings || linkage.unlinkable.is_none() {
                pending.extend([linkage.ty, object.ty]);
            }
        }
        let constants = unit.constants.iter().zip(&wanted);
        pending.extend(constants.clone().filter(|(_, wanted)| **wanted).map(|(constant, _)| match constant.origin {
            Origin::Enumerator(id) => unit.enums[id].ty,
            Origin::Macro | Origin::Static => constant.value.ty,
        }));
        for &item in unit.items.iter().filter(|&&item| *selection.use_of(item) == Use::Wanted) {
            header.push_contents(item, &mut pending);
        }
        selection.follow(header, pending, for_bindings);

        for (index, (constant, &wanted)) in constants.enumerate() {
            let is_needed = matches!(constant.origin, Origin::Enumerator(id) if selection.enums[id] != Use::Unused);
            let is_hidden =
                !matches!(unit.bindings.get(constant.name), Binding::Constant(last) if last as usize == index);
            if !is_hidden && (wanted || (is_needed && !header.filter.blocks(header.text(constant.name)))) {
                selection.constants.push(constant);
            }
        }
        selection
    }

    fn use_of(&mut self, item: Item) -> &mut Use {
        match item {
            Item::Record(id) => &mut self.records[id],
            Item::Enum(id) => &mut self.enums[id],
            Item::Typedef(id) => &mut self.typedefs[id],
        }
    }

    fn follow(&mut self, header: &Header, mut pending: Vec<Type>, for_bindings: bool) {
        while let Some(ty) = pending.pop() {
            let item = match header.unit.shape(ty) {
                Shape::Typedef(id) if for_bindings && crate::bind::standard_integer(header, id).is_some() => continue,
                Shape::Typedef(id) => Item::Typedef(id),
                Shape::Record(id) => Item::Record(id),
                Shape::Enum(id) => Item::Enum(id),
                other => {
                    pending.extend(header.unit.children(other));
                    continue;
                }
            };
            if *self.use_of(item) == Use::Unused {
                *self.use_of(item) = Use::Needed;
                header.push_contents(item, &mut pending);
            }
        }
    }
}

/// Where a type is declared, and what it is called.
fn identity(unit: &Unit, item: Item) -> (Option<Pos>, [Option<Symbol>; 2]) {
    let (site, name, typedef) = match item {
        Item::Record(id) => (unit.records[id].site, unit.records[id].tag, unit.records[id].typedef),
        Item::Enum(id) => (Some(unit.enums[id].site), unit.enums[id].tag, unit.enums[id].typedef),
        Item::Typedef(id) => (unit.typedefs[id].site, None, Some(id)),
    };
    (site.map(|site| site.pos), [name, typedef.map(|id| unit.typedefs[id].name)])
}

impl Header {
    fn wants<const N: usize>(&self, pos: Pos, names: [Option<Symbol>; N]) -> bool {
        self.filter.wants(&self.files, pos, names.into_iter().flatten().map(|name| self.text(name)))
    }

    fn wants_item(&self, item: Item) -> bool {
        let (pos, names) = identity(&self.unit, item);
        let is_in_blocked_record = |id: usize| {
            let mut parents =
                std::iter::successors(self.unit.records[id].first_use.0, |&id| self.unit.records[id].first_use.0);
            parents.any(|parent| self.blocks(Item::Record(parent)))
        };
        pos.is_some_and(|pos| self.wants(pos, names))
            && !matches!(item, Item::Record(id) if names == [None; 2] && is_in_blocked_record(id))
    }

    pub(crate) fn blocks(&self, item: Item) -> bool {
        identity(&self.unit, item).1.into_iter().flatten().any(|name| self.filter.blocks(self.text(name)))
    }

    /// Adds the types that the definition of `item` uses. A blocked record is opaque, and uses none.
    fn push_contents(&self, item: Item, pending: &mut Vec<Type>) {
        match item {
            Item::Record(id) if !self.blocks(item) => {
                pending.extend(self.unit.records[id].fields.iter().map(|field| field.ty))
            }
            Item::Typedef(id) => pending.push(self.unit.typedefs[id].target),
            Item::Record(_) | Item::Enum(_) => {}
        }
    }

    /// Says when a pattern matches nothing, or when the header only includes others.
    pub(crate) fn selection_warnings(&self, path: &Path) -> Vec<Diagnostic> {
        let unit = &self.unit;
        let items = (0..unit.records.len())
            .map(Item::Record)
            .chain(unit.items.iter().copied())
            .map(|item| identity(unit, item));
        let objects = unit.objects.iter().map(|object| (object.site.pos, object.name));
        let values = objects.chain(unit.constants.iter().map(|constant| (constant.site.pos, constant.name)));
        let declared = values.map(|(pos, name)| (Some(pos), [Some(name), None])).chain(items);

        let matches_nothing = |(_, regex): &&(String, Regex)| {
            let names = declared.clone().flat_map(|(_, names)| names).flatten();
            !names.chain(self.macros.defined().map(|found| found.name)).any(|name| regex.is_match(self.text(name)))
        };
        let idle = self.filter.allow.iter().chain(&self.filter.block).filter(matches_nothing).map(|(pattern, _)| {
            Diagnostic::warning("c-idle-pattern", format!("the pattern `{pattern}` matches no name"))
                .help("a pattern is a regular expression for a whole name, such as `png_.*`")
        });
        let mut warnings: Vec<_> = idle.map(|warning| warning.in_file(path)).collect();
        let mut places = declared.clone().filter_map(|(pos, _)| pos).peekable();
        if self.filter.allow.is_empty() && places.peek().is_some() && !places.any(|pos| self.files.file_of(pos).own) {
            let warning =
                Diagnostic::warning("c-nothing-declared", "this header declares nothing itself").in_file(path);
            warnings.push(warning.help("name the folder of the headers that it includes with `--also`"));
        }
        warnings
    }
}

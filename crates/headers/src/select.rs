//! Which declarations are wanted, and which types those need.

use lockstep_c::lex::{Pos, Symbol};
use lockstep_c::unit::{Binding, Constant, Item, Object, Origin, Shape, Type, TypedefId, Unit};

use crate::{Header, NameKind};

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

/// Which types are wanted for their own sake, and which others each of them brings.
pub(crate) trait Follow {
    /// Whether a parameter that has decayed still needs the type that it was declared with.
    const DECLARED_PARAMETERS: bool = false;

    fn wants(&self, item: Item) -> bool;

    /// Whether the language has this typedef itself.
    fn is_built_in(&self, id: TypedefId) -> bool;

    /// Adds the types that the definition of `item` uses.
    fn push_contents(&self, item: Item, pending: &mut Vec<Type>);
}

/// What a selection by C's names is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
enum Purpose {
    Model,
    Bindings,
    /// Bindings to which the user can add types.
    OpenBindings,
}

struct ByName<'a>(&'a Header, Purpose);

impl Follow for ByName<'_> {
    fn wants(&self, item: Item) -> bool {
        self.0.wants_item(item)
    }

    fn is_built_in(&self, id: TypedefId) -> bool {
        self.1 >= Purpose::Bindings && crate::bind::standard_integer(self.0, id).is_some()
    }

    /// A blocked record is opaque, and uses none.
    fn push_contents(&self, item: Item, pending: &mut Vec<Type>) {
        let ByName(header, purpose) = *self;
        match item {
            _ if purpose == Purpose::OpenBindings && header.leaves_to_user(item) => {}
            Item::Record(id) if !header.blocks(item) => {
                pending.extend(header.parsed.unit.records[id].fields.iter().map(|field| field.ty))
            }
            Item::Typedef(id) => pending.push(header.parsed.unit.typedefs[id].target),
            Item::Record(_) | Item::Enum(_) => {}
        }
    }
}

impl<'a> Selection<'a> {
    /// With `for_bindings`, nothing is needed for a `static` function or to define `uint32_t` and its kin.
    pub(crate) fn of(header: &'a Header, for_bindings: bool) -> Self {
        Selection::by_name(header, if for_bindings { Purpose::Bindings } else { Purpose::Model })
    }

    /// The same for bindings, without what only the types that the user supplies would need.
    pub(crate) fn without_supplied(header: &'a Header) -> Self {
        Selection::by_name(header, Purpose::OpenBindings)
    }

    fn by_name(header: &'a Header, purpose: Purpose) -> Self {
        let unit = &header.parsed.unit;
        let (mut seen, mut objects, mut pending) = (vec![false; unit.linkages.len()], Vec::new(), Vec::new());
        for object in &unit.objects {
            let kind = if unit.signature(object.ty).is_some() { NameKind::Function } else { NameKind::Variable };
            if header.wants(object.site.pos, kind, [Some(object.name)])
                && !std::mem::replace(&mut seen[object.linkage], true)
            {
                objects.push(object);
                let linkage = &unit.linkages[object.linkage];
                if purpose == Purpose::Model || linkage.unlinkable.is_none() {
                    pending.extend([linkage.ty, object.ty]);
                }
            }
        }
        let is_wanted = |each: &Constant| header.wants(each.site.pos, NameKind::Variable, [Some(each.name)]);
        let wanted: Vec<bool> = unit.constants.iter().map(is_wanted).collect();
        let constants = unit.constants.iter().zip(&wanted);
        pending.extend(constants.clone().filter(|(_, wanted)| **wanted).map(|(constant, _)| match constant.origin {
            Origin::Enumerator(id) => unit.enums[id].ty,
            Origin::Macro | Origin::Static => constant.value.ty,
        }));
        let mut selection = Selection { objects, ..Selection::reach(unit, &ByName(header, purpose), pending) };

        for (index, (constant, &wanted)) in constants.enumerate() {
            let is_needed = matches!(constant.origin, Origin::Enumerator(id) if selection.enums[id] != Use::Unused);
            let is_hidden =
                !matches!(unit.bindings.get(constant.name), Binding::Constant(last) if last as usize == index);
            let (pos, name) = (Some(constant.site.pos), header.text(constant.name));
            if !is_hidden && (wanted || (is_needed && !header.parsed.filter.blocks_kind(pos, NameKind::Variable, name)))
            {
                selection.constants.push(constant);
            }
        }
        selection
    }

    /// The types that `rules` wants, and all that those and the `pending` ones lead to.
    pub(crate) fn reach<F: Follow>(unit: &Unit, rules: &F, mut pending: Vec<Type>) -> Self {
        let mut uses = |count, item: fn(usize) -> Item| -> Vec<Use> {
            let start = |id| match rules.wants(item(id)).then(|| rules.push_contents(item(id), &mut pending)) {
                Some(()) => Use::Wanted,
                None => Use::Unused,
            };
            (0..count).map(start).collect()
        };
        let mut selection = Selection {
            objects: Vec::new(),
            constants: Vec::new(),
            records: uses(unit.records.len(), Item::Record),
            enums: uses(unit.enums.len(), Item::Enum),
            typedefs: uses(unit.typedefs.len(), Item::Typedef),
        };
        while let Some(ty) = pending.pop() {
            let (item, usage) = match unit.shape(ty) {
                Shape::Typedef(id) if rules.is_built_in(id) => continue,
                Shape::Typedef(id) => (Item::Typedef(id), &mut selection.typedefs[id]),
                Shape::Record(id) => (Item::Record(id), &mut selection.records[id]),
                Shape::Enum(id) => (Item::Enum(id), &mut selection.enums[id]),
                Shape::Function(index) if F::DECLARED_PARAMETERS => {
                    let signature = &unit.signatures[index];
                    pending.extend(signature.parameters.iter().map(|each| each.declared).chain([signature.returns]));
                    continue;
                }
                other => {
                    pending.extend(unit.children(other));
                    continue;
                }
            };
            if *usage == Use::Unused {
                *usage = Use::Needed;
                rules.push_contents(item, &mut pending);
            }
        }
        selection
    }

    pub(crate) fn use_of(&self, item: Item) -> Use {
        match item {
            Item::Record(id) => self.records[id],
            Item::Enum(id) => self.enums[id],
            Item::Typedef(id) => self.typedefs[id],
        }
    }
}

impl Header {
    fn wants<const N: usize>(&self, pos: Pos, kind: NameKind, names: [Option<Symbol>; N]) -> bool {
        self.parsed.filter.wants_kind(
            &self.parsed.files,
            pos,
            kind,
            names.into_iter().flatten().map(|name| self.text(name)),
        )
    }

    fn wants_item(&self, item: Item) -> bool {
        let (pos, names) = self.parsed.unit.identity(item);
        let is_in_blocked_record = |id: usize| {
            let mut parents = std::iter::successors(self.parsed.unit.records[id].first_use.0, |&id| {
                self.parsed.unit.records[id].first_use.0
            });
            parents.any(|parent| self.blocks(Item::Record(parent)))
        };
        pos.is_some_and(|pos| self.wants(pos, NameKind::Type, names))
            && !matches!(item, Item::Record(id) if names == [None; 2] && is_in_blocked_record(id))
    }

    pub(crate) fn blocks(&self, item: Item) -> bool {
        let (pos, names) = self.parsed.unit.identity(item);
        names.into_iter().flatten().any(|name| self.parsed.filter.blocks_kind(pos, NameKind::Type, self.text(name)))
    }

    /// Whether Rust names a type without defining it. So it does with one that is blocked as a type or by its file, and
    /// with a blocked typedef whose record would otherwise come back under another name.
    pub(crate) fn leaves_to_user(&self, item: Item) -> bool {
        let (pos, names) = self.parsed.unit.identity(item);
        let hides_record = |id: TypedefId| {
            let target = self.parsed.unit.resolved(self.parsed.unit.typedefs[id].target);
            matches!(target, Shape::Record(record) if !self.blocks(Item::Record(record)))
        };
        names.into_iter().flatten().any(|name| self.parsed.filter.blocks_as(pos, NameKind::Type, self.text(name)))
            || matches!(item, Item::Typedef(id) if self.blocks(item) && hides_record(id))
    }
}

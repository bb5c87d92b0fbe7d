//! How a reader chooses among the alternatives of a union that has no key for each.

use super::{Item, Layout, Shape, Ty};

impl<'a> Layout<'a> {
    /// The item of an alternative that is stored as an object with known keys.
    fn object(&self, ty: &Ty) -> Option<&Item<'a>> {
        let item = &self.items[ty.item()?];
        (matches!(item.shape, Shape::Struct | Shape::Tagged) && !item.is_array).then_some(item)
    }

    /// The keys that tell an alternative from the others, if it has any.
    pub(in crate::generate) fn keys(&self, ty: &Ty) -> Option<Vec<&'a str>> {
        let item = self.object(ty)?;
        let fields = item.slots.iter().flat_map(|slot| slot.keys.iter().copied());
        Some(item.tag.map(|tag| tag.key.as_str()).into_iter().chain(fields).collect())
    }

    /// Whether reading an object as `ty` loses the keys that it does not know.
    pub(in crate::generate) fn drops_keys(&self, ty: &Ty) -> bool {
        self.object(ty).is_some_and(|item| !item.keeps_unknown_keys())
    }

    /// Whether one of an item's alternatives can take an object with any keys.
    pub(in crate::generate) fn is_open(&self, item: &Item<'_>) -> bool {
        let is_wrapper = |&held: &usize| self.items[held].shape == Shape::Wrapper;
        item.slots
            .iter()
            .any(|slot| matches!(slot.ty, Ty::Map(..) | Ty::Any) || slot.ty.items(true).iter().any(is_wrapper))
    }

    /// Whether a reader goes on to the alternatives that know fewer of an object's keys, as named readers do.
    pub(in crate::generate) fn is_ranked(&self, item: &Item<'_>) -> bool {
        item.shape == Shape::Untagged
            && item.slots.iter().filter_map(|slot| self.object(&slot.ty)).any(|it| it.has_reader)
    }

    /// The indices of a struct's slots. Constants come first, so that a wrong alternative fails before it recurses.
    pub(in crate::generate) fn reading_order(&self, item: &Item<'_>) -> Vec<usize> {
        let is_constant = |ty: &Ty| ty.item().is_some_and(|index| self.items[index].shape == Shape::Enum);
        let mut order = Vec::from_iter(0..item.slots.len());
        order.sort_by_key(|&index| !item.is_array && !is_constant(item.slots[index].stored_ty()));
        order
    }

    /// Puts structs first, the one with the fewest fields leading, so that the closest fit is tried first.
    pub(super) fn order_alternatives(&mut self) {
        for index in 0..self.items.len() {
            if self.items[index].shape == Shape::Untagged {
                let mut slots = std::mem::take(&mut self.items[index].slots);
                slots.sort_by_key(|slot| self.object(&slot.ty).map_or(usize::MAX, |item| item.slots.len()));
                self.items[index].slots = slots;
            }
        }
    }
}

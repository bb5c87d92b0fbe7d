//! Taking back a declaration that has failed part of the way through.

use super::{Binding, Origin, Unit};

/// How much a unit held.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    objects: usize,
    linkages: usize,
    constants: usize,
}

impl Unit {
    pub(crate) fn mark(&self) -> Mark {
        Mark { objects: self.objects.len(), linkages: self.linkages.len(), constants: self.constants.len() }
    }

    /// Whether a function that needs a symbol has been declared.
    pub(crate) fn has_function_since(&self, mark: Mark) -> bool {
        self.objects[mark.objects..].iter().any(|object| !object.is_static && self.signature(object.ty).is_some())
    }

    /// Forgets the functions, variables and constants. The types stay, and a record that was begun is incomplete.
    pub(crate) fn forget_since(&mut self, mark: Mark) {
        for object in self.objects.drain(mark.objects..).filter(|object| object.linkage >= mark.linkages) {
            *self.bindings.at(object.name) = Binding::Undeclared;
        }
        for constant in self.constants.drain(mark.constants..) {
            *self.bindings.at(constant.name) = Binding::Undeclared;
            let Origin::Enumerator(id) = constant.origin else { continue };
            self.enums[id].enumerators.clear();
        }
    }
}

//! Stored forms that a user states, where only running code could tell.

use crate::{Body, Code, Model, Origin, Type};

/// What a user says that something writes.
#[derive(Clone, Debug)]
pub enum StoredForm {
    /// A value of this type.
    Type(Type),
    /// What its fields and their types say, whatever its code does.
    Declared,
}

impl Model {
    /// Makes `name` write `form`, and says whether anything has that name.
    ///
    /// The name is that of a type, of a type that the model does not define, of `Type.field`, or of some code.
    pub fn state_form(&mut self, name: &str, form: &StoredForm) -> bool {
        let mut is_found = false;
        if let Some(definition) = self.types.get_mut(name) {
            is_found = true;
            reveal(&mut definition.storage.code, |_| true);
            if let StoredForm::Type(ty) = form {
                (definition.body, definition.storage) = (Body::Alias(ty.clone()), Default::default());
            }
        }
        if let Some(origin) = self.origin_of_field(name) {
            is_found = true;
            // The types that inherit the field have it from the same line.
            for field in self.types.values_mut().flat_map(|definition| definition.fields_mut()) {
                if field.origin.location == origin.location {
                    reveal(&mut field.code, |_| true);
                    if let StoredForm::Type(ty) = form {
                        field.written = Some(ty.clone());
                    }
                }
            }
        }
        match form {
            StoredForm::Type(ty) => is_found | self.replace_opaque(name, ty),
            StoredForm::Declared => {
                is_found |= reveal(&mut self.code, |code| code.name == name);
                for definition in self.types.values_mut() {
                    is_found |= reveal(&mut definition.storage.code, |code| code.name == name);
                }
                is_found
            }
        }
    }

    fn origin_of_field(&self, name: &str) -> Option<Origin> {
        let (owner, field) = name.rsplit_once('.')?;
        Some(self.types.get(owner)?.fields().iter().find(|it| it.name == field)?.origin.clone())
    }

    fn replace_opaque(&mut self, name: &str, stated: &Type) -> bool {
        let is_named = |ty: &Type| matches!(ty, Type::Opaque(own) if own == name);
        let mut is_found = false;
        for definition in self.types.values_mut() {
            if definition.types().flat_map(Type::parts).any(is_named) {
                is_found = true;
                definition.retype(|ty| ty.map(&|part| if is_named(&part) { stated.clone() } else { part }));
            }
        }
        is_found
    }
}

/// Takes the code that `is_meant` to leave the stored form as it is declared. Says whether there was any.
fn reveal(all: &mut [Code], is_meant: impl Fn(&Code) -> bool) -> bool {
    let mut is_found = false;
    for code in all.iter_mut().filter(|code| is_meant(code)) {
        (code.hides_form.0, is_found) = (false, true);
    }
    is_found
}

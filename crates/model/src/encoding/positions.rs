//! What is left of a type where its fields are told apart by their positions.

use std::collections::BTreeSet;

use super::Structs;
use crate::{Absence, Arm, Body, Definition, Model, Tagging, UnknownKeys};

/// Whether a struct has keys even where others have none, since those of a flattened field cannot be counted.
pub(super) fn keeps_keys(declared: &Definition, flattened_only: &BTreeSet<&str>) -> bool {
    declared.fields().iter().any(|field| field.is_flattened) || flattened_only.contains(&*declared.name)
}

/// `stored` is `declared`, flattened.
pub(super) fn store_by_position(stored: &mut Model, declared: &Model, structs: Structs) {
    let lenders = Vec::from_iter(stored.mere_bases().into_iter().map(str::to_owned));
    let lenders = lenders.iter().map(String::as_str).collect();
    for (Definition { body, storage, .. }, declared) in stored.types.values_mut().zip(declared.types.values()) {
        match body {
            Body::Struct(fields) if !keeps_keys(declared, &lenders) => {
                (storage.is_array, storage.unknown_keys) = (true, UnknownKeys::Forbid);
                for field in fields {
                    field.require_in_array();
                    if structs == Structs::Packed {
                        field.absence = Absence::Refused;
                    }
                }
            }
            Body::Union(arms) => {
                storage.is_array = structs == Structs::Packed;
                // The fields of an arm that is not known would be items too many.
                if matches!(storage.tagging, Tagging::Inside { .. }) {
                    for arm in arms {
                        arm.arm = Arm::Holding;
                    }
                }
            }
            _ => {}
        }
    }
}

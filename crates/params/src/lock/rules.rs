//! The changes that break stored params.

use lockstep_core::{Bump, Rule};

const fn refused(id: &'static str, summary: &'static str, explanation: &'static str) -> Rule {
    Rule { id, bump: Bump::Refused, summary, explanation }
}

pub(super) const PARAM_REMOVED: Rule = refused(
    "param-removed",
    "A param's tag is no longer defined",
    "Stored data starts with a tag, which comes from the param's name and version. Once no param has that tag, the \
     data cannot be read. Renaming a param or changing its `version` removes the tag too. Keep the old definition as \
     `is_legacy=True`, and give its successor the next `version`.",
);

pub(super) const FIELD_INSERTED: Rule = refused(
    "param-field-inserted",
    "A field was added before the last stored field",
    "Fields are stored by position. A new one moves those after it, or reads what used to be padding. Keep the old \
     definition as `is_legacy=True`, and add the field to the next `version`.",
);

pub(super) const FIELD_APPENDED: Rule = refused(
    "param-field-appended",
    "A field was added after the last stored field",
    "Stored data has no bytes for the new field. It is now too short, or its padding is read in place of the \
     default. Keep the old definition as `is_legacy=True`, and add the field to the next `version`.",
);

pub(super) const FIELD_REMOVED: Rule = refused(
    "param-field-removed",
    "A field was removed",
    "Stored data still holds the field's bytes, so its length is wrong or later fields are read from the wrong \
     place. Keep the old definition as `is_legacy=True`, and leave the field out of the next `version`.",
);

pub(super) const FIELD_RENAMED: Rule = refused(
    "param-field-renamed",
    "A field was replaced by another of the same type",
    "Stored values of the old field would be read as the new one, and only you know whether they mean the same. If \
     they do, approve the change, as the finding shows. If not, keep the old definition as \
     `is_legacy=True`, and add the next `version`.",
);

pub(super) const FIELD_REORDERED: Rule = refused(
    "param-field-reordered",
    "Fields changed their order",
    "Fields are stored by position, so stored values would be read into other fields. Restore the order, or keep the \
     old definition as `is_legacy=True` and add the next `version`.",
);

pub(super) const FIELD_RETYPED: Rule = refused(
    "param-field-retyped",
    "A field changed its type",
    "The stored bytes would be read as another type, and perhaps at another size. An enum and a bit enum count as \
     different types. Keep the old definition as `is_legacy=True`, and change the type in the next `version`.",
);

pub(super) const MEMBER_RENUMBERED: Rule = refused(
    "param-member-renumbered",
    "An enum member or a dtype changed its number",
    "Members are stored as numbers, so stored data would mean another member. Adding a member in the middle of a \
     list without values renumbers all that follow: add it at the end, or write `'NAME = value'`. Otherwise keep \
     each param that stores the enum as `is_legacy=True`, and add the next `version`.",
);

pub(super) const MEMBER_REMOVED: Rule = refused(
    "param-member-removed",
    "An enum member or a dtype was removed",
    "Stored data that holds the member is refused, or is read as whichever member has its number now. To rename a \
     member, keep its old name in `member_alias`. Otherwise keep each param that stores the enum as \
     `is_legacy=True`, and add the next `version`.",
);

/// The rules that [`Lock::check`](crate::Lock::check) applies.
pub const RULES: &[Rule] = &[
    PARAM_REMOVED,
    FIELD_INSERTED,
    FIELD_APPENDED,
    FIELD_REMOVED,
    FIELD_RENAMED,
    FIELD_REORDERED,
    FIELD_RETYPED,
    MEMBER_RENUMBERED,
    MEMBER_REMOVED,
];

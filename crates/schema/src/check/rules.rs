//! Every rule of the schema check.

use lockstep_core::{Bump, Rule};
use lockstep_guard::rules::{LOCK_EDITED, LOCK_MISSING, LOCK_STALE, VERSION_LOWERED, VERSION_MISMATCH};

macro_rules! rules {
    ($($name:ident $id:literal $bump:ident $summary:literal $explanation:literal;)*) => {
        $(pub(crate) const $name: Rule = Rule { id: $id, bump: Bump::$bump, summary: $summary, explanation: $explanation };)*

        /// Every rule of the schema check, in the order of the manual.
        pub const RULES: &[Rule] = &[$($name,)* VERSION_LOWERED, VERSION_MISMATCH, LOCK_MISSING, LOCK_STALE, LOCK_EDITED];
    };
}

rules! {
    TYPE_ADDED "type-added" Minor "A type was added."
    "No stored data holds the new type yet, so even its required fields break nothing. A class that is only a base \
     of others is not counted: moving fields to a base class changes nothing that is stored.";

    TYPE_REMOVED "type-removed" Minor "A type that nothing refers to was removed."
    "No remaining type can hold it, so their data reads as before. If it was the top of a file of its own, those \
     files can no longer be read: a project with several such formats may want this rule at `major`.";

    KIND_CHANGED "kind-changed" Refused "A type changed between struct, union and enum, or between object and array."
    "A struct is stored as an object with all its fields, a union as an object with one, and an enum as a value. \
     A reader cannot tell which it was given. Add a type under a new name, and a new field that holds it.";

    FIELD_ADDED "field-added" Minor "A field that may be absent was added."
    "Old data lacks the key, and takes the default. Old readers ignore the key, unless they forbid unknown keys: then \
     it breaks forward compatibility.";

    REQUIRED_FIELD_ADDED "required-field-added" Major "A field without a default was added."
    "Old data lacks the key and can no longer be read. `Optional[T]` alone does not help: only a default does.";

    FIELD_REMOVED "field-removed" Major "A field was removed, or renamed together with its key."
    "What old data holds under that key is dropped, and old readers that need the key fail on new data. To retire \
     a field gently, keep it and give it a default. To rename only the attribute, give it the old key as its alias.";

    KEY_CHANGED "key-changed" Major "A field is stored under another key, or no longer reads one."
    "Old data holds the value under the old key. It is only a minor change for backward compatibility if the old key \
     is still read, as with `validation_alias=AliasChoices(new, old)`.";

    KEY_ADDED "key-added" Minor "A field reads one more key."
    "It still writes the same key, and reads all that it did.";

    FIELD_MOVED "field-moved" Major "A field of a struct that is stored as an array changed its position."
    "In a `NamedTuple` or an `array_like` struct the position is the key, so each later value would land in another \
     field. Add fields only at the end.";

    TAG_CHANGED "tag-changed" Major "The tag that names a struct in its stored form changed."
    "With msgspec's `tag=True` the tag is the name of the class. To rename the class, keep its old name as `tag`.";

    UNKNOWN_KEYS_CHANGED "unknown-keys-changed" Major "A struct does something else with keys that it does not know."
    "Once they are forbidden, data that holds one is refused. Once they are no longer kept, what it holds there is \
     lost. Any other change of this kind is minor.";

    MIXIN_CHANGED "mixin-changed" Major "A base class that cannot be read was added or removed."
    "It may have fields of its own. Name the folder that holds its package with `--python-path` to have it read.";

    FIELD_TYPE_CHANGED "field-type-changed" Refused "The type of a field or an arm changed, or was narrowed."
    "One key would mean two things, and the data does not say which. Add a field under a new name instead. Narrowing \
     a type, as from `Optional[int]` to `int`, is major and not refused. Another spelling of the same data, such as a \
     renamed class, is no change. In a schema with field ids or a `_Union`, every other type is refused.";

    TYPE_WIDENED "type-widened" Minor "The type of a field now allows more."
    "All old values still read, as after a change from `int` to `Optional[int]` or from a `Literal` to `str`. Old \
     readers refuse the new values, so it breaks forward compatibility.";

    CONSTRAINT_TIGHTENED "constraint-tightened" Major "A constraint on a value was added or tightened."
    "Old data may hold a value that is now refused. Two patterns cannot be compared, so any new one counts.";

    CONSTRAINT_LOOSENED "constraint-loosened" Minor "A constraint on a value was removed or loosened."
    "All old values still read. Old readers refuse the new values, so it breaks forward compatibility.";

    CODE_CHANGED "code-changed" None "A validator, a serializer, an alias function or a computed default changed."
    "The code is not run, so its effect on stored data is not known: read the change yourself. Comments, docstrings \
     and layout do not count. Set this rule to `major` to have each such change approved.";

    DEFAULT_ADDED "default-added" Minor "A required field gained a default."
    "Everything that could be read before reads the same, and the key may now be left out.";

    DEFAULT_REMOVED "default-removed" Major "A field lost its default."
    "Data that leaves the key out can no longer be read.";

    DEFAULT_CHANGED "default-changed" Major "A field's default changed."
    "Data that leaves the key out still loads, and silently means something else. A lock holds a default as \
     Python's `str()`, so it cannot tell `None` from `\"None\"`, or `1` from `\"1\"`. A comparison with the old \
     source can.";

    OPTIONAL_DEFAULT "optional-default" Refused "An `Optional` field has a default other than `None`."
    "Thrift stores `None` by leaving the field out, so `None` would be read back as the default. The rule holds \
     only in a schema with field ids or a `_Union`, and not for a field that an older version already had in this form.";

    ARM_ADDED "arm-added" Minor "A union gained an arm."
    "Old data uses only the old arms. This also covers an alternative that is added to a `Union[...]`.";

    ARM_REMOVED "arm-removed" Major "A union lost an arm."
    "Old data that uses the arm can no longer be read. This also covers an alternative that is taken out of a \
     `Union[...]`.";

    ENUM_MEMBER_ADDED "enum-member-added" Minor "An enum gained a member."
    "Old data holds only the old values. This also covers a value that is added to a `Literal[...]`. A second name \
     for an existing value, written after the first, is no change.";

    ENUM_MEMBER_REMOVED "enum-member-removed" Major "An enum lost a member."
    "Old data may hold its value. This also covers a value that is taken out of a `Literal[...]`. A member that \
     keeps its value may be renamed. In a schema with field ids or a `_Union`, keep the old name as an alias.";

    ENUM_VALUE_CHANGED "enum-value-changed" Refused "The value of an enum member changed."
    "The value is what is stored, so old data would read as another member or not at all. With `auto()`, add \
     members only at the end.";

    ENUM_ALIAS_FIRST "enum-alias-first" Minor "A new name for an enum value was put before the old one."
    "Every old name and value still works, but the first name is the one that the lock and the generated types use.";

    FIELD_ID_CHANGED "field-id-changed" Refused "A field's id changed or was dropped."
    "Thrift stores the id in `Annotated[T, id]`, not the name, so old data would land in another field or in none. \
     A lock holds no ids: they are compared through the old source or the old `.thrift` file.";

    FIELD_ID_REUSED "field-id-reused" Refused "An old id was given to a field of another type."
    "Old Thrift data holds a value of the old type under that id. Take an id that has never been used.";

    FIELD_ID_DUPLICATED "field-id-duplicated" Refused "Two fields of one type have the same id."
    "Thrift could not tell them apart. Inherited fields count too.";

    FIELD_ID_OUT_OF_RANGE "field-id-out-of-range" Refused "A field id is outside 1 to 32767."
    "Thrift stores an id in 16 signed bits, and keeps zero and the negative ones for itself.";

    DANGLING_REFERENCE "dangling-reference" Refused "A field refers to a type that is not defined."
    "Python does not look inside a quoted annotation, so a removed or misspelled type goes unnoticed until data is \
     read.";
}

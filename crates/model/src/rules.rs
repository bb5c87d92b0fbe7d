//! Every rule about stored data.

use lockstep_core::{Bump, Rule};
pub use lockstep_guard::rules::UNPROVEN;
use lockstep_guard::rules::{LOCK_EDITED, LOCK_MISSING, LOCK_STALE, VERSION_LOWERED, VERSION_MISMATCH};

macro_rules! rules {
    ($($name:ident $id:literal $bump:ident $summary:literal $explanation:literal;)*) => {
        $(#[doc = $summary] pub const $name: Rule = Rule { id: $id, bump: Bump::$bump, summary: $summary, explanation: $explanation };)*

        /// Every rule, in the order of the manual.
        pub const RULES: &[Rule] = &[$($name,)* UNPROVEN, VERSION_LOWERED, VERSION_MISMATCH, LOCK_MISSING, LOCK_STALE, LOCK_EDITED];
    };
}

rules! {
    TYPE_ADDED "type-added" Minor "A type was added."
    "No stored data holds the new type yet, so even its required fields break nothing. A class that is only a base \
     of others is not counted: moving fields to a base class changes nothing that is stored.";

    TYPE_REMOVED "type-removed" Major "A type was removed."
    "A type that nothing holds is somebody's document, which can no longer be read. Renaming it, or moving it with its \
     shape, is no change. Removing a type that others held is minor, since the change to its holders is the finding. In \
     PyTorch's form of schema, which has one kind of document, it is always minor.";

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
     field. Add fields only at the end. In bincode and postcard that holds for every struct, and for the variants of \
     an enum.";

    TAG_CHANGED "tag-changed" Major "The tag that names a struct in its stored form changed."
    "With msgspec's `tag=True` the tag is the name of the class. To rename the class, keep its old name as `tag`.";

    UNKNOWN_KEYS_CHANGED "unknown-keys-changed" Major "A struct does something else with keys that it does not know."
    "Once they are forbidden, data that holds one is refused. Once they are no longer kept, what it holds there is \
     lost. Any other change of this kind is minor.";

    MIXIN_CHANGED "mixin-changed" Refused "A model's base class can be read in only one of the two versions."
    "Without its base, nothing says that the class is a model or which fields it has, so nothing could be compared. \
     Name the folder that holds the base's package with `--python-path`.";

    FIELD_TYPE_CHANGED "field-type-changed" Refused "The type of a field or an arm changed, or was narrowed."
    "One key would mean two things, and the data does not say which. Add a field under a new name instead. Narrowing \
     a type, as from `Optional[int]` to `int`, is major and not refused. Another spelling of the same data, such as a \
     renamed class, is no change. Under Thrift's rules, every other type is refused.";

    TYPE_WIDENED "type-widened" Minor "The type of a field now allows more."
    "All old values still read, as after a change from `int` to `Optional[int]` or from a `Literal` to `str`. Old \
     readers refuse the new values, so it breaks forward compatibility.";

    CONSTRAINT_TIGHTENED "constraint-tightened" Major "A constraint on a value was added or tightened."
    "Old data may hold a value that is now refused. Two patterns cannot be compared, so any new one counts.";

    CONSTRAINT_LOOSENED "constraint-loosened" Minor "A constraint on a value was removed or loosened."
    "All old values still read. Old readers refuse the new values, so it breaks forward compatibility.";

    CODE_CHANGED "code-changed" None "Code that is not run changed where it cannot break what is checked."
    "A validator that is only added cannot make old code refuse new data, and with `--data written` no data takes a \
     computed default. Any other change of such code is `unproven`.";

    WRITING_CHANGED "writing-changed" Major "A field is written in another form, or is left out at other times."
    "It breaks a version that cannot read what the other now writes, or that takes the missing key for another value. \
     Otherwise it is minor.";

    DEFAULT_ADDED "default-added" Minor "A required field gained a default."
    "Everything that could be read before reads the same, and the key may now be left out.";

    DEFAULT_REMOVED "default-removed" Major "A field lost its default."
    "Data that leaves the key out can no longer be read.";

    DEFAULT_CHANGED "default-changed" Major "A field's default changed."
    "Data that leaves the key out still loads, and silently means something else. With `--data written` it is minor \
     for a field that is always written.";

    OPTIONAL_DEFAULT "optional-default" Refused "An `Optional` field has a default other than `None`."
    "Thrift stores `None` by leaving the field out, so `None` would be read back as the default. The rule holds \
     only under Thrift's rules, and not for a field that an older version already had in this form.";

    ARM_ADDED "arm-added" Minor "A union gained an arm."
    "Old data uses only the old arms. This also covers an alternative that is added to a `Union[...]`.";

    ARM_REMOVED "arm-removed" Major "A union lost an arm."
    "Old data that uses the arm can no longer be read. This also covers an alternative that is taken out of a \
     `Union[...]`.";

    ARM_CHOICE_CHANGED "arm-choice-changed" Major "A union hands a document to another arm than before, or to none."
    "Two arms can take the same document, and the order of the arms, the way of choosing, or a change to one arm now \
     makes the other win. The document loads as another type. Give each arm a constant that tells it apart.";

    ENUM_MEMBER_ADDED "enum-member-added" Minor "An enum gained a member."
    "Old data holds only the old values. This also covers a value that is added to a `Literal[...]`. A second name \
     for an existing value, written after the first, is no change.";

    ENUM_MEMBER_REMOVED "enum-member-removed" Major "An enum lost a member."
    "Old data may hold its value. This also covers a value that is taken out of a `Literal[...]`. A member that \
     keeps its value may be renamed. Under Thrift's rules, keep the old name as an alias.";

    ENUM_VALUE_CHANGED "enum-value-changed" Refused "The value of an enum member changed."
    "The value is what is stored, so old data would read as another member or not at all. With `auto()`, add \
     members only at the end.";

    ENUM_ALIAS_FIRST "enum-alias-first" Minor "A new name for an enum value was put before the old one."
    "Every old name and value still works, but the first name is the one that the lock and the generated types use.";

    FIELD_ID_CHANGED "field-id-changed" Refused "A field's id changed or was dropped."
    "Thrift stores the id in `Annotated[T, id]`, not the name, so old data would land in another field or in none. \
     PyTorch's form of lock holds no ids: they are compared through the old source or the old `.thrift` file.";

    FIELD_ID_REUSED "field-id-reused" Refused "An old id was given to a field of another type."
    "Old Thrift data holds a value of the old type under that id. Take an id that has never been used.";

    FIELD_ID_DUPLICATED "field-id-duplicated" Refused "Two fields of one type have the same id."
    "Thrift could not tell them apart. Inherited fields count too.";

    FIELD_ID_OUT_OF_RANGE "field-id-out-of-range" Refused "A field id is outside 1 to 32767."
    "Thrift stores an id in 16 signed bits, and keeps zero and the negative ones for itself.";

    TWIN_TYPE "twin-type" Refused "One twin may write a value that the other does not read."
    "`None` needs an `Option`, and the values of an enum and the tags of a union must be spelled alike. Narrow the \
     writer's type, or widen the reader's.";

    TWIN_RANGE "twin-range" Refused "One twin may write an integer that is out of the other's range."
    "Python's `int` has no bounds, and Rust's integers do. State them, as with `Field(ge=0, le=255)`. If no such number \
     can arise, lower the level of this rule.";

    TWIN_KEY_MISSING "twin-key-missing" Refused "One twin may leave out a key that the other needs."
    "The reader refuses the document, or takes its own default for what the writer meant by leaving the key out. Give \
     both the same key and the same default.";

    TWIN_KEY_REFUSED "twin-key-refused" Refused "One twin writes a key that the other forbids."
    "The reader has `deny_unknown_fields` or `extra=\"forbid\"`, and no field with that key.";

    TWIN_KEY_DROPPED "twin-key-dropped" Refused "One twin writes a key that the other passes over."
    "The document loads, and the value is lost. That is how a misspelled key of an optional field shows. If the reader \
     is meant to know only some of the fields, approve each, or lower the level of this rule.";

    TWIN_NOT_FOUND "twin-not-found" Refused "A type has no twin, so nothing was compared with it."
    "Twins are paired by name, and then through their fields. `--twin NAME=OTHER` pairs two whose names differ.";

    NOT_ENCODABLE "not-encodable" Refused "An encoding cannot hold a type at all."
    "bincode and postcard store no keys and no kinds, so they cannot read `flatten`, `untagged`, a `tag` or a JSON \
     `Value`, and a field that is skipped only at times shifts all that follows it. MessagePack's arrays can leave out \
     only a last field that has a default. Such code compiles, and fails when it runs. If the type is never stored so, \
     name the right encoding with `--encoding`, or the right types with `--only`. A part that the older version had too \
     is only a warning.";

    DANGLING_REFERENCE "dangling-reference" Refused "A field refers to a type that is not defined."
    "Python does not look inside a quoted annotation, so a removed or misspelled type goes unnoticed until data is \
     read.";
}

"""Edits to serde types, of the kinds that people make. Each says whether it found a place to apply."""

from collections.abc import Callable
from dataclasses import dataclass, field

from serde_types import CASES, ORDERED, TAGGINGS, VALUES, Enum, Field, Items, Maker, Record, Type, records


@dataclass
class Editor:
    items: Items
    make: Maker
    # The ids of what was renamed in a way that nothing in the source connects with its old self.
    renamed: set[int] = field(default_factory=set)

    def record(self, *styles: str) -> Record | None:
        fitting = [it for it in records(self.items) if it.style in styles and it.fields]
        return self.make.rng.choice(fitting) if fitting else None

    def enum(self) -> Enum | None:
        fitting = [it for it in self.items.values() if isinstance(it, Enum)]
        return self.make.rng.choice(fitting) if fitting else None

    def field(self, *styles: str) -> Field | None:
        record = self.record(*styles)
        return self.make.rng.choice(record.fields) if record else None

    def is_own(self, field: Field) -> bool:
        """Whether it holds no other item, so that an edit to it leaves each item in use."""
        return not any(part.head in self.items for part in field.type.parts())

    def add_field(self) -> bool:
        if not (record := self.record("named", "named", "tuple")):
            return False
        added = self.make.field(record.style)
        if self.make.rng.random() < 0.6:
            added.type = self.make.rng.choice([Type("Option", [added.type]), Type("u32")])
            added.options = {"default": ""} if self.make.rng.random() < 0.6 else {}
        at = self.make.rng.choice([len(record.fields), self.make.rng.randint(0, len(record.fields))])
        record.fields.insert(at, added)
        return True

    def remove_field(self) -> bool:
        record = self.record("named", "tuple")
        if not record or len(record.fields) < 2 or not self.is_own(gone := self.make.rng.choice(record.fields)):
            return False
        record.fields.remove(gone)
        return True

    def move_field(self) -> bool:
        record = self.record("named")
        if not record or len(record.fields) < 2:
            return False
        record.fields.append(record.fields.pop(0))
        return True

    def rename_field(self) -> bool:
        if not (found := self.field("named")):
            return False
        self.rename(found, self.make.word())
        return True

    def rename(self, part: Field | Record, name: str) -> None:
        key = self.make.rng.choice(["rename", "alias", ""])
        if key:
            part.options.setdefault(key, f'"{part.name}"')
        part.name = name
        self.renamed.add(part.id)

    def change_field_options(self) -> bool:
        found = self.field("named")
        if not found or not self.is_own(found):
            return False
        found.options = {} if found.options and self.make.rng.random() < 0.6 else self.make.field_options(found.type)
        return True

    def retype(self) -> bool:
        found = self.field("named", "tuple")
        if not found or set(found.options) - {"rename", "alias"}:
            return False
        parts = [it for it in found.type.parts() if not any(it in set_.held for set_ in sets(found.type))]
        if not parts:
            return False
        part = self.make.rng.choice(parts)
        same = Type(part.head, part.held)
        choices = [Type(head, [same]) for head in ("Option", "Box", "Vec")]
        if part.head in VALUES:
            kin = [name for name in VALUES if name[0] == part.head[0] and name != part.head]
            choices += [Type(name) for name in kin * 2 + [self.make.rng.choice(list(VALUES))]]
            if "Wrapper" not in self.items:
                choices.append(Type("Wrapper"))
        elif part.head in ("Option", "Box"):
            choices += [part.held[0]] * 3
        elif part.head in ("Vec", "BTreeSet", "array"):
            heads = ["Vec", "array", *(["BTreeSet"] if part.held[0].head in ORDERED else [])]
            choices += [Type(head, part.held) for head in heads] + [Type("tuple", part.held * 2)]
        new = self.make.rng.choice(choices)
        if new.head == "Wrapper":
            options = self.make.rng.choice([{}, {"transparent": ""}])
            self.items["Wrapper"] = Record(0, "Wrapper", "tuple", [Field(0, "", same)], options)
        part.head, part.held = new.head, new.held
        return True

    def change_item_options(self) -> bool:
        item = self.make.rng.choice([it for it in self.items.values() if it.name != "Wrapper"])
        if item.repr if isinstance(item, Enum) else item.style != "named":
            return False
        key, value = self.make.rng.choice(
            [("rename_all", f'"{self.make.rng.choice(CASES)}"'), ("deny_unknown_fields", "")]
        )
        if item.options.pop(key, None) is None:
            item.options[key] = value
        return True

    def flatten(self) -> bool:
        """Moves a field to a struct of its own, which is flattened or not."""
        record = self.record("named")
        if not record or "Part" in self.items or "deny_unknown_fields" in record.options:
            return False
        moved = record.fields.pop()
        self.items["Part"] = Record(0, "Part", "named", [moved])
        options = self.make.rng.choice([{}, {"flatten": ""}, {"flatten": ""}])
        if not options:
            self.renamed.add(moved.id)
        record.fields.append(Field(0, "part", Type("Part"), options))
        return True

    def rename_item(self) -> bool:
        old, new = self.make.rng.choice(list(self.items)), self.make.title()
        if old in ("Doc", "Part", "Wrapper"):
            return False
        self.items[new] = self.items.pop(old)
        self.items[new].name = new
        for part in (part for it in records(self.items) for held in it.fields for part in held.type.parts()):
            part.head = new if part.head == old else part.head
        return True

    def add_variant(self) -> bool:
        if not (enum := self.enum()):
            return False
        added = self.make.variant(enum)
        if not enum.repr and self.make.rng.random() < 0.2:
            added.options["skip"] = ""
        at = self.make.rng.choice([len(enum.variants), self.make.rng.randint(0, len(enum.variants))])
        enum.variants.insert(at, added)
        return True

    def add_last_resort(self) -> bool:
        enum = self.enum()
        if not enum or enum.repr or "untagged" in enum.options:
            return False
        if "tag" in enum.options:
            enum.variants.append(Record(self.make.id(), "Other", "unit", [], {"other": ""}))
        else:
            held = [Field(self.make.id(), "", Type("String"))]
            enum.variants.append(Record(self.make.id(), "Other", "tuple", held, {"untagged": ""}))
        return True

    def remove_variant(self) -> bool:
        enum = self.enum()
        if not enum or sum("skip" not in it.options for it in enum.variants) < 3:
            return False
        enum.variants.remove(self.make.rng.choice(enum.variants))
        return True

    def move_variant(self) -> bool:
        if not (enum := self.enum()):
            return False
        enum.variants.append(enum.variants.pop(0))
        return True

    def rename_variant(self) -> bool:
        if not (enum := self.enum()):
            return False
        variant = self.make.rng.choice(enum.variants)
        self.rename(variant, self.make.title())
        if enum.repr:
            variant.options.clear()
        return True

    def change_tagging(self) -> bool:
        if not (enum := self.enum()):
            return False
        if enum.repr:
            enum.repr = self.make.rng.choice(["", "u16", "i32"])
        else:
            enum.options = dict(self.make.rng.choice(TAGGINGS))
        return True

    def reshape_variant(self) -> bool:
        enum = self.enum()
        if not enum or enum.repr:
            return False
        variant = self.make.rng.choice(enum.variants)
        variant.style = self.make.rng.choice([it for it in ("named", "tuple", "unit") if it != variant.style])
        variant.fields = [] if variant.style == "unit" else variant.fields or [self.make.field("tuple")]
        for held in variant.fields:
            held.options.clear()
        return True


def sets(type: Type) -> list[Type]:
    return [part for part in type.parts() if part.head == "BTreeSet"]


def compiles(items: Items) -> bool:
    """Whether serde's derive takes the options together."""
    for enum in (it for it in items.values() if isinstance(it, Enum)):
        is_inside = "tag" in enum.options and "content" not in enum.options
        if is_inside and any(it.style == "tuple" for it in enum.variants):
            return False
        if any("other" in it.options or "untagged" in it.options for it in enum.variants[:-1]):
            return False
        last = enum.variants[-1]
        if "other" in last.options and (last.style != "unit" or "tag" not in enum.options):
            return False
        if "untagged" in last.options and enum.options.keys() & {"tag", "untagged"}:
            return False
        if len({it.name for it in enum.variants}) < len(enum.variants):
            return False
    return all(len(it.fields) == 1 for it in records(items) if "transparent" in it.options)


EDITS: list[Callable[[Editor], bool]] = [
    *[Editor.add_field, Editor.retype, Editor.add_variant, Editor.change_field_options] * 3,
    Editor.remove_field,
    Editor.move_field,
    Editor.rename_field,
    Editor.change_item_options,
    Editor.flatten,
    Editor.rename_item,
    Editor.add_last_resort,
    Editor.remove_variant,
    Editor.move_variant,
    Editor.rename_variant,
    Editor.change_tagging,
    Editor.reshape_variant,
]

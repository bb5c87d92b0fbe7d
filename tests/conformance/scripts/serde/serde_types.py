"""Random serde types, their Rust source, and values of them."""

import random
from dataclasses import dataclass, field

VALUES = {
    "u8": ["0", "7", "255"],
    "u16": ["0", "300", "65535"],
    "u32": ["1", "70000", "u32::MAX"],
    "u64": ["2", "5000000000", "u64::MAX"],
    "i8": ["-128", "5", "127"],
    "i32": ["-70000", "3", "i32::MAX"],
    "i64": ["i64::MIN", "-1", "5000000000"],
    "f32": ["1.5", "-2.25"],
    "f64": ["0.1", "-2.5"],
    "bool": ["true", "false"],
    "char": ["'x'", "'é'"],
    "String": ['"".into()', '"a".into()', '"two words".into()'],
}
ORDERED = [name for name in VALUES if not name.startswith("f")]
WORDS = ["red", "deep_blue", "old_gold", "teal", "sea_green", "plum", "hot_pink", "rust", "sky", "ash_grey"]
CASES = ["camelCase", "snake_case", "kebab-case", "SCREAMING_SNAKE_CASE", "lowercase"]
TAGGINGS = [{}, {}, {}, {"tag": '"type"'}, {"tag": '"t"', "content": '"c"'}, {"untagged": ""}]

# The options of a `#[serde(...)]`. One that takes no value has the empty string.
Options = dict[str, str]


@dataclass
class Type:
    """A primitive, a container, `tuple`, `array`, or the name of an item."""

    head: str
    held: list["Type"] = field(default_factory=list)

    def __str__(self) -> str:
        held = ", ".join(map(str, self.held))
        spellings = {"tuple": f"({held})", "array": f"[{held}; 2]", "BTreeMap": f"BTreeMap<String, {held}>"}
        return spellings.get(self.head, f"{self.head}<{held}>" if held else self.head)

    def parts(self) -> list["Type"]:
        return [self, *(part for inner in self.held for part in inner.parts())]

    def has_default(self) -> bool:
        return self.head in (*VALUES, "Option", "Vec", "BTreeSet", "BTreeMap")


@dataclass
class Field:
    """`id` says which field of the other version it is."""

    id: int
    name: str
    type: Type
    options: Options = field(default_factory=dict)

    def is_stored(self) -> bool:
        return "skip" not in self.options and "skip_serializing" not in self.options


@dataclass
class Record:
    """A struct or a variant. Its style is `named`, `tuple` or `unit`."""

    id: int
    name: str
    style: str
    fields: list[Field]
    options: Options = field(default_factory=dict)


@dataclass
class Enum:
    name: str
    variants: list[Record]
    options: Options = field(default_factory=dict)
    # The integer type, if serde_repr stores it.
    repr: str = ""


Items = dict[str, Record | Enum]


class Maker:
    """Makes the parts of one module."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.last_id = 0

    def id(self) -> int:
        self.last_id += 1
        return self.last_id

    def word(self) -> str:
        return f"{self.rng.choice(WORDS)}{self.id()}"

    def title(self) -> str:
        return self.word().title().replace("_", "")

    def type(self, depth: int = 0) -> Type:
        head = self.rng.choice(["Option", "Option", "Vec", "Vec", "BTreeSet", "BTreeMap", "Box", "tuple", "array"])
        if depth == 2 or self.rng.random() < 0.6:
            return Type(self.rng.choice(list(VALUES)))
        if head == "BTreeSet":
            return Type(head, [Type(self.rng.choice(ORDERED))])
        return Type(head, [self.type(depth + 1) for _ in range(2 if head == "tuple" else 1)])

    def field(self, style: str) -> Field:
        made = Field(self.id(), self.word(), self.type())
        if style == "named" and self.rng.random() < 0.3:
            made.options = self.field_options(made.type)
        return made

    def field_options(self, type: Type) -> Options:
        choices: list[Options] = [{"rename": f'"{self.word()}"'}, {"alias": f'"{self.word()}"'}]
        if type.has_default():
            choices += [{"default": ""}] * 3 + [{"skip": ""}, {"default": "", "skip_serializing": ""}]
        if type.head == "Option":
            choices += [{"skip_serializing_if": '"Option::is_none"'}] * 3
        if type.head == "Vec":
            choices += [{"default": "", "skip_serializing_if": '"Vec::is_empty"'}] * 3
        if type.head in ("u8", "u32"):
            choices += [{"default": f'"{name}_{type.head}"'} for name in ("one", "two")]
        return self.rng.choice(choices)

    def record(self, name: str, styles: list[str]) -> Record:
        style = self.rng.choice(styles)
        count = {"unit": 0, "tuple": self.rng.choice([1, 1, 2])}.get(style, self.rng.randint(1, 3))
        return Record(self.id(), name, style, [self.field(style) for _ in range(count)])

    def variant(self, holder: Enum) -> Record:
        is_inside = "tag" in holder.options and "content" not in holder.options
        styles = ["unit"] if holder.repr else ["unit", "named"] if is_inside else ["unit", "named", "tuple"]
        return self.record(self.title(), styles)

    def enum(self) -> Enum:
        made = Enum(self.title(), [], dict(self.rng.choice(TAGGINGS)))
        if not made.options and self.rng.random() < 0.15:
            made.repr = "u8"
        made.variants = [self.variant(made) for _ in range(self.rng.randint(2, 3))]
        return made

    def module(self) -> Items:
        """`Doc`, and the one or two types that it holds."""
        doc = self.record("Doc", ["named"])
        items: Items = {"Doc": doc}
        for _ in range(self.rng.randint(1, 2)):
            item = self.enum() if self.rng.random() < 0.6 else self.record(self.title(), ["named", "named", "tuple"])
            items[item.name] = item
            held = Type(item.name)
            held = self.rng.choice([held, held, Type("Vec", [held]), Type("Option", [held])])
            doc.fields.insert(self.rng.randint(0, len(doc.fields)), Field(self.id(), self.word(), held))
        return items


def records(items: Items) -> list[Record]:
    return [it for item in items.values() for it in (item.variants if isinstance(item, Enum) else [item])]


def attribute(options: Options) -> str:
    spelled = [f"{key} = {value}" if value else key for key, value in options.items()]
    return f"#[serde({', '.join(spelled)})] " if spelled else ""


def bracketed(record: Record, parts: list[str]) -> str:
    """`parts` stand for the fields of a declaration, an expression or a pattern."""
    if record.style == "named":
        return " { " + ", ".join(f"{it.name}: {part}" for it, part in zip(record.fields, parts, strict=True)) + " }"
    return f"({', '.join(parts)})" if record.style == "tuple" else ""


def body(record: Record) -> str:
    if record.style == "named":
        return " {\n" + "".join(f"    {attribute(it.options)}{it.name}: {it.type},\n" for it in record.fields) + "}"
    return bracketed(record, [f"{attribute(it.options)}{it.type}" for it in record.fields])


def source(items: Items) -> str:
    lines = ["use serde::{Deserialize, Serialize};", "use std::collections::{BTreeMap, BTreeSet};"]
    for name, value in [("one", 1), ("two", 2)]:
        lines += [f"fn {name}_{type}() -> {type} {{ {value} }}" for type in ("u8", "u32")]
    for item in items.values():
        if isinstance(item, Enum) and item.repr:
            lines.append(f"#[derive(serde_repr::Serialize_repr, serde_repr::Deserialize_repr)] #[repr({item.repr})]")
        else:
            lines.append(f"#[derive(Serialize, Deserialize)] {attribute(item.options)}")
        if isinstance(item, Enum):
            variants = "".join(f"{attribute(it.options)}{it.name}{body(it)},\n" for it in item.variants)
            lines.append(f"pub enum {item.name} {{\n{variants}}}")
        else:
            lines.append(f"pub struct {item.name}{body(item)}{'' if item.style == 'named' else ';'}")
    return "\n".join(lines) + "\n"


def shown(items: Items) -> str:
    """The impls of the oracle's `Show`, which names each field and variant by its id."""

    def arm(record: Record, path: str, variant: int) -> str:
        pattern = bracketed(record, [f"f{it.id}" for it in record.fields])
        fields = ", ".join(f"({it.id}, f{it.id}.show())" for it in record.fields if "skip" not in it.options)
        return f"{path}{pattern} => record({variant}, vec![{fields}]),"

    impls = []
    for item in items.values():
        if isinstance(item, Enum):
            # Nothing that is stored tells the unit variants of an untagged enum apart.
            ids = [1 if "untagged" in item.options and it.style == "unit" else it.id for it in item.variants]
            arms = [arm(it, f"Self::{it.name}", id) for it, id in zip(item.variants, ids, strict=True)]
        else:
            arms = [arm(item, "Self", 0)]
        impls.append(f"impl Show for {item.name} {{ fn show(&self) -> Value {{ match self {{ {' '.join(arms)} }} }} }}")
    return "\n".join(impls)


def value(items: Items, type: Type, rng: random.Random) -> str:
    """An expression of `type` that can be stored whole."""
    if type.head in VALUES:
        return rng.choice(VALUES[type.head])
    if item := items.get(type.head):
        record, path = item, item.name
        if isinstance(record, Enum):
            record = rng.choice([it for it in record.variants if "skip" not in it.options])
            path += f"::{record.name}"
        parts = [value(items, it.type, rng) if it.is_stored() else unstored(it) for it in record.fields]
        return path + bracketed(record, parts)
    some = [value(items, type.held[0], rng) for _ in range(2 if type.head == "array" else rng.choice([0, 1, 2, 2]))]
    return {
        "Option": f"Some({some[0]})" if some else "None",
        "Box": f"Box::new({value(items, type.held[0], rng)})",
        "BTreeMap": "[" + ", ".join(f'("k{n}".to_owned(), {it})' for n, it in enumerate(some)) + "].into()",
        "tuple": f"({', '.join(value(items, it, rng) for it in type.held)})",
        "array": f"[{', '.join(some)}]",
    }.get(type.head, f"[{', '.join(some)}].into()")


def unstored(field: Field) -> str:
    """What a reader puts in a field that is not written."""
    function = field.options.get("default", "").strip('"')
    return f"{function or 'Default::default'}()"

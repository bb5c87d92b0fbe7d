"""write_probe.py HEADER: prints a C++ program that uses every class, accessor, tag and enum member of HEADER.

HEADER is PyTorch's own generated_serialization_types.h. The program prints what it sees, and the archives given to it.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Class:
    name: str
    getters: dict[str, str]
    """The return type, by field."""
    tags: list[str]


def words(listing: str) -> list[str]:
    return [item.split()[0] for item in listing.split(",") if item.strip()]


def read_classes(header: str) -> list[Class]:
    classes = []
    for name, body in re.findall(r"^class (\w+) \{$(.*?)^\};", header, re.MULTILINE | re.DOTALL):
        getters = {field: result for result, field in re.findall(r"^  (\S.*) get_(\w+)\(\) const", body, re.MULTILINE)}
        tags = re.search(r"enum class Tag \{(.*?)\}", body, re.DOTALL)
        if getters:
            classes.append(Class(name, getters, words(tags[1]) if tags else []))
    return classes


def show(class_: Class) -> list[str]:
    lines = [f"void show(const {class_.name}& value) {{"]
    for position, (field, result) in enumerate(class_.getters.items()):
        lines.append(f"  static_assert(std::is_same_v<decltype(value.get_{field}()), {result}>);")
        condition = f"if (value.tag() == {class_.name}::Tag::{class_.tags[position]}) " if class_.tags else ""
        lines.append(f'  {condition}show_field("{field}", value.get_{field}());')
    return [*lines, "}"]


def exercise(class_: Class) -> list[str]:
    lines = [f"  {{ {class_.name} value = nlohmann::json::object();", f'    describe("{class_.name}", value);']
    for field in class_.getters:
        lines.append(f"    value.set_{field}(sample<std::decay_t<decltype(value.get_{field}())>>());")
        lines.append(f'    describe("{class_.name}.{field}", value);')
        if class_.tags:
            lines.append("    describe_member(value.tag());")
    return [*lines, "  }"]


def main() -> None:
    header = Path(sys.argv[1]).read_text(encoding="utf-8")
    classes = read_classes(header)
    accessors = sum(len(class_.getters) for class_ in classes)
    if accessors != len(re.findall(r"void set_\w+\(", header)):
        sys.exit("some accessors were not recognised")
    enums = re.findall(r"^enum class (\w+) \{(.*?)\}", header, re.MULTILINE | re.DOTALL)
    members = [f"{name}::{member}" for name, listing in enums for member in words(listing)]
    lines = [
        "#include <torch/csrc/utils/generated_serialization_types.h>",
        "using namespace torch::_export;",
        *(f"void show(const {class_.name}& value);" for class_ in classes),
        '#include "probe.h"',
        *(line for class_ in classes for line in show(class_)),
        "int main(int count, char** paths) {",
        f'  std::cout << "{len(classes)} classes, {accessors} fields and {len(members)} enum members\\n";',
        *(f"  describe_member({member});" for member in members),
        *(line for class_ in classes for line in exercise(class_)),
        "  for (int index = 1; index < count; ++index) describe_archive(paths[index]);",
        "}",
    ]
    print("\n".join(lines))


main()

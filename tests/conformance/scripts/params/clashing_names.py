"""Prints a description that uses each word of the generated files beside it as every kind of name."""

import enum
import keyword
import re
from pathlib import Path

words = {*keyword.kwlist, *keyword.softkwlist, *dir(int), *dir(enum.IntFlag), "mro"}
for name in ["params.h", "params.py", "params.rs", "bound.pyi"]:
    code = re.sub(r'(?s)""".*?"""|(?://|# )[^\n]*', "", Path(name).read_text())
    words.update(re.findall(r"\b[A-Za-z_]\w*", code))
names = sorted(word for word in words if not re.match("LOCKSTEP|__(?!init)", word))
macros = re.findall(r"(?m)^#define (?!_|LOCKSTEP)(\w+) ", Path("macros").read_text())

print(f"""
NAMES, MACROS = {names}, {sorted(set(macros) - words)}
pdef('TheMacros').add_enum('TheEnum', *MACROS)
pdef('TheMembers').add_enum('TheEnum', *NAMES)
pdef('TheAliases').add_enum('TheEnum', 'THE_ONE', member_alias=[('THE_ONE', name) for name in NAMES])
for name in NAMES:
    pdef(name).add_enum_alias('TheEnum', 'TheAliases')

BITS = 32
for start in range(0, len(NAMES), BITS):
    some = NAMES[start:start + BITS]
    pdef(f'TheBits{{start}}').add_bit_combination_enum('TheEnum', *some, default=(0, 1))
    fields, constants, enums = [pdef(f'The{{kind}}{{start}}') for kind in ['Fields', 'Constants', 'Enums']]
    for name in some:
        fields.add_fields('int32', name, 1)
        constants.add_const('int32', name, 1)
        enums.add_enum_alias(name, 'TheAliases', 'TheEnum', name_field='of_' + name)
    for param in [fields, constants, enums]:
        param.add_fields('float64', 'the_float', 'INFINITY').add_fields('bool', 'the_bool', 1)
        param.add_fields('dtype', 'the_dtype', 0).add_fields('uint32', 'the_int', 0)
""")

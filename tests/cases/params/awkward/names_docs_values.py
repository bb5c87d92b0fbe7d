# Names, docs and values that are awkward in at least one target language.

pdef('Early').add_enum_alias('Kind', 'Late', default='B').add_enum_alias('Flags', 'Late', default=('X', 2))
(pdef('Late')
 .add_enum('Kind', 'A = 5', 'B', 'TOP = 0xFFFFFFFF')
 .add_bit_combination_enum('Flags', 'X', 'NONE = 0', 'Y', 'HIGH = 1 << 31', 'BOTH = X | Y', 'EMPTY = 8', 'name = 16',
                           member_alias=[(('X', 'HIGH'), Doc('ENDS', 'both ends')), ('Y', 'contains')]))
pdef('Third').add_enum_alias('LateKind', 'Early', 'Kind', name_field='kind').add_bit_combination_enum('Bits', 'ONE')

keywords = pdef('Keywords').add_enum('Word', 'None', 'None_', 'class', 'Self', 'NULL', 'EOF', 'name', 'value', 'mro',
                                     '_sunder_', '__dunder__', '_', 'real', 'int', 'fn', 'NAN', 'True', '_low',
                                     default='None', member_alias=[('class', 'type'), ('EOF', 'self')])
for number, name in enumerate(['class', 'class_', 'from', 'type', 'match', 'self', 'crate', 'int', 'float', 'bool',
                               'bytes', 'str', 'std', 'detail', 'struct', 'enum', 'typing', 'serialize', 'deserialize',
                               'TAG', 'NAME', 'data', 'size', 'a', 'b', 'reader', 'errno', 'Keywords', '__hidden',
                               '_pad', 'größe', 'tuple', 'property', 'ByteView']):
    keywords.add_fields('uint32', name, number)
keywords.add_fields('float32', 'last', 1).add_fields('bool', 'flag', True).add_const('int32', 'default', 1, 'DTypeEnum', 2)

for name in ['Option', 'Result', 'Param', 'AnyParam', 'DTypeEnum', 'Self', 'None', 'detail', 'int', 'LateKind', 'Enum',
             'Member', 'Fields', 'Visit', 'Any', 'Some', 'bytes', 'name', 'value', 'visit', 'Größe', 'list', 'a']:
    pdef(name).add_enum('Mode', 'OK').add_fields('int32', 'n', 1)

DOCS = ['closes */ and opens /* a comment', 'ends in a backslash \\', 'a trigraph ??/', 'holds """ and ends in "',
        '\n    indented like code\n        and more\n\n  * a list\nlazily continued', '```\nfence ```` inside',
        'a\rreturn, a\0null and \u202ea direction', '{{ braces }} {% too %}', 'naïve 日本語 \\N{x} \\u12', '# type: ignore',
        '[link] <b> [^1]', '\\\n\\']
for number, doc in enumerate(DOCS):
    (pdef(f'Documented{number}', doc)
     .add_enum(Doc('Mode', doc), Doc('A', doc), member_alias=[('A', Doc('B', doc))])
     .add_const('uint32', Doc('C', doc), 1)
     .add_fields('uint32', Doc('f', doc), 1, 'next', 2))

(pdef('Extremes')
 .add_const('float32', 'PI', '3.14159f').add_const('float64', 'TAU', '2 * PI').add_const('bool', 'ON', 'true')
 .add_const('uint64', 'BIG', '~0ull').add_const('dtype', 'KIND', 'DTypeEnum::QuantizedS8')
 .add_fields('bool', 'on', 'ON')
 .add_fields('float64', 'tau', 'TAU', 'tiny', 5e-324, 'huge', 'DBL_MAX', 'below', '-INFINITY', 'e', 2.718281828459045)
 .add_fields('bool', 'off', 0)
 .add_fields('float32', 'least', '1e-45f', 'most', 'FLT_MAX', 'above', 'INFINITY', 'zero', '-0.f', 'odd', 16777217)
 .add_fields('int32', 'low', 'INT_MIN', 'high', 2 ** 31 - 1)
 .add_fields('uint32', 'all', '-1u')
 .add_fields('uint64', 'big', 'BIG')
 .add_fields('dtype', 'kind', 'KIND')
 .add_fields('bool', 'tail', 'true'))

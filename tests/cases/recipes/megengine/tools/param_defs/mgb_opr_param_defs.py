(pdef('Search', """How an algorithm is chosen.
      The second line is indented in the source.""")
 .add_bit_combination_enum('Strategy', 'GUESS = 1 << 0', 'MEASURE = 1 << 1', 'CACHED = 1 << 2',
                           default=('GUESS', 'CACHED'), member_alias=[(('GUESS', 'MEASURE'), 'BOTH')])
 .add_fields('float32', 'budget', 1))

pdef('Cast').add_fields('dtype', 'to', 'DTypeEnum::Byte')

pdef('Nothing')

(pdef('Window', 'The first form of a window.', version=0, is_legacy=True)
 .add_enum(Doc('Mode', 'What a window keeps.'), Doc('MAX = 0', 'The largest, as in a */ b.'), 'MIN = 1', 'MEAN = 0x10')
 .add_fields('uint32', Doc('pad', 'Zeros on each side. A path ends in \\'), 0, 'stride', 1))

(pdef('Window', version=1)
 .add_enum_alias('Kind', 'WindowV0', 'Mode', name_field='kept', default=1)
 .add_const('int32', Doc('ALL_AXES', 'Stands for every axis.'), (1 << 31) - 1)
 .add_fields('int32', 'axis', 'ALL_AXES', 'offset', -1)
 .add_enum('DataType', 'FLOAT', 'INT8', default='INT8')
 .add_fields('float32', 'scale', '1e-4f', 'bias', '0.f', 'ratio', 0.5)
 .add_fields('float64', 'epsilon', 1e-05)
 .add_fields('bool', 'is_exact', 'false')
 .add_fields('uint64', 'limit', str(2**64 - 1) + 'ull'))

pdef('Elemwise').add_enum('Mode', 'RELU = 0', 'TANH = 1', member_alias=[('RELU', 'RAMP')])

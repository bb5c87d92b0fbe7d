# The params of the runtime's operators. A saved model stores each operator as one of these.

AXES = {'h': 'rows', 'w': 'columns'}

# Models that were saved before grouped convolution hold this version.
(pdef('Convolution', 'A 2-D convolution without groups.', version=0, is_legacy=True)
 .add_enum(Doc('Layout', 'The order of the axes of a tensor.'),
           Doc('NCHW = 0', 'Channels come before rows and columns.'),
           Doc('NHWC = 1', 'Channels come last.'),
           member_alias=[('NHWC', 'CHANNELS_LAST')])
 .add_fields('uint32', 'pad', 0, 'stride', 1))

convolution = pdef('Convolution', 'A 2-D convolution.', version=1).add_enum_alias('Layout', 'ConvolutionV0')
for axis, lines in AXES.items():
    convolution.add_fields('uint32',
                           Doc(f'pad_{axis}', f'The {lines} of zeros on each side.'), 0,
                           Doc(f'stride_{axis}', f'The {lines} from one window to the next.'), 1)
convolution.add_fields('uint32', Doc('groups', 'How many independent groups the channels form.'), 1)

(pdef('Reduce', 'Collapses one axis of a tensor, or all of them.')
 .add_enum('Mode', 'SUM = 0', 'MEAN = 1', 'MAX = 2', 'MIN = 3')
 .add_const('int32', Doc('ALL_AXES', 'The axis that stands for every axis.'), (1 << 31) - 1)
 .add_fields('int32', 'axis', 'ALL_AXES')
 .add_fields('bool', Doc('keep_dims', 'Whether a reduced axis stays, with a length of 1.'), 'false'))

(pdef('Quantize', 'Maps real numbers to integers.')
 .add_fields('dtype', 'dtype', 'DTypeEnum::Int8')
 .add_fields('float64', 'scale', '1.0 / 128')
 .add_fields('int32', 'zero_point', 0))

(pdef('Dropout', 'Zeroes elements at random.')
 .add_fields('float32', Doc('rate', 'The chance that an element is zeroed.'), '0.1f')
 .add_fields('uint64', 'seed', 0))

pdef('Relu', 'Replaces negative elements with zero.')

(pdef('KernelChoice', 'How the runtime picks a kernel for an operator.')
 .add_bit_combination_enum('Strategy',
                           Doc('ESTIMATE = 1 << 0', 'Rank kernels by a cost model.'),
                           Doc('MEASURE = 1 << 1', 'Time kernels on the device.'),
                           Doc('DETERMINISTIC = 1 << 2', 'Use only kernels whose results repeat.'),
                           default=('ESTIMATE',),
                           member_alias=[(('ESTIMATE', 'DETERMINISTIC'), 'REPEATABLE')])
 .add_fields('uint64', Doc('workspace_limit', 'The most scratch memory, in bytes.'), f'{2 ** 64 - 1}ull'))

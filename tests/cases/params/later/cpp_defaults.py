# Defaults that are C++ text take C++'s types and conversions.
(pdef('Literals')
 .add_const('int32', 'RANK', 7, 'NO_AXIS', 'RANK')
 .add_fields('int32', 'axis', 'NO_AXIS + LATER', 'octal', '010', 'quotient', '-7 / 2', 'remainder', '-7 % 2',
             'sign_bit', '1 << 31', 'grouped', "1'000", 'binary', '0b101 | 2 ^ 1 & 3', 'negated', '!0 + true')
 .add_fields('uint32', 'wrapped', '0u - 1', 'top_bit', '1 << 31 | 1', 'inverted', '~0xFFFFFFF0',
             'mixed', '-1 / 2u', 'limit', 'std::numeric_limits<uint32_t>::max()')
 .add_fields('uint64', 'wide', '1ull << 40', 'narrow', '-1u', 'all', 'UINT64_MAX', 'product', '~0ull * ~0ull')
 .add_fields('float32', 'third', '1.f / 3', 'truncated', '1 / 3', 'lowest', 'std::numeric_limits<float>::lowest()')
 .add_fields('float64', 'widened', '1e-4f', 'exact', '1e-4', 'sum', '.1f + .2f', 'promoted', '.1f + .2')
 .add_fields('dtype', 'kind', 'megdnn::DTypeEnum::QuantizedS8')
 .add_const('int32', 'LATER', '(2 + 3) * 2'))

(pdef('Casts')
 .add_const('uint32', 'BASE', 16)
 .add_enum('Level', 'LOW = BASE', 'HIGH = LOW * 2', default='HIGH')
 .add_fields('uint32', 'functional', 'uint32_t(-1)', 'c_style', '(unsigned)-2 / 2', 'truth', 'bool(7) + 1')
 .add_fields('int32', 'truncated', 'static_cast<int>(-2.9)', 'wrapped', '(int32_t) 0xFFFFFFFF')
 .add_fields('uint64', 'all', 'static_cast<std::uint64_t>(-1)', 'size', 'SIZE_MAX')
 .add_fields('float64', 'narrowed', 'float(M_PI)', 'quotient', '(double)1 / 3'))

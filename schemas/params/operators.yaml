# What stored params mean. `lockstep check-params --update` writes it, with its checksum.
# checksum<<baa3b792ae7e8cac732066b53b2c46e86606533c0332b8300fa4f4791b342884>>
format: 1
params:
- name: Convolution
  version: 0
  tag: 2883667579
  size: 12
  fields:
  - {name: layout, type: enum, offset: 0, enum: ConvolutionV0.Layout}
  - {name: pad, type: uint32, offset: 4}
  - {name: stride, type: uint32, offset: 8}
- name: Convolution
  version: 1
  tag: 3401828963
  size: 24
  fields:
  - {name: layout, type: enum, offset: 0, enum: ConvolutionV0.Layout}
  - {name: pad_h, type: uint32, offset: 4}
  - {name: stride_h, type: uint32, offset: 8}
  - {name: pad_w, type: uint32, offset: 12}
  - {name: stride_w, type: uint32, offset: 16}
  - {name: groups, type: uint32, offset: 20}
- name: Dropout
  version: 0
  tag: 1073994157
  size: 16
  fields:
  - {name: rate, type: float32, offset: 0}
  - {name: seed, type: uint64, offset: 8}
- name: KernelChoice
  version: 0
  tag: 2504106494
  size: 16
  fields:
  - {name: strategy, type: bits, offset: 0, enum: KernelChoice.Strategy}
  - {name: workspace_limit, type: uint64, offset: 8}
- name: Quantize
  version: 0
  tag: 843937723
  size: 24
  fields:
  - {name: dtype, type: dtype, offset: 0, enum: DTypeEnum}
  - {name: scale, type: float64, offset: 8}
  - {name: zero_point, type: int32, offset: 16}
- name: Reduce
  version: 0
  tag: 1111565944
  size: 12
  fields:
  - {name: mode, type: enum, offset: 0, enum: Reduce.Mode}
  - {name: axis, type: int32, offset: 4}
  - {name: keep_dims, type: bool, offset: 8}
- name: Relu
  version: 0
  tag: 4048696099
  size: 1
  fields: []
enums:
  ConvolutionV0.Layout:
    NCHW: 0
    NHWC: 1
  DTypeEnum:
    Float32: 0
    Uint8: 1
    Int8: 2
    Int16: 3
    Int32: 4
    IntB1: 5
    IntB2: 6
    IntB4: 7
    Byte: 8
    Float16: 9
    UintB4: 10
    BFloat16: 11
    Bool: 12
    Uint16: 13
    Complex64: 14
    Quantized8Asymm: 100000
    QuantizedS32: 100001
    QuantizedS8: 100002
    Quantized4Asymm: 100003
    QuantizedS4: 100004
    QuantizedS16: 100005
    QuantizedS1: 100006
  KernelChoice.Strategy:
    ESTIMATE: 1
    MEASURE: 2
    DETERMINISTIC: 4
  Reduce.Mode:
    SUM: 0
    MEAN: 1
    MAX: 2
    MIN: 3

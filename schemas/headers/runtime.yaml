# The interface of a C header. `lockstep check-header --update` writes this file: do not edit it.
# checksum<<fb70ac238b2808d6273ef952de7f79d6f6124658183d83f9782e14ec356a7b94>>
format: 1
platforms: [x86_64-unknown-linux-gnu]
everywhere:
  symbols:
    rt_load: rt_graph *(const char *)
    rt_run: int (rt_graph *, const rt_tensor *, size_t, void (*)(const rt_tensor *))
  typedefs:
    rt_dtype: enum <rt_dtype>
    rt_graph: struct rt_graph
    rt_tensor: struct <rt_tensor>
    size_t: unsigned long; external
  records:
    struct <rt_tensor>:
      layout: size 80; align 8
      fields:
        data: void *; at 0; size 8
        shape: size_t[8]; at 8; size 64
        rank: unsigned int; at 72; bits 4
        owns_data: unsigned int; at 72.4; bits 1
        dtype: rt_dtype; at 76; size 4
    struct rt_graph:
      layout: opaque
  enums:
    enum <rt_dtype>: size 4
  constants:
    RT_ANY_SIZE: 18446744073709551615
    RT_FLOAT16: 1; in enum <rt_dtype>
    RT_FLOAT32: 0; in enum <rt_dtype>
    RT_INT8: 2; in enum <rt_dtype>
    RT_MAX_RANK: 8

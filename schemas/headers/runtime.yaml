# The interface of a C header. `lockstep check-header --update` writes this file: do not edit it.
# checksum<<86a1261ba165c8de18b0a1a31221f23df7ecebba6bbd364e5cc145b47f44d85b>>
format: 2
platforms: [x86_64-unknown-linux-gnu]
everywhere:
  symbols:
    rt_load: rt_graph *(const char *)
    rt_run: int (rt_graph *graph, const rt_tensor *inputs, size_t, void (*on_output)(const rt_tensor *))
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

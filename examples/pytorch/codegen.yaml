jobs:
  # Guards the schema, and keeps schema.yaml beside it.
  export-schema:
    check-schema:
      input: &schema torch/_export/serde/schema.py

  thrift:
    schema:
      input: *schema
      target: thrift
      namespace: [py3=torch._export, cpp2=torch._export.schema]
      output: torch/_export/serde/export_schema.thrift

  serialization-types:
    schema:
      input: *schema
      template: codegen/serialization_types.h.jinja
      output: torch/csrc/utils/generated_serialization_types.h

  enum-converters:
    schema:
      input: *schema
      template:
        file: codegen/enum_converters.h.jinja
        # A release from before PyTorch had converters has no `*_TO_C10` dicts, and gets no such file.
        for-each: '["generated_enum_converters.h"] if constants | select("endingwith", "_TO_C10") | list else []'
        vars:
          # Each enum, the dict in the schema that gives its members' names in c10, and the member that has none.
          converters:
            - {enum: ScalarType, names: SCALAR_TYPE_TO_C10, unknown: UNKNOWN}
            - {enum: Layout, names: LAYOUT_TO_C10, unknown: Unknown}
            - {enum: MemoryFormat, names: MEMORY_FORMAT_TO_C10, unknown: Unknown}
      output: torch/csrc/inductor/aoti_torch/{{ item }}

  datapipe-stub:
    registry:
      inputs: [torch/utils/data/datapipes/iter, torch/utils/data/datapipes/map]
      owners: [IterDataPipe, MapDataPipe]
      returns:
        demux: list[IterDataPipe]
        fork: list[IterDataPipe]
        MapDataPipe.shuffle: IterDataPipe
      fill: torch/utils/data/datapipes/datapipe.pyi.in
      output: torch/utils/data/datapipes/datapipe.pyi

  # Guards the stable C ABI, and keeps shim.yaml beside it.
  stable-abi:
    check-header:
      input: torch/csrc/inductor/aoti_torch/c/shim.h
      language: c++
      include: [.]
      # Does without the header that CMake writes.
      define: [C10_USING_CUSTOM_GENERATED_MACROS]
      # A feature macro that needs Intel's SYCL headers.
      undefine: [SYCL_LANGUAGE_VERSION]
      # The header includes much of c10, which is not stable.
      allow: [aoti_torch_.*, AOTI_TORCH_SUCCESS, AOTI_TORCH_FAILURE]
      # `aoti_torch__x` is the shim of the operator `_x`, and no private name.
      private: ['!aoti_torch_.*']

# Each output has the path that MegEngine's CMake files give it below the build folder.
jobs:
  layouts:
    check-params:
      inputs: &both [dnn/scripts/opr_param_defs.py, tools/param_defs/mgb_opr_param_defs.py]
      lock: codegen/layouts.yaml

  dnn-structs:
    params:
      inputs: &dnn [dnn/scripts/opr_param_defs.py]
      template: codegen/structs.h.jinja
      output: dnn/include/megdnn/opr_param_defs.h
  dnn-json:
    params:
      inputs: *dnn
      template: codegen/json.h.jinja
      output: dnn/include/megdnn/opr_param_json.h
  dnn-enum-values:
    params:
      inputs: *dnn
      template: codegen/enum_values.cuh.jinja
      output: dnn/src/common/opr_param_defs_enumv.cuh
  dnn-schema:
    params:
      inputs: *dnn
      template: codegen/schema.fbs.jinja
      output: src/serialization/impl/opr_param_defs.fbs
  dnn-converter:
    params:
      inputs: *dnn
      template: codegen/converter.inl.jinja
      output: src/genfiles/opr_param_defs_converter.inl

  mgb-structs:
    params:
      inputs: &mgb [tools/param_defs/mgb_opr_param_defs.py]
      template: codegen/structs.h.jinja
      output: src/opr/include/megbrain/opr/param_defs.h
  mgb-schema:
    params:
      inputs: *mgb
      template: codegen/schema.fbs.jinja
      output: src/serialization/impl/mgb_opr_param_defs.fbs
  mgb-converter:
    params:
      inputs: *mgb
      template: codegen/converter.inl.jinja
      output: src/genfiles/mgb_opr_param_defs_converter.inl

  tablegen:
    params:
      inputs: *both
      template:
        file: codegen/tablegen.td.jinja
        vars:
          # The enums whose attributes can be printed as text.
          printable: [Elemwise.Mode, ElemwiseMultiType.Mode]
      output: src/core/include/megbrain/ir/param_defs.td

  # The list that tools/gen_header_for_bin_reduce.py reads.
  elemwise-modes:
    params:
      inputs: *dnn
      template:
        file: codegen/enum_items.txt.jinja
        vars: {enum: Elemwise.Mode}
      output: src/genfiles/elemwise_modes.txt

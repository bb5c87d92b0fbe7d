# The interface of a C header. `lockstep check-header --update` writes this file: do not edit it.
# checksum<<c5a2333d25eae447f71997a2c86edeeaa00acb8380696084776594577f7e555d>>
format: 1
platforms: [x86_64-pc-windows-msvc, x86_64-unknown-linux-gnu]
everywhere:
  symbols:
    job_run: int (struct job *)
  constants:
    JOB_LIMIT: 8
only:
  x86_64-pc-windows-msvc:
    records:
      struct job:
        layout: size 8; align 4
        fields:
          id: int; at 0; size 4
          size: long; at 4; size 4
  x86_64-unknown-linux-gnu:
    records:
      struct job:
        layout: size 16; align 8
        fields:
          id: int; at 0; size 4
          size: long; at 8; size 8

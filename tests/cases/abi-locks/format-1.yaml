# The interface of a C header. `lockstep check-header --update` writes this file: do not edit it.
# checksum<<44f9d3c4f46b56add5dc42a16767149ad9cb595aaa1395f97cf6e0434002ed1b>>
format: 1
platforms: [i686-pc-windows-msvc, x86_64-unknown-linux-gnu]
version: [3]
everywhere:
  symbols:
    job_error: int; thread-local
    job_fail: void (const char *, va_list); noreturn
    job_name: const char[]
    job_scale: long double (_Complex(double)); static
  typedefs:
    job: struct job
    job_aligned: int; align 16
    job_chooser: void (*(*)(int))(const char *const *)
    job_state: enum <job_state>
    job_vector: __vector16(float)
  records:
    struct <job_options.null>:
      layout: size 2; align 2
      fields:
        x: volatile short; at 0; size 2
    struct job:
      layout: opaque
  enums:
    enum <job_state>: size 4
  constants:
    JOB_DONE: 1; in enum <job_state>
    JOB_HALF: 0.5
    JOB_MAGIC: '"job; \"é\"\001\377"'
    JOB_MAJOR: '<any>'
    JOB_NEW: 0; in enum <job_state>
    JOB_NONE: '-1'
    JOB_VERSION: '<any>'
  macros:
    JOB_LOG: ($1, $2...) job_log(#$1, $2)
only:
  i686-pc-windows-msvc:
    symbols:
      job_log: void (const char *, ...); symbol \u{1}job_log_v2
      job_run: int (job *, struct job_options *, job_state) [[stdcall]]
    typedefs:
      size_t: unsigned int; external
      va_list: char *; external
    records:
      struct job_options:
        layout: size 32; align 8
        fields:
          size: size_t; at 0; size 4
          ready: unsigned int; at 4; bits 1
          rank: unsigned int; at 4.1; bits 9
          number: long; at 8; size 4
          real: double; at 8; size 8
          'null': struct <job_options.null>[2][3]; at 16; size 12
          users: _Atomic(int); at 28; size 4
          name: char[]; at 32; size 0
  x86_64-unknown-linux-gnu:
    symbols:
      job_log: void (const char *, ...); symbol job_log_v2
      job_run: int (job *, struct job_options *, job_state)
    typedefs:
      size_t: unsigned long; external
      va_list: struct <va_list>; external
    records:
      struct <va_list>:
        layout: size 24; align 8; external
      struct job_options:
        layout: size 40; align 8
        fields:
          size: size_t; at 0; size 8
          ready: unsigned int; at 8; bits 1
          rank: unsigned int; at 8.1; bits 9
          number: long; at 16; size 8
          real: double; at 16; size 8
          'null': struct <job_options.null>[2][3]; at 24; size 12
          users: _Atomic(int); at 36; size 4
          name: char[]; at 40; size 0

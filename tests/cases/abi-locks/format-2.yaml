# The interface of a C header. `lockstep check-header --update` writes this file: do not edit it.
# checksum<<b503382cda4c1f2565264c686824d89eb1c3e377559b39b7b41da64498bb2825>>
format: 2
platforms: [i686-pc-windows-msvc, x86_64-unknown-linux-gnu]
version: [3]
unreadable:
  '-DJOB_WITH_TLS': ["1434dfd9c2fd"]
everywhere:
  symbols:
    job_error: int; thread-local
    job_fail: void (const char *, va_list); noreturn
    job_name: const char[]
    job_scale: long double (_Complex(double)); static
    job_shallow: int (void)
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
    struct job_handle:
      layout: size 12; align 4
      fields:
        _state: int; at 0; size 4
        rank: int; at 4; size 4
        fd: int; at 8; size 4; private
  enums:
    enum <job_state>: size 4
  constants:
    JOB_DONE: 1; in enum <job_state>
    JOB_HALF: 0.5
    JOB_MAGIC: '"job; \"é\"\001\377"'
    JOB_MAJOR: '<any>'
    JOB_NEW: 0; in enum <job_state>
    JOB_NONE: '-1'
    JOB_VERSION: '<any> now "3.1"'
  macros:
    JOB_IS_NONE: ($1) $1->_state==JOB_NONE
    JOB_LOG: ($1, $2...) job_log(#$1, $2)
    JOB_PLATFORM_FIELDS: int fd;
    JOB_PRIVATE_FIELDS: JOB_PLATFORM_FIELDS
    JOB_STATES: ($1) $1(JOB_NEW, "new")$1(JOB_DONE, "done")
  code:
    JOB_IS_NONE: de8fbe993466; named 18e3a6442dc0
    JOB_LOG: 08194bf4e742
    JOB_STATES: a4431485ed40; named 7b0d75584e52; entries 426e414f 3c298bb1
    job_scale: 5feceb66ffc8
  attributes:
    job_hash: nonnull(1); pure
    struct job_handle.rank: unavailable
  used:
    - '._state'
  private:
    - JOB_PLATFORM_FIELDS
only:
  i686-pc-windows-msvc:
    symbols:
      job_hash: int (const char key[16], char *(*next)(int from, int to)); extern-c
      job_log: void (const char *, ...); symbol \u{1}job_log_v2
      job_own: int (void)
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
      job_hash: int (const char key[16], char *(*next)(int from, int to)); marked; extern-c
      job_log: void (const char *, ...); symbol job_log_v2
      job_own: int (void); hidden-by-pragma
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
variants:
  '-DJOB_LEVEL=2':
    platforms: [i686-pc-windows-msvc, x86_64-unknown-linux-gnu]
    everywhere:
      symbols:
        job_deep: int (void)
      absent:
        - job_shallow
skipped:
  __APPLE__: ["8d4af5bb901c"]

/* One of everything that a lock can hold. */
#include <stdarg.h>
#include <stddef.h>

#define JOB_MAJOR 3
#define JOB_VERSION "3.1"
#define JOB_MAGIC "job; \"é\"\x01\xff"
#define JOB_NONE (-1)
#define JOB_HALF 0.5f
#define JOB_LOG(format, ...) job_log(#format, __VA_ARGS__)

typedef enum { JOB_NEW, JOB_DONE } job_state;
typedef struct job job;
typedef float job_vector __attribute__((vector_size(16)));
typedef int job_aligned __attribute__((aligned(16)));
typedef void (*(*job_chooser)(int))(const char *const *);

struct job_options {
    size_t size;
    unsigned ready : 1, rank : 9;
    union { long number; double real; };
    struct { volatile short x; } null[2][3];
    _Atomic(int) users;
    char name[];
};

extern _Thread_local int job_error;
extern const char job_name[];

int __attribute__((stdcall)) job_run(job *, struct job_options *, job_state);
void job_log(const char *, ...) __asm__("job_log_v2");
_Noreturn void job_fail(const char *, va_list);
static inline long double job_scale(_Complex double by) { return 0; }

#define JOB_STATES(X) X(JOB_NEW, "new") X(JOB_DONE, "done")
#define JOB_IS_NONE(it) ((it)->_state == JOB_NONE)
#define JOB_PLATFORM_FIELDS int fd;
#define JOB_PRIVATE_FIELDS JOB_PLATFORM_FIELDS
struct job_handle { int _state; int rank __attribute__((unavailable)); JOB_PRIVATE_FIELDS };

#ifdef __cplusplus
extern "C" {
#endif
__attribute__((visibility("default"), pure, nonnull(1))) int job_hash(const char key[16], char *(*next)(int from, int to));
#ifdef __cplusplus
}
#endif
#pragma GCC visibility push(hidden)
int job_own(void);
#pragma GCC visibility pop

#if JOB_LEVEL > 1
int job_deep(void);
#else
int job_shallow(void);
#endif
#ifdef JOB_WITH_TLS
#include <absent/tls.h>
#endif
#ifdef __APPLE__
int job_port(void);
#endif

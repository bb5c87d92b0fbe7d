/* What ctypes alone gets wrong. awkward.c is the library, and tests/conformance/scripts/ctypes/use_awkward.py calls it. */
#include <stddef.h>

/** A string that goes back to C. */
typedef const char *name_t;
name_t name_new(void);
void name_free(name_t name);

const char *label_new(void);
void label_free(const char *label);
void labels_new(char **label);
void any_free(void *memory);
void label_delete(const char *label);
int live_strings(void);
const char *turn(void);
const char *mapped(void);
void unmap(void);
const char *rest_of(const char *text);
int is_turn(const char *text);
size_t measure(const char *text);

const char *chunk(size_t *len);
struct slice { const char *data; size_t len; };
struct slice head_of_text(void);
struct entry { const char *name; size_t size; };

struct node { int v; };
typedef struct node *(*make_fn)(void);
typedef void (*data_fn)(const char *data, size_t len);
typedef void (*progress_fn)(const char *path, size_t size);
int made_value(make_fn make);
void feed(data_fn sink);
void report(progress_fn progress);
struct handlers { data_fn on_data; };
void feed_handlers(const struct handlers *handlers);
void remember(int (*later)(int));
int call_remembered(int value);
int twice(int value);

extern const char lib_version[];
extern const int primes[];
struct packet { int count; short items[]; };
struct packet *packet_new(void);

struct ring { unsigned head; unsigned tail __attribute__((aligned(64))); };
struct ring *ring_new(void);

/** A "box", with a \ in its comment. */
struct box { int width /**< In pixels. */, height; };
/** The area of a box. */
int area(const struct box *b);

enum color { RED, GREEN = 5, name };
enum color next_color(enum color color);
union cell { const char *text; long number; };
struct pixel { enum color color; unsigned alpha : 3; struct node *node; union { int id; float weight; }; int bytes[10]; };

struct ia { int i; double d; };
double many(long a, long b, long c, long d, long e, double x, struct ia v);
double fewer(long a, double x, struct ia v);

int first_of(const unsigned char *data);
int is_abc(const void *data, size_t size);
void fill_text(char *out);
void fill_octets(unsigned char *out);
void fill_any(void *out);
int last_of_four(const int four[4]);
int last_of_name(const char name[32]);
void fill_digest(unsigned char digest[16]);
struct stream { const unsigned char *in; unsigned char *out; };
void copy_one(struct stream *stream);
struct host_key {
    const char *key; /* points to a null-terminated string if len is zero, otherwise to the "raw" data */
    size_t len;
};

/** The argument after `kind`, read as an `int`, a `long long`, a `double`, or the length of a string. */
long long option(char kind, ...);
void store_results(long (*each)(int), long results[2]);
void on_own_thread(long (*once)(int), long *result);

typedef struct { int id; } job_v2;
int job_open_v2(job_v2 job);
extern int job_limit_v2;
#define job_open job_open_v2
#define job_start job_open
#define job_limit job_limit_v2
#define job_t job_v2
#define job_nothing job_unknown

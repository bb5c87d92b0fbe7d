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
int live_strings(void);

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

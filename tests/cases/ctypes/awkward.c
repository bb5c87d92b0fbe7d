#include "awkward.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static int live;
name_t name_new(void) { return live++, strdup("a"); }
void name_free(name_t name) { live--, free((void *)name); }
const char *label_new(void) { return live++, strdup("b"); }
void label_free(const char *label) { live--, free((void *)label); }
void labels_new(char **label) { live++, *label = strdup("c"); }
void any_free(void *memory) { live--, free(memory); }
void label_delete(const char *label) { label_free(label); }
int live_strings(void) { return live; }
static char turns[8], *page;
const char *turn(void) { return strcat(turns, "x"); }
const char *mapped(void) {
    page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return strcpy(page, "page");
}
void unmap(void) { munmap(page, 4096); }
const char *rest_of(const char *text) { return text + 1; }
int is_turn(const char *text) { return text == turns; }
size_t measure(const char *text) { return strlen(text); }

const char *chunk(size_t *len) {
    if (len) *len = 5;
    return "ab\0cdef";
}
struct slice head_of_text(void) { return (struct slice){"helloWORLD", 5}; }

int made_value(make_fn make) {
    struct node *node = make();
    return node ? node->v : -1;
}
void feed(data_fn sink) { sink("ab\0cd", 5), sink("helloWORLD", 5), sink(NULL, 0); }
void report(progress_fn progress) { progress("big.iso", 1 << 30); }
void feed_handlers(const struct handlers *handlers) { feed(handlers->on_data); }
static int (*remembered)(int);
void remember(int (*later)(int)) { remembered = later; }
int call_remembered(int value) { return remembered(value); }
int twice(int value) { return 2 * value; }

const char lib_version[] = "1.2";
const int primes[] = {2, 3, 5};
struct packet *packet_new(void) {
    struct packet *packet = malloc(sizeof *packet + 2 * sizeof(short));
    packet->count = 2, packet->items[0] = 7, packet->items[1] = 8;
    return packet;
}

struct ring *ring_new(void) {
    static struct ring ring = {1, 2};
    return &ring;
}

int area(const struct box *b) { return b->width * b->height; }
enum color next_color(enum color color) { return color + 5; }
double many(long a, long b, long c, long d, long e, double x, struct ia v) { return x; }
double fewer(long a, double x, struct ia v) { return x + v.d; }

int first_of(const unsigned char *data) { return *data; }
int is_abc(const void *data, size_t size) { return size == 3 && !memcmp(data, "abc", 3); }
void fill_text(char *out) { *out = 7; }
void fill_octets(unsigned char *out) { *out = 7; }
void fill_any(void *out) { fill_text(out); }
int last_of_four(const int four[4]) { return four[3]; }
int last_of_name(const char name[32]) { return name[31]; }
void fill_digest(unsigned char digest[16]) { memset(digest, 7, 16); }
void copy_one(struct stream *stream) { *stream->out = *stream->in; }

long long option(char kind, ...) {
    va_list more;
    va_start(more, kind);
    long long value = kind == 'i'   ? va_arg(more, int)
                      : kind == 'l' ? va_arg(more, long long)
                      : kind == 'd' ? (long long)va_arg(more, double)
                                    : (long long)strlen(va_arg(more, const char *));
    va_end(more);
    return value;
}
void store_results(long (*each)(int), long results[2]) { results[0] = each(0), results[1] = each(1); }
static void *call_once(void *once) { return (void *)((long (*)(int))once)(1); }
void on_own_thread(long (*once)(int), long *result) {
    pthread_t thread;
    pthread_create(&thread, NULL, call_once, once);
    pthread_join(thread, (void **)result);
}

int job_limit_v2 = 3;
int job_open_v2(job_v2 job) { return job.id; }

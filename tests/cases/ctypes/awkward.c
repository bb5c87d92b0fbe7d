#include "awkward.h"

#include <stdlib.h>
#include <string.h>

static int live;
name_t name_new(void) { return live++, strdup("a"); }
void name_free(name_t name) { live--, free((void *)name); }
const char *label_new(void) { return live++, strdup("b"); }
void label_free(const char *label) { live--, free((void *)label); }
void labels_new(char **label) { live++, *label = strdup("c"); }
void any_free(void *memory) { live--, free(memory); }
int live_strings(void) { return live; }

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

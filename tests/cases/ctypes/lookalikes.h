/* Near the cases of awkward.h, on either side. */
#include <stddef.h>

/* Only a spelling of "string", so a result stays bytes. */
typedef const char *const_charp;
const_charp version(void);
void set_title(const_charp title);

/* Handed back, though never freed. */
typedef const char *atom;
atom intern(const char *text);
int atom_index(atom atom);

/* Numbers that are no length of the string beside them. */
typedef void (*log_fn)(const char *text, int line);
typedef void (*unnamed_fn)(const char *, int);
typedef void (*pair_fn)(const char *key, size_t value_len, const void *value);
/* Numbers that are. */
typedef size_t (*write_fn)(const char *ptr, size_t size, size_t nmemb, void *user);
typedef void (*before_fn)(int len, const char *text);
typedef void (*header_fn)(const char *name, size_t namelen, const char *value, size_t value_size);
struct line { size_t content_len; long offset; const char *content; int len; };
typedef void (*chunk_fn)(void *user, const char *buf, int n);
typedef void (*token_fn)(const char *pToken, int nToken);

/* Results whose length is stored through a parameter. */
const char *iter_key(struct line *iterator, size_t *klen);
const char *blob(size_t *out_size, int index);
/* The number is something else's. */
const char *entry_name(int index, size_t *size);
const char *next_pair(const char **value, size_t *len);
const char *describe(int code, size_t *body_len);

/* A result in memory takes an integer register, and without an earlier float nothing is overwritten. */
struct ia { int i; double d; };
struct big { long words[4]; };
struct big shifted(long a, long b, long c, long d, double x, struct ia v);
double no_float(long a, long b, long c, long d, long e, struct ia v);

/* ctypes passes each row as a pointer, which is right only for one word of integers. */
struct floats { float rows[2][2]; };
struct ints { int rows[2][2]; };
float trace_of_floats(struct floats matrix);
int trace_of_ints(struct ints matrix);

/* The header's names come before the generator's. */
enum kind { forget, kind_enum, _ODD_ };
struct Library { int self; };
int call(struct Library *self, int lambda, int);

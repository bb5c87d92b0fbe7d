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

/* A result in memory takes an integer register, and without an earlier float nothing is overwritten. */
struct ia { int i; double d; };
struct big { long words[4]; };
struct big shifted(long a, long b, long c, long d, double x, struct ia v);
double no_float(long a, long b, long c, long d, long e, struct ia v);

/* The header's names come before the generator's. */
enum kind { forget, kind_enum, _ODD_ };
struct Library { int self; };
int call(struct Library *self, int lambda, int);

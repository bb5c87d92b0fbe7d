/* Names and comments that mean something in Rust or Python. */
#include <stddef.h>

/** Quotes """ and ''', a backslash \ and a fence:
 *
 *     not_a_doctest();
 * ```
 */
typedef struct type { int match, self, lambda, None, _fields_, set_in; unsigned in : 3; } Self;
/// A line comment may hold */ and /* too.
int fn(int self, int type, int def, int _);
typedef int u8, bool, core, ctypes, Option, Default, isinstance;
enum { True, False, value, load, len, Some };
struct stat_like { int a; };
int stat_like(struct stat_like *same_name);
typedef struct stat_like *handle;
struct handle { handle other; };
extern const char *const greeting_é;
int with$dollar(size_t size_t);
#define QUOTED "a \"quote\", a \\ and a {brace}\n"
#define WITH_NUL "a\0b"
#define NOT_UTF8 "\xff\xfe"
#define mod 3
#define int_ 4

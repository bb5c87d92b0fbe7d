/* Every shape of declarator, and typedef names that are reused. */
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

typedef int T;
typedef int Function(int), *Pointer, Array[3], (*Callback)(T T);
Function declared_by_typedef;
void hides(int T, int rest[T]);
void parenthesised(int (T), int (x), int (*)(T), int (*grid)[4]);
struct Reuse { T T; unsigned Array : 2; T : 3; };
void (*handler(int number, void (*)(int)))(int);
char *(*(*table[5])(void))[2];
int old_style();
int qualified(int a[const static 3], const Array b, char *restrict const *volatile c);
long unsigned const typedef long Backwards;
int formats(const char *, va_list), prints(const char *, ...) __attribute__((format(printf, 1, 2)));
int renamed(void) __asm__("other_" "name");
_Noreturn void stops(bool now);
typedef int __attribute__((mode(QI))) Tiny;
typedef unsigned Word __attribute__((__mode__(__word__)));
struct Flexible { Tiny tag; Word word; _Alignas(16) char aligned; uint16_t items[]; };
union Nested { struct { uint8_t low, high; }; struct Inner { short x; } named; enum Colour { RED = -1, GREEN } colour; };
_Static_assert(sizeof(struct Flexible) == 32, "a layout is known while parsing");
static inline int body(int T) { struct Local { char c; }; return T + sizeof(struct Local) + '}'; }
extern _Thread_local int per_thread;

/* The types of literals, enums and arithmetic, and the alignment of what is not a plain number. */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#define BIG_DECIMAL 3000000000
#define BIG_HEX 0x100000000
#define LONG_WITH_UNSIGNED (-1L + 1U)
#define SHIFTED (1UL << 31)
#define TOP_BIT 0x8000000000000000LL
#define WIDE_LETTER L'\xffff'
#define WIDE_BYTES sizeof(L"ab")
#define HIGH_LETTER '\xff'
#define DIFFERENCE ((char *)8 - (char *)16)
#define ALL_ONES ((uintptr_t)(void *)-1)
#define EXACT INT64_C(5)
#define GREATEST UINTMAX_C(5)
#define LONGEST ULONG_MAX
#define LEADING __builtin_clzl(1)
#define SWAPPED __builtin_bswap64(1)
#define IN_A_RECORD _Alignof(double)
#define PREFERRED __alignof__(long long[2])
#define MOST_ALIGNED _Alignof(max_align_t)
#if 0x80000000 > -1 && (1 << 40)
#define CONDITIONS_ARE_WIDE 1
#endif
#if L'\0' - 1 > 0
#define WIDE_IS_UNSIGNED 1
#endif
#if '\0' - 1 > 0
#define CHAR_IS_UNSIGNED 1
#endif
enum negative { BELOW = -1, ABOVE };
enum wide { NARROW, WIDE = 1LL << 40, AFTER };
enum __attribute__((packed)) small { SMALL = 200 };
enum fixed : unsigned short { FIXED = 65535 };
typedef int word __attribute__((mode(word)));
typedef float four __attribute__((vector_size(16)));
struct odd { char bytes[3]; };
struct vectors { char tag; four lanes; word machine; };
struct atomics { char tag; _Atomic(struct odd) odd; char next; _Atomic long long whole; };
struct bit_ints { char tag; _BitInt(20) narrow; char next; unsigned _BitInt(40) wide; _BitInt(9) field : 3; };
struct biggest { char tag; } __attribute__((aligned));
struct empty {};
struct __attribute__((ms_struct)) as_microsoft { char low : 3; int middle : 7; char tag; double real; };
_Static_assert(_Generic((float _Complex)1.0i, float _Complex: 1, default: 0), "as in FreeBSD's complex.h");

/* Constant expressions, with C's types. */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

struct pair { char first; long second[3]; };
enum flags { LOW = 1 << 0, NEXT, HIGH = 1u << 31, BOTH = LOW | HIGH };
enum wide { NEGATIVE = -1, HUGE_VALUE = 0x100000000 };
static const uint64_t STATIC_FLAG = 0x200000000ULL;

#define CONCAT(a, b) a##b
#define VERSION(major, ...) ((major) << 16 | SECOND(0, __VA_ARGS__))
#define SECOND(a, b, ...) (b)
#define PASTED CONCAT(0x, 1F)
#define PACKED_VERSION VERSION(3, 7, 1)
#define DECIMAL_IS_LONG 2147483648
#define HEX_IS_UNSIGNED 0x80000000
#define MIXED_SIGNS (-1 < 1u)
#define LONG_WINS (-1L < 1u)
#define TRUNCATES (-7 / 2 * 10 + -7 % 2)
#define SHIFTS (-16 >> 2)
#define PROMOTED ((uint8_t)200 + (uint8_t)100)
#define WRAPPED ((uint8_t)300)
#define CHARACTER '\377'
#define FOUR_CHARACTERS 'RIFF'
#define WIDE L'é'
#define OCTAL 0755
#define BINARY 0b101
#define CHOSEN (0 ? 1u : -1)
#define UNEVALUATED (1 || 1 / 0)
#define SIZE sizeof(struct pair)
#define STRING_SIZE sizeof("ab" "c")
#define OFFSET offsetof(struct pair, second[2])
#define OLD_OFFSET ((size_t)&((struct pair *)0)->second)
#define FROM_REAL ((int)(2.75 * 2))
#define AS_ENUM ((enum flags)2)
#define LIMITS (UINT64_MAX - INT_MAX + INT64_C(1))
#define LATER (DEFINED_BELOW + 1)
#define DEFINED_BELOW 4
#define NO_POINTER ((void *)-1)
#define NO_CALLBACK ((void (*)(void *))-1)
#define REAL 1.5e3f
#define DIVIDES_BY_ZERO (1 / 0)
#define CYCLE (CYCLE + 1)
#define A_TYPE unsigned long

/* GCC's own headers, and the attribute that only GCC has. */
#include <assert.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
struct __attribute__((packed)) original { char tag; int number; };
struct __attribute__((copy((struct original *)0))) copied { char tag; int number; };
struct standard { bool flag; max_align_t most; atomic_long counter; va_list list; };
#define WIDTHS (INT_WIDTH + DBL_MANT_DIG + __STDC_VERSION__)

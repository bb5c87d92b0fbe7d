#pragma once
#if __has_include_next(<stdint.h>)
#include_next <stdint.h>
#else
/* There is no C library. The fast types are as the platform's would have them. */
#define __paste_suffix(n, suffix) n##suffix
#define __with_suffix(n, suffix) __paste_suffix(n, suffix)

typedef __INT8_TYPE__ int8_t;
typedef __UINT8_TYPE__ uint8_t;
#define INT8_MIN (-__INT8_MAX__ - 1)
#define INT8_MAX __INT8_MAX__
#define UINT8_MAX __UINT8_MAX__
typedef __INT8_TYPE__ int_least8_t;
typedef __UINT8_TYPE__ uint_least8_t;
#define INT_LEAST8_MIN (-__INT8_MAX__ - 1)
#define INT_LEAST8_MAX __INT8_MAX__
#define UINT_LEAST8_MAX __UINT8_MAX__
typedef __INT8_TYPE__ int_fast8_t;
typedef __UINT8_TYPE__ uint_fast8_t;
#define INT_FAST8_MIN (-__INT8_MAX__ - 1)
#define INT_FAST8_MAX __INT8_MAX__
#define UINT_FAST8_MAX __UINT8_MAX__
#define INT8_C(n) n
#define UINT8_C(n) n

typedef __INT16_TYPE__ int16_t;
typedef __UINT16_TYPE__ uint16_t;
#define INT16_MIN (-__INT16_MAX__ - 1)
#define INT16_MAX __INT16_MAX__
#define UINT16_MAX __UINT16_MAX__
typedef __INT16_TYPE__ int_least16_t;
typedef __UINT16_TYPE__ uint_least16_t;
#define INT_LEAST16_MIN (-__INT16_MAX__ - 1)
#define INT_LEAST16_MAX __INT16_MAX__
#define UINT_LEAST16_MAX __UINT16_MAX__
typedef __INT_LIBRARY_FAST16_TYPE__ int_fast16_t;
typedef __UINT_LIBRARY_FAST16_TYPE__ uint_fast16_t;
#define INT_FAST16_MIN (-__INT_LIBRARY_FAST16_MAX__ - 1)
#define INT_FAST16_MAX __INT_LIBRARY_FAST16_MAX__
#define UINT_FAST16_MAX __UINT_LIBRARY_FAST16_MAX__
#define INT16_C(n) n
#define UINT16_C(n) n

typedef __INT32_TYPE__ int32_t;
typedef __UINT32_TYPE__ uint32_t;
#define INT32_MIN (-__INT32_MAX__ - 1)
#define INT32_MAX __INT32_MAX__
#define UINT32_MAX __UINT32_MAX__
typedef __INT32_TYPE__ int_least32_t;
typedef __UINT32_TYPE__ uint_least32_t;
#define INT_LEAST32_MIN (-__INT32_MAX__ - 1)
#define INT_LEAST32_MAX __INT32_MAX__
#define UINT_LEAST32_MAX __UINT32_MAX__
typedef __INT_LIBRARY_FAST32_TYPE__ int_fast32_t;
typedef __UINT_LIBRARY_FAST32_TYPE__ uint_fast32_t;
#define INT_FAST32_MIN (-__INT_LIBRARY_FAST32_MAX__ - 1)
#define INT_FAST32_MAX __INT_LIBRARY_FAST32_MAX__
#define UINT_FAST32_MAX __UINT_LIBRARY_FAST32_MAX__
#define INT32_C(n) n
#define UINT32_C(n) n##U

typedef __INT64_TYPE__ int64_t;
typedef __UINT64_TYPE__ uint64_t;
#define INT64_MIN (-__INT64_MAX__ - 1)
#define INT64_MAX __INT64_MAX__
#define UINT64_MAX __UINT64_MAX__
typedef __INT64_TYPE__ int_least64_t;
typedef __UINT64_TYPE__ uint_least64_t;
#define INT_LEAST64_MIN (-__INT64_MAX__ - 1)
#define INT_LEAST64_MAX __INT64_MAX__
#define UINT_LEAST64_MAX __UINT64_MAX__
typedef __INT64_TYPE__ int_fast64_t;
typedef __UINT64_TYPE__ uint_fast64_t;
#define INT_FAST64_MIN (-__INT64_MAX__ - 1)
#define INT_FAST64_MAX __INT64_MAX__
#define UINT_FAST64_MAX __UINT64_MAX__
#define INT64_C(n) __with_suffix(n, __INT64_C_SUFFIX__)
#define UINT64_C(n) __with_suffix(n, __UINT64_C_SUFFIX__)

typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
#define INTPTR_MIN (-__INTPTR_MAX__ - 1)
#define INTPTR_MAX __INTPTR_MAX__
#define UINTPTR_MAX __UINTPTR_MAX__
typedef __INTMAX_TYPE__ intmax_t;
typedef __UINTMAX_TYPE__ uintmax_t;
#define INTMAX_MIN (-__INTMAX_MAX__ - 1)
#define INTMAX_MAX __INTMAX_MAX__
#define UINTMAX_MAX __UINTMAX_MAX__
#define INTMAX_C(n) __with_suffix(n, __INTMAX_C_SUFFIX__)
#define UINTMAX_C(n) __with_suffix(n, __UINTMAX_C_SUFFIX__)

#define PTRDIFF_MIN INTPTR_MIN
#define PTRDIFF_MAX INTPTR_MAX
#define SIZE_MAX __SIZE_MAX__
#define SIG_ATOMIC_MIN INT32_MIN
#define SIG_ATOMIC_MAX INT32_MAX
#ifdef __WINT_UNSIGNED__
#define WINT_MIN (WINT_MAX - WINT_MAX)
#else
#define WINT_MIN INT32_MIN
#endif
#define WINT_MAX __WINT_MAX__
#ifdef __WCHAR_UNSIGNED__
#define WCHAR_MIN (WCHAR_MAX - WCHAR_MAX)
#else
#define WCHAR_MIN INT32_MIN
#endif
#define WCHAR_MAX __WCHAR_MAX__
#endif

/* Only the types: the intrinsics themselves are used in function bodies, which are not read. */
#pragma once
#include <stdint.h>

typedef __fp16 float16_t;
typedef float float32_t;
typedef double float64_t;
typedef uint8_t poly8_t;
typedef uint16_t poly16_t;
typedef uint64_t poly64_t;

#define __neon_group(vector, count) typedef struct vector##x##count##_t { vector##_t val[count]; } vector##x##count##_t;
#define __neon_vector(element, lanes) \
    typedef element##_t element##x##lanes##_t __attribute__((neon_vector_type(lanes))); \
    __neon_group(element##x##lanes, 2) __neon_group(element##x##lanes, 3) __neon_group(element##x##lanes, 4)

__neon_vector(int8, 8) __neon_vector(int8, 16)
__neon_vector(int16, 4) __neon_vector(int16, 8)
__neon_vector(int32, 2) __neon_vector(int32, 4)
__neon_vector(int64, 1) __neon_vector(int64, 2)
__neon_vector(uint8, 8) __neon_vector(uint8, 16)
__neon_vector(uint16, 4) __neon_vector(uint16, 8)
__neon_vector(uint32, 2) __neon_vector(uint32, 4)
__neon_vector(uint64, 1) __neon_vector(uint64, 2)
__neon_vector(float16, 4) __neon_vector(float16, 8)
__neon_vector(float32, 2) __neon_vector(float32, 4)
__neon_vector(float64, 1) __neon_vector(float64, 2)
__neon_vector(poly8, 8) __neon_vector(poly8, 16)
__neon_vector(poly16, 4) __neon_vector(poly16, 8)
__neon_vector(poly64, 1) __neon_vector(poly64, 2)

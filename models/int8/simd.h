// Vectors, whatever the processor. The kernels are written against this file alone.
#pragma once

#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

// TILE_ROWS x TILE_VECTORS sums stay in registers while a product is formed.
#if defined(__AVX512VNNI__) && defined(__AVX512BW__) && defined(__AVX512DQ__)
enum { LANES = 16, TILE_ROWS = 6, TILE_VECTORS = 4 };
#define WIDE 1
#define VNNI 1
#elif defined(__AVXVNNI__)
enum { LANES = 8, TILE_ROWS = 6, TILE_VECTORS = 2 };
#define VNNI 1
#elif defined(__AVX2__) && defined(__FMA__)
enum { LANES = 8, TILE_ROWS = 4, TILE_VECTORS = 2 };
#elif defined(__aarch64__) && defined(__ARM_FEATURE_DOTPROD)
enum { LANES = 4, TILE_ROWS = 6, TILE_VECTORS = 4 };
#else
#error "this processor has no AVX2, nor NEON's dot product"
#endif

#if !defined(OPERATIONS) && defined(__aarch64__)
#define OPERATIONS "neon.h"
#elif !defined(OPERATIONS)
#define OPERATIONS "x86.h"
#endif

// VNNI takes a row's bytes as unsigned, so a signed row is stored with ROW_BIAS added. In AVX2 each pair of
// products must fit 16 bits, and NEON takes a row as signed, so there an unsigned row has only seven.
#if VNNI
enum { ROW_BIAS = 128, LARGEST_UNSIGNED = 255 };
#else
enum { ROW_BIAS = 0, LARGEST_UNSIGNED = 127 };
#endif

typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t ints __attribute__((vector_size(4 * LANES), aligned(1), may_alias));

INLINE floats splat(float x) { return x - (floats){0}; }
INLINE floats to_floats(ints x) { return __builtin_convertvector(x, floats); }
INLINE floats choose(ints mask, floats yes, floats no) { return (floats)((mask & (ints)yes) | (~mask & (ints)no)); }

INLINE ints lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *(const ints *)numbers;
}

// Each family of processors supplies these:
//   larger, rounded, permuted, fraction_of, times_two_to_floor
//   store_bytes           the low bytes of 64 integers, each of which is from 0 to 255
//   add_products          adds to each lane of `sums` the products of its four bytes in `row` and in `columns`,
//                         for a row of up to LARGEST_UNSIGNED
//   add_signed_products   the same for a signed row, and each product is then too large by `excess`
//   add_narrow_products   optionally, for NARROW_AT_ONCE pairs of a signed row and columns from 0 to 63
#include OPERATIONS

#ifndef NARROW_AT_ONCE
#define NARROW_AT_ONCE 1
INLINE ints add_narrow_products(ints sums, const ints *row, const ints *columns) {
    return add_signed_products(sums, *row, *columns);
}
#endif

INLINE floats swapped(floats x, int distance) { return permuted(x, lane_numbers() ^ distance); }

// In every lane.
INLINE floats largest(floats x) {
    UNROLLED for (int distance = 1; distance < LANES; distance *= 2) x = larger(x, swapped(x, distance));
    return x;
}

INLINE float total(floats x) {
    UNROLLED for (int distance = 1; distance < LANES; distance *= 2) x += swapped(x, distance);
    return x[0];
}

// For x up to 100, to within 4 parts in a million. It stops at 2^-64, well clear of slow subnormal numbers.
INLINE floats two_to(floats x) {
    x = larger(splat(-64), x);
    floats f = fraction_of(x);
    return times_two_to_floor(1.0000026f + f * (0.6930038f + f * (0.2414428f + f * (0.0520115f + f * 0.0135342f))), x);
}

// Rounding to int8, and the one integer product behind both projections and attention.
#pragma once

#include "amx.h"
#include "simd.h"

// A panel holds BLOCK columns of any depth, as int8 [depth / 4][BLOCK][4].
enum { BLOCK = 64, BLOCK_VECTORS = BLOCK / LANES, CACHE_LINE = 64 };
#define ALIGNED __attribute__((aligned(CACHE_LINE)))

// How a row's bytes are multiplied. With VNNI the two are alike; without it, UNSIGNED is quicker and a bit shorter.
enum Sign { UNSIGNED, SIGNED };

INLINE int bias_of(enum Sign sign) { return sign == SIGNED ? ROW_BIAS : LARGEST_UNSIGNED / 2 + 1; }
INLINE int limit_of(enum Sign sign) { return sign == SIGNED ? 127 : LARGEST_UNSIGNED / 2; }

INLINE int64_t blocks(int64_t n) { return (n + BLOCK - 1) / BLOCK; }
INLINE int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
INLINE int64_t in_panel(int64_t step, int64_t column) { return (step / 4 * BLOCK + column) * 4 + step % 4; }

// A Hadamard transform of each block. It keeps dot products, and is its own inverse. It spreads the few huge
// values of a language model's activations over their neighbours, which would otherwise be rounded to nothing.
INLINE void rotate(float *row, int64_t width) {
    for (floats *v = (floats *)row; v < (floats *)(row + width); v += BLOCK_VECTORS) {
        floats x[BLOCK_VECTORS];
        UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++) {
            x[i] = v[i] * 0.125f;
            UNROLLED for (int d = 1; d < LANES; d *= 2)
                x[i] = swapped(x[i], d) + x[i] * choose((lane_numbers() & d) == 0, splat(1), splat(-1));
        }
        UNROLLED for (int d = 1; d < BLOCK_VECTORS; d *= 2)
            UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++)
                if (!(i & d)) {
                    floats a = x[i], b = x[i + d];
                    x[i] = a + b, x[i + d] = a - b;
                }
        UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++) v[i] = x[i];
    }
}

// Rotates `row`, which is whole blocks wide, and rounds it to within `limit` of `bias`. Returns a unit's size.
// A row that holds a NaN or an infinity has NaN for its unit, so that the fault is passed on and not hidden.
INLINE float quantise(float *row, int64_t width, float limit, int bias, uint8_t *bytes) {
    rotate(row, width);
    const floats *v = (floats *)row;
    floats peak = splat(1e-10f), fault = {0};
    for (int64_t i = 0; i < width / LANES; i++) peak = larger(peak, larger(v[i], -v[i])), fault += v[i] * 0;
    floats unit = largest(peak) / limit, per_unit = 1 / unit;
    for (int64_t at = 0; at < width; at += BLOCK, v += BLOCK_VECTORS) {
        ints units[BLOCK_VECTORS];
        UNROLLED for (int i = 0; i < BLOCK_VECTORS; i++) units[i] = (rounded(v[i] * per_unit) + bias) & 255;
        store_bytes(bytes + at, units);
    }
    return unit[0] + total(fault);
}

// Puts `row` into a panel as one of its columns. `offset` gets what corrects its products with rows of that sign.
INLINE float store_column(float *row, int64_t depth, int8_t *panel, int64_t column, enum Sign sign,
                          int32_t *offset) {
    int8_t bytes[depth];
    float unit = quantise(row, depth, 127, 0, (uint8_t *)bytes);
    int32_t sum = 0;
    for (int64_t step = 0; step < depth; step++)
        sum += sign == SIGNED ? excess(bytes[step]) : bias_of(sign) * bytes[step];
    for (int64_t step = 0; step < depth; step += 4) memcpy(panel + in_panel(step, column), bytes + step, 4);
    *offset = -sum;
    return unit;
}

// Memory to be brought into the cache during a product, at so many bytes for each step of depth.
typedef struct {
    const int8_t *from;
    int64_t pace;
} Ahead;

// How many of `rows` the next product takes.
INLINE int rows_at_once(int64_t rows) {
    return has_matrix_unit && rows >= TALL_ROWS ? TALL_ROWS : smaller(TILE_ROWS, rows);
}

// sums[r][c] = offsets[c] + (row r) . (column c of the panel). `count` and `sign` must be known when compiling.
INLINE void multiply(const int count, const enum Sign sign, const uint8_t *rows, int64_t stride, const int8_t *panel,
                     int64_t depth, const int32_t *offsets, Ahead ahead, ints sums[][BLOCK_VECTORS]) {
#if MATRIX_UNIT
    if (count == TALL_ROWS) {
        for (int64_t at = 0; at < ahead.pace * depth; at += CACHE_LINE) __builtin_prefetch(ahead.from + at, 0, 2);
        multiply_tall(rows, stride, panel, depth, offsets, *sums);
        return;
    }
#endif
    for (int first = 0; first < BLOCK_VECTORS; first += TILE_VECTORS) {
        ints tile[TILE_ROWS][TILE_VECTORS];
        UNROLLED for (int r = 0; r < count; r++)
            UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
                tile[r][v] = offsets ? ((const ints *)offsets)[first + v] : (ints){0};
        for (int64_t step = 0; step < depth; step += 4) {
            const ints *columns = (const ints *)(panel + step * BLOCK) + first;
            UNROLLED for (int line = 0; line < TILE_VECTORS * sizeof(ints) / CACHE_LINE; line++) {
                __builtin_prefetch(ahead.from);
                ahead.from += ahead.pace;
            }
            UNROLLED for (int r = 0; r < count; r++) {
                int32_t four;
                memcpy(&four, rows + r * stride + step, 4);
                UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
                    tile[r][v] = sign == SIGNED ? add_signed_products(tile[r][v], four + (ints){0}, columns[v])
                                                : add_products(tile[r][v], four + (ints){0}, columns[v]);
            }
        }
        UNROLLED for (int r = 0; r < count; r++)
            UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sums[r][first + v] = tile[r][v];
    }
}

// Calls `function` with `count`, which `rows_at_once` gave, turned into a constant.
#define WITH_CONSTANT(function, count, ...)                         \
    switch (count) {                                                \
    case 1: function(1, __VA_ARGS__); break;                        \
    case 2: function(2, __VA_ARGS__); break;                        \
    case 3: function(3, __VA_ARGS__); break;                        \
    case 4: function(4, __VA_ARGS__); break;                        \
    case 5: function(smaller(5, TILE_ROWS), __VA_ARGS__); break;    \
    case 6: function(TILE_ROWS, __VA_ARGS__); break;                \
    default: function(TALL_ROWS, __VA_ARGS__);                      \
    }

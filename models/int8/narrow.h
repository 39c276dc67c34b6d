// Weights of six bits. A pass over a few rows waits for its weights, so it takes a quarter less time with these.
//
// Weight w, from 0 to 63, stands for w - 31.5 units. A narrow panel is [depth / 4][NARROW_BYTES][4]: those first
// columns have the low six bits of their bytes, and the last quarter of the columns is spread over the top two.
#pragma once

#include <math.h>

#include "tile.h"

enum { NARROW_BYTES = BLOCK * 3 / 4, QUARTER = BLOCK / 4, QUARTER_VECTORS = BLOCK_VECTORS / 4, LARGEST_NARROW = 63 };

INLINE ints narrowed(floats x, float unit) {
    const floats steps = larger(x / unit + LARGEST_NARROW / 2.0f, splat(0));
    return rounded(-larger(-steps, splat(-LARGEST_NARROW)));
}

// The one that loses the least. Clipping the few largest weights buys finer steps for all the others.
static float best_unit(const floats *row, int64_t vectors) {
    floats peak = splat(1e-10f), fault = {0};
    for (int64_t i = 0; i < vectors; i++) peak = larger(peak, larger(row[i], -row[i])), fault += row[i] * 0;
    float best = 0, least = INFINITY;
    for (int percent = 100; percent >= 60; percent -= 8) {
        const float unit = largest(peak)[0] * percent / (50 * LARGEST_NARROW);
        floats squares = {0};
        for (int64_t i = 0; i < vectors; i++) {
            const floats error = (to_floats(narrowed(row[i], unit)) - LARGEST_NARROW / 2.0f) * unit - row[i];
            squares += error * error;
        }
        if (total(squares) < least) least = total(squares), best = unit;
    }
    return best + total(fault);
}

// As `store_column`, into a panel that began as zeros and that no other thread is filling.
static float store_narrow_column(float *row, int64_t depth, int8_t *panel, int64_t column, int32_t *offset) {
    rotate(row, depth);
    const float unit = best_unit((floats *)row, depth / LANES);
    uint8_t bytes[depth];
    for (int64_t at = 0; at < depth; at += BLOCK) {
        ints weights[BLOCK_VECTORS];
        UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) weights[v] = narrowed(((floats *)(row + at))[v], unit);
        store_bytes(bytes + at, weights);
    }
    *offset = 0;
    for (int64_t step = 0; step < depth; step++) *offset -= ROW_BIAS * bytes[step];
    for (int64_t step = 0; step < depth; step += 4) {
        uint32_t four, *line = (uint32_t *)(panel + step * NARROW_BYTES);
        memcpy(&four, bytes + step, 4);
        if (column < NARROW_BYTES)
            line[column] |= four;
        else
            for (int n = 0; n < 3; n++) line[n * QUARTER + column % QUARTER] |= four << (6 - 2 * n) & 0xc0c0c0c0;
    }
    return unit;
}

// Vector v of four steps' weights, as an ordinary panel would have it.
INLINE ints narrow_columns(const int8_t *line, const int v) {
    const ints *x = (const ints *)line;
    if (v < 3 * QUARTER_VECTORS) return x[v] & 0x3f3f3f3f;
    x += v % QUARTER_VECTORS;
    return (x[0] >> 6 & 0x03030303) | (x[QUARTER_VECTORS] >> 4 & 0x0c0c0c0c) | (x[2 * QUARTER_VECTORS] >> 2 & 0x30303030);
}

// Into an ordinary panel, which the matrix unit can read.
INLINE void widen(const int8_t *panel, int64_t depth, int8_t *wide) {
    for (int64_t step = 0; step < depth; step += 4)
        UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++)
            ((ints *)(wide + step * BLOCK))[v] = narrow_columns(panel + step * NARROW_BYTES, v);
}

// As `multiply`, for signed rows. The weights count from 0, so each sum is still too large by 31.5 times its row's.
INLINE void multiply_narrow(const int count, const uint8_t *rows, int64_t stride, const int8_t *panel, int64_t depth,
                            const int32_t *offsets, Ahead ahead, ints sums[][BLOCK_VECTORS]) {
    if (count > TILE_ROWS) __builtin_unreachable();
    UNROLLED for (int first = 0; first < BLOCK_VECTORS; first += TILE_VECTORS) {
        ints tile[TILE_ROWS][TILE_VECTORS];
        UNROLLED for (int r = 0; r < count; r++)
            UNROLLED for (int v = 0; v < TILE_VECTORS; v++) tile[r][v] = ((const ints *)offsets)[first + v];
        for (int64_t step = 0; step < depth; step += 4 * NARROW_AT_ONCE) {
            UNROLLED for (int line = 0; line < NARROW_AT_ONCE * TILE_VECTORS * sizeof(ints) / CACHE_LINE; line++) {
                __builtin_prefetch(ahead.from);
                ahead.from += ahead.pace;
            }
            ints columns[TILE_VECTORS][NARROW_AT_ONCE], row[NARROW_AT_ONCE];
            UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
                UNROLLED for (int n = 0; n < NARROW_AT_ONCE; n++)
                    columns[v][n] = narrow_columns(panel + (step + 4 * n) * NARROW_BYTES, first + v);
            UNROLLED for (int r = 0; r < count; r++) {
                UNROLLED for (int n = 0; n < NARROW_AT_ONCE; n++) {
                    int32_t four;
                    memcpy(&four, rows + r * stride + step + 4 * n, 4);
                    row[n] = four + (ints){0};
                }
                UNROLLED for (int v = 0; v < TILE_VECTORS; v++)
                    tile[r][v] = add_narrow_products(tile[r][v], row, columns[v]);
            }
        }
        UNROLLED for (int r = 0; r < count; r++)
            UNROLLED for (int v = 0; v < TILE_VECTORS; v++) sums[r][first + v] = tile[r][v];
    }
}

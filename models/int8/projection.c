// A linear layer in int8, fused with the RMS norm before it and with the activation or residual sum after it.
// Each row and each output has a unit of its own, so no row's result depends on the rows beside it.
#include <math.h>
#include <stdlib.h>

#include "narrow.h"

enum Finish { PLAIN, GELU, GATED };
enum { ROWS_IN_CACHE = 48 * TILE_ROWS };

typedef struct {
    int64_t inputs, outputs;
    int64_t finish;     // when GATED, a panel holds half a block of gates, then the half block that they gate
    int64_t sign;
    double epsilon;
    const float *gains; // [inputs], of the norm; null without one
    const float *biases;
    int8_t *panels;     // [blocks(outputs)][depth / 4][BLOCK][4], where depth is `inputs` in whole blocks
    float *units;       // this, `biases` and `offsets` are [blocks(outputs) * BLOCK]
    int32_t *offsets;
    int64_t narrow;     // whether the panels are of six bits, as in narrow.h. Then `sign` must be SIGNED
} Projection;

// What turns a row's sums back into floats.
typedef struct {
    float unit;
    int32_t sum; // of its values, if the panels are narrow
} Rounding;

INLINE int64_t panel_bytes(const Projection *p, int64_t depth) { return (p->narrow ? NARROW_BYTES : BLOCK) * depth; }

INLINE void copy_padded(float *to, int64_t depth, const float *from, int64_t width) {
    memcpy(to, from, width * sizeof(float));
    memset(to + width, 0, (depth - width) * sizeof(float));
}

// Fills in the panels, units and offsets from `weights`, [outputs][inputs].
void pack(const Projection *p, const float *weights, int64_t threads) {
    const int64_t depth = blocks(p->inputs) * BLOCK;
#pragma omp parallel for num_threads(threads) schedule(static, BLOCK)
    for (int64_t n = 0; n < p->outputs; n++) {
        float row[depth];
        copy_padded(row, depth, weights + n * p->inputs, p->inputs);
        int8_t *panel = p->panels + n / BLOCK * panel_bytes(p, depth);
        p->units[n] = p->narrow ? store_narrow_column(row, depth, panel, n % BLOCK, p->offsets + n)
                                : store_column(row, depth, panel, n % BLOCK, p->sign, p->offsets + n);
    }
}

static Rounding quantise_input(const Projection *p, const float *input, int64_t depth, uint8_t *bytes) {
    float row[depth], norm = 1;
    copy_padded(row, depth, input, p->inputs);
    if (p->gains) {
        floats squares = {0}, *v = (floats *)row;
        for (int64_t i = 0; i < depth / LANES; i++) squares += v[i] * v[i];
        for (int64_t i = 0; i < p->inputs; i++) row[i] *= p->gains[i];
        norm = sqrtf(total(squares) / p->inputs + p->epsilon);
    }
    Rounding rounding = {quantise(row, depth, limit_of(p->sign), bias_of(p->sign), bytes) / norm};
    if (p->narrow)
        for (int64_t i = 0; i < depth; i++) rounding.sum += (int8_t)(bytes[i] - ROW_BIAS);
    return rounding;
}

INLINE floats sigmoid(floats x) { return 1 / (1 + two_to(-larger(x * (float)M_LOG2E, splat(-64)))); }

// The tanh form, which is within 0.0005 of the exact one.
INLINE floats gelu(floats x) { return x * sigmoid(x * (1.5957691f + 0.0713548f * x * x)); }

static void finish(const Projection *p, int64_t panel, const ints *sums, Rounding row, float *output, int adding) {
    const floats *units = (floats *)(p->units + panel * BLOCK), *biases = (floats *)(p->biases + panel * BLOCK);
    floats y[BLOCK_VECTORS];
    const float excess = LARGEST_NARROW / 2.0f * row.sum;
    UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++)
        y[v] = (to_floats(sums[v]) - excess) * units[v] * row.unit + biases[v];
    int64_t first = panel * BLOCK, count = smaller(BLOCK, p->outputs - first);
    if (p->finish == GELU) {
        UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) y[v] = gelu(y[v]);
    } else if (p->finish == GATED) {
        UNROLLED for (int v = 0; v < BLOCK_VECTORS / 2; v++) y[v] *= sigmoid(y[v]) * y[v + BLOCK_VECTORS / 2];
        first /= 2, count /= 2;
    }
    floats *to = (floats *)(output + first);
    UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++)
        if (v < count / LANES) to[v] = adding ? (floats)(to[v] + y[v]) : y[v];
    for (int64_t i = count / LANES * LANES; i < count; i++)
        output[first + i] = (adding ? output[first + i] : 0) + y[i / LANES][i % LANES];
}

// A panel's outputs lie a whole row apart, which the processor does not foresee.
INLINE void fetch_outputs(const float *first, int rows, int64_t stride, int64_t columns) {
    for (int r = 0; r < rows; r++)
        for (int64_t i = 0; i < columns; i += CACHE_LINE / sizeof(float)) __builtin_prefetch(first + r * stride + i, 1);
}

// inputs: [rows][p->inputs]. outputs: [rows][p->outputs, or half that when GATED], set or added to.
// scratch: 8 + depth bytes for each row.
void project(const Projection *p, const float *inputs, int64_t rows, float *outputs, int64_t adding,
             void *scratch, int64_t threads) {
    const int64_t depth = blocks(p->inputs) * BLOCK, width = p->finish == GATED ? p->outputs / 2 : p->outputs;
    const int64_t per_panel = p->finish == GATED ? BLOCK / 2 : BLOCK;
    uint8_t *bytes = scratch;
    Rounding *roundings = (Rounding *)(bytes + rows * depth);
    const int widening = p->narrow && rows_at_once(rows) > TILE_ROWS;
#pragma omp parallel num_threads(threads)
    {
#pragma omp for
        for (int64_t r = 0; r < rows; r++)
            roundings[r] = quantise_input(p, inputs + r * p->inputs, depth, bytes + r * depth);

        int8_t *wide = widening ? aligned_alloc(CACHE_LINE, BLOCK * depth) : 0;
        begin_products();
        for (int64_t first = 0; first < rows; first += ROWS_IN_CACHE) {
            const int64_t end = smaller(rows, first + ROWS_IN_CACHE);
#pragma omp for schedule(guided) nowait
            for (int64_t n = 0; n < blocks(p->outputs); n++) {
                const int8_t *panel = p->panels + n * panel_bytes(p, depth);
                const int32_t *offsets = p->offsets + n * BLOCK;
                // The tiles share the fetching of the next panel, so that memory and arithmetic overlap.
                Ahead ahead = {panel + panel_bytes(p, depth)};
                if (wide) widen(panel, depth, wide), panel = wide;
                for (int64_t r = first, count; r < end; r += count, ahead.from += ahead.pace * depth) {
                    count = p->narrow && !wide ? smaller(TILE_ROWS, end - r) : rows_at_once(end - r);
                    ahead.pace = (panel_bytes(p, count) - 1) / (end - first) + 1;
                    fetch_outputs(outputs + r * width + n * per_panel, count, width, per_panel);
                    ints sums[TALL_ROWS][BLOCK_VECTORS] ALIGNED;
                    const uint8_t *tile = bytes + r * depth;
                    if (p->narrow && !wide)
                        WITH_CONSTANT(multiply_narrow, count, tile, depth, panel, depth, offsets, ahead, sums)
                    else if (p->sign == SIGNED)
                        WITH_CONSTANT(multiply, count, SIGNED, tile, depth, panel, depth, offsets, ahead, sums)
                    else
                        WITH_CONSTANT(multiply, count, UNSIGNED, tile, depth, panel, depth, offsets, ahead, sums)
                    for (int i = 0; i < count; i++)
                        finish(p, n, sums[i], roundings[r + i], outputs + (r + i) * width, adding);
                }
            }
        }
        end_products();
        free(wide);
    }
}

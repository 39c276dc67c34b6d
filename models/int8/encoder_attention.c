// An encoder's attention, in float32: each query reads the whole of its own short text, and nothing else.
#include <math.h>

#include "tile.h"

enum { QUERIES = 4, STRIP_VECTORS = 2, STRIP = STRIP_VECTORS * LANES };

INLINE int64_t in_strips(int64_t n) { return (n + STRIP - 1) / STRIP * STRIP; }

// products [QUERIES][columns] = rows [QUERIES][stride], of which `depth` count, times matrix [depth][columns].
static void times(const float *rows, int64_t stride, int64_t depth, const float *matrix, int64_t columns,
                  float *products) {
    for (int64_t first = 0; first < columns; first += STRIP) {
        floats tile[QUERIES][STRIP_VECTORS] = {0};
        int64_t step = 0;
        do {
            const floats *strip = (const floats *)(matrix + step * columns + first);
            UNROLLED for (int v = 0; v < STRIP_VECTORS; v++) {
                floats column = strip[v];
                __asm__("" : "+" VECTOR_REGISTER(column)); // or GCC 12 loads it again for each row
                UNROLLED for (int r = 0; r < QUERIES; r++) tile[r][v] += rows[r * stride + step] * column;
            }
        } while (++step < depth);
        UNROLLED for (int r = 0; r < QUERIES; r++)
            UNROLLED for (int v = 0; v < STRIP_VECTORS; v++)
                ((floats *)(products + r * columns + first))[v] = tile[r][v];
    }
}

// Turns scores, in powers of two, into weights. Returns their sum.
INLINE float weigh(float *scores, int64_t tokens) {
    floats *v = (floats *)scores, peak = splat(-INFINITY), sum = {0};
    for (int64_t i = tokens; i < in_strips(tokens); i++) scores[i] = -INFINITY;
    for (int64_t i = 0; i * LANES < tokens; i++) peak = larger(peak, v[i]);
    peak = largest(peak);
    for (int64_t i = 0; i * LANES < tokens; i++) sum += v[i] = two_to(v[i] - peak);
    return total(sum);
}

// One head of one text. Rows of `queries` and `outputs` are `stride` apart, and those of `keys` twice that.
static void read_text(const float *queries, int64_t count, const float *keys, int64_t tokens, int64_t width,
                      int64_t stride, float *outputs) {
    const int64_t long_side = in_strips(tokens), wide_side = in_strips(width);
    const float scale = M_LOG2E / sqrtf(width);
    float by_column[width][long_side], values[tokens][wide_side];
    memset(by_column, 0, sizeof by_column), memset(values, 0, sizeof values);
    for (int64_t t = 0; t < tokens; t++, keys += 2 * stride) {
        for (int64_t i = 0; i < width; i++) by_column[i][t] = keys[i] * scale;
        memcpy(values[t], keys + stride, width * sizeof(float));
    }
    for (int64_t first = 0; first < count; first += QUERIES) {
        float tile[QUERIES][width], weights[QUERIES][long_side], mixes[QUERIES][wide_side], sums[QUERIES];
        for (int r = 0; r < QUERIES; r++)
            memcpy(tile[r], queries + smaller(first + r, count - 1) * stride, sizeof tile[r]);
        times(*tile, width, width, *by_column, long_side, *weights);
        for (int r = 0; r < QUERIES; r++) sums[r] = weigh(weights[r], tokens);
        times(*weights, long_side, tokens, *values, wide_side, *mixes);
        for (int r = 0; r < smaller(QUERIES, count - first); r++)
            for (int64_t i = 0; i < width; i++) outputs[(first + r) * stride + i] = mixes[r][i] / sums[r];
    }
}

// queries, outputs: [rows][heads][width]. keys_values: [tokens][2][heads][width].
// Each of the starts is [texts + 1]: where each text begins, and then where the last one ends.
void attend_within(const float *queries, const int64_t *query_starts, const float *keys_values, const int64_t *starts,
                   int64_t texts, int64_t heads, int64_t width, float *outputs, int64_t threads) {
    const int64_t stride = heads * width;
#pragma omp parallel for collapse(2) schedule(dynamic) num_threads(threads)
    for (int64_t t = 0; t < texts; t++)
        for (int64_t head = 0; head < heads; head++) {
            const int64_t at = query_starts[t] * stride + head * width;
            const float *keys = keys_values + starts[t] * 2 * stride + head * width;
            read_text(queries + at, query_starts[t + 1] - query_starts[t], keys, starts[t + 1] - starts[t], width,
                      stride, outputs + at);
        }
}

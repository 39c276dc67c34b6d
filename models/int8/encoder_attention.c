// An encoder's attention, in float32: each query reads the whole of its own short text, and nothing else.
#include <math.h>

#include "tile.h"

enum { QUERIES = 4, STRIP_VECTORS = 2, STRIP = STRIP_VECTORS * LANES };

// DeBERTa's score adds two terms: the query times a key for how far apart the tokens are, and the reverse.
// Both are [heads][width][columns], by a key's position less its query's, and point at the column for zero.
// So a query finds the terms for a strip of keys side by side. A text's last strip may read past its end.
typedef struct {
    const float *keys, *queries;
    int64_t columns;
} Distances;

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

// As `times` of the queries at some positions and the keys, with one head's terms for distance.
static void times_apart(const float *rows, const int64_t *positions, int64_t width, const float *matrix,
                        int64_t columns, Distances apart, float *products) {
    for (int64_t first = 0; first < columns; first += STRIP) {
        floats tile[QUERIES][STRIP_VECTORS] = {0};
        for (int64_t step = 0; step < width; step++) {
            const floats *keys = (const floats *)(matrix + step * columns + first);
            UNROLLED for (int r = 0; r < QUERIES; r++) {
                const int64_t at = step * apart.columns + first - positions[r];
                const floats *far_keys = (floats *)(apart.keys + at), *far_queries = (floats *)(apart.queries + at);
                const float query = rows[r * width + step];
                UNROLLED for (int v = 0; v < STRIP_VECTORS; v++) {
                    tile[r][v] += (query + far_queries[v]) * keys[v];
                    tile[r][v] += query * far_keys[v];
                }
            }
        }
        UNROLLED for (int r = 0; r < QUERIES; r++)
            UNROLLED for (int v = 0; v < STRIP_VECTORS; v++)
                ((floats *)(products + r * columns + first))[v] = tile[r][v];
    }
}

// Turns scores, which `scale` makes powers of two, into weights. Returns their sum.
INLINE float weigh(float *scores, int64_t tokens, float scale) {
    floats *v = (floats *)scores, peak = splat(-INFINITY), sum = {0};
    for (int64_t i = tokens; i < in_strips(tokens); i++) scores[i] = -INFINITY;
    for (int64_t i = 0; i * LANES < tokens; i++) peak = larger(peak, v[i]);
    peak = largest(peak);
    for (int64_t i = 0; i * LANES < tokens; i++) sum += v[i] = two_to((v[i] - peak) * scale);
    return total(sum);
}

// One head of one text. Rows of `queries` and `outputs` are `stride` apart, and those of `keys` twice that.
static void read_text(const float *queries, int64_t count, const float *keys, int64_t tokens, int64_t width,
                      int64_t stride, Distances apart, float *outputs) {
    const int64_t long_side = in_strips(tokens), wide_side = in_strips(width);
    const float scale = M_LOG2E / sqrtf(apart.keys ? 3 * width : width);
    float by_column[width][long_side] ALIGNED, values[tokens][wide_side] ALIGNED;
    memset(by_column, 0, sizeof by_column), memset(values, 0, sizeof values);
    for (int64_t t = 0; t < tokens; t++, keys += 2 * stride) {
        for (int64_t i = 0; i < width; i++) by_column[i][t] = keys[i];
        memcpy(values[t], keys + stride, width * sizeof(float));
    }
    for (int64_t first = 0; first < count; first += QUERIES) {
        float tile[QUERIES][width], weights[QUERIES][long_side] ALIGNED, mixes[QUERIES][wide_side], sums[QUERIES];
        int64_t positions[QUERIES];
        for (int r = 0; r < QUERIES; r++) {
            positions[r] = smaller(first + r, count - 1);
            memcpy(tile[r], queries + positions[r] * stride, sizeof tile[r]);
        }
        if (apart.keys)
            times_apart(*tile, positions, width, *by_column, long_side, apart, *weights);
        else
            times(*tile, width, width, *by_column, long_side, *weights);
        for (int r = 0; r < QUERIES; r++) sums[r] = weigh(weights[r], tokens, scale);
        times(*weights, long_side, tokens, *values, wide_side, *mixes);
        for (int r = 0; r < smaller(QUERIES, count - first); r++)
            for (int64_t i = 0; i < width; i++) outputs[(first + r) * stride + i] = mixes[r][i] / sums[r];
    }
}

// queries, outputs: [rows][heads][width]. keys_values: [tokens][2][heads][width].
// Each of the starts is [texts + 1]: where each text begins, and then where the last one ends.
// A text's queries are those of its first tokens. `distances` may be null.
void attend_within(const float *queries, const int64_t *query_starts, const float *keys_values, const int64_t *starts,
                   int64_t texts, int64_t heads, int64_t width, const Distances *distances, float *outputs,
                   int64_t threads) {
    const int64_t stride = heads * width;
#pragma omp parallel for collapse(2) schedule(dynamic) num_threads(threads)
    for (int64_t t = 0; t < texts; t++)
        for (int64_t head = 0; head < heads; head++) {
            const int64_t at = query_starts[t] * stride + head * width;
            const float *keys = keys_values + starts[t] * 2 * stride + head * width;
            Distances apart = distances ? *distances : (Distances){0};
            if (distances) apart.keys += head * width * apart.columns, apart.queries += head * width * apart.columns;
            read_text(queries + at, query_starts[t + 1] - query_starts[t], keys, starts[t + 1] - starts[t], width,
                      stride, apart, outputs + at);
        }
}

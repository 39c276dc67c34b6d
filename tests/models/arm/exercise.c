// Runs each kernel on seeded inputs of awkward sizes, and writes every result to standard output as float32.
#include <stdio.h>
#include <stdlib.h>

#include "attention.c"
#include "projection.c"

typedef struct {
    const float *keys, *queries;
    int64_t columns;
} Distances;

void attend_within(const float *, const int64_t *, const float *, const int64_t *, int64_t, int64_t, int64_t,
                   const Distances *, float *, int64_t);

enum { THREADS = 2 };

// Multiples of 2^-15, which every processor makes alike.
static float *seeded(int64_t count) {
    static uint32_t state = 1;
    float *values = malloc(count * sizeof(float));
    for (int64_t i = 0; i < count; i++) values[i] = (int16_t)((state = state * 1664525 + 1013904223) >> 16) / 32768.0f;
    return values;
}

static void *zeros(int64_t bytes) { return calloc(bytes, 1); }

static void of_projections(void) {
    enum { ROWS = 17, INPUTS = 150, OUTPUTS = 192 };
    for (int finish = PLAIN; finish <= GATED; finish++)
        for (int kind = 0; kind < 3; kind++) {
            Projection p = {INPUTS, OUTPUTS, finish, kind ? SIGNED : UNSIGNED, 1e-5, .narrow = kind == 2};
            p.gains = seeded(INPUTS), p.biases = seeded(OUTPUTS);
            p.panels = zeros(OUTPUTS * 192), p.units = zeros(4 * OUTPUTS), p.offsets = zeros(4 * OUTPUTS);
            pack(&p, seeded(OUTPUTS * INPUTS), THREADS);
            const int64_t count = ROWS * OUTPUTS / (finish == GATED ? 2 : 1);
            float *outputs = seeded(count);
            project(&p, seeded(ROWS * INPUTS), ROWS, outputs, 1, zeros(ROWS * 200), THREADS);
            fwrite(outputs, sizeof(float), count, stdout);
        }
}

static void of_attention(void) {
    enum { ROWS = 1061, HEADS = 2, WIDTH = 80 };
    Sequence s = {.own = zeros(blocks(ROWS) * page_bytes(WIDTH)), .own_pages = blocks(ROWS), .rows = ROWS};
    Batch b = {HEADS, 1, WIDTH, seeded(ROWS * WIDTH), &s, 1, ROWS, spans_in(ROWS)};
    b.scratch = zeros(scratch_bytes(&b));
    float *outputs = zeros(4 * ROWS * HEADS * WIDTH);
    attend(&b, 0, seeded(ROWS * (HEADS + 2) * WIDTH), outputs, THREADS);
    fwrite(outputs, sizeof(float), ROWS * HEADS * WIDTH, stdout);
}

static void of_encoder_attention(int by_distance) {
    enum { TOKENS = 45, HEADS = 2, WIDTH = 20, COLUMNS = 3 * TOKENS };
    const int64_t starts[] = {0, 37, TOKENS};
    float *queries = seeded(TOKENS * HEADS * WIDTH), *outputs = zeros(4 * TOKENS * HEADS * WIDTH);
    float *keys_values = seeded(2 * TOKENS * HEADS * WIDTH), *tables = seeded(2 * HEADS * WIDTH * COLUMNS) + TOKENS;
    const Distances distances = {tables, tables + HEADS * WIDTH * COLUMNS, COLUMNS};
    attend_within(queries, starts, keys_values, starts, 2, HEADS, WIDTH, by_distance ? &distances : 0, outputs, THREADS);
    fwrite(outputs, sizeof(float), TOKENS * HEADS * WIDTH, stdout);
}

int main(void) {
    of_projections();
    of_attention();
    of_encoder_attention(0), of_encoder_attention(1);
}

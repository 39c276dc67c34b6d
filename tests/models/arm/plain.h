// The operations that simd.h asks for, a lane at a time, as the measure of what they should give.
#include <math.h>

#define VECTOR_REGISTER "w"
#define LANE_BY_LANE(type, value) type y; for (int i = 0; i < LANES; i++) y[i] = value; return y

static floats larger(floats a, floats b) { LANE_BY_LANE(floats, a[i] > b[i] ? a[i] : b[i]); }
static ints rounded(floats x) { LANE_BY_LANE(ints, lrintf(x[i])); }
static floats permuted(floats x, ints from) { LANE_BY_LANE(floats, x[from[i]]); }
static floats fraction_of(floats x) { LANE_BY_LANE(floats, x[i] - floorf(x[i])); }
static floats times_two_to_floor(floats x, floats power) { LANE_BY_LANE(floats, ldexpf(x[i], floorf(power[i]))); }

static void store_bytes(uint8_t *to, const ints *x) {
    for (int i = 0; i < 64; i++) to[i] = x[i / LANES][i % LANES];
}

static int32_t dot(int32_t row, int32_t columns, int row_is_signed) {
    int32_t sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += (row_is_signed ? (int8_t)(row >> shift) : (uint8_t)(row >> shift)) * (int8_t)(columns >> shift);
    return sum;
}

static ints add_products(ints sums, ints row, ints columns) {
    LANE_BY_LANE(ints, sums[i] + dot(row[i], columns[i], 0));
}

static ints add_signed_products(ints sums, ints row, ints columns) {
    LANE_BY_LANE(ints, sums[i] + dot(row[i], columns[i], 1));
}

static int32_t excess(int8_t column) { return 0; }

// The operations that simd.h asks for, in NEON with its dot product.
#include <arm_neon.h>

#define VECTOR_REGISTER "w"

INLINE floats larger(floats a, floats b) { return (floats)vmaxq_f32((float32x4_t)a, (float32x4_t)b); }
INLINE ints rounded(floats x) { return (ints)vcvtnq_s32_f32((float32x4_t)x); }
INLINE floats fraction_of(floats x) { return x - (floats)vrndmq_f32((float32x4_t)x); }

INLINE floats permuted(floats x, ints from) {
    return (floats)vqtbl1q_u8((uint8x16_t)x, (uint8x16_t)(from * 0x04040404 + 0x03020100));
}

INLINE floats times_two_to_floor(floats x, floats power) {
    return (floats)vaddq_s32((int32x4_t)x, vshlq_n_s32(vcvtmq_s32_f32((float32x4_t)power), 23));
}

INLINE void store_bytes(uint8_t *to, const ints *x) {
    UNROLLED for (int quarter = 0; quarter < 4; quarter++, x += 4) {
        uint16x8_t low = vuzp1q_u16((uint16x8_t)x[0], (uint16x8_t)x[1]);
        uint16x8_t high = vuzp1q_u16((uint16x8_t)x[2], (uint16x8_t)x[3]);
        vst1q_u8(to + 16 * quarter, vuzp1q_u8((uint8x16_t)low, (uint8x16_t)high));
    }
}

// The instruction takes both sides as signed, which a row of up to 127 also is.
INLINE ints add_products(ints sums, ints row, ints columns) {
    return (ints)vdotq_s32((int32x4_t)sums, (int8x16_t)row, (int8x16_t)columns);
}

INLINE ints add_signed_products(ints sums, ints row, ints columns) { return add_products(sums, row, columns); }
INLINE int32_t excess(int8_t column) { return 0; }

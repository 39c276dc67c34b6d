// The operations that simd.h asks for, in AVX-512 and in AVX2.
#include <immintrin.h>

#define VECTOR_REGISTER "v"

#if WIDE

INLINE floats larger(floats a, floats b) { return _mm512_max_ps(a, b); }
INLINE ints rounded(floats x) { return (ints)_mm512_cvtps_epi32(x); }
INLINE floats permuted(floats x, ints from) { return _mm512_permutexvar_ps((__m512i)from, x); }
INLINE floats fraction_of(floats x) { return _mm512_reduce_ps(x, _MM_FROUND_TO_NEG_INF); }
INLINE floats times_two_to_floor(floats x, floats power) { return _mm512_scalef_ps(x, power); }

INLINE void store_bytes(uint8_t *to, const ints *x) {
    const __m512i *v = (const __m512i *)x;
    __m512i packed = _mm512_packus_epi16(_mm512_packus_epi32(v[0], v[1]), _mm512_packus_epi32(v[2], v[3]));
    __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    _mm512_storeu_si512(to, _mm512_permutexvar_epi32(order, packed));
}

#else

INLINE floats larger(floats a, floats b) { return _mm256_max_ps(a, b); }
INLINE ints rounded(floats x) { return (ints)_mm256_cvtps_epi32(x); }
INLINE floats permuted(floats x, ints from) { return _mm256_permutevar8x32_ps(x, (__m256i)from); }
INLINE floats fraction_of(floats x) { return x - (floats)_mm256_floor_ps(x); }

INLINE floats times_two_to_floor(floats x, floats power) {
    return (floats)_mm256_add_epi32((__m256i)x, _mm256_slli_epi32(_mm256_cvtps_epi32(_mm256_floor_ps(power)), 23));
}

INLINE void store_bytes(uint8_t *to, const ints *x) {
    UNROLLED for (int half = 0; half < 2; half++) {
        const __m256i *v = (const __m256i *)x + 4 * half;
        __m256i packed = _mm256_packus_epi16(_mm256_packus_epi32(v[0], v[1]), _mm256_packus_epi32(v[2], v[3]));
        __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
        _mm256_storeu_si256((__m256i *)to + half, _mm256_permutevar8x32_epi32(packed, order));
    }
}

#endif

#if VNNI

INLINE ints add_products(ints sums, ints row, ints columns) {
    // Assembly, since GCC 12 copies the sums between registers around the intrinsic.
#if WIDE
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(row), "v"(columns));
#else
    __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(row), "x"(columns));
#endif
    return sums;
}

INLINE ints add_signed_products(ints sums, ints row, ints columns) { return add_products(sums, row, columns); }
INLINE int32_t excess(int8_t column) { return ROW_BIAS * column; }

#else

INLINE ints add_products(ints sums, ints row, ints columns) {
    __m256i pairs = _mm256_maddubs_epi16((__m256i)row, (__m256i)columns);
    return sums + (ints)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

// Moving the column's sign to the row keeps each pair of products within 16 bits. The row's bits are flipped,
// which is one short of negating it, because the instruction that negates competes with those that multiply.
INLINE ints add_signed_products(ints sums, ints row, ints columns) {
    const ints negative = (ints)_mm256_cmpgt_epi8(_mm256_setzero_si256(), (__m256i)columns);
    return add_products(sums, (ints)_mm256_abs_epi8((__m256i)columns), row ^ negative);
}

INLINE int32_t excess(int8_t column) { return column < 0 ? column : 0; }

// Four such products still fit 16 bits, so two vectors of them are widened at once.
#define NARROW_AT_ONCE 2
INLINE ints add_narrow_products(ints sums, const ints *row, const ints *columns) {
    __m256i fours = _mm256_add_epi16(_mm256_maddubs_epi16((__m256i)columns[0], (__m256i)row[0]),
                                     _mm256_maddubs_epi16((__m256i)columns[1], (__m256i)row[1]));
    // Assembly, or GCC 12 forms all of a tile's products before it adds any, and runs out of registers.
    __asm__("vpaddd %1, %0, %0" : "+x"(sums) : "x"(_mm256_madd_epi16(fours, _mm256_set1_epi16(1))));
    return sums;
}

#endif

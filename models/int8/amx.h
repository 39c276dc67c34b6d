// Intel's matrix unit, which multiplies TALL_ROWS rows at once. Its sums are VNNI's, to the last bit.
#pragma once

#include "simd.h"

#if defined(__AMX_INT8__) && defined(__linux__) && WIDE

#include <sys/syscall.h>
#include <unistd.h>

enum { TALL_ROWS = 16, MATRIX_BYTES = 64 };
enum { ASK_PERMISSION = 0x1023, FOR_TILE_DATA = 18 };

static int has_matrix_unit;

// Linux lends the unit only to a process that asks, and an old kernel or a sandbox may say no.
__attribute__((constructor)) static void ask_for_matrix_unit(void) {
    has_matrix_unit = !syscall(SYS_arch_prctl, ASK_PERMISSION, FOR_TILE_DATA);
}

// Each thread calls these around its products, since torch sets the same registers up in ways of its own.
INLINE void begin_products(void) {
    static const struct {
        uint8_t palette, reserved[15];
        uint16_t row_bytes[16];
        uint8_t rows[16];
    } shapes = {1, {0}, {[0 ... 7] = MATRIX_BYTES}, {[0 ... 7] = TALL_ROWS}};
    if (has_matrix_unit) _tile_loadconfig(&shapes);
}

INLINE void end_products(void) {
    if (has_matrix_unit) _tile_release();
}

// `multiply`, for TALL_ROWS rows. Registers 0 to 3 hold the sums, 4 the rows, and 5 to 7 take turns at the columns.
INLINE void multiply_tall(const uint8_t *rows, int64_t stride, const int8_t *panel, int64_t depth,
                          const int32_t *offsets, ints *sums) {
    enum { LINE = 4 * MATRIX_BYTES };
    __asm__ volatile("" ::: "memory"); // GCC 12 does not know that the loads below read memory
    if (offsets) {
        _tile_loadd(0, offsets, 0);
        _tile_loadd(1, offsets + LANES, 0);
        _tile_loadd(2, offsets + 2 * LANES, 0);
        _tile_loadd(3, offsets + 3 * LANES, 0);
    } else {
        _tile_zero(0);
        _tile_zero(1);
        _tile_zero(2);
        _tile_zero(3);
    }
    for (int64_t step = 0; step < depth; step += MATRIX_BYTES, panel += TALL_ROWS * LINE) {
        _tile_loadd(4, rows + step, stride);
        _tile_loadd(5, panel, LINE);
        _tile_dpbusd(0, 4, 5);
        _tile_loadd(6, panel + MATRIX_BYTES, LINE);
        _tile_dpbusd(1, 4, 6);
        _tile_loadd(7, panel + 2 * MATRIX_BYTES, LINE);
        _tile_dpbusd(2, 4, 7);
        _tile_loadd(5, panel + 3 * MATRIX_BYTES, LINE);
        _tile_dpbusd(3, 4, 5);
    }
    _tile_stored(0, sums, LINE);
    _tile_stored(1, sums + 1, LINE);
    _tile_stored(2, sums + 2, LINE);
    _tile_stored(3, sums + 3, LINE);
}

#define MATRIX_UNIT 1

#else

enum { TALL_ROWS = TILE_ROWS, has_matrix_unit = 0 };

INLINE void begin_products(void) {}
INLINE void end_products(void) {}

#endif

// How keys and values lie in memory.
#pragma once

#include <math.h>

#include "tile.h"

// One KV head's keys and values at BLOCK positions, which are its slots.
typedef struct {
    int32_t key_offsets[BLOCK];
    float key_units[BLOCK];
    // A value's unit is folded into its weight, as a term of the score, and taken out of the weights' total.
    float log_value_units[BLOCK], per_value_units[BLOCK];
    int8_t panels[]; // the keys, as columns; then the values, as steps, in a panel for each block of their width
} Page;

// `depth` is a head's width in whole blocks.
INLINE int64_t size_of_page(int64_t depth) { return sizeof(Page) + 2 * BLOCK * depth; }

// Where in `panels` a slot's value has its byte number i.
INLINE int64_t in_values(int64_t depth, int64_t slot, int64_t i) {
    return BLOCK * depth + i / BLOCK * BLOCK * BLOCK + in_panel(slot, i % BLOCK);
}

// The rotary embedding. `rotary` is cosines, then sines. `to` is padded to whole blocks.
INLINE void turn(float *restrict to, const float *restrict head, const float *restrict rotary, int64_t width) {
    const int64_t half = width / 2;
    for (int64_t i = 0; i < half; i++) {
        to[i] = head[i] * rotary[i] - head[half + i] * rotary[half + i];
        to[half + i] = head[half + i] * rotary[i] + head[i] * rotary[half + i];
    }
    for (int64_t i = width; i % BLOCK; i++) to[i] = 0;
}

INLINE void store_key(Page *page, int64_t slot, float *key, int64_t depth) {
    page->key_units[slot] = store_column(key, depth, page->panels, slot, SIGNED, page->key_offsets + slot);
}

INLINE void store_value(Page *page, int64_t slot, const int8_t *bytes, float unit, int64_t depth) {
    page->log_value_units[slot] = log2f(unit), page->per_value_units[slot] = 1 / unit;
    for (int64_t block = 0; block < depth; block += BLOCK) {
        int8_t *to = page->panels + in_values(depth, slot, block);
        for (int i = 0; i < BLOCK; i++) to[4 * i] = bytes[block + i];
    }
}

INLINE void copy_slot(Page *to, int64_t slot, const Page *from, int64_t old, int64_t depth) {
    to->key_offsets[slot] = from->key_offsets[old], to->key_units[slot] = from->key_units[old];
    to->log_value_units[slot] = from->log_value_units[old], to->per_value_units[slot] = from->per_value_units[old];
    for (int64_t i = 0; i < depth; i += 4) memcpy(to->panels + in_panel(i, slot), from->panels + in_panel(i, old), 4);
    for (int64_t block = 0; block < depth; block += BLOCK) {
        int8_t *value = to->panels + in_values(depth, slot, block);
        const int8_t *old_value = from->panels + in_values(depth, old, block);
        for (int i = 0; i < BLOCK; i++) value[4 * i] = old_value[4 * i];
    }
}

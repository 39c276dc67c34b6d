// Takes keys and values out of their pages, and puts them in at other positions.
#include "page.h"

// One KV head at one position, as models/engine/records.py describes it.
typedef struct {
    float key_unit, value_unit;
    int8_t bytes[]; // the key, then the value
} Record;

// A sequence's own pages, [layers][kv_heads][pages] of Page. Positions are counted from the first of them.
typedef struct {
    int8_t *memory;
    int64_t layers, kv_heads, pages, width;
} Pages;

INLINE Page *page_at(const Pages *p, int64_t head, int64_t position) {
    return (Page *)(p->memory + (head * p->pages + position / BLOCK) * size_of_page(blocks(p->width) * BLOCK));
}

INLINE Record *record_at(const Pages *p, void *records, int64_t head, int64_t n) {
    const int64_t bytes = sizeof(Record) + 2 * blocks(p->width) * BLOCK;
    return (Record *)((int8_t *)records + (n * p->layers * p->kv_heads + head) * bytes);
}

// records: [count][layers][kv_heads] of Record.
void cut(const Pages *p, int64_t first, int64_t count, void *records, int64_t threads) {
    const int64_t depth = blocks(p->width) * BLOCK;
#pragma omp parallel for num_threads(threads)
    for (int64_t head = 0; head < p->layers * p->kv_heads; head++)
        for (int64_t n = 0; n < count; n++) {
            const Page *page = page_at(p, head, first + n);
            const int64_t slot = (first + n) % BLOCK;
            Record *record = record_at(p, records, head, n);
            record->key_unit = page->key_units[slot], record->value_unit = 1 / page->per_value_units[slot];
            for (int64_t i = 0; i < depth; i += 4) memcpy(record->bytes + i, page->panels + in_panel(i, slot), 4);
            for (int64_t i = 0; i < depth; i++) record->bytes[depth + i] = page->panels[in_values(depth, slot, i)];
        }
}

// rotary: [layers][width], the angles by which the keys are turned on their way in.
void splice(const Pages *p, int64_t first, int64_t count, void *records, const float *rotary, int64_t threads) {
    const int64_t depth = blocks(p->width) * BLOCK;
#pragma omp parallel for num_threads(threads)
    for (int64_t head = 0; head < p->layers * p->kv_heads; head++)
        for (int64_t n = 0; n < count; n++) {
            Page *page = page_at(p, head, first + n);
            const Record *record = record_at(p, records, head, n);
            const int8_t *next = (const int8_t *)record_at(p, records, head, smaller(n + 2, count - 1));
            for (int64_t at = 0; at <= 2 * depth; at += CACHE_LINE) __builtin_prefetch(next + at);
            float key[depth], turned[depth];
            for (int64_t i = 0; i < depth; i++) key[i] = record->bytes[i] * record->key_unit;
            rotate(key, depth);
            turn(turned, key, rotary + head / p->kv_heads * p->width, p->width);
            store_key(page, (first + n) % BLOCK, turned, depth);
            store_value(page, (first + n) % BLOCK, record->bytes + depth, record->value_unit, depth);
        }
}

// Copies position from[n] to first + n, to the last bit. `from` rises, and none of it is before its new place.
void compact(const Pages *p, int64_t first, int64_t count, const int64_t *from) {
    for (int64_t head = 0; head < p->layers * p->kv_heads; head++)
        for (int64_t n = 0; n < count; n++)
            if (from[n] != first + n)
                copy_slot(page_at(p, head, first + n), (first + n) % BLOCK, page_at(p, head, from[n]), from[n] % BLOCK,
                          blocks(p->width) * BLOCK);
}

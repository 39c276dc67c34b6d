// Causal attention over int8 keys and values, for several sequences that may share their openings.
//
// Keys and values lie in pages of BLOCK positions. A query reads them in spans of SPAN_PAGES, and the spans'
// results are then merged. Both are fixed by position alone, so a query's result is the same to the last bit
// however its sequence was cut into steps, whatever was cached, and whoever else is in the batch.
#include "page.h"

enum { SPAN_PAGES = 16, SPAN = SPAN_PAGES * BLOCK, TILES_A_TASK = 32 };
#define NEVER -1e30f

// The rows that one sequence adds. `shared` and `own` are [layers][kv_heads][their pages] of Page.
typedef struct {
    int8_t *shared, *own;
    int64_t shared_pages, own_pages;
    int64_t first_own_page; // the pages before it are read from `shared`
    int64_t position, first_row, rows;
    int64_t first_unseen_page, unseen_pages; // the rows read the sequence as if these had been torn out
    // Null, unless the rows are a tree of up to BLOCK drafted tokens. Then each row but the first follows the
    // earlier row that this names. They are stored in their order, but each reads only its own ancestors.
    const int64_t *parents;
} Sequence;

typedef struct {
    int64_t heads, kv_heads, width;
    const float *rotary; // [positions][width]: cosines, then sines
    const Sequence *sequences;
    int64_t sequence_count, rows, spans;
    void *scratch;
} Batch;

// What one span gives one query. `mix` and `weight` are both in units of 2^peak.
typedef struct {
    float peak, weight, padding[LANES - 2], mix[];
} Partial;

// Queries of one sequence, or of one row of a tree, for one KV head: as many as one product takes.
// Query n is of row n / group.
typedef struct {
    const Sequence *sequence;
    int64_t first, count;
} Tile;

// The attention that a tile's queries give to the positions of one span.
typedef struct ALIGNED {
    uint8_t bytes[SPAN_PAGES][TALL_ROWS][BLOCK];
    floats sums[TALL_ROWS][SPAN_PAGES];
    float scales[TALL_ROWS][SPAN_PAGES]; // logarithms at first
} Weights;

// A batch at one layer, with its scratch laid out. Each array is [kv_heads][rows * group].
typedef struct {
    const Batch *batch;
    int64_t layer, group, depth, partial_bytes;
    int8_t *partials; // x [spans]
    uint8_t *queries; // x [depth]
    float *query_units;
} Work;

int64_t page_bytes(int64_t width) { return size_of_page(blocks(width) * BLOCK); }
int64_t spans_in(int64_t positions) { return (positions + SPAN - 1) / SPAN; }

int64_t scratch_bytes(const Batch *b) {
    const int64_t depth = blocks(b->width) * BLOCK;
    return b->rows * b->heads * (b->spans * (sizeof(Partial) + depth * sizeof(float)) + depth + sizeof(float));
}

// Pages are counted, here and in `place_of`, without the unseen ones.
INLINE Page *page_of(const Work *w, const Sequence *s, int64_t kv_head, int64_t page) {
    if (page >= s->first_unseen_page) page += s->unseen_pages;
    const int64_t head = w->layer * w->batch->kv_heads + kv_head, bytes = size_of_page(w->depth);
    return (Page *)(page < s->first_own_page ? s->shared + (head * s->shared_pages + page) * bytes
                                             : s->own + (head * s->own_pages + page - s->first_own_page) * bytes);
}

INLINE int64_t query_index(const Work *w, int64_t kv_head, int64_t n) {
    return kv_head * w->batch->rows * w->group + n;
}

INLINE int64_t position_of(const Sequence *s, int64_t row) {
    if (!s->parents) return s->position + row - s->first_row;
    int64_t position = s->position;
    for (int64_t n = row - s->first_row; n; n = s->parents[n]) position++;
    return position;
}

INLINE int64_t first_place(const Sequence *s) { return s->position - s->unseen_pages * BLOCK; }
INLINE int64_t place_of(const Sequence *s, int64_t row) { return position_of(s, row) - s->unseen_pages * BLOCK; }

// A page as a row of a tree would find it, had its ancestors been read one at a time. If that differs, in `copy`.
static const Page *with_ancestors(const Work *w, const Sequence *s, int64_t row, int64_t kv_head, int64_t page,
                                  Page *copy) {
    const Page *found = page_of(w, s, kv_head, page);
    for (int64_t n = row - s->first_row, place = place_of(s, row); n; n = s->parents[n], place--) {
        const int64_t stored_at = first_place(s) + n;
        if (stored_at == place || place / BLOCK != page) continue;
        if (found != copy) found = memcpy(copy, found, size_of_page(w->depth));
        copy_slot(copy, place % BLOCK, page_of(w, s, kv_head, stored_at / BLOCK), stored_at % BLOCK, w->depth);
    }
    return found;
}

INLINE Partial *partial_of(const Work *w, int64_t query, int64_t span) {
    return (Partial *)(w->partials + (span * w->batch->rows * w->batch->heads + query) * w->partial_bytes);
}

INLINE const Sequence *sequence_of(const Batch *b, int64_t row) {
    const Sequence *s = b->sequences;
    while (row >= s->first_row + s->rows) s++;
    return s;
}

// Applies the rotary embedding, stores a row's key and value, and sets its queries aside.
static void store(const Work *w, int64_t kv_head, int64_t row, const float *projected) {
    const Batch *b = w->batch;
    const Sequence *s = sequence_of(b, row);
    const int64_t place = first_place(s) + row - s->first_row, depth = w->depth, width = b->width;
    const float *rotary = b->rotary + position_of(s, row) * width;
    Page *page = page_of(w, s, kv_head, place / BLOCK);
    float head[depth];

    for (int64_t g = 0; g < w->group; g++) {
        const int64_t query = query_index(w, kv_head, row * w->group + g);
        turn(head, projected + (kv_head * w->group + g) * width, rotary, width);
        const float unit = quantise(head, depth, limit_of(SIGNED), bias_of(SIGNED), w->queries + query * depth);
        w->query_units[query] = unit * M_LOG2E / sqrtf(width);
    }
    turn(head, projected + (b->heads + kv_head) * width, rotary, width);
    store_key(page, place % BLOCK, head, depth);

    int8_t bytes[depth];
    memset(head, 0, sizeof head);
    memcpy(head, projected + (b->heads + b->kv_heads + kv_head) * width, width * sizeof(float));
    store_value(page, place % BLOCK, bytes, quantise(head, depth, 127, 0, (uint8_t *)bytes), depth);
}

// Turns queries' products with a page's keys into weights that fill a byte. Each page has its own scale, since
// beside one key that takes nearly all of the attention, the rest of a long text would round to nothing.
// Each stage is done for all of the queries before the next, as one query alone would be a chain of waits.
INLINE void weigh(const int count, ints products[][BLOCK_VECTORS], const float *units, const int64_t *visible,
                  const Page *page, int64_t n, Weights *weights, int first) {
    const floats *key_units = (floats *)page->key_units, *log_value_units = (floats *)page->log_value_units;
    floats scores[TILE_ROWS][BLOCK_VECTORS], peaks[TILE_ROWS];
    UNROLLED for (int r = 0; r < count; r++)
        UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++)
            scores[r][v] = to_floats(products[r][v]) * key_units[v] * units[r] + log_value_units[v];
    if (__builtin_expect(visible[0] < (n + 1) * BLOCK, 0))
        UNROLLED for (int r = 0; r < count; r++)
            UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) {
                const ints seen = lane_numbers() + v * LANES < (int32_t)(visible[r] - n * BLOCK);
                scores[r][v] = choose(seen, scores[r][v], splat(NEVER));
            }
    UNROLLED for (int r = 0; r < count; r++) {
        peaks[r] = scores[r][0];
        UNROLLED for (int v = 1; v < BLOCK_VECTORS; v++) peaks[r] = larger(peaks[r], scores[r][v]);
    }
    UNROLLED for (int distance = 1; distance < LANES; distance *= 2)
        UNROLLED for (int r = 0; r < count; r++) peaks[r] = larger(peaks[r], swapped(peaks[r], distance));
    UNROLLED for (int r = 0; r < count; r++) {
        floats log_scale = peaks[r] - log2f(LARGEST_UNSIGNED), sum = {0};
        ints bytes[BLOCK_VECTORS];
        UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) {
            const floats weight = two_to(scores[r][v] - log_scale);
            sum += weight * ((floats *)page->per_value_units)[v];
            bytes[v] = rounded(weight);
        }
        store_bytes(weights->bytes[n][first + r], bytes);
        weights->sums[first + r][n] = sum, weights->scales[first + r][n] = log_scale[0];
    }
}

INLINE void read_span(const int count, const Work *w, const Tile *tile, int64_t kv_head, int64_t span) {
    const Sequence *s = tile->sequence;
    const int64_t depth = w->depth, query = query_index(w, kv_head, tile->first);
    int64_t visible[TALL_ROWS]; // counted from the span's start
    UNROLLED for (int r = 0; r < count; r++)
        visible[r] = place_of(s, (tile->first + r) / w->group) + 1 - span * SPAN;
    if (visible[count - 1] <= 0) return;
    const int64_t pages = smaller(SPAN_PAGES, blocks(visible[count - 1]));

    const Page *seen_pages[SPAN_PAGES];
    int8_t copies[2][size_of_page(depth)] ALIGNED; // a tree lies in two pages at most
    for (int64_t n = 0, page = span * SPAN_PAGES; n < pages; n++, page++)
        seen_pages[n] = s->parents && page >= first_place(s) / BLOCK
                            ? with_ancestors(w, s, tile->first / w->group, kv_head, page, (Page *)copies[n % 2])
                            : page_of(w, s, kv_head, page);

    Weights weights;
    ints products[TALL_ROWS][BLOCK_VECTORS] ALIGNED;
    // A tall tile is weighed a few rows at a time. It is one of many that read the span, so it fetches nothing ahead.
    const int in_registers = count > TILE_ROWS ? 4 : count, pace = count > TILE_ROWS ? 0 : CACHE_LINE;
    for (int64_t n = 0; n < pages; n++) {
        const Page *page = seen_pages[n];
        const Ahead next_page = {page->panels + 2 * BLOCK * depth, pace * 5 / 4};
        multiply(count, SIGNED, w->queries + query * depth, depth, page->panels, depth, page->key_offsets, next_page,
                 products);
        for (int r = 0; r < count; r += in_registers)
            weigh(in_registers, products + r, w->query_units + query + r, visible + r, page, n, &weights, r);
    }

    for (int r = 0; r < count; r++) {
        floats *logs = (floats *)weights.scales[r], peak = splat(NEVER), weight = {0};
        ints seen[SPAN_PAGES / LANES];
        UNROLLED for (int v = 0; v < SPAN_PAGES / LANES; v++) {
            seen[v] = (lane_numbers() + v * LANES) * BLOCK < (int32_t)visible[r];
            peak = larger(peak, choose(seen[v], logs[v], peak));
        }
        peak = largest(peak);
        UNROLLED for (int v = 0; v < SPAN_PAGES / LANES; v++)
            logs[v] = choose(seen[v], two_to(logs[v] - peak), splat(0));
        for (int64_t n = 0; n < pages; n++) weight += weights.sums[r][n] * weights.scales[r][n];
        Partial *partial = partial_of(w, query + r, span);
        partial->peak = peak[0], partial->weight = total(weight);
    }

    for (int64_t block = 0; block < depth; block += BLOCK) {
        floats mix[TALL_ROWS][BLOCK_VECTORS] ALIGNED;
        memset(mix, 0, count * sizeof *mix);
        for (int64_t n = 0; n < pages; n++) {
            const int8_t *values = seen_pages[n]->panels + in_values(depth, 0, block);
            const Ahead next_page = {values + size_of_page(depth), pace};
            multiply(count, UNSIGNED, *weights.bytes[n], BLOCK, values, BLOCK, 0, next_page, products);
            UNROLLED for (int r = 0; r < count; r++)
                UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++)
                    mix[r][v] += to_floats(products[r][v]) * weights.scales[r][n];
        }
        for (int r = 0; r < count; r++) memcpy(partial_of(w, query + r, span)->mix + block, mix[r], sizeof mix[r]);
    }
}

static void merge(const Work *w, int64_t query, int64_t spans, float *output) {
    float peak = NEVER, weight = 0, mix[w->depth];
    memset(mix, 0, sizeof mix);
    for (int64_t span = 0; span < spans; span++)
        if (partial_of(w, query, span)->peak > peak) peak = partial_of(w, query, span)->peak;
    for (int64_t span = 0; span < spans; span++) {
        const Partial *partial = partial_of(w, query, span);
        const float scale = two_to(splat(partial->peak - peak))[0];
        weight += partial->weight * scale;
        for (int64_t v = 0; v < w->depth / LANES; v++) ((floats *)mix)[v] += ((floats *)partial->mix)[v] * scale;
    }
    rotate(mix, w->depth);
    for (int64_t i = 0; i < w->batch->width; i++) output[i] = mix[i] / weight;
}

// projected: [rows][heads + 2 * kv_heads][width], as queries, keys and values. outputs: [rows][heads][width].
void attend(const Batch *b, int64_t layer, const float *projected, float *outputs, int64_t threads) {
    const int64_t group = b->heads / b->kv_heads, depth = blocks(b->width) * BLOCK, queries = b->rows * b->heads;
    Work w = {b, layer, group, depth, sizeof(Partial) + depth * sizeof(float), b->scratch};
    w.queries = (uint8_t *)w.partials + queries * b->spans * w.partial_bytes;
    w.query_units = (float *)(w.queries + queries * depth);

    Tile tiles[b->rows * (group / TILE_ROWS + 1)];
    int64_t tile_count = 0;
    for (const Sequence *s = b->sequences; s < b->sequences + b->sequence_count; s++)
        for (int64_t n = s->first_row * group, end = n + s->rows * group; n < end; n += tiles[tile_count++].count)
            tiles[tile_count] = (Tile){s, n, rows_at_once(s->parents ? group - n % group : end - n)};

#pragma omp parallel num_threads(threads)
    {
#pragma omp for collapse(2)
        for (int64_t kv_head = 0; kv_head < b->kv_heads; kv_head++)
            for (int64_t row = 0; row < b->rows; row++)
                store(&w, kv_head, row, projected + row * (b->heads + 2 * b->kv_heads) * b->width);

        begin_products();
        // With the tiles innermost, a span that several sequences share is fetched from memory once.
#pragma omp for collapse(3) schedule(dynamic, smaller(tile_count, TILES_A_TASK))
        for (int64_t span = 0; span < b->spans; span++)
            for (int64_t kv_head = 0; kv_head < b->kv_heads; kv_head++)
                for (int64_t t = 0; t < tile_count; t++)
                    WITH_CONSTANT(read_span, tiles[t].count, &w, tiles + t, kv_head, span)
        end_products();

#pragma omp for collapse(2)
        for (int64_t kv_head = 0; kv_head < b->kv_heads; kv_head++)
            for (int64_t row = 0; row < b->rows; row++) {
                const int64_t spans = spans_in(place_of(sequence_of(b, row), row) + 1);
                float *first = outputs + (row * b->heads + kv_head * group) * b->width;
                for (int64_t g = 0; g < group; g++)
                    merge(&w, query_index(&w, kv_head, row * group + g), spans, first + g * b->width);
            }
    }
}

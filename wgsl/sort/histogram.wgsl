// Counts the digits of every place in one read of the keys, and clears the posts of the first pass.

//# include "runtime/entry.wgsl"
//# include "lib/spans.wgsl"

const PLACES = KEY_WORDS * 4u;

var<workgroup> counts: array<array<atomic<u32>, RADIX>, PLACES>;

fn count_tile(span: Span) {
    var keys: array<Key, ITEMS>;
//# filter unroll("k", ITEMS)
    keys[k] = encode(load_keys_clamped(span.start + k * THREADS + thread));
//# endfilter
//# filter full_tile_if("span.count == TILE")
    for (var place = 0u; place < param_places(); place++) {
        choose_place(place);
//#   filter unroll("k", ITEMS)
        if full_tile | (k * THREADS + thread < span.count) {
            atomicAdd(&counts[place][digit_of(keys[k])], 1u);
        }
//#   endfilter
    }
//# endfilter
}

fn flush_counts(span: Span) {
    workgroupBarrier();
    for (var at = thread; at < param_places() * RADIX; at += THREADS) {
        let count = atomicExchange(&counts[at / RADIX][at % RADIX], 0u);
        if count > 0u {
            add_totals(span.totals + at, count);
        }
    }
    workgroupBarrier();
}

fn run(group: u32) {
    for (var at = group * THREADS + thread; at < param_posts_len(); at += param_groups() * THREADS) {
        store_posts(at, 0u);
    }
    for (var at = thread; at < param_places() * RADIX; at += THREADS) {
        atomicStore(&counts[at / RADIX][at % RADIX], 0u);
    }
    workgroupBarrier();
    for (var tile = group; tile < param_tiles(); tile += param_groups()) {
        let span = span_of(tile);
        count_tile(span);
        let next = tile + param_groups();
        if next >= param_tiles() || span_of(next).totals != span.totals {
            flush_counts(span);
        }
    }
}

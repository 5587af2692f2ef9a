// Counts the digits of every place in one read of the keys, and clears the posts of the first pass.

//# include "runtime/entry.wgsl"
//# include "lib/digits.wgsl"

const PLACES = KEY_WORDS * 4u;

var<workgroup> counts: array<array<atomic<u32>, RADIX>, PLACES>;

fn run(group: u32) {
    for (var tile = group; tile < params.tiles; tile += params.groups) {
        var keys: array<Key, ITEMS>;
//# filter unroll("k", ITEMS)
        keys[k] = encode(load_keys(tile * TILE + k * THREADS + thread));
//# endfilter
//# filter unroll("place", KEY_WORDS * 4) | whole_if("is_full(tile)")
        if place < params.places {
            choose_place(place);
//#   filter unroll("k", ITEMS)
            if exists(tile * TILE + k * THREADS + thread) {
                atomicAdd(&counts[place][digit_of(keys[k])], 1u);
            }
//#   endfilter
        }
//# endfilter
    }
    for (var at = group * THREADS + thread; at < params.posts_len; at += params.groups * THREADS) {
        store_posts(at, 0u);
    }
    workgroupBarrier();
    for (var at = thread; at < params.places * RADIX; at += THREADS) {
        let count = atomicLoad(&counts[at / RADIX][at % RADIX]);
        if count > 0u {
            add_totals(at, count);
        }
    }
}

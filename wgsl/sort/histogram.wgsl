// Counts the digits of every place in one read of the keys, and clears the posts of the first pass.

//# include "runtime/entry.wgsl"
//# include "lib/digits.wgsl"

const PLACES = KEY_WORDS * 4u;

var<workgroup> counts: array<atomic<u32>, PLACES * RADIX>;

fn run(group: u32) {
    for (var tile = group; tile < params.tiles; tile += params.groups) {
        let count = items_in(tile, params.len);
        var keys: array<Key, ITEMS>;
//# filter unroll("k", ITEMS)
        keys[k] = encode(load_keys(tile * TILE + k * THREADS + thread));
//# endfilter
        for (var place = 0u; place < params.places; place++) {
            choose_place(place);
//# filter unroll("k", ITEMS)
            if k * THREADS + thread < count {
                atomicAdd(&counts[place * RADIX + digit_of(keys[k])], 1u);
            }
//# endfilter
        }
    }
    for (var at = group * THREADS + thread; at < params.posts_len; at += params.groups * THREADS) {
        store_posts(at, 0u);
    }
    workgroupBarrier();
    for (var at = thread; at < params.places * RADIX; at += THREADS) {
        let count = atomicLoad(&counts[at]);
        if count > 0u {
            add_totals(at, count);
        }
    }
}

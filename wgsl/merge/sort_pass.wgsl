// What the passes of a merge sort share. Each loads a tile's keys, puts them in order in `staged`, and stores them.

//# use keys, TileMerge {}

// Once any cuts have crossed, the workgroup's tiles stay as they are.
var<workgroup> have_crossed: atomic<u32>;

// Merges `start..middle` with `middle..end` of `staged`, where they lie. Each thread has ITEMS of them.
fn merge_in_place(start: u32, middle: u32, end: u32) {
    let rank = min(thread * ITEMS, end) - start;
    let merged = merge_staged(start, middle, end, rank);
    cuts[thread] = merged.first.y;
    workgroupBarrier();
    if (rank > 0u) & (cuts[max(thread, 1u) - 1u] != merged.first.x) {
        atomicStore(&have_crossed, 1u);
    }
    workgroupBarrier();
    if atomicLoad(&have_crossed) == 0u {
        stage(merged.items);
    }
    workgroupBarrier();
}

// The thread's share of `count` keys: `from_a` of them from `starts.x` on, and the others from `starts.y + from_a` on.
fn load_tile(count: u32, from_a: u32, starts: vec2u) -> array<Key, ITEMS> {
    var keys: array<Key, ITEMS>;
//# unroll k < ITEMS
    let at = min(k * THREADS + thread, count - 1u);
    keys[k] = load_keys(select(starts.y, starts.x, at < from_a) + at);
//# end
    return keys;
}

fn stage_loaded(keys: array<Key, ITEMS>) {
    staged[k * THREADS + thread] = keys[k]; //# unroll k < ITEMS
    workgroupBarrier();
}

fn reset_crossings() {
    if thread == 0u {
        atomicStore(&have_crossed, 0u);
    }
}

fn store_tile(tile: u32) {
//# unroll k < ITEMS
    let i = tile * TILE + k * THREADS + thread;
    let key = staged[k * THREADS + thread];
    store_lists(i, key); //# if lists.is_some()
    store_output(i, item_of(key)); //# if output.is_some()
//#   if order.is_some()
    store_order(i, key{{ either(keys.comparison.key_words() > 1, "[KEY_WORDS - 1u]", "") }});
//#   end
//# end
}

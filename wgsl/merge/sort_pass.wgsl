// Declares the `process` of a pass of a merge sort. The kernel declares `sort_tile(tile, count)`, which
// leaves the tile's keys in order in `staged`.

//# use keys, TileMerge {}

// Once any cuts have crossed, the tile stays as it is.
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

// Stages `count` keys: `from_a` of them from `starts.x` on, and the others from `starts.y + from_a` on.
fn load_tile(count: u32, from_a: u32, starts: vec2u) {
    var keys: array<Key, ITEMS>;
//# unroll k < ITEMS
    let at = min(k * THREADS + thread, count - 1u);
    keys[k] = load_keys(select(starts.y, starts.x, at < from_a) + at);
//# end
    staged[k * THREADS + thread] = keys[k]; //# unroll k < ITEMS
    workgroupBarrier();
}

fn process(tile: u32) {
    if has_no_items() {
        return;
    }
    if thread == 0u {
        atomicStore(&have_crossed, 0u);
    }
    sort_tile(tile, items_in(tile));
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

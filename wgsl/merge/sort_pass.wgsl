// What the passes of a merge sort share. Each loads a tile's keys, puts them in order in `staged`, and stores them.
// It needs `item_keys.wgsl`.

//# use TileMerge {}

// Where each thread has cut the first of two lists.
var<workgroup> cuts: array<u32, THREADS>;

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

fn stage_loaded(keys: array<Key, ITEMS>) {
    staged[k * THREADS + thread] = keys[k]; //# unroll k < ITEMS
    workgroupBarrier();
}

fn reset_crossings() {
    if thread == 0u {
        atomicStore(&have_crossed, 0u);
    }
}

fn store_key(place: u32, key: Key) {
    store_lists(place, key); //# if lists.is_some()
    store_output(place, item_of(key)); //# if output.is_some()
    store_order(place, key{{ either(by_index, "", "[KEY_WORDS - 1u]") }}); //# if order.is_some()
}

fn store_tile(tile: u32) {
    store_key(tile * TILE + k * THREADS + thread, staged[k * THREADS + thread]); //# unroll k < ITEMS
}

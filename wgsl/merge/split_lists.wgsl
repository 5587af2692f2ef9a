// Cuts the lists of a pass for each of its tiles, with a thread for each.

//# use launch, item_keys, lists

var<workgroup> cuts: array<u32, THREADS>;

// The last thread repeats the next workgroup's first, to have that cut checked.
fn process(group: u32) {
    let tile = group * (THREADS - 1u) + thread;
    let is_there = tile < param_splits_len();
    let lists = lists_of(select(0u, tile, is_there));
    let cut = cut_of(lists);
    cuts[thread] = cut;
    workgroupBarrier();
    if is_there && thread + 1u < THREADS {
        store_splits(tile, cut);
        if goes_on(lists) && cuts[thread + 1u] - cut > TILE {
            store_faults(param_level(), 1u);
        }
    }
}

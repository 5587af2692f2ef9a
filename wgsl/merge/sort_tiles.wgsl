// The first pass of a merge sort, which sorts each tile.

//# use launch, item_keys, pass, LoadTile {}, SortStaged {}

fn process(tile: u32) {
    if has_no_items() {
        return;
    }
    let count = items_in(tile);
    reset_crossings();
    if tile == 0u {
        store_faults(thread, 0u);
    }
    stage_loaded(load_tile(count, count, vec2(tile * TILE)));
    sort_staged(count);
    store_tile(tile);
}

// The first pass of a merge sort, which sorts each tile.

//# use launch, pass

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
    var keys: array<Key, ITEMS>;
    keys[k] = staged[thread * ITEMS + k]; //# unroll k < ITEMS
    // Each thread sorts its own keys by odd-even transposition, which is stable.
    for (var round = 0u; round < ITEMS; round += 2u) {
//# for first in [0, 1]
//#   for k in (first..ITEMS - 1).step_by(2)
        if (thread * ITEMS + {{ k + 1 }}u < count) & precedes(keys[{{ k + 1 }}], keys[{{ k }}]) {
            let earlier = keys[{{ k }}];
            keys[{{ k }}] = keys[{{ k + 1 }}];
            keys[{{ k + 1 }}] = earlier;
        }
//#   end
//# end
    }
    stage(keys);
    workgroupBarrier();
    for (var threads = 1u; threads * ITEMS < count; threads *= 2u) {
        let start = (thread & ~(2u * threads - 1u)) * ITEMS;
        let bounds = min(start + vec3(0u, 1u, 2u) * threads * ITEMS, vec3(count));
        merge_in_place(bounds.x, bounds.y, bounds.z);
    }
    store_tile(tile);
}

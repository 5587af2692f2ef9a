// Sorts the first `count` keys of `staged`, stably. It needs `sort_pass.wgsl`.

fn sort_staged(count: u32) {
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
}

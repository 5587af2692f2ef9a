// Combines integers into the output by atomics. With COUNTERS, each workgroup combines many tiles in its own
// memory, and passes that on once.

//# use launch

fn combine_into_output(place: u32, x: u32) {
    if (place < param_output_len()) & (x != IDENTITY) {
        {{ operation.to_ascii_lowercase() }}_output(place, x);
    }
}

var<workgroup> totals: array<atomic<u32>, COUNTERS>; //# if counters > 0

fn process(group: u32) {
//# if counters > 0
    for (var counter = thread; counter < param_output_len(); counter += THREADS) {
        atomicStore(&totals[counter], IDENTITY);
    }
    workgroupBarrier();
//# end
    for (var tile = group; tile < param_tiles(); tile += param_groups()) {
        var items: array<vec2u, ITEMS>;
//# unroll k < ITEMS
        let i = tile * TILE + k * THREADS + thread;
        items[k] = vec2(select(~0u, load_indices(clamped(i)), in_bounds(i)), load_input(clamped(i)) ^ FLIP);
//# end
//# unroll k < ITEMS
//#   if counters > 0
        // The counter after the last place takes what has none, which spares a branch.
        atomic{{ operation }}(&totals[min(items[k].x, param_output_len())], items[k].y);
//#   else
        combine_into_output(items[k].x, items[k].y);
//#   end
//# end
    }
//# if counters > 0
    workgroupBarrier();
    for (var counter = thread; counter < param_output_len(); counter += THREADS) {
        combine_into_output(counter, atomicLoad(&totals[counter]));
    }
//# end
}

// Ends `sums.wgsl`: each workgroup adds up a column of the partial sums, which has at most a tile of
// them, and adds that to its place of the output.

//# use launch, WorkgroupScan { acc: &acc }

fn process(place: u32) {
    let earlier = bitcast<f32>(load_earlier_clamped(place));
    var mine = 0.0;
//# unroll k < ITEMS
    let at = (k * THREADS + thread) * param_groups() + place;
    mine += select(0.0, bitcast<f32>(load_partial_clamped(at)), at < param_partial_len());
//# end
    let sum = workgroup_scan(mine).total;
    // A place that has no items keeps its bits. Adding 0 would change -0.0.
    if (thread == 0u) & (bitcast<u32>(sum) != 0u) {
        store_output(place, bitcast<u32>(earlier + sum));
    }
}

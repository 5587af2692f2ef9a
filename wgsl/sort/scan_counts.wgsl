// Scans the counts that `count.wgsl` has left for one digit, in place, and notes their total.

//# use launch, WorkgroupScan { acc: &acc }

fn process(digit: u32) {
    let counts = digit * param_tiles();
    var total = 0u;
    for (var start = 0u; start < param_tiles(); start += TILE) {
        let first = start + thread * ITEMS;
        var before: array<u32, ITEMS>;
        var mine = 0u;
//# unroll k < ITEMS
        before[k] = mine;
        mine += select(0u, load_tile_counts(counts + min(first + k, param_tiles() - 1u)), first + k < param_tiles());
//# end
        let scanned = workgroup_scan(mine);
//# unroll k < ITEMS
        if first + k < param_tiles() {
            store_tile_counts(counts + first + k, total + scanned.before + before[k]);
        }
//# end
        total += scanned.total;
    }
    if thread == 0u {
        store_totals(param_pass_number() * 256u + digit, total);
    }
}

// Without look-back: scans one digit's row of tile counts in place, and notes its total.

//# include "runtime/entry.wgsl"
//# from "lib/workgroup_scan.wgsl" import workgroup_scan

{{ workgroup_scan(Count) }}

fn run(digit: u32) {
    let row = digit * param_tiles();
    var total = 0u;
    for (var start = 0u; start < param_tiles(); start += TILE) {
        let first = start + thread * ITEMS;
        var before: array<u32, ITEMS>;
        var mine = 0u;
//# filter unroll("k", ITEMS)
        before[k] = mine;
        mine += select(0u, load_tile_counts(row + min(first + k, param_tiles() - 1u)), first + k < param_tiles());
//# endfilter
        let scanned = workgroup_scan(mine);
//# filter unroll("k", ITEMS)
        if first + k < param_tiles() {
            store_tile_counts(row + first + k, total + scanned.before + before[k]);
        }
//# endfilter
        total += scanned.total;
    }
    if thread == 0u {
        store_totals(param_place() * 256u + digit, total);
    }
}

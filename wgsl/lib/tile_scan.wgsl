// Scans a tile in registers. Needs what `tile_reduce.wgsl` and `chain.wgsl` need.

//# include "lib/tile_reduce.wgsl"
//# include "lib/chain.wgsl"

var<private> items: array<Acc, ITEMS>;

// Leaves in `items[k]` the scan within `tile` at its item `k * THREADS + thread`, and returns the
// tile's total and what comes before it.
fn scan_tile(tile: u32) -> Scanned {
//# filter unroll("k", ITEMS)
    items[k] = identity();
//# endfilter
    if params.len > 0u {
//# filter unroll("row", ROWS) | whole_if("is_full(tile)", OPEN_TILE is defined)
        load_run(tile, row);
//#   filter unroll("k", RUN)
        items[row * RUN + k] = loaded[k];
//#   endfilter
//# endfilter
    }
//# if ROWS > 1
//#   filter unroll("row", ROWS)
//#     filter unroll("k", RUN - 1)
    items[row * RUN + k + 1u] = combine(items[row * RUN + k], items[row * RUN + k + 1u]);
//#     endfilter
    put(row * THREADS + thread, items[row * RUN + RUN - 1u]);
//#   endfilter
    let runs = workgroup_scan(rake());
    announce(tile, runs.total);
    // These fill the wait for the tiles before.
    scan_stash(runs.before);
    add_earlier_runs();
    stripe();
//# else
    let runs = workgroup_scan(items[0]);
    announce(tile, runs.total);
    items[0] = {{ "runs.before" if EXCLUSIVE else "combine(runs.before, items[0])" }};
//# endif
    return Scanned(tiles_before(tile, runs.total), runs.total);
}

//# if ROWS > 1
fn add_earlier_runs() {
//#   filter unroll("row", ROWS)
    let before = taken(row * THREADS + thread);
    var shifted = before;
//#     filter unroll("k", RUN)
    let through = combine(before, items[row * RUN + k]);
    items[row * RUN + k] = {{ "shifted" if EXCLUSIVE else "through" }};
    shifted = through;
//#     endfilter
//#   endfilter
}

// Goes from runs to one item a thread, a stashful at a time. Stores of runs would each fill a
// quarter of a sector, which costs a scan 40% on an H100.
fn stripe() {
//#   filter unroll("batch", RUN)
    workgroupBarrier();
//#     filter unroll("k", ROWS)
    put((k / RUN * THREADS + thread) * RUN + k % RUN, items[batch * ROWS + k]);
//#     endfilter
    workgroupBarrier();
//#     filter unroll("k", ROWS)
    items[batch * ROWS + k] = taken(k * THREADS + thread);
//#     endfilter
//#   endfilter
}
//# endif

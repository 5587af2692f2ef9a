// `scan_tile(tile)` scans a tile in registers, and chains it to those before. The arguments are those
// of `tile_reduce.wgsl` and `chain.wgsl`.

//# from "lib/chain.wgsl" import chain
//# from "lib/tile_reduce.wgsl" import tile_reduce

//# macro tile_scan(op, item, sweep, exclusive, open_run=none, open_tile=none, prefix="")
//# filter instance(prefix, op)
{{ tile_reduce(op, item, open_run, open_tile) }}
{{ chain(op, sweep) }}

const_assert ROWS % RUN == 0u;

var<private> items: array<Acc, ITEMS>;

// Leaves in `items[k]` the scan within `tile` at its item `k * THREADS + thread`, and returns the
// tile's total and what comes before it.
fn scan_tile(tile: u32) -> Scanned {
//# filter unroll("k", ITEMS)
    items[k] = identity();
//# endfilter
    if param_len() > 0u {
//# filter unroll("row", ROWS) | full_tile_if("is_full(tile)", open_tile is not none)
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
    stash_store(row * THREADS + thread, items[row * RUN + RUN - 1u]);
//#   endfilter
    let runs = workgroup_scan(rake());
    publish_total(tile, runs.total);
    // These fill the wait for the tiles before.
    scan_stash(runs.before);
    add_earlier_runs();
    stripe();
//# else
    let runs = workgroup_scan(items[0]);
    publish_total(tile, runs.total);
    items[0] = {{ "runs.before" if exclusive else "combine(runs.before, items[0])" }};
//# endif
    return Scanned(tiles_before(tile), runs.total);
}

//# if ROWS > 1
fn add_earlier_runs() {
//#   filter unroll("row", ROWS)
    let before = stash_load(row * THREADS + thread);
    var shifted = before;
//#     filter unroll("k", RUN)
    let through = combine(before, items[row * RUN + k]);
    items[row * RUN + k] = {{ "shifted" if exclusive else "through" }};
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
    stash_store((k / RUN * THREADS + thread) * RUN + k % RUN, items[batch * ROWS + k]);
//#     endfilter
    workgroupBarrier();
//#     filter unroll("k", ROWS)
    items[batch * ROWS + k] = stash_load(k * THREADS + thread);
//#     endfilter
//#   endfilter
}
//# endif
//# endfilter
//# endmacro

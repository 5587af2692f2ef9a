// Declares the `run` of a scan by `op`, which keeps a tile in registers. `store_tile` is called as in
// `chain.wgsl`, and finds in `items[k]` the scan within the tile at its item `k * THREADS + thread`.
//
//   item, open_run      as in `runs.wgsl`
//   open_tile(tile)     optional: what must come before a tile's runs
//   is_empty() -> bool  whether there is nothing to load

//# from "lib/chain.wgsl" import chain
//# from "lib/runs.wgsl" import runs

//# macro tile_scan(op, item, store_tile, exclusive, open_run=none, open_tile=none, is_empty="has_no_items", prefix="")
//# filter instance(prefix, op, {"open_tile": open_tile, "is_empty": is_empty})
{{ runs(op, item, open_run) }}
{{ chain(op, "load_tile", "scan_tile", store_tile) }}

const_assert ROWS % RUN == 0u;

var<private> items: array<Acc, ITEMS>;
// The total before the thread's share of the stash, or with one row before its item.
var<private> before_mine: Acc;

fn load_tile(tile: u32) -> Acc {
//# filter unroll("k", ITEMS)
    items[k] = identity();
//# endfilter
    if !is_empty() {
//# if open_tile
        open_tile(tile);
//# endif
//# filter unroll("row", ROWS) | full_tile_if("is_full(tile)", open_tile != none)
        load_run(tile, row);
//#   filter unroll("k", RUN)
        items[row * RUN + k] = loaded[k];
//#   endfilter
//# endfilter
    }
//# filter unroll("row", ROWS if ROWS > 1 else 0)
//#   filter unroll("k", RUN - 1)
    items[row * RUN + k + 1u] = combine(items[row * RUN + k], items[row * RUN + k + 1u]);
//#   endfilter
    stash_store(row * THREADS + thread, items[row * RUN + RUN - 1u]);
//# endfilter
    let scanned = workgroup_scan({{ "rake()" if ROWS > 1 else "items[0]" }});
    before_mine = scanned.before;
    return scanned.total;
}

fn scan_tile(tile: u32) {
//# if ROWS > 1
    scan_stash(before_mine);
    add_earlier_runs();
    stripe();
//# else
    items[0] = {{ "before_mine" if exclusive else "combine(before_mine, items[0])" }};
//# endif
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

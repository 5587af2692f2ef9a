// Loads a tile's runs of `item(i) -> Acc`, for each i below `param_len()`. It comes with a workgroup
// scan and a stash. `open_run(tile, row)` may have to come before a run's items.

//# from "lib/stash.wgsl" import stash
//# from "lib/workgroup_scan.wgsl" import workgroup_scan

//# macro runs(op, item, open_run=none, prefix="")
//# filter instance(prefix, op, {"item": item, "open_run": open_run})
{{ workgroup_scan(op) }}
{{ stash(op) }}

// Else the indices in the last tile of a very long input could wrap.
const_assert countOneBits(TILE) == 1u;

var<private> loaded: array<Acc, RUN>;

// Loads the thread's run in `row`, with the identity past the end. The tile is not empty.
fn load_run(tile: u32, row: u32) {
    let first = run_start(tile, row);
//# if open_run
    open_run(tile, row);
//# endif
//# filter unroll("k", RUN)
    loaded[k] = item(clamped(first + k));
    if !in_bounds(first + k) {
        loaded[k] = identity();
    }
//# endfilter
}
//# endfilter
//# endmacro

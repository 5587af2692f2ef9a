// `tile_total(tile)` combines the totals of a tile's runs by `op`, in order unless that commutes.
// It comes with a workgroup scan and a stash.
//
//   run_total(tile, row) -> Acc    the total of the thread's run
//   is_empty() -> bool             whether there is nothing to load
//   open_tile(tile)                optional: what must come before the loads
//
// Code that is long for each row can be `rolled` into a loop, and left `checked` in full tiles too.
// Unless it `is_sweep` itself, a look-back calls it only to redo a sweep's total, and in the same order.

//# from "lib/stash.wgsl" import stash
//# from "lib/workgroup_scan.wgsl" import workgroup_scan

//# macro tile_total(op, run_total, is_empty, open_tile=none, rolled=false, checked=false, is_sweep=false, prefix="")
//# filter instance(prefix, op, {"run_total": run_total, "is_empty": is_empty, "open_tile": open_tile})
{{ workgroup_scan(op) }}
{{ stash(op) }}

//# set is_fallback = LOOK_BACK is true and not is_sweep
//# set in_order = ROWS > 1 and not (op.commutative and (op.exact or not is_fallback))
fn tile_total(tile: u32) -> Acc {
    if is_empty() {
        return identity();
    }
//# if open_tile
    open_tile(tile);
//# endif
    var mine = identity();
//# if in_order
    workgroupBarrier();
//# endif
    // As a fallback this is rare, and must leave the registers to its caller.
//# filter unroll("row", ROWS, rolled or is_fallback) | full_tile_if("is_full(tile)", checked or is_fallback)
//#   if in_order
    stash_store(row * THREADS + thread, run_total(tile, row));
//#   elif ROWS == 1
    mine = run_total(tile, row);
//#   else
    mine = combine(mine, run_total(tile, row));
//#   endif
//# endfilter
//# if in_order
    mine = rake();
//# endif
    return workgroup_scan(mine).total;
}
//# endfilter
//# endmacro

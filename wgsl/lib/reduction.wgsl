// Declares the `run` of a reduction by `op` of `item(i)`, in order unless that commutes. One thread
// calls `finish(tile, total)`: with LOOK_BACK for all items and as tile 0, and else for each tile.

//# from "lib/look_back.wgsl" import look_back
//# from "lib/runs.wgsl" import runs

//# macro reduction(op, item, finish, prefix="")
//# filter instance(prefix, op, {"finish": finish})
{{ runs(op, item) }}

//# set in_order = ROWS > 1 and not op.commutative
fn tile_total(tile: u32) -> Acc {
    var mine = identity();
    if has_no_items() {
        return mine;
    }
//# filter unroll("row", ROWS) | full_tile_if("is_full(tile)")
    load_run(tile, row);
    var total = loaded[0];
//#   filter unroll("k", RUN - 1)
    total = combine(total, loaded[k + 1u]);
//#   endfilter
//#   if in_order
    stash_store(row * THREADS + thread, total);
//#   else
    mine = {{ "combine(mine, total)" if ROWS > 1 else "total" }};
//#   endif
//# endfilter
    return workgroup_scan({{ "rake()" if in_order else "mine" }}).total;
}

//# if LOOK_BACK
//#   include "lib/broadcast.wgsl"
{{ look_back(op, "tile_total", none, "finish_last", only_last=true) }}

fn finish_last(tile: u32, before: Acc, total: Acc) {
    if (tile + 1u == param_tiles()) & (thread == 0u) {
        finish(0u, combine(before, total));
    }
}
//# else
fn run(tile: u32) {
    let total = tile_total(tile);
    if thread == 0u {
        finish(tile, total);
    }
}
//# endif
//# endfilter
//# endmacro

// Combines the items of a tile, in runs as in `stash.wgsl`. Needs `item(i) -> Acc` for each i below
// `params.len`. OPEN_TILE and OPEN_RUN may name functions that make a tile or a run ready for that.

//# include "lib/workgroup_scan.wgsl"
//# if ROWS > 1
//#   include "lib/stash.wgsl"
//# endif

var<private> loaded: array<Acc, RUN>;

// Loads the thread's run in `row`, with the identity past the end. The tile is not empty.
fn load_run(tile: u32, row: u32) {
    let first = tile * TILE + (row * THREADS + thread) * RUN;
//# if OPEN_RUN
    {{ OPEN_RUN }}(first);
//# endif
//# filter unroll("k", RUN)
    loaded[k] = item(nearest(first + k));
    if !exists(first + k) {
        loaded[k] = identity();
    }
//# endfilter
}

fn tile_total(tile: u32) -> Acc {
    if params.len == 0u {
        return identity();
    }
//# if OPEN_TILE
    {{ OPEN_TILE }}(tile);
//# endif
    var mine = identity();
//# set in_order = ROWS > 1 and not COMMUTATIVE
//# if in_order
    workgroupBarrier();
//# endif
    // As the fallback of a look-back this is rare, and must leave the registers to its caller.
//# filter unroll("row", ROWS, LOOK_BACK is true) | whole_if("is_full(tile)", LOOK_BACK is true)
    load_run(tile, row);
    var sum = loaded[0];
//#   filter unroll("k", RUN - 1)
    sum = combine(sum, loaded[k + 1u]);
//#   endfilter
//#   if in_order
    put(row * THREADS + thread, sum);
//#   else
    mine = combine(mine, sum);
//#   endif
//# endfilter
//# if in_order
    mine = rake();
//# endif
    return workgroup_scan(mine).total;
}

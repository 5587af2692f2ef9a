// `tile_total(tile)` combines the items of a tile by `op`.
//
//   item(i) -> Acc      for each i below `param_len()`
//   open_run(tile, row) optional: what must come before a run's items
//   open_tile(tile)     optional: what must come before another tile's runs

//# from "lib/tile_total.wgsl" import tile_total

//# macro tile_reduce(op, item, open_run=none, open_tile=none, is_sweep=false, prefix="")
//# filter instance(prefix, op, {"item": item, "open_run": open_run})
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

fn run_total(tile: u32, row: u32) -> Acc {
    load_run(tile, row);
    var total = loaded[0];
//# filter unroll("k", RUN - 1)
    total = combine(total, loaded[k + 1u]);
//# endfilter
    return total;
}

{{ tile_total(op, "run_total", "has_no_items", open_tile, is_sweep=is_sweep) }}
//# endfilter
//# endmacro

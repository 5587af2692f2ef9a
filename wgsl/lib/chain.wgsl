// Declares the `run` of a kernel whose tiles need the total by `op` of the tiles before them. It
// stands on an instance of `workgroup_scan.wgsl`. All threads call, in this order:
//
//   load_tile(tile) -> Acc             the tile's total. It keeps the rest in private memory.
//   meanwhile(tile)                    optional: what can be done without the tiles before
//   store_tile(tile, before, total)
//
// With LOOK_BACK, tiles pass their totals on as they run. Without, an earlier dispatch with TOTALS
// set has left them in the port `chain`, where they may have been SCANNED since. A kernel has one
// chain, so two totals take a monoid of pairs.

//# from "lib/look_back.wgsl" import look_back

//# macro chain(op, load_tile, meanwhile, store_tile, prefix="")
//# filter instance(prefix, op, {"load_tile": load_tile, "meanwhile": meanwhile, "store_tile": store_tile})
//# include "lib/broadcast.wgsl"

fn is_last(tile: u32) -> bool {
    return tile + 1u == param_tiles();
}

//# if LOOK_BACK
{{ look_back(op, load_tile, meanwhile, store_tile) }}
//# elif TOTALS
fn run(tile: u32) {
    reset_max();
    let total = load_tile(tile);
    if thread == 0u {
        store_chain(tile, Acc_bits(total));
    }
}
//# else
fn run(group: u32) {
    // Backwards, to start with what the pass for the totals left in the cache.
    let tile = param_tiles() - 1u - group;
    reset_max();
    let total = load_tile(tile);
//#   if meanwhile
    meanwhile(tile);
//#   endif
    store_tile(tile, tiles_before(tile), total);
}

fn tiles_before(tile: u32) -> Acc {
    var before = identity();
//#   if SCANNED
    if tile > 0u {
        before = Acc_from(load_chain(tile));
    }
//#   else
    for (var first = 0u; first < tile; first += THREADS) {
        var total = identity();
        if first + thread < tile {
            total = Acc_from(load_chain(first + thread));
        }
        before = combine(before, workgroup_scan(total).total);
    }
//#   endif
    return before;
}
//# endif
//# endfilter
//# endmacro

// Tells each tile the total by `op` of the tiles before it. It declares the kernel's `run`, and
// stands on an instance of `tile_total.wgsl`.
//
//   sweep(tile)    in which all threads call `publish_total`, and then `tiles_before`
//
// With LOOK_BACK, tiles pass their totals on as they run. Without, an earlier dispatch with TOTALS
// set has left them in `chain`, where they may have been SCANNED since. A kernel has one chain,
// so two totals take a monoid of pairs.

//# from "lib/look_back.wgsl" import look_back

//# macro chain(op, sweep, prefix="")
//# filter instance(prefix, op, {"sweep": sweep})
//# include "lib/broadcast.wgsl"

fn is_last(tile: u32) -> bool {
    return tile + 1u == param_tiles();
}

//# if LOOK_BACK
{{ look_back(op, sweep) }}
//# else
fn run(group: u32) {
    reset_max();
//#   if TOTALS
    let total = tile_total(group);
    if thread == 0u {
        store_chain(group, Acc_bits(total));
    }
//#   else
    // Backwards, to start with what the pass for the totals left in the cache.
    sweep(param_tiles() - 1u - group);
//#   endif
}

fn publish_total(tile: u32, total: Acc) {}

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

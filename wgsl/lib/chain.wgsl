// Declares the `run` of a kernel whose tiles need the total by `op` of the tiles before them. It
// stands on an instance of `workgroup_scan.wgsl`. All threads call, in this order:
//
//   load_tile(tile) -> Acc             the tile's total. It keeps the rest in private memory.
//   meanwhile(tile)                    what can be done without the tiles before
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
    // Loaded first, so that it arrives with the tile.
    let early = total_if({{ "tile > 0u, tile" if SCANNED else "thread < tile, thread" }});
    reset_max();
    let total = load_tile(tile);
    meanwhile(tile);
    store_tile(tile, tiles_before(tile, early), total);
}

fn total_if(is_there: bool, slot: u32) -> Acc {
    var total = Acc_from(load_chain_clamped(slot));
    if !is_there {
        total = identity();
    }
    return total;
}

fn tiles_before(tile: u32, early: Acc) -> Acc {
//#   if SCANNED
    return early;
//#   else
    var before = identity();
    var next = early;
    for (var end = THREADS; end < tile + THREADS; end += THREADS) {
        let total = next;
        next = total_if(end + thread < tile, end + thread);
        before = combine(before, workgroup_scan(total).total);
    }
    return before;
//#   endif
}
//# endif
//# endfilter
//# endmacro

// Declares the `process` of a kernel whose tiles need a prefix: the total of the tiles before them. A kernel
// has one chain, so two totals take a monoid of pairs. It declares these, which all threads call in order:
//
//   load_tile(tile) -> Acc                 returns the tile's aggregate, and keeps the rest in private memory
//   while_waiting(tile)                    does what can be done without the prefix
//   store_tile(tile, prefix, aggregate)

//# use Broadcast {}, WorkgroupScan { acc: &acc }

fn is_last(tile: u32) -> bool {
    return tile + 1u == param_tiles();
}

//# let is_scanned = matches!(prefix, Prefix::Scanned { .. })
//# if let Prefix::LookBack { status, .. } = &prefix
//#   use LookBack { status }
//# else if let Prefix::Later { .. } = prefix
fn process(tile: u32) {
    reset_max();
    let aggregate = load_tile(tile);
    if thread == 0u {
        store_aggregates(tile, Acc_bits(aggregate));
    }
}
//# else
fn process(group: u32) {
    // Tiles go backwards, to start with what the dispatch for the aggregates has left in the cache.
    let tile = param_tiles() - 1u - group;
    // This is loaded first, so that it arrives with the tile.
    let early = load_if({{ either(is_scanned, "tile > 0u, tile", "thread < tile, thread") }});
    reset_max();
    let aggregate = load_tile(tile);
    while_waiting(tile);
    store_tile(tile, prefix_of(tile, early), aggregate);
}

fn load_if(is_there: bool, tile: u32) -> Acc {
    var total = Acc_from(load_{{ either(is_scanned, "prefixes", "aggregates") }}_clamped(tile));
    if !is_there {
        total = Acc_identity();
    }
    return total;
}

fn prefix_of(tile: u32, early: Acc) -> Acc {
//#   if is_scanned
    return early;
//#   else
    var before = Acc_identity();
    var next = early;
    for (var end = THREADS; end < tile + THREADS; end += THREADS) {
        let total = next;
        next = load_if(end + thread < tile, end + thread);
        before = Acc_combine(before, workgroup_scan(total).total);
    }
    return before;
//#   end
}
//# end

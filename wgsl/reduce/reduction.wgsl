// Declares the `process` of a reduction, which keeps the order of its items unless the monoid commutes.
// The kernel declares:
//
//   item(i) -> Acc
//   finish(tile, total)    which one thread calls for each tile, or when gathering once, as tile 0
//
// To gather, each tile publishes its aggregate and leaves. One more workgroup has no tile, and adds up the
// aggregates in a fixed order.

//# use WorkgroupScan { acc: &acc }, Raking {}, Chunks { open_chunk: None }

//# let in_order = ROUNDS > 1 && !acc.commutative
fn reduce_tile(tile: u32) -> Acc {
    var mine = Acc_identity();
    if has_no_items() {
        return mine;
    }
//# full_tile_if is_full(tile)
//#   unroll round < ROUNDS
    load_chunk(tile, round);
    var total = loaded[0];
    total = Acc_combine(total, loaded[k + 1u]); //# unroll k < CHUNK - 1
//#     if in_order
    grid_store(round * THREADS + thread, total);
//#     else
    mine = {{ either(ROUNDS > 1, "Acc_combine(mine, total)", "total") }};
//#     end
//#   end
//# end
    return workgroup_scan({{ either(in_order, "rake()", "mine") }}).total;
}

//# if let Some(Gather { ref status, watched, .. }) = *gather
//#   use status, Fallback { ends_with_own: false }

// The total of WATCHED neighbouring tiles.
var<private> gathered: Acc;

fn poll_tiles(own: u32, spins: u32) -> u32 {
    let first = thread * WATCHED;
    var missing = u32(first < param_tiles());
    gathered = Acc_identity();
    for (var spin = 0u; (missing > 0u) & (spin < spins); spin++) {
        var seen: array<Status, WATCHED>;
        seen[k] = poll(min(first + k, param_tiles() - 1u)); //# unroll k < watched
        missing = 0u;
        missing = select(min(first + k + 1u, param_tiles()), missing, seen[k].is_there); //# unroll k < watched
        if missing == 0u {
//#   unroll k < watched
            if first + k < param_tiles() {
                gathered = Acc_combine(gathered, seen[k].value);
            }
//#   end
        }
    }
    return workgroup_max(missing) - 1u;
}

fn publish_tile(own: u32, tile: u32, has_tile: bool, tag: u32) -> Acc {
    var aggregate = Acc_identity();
    if has_tile {
        aggregate = reduce_tile(tile);
    }
    // A lone tile has no one to tell.
    if (thread == 0u) & (param_groups() > 1u) {
        store_epoch(own, tag);
        publish(tile, tag - u32(!has_tile | ((tile == own) & withheld(own))), aggregate);
    }
    return aggregate;
}

fn waits(own: u32) -> bool {
    return (own > 0u) & (own + 1u == param_groups());
}

fn process(own: u32) {
    var total = with_fallback(own, next_epoch(own));
    if waits(own) {
        total = workgroup_scan(gathered).total;
    }
    if (thread == 0u) & (own + 1u == param_groups()) {
        finish(0u, total);
    }
}
//# else
fn process(tile: u32) {
    let total = reduce_tile(tile);
    if thread == 0u {
        finish(tile, total);
    }
}
//# end

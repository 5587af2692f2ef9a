// A segmented scan is a plain scan of (heads, value) pairs, under a monoid that adds the heads and
// starts the value again at each (Blelloch). Needs `item(i)`, made with `element`.

//# set SEGMENTED = true
//# include "lib/tile_scan.wgsl"

// A head with no item.
fn restart() -> Acc {
    return Acc(1u, identity().value);
}

fn element(is_head: bool, value_index: u32) -> Acc {
    let value = map(In_from(load_values(value_index)), value_index);
    return combine(Acc(u32(is_head), identity().value), Acc(0u, value));
}

//# if REDUCES
// Where a head ends the segment before it, stores that segment's total. Needs `finish(i, rank)`,
// which hears of each head. Returns the total of all tiles up to and with this one.
fn reduce_segments(tile: u32) -> Acc {
    let scanned = scan_tile(tile);
//#   filter unroll("k", ITEMS)
    if (tile_heads & (1u << k)) != 0u {
        let before = combine(scanned.before, items[k]);
        // For the first head the index wraps, and the store is dropped.
        store_output(before.heads - 1u, Value_bits(before.value));
        finish(tile * TILE + (k / RUN * THREADS + thread) * RUN + k % RUN, before.heads);
    }
//#   endfilter
    return combine(scanned.before, scanned.total);
}
//# endif

// Scans each segment, by a monoid that starts again at each cut. An item's index is its slot less
// the cuts before it.

//# include "runtime/entry.wgsl"
//# include "lib/slots.wgsl"
//# from "lib/tile_scan.wgsl" import tile_scan

{{ tile_scan(Pair, "item", "store_tile", EXCLUSIVE, "open_run", "lay_out", "is_empty") }}

fn item(slot: u32) -> Pair {
    let is_cut = (cuts_ahead & 1u) != 0u;
    let is_item = !is_cut & (next_item < param_items());
    let index = take_slot();
    var found = restart();
    // In place, the item after a cut may already hold another tile's output.
    if {{ "true" if LOOK_BACK else "is_item" }} {
        found = Pair(0u, value_at(index));
    }
    if is_cut {
        return restart();
    }
    return found;
}

fn store_tile(tile: u32, before: Pair, in_tile: Pair) {
    if is_empty() {
        return;
    }
//# filter unroll("k", ITEMS)
    let result = Pair_combine(before, items[k]);
    let is_cut = (slot_at(tile, k * THREADS + thread).cuts & 1u) != 0u;
    if !is_cut & (result.heads - 1u < param_cuts() - 1u) {
        store_output(tile * TILE + k * THREADS + thread - result.heads, result_of(result.value));
    }
//# endfilter
}

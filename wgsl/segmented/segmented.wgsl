// Reduces or scans each segment. The scan runs over slots, in which each cut is a head with no item,
// so an empty segment costs what an item does.

//# include "runtime/entry.wgsl"
//# include "lib/balance.wgsl"
//# include "lib/segments.wgsl"

// A run does not straddle two words of slots.
const_assert 32u % RUN == 0u;

// The cuts and the item that come next in the thread's run.
var<private> cuts_ahead: u32;
var<private> next_item: u32;

fn open_run(tile: u32, row: u32) {
    let slot = slot_at(tile, run_offset(row));
    cuts_ahead = slot.cuts;
    next_item = run_start(tile, row) - slot.cuts_before;
}

// Returns the item at the next slot, or for a cut the one after it.
fn take_slot() -> u32 {
    let index = min(next_item, param_items() - 1u);
    next_item += ~cuts_ahead & 1u;
    cuts_ahead >>= 1u;
    return index;
}

fn is_empty() -> bool {
    return param_items() == 0u;
}

//# if REDUCES
//#   from "lib/segment_totals.wgsl" import segment_totals

{{ segment_totals(Pair, "load_run", "opening", "u32", "fetch", "finish", "is_empty", "store_tile", "lay_out") }}

fn load_run(tile: u32, row: u32) -> u32 {
    open_run(tile, row);
    let cuts = cuts_ahead & ((1u << RUN) - 1u);
//#   filter unroll("k", RUN)
    loaded[k] = value_at(take_slot());
//#   endfilter
    return cuts;
}

fn opening(value: Value) -> Value {
    return Value_identity();
}

// Segments have no keys.
fn fetch(slot: u32) -> u32 {
    return 0u;
}

fn finish(rank: u32, slot: u32, key: u32) {}

fn store_tile(tile: u32, before: Pair, in_tile: Pair) {
    if is_empty() {
        for (var at = thread; at < TILE; at += THREADS) {
            store_output(tile * TILE + at, result_of(Value_identity()));
        }
        return;
    }
    store_totals(tile, before);
}
//# else
//#   from "lib/tile_scan.wgsl" import tile_scan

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
//#   filter unroll("k", ITEMS)
    let result = Pair_combine(before, items[k]);
    let is_cut = (slot_at(tile, k * THREADS + thread).cuts & 1u) != 0u;
    if !is_cut & (result.heads - 1u < param_cuts() - 1u) {
        store_output(tile * TILE + k * THREADS + thread - result.heads, result_of(result.value));
    }
//#   endfilter
}
//# endif

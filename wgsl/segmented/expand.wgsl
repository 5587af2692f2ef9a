// Tells each item of its segment: the value, the index, or the item's rank in it. An item's index is its
// slot less the cuts before it, and its segment is that count less one.

//# include "runtime/entry.wgsl"
//# include "lib/balance.wgsl"
//# from "lib/long_items.wgsl" import move_item

fn run(tile: u32) {
    lay_out(tile);
//# filter unroll("k", ITEMS)
    let at = k * THREADS + thread;
    let slot = slot_at(tile, at);
    let item = tile * TILE + at - slot.cuts_before;
    if (at < items_in(tile)) & ((slot.cuts & 1u) == 0u) {
//#   if ports.values
{{ move_item("output_values", "item", "values", "slot.cuts_before - 1u") }}
//#   endif
//#   if ports.run_indices
        store_run_indices(item, slot.cuts_before - 1u);
//#   endif
//#   if ports.ranks
        store_ranks(item, slot.rank);
//#   endif
    }
//# endfilter
}

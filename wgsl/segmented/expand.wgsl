// Tells each item of its segment: the value, the index, the item's rank in it, or where it starts.

//# include "runtime/entry.wgsl"
//# include "lib/balance.wgsl"

//# if not SPLIT
fn run(tile: u32) {
    lay_out(tile);
//#   filter unroll("k", ITEMS)
    let at = tile * TILE + k * THREADS + thread;
    let slot = slot_at(at);
    if at < params.len && !slot.is_cut {
//#     if ports.values
        store_output(slot.item, load_values(slot.cuts_before - 1u));
//#     endif
//#     if ports.run_indices
        store_run_indices(slot.item, slot.cuts_before - 1u);
//#     endif
//#     if ports.ranks
        store_ranks(slot.item, slot.rank);
//#     endif
//#     if ports.starts
        // An item in no segment is one of its own.
        store_starts(slot.item, slot.item - select(0u, slot.rank, is_in_segment(slot.cuts_before)));
//#     endif
    }
//#   endfilter
}
//# endif

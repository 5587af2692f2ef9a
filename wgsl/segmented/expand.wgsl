// Tells each item of its segment: the value, the index, or the item's rank in it.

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
    }
//#   endfilter
}
//# endif

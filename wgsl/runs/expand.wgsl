// Tells each item of its run: the run's value, the run's index, or the item's rank in it. An item's index is
// its slot less the cuts before it, and its run is that number of cuts less one.

//# use launch, balance, column.as_ref().map(Carried::mover)

fn process(tile: u32) {
    lay_out(tile);
//# unroll k < ITEMS
    let at = k * THREADS + thread;
    let slot = slot_at(tile, at);
    let item = tile * TILE + at - slot.cuts_before;
    if (at < items_in(tile)) & ((slot.cuts & 1u) == 0u) {
        move_values_to_output_values(slot.cuts_before - 1u, item); //# if column.is_some()
        store_run_indices(item, slot.cuts_before - 1u); //# if run_indices.is_some()
        store_ranks(item, slot.rank); //# if ranks.is_some()
    }
//# end
}

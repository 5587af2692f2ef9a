// Tells each item of its run: the run's value, the run's index, the item's rank in it, or what an operator makes of
// those. An item's index is its slot less the cuts before it, and its run is that number of cuts less one.

//# use launch, balance, column.as_ref().map(Carried::mover)

fn process(tile: u32) {
    reset_max();
    lay_out(tile);
//# unroll k < ITEMS unless emit.is_some()
    let at = k * THREADS + thread;
    let slot = slot_at(tile, at);
    let item = tile * TILE + at - slot.cuts_before;
    let run = slot.cuts_before - 1u;
    if (at < items_in(tile)) & ((slot.cuts & 1u) == 0u) {
        move_values_to_output_values(run, item); //# if column.is_some()
        store_run_indices(item, run); //# if run_indices.is_some()
        store_ranks(item, item - offset_of(run)); //# if ranks.is_some()
//#   if let Some(Emit { pairs, .. }) = &emit
        var pair = load_pairs(run);
        pair[{{ pairs.words() - 1 }}] = item - offset_of(run);
        store_output(item, emitted(pair, run));
//#   end
    }
//# end
}

// Tells each item of its segment: the value, the index, or the item's rank in it.

//# include "runtime/entry.wgsl"
//# include "lib/balance.wgsl"
//# from "lib/long_items.wgsl" import each_word

//# if not SPLIT
fn run(tile: u32) {
    lay_out(tile);
//#   filter unroll("k", ITEMS)
    let at = k * THREADS + thread;
    let slot = slot_at(tile, at);
    let item = tile * TILE + at - slot.cuts_before;
    if (at < items_in(tile)) & ((slot.cuts & 1u) == 0u) {
//#     if PARTS
//#       call each_word("params.item_words")
        store_output_values(item * params.item_words + word, load_values((slot.cuts_before - 1u) * params.item_words + word));
//#       endcall
//#     elif ports.values
        store_output_values(item, load_values(slot.cuts_before - 1u));
//#     endif
//#     if ports.run_indices
        store_run_indices(item, slot.cuts_before - 1u);
//#     endif
//#     if ports.ranks
        store_ranks(item, rank_at(tile, at, item));
//#     endif
    }
//#   endfilter
}
//# endif

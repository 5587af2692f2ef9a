// Walks through a thread's runs of the slots of `balance.wgsl`. Each cut is a head with no item, so an
// empty segment costs what an item does.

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

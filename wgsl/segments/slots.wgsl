// Walks through a thread's chunks of the slots of `balance.wgsl`. Each cut is a head with no item, so an
// empty segment costs what an item does.

// A chunk does not straddle two words of slots.
const_assert 32u % CHUNK == 0u;

// The cuts and the item that come next in the thread's chunk.
var<private> cuts_ahead: u32;
var<private> next_item: u32;

fn open_chunk(tile: u32, round: u32) {
    let slot = slot_at(tile, chunk_offset(round));
    cuts_ahead = slot.cuts;
    next_item = chunk_start(tile, round) - slot.cuts_before;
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

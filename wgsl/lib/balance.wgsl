// Splits work evenly however items fall into segments (Baxter's load-balancing search). Tiles cover
// `params.len` slots: the merge of `params.items` items with the `params.cuts` offsets that start
// and end segments. Cut j takes slot `offset + j`.
//
// Only every STRIDEth offset is known, and the port `lengths` leads from one to the next. A dispatch
// with SPLIT set first finds where tiles begin.

//# include "lib/offsets.wgsl"
//# from "lib/search.wgsl" import merge_path

fn next_offset(cut: u32, offset: u32) -> u32 {
//# if STRIDE > 1
    return offset + min(load_lengths(cut), params.items - offset);
//# else
    return offset_of(cut + 1u);
//# endif
}

// Each known cut stands for STRIDE cuts, which shifts the items that follow it.
fn cut_goes_first(known: u32, item: u32) -> bool {
    return offset_of(known) + known * (STRIDE - 1u) <= item;
}

{{ merge_path("known_cuts_before", "cut_goes_first") }}

fn known_cuts() -> u32 {
    return (params.cuts - 1u) / STRIDE + 1u;
}

//# if SPLIT
fn run(group: u32) {
    let tile = group * THREADS + thread;
    store_splits(tile, known_cuts_before(min(tile, params.len / TILE) * TILE, known_cuts(), params.len));
}
//# endif

// 32 slots.
struct Slots {
    // A bit for each that holds a cut.
    cuts: u32,
    // How many cuts come before them, and the offset of the last of those.
    cuts_before: u32,
    start: u32,
}

var<workgroup> slots: array<Slots, TILE / 32u>;

fn lay_out(tile: u32) {
    workgroupBarrier();
    let first = tile * TILE + thread * 32u;
    if thread < TILE / 32u {
        var mine = Slots(0u, params.cuts, 0u);
        if first < params.len {
            mine = find_slots(tile, first);
        }
        slots[thread] = mine;
    }
    workgroupBarrier();
}

fn find_slots(tile: u32, first: u32) -> Slots {
    let low = select(load_splits(tile), 0u, tile == 0u);
    let high = select(known_cuts(), load_splits(tile + 1u), tile + 1u < params.splits_len);
    let known = max(known_cuts_before_within(low, min(high, first), first), 1u) - 1u;

    var cut = known * STRIDE;
    var offset = offset_of(known);
    var found = Slots(0u, cut, offset);
    // The bound on the steps matters only if the offsets are malformed.
    let end = min(params.cuts, cut + STRIDE + 32u);
    for (; cut < end && offset + cut <= first + 31u; cut++) {
        if offset + cut < first {
            found = Slots(0u, cut + 1u, offset);
        } else {
            found.cuts |= 1u << (offset + cut - first);
        }
        offset = next_offset(cut, offset);
    }
    return found;
}

struct Slot {
    is_cut: bool,
    // The cuts before it. An item's segment is this less one, if that lies below `params.cuts - 1`.
    cuts_before: u32,
    item: u32,
    // The item's place in its segment.
    rank: u32,
}

fn slot_at(slot: u32) -> Slot {
    let word = slots[slot % TILE / 32u];
    let below = word.cuts & ((1u << (slot % 32u)) - 1u);
    let cuts_before = word.cuts_before + countOneBits(below);
    let item = slot - cuts_before;
    let rank = select(item - word.start, slot % 32u - firstLeadingBit(below) - 1u, below != 0u);
    return Slot((word.cuts & (1u << (slot % 32u))) != 0u, cuts_before, item, rank);
}

fn is_in_segment(cuts_before: u32) -> bool {
    return cuts_before - 1u < params.cuts - 1u;
}

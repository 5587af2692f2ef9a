// Splits work evenly however items fall into segments (Baxter's load-balancing search). Tiles cover
// `param_len()` slots: the merge of `param_items()` items with the `param_cuts()` cuts that start and end
// segments. Cut j takes slot `offset_of(j) + j`.

//# let by = either(matches!(marking, Marking::ByCut { .. }), Probes::Workgroup, Probes::One)
//# use CutPath { offsets: &offsets, by }

// A word of 32 slots has a bit for each that holds a cut, and the number of cuts that come before them.
struct Slots {
    cuts: u32,
    cuts_before: u32,
//# if keeps_ranks
    // The offset of the last cut before them.
    start: u32,
//# end
}

const_assert TILE % 32u == 0u && ITEMS <= 32u;
var<workgroup> laid_out: array<Slots, TILE / 32u>;

//# if let Marking::ByCut { count, splits } = &marking
//#   use Instance { prefix: "cuts_", monoid: "Count", block: &WorkgroupScan { acc: count } }

var<workgroup> cut_bits: array<atomic<u32>, TILE / 32u>;

// Each cut marks its own slot.
fn lay_out(tile: u32) {
    let has_slots = thread < TILE / 32u;
    if has_slots {
        atomicStore(&cut_bits[thread], 0u);
    }
    workgroupBarrier();
    let first = {{ either(splits.is_some(), "load_splits(tile)", "known_cuts_before(tile * TILE, param_cuts(), param_len())") }};
    // The bound on the steps matters only if the offsets are malformed.
    for (var cut = first + thread; cut < min(param_cuts(), first + TILE); cut += THREADS) {
        let at = offset_of(cut) + cut - tile * TILE;
        if at >= TILE {
            break;
        }
        atomicOr(&cut_bits[at / 32u], 1u << (at % 32u));
    }
    workgroupBarrier();
    var cuts = 0u;
    if has_slots {
        cuts = atomicLoad(&cut_bits[thread]);
    }
    let cuts_before = first + cuts_workgroup_scan(countOneBits(cuts)).before;
    if has_slots {
        laid_out[thread] = Slots(cuts, cuts_before);
    }
    workgroupBarrier();
}
//# else
// Each thread walks through the cuts of 32 slots.
fn lay_out(tile: u32) {
    workgroupBarrier();
    let first = tile * TILE + thread * 32u;
    if thread < TILE / 32u {
        var mine: Slots;
        mine.cuts_before = param_cuts();
        if first < param_len() {
            mine = find_slots(tile, first);
        }
        laid_out[thread] = mine;
    }
    workgroupBarrier();
}

fn find_slots(tile: u32, first: u32) -> Slots {
    let low = select(load_splits(tile), 0u, tile == 0u);
    let high = select(known_cuts(), load_splits_clamped(tile + 1u), tile + 1u < param_splits_len());
    let known = max(known_cuts_before_within(low, min(high, first), first), 1u) - 1u;

    var cut = known * STRIDE;
    var offset = offset_of(known);
    var found: Slots;
    found.cuts_before = cut;
    // The bound on the steps matters only if the offsets are malformed.
    let end = min(param_cuts(), cut + STRIDE + 32u);
    for (; cut < end && offset + cut <= first + 31u; cut++) {
        if offset + cut < first {
            found.cuts_before = cut + 1u;
            found.start = offset; //# if keeps_ranks
        } else {
            found.cuts |= 1u << (offset + cut - first);
        }
        offset += min(load_lengths_clamped(cut), param_items() - offset);
    }
    return found;
}
//# end

struct Slot {
    // A bit for this slot and for each later one in its word, which is set for a cut.
    cuts: u32,
    // An item's segment is this less one, if that lies below `param_cuts() - 1`.
    cuts_before: u32,
//# if keeps_ranks
    // An item's index within its segment.
    rank: u32,
//# end
}

// Slot `at` of a tile that is laid out.
fn slot_at(tile: u32, at: u32) -> Slot {
    let slots = laid_out[at >> 5u];
    let below = slots.cuts & ((1u << (at & 31u)) - 1u);
    var slot: Slot;
    slot.cuts = slots.cuts >> (at & 31u);
    slot.cuts_before = slots.cuts_before + countOneBits(below);
//# if keeps_ranks
    let item = tile * TILE + at - slot.cuts_before;
    slot.rank = select(item - slots.start, (at & 31u) - firstLeadingBit(below) - 1u, below != 0u);
//# end
    return slot;
}

// Splits work evenly however items fall into segments (Baxter's load-balancing search). Tiles cover
// `param_len()` slots: the merge of `param_items()` items with the `param_cuts()` cuts that start and end
// segments.

//# use CutPath { offsets: &offsets, by: Probes::Workgroup }
//# use Instance { prefix: "cuts_", monoid: "Count", block: &WorkgroupScan { acc: &count } }

// A word of 32 slots has a bit for each that holds a cut, and the number of cuts that come before them.
struct Slots {
    cuts: u32,
    cuts_before: u32,
}

const_assert TILE % 32u == 0u && ITEMS <= 32u;
var<workgroup> laid_out: array<Slots, TILE / 32u>;
var<workgroup> cut_bits: array<atomic<u32>, TILE / 32u>;

// Each cut marks its own slot.
fn lay_out(tile: u32) {
    let has_slots = thread < TILE / 32u;
    if has_slots {
        atomicStore(&cut_bits[thread], 0u);
    }
    workgroupBarrier();
    let first = {{ either(splits.is_some(), "load_splits(tile)", "cut_near(tile * TILE)") }};
    var earlier = 0u;
    // The bound on the steps matters only if the offsets are malformed.
    for (var cut = first + thread; cut < min(param_cuts(), first + CUT_STRIDE + TILE); cut += THREADS) {
        let slot = offset_of(cut) + cut;
        let at = slot - tile * TILE;
        if slot < tile * TILE {
            earlier++;
        } else if at < TILE {
            atomicOr(&cut_bits[at / 32u], 1u << (at % 32u));
        } else {
            break;
        }
    }
    workgroupBarrier();
    var cuts = 0u;
    if has_slots {
        cuts = atomicLoad(&cut_bits[thread]);
    }
    // The top half counts the cuts that lie before the tile.
    let scanned = cuts_workgroup_scan(countOneBits(cuts) | (earlier << 16u));
    if has_slots {
        laid_out[thread] = Slots(cuts, first + (scanned.total >> 16u) + (scanned.before & 0xffffu));
    }
    workgroupBarrier();
}

struct Slot {
    // A bit for this slot and for each later one in its word, which is set for a cut.
    cuts: u32,
    // An item's segment is this less one, if that lies below `param_cuts() - 1`.
    cuts_before: u32,
}

// Slot `at` of a tile that is laid out.
fn slot_at(tile: u32, at: u32) -> Slot {
    let slots = laid_out[at >> 5u];
    let below = slots.cuts & ((1u << (at & 31u)) - 1u);
    return Slot(slots.cuts >> (at & 31u), slots.cuts_before + countOneBits(below));
}

// Reduces or scans each segment. The scan runs over slots, in which each cut is a head with no item,
// so an empty segment costs what an item does.

//# set PREPARE = "lay_out"
//# set IS_WHOLE = "is_full(tile) && params.items > 0u"
//# include "runtime/entry.wgsl"
//# include "lib/balance.wgsl"
//# include "lib/segmented_scan.wgsl"

fn item(i: u32) -> Acc {
    // From the start of the run, which its items have in common.
    let first = slot_at(run_start);
    let cuts = slots[run_start % TILE / 32u].cuts >> (run_start % 32u);
    let k = i - run_start;
    let index = first.item + k - countOneBits(cuts & ((1u << k) - 1u));
    var found = restart();
    // A cut would load the item after it, which in place may already hold another tile's output.
    let is_cut = (cuts & (1u << k)) != 0u;
    if (whole || params.items > 0u){{ "" if REDUCES or LOOK_BACK else " && !is_cut" }} {
        found = element(false, min(index, params.items - 1u));
    }
    if is_cut {
        return restart();
    }
    return found;
}

//# if REDUCES
// Segments have no keys.
alias KeyBits = u32;

fn fetch(slot: u32) -> KeyBits {
    return 0u;
}

fn finish(rank: u32, key: KeyBits) {}

fn sweep(tile: u32) {
    lay_out(tile);
    reduce_segments(tile);
}
//# else
fn sweep(tile: u32) {
    lay_out(tile);
    // Noted now, since the fallback of a look-back lays other tiles out.
    var results = 0u;
//#   filter unroll("k", ITEMS)
    let slot = slot_at(k * THREADS + thread);
    results |= u32(!slot.is_cut && is_in_segment(slot.cuts_before)) << k;
//#   endfilter
    let before = scan_tile(tile).before;
//#   filter unroll("k", ITEMS)
    let result = combine(before, items[k]);
    if (results & (1u << k)) != 0u {
        store_output(tile * TILE + k * THREADS + thread - result.heads, Value_bits(result.value));
    }
//#   endfilter
}
//# endif

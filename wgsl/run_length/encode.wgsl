// Run-length encoding in three stages: head flags, a scan, and `finalize_lengths`. The flags stay
// in registers. The scan carries (heads so far, index of the latest), so that each head knows both
// its run's number and where the run before it began.

//# include "runtime/entry.wgsl"
//# include "lib/bitmap.wgsl"

fn value_at(i: u32) -> ValueBits {
    return Value_bits(map(In_from(load_input(i)), i));
}

fn is_head(i: u32, value: ValueBits) -> bool {
    return (i == 0u) | !Value_same(value, value_at(max(i, 1u) - 1u));
}

fn summary(heads: u32, first: u32) -> Acc {
    return vec2(countOneBits(heads), select(0u, first + firstLeadingBit(heads), heads != 0u));
}

fn item(i: u32) -> Acc {
    return summary(u32(is_head(i, value_at(i))), i);
}

var<private> values: array<ValueBits, ITEMS>;

fn head_flags(tile: u32) -> u32 {
    var heads = 0u;
    if params.len > 0u {
//# filter unroll("k", ITEMS)
        let i = min(index_of(tile, k), params.len - 1u);
        values[k] = value_at(i);
        heads |= u32(is_head(i, values[k])) << k;
//# endfilter
    }
    return heads;
}

// Marks a boundary at `i`, which ends the latest of the runs in `before`. At the first head there
// is none: the index wraps, and the store is dropped.
fn finalize_lengths(before: Acc, i: u32) {
//# if ports.lengths
    store_lengths(before.x - 1u, i - before.y);
//# endif
//# if ports.offsets
    store_offsets(before.x, i);
//# endif
}

fn sweep(tile: u32) {
    let heads = present(tile, head_flags(tile));
    let scanned = rank_marks(tile, heads);
//# filter unroll("k", ITEMS)
    let before = combine(scanned.before, marks_before(tile, k));
    if (heads & (1u << k)) != 0u {
//#   if ports.values
        store_values(before.x, values[k]);
//#   endif
        finalize_lengths(before, index_of(tile, k));
    }
//# endfilter
    if is_last(tile) && thread == 0u {
        let all = combine(scanned.before, scanned.total);
        finalize_lengths(all, params.len);
        store_count(0u, all.x);
    }
}

// Run-length encoding in three stages: head flags, a scan, and `finalize_lengths`. The flags never
// leave the workgroup. The scan carries (heads so far, index of the latest), so that each head knows
// both its run's number and where the run before it began.

//# include "runtime/entry.wgsl"
//# include "lib/keys.wgsl"
//# from "lib/compact.wgsl" import compact

{{ compact(Heads, "KeyBits", "load_keys", "marks", "summary", "marks_in", "emit", "store_tile") }}

// The head flags.
fn marks(first: u32) -> u32 {
    let is_start = first == 0u;
    var heads = u32(is_start);
    var previous = load_keys(clamped(first - u32(!is_start)));
//# filter unroll("k", RUN, ROLLED)
    let value = load_keys(clamped(first + k));
    heads |= u32(!same_key(value, previous)) << k;
    previous = value;
//# endfilter
    return heads;
}

fn summary(heads: u32, first: u32) -> Heads {
    return vec2(countOneBits(heads), select(0u, first + firstLeadingBit(heads), heads != 0u));
}

fn marks_in(heads: Heads) -> u32 {
    return heads.x;
}

// Run `rank` starts at `i`, which ends the one before. For run 0 that index wraps, and the store
// is dropped.
fn finalize_lengths(rank: u32, i: u32, previous: u32) {
//# if ports.lengths
    store_lengths(rank - 1u, i - previous);
//# endif
//# if ports.offsets
    store_offsets(rank, i);
//# endif
}

fn emit(i: u32, value: KeyBits, is_head: bool, before: Heads) {
//# if ports.values
    store_values(before.x, value);
//# endif
    finalize_lengths(before.x, i, before.y);
}

fn store_tile(tile: u32, before: Heads, heads: Heads) {
    let all = Heads_combine(before, heads);
//# if ports.values or ports.lengths or ports.offsets
    emit_tile(tile, before);
//# endif
    if is_last(tile) && thread == 0u {
        finalize_lengths(all.x, param_len(), all.y);
        store_count(0u, all.x);
    }
}

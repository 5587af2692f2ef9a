// Run-length encoding in three stages: head flags, a scan, and `finalize_lengths`. The flags never
// leave the workgroup. The scan carries (heads so far, index of the latest), so that each head knows
// both its run's number and where the run before it began.

//# use launch, keys, compaction

alias Item = KeyBits;

fn item(i: u32) -> Item {
    return load_keys(i);
}

// An item is marked if it is the head of a run.
fn marks(first: u32) -> u32 {
    let is_start = first == 0u;
    var heads = u32(is_start);
    var previous = load_keys(clamped(first - u32(!is_start)));
//# unroll k < CHUNK unless compaction.rolled
    let value = load_keys(clamped(first + k));
    heads |= u32(!same_key(value, previous)) << k;
    previous = value;
//# end
    return heads;
}

fn summary(heads: u32, first: u32) -> Acc {
    return vec2(countOneBits(heads), select(0u, first + firstLeadingBit(heads), heads != 0u));
}

fn marks_in(heads: Acc) -> u32 {
    return heads.x;
}

// Run `rank` starts at `i`, which ends the one before. For run 0 that index wraps, and the store
// is dropped.
fn finalize_lengths(rank: u32, i: u32, previous: u32) {
    store_lengths(rank - 1u, i - previous); //# if lengths.is_some()
    store_offsets(rank, i); //# if offsets.is_some()
}

fn emit(i: u32, value: KeyBits, is_head: bool, before: Acc) {
//# if run_indices.is_some()
    store_run_indices(i, before.x - u32(!is_head));
    if !is_head {
        return;
    }
//# end
    store_values(before.x, value); //# if values.is_some()
    finalize_lengths(before.x, i, before.y);
}

fn store_tile(tile: u32, before: Acc, heads: Acc) {
    let all = Acc_combine(before, heads);
    emit_tile(tile, before); //# if values.is_some() || lengths.is_some() || offsets.is_some() || run_indices.is_some()
    if is_last(tile) && thread == 0u {
        finalize_lengths(all.x, param_len(), all.y);
        store_count(0u, all.x);
    }
}

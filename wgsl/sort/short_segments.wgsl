// Sorts the segments that fit a tile. A workgroup walks through those that start in its
// `param_stretch()` items, and sorts as many at once as a tile holds whole.

//# use launch, sort, offsets

// Adds to the `marked` heads of 32 items those in no segment, each of which is one of its own.
fn with_unsegmented(marked: u32, first: u32) -> u32 {
    return marked | bits_below(offset_of(0u), first) | ~bits_below(offset_of(param_cuts() - 1u), first);
}

//# if let Sharing::Surveyed { .. } = sharing
// Past the last word, no item is in a segment.
fn heads_from(first: u32) -> u32 {
    let low = load_heads_clamped(first / 32u) >> (first % 32u);
    // In two steps, since a shift by 32 would do nothing.
    let high = (load_heads_clamped(first / 32u + 1u) << 1u) << (31u - first % 32u);
    return with_unsegmented(low | high, first);
}

// The number of items whose heads the workgroup holds at once.
const VIEW = THREADS * 32u;

// The first of the threads' `heads`, or VIEW.
fn first_head(heads: u32) -> u32 {
    return VIEW - workgroup_max(select(0u, VIEW - thread * 32u - firstTrailingBit(heads), heads != 0u));
}

// The last of the threads' `heads`, or 0.
fn last_head(heads: u32) -> u32 {
    return workgroup_max(select(0u, thread * 32u + firstLeadingBit(heads), heads != 0u));
}

fn process(group: u32) {
    let first = thread * 32u;
    let end = min((group + 1u) * param_stretch(), param_items());
    var start = group * param_stretch();
    reset_max();
    workgroupBarrier();
    while start < end {
        let heads = heads_from(start + first);
        let skipped = first_head(heads);
        if skipped > 0u {
            start += skipped;
            continue;
        }
        var count = last_head(heads & bits_below(TILE + 1u, first));
        if count == 0u {
            if thread == 0u {
                store_has_long(0u, 1u);
            }
            start += TILE;
            continue;
        }
        if start + count > end {
            count = first_head(heads & ~bits_below(end - start, first));
        }
        sort_tile(start, count, note_heads(heads, count));
        start += count;
    }
}
//# else
// Each workgroup has `param_rows()` segments, which fit a tile, and finds their heads itself.
fn process(group: u32) {
    let start = group * param_stretch();
    let first_cut = group * param_rows();
    reset_max();
    atomicStore(&arena[thread], 0u);
    workgroupBarrier();
    for (var cut = first_cut + thread; cut < min(param_cuts(), first_cut + param_rows() + 1u); cut += THREADS) {
        let at = offset_of(cut) - start;
        atomicOr(&arena[at / 32u], 1u << (at % 32u));
    }
    workgroupBarrier();
    let heads = with_unsegmented(atomicLoad(&arena[thread]), start + thread * 32u);
    let count = min(param_items() - start, param_stretch());
    sort_tile(start, count, note_heads(heads, count));
}
//# end

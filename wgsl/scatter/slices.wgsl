// Each workgroup combines many tiles in its own memory, and passes that on once. That memory holds one of
// `param_slices()` slices of the places.

//# use launch, atomics
//# let words = atomics.words

const_assert BATCH * THREADS == COUNTERS;

fn process(group: u32) {
    let first = group % param_slices() * (COUNTERS / WORDS);
    clear_total(k * THREADS + thread); //# unroll k < atomics.batch
    workgroupBarrier();
    for (var tile = group / param_slices(); tile < param_tiles(); tile += param_groups() / param_slices()) {
        // Each item, and its place within the slice.
        var items: array<{{ input.bits() }}, ITEMS>;
        var places: array<u32, ITEMS>;
//# unroll k < ITEMS
        let i = tile * TILE + k * THREADS + thread;
        places[k] = select(NOWHERE, load_indices(clamped(i)) - first, in_bounds(i));
        items[k] = load_input(clamped(i));
//# end
//# unroll k < ITEMS
        if places[k] < COUNTERS / WORDS {
            update_total(places[k] * WORDS + c, items[k]{{ either(words > 1, "[c]", "") }}); //# unroll c < words
        }
//# end
    }
    workgroupBarrier();
//# unroll k < atomics.batch
    let counter = k * THREADS + thread;
    numbers[k] = total_for(first + counter / WORDS, counter % WORDS, counter);
//# end
    update_output();
}

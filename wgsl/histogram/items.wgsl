// Each workgroup counts many tiles in its own memory, and adds that to the result once. That
// memory holds one of `param_slices()` slices of the counts, whose workgroups all read every item.
//
// With too many slices, it CACHES counts instead: a bin gets the counter that it maps to if it comes first,
// and goes straight to the result if not. Frequent bins tend to come first, so none becomes a queue.

//# use launch, binning, totals

// The last counter takes what belongs to no other, which spares a branch.
var<workgroup> tallies: array<atomic<u32>, COUNTERS + 1u>;

//# if caches
// The bin that owns each counter, plus 1.
var<workgroup> owners: array<atomic<u32>, COUNTERS>;

fn count(bin: u32) {
    let counter = (bin + bin / COUNTERS) % COUNTERS;
    if atomicLoad(&owners[counter]) == 0u {
        _ = atomicCompareExchangeWeak(&owners[counter], 0u, bin + 1u);
    }
    if atomicLoad(&owners[counter]) == bin + 1u {
        atomicAdd(&tallies[counter], 1u);
    } else {
        add_counts(bin, 1u);
    }
}
//# end

fn count_for(counter: u32) -> u32 {
    return {{ either(caches, "atomicLoad(&owners[counter]) - 1u", "counter") }};
}

fn process(group: u32) {
    let first = group % param_slices() * COUNTERS;
    let counters = min(COUNTERS, param_counts_len() - first);
    for (var counter = thread; counter < counters; counter += THREADS) {
        atomicStore(&tallies[counter], 0u);
        atomicStore(&owners[counter], 0u); //# if caches
    }
    workgroupBarrier();
    for (var tile = group / param_slices(); tile < param_tiles(); tile += param_groups() / param_slices()) {
        // Beside a search of edges, range checks cost nothing.
//# full_tile_if is_full(tile) unless matches!(binning.edges, Edges::Given { .. })
        var bins: array<u32, ITEMS>;
//#   unroll k < ITEMS
        let i = tile * TILE + k * THREADS + thread;
        bins[k] = select(~0u, count_of(load_input(clamped(i)), i), in_bounds(i));
//#   end
//#   unroll k < ITEMS
//#     if caches
        if bins[k] < param_counts_len() {
            count(bins[k]);
        }
//#     else
        atomicAdd(&tallies[min(bins[k] - first, COUNTERS)], 1u);
//#     end
//#   end
//# end
    }
    workgroupBarrier();
    pass_on(first, counters);
}
